"""The reading drawn again, over the ink of its plot area."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.ranks import median, median_colour, percentile
from plotlift.marks import kind_of
from plotlift.marks.ticks import tick_step
from plotlift.model.axes import Panel
from plotlift.model.geometry import Box
from plotlift.model.scene import Scene
from plotlift.model.series import Annotation, Mark, Plot, Series
from plotlift.stages.trust.ink import CLEAR, Floats, Grid, Ink, body_tint, size_of

SLACK = 1.5  # cells of blur and of misplacement on each side of a mark
MOST_PROBES = 250  # places at which a series is compared with the picture
COURSE_PLACES = 600  # along a line, where it is compared with another
SURE_TEXT = 0.5  # the recogniser's confidence
MARKER_LIKE = "oOxX口"
JOINED = 0.6  # of the way between markers, inked; dashes leave gaps
TRACED = "points", "line", "bars"  # other kinds are drawn as they say themselves
EXACT = 0.05  # pixels: marks so sure come from a vector file's paths


@dataclass(frozen=True, eq=False)
class Drawn:
    """One series, drawn."""

    series: Series
    ink: Ink
    area: Box
    plot: Plot

    @property
    def panel(self) -> Panel:
        return self.plot.panel

    @cached_property
    def points(self) -> Floats:
        return np.array([(mark.x, mark.y) for mark in self.series.marks])

    @cached_property
    def pieces(self) -> list[Floats]:
        """The vertices of each unbroken stretch of its line."""
        segments = [mark.segment for mark in self.series.marks]
        return np.split(self.points, np.flatnonzero(np.diff(segments)) + 1)

    @cached_property
    def box(self) -> Box:
        return Box.around([self.points.min(axis=0), self.points.max(axis=0)])

    @cached_property
    def length(self) -> float:
        return sum(float(np.hypot(*np.diff(piece, axis=0).T).sum()) for piece in self.pieces)

    @property
    def is_line(self) -> bool:
        return self.series.kind == "line" and self.length > 0

    @property
    def is_exact(self) -> bool:
        return is_exact(self.series) or self.panel.centre is not None  # a pie's or radar's reader checks its own ink

    @cached_property
    def bars(self) -> list[Box]:
        if self.series.kind != "bars":
            return []
        baseline = _baseline(self.panel, self.series)
        return [_bar(mark, self.series, baseline) for mark in self.series.marks]

    @cached_property
    def probes(self) -> tuple[Floats, NDArray[np.bool_]]:
        """Places that should show its ink, evenly spread, and which of them the reader called hidden."""
        if self.is_line:
            return along(self.series, min(max(int(self.length / self.ink.step), 2), MOST_PROBES))
        hidden = np.array([mark.evidence == "hidden" for mark in self.series.marks])
        every = len(hidden) // MOST_PROBES + 1
        places = np.array([bar.centre for bar in self.bars]) if self.bars else self.points
        return places[::every], hidden[::every]

    @cached_property
    def seen(self) -> Floats:
        """The tints around each probe."""
        style = self.series.style
        reach = style.width / 2 + self.ink.step if self.is_line else style.size * (0.25 if self.bars else 0.45)
        return self.ink.tints_near(self.probes[0], reach)

    @cached_property
    def sizes(self) -> Floats:
        """Of the tints that are seen."""
        return size_of(self.seen)

    @cached_property
    def bodies(self) -> Floats:
        """The tint of the mark at each probe."""
        return body_tint(self.seen)

    @cached_property
    def course(self) -> Floats:
        """Places along the line through its marks."""
        return along(self.series, COURSE_PLACES)[0]

    @cached_property
    def fills(self) -> Floats:
        """The mean tint inside each of its bars, stubs aside."""
        sides = np.array([min(bar.width, bar.height) for bar in self.bars])
        bars = [
            bar.grown(-0.25 * side) for bar, side in zip(self.bars, sides, strict=True) if side >= 0.5 * sides.max()
        ]
        parts = (self.ink.pixels[self.ink.slices(bar)] for bar in bars)
        return self.ink.tint(np.array([cv2.mean(part)[:3] if part.size else self.ink.paper for part in parts]))

    @cached_property
    def tint(self) -> Floats:
        """Its colour as the picture shows it, whatever the reader says."""
        if self.bars:
            return np.asarray(median(self.fills, axis=0))
        tints = self.bodies if self.probes[1].all() else self.bodies[~self.probes[1]]
        sizes = np.abs(tints).max(axis=1)
        return np.asarray(median(tints[sizes >= 0.6 * percentile(sizes, 75)], axis=0))

    @cached_property
    def face(self) -> Floats:
        """The usual tint of its marks, which a line or an error bar across a marker does not change."""
        inked = self.seen.T.reshape(3, -1).compress(self.sizes.T.ravel() > CLEAR, axis=1).T
        return median_colour(inked) if len(inked) and not self.bars else self.tint

    @cached_property
    def is_joined(self) -> bool:
        """Whether a line runs through its marks, even if the reader did not say so."""
        if self.is_line or self.series.style.dash or self.bars or not 1 < len(self.points) < MOST_PROBES:
            return self.is_line or bool(self.series.style.dash)
        between = np.linspace(self.points[:-1], self.points[1:], 9)[2:-2].reshape(-1, 2)
        return bool((size_of(self.ink.tints_near(between, 0)).max(axis=1) > CLEAR).mean() > JOINED)

    def paint(self, grid: Grid, slack: float = SLACK) -> None:
        """Its line, markers or bars."""
        ink, style = self.ink, self.series.style
        for bar in self.bars:
            grid[ink.slices(bar.grown(slack * ink.step))] = 1
        if self.series.kind not in TRACED:
            for shape in kind_of(self.plot, self.series).shapes():
                outlines = [ink.cells(path) for path in shape.paths if path]
                for outline in outlines if shape.form in ("fill", "band") else ():
                    cv2.fillPoly(grid, [outline], 1)
                cv2.polylines(grid, outlines, shape.form in ("fill", "band"), 1, round(4 * slack))
        elif self.panel.centre:  # a radar chart's line is closed, and often filled
            cv2.fillPoly(grid, [ink.cells(self.points)], 1)
            cv2.polylines(grid, [ink.cells(self.points)], True, 1, round(style.width / ink.step + 2 * slack))
        elif self.is_joined:
            thickness = max(round(style.width / ink.step + 2 * slack), 1)
            cv2.polylines(grid, [ink.cells(piece) for piece in self.pieces], False, 1, thickness)
        if self.series.kind == "points":
            radius = round(0.65 * style.size / ink.step + slack)  # a square's corners lie beyond half its side
            for centre in set(map(tuple, ink.cells(self.points).tolist())):
                cv2.circle(grid, centre, radius, 1, cv2.FILLED)
        if self.series.kind == "points" and self.series.spread and self.panel.up.is_category:
            # In a forest plot each square has its study's weight, and the pooled diamond spans its interval.
            half = max(style.size, min(tick_step(self.panel.up), self.area.height) / 4)
            for mark in self.series.marks:
                box = Box(mark.x, mark.y, mark.x, mark.y).grown(half)
                if mark.role == "summary":
                    box = replace(box, left=_or(mark.left, box.left), right=_or(mark.right, box.right))
                grid[ink.slices(box.grown(slack * ink.step))] = 1

    @cached_property
    def band(self) -> list[NDArray[np.int32]]:
        """The outline of each stretch of its band, in cells."""
        if self.series.spread != "band":
            return []
        outlines = []
        for spread, marks in groupby(self.series.marks, lambda mark: (mark.top, mark.bottom) != (None, None)):
            if spread:
                edges = [(m.x, _or(m.top, self.area.top), _or(m.bottom, self.area.bottom)) for m in marks]
                outlines.append([(x, top) for x, top, _ in edges] + [(x, low) for x, _, low in edges[::-1]])
        return [self.ink.cells(outline) for outline in outlines]


@dataclass(frozen=True, eq=False)
class Drawing:
    """One plot area: what the picture shows there, and what was read."""

    scene: Scene
    ink: Ink
    series: tuple[Drawn, ...]  # those of both y axes
    annotations: tuple[Annotation, ...]

    @staticmethod
    def of(scene: Scene, plots: list[Plot]) -> "Drawing":
        area = scene.panel.box
        ink = Ink.of(scene.picture.pixels, area, scene.text_height, 0.5 * scene.text_height)
        drawn = (Drawn(s, ink, area, plot) for plot in plots for s in plot.series if s.marks)
        return Drawing(scene, ink, tuple(drawn), tuple(each for plot in plots for each in plot.annotations))

    @property
    def area(self) -> Box:
        return self.scene.panel.box

    @property
    def unit(self) -> float:
        """The text height, in cells."""
        return self.scene.text_height / self.ink.step

    @property
    def is_bar_chart(self) -> bool:
        return bool(self.series) and all(drawn.bars for drawn in self.series)

    @cached_property
    def layers(self) -> Grid:
        """How many series lie on each cell."""
        layers = self.ink.blank()
        for drawn in self.series:
            drawn.paint(own := self.ink.blank())
            cv2.add(layers, own, layers)
        return layers

    @cached_property
    def banded(self) -> Grid:
        """Bands and shaded regions."""
        grid = self.ink.blank()
        for outline in (outline for drawn in self.series for outline in drawn.band):
            cv2.fillPoly(grid, [outline], 1)
        for note in self.annotations:
            if note.kind == "region" and note.end:
                grid[self.ink.slices(Box.around([note.start, note.end]))] = 1
        return grid

    @cached_property
    def lettered(self) -> Grid:
        """Where text, a key or an inset may cover the series."""
        scene, grid = self.scene, self.ink.blank()
        words = (word.box for word in scene.words if _is_text(word.text, word.confidence))
        keys = [legend.box for legend in scene.legends] + [bar.box for bar in scene.colour_bars]
        for box in (*words, *keys, *scene.insets, *scene.panel.text_boxes):
            grid[self.ink.slices(box.grown((SLACK + 0.5) * self.ink.step))] = 1
        return grid

    @cached_property
    def noted(self) -> Grid:
        """The strokes of its annotations, and the edges of its bands, which may be drawn as lines."""
        grid = self.ink.blank()
        cv2.polylines(grid, [outline for drawn in self.series for outline in drawn.band], True, 1, round(4 * SLACK))
        for note in (note for drawn in self.series for note in drawn.series.annotations if note.kind == "censored"):
            (x, y), half = note.start, self.scene.text_height / 2
            grid[self.ink.slices(Box(x - half, y - 2 * half, x + half, y + half))] = 1  # a tick may stand on its curve
        for note in self.annotations:
            if note.end:
                start, end = self.ink.cells([note.start, note.end]).tolist()
                draw = cv2.rectangle if note.kind == "region" else cv2.line
                draw(grid, start, end, 1, round(self.unit * (1.0 if note.kind in ("arrow", "bracket") else 0.6)) + 1)
        return grid


def along(series: Series, count: int) -> tuple[Floats, NDArray[np.bool_]]:
    """Evenly spread places on the line through its marks, and which of them the reader called hidden."""
    x, y, segment, hidden = np.array([(m.x, m.y, m.segment, m.evidence == "hidden") for m in series.marks]).T
    steps = np.where(np.diff(segment) == 0, np.hypot(np.diff(x), np.diff(y)), 1e-9)
    reach = np.concatenate([[0], np.cumsum(steps)])
    at = (np.arange(count) + 0.5) / count * reach[-1]
    return np.column_stack([np.interp(at, reach, x), np.interp(at, reach, y)]), np.interp(at, reach, hidden) > 0.5


def is_exact(series: Series) -> bool:
    return series.kind == "cells" or all(0 < mark.sigma < EXACT for mark in series.marks[:1])


def _is_text(text: str, confidence: float) -> bool:
    """Markers are often recognised as signs or as round letters."""
    return confidence > SURE_TEXT and any(letter.isalnum() and letter not in MARKER_LIKE for letter in text)


def _or(value: float | None, default: float) -> float:
    return default if value is None else value


def _baseline(panel: Panel, series: Series) -> float:
    """Where bars start: at zero, or at the edge of the plot area where zero is not shown."""
    box = panel.box
    scale = (panel.across if series.sideways else panel.up).scale
    low, high = (box.left, box.right) if series.sideways else (box.top, box.bottom)
    if scale is None or scale.kind != "linear":
        return low if series.sideways else high
    return float(np.clip(scale.to_pixel(0), low, high))


def _bar(mark: Mark, series: Series, baseline: float) -> Box:
    half, base = series.style.size / 2, _or(mark.base, baseline)
    if series.sideways:
        return Box.around([(base, mark.y - half), (mark.x, mark.y + half)])
    return Box.around([(mark.x - half, base), (mark.x + half, mark.y)])
