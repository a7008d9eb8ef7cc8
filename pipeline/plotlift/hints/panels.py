"""What each edit does to a panel."""

from dataclasses import replace
from math import dist

from plotlift.hints import marks
from plotlift.hints.doubts import settled, settled_in, unaccepted
from plotlift.hints.found import unpack_plots
from plotlift.hints.locate import Address, positions
from plotlift.hints.prepare import straight_box, straight_point
from plotlift.hints.targets import PANEL_REACH, LostEdit, panel_at, twins_of, with_plot, with_series
from plotlift.model import edits
from plotlift.model.axes import Axis, Panel
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box, Point
from plotlift.model.reading import Reading
from plotlift.model.series import Plot

REJECTED = Doubt("a person marked it as not a chart")
SAME_AREA = 0.4  # share of the larger of two plot areas that lies in both; an inset has less


def rejected(reading: Reading) -> Reading:
    return replace(reading, plots=(), status="not-a-chart", doubts=(REJECTED,))


def label(reading: Reading, edit: edits.Label) -> Reading:
    index = panel_at(reading, edit.at, edit.second)
    panel, text = reading.plots[index].panel, edit.text
    is_map = any(series.kind == "cells" for series in reading.plots[index].series)
    match edit.part:
        case "title":
            panel = replace(panel, title=text)
        case "letter":
            panel = replace(panel, label=text)
        case "x":
            panel = replace(panel, across=replace(panel.across, label=text))
        case "x-unit":
            panel = replace(panel, across=replace(panel.across, unit=text))
        case "y" if is_map:
            panel = replace(panel, colour_bar=replace(panel.colour_bar, label=text))
        case "y-unit" if is_map:
            panel = replace(panel, colour_bar=replace(panel.colour_bar, unit=text))
        case "y":
            panel = replace(panel, up=replace(panel.up, label=text))
        case "y-unit":
            panel = replace(panel, up=replace(panel.up, unit=text))
    return with_plot(reading, index, replace(reading.plots[index], panel=panel))


def delete_panel(reading: Reading, edit: edits.DeletePanel) -> Reading:
    """Only the panel centred there: once a false panel is no longer found, the edit must not take a true one."""
    index = panel_at(reading, edit.at, edit.second)
    centre = reading.plots[index].panel.box.centre
    if dist(centre, straight_point(edit.at, reading.turn)) > PANEL_REACH * reading.text_height:
        raise LostEdit("no panel has its centre", edit.at)
    plots = reading.plots[:index] + reading.plots[index + 1 :]
    return replace(reading, plots=plots) if plots else rejected(reading)


def plots_in(reading: Reading, box: Box) -> list[int]:
    """The panel that a drawn plot area means, with its twin; none if the area is a new one."""
    shares = [plot.panel.box.shared_area(box) / max(plot.panel.box.area, box.area) for plot in reading.plots]
    return twins_of(reading, shares.index(max(shares))) if max(shares, default=0) > SAME_AREA else []


def set_panel(reading: Reading, edit: edits.SetPanel) -> Reading:
    box = straight_box(Box(*edit.box), reading.turn)
    if reading.status == "not-a-chart":
        reading = replace(reading, plots=(), doubts=())
    there = plots_in(reading, box)
    unread = tuple(Doubt(f"the {name} axis has no ticks", box) for name in "xy")
    own = [replace(reading.plots[i], panel=replace(reading.plots[i].panel, box=box)) for i in there]
    found = unpack_plots(edit.found or "[]")
    plots = [plot for i, plot in enumerate(reading.plots) if i not in there]
    place = (
        there[0] if there else next((i for i, plot in enumerate(plots) if _follows(plot.panel.box, box)), len(plots))
    )
    plots[place:place] = found or own or [Plot(Panel(box, Axis(), Axis(), doubts=unread))]
    near = box.grown(4 * reading.text_height)  # with its labels
    doubts = tuple(doubt for doubt in reading.doubts if there or not (doubt.box and near.contains(doubt.box.centre)))
    return unaccepted(replace(reading, plots=tuple(plots), doubts=doubts))


def _follows(one: Box, other: Box) -> bool:
    return one.top > other.centre[1] or (one.bottom > other.centre[1] and one.left > other.left)


def with_second_axis(reading: Reading, place: Point) -> Reading:
    index = panel_at(reading, place, False)
    if len(twins_of(reading, index)) > 1:
        return reading
    first = reading.plots[index].panel
    doubts = (Doubt("the second y axis has no ticks", first.box),)
    plot = Plot(replace(first, up=Axis(), second=True, doubts=doubts))
    reading = replace(reading, plots=(*reading.plots[: index + 1], plot, *reading.plots[index + 1 :]))
    return unaccepted(reading)


def as_pie(reading: Reading, index: int) -> Reading:
    """A pie has a centre, and needs no axes."""
    reading = settled(reading, lambda doubt: " axis" in doubt.text, [index])
    plot = reading.plots[index]
    centre = plot.panel.centre or plot.panel.box.centre
    return with_plot(reading, index, replace(plot, panel=replace(plot.panel, centre=centre)))


def clear_region(reading: Reading, edit: edits.ClearRegion) -> Reading:
    box = straight_box(Box(*edit.box), reading.turn)
    reading = settled_in(reading, box)
    for index, plot in enumerate(reading.plots):
        notes = tuple(note for note in plot.annotations if not box.contains(note.start))
        reading = with_plot(reading, index, replace(plot, annotations=notes))
        for number, series in reversed(list(enumerate(plot.series))):
            if inside := {i for i, point in enumerate(positions(series).tolist()) if box.contains(point)}:
                reading = with_series(reading, Address(index, number), marks.without(series, inside))
    return reading
