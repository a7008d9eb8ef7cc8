"""The labels in a plot, with the lines of a wrapped one joined, and the places that they are measured against."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from plotlift.model.geometry import Box, Colour
from plotlift.model.series import Annotation, Series
from plotlift.model.text import Role, Word

# In text heights.
LINE_GAP = 0.75  # between the lines of one label
TINTED_GAP = 2.2  # the same, where they have a colour of their own and the lower cannot start a name
ALIGNED = 0.6

COLOURED = 45  # levels of chroma from which text has a colour of its own
UNJUDGED = 0.5  # the chance that a word which the role model did not see names a series
NUMBER = re.compile(r"[-+$€£]?\d[\d., ]*(?:[%kKMBTx×]|°[CF]?)?")


@dataclass(frozen=True, slots=True, eq=False)
class Label:
    text: str
    box: Box
    colour: Colour
    confidence: float
    naming: float  # the chance that it names a series, by the role model

    @property
    def is_coloured(self) -> bool:
        return bool(np.ptp(self.colour) > COLOURED)

    @property
    def is_number(self) -> bool:
        return bool(NUMBER.fullmatch(self.text))

    @property
    def outline(self) -> NDArray[np.float64]:
        """Places along its upper and lower edge, and at its ends."""
        box = self.box
        edges = [(x, y) for x in np.linspace(box.left, box.right, 7) for y in (box.top, box.bottom)]
        return np.array([*edges, (box.left, box.centre[1]), (box.right, box.centre[1])])


def to_labels(words: Sequence[Word], roles: Sequence[Role] = ()) -> list[Label]:
    naming = {role.box: role.naming for role in roles}
    stacks: list[list[Word]] = []
    recent: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.box.top):
        recent = [stack for stack in recent if word.box.top - stack[-1].box.bottom < TINTED_GAP * word.height]
        stack = next((stack for stack in recent if _wraps(stack[-1], word)), None)
        if stack:
            stack.append(word)
        else:
            stacks.append([word])
            recent.append(stacks[-1])
    return [
        Label(
            " ".join(word.text for word in stack),
            reduce(Box.union, (word.box for word in stack)),
            stack[0].colour,
            min(word.confidence for word in stack),
            max(naming.get(word.box, UNJUDGED) for word in stack),
        )
        for stack in stacks
    ]


def _wraps(above: Word, word: Word) -> bool:
    """Whether a line carries on the one above: by how it starts, by a colour of their own, or by being centred."""
    a, b, slack = above.box, word.box, ALIGNED * word.height
    flush, centred = (
        min(abs(a.left - b.left), abs(a.right - b.right)) < slack,
        abs(a.centre[0] - b.centre[0]) < slack / 2,
    )
    shift = np.subtract(above.colour, word.colour)
    alike = np.ptp(shift) < COLOURED and above.angle == word.angle == 0
    tinted = np.ptp(word.colour) > COLOURED and np.abs(shift).max() < COLOURED / 2
    goes_on = word.text[:1].islower() or word.text[:1] == "(" or (centred and not flush) or tinted
    listed = min(len(above.text), len(word.text)) == 1 or above.text[:3] == word.text[:3]
    reach = TINTED_GAP if tinted and word.text[0] in "+&(" else LINE_GAP
    listed &= not word.text.startswith("+ ") or not tinted
    return bool(
        b.top - a.bottom < reach * word.height
        and (flush or centred)
        and goes_on
        and alike
        and not listed
        and b.top > a.centre[1]
    )


def distances_from(annotation: Annotation, places: NDArray[np.float64]) -> NDArray[np.float64]:
    """To the nearest place of each row."""
    start, end = np.array(annotation.start), np.array(annotation.end or annotation.start)
    if annotation.kind == "region":
        nearest = np.clip(places, np.minimum(start, end), np.maximum(start, end))
    else:
        along = np.clip((places - start) @ (end - start) / max(float((end - start) @ (end - start)), 1.0), 0, 1)
        nearest = start + along[..., None] * (end - start)
    return np.asarray(np.linalg.norm(places - nearest, axis=2).min(axis=1))


def course_of(series: Series, step: float) -> NDArray[np.float64]:
    """Places on the series: its marks, and along the line between them."""
    parts = []
    for _, marks in groupby(series.marks, lambda mark: mark.segment):
        points = np.array([(mark.x, mark.y) for mark in marks])
        parts.append(points)
        if series.kind == "line" or series.style.dash:
            length = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(points, axis=0).T))])
            at = np.arange(0, length[-1], step)
            parts.append(np.column_stack([np.interp(at, length, side) for side in points.T]))
    return np.concatenate(parts)
