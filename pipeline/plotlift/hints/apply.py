"""Apply a person's edits to a verified reading."""

import hashlib
from dataclasses import replace
from math import dist

import numpy as np

from plotlift.hints import marks
from plotlift.hints.locate import Address, count_marks, find_mark, find_plot, find_series, positions
from plotlift.hints.prepare import straight_point
from plotlift.model import edits
from plotlift.model.doubt import Doubt
from plotlift.model.edits import Edit
from plotlift.model.geometry import Box, Point
from plotlift.model.hints import Hints
from plotlift.model.reading import Reading
from plotlift.model.series import Plot, Series, Style
from plotlift.model.status import doubts_of

REACH = 0.3  # text heights; covers a re-read's jitter, and seldom a neighbouring point
PANEL_REACH = 1.0  # text heights; a point may lie a little outside its plot area
REJECTED = Doubt("a person marked it as not a chart")


class LostEdit(Exception):
    """An edit found nothing to work on."""

    def __init__(self, cause: str, place: Point) -> None:
        super().__init__(f"{cause} at ({place[0]:.0f}, {place[1]:.0f})")
        self.place = place


def apply_edits(reading: Reading, hints: Hints) -> Reading:
    """The edited reading. An edit that finds nothing at its position becomes a doubt."""
    for edit in hints.edits:
        try:
            reading = apply_edit(reading, edit)
        except LostEdit as lost:
            where = Box.around([straight_point(lost.place, reading.turn)]).grown(reading.text_height)
            reading = _doubted(reading, Doubt(f"the edit {edit.__struct_config__.tag} was not applied: {lost}", where))
    for doubt in hints.doubts:
        reading = _doubted(reading, doubt)
    return reading


def apply_edit(reading: Reading, edit: Edit) -> Reading:
    """A figure whose doubts all went with what was deleted needs no more review."""
    after = _changed(reading, edit)
    if after.status == "review" and any(doubts_of(reading)) and not any(doubts_of(after)):
        return replace(after, status="ok")
    return after


def _changed(reading: Reading, edit: Edit) -> Reading:
    match edit:
        case edits.Accept():
            return _accepted(reading, edit)
        case edits.Reject():
            return replace(reading, plots=(), status="not-a-chart", doubts=(REJECTED,))
        case edits.Label():
            return _label(reading, edit)
        case edits.AddSeries():
            return _add_series(reading, edit)
        case edits.DeletePanel():
            return _delete_panel(reading, edit)
        case edits.MergeSeries():
            return _merge(reading, edit)
        case edits.AddPoint():
            return _add_point(reading, edit)
        case edits.RenameSeries() if _find_series(reading, edit.series, edit.name) and not _find_series(
            reading, edit.series, edit.named
        ):
            return reading  # it is now read under that name
        case edits.PointEdit():
            address = _series_at(reading, edit.series or edit.at, edit.named)
            return _with_series(reading, address, _edit_point(reading, _get(reading, address), edit))
        case _:
            address = _series_at(reading, edit.series, edit.named)
            return _with_series(reading, address, _edit_series(reading, _get(reading, address), edit))


def fingerprint(reading: Reading) -> str:
    """Changes when a name or a scale does, or a position by a tenth of a pixel."""
    digest = hashlib.sha256()
    for plot in reading.plots:
        box = plot.panel.box
        for axis, ends in ((plot.panel.across, (box.left, box.right)), (plot.panel.up, (box.top, box.bottom))):
            if axis.scale is not None:
                texts = [tick.text for tick in axis.ticks] if axis.is_category else []
                digest.update(repr([axis.scale.kind, texts, *map("{:.5g}".format, axis.scale.to_value(ends))]).encode())
        for series in plot.series:
            numbers = np.array([(m.x, m.y, m.top, m.bottom, m.left, m.right, m.base) for m in series.marks], float)
            tenths = np.nan_to_num(numbers * 10, nan=-1).round().astype("<i8")
            digest.update(repr((series.name, series.kind)).encode() + tenths.tobytes())
    return digest.hexdigest()[:16]


def _doubted(reading: Reading, doubt: Doubt) -> Reading:
    status = reading.status if reading.status == "failed" else "review"
    return replace(reading, status=status, doubts=(*reading.doubts, doubt))


def _accepted(reading: Reading, edit: edits.Accept) -> Reading:
    if reading.status not in ("ok", "review"):
        return reading
    if edit.reading not in (None, fingerprint(reading)):
        doubt = Doubt("the reading has changed since it was accepted")
        return reading if doubt in reading.doubts else _doubted(reading, doubt)
    plots = tuple(
        replace(
            plot,
            panel=replace(plot.panel, doubts=()),
            series=tuple(replace(series, doubts=()) for series in plot.series),
            doubts=(),
        )
        for plot in reading.plots
    )
    keys = replace(reading.keys, legends=tuple(replace(legend, doubts=()) for legend in reading.keys.legends))
    return replace(reading, plots=plots, keys=keys, status="ok", doubts=())


def _find_series(reading: Reading, place: Point, named: str | None, but: Address | None = None) -> Address | None:
    return find_series(reading.plots, straight_point(place, reading.turn), REACH * reading.text_height, named, but)


