from dataclasses import replace

import numpy as np
import pytest

from plotlift.model.series import Mark, Series
from plotlift.stages.series.choice.comparison import rival_pairs, settled
from plotlift.stages.series.choice.selection import Offers, choice_of, select


def offers(*series, overlap=0.0):
    count = len(series)
    overlaps = np.where(np.eye(count), 1, overlap)
    return Offers(
        list(series), [True] * count, [0] * count, overlaps, np.zeros((count, 1)), np.zeros((count, count, 2))
    )


def points(name=""):
    return Series("points", (Mark(0, 0),), name=name)


def test_of_two_readings_of_one_series_the_likelier_is_kept():
    sameness = np.array([[1, 0.9, 0.1], [0.9, 1, 0.1], [0.1, 0.1, 1]])
    assert select(offers(points(), points(), points()), np.array([0.65, 0.9, 0.7]), sameness) == [1, 2]


def test_a_weak_candidate_is_kept_only_for_a_name_that_has_no_series_yet():
    weak = offers(points(), points("a"), points("a"))
    assert select(weak, np.array([0.28, 0.25, 0.2]), np.eye(3)) == [1]


def test_a_lead_over_a_rival_outweighs_a_small_difference_in_chance():
    chances, sameness = np.array([0.9, 0.85, 0.6]), np.array([[1, 1, 0], [1, 1, 0], [0, 0, 1]])
    pairs = rival_pairs(chances, sameness)
    assert np.transpose(pairs).tolist() == [[0, 1], [1, 0]]
    first, second, lone = settled(chances, sameness, pairs, np.array([-0.1, 0.1]))
    assert (second - first, lone) == pytest.approx((0.1, 0.6))


def test_a_kept_candidate_is_told_of_its_rival_and_of_one_that_lies_elsewhere():
    overlaps = np.array([[1, 0.6, 0], [0.9, 1, 0], [0, 0, 1]])
    choice = choice_of(replace(offers(*[points()] * 3), overlaps=overlaps), np.array([0.9, 0.7, 0.3]), 0, [0])
    assert (choice.chance, choice.margin, choice.agreement, choice.passed_over) == (0.9, 0.2, 0.6, 0.3)


@pytest.mark.parametrize(("second", "kept"), [(0.4, [1, 2]), (0.13, [0])])
def test_a_candidate_that_holds_two_series_gives_way_if_they_are_worth_more(second, kept):
    sameness = np.array([[1, 1, 0.8], [1, 1, 0], [0.8, 0, 1]])
    assert select(offers(points("a"), points("a"), points("b")), np.array([0.7, 0.55, second]), sameness) == kept
