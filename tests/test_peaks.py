import numpy as np
import pytest
from scipy.signal import find_peaks

from plotlift.arrays.runs import spaced_peaks


@pytest.mark.parametrize("distance", [1, 4])
def test_spaced_peaks_are_scipys(distance):
    random = np.random.default_rng(0)
    for length in range(80):
        values = np.repeat(random.random(length), random.integers(1, 4, length))  # with plateaus
        assert spaced_peaks(values, distance).tolist() == find_peaks(values, distance=distance)[0].tolist()
