"""Whole figures with their targets: from the generator's truth, or from our reading of a vector file."""

import json
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from plotlift.arrays.runs import runs
from plotlift.model.geometry import Box
from plotlift.model.picture import Pixels
from plotlift.model.reading import Reading
from plotlift.model.series import Plot
from plotlift.output.record import RECORD_FILE, load_record
from plotlift.stages.layout.channels import AREA_MAPS, LEGEND_MAPS, TICK_MAPS
from training.corpus.page import pictured_part
from training.corpus.store import read_packed
from training.layout.targets import EVERYWHERE, Targets

KEPT_HEIGHT = 10.0  # pixels: figures with larger text are shrunk to this
MARGIN = 9.0  # text heights around a plot area in which its tick labels may lie
SURE = 0.5  # confidence of a reading that is taken as complete, where no truth checks it
SAME_AREA = 0.7  # intersection over union
TICK_MARK = 0.4  # text heights; a narrower sample may be one
DARK_PAPER = 100  # grey level


@dataclass(frozen=True, eq=False)
class Figure:
    pixels: Pixels  # dark on light, and perhaps shrunk
    size: tuple[int, int]  # of the picture that the targets lie in
    unit: float  # the text height there
    targets: Targets
    is_clean: bool  # rendered from a vector file, with no wear
    is_checked: bool  # against model-labelled truth


