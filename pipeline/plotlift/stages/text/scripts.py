"""Superscripts and subscripts: found by their place, and moved to the baseline, where a recogniser reads them."""

import re
from dataclasses import dataclass, replace

import cv2
import numpy as np

from plotlift.arrays.components import components
from plotlift.arrays.runs import runs
from plotlift.stages.text.engine import Ink, Line
from plotlift.stages.text.strips import Strip

# Lengths are in heights of the line's capitals.
RAISED = 0.27  # between the baseline and a superscript's foot
RAISED_SIGN = 0.58  # the same for a flat stroke; an ordinary minus sign lies lower
LOWERED = 0.12  # between the baseline and a subscript's foot
SUBSCRIPT_TOP = 0.6  # a subscript rises less above the baseline; a letter with a descender rises more
MIN_HEIGHT = 0.42  # commas and quotation marks are shorter
GAP = 0.25  # left around a script that was moved
SHOULDER = 0.7  # below it a round letter is at its widest, and may reach under its exponent
OVERLAP = 3  # columns of a strip by which it does
MAX_ZOOM = 1.7
INKED = 0.45  # of full ink
SPECK = 0.2  # of the ink's height; no line's capitals are smaller
MAX_POWER_LENGTH = 6  # of the ink's height
RAISED_LETTERS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "0123456789+-")
LOWERED_LETTERS = str.maketrans("₀₁₂₃₄₅₆₇₈₉₊₋", "0123456789+-")
SYMBOL = re.compile(r"(?<![A-Za-z])(?:[^\W\d]|[A-Z]{2,4})$")
AS_DIGITS = str.maketrans("oOlI|", "00111")

Spans = list[tuple[float, float, bool]]  # each script's ends, as shares of a crop's width, and whether it is raised


@dataclass(frozen=True, slots=True)
class Scripts:
    baseline: int  # row
    size: int  # rows of a capital
    columns: list[tuple[int, int, bool]]  # of each script, and whether it is raised

    def spans(self, width: int) -> Spans:
        return [(start / width, stop / width, is_raised) for start, stop, is_raised in self.columns]


def find_scripts(strip: Strip) -> Scripts | None:
    mask = strip.mask & (strip.ink > INKED)
    found = _scripts_in(mask) or (_raised_tail(mask) if strip.columns < MAX_POWER_LENGTH * strip.rows else None)
    # A slant is known only roughly, so letters at one end seem to lie below the line.
    return (
        None if found and strip.region.angle % 90 and not all(is_raised for *_, is_raised in found.columns) else found
    )


