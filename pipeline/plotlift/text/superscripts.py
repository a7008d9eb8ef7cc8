"""Raised text, found by its place above the baseline."""

import re

import cv2
import numpy as np

from plotlift.text.engine import Ink, Line
from plotlift.text.strips import Strip

RAISED = 0.27  # base heights between the baseline and a superscript's foot
RAISED_SIGN = 0.58  # the same for a flat stroke; an ordinary minus sign lies lower
MIN_HEIGHT = 0.42  # base heights; quotation marks are shorter
MAX_POWER_LENGTH = 9  # base heights; "-2.5×10^-12" is shorter
GAP = 0.5  # base heights left between a base and its lowered exponent
RAISED_LETTERS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "0123456789+-")
LOWERED_LETTERS = str.maketrans("₀₁₂₃₄₅₆₇₈₉₊₋", "0123456789+-")


def raised_spans(strip: Strip) -> list[tuple[int, int]]:
    """The columns of each superscript."""
    stats = cv2.connectedComponentsWithStats((strip.mask & (strip.ink > 0.45)).astype(np.uint8))[2][1:]
    if len(stats) < 2:
        return []
    left, top, width, height, _ = stats[np.argsort(stats[:, 0])].T
    right, foot = left + width, top + height
    base = (height >= 0.4 * strip.rows) & (foot >= 0.72 * strip.rows)
    if not base.any():
        return []
    baseline = np.median(foot[base])
    size = baseline - top[base].min()
    lift = (baseline - foot) / size
    tall = height >= MIN_HEIGHT * size
    raised = np.where(tall, (lift > RAISED) & (top < top[base].min()), lift > RAISED_SIGN)
    standing = np.zeros(strip.columns, bool)
    for start, stop in zip(left[~raised], right[~raised], strict=True):
        standing[start:stop] = True
    raised &= np.array([standing[start:stop].mean() < 0.35 for start, stop in zip(left, right, strict=True)])
    edges = np.flatnonzero(np.diff(np.r_[0, raised, 0])).reshape(-1, 2)
    return [(int(left[a]), int(right[a:b].max())) for a, b in edges if a > 0 and left[a] > 0 and tall[a:b].any()]


def lowered(strip: Strip, spans: list[tuple[int, int]]) -> tuple[Ink, float] | None:
    """A short strip that ends in a superscript, redrawn on one baseline; and the share of it before the exponent."""
    if len(spans) != 1 or spans[0][1] < strip.columns - 0.1 * strip.rows:
        return None
    base, exponent = strip.between(0, spans[0][0]), strip.between(spans[0][0], strip.columns)
    if strip.columns > MAX_POWER_LENGTH * base.rows:
        return None
    enlarged = cv2.resize(exponent.ink, (max(round(exponent.columns * base.rows / exponent.rows), 1), base.rows))
    gap = np.zeros((base.rows, round(GAP * base.rows)), np.float32)
    crop = np.hstack([base.ink, gap, enlarged / max(enlarged.max(), 0.1)]).astype(np.float32)
    return crop, (base.columns + gap.shape[1] / 2) / crop.shape[1]


def as_power(line: Line, boundary: float) -> str | None:
    """The text of a lowered strip, if its exponent is a number."""
    count = int(np.searchsorted(line.places, boundary))
    base, exponent = line.text[:count].strip(), re.sub("[−–—]", "-", line.text[count:].replace(" ", ""))
    if re.search(r"(10|^2)$", base):
        exponent = exponent.translate(str.maketrans("oOlI|", "00111"))
    return f"{base}^{exponent}" if base and re.fullmatch(r"[-+]?\d+(\.\d+)?", exponent) else None


def with_carets(line: Line, spans: list[tuple[int, int]], columns: int) -> Line:
    """The line with a caret before each superscript, whether its place or the recogniser says that it is one."""
    letters: list[str] = []
    places: list[float] = []
    was_raised = False
    for letter, place in zip(line.text, line.places, strict=True):
        plain = letter.translate(RAISED_LETTERS)
        placed = any(start <= place * columns <= stop + 2 for start, stop in spans)
        raised = plain != letter or (placed and (letter.isalnum() or letter in "+-−"))
        if raised and not was_raised and letters and letters[-1] != "^":
            letters.append("^")
            places.append(place)
        letters.append(plain.translate(LOWERED_LETTERS))
        places.append(place)
        was_raised = raised
    return Line("".join(letters), tuple(places), line.confidence, line.alternatives)
