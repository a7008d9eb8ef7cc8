"""Other layouts of a figure's words. They show the model rare arrangements, and the faults of OCR."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from random import Random
from string import ascii_lowercase

import numpy as np

from plotlift.model.geometry import Box, Point
from plotlift.model.text import Word
from plotlift.stages.axes.roles import ROLES
from plotlift.stages.axes.roles.layout import INK_MEASURES, Layout
from training.roles.examples import Example

ACROSS, UP, TITLE, LETTER, ENTRY, NAME = map(ROLES.index, ("across", "up", "title", "letter", "entry", "name"))
SPECKS = "o", "O", "x", "0", "8", "1", "I", "T", "+", "-", "A", "a", "00", "oo", "4;", "1.", "H", "e"  # marks as text
SYMBOLS = "λ", "n", "t", "x", "y", "k", "T", "R", "J_i", "F_ST", "%", "ρ", "pH", "E", "d", "f(x)", "K", "σ^2"
LINES = "(% of control)", "(a.u.)", "per 100 cells", "Relative", "(n = 12)", "Mean change", "mg/L", "Group 2", "ratio"


@dataclass(frozen=True, slots=True, eq=False)
class Item:
    word: Word
    roles: np.ndarray  # what it is to each plot area
    ink: np.ndarray


class Page:
    """A figure's words while they are moved about."""

    def __init__(self, example: Example, dice: Random) -> None:
        layout = example.layout
        self.items = [Item(*each) for each in zip(layout.words, example.roles, layout.ink, strict=True)]
        self.frames, self.unit, self.dice = layout.frames, layout.height, dice
        self.areas = range(len(self.frames))

    def having(self, role: int, area: int | slice = slice(None)) -> list[Item]:
        return [item for item in self.items if np.any(item.roles[area] == role)]

    def owned(self, role: int, areas: Sequence[int]) -> np.ndarray:
        return role * np.isin(self.areas, areas)

    def new(self, text: str, size: float, roles: np.ndarray, angle: float = 0) -> Item:
        box = Box(0, 0, *(0.75 * size * len(text), 1.15 * size)[:: -1 if angle else 1])
        return Item(Word(text, box, size, angle), roles, np.zeros(INK_MEASURES))

    def swap(self, old: Sequence[Item], new: Sequence[Item], inside: bool = False) -> None:
        """Unless the new words would cover other text or, if they are not meant to lie `inside` one, a plot area."""
        kept = [item for item in self.items if item not in old]
        taken = [item.word.box for item in kept] + [frame.outer for frame in self.frames if not inside]
        if not any(item.word.box.shared_area(box) for item in new for box in taken):
            self.items = [*kept, *new]

    def rows(self) -> list[tuple[int, ...]]:
        tops = np.array([frame.box.top for frame in self.frames])
        return list(dict.fromkeys(tuple(np.flatnonzero(np.abs(tops - top) < self.unit)) for top in sorted(tops)))

    def step(self, least: float, most: float) -> float:
        return self.dice.uniform(least, most) * self.unit


def _bounds(items: Sequence[Item], *more: Box) -> Box:
    return reduce(Box.union, [*(item.word.box for item in items), *more])


def _at(box: Box, anchor: Point) -> Point:
    return box.left + anchor[0] * box.width, box.top + anchor[1] * box.height


def _moved(items: Sequence[Item], anchor: Point, place: Point) -> list[Item]:
    """With the point of their bounds that `anchor` gives in shares at a place."""
    shift = np.subtract(place, _at(_bounds(items), anchor)).tolist()
    return [replace(item, word=replace(item.word, box=item.word.box.moved(*shift))) for item in items]


def titles_inside(page: Page) -> None:
    side, inset = page.dice.choice([0, 0.5, 1]), page.step(0.3, 2)
    for area, frame in enumerate(page.frames if page.frames[1:] else ()):
        title = page.having(TITLE, area)
        if title and _bounds(title).width < 0.7 * frame.box.width and np.count_nonzero(title[0].roles) == 1:
            page.swap(title, _moved(title, (side, 0), _at(frame.box.grown(-inset), (side, 0))), inside=True)


def letters_added(page: Page) -> None:
    """At a corner, or at the head of a title, which may be set below the plot area."""
    if page.having(LETTER) or not 1 < len(page.frames) < len(ascii_lowercase):
        return
    place = page.dice.choice(["outer", "outer", "inner", "title", "title", "below"])
    form = page.dice.choice(["({})", "({})", "{})"] + ["{}"] * 6 * (place == "outer"))
    size, gap, side = page.step(1, 1.8 if place == "outer" else 1.3), page.step(0.4, 2), page.dice.choice([0, 0, 1])
    case = str.upper if page.dice.random() < (0.7 if form == "{}" else 0.15) else str.lower
    for area in page.areas:
        frame, title = page.frames[area], page.having(TITLE, area)
        letter = [page.new(form.format(case(ascii_lowercase[area])), size, page.owned(LETTER, [area]))]
        if place == "inner":
            page.swap([], _moved(letter, (side, 0), _at(frame.box.grown(-gap / 2), (side, 0))), inside=True)
        elif place == "outer":
            page.swap([], _moved(letter, (1, 1), (frame.outer.left - page.step(-1, 2), frame.outer.top - gap)))
        elif title and np.count_nonzero(title[0].roles) == 1:
            line = _moved(letter, (1, 0.5), _at(_bounds(title).grown(0.4 * size), (0, 0.5))) + title
            foot = frame.box.centre[0], _bounds(page.having(ACROSS, area), frame.outer).bottom + gap / 2
            page.swap(title, _moved(line, (0.5, 0), foot) if place == "below" else line)


