"""One page of a PDF, read; and any region of it as a picture."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil, hypot, sqrt
from statistics import median

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from plotlift.arrays.ranks import median_colour
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box
from plotlift.model.picture import UNNAMED, Path, Picture, Pixels
from plotlift.model.text import Word
from plotlift.stages.load.matrix import Matrix
from plotlift.stages.load.upright import clockwise, placed_word, quarter_turn
from plotlift.stages.load.vector.covers import Cover, find_hidden
from plotlift.stages.load.vector.glyphs import Glyph, read_glyphs
from plotlift.stages.load.vector.lettering import split_lettering, thickness
from plotlift.stages.load.vector.maths import on_one_line
from plotlift.stages.load.vector.objects import IMAGE, PATH, SHADING, Placed, overlap, own_matrix, page_matrix
from plotlift.stages.load.vector.painted import STEP, keep_painted
from plotlift.stages.load.vector.paths import read_paths, shading_path, with_seen_fill
from plotlift.stages.load.vector.rendering import Backdrop, render, render_rgba, switched
from plotlift.stages.load.vector.symbols import split_symbols, symbol_path
from plotlift.stages.load.vector.words import join_words

DIGIT_PIXELS = 14  # a digit this tall is sharp
SIDE = (900, 1600)  # pixels along the picture's longer side
OUTLINED_SIDE = 1400  # where the text is outlines, whose size is unknown
MIN_DIGIT_PIXELS, MAX_SIDE = 9, 3200  # the picture outgrows SIDE to keep a digit this tall, but only so far
MAX_IMAGE_PIXELS = 25e6  # an embedded picture with more is scaled down
IMAGE_SHARE = 0.3  # of a figure; pictures that cover more set its resolution
SHEET_SHARE = 0.35  # of a figure; a legend, an inset or a bar covers less
MIN_CONTRAST = 24  # grey levels from a word's ink to its ground
MIN_INK = 0.1  # of a word's box; with less it is covered, or white on white


@dataclass(frozen=True, slots=True)
class Sheet:
    page: pdfium.PdfPage
    objects: list[Placed]
    words: list[Word]
    symbols: list[Glyph]
    covers: list[Cover]

    @staticmethod
    def read(page: pdfium.PdfPage, objects: list[Placed]) -> "Sheet":
        objects, covers = find_hidden(page, objects)
        with switched((each for each in objects if each.hidden), on=False):  # PDFium drops a letter that repeats one
            text = page.get_textpage()
        glyphs = read_glyphs(text, objects, page_matrix(page))
        letters, symbols = split_symbols(glyphs)
        sources = {glyph.source for glyph in glyphs}
        objects = [
            replace(each, is_glyph=True) if i in sources and each.kind == PATH else each
            for i, each in enumerate(objects)
        ]
        shapes = (each.box for each in objects if each.kind == PATH and not each.is_glyph)
        words = join_words(on_one_line(letters, shapes))
        return Sheet(page, objects, words, symbols, covers)

    def words_in(self, region: Box) -> list[Word]:
        return [word for word in self.words if region.contains(word.box.centre)]

    def images_in(self, region: Box) -> list[Placed]:
        return [
            each for each in self.objects if each.kind == IMAGE and not each.hidden and each.box.shared_area(region)
        ]


def picture_of(sheet: Sheet, region: Box, pixels_only: bool) -> Picture:
    inside = {i: each for i, each in enumerate(sheet.objects) if overlap(each.box, region) and not each.hidden}
    words, images = sheet.words_in(region), sheet.images_in(region)
    if len(images) == 1 and not words and _stands_alone(images[0], list(inside.values())):
        return Picture(_own_pixels(sheet.page, images[0]))
    turn, scale = quarter_turn(words, region.centre), picture_scale(sheet, region)
    view = clockwise(turn, region).then(Matrix.scaling(scale, scale))
    frame = view.place(region)
    pixels = render(sheet.page, view, ceil(frame.width), ceil(frame.height))
    if pixels_only:
        return Picture(pixels)
    placed = (placed_word(word, view, turn) for word in words)
    shown = [word for word in placed if _shows(word.box, word.height, pixels)]
    drawn, doubts = _paths(sheet, inside, view, pixels, shown)
    drawn = [with_seen_fill(path, pixels) if path.texture else path for path in drawn]
    paths, lettering = split_lettering(drawn, max(pixels.shape))
    return Picture(
        pixels,
        words=tuple(word for word in shown if UNNAMED not in word.text),
        paths=paths,
        lettering=tuple(path for path in lettering if _shows(path.box, thickness(path), pixels)),
        unread=tuple(word for word in shown if UNNAMED in word.text),
        images=tuple(view.place(each.box) for each in images),
        doubts=tuple(doubts),
    )


def _paths(
    sheet: Sheet, inside: dict[int, Placed], view: Matrix, pixels: Pixels, words: list[Word]
) -> tuple[list[Path], list[Doubt]]:
    def draw_alone(indices: Sequence[int], backdrop: Backdrop) -> Pixels:
        with switched((inside[i] for i in indices), on=True):
            return render_rgba(sheet.page, view, pixels.shape[1], pixels.shape[0], backdrop)

    plain = {i: each for i, each in inside.items() if each.kind == PATH and not each.is_glyph}
    read = zip(plain, read_paths(sheet.page.pdf, list(plain.values()), view), strict=True)
    paths = {i: path for i, path in read if path}
    erasers = _erasers([(each.index, view.place(each.box)) for each in sheet.covers], paths, words, pixels)
    with switched(sheet.objects, on=False):
        paths, doubts = keep_painted(paths, pixels, draw_alone, erasers)
    drawn = [*paths.items(), *((i, shading_path(each, view)) for i, each in inside.items() if each.kind == SHADING)]
    drawn += [(g.source, symbol_path(g, inside[g.source], view)) for g in sheet.symbols if g.source in inside]
    return [path for _, path in sorted(drawn, key=lambda pair: pair[0])], doubts


def _erasers(
    covers: list[tuple[int, Box]], paths: dict[int, Path], words: list[Word], pixels: Pixels
) -> list[tuple[int, Box]]:
    """The covers that start the drawing afresh, or are blank paper. What a legend or a bar covers is still data."""
    rows, columns = pixels.shape[:2]
    paper = tuple(median_colour(pixels[::8, ::8]).astype(int).tolist())
    erasers = []
    for index, box in covers:
        own = paths.get(index)
        is_blank = own is not None and own.fill == paper and own.stroke in (None, paper)
        is_patch = is_blank and not _holds_something(box, [path for i, path in paths.items() if i > index], words)
        if is_patch or box.shared_area(Box(0, 0, columns, rows)) > SHEET_SHARE * rows * columns:
            erasers.append((index, box))
    return erasers


def _holds_something(box: Box, later: list[Path], words: list[Word]) -> bool:
    """Text, stored or in outlines, or a frame: the ground of a legend, an inset or a white bar."""
    rim, core = box.grown(STEP), box.grown(-STEP)
    inside = [path for path in later if rim.union(path.box) == rim]
    frames = (path for path in inside if path.stroke and not any(core.contains(tuple(p)) for p in path.pieces[0][:5]))
    has_text = any(box.contains(word.box.centre) for word in words) or split_lettering(inside, SIDE[1])[1]
    return bool(has_text) or any(path.box.height > core.height for path in frames)


def _shows(box: Box, height: float, pixels: Pixels) -> bool:
    patch = pixels[box.grown(1).slices].reshape(-1, 3).astype(np.int16)
    if not len(patch):
        return False
    ground = np.median(patch[:: 1 + len(patch) // 50], axis=0)
    filled = min(len(patch), 1.5 * height * hypot(box.width, box.height))  # slanted text leaves most of its box empty
    return bool(np.sum(np.abs(patch - ground).max(axis=1) >= MIN_CONTRAST) > MIN_INK * filled)


def picture_scale(sheet: Sheet, region: Box) -> float:
    """Pixels to a point."""
    words, images = sheet.words_in(region), sheet.images_in(region)
    side = max(region.width, region.height)
    if sum(each.box.area for each in images) > IMAGE_SHARE * region.area:
        own = sqrt(np.prod(_density(max(images, key=lambda each: each.box.area))))
        if own * side >= SIDE[0] / 3:  # a coarser picture is a backdrop or a heat map
            return min(own, sqrt(MAX_IMAGE_PIXELS / region.area))
    if len(words) < 4:
        return OUTLINED_SIDE / side
    digit = median(word.height for word in words) or 1.0
    usual = min(max(DIGIT_PIXELS / digit, SIDE[0] / side), SIDE[1] / side)
    return min(max(usual, MIN_DIGIT_PIXELS / digit), MAX_SIDE / side)


def _density(image: Placed) -> tuple[float, float]:
    """An embedded picture's pixels to a point, across the page and down it."""
    columns, rows = raw.c_uint(), raw.c_uint()
    raw.FPDFImageObj_GetImagePixelSize(image.handle, columns, rows)
    matrix = own_matrix(image.handle).then(image.outer)
    whole = matrix.box(0, 0, 1, 1)
    across, down = (columns, rows) if abs(matrix.a) >= abs(matrix.b) else (rows, columns)
    return max(across.value, 1) / whole.width, max(down.value, 1) / whole.height


def _stands_alone(image: Placed, objects: list[Placed]) -> bool:
    """Whether all else is a backdrop or a border."""
    inner = image.box.grown(-2)
    return all(each is image or each.box.shared_area(inner) >= 0.999 * inner.area for each in objects)


def _own_pixels(page: pdfium.PdfPage, image: Placed) -> Pixels:
    across, down = _density(image)
    box = image.box
    shrink = min(1.0, sqrt(MAX_IMAGE_PIXELS / (across * down * box.area)))
    width, height = (max(round(size * shrink), 1) for size in (box.width * across, box.height * down))
    # PDFium rounds a picture's place outward, so an exact fit would be stretched by a pixel.
    inset = 0.05
    across, down = (width - 2 * inset) / box.width, (height - 2 * inset) / box.height
    return render(page, Matrix(across, 0, 0, down, inset - box.left * across, inset - box.top * down), width, height)
