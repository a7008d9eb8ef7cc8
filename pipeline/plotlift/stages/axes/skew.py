"""Straightening a scan or a photo: its rotation is found here, and its perspective and curl in `warp.py`."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.ranks import median_colour
from plotlift.model.axes import Turn
from plotlift.model.picture import Picture, Pixels
from plotlift.stages.axes.warp import Points, find_warp

MIN_SIDE, MIN_POINTS = 32, 50  # pixels, and edge points in each direction, of a picture worth measuring
MAX_DEGREES = 12.0
MIN_DRIFT = 1.0  # pixels over the picture's longer side; less is not worth the blur of turning
MIN_GAIN = 1.02  # how much sharper both the horizontal and the vertical edges must line up
WARP_KEEPS, WARP_GAIN = 0.7, 1.2  # of the sharpness after the rotation alone: in each direction, and in their product
MIN_STEP = 40  # grey levels across an edge
# Each round of the search for the angle: its step in degrees, its steps each way, and the edge points that it uses.
ROUNDS = (0.3, round(MAX_DEGREES / 0.3), 3000), (0.06, 4, 12_000), (0.015, 3, 12_000)
BLUR = np.array([1.0, 2, 3, 4, 3, 2, 1])  # over quarters of a pixel
GRID = 8  # pixels between the places at which a turn is computed; between them it is as good as linear


def straighten(picture: Picture) -> tuple[Picture, Turn]:
    turn = Turn() if picture.paths or picture.words else _find_turn(picture.pixels)
    return straightened(picture, turn), turn


def straightened(picture: Picture, turn: Turn) -> Picture:
    if turn.is_identity:
        return picture
    rows, columns = picture.pixels.shape[:2]
    grid = np.meshgrid(*(np.arange(-GRID / 2, size + 2 * GRID, GRID) for size in (columns, rows)))
    coarse = (turn.to_picture(np.dstack(grid)) - 0.5).astype(np.float32)
    places = cv2.resize(coarse, None, fx=GRID, fy=GRID)[GRID : GRID + rows, GRID : GRID + columns]
    paper = median_colour(picture.pixels[::8, ::8]).tolist()
    pixels = cv2.remap(picture.pixels, places, np.empty(0), cv2.INTER_CUBIC, borderValue=paper)
    return replace(picture, pixels=np.asarray(pixels, np.uint8))


def _find_turn(pixels: Pixels) -> Turn:
    rows, columns = pixels.shape[:2]
    if min(rows, columns) < MIN_SIDE:
        return Turn()
    grey = np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), np.uint8)
    # The lower edges of dark lines, and their left edges: on an axis, bars and curves leave these whole.
    edges = _edges(grey, -1), _edges(np.asarray(cv2.transpose(grey)), 1)[:, ::-1]
    if min(map(len, edges)) < MIN_POINTS:
        return Turn()
    degrees = _rotation(edges)
    is_turned = abs(np.radians(degrees)) * max(rows, columns) >= MIN_DRIFT
    rotation = Turn(degrees, (columns / 2, rows / 2)) if is_turned else Turn()
    if warp := find_warp(*edges, (columns, rows), rotation):
        before, after = (_sharpness([turn.to_straight(each) for each in edges]) for turn in (rotation, warp))
        if (after > WARP_KEEPS * before).all() and after.prod() > WARP_GAIN * before.prod():
            return warp
    return rotation


def _rotation(edges: Sequence[Points]) -> float:
    """The anticlockwise turn at which the edges of both directions fall into the fewest lines."""
    best = 0.0
    for step, count, most in ROUNDS:
        some = [each[:: 1 + len(each) // most] for each in edges]
        angles = best + step * np.arange(-count, count + 1)
        best = float(angles[np.argmax([_sharpness(some, degrees).prod() for degrees in angles])])
    return best if (_sharpness(some, best) > MIN_GAIN * _sharpness(some)).all() else 0.0


def _edges(grey: NDArray[np.uint8], way: int) -> Points:
    """Where the picture darkens downward (1) or upward (-1), away from its rim; the row is exact."""
    lighter, darker = (grey[:-2], grey[2:])[::way]
    step = cv2.subtract(lighter, darker)[3:-3]
    peak = (step[1:-1] >= MIN_STEP) & (step[1:-1] >= step[:-2]) & (step[1:-1] > step[2:])
    rows, columns = np.divmod(np.flatnonzero(peak), grey.shape[1])
    above, at, below = (step[rows + i, columns].astype(float) for i in range(3))
    return np.column_stack([columns + 0.5, rows + 5.5 + (below - above) / (above + at + below)])


def _sharpness(edges: Sequence[Points], degrees: float = 0.0) -> NDArray[np.float64]:
    """For the horizontal and for the vertical edges, how many pairs of their points share a line at this angle."""
    slope, scores = np.tan(np.radians(degrees)), []
    for places in (edges[0] @ (slope, 1), edges[1] @ (1, -slope)):
        blurred = np.correlate(np.bincount((4 * (places - places.min())).astype(int)), BLUR, "full")
        scores.append(blurred @ blurred)
    return np.array(scores)
