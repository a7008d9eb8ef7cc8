"""All that the series stage is told about one plot area."""

from dataclasses import dataclass

from plotlift.model.axes import Panel
from plotlift.model.geometry import Box
from plotlift.model.hints import SeriesHint
from plotlift.model.legend import ColourBar, Entry, Legend
from plotlift.model.picture import Picture
from plotlift.model.text import Word


@dataclass(frozen=True, slots=True, eq=False)
class Scene:
    picture: Picture
    panel: Panel
    text_height: float
    legends: tuple[Legend, ...] = ()  # those that speak for this plot area
    colour_bars: tuple[ColourBar, ...] = ()
    words: tuple[Word, ...] = ()  # in or beside the plot area, and part of no axis or legend
    insets: tuple[Box, ...] = ()  # other panels inside this one, with their text
    hints: tuple[SeriesHint, ...] = ()

    @property
    def entries(self) -> tuple[Entry, ...]:
        return tuple(entry for legend in self.legends for entry in legend.entries)
