"""Reading one side of a plot area: its labels, their marks and its scale."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from plotlift.arrays.ranks import median
from plotlift.model.axes import Axis
from plotlift.model.geometry import Box
from plotlift.model.hints import Direction, Hints
from plotlift.model.text import Word
from plotlift.stages.axes.areas import Area
from plotlift.stages.axes.categories import find_categories
from plotlift.stages.axes.exact import Strokes
from plotlift.stages.axes.extents import closing_rule
from plotlift.stages.axes.groups import with_groups
from plotlift.stages.axes.hinted import read_hinted_scale
from plotlift.stages.axes.labels import ALIGNED, anchors, place, split_numbers
from plotlift.stages.axes.marks import Marks, Match, marks_across, match_ends, match_marks
from plotlift.stages.axes.numbers import multiplier, parse, value_of
from plotlift.stages.axes.precision import decade_length
from plotlift.stages.axes.reread import DEPTH, major_marks, read_at_mark
from plotlift.stages.axes.rules import Rule, unseen_rule
from plotlift.stages.axes.scales import SURE, Ticks, rescaled
from plotlift.stages.axes.sheet import OTHER, OUTWARD, RISING, Sheet, Span, across, along, box_of, distance, end, middle
from plotlift.stages.axes.spines import Run, mark_sources
from plotlift.stages.text import Engine

MIN_SPREAD = 0.55  # share of an axis that its categories take up
NOTE_REACH = 3.5  # text heights from an axis's end to its multiplier


@dataclass(frozen=True, slots=True, eq=False)
class Side:
    axis: Axis
    outward: int
    boxes: tuple[Box, ...] = ()  # of its tick labels and its multiplier
    doubt: str = ""  # what follows "the x axis"
    is_sure: bool = True  # False where the words beside it may be no tick labels
    is_marked: bool = False  # each of them meets a tick mark or a grid line
    note: Box | None = None  # of its multiplier

    @property
    def rim(self) -> tuple[Box, ...]:
        """The boxes beyond which its label lies. A garbled number may have taken in a part of that."""
        ticks = () if self.axis.is_category else self.axis.ticks
        odd = {self.note, *(tick.box for tick in ticks if not (tick.agrees and parse(tick.text)))}
        return tuple(box for box in self.boxes if box not in odd) or self.boxes


@dataclass(frozen=True, slots=True, eq=False)
class Edge:
    """Where one axis of a plot area lies, and what is known about it beforehand."""

    box: Box
    direction: Direction
    line: Rule
    outward: int
    may_be_categories: bool
    hints: Hints

    @property
    def extent(self) -> Span:
        return along(self.box, self.direction)


@dataclass(frozen=True, slots=True, eq=False)
class SideReader:
    sheet: Sheet
    strokes: Strokes
    engine: Engine
    free: Sequence[Word]  # in no plot area's run of numbers
    others: Sequence[Box] = ()  # the plot areas apart from the one that is read

    def read(self, area: Area, direction: Direction, run: Run | None, may_be_categories: bool, hints: Hints) -> Side:
        if run:
            labels, line = self._beside_run(run, area.box), run.spine or unseen_rule(run.line, run.extent)
        else:
            labels, line = self._beside_box(area, direction)
        edge = Edge(area.box, direction, line, run.outward if run else OUTWARD[direction], may_be_categories, hints)
        side = self._calibrate(edge, labels)
        is_inside = labels and area.box.grown(-self.sheet.height).contains(labels[0].box.centre)
        if not run and side.axis.is_category and is_inside:
            side = replace(side, is_sure=False)
        if run and side.axis.is_category:  # the numbers may be parts of longer labels
            words = [
                *self.free,
                *(word for word in run.labels if not any(word.box.shared_area(w.box) for w in self.free)),
            ]
            labels = find_categories(self.sheet, words, direction, line, edge.outward, edge.extent) or labels
            side = self._calibrate(edge, labels)
        if side.axis.is_category and not hints.ticks:
            side = self._with_groups(edge, labels, side)
        if hints.ticks:
            if self._with_multiplier(side, area.box, direction) is side:
                return side
            return replace(side, doubt="has a multiplier beside it, which is not applied to an axis with hinted ticks")
        return self._with_multiplier(self._reread(edge, labels, side), area.box, direction)

    def _with_groups(self, edge: Edge, labels: list[Word], side: Side) -> Side:
        grouped = with_groups(labels, self.free, edge.direction, edge.outward, self.sheet.height)
        if grouped is None or len(labels) != len(side.axis.ticks):
            return side
        named, names = grouped
        ticks = tuple(
            replace(tick, text=word.text, value=None) for tick, word in zip(side.axis.ticks, named, strict=True)
        )
        return replace(side, axis=replace(side.axis, ticks=ticks), boxes=(*side.boxes, *(word.box for word in names)))

    def _reread(self, edge: Edge, labels: list[Word], side: Side) -> Side:
        """Where an axis of numbers is in doubt, read anew the label of each tick mark that has no good one."""
        ticks = side.axis.ticks
        wordy = sum(sum(map(str.isalpha, tick.text)) > 1 and tick.value is None for tick in ticks)
        agreeing = [tick for tick in ticks if tick.agrees and not side.axis.is_category]
        settled = len(agreeing) == len(ticks) > 2 and not side.doubt
        if (
            settled
            or (not ticks and self._is_hemmed_in(edge))
            or wordy > len(ticks) / 2
            or not edge.line.contrast
            or self.sheet.picture.words
        ):
            return side
        marks = major_marks(self.sheet, edge.direction, edge.line, edge.outward, edge.extent)
        sure = [word for word in labels if parse(word.text) and word.confidence > SURE and len(agreeing) != 2]
        words = []
        for mark in marks:
            pitch = float(np.sort(np.abs(marks - mark))[1])
            own = [word for word in sure if abs(place(word, edge.direction) - mark) < 0.4 * self.sheet.height]
            if own and np.ptp(along(own[0].box, edge.direction)) < 1.1 * pitch:
                words.append(own[0])
            elif word := read_at_mark(self.sheet, self.engine, edge.direction, edge.line, edge.outward, mark, pitch):
                words.append(word)
        again = self._calibrate(replace(edge, may_be_categories=False), words)
        count = sum(tick.agrees for tick in again.axis.ticks)
        fits = again.axis.scale is not None and count >= max(0.75 * len(words), 3 if len(ticks) > 1 else 2)
        needed = len(ticks) if side.axis.is_category else len(agreeing) + (not side.doubt)
        return (
            replace(again, boxes=(*again.boxes, *side.boxes)) if fits and count >= needed and not again.doubt else side
        )

    def _is_hemmed_in(self, edge: Edge) -> bool:
        """Whether another plot area lies where this side's labels would."""
        at = edge.line.position
        low, high = sorted((at, at + edge.outward * DEPTH[edge.direction] * self.sheet.height))
        return any(box.shared_area(box_of(edge.direction, edge.extent, (low, high))) for box in self.others)

    def _beside_run(self, run: Run, box: Box) -> list[Word]:
        """A run's labels, and the words in line with them that it passed over."""
        direction, height = run.direction, self.sheet.height
        spans = np.array([across(word.box, direction) for word in run.labels])
        edges = median(np.column_stack([spans, spans.mean(axis=1)]), axis=0)
        labels = list(run.labels)
        if not run.labels[0].box.area:  # values that are printed on bars
            return labels
        for word in (piece for whole in self.free for piece in split_numbers(whole, direction)):
            span = across(word.box, direction)
            in_line = np.abs(edges - (*span, middle(span))).min() < 1.5 * ALIGNED * height
            within = distance(place(word, direction), along(box, direction)) < 0.5 * height
            apart = all(abs(place(word, direction) - place(label, direction)) > 0.8 * height for label in labels)
            if in_line and within and apart and abs(word.angle - run.labels[0].angle) < 20:
                labels.append(word)
        return sorted(labels, key=lambda word: place(word, direction))

    def _beside_box(self, area: Area, direction: Direction) -> tuple[list[Word], Rule]:
        """The labels outside a plot area; or along a line through it, as spreadsheets put them at zero."""
        outward, extent, crosswise = OUTWARD[direction], along(area.box, direction), across(area.box, direction)
        at = end(crosswise, outward)
        edge = closing_rule(self.sheet, OTHER[direction], at, extent) or unseen_rule(at, extent)
        found = find_categories(self.sheet, self.free, direction, edge, outward, extent), edge
        if len(found[0]) >= 2 or not area.runs:
            return found
        for rule in self.sheet.rules[direction]:
            if distance(rule.position, crosswise) == 0 and rule.overlap(*extent) > 0.9 * (extent[1] - extent[0]):
                labels = find_categories(self.sheet, self.free, direction, rule, outward, extent)
                depths = [abs(end(across(w.box, direction), -outward) - rule.position) for w in labels]
                if len(labels) > max(len(found[0]), 1) and max(depths) < 1.6 * self.sheet.height:
                    found = labels, rule
        return found

    def _calibrate(self, edge: Edge, labels: list[Word]) -> Side:
        match = self._match(edge, labels) if labels else Match(np.zeros(0), np.zeros(0, bool))
        if len(labels) == 1 and not edge.hints.ticks:
            depth = abs(end(across(labels[0].box, edge.direction), -edge.outward) - edge.line.position)
            is_caption = abs(labels[0].angle) == 90 and edge.direction == "y"
            if is_caption or (not match.marked.any() and (depth > 1.5 * self.sheet.height or labels[0].angle)):
                labels = []
        ticks = Ticks(edge.direction, labels, match, self.sheet.height, edge.extent)
        axis, doubt = read_hinted_scale(ticks, edge.may_be_categories, edge.hints)
        if labels:
            red, green, blue = median([word.colour for word in labels], axis=0).astype(int).tolist()
            axis = replace(axis, colour=(red, green, blue))
        is_sure = not axis.is_category or bool(edge.hints.ticks) or _are_spread(labels, match, edge)
        doubt = doubt or ("has text beside it that may be no categories" if len(labels) > 1 and not is_sure else "")
        return Side(axis, edge.outward, tuple(word.box for word in labels), doubt, is_sure, bool(match.marked.all()))

    def _match(self, edge: Edge, labels: list[Word]) -> Match:
        sheet, direction, crosswise = self.sheet, edge.direction, across(edge.box, edge.direction)

        def sources() -> Iterator[Marks]:
            yield from mark_sources(sheet, direction, edge.line, edge.outward, edge.extent)
            yield from marks_across(sheet, direction, crosswise, edge.extent, 0.9)

        if not labels[0].box.area:
            return Match(anchors(labels, direction)[0], np.ones(len(labels), bool))
        match = match_marks(anchors(labels, direction), sources(), direction, sheet.height)
        if len(labels) == 1:  # its minor ticks may give the scale
            at, rising = float(match.places[0]), RISING[direction]
            minors = (marks for marks in sources() if decade_length(marks.places, at, edge.extent, rising))
            match = replace(match, marks=next(minors, None))
        ends = [rule.position for at in edge.extent if (rule := closing_rule(sheet, direction, at, crosswise))]
        if ends and not match.marked.any():
            match = match_ends(match.places, ends, direction, sheet.height)
        return self.strokes.snap_ticks(match, direction, edge.line.position, crosswise, sheet.height)

    def _with_multiplier(self, side: Side, box: Box, direction: Direction) -> Side:
        if side.axis.scale is None or side.axis.is_category or any("^" in t.text and t.agrees for t in side.axis.ticks):
            return side
        if direction == "y":
            corner = end((box.left, box.right), side.outward), box.top
        else:
            corner = box.right, end((box.top, box.bottom), side.outward)
        for word in sorted(self.free, key=lambda word: word.box.distance_to(corner)):
            if word.box.distance_to(corner) > NOTE_REACH * self.sheet.height:
                break
            outside = (
                word.box.centre[1] < box.top + self.sheet.height
                if direction == "y"
                else not box.contains(word.box.centre)
            )
            own = "" if word.box in side.boxes else word.text
            if outside and (note := multiplier(own) or _multiplier_after_tick(word, side, direction)):
                rivals = {multiplier(text) for text in word.alternatives[:1] if "^" in text} - {note, None}
                doubt = f"has a multiplier that may be misread as {word.text}" if rivals else side.doubt
                return Side(rescaled(side.axis, *note), side.outward, (*side.boxes, word.box), doubt, note=word.box)
        return side


