"""Reading one side of a plot area: its labels, their marks and its scale."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from plotlift.axes.areas import Area, closing_rule
from plotlift.axes.categories import find_categories
from plotlift.axes.exact import Strokes
from plotlift.axes.hinted import hinted_kind, with_hinted_ticks
from plotlift.axes.marks import Match, marks_across, match_ends, match_marks
from plotlift.axes.numbers import multiplier, readings
from plotlift.axes.rules import Rule, unseen_rule
from plotlift.axes.runs import ALIGNED, Run, anchors, mark_sources, place, split_numbers
from plotlift.axes.scales import Ticks, read_scale, rescaled
from plotlift.axes.sheet import OTHER, OUTWARD, Sheet, across, along, distance, end, middle
from plotlift.model.axes import Axis
from plotlift.model.geometry import Box
from plotlift.model.hints import Direction, Hints
from plotlift.model.text import Word

NOTE_REACH = 3.5  # text heights from an axis's end to its multiplier


@dataclass(frozen=True, slots=True, eq=False)
class Side:
    axis: Axis
    outward: int
    boxes: tuple[Box, ...] = ()  # of its tick labels and its multiplier
    doubt: str = ""  # what follows "the x axis"


@dataclass(frozen=True, slots=True, eq=False)
class SideReader:
    sheet: Sheet
    strokes: Strokes
    hints: Hints
    free: Sequence[Word]  # in no plot area's run of numbers

    def read(self, area: Area, direction: Direction, run: Run | None, may_be_categories: bool) -> Side:
        outward = run.outward if run else OUTWARD[direction]
        if run:
            labels, line = self._beside_run(run, area.box), run.spine or unseen_rule(run.line, run.extent)
        else:
            labels, line = self._beside_box(area, direction)
        side = self._calibrate(area.box, direction, labels, line, outward, may_be_categories)
        if run and side.axis.is_category:  # the numbers may be parts of longer labels
            words = [
                *self.free,
                *(word for word in run.labels if not any(word.box.shared_area(w.box) for w in self.free)),
            ]
            labels = find_categories(self.sheet, words, direction, line, outward, along(area.box, direction)) or labels
            side = self._calibrate(area.box, direction, labels, line, outward, may_be_categories)
        return self._with_multiplier(side, area.box, direction)

    def _beside_run(self, run: Run, box: Box) -> list[Word]:
        """A run's labels, and the words in line with them that it passed over."""
        direction, height = run.direction, self.sheet.height
        spans = np.array([across(word.box, direction) for word in run.labels])
        edges = np.median(np.column_stack([spans, spans.mean(axis=1)]), axis=0)
        labels = list(run.labels)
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
        place = end(crosswise, outward)
        edge = closing_rule(self.sheet, OTHER[direction], place, extent) or unseen_rule(place, extent)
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

    def _calibrate(
        self,
        box: Box,
        direction: Direction,
        labels: list[Word],
        line: Rule,
        outward: int,
        may_be_categories: bool,
    ) -> Side:
        sheet, extent = self.sheet, along(box, direction)
        match = Match(np.zeros(0), np.zeros(0, bool))
        if labels:
            sources = mark_sources(sheet, direction, line, outward, extent)
            sources += marks_across(sheet, direction, across(box, direction), extent, 0.9)
            match = match_marks(anchors(labels, direction), sources, direction, sheet.height)
            if not match.marked.any():
                ends = [
                    rule.position
                    for at in extent
                    if (rule := closing_rule(sheet, direction, at, across(box, direction)))
                ]
                match = match_ends(match.places, ends, direction, sheet.height) if ends else match
            match = self.strokes.snap_ticks(match, direction, line.position, across(box, direction), sheet.height)
        ticks = with_hinted_ticks(Ticks(direction, labels, match, sheet.height, extent), box, outward, self.hints)
        if not ticks.labels:
            return Side(Axis(), outward, (), "has no labels")
        axis, doubt = read_scale(ticks, may_be_categories, hinted_kind(self.hints, box, direction))
        if axis.is_category and len(labels) == 1 and not match.marked.any() and not readings(labels[0].text):
            if (
                abs(end(across(labels[0].box, direction), -outward) - line.position) > 1.5 * sheet.height
                or labels[0].angle
            ):
                return Side(Axis(), outward, (), "has no labels")  # it is the axis's own label
        red, green, blue = np.median([word.colour for word in ticks.labels], axis=0).astype(int).tolist()
        return Side(replace(axis, colour=(red, green, blue)), outward, tuple(word.box for word in labels), doubt)

    def _with_multiplier(self, side: Side, box: Box, direction: Direction) -> Side:
        if side.axis.scale is None or side.axis.is_category or any("^" in tick.text for tick in side.axis.ticks):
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
            if outside and word.box not in side.boxes and (note := multiplier(word.text)):
                return replace(side, axis=rescaled(side.axis, *note), boxes=(*side.boxes, word.box))
        return side
