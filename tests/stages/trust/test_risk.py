"""Slight findings add up within a series, and not across series."""

from plotlift.model.axes import Axis, Panel
from plotlift.model.geometry import Box
from plotlift.model.series import Mark, Plot, Series
from plotlift.stages.trust.findings import Finding
from plotlift.stages.trust.risk import doubted

ONE, OTHER = (Series("points", (Mark(x, 5),)) for x in (2, 7))
PLOT = Plot(Panel(Box(0, 0, 10, 10), Axis(), Axis()), (ONE, OTHER))


def doubts(*findings):
    """The panel's, and each series'."""
    plot = doubted(PLOT, [Finding(weight, text, series=series) for weight, text, series in findings])
    return [[doubt.text for doubt in each.doubts] for each in (plot, *plot.series)]


def test_slight_findings_in_one_series_are_a_doubt():
    assert doubts((0.1, "c", ONE), (0.8, "b", ONE), (0.9, "a", ONE)) == [[], ["a", "b"], []]


def test_slight_findings_in_two_series_are_none():
    assert doubts((0.9, "a", ONE), (0.8, "b", OTHER)) == [[], [], []]


def test_a_slight_finding_about_the_panel_adds_to_each_series():
    assert doubts((0.9, "a", None), (0.8, "b", OTHER)) == [[], [], ["a", "b"]]


def test_a_plain_finding_stands_alone():
    assert doubts((1, "a", ONE), (0.9, "b", ONE), (2, "c", None)) == [["c"], ["a"], []]


def test_a_good_fit_excuses_no_misfit():
    assert doubts((0.9, "a", ONE), (-0.9, "c", ONE), (0.8, "b", ONE)) == [[], ["a", "b"], []]
