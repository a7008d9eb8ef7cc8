"""Reading one side of a plot area: its labels, their marks and its scale."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from plotlift.arrays.ranks import median
from plotlift.model.geometry import Box
from plotlift.model.hints import Direction, Hints
from plotlift.model.text import Word
from plotlift.stages.axes.areas import Area
from plotlift.stages.axes.categories import find_categories
from plotlift.stages.axes.dissent import SURE
from plotlift.stages.axes.edges import Edge, Side
from plotlift.stages.axes.exact import Strokes
from plotlift.stages.axes.extents import closing_rule
from plotlift.stages.axes.groups import with_groups
from plotlift.stages.axes.hinted import read_hinted_scale
from plotlift.stages.axes.labels import ALIGNED, anchors, place, side_anchors, split_numbers
from plotlift.stages.axes.marks import Marks, Match, marks_across, match_ends, match_marks
from plotlift.stages.axes.missed import unread_signs, with_missed
from plotlift.stages.axes.multipliers import with_multiplier
from plotlift.stages.axes.numbers import parse, value_of
from plotlift.stages.axes.precision import decade_length
from plotlift.stages.axes.reread import DEPTH, major_marks, read_at_mark
from plotlift.stages.axes.rules import Rule, unseen_rule
from plotlift.stages.axes.sheet import (
    OTHER,
    OUTWARD,
    RISING,
    Sheet,
    across,
    along,
    box_of,
    distance,
    end,
    middle,
)
from plotlift.stages.axes.signs import with_drawn_signs
from plotlift.stages.axes.slots import at_slots, find_slots, mismatch
from plotlift.stages.axes.spines import Run, mark_sources
from plotlift.stages.axes.stray import are_spread, are_stray, head_another
from plotlift.stages.axes.ticks import Ticks
from plotlift.stages.axes.touching import parted_at_slots
from plotlift.stages.text import Engine

AT_END = 0.3  # text heights
BY_SIDE, CLEARLY_BETTER = 0.6, 0.2  # the quality that a match by the labels' sides needs, and its lead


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
        outward, extent = run.outward if run else OUTWARD[direction], along(area.box, direction)
        if not labels and (far := self._on_far_side(area.box, direction)):
            (labels, line), outward = far, -outward
        slots = find_slots(self.sheet, direction, line, outward, extent)
        edge = Edge(area.box, direction, line, outward, may_be_categories, hints, slots)
        labels = parted_at_slots(labels, slots)
        if outward == OUTWARD[direction]:  # on the right, a tick mark stands where a sign would
            labels = with_drawn_signs(self.sheet, labels, RISING[direction])
        side = self._read_labels(edge, self._on_marks(edge, labels, run) if run else labels, run)
        marks = slots.majors if line.contrast else np.zeros(0)
        return replace(side, marks=marks[(marks > extent[0] + 2) & (marks < extent[1] - 2)])

    def _on_marks(self, edge: Edge, labels: list[Word], run: Run) -> list[Word]:
        """Where numbers have tick marks, a word among them that has none is a letter or the axis's label."""
        if not run.is_sound or len(labels) == len(run.labels):
            return labels
        marked, own = self._match(edge, labels).marked, {word.box for word in run.labels}
        return [
            word
            for word, is_marked in zip(labels, marked, strict=True)
            if is_marked or word.box in own or (parse(word.text) and len(run.labels) > 2)
        ]

    def _read_labels(self, edge: Edge, labels: list[Word], run: Run | None) -> Side:
        direction, line, hints = edge.direction, edge.line, edge.hints
        side = self._calibrate(edge, labels)
        is_inside = labels and edge.box.grown(-self.sheet.height).contains(labels[0].box.centre)
        if not run and side.axis.is_category and is_inside:
            side = replace(side, is_sure=False)
        if run and side.axis.is_category:  # the numbers may be parts of longer labels
            words = [
                *self.free,
                *(word for word in run.labels if not any(word.box.shared_area(w.box) for w in self.free)),
            ]
            labels = find_categories(self.sheet, words, direction, line, edge.outward, edge.extent) or labels
            labels = parted_at_slots(labels, edge.slots)
            side = self._calibrate(edge, labels)
        if side.axis.is_category and not hints.ticks:
            if direction == "x" and len(more := with_missed(self.sheet, labels, edge.extent, self.engine)) > len(
                labels
            ):
                labels, side = more, self._calibrate(edge, more)
            side = self._with_groups(edge, labels, side)
        if hints.ticks:
            if with_multiplier(self.free, self.sheet.height, side, edge.box, direction) is side:
                return side
            return replace(side, doubt="has a multiplier beside it, which is not applied to an axis with hinted ticks")
        return with_multiplier(self.free, self.sheet.height, self._reread(edge, labels, side), edge.box, direction)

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
        signs = unread_signs(self.sheet, edge.position, extent) if direction == "x" else []
        taken = [*self.others, *(word.box for word in self.sheet.words)]
        signs = [word for word in signs if not any(box.contains(word.box.centre) for box in taken)]
        found = find_categories(self.sheet, [*self.free, *signs], direction, edge, outward, extent), edge
        if direction == "x" and head_another(found[0], edge, self.others, self.sheet.height):
            found = [], edge
        if len(found[0]) >= 2 or not area.runs:
            return found
        for rule in self.sheet.rules[direction]:
            if distance(rule.position, crosswise) == 0 and rule.overlap(*extent) > 0.9 * (extent[1] - extent[0]):
                labels = find_categories(self.sheet, self.free, direction, rule, outward, extent)
                depths = [abs(end(across(w.box, direction), -outward) - rule.position) for w in labels]
                if len(labels) > max(len(found[0]), 1) and max(depths) < 1.6 * self.sheet.height:
                    found = labels, rule
        return found

    def _on_far_side(self, box: Box, direction: Direction) -> tuple[list[Word], Rule] | None:
        """Categories above a plot area or on its right, if each has a tick mark: titles stand there too."""
        outward, extent = -OUTWARD[direction], along(box, direction)
        line = closing_rule(self.sheet, OTHER[direction], end(across(box, direction), outward), extent)
        if line is None:
            return None
        labels = find_categories(self.sheet, self.free, direction, line, outward, extent)
        marks = find_slots(self.sheet, direction, line, outward, extent).marks
        if not 1 < len(labels) == len(marks):
            return None
        return None if mismatch(marks, anchors(labels, direction)[0], self.sheet.height) else (labels, line)

    def _calibrate(self, edge: Edge, labels: list[Word]) -> Side:
        match = self._match(edge, labels) if labels else Match(np.zeros(0), np.zeros(0, bool))
        if labels and not edge.hints.ticks and are_stray(labels, match, edge):
            labels = []
        under_bars = edge.slots.have_bars_at(match.places)
        ticks = Ticks(edge.direction, labels, match, self.sheet.height, edge.extent, under_bars)
        axis, doubt = read_hinted_scale(ticks, edge.may_be_categories, edge.hints)
        if axis.is_category and not edge.hints.ticks and not match.marked.all():
            axis = at_slots(axis, edge.slots)
        if labels:
            red, green, blue = median([word.colour for word in labels], axis=0).astype(int).tolist()
            axis = replace(axis, colour=(red, green, blue))
        is_sure = not axis.is_category or bool(edge.hints.ticks) or are_spread(labels, match, edge)
        doubt = doubt or ("has text beside it that may be no categories" if len(labels) > 1 and not is_sure else "")
        return Side(axis, edge.outward, tuple(word.box for word in labels), doubt, is_sure, bool(match.marked.all()))

    def _match(self, edge: Edge, labels: list[Word]) -> Match:
        sheet, direction, crosswise = self.sheet, edge.direction, across(edge.box, edge.direction)

        def sources() -> Iterator[Marks]:
            yield from mark_sources(sheet, direction, edge.line, edge.outward, edge.extent)
            yield from marks_across(sheet, direction, crosswise, edge.extent, 0.9)

        if not labels[0].box.area:
            return Match(anchors(labels, direction)[0], np.ones(len(labels), bool))
        places = anchors(labels, direction)
        match = match_marks(places, sources(), direction, sheet.height)
        if (
            not match.marked.all()
            and not edge.slots.have_bars_at(places[0])
            and (sides := side_anchors(labels, direction))
        ):
            aside = match_marks(sides, sources(), direction, sheet.height)
            if aside.marked.all() and aside.quality > max(match.quality + CLEARLY_BETTER, BY_SIDE):
                match, places = aside, [aside.places]
        if len(labels) == 1:  # its minor ticks may give the scale
            at, rising = float(match.places[0]), RISING[direction]
            minors = (marks for marks in sources() if decade_length(marks.places, at, edge.extent, rising))
            match = replace(match, marks=next(minors, None))
        ends = [rule.position for at in edge.extent if (rule := closing_rule(sheet, direction, at, crosswise))]
        if ends and not match.marked.any():
            at_ends = match_ends(match.places, ends, direction, sheet.height)
            own = [word for word, is_marked in zip(labels, at_ends.marked, strict=True) if is_marked]
            # With a margin, some label may come near an end by chance.
            is_near = np.abs(at_ends.places - match.places).max() < AT_END * sheet.height
            match = at_ends if is_near or len(own) > 1 or any(value_of(word.text) == 0 for word in own) else match
        return self.strokes.place_ticks(match, places, direction, edge.line.position, crosswise, sheet.height)
