"""Apply a person's edits to a verified reading."""

import hashlib
from dataclasses import replace

import numpy as np

from plotlift.hints import panels
from plotlift.hints.axes import edit_axis
from plotlift.hints.doubts import doubted, unweighed
from plotlift.hints.prepare import straight_point
from plotlift.hints.series import add_point, add_series, edit_point, edit_series
from plotlift.hints.targets import LostEdit
from plotlift.model import edits
from plotlift.model.doubt import Doubt
from plotlift.model.edits import Edit
from plotlift.model.geometry import Box
from plotlift.model.hints import Hints
from plotlift.model.reading import Reading
from plotlift.model.status import doubts_of


def apply_edits(reading: Reading, hints: Hints) -> Reading:
    """The edited reading. An edit that finds nothing at its position becomes a doubt."""
    for edit in hints.edits:
        try:
            reading = apply_edit(reading, edit)
        except LostEdit as lost:
            where = Box.around([straight_point(lost.place, reading.turn)]).grown(reading.text_height)
            reading = doubted(reading, Doubt(f"the edit {edit.__struct_config__.tag} was not applied: {lost}", where))
    for doubt in hints.doubts:
        reading = doubted(reading, doubt)
    return reading


def apply_edit(reading: Reading, edit: Edit) -> Reading:
    """A figure whose doubts all went with what was deleted needs no more review."""
    after = _changed(reading, edit)
    if after.plots != reading.plots and not isinstance(edit, edits.Accept):
        after = unweighed(after, reading)
    if after.status == "review" and any(doubts_of(reading)) and not any(doubts_of(after)):
        return replace(after, status="ok")
    return after


def _changed(reading: Reading, edit: Edit) -> Reading:
    match edit:
        case edits.Accept():
            return _accepted(reading, edit)
        case edits.Reject():
            return panels.rejected(reading)
        case edits.Label():
            return panels.label(reading, edit)
        case edits.SetPanel():
            return panels.set_panel(reading, edit)
        case edits.DeletePanel():
            return panels.delete_panel(reading, edit)
        case edits.ClearRegion():
            return panels.clear_region(reading, edit)
        case edits.AxisEdit():
            return edit_axis(reading, edit)
        case edits.AddSeries():
            return add_series(reading, edit)
        case edits.AddPoint():
            return add_point(reading, edit)
        case edits.PointEdit():
            return edit_point(reading, edit)
        case _:
            return edit_series(reading, edit)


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
            more = [(m.q1, m.q3, m.level, m.sweep, m.printed) for m in series.marks]
            more += [(*note.start, None, None, None) for note in series.annotations]
            if not np.isnan(sizes := np.array(more, float)).all():  # else as in the releases that had none of these
                digest.update(np.nan_to_num(sizes * 10, nan=-1).round().astype("<f8").tobytes())
    return digest.hexdigest()[:16]


def _accepted(reading: Reading, edit: edits.Accept) -> Reading:
    if reading.status not in ("ok", "review"):
        return reading
    if edit.reading not in (None, fingerprint(reading)):
        doubt = Doubt("the reading has changed since it was accepted")
        return reading if doubt in reading.doubts else doubted(reading, doubt)
    plots = tuple(
        replace(
            plot,
            panel=replace(plot.panel, doubts=()),
            series=tuple(replace(series, doubts=(), confidence=1.0) for series in plot.series),
            doubts=(),
        )
        for plot in reading.plots
    )
    keys = replace(reading.keys, legends=tuple(replace(legend, doubts=()) for legend in reading.keys.legends))
    return replace(reading, plots=plots, keys=keys, status="ok", doubts=(), confidence=1.0)
