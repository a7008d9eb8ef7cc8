"""Train the censor-mark network: make train MODEL=censor_marks."""

from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from plotlift.stages.series.censor_marks import CELL
from training.censor_marks.examples import SIZE, Arm, draw_example, load_arms
from training.fitting import main
from training.layers import Residual, layer
from training.recipe import DATA, Draw, Recipe, beside, mixed_precision, stacked
from training.shelves import Share, figures_in

PLANES, WIDTH = 7, 32
BATCH = 24
PEAK_RATES = 0.012, 0.004
AVERAGING = 0.01
HELD_OUT = 20  # one figure in so many
VALID_BATCHES = 40
FEW = 3  # marks; an example with more weighs less for each


def new_network() -> nn.Module:
    steps = (Residual(WIDTH, spread=spread) for spread in (1, 1, 2, 4, 1))
    network = nn.Sequential(layer(PLANES, WIDTH, (6, 6), CELL), *steps, last := nn.Conv2d(WIDTH, 1, 1))
    nn.init.constant_(last.bias, -6.0)  # nearly every cell has no mark
    return network.to(memory_format=torch.channels_last)


def drawer(arms: list[Arm], _share: Share) -> Draw:
    return lambda rng: draw_example(rng, arms[rng.integers(len(arms))])


def losses(network: nn.Module, planes: Tensor, density: Tensor) -> dict[str, Tensor]:
    with mixed_precision(planes.device):
        logits = network(planes.contiguous(memory_format=torch.channels_last))[:, 0].float()
    weights = (FEW / density.sum((1, 2)).clamp(min=FEW)).sqrt()
    surprise = functional.binary_cross_entropy_with_logits(logits, density, reduction="none").sum((1, 2))
    return {"density": (weights * surprise).mean() / FEW}


@torch.no_grad()
def miscount(batches: list[list[Tensor]], network: nn.Module) -> dict[str, float]:
    """The marks by which the examples' counts are off, for each true mark."""
    batches = [beside(network, batch) for batch in batches]
    found = torch.cat([network.eval()(planes).sigmoid().sum((1, 2, 3)) for planes, _ in batches])
    true = torch.cat([density.sum((1, 2)) for _, density in batches])
    return {"miscount": float((found - true).abs().sum() / true.sum())}


def export(network: nn.Module, path: Path) -> None:
    torch.onnx.export(
        network.eval(), (torch.zeros(1, PLANES, *SIZE),), str(path), input_names=["planes"], output_names=["density"],
        opset_version=17, dynamo=False, dynamic_axes={"planes": {2: "rows", 3: "columns"}},
    )  # fmt: skip


def recipe() -> Recipe:
    network, figures = new_network(), [load_arms(figure) for figure in figures_in(DATA / "survival")]
    taught, held_out = (
        [arm for i, own in enumerate(figures) if (i % HELD_OUT == 0) == apart for arm in own] for apart in (False, True)
    )
    rng, draw = np.random.default_rng(0), drawer(held_out, Share())
    score = partial(miscount, [stacked([draw(rng) for _ in range(BATCH)]) for _ in range(VALID_BATCHES)])
    return Recipe(network, partial(drawer, taught), BATCH, losses, export, PEAK_RATES, AVERAGING, score)


if __name__ == "__main__":
    main(__doc__, recipe)
