"""Path objects as the model's paths: in picture pixels, with their curves flattened."""

from collections.abc import Sequence
from ctypes import c_float, c_int, c_uint
from dataclasses import replace
from typing import Any
from zlib import crc32

import cv2
import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from plotlift.errors import LimitError
from plotlift.limits import MAX_PATH_SEGMENTS
from plotlift.model.geometry import Box, Colour
from plotlift.model.picture import RULINGS, Path, Pixels
from plotlift.stages.load.matrix import Matrix
from plotlift.stages.load.vector.objects import Handle, Placed, own_matrix

FLATNESS = 0.04  # pixels between a curve and the straight steps that stand for it
MAX_CURVE_STEPS = 64
HAIRLINE = 0.5  # pixels; a stroke of no width is drawn as thin as the device can
PATTERN_COLOURS = {(191, 191, 191), (255, 255, 255)}  # what PDFium reports for a tiling and for a gradient
GRADIENT = 1
RULED = 0.1  # share of a tile's variance that one direction explains; so low that rows of dots always count
MOVE, CURVE = raw.FPDF_SEGMENT_MOVETO, raw.FPDF_SEGMENT_BEZIERTO

Floats = NDArray[np.float64]


def read_paths(document: pdfium.PdfDocument, objects: Sequence[Placed], view: Matrix) -> list[Path | None]:
    """One for each path object; None where it paints nothing. `view` maps the page to the picture."""
    counts = [max(raw.FPDFPath_CountSegments(each.handle), 0) for each in objects]
    if sum(counts) > MAX_PATH_SEGMENTS:
        raise LimitError(f"the figure has {sum(counts):,} path segments; the limit is {MAX_PATH_SEGMENTS:,}")
    paths: list[Path | None] = [None] * len(objects)
    if not sum(counts):
        return paths
    matrices = [own_matrix(each.handle).then(each.outer).then(view) for each in objects]
    points, kinds = _segments(objects, counts)
    owners = np.repeat(np.arange(len(objects)), counts)
    m = np.array(matrices)[owners]
    points = points[:, :1] * m[:, 0:2] + points[:, 1:] * m[:, 2:4] + m[:, 4:6]
    curved = set(owners[kinds == CURVE].tolist())
    for i, (pieces, box) in _pieces(points, kinds, owners).items():
        paint = path_paint(objects[i].handle, matrices[i].scale)
        if paint:
            texture = _texture(document, objects[i].handle) if paint.get("fill") in PATTERN_COLOURS else 0
            paths[i] = Path(pieces, box, clip=view.place(objects[i].clip), curved=i in curved, texture=texture, **paint)
    return paths


def _segments(objects: Sequence[Placed], counts: Sequence[int]) -> tuple[Floats, NDArray[np.int64]]:
    """Every segment's end. PDFium has already ended each closed piece on its first point."""
    x, y = c_float(), c_float()
    segment_of, point_of, kind_of = (
        raw.FPDFPath_GetPathSegment,
        raw.FPDFPathSegment_GetPoint,
        raw.FPDFPathSegment_GetType,
    )
    rows: list[float] = []
    for each, count in zip(objects, counts, strict=True):
        for i in range(count):
            segment = segment_of(each.handle, i)
            point_of(segment, x, y)
            rows += x.value, y.value, kind_of(segment) if i else MOVE
    table = np.nan_to_num(np.array(rows).reshape(-1, 3))
    return table[:, :2], table[:, 2].astype(np.int64)


def _pieces(
    points: Floats, kinds: NDArray[np.int64], owners: NDArray[np.int64]
) -> dict[int, tuple[tuple[Floats, ...], Box]]:
    """Each object's flattened pieces and their box. A move that nothing follows is no piece."""
    keep = (kinds != MOVE) | np.append(kinds[1:] != MOVE, False)
    if not keep.any():
        return {}
    kinds, owners = kinds[keep], owners[keep]
    vertices, source = _flatten(points[keep], kinds)
    starts = np.flatnonzero(kinds[source] == MOVE)
    ends = [*starts[1:].tolist(), len(vertices)]
    pieces = [vertices[start:end] for start, end in zip(starts.tolist(), ends, strict=True)]
    which, first = np.unique(owners[source[starts]], return_index=True)
    boxes = np.hstack([np.minimum.reduceat(vertices, starts[first]), np.maximum.reduceat(vertices, starts[first])])
    spans = zip(which.tolist(), first.tolist(), [*first[1:].tolist(), len(pieces)], boxes.tolist(), strict=True)
    return {i: (tuple(pieces[start:end]), Box(*box)) for i, start, end, box in spans}


