"""One page of a PDF, read; and any region of it as a picture."""

from dataclasses import dataclass, replace
from math import ceil, hypot, sqrt
from statistics import median

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from plotlift.model.geometry import Box
from plotlift.model.picture import UNNAMED, Path, Picture, Pixels
from plotlift.model.text import Word
from plotlift.stages.load.vector.fractions import with_fractions
from plotlift.stages.load.vector.glyphs import Glyph, read_glyphs
from plotlift.stages.load.vector.lettering import split_lettering
from plotlift.stages.load.vector.objects import IMAGE, PATH, SHADING, Matrix, Placed, overlap, own_matrix, page_matrix
from plotlift.stages.load.vector.paths import read_paths, shading_path, with_seen_fill
from plotlift.stages.load.vector.symbols import symbol_path
from plotlift.stages.load.vector.words import join_words

DIGIT_PIXELS = 14  # a digit this tall is sharp
SIDE = (900, 1600)  # pixels along the picture's longer side
OUTLINED_SIDE = 1400  # where the text is outlines, whose size is unknown
MIN_DIGIT_PIXELS, MAX_SIDE = 9, 3200  # the picture outgrows SIDE to keep a digit this tall, but only so far
MAX_IMAGE_PIXELS = 25e6  # an embedded picture with more is scaled down
IMAGE_SHARE = 0.3  # of a figure; pictures that cover more set its resolution
MIN_CONTRAST = 24  # grey levels from a word's ink to its ground
MIN_INK = 0.1  # of a word's box; with less it is covered, or white on white


@dataclass(frozen=True, slots=True)
class Sheet:
    page: pdfium.PdfPage
    objects: list[Placed]
    words: list[Word]
    symbols: list[Glyph]

    @staticmethod
    def read(page: pdfium.PdfPage, objects: list[Placed]) -> "Sheet":
        glyphs = read_glyphs(page.get_textpage(), objects, page_matrix(page))
        symbols = [glyph for glyph in glyphs if glyph.is_symbol and glyph.box.area]
        sources = {glyph.source for glyph in glyphs}
        objects = [
            replace(each, is_glyph=True) if i in sources and each.kind == PATH else each
            for i, each in enumerate(objects)
        ]
        words = join_words(glyph for glyph in glyphs if not glyph.is_symbol)
        shapes = (each.box for each in objects if each.kind == PATH and not each.is_glyph)
        return Sheet(page, objects, with_fractions(words, shapes), symbols)

    def words_in(self, region: Box) -> list[Word]:
        return [word for word in self.words if region.contains(word.box.centre)]

    def images_in(self, region: Box) -> list[Placed]:
        return [each for each in self.objects if each.kind == IMAGE and each.box.shared_area(region)]


def picture_of(sheet: Sheet, region: Box, pixels_only: bool) -> Picture:
    inside = {i: each for i, each in enumerate(sheet.objects) if overlap(each.box, region)}
    words, images = sheet.words_in(region), sheet.images_in(region)
    if len(images) == 1 and not words and _stands_alone(images[0], list(inside.values())):
        return Picture(_own_pixels(sheet.page, images[0]))
    scale = picture_scale(sheet, region)
    view = Matrix(scale, 0, 0, scale, -region.left * scale, -region.top * scale)
    pixels = render(sheet.page, view, ceil(region.width * scale), ceil(region.height * scale))
    if pixels_only:
        return Picture(pixels)
    placed = (_placed(word, view) for word in words)
    shown = [word for word in placed if _shows(word.box, word.height, pixels)]
    drawn = [with_seen_fill(path, pixels) if path.texture else path for path in _paths(sheet, inside, view)]
    paths, lettering = split_lettering(drawn, max(pixels.shape))
    return Picture(
        pixels,
        words=tuple(word for word in shown if UNNAMED not in word.text),
        paths=paths,
        lettering=tuple(path for path in lettering if _shows(path.box, path.box.height, pixels)),
        unread=tuple(word for word in shown if UNNAMED in word.text),
        images=tuple(view.place(each.box) for each in images),
    )


def render(page: pdfium.PdfPage, view: Matrix, width: int, height: int) -> Pixels:
    width, height = max(width, 1), max(height, 1)
    bitmap = pdfium.PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGR, rev_byteorder=True)
    bitmap.fill_rect((255, 255, 255, 255), 0, 0, width, height)
    whole = raw.FS_RECTF(0, 0, width, height)
    raw.FPDF_RenderPageBitmapWithMatrix(bitmap, page, raw.FS_MATRIX(*view), whole, raw.FPDF_REVERSE_BYTE_ORDER)
    return np.array(bitmap.to_numpy())


def _paths(sheet: Sheet, inside: dict[int, Placed], view: Matrix) -> list[Path]:
    plain = {i: each for i, each in inside.items() if each.kind == PATH and not each.is_glyph}
    drawn = list(zip(plain, read_paths(sheet.page.pdf, list(plain.values()), view), strict=True))
    drawn += [(i, shading_path(each, view)) for i, each in inside.items() if each.kind == SHADING]
    drawn += [(g.source, symbol_path(g, inside[g.source], view)) for g in sheet.symbols if g.source in inside]
    return [path for _, path in sorted(drawn, key=lambda pair: pair[0]) if path]


def _placed(word: Word, view: Matrix) -> Word:
    parts = tuple(_placed(part, view) for part in word.parts)
    return replace(word, box=view.place(word.box), height=word.height * view.scale, parts=parts)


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
