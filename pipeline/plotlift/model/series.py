"""Series and annotations, in pixels. Values follow from these and the panel's scales."""

from dataclasses import dataclass
from typing import Literal

from plotlift.model.axes import Panel
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Colour, Point

SeriesKind = Literal["points", "line", "bars"]
Evidence = Literal["seen", "hidden", "edited"]
Spread = Literal["", "bars", "band"]


@dataclass(frozen=True, slots=True)
class Style:
    colour: Colour = (0, 0, 0)
    marker: str = ""  # "circle", "hollow square", ...; empty for none
    dash: str = ""  # "solid", "dashed", "dotted" or "dash-dot"; empty where no line is drawn
    width: float = 0.0  # of the line
    size: float = 0.0  # across a marker or a bar


@dataclass(frozen=True, slots=True)
class Mark:
    """A marker's centre, a vertex of a line, or the middle of a bar's far end."""

    x: float
    y: float
    sigma: float = 0.0  # standard error of the position
    evidence: Evidence = "seen"
    segment: int = 1
    top: float | None = None  # these four: ends of error bars, or edges of a band
    bottom: float | None = None
    left: float | None = None
    right: float | None = None
    base: float | None = None  # where a stacked bar's segment starts, along the bar; None if on the baseline
    label: str = ""
    spread_hidden: bool = False  # something covers one of the four ends, which is then inferred


@dataclass(frozen=True, slots=True)
class Series:
    kind: SeriesKind
    marks: tuple[Mark, ...]  # in drawing order
    style: Style = Style()
    name: str = ""
    spread: Spread = ""
    sideways: bool = False  # bars that grow across the picture
    doubts: tuple[Doubt, ...] = ()
    drawn_for: int = (
        0  # by a vector file's drawing order: -1 for the first y axis, 1 for a second, 0 if it does not tell
    )


@dataclass(frozen=True, slots=True)
class Annotation:
    kind: Literal["line", "arrow", "text", "bracket", "region"]
    text: str
    start: Point
    end: Point | None = None


@dataclass(frozen=True, slots=True)
class Plot:
    """A panel with what is drawn in it."""

    panel: Panel
    series: tuple[Series, ...] = ()
    annotations: tuple[Annotation, ...] = ()
    doubts: tuple[Doubt, ...] = ()