def _multiplier_after_tick(word: Word, side: Side, direction: Direction) -> tuple[float, float] | None:
    """MATLAB sets its multiplier so close to the top label that the two are read as one: "14×10^4"."""
    glued = re.fullmatch(r"(-?[\d.]+) ?([x×] ?10\^.*)", word.text)
    if direction == "x" or not glued or not side.axis.scale or (value := value_of(glued[1])) is None:
        return None
    with np.errstate(all="ignore"):
        is_in_place = distance(float(side.axis.scale.to_pixel(value)), along(word.box, "y")) == 0
    return multiplier(glued[2]) if is_in_place else None


def _are_spread(labels: Sequence[Word], match: Match, edge: Edge) -> bool:
    """Whether words are set out as tick labels are, rather than as a title or a few notes."""
    if len(labels) < 2:
        return False
    spans = np.array([along(word.box, edge.direction) for word in labels])
    reach = np.ptp(match.places) * len(labels) / (len(labels) - 1) / np.ptp(edge.extent)
    is_phrase = (
        edge.direction == "x" and not labels[0].angle and (spans[1:, 0] - spans[:-1, 1]).max() < labels[0].height
    )
    return bool(
        reach > MIN_SPREAD
        and (not is_phrase or match.marked.sum() == len(labels) > 2 or np.ptp(spans) > 0.9 * np.ptp(edge.extent))
    )
