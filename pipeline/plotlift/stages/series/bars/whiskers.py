"""Error bars on bars: a stem through the middle of the end, with or without caps."""

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.planes import greatest
from plotlift.arrays.ranks import median_colour
from plotlift.stages.series.bars.pieces import Piece

FAINTEST_STEM = 16  # levels against what lies on both sides
STEM_REACH = 0.22  # text heights from the stem's middle to clear ground
OFF_CENTRE = 2  # pixels
GRID_SHARE = 0.4  # a line that goes on for so much of the way beyond its first break is a dashed grid line
CAP_SHARE = 0.45  # of the stem's contrast


def find_whiskers(piece: Piece) -> tuple[float | None, float | None]:
    """Heights of the error bar's inner and outer ends."""
    canvas, shape = piece.bar.canvas, piece.bar.shape
    reach = min(int(STEM_REACH * canvas.unit) + 2, max((shape.width - 1) // 2, 2))
    middle = (shape.left + shape.right) // 2
    if middle - OFF_CENTRE - reach < 0 or middle + OFF_CENTRE + reach >= canvas.tones.shape[1]:
        return None, None
    off = min(OFF_CENTRE, shape.width // 6 + 1)
    strip = canvas.tones[:, middle - off - reach : middle + off + reach + 1].astype(np.float32)
    end = int(piece.end)
    outer = _follow(strip[end + 1 :], reach, canvas.paper)
    ground = median_colour(canvas.tones[max(end - 12, int(piece.start)) : end + 1, shape.left : shape.right])
    inner = _follow(strip[: max(end - 1, 0)][::-1], reach, ground)
    high = None if outer is None or end + 1 + outer > canvas.reach - 3 else end + 1 + outer
    low = None if inner is None or end - 1 - inner < canvas.foot + 0.5 else end - 1 - inner
    return low, high


def _follow(strip: NDArray[np.float32], reach: int, ground: NDArray) -> float | None:
    """How far the stem runs along a strip that starts at the bar's end."""
    if len(strip) < 4:
        return None
    ink = greatest(cv2.absdiff(strip, np.append(ground, 0.0)))
    centre, left, right = ink[:, reach:-reach], ink[:, : -2 * reach], ink[:, 2 * reach :]
    ridge = centre - np.maximum(left, right)
    column = int((np.maximum(ridge[:6], 0) + 0.2 * centre[:6]).sum(axis=0).argmax())
    stem, sides = centre[:, column], np.minimum(left, right)[:, column]
    contrast = float(np.sort(stem[:4])[1])
    if contrast < FAINTEST_STEM:
        return None
    gone = np.flatnonzero(stem[1:] < 0.45 * contrast)
    length = int(gone[0]) + 1 if len(gone) else len(stem)
    if (ridge[length:, column] > 0.4 * contrast).sum() > max(GRID_SHARE * (len(stem) - length), 8 * reach):
        return None
    bare = ridge[:length, column] > 0.4 * contrast
    if not bare.any():
        return None
    cap = np.where(np.arange(len(stem)) > bare.argmax(), sides, 0)[: length + 1]
    cap[cap < CAP_SHARE * min(contrast, cap.max())] = 0
    last = np.flatnonzero(cap[max(length - 5, 0) :] > CAP_SHARE * contrast)
    if not len(last):
        return float(length)
    rows = np.arange(max(length - 5, 0), len(cap))
    return float(np.average(rows + 0.5, weights=cap[rows]))
