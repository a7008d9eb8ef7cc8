"""The doubts that an edit raises, and those that it settles. Settling the last one does not make a figure `ok`."""

from collections.abc import Callable, Collection
from dataclasses import replace

from plotlift.hints.locate import Address
from plotlift.hints.targets import series_in, with_series
from plotlift.marks import kind_of
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box, Point
from plotlift.model.reading import Reading
from plotlift.model.series import Plot, Series

UNACCEPTED = Doubt("it was mended by hand, and is not yet accepted")
AROUND = 2.0  # text heights around what was mended, which the person has seen too
COVERED = 0.5  # share of a doubt's place


def doubted(reading: Reading, doubt: Doubt) -> Reading:
    status = reading.status if reading.status == "failed" else "review"
    return replace(reading, status=status, doubts=(*reading.doubts, doubt))


def unaccepted(reading: Reading) -> Reading:
    return reading if UNACCEPTED in reading.doubts else doubted(reading, UNACCEPTED)


def unweighed(after: Reading, before: Reading) -> Reading:
    """A confidence speaks of what the trust stage saw, so an edited series has none, and nor has its figure."""

    def facts(plot: Plot, series: Series) -> tuple[object, ...]:
        return id(series.marks), series.name, plot.panel.across.scale, plot.panel.up.scale

    seen = {facts(plot, series) for plot in before.plots for series in plot.series}
    plots = tuple(
        replace(plot, series=tuple(s if facts(plot, s) in seen else replace(s, confidence=None) for s in plot.series))
        for plot in after.plots
    )
    return replace(after, plots=plots, confidence=None)


def settled(reading: Reading, is_settled: Callable[[Doubt], bool], plots: Collection[int] | None = None) -> Reading:
    """Without those doubts of these plots; if none are named, of all plots and of the figure itself."""
    gone: list[Doubt] = []

    def left(doubts: tuple[Doubt, ...]) -> tuple[Doubt, ...]:
        gone.extend(filter(is_settled, doubts))
        return tuple(doubt for doubt in doubts if doubt not in gone)

    def cleared(plot: Plot) -> Plot:
        series = tuple(replace(each, doubts=left(each.doubts)) for each in plot.series)
        panel = replace(plot.panel, doubts=left(plot.panel.doubts))
        return replace(plot, panel=panel, series=series, doubts=left(plot.doubts))

    after = tuple(cleared(plot) if plots is None or i in plots else plot for i, plot in enumerate(reading.plots))
    own = left(reading.doubts) if plots is None else reading.doubts
    return unaccepted(replace(reading, plots=after, doubts=own)) if gone and reading.status == "review" else reading


def settled_in(reading: Reading, place: Box, but: Collection[Doubt] = ()) -> Reading:
    """Without the doubts about the ink there."""
    seen = place.grown(AROUND * reading.text_height)

    def is_covered(doubt: Doubt) -> bool:
        box = doubt.box and doubt.box.grown(1)
        is_of_ink = doubt not in but and " axis" not in doubt.text and not doubt.text.startswith("the edit ")
        return box is not None and is_of_ink and box.shared_area(seen) >= COVERED * box.area

    return settled(reading, is_covered)


def settled_by_series(reading: Reading, address: Address) -> Reading:
    """Without the doubts that the panel holds nothing, or nothing of this name."""
    entry = f'legend entry "{series_in(reading, address).name}"'
    return settled(reading, lambda doubt: doubt.text == "no series was found" or entry in doubt.text, [address.plot])


def checked(reading: Reading, address: Address, series: Series, at: Point | None = None) -> Reading:
    """With this series, changed `at` a place, in place of the one there. The doubts of its kind follow."""
    if not series.marks:
        return with_series(reading, address, None)
    plot, old = reading.plots[address.plot], series_in(reading, address)
    before = {doubt.text for doubt in kind_of(plot, old).doubts()}
    excused = before - {doubt.text for doubt in old.doubts}
    now = [doubt for doubt in dict.fromkeys(kind_of(plot, series).doubts()) if doubt.text not in excused]
    doubts = (*(doubt for doubt in series.doubts if doubt.text not in before), *now)
    reading = with_series(reading, address, replace(series, doubts=doubts))
    reading = settled_in(reading, Box.around([at]), but=now) if at else reading
    return replace(reading, status="review") if now and reading.status == "ok" else reading
