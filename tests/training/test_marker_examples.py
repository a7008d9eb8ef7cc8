import numpy as np

from training.markers.examples import _paired


def test_a_true_marker_counts_for_its_nearest_place_alone():
    places = np.array([(0.6, 0), (0.1, 0), (5, 5), (9, 9)])
    assert _paired(places, np.array([(0.0, 0), (5.5, 5)])).tolist() == [False, True, True, False]
