"""Runs every check on a reading. Training and reading both go by this."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box
from plotlift.model.hints import Hints
from plotlift.model.picture import Picture
from plotlift.model.reading import Reading
from plotlift.model.series import Plot, Series
from plotlift.model.status import panel_doubts
from plotlift.model.text import Text, Word
from plotlift.stages.layout.maps import maps_of
from plotlift.stages.series.scenes import scene_of
from plotlift.stages.trust.counts import odd_figure, odd_plot, odd_series
from plotlift.stages.trust.drawing import Drawing
from plotlift.stages.trust.ends import loose_ends, missed_error_bars
from plotlift.stages.trust.findings import CERTAIN, PANEL_DOUBTS, SERIES_DOUBTS, Finding, hunches
from plotlift.stages.trust.hues import stray_hues
from plotlift.stages.trust.kinds import other_kinds
from plotlift.stages.trust.layout import cut_series, spare_words, stray_axes, stray_drawings
from plotlift.stages.trust.marked import unmarked_axes, unread_layout
from plotlift.stages.trust.names import (
    buried_entries,
    doubtful_spelling,
    odd_names,
    unread_names,
    unused_entries,
    wrong_colours,
)
from plotlift.stages.trust.redraw import redrawn_series
from plotlift.stages.trust.samples import wrong_samples
from plotlift.stages.trust.scales import cut_bars, doubtful_scales
from plotlift.stages.trust.second_axis import unread_second_axes
from plotlift.stages.trust.support import unsupported_series
from plotlift.stages.trust.unexplained import unexplained_ink

AREA_CHECKS = (
    other_kinds,
    unexplained_ink,
    stray_hues,
    unsupported_series,
    redrawn_series,
    loose_ends,
    missed_error_bars,
    buried_entries,
    cut_series,
    wrong_colours,
    wrong_samples,
    odd_names,
    odd_series,
)

Sizes = dict[str, float]  # by measure


@dataclass(frozen=True)
class Evidence:
    overall: list[Finding]
    by_plot: list[list[Finding]]  # about the panel as a whole
    by_series: list[list[list[Finding]]]  # by panel and series

    def of_series(self) -> list[Sizes]:
        """For each series of the figure in turn, with those of its panel."""
        shared = map(largest, self.by_plot)
        return [sizes | largest(own) for sizes, plot in zip(shared, self.by_series, strict=True) for own in plot]

    def of_figure(self) -> Sizes:
        return largest(self.all())

    def all(self) -> list[Finding]:
        return list(chain(self.overall, *self.by_plot, *chain(*self.by_series)))


def largest(findings: Iterable[Finding]) -> Sizes:
    return {finding.measure: float(finding.size) for finding in sorted(findings, key=lambda each: each.size)}


def drawings_of(picture: Picture, text: Text, reading: Reading, hints: Hints) -> dict[Box, Drawing]:
    """One for each plot area, which two y axes may share."""
    panels = [plot.panel for plot in reading.plots]
    by_area: dict[Box, list[Plot]] = defaultdict(list)
    for plot in reading.plots:
        by_area[plot.panel.box].append(plot)
    return {
        area: Drawing.of(scene_of(plots[0].panel, picture, text, panels, reading.keys, hints), plots)
        for area, plots in by_area.items()
    }


def gather_evidence(picture: Picture, text: Text, reading: Reading, drawings: dict[Box, Drawing]) -> Evidence:
    def counting(findings: Iterable[Finding]) -> list[Finding]:
        return [each for each in findings if each.size > 0 and not (each.is_hunch and reading.proposed)]

    spare = spare_words(text, reading)
    by_area = {area: [f for check in AREA_CHECKS for f in check(drawing)] for area, drawing in drawings.items()}
    by_plot, by_series = [], []
    for plot in reading.plots:
        by_owner = defaultdict(list)
        for finding in counting([*_plot_findings(picture, text, spare, reading, plot), *by_area[plot.panel.box]]):
            by_owner[id(finding.series)].append(finding)
        by_plot.append(by_owner[id(None)])
        by_series.append([by_owner[id(series)] for series in plot.series])
    return Evidence(counting(_figure_findings(picture, text, spare, reading)), by_plot, by_series)


def _figure_findings(picture: Picture, text: Text, spare: Sequence[Word], reading: Reading) -> Iterator[Finding]:
    for legend in reading.keys.legends:
        if len(legend.plot_areas) > 1:
            yield from unused_entries(legend, reading)
    yield from stray_axes(spare, reading)
    yield from unread_second_axes(picture, reading)
    yield from stray_drawings(picture, text, reading)
    yield from hunches(unread_layout(maps_of(picture, text.height), reading))
    yield from hunches(odd_figure(spare, reading))


def _plot_findings(
    picture: Picture, text: Text, spare: Sequence[Word], reading: Reading, plot: Plot
) -> Iterator[Finding]:
    if not plot.series and not plot.doubts:
        yield Finding(CERTAIN, 1, "no series was found", plot.panel.box)
    yield from _stated(PANEL_DOUBTS, panel_doubts(reading, plot))
    for series in plot.series:
        yield from _stated(SERIES_DOUBTS, series.doubts, series)
    yield from doubtful_scales(plot, text, spare)
    yield from cut_bars(plot, picture.pixels)
    yield from hunches(unmarked_axes(maps_of(picture, text.height), plot, spare, text.height))
    yield from hunches(odd_plot(plot, spare, reading))
    yield from hunches(unread_names(plot, spare, reading))
    yield from hunches(doubtful_spelling(plot, reading.keys.legends, text))
    for legend in reading.keys.legends:
        if legend.plot_areas == (plot.panel.box,):
            yield from unused_entries(legend, reading)


def _stated(measure: str, doubts: Sequence[Doubt], series: Series | None = None) -> Iterator[Finding]:
    """The doubts of earlier stages count by their number: their wording is free to change."""
    return (Finding(measure, len(doubts), doubt.text, doubt.box, series) for doubt in doubts)
