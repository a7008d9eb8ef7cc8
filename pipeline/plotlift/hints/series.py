"""Edits to points and series, in the reading that holds them."""

from dataclasses import replace
from math import dist

from plotlift.hints import marks
from plotlift.hints.compare import runs_along
from plotlift.hints.doubts import checked, doubted, settled, settled_by_series, settled_in, unaccepted
from plotlift.hints.found import unpack_series
from plotlift.hints.locate import SAME_PLACE, Address, count_marks, find_mark, positions
from plotlift.hints.new_marks import is_read_at_ticks, on_its_tick, with_new_mark
from plotlift.hints.panels import as_pie, with_second_axis
from plotlift.hints.prepare import straight_point
from plotlift.hints.targets import (
    REACH,
    LostEdit,
    panel_at,
    series_at,
    series_in,
    series_near,
    with_plot,
    with_series,
)
from plotlift.hints.values import with_value
from plotlift.marks import doubt_marks, kind_of
from plotlift.model import edits
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box
from plotlift.model.reading import Reading
from plotlift.model.series import Annotation, Plot, Series, Style

JOINED = ("line", "area")


def edit_point(reading: Reading, edit: edits.PointEdit) -> Reading:
    address = series_at(reading, edit.series or edit.at, edit.named)
    kind = kind_of(reading.plots[address.plot], series_in(reading, address))
    series, at, turn = kind.series, straight_point(edit.at, reading.turn), reading.turn
    rows = replace(series, marks=kind.row_marks())
    is_row = is_read_at_ticks(kind) and find_mark(rows, at, SAME_PLACE) is not None
    series = rows if is_row else series
    index = find_mark(series, at, REACH * reading.text_height)
    if index is None:
        raise LostEdit("there is no point", edit.at)
    match edit:
        case edits.MovePoint():
            to = straight_point(edit.to, turn)
            series = marks.moved(series, index, on_its_tick(kind, to) if is_row else to, kind.sideways)
        case edits.SetErrorBar():
            level = edit.to and straight_point(edit.to, turn)[marks.direction_of(edit.end, kind.sideways)]
            series = marks.with_end(series, index, edit.end, level)
        case edits.SetValue():
            series = with_value(kind, series, index, edit)
        case _:
            series = marks.without(series, {index}, leave_gaps=is_row)
    return checked(reading, address, series, at)


def add_point(reading: Reading, edit: edits.AddPoint) -> Reading:
    """A point that was missed when the edit was made may be found now, and must not count twice."""
    address = series_at(reading, edit.series, edit.named)
    plot, series = reading.plots[address.plot], series_in(reading, address)
    kind, reach = kind_of(plot, series), REACH * reading.text_height
    at = straight_point(edit.at, reading.turn)
    if count_marks(series, at, reach) <= edit.others or series.kind == "slices":
        added = with_new_mark(plot, series, on_its_tick(kind, at))
        return checked(reading, address, added, at)
    where = Box.around([at]).grown(reading.text_height)
    doubt = Doubt(f"a point was already read at ({edit.at[0]:.0f}, {edit.at[1]:.0f}), so add-point moved it", where)
    moved = marks.moved(series, find_mark(series, at, reach) or 0, at, kind.sideways)
    return doubted(with_series(reading, address, moved), doubt)


def edit_series(reading: Reading, edit: edits.SeriesEdit) -> Reading:
    is_renaming = isinstance(edit, edits.RenameSeries) and series_near(reading, edit.series, edit.name)
    if is_renaming and not series_near(reading, edit.series, edit.named):
        return reading  # it is now read under that name
    address = series_at(reading, edit.series, edit.named)
    series = series_in(reading, address)
    match edit:
        case edits.RenameSeries():
            return settled_by_series(with_series(reading, address, replace(series, name=edit.name)), address)
        case edits.DeletePoints():
            return _erase(reading, address, Box(*edit.box))
        case edits.MergeSeries():
            return _merge(reading, address, edit)
        case edits.SetSeries():
            return _describe(reading, address, edit)
        case edits.Annotate():
            return checked(reading, address, _annotated(reading, series, edit))
    return with_series(reading, address, None)


