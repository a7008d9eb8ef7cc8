"""A figure's panels: first as a run of plotlift drafted them, then as a patch changes them."""

import csv
import json
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from plotlift.model.outlines import area_of
from training.corpus import store
from training.corpus.axes import Axis, cats, date, lin, log, place, snap_box, split
from training.corpus.page import Page, Rect, hex_of, load_page
from training.corpus.panel import BASE, EDGE1, EDGE2, END1, END2, Panel, Series, U, V, rows_of


@dataclass
class Table:
    """A chart without two axes: a heat map, a pie or a radar chart."""

    box: Rect
    kind: str
    columns: list[str]
    rows: list[tuple[str | None, list[float]]]
    range: tuple[float, float]
    title: str | None = None
    xl: str | None = None
    yl: str | None = None
    optional: bool = False


@dataclass
class Figure:
    page: Page
    status: str = "no draft"
    panels: dict[int, Panel | Table] = field(default_factory=dict)
    count: int = 0
    skipped: list[Rect] = field(default_factory=list)
    unlabelled: list[Rect] = field(default_factory=list)
    tags: set[str] = field(default_factory=set)
    reason: str = ""  # why it is set aside

    def apply(self, patch: str) -> None:
        """Run a labeller's Python, in which the draft's panels are p1, p2 and so on."""
        verbs = ("panel", "twin", "drop", "legend", "aside", "tag", "hard", "heat", "pie", "radar")
        names = {verb: getattr(self, verb) for verb in verbs} | {f"p{n}": p for n, p in self.panels.items()}
        names |= {"lin": lin, "log": log, "date": date, "cats": cats, "P": self.panels, "page": self.page, "np": np}
        exec(compile(patch, "patch", "exec"), names)

    def append(self, panel: Panel | Table) -> Panel | Table:
        self.count += 1
        self.panels[self.count] = panel
        return panel

    def panel(self, box: Rect, x: Axis, y: Axis, xl: str = "", yl: str = "", title: str = "", h: bool = False) -> Panel:
        panel = Panel(self.page, snap_box(self.page, box), None, None, self.skipped, horizontal=h)
        return self.append(panel.set(title, xl, yl, x, y))

    def twin(self, first: Panel, y: Axis, yl: str = "") -> Panel:
        """A second y axis."""
        return self.append(replace(first, x=replace(first.x), y=None, second=True, series={}, count=0).set(y=y, yl=yl))

    def drop(self, *panels: Panel) -> None:
        """These panels, or all."""
        for number in [n for n, p in self.panels.items() if not panels or any(p is each for each in panels)]:
            del self.panels[number]

    def legend(self, *box: float) -> None:
        """Shapes wholly in this box are no data. With no box, forget the draft's legends."""
        self.skipped[:] = [*self.skipped, box] if box else []

    def aside(self, reason: str) -> None:
        self.reason = reason

    def tag(self, *tags: str) -> None:
        self.tags.update(tags)

    def hard(self, what: Panel | Rect) -> None:
        """A chart that cannot be labelled at reasonable cost."""
        self.unlabelled.append(what.opt().box if isinstance(what, Panel) else what)

    def heat(
        self, box: Rect, rows: str, columns: str, bar: Rect | tuple[float, float], values: Axis | list, **more: str
    ) -> Table:
        """`values` is the axis of the colour bar in the box `bar`; or printed numbers, and `bar` their range."""
        names, texts, box = split(rows), split(columns), snap_box(self.page, box)
        if isinstance(values, Axis):
            values, bar = self._colour_values(box, len(names), len(texts), bar, values)
        return self.append(Table(box, "cells", texts, list(zip(names, values, strict=True)), bar, **more))

    def _colour_values(self, box: Rect, rows: int, columns: int, bar: Rect, axis: Axis) -> tuple[list, tuple]:
        pixels, bar = np.asarray(self.page.view()[0], float), snap_box(self.page, bar)
        k = int(bar[3] - bar[1] > bar[2] - bar[0])
        axis = place(axis, self.page, bar, k, far=k == 1)
        along, middle = np.arange(int(bar[k]) + 2, int(bar[k + 2]) - 1), int((bar[1 - k] + bar[3 - k]) / 2)
        colours, values = pixels[along, middle] if k else pixels[middle, along], axis.value(along + 0.5)
        ys, xs = np.linspace(box[1], box[3], rows + 1), np.linspace(box[0], box[2], columns + 1)
        table = np.full((rows, columns), np.nan)
        for i, j in np.ndindex(rows, columns):
            cell = pixels[round(ys[i]) : round(ys[i + 1]), round(xs[j]) : round(xs[j + 1])].reshape(-1, 3)
            off = np.abs(colours - np.median(cell, axis=0)).max(axis=1)
            if off.min() < 20:  # grey levels; a cell of another colour is blank
                table[i, j] = np.median(values[off == off.min()])
        return table.tolist(), tuple(sorted(axis.value([bar[k], bar[k + 2]])))

    def pie(self, box: Rect, names: str, values: str | list, **more: str) -> Table:
        """`values` are numbers in any unit, or the wedges' shapes in the order of the names."""
        if isinstance(values, str):
            values = [area_of(shape.points) for token in values.split() for shape in self.page.select(token)]
        shares = [100 * value / sum(values) for value in values]
        return self.append(Table(box, "slices", split(names), [(None, shares)], (0, 100), **more))

    def radar(self, box: Rect, spokes: str, ends: tuple[float, float], series: dict, **more: str) -> Table:
        return self.append(Table(box, "line", split(spokes), list(series.items()), ends, **more))


