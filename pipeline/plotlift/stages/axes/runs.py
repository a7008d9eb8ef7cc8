"""Rows and columns of numbers that fit a scale, each with the line that it labels."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from plotlift.model.geometry import Box
from plotlift.model.hints import Direction
from plotlift.model.text import Word
from plotlift.stages.axes.fit import THREE_LABELS, TOLERANCE, Fit, fit_scale
from plotlift.stages.axes.labels import ALIGNED, aligned_groups, anchors, find_numbers, place
from plotlift.stages.axes.numbers import readings
from plotlift.stages.axes.sheet import (
    OTHER,
    RISING,
    Sheet,
    Span,
    across,
    along,
    distance,
    end,
    middle,
    overlap,
)
from plotlift.stages.axes.spines import BREAK, FULL_SCORE, SAME_LINE, SPINE_REACH, Run, run_of
from plotlift.stages.axes.tables import without_sizes

MIN_SCORE = 1.5  # of a fit; two labels earn 2 if both are read as printed
MIN_MARKED = 0.5  # quality of the marks without which two labels are no run
MARKED = 0.3  # the least chance of a plot area that the layout network marks
MAX_LABELS = 200  # in one row or column; more is a table
FURTHER_LABEL = 0.9  # what each label beyond the full score adds, when two runs claim the same ones
TOUCHING = 0.8  # text heights; a wider gap in a line parts two frames, or is a break
WIDE_BREAK = 3.0  # text heights between two labelled pieces of one axis
MOST_HIDDEN = 0.7  # share of a row of numbers that has words between it and the axis
MAX_PIECE = 0.8  # of an axis line: the piece beyond its break; a longer one is the next panel's
MAX_CAP = 0.5  # height of the frame above a break, over that of the one below
WALL_LENGTH = 0.9  # of the frame; a bar's edge is shorter
WALL_CONTRAST = 0.6  # of the axis line's; a grid line is paler


def find_runs(sheet: Sheet) -> list[Run]:
    """The likeliest runs, no two of which share a label."""
    numbers = {direction: find_numbers(sheet, direction) for direction in OTHER}
    uncounted = {word.box for word in sheet.words} - {word.box for word in without_sizes(sheet.words)}
    numbers["x"] = [word for word in numbers["x"] if word.box not in uncounted]
    taken: set[Box] = set()
    kept = []
    for run in sorted(_candidates(sheet, numbers), key=_claim, reverse=True):
        own = [word for word in run.labels if word.box not in taken]
        is_whole = len(own) == len(run.labels) or len(own) == len(run.labels) - 1 >= 3
        if is_whole and (run.score > THREE_LABELS or run.marked > MIN_MARKED):
            taken |= {word.box for word in own}
            kept.append(replace(run, labels=tuple(own)))
    return [
        _over_break(sheet, run, [word for word in numbers[direction] if word.box not in taken])
        for direction in OTHER
        for run in _share_spines(sheet, [run for run in kept if run.direction == direction])
    ]


def _claim(run: Run) -> float:
    return run.strength + FURTHER_LABEL * max(run.score - FULL_SCORE, 0)


def _candidates(sheet: Sheet, numbers: dict[Direction, list[Word]]) -> Iterator[Run]:
    """Every stretch of numbers that fits a scale, but for those whose labels a flawless run has already."""
    scores = {
        (direction, tuple(labels)): fit.score
        for direction in OTHER
        for group in aligned_groups(numbers[direction], direction, sheet.height)
        for part in (group, *_along_rules(sheet, group, direction))
        for labels, fit in _stretches(part[:MAX_LABELS], direction, sheet.height)
        if fit.score > MIN_SCORE and len({word.text for word in labels}) > 1
        if not _starts_again(sheet, labels, direction)
    }
    long = [set(labels) for (_, labels), score in scores.items() if score > max(len(labels) - 0.3, THREE_LABELS + 1)]
    scores = {key: score for key, score in scores.items() if len(key[1]) > 2 or not any(s >= {*key[1]} for s in long)}
    settled: set[Box] = set()
    for (direction, labels), score in sorted(scores.items(), key=lambda each: -each[1]):
        if sum(word.box not in settled for word in labels) >= 2:
            run = run_of(sheet, direction, list(labels), score)
            if run.is_sound and score > max(THREE_LABELS, len(labels) - 0.3):
                settled |= {word.box for word in labels}
            if not _is_second_row(sheet, run):
                yield run


def _starts_again(sheet: Sheet, labels: list[Word], direction: Direction) -> bool:
    """Whether labels repeat beside the next plot area. With points put in, "1 2 4 1 2 4" would fit one scale."""
    if len({word.text for word in labels}) > len(labels) - 2:
        return False
    sides = {along(box, direction) for box, chance in sheet.marked.items() if chance > MARKED}
    return not any(all(distance(place(word, direction), side) < sheet.height for word in labels) for side in sides)


def _is_second_row(sheet: Sheet, run: Run) -> bool:
    """Whether a word stands between most numbers and the x axis: those are the labels, and the numbers a table."""
    if run.direction == "y" or run.outward < 0:
        return False
    axis = max(run.box.top - SPINE_REACH * sheet.height, 0)
    ruled = [
        rule.position
        for rule in sheet.rules["x"]
        if axis < rule.position < run.box.top and rule.width and rule.overlap(*run.span) > run.step / 2
    ]
    top = run.line if run.is_sound else min(ruled, default=np.inf)
    between = [word.box for word in sheet.words if top < word.box.top and word.box.bottom < run.box.top + 1]
    hidden = sum(any(box.left < word.box.centre[0] < box.right for box in between) for word in run.labels)
    return hidden > MOST_HIDDEN * len(run.labels)


def _along_rules(sheet: Sheet, group: list[Word], direction: Direction) -> list[list[Word]]:
    """The parts of a row or column that lie beside one line or marked area each: a row may cross several panels."""
    places = np.array([place(word, direction) for word in group])
    level = middle(across(group[len(group) // 2].box, direction))
    reach = (SPINE_REACH + 1) * sheet.height
    sides = [(rule.start, rule.stop) for rule in sheet.rules[direction] if abs(rule.position - level) < reach]
    marked = (box for box, chance in sheet.marked.items() if chance > MARKED)
    sides += [along(box, direction) for box in marked if distance(level, across(box, direction)) < reach]
    spans = {tuple(np.searchsorted(places, np.add(side, (-sheet.height, sheet.height))).tolist()) for side in sides}
    return [group[start:stop] for start, stop in sorted(spans) if 2 <= stop - start < len(group)]


def _stretches(group: list[Word], direction: Direction, height: float) -> Iterator[tuple[list[Word], Fit]]:
    """The labels of each axis in a row or column that may cross several panels."""
    if len(group) < 2:
        return
    options = [readings(word.text, word.alternatives) for word in group]
    fit = fit_scale(anchors(group, direction)[0], options, TOLERANCE[direction] * height, RISING[direction])
    if fit is None:
        return
    agreeing = _on_round_steps(fit)
    yield [group[i] for i in agreeing], replace(fit, score=fit.score - (fit.count - len(agreeing)))
    yield from _stretches(group[: agreeing[0]], direction, height)
    yield from _stretches(group[agreeing[-1] + 1 :], direction, height)


def _on_round_steps(fit: Fit) -> np.ndarray:
    """The labels that agree, less an end one that is only near its value: it is another axis's."""
    agreeing = np.flatnonzero(fit.agrees)
    for way in (1, -1):
        values = fit.values[agreeing[::way]]
        steps = np.diff(values)
        if fit.log or len(steps) < 3 or np.ptp(steps[1:]) > 1e-6 * abs(steps[1]) or not steps[1]:
            continue
        if 1e-6 < abs(steps[0] / steps[1] - 1) < 0.1 and values[0] != 1:  # counts may start at 1
            return agreeing[1:] if way > 0 else agreeing[:-1]
    return agreeing


