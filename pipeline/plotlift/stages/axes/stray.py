"""Words beside an axis that are not its tick labels: a caption, a legend, or the next panel's title."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from plotlift.model.geometry import Box
from plotlift.model.text import Word
from plotlift.stages.axes.edges import Edge
from plotlift.stages.axes.marks import Match
from plotlift.stages.axes.numbers import parse
from plotlift.stages.axes.rules import Rule
from plotlift.stages.axes.sheet import (
    across,
    along,
    end,
    overlap,
)

MIN_SPREAD = 0.55  # share of an axis that its categories take up
FEW = 2  # words that a letter and a title make
NEAR_AXIS, FAR_FROM_AXIS = 1.0, 1.5  # text heights within which tick labels usually start, and nearly always


def head_another(labels: list[Word], line: Rule, others: Sequence[Box], height: float) -> bool:
    """Whether words under an x axis are the letter and the title of the panel below, which they lie nearer to."""
    if not labels or any(word.angle for word in labels):
        return False
    row = reduce(Box.union, (word.box for word in labels))
    depth = row.top - line.position
    below = (box for box in others if box.top > row.top and overlap(along(box, "x"), along(row, "x")) > 0)
    return depth > NEAR_AXIS * height and any(box.top - row.bottom < depth for box in below)


def are_stray(labels: Sequence[Word], match: Match, edge: Edge) -> bool:
    """Whether words beside an axis are far from it, not spread along it, and without tick marks."""
    if len(labels) == 1 and abs(labels[0].angle) == 90 and edge.direction == "y":
        return True
    if are_spread(labels, match, edge) or sum(bool(parse(word.text)) for word in labels) > 1:
        return False
    depth = min(abs(end(across(word.box, edge.direction), -edge.outward) - edge.line.position) for word in labels)
    is_far = depth > FAR_FROM_AXIS * edge.slots.text_height
    has_ticks = match.marked.all() and (match.marks is None or match.marks.trust == 1 or not is_far)
    return not has_ticks and (is_far or (len(labels) == 1 and bool(labels[0].angle)))


def are_spread(labels: Sequence[Word], match: Match, edge: Edge) -> bool:
    """Whether words are set out as tick labels are, rather than as a title or a few notes."""
    if len(labels) < 2:
        return False
    if len(labels) <= FEW and len(edge.slots.marks) > len(labels) + 1 and not match.marked.any():
        return False
    spans = np.array([along(word.box, edge.direction) for word in labels])
    reach = np.ptp(match.places) * len(labels) / (len(labels) - 1) / np.ptp(edge.extent)
    is_phrase = (
        edge.direction == "x" and not labels[0].angle and (spans[1:, 0] - spans[:-1, 1]).max() < labels[0].height
    )
    return bool(
        reach > MIN_SPREAD
        and (
            not is_phrase
            or match.marked.all()
            and (len(labels) > 2 or len(edge.slots.marks) == 2)
            or np.ptp(spans) > 0.9 * np.ptp(edge.extent)
        )
    )
