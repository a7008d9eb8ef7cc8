"""Numbers that were cut short of their point, their sign or their exponent."""

import re
from dataclasses import replace

import numpy as np

from plotlift.model.geometry import Box
from plotlift.model.picture import Pixels
from plotlift.model.text import Word
from plotlift.text.engine import Engine
from plotlift.text.glyphs import Blots
from plotlift.text.lines import along
from plotlift.text.regions import Region
from plotlift.text.strips import cut_strip
from plotlift.text.words import read_strips

GAP = 0.45  # digit heights between a number and a mark that belongs to it
MAX_MARK = 1.05  # digit heights


def complete_numbers(pixels: Pixels, words: list[Word], blots: Blots, engine: Engine) -> list[Word]:
    """Read each number again that has such a mark beside it, and drop the words that it then covers."""
    strips = {
        i: strip
        for i, word in enumerate(words)
        if re.fullmatch(r"[\d.,]+|.*10", word.text) and not word.angle % 90 and word.confidence > 0.8
        if (box := _with_marks(word, blots)) != word.box
        if (strip := cut_strip(pixels, Region.of(box, word.angle).loosened()))
    }
    longer = {
        i: word
        for i, (_, word) in zip(strips, read_strips(list(strips.values()), engine), strict=True)
        if re.fullmatch(rf"[-.]?{re.escape(words[i].text)}(\^-?\d+)?", word.text) and word.text != words[i].text
    }
    rest = [
        word
        for i, word in enumerate(words)
        if i not in longer and not any(other.box.contains(word.box.centre) for other in longer.values())
    ]
    return [*longer.values(), *rest]


def _with_marks(word: Word, blots: Blots) -> Box:
    size, line, box = word.height, along(word), word.box
    near = box.grown(2.5 * size)
    close = (
        (blots[:, 0] > near.left) & (blots[:, 1] > near.top) & (blots[:, 2] < near.right) & (blots[:, 3] < near.bottom)
    )
    marks = [Box(*edges) for edges in blots[close & (np.ptp(blots[:, [0, 2]], axis=1) < 1.6 * size), :4].tolist()]
    reach = line.right
    for mark in sorted(marks, key=lambda mark: along(replace(word, box=mark)).left):
        lying = along(replace(word, box=mark))
        low, flat = lying.top > line.top + 0.3 * size, lying.height < 0.4 * size
        before = -0.1 < (line.left - lying.right) / size < GAP and lying.bottom < line.bottom + 0.2 * size
        after = word.text.endswith("10") and -0.2 < (lying.left - reach) / size < GAP
        raised = line.top - 0.4 * size < lying.bottom < line.bottom - 0.25 * size and lying.height < MAX_MARK * size
        if after and raised and lying.top < line.top + 0.25 * size:
            box, reach = box.union(mark), lying.right
        elif before and low and flat and lying.width < MAX_MARK * size:
            box = box.union(mark)
    return box
