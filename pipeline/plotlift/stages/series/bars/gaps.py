"""Bars too short to have sides, in the places where a group or a category lacks one."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil, floor
from statistics import median

import numpy as np
from numpy.typing import NDArray

from plotlift.stages.series.bars.canvas import FAINTEST, MARGIN, Canvas
from plotlift.stages.series.bars.layout import Standing
from plotlift.stages.series.bars.pieces import Piece
from plotlift.stages.series.bars.rectangles import Rectangle
from plotlift.stages.series.bars.sorting import Kind, group_middle

BIN_SLACK = 0.2  # bar widths of gap between two bins
FEWEST_BINS = 3  # pairs of bars that touch
TALLEST_STUB = 4  # pixels above the axis line; a taller bar has sides


def fill_gaps(
    kinds: Sequence[Kind], groups: Sequence[Sequence[Piece]], ticks: Sequence[float]
) -> tuple[list[Kind], list[float]]:
    """The series with a stub in each empty place, and the places that hold something else."""
    bars = [piece.bar for kind in kinds for piece in kind.pieces]
    width = median(bar.shape.width for bar in bars)
    rows = [np.array([piece.bar.centre for piece in kind.pieces]) for kind in kinds]
    full = [group_middle(group) for group in groups if len(group) == len(kinds)]
    offsets = _offsets(rows, full or ticks, width)
    if offsets is None:
        return list(kinds), []
    places = np.sort(np.concatenate([row - offset for row, offset in zip(rows, offsets, strict=True)]))
    seen = np.array([np.median(run) for run in np.split(places, np.flatnonzero(np.diff(places) > width) + 1)])
    pitch = np.diff(seen).min(initial=np.inf)
    middles = [*seen, *(tick for tick in ticks if np.abs(seen - tick).min() > min(0.7 * pitch, len(kinds) * 2 * width))]
    taken = np.concatenate(rows)
    filled, unread = [], []
    for kind, offset in zip(kinds, offsets, strict=True):
        canvas = max(kind.pieces, key=lambda piece: piece.length).bar.canvas
        empty = [middle + offset for middle in middles if np.abs(taken - middle - offset).min() > 0.7 * width]
        stubs = {place: _stub(canvas, place, width, kind) for place in empty}
        unread += [place for place, stub in stubs.items() if stub is None]
        sparse = len(kind.pieces) < len(seen) / 2
        kept = [stub for stub in stubs.values() if stub and (stub.bar.shape.height or not sparse)]
        filled.append(replace(kind, pieces=(*kind.pieces, *kept)))
    return filled, unread


def fill_bins(kind: Kind) -> Kind:
    """A histogram's low bins, and the empty ones between them. Other bars on a numeric axis are left as they are."""
    centres = np.sort([piece.bar.centre for piece in kind.pieces])
    width = median(piece.bar.shape.width for piece in kind.pieces)
    steps = np.diff(centres)
    touching = steps[np.abs(steps - width) <= BIN_SLACK * width + 1]
    if len(touching) < max(FEWEST_BINS, len(steps) / 2):
        return kind
    bins = np.append(0, np.round(steps / touching.mean()).cumsum())
    pitch, first = np.polyfit(bins, centres, 1)
    canvas = max(kind.pieces, key=lambda piece: piece.length).bar.canvas
    low, high = (
        np.array([MARGIN + width / 2 - 2, canvas.tones.shape[1] - MARGIN - width / 2 + 2]) + canvas.side - first
    ) / pitch
    free = set(range(ceil(low), floor(high) + 1)) - set(bins.tolist())
    stubs = {place: stub for place in free if (stub := _stub(canvas, first + pitch * place, width, kind))}
    filled = [0, bins[-1], *(place for place, stub in stubs.items() if stub.bar.shape.height)]
    kept = (stub for place, stub in sorted(stubs.items()) if min(filled) <= place <= max(filled))
    return replace(kind, pieces=(*kind.pieces, *kept), bin_width=float(pitch))


def _offsets(rows: Sequence[NDArray[np.float64]], middles: Sequence[float], width: float) -> list[float] | None:
    """Each series' steady distance from the middle of its groups. None if the bars are not so regular."""
    offsets = []
    for row in rows:
        gaps = np.subtract.outer(middles, row)
        own = -np.take_along_axis(gaps, np.abs(gaps).argmin(axis=1, keepdims=True), axis=1).ravel()
        own = own[np.argsort(np.abs(own))][: len(row)]
        if not len(own) or np.mean(np.abs(own - np.median(own)) <= max(0.35 * width, 2)) < 0.75:
            return None
        offsets.append(float(np.median(own)))
    return offsets if len(rows) == 1 or np.diff(np.sort(offsets)).min() > width / 2 else None


def _stub(canvas: Canvas, place: float, width: float, kind: Kind) -> Piece | None:
    left, right = round(place - canvas.side - width / 2), round(place - canvas.side + width / 2)
    inset = int(width // 4)
    columns = slice(max(left + inset, 0), max(right - inset, 0))
    rows = canvas.strength[: canvas.foot + TALLEST_STUB + 3, columns]
    if not rows.size or len(rows) <= canvas.foot:
        return None
    # The foot allows for an axis line, so ink in its last row is a bar's only where the axis is thinner.
    start = max(canvas.foot - 1, 0)
    depths = np.percentile(rows[start:], 25, axis=1)
    axis = float(np.percentile(canvas.strength[start, 2 * MARGIN : -2 * MARGIN], 10))
    inked = depths > 3 * FAINTEST + axis * (np.arange(len(depths)) == 0)
    if inked[1:].all() or canvas.ink[canvas.foot : len(rows), max(left + 3, 0) : max(right - 3, 0)].all(axis=0).any():
        return None
    is_outlined = inked[: TALLEST_STUB + 1].any() and not inked[TALLEST_STUB + 1 :].any()
    rise = int(np.flatnonzero(inked)[-1]) + 1 if is_outlined else int(inked[1:].argmin()) + int(inked[1])
    end = start + rise - 0.5 if rise else (canvas.baseline - canvas.origin) * canvas.step
    return Piece(Standing(canvas, Rectangle(left, right, rise)), min(end, 0), end, kind.fill)
