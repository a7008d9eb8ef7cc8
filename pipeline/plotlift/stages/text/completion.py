"""Words that the detector cut short: of a point, a sign or an exponent, or of a letter that stands apart."""

import re

import numpy as np

from plotlift.model.geometry import Box
from plotlift.model.picture import Pixels
from plotlift.model.text import Word
from plotlift.stages.text.engine import Engine
from plotlift.stages.text.glyphs import Blots
from plotlift.stages.text.lines import along, turned
from plotlift.stages.text.regions import Region
from plotlift.stages.text.strips import cut_strip
from plotlift.stages.text.words import read_strips

GAP = 0.45  # digit heights between a number and a mark that belongs to it
MAX_MARK = 1.05  # digit heights
SPACE = 1.3  # digit heights; the widest, in a typewriter font
LETTER = 0.8, 1.15  # digit heights of a capital
SURE = 0.9  # confidence
NUMBER = re.compile(r"[\d.,]+|.*10")


def complete_words(pixels: Pixels, words: list[Word], blots: Blots, spare: Blots, engine: Engine) -> list[Word]:
    """Read each word again that has such ink beside it, and drop the words that it then covers."""
    strips = {
        i: strip
        for i, word in enumerate(words)
        if not word.angle % 90 and word.confidence > 0.8
        if (box := _with_marks(word, blots) if NUMBER.fullmatch(word.text) else _with_letters(word, spare)) != word.box
        if (strip := cut_strip(pixels, Region.of(box, word.angle).loosened()))
    }
    reads = zip(strips, read_strips(list(strips.values()), engine), strict=True)
    longer = {i: word for i, (_, word) in reads if _extends(word, words[i].text)}
    rest = [
        word
        for i, word in enumerate(words)
        if i not in longer and not any(other.box.contains(word.box.centre) for other in longer.values())
    ]
    return [*longer.values(), *rest]


def _extends(word: Word, known: str) -> bool:
    if NUMBER.fullmatch(known):
        return word.text != known and bool(re.fullmatch(rf"[-.]?{re.escape(known)}(\^-?\d+)?", word.text))
    text, known = word.text.replace(" ", ""), known.replace(" ", "")
    return word.confidence > SURE and len(text) > len(known) and known in text


def _with_letters(word: Word, spare: Blots) -> Box:
    """The box of a level word, out to the last capital or digit that follows on from either end."""
    size, box = word.height, word.box
    if word.angle or len(word.text) < 4 or not re.search(r"[^\W\d]", word.text):
        return box
    row = spare[(spare[:, 1] > box.top - 0.2 * size) & (spare[:, 3] < box.bottom + 0.2 * size)]
    for side in (-1, 1):
        edge = box.left if side < 0 else box.right
        for left, top, right, bottom, area in row[np.argsort(side * row[:, 0])]:
            gap = edge - right if side < 0 else left - edge
            if gap < -size:
                continue
            if gap > SPACE * size or right - left > MAX_MARK * size:
                break
            edge = min(edge, left) if side < 0 else max(edge, right)
            width, height = right - left, bottom - top
            if LETTER[0] < height / size < LETTER[1] and 0.3 < width / height < 0.9 and area < 0.7 * width * height:
                box = box.union(Box(left, top, right, bottom))
    return box


def _with_marks(word: Word, blots: Blots) -> Box:
    size, line, box = word.height, along(word), word.box
    near = box.grown(2.5 * size)
    close = (
        (blots[:, 0] > near.left) & (blots[:, 1] > near.top) & (blots[:, 2] < near.right) & (blots[:, 3] < near.bottom)
    )
    marks = [Box(*edges) for edges in blots[close & (blots[:, 2] - blots[:, 0] < 1.6 * size), :4].tolist()]
    reach = line.right
    for mark, lying in sorted(((mark, turned(mark, word.angle)) for mark in marks), key=lambda each: each[1].left):
        low, flat = lying.top > line.top + 0.3 * size, lying.height < 0.4 * size
        before = -0.1 < (line.left - lying.right) / size < GAP and lying.bottom < line.bottom + 0.2 * size
        after = word.text.endswith("10") and -0.2 < (lying.left - reach) / size < GAP
        raised = line.top - 0.4 * size < lying.bottom < line.bottom - 0.25 * size and lying.height < MAX_MARK * size
        if after and raised and lying.top < line.top + 0.25 * size:
            box, reach = box.union(mark), lying.right
        elif before and low and flat and lying.width < MAX_MARK * size:
            box = box.union(mark)
    return box
