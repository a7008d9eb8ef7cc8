"""Whether a rectangle's fill changes from column to column. The columns of many rectangles are laid end to end."""

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.planes import greatest
from plotlift.stages.series.bars.canvas import FAINTEST, Canvas

OTHER_FILL = 16  # levels

Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]
Profiles = NDArray[np.float32]  # near the foot and over the whole height; columns; tones


def fill_steps(canvas: Canvas, first: Indices, last: Indices, heights: Indices) -> tuple[Flags, Flags]:
    """Which rectangles have a step in their fill, thin lines aside, and which have one to bare paper."""
    mixed, gapped = np.zeros((2, len(first)), bool)
    sizes = np.minimum(canvas.thin, (last - first) // 2) | 1
    lower = np.maximum(np.minimum(canvas.foot + int(canvas.unit), heights - 2 * sizes), canvas.foot + 1)
    tops, widths = np.array([lower, heights]), last - first
    for size in set(sizes.tolist()) - {1}:
        (own,) = (sizes == size).nonzero()
        means = _mean_tones(canvas, first[own], widths[own], tops[:, own])
        mixed[own], gapped[own] = _steps(means, widths[own], size, canvas)
        # Means see through hatching, and medians through labels and the caps of error bars.
        if len(own := own[mixed[own] | gapped[own]]):
            medians = _median_tones(canvas, first[own], last[own], tops[:, own])
            still_mixed, still_gapped = _steps(medians, widths[own], size, canvas)
            mixed[own] &= still_mixed
            gapped[own] &= still_gapped
    return mixed, gapped


def _count_up(lengths: Indices) -> Indices:
    """From 0 to each length in turn."""
    return np.arange(lengths.sum()) - (lengths.cumsum() - lengths).repeat(lengths)


def _mean_tones(canvas: Canvas, first: Indices, widths: Indices, tops: Indices) -> Profiles:
    columns, tops = first.repeat(widths) + _count_up(widths) + 2, tops.repeat(widths, axis=1)
    piled, foot = canvas.piled.reshape(-1, 3), np.diff(canvas.piled[canvas.foot], axis=0)
    places = tops * canvas.piled.shape[1] + columns
    sums = piled.take(places + 1, axis=0) - piled.take(places, axis=0) - foot.take(columns, axis=0)
    return np.asarray(sums.astype(np.float32) / (tops - canvas.foot).astype(np.float32).repeat(3).reshape(sums.shape))


def _median_tones(canvas: Canvas, first: Indices, last: Indices, tops: Indices) -> Profiles:
    def middle(left: int, right: int, top: int) -> NDArray[np.int32]:
        rows = canvas.tones[canvas.foot : top : top // 12 + 1, left:right].astype(np.int32)
        rows.sort(axis=0)
        return np.asarray(rows[len(rows) // 2])

    spans = first.tolist(), last.tolist()
    return np.array([np.concatenate(list(map(middle, *spans, each))) for each in tops.tolist()], np.float32)


def _steps(profiles: Profiles, widths: Indices, size: int, canvas: Canvas) -> tuple[Flags, Flags]:
    """Whether both profiles of a rectangle have a step, and whether the first has both ink and bare paper."""
    starts = widths.cumsum() - widths
    columns = _without_lines(profiles, starts, widths, size)
    steps = greatest(np.abs(columns[:, 2:] - columns[:, :-2]))
    steps[:, starts[1:] - 1] = steps[:, starts[1:] - 2] = 0  # from one rectangle to the next
    has_step = np.maximum.reduceat(steps, starts, axis=1) > OTHER_FILL
    inked = greatest(cv2.absdiff(columns[:1], np.append(canvas.paper, 0.0))[0])
    strong = 0.2 * inked > np.maximum(np.minimum.reduceat(inked, starts), FAINTEST).repeat(widths)
    is_broad = np.add.reduceat(strong, starts) >= widths - widths * 7 // 9  # more than the cap of an error bar
    return has_step[0] & has_step[1], has_step[0] & is_broad


def _without_lines(profiles: Profiles, starts: Indices, widths: Indices, size: int) -> Profiles:
    """Without what is narrower than `size`. Each rectangle is mirrored at its ends, to keep it from its neighbours."""
    margin = 4 * (size // 2)
    lengths = widths + 2 * margin
    offsets, ends = _count_up(lengths) - margin, (widths - 1).repeat(lengths)
    columns = profiles.take(starts.repeat(lengths) + ends - np.abs(offsets % (2 * ends) - ends), axis=1)
    for step in (cv2.MORPH_CLOSE, cv2.MORPH_OPEN):
        columns = np.asarray(cv2.morphologyEx(columns, step, np.ones((1, size), np.uint8)), np.float32)
    return columns.compress((offsets >= 0) & (offsets <= ends), axis=1)
