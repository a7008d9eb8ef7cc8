"""The objects of a PDF page, out of their nested forms and placed on the page.

Page positions are points from the top left corner of the page as a viewer shows it: cropped and turned.
"""

from __future__ import annotations

from collections.abc import Iterator
from ctypes import c_float
from dataclasses import dataclass
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from plotlift.errors import LimitError
from plotlift.limits import MAX_NESTING, MAX_PAGE_OBJECTS
from plotlift.model.geometry import Box
from plotlift.stages.load.matrix import Matrix

Handle = Any  # a ctypes pointer into PDFium, good while its page is open

TEXT, PATH, IMAGE, SHADING = (
    raw.FPDF_PAGEOBJ_TEXT,
    raw.FPDF_PAGEOBJ_PATH,
    raw.FPDF_PAGEOBJ_IMAGE,
    raw.FPDF_PAGEOBJ_SHADING,
)
MAX_CLIP_POINTS = 200  # a clip of more points is some shape's outline, too costly to read for each object
MAX_GLYPH_FORM_SCALE = 0.1  # matplotlib draws a non-Latin glyph as a form, scaled by a thousandth of the font size
GLYPH_UNITS = 1000  # to the font size, in such a form


@dataclass(frozen=True, slots=True)
class Placed:
    handle: Handle
    kind: int
    outer: Matrix  # from the space of the form that holds it to the page
    box: Box  # of the part that its clip leaves
    clip: Box
    is_glyph: bool = False  # a path that stands for a character
    hidden: bool = False  # under a cover, or in a layer that is off


def page_matrix(page: pdfium.PdfPage) -> Matrix:
    left, bottom, right, top = page.get_bbox()
    return {
        0: Matrix(1, 0, 0, -1, -left, top),
        90: Matrix(0, 1, 1, 0, -bottom, -left),
        180: Matrix(-1, 0, 0, 1, right, -bottom),
        270: Matrix(0, -1, -1, 0, top, right),
    }[page.get_rotation()]


def own_matrix(handle: Handle) -> Matrix:
    m = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(handle, m)
    return Matrix(m.a, m.b, m.c, m.d, m.e, m.f)


def overlap(one: Box, other: Box) -> Box | None:
    left, right = max(one.left, other.left), min(one.right, other.right)
    top, bottom = max(one.top, other.top), min(one.bottom, other.bottom)
    return Box(left, top, right, bottom) if left <= right and top <= bottom else None


def page_objects(page: pdfium.PdfPage) -> list[Placed]:
    """All that may show on the page, in drawing order."""
    handles = (raw.FPDFPage_GetObject(page, i) for i in range(raw.FPDFPage_CountObjects(page)))
    placed = []
    for each in _walk(handles, page_matrix(page), Box(0, 0, *page.get_size()), depth=0):
        placed.append(each)
        if len(placed) > MAX_PAGE_OBJECTS:
            raise LimitError(f"the page holds more than {MAX_PAGE_OBJECTS:,} objects, the limit")
    return placed


def _walk(handles: Iterator[Handle], outer: Matrix, window: Box, depth: int, glyph: bool = False) -> Iterator[Placed]:
    if depth > MAX_NESTING:
        raise LimitError(f"the drawing is nested more than {MAX_NESTING} deep, the limit")
    x0, y0, x1, y1 = c_float(), c_float(), c_float(), c_float()
    for handle in handles:
        raw.FPDFPageObj_GetBounds(handle, x0, y0, x1, y1)
        box = overlap(outer.box(x0.value, y0.value, x1.value, y1.value), window)
        clip = box and _clip(handle, outer, window)
        box = box and clip and overlap(box, clip)
        if not (box and clip):
            continue
        kind = raw.FPDFPageObj_GetType(handle)
        if kind != raw.FPDF_PAGEOBJ_FORM:
            yield Placed(handle, kind, outer, box, clip, glyph and kind == PATH)
            continue
        matrix, count = own_matrix(handle), raw.FPDFFormObj_CountObjects(handle)
        children = (raw.FPDFFormObj_GetObject(handle, i) for i in range(count))
        is_glyph = count == 1 and matrix.scale < MAX_GLYPH_FORM_SCALE
        yield from _walk(children, matrix.then(outer), clip, depth + 1, is_glyph)


def _clip(handle: Handle, outer: Matrix, window: Box) -> Box | None:
    """The box around what the object's clip paths leave of the window."""
    clip = raw.FPDFPageObj_GetClipPath(handle)
    x, y = c_float(), c_float()
    left: Box | None = window
    for i in range(raw.FPDFClipPath_CountPaths(clip)):
        count = raw.FPDFClipPath_CountPathSegments(clip, i)
        if left is None or not 0 < count <= MAX_CLIP_POINTS:
            continue
        xs, ys = [], []
        for k in range(count):
            raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, i, k), x, y)
            xs.append(x.value)
            ys.append(y.value)
        left = overlap(left, outer.box(min(xs), min(ys), max(xs), max(ys)))
    return left