def _erase(reading: Reading, address: Address, box: Box) -> Reading:
    kind = kind_of(reading.plots[address.plot], series_in(reading, address))
    series = replace(kind.series, marks=kind.row_marks())
    inside = {i for i, point in enumerate(reading.turn.to_picture(positions(series))) if box.contains(point)}
    if not inside:
        raise LostEdit("the series has no points", box.centre)
    return checked(reading, address, marks.without(series, inside, leave_gaps=is_read_at_ticks(kind)))


def _merge(reading: Reading, source: Address, edit: edits.MergeSeries) -> Reading:
    target = series_at(reading, edit.into, None, but=source)
    if reading.plots[source.plot].panel.box != reading.plots[target.plot].panel.box:
        raise LostEdit("another panel holds the series", edit.into)
    reading = checked(reading, target, marks.merged(series_in(reading, target), series_in(reading, source)))
    return with_series(reading, source, None)


def _describe(reading: Reading, address: Address, edit: edits.SetSeries) -> Reading:
    series, panel = series_in(reading, address), reading.plots[address.plot].panel
    if edit.kind not in (None, series.kind) and edit.kind:
        style = replace(series.style, dash=(series.style.dash or "solid") if edit.kind in JOINED else "")
        series = replace(series, kind=edit.kind, style=style)
    series = replace(
        series,
        role=series.role if edit.role is None else edit.role,
        n=series.n if edit.n is None else edit.n or None,
        spread_words=series.spread_words if edit.spread_is is None else edit.spread_is,
    )
    reading = checked(reading, address, series)
    if edit.second is None:
        return reading
    centre = tuple(reading.turn.to_picture(panel.box.centre).tolist())
    reading = settled(reading, lambda doubt: doubt in series.doubts and "two y axes" in doubt.text, [address.plot])
    if edit.second == panel.second:
        return reading
    series = series_in(reading, address)
    reading = with_second_axis(with_series(reading, address, None), centre)
    return _appended(reading, panel_at(reading, centre, edit.second), series)


def _annotated(reading: Reading, series: Series, edit: edits.Annotate) -> Series:
    notes = list(series.annotations)
    if edit.at:
        at = straight_point(edit.at, reading.turn)
        old = min((n for n in notes if n.kind == edit.kind), key=lambda note: dist(note.start, at), default=None)
        if old is None or dist(old.start, at) > REACH * reading.text_height:
            raise LostEdit("the series has no such mark", edit.at)
        notes.remove(old)
    if edit.to:
        notes.append(Annotation(edit.kind, edit.text, straight_point(edit.to, reading.turn)))
    return replace(series, annotations=tuple(sorted(notes, key=lambda note: (note.kind, note.start))))


def add_series(reading: Reading, edit: edits.AddSeries) -> Reading:
    if edit.name and series_near(reading, edit.at, edit.name):
        raise LostEdit(f"a series named {edit.name!r} was already read", edit.at)
    index = panel_at(reading, edit.at, edit.second)
    if reading.status == "not-a-chart":
        reading = replace(reading, status="review")
    if edit.kind == "slices":
        reading = as_pie(reading, index)
    series = _found(reading, edit) if edit.found else _started(reading, reading.plots[index], edit)
    reading = settled_in(reading, Box.around(positions(series).tolist()))
    (series,) = doubt_marks(replace(reading.plots[index], series=(series,))).series
    reading = _appended(unaccepted(reading) if edit.found or series.doubts else reading, index, series)
    return settled_by_series(reading, Address(index, len(reading.plots[index].series) - 1))


def _found(reading: Reading, edit: edits.AddSeries) -> Series:
    series, reach = unpack_series(edit.found), REACH * reading.text_height
    if not series.marks:
        raise LostEdit("no series was found", edit.at)
    for known in (each for plot in reading.plots for each in plot.series):
        if known.kind == series.kind and runs_along(series, known, reach):
            raise LostEdit("the series was already read", edit.at)
    return series


def _started(reading: Reading, plot: Plot, edit: edits.AddSeries) -> Series:
    style = Style(dash="solid" if edit.kind in JOINED else "")
    is_sideways = edit.kind in ("bars", "boxes") and plot.panel.up.is_category
    series = Series(edit.kind, (), style, edit.name, sideways=is_sideways)
    return with_new_mark(plot, series, straight_point(edit.at, reading.turn))


def _appended(reading: Reading, index: int, series: Series) -> Reading:
    plot = reading.plots[index]
    return with_plot(reading, index, replace(plot, series=(*plot.series, series)))
