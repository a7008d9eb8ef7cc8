from itertools import pairwise, product

import numpy as np
import pytest

from plotlift.stages.series.pixels.places import Places, has_near
from plotlift.stages.series.pixels.routes import along_ink, best_route


def gain_of(across, upright, start, turns):
    gain = 0
    for column, (entered, left) in enumerate(pairwise(turns), start):
        passed = upright[column, entered + 1 : left + 1] if left > entered else upright[column, left:entered]
        gain += across[column, entered] + passed.sum()
    return gain


@pytest.mark.parametrize("seed", range(12))
def test_no_route_gains_more_than_the_best(seed):
    width, height = 4, 1 + seed % 4
    across, upright = np.random.default_rng(seed).normal(-0.3, 1, (2, width, height)).astype(np.float32)
    gain, start, turns = best_route(across, upright)
    every = (
        gain_of(across, upright, first, rows)
        for first in range(width)
        for length in range(1, width - first + 1)
        for rows in product(range(height), repeat=length + 1)
    )
    assert gain == pytest.approx(max(every), abs=1e-3)
    assert gain == pytest.approx(gain_of(across, upright, start, turns), abs=1e-3)


def test_a_route_takes_the_ink_that_touches_it():
    columns, rows = np.array([(3, 9), (3, 10), (3, 12), (4, 30), (5, 11), (6, 10)]).T
    route = along_ink(3, np.full(4, 10), columns, rows, np.full(6, 0.5))
    assert route.column.tolist() == [3, 4, 5]
    assert route.own.tolist() == [0.5, 0, 0.5]
    assert route.centre == pytest.approx([10, 10.5, 11.5])


def test_a_route_may_pass_no_ink():
    assert not along_ink(3, np.full(4, 10), np.array([9]), np.array([10]), np.ones(1)).own.any()


def test_nearness_is_that_of_the_closest_place():
    points, others = np.random.default_rng(0).uniform(0, 50, (2, 40, 2))
    apart = points[:, None] - others
    assert np.array_equal(Places(others).are_near(points, 4), np.linalg.norm(apart, axis=2).min(axis=1) < 4)
    assert np.array_equal(has_near(points[:, 0], others[:, 0], 0.5), np.abs(apart[..., 0]).min(axis=1) < 0.5)
