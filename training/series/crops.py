"""One example: a piece of a panel over a strip of legend samples, its prompts, and the maps that they should give."""

from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from plotlift.arrays.planes import least
from plotlift.model.picture import Pixels
from plotlift.stages.series.prompted import channels
from plotlift.stages.series.prompted.prompts import PLACES, cells_at, cells_in, cut_sample, lay_samples, resized
from plotlift.stages.series.prompted.zoom import MARGIN, working_zoom
from training.series.panels import Drawn, Floats, Panel
from training.series.samples import colours_tell, plain_samples

COLUMNS, ROWS, STRIP = 320, 256, 48  # pixels
PROMPTS, DRAWN = 10, 3  # the others only compete
WIDE_BOXES = 1.7  # the most that a box plot is enlarged; published ones have wider boxes than generated ones
PLAIN_SAMPLES = 0.15  # of the examples whose series differ in colour
BLACKENED = 0.35  # of the examples whose series differ in marker or dash: journals print many in black
ZOOMS = {True: (0.55, 0.85, 1.35), False: (0.75, 0.95, 1.5)}  # least, usual and most: for clean pictures, and others
STRETCH = 0.05  # by which the sides of a clean picture differ in scale
SHIFT = 4  # bits of a pixel in OpenCV's coordinates
PEAK_SIGMA = 1.15  # pixels
WINDOW = np.array(list(np.ndindex(7, 7))) - 3
STYLE_PARTS = "kind", "shape", "dash", "hollow", "width", "size"

Map = NDArray[np.uint8]


class Example(NamedTuple):
    pixels: Pixels
    cells: NDArray[np.int64]  # by prompt
    rivals: NDArray[np.float32]  # by drawn prompt and prompt
    fine: Map  # by drawn prompt, map, row and column
    coarse: Map
    shared: Map
    knows_line: NDArray[np.bool_]  # for each drawn prompt, and last for the shared map
    styles: NDArray[np.float32]  # by prompt and STYLE_PARTS; NaN where not known


@dataclass(frozen=True)
class _View:
    origin: Floats
    factor: Floats  # negative for a mirror image

    def __call__(self, points: Floats) -> Floats:
        return (np.reshape(points, (-1, 2)) - self.origin) * self.factor

    def fixed(self, shapes: list[Floats]) -> list[NDArray[np.int32]]:
        return [np.rint((self(shape).clip(-3e4, 3e4) - 0.5) * 2**SHIFT).astype(np.int32) for shape in shapes]

    def lines(self, lines: list[Floats]) -> Map:
        if not lines:
            return _blank()
        drawn = cv2.polylines(_blank(), self.fixed(lines), False, 255, 1, cv2.LINE_AA, SHIFT)
        return cv2.convertScaleAbs(cv2.GaussianBlur(drawn, (3, 3), 0.7), alpha=1.5)

    def fills(self, outlines: list[Floats]) -> Map:
        drawn = _blank()
        for outline in self.fixed(outlines):
            cv2.fillPoly(drawn, [outline], 255, cv2.LINE_8, SHIFT)
        return drawn

    def peaks(self, points: Floats) -> Map:
        places, drawn = _inside(self(points), -2), _blank()
        if not len(places):
            return drawn
        pixels = places.astype(int)[:, None] + WINDOW
        heights = 255 * np.exp(-((pixels + 0.5 - places[:, None]) ** 2).sum(2) / (2 * PEAK_SIGMA**2))
        shown = ((pixels >= 0) & (pixels < (COLUMNS, ROWS))).all(2)
        np.maximum.at(drawn, tuple(pixels[shown].T[::-1]), heights[shown].astype(np.uint8))
        return drawn


def _blank() -> Map:
    return np.zeros((ROWS, COLUMNS), np.uint8)


def _inside(places: Floats, margin: float) -> Floats:
    return places[((places > margin) & (places < (COLUMNS - margin, ROWS - margin))).all(1)]