def _raised_tail(mask: np.ndarray) -> Scripts | None:
    """An exponent that touches its base: the last columns, which are empty low down and rise above the rest."""
    low = np.flatnonzero(mask[round((1 - RAISED) * len(mask)) :].any(axis=0))
    if not len(low) or mask.shape[1] - low[-1] < MIN_HEIGHT * 0.5 * len(mask) or low[-1] < 0.5 * len(mask):
        return None
    start = int(low[-1]) + 1
    body, tail = mask[:, : start * 4 // 5].any(axis=1), mask[:, start:].any(axis=1)
    size = len(mask) - int(body.argmax())
    if not body.any() or body.argmax() - tail.argmax() < 0.12 * size or tail.sum() < MIN_HEIGHT * size:
        return None
    return Scripts(len(mask), size, [(start, mask.shape[1], True)])


def _scripts_in(mask: np.ndarray) -> Scripts | None:
    stats = components(mask).stats[1:]
    feet = (stats[:, 1] + stats[:, 3]).tolist()
    if len(feet) < 2 or max(feet) - min(feet) <= LOWERED * stats[:, 3].max() / 2:  # all stand on one line
        return None
    left, top, width, height, _ = stats[np.argsort(stats[:, 0], kind="stable")].T
    right, foot = left + width, top + height
    weight = width * height**2 * (foot > 0.55 * len(mask)) * np.where(np.arange(len(foot)), 1.0, 1.5)
    baseline = int(foot[((np.abs(foot - foot[:, None]) <= 0.06 * len(mask)) @ weight).argmax()])
    size = int(baseline - top[np.abs(foot - baseline) <= 0.08 * len(mask)].min())
    lift, rise, tall = (baseline - foot) / size, (baseline - top) / size, height >= MIN_HEIGHT * size
    raised = np.where(tall, (lift > RAISED) & (rise > 1), lift > RAISED_SIGN)
    raised[1:-1] |= raised[:-2] & raised[2:] & (lift[1:-1] > RAISED)  # the point in an exponent
    lowered = (lift < -LOWERED) & (rise < SUBSCRIPT_TOP) & (rise > 0) & (height < 0.9 * size)
    if not (raised | lowered).any() or size < SPECK * len(mask):
        return None
    standing = np.zeros(mask.shape[1] + 1)
    for start, stop in zip(left[~raised & ~lowered], right[~raised & ~lowered], strict=True):
        standing[start + 1 : stop + 1] = 1
    clear = np.cumsum(standing)[right] - np.cumsum(standing)[left] < 0.35 * width
    lettering = tall & ~(raised & (np.abs(width / height - 1) < 0.15))  # a degree sign or an asterisk stays
    lettering &= ~(lowered & (width < 0.45 * height) & (height < 0.55 * size))  # and so does a comma
    found = [
        (int(left[a]), int(right[a:b].max()), kind is raised)
        for kind in (raised, lowered)
        for a, b in runs(kind & clear)
        if left[a] > 0 and lettering[a:b].any()
    ]
    return Scripts(baseline, size, sorted(found)) if found else None


def levelled(strip: Strip, scripts: Scripts) -> tuple[Ink, Spans]:
    """The strip with its scripts enlarged and set on the baseline; and where they now lie."""
    gap = np.zeros((strip.rows, round(GAP * scripts.size)), np.float32)
    pieces, spans, done = [], [], 0
    rest = strip.mask.copy()
    for start, stop, is_raised in scripts.columns:
        own = _script_mask(strip.mask, scripts, start, stop, is_raised)
        rest &= ~own
        script = replace(strip, ink=_ink_of(strip, own), mask=own).between(0, strip.columns)
        zoom = min(scripts.size / script.rows, MAX_ZOOM)
        rows, columns = max(round(script.rows * zoom), 1), max(round(script.columns * zoom), 1)
        moved = np.zeros((strip.rows, columns), np.float32)
        moved[scripts.baseline - rows : scripts.baseline] = cv2.resize(script.ink / script.ink.max(), (columns, rows))
        pieces += [_ink_of(strip, rest)[:, done : start + OVERLAP], gap, moved, gap]
        after = sum(piece.shape[1] for piece in pieces)
        spans += [(after - columns - 1.5 * gap.shape[1], after - 0.5 * gap.shape[1], is_raised)]
        done = stop
    crop = np.hstack([*pieces, _ink_of(strip, rest)[:, done:]])
    inked = np.flatnonzero(crop.max(axis=1) > 0.4)
    return crop[inked[0] : inked[-1] + 1], [
        (start / crop.shape[1], stop / crop.shape[1], up) for start, stop, up in spans
    ]


def _script_mask(mask: np.ndarray, scripts: Scripts, start: int, stop: int, is_raised: bool) -> np.ndarray:
    """A script's ink, without the flank of the letter before it."""
    own = np.zeros_like(mask)
    own[:, max(start - 1, 0) : stop + 1] = mask[:, max(start - 1, 0) : stop + 1]
    if is_raised:
        foot, shoulder = (round(scripts.baseline - lift * scripts.size) for lift in (RAISED, SHOULDER))
        own[foot:] = False
        if mask[foot - 2 : foot, max(start - 1, 0) : start + 1].any():
            own[shoulder:, : start + OVERLAP] = False
    return own if own.any() else mask


def _ink_of(strip: Strip, mask: np.ndarray) -> Ink:
    near = cv2.dilate(mask.astype(np.uint8), np.ones((3, 3), np.uint8)) > 0
    return np.asarray(strip.ink * (near & (mask | ~strip.mask)), np.float32)


def with_carets(line: Line, spans: Spans) -> Line:
    """The line with ^ before each superscript and _ before each subscript, by its place or by the recogniser."""
    letters: list[str] = []
    places: list[float] = []
    was_raised = False
    subscripts = _subscript_starts(line, spans)
    for i, (letter, place) in enumerate(zip(_with_lowered_digits(line, spans), line.places, strict=True)):
        plain = letter.translate(RAISED_LETTERS)
        placed = any(start <= place <= stop for start, stop, is_raised in spans if is_raised)
        raised = plain != letter or (placed and (letter.isalnum() or letter in "+-−–"))
        if letter == " " and was_raised and placed:
            continue
        if ((raised and not was_raised) or i in subscripts) and letters and letters[-1] not in "^_":
            if letters[-1] == " ":
                del letters[-1], places[-1]
            letters.append("^" if raised else "_")
            places.append(place)
        letters.append(plain.translate(LOWERED_LETTERS))
        places.append(place)
        was_raised = raised or (placed and was_raised)
    text = re.sub(r"(?<=\d)([-−])\^", r"^\1", "".join(letters))
    text = re.sub(r"(?<=10\^)[-−]?[\doOlI|]+$", lambda exponent: exponent[0].translate(AS_DIGITS), text)
    return Line(text, tuple(places), line.confidence, line.alternatives)


def _subscript_starts(line: Line, spans: Spans) -> set[int]:
    """Only a letter takes a subscript. Small letters may be a word's own, so theirs must be a symbol and end it."""
    starts = {found.start() for found in re.finditer("(?<=[^\\W\\d])[₀-₉]", line.text)}
    for start, stop, is_raised in spans:
        held = [i for i, place in enumerate(line.places) if start <= place <= stop and line.text[i] != " "]
        if held and not is_raised and line.text[held[0]].isalnum():
            before, own = line.text[: held[0]].rstrip(), line.text[held[0] : held[-1] + 1]
            is_whole = SYMBOL.search(before) and not line.text[held[-1] + 1 :][:1].islower()
            if before[-1:].isalpha() and (is_whole or not own[0].islower()):
                starts.add(held[0])
    return starts


def _with_lowered_digits(line: Line, spans: Spans) -> str:
    """A subscript that is a ring alone, or rings among digits, is a number."""
    letters = list(line.text)
    for start, stop, is_raised in spans:
        held = [i for i, place in enumerate(line.places) if start <= place <= stop and letters[i] != " "]
        if not is_raised and all(letters[i] in "oO0123456789" for i in held):
            for i in held:
                letters[i] = letters[i].translate(AS_DIGITS)
    return "".join(letters)
