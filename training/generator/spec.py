"""The specification of a chart, from which both the drawing and the truth are made.

Places are in a panel's unit square, with (0, 0) at the bottom left. Lengths are in points. In text, `_{...}` is a
subscript and `^{...}` a superscript.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Box = tuple[float, float, float, float]  # left, top, right, bottom
TICK_SIZE = 10.0  # points: the type of tick labels. All else is sized against it
STRIP_DEPTH = 18.0  # points
BLACK, WHITE = "#000000", "#ffffff"


@dataclass(frozen=True)
class Style:
    colour: str = BLACK  # of a line, or of the outline of a marker or polygon
    width: float = 1.0
    dash: tuple[float, ...] = ()  # line widths, on and off
    fill: str | None = None
    opacity: float = 1.0
    marker: str = "o"  # matplotlib's symbol, or a sign that shows a compound one
    size: float = 6.0
    hatch: str = ""


@dataclass(frozen=True)
class Mark:
    shape: Literal["lines", "markers", "polygons"]
    key: str | None  # under which the truth lists it; None for decoration, such as caps
    parts: list[Floats]  # rows of (x, y)
    style: Style


@dataclass(frozen=True)
class Label:
    text: str
    at: tuple[float, float]
    role: str = "remark"
    anchor: tuple[float, float] = (0.5, 0.5)  # the point of the text that lies there: 0, 0.5 or 1 each way
    size: float = TICK_SIZE
    colour: str | None = None
    bold: bool = False
    series: int | None = None
    axis: str | None = None


@dataclass
class Series:
    name: str | None
    kind: str
    x: Floats
    y: Floats
    marks: list[Mark]
    base: Floats | None = None  # of stacked marks
    columns: dict[str, Floats] = field(default_factory=dict)  # more places, named after their axis: y_low, x_high
    facts: dict[str, Any] = field(default_factory=dict)  # go into the truth as they are
    listed: bool = True  # in the legend, if there is one
    fit: Mark | None = None  # the line of another series, which its legend sample shows too

    def mark(self, *keys: str) -> Mark | None:
        return next((mark for key in keys for mark in self.marks if mark.key == key), None)

    @property
    def sample(self) -> dict[str, Style]:
        """The style of each shape in its legend sample."""
        filled = self.mark("bars", "violins", "boxes", "area", "slices")
        marks = [filled] if filled else [self.mark("line") or self.fit, self.mark("markers")]
        return {mark.shape: mark.style for mark in marks if mark}


@dataclass(frozen=True)
class Axis:
    scale: Literal["linear", "log", "date", "category"] = "linear"
    range: tuple[float, float] = (0.0, 1.0)  # dates in days since 1970
    ticks: tuple[tuple[float, str], ...] = ()
    minor: tuple[float, ...] = ()
    label: str | None = None
    multiplier: str | None = None
    span: tuple[float, float] = (0.0, 1.0)  # the part that the data should fill
    angle: float = 0.0  # of the tick labels
    labelled: bool = True  # False where a neighbour's tick labels serve
    shown: bool = True
    ticked: bool = True  # False between facets, which have no tick marks, nor a line unless they are boxed
    label_at: float = 0.5  # along the panel; one label may serve a row of them

    def value(self, places: ArrayLike) -> Floats:
        low, high = np.log(self.range) if self.scale == "log" else self.range
        values = low + np.asarray(places, float) * (high - low)
        return np.exp(values) if self.scale == "log" else values

    def place(self, values: ArrayLike) -> Floats:
        warp = np.log if self.scale == "log" else np.asarray
        low, high = warp(self.range)
        return (warp(values) - low) / (high - low)

    @property
    def places(self) -> Floats:
        return np.array([place for place, _ in self.ticks])

    @property
    def texts(self) -> list[str]:
        return [text if self.labelled else "" for _, text in self.ticks]


@dataclass(frozen=True)
class Legend:
    side: Literal["inside", "right", "top", "bottom"]
    corner: tuple[float, float] = (1.0, 1.0)  # inside: 0, 0.5 or 1 each way
    columns: int = 1
    heading: str | None = None


@dataclass(frozen=True)
class Strip:
    text: str
    side: Literal["top", "right"]


@dataclass
class Panel:
    """`x` and `y` are the truth's: for horizontal bars x runs down the page. Marks and labels lie as they are drawn."""

    x: Axis
    y: Axis
    series: list[Series]
    size: tuple[float, float]
    tags: set[str] = field(default_factory=set)
    title: str | None = None
    letter: str | None = None
    legend: Legend | None = None
    labels: list[Label] = field(default_factory=list)
    annotations: list[tuple[str, list[Mark]]] = field(default_factory=list)  # each with its kind
    second: "Panel | None" = None  # on a y axis at the right
    rows: Axis | None = None  # drawn in the place of `y`, where colour shows the values
    keys: list[Series] = field(default_factory=list)  # legend entries that name the first series' categories
    strips: list[Strip] = field(default_factory=list)  # of a facet, from the plot area outwards

    @property
    def across(self) -> Axis:
        return self.y if "horizontal" in self.tags else self.x

    @property
    def up(self) -> Axis:
        if "horizontal" not in self.tags:
            return self.rows or self.y
        return replace(self.x, ticks=tuple((1 - place, text) for place, text in reversed(self.x.ticks)))

    @property
    def axes(self) -> dict[str, Axis]:
        return {"across": self.across, "up": self.up} | ({"second": self.second.y} if self.second else {})

    def strip_depth(self, side: str) -> float:
        return STRIP_DEPTH * sum(strip.side == side for strip in self.strips)

    def frame(self, look: "Look") -> str:
        if look.strip and "t" not in look.frame:
            return "".join(
                side for side, axis in (("l", self.up), ("b", self.across)) if side in look.frame and axis.ticked
            )
        if self.across.shown and self.up.shown:
            return look.frame + "r" * bool(self.second and "l" in look.frame and "r" not in look.frame)
        return "b" * self.across.shown

    def grid(self, look: "Look") -> str:
        return look.grid if self.across.shown and self.up.shown and not self.rows else ""

    @property
    def all_series(self) -> list[Series]:
        return self.series + (self.second.series if self.second else [])

    @property
    def entries(self) -> list[Series]:
        return self.keys or [series for series in self.all_series if series.name and series.listed]

    def number(self, entry: Series) -> int:
        """Of the series that a legend entry stands for."""
        return next((number for number, series in enumerate(self.all_series) if series is entry), 0)

    def marks(self) -> Iterator[Mark]:
        """In the order of drawing."""
        marks = [mark for series in self.all_series for mark in series.marks]
        marks += [mark for _, marks in self.annotations for mark in marks]
        yield from sorted(marks, key=lambda mark: mark.key not in ("band", "shade", "grid"))

    def turn(self) -> None:
        """Lay an upright chart on its side."""

        def turned(marks: list[Mark]) -> list[Mark]:
            return [replace(m, parts=[np.column_stack([p[:, 1], 1 - p[:, 0]]) for p in m.parts]) for m in marks]

        for series in self.series:
            series.marks = turned(series.marks)
        self.annotations = [(kind, turned(marks)) for kind, marks in self.annotations]
        self.labels = [
            replace(label, at=(label.at[1], 1 - label.at[0]), anchor=(label.anchor[1], 1 - label.anchor[0]))
            for label in self.labels
        ]
        self.tags.add("horizontal")


