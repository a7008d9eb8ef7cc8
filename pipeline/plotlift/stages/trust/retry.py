"""One more attempt at the series: with the curves that nothing explained as hints, or else from closer by."""

from collections.abc import Callable
from dataclasses import replace

from plotlift.model.hints import Hints
from plotlift.model.status import reasons
from plotlift.stages.trust.findings import Verdict

DOUBTS_A_CURVE = 2  # a lost curve leaves its ink and its legend entry; with more doubts, more is wrong than that
CLOSER, BETTER = 1.25, 0.9  # a magnification, and the share of the misfit that a reading at it may leave
MOST_PANELS, MOST_PIXELS = 4, 500_000  # of all plot areas together; larger ones are slow, and show no more closer by
MENDED = 0.35  # of the first misfit; a second reading that leaves more is as often worse as better


def best_of_two(attempt: Callable[[Hints, float], Verdict], hints: Hints, from_pixels: bool = True) -> Verdict:
    """`attempt` takes hints and a magnification."""
    first = attempt(hints, 1.0)
    guesses = tuple(finding.hint for finding in first.findings if finding.hint and finding.weight >= 1)
    if guesses and len(reasons(first.reading)) <= DOUBTS_A_CURVE * len(guesses):
        second = attempt(replace(hints, series=guesses + hints.series), 1.0)  # a person's hints come last, and prevail
        return second if second.misfit < MENDED * first.misfit else first
    if from_pixels and _may_show_closer(first):
        second = attempt(hints, CLOSER)
        return second if second.misfit < BETTER * first.misfit else first
    return first


def _may_show_closer(verdict: Verdict) -> bool:
    """Only doubts about the ink of lines and markers can change."""
    plots = verdict.reading.plots
    has_bars = any(series.kind == "bars" for plot in plots for series in plot.series)
    is_inked = any(finding.weight >= 1 and not finding.is_hunch for finding in verdict.findings)
    is_small = 0 < len(plots) <= MOST_PANELS and sum(plot.panel.box.area for plot in plots) < MOST_PIXELS
    return is_inked and is_small and not has_bars
