"""Pools findings into doubts. Several slight misfits in one series count as much as one that is plain."""

from collections.abc import Sequence
from dataclasses import replace

from plotlift.model.doubt import Doubt
from plotlift.model.series import Plot
from plotlift.stages.trust.findings import Finding

POWER = 3  # risk is the sum of the weights to this power: two findings of 0.8 make a doubt, or eight of 0.5


def doubted(plot: Plot, findings: Sequence[Finding]) -> Plot:
    """The plot with the doubts that these findings amount to: its own, and each series'."""
    shared = [finding for finding in findings if finding.series is None]
    plain = telling(shared)
    background = [] if plain else shared  # too slight to doubt the panel, but they add to each series' risk
    series = tuple(
        replace(each, doubts=each.doubts + telling([*background, *(f for f in findings if f.series is each)]))
        for each in plot.series
    )
    return replace(plot, series=series, doubts=plot.doubts + plain)


def telling(findings: Sequence[Finding]) -> tuple[Doubt, ...]:
    """Those that are reasons alone or, failing that, the fewest that are one together."""
    if plain := [finding for finding in findings if finding.weight >= 1]:
        return _doubts(plain)
    ranked, risk = sorted(findings, key=lambda finding: -finding.weight), 0.0
    for count, finding in enumerate(ranked, 1):
        risk += max(finding.weight, 0) ** POWER
        if risk >= 1:
            return _doubts(ranked[:count])
    return ()


def _doubts(findings: Sequence[Finding]) -> tuple[Doubt, ...]:
    return tuple(Doubt(finding.text, finding.box) for finding in findings)
