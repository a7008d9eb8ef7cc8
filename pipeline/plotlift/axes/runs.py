"""Rows and columns of numbers that fit a scale, each with the line that it labels."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from plotlift.axes.fit import Fit, Floats, fit_scale
from plotlift.axes.marks import Marks, marks_across, marks_on, match_marks
from plotlift.axes.numbers import parse, readings
from plotlift.axes.rules import Rule, unseen_rule
from plotlift.axes.sheet import OTHER, OUTWARD, RISING, Sheet, Span, across, along, distance, end, middle
from plotlift.model.geometry import Box
from plotlift.model.hints import Direction
from plotlift.model.text import Word

ALIGNED = 0.35  # text heights between the edges of labels in one row or column
TOLERANCE: dict[Direction, float] = {"x": 0.6, "y": 0.45}  # text heights between a label and its value's place
SPINE_REACH = 4.0  # text heights from labels to their axis line
MIN_SCORE = 1.5  # of a fit; two labels earn 2 if both are read as printed
SOUND_MARKS = 0.75  # quality of a match with true tick marks
BREAK = 1.6  # text heights: the widest gap in a broken axis line
THREE_LABELS = 2.3  # a fit scores more only if over two labels agree, which is no longer chance
MAX_LABELS = 200  # in one row or column; more is a table
USUAL_SIDE = 0.6  # evidence that labels lie below or left of their axis, before looking


@dataclass(frozen=True, slots=True, eq=False)
class Run:
    direction: Direction
    labels: tuple[Word, ...]  # in order along the axis
    outward: int  # the side of the axis on which they lie
    spine: Rule | None
    line: float  # where the axis lies, drawn or not
    extent: Span
    marked: float  # how well tick marks or grid lines meet the labels, up to 1
    score: float  # of the labels' fit

    @property
    def span(self) -> Span:
        return place(self.labels[0], self.direction), place(self.labels[-1], self.direction)

    @property
    def step(self) -> float:
        return (self.span[1] - self.span[0]) / max(len(self.labels) - 1, 1)

    @property
    def strength(self) -> float:
        drawn = 0 if self.spine is None else 2 if self.spine.width else 1  # the edge of a fill may be a bar's
        return min(self.score, 5) + 3 * self.marked + drawn

    @property
    def is_sound(self) -> bool:
        return self.spine is not None and self.marked > SOUND_MARKS

    @property
    def box(self) -> Box:
        return Box.around(p for w in self.labels for p in ((w.box.left, w.box.top), (w.box.right, w.box.bottom)))


def place(word: Word, direction: Direction) -> float:
    """Where along its axis a label points: its middle, or the upper end of a slanted one."""
    if direction == "x" and word.angle % 90:
        inset = 0.5 * word.height * abs(np.sin(np.radians(word.angle)))
        return word.box.right - inset if word.angle > 0 else word.box.left + inset
    return middle(along(word.box, direction))


def anchors(labels: Sequence[Word], direction: Direction) -> list[Floats]:
    """Each way in which labels may point at their ticks, the usual one first."""
    usual = np.array([place(word, direction) for word in labels])
    middles = np.array([middle(along(word.box, direction)) for word in labels])
    if np.allclose(usual, middles):
        return [usual]
    corner = 0.5 * np.array([word.height * np.sin(np.radians(word.angle)) for word in labels])
    ends = [usual, usual - corner, usual + corner]
    centred = len(labels) > 2 and np.ptp(np.diff(middles)) + labels[0].height < np.ptp(np.diff(usual))
    return [middles, *ends] if centred else [*ends, middles]


def split_numbers(word: Word, direction: Direction) -> list[Word]:
    """The tick labels in a word: several where close neighbours were read as one."""
    lengthwise = (word.angle == 0) == (direction == "x") and not word.angle % 90
    pieces = word.text.split()
    if not lengthwise or len(pieces) < 2 or not all(parse(piece) for piece in pieces):
        return [word]
    if re.fullmatch(r"-?\d{1,3}( \d00)*( 000| 500)", word.text) and len(pieces) < 4:
        return [word]
    if len(word.parts) == len(pieces):
        return list(word.parts)
    start, stop = along(word.box, direction)[:: 1 if word.angle <= 0 else -1]
    found = []
    for piece in re.finditer(r"\S+", word.text):
        low, high = sorted(start + (stop - start) * i / len(word.text) for i in piece.span())
        box = replace(word.box, left=low, right=high) if direction == "x" else replace(word.box, top=low, bottom=high)
        found.append(replace(word, text=piece[0], box=box, parts=(), alternatives=()))
    return found


def find_runs(sheet: Sheet) -> list[Run]:
    """The likeliest runs, no two of which share a label."""
    scores = {
        (direction, tuple(labels)): fit.score
        for direction in OTHER
        for group in _aligned(_numbers(sheet, direction), direction, sheet.height)
        for part in (group, *_along_rules(sheet, group, direction))
        for labels, fit in _stretches(part[:MAX_LABELS], direction, sheet.height)
        if fit.score > MIN_SCORE
    }
    taken: set[Box] = set()
    settled: set[Box] = set()
    runs = []
    for (direction, labels), score in sorted(scores.items(), key=lambda each: -each[1]):
        if not all(word.box in settled for word in labels):
            runs.append(_with_line(sheet, direction, list(labels), score))
            settled |= {
                word.box for word in labels if runs[-1].is_sound and score > max(THREE_LABELS, len(labels) - 0.3)
            }
    kept = []
    for run in sorted(runs, key=lambda run: -run.strength - 0.7 * max(run.score - 5, 0)):
        own = [word for word in run.labels if word.box not in taken]
        is_whole = len(own) == len(run.labels) or len(own) == len(run.labels) - 1 >= 3
        if is_whole and (run.score > THREE_LABELS or run.marked > 0.5):
            taken |= {word.box for word in own}
            kept.append(replace(run, labels=tuple(own)))
    return [run for direction in OTHER for run in _share_spines(sheet, [r for r in kept if r.direction == direction])]


def _numbers(sheet: Sheet, direction: Direction) -> list[Word]:
    pieces = (piece for word in sheet.words for piece in split_numbers(word, direction))
    return [piece for piece in pieces if readings(piece.text, piece.alternatives)]


def _along_rules(sheet: Sheet, group: list[Word], direction: Direction) -> list[list[Word]]:
    """The parts of a row or column that lie beside one line each: a row may cross several panels."""
    places = np.array([place(word, direction) for word in group])
    level = middle(across(group[len(group) // 2].box, direction))
    spans = {
        tuple(np.searchsorted(places, (rule.start - sheet.height, rule.stop + sheet.height)).tolist())
        for rule in sheet.rules[direction]
        if abs(rule.position - level) < (SPINE_REACH + 1) * sheet.height
    }
    return [group[start:stop] for start, stop in sorted(spans) if 2 <= stop - start < len(group)]


def _aligned(words: list[Word], direction: Direction, height: float) -> list[list[Word]]:
    """Groups that share a near edge, a far edge or a middle, each in order along the axis."""
    groups: dict[frozenset[int], None] = {}
    spans = np.array([across(word.box, direction) for word in words]).reshape(-1, 2)
    for edges in (spans[:, 0], spans[:, 1], spans.mean(axis=1)):
        order = np.argsort(edges)
        ordered, free = edges[order], np.ones(len(words), bool)
        stops = np.searchsorted(ordered, ordered + 2 * ALIGNED * height)
        for i in np.argsort(np.arange(len(words)) - stops, kind="stable"):
            members = i + np.flatnonzero(free[i : stops[i]])
            if free[i] and len(members) >= 2:
                free[members] = False
                groups[frozenset(order[members].tolist())] = None
    whole = [group for group in groups if not any(group < other and len(other - group) == 1 for other in groups)]
    return [sorted((words[i] for i in group), key=lambda word: place(word, direction)) for group in whole]


def fit_labels(labels: Sequence[Word], places: Floats, direction: Direction, height: float) -> Fit | None:
    options = [readings(word.text, word.alternatives) for word in labels]
    return fit_scale(places, options, TOLERANCE[direction] * height, RISING[direction])


def _stretches(group: list[Word], direction: Direction, height: float) -> Iterator[tuple[list[Word], Fit]]:
    """The labels of each axis in a row or column that may cross several panels."""
    if len(group) < 2 or (fit := fit_labels(group, anchors(group, direction)[0], direction, height)) is None:
        return
    agreeing = _on_round_steps(fit)
    yield [group[i] for i in agreeing], replace(fit, score=fit.score - (fit.count - len(agreeing)))
    yield from _stretches(group[: agreeing[0]], direction, height)
    yield from _stretches(group[agreeing[-1] + 1 :], direction, height)


def _on_round_steps(fit: Fit) -> np.ndarray:
    """The labels that agree, less a first one that is only near its value: it is the other axis's, at the corner."""
    agreeing = np.flatnonzero(fit.agrees)
    steps = np.diff(fit.values[agreeing])
    if fit.log or len(steps) < 3 or np.ptp(steps[1:]) > 1e-6 * abs(steps[1]) or not steps[1]:
        return agreeing
    off = abs(steps[0] / steps[1] - 1)
    return agreeing[1:] if 1e-6 < off < 0.1 and fit.values[agreeing[0]] != 1 else agreeing


