"""Axis labels and panel titles."""

import re
from collections.abc import Sequence
from functools import reduce

import numpy as np

from plotlift.model.geometry import Box
from plotlift.model.hints import Direction
from plotlift.model.text import Word
from plotlift.stages.axes.categories import joined_text
from plotlift.stages.axes.sheet import Sheet, Span, across, along, distance, end, middle, overlap

REACH = 6.0  # text heights from the tick labels or the frame to a caption
LINE_GAP = 1.1  # letter heights between a caption's lines
WORD_GAP = 2.2  # letter heights between its words
OFF_CENTRE = 0.22  # of the axis's length
KEY_REACH = 1.6  # text heights left of a legend entry in which its sample lies
HEADING = 1.2  # how much larger it is than a subtitle
MAX_LINES = 4
PANEL_LETTER = re.compile(r"\(?[A-Za-z]\)|[A-H]\.?")

# What counts against a caption, beside 1 for lying far off centre.
DEPTH = 0.12  # each text height away
LONE_LETTER, CROSSWISE, MAX_COST = 0.5, 0.4, 1.6


def find_caption(
    sheet: Sheet,
    words: Sequence[Word],
    direction: Direction,
    extent: Span,
    edge: float,
    outward: int,
    others: Sequence[Box],
) -> list[Word]:
    """The lines of text that run along a side beyond `edge`: centred on it, or flush with one of its ends."""
    height = sheet.height

    def depth(word: Word) -> float:
        return (end(across(word.box, direction), -outward) - edge) * outward / height

    beyond = [word for word in words if depth(word) > -0.7 and _runs_along(word, direction)]
    near = [word for word in beyond if not others or distance(middle(along(word.box, direction)), extent) < height]
    best: tuple[float, list[Word]] = (np.inf, [])
    for word in beyond:
        if depth(word) > REACH or overlap(along(word.box, direction), extent) < -2 * height:
            continue
        line = _line_of(word, near, direction)
        box = bounds(line)
        if any(_is_keyed(sheet, each) for each in line) or _is_blocked(box, direction, edge, others):
            continue
        row = (each for each in beyond if overlap(across(each.box, direction), across(box, direction)) > 0)
        if direction == "x" and _is_by_another(word, depth(word) * height, direction, others):
            continue
        if sum(_is_keyed(sheet, each) for each in row) >= 2:
            continue
        is_letter = len(line) == 1 and (len(word.text) < 2 or bool(PANEL_LETTER.fullmatch(word.text)))
        cost = _misplacement(along(box, direction), extent, height) + DEPTH * max(depth(word), 0)
        cost += LONE_LETTER * is_letter + CROSSWISE * (direction == "y" and word.angle == 0)
        if cost < min(best[0], MAX_COST):
            best = cost, line
    return _with_further_lines(sheet, best[1], near, direction, others) if best[1] else []


def bounds(words: Sequence[Word]) -> Box:
    return reduce(Box.union, (word.box for word in words))


def caption_text(words: Sequence[Word]) -> str:
    return joined_text(words) if words else ""


def _runs_along(word: Word, direction: Direction) -> bool:
    return word.angle == 0 or (direction == "y" and abs(word.angle) == 90)


def _misplacement(span: Span, extent: Span, height: float) -> float:
    """About 1 for the worst place in which a caption is still found."""
    off_centre = abs(middle(span) - middle(extent)) / (OFF_CENTRE * (extent[1] - extent[0]))
    flush = min(abs(span[0] - extent[0]), abs(span[1] - extent[1])) / height
    covering = span[0] < middle(extent) < span[1]
    return min(off_centre, 0.7 + 0.15 * flush, 0.8 if covering else np.inf)


def _line_of(word: Word, words: Sequence[Word], direction: Direction) -> list[Word]:
    """A word and those that follow or lead it on its baseline."""
    line = [word]
    level = [
        other
        for other in words
        if overlap(across(other.box, direction), across(word.box, direction)) > 0.5 * min(word.height, other.height)
    ]
    for member in line:
        line += [
            other
            for other in level
            if other not in line
            and overlap(along(other.box, direction), along(member.box, direction)) > -WORD_GAP * word.height
            and (other.angle == word.angle or min(len(other.text), len(word.text)) <= 2)
        ]
    return line