def _halved(fine: Map) -> Map:
    return cv2.resize(fine, (COLUMNS // 2, ROWS // 2), interpolation=cv2.INTER_AREA)


def _strongest(fine: Map) -> Map:
    return cv2.dilate(fine, np.ones((2, 2), np.uint8), anchor=(0, 0))[::2, ::2]


def _outlines(boxes: Floats) -> list[Floats]:
    return list(boxes[:, [0, 1, 2, 1, 2, 3, 0, 3]])


def _maps(view: _View, alike: list[Drawn], line: Map, point: Map) -> tuple[tuple[Map, ...], tuple[Map, ...]]:
    stems = np.vstack([each.stems for each in alike])
    is_upright = np.abs(stems[:, 0] - stems[:, 2]) < np.abs(stems[:, 1] - stems[:, 3])
    line = np.maximum(line, view.lines([level for each in alike for level in each.levels]))
    fine = line, point, view.peaks(stems[:, 2:])
    coarse = (
        *(_strongest(view.lines(list(stems[way]))) for way in (is_upright, ~is_upright)),
        _halved(view.fills([outline for each in alike for outline in each.band])),
        _halved(view.fills(_outlines(np.vstack([each.bars for each in alike])))),
    )
    return fine, coarse


def _window(rng: Generator, panel: Panel, zoom: float) -> tuple[Pixels, _View]:
    """Around a place on some series."""
    series = panel.series[rng.integers(len(panel.series))]
    places = np.vstack([series.points, *(series.line or []), [panel.area.centre]])
    size = np.rint(np.array([COLUMNS, ROWS]) / zoom * np.exp(rng.normal(0, STRETCH * panel.is_clean, 2))).astype(int)
    bounds = panel.area.grown(MARGIN * panel.text_height)
    low = np.maximum((bounds.left, bounds.top), 0).astype(int)
    high = np.minimum((bounds.right, bounds.bottom), panel.pixels.shape[1::-1]).astype(int)
    corner = places[rng.integers(len(places))] - size * rng.uniform(0.1, 0.9, 2)
    left, top = corner = np.maximum(np.minimum(corner, high - size), low).astype(int)
    piece = panel.pixels[top : min(top + size[1], high[1]), left : min(left + size[0], high[0])]
    below, beside = size[1] - piece.shape[0], size[0] - piece.shape[1]
    piece = cv2.copyMakeBorder(piece, 0, below, 0, beside, cv2.BORDER_CONSTANT, value=(255, 255, 255))
    mirrored = (rng.random(2) < (0.3, 0.2)) & panel.is_clean  # real figures are few
    piece = resized(piece, (COLUMNS, ROWS))
    for axis in np.flatnonzero(mirrored):
        piece = cv2.flip(piece, 1 - int(axis))
    return piece, _View(corner + size * mirrored, (COLUMNS, ROWS) / size * np.where(mirrored, -1, 1))


def degraded(rng: Generator, pixels: Pixels, is_clean: bool) -> Pixels:
    if is_clean and rng.random() < 0.4:
        size = pixels.shape[1::-1]
        shrink = rng.choice([1, rng.uniform(0.6, 0.9)])
        pixels = resized(np.ascontiguousarray(pixels), (round(size[0] * shrink), round(size[1] * shrink)))
        if rng.random() < 0.75:
            _, packed = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 95))])
            pixels = cv2.imdecode(packed, cv2.IMREAD_COLOR)
        pixels = resized(pixels, size)
    return pixels


def _shapes_tell(series: list[Drawn]) -> bool:
    shapes = {(each.style.get("shape"), each.style.get("hollow"), each.style.get("dash")) for each in series}
    return len(shapes) == len(series) > 1 and all("dash" in each.style and not each.band for each in series)


def _blackened(pixels: Pixels) -> Pixels:
    return cv2.cvtColor(least(pixels), cv2.COLOR_GRAY2RGB)


def _recoloured(rng: Generator, pixels: Pixels) -> Pixels:
    """Hues are turned, and greys stay."""
    order = np.eye(3)[rng.permutation(3)]
    turned = Rotation.from_rotvec(np.full(3, rng.choice([0, rng.normal(0, 0.25)]))).as_matrix()
    return cv2.transform(pixels, turned @ order)


def _places(rng: Generator, view: _View, series: Drawn, line: Map, crowd: NDArray[np.uint8]) -> Floats:
    """One place that stands clear of the other series, as a click gives; or many, as a first reading does."""
    if len(series.bars):
        corners = np.repeat(series.bars, 4, axis=0)
        places = view(corners[:, :2] + (corners[:, 2:] - corners[:, :2]) * rng.uniform(0.25, 0.75, (len(corners), 2)))
    elif len(series.points):
        places = view(series.points)
    else:
        places = np.column_stack(np.divmod(np.flatnonzero(line > 190), COLUMNS)[::-1]) + 0.5
    places = _inside(places, 3)
    places = places[rng.permutation(len(places))[:40]]
    is_clear = crowd[tuple(places.astype(int).T[::-1])] <= 1
    count = rng.choice([1, 3, PLACES], p=[0.45, 0.1, 0.45])
    places = (places[is_clear] if is_clear.any() or count < PLACES else places)[:count]
    return places + rng.normal(0, 0.6, places.shape)


