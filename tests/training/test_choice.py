from types import SimpleNamespace

import numpy as np

from plotlift.model.series import Series, Style
from training.choice.examples import _parts


def shape(rows, _panel=None):
    return SimpleNamespace(points=rows)


def match(truth, found, *_):
    shared = len({*map(tuple, truth.points)} & {*map(tuple, found.points)})
    return SimpleNamespace(f1=2 * shared / (len(truth.points) + len(found.points)))


def test_a_colour_need_hold_only_the_categories_that_no_other_colour_has():
    rows = np.array([(0, 0.3), (1, 0.5), (2, 0.9), (3, 0.2)])
    colours = (200, 0, 0), (0, 0, 200), (0, 200, 0)
    offers = SimpleNamespace(series=[Series("bars", (), Style(colour)) for colour in colours])
    found = {0: shape(rows[:1]), 1: shape(rows[1:3]), 2: shape(np.array([(3, 0.7)]))}
    parts = _parts(SimpleNamespace(Shape=shape, match=match), {}, rows, found, offers, 0.01)
    assert {index: part.points[:, 0].tolist() for index, part in parts.items()} == {0: [0, 3], 1: [1, 2, 3]}
