"""Every place of a plot area at which some series may have a marker, seen or covered."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from plotlift.stages.series.prompted.view import Drawn, Floats, Map, View, peaks

SURE, GLIMPSE = 0.3, 0.04  # probabilities
APART = 2.2  # pixels between two places, and between two columns of them
MOST_COLUMNS, MOST_PLACES = 80, 20_000


@dataclass(frozen=True)
class Places:
    points: Floats  # by increasing x
    own: Floats  # by drawing and place: where that drawing has its peak, or else the place itself
    peak: Map  # likewise: the height of that peak, or 0


def find_places(view: View, drawings: Sequence[Drawn], lines: Sequence[list[Floats]]) -> Places:
    """The peaks of every map; and where a series' line crosses a column in which others have their markers."""
    found = [peaks(drawn.point, GLIMPSE) for drawn in drawings]
    cells, heights = peaks(view.shared["point"], SURE / 2)
    points = np.vstack([*(own for own, _ in found), 2 * cells])
    strength = np.concatenate([*(own for _, own in found), heights * GLIMPSE])  # a cell is a rough place
    columns = points[strength > SURE, :1]
    columns = np.sort(columns[strongest_apart(columns, strength[strength > SURE]), 0])
    crossings = [_crossings(own[0], columns) for own in lines if own and len(columns) <= MOST_COLUMNS]
    points = np.vstack([points, *crossings])
    points = points[strongest_apart(points, np.pad(strength, (0, len(points) - len(strength))))[:MOST_PLACES]]
    points = points[np.argsort(points[:, 0], kind="stable")]
    own, peak = np.tile(points, (len(drawings), 1, 1)), np.zeros((len(drawings), len(points)), np.float32)
    for index, (at, height) in enumerate(found):
        gaps, nearest = KDTree(at).query(points)
        is_near = gaps <= APART
        own[index, is_near], peak[index, is_near] = at[nearest[is_near]], height[nearest[is_near]]
    return Places(points, own, peak)


def strongest_apart(points: Floats, strength: Floats) -> NDArray[np.intp]:
    """Those with no stronger one beside them, the strongest first."""
    order = np.argsort(-strength, kind="stable")
    is_kept = np.ones(len(order), bool)
    pairs = KDTree(points[order]).query_pairs(APART, output_type="ndarray")
    for stronger, weaker in pairs[np.argsort(pairs[:, 0])].tolist():
        if is_kept[stronger]:
            is_kept[weaker] = False
    return order[is_kept]


def _crossings(line: Floats, columns: Floats) -> Floats:
    x, y = line[np.argsort(line[:, 0], kind="stable")].T
    columns = columns[(columns > x[0] - 2 * APART) & (columns < x[-1] + 2 * APART)]
    return np.column_stack([columns, np.interp(columns, x, y)])