def drafted(name: str, drafts: Path | None = None) -> Figure:
    """`drafts` is an output folder of plotlift, by default the labellers'."""
    figure = Figure(load_page(name))
    for path in sorted((drafts or store.work("drafts", store.source_of(name)["part"])).glob(f"{name}*/figure.json")):
        stored = json.loads(path.read_text("utf-8"))
        if stored["source"].endswith(f"{name}.pdf"):
            with (path.parent / "data.csv").open(encoding="utf-8") as file:
                _add_reading(figure, stored["reading"], list(csv.DictReader(file)))
    return figure


def _add_reading(figure: Figure, reading: dict, table: list[dict]) -> None:
    page, size = figure.page, tuple(reading["size"])
    figure.status = reading["status"]
    if not reading["plots"]:
        return
    region = next((box for box, own in page.pictures if own == size), None)
    if region is None and not page.images:
        return  # the draft is of a part of the page that cannot be placed
    embedded = region is None  # plotlift read an embedded picture at its own resolution
    region = np.array(region or max(page.images, key=lambda b: (b[2] - b[0]) * (b[3] - b[1])))
    origin, scale = region[:2], (region[2:] - region[:2]) / size

    def rect(box: dict) -> Rect:
        return tuple((np.tile(origin, 2) + np.tile(scale, 2) * list(box.values())).tolist())

    def axis(stored: dict, k: int, box: Rect) -> Axis | None:
        if not (fit := stored["scale"]):
            return None
        pixels, values = fit["pixels"], fit["values"]
        if fit["kind"] == "category":
            pixels, values = ([tick[key] for tick in stored["ticks"]] for key in ("pixel", "text"))
        pixels, broken = (origin[k] + scale[k] * np.array(pixels)).tolist(), len(fit["values"]) > 2
        broken &= fit["kind"] != "category"
        return Axis(fit["kind"], values, pixels, stored["label"] or None, broken=broken, span=(box[k], box[k + 2]))

    entries = [entry for legend in reading["keys"]["legends"] for entry in legend["entries"]]
    figure.skipped += [rect(entry["sample"]) for entry in entries if entry.get("sample")]
    for number, plot in enumerate(reading["plots"], 1):
        box = rect(plot["panel"]["box"])
        axes = [axis(plot["panel"][key], k, box) for k, key in enumerate(("across", "up"))]
        named = [each is not None and each.scale == "category" for each in axes]
        horizontal = any(series["sideways"] for series in plot["series"]) or named == [False, True]
        title, second = plot["panel"]["title"] or None, plot["panel"]["second"]
        panel = figure.append(Panel(page, box, *axes[:: 1 - 2 * horizontal], figure.skipped, title, horizontal, second))
        for index, series in enumerate(plot["series"], 1):
            rows = _draft_rows(series["marks"], panel, origin, scale)
            xs = [row["x"] for row in table if (row["panel"], row["series"]) == (str(number), str(index))]
            on_numbers = panel.x and panel.x.scale in ("linear", "log") and len(xs) == len(rows) and all(xs)
            if series["kind"] == "bars" and on_numbers:  # grouped bars take the middle of their group
                rows[:, U] = panel.x.pixel([float(x) for x in xs])
            style = series["style"]
            made = Series(panel, series["kind"], rows, series["name"] or None, hex_of(style["colour"]))
            made.size = style["size"] * scale[0] * (series["kind"] == "points")
            made.kind = "points" if made.kind == "line" and style["marker"] else made.kind
            made.by_eye, made.banded = embedded or not page.groups, series["spread"] == "band"
            panel.append(made)


def _draft_rows(marks: list[dict], panel: Panel, origin: np.ndarray, scale: np.ndarray) -> np.ndarray:
    keys = ("y", "x", "base", "left", "right") if panel.horizontal else ("x", "y", "base", "top", "bottom")
    rows = rows_of(*np.array([[mark[key] for key in (*keys, "q1", "q3")] for mark in marks], float).reshape(-1, 7).T)
    for k, columns in zip(panel.axes, ([U], [V, BASE, END1, END2, EDGE1, EDGE2]), strict=True):
        rows[:, columns] = origin[k] + scale[k] * rows[:, columns]
    return np.insert(rows, np.flatnonzero(np.diff([mark["segment"] for mark in marks])) + 1, np.nan, axis=0)
