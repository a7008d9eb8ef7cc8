"""Which points lie near others."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from plotlift.stages.series.pixels.ink import Floats


class Places:
    def __init__(self, points: Floats) -> None:
        self._tree = KDTree(points, balanced_tree=False, compact_nodes=False)  # such a tree is built in half the time

    def are_near(self, points: Floats, reach: float) -> NDArray[np.bool_]:
        """Whether each point has a place within reach. A bounded search ends at once for the points far away."""
        return np.isfinite(self._tree.query(points, distance_upper_bound=reach)[0])


def has_near(x: Floats, others: Floats, reach: float) -> NDArray[np.bool_]:
    """The same along one axis."""
    ordered = np.sort(others)
    return np.asarray(ordered.searchsorted(x + reach) > ordered.searchsorted(x - reach, side="right"))
