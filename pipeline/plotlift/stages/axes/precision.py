"""The exact line through an axis's ticks, of which some may have been paired with the wrong mark."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from plotlift.stages.axes.fit import Floats, straight_line

ON_LINE = 0.9  # pixels; a renderer moves a mark by up to half of one
MAX_PAIRS = 8  # ticks, evenly chosen, through which lines are tried
LABEL_MISS = 0.25  # text heights by which a label's middle differs from its neighbours'
MOST_DRIFT = 0.8  # text heights between the labels and their marks, from one end of an axis to the other
MIN_MINORS = 5  # fewer marks show no pattern
STRETCHES = np.linspace(0.98, 1.02, 9)  # of a log scale by its labels, over that by its minor ticks
SHORTEST_DECADE = 40  # pixels; closer minor ticks fit any scale
CLEARLY_MORE = 0.3  # share of the marks
MAJORITY, MOST = 0.6, 0.85  # shares of the ticks


@dataclass(frozen=True, slots=True, eq=False)
class Line:
    """pixel = origin + slope * value, and how far each tick that it rests on lies from it."""

    origin: float
    slope: float
    misses: Floats

    @property
    def scatter(self) -> float:
        return float(np.sqrt((self.misses**2).sum() / max(len(self.misses) - 2, 1)))


def line_through_marks(values: Floats, places: Floats, labels: Floats, marks: Floats, height: float) -> Line | None:
    """`places` are the marks paired with `labels`, and `marks` are all. None if the labels are the better guide."""
    line = robust_line(values, places)
    if line.misses.max() < ON_LINE:
        return line
    hits = _best_hits(values, places, labels, marks, height)
    found = ~np.isnan(hits)
    is_weak = found.mean() < MOST or np.ptp((labels - hits)[found]) > MOST_DRIFT * height  # dots fit any step
    if is_weak and 2 * robust_line(values, labels).scatter < line.scatter:
        return None
    return robust_line(values[found], hits[found]) if found.mean() >= MAJORITY and np.ptp(values[found]) else line


def _best_hits(values: Floats, places: Floats, labels: Floats, marks: Floats, height: float) -> Floats:
    """Each tick's mark, or NaN, on the line through two that meets most marks and keeps step with the labels."""
    chosen = np.unique(np.linspace(0, len(values) - 1, MAX_PAIRS).round().astype(int))
    first, second = (chosen[each] for each in np.triu_indices(len(chosen), 1))
    first, second = first[values[first] != values[second]], second[values[first] != values[second]]
    slopes = (places[second] - places[first]) / (values[second] - values[first])
    expected = places[first, None] + slopes[:, None] * (values - values[first, None])
    nearest = marks[np.abs(expected[..., None] - marks).argmin(axis=2)]
    on_mark = np.abs(nearest - expected) < 1.3 * ON_LINE
    offsets = (labels - expected) / (LABEL_MISS * height)
    strays = np.minimum(np.abs(offsets - np.median(offsets, axis=1, keepdims=True)), 1) + 0.1 * np.minimum(
        np.abs(offsets), 2
    )
    best = (on_mark - 0.5 * strays).sum(axis=1).argmax()
    return np.asarray(np.where(on_mark[best], nearest[best], np.nan))


def robust_line(values: Floats, places: Floats) -> Line:
    """Least squares, without the ticks that a stray mark or a slight misreading puts off the line."""
    kept = np.ones(len(values), bool)
    while kept.sum() > 3:
        rest = kept.copy()
        worst = int(np.argmax(np.where(kept, _misses(values, places, kept), -1)))
        rest[worst] = False
        if np.ptp(values[rest]) == 0:
            break
        misses = _misses(values, places, rest)
        if misses[worst] < max(4 * misses[rest].mean(), 1.0):
            break
        kept = rest
    return Line(*straight_line(values[kept], places[kept]), _misses(values, places, kept)[kept])


def _misses(values: Floats, places: Floats, kept: NDArray[np.bool_]) -> Floats:
    origin, slope = straight_line(values[kept], places[kept])
    return np.abs(origin + slope * values - places)


def decade_length(marks: Floats, at: float, extent: tuple[float, float], rising: int) -> float | None:
    """Pixels from a power of ten to the next, if nearly all marks are the minor ticks of some log scale."""
    offsets = (marks[(marks > extent[0] + 2) & (marks < extent[1] - 2)] - at) * rising
    if len(offsets) < MIN_MINORS:
        return None
    minors = np.log10(np.r_[2:10, 10:100:10] / 10)
    low, high = sorted((end - at) * rising for end in extent)
    for far in offsets[np.argsort(-np.abs(offsets))[:2]]:  # the furthest may be a curve that meets the axis
        for length in far / minors[minors * far > 0]:
            expected = length * minors[(length * minors > low + 3) & (length * minors < high - 3)]
            met = (np.abs(offsets[:, None] - length * minors).min(axis=1) < 1.5 * ON_LINE).sum()
            if met >= max(MOST * len(offsets), len(expected), MIN_MINORS):
                return float(length * rising)
    return None


def line_through_minors(line: Line, by_labels: Line, marks: Floats, height: float) -> Line:
    """The labels of a log axis may have been paired with minor ticks. Another line then meets far more marks."""
    if len(marks) < 2 * MIN_MINORS or abs(line.slope) < SHORTEST_DECADE:
        return line
    shifts, stretches = np.meshgrid(np.arange(-MOST_DRIFT * height, MOST_DRIFT * height, ON_LINE / 2), STRETCHES)
    middle = marks.mean()
    tried = (
        (marks - middle) * stretches.reshape(-1, 1) + middle + shifts.reshape(-1, 1) - by_labels.origin
    ) / by_labels.slope
    decades = np.vstack([(marks - line.origin) / line.slope, tried])
    nearest = np.floor(decades) + np.log10(np.rint(10 ** (decades % 1)))
    misses = np.abs((decades - nearest) * line.slope)
    hits = misses < ON_LINE
    best = int((hits * (2 - misses)).sum(axis=1).argmax())
    if hits[best].mean() < max(MAJORITY, hits[0].mean() + CLEARLY_MORE):
        return line
    return robust_line(nearest[best, hits[best]], marks[hits[best]])