def _with_line(sheet: Sheet, direction: Direction, labels: list[Word], score: float) -> Run:
    """Find the side of the labels on which their axis lies."""
    sides = [run_beside(sheet, direction, labels, outward, score) for outward in (-1, 1)]
    spans = np.array([across(word.box, direction) for word in labels])

    def evidence(run: Run) -> float:
        inner, outer = (spans[:, 1], spans[:, 0]) if run.outward < 0 else (spans[:, 0], spans[:, 1])
        gap = abs(run.line - np.median(inner)) / sheet.height
        flush = direction == "y" and np.ptp(inner) + 0.4 * sheet.height < np.ptp(outer)
        usual = USUAL_SIDE * (run.outward == OUTWARD[direction])
        return float(2 * run.marked + (1 - 0.2 * gap if run.spine else 0) + usual + 0.4 * flush)

    return max(sides, key=evidence)


def run_beside(sheet: Sheet, direction: Direction, labels: Sequence[Word], outward: int, score: float) -> Run:
    places = anchors(labels, direction)
    span = float(places[0][0]), float(places[0][-1])
    edge = -outward * float(np.percentile([-outward * end(across(w.box, direction), -outward) for w in labels], 75))
    options: list[tuple[float, Rule | None, float]] = []
    for spine in [*_spines(sheet, direction, span, edge, outward)[:3], None]:
        line = spine.position if spine else edge - outward * 0.5 * sheet.height
        sources = mark_sources(sheet, direction, spine or unseen_rule(line, span), outward, span)
        quality = match_marks(places, sources, direction, sheet.height).quality
        options.append((quality + (0.6 - 0.12 * abs(line - edge) / sheet.height if spine else 0), spine, quality))
    _, spine, quality = max(options, key=lambda option: option[0])
    line = spine.position if spine else edge - outward * 0.5 * sheet.height
    extent = (min(spine.start, span[0]), max(spine.stop, span[1])) if spine else span
    return Run(direction, tuple(labels), outward, spine, line, extent, quality, score)


