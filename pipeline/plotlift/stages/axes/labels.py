"""Tick labels: where each points, and which lie in line."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from plotlift.model.hints import Direction
from plotlift.model.text import Word
from plotlift.stages.axes.fit import Floats
from plotlift.stages.axes.numbers import parse, readings
from plotlift.stages.axes.sheet import (
    Sheet,
    across,
    along,
    middle,
)

ALIGNED = 0.35  # text heights between the edges of labels in one row or column
LOOSE, BEARING = 1.7, 0.3  # text heights: between two labels, and from a label's ink to the side of its box
SPACED_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}( \d00)?( 000)+|-?[1-9]\d? 500")


def place(word: Word, direction: Direction) -> float:
    """Where along its axis a label points: its middle, or the upper end of a slanted one."""
    if direction == "x" and word.angle % 90:
        inset = 0.5 * word.height * abs(np.sin(np.radians(word.angle)))
        return word.box.right - inset if word.angle > 0 else word.box.left + inset
    return middle(along(word.box, direction))


def anchors(labels: Sequence[Word], direction: Direction) -> list[Floats]:
    """Each way in which labels may point at their ticks, the usual one first."""
    usual = np.array([place(word, direction) for word in labels])
    if direction == "y" or not any(word.angle % 90 for word in labels):
        return [usual]
    middles = np.array([middle(along(word.box, direction)) for word in labels])
    corner = 0.5 * np.array([word.height * np.sin(np.radians(word.angle)) for word in labels])
    ends = [usual, usual - corner, usual + corner]
    centred = len(labels) > 2 and np.ptp(np.diff(middles)) + labels[0].height < np.ptp(np.diff(usual))
    return [middles, *ends] if centred else [*ends, middles]


def side_anchors(labels: Sequence[Word], direction: Direction) -> list[Floats]:
    """For labels that are set by a side of their box. None in a tight row, where marks between them would fit."""
    height, (starts, stops) = labels[0].height, np.transpose([along(word.box, direction) for word in labels])
    is_loose = len(labels) > 2 and (starts[1:] - stops[:-1]).min() > LOOSE * height
    return [starts - BEARING * height, stops + BEARING * height] * int(is_loose)


def find_numbers(sheet: Sheet, direction: Direction) -> list[Word]:
    pieces = (piece for word in sheet.words for piece in split_numbers(word, direction))
    return [piece for piece in pieces if readings(piece.text, piece.alternatives)]


def split_numbers(word: Word, direction: Direction) -> list[Word]:
    """The tick labels in a word: several where close neighbours were read as one."""
    lengthwise = (word.angle == 0) == (direction == "x") and not word.angle % 90
    pieces = word.text.split()
    if not lengthwise or len(pieces) < 2 or not all(parse(piece) for piece in pieces):
        return [word]
    if SPACED_THOUSANDS.fullmatch(word.text):
        return [word]
    return list(word.parts) if len(word.parts) == len(pieces) else split_at_spaces(word)


def split_at_spaces(word: Word) -> list[Word]:
    """The pieces of a level or plumb word, placed as if all its letters were as wide."""
    direction: Direction = "y" if word.angle else "x"
    start, stop = along(word.box, direction)[:: 1 if word.angle <= 0 else -1]
    found = []
    for piece in re.finditer(r"\S+", word.text):
        low, high = sorted(start + (stop - start) * i / len(word.text) for i in piece.span())
        box = replace(word.box, left=low, right=high) if direction == "x" else replace(word.box, top=low, bottom=high)
        found.append(replace(word, text=piece[0], box=box, parts=(), alternatives=()))
    return found


def aligned_groups(words: list[Word], direction: Direction, height: float) -> list[list[Word]]:
    """Groups that share a near edge, a far edge or a middle, each in order along the axis."""
    groups: dict[frozenset[int], None] = {}
    spans = np.array([across(word.box, direction) for word in words]).reshape(-1, 2)
    for edges in (spans[:, 0], spans[:, 1], spans.mean(axis=1)):
        order = np.argsort(edges)
        ordered, free = edges[order], [True] * len(words)
        stops = np.searchsorted(ordered, ordered + 2 * ALIGNED * height)
        for i in np.argsort(np.arange(len(words)) - stops, kind="stable").tolist():
            if free[i] and len(members := [j for j in range(i, stops[i]) if free[j]]) >= 2:
                free[i : stops[i]] = [False] * (stops[i] - i)
                groups[frozenset(order[members].tolist())] = None
    whole = [group for group in groups if not any(group < other and len(other - group) == 1 for other in groups)]
    return [sorted((words[i] for i in group), key=lambda word: place(word, direction)) for group in whole]
