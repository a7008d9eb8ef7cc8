"""Changes that a person makes to a finished reading. Each sees the reading as those before it left it.

These are also the `[[edit]]` tables of a hints file, so their docstrings appear in its JSON schema.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from plotlift.model.series import SeriesKind

FARTHEST = 1e6  # pixels; far outside any picture, and a bound that keeps out nan and inf

Coordinate = Annotated[float, Meta(ge=-FARTHEST, le=FARTHEST)]
Place = Annotated[tuple[Coordinate, Coordinate], Meta(description="[x, y] in pixels from the picture's top left")]
Region = Annotated[
    tuple[Coordinate, Coordinate, Coordinate, Coordinate], Meta(description="[left, top, right, bottom] in pixels")
]
End = Literal["top", "bottom", "left", "right"]


class _Edit(Struct, frozen=True, kw_only=True, tag_field="do", forbid_unknown_fields=True, omit_defaults=True):
    pass


class PointEdit(_Edit, frozen=True, kw_only=True):
    at: Place
    series: Place | None = None  # another place on its series, where points of several coincide
    named: str | None = None  # the series' name; the edit lands on no other


class SeriesEdit(_Edit, frozen=True, kw_only=True):
    series: Place
    named: str | None = None


class MovePoint(PointEdit, frozen=True, kw_only=True, tag="move-point"):
    """Move the point `at` a place, with its error bars."""

    to: Place


class DeletePoint(PointEdit, frozen=True, kw_only=True, tag="delete-point"):
    """Delete the point `at` a place."""


class SetErrorBar(PointEdit, frozen=True, kw_only=True, tag="error-bar"):
    """Put one end of a point's error bar level with `to`; without `to`, delete that end."""

    end: End
    to: Place | None = None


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


class MergeSeries(SeriesEdit, frozen=True, kw_only=True, tag="merge-series"):
    """Hand a series' points to the one that passes the place `into`."""

    into: Place


class DeleteSeries(SeriesEdit, frozen=True, kw_only=True, tag="delete-series"):
    """Delete the series that passes the place `series`."""


class AddSeries(_Edit, frozen=True, kw_only=True, tag="add-series"):
    """Start a series with one point, whatever the picture shows there."""

    at: Place
    name: str = ""
    kind: SeriesKind = "points"
    second: bool = False  # it belongs to the second y axis


class Label(_Edit, frozen=True, kw_only=True, tag="label"):
    """Set the title or an axis label of the panel `at` a place."""

    at: Place
    part: Literal["title", "x", "y"]
    text: str
    second: bool = False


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
    | AddPoint
    | DeletePoints
    | RenameSeries
    | MergeSeries
    | DeleteSeries
    | AddSeries
    | Label
    | DeletePanel
    | Accept
    | Reject
)