def mark_sources(sheet: Sheet, direction: Direction, line: Rule, outward: int, span: Span) -> list[Marks]:
    """Outer ticks, inner ticks, and the grid near the axis."""
    inward = -outward * sheet.height
    grid = marks_across(sheet, direction, (line.position + inward, line.position + 8 * inward), span, 0.85)
    if line.contrast:
        inner = marks_on(sheet, direction, line, -outward, span)
        return [marks_on(sheet, direction, line, outward, span), replace(inner, trust=0.92), *grid]
    close = line.position - 0.2 * inward, line.position + 0.4 * inward
    return [*grid, marks_across(sheet, direction, close, span, 0.6)[0]]


def _spines(sheet: Sheet, direction: Direction, span: Span, edge: float, outward: int) -> list[Rule]:
    """Lines that run beside all the labels, the nearest first. A broken line counts whole."""
    height = sheet.height
    near = [
        rule
        for rule in sheet.rules[direction]
        if -0.1 * height <= (edge - rule.position) * outward <= SPINE_REACH * height and rule.overlap(*span) > 0
    ]
    found: list[Rule] = []
    for rule in sorted(near, key=lambda rule: -rule.overlap(*span)):
        if any(abs(other.position - rule.position) <= 1.5 for other in found):
            continue
        pieces = [other for other in near if abs(other.position - rule.position) <= 1.5]
        if sum(piece.overlap(*span) for piece in pieces) >= span[1] - span[0] - BREAK * height:
            found.append(replace(rule, start=min(p.start for p in pieces), stop=max(p.stop for p in pieces)))
    return sorted(found, key=lambda rule: abs(edge - rule.position))


def _share_spines(sheet: Sheet, runs: list[Run]) -> list[Run]:
    """Neighbours on one line are one axis if their values carry on; if not, they are panels that touch."""
    settled: list[Run] = []
    for run in sorted(runs, key=lambda run: run.span[0]):
        for i, before in reversed(list(enumerate(settled))):
            if not (run.spine and before.spine and run.outward == before.outward):
                continue
            if abs(run.line - before.line) > 2 or run.extent[0] > before.extent[1] + 0.8 * sheet.height:
                continue
            if run.span[0] < before.span[1]:
                continue
            wall = _wall(sheet, before, run)
            if (
                _carries_on(before, run)
                and wall is None
                or min(before.score, run.score) < THREE_LABELS
                and wall is None
            ):
                extent = before.extent[0], max(run.extent[1], before.extent[1])
                marked, score = max(run.marked, before.marked), run.score + before.score - 1
                run = replace(before, labels=before.labels + run.labels, extent=extent, marked=marked, score=score)
                del settled[i]
            elif run.extent[0] < before.extent[1]:
                cut = middle((before.span[1], run.span[0])) if wall is None else wall
                settled[i] = replace(before, extent=(before.extent[0], cut))
                run = replace(run, extent=(cut, run.extent[1]))
            break
        settled.append(run)
    return settled


def _carries_on(before: Run, after: Run) -> bool:
    values = [readings(word.text, word.alternatives)[0].value for word in before.labels + after.labels]
    return bool(abs(np.sign(np.diff(values)).sum()) == len(values) - 1)


def _wall(sheet: Sheet, before: Run, after: Run) -> float | None:
    """A line as dark as the axis that stands on it between two runs of labels which start afresh."""
    if _carries_on(before, after) or before.spine is None:
        return None
    gap = before.span[1] - sheet.height / 2, after.span[0] + sheet.height / 2
    walls = [
        rule
        for rule in sheet.rules[OTHER[before.direction]]
        if distance(rule.position, gap) == 0
        and distance(before.line, (rule.start, rule.stop)) < sheet.height
        and rule.contrast > 0.6 * before.spine.contrast
    ]
    return max(walls, key=lambda rule: rule.length * rule.contrast).position if walls else None
