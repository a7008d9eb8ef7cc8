"""Kaplan-Meier curves: a line through both corners of every step, with its censor marks and numbers at risk."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from plotlift.marks.kind import SLACK, rising
from plotlift.marks.line import Line
from plotlift.marks.shapes import Shape
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Point
from plotlift.model.series import Annotation, Plot, Series

START_SLACK = 0.01  # shares of the plot's width by which a curve may start after time 0


class Survival(Line):
    @classmethod
    def claims(cls, plot: Plot, series: Series) -> bool:
        return series.kind == cls.name and (series.survival or bool(series.annotations))

    def shapes(self) -> Iterator[Shape]:
        yield from super().shapes()
        censored = (note.start for note in self.series.annotations if note.kind == "censored")
        yield Shape("rule", [[(x, y - self.cap), (x, y + self.cap)] for x, y in censored])

    def labels(self) -> Iterable[tuple[str, Point]]:
        return [(note.text, note.start) for note in self.series.annotations if note.kind == "at-risk"]

    def doubts(self) -> Iterator[Doubt]:
        yield from super().doubts()
        marks, time = self.series.marks, self.panel.across.scale
        heights = (rising(self.panel.up) or -1) * np.array([mark.y for mark in marks])
        if not self.series.survival and heights[-1] > heights[0]:  # cumulative incidence
            heights = -heights
        risen = np.flatnonzero(heights - np.minimum.accumulate(heights) > SLACK)
        yield from self.doubt("turns back, which a survival curve cannot", [marks[i] for i in risen])
        if time is not None and time.kind == "linear":
            start = max(float(time.to_pixel(0.0)), self.panel.box.left)
            if marks[0].x - start > max(START_SLACK * self.panel.box.width, SLACK):
                yield from self.doubt("does not start at time 0", marks[:1])
        counts = [count for _, count in at_risk(self.series)]
        if any(before < after for before, after in pairwise(counts)):
            yield from self.doubt("has numbers at risk that rise", marks)


def at_risk(series: Series) -> list[tuple[Annotation, int]]:
    """From left to right. "120 (3)" counts 120: the brackets hold those censored so far."""
    notes = sorted((note for note in series.annotations if note.kind == "at-risk"), key=lambda note: note.start)
    digits = ("".join(note.text.split("(")[0].replace(",", "").split()) for note in notes)
    return [(note, int(count)) for note, count in zip(notes, digits, strict=True) if count.isdecimal()]
