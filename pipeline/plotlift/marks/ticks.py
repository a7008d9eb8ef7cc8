"""Marks among the ticks of their x axis."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from plotlift.marks.shapes import segments
from plotlift.model.axes import Axis
from plotlift.model.series import Mark

LINE_REACH = 0.15  # tick steps; a traced line ends a little short of its last vertex


def marks_at_ticks(marks: Sequence[Mark], axis: Axis) -> tuple[Mark, ...]:
    """A line's height at each tick that it reaches."""
    pixels = tick_pixels(axis)
    reach = LINE_REACH * tick_step(axis)
    found: dict[float, Mark] = {}
    for segment in segments(marks):
        line = sorted(segment, key=lambda mark: mark.x)
        xs = np.array([mark.x for mark in line])
        reached = pixels[np.searchsorted(pixels, xs[0] - reach) : np.searchsorted(pixels, xs[-1] + reach, "right")]
        for pixel, after in zip(reached.tolist(), np.searchsorted(xs, reached).tolist(), strict=True):
            found.setdefault(pixel, _between(line[max(after - 1, 0)], line[min(after, len(line) - 1)], pixel))
    return tuple(found.values())


def _between(before: Mark, after: Mark, x: float) -> Mark:
    share = (x - before.x) / (after.x - before.x) if after.x > before.x else 0.0
    near = before if share < 0.5 else after

    def edge(name: str) -> float | None:
        a, b = getattr(before, name), getattr(after, name)
        return getattr(near, name) if a is None or b is None else a + share * (b - a)

    y = before.y + share * (after.y - before.y)
    return replace(near, x=x, y=y, top=edge("top"), bottom=edge("bottom"), base=edge("base"))


def tick_pixels(axis: Axis) -> NDArray[np.float64]:
    return np.array([tick.pixel for tick in axis.ticks])


def tick_step(axis: Axis) -> float:
    return float(np.median(np.diff(tick_pixels(axis)))) if len(axis.ticks) > 1 else np.inf


def nearest(places: NDArray[np.float64], pixels: NDArray[np.float64]) -> NDArray[np.intp]:
    """For each place, its nearest among increasing pixels."""
    return np.searchsorted((pixels[1:] + pixels[:-1]) / 2, places)
