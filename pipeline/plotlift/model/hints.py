"""Parts of the answer that someone else supplies. They name positions, never panel or series numbers."""

from dataclasses import dataclass
from typing import Literal

from plotlift.model.axes import ScaleKind
from plotlift.model.doubt import Doubt
from plotlift.model.edits import Edit
from plotlift.model.geometry import Box, Colour, Point
from plotlift.model.proposal import StatedPanel
from plotlift.model.series import SeriesKind

Direction = Literal["x", "y"]  # the horizontal axis, the vertical axis


@dataclass(frozen=True, slots=True)
class TickHint:
    axis: Direction
    at: Point  # on the tick
    text: str  # as a label would print it


@dataclass(frozen=True, slots=True)
class ScaleHint:
    axis: Direction
    kind: ScaleKind
    at: Point | None = None  # in the panel; None for every panel


@dataclass(frozen=True, slots=True)
class SeriesHint:
    """A series, known by its colour or by points that it passes."""

    name: str | None = None
    colour: Colour | None = None
    through: tuple[Point, ...] = ()
    kind: SeriesKind | None = None


@dataclass(frozen=True, slots=True)
class Hints:
    plot_areas: tuple[Box, ...] = ()
    ticks: tuple[TickHint, ...] = ()
    scales: tuple[ScaleHint, ...] = ()
    series: tuple[SeriesHint, ...] = ()
    ignore: tuple[Box, ...] = ()
    panels: tuple[StatedPanel, ...] = ()  # measured against the picture once it has been read without them
    edits: tuple[Edit, ...] = ()  # applied last, to positions in `picture.png`
    doubts: tuple[Doubt, ...] = ()  # about the hints themselves, such as edits made to another version of the file
