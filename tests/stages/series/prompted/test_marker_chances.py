import numpy as np

from plotlift.stages.series.prompted.markers import likeliest
from plotlift.stages.series.prompted.markers.places import strongest_apart


def test_a_doubtful_marker_is_kept_only_in_a_doubtful_series():
    chances = np.array([[0.95, 0.95, 0.95, 0.95, 0.3], [0.3, 0.3, 0.3, 0.3, 0.05]])
    assert likeliest(chances).tolist() == [[True] * 4 + [False]] * 2


def test_a_series_of_mere_glimpses_has_no_marker():
    assert not likeliest(np.full((1, 50), 0.1)).any()


def test_a_place_that_gave_way_displaces_no_other():
    row = np.array([(0.0, 0), (2, 0), (4, 0), (20, 0)])
    assert strongest_apart(row, np.array([0.9, 0.8, 0.7, 1.0])).tolist() == [3, 0, 2]
