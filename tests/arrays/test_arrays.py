import cv2
import numpy as np
import pytest

from plotlift.arrays import planes
from plotlift.arrays.components import components
from plotlift.arrays.ranks import median, median_colour, percentile
from plotlift.arrays.runs import row_runs


@pytest.mark.parametrize("dtype", [np.uint8, np.int32, np.float32, float])
@pytest.mark.parametrize("axis", [None, 0, 1, -1])
def test_ranks_are_numpys(dtype, axis):
    values = np.random.default_rng(0).uniform(0, 255, (5, 8, 3)).astype(dtype)
    np.testing.assert_allclose(median(values, axis), np.median(values, axis), rtol=1e-6)
    for percent in (0, 5, 85, 100):
        np.testing.assert_allclose(percentile(values, percent, axis), np.percentile(values, percent, axis), rtol=1e-6)
    np.testing.assert_allclose(median_colour(values), np.median(values, axis=(0, 1)), rtol=1e-6)


def test_no_values_have_no_median():
    assert np.isnan(median([]))
    assert np.isnan(median_colour(np.zeros((0, 4, 3), np.uint8))).tolist() == [True] * 3


@pytest.mark.parametrize("shape", [(1, 1, 3), (4, 1, 3), (1, 4, 3), (6, 7, 3)])
def test_channels_reduce_as_in_numpy(shape):
    pixels = np.random.default_rng(1).integers(0, 256, shape, np.uint8)
    assert np.array_equal(planes.greatest(pixels), pixels.max(axis=2))
    assert np.array_equal(planes.least(pixels), pixels.min(axis=2))
    assert np.array_equal(planes.total(pixels.astype(int)), pixels.sum(axis=2))
    assert np.array_equal(planes.distance_from(pixels, (9, 200, 77)), np.abs(pixels - np.array([9, 200, 77])).max(2))


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (9, 1), (40, 51), (300, 251)])
def test_components_are_numbered_as_opencv_does_by_default(shape):
    mask = np.random.default_rng(2).random(shape) < 0.35
    _, labels, stats, centres = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    assert np.array_equal(components(mask).labels, labels)
    assert np.array_equal(components(mask).stats[1:], stats[1:])
    np.testing.assert_allclose(components(mask).centres[1:], centres[1:])


def test_a_large_empty_mask_has_only_its_background():
    assert len(components(np.zeros((300, 300), bool)).stats) == 1


def test_runs_stop_at_the_end_of_their_row():
    flags = np.array([[0, 1, 1], [1, 0, 1]], bool)
    assert np.transpose(row_runs(flags)).tolist() == [[0, 1, 3], [1, 0, 1], [1, 2, 3]]
    assert planes.counts(flags, 0).tolist() == [1, 1, 2]
