from dataclasses import replace

import numpy as np
import pytest

from pixel_charts import Chart
from plotlift.model.series import Mark, Plot, Series
from plotlift.networks import open_network
from plotlift.stages.series.choice import gather_candidates, offers_of
from plotlift.stages.series.choice.selection import Offers, choice_of, select
from plotlift.stages.series.prompted.view import View


def offers(*series):
    count = len(series)
    return Offers(list(series), [0] * count, np.eye(count), np.zeros((count, 1)), np.zeros((count, count, 1)))


def points(name=""):
    return Series("points", (Mark(0, 0),), name=name)


def test_of_two_readings_of_one_series_the_likelier_is_kept():
    sameness = np.array([[1, 0.9, 0.1], [0.9, 1, 0.1], [0.1, 0.1, 1]])
    assert select(offers(points(), points(), points()), np.array([0.65, 0.9, 0.7]), sameness) == [1, 2]


def test_a_weak_candidate_is_kept_only_for_a_name_that_has_no_series_yet():
    weak = offers(points(), points("a"), points("a"))
    assert select(weak, np.array([0.28, 0.25, 0.2]), np.eye(3)) == [1]


def test_a_kept_candidate_is_told_of_its_rival_and_of_one_that_lies_elsewhere():
    overlaps = np.array([[1, 0.6, 0], [0.9, 1, 0], [0, 0, 1]])
    choice = choice_of(replace(offers(*[points()] * 3), overlaps=overlaps), np.array([0.9, 0.7, 0.3]), 0, [0])
    assert (choice.chance, choice.margin, choice.agreement, choice.passed_over) == (0.9, 0.2, 0.6, 0.3)


def test_the_order_of_the_candidates_does_not_change_their_chances():
    chart, x = Chart(), np.arange(1, 10)
    chart.axes.plot(x, x**0.8, "o-", x, 9 - x / 2, "s--")
    view = View.of(chart.scene())
    candidates, drawings = gather_candidates(view, Plot(view.scene.panel))
    both = (offers_of(view, order, drawings) for order in (candidates, candidates[::-1]))
    forward, backward = (open_network("choice").run(each.evidence, each.pairs)[0] for each in both)
    assert np.ptp(forward) > 0.3
    assert forward == pytest.approx(backward[::-1], abs=1e-4)


def test_bars_in_other_places_are_kept_and_the_same_bars_are_not():
    bars = offers(*[Series("bars", (Mark(0, 0),))] * 3)
    overlaps = np.array([[1, 0, 0.3], [0, 1, 0], [1, 0, 1]])
    sameness = np.array([[1, 0.9, 0.1], [0.9, 1, 0], [0.1, 0, 1]])
    assert select(replace(bars, overlaps=overlaps), np.array([0.9, 0.6, 0.8]), sameness) == [0, 1]


@pytest.mark.parametrize(("rival", "winner"), [("bars", 0), ("points", 1)])
def test_measured_bars_win_a_near_tie_only_with_other_bars(rival, winner):
    both = replace(offers(replace(points(), kind="bars"), replace(points(), kind=rival)), sources=[-1, 0])
    assert select(replace(both, overlaps=np.ones((2, 2))), np.array([0.58, 0.62]), np.ones((2, 2))) == [winner]
