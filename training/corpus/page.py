"""A figure's page: its shapes in groups of one style, and its words. Positions are pixels of the whole page's view."""

import pickle
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import ceil, sqrt

import numpy as np
import pypdfium2 as pdfium
from PIL import Image

from plotlift.model.geometry import Box
from plotlift.model.outlines import box_of, cut, is_rectangle, name_outline
from plotlift.model.picture import Path
from plotlift.stages.load.matrix import Matrix
from plotlift.stages.load.vector.graphics import drawings_of
from plotlift.stages.load.vector.objects import page_objects
from plotlift.stages.load.vector.pdf import figures_of
from plotlift.stages.load.vector.rendering import render
from plotlift.stages.load.vector.sheet import Sheet, picture_of, picture_scale
from training.corpus import store

VIEW_SIDE, VIEW_AREA = 1500, 1.1e6  # pixels; an image viewer shows this much unscaled
MARKER = 40  # pixels; a larger shape is no marker
THIN = 2.5  # pixels; a filled rectangle this thin is a stroke
TOUCH = 0.15  # pixels between places that are the same
MIN_COPIES = 6  # of an outline that was taken for a letter, for it to have a group of its own
SIMPLE = 14  # vertices of a shape whose edges may be ticks, stems or frames

Rect = tuple[float, float, float, float]  # left, top, right, bottom


@dataclass
class Shape:
    kind: str  # h, v, line, rect, fill, glyph, or a marker's name
    points: np.ndarray
    box: Rect
    centre: tuple[float, float]
    stroke: str
    fill: str
    style: str
    clip: Rect
    order: int  # of drawing
    group: int = 0
    index: int = 0  # in its group

    @property
    def colour(self) -> str:
        return self.fill if self.fill not in ("", "#ffffff") else self.stroke or self.fill


@dataclass
class Page:
    name: str
    size: tuple[int, int]
    scale: float  # pixels to a point
    groups: dict[int, list[Shape]]
    words: list[tuple[str, Rect, float]]  # text, box, angle
    parts: list[tuple[str, Rect, float]]  # the same, split at spaces
    pictures: list[tuple[Rect, tuple[int, int]]] = field(default_factory=list)  # where plotlift's lie, and their sizes
    images: list[Rect] = field(default_factory=list)

    def select(self, text: str) -> list[Shape]:
        """The shapes named as in "g3 g5[0,2] g6[1::2]", in drawing order."""
        chosen = []
        for token in text.split():
            named = re.fullmatch(r"g(\d+)(?:\[([-\d,:]+)\])?", token)
            if not named or int(named[1]) not in self.groups:
                raise ValueError(f"no such group: {token}")
            group = self.groups[int(named[1])]
            for pick in (named[2] or ":").split(","):
                ends = [int(end) if end else None for end in pick.split(":")]
                chosen += group[slice(*ends)] if ":" in pick else [group[int(pick)]]
        return sorted(chosen, key=lambda shape: shape.order)

    @cached_property
    def edges(self) -> tuple[list[tuple[float, float, float, Shape]], ...]:
        """Upright edges as (x, top, bottom, shape), then level ones as (y, left, right, shape)."""
        found = [], []
        for shape in (s for group in self.groups.values() for s in group):
            if shape.kind in ("h", "v", "line", "rect", "fill") and len(shape.points) <= SIMPLE:
                for a, b in zip(shape.points[:-1].tolist(), shape.points[1:].tolist(), strict=True):
                    for k in (0, 1):
                        if abs(a[k] - b[k]) < 2 * TOUCH < abs(a[1 - k] - b[1 - k]):
                            found[k].append((a[k], *sorted((a[1 - k], b[1 - k])), shape))
        return found

    def view(self, region: Rect | None = None) -> tuple[Image.Image, float]:
        """The page or a region of it, as large as a viewer shows, and how far that is enlarged."""
        left, top, right, bottom = region or (0, 0, *self.size)
        zoom = _fitting(right - left, bottom - top) if region else 1.0
        matrix = Matrix(self.scale * zoom, 0, 0, self.scale * zoom, -left * zoom, -top * zoom)
        with _open(self.name) as document:
            pixels = render(document[0], matrix, round((right - left) * zoom), round((bottom - top) * zoom))
        return Image.fromarray(pixels), zoom


