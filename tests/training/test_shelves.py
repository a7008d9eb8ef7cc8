"""Figures reach the shelves once each, in one process, also when they come late."""

import numpy as np
import pytest

from training import shelves
from training.shelves import Share, Shelves

RNG = np.random.default_rng(0)


def _shelves(folder, numbers, share=(0, 1)):
    for number in numbers:
        (folder / f"g1-{number:06}.json").write_text(str(number))
    return Shelves(folder, lambda path: [int(path.read_text())], lambda number: number % 2, Share(*share))


def _drawn(source, is_odd):
    return {source.pick(RNG, is_odd) for _ in range(500)}


def test_shares_part_the_figures(tmp_path):
    parts = [_drawn(_shelves(tmp_path, range(60), (number, 2)), True) for number in range(2)]
    assert sorted([*parts[0], *parts[1]]) == list(range(1, 60, 2))


def test_a_folder_that_fills_is_listed_again(tmp_path, monkeypatch):
    monkeypatch.setattr(shelves, "RELIST", 0)
    source = _shelves(tmp_path, [2])
    assert _drawn(source, False) == {2}
    _shelves(tmp_path, [4])
    assert _drawn(source, False) == {2, 4}


def test_an_empty_shelf_is_an_error(tmp_path):
    with pytest.raises(ValueError, match="lacks"):
        _shelves(tmp_path, [2]).pick(RNG, True)


def test_a_shelf_holds_a_bounded_number(tmp_path, monkeypatch):
    monkeypatch.setattr(shelves, "MOST", 5)
    assert len(_drawn(_shelves(tmp_path, range(60)).filled(RNG), True)) == 5