def _with_further_lines(
    sheet: Sheet, first: list[Word], words: Sequence[Word], direction: Direction, others: Sequence[Box]
) -> list[Word]:
    lines = [first]
    main = max(first, key=lambda word: len(word.text))
    alike = [word for word in words if word.angle == main.angle and 0.72 < word.height / main.height < 1.4]
    for line in lines:
        box = bounds(line)
        for word in alike:
            gap = -overlap(across(word.box, direction), across(box, direction))
            if len(lines) >= MAX_LINES or gap > LINE_GAP * main.height or any(word in each for each in lines):
                continue
            if PANEL_LETTER.fullmatch(word.text) or _is_by_another(word, gap + 0.3 * main.height, direction, others):
                continue
            more = _line_of(word, words, direction)
            a, b = along(box, direction), along(bounds(more), direction)
            in_line = min(abs(middle(a) - middle(b)) / 2, abs(a[0] - b[0]), abs(a[1] - b[1])) < main.height
            row = (each for each in alike if overlap(across(each.box, direction), across(word.box, direction)) > 0)
            if in_line and not any(_is_keyed(sheet, each) for each in row):
                lines.append([each for each in more if not any(each in other for other in lines)])
    return [word for line in lines for word in line]


def _is_by_another(word: Word, reach: float, direction: Direction, others: Sequence[Box]) -> bool:
    """Whether a line lies so near another plot area that it is that one's."""
    return any(
        overlap(along(other, direction), along(word.box, direction)) > 0
        and overlap(across(other, direction), across(word.box, direction)) > -reach
        for other in others
    )


def _is_keyed(sheet: Sheet, word: Word) -> bool:
    """Whether a sample lies just before a word, which makes it a legend entry."""
    if word.angle:
        return False
    x, y, size = word.box.left, word.box.centre[1], word.height
    before = Box(x - KEY_REACH * size, y - 0.3 * size, x - 0.25 * size, y + 0.3 * size)
    behind = Box(word.box.right + 0.25 * size, before.top, word.box.right + 0.5 * size, before.bottom)
    inked = [sheet.drawn[box.slices] for box in (before, behind)]
    if not inked[0].size or inked[0].any(axis=0).sum() < 0.3 * size:
        return False
    return not (inked[0].all() and inked[1].all())  # the tinted strip of a facet is no sample


def _is_blocked(box: Box, direction: Direction, edge: float, others: Sequence[Box]) -> bool:
    """Whether another plot area holds the text or lies on the way to it."""
    way = min(edge, middle(across(box, direction))), max(edge, middle(across(box, direction)))
    return any(
        overlap(across(other, direction), way) > 0
        and distance(middle(along(box, direction)), along(other, direction)) == 0
        for other in others
    )


def find_heading(sheet: Sheet, words: Sequence[Word], title: list[Word]) -> list[Word]:
    """The larger text that starts just above a title, flush with it, and makes it a subtitle; else that title."""
    if not title:
        return title
    last = max(title, key=lambda word: word.box.bottom)
    box = bounds([word for word in title if word.height <= HEADING * last.height])
    larger = [word for word in words if word.height > HEADING * last.height and not word.angle]
    for word in larger:
        is_above = -0.2 < (box.top - word.box.bottom) / word.height < LINE_GAP
        is_flush = abs(word.box.left - box.left) < last.height / 2 < abs(word.box.right - box.right)
        if is_above and is_flush and len(word.text) > 3:
            return _with_further_lines(sheet, _line_of(word, larger, "x"), larger, "x", ())
    return title


def find_inner_title(sheet: Sheet, words: Sequence[Word], box: Box) -> list[Word]:
    """A title that is centred just inside the top of the frame."""
    for word in words:
        centred = abs(word.box.centre[0] - box.centre[0]) < max(1.5 * sheet.height, 0.04 * box.width)
        high = box.top - sheet.height < word.box.top < box.top + 2.5 * sheet.height
        if centred and high and word.angle == 0 and sum(map(str.isalnum, word.text)) > 2 and not _is_keyed(sheet, word):
            return [word]
    return []


def find_label_at_end(sheet: Sheet, words: Sequence[Word], direction: Direction, box: Box, line: float) -> list[Word]:
    """A level label above the top of a y axis, or past the right end of an x axis."""
    height = sheet.height
    tip = (line, box.top) if direction == "y" else (box.right, line)

    def is_there(word: Word) -> bool:
        if direction == "y":
            return (
                word.box.bottom < box.top + height and word.box.left < line and word.box.right < line + 0.25 * box.width
            )
        return word.box.left > box.right - 2 * height and word.box.centre[1] > line - height

    level = [word for word in words if not word.angle and is_there(word) and not PANEL_LETTER.fullmatch(word.text)]
    near = [word for word in level if word.box.distance_to(tip) < 2.5 * height and not _is_keyed(sheet, word)]
    if not near:
        return []
    return _with_further_lines(sheet, [min(near, key=lambda word: word.box.distance_to(tip))], level, "x", ())
