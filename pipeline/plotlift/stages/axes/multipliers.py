"""The factor and offset that are printed at the end of an axis, such as "1e6"."""

import re
from collections.abc import Sequence

import numpy as np

from plotlift.model.geometry import Box
from plotlift.model.hints import Direction
from plotlift.model.text import Word
from plotlift.stages.axes.edges import Side
from plotlift.stages.axes.numbers import multiplier, value_of
from plotlift.stages.axes.scales import rescaled
from plotlift.stages.axes.sheet import (
    along,
    distance,
    end,
)

NOTE_REACH = 3.5  # text heights from an axis's end to its multiplier


def with_multiplier(words: Sequence[Word], height: float, side: Side, box: Box, direction: Direction) -> Side:
    if side.axis.scale is None or side.axis.is_category or any("^" in t.text and t.agrees for t in side.axis.ticks):
        return side
    if direction == "y":
        corner = end((box.left, box.right), side.outward), box.top
    else:
        corner = box.right, end((box.top, box.bottom), side.outward)
    for word in sorted(words, key=lambda word: word.box.distance_to(corner)):
        if word.box.distance_to(corner) > NOTE_REACH * height:
            break
        outside = word.box.centre[1] < box.top + height if direction == "y" else not box.contains(word.box.centre)
        own = "" if word.box in side.boxes else re.sub(r"^([x×]? ?10) (-?\d)$", r"\1^\2", word.text)  # set apart
        if outside and (note := multiplier(own) or _multiplier_after_tick(word, side, direction)):
            rivals = {multiplier(text) for text in word.alternatives[:1] if "^" in text} - {note, None}
            doubt = f"has a multiplier that may be misread as {word.text}" if rivals else side.doubt
            return Side(rescaled(side.axis, *note), side.outward, (*side.boxes, word.box), doubt, note=word.box)
    return side


def _multiplier_after_tick(word: Word, side: Side, direction: Direction) -> tuple[float, float] | None:
    """MATLAB sets its multiplier so close to the top label that the two are read as one: "14×10^4"."""
    glued = re.fullmatch(r"(-?[\d.]+) ?([x×] ?10\^-?\d\d?)(\D.*)?", word.text)
    if direction == "x" or not glued or not side.axis.scale or (value := value_of(glued[1])) is None:
        return None
    with np.errstate(all="ignore"):
        places = [float(side.axis.scale.to_pixel(value))]
    places += [tick.pixel for tick in side.axis.ticks if tick.text.endswith(glued[1])]  # only its last digit is glued
    return multiplier(glued[2]) if any(distance(place, along(word.box, "y")) == 0 for place in places) else None
