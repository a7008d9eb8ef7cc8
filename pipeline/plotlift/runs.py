"""Stretches of set flags."""

import numpy as np
from numpy.typing import NDArray


def runs(flags: NDArray[np.bool_], origin: int = 0) -> list[tuple[int, int]]:
    """Start and end of each stretch of true values."""
    padded = np.zeros(len(flags) + 2, bool)
    padded[1:-1] = flags
    edges = ((padded[1:] != padded[:-1]).nonzero()[0] + origin).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
