"""The tables of a hints file. Their docstrings appear in its JSON schema."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from plotlift.model.axes import ScaleKind
from plotlift.model.edits import Edit, Place, Region
from plotlift.model.hints import Direction
from plotlift.model.proposal import StatedPanel
from plotlift.model.series import SeriesKind

FORMAT_VERSION = 1

Figure = Annotated[str, Meta(description="the one figure that this is for, such as p4-fig3")]


class Entry(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    figure: Figure = ""


class PlotArea(Entry, frozen=True, kw_only=True):
    """The rectangle between a panel's axes."""

    box: Region


class Tick(Entry, frozen=True, kw_only=True):
    """A place on an axis and its value. Two calibrate an axis."""

    axis: Annotated[Direction, Meta(description="x is the horizontal axis, y the vertical one")]
    at: Place
    value: Annotated[str, Meta(min_length=1, description="as a label would print it: 2.5, 100B, 10^19, 2024-01-31")]


class Scale(Entry, frozen=True, kw_only=True):
    """The kind of an axis, in the panel `at` a place or in every panel."""

    axis: Direction
    kind: ScaleKind
    at: Place | None = None


class Series(Entry, frozen=True, kw_only=True):
    """A series, known by its colour or by points that it passes."""

    name: str | None = None
    colour: Annotated[str, Meta(description="#rrggbb, or a CSS colour name")] | None = None
    through: tuple[Place, ...] = ()
    kind: SeriesKind | None = None


class Ignore(Entry, frozen=True, kw_only=True):
    """A region to treat as empty."""

    box: Region


class Panel(StatedPanel, frozen=True, kw_only=True):
    """A whole panel, with its points in the axes' values. They are snapped to the ink and verified."""

    figure: Figure = ""


class HintsFile(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Parts of a figure's reading, given by position in its picture.png. The rest stays automatic."""

    version: Literal[1] = 1
    source_sha256: Annotated[str, Meta(description="if given, the hints hold only for a file with this hash")] = ""
    plot_area: tuple[PlotArea, ...] = ()
    tick: tuple[Tick, ...] = ()
    scale: tuple[Scale, ...] = ()
    series: tuple[Series, ...] = ()
    ignore: tuple[Ignore, ...] = ()
    panel: tuple[Panel, ...] = ()
    edit: tuple[Edit, ...] = ()


def schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(HintsFile)}
