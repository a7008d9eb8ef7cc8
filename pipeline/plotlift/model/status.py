"""The doubts of a reading, sorted by what they touch."""

from collections.abc import Iterable, Iterator

from plotlift.model.doubt import Doubt
from plotlift.model.reading import Reading
from plotlift.model.series import Plot, Series


def doubts_of(reading: Reading) -> Iterator[tuple[int | None, Doubt]]:
    """Every doubt with the number of its panel, the least confident series' first. A figure that is `ok` has none."""
    if reading.status == "ok":
        return
    yield from ((None, doubt) for doubt in reading.doubts)
    if reading.status == "review":
        for number, plot in sorted(enumerate(reading.plots, 1), key=lambda each: _least_confidence(*each[1].series)):
            own = (doubt for series in sorted(plot.series, key=_least_confidence) for doubt in series.doubts)
            yield from ((number, doubt) for doubt in (*panel_doubts(reading, plot), *own))


def reasons(reading: Reading) -> list[str]:
    return _sentences(doubts_of(reading))


def series_reasons(reading: Reading, number: int, series: Series) -> list[str]:
    """Why a series of this panel needs review; nothing where it is `ok`."""
    if reading.status == "ok":
        return []
    near = (*panel_doubts(reading, reading.plots[number - 1]), *series.doubts)
    return _sentences([*((None, doubt) for doubt in reading.doubts), *((number, doubt) for doubt in near)])


def panel_doubts(reading: Reading, plot: Plot) -> tuple[Doubt, ...]:
    legends = (legend for legend in reading.keys.legends if plot.panel.box in legend.plot_areas)
    return (*plot.panel.doubts, *(doubt for legend in legends for doubt in legend.doubts), *plot.doubts)


def _least_confidence(*series: Series) -> float:
    return min((each.confidence or 0.0 for each in series), default=0.0)


def _sentences(doubts: Iterable[tuple[int | None, Doubt]]) -> list[str]:
    return list(dict.fromkeys(f"panel {number}: {doubt.text}" if number else doubt.text for number, doubt in doubts))
