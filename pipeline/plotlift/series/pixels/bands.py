"""The edges of the shaded band around a line.

Leaving a band takes a little of its colour out of the picture, whatever else lies there. So an edge is a
step in the direction of the line's colour, which tells overlapping bands apart.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.series.pixels.ground import Ground
from plotlift.series.pixels.ink import Floats, Indices, widened
from plotlift.series.pixels.paths import Trail
from plotlift.series.pixels.traits import dot

BANDED = 0.08  # share of a line's length along which the network must see a band
FAINTEST = 0.03  # step in colour, from 0 to 1, of the palest band
HUE_STRAY = 0.03  # in the cosine between a step and the band's colour
WOBBLE_COST = 0.06  # for each pixel by which a band's width changes
STROKE_DEPTH = 0.6  # of the deepest ink nearby: beside a line, paler ink is band
TOGETHER = 0.6  # the score of an edge that is shared with another band
NO_EDGE = 0.15  # the score of a band so narrow that its line covers it


@dataclass(frozen=True, eq=False)
class Shading:
    ground: Ground
    tint: Floats  # the picture without its thin strokes, as depth of ink
    paper: Floats
    colours: list[Floats]  # of all lines
    stroked: NDArray[np.bool_]  # under a line or a marker, where no edge can be seen

    @cached_property
    def tinted(self) -> NDArray[np.bool_]:
        return np.asarray(np.abs(self.tint - self.paper.astype(np.float32)).max(axis=2) > FAINTEST)

    def edges(self, trail: Trail, colour: Floats, width: float) -> Floats | None:
        """Top and bottom at each of the trail's points; None where it has no band."""
        left, right = trail.span
        x = np.arange(left + width / 2 + 1.5, right - width / 2 - 1)
        y = trail.y_at(x)
        beside = [np.column_stack([x, y + way * (width / 2 + 2)]) for way in (-1, 1)]
        ink = self.ground.ink
        banded = np.minimum(*(ink.maps["band"][ink.cells(side)] for side in beside)) > 0.3
        if len(x) < 4 or banded.mean() < BANDED:
            return None
        sides = [self._edge(x, y, way, colour, width) for way in (-1, 1)]
        if min(quality for _, quality in sides) < max(BANDED, 0.35 * banded.mean()):
            return None
        at = trail.points[:, 0]
        edges = np.column_stack([trail.y_at(at) + np.interp(at, x, edge - y) for edge, _ in sides])
        box = self.ground.box
        return np.where((edges > box.top + 1.5) & (edges < box.bottom - 1.5), edges, np.nan)

    def _edge(self, x: Floats, y: Floats, way: int, colour: Floats, width: float) -> tuple[Floats, float]:
        """The edge on one side, and the share of it that shows."""
        ink = self.ground.ink
        offsets = np.arange(int(self.ground.box.height * 0.6))
        rows, columns = ink.cells(np.stack(np.broadcast_arrays(x[:, None], y[:, None] + way * offsets), axis=-1))
        left_band = np.cumsum(~self.tinted[rows, columns], axis=1) > width + 8
        reach = max(int((~left_band).sum(axis=1).max()), 6)
        rows, columns, left_band = rows[:, :reach], columns[:, :reach], left_band[:, :reach]
        within, beyond = ((np.clip(rows + k * way, 0, len(self.tint) - 1), columns) for k in (-1, 2))
        inner, outer = self.tint[within], self.tint[beyond]
        step = inner - outer
        size = np.sqrt(dot(step, step)) + 1e-6
        depth = 1 - colour
        # A band under others keeps its step against the paper; one on top steps from whatever lies outside.
        hues = [depth - self.paper, depth - outer]
        others = [1 - other - self.paper for other in self.colours if (other != colour).any()]
        likeness = _likeness(step, size, hues)
        if others:  # two bands may end at the same place
            likeness = np.maximum(likeness, TOGETHER * _likeness(step, size, [hues[0] + other for other in others]))
            likeness *= np.minimum(likeness / (_likeness(step, size, others) + 1e-6), 1)
        score = likeness * np.tanh(size / (2 * FAINTEST)) * (size > FAINTEST / 2)
        score[self.stroked[within]] = 0
        score[:, : int(width / 2 + 1.5)] = 0
        seen = score.copy()
        is_bare = ~self.tinted[ink.cells(np.column_stack([x, y + way * (width / 2 + 3)]))]
        score[:, int(width / 2)] = NO_EDGE * is_bare * ~self.ground.on_marker[rows[:, 0], columns[:, 0]]
        chosen = _smooth_choice(np.where(left_band, 0, score))
        around = np.clip(chosen[:, None] + np.arange(-3, 4), 0, reach - 1)
        weights = np.take_along_axis(seen * size, around, axis=1) + 1e-3 * (around == chosen[:, None])
        edge = (np.take_along_axis(rows, around, axis=1) * weights).sum(axis=1) / weights.sum(axis=1) + 0.5 + way / 2
        return edge, float((seen[np.arange(len(x)), chosen] > 0.4).mean())


def _likeness(step: Floats, size: Floats, hues: Sequence[Floats]) -> Floats:
    """From 0 to 1: how well each step points in the direction of one of the hues."""
    cosine = (
        np.max([dot(step, hue.astype(step.dtype)) / (np.sqrt(dot(hue, hue)) + 1e-6) for hue in hues], axis=0) / size
    )
    return np.asarray(np.exp(-(1 - cosine) / HUE_STRAY))


def _smooth_choice(score: Floats) -> Indices:
    """An offset for each column: the highest total score, less a cost for each change."""
    toll = WOBBLE_COST * np.arange(score.shape[1])
    totals = score.astype(float)
    for column in range(1, len(score)):
        before = totals[column - 1]
        widening = np.maximum.accumulate(before + toll) - toll
        totals[column] += np.maximum(widening, np.maximum.accumulate((before - toll)[::-1])[::-1] + toll)
    chosen = np.full(len(score), totals[-1].argmax())
    for column in range(len(score) - 2, -1, -1):
        chosen[column] = (totals[column] - np.abs(toll - toll[chosen[column + 1]])).argmax()
    return chosen


def find_shading(ground: Ground, colours: list[Floats]) -> Shading | None:
    band = ground.ink.maps["band"]
    if (band[ground.is_open] > 0.5).sum() < ground.unit**2:
        return None
    unruled = cv2.morphologyEx(ground.ink.pixels, cv2.MORPH_CLOSE, np.ones((5, 1), np.uint8))
    tint = 1 - cv2.medianBlur(unruled, 3).astype(np.float32) / 255
    bare = tint[::3, ::3][(ground.is_open & (band < 0.5))[::3, ::3]]
    on_data = widened(ground.cover) > 0.7
    depth = cv2.transform(255 - ground.ink.pixels, np.full((1, 3), 1 / 3)).astype(np.float32)
    stroked = on_data & (depth > STROKE_DEPTH * cv2.dilate(depth, np.ones((11, 11), np.uint8)))
    stroked = cv2.dilate(stroked.astype(np.uint8), np.ones((3, 1), np.uint8)) > 0  # with its blended rim
    return Shading(ground, tint, np.percentile(bare, 30, axis=0) if len(bare) else np.zeros(3), colours, stroked)
