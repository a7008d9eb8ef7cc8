"""Where a box's whiskers end."""

import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.runs import runs
from plotlift.stages.series.bars.canvas import Area
from plotlift.stages.series.boxes.outlines import EDGE, Outline, thin

LONGEST_GAP = 1.2  # text heights between the dashes of a whisker
DASHED = 0.25  # the least share of a whisker that is inked
SHORTEST_CAP = 0.1  # of the box's width, on each side of the stem


def find_whiskers(area: Area, box: Outline) -> tuple[float | None, float | None]:
    """The rows of the end above it and of the end below."""
    stem, cap = _signs(area, box)
    above, below = int(box.top - box.stroke / 2 - 0.5), int(box.bottom + box.stroke / 2 + 1.5)
    up = _length(stem[: max(above, 0)][::-1], cap[: max(above, 0)][::-1], area)
    down = _length(stem[below:], cap[below:], area)
    return None if up is None else above - up, None if down is None else below + down


def _signs(area: Area, box: Outline) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """For each row, the ink on the box's middle line; and that of a cap, which lies on both sides and ends there."""
    middle, aside, last = int(box.middle), max(int(box.stroke / 2 + 2), 2), area.strength.shape[1] - 1

    def ink(first: float, count: int) -> NDArray[np.float32]:
        return np.asarray(area.strength[:, np.arange(int(first), int(first) + count).clip(0, last)], np.float32)

    arm, beyond = max(int(SHORTEST_CAP * box.width) - aside, 1), thin(area)
    cap = np.minimum(ink(middle - aside - arm + 1, arm).min(1), ink(middle + aside, arm).min(1))
    ruled = np.minimum(ink(box.left - beyond - 2, 3).max(1), ink(box.right + beyond, 3).max(1))
    return ink(middle - 1, 3).max(1), cap - ruled


def _length(stem: NDArray[np.float32], cap: NDArray[np.float32], area: Area) -> float | None:
    """To the first cap that the stem leads to, in dashes or not; with none, to the end of the unbroken stem."""
    gap = int(LONGEST_GAP * area.unit)
    if len(stem) < 2 or (full := stem[: gap + 1].max()) < 2 * EDGE:
        return None
    is_inked = stem > 0.4 * np.median(stem[: 2 * gap][stem[: 2 * gap] > full / 4])
    reach = next((first for first, last in runs(~is_inked) if last - first > gap), len(stem))
    for first, last in runs(cap[: reach + 1] > max(full / 3, EDGE)):
        is_line = last - first <= thin(area) + 2 and (first > 0 or last > 1)
        if is_line and (first < 3 or is_inked[:first].mean() > DASHED):
            return float(np.average(np.arange(first, last) + 0.5, weights=cap[first:last]))
    unbroken = int(np.append(is_inked, False).argmin())
    # An outlier on the stem's end is wider than the stem.
    blots = [first for first, last in runs(cap[:unbroken] > full / 2) if last >= unbroken - 2 and first > 1]
    return float(min([unbroken, *blots])) if unbroken > 1 else None
