"""Lines of text that could be legend entries, freed from samples that were read as part of them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.planes import greatest, least
from plotlift.arrays.ranks import median, percentile
from plotlift.arrays.runs import runs
from plotlift.model.geometry import Box
from plotlift.model.outlines import within
from plotlift.model.text import Word
from plotlift.stages.legend.page import FAINTEST_INK, SURE_INK, Page, Patch

LEVEL_ANGLE = 5  # degrees
SOLID_SIDE = 0.42  # text heights; a flat patch this wide is no stroke of a letter
SOLID_FLATNESS = 0.72  # its weakest pixel over its strongest
DASH_LENGTH = 1.5  # text heights; longer than a dash of the text
STUB_LENGTH = 0.4  # text heights; longer than the bar of a letter
OTHER_HUE = 40  # levels of chroma between a sample and its text
WORD_GAP = 1.3  # text heights; a wider space parts two texts
WIDEST_SPACE = 1.7  # text heights, in a typewriter font
LOST_REACH = 8.0  # text heights
NARROWEST_TEXT = 0.25  # text heights
SAMPLE_AS_TEXT = re.compile(r"[\W_]*[oO0xX×Δ△口一]?[\W_]*")  # how markers and dashes come out of OCR


def find_lines(page: Page, words: Iterable[Word]) -> list[Word]:
    """The level lines among `words`."""
    level = [word for word in words if abs(word.angle) < LEVEL_ANGLE and word.box.area > 0]
    split = _around_paths if page.picture.words else _without_samples
    pieces = [piece for word in level for piece in split(page, word)]
    lines = _joined(page, [piece for piece in pieces if _letters(piece.text)])
    return lines if page.picture.words else [_with_lost_start(page, line, lines) for line in lines]


def outside(words: Sequence[Word], boxes: Sequence[Box]) -> list[Word]:
    centres = ((word, word.box.centre) for word in words)
    return [word for word, centre in centres if not any(box.contains(centre) for box in boxes)]


def on_one_row(a: Box, b: Box) -> bool:
    return min(a.bottom, b.bottom) - max(a.top, b.top) > 0.5 * min(a.height, b.height)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text)


def _around_paths(page: Page, word: Word) -> list[Word]:
    """A file's own text holds no samples, but the entries of a tight row may have come as one word."""
    is_parted = word.parts and all(_holds_path(page, _gap(*pair)) for pair in pairwise(word.parts))
    return list(word.parts) if is_parted else [word]


def _gap(before: Word, after: Word) -> Box:
    return Box(before.box.right + 1, after.box.top, after.box.left - 1, after.box.bottom)


def _holds_path(page: Page, gap: Box) -> bool:
    room = gap.grown(gap.height / 2)
    paths = page.picture.paths if gap.width > gap.height / 2 else ()
    return any(gap.contains(path.box.centre) and within(path.box, room) for path in paths)


def _without_samples(page: Page, word: Word) -> list[Word]:
    """The word's pieces between what looks drawn, provided that they read as well and lose no letter."""
    if word.stacked:
        return [word]
    room = replace(word.box, left=word.box.left - DASH_LENGTH * word.height)
    boxes = _between_samples(page.patch(room, word.box, word.height), word)
    if boxes is None:
        return [word]
    pieces = [piece for box in boxes if (piece := page.read(box))]
    lost = Counter(_letters(word.text)) - Counter("".join(piece.text for piece in pieces))
    kept = sum(len(_letters(piece.text)) for piece in pieces)
    whole = kept >= len(_letters(word.text)) or all(SAMPLE_AS_TEXT.fullmatch(letter) for letter in lost)
    return pieces if whole and all(piece.confidence > word.confidence - 0.1 for piece in pieces) else [word]


def _with_lost_start(page: Page, line: Word, lines: Sequence[Word]) -> Word:
    """The line with the lone letters that stand between it and a coloured sample: OCR misses the "L =" of "L = 2x"."""
    box, unit = line.box, line.height
    left = max(
        (other.box.right for other in lines if other.box.right < box.left and on_one_row(other.box, box)), default=0
    )
    patch = page.patch(Box(max(left, box.left - LOST_REACH * unit), box.top, box.left - 1, box.bottom), box, unit)
    if line.stacked or patch.box.width < 2 * unit or max(line.colour) - min(line.colour) > OTHER_HUE:
        return line
    start = box.left
    for first, last in reversed(runs(patch.strength.max(axis=0) > SURE_INK, patch.left)):
        blot = patch.pixels[:, first - patch.left : last - patch.left]
        if (greatest(blot) - least(blot)).max() > 2 * OTHER_HUE:
            again = page.read(replace(box, left=start)) if box.left - start > 1.5 * unit else None
            longer = again and again.confidence > line.confidence - 0.1 and _letters(again.text[: -len(line.text)])
            return again if again and longer else line
        if start - last > WIDEST_SPACE * unit or last - first > DASH_LENGTH * unit:
            break
        start = first
    return line


