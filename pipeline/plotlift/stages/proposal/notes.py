"""Stated annotations. Those that the picture does not show are dropped."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from plotlift.model.geometry import Box
from plotlift.model.series import Annotation
from plotlift.model.text import Text
from plotlift.stages.proposal.ink import NOISE, Sight
from plotlift.stages.proposal.lines import resampled
from plotlift.stages.proposal.wording import caption

DRAWN = 0.4  # of a stroke's length with ink beside it; dashes leave gaps
SHADE = 3  # levels between a shaded region and what lies around it
AROUND = np.mgrid[-0.4:0.4:7j, -0.4:0.4:7j].reshape(2, -1).T  # text heights


def drawn_notes(notes: Iterable[Annotation], sight: Sight, text: Text) -> Iterator[Annotation]:
    for note in notes:
        assert note.end
        box, note = Box.around([note.start, note.end]), replace(note, text=caption(note.text, "", text.words))
        if note.kind == "text":
            yield from [replace(note, start=box.centre, end=None)] if note.text else []
        elif _is_shaded(box, sight) if note.kind == "region" else _is_stroked(note, sight):
            yield note


def _is_stroked(note: Annotation, sight: Sight) -> bool:
    course = resampled(np.array([note.start, note.end]), sight.unit)
    return bool((sight.strength(course[:, None] + sight.unit * AROUND).max(axis=1) > 2 * NOISE).mean() > DRAWN)


def _is_shaded(box: Box, sight: Sight) -> bool:
    """Whether it is darker than the palest ground around it, or has an outline."""
    inside, around = (sight.ink.pixels[sight.ink.box_from_picture(b).slices] for b in (box, box.grown(sight.unit)))
    if not inside.size:
        return False
    edge = Annotation("line", "", (box.left, box.top), (box.right, box.top))
    return bool(np.percentile(around, 95) - np.median(inside.min(axis=2)) > SHADE) or _is_stroked(edge, sight)