def one_label_for_all(page: Page) -> None:
    whole = reduce(Box.union, (frame.box for frame in page.frames))
    for role, outermost in ((ACROSS, lambda item: -item.word.box.top), (UP, lambda item: item.word.box.left)):
        if (labels := page.having(role)) and page.frames[1:] and page.dice.random() < 0.7:
            label = replace(min(labels, key=outermost), roles=page.owned(role, page.areas))
            x, y = label.word.box.centre
            page.swap(labels, _moved([label], (0.5, 0.5), (x, whole.centre[1]) if role == UP else (whole.centre[0], y)))


def labels_at_ends(page: Page) -> None:
    for area, frame in enumerate(page.frames):
        for role, corner, anchor in ((ACROSS, (1, 1), (0, page.dice.random())), (UP, (0, 0), (page.dice.random(), 1))):
            if len(old := page.having(role, area)) == 1 and len(old[0].word.text) < 16:
                label = page.new(old[0].word.text, old[0].word.height, old[0].roles)
                x, y = _at(frame.box, corner)
                place = (x + page.step(0.5, 2), y) if role == ACROSS else (x, y - page.step(0.7, 1.8))
                page.swap(old, _moved([label], anchor, place))


def letters_of_rows(page: Page) -> None:
    """A lettered part of several plot areas."""
    rows = page.rows()
    if not page.having(LETTER) and 1 < len(rows) < min(len(page.frames), len(ascii_lowercase)):
        size, gap, case = page.step(1.1, 1.8), page.step(0.4, 2), page.dice.choice([str.upper, str.lower])
        for text, row in zip(case(ascii_lowercase), rows, strict=False):
            first = min((page.frames[area].outer for area in row), key=lambda box: box.left)
            place = first.left - page.step(-1, 2), first.top - gap
            page.swap([], _moved([page.new(text, size, page.owned(LETTER, row))], (1, 1), place))


def subtitle_added(page: Page) -> None:
    """A larger heading that is flush with the line below it is the title alone."""
    frame, size = page.frames[0], page.step(1.3, 2)
    if not page.frames[1:]:
        corner = frame.outer.left + page.step(-3, 4), frame.outer.top - page.step(0.5, 3)
        subtitle = page.new(" ".join(page.dice.sample(LINES, 3)).strip("("), page.step(0.9, 1.1), page.owned(0, []))
        lines = _moved([subtitle], (0, 1), corner)
        heading = page.new(" ".join(page.dice.sample(LINES, 2)).strip("(").capitalize(), size, page.owned(TITLE, [0]))
        lines += _moved([heading], (0, 1), (corner[0], _bounds(lines).top - page.step(0.2, 1.2)))
        page.swap(page.having(TITLE), lines)


def titles_after_letters(page: Page) -> None:
    for area in page.areas:
        letter, title = page.having(LETTER, area), page.having(TITLE, area)
        if letter and title and np.count_nonzero(title[0].roles) == 1:
            page.swap(title, _moved(title, (0, 0.5), _at(_bounds(letter).grown(page.step(0.3, 1.2)), (1, 0.5))))


def labels_as_symbols(page: Page) -> None:
    """A symbol beside a y axis is often level."""
    role, text, angle = page.dice.choice([ACROSS, UP]), page.dice.choice(SYMBOLS), page.dice.choice([0, 90])
    for item in page.having(role):
        symbol = page.new(text, item.word.height, item.roles, angle * (role == UP))
        anchor = (1, 0.5) if role == UP else (0.5, 0)
        page.swap([item], _moved([symbol], anchor, _at(item.word.box, anchor)))


def captions_shifted(page: Page) -> None:
    """Further out and off centre, as when they were set by hand."""
    role, outward = page.dice.choice([(ACROSS, (0, 1)), (UP, (-1, 0)), (TITLE, (0, -1))])
    shift = np.multiply(outward, page.step(0, 3)) + np.multiply(outward[::-1], page.step(-2.5, 2.5))
    for area in page.areas:
        if (old := page.having(role, area)) and np.flatnonzero(old[0].roles)[0] == area:
            page.swap(old, _moved(old, (0, 0), np.add(_at(_bounds(old), (0, 0)), shift)))


