"""Stacked fractions, written on one line: a numerator, a bar and a denominator become "a/b"."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

from plotlift.model.geometry import Box
from plotlift.model.text import Word

MAX_BAR = 2.0  # points thick
# In digit heights.
CENTRED = 0.4  # between the middles of the bar and of a part
CLEARANCE = 0.9  # between the bar and a part
OVERHANG = 1.0  # of the bar past the wider part, both ends together; a table's rule or a grid line is longer
SPACE = 1.0  # between the bar and the text before or after it


def with_fractions(words: list[Word], shapes: Iterable[Box]) -> list[Word]:
    """`shapes` are the boxes of the page's paths, of which some may be fraction bars."""
    level = sorted((word for word in words if not word.angle), key=lambda word: word.box.centre[1])
    rows = [word.box.centre[1] for word in level]
    reach = 2 * max((word.height for word in level), default=0)
    became: dict[Word, Word | None] = {}
    for bar in (box for box in shapes if box.height < MAX_BAR < box.width):
        y = bar.centre[1]
        near = level[bisect_left(rows, y - reach) : bisect_left(rows, y + reach)]
        centred = [w for w in near if abs(w.box.centre[0] - bar.centre[0]) < CENTRED * w.height and w not in became]
        above = next((w for w in centred if 0 < y - w.box.bottom < CLEARANCE * w.height), None)
        below = next((w for w in centred if 0 < w.box.top - y < CLEARANCE * w.height), None)
        if not (above and below) or abs(bar.width - max(above.box.width, below.box.width)) > OVERHANG * above.height:
            continue
        text = f"{_grouped(above.text, '[-+]')}/{_grouped(below.text, '[-+/ ]')}"
        fraction = replace(above, text=text, box=above.box.union(below.box).union(bar))
        beside = [w for w in near if w not in (above, below, *became) and w.box.top < y < w.box.bottom]
        before = [w for w in beside if 0 <= bar.left - w.box.right < SPACE * w.height]
        after = [w for w in beside if 0 <= w.box.left - bar.right < SPACE * w.height]
        line = [*before, fraction, *after]
        box, height = reduce(Box.union, (w.box for w in line)), max(w.height for w in line)
        became |= dict.fromkeys([*before, below, *after])
        became[above] = replace(above, text=" ".join(w.text for w in line), box=box, height=height, parts=())
    return [kept for word in words if (kept := became.get(word, word))] if became else words


def _grouped(text: str, looser: str) -> str:
    """In brackets, if it holds a sign that binds more loosely than the slash."""
    return f"({text})" if re.search(rf"(?<=[^^]){looser}", text) else text