def _between_samples(patch: Patch, word: Word) -> list[Box] | None:
    """None if nothing in the word looks drawn."""
    strength = patch.strength
    if strength.max(initial=0) <= FAINTEST_INK:
        return None
    inked = strength.max(axis=0) > max(0.3 * percentile(strength.max(axis=0), 75), FAINTEST_INK)
    drawn = _solid_columns(patch) | _dash_columns(patch) | _other_hue_columns(patch) | _boxed_columns(patch, inked)
    first = patch.slices(word.box)[1].start
    if (
        word.text[0] in "-·"
        and not word.text[1:2].isdigit()
        and inked[first - int(patch.unit) :][: int(patch.unit) - 1].any()
    ):
        drawn[first:] |= np.logical_and.accumulate(
            (strength[:, first:] > 0.4 * strength.max()).sum(axis=0) < 0.45 * patch.unit
        )
    if drawn[first:].sum() < 0.2 * patch.unit:
        return None
    drawn[:first] = True
    for start, end in runs(inked):
        if drawn[max(start, first) : end].any():
            drawn[start:end] |= _rest_of_sample(patch, drawn, start, end)
    spans = (Box(start, word.box.top, end, word.box.bottom) for start, end in runs(~drawn, patch.left))
    boxes = (patch.ink_box(span, 0.35 * strength.max()) for span in spans)
    return [box for box in boxes if box and box.width > NARROWEST_TEXT * word.height and box.height > word.height / 2]


def _rest_of_sample(patch: Patch, drawn: NDArray[np.bool_], start: int, end: int) -> NDArray[np.bool_]:
    """A blot that holds part of a sample is all sample, unless it runs on into touching text."""
    rest = np.ones(end - start, bool)
    for first, last in runs(~drawn[start:end]):
        rest[first:last] = last - first < (0.3 if last == end - start else 0.8) * patch.unit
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
    thin = ink.sum(axis=0) <= max(0.5 * patch.unit, 2)
    found = np.zeros(ink.shape[1], bool)
    middle = ink[rows // 3 : rows - rows // 3]
    middle = middle[middle.sum(axis=1) <= 0.8 * len(found)] & thin  # a fuller row is a grid line behind the text
    for row in middle[middle.sum(axis=1) >= STUB_LENGTH * patch.unit]:
        strokes = [(start, end) for start, end in runs(row) if end - start >= STUB_LENGTH * patch.unit]
        for start, end in strokes:
            found[start:end] |= end - start >= DASH_LENGTH * patch.unit
        # A marker parts its line into two stubs.
        for (start, before), (after, end) in pairwise(strokes):
            if after - before < DASH_LENGTH * patch.unit < end - start and ink[:, before:after].any(axis=0).all():
                found[start:end] = True
    return found


def _other_hue_columns(patch: Patch) -> NDArray[np.bool_]:
    """Columns of coloured ink in a line that is mostly grey or black."""
    peak = patch.strength.max(axis=0)
    tints = patch.pixels[patch.strength.argmax(axis=0), np.arange(len(peak))].astype(int) - patch.paper
    chroma = greatest(tints) - least(tints)
    found = np.zeros(len(peak), bool)
    if median(chroma[peak > 0.4 * peak.max()]) < OTHER_HUE / 2:
        for start, end in runs(chroma > OTHER_HUE):
            found[start:end] = end - start >= 0.3 * patch.unit
    return found


def _boxed_columns(patch: Patch, inked: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Columns of an outlined swatch: ink all round a rectangle, corners included."""
    found, lowest = np.zeros_like(inked), max(0.55 * patch.unit, 5)
    for start, end in runs(inked):
        if end - start < 0.85 * lowest:
            continue
        blot = patch.strength[:, start:end]
        ink = blot > 0.45 * blot.max()
        left, top, width, height = cv2.boundingRect(ink.view(np.uint8))
        ink = ink[top : top + height, left : left + width]
        if height >= lowest and width >= 0.85 * height:
            sides = (ink[:2], ink[-2:], ink.T[:2], ink.T[-2:])
            found[start:end] = all(side.any(axis=0).all() and side.mean(axis=1).max() > 0.9 for side in sides)
    return found


def _joined(page: Page, pieces: list[Word]) -> list[Word]:
    """Join neighbours on a row that only a space parts."""
    lines: list[Word] = []
    open_ends: list[int] = []
    for piece in sorted(pieces, key=lambda piece: piece.box.left - 0.05 * piece.box.width):
        open_ends = [i for i in open_ends if piece.box.left - lines[i].box.right < WIDEST_SPACE * lines[i].height]
        if any(lines[i].box.shared_area(piece.box) > piece.box.area / 2 for i in open_ends):
            continue
        before = next((i for i in open_ends if _continues(page, lines[i], piece)), None)
        if before is None:
            open_ends.append(len(lines))
            lines.append(piece)
        elif SAMPLE_AS_TEXT.fullmatch(lines[before].text) and not page.picture.words:
            lines[before] = piece
        else:
            first = lines[before]
            text = f"{first.text} {piece.text}"
            height = max(first, piece, key=lambda word: word.box.width).height
            lines[before] = replace(first, text=text, box=first.box.union(piece.box), height=height, alternatives=())
    return lines


def _continues(page: Page, line: Word, piece: Word) -> bool:
    if not on_one_row(line.box, piece.box) or piece.box.left < line.box.right - 0.3 * line.height:
        return False
    gap = _gap(line, piece)
    if gap.width < 1 or any(gap.contains(letter.box.centre) for letter in page.picture.lettering):
        return True
    if gap.width + 2 > WORD_GAP * line.height:
        return False
    patch = page.patch(gap, piece.box, piece.height)
    return bool((patch.strength.max(axis=0, initial=0) > 2 * FAINTEST_INK).sum() < 0.35 * piece.height)
