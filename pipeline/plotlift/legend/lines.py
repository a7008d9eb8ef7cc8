"""Lines of text that could be legend entries, freed from samples that were read as part of them.

A line whose text is empty has been cut out of a longer one, and is read only if it turns out to be an entry.
"""

import re
from collections.abc import Iterable
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.legend.page import FAINTEST_INK, Page, Patch, runs
from plotlift.model.geometry import Box
from plotlift.model.text import Word

SOLID_SIDE = 0.42  # text heights; a flat patch this wide is no stroke of a letter
SOLID_FLATNESS = 0.72  # its weakest pixel over its strongest
DASH_LENGTH = 1.5  # text heights; longer than a dash of the text
OTHER_HUE = 45  # levels of chroma between a sample and the text
WORD_GAP = 1.3  # text heights; a wider space parts two texts
NARROWEST_TEXT = 0.25  # text heights
SAMPLE_AS_TEXT = re.compile(r"[\W_]*[oO0xX×Δ△口一]?[\W_]*")  # how markers and dashes come out of OCR


def find_lines(page: Page, words: Iterable[Word]) -> list[Word]:
    """The level lines among `words`. A file's own text holds no samples."""
    exact = {word.box for word in page.picture.words}
    level = [word for word in words if abs(word.angle) < 5 and word.box.area > 0]
    pieces = [piece for word in level for piece in ([word] if word.box in exact else _cut_out_samples(page, word))]
    return _joined(page, [piece for piece in pieces if not piece.text or re.search(r"[^\W_]", piece.text)])


def on_one_row(a: Box, b: Box) -> bool:
    return min(a.bottom, b.bottom) - max(a.top, b.top) > 0.5 * min(a.height, b.height)


def _cut_out_samples(page: Page, word: Word) -> list[Word]:
    patch = page.patch(word.box, word.box, word.height)
    strength = patch.strength
    if strength.max(initial=0) <= FAINTEST_INK:
        return []
    inked = strength.max(axis=0) > max(0.3 * np.percentile(strength.max(axis=0), 75), FAINTEST_INK)
    drawn = _solid_columns(patch) | _dash_columns(patch) | _other_hue_columns(patch) | _boxed_columns(patch, inked)
    if not drawn.any():
        return [word]
    for start, end in runs(inked):
        if drawn[start:end].any():
            drawn[start:end] |= _rest_of_sample(patch, drawn, start, end)
    pieces = []
    for start, end in runs(~drawn, patch.left):
        box = patch.ink_box(Box(start, word.box.top, end, word.box.bottom), 0.35 * strength.max())
        if box and box.width > NARROWEST_TEXT * word.height and box.height > 0.55 * min(word.height, word.box.height):
            whole = box.width > word.box.width - 0.3 * word.height
            height = min(word.height, box.height)
            pieces.append(word if whole else Word("", box, height, colour=patch.ink_colour(box)))
    return pieces


def _rest_of_sample(patch: Patch, drawn: NDArray[np.bool_], start: int, end: int) -> NDArray[np.bool_]:
    """A blot that holds part of a sample is all sample, unless it runs on into touching text."""
    rest = np.ones(end - start, bool)
    for first, last in runs(~drawn[start:end]):
        rest[first:last] = last - first < 0.8 * patch.unit
    return rest


def _solid_columns(patch: Patch) -> NDArray[np.bool_]:
    side = max(round(SOLID_SIDE * patch.unit), 3)
    kernel = np.ones((side, side), np.uint8)
    weakest = cv2.erode(patch.strength, kernel, borderType=cv2.BORDER_CONSTANT, borderValue=(0,))
    flat = (weakest > 2 * FAINTEST_INK) & (weakest > SOLID_FLATNESS * cv2.dilate(patch.strength, kernel))
    return np.asarray(np.convolve(flat.any(axis=0), np.ones(side), "full")[side // 2 :][: flat.shape[1]] > 0)


def _dash_columns(patch: Patch) -> NDArray[np.bool_]:
    """Columns of a long stroke at half height that somewhere has nothing above or below it."""
    strength = patch.strength
    rows = len(strength)
    ink = (strength > 0.5 * strength.max(axis=0)) & (strength > 0.2 * strength.max())
    thin = ink.sum(axis=0) <= max(0.4 * patch.unit, 2)
    found = np.zeros(ink.shape[1], bool)
    for row in ink[rows // 4 : rows - rows // 4]:
        for start, end in runs(row):
            if end - start >= DASH_LENGTH * patch.unit and thin[start:end].mean() > 0.45:
                found[start:end] = True
    return found if found.mean() < 0.9 or thin.mean() > 0.6 else np.zeros_like(found)


def _other_hue_columns(patch: Patch) -> NDArray[np.bool_]:
    """Columns of coloured ink in a line that is otherwise grey or black."""
    columns = np.arange(patch.strength.shape[1])
    peak = patch.pixels[patch.strength.argmax(axis=0), columns].astype(int) - patch.paper
    chroma = np.ptp(peak, axis=1)
    plain = (chroma < OTHER_HUE / 2) & (patch.strength.max(axis=0) > 0.5 * patch.strength.max())
    found = np.zeros(len(columns), bool)
    if plain.sum() >= 0.4 * patch.unit:
        for start, end in runs(chroma > OTHER_HUE):
            found[start:end] = end - start >= 0.3 * patch.unit
    return found


def _boxed_columns(patch: Patch, inked: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Columns of an outlined swatch: ink all round a rectangle, corners included."""
    found = np.zeros_like(inked)
    for start, end in runs(inked):
        blot = patch.strength[:, start:end]
        ink = blot > 0.45 * blot.max()
        rows, columns = np.flatnonzero(ink.any(axis=1)), np.flatnonzero(ink.any(axis=0))
        ink = ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        if len(ink) >= max(0.55 * patch.unit, 5) and ink.shape[1] >= 0.85 * len(ink):
            sides = (ink[:2], ink[-2:], ink.T[:2], ink.T[-2:])
            found[start:end] = all(side.all(axis=1).any() for side in sides)
    return found


def _joined(page: Page, pieces: list[Word]) -> list[Word]:
    """Join neighbours on a row that only a space parts."""
    lines: list[Word] = []
    open_ends: list[int] = []
    for piece in sorted(pieces, key=lambda piece: piece.box.left):
        open_ends = [i for i in open_ends if piece.box.left - lines[i].box.right < WORD_GAP * lines[i].height]
        before = next((i for i in open_ends if _continues(page, lines[i], piece)), None)
        if before is None:
            open_ends.append(len(lines))
            lines.append(piece)
        elif lines[before].text and SAMPLE_AS_TEXT.fullmatch(lines[before].text):
            lines[before] = piece
        else:
            first = lines[before]
            text = f"{first.text} {piece.text}" if first.text and piece.text else ""
            height = max(first, piece, key=lambda word: word.box.width).height
            lines[before] = replace(first, text=text, box=first.box.union(piece.box), height=height, alternatives=())
    return lines


def _continues(page: Page, line: Word, piece: Word) -> bool:
    if not on_one_row(line.box, piece.box) or piece.box.left < line.box.right - line.height:
        return False
    gap = Box(line.box.right + 1, piece.box.top, piece.box.left - 1, piece.box.bottom)
    if gap.width < 1:
        return True
    patch = page.patch(gap, piece.box, piece.height)
    return bool((patch.strength.max(axis=0, initial=0) > 2 * FAINTEST_INK).sum() < 0.35 * piece.height)
