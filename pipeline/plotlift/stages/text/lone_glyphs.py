"""Glyphs that a vector file does not name, though it names the text around them: mostly Greek letters and signs."""

import string
from collections.abc import Sequence
from dataclasses import astuple, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.planes import distance_from
from plotlift.arrays.ranks import median_colour
from plotlift.model.geometry import Box
from plotlift.model.picture import UNNAMED, Path, Pixels
from plotlift.model.text import Word
from plotlift.networks import open_network

SYMBOLS = "αβγδεζηθκλμνξπρστφχψωΓΔΘΛΠΣΦΨΩ∞∂∇≤≥≈±×→∈<>%"
ALPHABET = SYMBOLS + string.ascii_letters + string.digits + "=+()[]?"  # the last stands for any other shape
SIDE, INNER = 24, 20  # pixels: of what the network is shown, and of the glyph in it
SURE = 0.7  # chance
# In text heights.
REACH = 1.1  # from a glyph to the word that it belongs to
SPACE = 0.42
SIZES = 0.4, 1.9
LOWER, HIGHER = 0.2, 0.3  # by which the middle of a subscript or a superscript lies off its base's


def sheet_of(ink: NDArray[np.float32]) -> NDArray[np.float32]:
    """What the network is shown of a glyph that is cut close."""
    zoom, (rows, columns) = INNER / max(ink.shape), ink.shape
    size = max(round(columns * zoom), 1), max(round(rows * zoom), 1)
    left, top = ((SIDE - side) // 2 for side in size)
    sheet = np.zeros((SIDE, SIDE), np.float32)
    fitted = cv2.resize(ink, size, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR)
    sheet[top : top + size[1], left : left + size[0]] = fitted / max(fitted.max(), 1e-6)
    return sheet


def symbol_in(pixels: Pixels, box: Box, angle: float) -> str:
    """Empty unless it surely is one of `SYMBOLS`."""
    if angle % 90 or not pixels[box.slices].size:
        return ""
    paper = median_colour(pixels[box.grown(max(box.width, box.height) / 2 + 1).slices]).astype(int).tolist()
    ink = np.rot90(distance_from(pixels[box.slices], tuple(paper)), -int(angle) // 90).astype(np.float32, order="C")
    chances = open_network("symbols").run(sheet_of(ink)[None, None])[0][0, : len(SYMBOLS)]
    return SYMBOLS[chances.argmax()] if chances.sum() > SURE else ""


def with_named_symbols(word: Word, pixels: Pixels) -> Word:
    """The `parts` of a word of `Picture.unread` are its unnamed glyphs."""
    if len(word.parts) != word.text.count(UNNAMED):
        return word
    symbols = (symbol_in(pixels, glyph.box, word.angle) or UNNAMED for glyph in word.parts)
    text = "".join(next(symbols) if char == UNNAMED else char for char in word.text)
    return replace(word, text=text, confidence=1 - text.count(UNNAMED) / len(text), parts=())


def with_drawn_symbols(
    words: Sequence[Word], letters: Sequence[Path], pixels: Pixels, unit: float
) -> tuple[list[Word], list[Path]]:
    """Each symbol that is drawn as an outline joins the words beside it. Also gives the other outlines."""
    words, others = list(words), []
    edges = np.array([(box.left, box.top, -box.right, -box.bottom) for box in (path.box for path in letters)])
    for path in letters:
        box, near = path.box, path.box.grown(SPACE * unit)
        is_lone = (edges < (near.right, near.bottom, -near.left, -near.top)).all(axis=1).sum() == 1
        is_sized = SIZES[0] < max(box.width, box.height) / unit < SIZES[1]
        beside = [word for word in words if _is_beside(box, word)] if is_lone and is_sized else []
        if beside and (symbol := symbol_in(pixels, box, beside[0].angle)):
            beside = [word for word in beside if word.angle == beside[0].angle]
            if any(word.text[0] == "=" for word in beside):  # the number before it ends another label
                beside = [word for word in beside if word.text[0] == "=" or not word.text[-1].isdigit()]
            glyph = Word(symbol, box, max(unit, *(word.height for word in beside)), beside[0].angle)
            words = [*(word for word in words if word not in beside), _joined(glyph, beside)]
        else:
            others.append(path)
    return words, others


def _in_line(box: Box, angle: float) -> Box:
    """As it lies once the text is turned to run from left to right."""
    corners = [complex(box.left, box.top), complex(box.right, box.bottom)]
    return Box.around(
        (turned.real, turned.imag) for turned in (corner * 1j ** (int(angle) // 90) for corner in corners)
    )


def _is_beside(box: Box, word: Word) -> bool:
    if word.angle % 90 or not box.shared_area(word.box.grown(REACH * word.height)):
        return False
    own, theirs = _in_line(box, word.angle), _in_line(word.box, word.angle)
    return min(own.bottom, theirs.bottom) - max(own.top, theirs.top) > 0.25 * min(own.height, theirs.height)


def _joined(glyph: Word, words: Sequence[Word]) -> Word:
    """A glyph within a word stands between two of its parts."""
    angle, height = glyph.angle, glyph.height
    pieces = [part for word in words for part in (word.box.contains(glyph.box.centre) and word.parts) or (word,)]
    first, *rest = sorted([glyph, *pieces], key=lambda piece: _in_line(piece.box, angle).centre[0])
    text, before = first.text, first
    for piece in rest:
        last, box = _in_line(before.box, angle), _in_line(piece.box, angle)
        drop, gap = (box.centre[1] - last.centre[1]) / height, (box.left - last.right) / height
        is_script = before is glyph and piece.height < 0.87 * height and gap < SPACE
        is_apart = gap > SPACE or glyph not in (before, piece)
        mark = "_" if is_script and drop > LOWER else "^" if is_script and drop < -HIGHER else " " * is_apart
        text, before = text + mark + piece.text, piece
    corners = (corner for each in (glyph, *words) for corner in np.reshape(astuple(each.box), (2, 2)).tolist())
    return replace(words[0], text=text, box=Box.around(corners), height=height, parts=())
