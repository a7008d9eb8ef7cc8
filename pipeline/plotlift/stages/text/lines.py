"""Which readings are text, and which belong on one line."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from plotlift.model.geometry import Box
from plotlift.model.text import Word
from plotlift.stages.text.strips import COLOURED

MIN_CONFIDENCE = 0.55
MIN_LONE_CONFIDENCE = 0.7  # one or two characters are more often a marker
HEIGHTS = 0.4, 3.5  # text heights: the smallest and largest print
LONE_HEIGHTS = 0.55, 2.6
MIN_SQUARE_CONFIDENCE = 0.85
MAX_COLOURED_LONE = 2.0  # text heights
JOIN_GAP = 0.9  # letter heights; a space is narrower
DECIMAL_GAP = 0.8  # letter heights beside a decimal point; wide in East Asian fonts
CHAIN = re.compile("(?=[0oO]|888)[08oO°]{4,}")  # two rings side by side read as an 8
NUMBER = re.compile(r"[-+]?[\d.,]+(\^-?\d+|[%kKMBT])?")


def is_text(word: Word, text_height: float) -> bool:
    letters = [letter for letter in word.text if letter.isalnum() or letter in "%∞#"]
    size = word.height / text_height
    if _is_coloured_mark(word, size):
        return False
    if len(letters) > 2:
        return word.confidence >= MIN_CONFIDENCE and HEIGHTS[0] < size < HEIGHTS[1] and not _is_markers(word)
    if not letters or any(ord(letter) > 0x2700 for letter in letters) or _is_markers(word):
        return False
    return word.confidence >= MIN_LONE_CONFIDENCE and LONE_HEIGHTS[0] < size < LONE_HEIGHTS[1]


def _is_coloured_mark(word: Word, size: float) -> bool:
    """A square of coloured ink that reads badly, or one outsize coloured character: a marker or two."""
    if max(word.colour) - min(word.colour) < COLOURED:
        return False
    is_square = abs(word.box.width - word.box.height) < 0.2 * word.box.height
    return (is_square and word.confidence < MIN_SQUARE_CONFIDENCE) or (len(word.text) == 1 and size > MAX_COLOURED_LONE)


def _is_markers(word: Word) -> bool:
    """Rings and crosses as wide as they are high, or a chain of rings that spells no number."""
    letters = re.sub(r"[\s\-^]", "", word.text)
    if CHAIN.fullmatch(letters):
        return True
    if not re.fullmatch("[oO0Q]+|[xX×+*]+|[Δ△∆]+", letters):
        return False
    length, thickness = (word.box.height, word.box.width) if word.angle % 180 else (word.box.width, word.box.height)
    return length > 0.92 * thickness * len(letters) or (
        len(letters) > 1 and "." not in word.text and "0" not in letters
    )


def usual_height(words: Sequence[Word], fallback: float) -> float:
    """The figure's digit height: that of its numbers, where it has a few."""
    sure = [word for word in words if word.confidence > 0.9 and sum(map(str.isalnum, word.text)) >= 2]
    numbers = [word for word in sure if NUMBER.fullmatch(word.text)]
    digits = [word for word in words if word.confidence > 0.9 and len(word.text) == 1 and word.text.isdigit()]
    numbers += [word for word in digits if word.text > "1" and len(numbers) < 3]  # markers read as 0 and 1
    chosen = numbers if len(numbers) >= 3 else sure or digits
    return float(np.median([word.height for word in chosen])) if chosen else fallback


def along(word: Word) -> Box:
    """The word's box, turned so that it reads from left to right."""
    return turned(word.box, word.angle)


def turned(box: Box, angle: float) -> Box:
    if angle == 90:
        return Box(-box.bottom, box.left, -box.top, box.right)
    return Box(box.top, -box.right, box.bottom, -box.left) if angle == -90 else box


def join_lines(words: Sequence[Word]) -> list[Word]:
    """Join words that a mere space parts. Two numbers stay apart: they are tick labels."""
    joined = [word for word in words if word.angle not in (0, 90, -90)]
    for angle in (0, 90, -90):
        level = sorted((word for word in words if word.angle == angle), key=lambda word: along(word).left)
        if not level:
            continue
        boxes = [along(word) for word in level]
        starts = KDTree([(box.left, box.centre[1]) for box in boxes])
        taken: set[int] = set()
        for i, word in enumerate(level):
            if i in taken:
                continue
            last: int | None = i
            while last is not None:
                near = starts.query_ball_point((boxes[last].right, boxes[last].centre[1]), 2 * word.height)
                last = min(
                    (j for j in near if j > last and j not in taken and _follows(level[last], level[j])), default=None
                )
                if last is not None:
                    taken.add(last)
                    word = _joined(word, level[last])
            joined.append(word)
    return joined


def join_decimals(words: Sequence[Word]) -> list[Word]:
    """Join the halves of a number that was parted at its point."""
    joined = list(words)
    for half in [word for word in words if not word.angle % 90 and re.fullmatch(r"-?\d+\.|\.\d+", word.text)]:
        for other in joined if half in joined else ():
            first, second = (half, other) if half.text.endswith(".") else (other, half)
            text, a, b = (first.text + second.text).replace("..", "."), along(first), along(second)
            is_next = -0.4 < (b.left - a.right) / first.height < DECIMAL_GAP and a.top < b.centre[1] < a.bottom
            if is_next and first.angle == second.angle and re.fullmatch(r"-?\d+\.\d+", text):
                whole = replace(_joined(first, second), text=text, parts=())
                joined = [whole if word is first else word for word in joined if word is not second]
                break
    return joined


def _follows(first: Word, second: Word) -> bool:
    a, b = along(first), along(second)
    height = max(first.height, second.height)
    numbers = NUMBER.fullmatch(first.text), NUMBER.fullmatch(second.text)  # either may be a tick label
    if all(numbers):
        return False
    level = min(a.bottom, b.bottom) - max(a.top, b.top) > 0.65 * min(a.height, b.height)
    alike = min(first.height, second.height) > 0.7 * height
    is_equation = "=" in first.text[-1] + second.text[0]  # its spaces are wider
    same_colour = np.ptp(np.subtract(first.colour, second.colour)) < 80
    return bool(
        level
        and alike
        and same_colour
        and -0.2 * height < b.left - a.right < JOIN_GAP * height * (1.5 if is_equation else 0.75 if any(numbers) else 1)
    )


def _joined(first: Word, second: Word) -> Word:
    return replace(
        max(first, second, key=lambda word: len(word.text)),
        text=f"{first.text} {second.text}",
        box=first.box.union(second.box),
        confidence=min(first.confidence, second.confidence),
        alternatives=(),
        parts=(first.parts or (first,)) + (second.parts or (second,)),
    )
