"""Reference lines and arrows: straight strokes that mark rather than measure."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple
from math import dist

import cv2
import numpy as np

from plotlift.model.geometry import Box
from plotlift.model.series import Annotation
from plotlift.stages.series.choice.candidate import Candidate
from plotlift.stages.series.diagonal import is_diagonal
from plotlift.stages.series.prompted.lines import evenly
from plotlift.stages.series.prompted.view import Floats, View, places_of, sampled

LIKELY = 0.3  # probability
SHORTEST, LONGEST_GAP = 4.0, 3.0  # text heights; less is a piece of a frame, a cap or a letter
BESIDE, STRAIGHT = 3.0, 1.2  # pixels from a line: within which ink is its own, and on which a straight one lies
SLOPING = 20  # pixels, across and up
MOSTLY = 0.85  # of its length
SAME_COLOUR = 35  # levels, on average along two lines
SAME_ENDS = 0.03  # of a line's width
SQUARE = 0.015  # the greatest slope of a line that is level, or upright
CLOUD, MOST_STROKES = 4, 24  # loose markers; and strokes in a plot area


def is_reference(view: View, line: Candidate, kept: Sequence[Candidate]) -> bool:
    """A nameless line beside other series: level, upright, a cross of those, y = x, or straight through a cloud."""
    if line.series.name or line.series.kind != "line" or len(kept) < 2 or _is_peer(line, kept):
        return False
    x, y = (
        np.abs(along - np.bincount(along.astype(int).clip(0)).argmax() - 0.5) < 2 * STRAIGHT for along in line.places.T
    )
    style = line.series.style
    is_plain = style.dash != "solid" or np.ptp(style.colour) < SAME_COLOUR
    is_guide = bool(is_plain) and is_diagonal(np.asarray(view.to_picture(line.places), float), view.scene.panel)
    return (x | y).mean() > MOSTLY or is_guide or _is_straight(line) and _has_cloud(kept)


def _is_peer(line: Candidate, kept: Sequence[Candidate]) -> bool:
    """Solid, in its own colour, and with the ends of another nameless line: a series, though it is level."""
    colour, ends = line.series.style.colour, line.places[[0, -1], 0]
    others = [each for each in kept if each is not line]
    if line.series.style.dash != "solid" or any(dist(colour, o.series.style.colour) < SAME_COLOUR for o in others):
        return False
    peers = (each for each in others if each.series.kind == "line" and not each.series.name)
    is_along = any(np.abs(each.places[[0, -1], 0] - ends).max() < SAME_ENDS * np.ptp(ends) for each in peers)
    return is_along and bool(np.ptp(colour) > SAME_COLOUR)


def trend_lines(candidates: Sequence[Candidate], kept: Sequence[Candidate]) -> list[Candidate]:
    """The straight, sloping lines through a cloud that were passed over as series: at most one of each drawing."""
    taken = {each.source for each in kept if each.series.kind == "line"}
    lines = (each for each in candidates if each.series.kind == "line" and each.source not in taken)
    sloping = [each for each in lines if np.ptp(each.places, axis=0).min() > SLOPING and _is_straight(each)]
    longest = {each.source: each for each in sorted(sloping, key=lambda each: len(each.places))}
    return list(longest.values()) if _has_cloud(kept) else []


def _has_cloud(kept: Sequence[Candidate]) -> bool:
    loose = (each.series for each in kept if each.series.kind == "points" and not each.series.style.dash)
    return any(len(series.marks) >= CLOUD for series in loose)


def find_references(view: View, known: Sequence[Candidate], kept: Sequence[Candidate]) -> Iterator[Annotation]:
    """Those that are `known`, and those in the network's maps that lie on no series."""
    known = [each for each in known if _is_straight(each)]
    traced = (_longest_stretch(each.places, np.ones(len(each.places)), np.inf) for each in known)
    for ends in (*traced, *_strokes(view, [*known, *kept])):
        (x, y), (x_end, y_end) = view.to_picture(_carried_on(ends, kept, LONGEST_GAP * view.unit)).tolist()
        yield Annotation("line", "", (x, y), (x_end, y_end))


def _is_straight(line: Candidate) -> bool:
    middle, way = _axis(line.places, np.ones(len(line.places)))
    return bool((np.abs((line.places - middle) @ (way[1], -way[0])) < STRAIGHT).mean() > MOSTLY)


