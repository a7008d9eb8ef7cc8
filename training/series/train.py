"""Train the series network: make train MODEL=series."""

from functools import partial

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from plotlift.stages.series.prompted import channels
from training.fitting import main
from training.recipe import DATA, Draw, Recipe, beside, mixed_precision, stacked
from training.series.crops import DRAWN, ROWS, Example, draw_example
from training.series.export import export
from training.series.network import SeriesNetwork
from training.series.panels import Panel, load_panels, transposed
from training.shelves import Share, Shelves

BATCH = 4
PEAK_RATES = 0.005, 0.001
AVERAGING = 0.005
REAL = 0.2  # of the examples; the others are generated
MARKED = 0.52  # of the examples: markers, whose shapes are hard to tell
CROWDED = 5  # series; a panel with fewer is drawn less often
COMPOUND = 3  # panels; likewise a figure
TRANSPOSED = 0.15  # of the panels with error bars, since few lie across
VALID_BATCHES, VALID_BATCH = 40, 12
MAP_WEIGHTS = {"line": 14, "point": 90, "end": 80, "stem_up": 8, "stem_across": 8, "band": 1.5, "bar": 2}
SHARED_WEIGHTS = 1.5, 6, 0.5, 2
MAPS = channels.FINE_MAPS + channels.COARSE_MAPS
DEPTHS = [4 if name in channels.FINE_MAPS else 1 for name in MAPS]


def _shelves(part: str, share: Share) -> Shelves[list[Panel]]:
    """The figures without markers, and those with them."""

    def has_markers(panels: list[Panel]) -> bool:
        return any(series.kind == "points" for series in panels[0].series)

    return Shelves(DATA / part, lambda figure: filter(None, [load_panels(figure)]), has_markers, share)


def random_example(rng: Generator, shelves: Shelves[list[Panel]]) -> Example:
    is_marked = rng.random() < MARKED
    while True:
        panels = shelves.pick(rng, is_marked)
        panel = panels[rng.integers(len(panels))]
        if rng.random() ** 2 < len(panel.series) / CROWDED and rng.random() ** 2 < len(panels) / COMPOUND:
            if len(panel.series[0].stems) and rng.random() < TRANSPOSED:
                panel = transposed(panel)
            if example := draw_example(rng, panel):
                return example


def drawer(share: Share) -> Draw:
    sources = _shelves("generated", share), _shelves("train", share)
    return lambda rng: random_example(rng, sources[int(rng.random() < REAL)])


def _answers(network: nn.Module, batch: Example) -> tuple[Tensor, Tensor, Tensor]:
    with mixed_precision(batch.pixels.device):
        shared, maps, styles = network(1 - batch.pixels.permute(0, 3, 1, 2) / 255, batch.cells, batch.rivals, ROWS)
    return shared.float(), maps.float(), styles


def _targets(batch: Example) -> Tensor:
    return torch.cat([functional.pixel_unshuffle(batch.fine.flatten(0, 1), 2), batch.coarse.flatten(0, 1)], 1) / 255


def _by_map(values: Tensor) -> Tensor:
    """The means, by example and map."""
    return torch.stack([each.mean(1) for each in values.mean((2, 3)).split(DEPTHS, 1)], 1)


def _tempered(each: Tensor, weights: list[float], knows_line: Tensor) -> list[Tensor]:
    """By map, of which the line's is first. A hopeless tangle must not drown what the plain examples teach."""
    line, *others = (own * weight for own, weight in zip(each.T, weights, strict=True))
    return [((1 + 2 * own).sqrt() - 1).mean() for own in (line * knows_line.flatten(), *others)]


def _style_losses(found: Tensor, wanted: Tensor) -> Tensor:
    is_known, wanted = ~wanted.isnan(), wanted.nan_to_num()
    choices = channels.KIND, channels.SHAPE, channels.DASH
    parts = [
        *(functional.cross_entropy(found[:, c], wanted[:, i].long(), reduction="none") for i, c in enumerate(choices)),
        functional.binary_cross_entropy_with_logits(found[:, channels.HOLLOW], wanted[:, 3], reduction="none"),
        *(found[:, channels.WIDTH :] - wanted[:, 4:]).abs().T,
    ]
    return (torch.stack(parts, 1) * is_known).sum() / len(found)


def losses(network: nn.Module, *parts: Tensor) -> dict[str, Tensor]:
    batch = Example(*parts)
    shared, maps, styles = _answers(network, batch)
    each = functional.binary_cross_entropy_with_logits(maps, _targets(batch), reduction="none")
    common = functional.binary_cross_entropy_with_logits(shared, batch.shared / 255, reduction="none")
    own = _tempered(_by_map(each), [MAP_WEIGHTS[name] for name in MAPS], batch.knows_line[:, :DRAWN])
    return dict(zip(MAPS, own, strict=True)) | {
        "shared": sum(_tempered(common.mean((2, 3)), list(SHARED_WEIGHTS), batch.knows_line[:, DRAWN])),
        "style": 0.06 * _style_losses(styles.flatten(0, 1), batch.styles.flatten(0, 1)),
    }


@torch.no_grad()
def overlaps(batches: list[list[Tensor]], network: nn.Module) -> dict[str, float]:
    """For each map, the mean Dice overlap with its target, over the prompts that should draw something."""
    scores: dict[str, list[float]] = {name: [] for name in MAPS}
    for batch in (Example(*beside(network, parts)) for parts in batches):
        found, wanted = _answers(network, batch)[1].sigmoid(), _targets(batch)
        shared, total, size = map(_by_map, (2 * found * wanted, found**2 + wanted**2, wanted * wanted[0, 0].numel()))
        for column, name in enumerate(MAPS):
            scores[name] += (shared / total)[size[:, column] * DEPTHS[column] > 2, column].tolist()
    return {name: float(np.mean(values)) for name, values in scores.items() if values}


def recipe() -> Recipe:
    network, rng = SeriesNetwork().to(memory_format=torch.channels_last), np.random.default_rng(0)
    held_out = _shelves("valid", Share()).filled(rng)
    valid = [stacked([random_example(rng, held_out) for _ in range(VALID_BATCH)]) for _ in range(VALID_BATCHES)]
    return Recipe(network, drawer, BATCH, losses, export, PEAK_RATES, AVERAGING, partial(overlaps, valid))


if __name__ == "__main__":
    main(__doc__, recipe)
