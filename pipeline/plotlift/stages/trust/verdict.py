"""From the model's chances to a status, and to the findings that are given as its reasons."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit

from plotlift.model.doubt import Doubt
from plotlift.model.reading import Reading
from plotlift.model.series import Series
from plotlift.model.status import reasons
from plotlift.stages.trust.evidence import Evidence, largest
from plotlift.stages.trust.findings import CERTAIN, Finding
from plotlift.stages.trust.ink import Floats
from plotlift.stages.trust.weighing import Model, rarities_of, series_features

UNLIKELY = 0.5  # a series with less confidence needs review, whatever its figure's
MOST_REASONS = 2  # measures, for one series or for the figure
WORTH_SAYING = 0.4  # of the weight of the first reason
ALIKE = 0.8  # of the largest finding of a measure: others as large are given with it
DIGITS = 3
NO_FINDING = Doubt("figures like this one are often misread")

Ranks = Mapping[Finding, int]  # the findings that are reasons, each with its place in their order


def judged(reading: Reading, evidence: Evidence, model: Model, line: float) -> Reading:
    """The doubts of earlier stages stand, and so do certain findings: no confidence makes such a figure `ok`."""
    series = rarities_of(model.settings.rarities, evidence.of_series())
    (figure,) = rarities_of(model.settings.rarities, [evidence.of_figure()])
    odds, whole = model.odds(series, figure)
    is_doubtful, findings = expit(whole) < line, evidence.all()
    heaviest = _heaviest(findings, _figure_weights(model, series, figure), model) if is_doubtful else []
    given = _ranks([*(finding for finding in findings if finding.measure == CERTAIN), *heaviest])
    rows = zip(series, expit(odds).tolist(), strict=True)

    def judged_series(each: Series, own: list[Finding], shared: list[Finding]) -> Series:
        (rarities, chance), doubts = next(rows), _with(each.doubts, own, given)
        if not doubts and chance < (line if is_doubtful else UNLIKELY):
            own = _heaviest([*own, *shared], _series_weights(model, rarities), model)
            doubts = _with((), own, _ranks(own))
        return replace(each, doubts=doubts, confidence=round(chance, DIGITS))

    plots = tuple(
        replace(
            plot,
            series=tuple(judged_series(*each, shared) for each in zip(plot.series, by_series, strict=True)),
            doubts=_with(plot.doubts, shared, given),
        )
        for plot, shared, by_series in zip(reading.plots, evidence.by_plot, evidence.by_series, strict=True)
    )
    doubts = _with(reading.doubts, evidence.overall, given) + (NO_FINDING,) * bool(is_doubtful and not heaviest)
    confidence = round(float(expit(whole)), DIGITS)
    reading = replace(reading, plots=plots, status="review", doubts=doubts, confidence=confidence)
    return reading if reasons(reading) else replace(reading, status="ok")


def _ranks(findings: Iterable[Finding]) -> Ranks:
    return {finding: rank for rank, finding in enumerate(findings)}


def _with(doubts: tuple[Doubt, ...], findings: Iterable[Finding], ranks: Ranks) -> tuple[Doubt, ...]:
    """With those of these findings that are reasons, unless they say what is said already."""
    new = {each.text: each for each in sorted((each for each in findings if each in ranks), key=ranks.__getitem__)}
    said = {doubt.text for doubt in doubts}
    return (*doubts, *(Doubt(text, finding.box) for text, finding in new.items() if text not in said))


def _series_weights(model: Model, rarities: Floats) -> Floats:
    """For each measure, how much the log odds would rise if it had found nothing."""
    odds = model.series_trees(series_features(rarities * (1 - np.eye(len(rarities) + 1, len(rarities)))))
    return np.asarray(odds[:-1] - odds[-1])


def _figure_weights(model: Model, series: Floats, figure: Floats) -> Floats:
    """The same for the figure."""
    weights, whole = np.zeros(len(figure)), model.odds(series, figure)[1]
    for column in figure.nonzero()[0]:
        others = np.arange(len(figure)) != column
        weights[column] = model.odds(series * others, figure * others)[1] - whole
    return weights


def _heaviest(findings: Sequence[Finding], weights: Floats, model: Model) -> list[Finding]:
    """The largest findings of the measures that weigh most, in that order. There is one, if anything was found."""
    sizes = largest(findings)
    weight = dict.fromkeys(sizes, 0.0) | dict(zip(model.settings.rarities, weights, strict=True))
    ranked = sorted(sizes, key=lambda measure: -weight[measure])[:MOST_REASONS]
    told = ranked[:1] + [measure for measure in ranked[1:] if weight[measure] > WORTH_SAYING * weight[ranked[0]]]
    return [f for measure in told for f in findings if f.measure == measure and f.size >= ALIKE * sizes[measure]]
