"""Train the ink network and save it as ONNX: python -m training.train OUT.onnx --minutes 90."""

import argparse
import copy
import time
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from plotlift.series.pixels import channels
from training.network import InkNetwork
from training.scenes import Example, draw_example

BATCH = 6
PEAK_RATE = 0.007  # of the orthogonalised steps; the other parameters take a sixth
AVERAGING = 0.99  # the saved weights are a running mean over about a hundred steps
MAP_WEIGHTS = {"line": 8, "marker": 45, "stem": 10, "end": 35, "band": 1, "text": 1, "bar": 0.5}
SAVE_EVERY = 250  # steps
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


class Orthogonal(torch.optim.Optimizer):
    """Muon for convolutions: momentum, made near orthogonal by Newton-Schulz steps."""

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weight in group["params"]:
                momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
                momentum.lerp_(weight.grad, 0.08)
                update = weight.grad.lerp(momentum, 0.92).reshape(len(weight), -1)
                update = update / (update.norm() + 1e-9)
                for _ in range(5):
                    gram = update @ update.T
                    update = 3.4445 * update + (-4.775 * gram + 2.0315 * gram @ gram) @ update
                weight.mul_(1 - 0.03 * group["lr"]).sub_(update.view(weight.shape), alpha=group["lr"])


def export(network: InkNetwork, path: Path) -> None:
    sides = {2: "rows", 3: "columns"}
    torch.onnx.export(
        network.eval(), (torch.zeros(1, 3, 64, 64),), str(path), input_names=["ink"], output_names=["maps", "traits"],
        dynamic_axes={"ink": sides}, opset_version=13, dynamo=False,
    )  # fmt: skip


def train(out: Path, minutes: float, start: Path | None, seed: int, rate: float) -> None:
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)
    rng, network = np.random.default_rng(seed), InkNetwork().to(memory_format=torch.channels_last)
    if start:
        network.load_state_dict(torch.load(start))
    average = copy.deepcopy(network)
    wide = [p for p in network.parameters() if p.ndim == 4 and p.shape[-1] > 1]
    rest = [p for p in network.parameters() if p.ndim < 4 or p.shape[-1] == 1]
    optimisers = {Orthogonal(wide, {"lr": 0}): PEAK_RATE, torch.optim.Adam(rest, betas=(0.9, 0.98)): PEAK_RATE / 6}
    began, step, history = time.monotonic(), 0, []
    while (progress := (time.monotonic() - began) / 60 / minutes) < 1:
        step += 1
        network.train(start is None and step < SETTLING)
        examples = [draw_example(rng) for _ in range(BATCH)]
        fine, coarse = network.features(
            1 - torch.from_numpy(np.stack([e.pixels for e in examples])).permute(0, 3, 1, 2) / 255
        )
        losses = map_losses(network.to_maps(fine), examples) | trait_losses(network, fine, coarse, examples)
        network.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 3.0)
        for optimiser, peak in optimisers.items():
            optimiser.param_groups[0]["lr"] = rate * peak * min(step / 60, 1.01 - progress)
            optimiser.step()
        for mean, now in zip(average.state_dict().values(), network.state_dict().values(), strict=True):
            if mean.is_floating_point():
                mean.lerp_(now, max(1 - AVERAGING, 4 / (step + 3)))
        history.append({name: loss.item() for name, loss in losses.items()})
        if step % SAVE_EVERY == 0:
            means = {name: np.mean([h[name] for h in history if name in h]) for name in history[0]}
            print(step, f"{progress:.0%}", *(f"{name} {mean:.3f}" for name, mean in means.items()), flush=True)
            history.clear()
            torch.save(average.state_dict(), out.with_suffix(".pt"))
            export(average, out)
    torch.save(average.state_dict(), out.with_suffix(".pt"))
    export(average, out)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--minutes", type=float, default=90)
    parser.add_argument("--start", type=Path, help="the .pt file of an earlier run, to go on from")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rate", type=float, default=1, help="share of the peak learning rate to begin with")
    train(**vars(parser.parse_args()))