def _style(series: Drawn, view: _View) -> list[float]:
    known = {"kind": channels.KINDS.index(series.kind), **series.style}
    known |= {part: np.log(known[part] * abs(view.factor[0])) for part in ("width", "size") if part in known}
    if (view.factor < 0).any():
        known.pop("shape", None)
    return [known.get(part, np.nan) for part in STYLE_PARTS]


def draw_example(rng: Generator, panel: Panel) -> Example | None:
    """None where the piece shows no series that can be prompted."""
    zoom = working_zoom(panel.area, panel.text_height) * rng.triangular(*ZOOMS[panel.is_clean])
    zoom *= rng.uniform(1, WIDE_BOXES) if panel.series[0].kind == "boxes" else 1
    canvas = np.full((ROWS + STRIP, COLUMNS, 3), 255, np.uint8)
    canvas[:ROWS], view = _window(rng, panel, zoom)
    series = panel.series
    lines = [view.lines(each.line or []) for each in series]
    points = [view.peaks(each.markers) for each in series]
    marks = [np.maximum(*pair) > 100 for pair in zip(lines, points, strict=True)]
    crowd = sum(cv2.dilate(mark.view(np.uint8), np.ones((5, 5), np.uint8)) for mark in marks)

    is_plain = len(series) > 1 and colours_tell(series) and rng.random() < PLAIN_SAMPLES
    by_legend, chosen, places = is_plain or rng.random() < 0.6, [], []
    order = sorted(
        rng.permutation(len(series)), key=lambda i: not (marks[i].any() or len(series[i].bars)) and rng.random() < 0.8
    )
    for turn, index in enumerate(order + [order[0]] * 2 * DRAWN):
        if len(chosen) == PROMPTS or (turn >= len(order) and len(chosen) >= DRAWN):
            break
        has_sample = (is_plain or series[index].sample is not None) and turn < len(order)
        found = None if has_sample and by_legend else _places(rng, view, series[index], lines[index], crowd)
        if found is None or len(found) or has_sample:
            chosen.append(index)
            places.append(found if found is not None and len(found) else None)
    if len(chosen) < DRAWN:
        return None
    sampled = [series[index] for index, found in zip(chosen, places, strict=True) if found is None]
    if is_plain:
        patches = plain_samples(rng, sampled)
    else:
        patches = [cut_sample(panel.pixels, each.sample.moved(*rng.normal(0, 0.5, 2)), zoom) for each in sampled]
    for patch, _ in patches:
        patch[:] = patch[:: int(np.sign(view.factor[1])), :: int(np.sign(view.factor[0]))].copy()
    laid = iter(lay_samples(canvas, ROWS, patches))
    cells = [cells_in(next(laid), canvas.shape) if at is None else cells_at(at, canvas.shape) for at in places]

    alike = [[i for i, other in enumerate(series) if other.looks_like(series[index])] for index in chosen[:DRAWN]]
    maps = [
        _maps(view, [series[i] for i in same], *(reduce(np.maximum, (own[i] for i in same)) for own in (lines, points)))
        for same in alike
    ]
    rivals = np.zeros((DRAWN, PROMPTS), np.float32)
    for row, same in enumerate(alike):
        # While series are being discovered, some rivals are not known yet, and one may be a twin.
        known, twins = rng.choice([1, 0.5, 0], p=[0.75, 0.15, 0.1]), rng.random() < 0.1
        rivals[row, : len(chosen)] = [(twins or i not in same) and rng.random() < known for i in chosen]
        rivals[row, row] = 0
    shared = (
        *(_strongest(reduce(np.maximum, each)) for each in (lines, points)),
        _halved(view.fills(_outlines(np.vstack([each.bars for each in series])))),
        _strongest(view.lines(panel.rules)),
    )
    knows_line = [all(series[i].line is not None for i in same) for same in [*alike, range(len(series))]]
    styles = np.full((PROMPTS, len(STYLE_PARTS)), np.nan, np.float32)
    if not is_plain:
        styles[: len(chosen)] = [_style(series[i], view) for i in chosen]
    if not is_plain and _shapes_tell(series) and rng.random() < BLACKENED:
        canvas = _blackened(canvas)
    if rng.random() < 0.5:
        canvas = _recoloured(rng, canvas)
    return Example(
        degraded(rng, canvas, panel.is_clean),
        np.array(cells + cells[:1] * (PROMPTS - len(chosen))),
        rivals,
        *map(np.array, zip(*maps, strict=True)),
        np.array(shared),
        np.array(knows_line),
        styles,
    )