def strips_at_right(page: Page) -> None:
    """The strip of a row of facets names its quantity where no y label does, and else is a title."""
    if page.dice.random() < 0.5:
        page.swap(page.having(UP), [])
    role, gap = TITLE if page.having(UP) else UP, page.step(0.3, 1)
    for row in page.rows() if page.rows()[1:] and not page.having(role) else ():
        strip = page.new(page.dice.choice(LINES).strip("()"), page.unit, page.owned(role, row), -90)
        strip.ink[0] = page.dice.choice([0, 40, 80])
        last = max((page.frames[area].box for area in row), key=lambda box: box.right)
        page.swap([], _moved([strip], (0, 0.5), (last.right + gap, last.centre[1])))


def heading_added(page: Page) -> None:
    """A title of the whole figure counts only for panels that have none."""
    if page.frames[1:]:
        whole = _bounds(page.items, *(frame.outer for frame in page.frames))
        untitled = [area for area in page.areas if not page.having(TITLE, area)]
        text = " ".join(page.dice.sample(LINES, 3)).strip("(").capitalize()
        heading = page.new(text, page.step(1.1, 1.8), page.owned(TITLE, untitled))
        page.swap([], _moved([heading], (0.5, 1), (whole.centre[0], whole.top - page.step(0.3, 2))))


def lines_added(page: Page) -> None:
    role, anchor = page.dice.choice([(ACROSS, (0.5, 1)), (UP, (0, 0.5)), (UP, (0, 0.5)), (TITLE, (0.5, 0))])
    for item in page.having(role):
        if bool(item.word.angle) == (role == UP) and page.dice.random() < 0.6:
            line = page.new(page.dice.choice(LINES), item.word.height, item.roles, item.word.angle)
            edge = item.word.box.grown(page.dice.uniform(0.1, 0.6) * item.word.height)
            page.swap([], _moved([line], (1 - anchor[0], 1 - anchor[1]), _at(edge, anchor)))


def words_broken(page: Page) -> None:
    for item in [item for item in page.items if " " in item.word.text.strip() and page.dice.random() < 0.3]:
        word, length = item.word, len(item.word.text)
        cut = page.dice.choice([i for i, letter in enumerate(word.text) if letter == " " and 0 < i < length - 1])
        pieces = []
        for start, stop in ((0, cut), (cut + 1, length)):
            ends = (start / length, 0), (stop / length, 1)
            box = Box.around(_at(word.box, (y, 1 - x) if word.angle else (x, y)) for x, y in ends)
            pieces.append(replace(item, word=replace(word, text=word.text[start:stop], box=box)))
        page.swap([item], pieces, inside=True)


def specks_added(page: Page) -> None:
    for _ in range(page.dice.randint(1, 5)):
        speck = page.new(page.dice.choice(SPECKS), page.step(0.5, 1.6), page.owned(0, []))
        speck.ink[1:-1] = [page.dice.choice([0, 1, page.dice.random()]) for _ in speck.ink[1:-1]]
        place = _at(page.dice.choice(page.frames).box, (page.dice.random(), page.dice.random()))
        page.swap([], _moved([speck], (0.5, 0.5), place), inside=True)


def names_beside_curves(page: Page) -> None:
    """Few figures name their curves in the plot, so a legend's entries are set there, or after the curves' ends."""
    at_ends, coloured = page.dice.random() < 0.3, page.dice.random() < 0.55
    for area, frame in enumerate(page.frames):
        for entry in page.having(ENTRY, area):
            colour = tuple(page.dice.choices(range(230), k=3)) if coloured else entry.word.colour
            name = Item(replace(entry.word, colour=colour), page.owned(NAME, [area]), np.zeros(INK_MEASURES))
            name.ink[1:-1] = [page.dice.choice([0, 0, page.dice.random()]) for _ in name.ink[1:-1]]
            across = page.dice.uniform(0.95, 1.02) if at_ends else page.dice.uniform(0.15, 0.85)
            place = _at(frame.box, (across, page.dice.uniform(0.05, 0.95)))
            page.swap([entry], _moved([name], (0 if at_ends else 0.5, 0.5), place), inside=True)


def role_dropped(page: Page) -> None:
    page.swap(page.having(page.dice.choice([ACROSS, UP, TITLE, TITLE])), [])


CHANGES: dict[Callable[[Page], None], float] = {  # with the chance of each
    role_dropped: 0.15, one_label_for_all: 0.25, labels_at_ends: 0.04, lines_added: 0.25, titles_inside: 0.2,
    letters_of_rows: 0.3, subtitle_added: 0.07,
    letters_added: 0.4, titles_after_letters: 0.3, labels_as_symbols: 0.12, captions_shifted: 0.3,
    heading_added: 0.15, words_broken: 0.35, specks_added: 0.3, names_beside_curves: 0.08, strips_at_right: 0.1,
}  # fmt: skip


def varied(example: Example, dice: Random) -> Example:
    page = Page(example, dice)
    for change, chance in CHANGES.items():
        if dice.random() < chance:
            change(page)
    if not page.items:
        return example
    words = [replace(item.word, height=item.word.height * dice.gauss(1, 0.06)) for item in page.items]
    layout = Layout(page.frames, words, np.array([item.ink for item in page.items]), page.step(0.88, 1.12))
    return Example(example.name, layout, np.array([item.roles for item in page.items]))
