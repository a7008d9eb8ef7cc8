"""Formulas set on one baseline, so that their glyphs join into a word: roots, stacked fractions and tall brackets."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import reduce
from itertools import pairwise, takewhile

import numpy as np
from numpy.typing import NDArray

from plotlift.model.geometry import Box
from plotlift.model.text import fraction_text
from plotlift.stages.load.vector.glyphs import Glyph
from plotlift.stages.load.vector.tex_fonts import EXTENSION
from plotlift.stages.load.vector.words import SCRIPT_SIZE, WORD_GAP, join_words

Bars = NDArray[np.float64]  # left, right and y of each

MAX_BAR = 2.0  # points thick
MAX_PART = 40  # glyphs over or under a bar
# In font sizes.
CENTRED = 0.3  # between the middles of a fraction's bar and of a part; also between a radical and its bar
CLEARANCE = 0.65  # between the bar and a part
OVERHANG = 0.7  # of the bar past the wider part, both ends together; a table's rule or a grid line is longer
MATH_AXIS = 0.25  # from the baseline up to a fraction's bar
SUPERSCRIPT = 0.6  # the rise given to the exponent of a tall bracket
OPENING, CLOSING = ("(", "["), (")", "]")


def on_one_line(glyphs: list[Glyph], shapes: Iterable[Box]) -> list[Glyph]:
    """`glyphs` are in drawing order. `shapes` are the boxes of the page's paths, of which some may be bars."""
    flat = [(box.left, box.right, box.centre[1]) for box in shapes if box.height < MAX_BAR < box.width]
    bars = np.reshape(flat, (-1, 3))
    _seat_roots(_level(glyphs), bars)
    glyphs = _with_fractions(glyphs, bars)
    _seat_brackets(_level(glyphs))
    return glyphs


def _level(glyphs: list[Glyph]) -> list[Glyph]:
    return [glyph for glyph in glyphs if not glyph.angle and glyph.box.area and not glyph.char.isspace()]


def _adjoin(first: Glyph, second: Glyph) -> bool:
    a, b, size = first.box, second.box, max(first.size, second.size)
    return a.left < b.left < a.right + WORD_GAP * size and a.top < b.bottom and b.top < a.bottom


def _seat(glyph: Glyph, on: Glyph) -> None:
    glyph.origin, glyph.size = (glyph.origin[0], on.origin[1]), on.size


def _seat_roots(glyphs: list[Glyph], bars: Bars) -> None:
    """A radical hangs from its bar, whose end shows where the root closes."""
    for i, (sign, first) in enumerate(pairwise(glyphs), 1):
        if sign.char == "√" and _adjoin(sign, first):
            _seat(sign, first)
            own = np.abs(bars[:, ::2] - (sign.box.right, sign.box.top)).max(axis=1) < CENTRED * first.size
            span = Box(sign.box.left, sign.box.top, bars[own, 1].max(initial=0), sign.box.bottom)
            held = _within(glyphs[i : i + MAX_PART], span)
            if held and not re.fullmatch(r"[\d.]+|\D", "".join(g.char for g in held if g.size >= first.size)):
                sign.char, held[-1].char = "√(", held[-1].char + ")"


def _within(glyphs: list[Glyph], box: Box) -> list[Glyph]:
    return list(takewhile(lambda glyph: box.contains(glyph.box.centre), glyphs))


def _with_fractions(glyphs: list[Glyph], bars: Bars) -> list[Glyph]:
    """A numerator, a bar and the denominator that is drawn next become the one glyph "a/b"."""
    level, became = _level(glyphs), dict[int, Glyph | None]()
    for i, (last, first) in enumerate(pairwise(level), 1):
        if not 0 < first.box.top - last.box.bottom < 3 * CLEARANCE * first.size:
            continue
        left, right, y = bars.T
        between = (last.box.bottom < y) & (y < first.box.top) & (left < first.box.centre[0]) & (last.box.left < right)
        # The shortest: a grid line may run behind it.
        for start, end, row in sorted(bars[between].tolist(), key=lambda bar: bar[1] - bar[0])[:1]:
            reach = 3 * CLEARANCE * first.size
            above = _within(level[max(i - MAX_PART, 0) : i][::-1], Box(start, row - reach, end, row))[::-1]
            below = _within(level[i : i + MAX_PART], Box(start, row, end, row + reach))
            if id(last) not in became and (fraction := _fraction(above, below, Box(start, row, end, row))):
                _set_in_line(fraction, level[max(i - len(above) - 2, 0) : i - len(above)], level[i + len(below) :][:1])
                became |= dict.fromkeys(map(id, above + below)) | {id(last): fraction}
    return [kept for glyph in glyphs if (kept := became.get(id(glyph), glyph))]


def _fraction(above: list[Glyph], below: list[Glyph], bar: Box) -> Glyph | None:
    if not (above and below):
        return None
    top, bottom = (reduce(Box.union, (glyph.box for glyph in part)) for part in (above, below))
    size = max(glyph.size for glyph in above + below)
    is_centred = max(abs(part.centre[0] - bar.centre[0]) for part in (top, bottom)) < CENTRED * size
    is_close = max(bar.top - top.bottom, bottom.top - bar.top) < CLEARANCE * size
    if not (is_centred and is_close) or abs(bar.width - max(top.width, bottom.width)) > OVERHANG * size:
        return None
    text = fraction_text(*(" ".join(word.text for word in join_words(part)) for part in (above, below)))
    size /= SCRIPT_SIZE**2  # its parts are mostly set as small as scripts
    origin = bar.left, bar.top + MATH_AXIS * size
    return replace(above[0], char=text, box=top.union(bottom).union(bar), origin=origin, size=size, font=(0, ""))


def _set_in_line(fraction: Glyph, before: list[Glyph], after: list[Glyph]) -> None:
    """It takes the baseline of the text around it, and brackets where it would run into a factor."""
    beside = [g for g in before[-1:] if _adjoin(g, fraction)] + [g for g in after if _adjoin(fraction, g)]
    if any(glyph.char.isalnum() for glyph in beside):
        fraction.char = f"({fraction.char})"
    if beside and beside[0].char in OPENING:
        beside = [g for g in before[-2:-1] if _adjoin(g, beside[0])]
    for glyph in beside[:1]:
        if abs(glyph.origin[1] - fraction.origin[1]) < MATH_AXIS * glyph.size:
            _seat(fraction, glyph)


def _seat_brackets(glyphs: list[Glyph]) -> None:
    """A tall bracket has a baseline of its own, and lifts its exponent."""
    opened: list[Glyph] = []
    for i, glyph in enumerate(glyphs):
        rest, is_tall = glyphs[i + 1 : i + MAX_PART], EXTENSION.match(glyph.font[1])
        if glyph.char in OPENING and rest and _adjoin(glyph, rest[0]) and (is_tall or "/" in rest[0].char[1:]):
            _seat(glyph, rest[0])
            opened.append(glyph)
        elif glyph.char in CLOSING and opened and glyph.box.height > SCRIPT_SIZE * opened[-1].box.height:
            _seat(glyph, opened.pop())
            highest = glyph.origin[1] - SUPERSCRIPT * glyph.size
            for before, script in pairwise([glyph, *rest]):
                if script.origin[1] > highest or not _adjoin(before, script):
                    break
                script.origin = script.origin[0], highest
