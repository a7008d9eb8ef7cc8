"""Series and annotations, in pixels. Values follow from these and the panel's scales."""

from dataclasses import dataclass, replace
from typing import Literal

from plotlift.model.axes import Panel
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Colour, Point

SeriesKind = Literal["points", "line", "bars", "boxes", "area", "cells", "slices"]
Evidence = Literal["seen", "hidden", "edited", "clipped", "printed"]  # "printed" follows from `Mark.printed`
Role = Literal["", "measured", "fit", "reference", "summary", "outliers"]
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
    """A marker's centre, a vertex of a line, or the middle of a bar's far end.

    For the other kinds, their modules in `marks/` say where it lies and which fields they use.
    """

    x: float
    y: float
    sigma: float = 0.0  # standard error of the position
    evidence: Evidence = "seen"
    segment: int = 1
    top: float | None = None  # these four: ends of error bars, or edges of a band
    bottom: float | None = None
    left: float | None = None
    right: float | None = None
    base: float | None = None  # where a stacked bar or layer starts, along the values; None if on the baseline
    label: str = ""
    spread_hidden: bool = False  # something covers one of the four ends, which is then inferred
    q1: float | None = None  # a box's two ends, along the values like `base`
    q3: float | None = None
    width: float | None = None  # of a histogram's bin, or of a cell
    level: float | None = None  # where a cell's colour lies along `Panel.colour_bar`
    sweep: float | None = None  # a slice's angle, in degrees
    colour: Colour | None = None  # where the marks of one series differ in it
    category: str = ""  # its name, where no tick gives it
    printed: float | None = None  # the number written on it: its value, if the two agree
    printed_ends: tuple[float, float] | None = None  # the same for its interval, low and high
    role: Role = ""  # where it is not its series': a forest plot's pooled effect
    n: int | None = None  # the group's size, where it is not its series'


@dataclass(frozen=True, slots=True)
class Annotation:
    kind: Literal["line", "arrow", "text", "bracket", "region", "censored", "at-risk"]
    text: str  # of "at-risk": the count
    start: Point
    end: Point | None = None


@dataclass(frozen=True, slots=True)
class Choice:
    """How a series stood among the candidates that pixels gave for its panel."""

    chance: float  # the share of it that is expected to be right
    margin: float  # over the chance of the likeliest other reading of its ink
    agreement: float  # the share that it has in common with the candidate most like it
    passed_over: float  # the chance of the likeliest candidate that lies on no series that was kept


@dataclass(frozen=True, slots=True)
class Series:
    kind: SeriesKind
    marks: tuple[Mark, ...]  # in drawing order
    style: Style = Style()
    name: str = ""
    spread: Spread = ""
    sideways: bool = False  # bars or boxes that grow across the picture
    doubts: tuple[Doubt, ...] = ()
    drawn_for: int = (
        0  # by a vector file's drawing order: -1 for the first y axis, 1 for a second, 0 if it does not tell
    )
    role: Role = ""  # empty: a fit if its name is a law, else measured
    n: int | None = None  # None: taken from its name, its categories or the title, if they give it
    survival: bool = False  # a Kaplan-Meier curve
    annotations: tuple[Annotation, ...] = ()  # its censor marks and its numbers at risk
    spread_words: str = ""  # what the figure says of its error bars, as printed: "mean ± s.e.m."
    choice: Choice | None = None  # None where paths, a hint or a person gave it
    confidence: float | None = None  # the chance that it is right; None where the trust stage has not seen it

    def bare(self) -> "Series":
        """Without its error bars or its band."""
        marks = (
            replace(mark, top=None, bottom=None, left=None, right=None, spread_hidden=False) for mark in self.marks
        )
        return replace(self, marks=tuple(marks), spread="") if self.spread else self


@dataclass(frozen=True, slots=True)
class Plot:
    """A panel with what is drawn in it."""

    panel: Panel
    series: tuple[Series, ...] = ()
    annotations: tuple[Annotation, ...] = ()
    doubts: tuple[Doubt, ...] = ()

    @property
    def is_traced(self) -> bool:
        """Whether its series were chosen from pixels, as those of a vector file may be too."""
        return any(series.choice for series in self.series)
