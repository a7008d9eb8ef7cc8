"""Text found in a picture."""

import re
from dataclasses import dataclass
from typing import Literal

from plotlift.model.geometry import Box, Colour

# "across", "up" and "second" label the axes. An "entry" is a legend's, a "name" stands beside its series, and a "value"
# is printed on a mark.
RoleName = Literal["none", "across", "up", "second", "title", "letter", "entry", "name", "value"]
FACTOR = re.compile(r"√?(\([^()]*\)|[\d.]+|[^\W\d]\w*)(\^\S+)?")  # needs no brackets under a bar


@dataclass(frozen=True, slots=True)
class Word:
    """A run of text on one baseline, spaces included: a tick label, a legend entry, a line of a title."""

    text: str  # a superscript follows a caret, as in "10^-3"
    box: Box  # around the ink
    height: float  # of a digit in this font, whatever the angle
    angle: float = 0.0  # degrees, anticlockwise; 90 reads upward
    confidence: float = 1.0
    alternatives: tuple[str, ...] = ()  # other readings, the likeliest first
    colour: Colour = (0, 0, 0)
    parts: tuple["Word", ...] = ()  # the text between its spaces, where it has any and their places are known
    stacked: bool = False  # a formula with a stacked fraction, which cannot be read again as one line


@dataclass(frozen=True, slots=True)
class Role:
    """What a word is for."""

    box: Box  # the word's
    name: RoleName  # "none" for a remark
    chance: float
    naming: float  # the chance that it names a series, in a legend or beside it


@dataclass(frozen=True, slots=True)
class Text:
    words: tuple[Word, ...]
    height: float  # of the figure's usual digit: the unit of every length


def fraction_text(numerator: str, denominator: str) -> str:
    """The one written form of a stacked fraction."""
    return "/".join(part if FACTOR.fullmatch(part) else f"({part})" for part in (numerator, denominator))
