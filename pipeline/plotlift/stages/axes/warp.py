"""The perspective of a photo and the curl of a page, from a chart's axis lines and the lines that run beside them."""

from dataclasses import dataclass
from itertools import product
from math import dist

import cv2
import numpy as np
from numpy.polynomial import Polynomial
from numpy.typing import NDArray

from plotlift.model.axes import Turn
from plotlift.model.geometry import Point

Points = NDArray[np.float64]  # (n, 2)

MIN_LENGTH = 0.25  # of the picture's side, for an axis line
MAX_LINES = 16  # of each direction; the longest are kept
MAX_SLOPE = 0.3  # of an axis line; also how much the far side may be shorter or longer than the near one
ON_LINE, MIN_ON_LINE = 0.75, 0.85  # pixels from a smooth curve, within which this share of a line's points lie
MAX_GAP = 0.01  # of the picture's longer side: where a tick or a grid line crosses
REACH = 0.04  # of the picture's longer side, between the ends of lines that meet; a tick may prolong them
TOLERANCE = 1.5  # pixels by which a line may stray and still count as straight, level or parallel
SQUARE = 0.006  # the same, as a share of a long line: the tail of a histogram may pass for a slanting axis
KNOTS = 17


@dataclass(frozen=True, slots=True, eq=False)
class Line:
    points: Points  # evenly spaced, from left to right or from the bottom up
    along: int  # the coordinate that it runs in

    @property
    def length(self) -> float:
        return float(np.ptp(self.points[:, self.along]))

    @property
    def step(self) -> Points:
        return np.asarray(self.points[-1] - self.points[0])

    @property
    def slope(self) -> float:
        return float(self.step[1 - self.along] / self.step[self.along])

    @property
    def bend(self) -> tuple[Point, ...]:
        """How far it lies off its chord, at places along it."""
        off = (self.points - np.linspace(self.points[0], self.points[-1], KNOTS))[:, 1 - self.along]
        knots = zip(self.points[:, self.along].round(2).tolist(), off.round(2).tolist(), strict=True)
        return tuple(knots) if np.abs(off).max() > TOLERANCE / 2 else ()


def find_warp(horizontal: Points, vertical: Points, size: tuple[int, int], rotation: Turn) -> Turn | None:
    """From the edge points of each direction. None if no two lines make a corner, or the rotation squares one."""
    across, up = _lines(horizontal, 0, size), _lines(vertical, 1, size)
    reach = REACH * max(size)
    corners = [(x, y) for x, y in product(across, up) if dist(x.points[0], y.points[0]) < reach]
    if not corners or any(_is_square(x, rotation) and _is_square(y, rotation) for x, y in corners):
        return None
    bottom, left = max(corners, key=lambda pair: pair[0].length * pair[1].length)
    top, right = _opposite(bottom, left, across, reach), _opposite(left, bottom, up, reach)
    quad = np.array([_crossing(*pair) for pair in ((top, left), (top, right), (bottom, right), (bottom, left))])
    sides = np.linalg.norm(quad - np.roll(quad, -1, axis=0), axis=1)
    if np.abs(sides[:2] / sides[2:] - 1).max() > MAX_SLOPE:
        return None
    rectangle = quad.mean(axis=0) + np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (sides[:2] + sides[2:]) / 4
    projection = cv2.getPerspectiveTransform(rectangle.astype(np.float32), quad.astype(np.float32))
    return Turn(projection=tuple(projection.ravel().tolist()), bend_x=left.bend, bend_y=bottom.bend)


def _lines(edges: Points, along: int, size: tuple[int, int]) -> list[Line]:
    """The long, smooth chains of edge points that run roughly in one direction."""
    columns, rows = edges.astype(int).T
    mask = np.zeros(size[::-1], np.uint8)
    mask[rows, columns] = 1
    kernel = np.ones((1, round(MAX_GAP * max(size)) + 3), np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(mask, kernel.T if along else kernel))
    lengths, owners = stats[:, 2 + along], labels[rows, columns]
    longest = 1 + np.argsort(-lengths[1:])[:MAX_LINES]
    lines = (_fitted(edges[owners == label], along) for label in longest if lengths[label] > MIN_LENGTH * size[along])
    return [line for line in lines if line and abs(line.slope) < MAX_SLOPE]


def _fitted(chain: Points, along: int) -> Line | None:
    """A cubic through the chain, if it follows one."""
    run, level = chain[:, along], chain[:, 1 - along]
    near = np.ones(len(chain), bool)
    for slack in (4, 2, 1):  # a tick or a marker that joined the chain drops out
        curve = Polynomial.fit(run[near], level[near], 3)
        near = np.abs(curve(run) - level) < slack * ON_LINE
        if near.mean() < MIN_ON_LINE:
            return None
    places = np.linspace(run[near].min(), run[near].max(), KNOTS)
    points = np.column_stack([places, curve(places)])
    return Line(points[::-1, ::-1] if along else points, along)


def _is_square(line: Line, rotation: Turn) -> bool:
    return bool(np.ptp(rotation.to_straight(line.points)[:, 1 - line.along]) < max(TOLERANCE, SQUARE * line.length))


def _opposite(axis: Line, other: Line, lines: list[Line], reach: float) -> Line:
    """The farthest line that was drawn parallel to an axis; else the axis itself, moved to the other axis' end.

    A straight series may span the plot too, so a line counts only if it closes the frame, or converges with the
    axis as another line does.
    """
    level = 1 - axis.along
    spanning = [line for line in lines if np.abs(line.step - axis.step)[axis.along] < MAX_SLOPE * axis.length]
    gaps = {line: gap for line in spanning if abs(gap := (line.points - axis.points)[:, level].mean()) > reach}
    for line in sorted(gaps, key=lambda line: -abs(gaps[line])):
        convergence = (line.slope - axis.slope) / gaps[line]
        misses = [abs(axis.slope + convergence * gap - each.slope) * each.length for each, gap in gaps.items()]
        if dist(line.points[0], other.points[-1]) < reach or sum(miss < TOLERANCE for miss in misses) > 1:
            return line
    return Line(axis.points + other.step, axis.along)


def _crossing(first: Line, second: Line) -> Points:
    """Of their chords."""
    share = np.linalg.solve(np.column_stack([first.step, -second.step]), second.points[0] - first.points[0])[0]
    return np.asarray(first.points[0] + share * first.step)
