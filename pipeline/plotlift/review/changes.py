"""From what the page asks for to an `[[edit]]` of `edits.toml`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import msgspec
from msgspec import structs

from plotlift.errors import InputError
from plotlift.hints import check_hints
from plotlift.hints.apply import fingerprint
from plotlift.hints.found import pack
from plotlift.hints.locate import Address, anchor, count_marks, find_plot
from plotlift.hints.panels import plots_in
from plotlift.hints.prepare import straight_box, straight_point
from plotlift.hints.targets import PANEL_REACH, REACH, panel_at, series_in
from plotlift.marks import kind_of
from plotlift.model import edits
from plotlift.model.axes import Axis
from plotlift.model.edits import Edit
from plotlift.model.geometry import Box, Point
from plotlift.model.reading import Reading
from plotlift.review.reader import PanelReader
from plotlift.review.typed import axis_fields, days_in, number_in
from plotlift.stages.values import rows_of

DECIMALS = 2  # of a position, as in the tables
LEAST_AREA = 8.0  # pixels, on each side of a plot area


class Change(msgspec.Struct, forbid_unknown_fields=True):
    """The page knows series by their numbers, which hold only for the revision that it names."""

    revision: str
    token: str = ""  # the same when it is sent again, so that it is made once
    entry: dict[str, Any] = {}
    series: Address | None = None
    into: Address | None = None
    read: bool = False  # read the picture at the place of the new series, or in the plot area


def edit_for(change: Change, reading: Reading, reader: Callable[[], PanelReader]) -> Edit:
    """Checked as a typed edit would be, and naming series by places that they pass."""
    fields = dict(change.entry)
    if change.series:
        fields["series"] = _place_on(reading, change.series)
        fields["named"] = series_in(reading, change.series).name
    if change.into:
        fields["into"] = _place_on(reading, change.into)
    is_unscaled = "axis" in fields and not fields.get("kind")
    (edit,) = check_hints({"edit": fields | {"kind": "linear"} if is_unscaled else fields}).edit
    match edit:
        case edits.Accept():
            _require_values(reading)
            return edits.Accept(reading=fingerprint(reading))
        case edits.AxisEdit():
            label = edit.label.strip() if isinstance(edit, edits.SetTick) else ""
            typed = axis_fields(_axis_of(reading, edit), label, None if is_unscaled else edit.kind)
            return check_hints({"edit": fields | typed | ({"label": label} if label else {})}).edit[0]
        case edits.AddPoint() if change.series:  # the person sees these, and still wants one more
            at, reach = straight_point(edit.at, reading.turn), REACH * reading.text_height
            return structs.replace(edit, others=count_marks(series_in(reading, change.series), at, reach))
        case edits.SetValue() if change.series:
            return _as_number(edit, reading, change.series)
        case edits.AddSeries() if change.read:
            return _traced(edit, reading, reader())
        case edits.SetPanel():
            return _with_plots(edit, reading, reader, change.read)
    return edit


def _place_on(reading: Reading, address: Address) -> Point:
    plots = reading.plots
    if not (0 <= address.plot < len(plots) and 0 <= address.series < len(plots[address.plot].series)):
        raise InputError("there is no such series")
    x, y = reading.turn.to_picture(anchor(plots, address)).round(DECIMALS).tolist()
    return x, y


def _require_values(reading: Reading) -> None:
    if not any(plot.series for plot in reading.plots):
        raise InputError("no series was read: trace one first, or choose Not a chart")
    for number, plot in enumerate(reading.plots, 1):
        for series in plot.series:
            kind, rows = kind_of(plot, series), rows_of(plot, series, reading.turn)
            no_x, no_y = all(r.x is None and not r.x_text for r in rows), all(row.y is None for row in rows)
            where = f" of panel {number}" if len(reading.plots) > 1 else ""
            if rows and (no_y or (no_x and kind.axes()[0].scale is None)):
                name = "xy"[no_y != kind.sideways]
                advice = f"set two ticks on the {name} axis{where}" if kind.is_cartesian else f"type those{where}"
                raise InputError(f"some values are empty: {advice} first")


def _axis_of(reading: Reading, edit: edits.AxisEdit) -> Axis:
    place, second = straight_point(edit.panel, reading.turn), edit.second and edit.axis == "y"
    index = find_plot(reading.plots, place, PANEL_REACH * reading.text_height, second)
    if index is None:
        return Axis()
    return reading.plots[index].panel.across if edit.axis == "x" else reading.plots[index].panel.up


def _as_number(edit: edits.SetValue, reading: Reading, address: Address) -> edits.SetValue:
    """The page sends every cell as it was typed."""
    text, column = edit.text.strip(), edit.column
    axis = kind_of(reading.plots[address.plot], series_in(reading, address)).axes()[column.startswith("y")]
    if column == "x" and (axis.is_category or axis.scale is None):
        column = "x_text"
    if column in ("x_text", "point_label") or not text:
        return structs.replace(edit, column=column, text=text)
    if column == "n" and not (text.isdecimal() and len(text) < 12):
        raise InputError("n is a whole number")
    is_date = column not in ("n", "width") and axis.scale is not None and axis.scale.kind == "date"
    return structs.replace(edit, number=days_in(text) if is_date else number_in(text), text="")


def _traced(edit: edits.AddSeries, reading: Reading, reader: PanelReader) -> edits.AddSeries:
    panel = reading.plots[panel_at(reading, edit.at, edit.second)].panel
    series = reader.series_at(reading, panel, straight_point(edit.at, reading.turn))
    if series is None:
        raise InputError("nothing was found there; click a clear stretch of it, or add its points with New series")
    return structs.replace(edit, kind=series.kind, found=pack(series))


def _with_plots(edit: edits.SetPanel, reading: Reading, reader: Callable[[], PanelReader], again: bool) -> Edit:
    """A panel that has series is read again only on request."""
    box = straight_box(Box(*edit.box), reading.turn)
    if min(box.width, box.height) < LEAST_AREA or box.shared_area(Box(0, 0, *reading.size)) < box.area / 2:
        raise InputError("drag from one corner of the plot area to the opposite one")
    plots = reading.plots if reading.status != "not-a-chart" else ()
    there = plots_in(replace(reading, plots=plots), box)
    if any(plots[index].series for index in there) and not again:
        return edit
    own = [replace(plots[index].panel, box=box) for index in there]
    others = [plot.panel for index, plot in enumerate(plots) if index not in there]
    has_ticks = any(panel.across.ticks or panel.up.ticks for panel in own)
    found = reader().plots_of(own, others) if has_ticks else reader().new_plots(box, others)
    return structs.replace(edit, found=pack(found) if found else "")
