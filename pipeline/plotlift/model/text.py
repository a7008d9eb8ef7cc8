"""Text found in a picture."""

from dataclasses import dataclass

from plotlift.model.geometry import Box, Colour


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


@dataclass(frozen=True, slots=True)
class Text:
    words: tuple[Word, ...]
    height: float  # of the figure's usual digit: the unit of every length
