"""The characters drawn on a page, each with its place, and with its name where the file gives a true one."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from ctypes import addressof, c_double, c_float, create_string_buffer
from dataclasses import dataclass, replace
from math import atan2, cos, degrees, hypot, radians, sin

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from plotlift.model.geometry import Box, Colour, Point
from plotlift.model.picture import UNNAMED
from plotlift.stages.load.matrix import Matrix
from plotlift.stages.load.vector.objects import GLYPH_UNITS, PATH, TEXT, Handle, Placed, own_matrix
from plotlift.stages.load.vector.paths import colour_of, path_paint
from plotlift.stages.load.vector.tex_fonts import MATLAB, tex_glyphs

MAX_ODD_SHARE = 0.3  # of a font's distinct glyphs; with more, its other codes are letters only by chance
SELDOM_PRINTED = '!"#$&\\`@'
LATIN_SIGNS = "°±µ×²³·"  # matplotlib names no glyph, but gives these their Latin-1 codes
MAX_INK = 1.6  # font sizes; taller ink betrays a bitmap font, whose stated size means nothing
MINUS_REACH = 4  # objects between a minus sign that is a path and its digits
MINUS_GAP = 0.2  # font sizes between them; a tick stands further off
TALLEST_INK = 0.75  # font sizes, in an ordinary font
INVISIBLE_MODES = {raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP}
SYMBOL_FONT = re.compile("dingbats|wingdings|marvosym", re.IGNORECASE)


@dataclass(slots=True)
class Glyph:
    char: str
    box: Box  # around the ink, on the page
    origin: Point
    size: float  # of the font
    angle: int  # degrees, anticlockwise
    colour: Colour
    source: int  # index of the object that draws it
    font: tuple[int, str] = (0, "")  # its address and its name

    @property
    def is_symbol(self) -> bool:
        """A shape that programs use as a marker."""
        return bool(SYMBOL_FONT.search(self.font[1])) or "■" <= self.char <= "◿" or self.char in "★☆"

    @property
    def rise(self) -> float:
        """Of the ink's middle, above the baseline."""
        return self.along_and_up(self.box.centre)[1] - self.along_and_up(self.origin)[1]

    def along_and_up(self, point: Point) -> Point:
        c, s = cos(radians(self.angle)), sin(radians(self.angle))
        return point[0] * c - point[1] * s, -point[0] * s - point[1] * c


def read_glyphs(text: pdfium.PdfTextPage, objects: Sequence[Placed], to_page: Matrix) -> list[Glyph]:
    sources = {addressof(each.handle.contents): i for i, each in enumerate(objects) if each.kind == TEXT}
    indices = defaultdict(list)
    for index in range(text.count_chars()):
        handle = raw.FPDFText_GetTextObject(text, index)
        if handle and not raw.FPDFText_IsGenerated(text, index):
            indices[sources.get(addressof(handle.contents))].append(index)
    glyphs = []
    for i, each in enumerate(objects):
        if each.hidden:
            continue
        if each.is_glyph:
            glyphs.append(_whole_object(each, i, each.outer, GLYPH_UNITS))
        elif each.kind == TEXT and _shows(each.handle):
            glyphs += _object_glyphs(text, indices[i], each, i, to_page)
    _mend_fonts(glyphs)
    for glyph in glyphs:
        if glyph.char == UNNAMED and _is_minus(glyph):
            glyph.char = "-"
    return glyphs + _drawn_minuses(glyphs, objects)


def _drawn_minuses(glyphs: list[Glyph], objects: Sequence[Placed]) -> list[Glyph]:
    """Flat fills that stand right before a digit, and are drawn next to it."""
    firsts = {glyph.source: glyph for glyph in reversed(glyphs)}
    found = {}
    for source, digit in firsts.items():
        near = range(max(source - MINUS_REACH, 0), min(source + MINUS_REACH + 1, len(objects)))
        for i in near if digit.char.isdigit() else ():
            box = objects[i].box
            if objects[i].kind != PATH or i in firsts or max(box.width, box.height) > digit.size:
                continue
            advance = digit.along_and_up(digit.origin)[0] - digit.along_and_up(box.centre)[0]
            gap = (advance - max(box.width, box.height) / 2) / digit.size
            way = radians(digit.angle)
            origin = digit.origin[0] - 2 * advance * cos(way), digit.origin[1] + 2 * advance * sin(way)
            minus = replace(digit, char="-", box=box, origin=origin, source=i)
            if (
                0 < gap < MINUS_GAP
                and _is_minus(minus)
                and path_paint(objects[i].handle, 1).keys() == {"fill", "fill_opacity"}
            ):
                found[i] = minus
    return list(found.values())


def _shows(handle: Handle) -> bool:
    mode = raw.FPDFTextObj_GetTextRenderMode(handle)
    return mode not in INVISIBLE_MODES and colour_of(handle, mode == raw.FPDF_TEXTRENDERMODE_STROKE)[1] > 0


