"""Train the ink network and save it as ONNX: make train MODEL=ink."""

from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from plotlift.stages.series.pixels import channels
from training.fitting import Recipe, main
from training.ink.network import InkNetwork
from training.ink.scenes import Example, draw_example

BATCH = 6
PEAK_RATES = 0.007, 0.0012
AVERAGING = 0.01
MAP_WEIGHTS = {"line": 8, "marker": 45, "stem": 10, "end": 35, "band": 1, "text": 1, "bar": 0.5}
SETTLING = 2000  # steps until batch statistics are frozen; those of so small a batch blur every colour


def map_losses(logits: Tensor, examples: list[Example]) -> dict[str, Tensor]:
    targets = functional.pixel_unshuffle(torch.from_numpy(np.stack([e.maps for e in examples])), 2)
    targets = targets.contiguous(memory_format=torch.channels_last) / 255
    each = functional.binary_cross_entropy_with_logits(logits, targets, reduction="none").mean((2, 3))
    each = each.view(len(examples), -1, 4).mean(2) * torch.tensor([MAP_WEIGHTS[name] for name in channels.MAPS])
    # A hopeless tangle must not drown what the plain examples teach.
    return dict(zip(channels.MAPS, (2 * (1 + each).sqrt() - 2).mean(0), strict=True))


def trait_losses(network: InkNetwork, fine: Tensor, coarse: Tensor, examples: list[Example]) -> dict[str, Tensor]:
    def compare(owners: list[np.ndarray]) -> tuple[Tensor, Tensor, Tensor]:
        """Answers, targets, and weights that let a crowded example count little more than a sparse one."""
        wanted = np.concatenate([e.traits[o[o > 0]] for e, o in zip(examples, owners, strict=True)])
        places = torch.from_numpy(np.stack(owners)).nonzero(as_tuple=True)
        weights = (torch.bincount(places[0])[places[0]] + 20.0) ** -0.7
        return network.traits_at(fine, coarse, places), torch.from_numpy(wanted), weights / weights.sum()

    losses = {}
    if any(e.line_owner.any() for e in examples):
        found, wanted, weights = compare([e.line_owner for e in examples])
        off, dash = (found - wanted).abs(), channels.LINE_DASH
        losses["line colour"] = 2 * weights @ off[:, channels.LINE_COLOUR].mean(1)
        losses["width"] = 0.3 * weights @ off[:, channels.LINE_WIDTH]
        losses["dash"] = 0.5 * weights @ functional.cross_entropy(found[:, dash], wanted[:, dash], reduction="none")
    if any(e.marker_owner.any() for e in examples):
        found, wanted, weights = compare([e.marker_owner for e in examples])
        off, shape, hollow = (found - wanted).abs(), channels.MARKER_SHAPE, channels.MARKER_HOLLOW
        losses["face"] = 1.5 * weights @ off[:, channels.MARKER_FACE].mean(1)
        losses["edge"] = 0.5 * weights @ off[:, channels.MARKER_EDGE].mean(1)
        losses["size"] = 0.4 * weights @ off[:, channels.MARKER_SIZE]
        losses["shape"] = 0.5 * weights @ functional.cross_entropy(found[:, shape], wanted[:, shape], reduction="none")
        unsure = functional.binary_cross_entropy_with_logits(found[:, hollow], wanted[:, hollow], reduction="none")
        losses["hollow"] = 0.2 * weights @ unsure
    return losses


def export(network: nn.Module, path: Path) -> None:
    sides = {2: "rows", 3: "columns"}
    torch.onnx.export(
        network.eval(), (torch.zeros(1, 3, 64, 64),), str(path), input_names=["ink"], output_names=["maps", "traits"],
        dynamic_axes={"ink": sides}, opset_version=13, dynamo=False,
    )  # fmt: skip


def recipe(is_new: bool) -> Recipe:
    network = InkNetwork().to(memory_format=torch.channels_last)

    def losses(rng: Generator, step: int) -> dict[str, Tensor]:
        network.train(is_new and step < SETTLING)
        examples = [draw_example(rng) for _ in range(BATCH)]
        pixels = torch.from_numpy(np.stack([example.pixels for example in examples]))
        fine, coarse = network.features(1 - pixels.permute(0, 3, 1, 2) / 255)
        return map_losses(network.to_maps(fine), examples) | trait_losses(network, fine, coarse, examples)

    return Recipe(network, losses, export, PEAK_RATES, AVERAGING)


if __name__ == "__main__":
    main(__doc__, recipe)
