"""Plot areas with their boxes and means: from the generator's truth, or from our reading of a vector file."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from plotlift.model.geometry import Box, Point
from plotlift.model.picture import Pixels
from plotlift.model.series import Series
from plotlift.output.record import RECORD_FILE, load_record
from plotlift.stages.series.prompted.zoom import is_dark
from training.series.panels import Floats, is_sure

AROUND = 0.1  # of a plot area's side, that is kept beside it
MOST_ROWS = 440  # more are not kept in memory
Row = tuple[float, ...]  # its middle across, its width, then each of `LEVELS`, or NaN
Found = tuple[Box, bool, list[Row], list[Point]]  # a plot area, whether its values run across, and what it holds


@dataclass(frozen=True, eq=False)
class Panel:
    """Turned so that its values run down the rows."""

    pixels: Pixels
    area: Box
    glyphs: Floats  # a `Row` each
    points: Floats  # outliers and observations; only those beside boxes or means are known
    is_clean: bool  # rendered from a vector file, with no wear


def load_panels(figure: Path) -> list[Panel]:
    is_taught = figure.name == RECORD_FILE
    found = list(_taught(figure.parent) if is_taught else _generated(figure))
    pictures = [figure.with_name("picture.png")] if is_taught else map(figure.with_suffix, (".png", ".jpg"))
    pixels = cv2.imread(str(next(filter(Path.exists, pictures))), cv2.IMREAD_COLOR_RGB) if found else None
    return [_cut(pixels, *each, is_taught) for each in found if min(each[0].width, each[0].height) > 40]


def _cut(pixels: Pixels, area: Box, sideways: bool, rows: list[Row], points: list[Point], is_clean: bool) -> Panel:
    pixels = 255 - pixels if is_dark(pixels, area) else pixels
    if sideways:
        pixels, area = pixels.transpose(1, 0, 2), Box(area.top, area.left, area.bottom, area.right)
    down, across = area.grown(AROUND * max(area.width, area.height)).slices
    part, shrink = np.ascontiguousarray(pixels[down, across]), min(MOST_ROWS / area.height, 1)
    kept = cv2.resize(part, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    glyphs = (np.reshape(rows, (-1, 8)) - [across.start, 0, *[down.start] * 6]) * shrink
    corners = (np.array([area.left, area.top, area.right, area.bottom]) - [across.start, down.start] * 2) * shrink
    places = (np.reshape(points, (-1, 2))[:, :: -1 if sideways else 1] - [across.start, down.start]) * shrink
    return Panel(kept, Box(*corners.tolist()), glyphs, places, is_clean)


def _row(middle: float, width: float, level: float, quartiles: list[float], ends: list[float]) -> Row:
    """A box or a mean with no whisker has that end on itself."""
    every = [level, *quartiles, *ends]
    if quartiles:
        return middle, width, min(every), min(quartiles), level, max(quartiles), max(every), np.nan
    return middle, width, min(every), np.nan, np.nan, np.nan, max(every), level


def _generated(path: Path) -> Iterator[Found]:
    truth = json.loads(path.read_bytes())
    for panel in truth["panels"]:
        rows, sideways = [], "horizontal" in truth["tags"]
        for drawn in (series["drawn"] for series in panel["series"]):
            stems = np.reshape(drawn.get("error_bars", []), (-1, 4))
            for k, stroke in enumerate(drawn.get("medians") or drawn.get("means") or []):
                sideways = abs(stroke[0] - stroke[2]) < abs(stroke[1] - stroke[3])
                across, down = int(sideways), int(not sideways)
                outline = drawn["boxes"][k] if "boxes" in drawn else stroke
                middle, quartiles = np.mean(outline[across::2]), outline[down::2] if "boxes" in drawn else []
                ends = stems[np.abs(stems[:, across] - middle) < 0.5, 2 + down].tolist()
                rows.append(_row(middle, np.ptp(outline[across::2]), stroke[down], quartiles, ends))
        points = [place for series in panel["series"] for place in series["drawn"].get("markers", [])]
        yield Box(*panel["area"]), sideways, rows, points


def _taught(folder: Path) -> Iterator[Found]:
    """The teacher seldom invents a box, but it misses some: a plot area without any counts only if it is sure."""
    reading = load_record(folder).reading
    for plot in reading.plots:
        own = [series for series in plot.series if series.kind == "boxes" or _is_means(series)]
        is_exact = all(series.marks[0].sigma < 0.2 and series.style.size > 0 for series in own)
        if is_exact and (own or is_sure(plot)) and not plot.panel.second:
            sideways = any(series.sideways for series in plot.series)
            points = [
                (m.x, m.y) for each in plot.series if each.kind == "points" and each not in own for m in each.marks
            ]
            yield plot.panel.box, sideways, [row for series in own for row in _read(series, sideways)], points


def _is_means(series: Series) -> bool:
    return series.kind == "points" and series.style.marker == "dash"


def _read(series: Series, sideways: bool) -> Iterator[Row]:
    for mark in series.marks:
        middle, level, *ends = (
            (mark.y, mark.x, mark.left, mark.right) if sideways else (mark.x, mark.y, mark.top, mark.bottom)
        )
        known = ([each for each in pair if each is not None] for pair in ((mark.q1, mark.q3), ends))
        yield _row(middle, series.style.size, level, *known)
