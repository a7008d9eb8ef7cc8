"""Tick marks and grid lines, and which label each belongs to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.planes import held
from plotlift.arrays.ranks import median
from plotlift.arrays.runs import runs
from plotlift.model.hints import Direction
from plotlift.stages.axes.fit import Floats
from plotlift.stages.axes.rules import Rule
from plotlift.stages.axes.sheet import OTHER, Sheet, Span

TICK_DEPTH = 0.6  # text heights looked at beside an axis line; a longer mark is likelier a labelled one
MAX_THICKNESS = 0.6  # text heights
MIN_CONTRAST = 10  # grey levels; JPEG ringing is fainter
MIN_GRID_CONTRAST = 2.5  # grey levels, averaged along the line
MAX_SHIFT: dict[Direction, float] = {"x": 0.45, "y": 1.1}  # text heights that all labels lie off their marks
MAX_STRAY: dict[Direction, float] = {"x": 0.55, "y": 0.35}  # and that one label lies off the rest
MAX_PITCH_SHARE = 0.33  # of the labels' spacing; marks further off lie between categories
MAX_END_SHIFT = 0.55  # text heights between a label and the frame's edge that it stands for
SHIFT_STEP = 0.05  # text heights between the shifts that are tried
GRID_SAMPLES = 48  # along each grid line
SURE_MARKS = 0.86  # quality of a match that a grid cannot better
MIN_MATCHED = 0.5  # share of the labels


@dataclass(frozen=True, slots=True, eq=False)
class Marks:
    places: Floats  # increasing
    strengths: Floats
    trust: float = 1.0


@dataclass(frozen=True, slots=True, eq=False)
class Match:
    places: Floats  # for each label
    marked: NDArray[np.bool_]  # False where the place is the label's own
    quality: float = 0.0  # up to 1
    marks: Marks | None = None
    exact: bool = False  # the marks come from a vector file


def marks_on(sheet: Sheet, direction: Direction, line: Rule, side: int, span: Span) -> Marks:
    """The strokes that stand on one side of an axis line."""
    first = int(line.position + side * (line.width / 2 + 0.9))
    columns = first + side * np.arange(max(round(TICK_DEPTH * sheet.height), 2))
    start, ridge = _ridges(sheet, direction, span, columns, cv2.MORPH_BLACKHAT)
    standing = np.minimum.accumulate(ridge)
    return _peaks((standing[0] + standing[1]) / 2, standing.sum(axis=0), start, max(MIN_CONTRAST, 0.15 * line.contrast))


def marks_across(sheet: Sheet, direction: Direction, crosswise: Span, span: Span, trust: float) -> list[Marks]:
    """The dark and the light lines that run across a band: a grid."""
    columns = np.unique(np.linspace(crosswise[0], crosswise[1], GRID_SAMPLES).astype(int))
    found = []
    for polarity in (cv2.MORPH_BLACKHAT, cv2.MORPH_TOPHAT):
        start, ridge = _ridges(sheet, direction, span, columns, polarity)
        ordered = np.sort(ridge.T.astype(np.int32, order="C"))
        kept = ordered[:, len(columns) // 3 : max(len(columns) * 5 // 6, 1)]  # no crossing curves
        profile = kept.sum(axis=1) / kept.shape[1]
        marks = _peaks(profile, np.minimum(profile, 4 * MIN_CONTRAST), start, MIN_GRID_CONTRAST)
        found.append(Marks(marks.places, marks.strengths, trust))
    return found


def _ridges(sheet: Sheet, direction: Direction, span: Span, columns: NDArray, polarity: int) -> tuple[int, Floats]:
    """Where they start, and a row for each of the `columns`."""
    grey, lettered = (sheet.lengthwise(each, OTHER[direction]) for each in (sheet.grey, sheet.lettered))
    start = min(max(int(span[0] - 1.5 * sheet.height), 0), grey.shape[1] - 1)
    stop = max(int(span[1] + 1.5 * sheet.height), start + 1)
    part = held(columns, len(grey)), slice(start, stop)
    window = np.ones((1, max(round(MAX_THICKNESS * sheet.height), 7) | 1), np.uint8)
    ridges = cv2.morphologyEx(np.ascontiguousarray(grey[part]), polarity, window)
    return start, np.where(lettered[part], 0.0, ridges)


def _peaks(profile: Floats, strength: Floats, start: int, least: float) -> Marks:
    nearby = cv2.dilate(profile[None], np.ones((1, 5), np.uint8))[0]
    high = (profile >= least) & (profile >= 0.5 * nearby)
    if not (spans := runs(high)):
        return Marks(np.zeros(0), np.zeros(0))
    starts, stops = np.array(spans).T
    sums = np.zeros((2, len(profile) + 1))
    sums[:, 1:] = profile.cumsum(), (profile * np.arange(len(profile))).cumsum()
    weight, moment = sums[:, np.minimum(stops + 1, len(profile))] - sums[:, np.maximum(starts - 1, 0)]
    return Marks(start + 0.5 + moment / weight, np.maximum.reduceat(strength * high, starts))


def match_marks(anchors: Sequence[Floats], sources: Iterable[Marks], direction: Direction, height: float) -> Match:
    """The likeliest pairing of labels with marks, over each way to anchor the labels and each kind of mark."""
    best = Match(anchors[0], np.zeros(len(anchors[0]), bool))
    for marks in sources:
        for places in anchors:
            if len(marks.places) and (match := _match(places, marks, direction, height)).quality > best.quality:
                best = match
        if best.quality > SURE_MARKS:
            break
    return best


def _match(labels: Floats, marks: Marks, direction: Direction, height: float) -> Match:
    pitch = median(np.abs(labels[1:] - labels[:-1])) / height if len(labels) > 1 else np.inf
    limit = min(MAX_SHIFT[direction], MAX_PITCH_SHARE * pitch)
    offsets = (marks.places - labels[:, None]) / height
    shifts = np.array(sorted(set((offsets[np.abs(offsets) <= limit] / SHIFT_STEP).round().tolist()))) * SHIFT_STEP
    if not len(shifts):
        return Match(labels, np.zeros(len(labels), bool))
    strays = np.abs(offsets - shifts[:, None, None]) / MAX_STRAY[direction]
    near = np.abs(offsets) <= MAX_SHIFT[direction] + MAX_STRAY[direction]
    usual = median(np.where(near, marks.strengths, 0).max(axis=1)) or marks.strengths.max()
    gains = np.where(strays <= 1, (1 - 0.4 * strays) * (0.35 + 0.65 * np.minimum(marks.strengths / usual, 1)), 0)
    qualities = gains.max(axis=2).mean(axis=1) * (1 - 0.3 * np.abs(shifts))
    best = int(qualities.argmax())
    marked, places = gains[best].max(axis=1) > 0, marks.places[gains[best].argmax(axis=1)]
    if marked.sum() < min(2, len(labels)) or marked.mean() < MIN_MATCHED:
        return Match(labels, np.zeros(len(labels), bool))
    shift = median((places - labels)[marked])
    if abs(shift) > (limit + SHIFT_STEP) * height:
        return Match(labels, np.zeros(len(labels), bool))
    return Match(np.where(marked, places, labels + shift), marked, float(qualities[best]) * marks.trust, marks)


def match_ends(labels: Floats, ends: Sequence[float], direction: Direction, height: float) -> Match:
    """Without marks, the plot area's own edges place the labels that lie at them, and shift the rest."""
    offsets = np.array(ends) - labels[:, None]
    offsets = offsets[np.arange(len(labels)), np.abs(offsets).argmin(axis=1)]
    marked = np.abs(offsets) <= min(MAX_END_SHIFT, MAX_SHIFT[direction]) * height
    if not marked.any():
        return Match(labels, marked)
    if np.ptp(offsets[marked]) > MAX_STRAY[direction] * height:
        marked = np.abs(offsets) == np.abs(offsets).min()
    return Match(labels + np.interp(labels, labels[marked], offsets[marked]), marked)
