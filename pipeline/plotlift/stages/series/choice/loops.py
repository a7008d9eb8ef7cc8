"""Lines are traced from left to right, so a loop comes as an upper and a lower part. Here those are joined."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from math import dist

import numpy as np

from plotlift.model.geometry import Box
from plotlift.model.scene import Scene
from plotlift.model.series import Mark, Series

SAME_COLOUR = 40  # levels
MEETING = 0.5  # text heights between two ends that are one
HEADING = 1.2  # text heights of a line's end, that show where it is going
CHORD = 9  # places between two markers at which the line is looked for
ROUND = 0.3  # the least cosine of the turn at a meeting; curves that merely start together leave side by side


def join_loops(series: Sequence[Series], scene: Scene) -> tuple[Series, ...]:
    for first in series:
        alike = [other for other in series if other is not first and look_alike(first, other)]
        # In a family of curves, two may well meet.
        if len(alike) == 1 and (marks := _joined(first, alike[0], scene)):
            whole = replace(first, marks=marks, name=first.name or alike[0].name)
            return join_loops([whole if s is first else s for s in series if s is not alike[0]], scene)
    return tuple(series)


def look_alike(one: Series, other: Series) -> bool:
    """Unbroken lines of one look, which no names tell apart."""
    return (
        all(each.style.dash and len(each.marks) > 2 and each.marks[-1].segment == 1 for each in (one, other))
        and (one.kind, one.style.dash, one.spread) == (other.kind, other.style.dash, other.spread)
        and dist(one.style.colour, other.style.colour) < SAME_COLOUR
        and len({one.name, other.name} - {""}) < 2
    )


def _joined(first: Series, second: Series, scene: Scene) -> tuple[Mark, ...]:
    """Where they meet at both ends, or run smoothly into each other at one. Else empty."""
    unit, is_markers = scene.text_height, first.kind == "points"
    own, others = _along_shared(first, second, unit), _along_shared(second, first, unit)
    for one, other in product((own, own[::-1]), (others, others[::-1])):
        arriving, leaving = (np.array([(mark.x, mark.y) for mark in marks]) for marks in (one[::-1], other))
        ways = -_heading(arriving, unit), _heading(leaving, unit)
        if dist(arriving[0], leaving[0]) < MEETING * unit:
            is_closed = dist(arriving[-1], leaving[-1]) < MEETING * unit
            if is_closed or ways[0] @ ways[1] > ROUND:
                return (*one, *other[1 : len(other) - (is_closed and is_markers)])
        elif is_markers:  # the turn may lie between two markers
            chord = np.linspace(arriving[0], leaving[0], CHORD)
            if min(way @ _heading(chord, unit) for way in ways) > ROUND and _is_drawn(chord, first, scene):
                return (*one, *other)
    return ()


def _along_shared(part: Series, other: Series, unit: float) -> tuple[Mark, ...]:
    """A line that merges into the other at both its ends runs on with it, as a saturated hysteresis loop does."""
    x, y = np.array([(mark.x, mark.y) for mark in other.marks]).T
    first, last = part.marks[0], part.marks[-1]
    gaps = np.interp([first.x, last.x], x, y) - (first.y, last.y)
    if part.kind != "line" or np.diff(x).min() < -unit or np.abs(gaps).max() > MEETING * unit:
        return part.marks
    return (*(m for m in other.marks if m.x < first.x), *part.marks, *(m for m in other.marks if m.x > last.x))


def _is_drawn(chord: np.ndarray, series: Series, scene: Scene) -> bool:
    around = (scene.picture.pixels[Box(x, y, x, y).grown(1.5).slices].astype(int) for x, y in chord)
    return all(np.abs(part - series.style.colour).max(2).min(initial=255) < 2 * SAME_COLOUR for part in around)


def _heading(places: np.ndarray, unit: float) -> np.ndarray:
    steps = places[1:] - places[0]
    lengths = np.hypot(*steps.T) + 1e-9
    far = int(np.argmax(lengths >= min(HEADING * unit, lengths.max())))
    return np.asarray(steps[far] / lengths[far])