def _series_at(reading: Reading, place: Point, named: str | None, but: Address | None = None) -> Address:
    if address := _find_series(reading, place, named, but):
        return address
    raise LostEdit("no series passes" if named is None else f"no series named {named!r} passes", place)


def _get(reading: Reading, address: Address) -> Series:
    return reading.plots[address.plot].series[address.series]


def _with_plot(reading: Reading, index: int, plot: Plot) -> Reading:
    return replace(reading, plots=(*reading.plots[:index], plot, *reading.plots[index + 1 :]))


def _with_series(reading: Reading, address: Address, series: Series | None) -> Reading:
    """A series that is gone, or has lost its last point, leaves the plot."""
    plot, index = reading.plots[address.plot], address.series
    kept = (series,) if series and series.marks else ()
    return _with_plot(
        reading, address.plot, replace(plot, series=(*plot.series[:index], *kept, *plot.series[index + 1 :]))
    )


def _edit_point(reading: Reading, series: Series, edit: edits.PointEdit) -> Series:
    turn = reading.turn
    index = find_mark(series, straight_point(edit.at, turn), REACH * reading.text_height)
    if index is None:
        raise LostEdit("there is no point", edit.at)
    match edit:
        case edits.MovePoint():
            return marks.moved(series, index, straight_point(edit.to, turn))
        case edits.SetErrorBar():
            return marks.with_end(series, index, edit.end, edit.to and straight_point(edit.to, turn))
    return marks.without(series, {index})


def _edit_series(reading: Reading, series: Series, edit: edits.SeriesEdit) -> Series | None:
    match edit:
        case edits.RenameSeries():
            return replace(series, name=edit.name)
        case edits.DeletePoints():
            box = Box(*edit.box)
            inside = {i for i, point in enumerate(reading.turn.to_picture(positions(series))) if box.contains(point)}
            if not inside:
                raise LostEdit("the series has no points", box.centre)
            return marks.without(series, inside)
    return None


def _add_point(reading: Reading, edit: edits.AddPoint) -> Reading:
    """A point that was missed when the edit was made may be found now, and must not count twice."""
    address = _series_at(reading, edit.series, edit.named)
    series, at, reach = _get(reading, address), straight_point(edit.at, reading.turn), REACH * reading.text_height
    if count_marks(series, at, reach) <= edit.others:
        return _with_series(reading, address, marks.with_point(series, at))
    where = Box.around([at]).grown(reading.text_height)
    doubt = Doubt(f"a point was already read at ({edit.at[0]:.0f}, {edit.at[1]:.0f}), so add-point moved it", where)
    return _doubted(_with_series(reading, address, marks.moved(series, find_mark(series, at, reach) or 0, at)), doubt)


def _merge(reading: Reading, edit: edits.MergeSeries) -> Reading:
    source = _series_at(reading, edit.series, edit.named)
    target = _series_at(reading, edit.into, None, but=source)
    if reading.plots[source.plot].panel.box != reading.plots[target.plot].panel.box:
        raise LostEdit("another panel holds the series", edit.into)
    reading = _with_series(reading, target, marks.merged(_get(reading, target), _get(reading, source)))
    return _with_series(reading, source, None)


def _panel_at(reading: Reading, place: Point, second: bool) -> int:
    index = find_plot(reading.plots, straight_point(place, reading.turn), PANEL_REACH * reading.text_height, second)
    if index is None:
        raise LostEdit("there is no panel", place)
    return index


def _add_series(reading: Reading, edit: edits.AddSeries) -> Reading:
    if edit.name and _find_series(reading, edit.at, edit.name):
        raise LostEdit(f"a series named {edit.name!r} was already read", edit.at)
    index = _panel_at(reading, edit.at, edit.second)
    plot, mark = reading.plots[index], marks.placed(straight_point(edit.at, reading.turn))
    style = Style(dash="solid" if edit.kind == "line" else "")
    series = Series(edit.kind, (mark,), style, edit.name, sideways=edit.kind == "bars" and plot.panel.up.is_category)
    reading = _with_plot(reading, index, replace(plot, series=(*plot.series, series)))
    return replace(reading, status="review") if reading.status == "not-a-chart" else reading


def _label(reading: Reading, edit: edits.Label) -> Reading:
    index = _panel_at(reading, edit.at, edit.second)
    panel = reading.plots[index].panel
    if edit.part == "title":
        panel = replace(panel, title=edit.text)
    elif edit.part == "x":
        panel = replace(panel, across=replace(panel.across, label=edit.text))
    else:
        panel = replace(panel, up=replace(panel.up, label=edit.text))
    return _with_plot(reading, index, replace(reading.plots[index], panel=panel))


def _delete_panel(reading: Reading, edit: edits.DeletePanel) -> Reading:
    """Only the panel centred there: once a false panel is no longer found, the edit must not take a true one."""
    index = _panel_at(reading, edit.at, edit.second)
    centre = reading.plots[index].panel.box.centre
    if dist(centre, straight_point(edit.at, reading.turn)) > PANEL_REACH * reading.text_height:
        raise LostEdit("no panel has its centre", edit.at)
    plots = reading.plots[:index] + reading.plots[index + 1 :]
    return replace(reading, plots=plots) if plots else _changed(reading, edits.Reject())
