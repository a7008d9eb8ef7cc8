"""Straightening a scan that lies a little turned."""

from dataclasses import replace

import cv2
import numpy as np

from plotlift.arrays.ranks import median_colour
from plotlift.model.axes import Turn
from plotlift.model.picture import Picture
from plotlift.stages.axes.fit import Floats

MAX_DEGREES = 3.6
MIN_DRIFT = 1.0  # pixels over the picture's longer side; less is not worth the blur of turning
MIN_GAIN = 1.02  # how much sharper both the level and the plumb edges must line up
MIN_STEP = 40  # grey levels across an edge
MAX_POINTS = 12_000  # edge pixels used in each direction
BLUR = np.array([1.0, 2, 3, 4, 3, 2, 1])  # over quarters of a pixel


def straighten(picture: Picture) -> tuple[Picture, Turn]:
    if picture.paths or picture.words:
        return picture, Turn()
    rows, columns = picture.pixels.shape[:2]
    degrees = _skew(np.asarray(cv2.cvtColor(picture.pixels, cv2.COLOR_RGB2GRAY)))
    if abs(np.radians(degrees)) * max(rows, columns) < MIN_DRIFT:
        return picture, Turn()
    matrix = cv2.getRotationMatrix2D(((columns - 1) / 2, (rows - 1) / 2), -degrees, 1.0)
    paper = median_colour(picture.pixels[::8, ::8]).tolist()
    pixels = cv2.warpAffine(picture.pixels, matrix, (columns, rows), flags=cv2.INTER_CUBIC, borderValue=paper)
    return replace(picture, pixels=np.asarray(pixels, np.uint8)), Turn(degrees, (columns / 2, rows / 2))


def _skew(grey: np.ndarray) -> float:
    """The anticlockwise turn at which level and plumb edges both fall into the fewest lines."""
    if min(grey.shape) < 32:
        return 0.0
    edges = _edges(grey), _edges(np.asarray(cv2.transpose(grey)))
    if min(len(each[0]) for each in edges) < 50:
        return 0.0

    def sharpness(degrees: float) -> Floats:
        slope = np.tan(np.radians(degrees))
        return np.array([_sharpness(*edges[0], slope), _sharpness(*edges[1], -slope)])

    upright, best = sharpness(0.0), 0.0
    for step, count in ((0.3, round(MAX_DEGREES / 0.3)), (0.06, 3), (0.015, 3)):
        best = max(best + step * np.arange(-count, count + 1), key=lambda degrees: sharpness(degrees).sum())
    return float(best) if (sharpness(best) > MIN_GAIN * upright).all() else 0.0


def _edges(grey: np.ndarray) -> tuple[Floats, Floats]:
    """The column and exact row of each point where the picture darkens downward, away from its rim."""
    step = cv2.subtract(grey[:-2], grey[2:])[3:-3]
    peak = (step[1:-1] >= MIN_STEP) & (step[1:-1] >= step[:-2]) & (step[1:-1] > step[2:])
    found = np.flatnonzero(peak)
    rows, columns = np.divmod(found[:: 1 + len(found) // MAX_POINTS], grey.shape[1])
    above, at, below = (step[rows + i, columns].astype(float) for i in range(3))
    return columns.astype(float), rows + (below - above) / (above + at + below)


def _sharpness(columns: Floats, rows: Floats, slope: float) -> float:
    places = rows + slope * columns
    places -= places.min()
    counts = np.bincount((4 * places).astype(int)).astype(float)
    blurred = np.correlate(counts, BLUR, "full")
    return float(blurred @ blurred)
