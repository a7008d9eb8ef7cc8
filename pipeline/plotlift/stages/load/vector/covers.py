"""What hides whole objects of a page: a layer that is switched off, or an opaque rectangle drawn later."""

from collections import defaultdict
from collections.abc import Sequence
from ctypes import addressof
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from plotlift.model.geometry import Box
from plotlift.stages.load.vector.objects import IMAGE, PATH, TEXT, Placed
from plotlift.stages.load.vector.rendering import BLACK, CLEAR, WHITE, switched, thumbnail

MIN_COVER = 6.0  # points along the shorter side
MAX_PROBES = 24  # covers, or layers, that are tried on one page: the largest
COVER_SIDE, LAYER_SIDE = 24, 160  # pixels of a probe
SLACK = 1.0  # points by which an object's box may exceed its ink


@dataclass(frozen=True, slots=True)
class Cover:
    index: int  # of the object; it hides those before it
    box: Box


def find_hidden(page: pdfium.PdfPage, objects: Sequence[Placed]) -> tuple[list[Placed], list[Cover]]:
    """The objects, with the strings and pictures that do not show marked as hidden; and the covers."""
    edges = np.array([(o.box.left, o.box.top, -o.box.right, -o.box.bottom) for o in objects]).reshape(-1, 4)
    large = [i for i, each in enumerate(objects) if each.kind != TEXT and _shorter_side(each.box) > MIN_COVER]
    large = sorted(large, key=lambda i: -objects[i].box.area)[: 4 * MAX_PROBES]
    tried = [i for i in large if _lies_over_something(edges, i)][:MAX_PROBES]
    layers = sorted(_layers(objects), key=len, reverse=True)[:MAX_PROBES]
    with switched(objects if tried or layers else (), on=False):
        covers = [Cover(i, objects[i].box) for i in tried if _is_opaque(page, objects[i])]
        hidden = {i for layer in layers if not _paints(page, [objects[i] for i in layer]) for i in layer}
    for cover in covers:
        under = (edges[: cover.index] >= edges[cover.index] - SLACK).all(axis=1)
        hidden.update(i for i in np.flatnonzero(under).tolist() if objects[i].kind != PATH or objects[i].is_glyph)
    return [replace(each, hidden=True) if i in hidden else each for i, each in enumerate(objects)], covers


def _shorter_side(box: Box) -> float:
    return min(box.width, box.height)


def _lies_over_something(edges: np.ndarray, index: int) -> bool:
    """Other than a backdrop that holds it."""
    earlier, own = edges[:index], edges[index]
    meets = (earlier + np.roll(own, 2) < -SLACK).all(axis=1)
    return bool((meets & (earlier > own + SLACK).any(axis=1)).any())


def _is_opaque(page: pdfium.PdfPage, placed: Placed) -> bool:
    inner = placed.box.grown(-2 * SLACK)
    with switched([placed], on=True):
        return np.array_equal(thumbnail(page, inner, COVER_SIDE, WHITE), thumbnail(page, inner, COVER_SIDE, BLACK))


def _layers(objects: Sequence[Placed]) -> list[list[int]]:
    """The strings and pictures of each form and each stretch of marked content, either of which may be a layer."""
    groups = defaultdict(list)
    for i, each in enumerate(objects):
        if each.kind in (TEXT, IMAGE):
            marks = (raw.FPDFPageObj_GetMark(each.handle, k) for k in range(raw.FPDFPageObj_CountMarks(each.handle)))
            is_tagged = raw.FPDFPageObj_GetMarkedContentID(each.handle) >= 0  # then its last mark is only its tag
            own = [addressof(mark.contents) for mark in marks][: -1 if is_tagged else None]
            groups[id(each.outer), *own].append(i)
    return list(groups.values()) if len(groups) > 1 else []


def _paints(page: pdfium.PdfPage, members: list[Placed]) -> bool:
    with switched(members, on=True):
        box = reduce(Box.union, (each.box for each in members))
        return bool(thumbnail(page, box, LAYER_SIDE, CLEAR)[..., 3].any())