def _flatten(points: Floats, kinds: NDArray[np.int64]) -> tuple[Floats, NDArray[np.int64]]:
    """Replace each cubic's three points by steps along it. Also gives the segment that each vertex came from."""
    controls = np.flatnonzero(kinds == CURVE)
    ends = controls[2::3]
    p0, p1, p2, p3 = (points[ends - k] for k in (3, 2, 1, 0))
    bend = np.maximum(np.hypot(*(p0 - 2 * p1 + p2).T), np.hypot(*(p1 - 2 * p2 + p3).T))
    steps = np.ones(len(points), np.int64)
    steps[controls] = 0
    steps[ends] = np.clip(np.ceil(np.sqrt(0.75 * bend / FLATNESS)), 1, MAX_CURVE_STEPS)
    source = np.repeat(np.arange(len(points)), steps)
    vertices = points[source]
    on_curve = np.flatnonzero(kinds[source] == CURVE)
    end = source[on_curve]
    t = (1 - (np.cumsum(steps)[end] - 1 - on_curve) / steps[end])[:, None]
    u = 1 - t
    vertices[on_curve] = (
        u**3 * points[end - 3] + 3 * u * t * (u * points[end - 2] + t * points[end - 1]) + t**3 * points[end]
    )
    return vertices, source


def colour_of(handle: Handle, stroke: bool) -> tuple[Colour, float]:
    """A colour and its opacity."""
    red, green, blue, alpha = c_uint(), c_uint(), c_uint(), c_uint(255)
    (raw.FPDFPageObj_GetStrokeColor if stroke else raw.FPDFPageObj_GetFillColor)(handle, red, green, blue, alpha)
    return (red.value, green.value, blue.value), alpha.value / 255


def path_paint(handle: Handle, scale: float) -> dict[str, Any]:
    filled, stroked = c_int(), c_int()
    raw.FPDFPath_GetDrawMode(handle, filled, stroked)
    return paint_of(handle, bool(filled.value), bool(stroked.value), scale)


def paint_of(handle: Handle, filled: bool, stroked: bool, scale: float) -> dict[str, Any]:
    """The fields of a `Path` that say how it is painted; none if it is invisible."""
    paint: dict[str, Any] = {}
    if filled:
        colour, opacity = colour_of(handle, stroke=False)
        if opacity:
            paint.update(fill=colour, fill_opacity=opacity)
    if stroked:
        colour, opacity = colour_of(handle, stroke=True)
        if opacity:
            width = c_float()
            raw.FPDFPageObj_GetStrokeWidth(handle, width)
            paint.update(stroke=colour, stroke_opacity=opacity, width=width.value * scale or HAIRLINE)
            paint.update(
                dash=_dash(handle, scale), round_ends=raw.FPDFPageObj_GetLineCap(handle) == raw.FPDF_LINECAP_ROUND
            )
    return paint


def _dash(handle: Handle, scale: float) -> tuple[float, ...]:
    count = raw.FPDFPageObj_GetDashCount(handle)
    if count <= 0:
        return ()
    lengths = (c_float * count)()
    raw.FPDFPageObj_GetDashArray(handle, lengths, count)
    dash = tuple(length * scale for length in lengths) * (1 + count % 2)
    return dash if any(dash[1::2]) else ()


def _texture(document: pdfium.PdfDocument, handle: Handle) -> int:
    """A checksum of the tile that fills the object, with its rulings in the lowest bits; 0 if none does."""
    tile = raw.FPDFPageObj_GetRenderedFillPattern(document, handle)
    if not tile:
        return 0
    bitmap = pdfium.PdfBitmap.from_raw(tile)  # frees the tile when it goes
    return crc32(bitmap.buffer) * RULINGS + _rulings(np.atleast_3d(bitmap.to_numpy()).sum(axis=2, dtype=int))


def _rulings(tile: NDArray[np.int64]) -> int:
    """A bit for each way that lines run through a tile: up, across and both slants. Colour and spacing change none."""
    rows, columns = np.arange(tile.shape[0])[:, None], np.arange(tile.shape[1])
    slants = (tile[rows, (columns + way * rows) % tile.shape[1]] for way in (1, -1))
    return sum(1 << i for i, way in enumerate((tile, tile.T, *slants)) if way.mean(axis=0).var() > RULED * tile.var())


def shading_path(shading: Placed, view: Matrix) -> Path:
    """A gradient fills its clip, which for a bar or a marker is the shape itself."""
    box = view.place(shading.box)
    xs, ys = (box.left, box.right, box.right, box.left, box.left), (box.top, box.top, box.bottom, box.bottom, box.top)
    return Path((np.column_stack([xs, ys]),), box, fill=(0, 0, 0), texture=GRADIENT)


def with_seen_fill(path: Path, pixels: Pixels) -> Path:
    """The file gives a texture no colour, so take the one that shows."""
    rows, columns = path.box.slices
    window = pixels[rows, columns]
    if not window.size:
        return path
    outlines = [np.rint(piece - (columns.start, rows.start)).astype(np.int32) for piece in path.pieces]
    shown = window[1:-1, 1:-1][cv2.fillPoly(np.zeros(window.shape[:2], np.uint8), outlines, 1)[1:-1, 1:-1] > 0]
    if not len(shown):
        return path
    red, green, blue = np.median(shown[:: 1 + len(shown) // 2000], axis=0).astype(int).tolist()
    return replace(path, fill=(red, green, blue), fill_opacity=1.0)