def _whole_object(placed: Placed, source: int, matrix: Matrix, size: float) -> Glyph:
    """An object as one glyph with no name."""
    angle = round(degrees(atan2(-matrix.b, matrix.a)))
    colour = colour_of(placed.handle, stroke=False)[0]
    return Glyph(UNNAMED, placed.box, (matrix.e, matrix.f), size * hypot(matrix.c, matrix.d), angle, colour, source)


def _object_glyphs(
    text: pdfium.PdfTextPage, indices: list[int], placed: Placed, source: int, to_page: Matrix
) -> Iterator[Glyph]:
    size = c_float()
    raw.FPDFTextObj_GetFontSize(placed.handle, size)
    whole = _whole_object(placed, source, own_matrix(placed.handle).then(placed.outer), abs(size.value))
    whole.font = _font(placed.handle)
    if not indices and placed.box.area > 0:  # PDFium's text leaves out code 0, and what repeats in the same place
        yield whole
    x, y, left, right, bottom, top = (c_double() for _ in range(6))
    for index in indices:
        raw.FPDFText_GetCharOrigin(text, index, x, y)
        raw.FPDFText_GetCharBox(text, index, left, right, bottom, top)
        box = to_page.box(left.value, bottom.value, right.value, top.value)
        char = _char(text, index, whole.font[1])
        if char and placed.clip.contains(box.centre):
            origin = to_page.point(x.value, y.value)
            yield Glyph(char, box, origin, whole.size, whole.angle, whole.colour, source, whole.font)


def _font(handle: Handle) -> tuple[int, str]:
    font, name = raw.FPDFTextObj_GetFont(handle), create_string_buffer(128)
    raw.FPDFFont_GetBaseFontName(font, name, len(name))
    return addressof(font.contents) if font else 0, name.value.decode("latin-1").split("+")[-1]


def _char(text: pdfium.PdfTextPage, index: int, font: str) -> str:
    code = raw.FPDFText_GetUnicode(text, index)
    if raw.FPDFText_IsHyphen(text, index):
        return "-"
    if 0xD800 <= code < 0xDC00:  # the first half of a UTF-16 pair
        code = 0x10000 + (code - 0xD800) * 0x400 + raw.FPDFText_GetUnicode(text, index + 1) - 0xDC00
    elif 0xDC00 <= code < 0xE000:
        return ""
    char = chr(code) if 0 <= code < 0x110000 else UNNAMED
    unmapped = raw.FPDFText_HasUnicodeMapError(text, index) or not code
    if char in (glyphs := tex_glyphs(font)) and (unmapped or font.istitle() or MATLAB.match(font) or char in "¡£"):
        return glyphs[char]
    known = unicodedata.category(char)[0] != "C" or char in "\t\xad"
    return char if known and (char.isascii() or not unmapped or char in LATIN_SIGNS) else UNNAMED


def _mend_fonts(glyphs: list[Glyph]) -> None:
    """Distrust a font that is mostly garbage, and size a bitmap font by its ink."""
    by_font = defaultdict(list)
    for glyph in glyphs:
        by_font[glyph.font].append(glyph)
    for (address, _), members in by_font.items():
        if not address:
            continue
        tallest = max(min(g.box.height, g.box.width * 2) / (g.size or 1) for g in members)
        if tallest > MAX_INK:
            for glyph in members:
                glyph.size *= tallest / TALLEST_INK
        kinds = {glyph.char: glyph for glyph in members if glyph.char != UNNAMED and glyph.box.area}
        unnamed = {
            round(g.box.area / g.size**2, 3) for g in members if g.char == UNNAMED and g.size and not _is_minus(g)
        }
        odd = len(unnamed) + sum(_belies_name(glyph) for glyph in kinds.values())
        if odd > MAX_ODD_SHARE * (len(kinds) + len(unnamed)) and not members[0].is_symbol:
            for glyph in members:
                glyph.char = UNNAMED


def _belies_name(glyph: Glyph) -> bool:
    """Whether the ink stands where this character's never does. A font without names numbers its glyphs from "!"."""
    middle = glyph.rise / (glyph.size or 1)
    if glyph.char.isascii() and (glyph.char.isdigit() or glyph.char.isupper()):
        return not 0.1 < middle < 0.45
    return glyph.char in SELDOM_PRINTED or glyph.char in ".," and middle > 0.2


def _is_minus(glyph: Glyph) -> bool:
    """Flat ink, at the height where a minus sign stands."""
    box, size = glyph.box, glyph.size
    length, thickness = (box.height, box.width) if glyph.angle % 180 == 90 else (box.width, box.height)
    return thickness < 0.14 * size and 0.35 * size < length < size and 0.15 * size < glyph.rise < 0.45 * size
