"""From findings to a status and its reasons, with a stand-in for the trees."""

from dataclasses import replace

import pytest
from scipy.special import expit

from plotlift.model.doubt import Doubt
from plotlift.model.status import reasons, series_reasons
from plotlift.stages.trust.evidence import Evidence
from plotlift.stages.trust.findings import CERTAIN, Finding
from plotlift.stages.trust.verdict import judged
from plotlift.stages.trust.weighing import Model, Settings
from readings import plot_of, record_of, series_at

ONE, OTHER = series_at((200, 100)), series_at((300, 200))
KNOTS = dict.fromkeys(("ink", "name", "scale"), ([0.0, 10.0], [0.0, 10.0]))
PLAIN = 5  # the log odds with no finding; each takes its size from that


def stand_in(rows):
    return PLAIN - rows[:, : len(KNOTS)].sum(axis=1)


def judge(one=(), other=(), panel=(), figure=(), series=(ONE, OTHER), figure_trees=stand_in):
    """Each finding is given as (measure, size), and its sentence is the measure's name."""

    def made(pairs):
        return [Finding(measure, size, measure) for measure, size in pairs]

    evidence = Evidence(made(figure), [made(panel)], [[made(one), made(other)]])
    model = Model(Settings(KNOTS, {}, {}), stand_in, figure_trees)
    return judged(record_of(plot_of(*series)).reading, evidence, model, 0.9)


def by_series(reading):
    return [series_reasons(reading, 1, series) for series in reading.plots[0].series]


def test_a_slight_finding_lowers_the_confidence_and_is_no_reason():
    reading = judge(one=[("ink", 1)])
    assert (reading.status, reasons(reading)) == ("ok", [])
    confidences = [reading.confidence, *(series.confidence for series in reading.plots[0].series)]
    assert confidences == pytest.approx(expit([4, 4, 5]), abs=0.001)


def test_the_heaviest_findings_are_the_reasons_and_touch_only_their_series():
    reading = judge(one=[("scale", 0.5), ("name", 2), ("ink", 3)])
    assert by_series(reading) == [["panel 1: ink", "panel 1: name"], []]


def test_a_finding_about_the_figure_touches_every_series():
    assert by_series(judge(figure=[("scale", 4)])) == [["scale"], ["scale"]]


def test_an_unlikely_series_keeps_a_likely_figure_in_review():
    reading = judge(other=[("ink", 6)], figure_trees=lambda rows: rows[:, 0] * 0 + PLAIN)
    assert reading.confidence > 0.9 and by_series(reading) == [[], ["panel 1: ink"]]


@pytest.mark.parametrize("case", [{"panel": [(CERTAIN, 1)]}, {"series": (replace(ONE, doubts=(Doubt("a"),)), OTHER)}])
def test_no_confidence_lifts_a_certain_finding_or_a_reader_s_doubt(case):
    reading = judge(**case)
    assert reading.confidence > 0.9 and reading.status == "review" and len(reasons(reading)) == 1


def test_a_measure_that_the_model_has_not_learned_counts_for_nothing():
    assert judge(one=[("new", 9)]).status == "ok"


def test_a_figure_below_the_line_has_a_reason_even_with_no_finding():
    reading = judge(figure_trees=lambda rows: rows[:, 0] * 0)
    assert (reading.status, reasons(reading)) == ("review", ["figures like this one are often misread"])
