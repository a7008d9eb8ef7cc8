"""The line and the marks that a row or column of numbers labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from plotlift.arrays.ranks import median, percentile
from plotlift.model.geometry import Box
from plotlift.model.hints import Direction
from plotlift.model.text import Word
from plotlift.stages.axes.labels import anchors, place
from plotlift.stages.axes.marks import SURE_MARKS, Marks, marks_across, marks_on, match_marks
from plotlift.stages.axes.rules import Rule, unseen_rule
from plotlift.stages.axes.sheet import OTHER, OUTWARD, Sheet, Span, across, along, distance, end

SPINE_REACH = 4.0  # text heights from labels to their axis line
FRAME_REACH = 3.0  # and to a frame
BREAK = 1.6  # text heights: the widest gap in a broken axis line
SAME_LINE = 1.5  # pixels between the pieces of one line
UNDER_TEXT = 3.0  # pixels; a line that stops so near a label runs on under it
PALER = 0.75  # contrast of a grid over that of an axis line drawn through it
MAX_SPINES = 3  # tried for each side; the rest are grid lines and bars
GRID_DEPTH = 8  # text heights of grid looked at; a legend's samples are shorter
SOUND_MARKS = 0.75  # quality of a match with true tick marks
FULL_SCORE = 5  # of a fit; more labels than this prove little more

# Evidence for the side on which labels lie, against 2 for tick marks that meet every one.
USUAL_SIDE = 0.6
FLUSH = 0.4  # their near edges are in line, and their far edges ragged
# How far each kind of mark is trusted, against 1 for outer ticks.
INNER_TICKS, GRID, BARE_TICKS = 0.92, 0.85, 0.6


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
    frame: Box | None = None  # whose side it labels, from end to end

    @property
    def span(self) -> Span:
        return place(self.labels[0], self.direction), place(self.labels[-1], self.direction)

    @property
    def step(self) -> float:
        return (self.span[1] - self.span[0]) / max(len(self.labels) - 1, 1)

    @property
    def strength(self) -> float:
        drawn = 0 if self.spine is None else 2 if self.spine.width else 1  # the edge of a fill may be a bar's
        return min(self.score, FULL_SCORE) + 3 * self.marked + drawn

    @property
    def is_sound(self) -> bool:
        return self.spine is not None and self.marked > SOUND_MARKS

    @property
    def box(self) -> Box:
        return Box.around(p for w in self.labels for p in ((w.box.left, w.box.top), (w.box.right, w.box.bottom)))


def run_of(sheet: Sheet, direction: Direction, labels: list[Word], score: float) -> Run:
    """Find the side of the labels on which their axis lies."""
    usual = _run_beside(sheet, direction, labels, OUTWARD[direction], score)
    if usual.marked > SURE_MARKS and usual.spine:
        return usual
    sides = usual, _run_beside(sheet, direction, labels, -OUTWARD[direction], score)
    spans = np.array([across(word.box, direction) for word in labels])

    def evidence(run: Run) -> float:
        inner, outer = (spans[:, 1], spans[:, 0]) if run.outward < 0 else (spans[:, 0], spans[:, 1])
        gap = abs(run.line - median(inner)) / sheet.height
        flush = direction == "y" and np.ptp(inner) + 0.4 * sheet.height < np.ptp(outer)
        return float(2 * run.marked + (1 - 0.2 * gap if run.spine else 0) + USUAL_SIDE * (run is usual) + FLUSH * flush)

    return max(sides, key=evidence)


def _run_beside(sheet: Sheet, direction: Direction, labels: Sequence[Word], outward: int, score: float) -> Run:
    places = anchors(labels, direction)
    span = float(places[0][0]), float(places[0][-1])
    edge = -outward * float(percentile([-outward * end(across(w.box, direction), -outward) for w in labels], 75))
    options: list[tuple[float, Rule | None, float]] = []
    frame = frame_beside(sheet, direction, span, edge, outward)
    spines = _spines(sheet, direction, span, edge, outward)[:MAX_SPINES]
    for spine in _within_frame(sheet, direction, frame, outward, spines) if frame else [*spines, None]:
        line = spine.position if spine else edge - outward * 0.5 * sheet.height
        sources = mark_sources(sheet, direction, spine or unseen_rule(line, span), outward, span)
        quality = match_marks(places, sources, direction, sheet.height).quality
        options.append((quality + (0.6 - 0.12 * abs(line - edge) / sheet.height if spine else 0), spine, quality))
        if quality > SURE_MARKS:
            break
    _, spine, quality = max(options, key=lambda option: option[0])
    line = spine.position if spine else edge - outward * 0.5 * sheet.height
    extent = (min(spine.start, span[0]), max(spine.stop, span[1])) if spine else span
    return Run(direction, tuple(labels), outward, spine, line, extent, quality, score, frame)


def frame_beside(sheet: Sheet, direction: Direction, span: Span, edge: float, outward: int) -> Box | None:
    """The nearest frame that runs beside all of some labels, whose near edges lie at `edge`."""

    def depth(frame: Box) -> float:
        return (edge - end(across(frame, direction), outward)) * outward / sheet.height

    beside = [
        frame
        for frame in sheet.frames
        if -0.1 < depth(frame) < FRAME_REACH
        and all(distance(at, along(frame, direction)) < 0.7 * sheet.height for at in span)
    ]
    return min(beside, key=depth, default=None)


def _within_frame(sheet: Sheet, direction: Direction, frame: Box, outward: int, spines: list[Rule]) -> list[Rule]:
    """The frame's side, after any axis line that is drawn apart from it."""
    at, (start, stop) = end(across(frame, direction), outward), along(frame, direction)
    pieces = [rule for rule in sheet.rules[direction] if abs(rule.position - at) <= 2 * SAME_LINE]
    side = max(pieces, key=lambda rule: rule.overlap(start, stop))
    apart = [spine for spine in spines if (spine.position - at) * outward > 2 * SAME_LINE]
    return [*apart, replace(side, start=start, stop=stop)]