def inside(point: tuple[float, float], box: Rect, slack: float = 0.0) -> bool:
    return box[0] - slack <= point[0] <= box[2] + slack and box[1] - slack <= point[1] <= box[3] + slack


def hex_of(colour: tuple[int, int, int] | None) -> str:
    return "#" + bytes(colour).hex() if colour else ""


def load_page(name: str) -> Page:
    """Kept on disk, so that a group's number holds for as long as its patch."""
    kept = store.work("pages", f"{name}.pickle")
    if not kept.exists():
        with _open(name) as document:
            kept.write_bytes(pickle.dumps(_read(name, document[0])))
    return pickle.loads(kept.read_bytes())


def pictured_part(name: str) -> Box | None:
    """What plotlift's picture of a figure shows, in fractions of the page. None if it makes several, or none."""
    with _open(name) as document:
        page = document[0]
        whole, objects = Box(0, 0, *page.get_size()), page_objects(page)
        boxes = [figure.box for figure in figures_of(Sheet.read(page, objects), drawings_of(objects, whole))]
    return Box(*np.divide(_rect(boxes[0]), (whole.width, whole.height) * 2).tolist()) if len(boxes) == 1 else None


def _open(name: str) -> pdfium.PdfDocument:
    return pdfium.PdfDocument(store.corpus() / store.source_of(name)["part"] / f"{name}.pdf")


def _fitting(width: float, height: float) -> float:
    return min(VIEW_SIDE / max(width, height), sqrt(VIEW_AREA / (width * height)))


def _rect(box: Box, scale: float = 1.0) -> Rect:
    return box.left * scale, box.top * scale, box.right * scale, box.bottom * scale


def _read(name: str, page: pdfium.PdfPage) -> Page:
    whole, objects = Box(0, 0, *page.get_size()), page_objects(page)
    sheet, scale = Sheet.read(page, objects), _fitting(whole.width, whole.height)
    picture, factor = picture_of(sheet, whole, False), scale / picture_scale(sheet, whole)
    shapes = _chained([s for path in picture.paths for s in _shapes(path, factor, False)])
    shapes += [s for path in picture.lettering for s in _shapes(path, factor, True)]
    styles, copies = defaultdict(list), Counter((s.style, len(s.points)) for s in shapes if s.kind == "glyph")
    for order, shape in enumerate(shapes):
        shape.order = order
        if shape.kind == "glyph" and copies[shape.style, len(shape.points)] < MIN_COPIES:
            shape.style = f"fill{shape.fill} mixed"
        styles[shape.kind, shape.style].append(shape)
    groups = dict(enumerate(styles.values(), 1))
    for number, group in groups.items():
        for index, shape in enumerate(group):
            shape.group, shape.index = number, index
    words = [*picture.words, *picture.unread]
    split = [part for word in words for part in word.parts]
    words, split = ([(w.text, _rect(w.box, factor), w.angle) for w in each] for each in (words, split))
    size = round(whole.width * scale), round(whole.height * scale)
    read = Page(name, size, scale, groups, words, split, images=[_rect(i.box, scale) for i in sheet.images_in(whole)])
    for figure in figures_of(sheet, drawings_of(objects, whole)):
        own = picture_scale(sheet, figure.box)
        size = ceil(figure.box.width * own), ceil(figure.box.height * own)
        left, top = figure.box.left * scale, figure.box.top * scale
        read.pictures.append(((left, top, left + size[0] * scale / own, top + size[1] * scale / own), size))
    return read


