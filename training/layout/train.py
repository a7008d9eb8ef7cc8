"""Train the layout network: make train MODEL=layout."""

from collections import deque
from functools import partial

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from plotlift.stages.layout.channels import AREA_MAPS, CELL, LEGEND_MAPS, MAPS, TICK_MAPS
from training.fitting import QUICK_FLOAT, Recipe, main, mean_losses
from training.layout.examples import Piece, cut_piece, filled, paste
from training.layout.figures import Figure, load_figure
from training.layout.network import LayoutNetwork, export
from training.layout.sketches.charts import draw_example, draw_sticker
from training.series.train import DATA
from training.shelves import Shelves

PEAK_RATES = 0.012, 0.004
AVERAGING = 0.01
BATCH = 4
SHARES = 0.35, 0.28, 0.25, 0.12  # generated, published, published and checked, and sketches of legends
KEPT = 2500  # sketches and stickers are held for reuse, since drawing costs as much as learning
WEIGHTS = {"name": 8, "sample": 14, "extent": 7, "link": 14, "wrap": 14, "area": 0.35, "rim": 0.8, "x": 2.5, "y": 2.5}
STRESS = 4.0  # the cells of a tiny patch count so much more than blank ones; those of a long one, less so
VALID_BATCHES = 30


def _shelves(part: str) -> Shelves[Figure]:
    """The figures that no truth has checked, and the others."""
    return Shelves(DATA / part, lambda path: filter(None, [load_figure(path)]), lambda figure: figure.is_checked)


def _of_figures(rng: Generator, shelf: list[Figure]) -> Piece:
    return filled(lambda width, height: cut_piece(rng, shelf[rng.integers(len(shelf))], width, height))


def _of_sketches(rng: Generator, sketches: deque) -> Piece:
    def piece(width: int, height: int) -> Piece:
        pixels, *maps = sketches[rng.integers(len(sketches))]
        return pixels[:height, :width], *(each[:, : height // CELL, : width // CELL] for each in maps)

    return filled(piece)


def _stress(maps: np.ndarray) -> Tensor:
    """A small swatch must matter as much as a long line, and so must its edges."""
    weights = np.ones_like(maps)
    for own, weight in zip(maps, weights, strict=True):
        for i in range(len(LEGEND_MAPS)):
            breadth = cv2.dilate(cv2.blur(own[i], (11, 1)), np.ones((1, 7)))
            weight[i] += STRESS * cv2.dilate(own[i] * np.clip(1.1 - 1.3 * breadth, 0.1, 1), np.ones((3, 3)))
    return torch.from_numpy(weights + 0.5 * maps)


def losses(network: nn.Module, examples: list[Piece]) -> dict[str, Tensor]:
    pixels, maps, known = map(np.stack, zip(*examples, strict=True))
    with torch.autocast("cpu", torch.bfloat16, enabled=torch.bfloat16 == QUICK_FLOAT):
        logits = network(1 - torch.from_numpy(pixels).permute(0, 3, 1, 2) / 255).contiguous()
    weights = _stress(maps) * torch.from_numpy(known)
    each = functional.binary_cross_entropy_with_logits(
        logits.contiguous(), torch.from_numpy(maps), weights, reduction="none"
    )
    by_map = dict(zip(MAPS, each.mean((0, 2, 3)), strict=True))
    groups = {"legends": LEGEND_MAPS, "areas": AREA_MAPS, "ticks": TICK_MAPS}
    return {group: sum(WEIGHTS[name] * by_map[name] for name in names) for group, names in groups.items()}


def recipe(_is_new: bool) -> Recipe:
    network, rng = LayoutNetwork().to(memory_format=torch.channels_last), np.random.default_rng(0)
    held_out = _shelves("valid").refilled()[1]
    valid = [[_of_figures(rng, held_out) for _ in range(BATCH)] for _ in range(VALID_BATCHES)]
    generated, published = _shelves("generated"), _shelves("train").refilled()
    sketches, stickers = (deque((draw(rng) for _ in range(300)), KEPT) for draw in (draw_example, draw_sticker))

    def example(rng: Generator) -> Piece:
        shelf = (generated.items[0], *published, None)[rng.choice(len(SHARES), p=SHARES)]
        pixels, maps, known = _of_figures(rng, shelf) if shelf else _of_sketches(rng, sketches)
        for i in rng.integers(len(stickers), size=rng.integers(6) if shelf else 0):
            paste(rng, stickers[i], (pixels, maps, known))
        return pixels[..., rng.permutation(3)], maps, known

    def batch_losses(rng: Generator, step: int) -> dict[str, Tensor]:
        if step % 500 == 1:
            generated.refilled()
        stickers.append(draw_sticker(rng))
        sketches.extend([draw_example(rng)] if step % 2 else [])
        return losses(network, [example(rng) for _ in range(BATCH)])

    return Recipe(network, batch_losses, export, PEAK_RATES, AVERAGING, partial(mean_losses, losses, valid))


if __name__ == "__main__":
    main(__doc__, recipe)
