"""Stated annotations. Those that the picture does not show are dropped."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from plotlift.model.geometry import Box
from plotlift.model.series import Annotation
from plotlift.model.text import Text
from plotlift.stages.proposal.ink import NOISE, AreaInk
from plotlift.stages.proposal.lines import resampled
from plotlift.stages.proposal.wording import caption

DRAWN = 0.4  # of a stroke's length with ink beside it; dashes leave gaps
SHADE = 3  # levels between a shaded region and what lies around it
AROUND = np.mgrid[-0.4:0.4:7j, -0.4:0.4:7j].reshape(2, -1).T  # text heights


def drawn_notes(notes: Iterable[Annotation], inks: AreaInk, text: Text) -> Iterator[Annotation]:
    for note in notes:
        assert note.end
        box, note = Box.around([note.start, note.end]), replace(note, text=caption(note.text, "", text.words))
        if note.kind == "text":
            yield from [replace(note, start=box.centre, end=None)] if note.text else []
        elif _is_shaded(box, inks) if note.kind == "region" else _is_stroked(note, inks):
            yield note


def _is_stroked(note: Annotation, inks: AreaInk) -> bool:
    course = resampled(np.array([note.start, note.end]), inks.unit)
    return bool((inks.strength(course[:, None] + inks.unit * AROUND).max(axis=1) > 2 * NOISE).mean() > DRAWN)


def _is_shaded(box: Box, inks: AreaInk) -> bool:
    """Whether it is darker than the palest background around it, or has an outline."""
    inside, around = (inks.view.pixels[inks.view.box_from_picture(b).slices] for b in (box, box.grown(inks.unit)))
    if not inside.size:
        return False
    edge = Annotation("line", "", (box.left, box.top), (box.right, box.top))
    return bool(np.percentile(around, 95) - np.median(inside.min(axis=2)) > SHADE) or _is_stroked(edge, inks)
