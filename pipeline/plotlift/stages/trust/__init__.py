"""Compares a reading with its picture, and gives it a status."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from plotlift.marks import doubt_marks
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box
from plotlift.model.hints import Hints
from plotlift.model.picture import Picture
from plotlift.model.reading import Reading
from plotlift.model.series import Plot
from plotlift.model.status import reasons
from plotlift.model.text import Text, Word
from plotlift.stages.series.scenes import scene_of
from plotlift.stages.trust.drawing import Drawing
from plotlift.stages.trust.ends import loose_ends
from plotlift.stages.trust.findings import Finding, hunches
from plotlift.stages.trust.kinds import other_kinds, refusal
from plotlift.stages.trust.layout import cut_series, spare_words, stray_axes, stray_drawings, unread_names
from plotlift.stages.trust.names import buried_entries, doubtful_spelling, odd_names, unused_entries, wrong_colours
from plotlift.stages.trust.redraw import redrawn_series
from plotlift.stages.trust.risk import doubted, telling
from plotlift.stages.trust.samples import wrong_samples
from plotlift.stages.trust.scales import cut_bars, doubtful_scales
from plotlift.stages.trust.second_axis import unread_second_axes
from plotlift.stages.trust.support import unsupported_series
from plotlift.stages.trust.unexplained import markers_as_words, unexplained_ink
from plotlift.stages.values.laws import doubt_laws

AREA_CHECKS = (
    other_kinds,
    unexplained_ink,
    markers_as_words,
    unsupported_series,
    redrawn_series,
    loose_ends,
    buried_entries,
    cut_series,
    wrong_colours,
    wrong_samples,
    odd_names,
)


def verify(picture: Picture, text: Text, reading: Reading, hints: Hints | None = None) -> Reading:
    """`hints` are those that the series were read with."""
    drawings = _drawings(picture, text, reading, hints or Hints())
    if why := refusal(list(drawings.values())):
        return replace(reading, plots=(), status="not-a-chart", doubts=(Doubt(why),))
    words = spare_words(text, reading)
    by_area = {area: [f for check in AREA_CHECKS for f in check(drawing)] for area, drawing in drawings.items()}
    by_plot = [[*_plot_findings(plot, text, words, reading), *by_area[plot.panel.box]] for plot in reading.plots]
    shared = [legend for legend in reading.keys.legends if len(legend.plot_areas) > 1]
    overall = [
        *(f for legend in shared for f in unused_entries(legend, reading)),
        *stray_axes(words, reading),
        *unread_second_axes(picture, reading),
        *stray_drawings(picture, text, reading),
    ]
    if reading.proposed:
        by_plot = [[finding for finding in found if not finding.is_hunch] for found in by_plot]
    return _judged(reading, by_plot, overall)


def _judged(reading: Reading, by_plot: Sequence[Sequence[Finding]], overall: Sequence[Finding]) -> Reading:
    plots = tuple(
        doubt_marks(doubt_laws(doubted(plot, found))) for plot, found in zip(reading.plots, by_plot, strict=True)
    )
    reading = replace(reading, plots=plots, status="review", doubts=reading.doubts + telling(overall))
    return reading if reasons(reading) else replace(reading, status="ok")


def _drawings(picture: Picture, text: Text, reading: Reading, hints: Hints) -> dict[Box, Drawing]:
    """One for each plot area, which two y axes may share."""
    panels = [plot.panel for plot in reading.plots]
    by_area: dict[Box, list[Plot]] = defaultdict(list)
    for plot in reading.plots:
        by_area[plot.panel.box].append(plot)
    return {
        area: Drawing.of(scene_of(plots[0].panel, picture, text, panels, reading.keys, hints), plots)
        for area, plots in by_area.items()
    }


def _plot_findings(plot: Plot, text: Text, spare: Sequence[Word], reading: Reading) -> Iterator[Finding]:
    if not plot.series and not plot.doubts:
        yield Finding(1, "no series was found", plot.panel.box)
    yield from doubtful_scales(plot, text, spare)
    yield from cut_bars(plot)
    yield from hunches(unread_names(plot, spare, reading))
    yield from hunches(doubtful_spelling(plot, reading.keys.legends, text))
    for legend in reading.keys.legends:
        if legend.plot_areas == (plot.panel.box,):
            yield from unused_entries(legend, reading)
