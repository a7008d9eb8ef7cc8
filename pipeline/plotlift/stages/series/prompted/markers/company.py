"""How well each place fits in among the markers that are believed so far.

Series are mostly measured at the same x, once at each, and joined by straight lines.
"""

from collections.abc import Sequence

import cv2
import numpy as np
from cv2.typing import MatLike
from scipy.spatial import KDTree

from plotlift.arrays.planes import least
from plotlift.stages.series.prompted.markers.looks import FAR, Facts, best_other, size_of
from plotlift.stages.series.prompted.markers.places import APART, Places
from plotlift.stages.series.prompted.view import Drawn, Floats, View, dilated, sampled

LIKELY = 0.5
CHORD = np.linspace(0.15, 0.85, 8)[:, None]  # shares of the way between two markers


class Company:
    def __init__(self, view: View, drawings: Sequence[Drawn], places: Places) -> None:
        self._places, self._sizes = places, [size_of(drawn) for drawn in drawings]
        self._lines = [cv2.convertScaleAbs(drawn.near_line, alpha=255) for drawn in drawings]
        x = places.points[:, 0]
        self._firsts, self._stops = x.searchsorted(x - APART), x.searchsorted(x + APART, "right")
        self._ink = cv2.dilate(255 - least(view.pixels), np.ones((3, 3), np.uint8))
        self._any_line = cv2.convertScaleAbs(dilated(view.shared["line"]), alpha=255)

    def facts(self, chances: Floats) -> Facts:
        sums = np.pad(chances.cumsum(1), ((0, 0), (1, 0)))
        columns = sums[:, self._stops] - sums[:, self._firsts]
        counts = chances.sum(1, keepdims=True)
        votes, voters = columns.clip(max=1) * (counts > 2), (counts > 2).sum() - (counts > 2)
        common = np.where(voters > 0, (votes.sum(0) - votes) / voters.clip(1), -1)
        facts = {
            "chance": chances,
            "rival chance": best_other(chances),
            "all rivals": chances.sum(0) - chances,
            "count": counts,
            "fewer": (counts + 1) / (best_other(counts) + 1),
            "in column": columns - chances,
            "common": common,
        }
        for name in ("in column", "common", "rival chance"):
            facts[f"usual {name}"] = (facts[name] * chances).sum(1, keepdims=True) / (counts + 0.1)
        own = [self._of_series(index, chances) for index in range(len(chances))]
        return facts | {
            name: np.array([np.broadcast_to(each[name], chances.shape[1]) for each in own]) for name in own[0]
        }

    def _of_series(self, index: int, chances: Floats) -> Facts:
        size, points = self._sizes[index], self._places.own[index]
        sure = np.flatnonzero(chances[index] >= min(LIKELY, chances[index].max()))
        ranks = np.array([sure.searchsorted(self._firsts) - 1, sure.searchsorted(self._stops)])
        has = (ranks >= 0) & (ranks < len(sure))
        before, after = neighbours = points[sure[ranks.clip(0, len(sure) - 1)]]
        step = np.median(np.diff(points[sure, 0]).clip(1)) if len(sure) > 1 else FAR
        gaps = np.where(has, np.abs(neighbours - points)[..., 0] / step, -1)
        # Past an end of the series, its course is that of the two nearest markers.
        pair = np.where(has.all(0), ranks, ranks + np.where(has[0], -1, 1)).clip(0, len(sure) - 1)
        first, second = points[sure[pair]]
        run, rise = (second - first).T
        astray = np.abs(points[:, 1] - first[:, 1] - (points[:, 0] - first[:, 0]) * rise / run.clip(1))
        facts = {
            "near gap": gaps.min(0),
            "far gap": gaps.max(0),
            "uneven": np.abs(gaps - gaps.round()).max(0),
            "step": step / size,
            "astray": astray,
            "more astray": astray / (np.median(astray[sure]) + 1),
            "usual astray": np.median(astray[sure]),
        }
        others = np.flatnonzero(best_other(chances)[index] > LIKELY)
        for name, some in (("own", sure), ("other", others)):
            nearest, next_nearest = KDTree(points[some]).query(points, 2)[0].T
            facts[f"from {name}"] = np.where(nearest > 0, nearest, next_nearest).clip(max=FAR) / size
        maps = {"own": (self._lines[index], 1), "any": (self._any_line, 2), "ink": (self._ink, 1)}
        for name, (odds, cell) in maps.items():
            chords = _along(odds, cell, neighbours, points)
            worse, better = np.where(has, chords, np.inf).min(0).clip(max=255), np.where(has, chords, -1).max(0)
            usual = np.median(worse[sure])
            facts |= {
                f"worse {name} chord": worse,
                f"better {name} chord": better,
                f"usual {name} chord": usual,
                f"{name} chord's share": worse / (usual + 5),
                f"{name} chord's gain": np.where(has.all(0), chords.mean(0) - _along(odds, cell, before, after), 0),
            }
        return facts


def _along(odds: MatLike, cell: int, starts: Floats, ends: Floats) -> Floats:
    return np.asarray(sampled(odds, starts[..., None, :] * (1 - CHORD) + ends[..., None, :] * CHORD, cell).mean(-1))
