"""The running text of a page: its paragraphs, and which of them are captions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

from plotlift.model.geometry import Box
from plotlift.model.text import Word

# Lengths are in digit heights.
LINE_GAP = 3.0  # between two words of one line; a justified line stretches its spaces
LEADING = 2.25  # from one line to the next
DOUBLE_LEADING = 4.2  # the same in a manuscript
SAME_SIZE = 0.2  # share by which the heights of a paragraph's lines may differ
FULL_LINE = 30  # characters; a narrow column has more
LONE_LINE = 60  # characters; no title or label of a chart has as many

_NUMBER = r"(?P<number>[A-Z]?[.-]?\d+(?:[.-]\d+)*|[IVX]+)"
_THEN = r"(?:\s*[:|–—]|\s*[.-](?!\d)|\s*$|\s+(?-i:[A-Z0-9(]|[a-z] [A-Z]))"
_SERIES = r"(?P<series>(?:supplementa(?:ry|l)|extended data|appendix)\s+)?"
FIGURE = re.compile(rf"{_SERIES}(?:fig(?:ure|ura)?|abb(?:ildung)?|chart|exhibit)\.?\s*{_NUMBER}{_THEN}", re.IGNORECASE)
OTHER_FLOAT = re.compile(rf"(?:table|tab\.|algorithm|listing)\s*{_NUMBER}{_THEN}", re.IGNORECASE)
SUBCAPTION = re.compile(r"\(?[a-z]\)")


@dataclass(slots=True)
class Paragraph:
    lines: list[Word]

    @property
    def box(self) -> Box:
        return reduce(Box.union, (line.box for line in self.lines))

    @property
    def text(self) -> str:
        joined = "\n".join(line.text for line in self.lines)
        return re.sub(r"(?<=[a-z])-\n(?=[a-z])", "", joined).replace("-\n", "-").replace("\n", " ")

    @property
    def figure_name(self) -> str:
        """Such as "fig3" for the caption of a figure; else empty."""
        match = FIGURE.match(self.lines[0].text)
        return f"fig{(match['series'] or '')[:1]}{match['number'].replace('.', '-')}".lower() if match else ""

    @property
    def is_prose(self) -> bool:
        first = self.lines[0].text
        if OTHER_FLOAT.match(first):
            return True
        full = sum(len(line.text) >= FULL_LINE for line in self.lines)
        return not SUBCAPTION.match(first) and (full >= 2 or len(first) >= LONE_LINE)


def paragraphs_of(words: Sequence[Word]) -> list[Paragraph]:
    """A typesetter sets a paragraph word after word, so `words` come in drawing order."""
    paragraphs: list[Paragraph] = []
    for line in _lines(words):
        if paragraphs and _is_next_line(paragraphs[-1], line):
            paragraphs[-1].lines.append(line)
        else:
            paragraphs.append(Paragraph([line]))
    return paragraphs


def _lines(words: Sequence[Word]) -> list[Word]:
    lines: list[Word] = []
    for word in words:
        if lines and _is_next_word(lines[-1], word):
            last = lines.pop()
            height = max(last, word, key=lambda each: len(each.text)).height
            word = Word(f"{last.text} {word.text}", last.box.union(word.box), height)
        lines.append(word)
    return lines


def _is_next_word(line: Word, word: Word) -> bool:
    level = line.angle == word.angle == 0 and line.box.top < word.box.bottom and word.box.top < line.box.bottom
    near = line.box.left <= word.box.left < line.box.right + LINE_GAP * line.height
    return level and near and not (FIGURE.match(word.text) and FIGURE.match(line.text))


def _is_next_line(paragraph: Paragraph, line: Word) -> bool:
    last = paragraph.lines[-1]
    step = (line.box.centre[1] - last.box.centre[1]) / (last.height or 1)
    under = line.angle == last.angle == 0 and line.box.left < last.box.right and last.box.left < line.box.right
    if not under or step < 0.8 or abs(line.height - last.height) > SAME_SIZE * last.height:
        return False
    starts_caption = FIGURE.match(line.text) or OTHER_FLOAT.match(line.text)
    if starts_caption and (len(last.text) < FULL_LINE or SUBCAPTION.match(paragraph.lines[0].text)):
        return False
    unfinished = len(last.text) >= FULL_LINE and last.text[-1] != "." and line.text[0].islower()
    only_number = (match := FIGURE.match(last.text)) and match.end() == len(last.text)
    return step < (DOUBLE_LEADING if unfinished or only_number else LEADING)
