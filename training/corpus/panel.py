"""A panel and its series, in pixels, with the verbs that a patch applies to them."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from training.corpus import marks
from training.corpus.axes import Axis, place, snap_box, split
from training.corpus.page import Page, Rect, Shape, inside

# A series' columns, all in pixels: its place along x and y, a stacked mark's start, spread, and a box's edges.
U, V, BASE, END1, END2, EDGE1, EDGE2 = range(7)
SLACK = 4  # pixels beyond the plot area in which a mark still counts


def rows_of(*columns: np.ndarray) -> np.ndarray:
    rows = np.full((len(columns[0]), 7), np.nan)
    rows[:, : len(columns)] = np.column_stack(columns)
    return rows


@dataclass(eq=False)
class Series:
    panel: Panel
    kind: str
    rows: np.ndarray
    name: str | None = None
    colour: str = "#000000"
    optional: bool = False
    size: float = 0.0  # of a marker
    by_eye: bool = False
    banded: bool = False
    bars: list[Shape] = field(default_factory=list)  # each row's own shape
    censor_marks: list[float] = field(default_factory=list)
    risks: list[tuple[float, int]] = field(default_factory=list)

    def set(self, name: str | None = None, kind: str | None = None) -> Series:
        self.name, self.kind = self.name if name is None else name or None, kind or self.kind
        return self

    def opt(self, optional: bool = True) -> Series:
        self.optional = optional
        return self

    def err(self, groups: str = "") -> Series:
        """Attach error bars: from these groups, or from any stroke."""
        stems, (low, high) = self.panel.strokes(0, groups), self.panel.extent(1)
        for i, row in enumerate(self.rows):
            ends = marks.stem_ends(row[U], row[V], stems, self.size / 2 + 2 * marks.BESIDE, self.colour)
            for column, (end, stem) in zip((END1, END2), ends, strict=True):
                shown = low - 1 <= end <= high + 1 and not (self.bars and self._hides(self.bars[i], row, end, stem))
                row[column] = end if shown else np.nan
        return self

    def _hides(self, bar: Shape, row: np.ndarray, end: float, stem: Shape) -> bool:
        covered = inside(np.array([row[U], end])[self.panel.axes], bar.box) and bar.fill and "@" not in bar.style
        return bool(covered and (stem.order < bar.order or stem.colour == bar.fill))

    def band(self, groups: str) -> Series:
        """Attach a filled band, or a pair of lines."""
        shapes = self.panel.shapes(groups, whole=False)
        outlines = [s.points[:, self.panel.axes] for s in shapes]
        outlines = [o if s.fill else np.vstack([o, o[::-1]]) for o, s in zip(outlines, shapes, strict=True)]
        self.rows[:, END1], self.rows[:, END2] = marks.envelope(outlines, self.rows[:, U])
        self.banded = True
        return self

    def bare(self) -> Series:
        self.rows[:, [END1, END2]] = np.nan
        return self

    def cut(self, *box: float, keep: bool = False) -> Series:
        """Take out the marks in this box; or keep only those."""
        stays = np.array([inside(p, box) == keep for p in self.rows[:, self.panel.axes]])
        self.rows, self.bars = self.rows[stays], [bar for bar, s in zip(self.bars, stays, strict=False) if s]
        return self

    def add(self, *points: tuple[float, float]) -> Series:
        """More marks at these pixels, such as those that others cover."""
        rows = np.vstack([self.rows, rows_of(*np.array(points, float).T[self.panel.axes])])
        self.rows, self.bars = rows[np.argsort(rows[:, U], kind="stable")], []
        return self

    def copy(self, panel: Panel | None = None) -> Series:
        copied = Series(**{**vars(self), "rows": self.rows.copy(), "panel": panel or self.panel})
        return copied.panel.append(copied)

    def move(self, panel: Panel) -> Series:
        self.panel.drop(*(number for number, series in self.panel.series.items() if series is self))
        return self.copy(panel)

    def censored(self, groups: str, within: Rect | None = None) -> Series:
        """Those of these marks that lie on this curve."""
        centres = np.array([shape.centre for shape in self.panel.shapes(groups, within)])
        line = self.rows[~np.isnan(self.rows[:, V]), :2]
        ends = np.sort([np.interp(centres[:, 0] + d, *line.T) for d in (-marks.BESIDE, marks.BESIDE)], axis=0)
        on = centres[(centres[:, 1] > ends[0] - 2 * SLACK) & (centres[:, 1] < ends[1] + 2 * SLACK)]
        self.censor_marks = on[marks.distinct(on), 0].tolist()
        return self

    def at_risk(self, times: list[float], counts: list[int]) -> Series:
        self.risks = list(zip(times, counts, strict=True))
        return self


@dataclass(eq=False)
class Panel:
    page: Page
    box: Rect
    x: Axis | None
    y: Axis | None
    skipped: list[Rect]  # legends; shared by the figure's panels
    title: str | None = None
    horizontal: bool = False  # the table's x runs down the side
    second: bool = False
    series: dict[int, Series] = field(default_factory=dict)
    count: int = 0

    @property
    def axes(self) -> list[int]:
        return [1, 0] if self.horizontal else [0, 1]

    def extent(self, k: int) -> tuple[float, float]:
        return self.box[self.axes[k]], self.box[self.axes[k] + 2]

    def __getitem__(self, number: int) -> Series:
        return self.series[number]

    def append(self, series: Series) -> Series:
        self.count += 1
        self.series[self.count] = series
        return series

    def set(
        self,
        title: str | None = None,
        xl: str | None = None,
        yl: str | None = None,
        x: Axis | None = None,
        y: Axis | None = None,
        box: Rect | None = None,
    ) -> Panel:
        """An empty text removes a title or a label. The series keep their pixels when an axis changes."""
        self.box = snap_box(self.page, box) if box else self.box
        self.title = self.title if title is None else title or None
        for k, (key, axis, label) in enumerate((("x", x, xl), ("y", y, yl))):
            old = getattr(self, key)
            if axis:
                setattr(self, key, place(axis, self.page, self.box, self.axes[k], self.second and k == 1))
                label = old.label if old and label is None else label
            if label is not None:
                getattr(self, key).label = label or None
        return self

    def names(self, names: str | list) -> Panel:
        """Name the series that are left, in order."""
        for series, name in zip(self.series.values(), split(names), strict=True):
            series.set(name)
        return self

    def cats(self, names: str | list) -> Panel:
        """New texts for the categories, at the same places."""
        self.x.values = [name for name, _ in zip(split(names), self.x.pixels, strict=True)]
        return self

    def drop(self, *numbers: int) -> Panel:
        """These series, or all."""
        for number in numbers or list(self.series):
            del self.series[number]
        return self

    def keep(self, *numbers: int) -> Panel:
        self.series = {number: self[number] for number in numbers}
        return self

    def opt(self, *numbers: int) -> Panel:
        for number in numbers or self.series:
            self[number].opt()
        return self

    def err(self, groups: str = "") -> Panel:
        for series in self.series.values():
            if series.kind in ("points", "bars") and not series.optional:
                series.err(groups)
        return self

    def merge(self, *numbers: int) -> Series:
        """These series, or all, into the first of them."""
        first, *rest = numbers or self.series
        rows = np.vstack([self[number].rows for number in (first, *rest)])
        rows = rows[marks.distinct(rows[:, :2])]
        self[first].rows, self[first].bars = rows[np.argsort(rows[:, U], kind="stable")], []
        self.series = {number: series for number, series in self.series.items() if number not in rest}
        return self[first]

    def shapes(self, groups: str, within: Rect | None = None, whole: bool = True) -> list[Shape]:
        """Those of the groups' shapes that lie in the plot area, or only reach into it, and in no legend."""
        box, found = within or self.box, []
        for shape in self.page.select(groups):
            seen = np.clip(np.reshape(shape.box, (2, 2)), shape.clip[:2], shape.clip[2:])
            middle = shape.centre if shape.kind not in ("rect", "fill", "line", "h", "v") else seen.mean(axis=0)
            meets = (seen[0] - marks.SAME <= box[2:]).all() and (seen[1] + marks.SAME >= box[:2]).all()
            in_legend = any(inside(seen[0], b, 2) and inside(seen[1], b, 2) for b in self.skipped)
            if (inside(middle, box, 0 if within else SLACK) if whole else meets) and not in_legend:
                found.append(shape)
        if not found:
            raise ValueError(f"nothing of {groups} lies in {np.round(box).tolist()}")
        return found

    def strokes(self, k: int, groups: str = "") -> list[marks.Edge]:
        """Straight strokes at one u (k = 0) or at one v (1), without the frame, its ticks and the grid."""
        edges, (low, high) = self.page.edges[self.axes[k]], self.extent(1 - k)
        if groups:
            chosen = {id(shape) for shape in self.page.select(groups)}
            return [edge for edge in edges if id(edge[3]) in chosen]
        kinds = ("h", "v", "line", "rect", "fill") if k else ("h", "v", "line")
        kept = []
        for edge in edges:
            at_ends = (edge[1] < low + 3) + (edge[2] > high - 3)
            if edge[3].kind in kinds and at_ends < (1 if edge[2] - edge[1] < marks.DASH else 2):
                kept.append(edge)
        return kept

    def _new(self, kind: str, rows: np.ndarray, name: str | None, shapes: list[Shape]) -> Series:
        return self.append(Series(self, kind, rows, name or None, shapes[0].colour))

    def points(self, groups: str, name: str | None = None, within: Rect | None = None) -> Series:
        """The shapes' centres. Of a level stroke, such as a mean, that is its middle."""
        shapes = self.shapes(groups, within)
        centres = np.array([shape.centre for shape in shapes])[:, self.axes]
        series = self._new("points", rows_of(*centres[marks.distinct(centres)].T), name, shapes)
        series.size = min(shapes[0].box[2] - shapes[0].box[0], shapes[0].box[3] - shapes[0].box[1])
        return series

    def line(self, groups: str, name: str | None = None, within: Rect | None = None, gaps: bool = False) -> Series:
        """The shapes joined into one line, cut at the plot area."""
        shapes = self.shapes(groups, within, whole=bool(within))
        points = marks.joined([marks.course(shape, self.axes) for shape in shapes], gaps)[:, self.axes]
        clips = np.array([shape.clip for shape in shapes])
        low = np.maximum(clips[:, :2].min(axis=0) - 0.5, np.array(self.box[:2]) - SLACK)
        high = np.minimum(clips[:, 2:].max(axis=0) + 0.5, np.array(self.box[2:]) + SLACK)
        return self._new("line", rows_of(*marks.clipped(points, (*low, *high)).T[self.axes]), name, shapes)

    def lines(self, groups: str) -> list[Series]:
        """A line for each shape."""
        return [self.line(f"g{s.group}[{s.index}]") for s in self.shapes(groups, whole=False)]

    def vertices(self, groups: str, name: str | None = None) -> Series:
        """Points at a line's vertices, where its markers are awkward to pick."""
        shapes = self.shapes(groups, whole=False)
        points = np.array([p for shape in shapes for p in shape.points if inside(p, self.box, SLACK)])[:, self.axes]
        return self._new("points", rows_of(*points[marks.distinct(points)].T), name, shapes)

    def _rects(self, groups: str, within: Rect | None) -> tuple[np.ndarray, list[Shape]]:
        pairs = [(rect, shape) for shape in self.shapes(groups, within) for rect in marks.extents(shape, self.axes)]
        pairs = [pairs[i] for i in marks.distinct(np.array([rect for rect, _ in pairs]))]
        pairs.sort(key=lambda pair: pair[0][0])
        return np.array([rect for rect, _ in pairs]), [shape for _, shape in pairs]

    def _zero(self) -> float:
        return np.clip(self.y.pixel([0 if self.y.scale == "linear" else 1e-300])[0], *self.extent(1))

    def _raised(self, bases: np.ndarray) -> np.ndarray:
        """What stands on the frame starts at zero, wherever the axis does."""
        return np.where(np.abs(bases - self._zero()) < marks.SAME, np.nan, bases)

    def bars(self, groups: str, name: str | None = None, within: Rect | None = None, stacked: bool = False) -> Series:
        rects, shapes = self._rects(groups, within)
        near, far = marks.bar_ends(rects, self._zero(), stacked)
        near = self._raised(near)
        series = self._new("bars", rows_of(rects[:, [0, 2]].mean(axis=1), far, *[near] * stacked), name, shapes)
        series.bars = shapes
        return series

    def boxes(self, groups: str, name: str | None = None, within: Rect | None = None, median: str = "") -> Series:
        """Medians and whiskers are found; `median` names the medians' shapes where they are no plain strokes."""
        rects, shapes = self._rects(groups, within)
        found = marks.box_rows(rects, self.strokes(0), self.strokes(1))
        rows = rows_of(*found[:, :2].T)
        rows[:, [EDGE1, EDGE2, END1, END2]] = found[:, 2:]
        if median:
            centres = np.array([shape.centre for shape in self.shapes(median)])[:, self.axes]
            rows[:, V] = centres[np.abs(centres[:, 0] - rows[:, :1]).argmin(axis=1), 1]
        return self._new("boxes", rows, name, shapes)

    def area(self, groups: str, name: str | None = None, on: Series | None = None) -> Series:
        """A layer's thickness. `on` is the layer that covers its lower part, if one does."""
        shapes = self.shapes(groups, whole=False)
        outlines = [np.clip(shape.points, self.box[:2], self.box[2:]) for shape in shapes]
        u = np.unique(np.vstack(outlines)[:, 0])
        top, base = marks.envelope(outlines, u)
        base = self._raised(np.interp(u, *on.rows[:, :2].T) if on else base)
        return self._new("area", rows_of(u, top, base), name, shapes)

    def pixels(
        self, kind: str, points: list[tuple[float, float]], name: str | None = None, listed: bool = False
    ) -> Series:
        """Marks at pixels that were read off a zoomed view, or `listed` among the shapes."""
        rows = rows_of(*np.array(points, float).T[self.axes])
        return self.append(Series(self, kind, rows, name or None, by_eye=not listed))

    def typed(self, kind: str, x: list | None, y: list, name: str | None = None, **more: list) -> Series:
        """Values read by eye; `more` may be low, high, q1 and q3. No `x` means each category."""
        rows = rows_of(np.array(self.x.pixels) if x is None else self.x.pixel(x), self.y.pixel(y))
        for key, values in more.items():
            rows[:, {"low": END1, "high": END2, "q1": EDGE1, "q3": EDGE2}[key]] = self.y.pixel(values)
        return self.append(Series(self, kind, rows, name or None, by_eye=True))
