from dataclasses import replace

import numpy as np

from plotlift.model.series import Mark, Series
from plotlift.stages.series.choice.selection import Offers, choice_of, select


def offers(*series, overlap=0.0):
    count = len(series)
    overlaps = np.where(np.eye(count), 1, overlap)
    return Offers(list(series), [True] * count, [0] * count, overlaps, np.zeros((count, 1)))


def points(name=""):
    return Series("points", (Mark(0, 0),), name=name)


def test_of_two_readings_of_one_series_the_likelier_is_kept():
    sameness = np.array([[1, 0.9, 0.1], [0.9, 1, 0.1], [0.1, 0.1, 1]])
    assert select(offers(points(), points(), points()), np.array([0.65, 0.9, 0.7]), sameness) == [1, 2]


def test_a_weak_candidate_is_kept_only_for_a_name_that_has_no_series_yet():
    weak = offers(points(), points("a"), points("a"))
    assert select(weak, np.array([0.28, 0.25, 0.2]), np.eye(3)) == [1]


def test_the_rules_keep_a_series_unless_the_network_is_far_better_or_has_more_markers():
    def chosen(overlap, chances):
        both = replace(offers(points("a"), points("a"), overlap=overlap), by_network=[False, True])
        return select(both, np.array(chances), np.ones((2, 2)))

    assert chosen(1, [0.75, 0.9]) == [0]
    assert chosen(1, [0.6, 0.9]) == chosen([[1, 1], [0.9, 1]], [0.78, 0.9]) == [1]


def test_a_kept_candidate_is_told_of_its_rival_and_of_one_that_lies_elsewhere():
    overlaps = np.array([[1, 0.6, 0], [0.9, 1, 0], [0, 0, 1]])
    choice = choice_of(replace(offers(*[points()] * 3), overlaps=overlaps), np.array([0.9, 0.7, 0.3]), 0, [0])
    assert (choice.chance, choice.margin, choice.agreement, choice.passed_over) == (0.9, 0.2, 0.6, 0.3)