def _share_spines(sheet: Sheet, runs: list[Run]) -> list[Run]:
    """Neighbours on one line are one axis if their values carry on; if not, they are panels that touch."""
    settled: list[Run] = []
    for run in sorted(runs, key=lambda run: run.span[0]):
        before = next((other for other in reversed(settled) if _adjoin(other, run, sheet.height)), None)
        if before is None:
            settled.append(run)
        else:
            settled.remove(before)
            settled += _joined_or_parted(sheet, before, run)
    return settled


def _adjoin(before: Run, after: Run, height: float) -> bool:
    in_line = before.outward == after.outward and abs(before.line - after.line) <= SAME_LINE
    close = before.span[1] <= after.span[0] and after.extent[0] - before.extent[1] < WIDE_BREAK * height
    apart = before.frame and after.frame and before.frame != after.frame and not _is_cap(before, after, height)
    return bool(before.spine and after.spine and in_line and close and not apart)


def _is_cap(upper: Run, lower: Run, height: float) -> bool:
    """Whether a low frame just above another carries on its y axis, past a break."""
    if upper.direction == "x" or not (upper.frame and lower.frame):
        return False
    is_close = 0 < lower.frame.top - upper.frame.bottom < BREAK * height
    is_as_wide = abs(upper.frame.width - lower.frame.width) < height
    is_low = upper.frame.height < MAX_CAP * lower.frame.height
    return is_close and is_as_wide and is_low and _in_order(upper.labels + lower.labels)