def _strokes(view: View, taken: Sequence[Candidate]) -> Iterator[Floats]:
    """The network may take a level or upright one for a series' line."""
    odds, inside = np.maximum(view.shared["rule"], view.shared["line"]), view.box.grown(-BESIDE)
    for each in taken:
        course = [np.rint(each.places / 2 - 0.5).astype(np.int32)]
        cv2.polylines(odds, course if each.series.style.dash else list(course[0][:, None].repeat(2, 1)), False, 0, 5)
    for legend in view.scene.legends:  # its frame
        odds[Box(*np.divide(astuple(view.box_from_picture(legend.box).grown(view.unit)), 2)).slices] = 0
    places = places_of((odds > LIKELY) & ~view.is_worded[::2, ::2], 2)
    places = places[((places > (inside.left, inside.top)) & (places < (inside.right, inside.bottom))).all(1)]
    least = round(SHORTEST * view.unit / 4)
    for _ in range(MOST_STROKES):
        rules = places[sampled(view.shared["rule"], places, 2) > LIKELY]
        if (is_own := _on_best_line(places, rules, least)).sum() < least:
            return
        own, places = places[is_own], places[~is_own]
        ends = _longest_stretch(own, sampled(odds, own, 2), LONGEST_GAP * view.unit)
        rise, length = np.sort(np.ptp(ends, axis=0))
        is_square, is_rule = rise < SQUARE * length, sampled(view.shared["rule"], own, 2).mean() > LIKELY
        if length > SHORTEST * view.unit and (not _is_grid(view, ends) if is_square else is_rule):
            yield ends


def _is_grid(view: View, ends: Floats) -> bool:
    """Whether most ticks have a line like this one."""
    across = int(np.ptp(ends, axis=0).argmin())
    ticks = [tick.pixel for tick in (view.scene.panel.across, view.scene.panel.up)[across].ticks]
    shifts = np.r_[0, view.from_picture(np.reshape(ticks, (-1, 1)))[:, across] - ends[0, across]]
    places = (
        np.linspace(ends[0], ends[1], 60)[:, None]
        + (shifts[:, None, None] + np.arange(-2, 2.5, 0.5))[..., None] * np.eye(2)[across]
    )
    own, *others = sampled(view.pixels, places).min(2).mean(1)
    return sum(np.abs(own - other).max() < SAME_COLOUR for other in others) > max(len(ticks) / 3, 1)


def _on_best_line(places: Floats, rules: Floats, least: int) -> np.ndarray:
    """The fullest row or column of places, or line through `rules`."""
    tallies = (np.bincount(along.astype(int), minlength=1) for along in places.T)
    lines = [(counts.max(), counts.argmax(), axis * np.pi / 2) for axis, counts in enumerate(tallies)]
    if len(rules) > least:
        far = float(np.hypot(*rules.max(0)))
        found = cv2.HoughLinesPointSet(rules[:, None].astype(np.float32), 1, least, -far, far, 2, 0, np.pi, np.pi / 360)
        lines += map(tuple, np.reshape([] if found is None else found, (-1, 3)))
    _, reach, angle = max(lines)
    return np.asarray(np.abs(places @ (np.cos(angle), np.sin(angle)) - reach) < BESIDE)


def _axis(places: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """A point on the line that fits best, and its way: rightward, or upward."""
    middle = np.average(places, 0, weights**2)
    way = np.linalg.svd((places - middle) * weights[:, None], full_matrices=False)[2][0]
    return middle, way * np.sign(way @ (1, -0.1))


def _longest_stretch(places: Floats, weights: Floats, gap: float) -> Floats:
    middle, way = _axis(places, weights)
    along = np.sort((places - middle) @ way)
    stretch = max(np.split(along, np.flatnonzero(np.diff(along) > gap) + 1), key=len)
    return np.asarray(middle + np.outer(stretch[[0, -1]], way))


def _carried_on(ends: Floats, kept: Sequence[Candidate], reach: float) -> Floats:
    """A line that runs into a series goes on beneath it, to the place of that series which is most in line."""
    way, ends = (ends[1] - ends[0]) / np.hypot(*(ends[1] - ends[0])).clip(1e-6), ends.copy()
    places = np.vstack([ends[:0], *(each.places for each in kept)])
    courses = np.vstack([places, *(evenly(each.places, 2.0) for each in kept if each.series.style.dash)])
    for end, outward in zip(ends, (-way, way), strict=True):
        frame = np.array([outward, (way[1], -way[0])]).T
        (ahead, aside), (along, beside) = (((each - end) @ frame).T for each in (places, courses))
        covered = np.sort(np.r_[0, along[(along > 0) & (np.abs(beside) < 2 * BESIDE)], np.inf])
        limit = covered[np.argmax(np.diff(covered) > reach)] + BESIDE
        if len(near := np.flatnonzero((ahead > -reach / 3) & (ahead < limit) & (np.abs(aside) < STRAIGHT))):
            end += outward * ahead[near[np.abs(aside[near]).argmin()]]
    return ends
