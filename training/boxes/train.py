"""Train the box network: make train MODEL=boxes."""

from functools import partial

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from plotlift.stages.series.boxes.maps import MEAN, MEDIAN, POINT, WIDTH
from training.boxes.examples import draw_example
from training.boxes.network import BoxNetwork, export
from training.boxes.panels import Panel, load_panels
from training.fitting import main
from training.recipe import DATA, Draw, Example, Recipe, mean_losses, mixed_precision, stacked
from training.shelves import Share, Shelves

BATCH = 6
PEAK_RATES = 0.012, 0.004
AVERAGING = 0.01
SHARES = 0.14, 0.58, 0.16, 0.12  # generated without and with boxes or means, then published ones likewise
FEW = 4  # boxes; an example with more weighs less for each
VALID_BATCHES = 60


def _shelves(part: str, share: Share) -> Shelves[Panel]:
    """The plot areas without boxes or means, and those with them."""
    return Shelves(DATA / part, load_panels, lambda panel: len(panel.glyphs) > 0, share)


def drawer(share: Share) -> Draw:
    sources = _shelves("boxes", share), _shelves("train", share)

    def draw(rng: Generator) -> Example:
        source, has_glyphs = divmod(rng.choice(len(SHARES), p=SHARES), 2)
        return draw_example(rng, sources[source].pick(rng, has_glyphs))

    return draw


def losses(network: nn.Module, pixels: Tensor, levels: Tensor, widths: Tensor) -> dict[str, Tensor]:
    with mixed_precision(pixels.device):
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


def recipe() -> Recipe:
    network, rng = BoxNetwork().to(memory_format=torch.channels_last), np.random.default_rng(0)
    held_out = _shelves("valid", Share()).filled(rng)
    valid = [
        stacked([draw_example(rng, held_out.pick(rng, i > 1)) for i in range(BATCH)]) for _ in range(VALID_BATCHES)
    ]
    return Recipe(network, drawer, BATCH, losses, export, PEAK_RATES, AVERAGING, partial(mean_losses, losses, valid))


if __name__ == "__main__":
    main(__doc__, recipe)
