"""A bar's end, and the joints of a stacked bar, to a fraction of a pixel."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.planes import greatest
from plotlift.arrays.ranks import median, percentile
from plotlift.model.geometry import Box
from plotlift.model.picture import Pixels
from plotlift.stages.series.bars.canvas import FAINTEST
from plotlift.stages.series.bars.fills import SAME_FILL, Fill, fill_of, inside
from plotlift.stages.series.bars.layout import Standing

THICKEST_OUTLINE = 0.3  # text heights
JOINT_SHARE = 0.8  # of the width that a joint must cross; a label or an error bar's cap crosses less
MOST_JOINTS = 24  # more are stripes


@dataclass(frozen=True, slots=True, eq=False)
class Piece:
    """A whole bar, or one segment of a stack. Heights count from the canvas's row 0."""

    bar: Standing
    start: float
    end: float
    fill: Fill

    @property
    def length(self) -> float:
        return self.end - self.start

    @property
    def box(self) -> Box:
        return box_between(self.bar, self.start, self.end)


def box_between(bar: Standing, start: float, end: float) -> Box:
    return Box.around([bar.canvas.to_picture(bar.shape.left, start), bar.canvas.to_picture(bar.shape.right, end)])


def piece_of(pixels: Pixels, bar: Standing, start: float, end: float) -> Piece:
    return Piece(bar, start, end, fill_of(pixels, inside(box_between(bar, max(start, bar.canvas.foot - 1), end), 0.2)))


def whole_bar(pixels: Pixels, bar: Standing) -> Piece:
    return piece_of(pixels, bar, 0, edge_near(bar, bar.shape.height, outer=True))


def segments(pixels: Pixels, whole: Piece) -> list[Piece]:
    """The bar cut wherever its fill changes right across it."""
    bar = whole.bar
    cuts = [edge_near(bar, row, outer=False) for row in _joints(bar, whole.end)]
    if len(cuts) > MOST_JOINTS:
        return [whole]
    pieces: list[Piece] = []
    for start, end in pairwise([0.0, *(cut for cut in sorted(cuts) if 1 < cut < whole.end - 1), whole.end]):
        piece = piece_of(pixels, bar, start, end)
        if pieces and (piece.length < 1 or np.linalg.norm(piece.fill - pieces[-1].fill) < SAME_FILL / 2):
            piece = joined(pieces.pop(), piece)
        pieces.append(piece)
    return pieces


def joined(lower: Piece, upper: Piece) -> Piece:
    return replace(lower if lower.length > upper.length else upper, start=lower.start, end=upper.end)


def _interior(bar: Standing, first: int, last: int) -> NDArray[np.float32]:
    inset = min((bar.shape.width - 1) // 2, 1 + bar.shape.width // 12, 3)
    return bar.canvas.tones[first:last, bar.shape.left + inset : bar.shape.right - inset].astype(np.float32)


def _joints(bar: Standing, end: float) -> list[int]:
    """Row boundaries with a step across the bar; both sides of a dividing line count as one."""
    tones = _interior(bar, 0, int(end) + 1)
    if len(tones) < 6:
        return []
    step = greatest(np.abs(tones[2:] - tones[:-2]))
    across = percentile(step, 100 * (1 - JOINT_SHARE), axis=1)
    across[: bar.canvas.foot] = across[-3:] = 0
    reach = int(0.15 * bar.canvas.unit) + 2
    rows: list[int] = []
    for row in np.argsort(-across)[: int((across > FAINTEST).sum())].tolist():
        ringing = across[row] < 0.2 * across[max(row - 5, 0) : row + 6].max()
        if not ringing and all(abs(row + 1 - other) > reach for other in rows):
            rows.append(row + 1)
        if len(rows) > MOST_JOINTS:
            break
    return rows


def edge_near(bar: Standing, row: int, outer: bool) -> float:
    """The middle of the outline near a row boundary or, with no outline, where one fill gives way to the next."""
    canvas = bar.canvas
    reach = int(THICKEST_OUTLINE * canvas.unit) + 2 if outer else 3
    first, last = max(row - reach - 1, 0), min(row + 3 + (not outer), len(canvas.tones))
    profile = median(_flanks(_interior(bar, first, last)), axis=1)
    if len(profile) < 3:
        return float(row)
    below, above = profile[0], canvas.paper.astype(np.float32) if outer else profile[-1]
    grey = profile[:, 0]
    beyond = np.maximum(min(below[0], above[0]) - grey, 0 if outer else grey - max(below[0], above[0]))
    beyond = np.maximum(beyond, 0)
    if beyond.max() > max(25, 0.25 * abs(below[0] - above[0])):
        beyond[beyond < 0.25 * beyond.max()] = 0
        return first + float(np.average(np.arange(len(grey)) + 0.5, weights=beyond))
    contrast = below - above
    if abs(contrast[0]) > 0.5 * np.abs(contrast).max():
        contrast[1:] = 0  # brightness is sharper than colour
    if np.abs(contrast).max() < FAINTEST or first < canvas.foot:
        return float(row)
    cover = np.clip((profile - above) @ contrast / (contrast @ contrast), 0, 1)
    start = max(row - 2 - first, 0)
    if outer:
        cover[row - first :] = np.minimum.accumulate(cover[row - first :])
    return first + start + float(cover[start : row + 2 - first].sum())


def _flanks(rows: NDArray[np.float32]) -> NDArray[np.float32]:
    """The columns away from an error bar's stem and cap."""
    quarter = max(rows.shape[1] // 4, 1)
    return np.concatenate([rows[:, :quarter], rows[:, -quarter:]], axis=1)
