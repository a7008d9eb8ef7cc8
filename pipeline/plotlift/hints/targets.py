"""The series or panel that an edit means, and the reading with that part replaced."""

from dataclasses import replace

from plotlift.hints.locate import Address, find_plot, find_series
from plotlift.hints.prepare import straight_point
from plotlift.model.geometry import Point
from plotlift.model.reading import Reading
from plotlift.model.series import Plot, Series

REACH = 0.3  # text heights; covers a re-read's jitter, and seldom a neighbouring point
PANEL_REACH = 1.0  # text heights; a point may lie a little outside its plot area


class LostEdit(Exception):
    """An edit found nothing to work on."""

    def __init__(self, cause: str, place: Point) -> None:
        super().__init__(f"{cause} at ({place[0]:.0f}, {place[1]:.0f})")
        self.place = place


def series_near(reading: Reading, place: Point, named: str | None, but: Address | None = None) -> Address | None:
    return find_series(reading.plots, straight_point(place, reading.turn), REACH * reading.text_height, named, but)


def series_at(reading: Reading, place: Point, named: str | None, but: Address | None = None) -> Address:
    if address := series_near(reading, place, named, but):
        return address
    raise LostEdit("no series passes" if named is None else f"no series named {named!r} passes", place)


def panel_at(reading: Reading, place: Point, second: bool) -> int:
    index = find_plot(reading.plots, straight_point(place, reading.turn), PANEL_REACH * reading.text_height, second)
    if index is None:
        raise LostEdit("there is no panel", place)
    return index


def twins_of(reading: Reading, index: int) -> list[int]:
    """The panel, and the one that shares its plot area."""
    return [i for i, plot in enumerate(reading.plots) if plot.panel.box == reading.plots[index].panel.box]


def series_in(reading: Reading, address: Address) -> Series:
    return reading.plots[address.plot].series[address.series]


def with_plot(reading: Reading, index: int, plot: Plot) -> Reading:
    return replace(reading, plots=(*reading.plots[:index], plot, *reading.plots[index + 1 :]))


def with_series(reading: Reading, address: Address, series: Series | None) -> Reading:
    """A series that is gone, or has lost its last point, leaves the plot."""
    plot, index = reading.plots[address.plot], address.series
    kept = (series,) if series and series.marks else ()
    return with_plot(
        reading, address.plot, replace(plot, series=(*plot.series[:index], *kept, *plot.series[index + 1 :]))
    )
