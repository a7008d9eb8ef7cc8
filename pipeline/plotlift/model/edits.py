"""Changes that a person makes to a finished reading. Each sees the reading as those before it left it.

These are also the `[[edit]]` tables of a hints file, so their docstrings appear in its JSON schema.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from plotlift.model.axes import ScaleKind
from plotlift.model.series import Role, SeriesKind

FARTHEST = 1e6  # pixels; far outside any picture, and a bound that keeps out nan and inf

Coordinate = Annotated[float, Meta(ge=-FARTHEST, le=FARTHEST)]
Place = Annotated[tuple[Coordinate, Coordinate], Meta(description="[x, y] in pixels from the picture's top left")]
Region = Annotated[
    tuple[Coordinate, Coordinate, Coordinate, Coordinate], Meta(description="[left, top, right, bottom] in pixels")
]
Number = Annotated[float, Meta(ge=-1e300, le=1e300)]
Found = Annotated[str, Meta(description="what the review page read there, as JSON in the form of figure.json")]
End = Literal["top", "bottom", "left", "right", "q1", "q3", "base"]
Column = Literal["x", "y", "y_low", "y_high", "x_low", "x_high", "y_q1", "y_q3", "width", "n", "x_text", "point_label"]


class _Edit(Struct, frozen=True, kw_only=True, tag_field="do", forbid_unknown_fields=True, omit_defaults=True):
    pass


class PointEdit(_Edit, frozen=True, kw_only=True):
    at: Place
    series: Place | None = None  # another place on its series, where points of several coincide
    named: str | None = None  # the series' name; the edit lands on no other


class SeriesEdit(_Edit, frozen=True, kw_only=True):
    series: Place
    named: str | None = None


class AxisEdit(_Edit, frozen=True, kw_only=True):
    panel: Place
    axis: Literal["x", "y"]
    kind: ScaleKind
    second: bool = False  # the second y axis, which is added if there is none
    values: Annotated[
        tuple[tuple[str, Number], ...],
        Meta(description="[label, number] for labels that are no plain numbers; a date counts days from 1970"),
    ] = ()


class MovePoint(PointEdit, frozen=True, kw_only=True, tag="move-point"):
    """Move the point `at` a place, with its error bars."""

    to: Place


class DeletePoint(PointEdit, frozen=True, kw_only=True, tag="delete-point"):
    """Delete the point `at` a place."""


class SetErrorBar(PointEdit, frozen=True, kw_only=True, tag="error-bar"):
    """Put an end of a point's error bar, box or stacked bar level with `to`; without `to`, delete that end."""

    end: End
    to: Place | None = None


class SetValue(PointEdit, frozen=True, kw_only=True, tag="set-value"):
    """Give a point this `number` or `text` in one column of the table; with neither, empty the cell."""

    column: Column
    number: Number | None = None
    text: str = ""


class AddPoint(SeriesEdit, frozen=True, kw_only=True, tag="add-point"):
    """Add a point to the series that passes the place `series`."""

    at: Place
    others: Annotated[int, Meta(ge=0, description="how many of the series' points are known to lie there too")] = 0


class DeletePoints(SeriesEdit, frozen=True, kw_only=True, tag="delete-points"):
    """Delete a series' points inside a box."""

    box: Region


class RenameSeries(SeriesEdit, frozen=True, kw_only=True, tag="rename-series"):
    """Rename the series that passes the place `series`."""

    name: str


class SetSeries(SeriesEdit, frozen=True, kw_only=True, tag="set-series"):
    """Say what a series is. What is left out stays."""

    kind: SeriesKind | None = None
    role: Role | None = None
    n: Annotated[int, Meta(ge=0, le=10**12, description="0 takes it away")] | None = None
    spread_is: Annotated[str, Meta(description="what its error bars stand for, such as SD or 95% CI")] | None = None
    second: bool | None = None  # it belongs to the second y axis


class Annotate(SeriesEdit, frozen=True, kw_only=True, tag="annotate"):
    """Take away a survival curve's censor mark or number at risk `at` a place, put one at `to`, or both."""

    kind: Literal["censored", "at-risk"]
    at: Place | None = None
    to: Place | None = None
    text: str = ""


class MergeSeries(SeriesEdit, frozen=True, kw_only=True, tag="merge-series"):
    """Hand a series' points to the one that passes the place `into`."""

    into: Place


class DeleteSeries(SeriesEdit, frozen=True, kw_only=True, tag="delete-series"):
    """Delete the series that passes the place `series`."""


class AddSeries(_Edit, frozen=True, kw_only=True, tag="add-series"):
    """Start a series with one point, whatever the picture shows there; or add the one that was `found` there."""

    at: Place
    name: str = ""
    kind: SeriesKind = "points"
    second: bool = False  # it belongs to the second y axis
    found: Found = ""


class Label(_Edit, frozen=True, kw_only=True, tag="label"):
    """Set the title, the letter, an axis label or a unit of the panel `at` a place."""

    at: Place
    part: Literal["title", "letter", "x", "y", "x-unit", "y-unit"]
    text: str
    second: bool = False


class SetTick(AxisEdit, frozen=True, kw_only=True, tag="set-tick"):
    """Put a tick `at` a place. It replaces the one there, or the one that `was` elsewhere, whose label it may keep."""

    at: Place
    label: str = ""
    was: Place | None = None


class DeleteTick(AxisEdit, frozen=True, kw_only=True, tag="delete-tick"):
    """Delete the tick `at` a place."""

    at: Place


class SetScale(AxisEdit, frozen=True, kw_only=True, tag="set-scale"):
    """Fit another kind of scale to an axis's ticks."""


class SetPanel(_Edit, frozen=True, kw_only=True, tag="set-panel"):
    """Add a panel with this plot area, or give the area to the panel there. What was `found` replaces that panel."""

    box: Region
    found: Found = ""


class ClearRegion(_Edit, frozen=True, kw_only=True, tag="ignore"):
    """Drop all that was read in a box. The review page reads nothing more there."""

    box: Region


class DeletePanel(_Edit, frozen=True, kw_only=True, tag="delete-panel"):
    """Delete the panel whose centre is `at` a place, with its series."""

    at: Place
    second: bool = False


class Accept(_Edit, frozen=True, kw_only=True, tag="accept"):
    """Make the figure `ok`. With `reading`, only while the reading still has that fingerprint."""

    reading: str | None = None


class Reject(_Edit, frozen=True, kw_only=True, tag="not-a-chart"):
    """Make the figure `not-a-chart`, and drop its data."""


Edit = (
    MovePoint
    | DeletePoint
    | SetErrorBar
    | SetValue
    | AddPoint
    | DeletePoints
    | RenameSeries
    | SetSeries
    | Annotate
    | MergeSeries
    | DeleteSeries
    | AddSeries
    | Label
    | SetTick
    | DeleteTick
    | SetScale
    | SetPanel
    | ClearRegion
    | DeletePanel
    | Accept
    | Reject
)