def mark_sources(sheet: Sheet, direction: Direction, line: Rule, outward: int, span: Span) -> Iterator[Marks]:
    """Outer ticks, inner ticks, and the grid near the axis; each is only looked for when it is wanted."""
    inward = -outward * sheet.height
    if line.contrast:
        yield marks_on(sheet, direction, line, outward, span)
        yield replace(marks_on(sheet, direction, line, -outward, span), trust=INNER_TICKS)
    yield from marks_across(sheet, direction, (line.position + inward, line.position + GRID_DEPTH * inward), span, GRID)
    if not line.contrast:
        close = line.position - 0.2 * inward, line.position + 0.4 * inward
        yield marks_across(sheet, direction, close, span, BARE_TICKS)[0]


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
        if any(abs(other.position - rule.position) <= SAME_LINE for other in found):
            continue
        pieces = [other for other in near if abs(other.position - rule.position) <= SAME_LINE]
        whole = _over_gaps(sheet, direction, rule, pieces)
        if whole.overlap(*span) >= span[1] - span[0] - BREAK * height:
            found.append(whole)
    inner = (rule for rule in found if not _is_passed(sheet, direction, rule, span, edge))
    return sorted(inner, key=lambda rule: abs(edge - rule.position))


def _over_gaps(sheet: Sheet, direction: Direction, line: Rule, pieces: list[Rule]) -> Rule:
    """A line with the pieces that carry it on over short gaps; but not over the gap between two frames."""
    for piece in sorted(pieces, key=lambda piece: -piece.overlap(line.start, line.stop)):
        gap = min(line.stop, piece.stop), max(line.start, piece.start)
        corners = (
            any(
                abs(rule.position - at) <= 2 * SAME_LINE
                and distance(line.position, (rule.start, rule.stop)) <= SAME_LINE
                for rule in sheet.rules[OTHER[direction]]
            )
            for at in gap
        )
        if gap[1] <= gap[0] or (gap[1] - gap[0] < BREAK * sheet.height and not all(corners)):
            line = replace(line, start=min(line.start, piece.start), stop=max(line.stop, piece.stop))
    return line


def _is_passed(sheet: Sheet, direction: Direction, line: Rule, span: Span, edge: float) -> bool:
    """Whether the grid runs through a line and on towards the labels, so that it is a bar or a grid line itself."""
    outward = 1 if edge > line.position else -1
    room, count = abs(edge - line.position), 0
    for rule in sheet.rules[OTHER[direction]]:
        if distance(rule.position, span) < 2 and distance(line.position, (rule.start, rule.stop)) == 0:
            reach = (end((rule.start, rule.stop), outward) - line.position) * outward
            is_under_labels = reach > room - UNDER_TEXT and rule.contrast < PALER * line.contrast
            count += sheet.height < reach < room and not is_under_labels
    return count >= 3
