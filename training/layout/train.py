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
from training.fitting import main
from training.layout.examples import Piece, cut_piece, filled, paste
from training.layout.figures import Figure, load_figure
from training.layout.network import LayoutNetwork, export
from training.layout.sketches.charts import draw_example, draw_sticker
from training.recipe import DATA, Draw, Example, Recipe, mean_losses, mixed_precision, stacked
from training.shelves import Share, Shelves

PEAK_RATES = 0.012, 0.004
AVERAGING = 0.01
BATCH = 4
SHARES = 0.45, 0.25, 0.16, 0.14  # generated, published, published and checked, and sketches of legends
KEPT = 2500  # sketches and stickers are held for reuse, since drawing costs as much as learning
NEW_SKETCHES, NEW_STICKERS = 0.12, 0.25  # for each example
WEIGHTS = {"name": 8, "sample": 14, "extent": 7, "link": 14, "wrap": 14, "area": 0.35, "rim": 0.8, "x": 2.5, "y": 2.5}
STRESS = 4.0  # the cells of a tiny patch count so much more than blank ones; those of a long one, less so
VALID_BATCHES = 60


def _shelves(part: str, share: Share) -> Shelves[Figure]:
    """The figures that no truth has checked, and the others."""
    return Shelves(DATA / part, lambda path: filter(None, [load_figure(path)]), lambda each: each.is_checked, share)


def _of_figures(rng: Generator, shelves: Shelves[Figure], is_checked: bool) -> Piece:
    return filled(lambda width, height: cut_piece(rng, shelves.pick(rng, is_checked), width, height))


def _of_sketches(rng: Generator, sketches: deque) -> Piece:
    def piece(width: int, height: int) -> Piece:
        pixels, *maps = sketches[rng.integers(len(sketches))]
        return pixels[:height, :width], *(each[:, : height // CELL, : width // CELL] for each in maps)

    return filled(piece)


def _packed(pixels: np.ndarray, maps: np.ndarray, known: np.ndarray) -> Example:
    return pixels, (255 * maps).astype(np.uint8), known > 0.5


def drawer(share: Share) -> Draw:
    generated, published = _shelves("generated", share), _shelves("train", share)
    sources = (generated, False), (published, False), (published, True)
    sketches, stickers = deque((), KEPT), deque((), KEPT)

    def draw(rng: Generator) -> Example:
        for kept, new, odds in ((sketches, draw_example, NEW_SKETCHES), (stickers, draw_sticker, NEW_STICKERS)):
            kept.extend([new(rng)] if not kept or rng.random() < odds else [])
        is_sketch = (source := rng.choice(len(SHARES), p=SHARES)) == len(sources)
        pixels, maps, known = _of_sketches(rng, sketches) if is_sketch else _of_figures(rng, *sources[source])
        for i in rng.integers(len(stickers), size=0 if is_sketch else rng.integers(6)):
            paste(rng, stickers[i], (pixels, maps, known))
        return _packed(cv2.transform(pixels, np.eye(3)[rng.permutation(3)]), maps, known)

    return draw


def _stress(maps: Tensor) -> Tensor:
    """A small swatch must matter as much as a long line, and so must its edges."""
    own = maps[:, : len(LEGEND_MAPS)]
    breadth = functional.max_pool2d(functional.avg_pool2d(own, (1, 11), 1, (0, 5)), (1, 7), 1, (0, 3))
    more = STRESS * functional.max_pool2d(own * (1.1 - 1.3 * breadth).clamp(0.1, 1), 3, 1, 1)
    return 1 + 0.5 * maps + functional.pad(more, (0, 0, 0, 0, 0, len(MAPS) - len(LEGEND_MAPS)))


def losses(network: nn.Module, pixels: Tensor, maps: Tensor, known: Tensor) -> dict[str, Tensor]:
    with mixed_precision(pixels.device):
        logits = network(1 - pixels.permute(0, 3, 1, 2) / 255).contiguous()
    maps = maps / 255
    each = functional.binary_cross_entropy_with_logits(logits, maps, _stress(maps) * known, reduction="none")
    by_map = dict(zip(MAPS, each.mean((0, 2, 3)), strict=True))
    groups = {"legends": LEGEND_MAPS, "areas": AREA_MAPS, "ticks": TICK_MAPS}
    return {group: sum(WEIGHTS[name] * by_map[name] for name in names) for group, names in groups.items()}


def recipe() -> Recipe:
    network, rng = LayoutNetwork().to(memory_format=torch.channels_last), np.random.default_rng(0)
    held_out = _shelves("valid", Share()).filled(rng)
    valid = [stacked([_packed(*_of_figures(rng, held_out, True)) for _ in range(BATCH)]) for _ in range(VALID_BATCHES)]
    return Recipe(network, drawer, BATCH, losses, export, PEAK_RATES, AVERAGING, partial(mean_losses, losses, valid))


if __name__ == "__main__":
    main(__doc__, recipe)
