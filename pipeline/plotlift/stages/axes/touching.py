"""Labels that came as one word because they touch, cut into pieces that are each centred on a slot."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from plotlift.model.text import Word
from plotlift.stages.axes.fit import Floats
from plotlift.stages.axes.numbers import parse
from plotlift.stages.axes.slots import OFF_CENTRE, Slots

# Widths of letters, against 1 for a digit, in the usual sans-serif fonts.
WIDTHS = dict.fromkeys(" .,:;'!|ijlItf/", 0.5) | dict.fromkeys("()[]{}r-", 0.6) | dict.fromkeys("mwMW%", 1.5)
WIDTHS |= {"^": 0.0}
CAPITAL = 1.2
# What a cut costs, in square text heights between the pieces' middles and their slots.
WITHIN_WORD, NEEDLESS, MALFORMED = 0.05, 0.3, 1.0  # it is needless in a word that has spaces or brackets
SHIFTS, SHIFTED = (0, -0.6, 0.6), 0.2  # text heights by which all labels may lie to one side, and the weight of that
MAX_COST = 0.2  # for each label, on average
CLEAN_CUT = re.compile(r"(?<=[ )\]}%])|(?=[(\[{])")
BAD_CUT = re.compile(r"(?<=[(\[{,.^/-])|(?=[)\]},.%^/]|0[\d^])")
MIN_LABELLED = 0.8  # share of the slots that have a label afterwards; a title fills few
MAX_LETTERS = 300  # bounds the time


def parted_at_slots(labels: Sequence[Word], slots: Slots) -> list[Word]:
    """The labels of an x axis, in order. They stay as they are unless cutting puts them on the slots."""
    reach = OFF_CENTRE * slots.text_height
    if slots.direction == "y" or not labels or any(word.angle for word in labels):
        return list(labels)
    middles = np.array([word.box.centre[0] for word in labels])
    steps, widest = np.diff(middles), max(word.box.width for word in labels)
    if all(np.diff(places).min() > widest for places in slots.layouts):
        return list(labels)
    for places in slots.layouts:
        is_in_place = np.abs(middles[:, None] - places).min(axis=1).max() < reach
        if is_in_place and len(steps) > 1 and np.ptp(steps) < reach:
            return list(labels)
    options = [(MAX_COST, list(labels))]
    for places, shift in product(slots.layouts, SHIFTS):
        cuts = [_pieces(word, places + shift * slots.text_height, slots.text_height) for word in labels]
        pieces = [piece for _, own in cuts for piece in own]
        if len(pieces) > len(labels) and len(pieces) >= MIN_LABELLED * len(places):
            options.append((sum(cost for cost, _ in cuts) / len(pieces) + SHIFTED * shift**2, pieces))
    return min(options, key=lambda option: option[0])[1]


def _pieces(word: Word, places: Floats, height: float) -> tuple[float, list[Word]]:
    """The cheapest cutting of a word into a piece for each place under it, and its cost."""
    own = places[(places > word.box.left) & (places < word.box.right)]
    miss = float(np.abs(places - word.box.centre[0]).min() / height)
    if len(own) < 2 or (parse(word.text) and miss < OFF_CENTRE / 2):
        return miss**2, [word]
    if word.box.height > 2 * word.height or not len(own) <= len(word.text.replace(" ", "")) <= MAX_LETTERS:
        return np.inf, [word]
    letters, starts, stops = _letter_spans(word)
    # costs[i, j] is for a piece from letter i to letter j, both included.
    middles = (starts[:, None] + stops) / 2
    barred = np.where(np.triu(np.ones(middles.shape, bool)), 0, np.inf)
    cutting = np.array([_cut_cost(word.text, i) for i in letters])
    best, firsts = np.r_[0, np.full(len(letters) - 1, np.inf)], []
    for place in own:
        costs = (best + cutting)[:, None] + barred + ((middles - place) / height) ** 2
        firsts.append(costs.argmin(axis=0))
        best = np.r_[np.inf, costs.min(axis=0)[:-1]]
    pieces, last = [], len(letters) - 1
    for options in reversed(firsts):
        first = int(options[last])
        box = replace(word.box, left=float(starts[first]), right=float(stops[last]))
        pieces.append(
            replace(word, text=word.text[letters[first] : letters[last] + 1], box=box, parts=(), alternatives=())
        )
        last = first - 1
    return float(costs[:, -1].min()), pieces[::-1]


def _cut_cost(text: str, at: int) -> float:
    if BAD_CUT.match(text, at):
        return MALFORMED
    if CLEAN_CUT.match(text, at):
        return 0.0
    return NEEDLESS if CLEAN_CUT.search(text[1:-1]) else WITHIN_WORD


def _letter_spans(word: Word) -> tuple[list[int], Floats, Floats]:
    """The index of each letter that is no space, and where it likely starts and stops."""
    is_parted = "".join(part.text for part in word.parts).replace(" ", "") == word.text.replace(" ", "")
    spans = []
    for part in word.parts if is_parted else (word,):
        widths = np.cumsum([0, *(WIDTHS.get(letter, CAPITAL if letter.isupper() else 1) for letter in part.text)])
        edges = part.box.left + part.box.width * widths / max(widths[-1], 1)
        spans += [edges[i : i + 2] for i, letter in enumerate(part.text) if letter != " "]
    starts, stops = np.array(spans).T
    return [i for i, letter in enumerate(word.text) if letter != " "], starts, stops
