"""A series' bars or boxes. The network draws a short line on each far end or median, and a map of their fill."""

from dataclasses import dataclass

import cv2
import numpy as np

from plotlift.stages.series.prompted.channels import LEVEL_SHARE
from plotlift.stages.series.prompted.view import Drawn, Floats, dilated, sampled

INSIDE = 0.5  # probability
LEVEL = 0.22  # probability from which a pixel lies on a bar's end
PROBE = 3.0  # pixels from a bar's end, at which its fill is looked for
ALIKE = 0.3  # of the usual end's ink, that any has


@dataclass(frozen=True)
class Bars:
    levels: Floats  # the middle of each far end or median, in order across the bars
    before: Floats  # pixels that the fill runs from there, upward or leftward
    after: Floats  # and the other way
    width: float
    along: int  # 0 where they lie sideways, 1 where they stand

    def moved(self, distances: Floats) -> Floats:
        return np.asarray(self.levels + distances[:, None] * np.eye(2)[self.along])


def find_bars(drawn: Drawn) -> Bars | None:
    if np.count_nonzero(drawn.bar > INSIDE) < PROBE**2 or drawn.line.max() <= LEVEL:
        return None
    _, labels, stats, _ = cv2.connectedComponentsWithStats((drawn.line > LEVEL).view(np.uint8))
    rows, columns = np.nonzero(labels)
    owners, weights = labels[rows, columns] - 1, drawn.line[rows, columns] ** 2
    ink = np.bincount(owners, weights)
    levels = np.column_stack([np.bincount(owners, weights * (at + 0.5)) / ink for at in (columns, rows)])
    sizes = stats[1:, 2:4]
    is_kept = (ink > ALIKE * np.average(ink, weights=ink)) & (sampled(dilated(drawn.bar, 5), levels, 2) > INSIDE / 4)
    if not is_kept.any():
        return None
    levels, sizes, ink = levels[is_kept], sizes[is_kept], ink[is_kept]
    steps = [sampled(drawn.bar, levels + PROBE * w, 2) - sampled(drawn.bar, levels - PROBE * w, 2) for w in np.eye(2)]
    along = int((sizes.mean(0) - PROBE * np.abs(steps).mean(1)).argmin())
    width = max(float(np.median(sizes[:, 1 - along])) - PROBE + 1, 1) / LEVEL_SHARE
    across = levels[:, 1 - along]
    order = np.argsort(across)
    is_weaker = (np.abs(across[:, None] - across) < width / 2) & (ink > ink[:, None])
    levels = levels[order[~is_weaker[order].any(1)]]
    before, after = (_reach(drawn, levels, sign * np.eye(2)[along]) for sign in (-1, 1))
    return Bars(levels, before, after, width, along)


def _reach(drawn: Drawn, starts: Floats, way: Floats) -> Floats:
    """How far the fill runs from each start. A clear gap ends it, however much fill follows."""
    odds = sampled(drawn.bar, starts[:, None] + np.arange(0.5, max(drawn.line.shape))[:, None] * way, 2)
    gains = np.pad((odds - INSIDE).cumsum(1), ((0, 0), (1, 0)))
    is_past = np.logical_or.accumulate(np.maximum.accumulate(gains, 1) - gains > PROBE, 1)
    return np.asarray(np.where(is_past, 0, gains).argmax(1), float)
