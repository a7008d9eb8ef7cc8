"""Train the series network: make train MODEL=series."""

import os
from functools import cache
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from plotlift.stages.series.prompted import channels
from training.fitting import QUICK_FLOAT, Recipe, main
from training.series.crops import DRAWN, ROWS, Example, draw_example
from training.series.export import export
from training.series.network import SeriesNetwork
from training.series.panels import figures_in, load_panels, transposed

DATA = Path(os.environ.get("DATA", "outputs/training"))  # `make train` fills it
BATCH = 4
PEAK_RATES = 0.005, 0.001
AVERAGING = 0.01
SHARES = 0.36, 0.32, 0.32  # of real figures, generated ones, and generated markers, whose shapes are hard to tell
CROWDED = 5  # series; a panel with fewer is drawn less often
COMPOUND = 3  # panels; likewise a figure
TRANSPOSED = 0.15  # of the panels with error bars, since few lie across
VALID_BATCHES = 24
MAP_WEIGHTS = {"line": 14, "point": 90, "end": 80, "stem_up": 8, "stem_across": 8, "band": 1.5, "bar": 2}
SHARED_WEIGHTS = torch.tensor([1.5, 6, 0.5, 2])
MAPS = channels.FINE_MAPS + channels.COARSE_MAPS
CHANNELS = [name for name in MAPS for _ in range(4 if name in channels.FINE_MAPS else 1)]
POOLING = torch.tensor([[MAP_WEIGHTS[m] * (c == m) / CHANNELS.count(m) for m in MAPS] for c in CHANNELS])

panels_of = cache(load_panels)


def random_example(rng: Generator, figures: list[Path], kind: str | None = None) -> Example:
    while True:
        if panels := panels_of(figures[rng.integers(len(figures))]):
            panel = panels[rng.integers(len(panels))]
            is_wanted = panel.series[0].kind == kind if kind else rng.random() ** 2 < len(panel.series) / CROWDED
            is_wanted &= rng.random() ** 2 < len(panels) / COMPOUND
            if is_wanted and len(panel.series[0].stems) and rng.random() < TRANSPOSED:
                panel = transposed(panel)
            if is_wanted and (example := draw_example(rng, panel)):
                return example


def _stack(examples: list[Example], part: str) -> Tensor:
    return torch.from_numpy(np.stack([getattr(example, part) for example in examples]))


def _answers(network: nn.Module, examples: list[Example]) -> tuple[Tensor, Tensor, Tensor]:
    """Maps come with their channels last."""
    ink = 1 - _stack(examples, "pixels").permute(0, 3, 1, 2) / 255
    with torch.autocast("cpu", torch.bfloat16, enabled=torch.bfloat16 == QUICK_FLOAT):
        shared, maps, styles = network(ink, _stack(examples, "cells"), _stack(examples, "rivals"), ROWS)
    return shared.permute(0, 2, 3, 1).float(), maps.permute(0, 2, 3, 1).float(), styles


def _cross_entropy(logits: Tensor, targets: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, targets / 255, reduction="none").flatten(1, 2).mean(1)


def _style_losses(found: Tensor, wanted: Tensor) -> Tensor:
    is_known, wanted = ~wanted.isnan(), wanted.nan_to_num()
    choices = channels.KIND, channels.SHAPE, channels.DASH
    parts = [
        *(functional.cross_entropy(found[:, c], wanted[:, i].long(), reduction="none") for i, c in enumerate(choices)),
        functional.binary_cross_entropy_with_logits(found[:, channels.HOLLOW], wanted[:, 3], reduction="none"),
        *(found[:, channels.WIDTH :] - wanted[:, 4:]).abs().T,
    ]
    return (torch.stack(parts, 1) * is_known).sum() / len(found)


def losses(network: nn.Module, examples: list[Example]) -> dict[str, Tensor]:
    shared, maps, styles = _answers(network, examples)
    knows_line = _stack(examples, "knows_line")
    each = _cross_entropy(maps, _stack(examples, "maps").flatten(0, 1)) @ POOLING
    each = each * (knows_line[:, :DRAWN].reshape(-1, 1) | (torch.arange(len(MAPS)) > 0))
    common = _cross_entropy(shared, _stack(examples, "shared")) * SHARED_WEIGHTS
    common = common * (knows_line[:, DRAWN:] | (torch.arange(len(SHARED_WEIGHTS)) > 0))
    # A hopeless tangle must not drown what the plain examples teach.
    found = dict(zip(MAPS, ((1 + 2 * each).sqrt() - 1).mean(0), strict=True))
    style = _style_losses(styles.flatten(0, 1), _stack(examples, "styles").flatten(0, 1))
    return found | {"shared": ((1 + 2 * common).sqrt() - 1).mean(0).sum(), "style": 0.06 * style}


@torch.no_grad()
def overlaps(network: nn.Module, batches: list[list[Example]]) -> dict[str, float]:
    """For each map, the mean Dice overlap with its target, over the prompts that should draw something."""
    scores: dict[str, list[float]] = {name: [] for name in MAPS}
    for examples in batches:
        found, wanted = _answers(network, examples)[1].sigmoid(), _stack(examples, "maps").flatten(0, 1) / 255
        shared, total, size = (
            each.sum((1, 2)) @ (POOLING > 0).float() for each in (2 * found * wanted, found**2 + wanted**2, wanted)
        )
        for column, name in enumerate(MAPS):
            scores[name] += (shared / total)[size[:, column] > 2, column].tolist()
    return {name: float(np.mean(values)) for name, values in scores.items() if values}


def recipe(_is_new: bool) -> Recipe:
    network = SeriesNetwork().to(memory_format=torch.channels_last)
    rng, held_out = np.random.default_rng(0), figures_in(DATA / "valid")
    valid = [[random_example(rng, held_out) for _ in range(BATCH)] for _ in range(VALID_BATCHES)]
    panels_of.cache_clear()
    sources: list[list[Path]] = []

    def batch_losses(rng: Generator, step: int) -> dict[str, Tensor]:
        if not sources or step % 500 == 0:  # the folders may still be filling
            sources[:] = figures_in(DATA / "train"), figures_in(DATA / "generated")
        real, generated = sources
        choices = [((real,), (generated,), (generated, "points"))[i] for i in rng.choice(3, BATCH, p=SHARES)]
        return losses(network, [random_example(rng, *choice) for choice in choices])

    return Recipe(network, batch_losses, export, PEAK_RATES, AVERAGING, lambda network: overlaps(network, valid))


if __name__ == "__main__":
    main(__doc__, recipe)
