"""Formulas with stacked fractions. The recogniser reads one line at a time, so each part is read alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from plotlift.model.geometry import Box
from plotlift.model.picture import Picture
from plotlift.model.text import Word, fraction_text
from plotlift.stages.text.alone import read_alone
from plotlift.stages.text.engine import Engine
from plotlift.stages.text.glyphs import Blots

# In text heights.
MAX_BAR, BAR_LENGTHS = 0.35, (0.5, 14.0)
CLEARANCE = 0.8  # between the bar and a part
PART_HEIGHTS = 0.5, 2.0
CENTRED = 0.4  # between the middles of the bar and of a part
MAX_GAP = 1.0  # within a formula; a legend's sample stands farther off
MAX_BARS, MAX_FRACTIONS = 200, 20  # bound the time among dashes


@dataclass(frozen=True, slots=True)
class _Fraction:
    above: Box
    bar: Box
    below: Box

    @property
    def box(self) -> Box:
        return self.above.union(self.bar).union(self.below)


def with_fractions(picture: Picture, words: Sequence[Word], blots: Blots, height: float, engine: Engine) -> list[Word]:
    """Each formula that has an equals sign and a fraction becomes one word, as in "L = 1.7 + 40/N^0.3"."""
    fractions, words = list(_fractions(blots, height))[:MAX_FRACTIONS], list(words)
    while fractions:
        pieces = _line_of(fractions[0], fractions, blots, height)
        fractions = [each for each in fractions if each not in pieces]
        box = reduce(Box.union, (piece if isinstance(piece, Box) else piece.box for piece in pieces))
        if _has_equals(pieces[0], blots, height) and (formula := _read(picture, pieces, engine)):
            words = [word for word in words if not box.contains(word.box.centre)] + [
                replace(formula, box=box, stacked=True)
            ]
    return words


def _around(blots: Blots) -> Box:
    return Box(*blots[:, :2].min(axis=0).tolist(), *blots[:, 2:4].max(axis=0).tolist())


def _is_bar(blots: Blots, height: float) -> NDArray[np.bool_]:
    length, thickness = (blots[:, 2:4] - blots[:, :2]).T / height
    return np.asarray((thickness < MAX_BAR) & (length > BAR_LENGTHS[0]) & (length < BAR_LENGTHS[1]))


def _fractions(blots: Blots, height: float) -> Iterator[_Fraction]:
    left, top, right, bottom = blots[:, :4].T
    for bar in (_around(blots[[index]]) for index in np.flatnonzero(_is_bar(blots, height))[:MAX_BARS]):
        parts, within = [], (left > bar.left - 2) & (right < bar.right + 2)
        for near, far in ((bar.top - bottom, bar.top - top), (top - bar.bottom, bottom - bar.bottom)):
            own = within & (near >= 0) & (near < 1.5 * CLEARANCE * height) & (far < (PART_HEIGHTS[1] + 0.5) * height)
            if own.any() and near[own].min() < CLEARANCE * height:
                part = _around(blots[own])
                if part.height > PART_HEIGHTS[0] * height and abs(part.centre[0] - bar.centre[0]) < CENTRED * height:
                    parts.append(part)
        if len(parts) == 2:
            yield _Fraction(parts[0], bar, parts[1])


def _line_of(first: _Fraction, fractions: Sequence[_Fraction], blots: Blots, height: float) -> list[Box | _Fraction]:
    """From left to right: the fractions level with this one, and the stretches of print that join them."""
    axis = first.bar.centre[1]
    level = blots[(blots[:, 1] < axis + 0.7 * height) & (blots[:, 3] > axis - 1.2 * height)]
    level = level[(level[:, 1] > first.above.top - height / 2) & (level[:, 3] < first.below.bottom + height / 2)]
    level = level[np.argsort(level[:, 0])]
    gaps = level[1:, 0] - np.maximum.accumulate(level[:, 2])[:-1]
    runs = np.split(level, np.flatnonzero(gaps > MAX_GAP * height) + 1)
    run = next(run for run in runs if _around(run).right >= first.bar.right)
    own = [each for each in fractions if abs(each.bar.centre[1] - axis) < 2 and _around(run).contains(each.bar.centre)]
    pieces: list[Box | _Fraction] = []
    for fraction in sorted(own, key=lambda each: each.bar.left):
        before, run = run[run[:, 2] <= fraction.bar.left], run[run[:, 0] >= fraction.bar.right]
        pieces += [_around(before), fraction] if len(before) else [fraction]
    return [*pieces, _around(run)] if len(run) else pieces


def _has_equals(start: Box | _Fraction, blots: Blots, height: float) -> bool:
    """Whether a line starts with print in which two equal dashes lie one over the other."""
    if not isinstance(start, Box):
        return False
    inside = blots[
        (blots[:, :2] >= (start.left, start.top)).all(1) & (blots[:, 2:4] <= (start.right, start.bottom)).all(1)
    ]
    ends = inside[_is_bar(inside, height), :3:2]
    return bool((np.abs(ends[:, None] - ends).max(axis=2, initial=0) <= 1).sum() > len(ends))


def _filled(box: Box) -> NDArray[np.bool_]:
    return np.ones((round(box.height), round(box.width)), bool)


def _read(picture: Picture, pieces: Sequence[Box | _Fraction], engine: Engine) -> Word | None:
    texts, read = [], []
    for piece in pieces:
        boxes = (piece,) if isinstance(piece, Box) else (piece.above, piece.below)
        parts = [word for box in boxes if (word := read_alone(picture, box, _filled(box), 0, engine))]
        if len(parts) < len(boxes):
            return None
        texts.append(parts[0].text if isinstance(piece, Box) else fraction_text(parts[0].text, parts[1].text))
        read += parts
    for index, piece in enumerate(pieces):
        beside = "".join(text[-1] for text in texts[:index][-1:]) + "".join(text[0] for text in texts[index + 1 :][:1])
        if isinstance(piece, _Fraction) and any(map(str.isalnum, beside)):  # it would run into a factor
            texts[index] = f"({texts[index]})"
    if "".join(texts).count(")") > "".join(texts).count("("):  # a tall bracket at the end of a piece is often missed
        texts[1] = "(" + texts[1]
    text, confidence = " ".join(texts).replace("( ", "(").replace(" )", ")"), min(word.confidence for word in read)
    return replace(read[0], text=text, confidence=confidence, alternatives=(), parts=()) if "=" in text else None
