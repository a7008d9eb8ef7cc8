"""Lines and arrows that lead from a label to what it names."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.model.geometry import Box, Point
from plotlift.model.picture import Pixels
from plotlift.model.series import Annotation, Series
from plotlift.stages.series.labels.texts import Label, course_of

# In text heights.
START = 1.5  # from a label to its leader
SHORTEST, LONGEST = 1.2, 14.0
TIP = 1.2  # from a leader's end to its curve
STRAIGHT = 0.6
THICKEST = 0.45  # on average, with its head
CURVE = 0.22  # either side of a series' course is its own ink

INK = 0.4  # of the text's contrast; grid lines are paler


def without_leaders(
    series: Sequence[Series], labels: Sequence[Label], unit: float
) -> tuple[list[Series], list[Annotation]]:
    """A short straight line from a label to a series is a leader, though it was read as a series itself."""
    kept, leaders = [], []
    for each in series:
        ends = _ends_if_short_and_straight(each, unit)
        others = [course_of(other, unit / 2) for other in series if other is not each and other.marks] if ends else []
        for near, far in (ends, ends[::-1]) if ends and others else ():
            at_label = any(label.box.distance_to(near) < START * unit < label.box.distance_to(far) for label in labels)
            if at_label and np.hypot(*(np.concatenate(others) - far).T).min() < TIP * unit:
                leaders.append(Annotation("line", "", near, far))
                break
        else:
            kept.append(each)
    return kept, leaders


def _ends_if_short_and_straight(series: Series, unit: float) -> tuple[Point, Point] | None:
    if series.name or series.kind != "line" or series.style.marker or len(series.marks) < 2:
        return None
    points = np.array([(mark.x, mark.y) for mark in series.marks])
    (across, down), (x, y) = points[-1] - points[0], (points - points[0]).T
    length = float(np.hypot(across, down))
    if 0 < length < LONGEST / 1.5 * unit and np.abs(x * down - y * across).max() / length < STRAIGHT * unit:
        return (series.marks[0].x, series.marks[0].y), (series.marks[-1].x, series.marks[-1].y)
    return None


def drawn_leader(label: Label, drawn: Sequence[Annotation], unit: float) -> tuple[Annotation, Point] | None:
    """A line or arrow that a reader found and that starts at the label, with its far end."""
    for line in drawn:
        if line.kind in ("line", "arrow") and line.end:
            near, far = sorted((line.start, line.end), key=label.box.distance_to)
            if label.box.distance_to(near) < START * unit < 2 * label.box.distance_to(far):
                return line, far
    return None


def inked_leader(
    pixels: Pixels, label: Label, texts: Sequence[Box], courses: NDArray[np.float64], unit: float
) -> Point | None:
    """The far end of a thin stroke that is neither text nor series, starts at the label and heads away from it."""
    rows, columns = label.box.grown(LONGEST * unit).slices
    part, x, y = pixels[rows, columns], columns.start, rows.start
    if min(part.shape[:2]) < unit:
        return None
    grey = cv2.cvtColor(part, cv2.COLOR_RGB2GRAY)
    paper = np.median(grey[::4, ::4])
    ink = (np.abs(grey - paper) > INK * max(abs(np.mean(label.colour) - paper), 100)).astype(np.uint8)
    for box in texts:
        ink[box.grown(1).moved(-x, -y).slices] = 0
    radius = max(round(CURVE * unit), 2)
    taken, near = np.zeros_like(ink), (courses - (x, y)).astype(int)
    near = near[((near >= 0) & (near < ink.shape[::-1])).all(axis=1)]
    taken[near[:, 1], near[:, 0]] = 1
    ink[cv2.dilate(taken, _disc(radius)) > 0] = 0
    strokes = (
        cv2.connectedComponents(cv2.dilate(ink, _disc(2 * radius)))[1] * ink
    )  # whole again where it crossed a curve
    box = label.box.moved(-x, -y)
    ends = (
        _far_end(np.argwhere(strokes == n)[:, ::-1] + 0.5, box, unit)
        for n in np.unique(strokes[box.grown(START * unit).slices])
        if n
    )
    end = max((end for end in ends if end), key=box.distance_to, default=None)
    return (end[0] + x, end[1] + y) if end else None


def _disc(radius: int) -> NDArray[np.uint8]:
    return np.asarray(cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2), np.uint8)


def _far_end(points: NDArray[np.floating], label: Box, unit: float) -> Point | None:
    outside = np.maximum(np.maximum((label.left, label.top) - points, points - (label.right, label.bottom)), 0)
    away = np.hypot(*outside.T)
    near, far = points[away.argmin()], points[away.argmax()]
    length = float(np.hypot(*(far - near)))
    heads_away = np.ptp(away) > 0.6 * length and np.hypot(*(points - far).T).max() < length + unit
    if (
        SHORTEST * unit < length
        and away.max() < (LONGEST - 0.5) * unit
        and heads_away
        and len(points) < THICKEST * unit * length
    ):
        return float(far[0]), float(far[1])
    return None
