"""A whole panel as another reader states it. None of it counts until it is measured against the picture.

These are the `[[panel]]` tables of a hints file and the reply of a vision model, so their docstrings and
descriptions appear in both schemas.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from plotlift.model.axes import ScaleKind
from plotlift.model.edits import Coordinate
from plotlift.model.series import SeriesKind

MEASURED = "points", "line", "bars", "boxes"  # a panel with any other kind of series keeps our own reading
LARGEST = 1e150  # keeps out nan and inf, and lets two values be multiplied

Number = Annotated[float, Meta(ge=-LARGEST, le=LARGEST)]
Phrase = Annotated[str, Meta(max_length=500)]
Sides = Annotated[
    tuple[Coordinate, ...], Meta(min_length=4, max_length=4, description="[left, top, right, bottom] in pixels")
]
Values = Annotated[
    tuple[Number, ...],
    Meta(
        min_length=2,
        max_length=6,
        description="[x, y] in the axes' values; with an error bar [x, y, low, high]; a box [x, y, low, high, q1, q3]",
    ),
]


class _Stated(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class StatedTick(_Stated, frozen=True, kw_only=True):
    """A labelled tick."""

    text: Annotated[Phrase, Meta(description="as printed; a date as 2024-01-31")] = ""
    value: Annotated[Number, Meta(description="the full number; for categories and dates 0, 1, 2...")]
    pixel: Annotated[Coordinate, Meta(description="along the axis, from the picture's left or top")]


class StatedAxis(_Stated, frozen=True, kw_only=True):
    """An axis. Without ticks, points give pixels along it."""

    label: Phrase = ""
    scale: ScaleKind = "linear"
    ticks: Annotated[tuple[StatedTick, ...], Meta(max_length=500)] = ()


class StatedSeries(_Stated, frozen=True, kw_only=True):
    """The marks of one style."""

    name: Phrase = ""
    kind: SeriesKind
    colour: Annotated[Phrase, Meta(description="#rrggbb")]
    marker: Annotated[Phrase, Meta(description="such as circle or hollow square; empty for none")] = ""
    dash: Literal["none", "solid", "dashed", "dotted", "dash-dot"] = "none"
    bars: Literal["none", "upright", "sideways", "upright stacked", "sideways stacked"] = "none"
    band: Annotated[bool, Meta(description="a shaded band surrounds it")] = False
    complete: Annotated[bool, Meta(description="false if the points are only a sample of its markers")] = True
    points: Annotated[tuple[Values, ...], Meta(max_length=5000)]


class StatedNote(_Stated, frozen=True, kw_only=True):
    """Something in the plot area that marks rather than measures."""

    kind: Literal["line", "arrow", "text", "bracket", "region"]
    text: Phrase = ""
    ends: Annotated[Sides, Meta(description="[x, y, x, y] in pixels: its two ends, or two corners of its box")]


class StatedPanel(_Stated, frozen=True, kw_only=True):
    """A whole panel, with its points in the axes' values. They are snapped to the ink and verified."""

    box: Sides
    second: Annotated[bool, Meta(description="a second y axis on the plot area of the panel before")] = False
    title: Phrase = ""
    x: StatedAxis
    y: StatedAxis
    legends: Annotated[tuple[Sides, ...], Meta(max_length=10)] = ()
    series: Annotated[tuple[StatedSeries, ...], Meta(max_length=100)]
    notes: Annotated[tuple[StatedNote, ...], Meta(max_length=200)] = ()

    def is_sideways(self, series: StatedSeries) -> bool:
        """Whether the series' values, and so its error bars, run across the picture."""
        if series.kind in ("bars", "boxes") and series.bars != "none":
            return series.bars.startswith("sideways")
        return self.y.scale == "category" and self.x.scale != "category"