def _joined_or_parted(sheet: Sheet, before: Run, after: Run) -> list[Run]:
    if before.frame and after.frame and _is_cap(before, after, sheet.height):
        extent, frame = (before.extent[0], after.extent[1]), before.frame.union(after.frame)
        return [replace(after, labels=before.labels + after.labels, extent=extent, frame=frame)]
    gap, wall = after.extent[0] - before.extent[1], _wall(sheet, before, after)
    touching, in_order = gap < TOUCHING * sheet.height, _in_order(before.labels + after.labels)
    starts_again = before.is_sound and after.is_sound and _way(before.labels) == _way(after.labels) != 0
    is_scrap = min(before.score, after.score) < THREE_LABELS and not starts_again
    is_one_frame = before.frame and before.frame == after.frame
    if wall is None and (in_order or (is_scrap and touching) or (is_one_frame and not starts_again)):
        extent = before.extent[0], max(after.extent[1], before.extent[1])
        marked, score = max(after.marked, before.marked), after.score + before.score - 1
        return [replace(before, labels=before.labels + after.labels, extent=extent, marked=marked, score=score)]
    if gap >= 0:
        return [before, after]
    cut = middle((before.span[1], after.span[0])) if wall is None else wall
    stop, start = _gap_in_line(sheet, before, after) or (cut, cut)
    return [
        replace(before, extent=(before.extent[0], stop), frame=None),
        replace(after, extent=(start, after.extent[1]), frame=None),
    ]


def _gap_in_line(sheet: Sheet, before: Run, after: Run) -> Span | None:
    """Where the line of one run ends and that of the next begins, if they are drawn apart."""
    pieces = [rule for rule in sheet.rules[before.direction] if abs(rule.position - before.line) <= SAME_LINE]
    stop = max((rule.stop for rule in pieces if rule.overlap(*before.span) > before.step / 2), default=np.inf)
    start = min((rule.start for rule in pieces if rule.overlap(*after.span) > after.step / 2), default=-np.inf)
    return (stop, start) if before.span[1] - SAME_LINE < stop < start < after.span[0] + SAME_LINE else None


def _in_order(labels: Sequence[Word]) -> bool:
    return _way(labels) != 0


def _way(labels: Sequence[Word]) -> int:
    """1 if their values rise throughout, -1 if they fall, else 0."""
    signs = np.sign(np.diff([readings(word.text, word.alternatives)[0].value for word in labels]))
    return int(signs.mean())


def _wall(sheet: Sheet, before: Run, after: Run) -> float | None:
    """Where a line as dark as the axis stands on it between two runs of labels, unless the whole grid is as dark."""
    height = sheet.height
    least = WALL_CONTRAST * (before.spine.contrast if before.spine else 0)
    dark = [
        rule
        for rule in sheet.rules[OTHER[before.direction]]
        if distance(before.line, (rule.start, rule.stop)) < height
        and rule.contrast > least
        and rule.length > 2 * SPINE_REACH * height
        and bool(rule.width) == bool(before.spine and before.spine.width)
        and (not before.frame or rule.overlap(*across(before.frame, before.direction)) > WALL_LENGTH * _depth(before))
    ]
    walls = [rule for rule in dark if distance(rule.position, (before.span[1], after.span[0])) < height / 2]
    inner = [place(word, before.direction) for word in (*before.labels[1:-1], *after.labels[1:-1])]
    gridded = sum(any(abs(rule.position - at) < height / 2 for rule in dark) for at in inner) > len(inner) / 2
    if not walls or (gridded and _in_order(before.labels + after.labels)):
        return None
    return max(walls, key=lambda rule: rule.length * rule.contrast).position


def _depth(run: Run) -> float:
    return float(np.ptp(across(run.frame, run.direction))) if run.frame else 0.0


def _over_break(sheet: Sheet, run: Run, spare: list[Word]) -> Run:
    """Take in a lone label just past the end of an axis line: it stands beyond a break."""
    if not run.is_sound:
        return run
    edge = end(across(run.labels[0].box, run.direction), -run.outward)
    for word in spare:
        at = place(word, run.direction)
        in_line = abs(end(across(word.box, run.direction), -run.outward) - edge) < ALIGNED * sheet.height
        labels = tuple(sorted((*run.labels, word), key=lambda label: place(label, run.direction)))
        if not (in_line and distance(at, run.extent) > sheet.height and _in_order(labels)):
            continue
        for rule in sheet.rules[run.direction]:
            piece = rule.start, rule.stop
            carries_on = (
                abs(rule.position - run.line) <= SAME_LINE and 0 < -overlap(piece, run.extent) < BREAK * sheet.height
            )
            if (
                carries_on
                and rule.length < MAX_PIECE * np.ptp(run.extent)
                and distance(at, piece) < ALIGNED * sheet.height
            ):
                extent = min(run.extent[0], rule.start), max(run.extent[1], rule.stop)
                return replace(run, labels=labels, extent=extent)
    return run
