"""Telling letters from the legend samples, markers and tick marks that lie in line with them."""

import re
from bisect import bisect_left

import cv2
import numpy as np

from plotlift.arrays.planes import counts
from plotlift.stages.text.engine import Line
from plotlift.stages.text.strips import Strip

MARK_GAP = 0.2  # letter heights between a sample and its text, at least
WORD_GAP = 1.4  # letter heights; a space is narrower, even in a typewriter font
SOLID_RADIUS = 0.23  # letter heights; no stroke of a letter holds so large a disc
SOLID_FILL = 0.86  # of its box; a dash or a bar is so full, a digit is not
FLAT_HEIGHT = 0.4  # letter heights
LINE_LENGTH = 1.2  # letter heights of flat ink; a minus sign is shorter
OTHER_HUE = 70  # levels of colour, grey taken out, between a sample and its text
SIGN_GAP = 0.5  # letter heights between a sign and its number, at most
OPENERS, CLOSERS = "=([{<>≤≥#$€£%~±@\"'‘“√∆", "=)]}%°\"'’”?!:;,.*+#∞′†‡℃℉‰"
WITH_TICK = re.compile(r"-?[\d.,]+%?[-−–]")
RINGS = "oO0Qe"  # what a hollow marker reads as


def split_at_samples(strip: Strip) -> list[Strip]:
    """The runs of letters in a strip, by shape and colour alone."""
    height = strip.letter_height
    spans = strip.clusters(MARK_GAP * height)
    pieces = [strip.between(*span) for span in spans]
    drawn = [_is_drawn(piece, height) for piece in pieces]
    if len(pieces) > 1 and not _is_grey(strip):
        _mark_odd_colours(pieces, drawn, height)
    _mark_dashes(pieces, spans, drawn, height)
    runs: list[list[int]] = []
    for i, (start, stop) in enumerate(spans):
        if drawn[i]:
            continue
        if runs and not drawn[i - 1] and start - runs[-1][1] <= WORD_GAP * height:
            runs[-1][1] = stop
        else:
            runs.append([start, stop])
    return [piece for run in runs if not _is_lone_mark(piece := strip.between(*run))]


def _is_lone_mark(piece: Strip) -> bool:
    """A bar or a dash; or a ring, square, diamond or cross: as wide as high, and its own mirror image both ways."""
    mask = piece.mask
    area = np.count_nonzero(mask)
    if area >= SOLID_FILL * mask.size:
        return True
    is_square = abs(piece.columns / piece.rows - 1) < 0.07 and len(piece.clusters(1)) == 1
    return bool(is_square and np.count_nonzero(mask & mask[::-1] & mask[:, ::-1]) > 0.8 * area)


