"""Bars too short to have sides, in the places where a group or a category lacks one."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median

import numpy as np

from plotlift.series.bars.canvas import FAINTEST, Canvas
from plotlift.series.bars.layout import Standing
from plotlift.series.bars.pieces import Piece
from plotlift.series.bars.rectangles import Rectangle
from plotlift.series.bars.sorting import Kind

TALLEST_STUB = 4  # pixels above the axis line; a taller bar has sides


def fill_gaps(kinds: Sequence[Kind], ticks: Sequence[float]) -> tuple[list[Kind], list[float]]:
    """The series with a stub in each empty place, and the places that hold something else."""
    bars = [piece.bar for kind in kinds for piece in kind.pieces]
    width = median(bar.shape.width for bar in bars)
    offsets = _offsets(kinds, ticks, width)
    if offsets is None:
        return list(kinds), []
    middles = _middles(kinds, offsets, ticks, width)
    taken = np.array([bar.centre for bar in bars])
    filled, unread = [], []
    for kind, offset in zip(kinds, offsets, strict=True):
        canvas = max(kind.pieces, key=lambda piece: piece.length).bar.canvas
        empty = [middle + offset for middle in middles if np.abs(taken - middle - offset).min() > 0.7 * width]
        stubs = {place: _stub(canvas, place, width, kind) for place in empty}
        unread += [place for place, stub in stubs.items() if stub is None]
        sparse = len(kind.pieces) < len(empty)
        kept = [stub for stub in stubs.values() if stub and (stub.end > 1 or not sparse)]
        filled.append(replace(kind, pieces=(*kind.pieces, *kept)))
    return filled, unread


def _offsets(kinds: Sequence[Kind], ticks: Sequence[float], width: float) -> list[float] | None:
    """Each series' steady distance from the middle of its groups. None if the bars are not so regular."""
    rows = [np.array([piece.bar.centre for piece in kind.pieces]) for kind in kinds]
    fullest = max(rows, key=len)
    middles = np.array(ticks) if len(ticks) >= max(len(fullest), 2) else fullest
    offsets = []
    for row in rows:
        own = row - middles[np.abs(np.subtract.outer(row, middles)).argmin(axis=1)]
        if np.mean(np.abs(own - np.median(own)) <= max(0.35 * width, 2)) < 0.75:
            return None
        offsets.append(float(np.median(own)))
    return offsets if len(kinds) == 1 or np.diff(np.sort(offsets)).min() > width / 2 else None


def _middles(kinds: Sequence[Kind], offsets: Sequence[float], ticks: Sequence[float], width: float) -> list[float]:
    seen = [piece.bar.centre - offset for kind, offset in zip(kinds, offsets, strict=True) for piece in kind.pieces]
    on_ticks = len(ticks) >= max(*(len(kind.pieces) for kind in kinds), 2)
    places = np.sort([*seen, *(ticks if on_ticks else ())])
    return [float(np.median(run)) for run in np.split(places, np.flatnonzero(np.diff(places) > 0.6 * width) + 1)]


def _stub(canvas: Canvas, place: float, width: float, kind: Kind) -> Piece | None:
    left, right = round(place - canvas.side - width / 2), round(place - canvas.side + width / 2)
    inset = int(width // 4)
    rows = canvas.strength[canvas.foot : canvas.foot + TALLEST_STUB + 3, max(left + inset, 0) : max(right - inset, 0)]
    if not rows.size:
        return None
    inked = np.percentile(rows, 25, axis=1) > 3 * FAINTEST
    if inked.all():
        return None
    rise = int(inked.argmin())
    end = canvas.foot + rise - 0.5 if rise else (canvas.baseline - canvas.origin) * canvas.step
    shape = Rectangle(left, right, rise)
    return Piece(Standing(canvas, shape), min(end, 0), end, kind.fill)