def load_figure(path: Path) -> Figure | None:
    """From a `figure.json`, or the generator's truth. None where nothing is known of it."""
    is_taught = path.name == RECORD_FILE
    pictures = [path.with_name("picture.png")] if is_taught else map(path.with_suffix, (".png", ".jpg"))
    if not (picture := next(filter(Path.exists, pictures), None)):
        return None
    pixels = cv2.imread(str(picture), cv2.IMREAD_COLOR_RGB)
    pixels = 255 - pixels if np.median(pixels[::8, ::8]) < DARK_PAPER else pixels
    size = pixels.shape[1], len(pixels)
    if is_taught:
        reading, truth = load_record(path.parent).reading, _truths().get(path.parent.name)
        unit, targets = reading.text_height, _taught(reading, truth, pixels) if reading.plots or truth else None
    else:
        stated, truth = json.loads(path.read_bytes()), None
        unit, targets = stated["text_height"], _generated(stated, pixels)
    if not (targets and unit):
        return None
    shrink = min(KEPT_HEIGHT / unit, 1)
    kept = cv2.resize(pixels, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    return Figure(kept, size, unit, targets, is_taught, truth is not None)


@cache
def _truths() -> dict[str, dict]:
    return read_packed("train") | read_packed("valid")


def _generated(truth: dict, pixels: Pixels) -> Targets:
    targets, unit = Targets(), truth["text_height"]
    if {"heat-map", "pie", "radar"} & set(truth["tags"]):
        targets.unknown.append((AREA_MAPS + TICK_MAPS, EVERYWHERE))
    for area in {tuple(panel["area"]) for panel in truth["panels"]} if not targets.unknown else ():
        targets.add_area(Box(*area), unit)
    for word in truth["words"]:
        if word["role"] == "tick" and (side := word["owner"].get("side")):
            targets.painted.append(("x" if side == "bottom" else "y", Box(*word["box"])))
    drawn = (series["drawn"] for panel in truth["panels"] for series in panel["series"])
    samples = {Box(*box) for each in drawn for box in (each["sample"], *each.get("samples", ())) if box}
    names = [word for word in truth["words"] if word["role"] == "legend_entry"]
    for sample, lines in _paired(samples, [Box(*word["box"]) for word in names], unit).items():
        targets.add_entry(sample, [line for box in lines for line in _inked_lines(pixels, box, unit)], unit)
    return targets


def _paired(samples: set[Box], lines: list[Box], unit: float) -> dict[Box, list[Box]]:
    """Each line of a name with its sample. The samples stand before their names, unless they fit better after them."""

    def gap(sample: Box, line: Box, way: int) -> float:
        across = line.left - sample.right if way > 0 else sample.left - line.right
        return (across if across > -unit else np.inf) + 3 * abs(line.centre[1] - sample.centre[1])

    entries: dict[Box, list[Box]] = {}
    for line in sorted(lines if samples else (), key=lambda line: line.top):
        near = [other for other in lines if abs(other.top - line.top) < 6 * unit]
        way = min((1, -1), key=lambda way: sum(min(gap(each, other, way) for each in samples) for other in near))
        entries.setdefault(min(samples, key=lambda sample: gap(sample, line, way)), []).append(line)
    return entries


def _inked_lines(pixels: Pixels, box: Box, unit: float) -> list[Box]:
    """The lines of text in a box, each as a stroke through the middle of its ink."""
    rows, columns = box.slices
    grey = pixels[rows, columns].min(axis=2).astype(float)
    if not grey.size or not np.ptp(grey):
        return [box]
    ink = (grey.max() - grey) * (grey < grey.min() + np.ptp(grey) / 2)
    spans = [span for span in runs(ink.any(axis=1)) if span[1] - span[0] > 0.6 * unit]
    lines = []
    for top, bottom in spans if len(spans) > 1 else [(0, len(ink))]:
        y = rows.start + np.average(np.arange(top, bottom) + 0.5, weights=ink[top:bottom].sum(axis=1))
        inked = columns.start + np.flatnonzero(ink[top:bottom].any(axis=0))
        lines.append(Box(inked[0], y, inked[-1] + 1, y))
    return lines


def _taught(reading: Reading, truth: dict | None, pixels: Pixels) -> Targets | None:
    targets, unit = Targets(), reading.text_height
    part = pictured_part(truth["name"]) if truth else Box(0, 0, 1, 1)
    if part is None:
        return None
    origin, zoom = (part.left, part.top) * 2, np.tile(np.divide(reading.size, (part.width, part.height)), 2)
    panels = truth.get("panels", []) if truth else []
    is_complete = "partial" not in truth.get("tags", ()) if truth else (reading.confidence or 0) >= SURE
    if not is_complete:
        targets.unknown.append((AREA_MAPS + TICK_MAPS, EVERYWHERE))
    true_areas = {Box(*np.subtract(each["box"], origin) * zoom): each for each in panels if each.get("box")}
    for box, panel in true_areas.items():
        if not any(_is_same(box, plot.panel.box) for plot in reading.plots):
            targets.unknown.append((TICK_MAPS, box.grown(MARGIN * unit)))
        if {series["kind"] for series in panel["series"]} & {"cells", "slices"}:
            targets.unknown.append((AREA_MAPS, box.grown(unit)))
        elif not any(_is_same(box, other) for name, other in targets.painted if name == "area"):
            targets.add_area(box, unit)
    for plot in reading.plots:
        panel = next((panel for box, panel in true_areas.items() if _is_same(box, plot.panel.box)), None)
        if panel or not truth:
            _add_plot(targets, plot, panel, unit, is_complete)
        elif not any(box.shared_area(plot.panel.box) for box in true_areas) and not _is_doubted_with_scales(plot):
            # The truth leaves out charts with no numbers for their values.
            targets.unknown.append((AREA_MAPS + TICK_MAPS, plot.panel.box.grown(MARGIN * unit / 2)))
    _add_legends(targets, reading, panels, pixels, is_complete)
    return targets


def _is_same(one: Box, other: Box) -> bool:
    return one.likeness(other) > SAME_AREA


def _is_doubted_with_scales(plot: Plot) -> bool:
    return bool(plot.panel.across.scale and plot.panel.up.scale and plot.panel.doubts)


def _add_plot(targets: Targets, plot: Plot, truth: dict | None, unit: float, is_complete: bool) -> None:
    panel = plot.panel
    is_framed = not (panel.centre or any(series.kind in ("cells", "slices") for series in plot.series))
    is_sure = is_framed and bool(truth or is_complete or (plot.series and not panel.doubts))
    if not truth and is_sure:
        targets.add_area(panel.box, unit)
    if not is_sure:
        targets.unknown.append((AREA_MAPS + TICK_MAPS, panel.box.grown(MARGIN * unit)))
        return
    categories = {_plain(str(x)) for series in truth["series"] for x in series["x"]} if truth else set()
    for name, axis in zip(TICK_MAPS, (panel.across, panel.up), strict=True):
        if axis.is_category:
            ticks = [tick for tick in axis.ticks if not truth or _is_among(tick.text, categories)]
        else:
            ticks = [tick for tick in axis.ticks if tick.agrees and axis.scale]
        targets.painted += [(name, tick.box) for tick in ticks if tick.box]
        if not ticks or len(ticks) < len(axis.ticks) or panel.doubts:
            targets.unknown.append(((name,), panel.box.grown(MARGIN * unit)))


def _add_legends(targets: Targets, reading: Reading, panels: list[dict], pixels: Pixels, is_complete: bool) -> None:
    """A legend counts if it names series. Where some name has no entry, the figure may hold one that was missed."""
    unit = reading.text_height
    found = [series.name for plot in reading.plots for series in plot.series]
    wanted = [series["name"] or "" for panel in panels for series in panel["series"]]
    names = {_plain(part) for name in (wanted if panels else found) for part in (name, *name.split(", ")) if part}
    marks = (mark for plot in reading.plots for series in plot.series for mark in series.marks[:20])
    names |= {_plain(mark.label) for mark in marks if mark.label}
    for legend in reading.keys.legends:
        used = [entry for entry in legend.entries if entry.sample and _is_among(entry.name, names)]
        used = [entry for entry in used if entry.sample.width > TICK_MARK * unit]
        if len(used) < len(legend.entries):
            targets.unknown.append((LEGEND_MAPS, legend.box.grown(2 * unit)))
        for entry in used if 2 * len(used) > len(legend.entries) and (len(used) > 1 or is_complete) else ():
            targets.add_entry(entry.sample, _inked_lines(pixels, entry.text_box, unit), unit)
    is_named = all(_is_among(name, {*map(_plain, found)}) for name in wanted if name)
    if not (is_complete and is_named):
        targets.unknown.append((LEGEND_MAPS, EVERYWHERE))


def _plain(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower())) or text


def _is_among(text: str, plain: set[str]) -> bool:
    return _plain(text) in plain or bool(get_close_matches(_plain(text), plain, 1, 0.8))