def _is_drawn(piece: Strip, height: float) -> bool:
    """Whether a cluster is a solid marker, or a stretch of line with or without one."""
    if piece.columns > LINE_LENGTH * height and _level_run(piece, height) > max(
        LINE_LENGTH * height, 0.45 * piece.columns
    ):
        return True
    if piece.columns > 3.5 * height:
        return False
    solid = cv2.copyMakeBorder((piece.ink > 0.5 * piece.ink.max()).view(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    if cv2.distanceTransform(solid, cv2.DIST_L2, 3).max() <= SOLID_RADIUS * height + 1:
        return False
    hull = cv2.contourArea(cv2.convexHull(cv2.findNonZero(solid)))
    return bool(solid.sum() > 0.93 * hull or _level_run(piece, height) > 0.3 * piece.columns)


def _level_run(piece: Strip, height: float) -> int:
    """The most columns of flat ink that one row crosses."""
    extent = piece.rows - piece.mask.argmax(axis=0) - piece.mask[::-1].argmax(axis=0)
    return int(counts(piece.mask & (extent < FLAT_HEIGHT * height), 1).max())


def _is_grey(strip: Strip) -> bool:
    """Whether no pixel has colour enough for two hues to differ."""
    red, green, blue = cv2.split(strip.colours)
    chroma = cv2.max(cv2.max(red, green), blue) - cv2.min(cv2.min(red, green), blue)
    return bool(chroma.max() < 0.75 * OTHER_HUE)


def _mark_odd_colours(pieces: list[Strip], drawn: list[bool], height: float) -> None:
    letters = [piece for piece, is_drawn in zip(pieces, drawn, strict=True) if not is_drawn]
    if len(letters) < 2:
        return
    usual = _hue(max(reversed(letters), key=lambda piece: piece.columns * (piece.rows > 0.6 * height)))
    for i, piece in enumerate(pieces):
        drawn[i] |= piece.columns < 3 * height and any(
            abs(a - b) > OTHER_HUE for a, b in zip(_hue(piece), usual, strict=True)
        )


def _hue(piece: Strip) -> list[float]:
    colour = piece.colour
    return [level - sum(colour) / 3 for level in colour]


def _mark_dashes(pieces: list[Strip], spans: list[tuple[int, int]], drawn: list[bool], height: float) -> None:
    """Two flat clusters in a row are a dashed line, and so is one that lies nearer a sample than the text."""
    flat = [piece.rows < FLAT_HEIGHT * height for piece in pieces]
    gaps = [after[0] - before[1] for before, after in zip(spans, spans[1:], strict=False)]
    for i in range(len(pieces) - 1):
        if flat[i + 1] and (flat[i] or (drawn[i] and i + 1 < len(gaps) and gaps[i] < gaps[i + 1])):
            drawn[i] = drawn[i + 1] = True


def trim_marks(strip: Strip, line: Line) -> Strip:
    """The strip without end clusters that read as no text. The same strip if it has none."""
    height = strip.letter_height
    spans = strip.clusters(MARK_GAP * height)
    texts = [""] * len(spans)
    cuts = [(before[1] + after[0]) / 2 for before, after in zip(spans, spans[1:], strict=False)]
    for letter, place in zip(line.text, line.places, strict=True):
        texts[bisect_left(cuts, place * strip.columns)] += letter.strip()
    first, last = 0, len(spans) - 1
    while first < last and _is_leading_mark(strip, spans[first:], texts[first:], height):
        first += 1
    while last > first and _is_trailing_mark(strip.between(*spans[last]), texts[last], height):
        last -= 1
    if (first, last) == (0, len(spans) - 1):
        return _without_tick(strip, height) if WITH_TICK.fullmatch(line.text) else strip
    return strip.between(spans[first][0], spans[last][1])


def _without_tick(strip: Strip, height: float) -> Strip:
    """A tick mark that nearly touches its label is read with it, and would hide itself from the axes."""
    is_tall = counts(strip.mask, 0) > FLAT_HEIGHT * height
    stop = strip.columns - int(is_tall[::-1].argmax())
    return strip.between(0, stop) if strip.columns - stop > MARK_GAP * height else strip


def _is_leading_mark(strip: Strip, spans: list[tuple[int, int]], texts: list[str], height: float) -> bool:
    piece, text, gap = strip.between(*spans[0]), texts[0], spans[1][0] - spans[0][1]
    if piece.rows < FLAT_HEIGHT * height and (texts[1][:1].isdigit() or texts[1][:1] in tuple(".,")):
        return gap > SIGN_GAP * height or piece.columns > LINE_LENGTH * height
    if text and text in RINGS:
        return piece.columns > 0.92 * piece.rows and gap > 0.35 * height and piece.rows < 0.95 * height
    if not text:
        return piece.columns > 0.5 * height or piece.rows < 0.6 * height or gap > SIGN_GAP * height
    if sum(letter.isalnum() for letter in text) == 1 and text[0] in "-—−–" and text[-1] in "-—−–":
        return True
    return not any(
        _is_letter(letter) or letter in OPENERS or (letter in "+-−–" and len(text) == 1 and piece.columns < height)
        for letter in text
    )


def _is_trailing_mark(piece: Strip, text: str, height: float) -> bool:
    if not text:
        return piece.rows < FLAT_HEIGHT * height or piece.columns > 0.8 * height
    is_flat = piece.rows < FLAT_HEIGHT * height  # a tick mark on a pale axis reads as F or H
    return not any((_is_letter(letter) and not is_flat) or letter in CLOSERS for letter in text)


def _is_letter(letter: str) -> bool:
    return letter.isalnum() and letter not in "一口二十"