def _shapes(path: Path, factor: float, glyph: bool) -> Iterator[Shape]:
    stroke, fill = hex_of(path.stroke), hex_of(path.fill)
    style = f"fill{fill}" * bool(fill) + f"@{path.fill_opacity:.1f}" * (path.fill_opacity < 1)
    style += f" hatch{path.texture % 997}" * bool(path.texture)
    if stroke:
        style += f" {stroke} w{path.width * factor:.1f}" + f"@{path.stroke_opacity:.1f}" * (path.stroke_opacity < 1)
        style += (" dash" + ",".join(f"{d * factor:.0f}" for d in path.dash[:4])) * bool(path.dash)
    pieces, whole = [piece * factor for piece in path.pieces], Box(*_rect(path.box, factor))
    small = max(whole.width, whole.height) < MARKER
    centred = small and len(pieces) > 1 and all(np.allclose(box_of(p).centre, whole.centre, atol=1) for p in pieces)
    for points in [np.vstack(pieces)] if centred or glyph and small else pieces:
        box = box_of(points)
        kind, centre = ("glyph" if glyph else "crossed", box.centre) if centred or glyph else _kind(points, box, path)
        if kind in ("h", "v"):
            x, y = centre
            points = (
                points[[0, -1]]
                if len(points) == 2
                else np.array([(box.left, y), (box.right, y)] if kind == "h" else [(x, box.top), (x, box.bottom)])
            )
        sized = "" if kind in ("h", "v", "line", "rect", "fill") else f" d{max(box.width, box.height) + 0.01:.0f}"
        clip = _rect(path.clip, factor) if path.clip else (-1e6, -1e6, 1e6, 1e6)
        if not sized:  # a bar may reach far beyond the frame that cuts it
            box = cut(box, Box(*clip))
            centre = box.centre
        yield Shape(kind, points, _rect(box), centre, stroke, fill, (style + sized).strip(), clip, 0)


def _kind(points: np.ndarray, box: Box, path: Path) -> tuple[str, tuple[float, float]]:
    short, long = sorted((box.width, box.height))
    if long < TOUCH:
        return "dot", box.centre
    if short < TOUCH or short < (THIN / 2 if path.stroke else THIN) and long > 2 * short and len(points) <= 6:
        return "h" if box.width > box.height else "v", box.centre
    closed = path.fill is not None or np.abs(points[0] - points[-1]).max() < TOUCH
    if len(points) >= 4 and (closed or len(points) == 4) and is_rectangle(points, box):
        return "square" if long < MARKER and long - short < 0.06 * long else "rect", box.centre
    if closed and len(points) > 2 and long < MARKER:
        name, centre = name_outline(points, box)
        return name.replace(" ", "-") or "blob", centre
    return "fill" if closed and len(points) > 2 else "line", box.centre


def _chained(shapes: list[Shape]) -> list[Shape]:
    """Join the strokes of a line that was drawn a step at a time."""
    runs: list[list[Shape]] = []
    for shape in shapes:
        last = runs[-1][-1] if runs else None
        strokes = (
            last and last.style == shape.style and not shape.fill and {last.kind, shape.kind} <= {"h", "v", "line"}
        )
        if strokes and np.abs(last.points[-1] - shape.points[0]).max() < TOUCH:
            runs[-1].append(shape)
        else:
            runs.append([shape])
    joined = []
    for run in runs:
        if len(run) > 2 or len(run) == 2 and "line" in (run[0].kind, run[1].kind):
            points = np.vstack([run[0].points, *(shape.points[1:] for shape in run[1:])])
            box = box_of(points)
            kind = "rect" if len(points) in (4, 5) and box.area and is_rectangle(points, box) else "line"
            clip = _rect(box_of(np.reshape([shape.clip for shape in run], (-1, 2))))
            run = [replace(run[0], kind=kind, points=points, box=_rect(box), centre=box.centre, clip=clip)]
        joined += run
    return joined
