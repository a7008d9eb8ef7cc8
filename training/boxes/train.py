"""Train the box network: make train MODEL=boxes."""

from functools import partial
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from plotlift.stages.series.boxes.maps import MEAN, MEDIAN, POINT, WIDTH
from training.boxes.examples import Example, draw_example
from training.boxes.network import BoxNetwork, export
from training.boxes.panels import Panel, load_panels
from training.fitting import QUICK_FLOAT, Recipe, main, mean_losses
from training.series.train import DATA
from training.shelves import Shelves

BATCH = 6
PEAK_RATES = 0.012, 0.004
AVERAGING = 0.01
SHARES = 0.13, 0.56, 0.16, 0.15  # generated without and with boxes or means, then published ones likewise
FEW = 4  # boxes; an example with more weighs less for each
VALID_BATCHES = 30


def _shelves(folder: Path) -> Shelves[Panel]:
    """The plot areas without boxes or means, and those with them."""
    return Shelves(folder, load_panels, lambda panel: len(panel.glyphs) > 0)


def _random_example(rng: Generator, shelf: list[Panel]) -> Example:
    return draw_example(rng, shelf[rng.integers(len(shelf))])


def losses(network: nn.Module, examples: list[Example]) -> dict[str, Tensor]:
    pixels, levels, widths = (
        torch.from_numpy(np.stack([getattr(each, part) for each in examples]))
        for part in ("pixels", "levels", "widths")
    )
    with torch.autocast("cpu", torch.bfloat16, enabled=torch.bfloat16 == QUICK_FLOAT):
        maps = network(1 - pixels.permute(0, 3, 1, 2) / 255)
    middles = levels[:, MEDIAN] + levels[:, MEAN]
    glyphs, points = middles.sum((1, 2)), levels[:, POINT].sum((1, 2))
    weights = (FEW / glyphs.clamp(min=FEW)).sqrt() / FEW / POINT
    point_weights = (glyphs > 0) * (FEW / points.clamp(min=FEW)).sqrt() / FEW / POINT / 2
    surprise = functional.binary_cross_entropy_with_logits(maps[:, :WIDTH], levels, reduction="none").sum((2, 3))
    misses = ((maps[:, WIDTH] - widths).abs() * middles).sum((1, 2))
    return {
        "levels": (surprise[:, :POINT].sum(1) * weights).mean(),
        "points": (surprise[:, POINT] * point_weights).mean(),
        "width": 3 * (misses * weights).mean(),
    }


def recipe(_is_new: bool) -> Recipe:
    network, rng = BoxNetwork().to(memory_format=torch.channels_last), np.random.default_rng(0)
    held_out = _shelves(DATA / "valid").refilled()
    valid = [[_random_example(rng, held_out[i > 1]) for i in range(BATCH)] for _ in range(VALID_BATCHES)]
    sources, shelves = (_shelves(DATA / "boxes"), _shelves(DATA / "train")), []

    def batch_losses(rng: Generator, step: int) -> dict[str, Tensor]:
        if step % 500 == 1:
            shelves[:] = (shelf for source in sources for shelf in source.refilled())
        return losses(network, [_random_example(rng, shelves[i]) for i in rng.choice(len(SHARES), BATCH, p=SHARES)])

    return Recipe(network, batch_losses, export, PEAK_RATES, AVERAGING, partial(mean_losses, losses, valid))


if __name__ == "__main__":
    main(__doc__, recipe)
