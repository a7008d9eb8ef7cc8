"""What a figure says about its series' names."""

from dataclasses import dataclass

from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box, Colour


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    text_box: Box
    sample: Box | None  # around the sample's ink; None for coloured text that stands alone
    text_colour: Colour = (0, 0, 0)
    confidence: float = 1.0


@dataclass(frozen=True, slots=True)
class Legend:
    entries: tuple[Entry, ...]  # in the order meant by the author
    box: Box  # with its title, and its frame if it has one
    plot_areas: tuple[Box, ...]  # those it speaks for
    title: str = ""
    doubts: tuple[Doubt, ...] = ()


@dataclass(frozen=True, slots=True)
class ColourBar:
    box: Box  # with its labels
    colours: tuple[Colour, ...]  # along the bar
    values: tuple[float, ...]  # one for each colour
    plot_areas: tuple[Box, ...]
    label: str = ""


@dataclass(frozen=True, slots=True)
class Keys:
    legends: tuple[Legend, ...] = ()
    colour_bars: tuple[ColourBar, ...] = ()