@dataclass(frozen=True)
class Look:
    name: str
    font: str = "Liberation Sans"
    bold: bool = False
    label_size: float = 11.0
    legend_size: float = 10.0
    ink: str = BLACK
    paper: str = WHITE
    ground: str = WHITE  # of the plot area
    frame: str = "lbrt"  # the sides that are drawn
    crossing: float = 0.0  # the share of each axis of numbers at which the other crosses it; matplotlib only
    frame_colour: str = BLACK
    frame_width: float = 0.8
    tick_length: float = 3.5  # negative points inwards
    mirrored: bool = False  # ticks on all four sides
    minor: bool = False
    grid: str = ""  # the axes that have one
    grid_style: Style = Style("#b0b0b0", 0.8)
    palette: tuple[str, ...] = ()
    line_width: float = 1.5
    marker_size: float = 6.0
    legend_frame: str | None = None
    legend_side: str = "inside"  # its favourite
    sample_length: float = 2.0  # ems
    title_anchor: float = 0.5
    round_ends: bool = False  # axes end on ticks
    outlined: bool = False  # bars have black edges
    grey: bool = False  # black and white
    samples_last: bool = False  # in a legend, after their names
    spread_in_samples: bool = False  # they show error bars and bands
    sample_markers: tuple[float, ...] = (0.5,)  # as shares of a sample's length
    band_rim: tuple = ()  # the width and dash of lines along a band's edges
    strip: Style | None = None  # behind the titles of facets
    facet_gap: float = 5.5
    # What the drawing program can do.
    markers: str = "os^Dvx+*d<>phPX⊞⊠⊕⊗⊙✳✦✶12|"
    legend_sides: tuple[str, ...] = ("inside", "right", "top", "bottom")
    headings: bool = True
    hatches: bool = True
    multipliers: bool = True
    wraps: bool = True  # text of several lines
    grids: bool = True  # of panels
    plain: bool = False  # no more than a spreadsheet's chart offers


@dataclass
class Chart:
    look: Look
    panels: list[Panel]
    columns: int = 1


@dataclass(frozen=True)
class Word:
    text: str
    box: Box
    angle: float
    role: str
    panel: int
    axis: str | None = None  # "across", "up" or "second"
    series: int | None = None  # in the panel's `all_series`


@dataclass
class Drawing:
    """What a program made of a chart. Places are in pixels."""

    pixels: NDArray[np.uint8]
    scale: float  # pixels a point
    text_height: float
    areas: list[Box]
    words: list[Word]
    samples: dict[tuple[int, str], Box]  # by panel and name
    pdf: bytes | None = None
