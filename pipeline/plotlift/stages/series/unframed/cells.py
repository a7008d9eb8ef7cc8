"""Heat maps: the labels and values of a lattice of cells, however it was found."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from math import floor

import numpy as np

from plotlift.marks.kind import agrees
from plotlift.model.axes import Axis, Panel, Scale, Tick
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box, Colour, Point
from plotlift.model.legend import ColourBar
from plotlift.model.series import Mark, Plot, Series, Style
from plotlift.model.text import Text, Word
from plotlift.stages.axes.numbers import value_of
from plotlift.stages.legend.names import joined
from plotlift.stages.series.labels.texts import LINE_GAP

LABEL_GAP = 2.5  # text heights between the map and its labels
IN_LINE = 0.8  # text heights between the near ends of one side's labels
ON_BAR = 16  # levels between a cell's colour and the nearest on the colour bar
NOISE = 1.5  # levels
OPPONENT = np.array([[0.5, 1.0, 0.2], [0.4, -0.4, 0], [0.15, 0.15, -0.3]])  # brightness counts most: JPEG blurs colour
MOST = 0.8  # share of the cells
MIN_COLOURS = 3
ODD_COLOUR = 0.25  # of the range of the cells' colours
SIGMAS = {True: 0.5, False: 1.2}  # steps along the colour bar, from paths and from pixels
MAX_PALE = 0.2  # share of the cells; where more have the paper's colour, they are blank


@dataclass(frozen=True, slots=True)
class Lattice:
    box: Box
    rows: int
    columns: int
    colours: dict[tuple[int, int], Colour]  # by row and column; a blank cell has none
    pale: dict[tuple[int, int], Colour] = field(default_factory=dict)  # cells of the paper's colour: perhaps blank
    is_exact: bool = True  # from a vector file

    def index(self, point: Point) -> tuple[int, int]:
        box = self.box
        return floor((point[1] - box.top) / box.height * self.rows), floor(
            (point[0] - box.left) / box.width * self.columns
        )

    def covers(self, point: Point) -> bool:
        return self.index(point) in self.colours

    def cell(self, row: int, column: int) -> Box:
        width, height = self.box.width / self.columns, self.box.height / self.rows
        return Box(0, 0, width, height).moved(self.box.left + column * width, self.box.top + row * height)


def read_cells(lattice: Lattice, text: Text, bars: Sequence[ColourBar]) -> Plot | None:
    """None where the rows have no names, or neither a colour bar nor printed numbers give the values."""
    box, width = lattice.box, lattice.cell(0, 0).width
    text = replace(text, words=tuple(replace(w, parts=()) if w.box.width < width else w for w in text.words))
    up = _axis(box, text, lattice.rows, 1)
    across = _axis(box, text, lattice.columns, 0)
    inside = [word for word in text.words if box.contains(word.box.centre)]
    bar = min(bars, key=lambda each: box.distance_to(each.box.centre), default=None)
    numbers = _numbers(lattice, [word for word in inside if not (bar and bar.box.contains(word.box.centre))])
    levels, scale = _levels(lattice, bar) if bar else ({}, None)
    are_few = len(lattice.pale) < MAX_PALE * lattice.rows * lattice.columns
    pale = {at: colour for at, colour in lattice.pale.items() if at in numbers or are_few and at in levels}
    lattice = replace(lattice, colours=lattice.colours | pale)
    levels = {at: level for at, level in levels.items() if at in lattice.colours}
    checked = [agrees(numbers[at], levels[at], scale) for at in numbers.keys() & levels.keys()]
    if len(levels) < MOST * len(lattice.colours) or sum(checked) < MOST * len(checked):
        levels, scale = {}, None  # the bar is another map's, or the colours show something else than the numbers
    if max(len(numbers), len(levels)) < MOST * len(lattice.colours) or not any(tick.text for tick in up.ticks):
        return None
    rows: dict[int, list[Mark]] = {}
    for at, colour in sorted(lattice.colours.items()):
        cell = lattice.cell(*at)
        mark = Mark(*cell.centre, SIGMAS[lattice.is_exact], width=cell.width, level=levels.get(at), colour=colour)
        rows.setdefault(at[0], []).append(replace(mark, printed=numbers.get(at)))
    style = Style(size=box.height / lattice.rows)
    series = tuple(Series("cells", tuple(marks), style, up.ticks[row].text) for row, marks in rows.items())
    ticks = (*across.ticks, *up.ticks)
    boxes = (*(tick.box for tick in ticks if tick.box), *(word.box for word in inside), *([bar.box] if bar else ()))
    doubts = (Doubt("a row or a column of cells has no label", box),) * (not all(tick.text for tick in ticks))
    doubts += tuple(_odd_numbers(lattice, {} if scale else numbers))
    colour_bar = Axis(scale, label=bar.label if bar and scale else "")
    return Plot(Panel(box, across, up, text_boxes=boxes, colour_bar=colour_bar), series, doubts=doubts)


def side_labels(box: Box, text: Text, axis: int) -> list[Word]:
    """Those of the columns (0) or the rows (1): the words nearest to the side that has more of them."""
    words = [part for word in text.words for part in (() if axis or word.angle else word.parts) or (word,)]
    sides = []
    for before in (axis == 1, axis == 0):  # left before right, but bottom before top
        gaps = {}
        for word in words:
            own, at = word.box, _place(word, box, axis)
            gap = (
                (box.left - own.right if before else own.left - box.right)
                if axis
                else (box.top - own.bottom if before else own.top - box.bottom)
            )
            is_beside = box.top < at < box.bottom if axis else box.left < at < box.right
            if is_beside and -text.height / 4 < gap < LABEL_GAP * text.height:
                gaps[word] = gap
        sides.append([word for word, gap in gaps.items() if gap < min(gaps.values()) + IN_LINE * text.height])
    labels = sides[len(sides[1]) > 2 * len(sides[0])]
    narrow = [word for word in words if word.box.width < box.width / max(len(labels), 1)]  # not a title's
    return labels if axis else [_with_further_lines(label, narrow, box) for label in labels]


def _with_further_lines(label: Word, words: Sequence[Word], box: Box) -> Word:
    """The axis label stands further off than the next line of a column's name."""
    lines = [label]
    stacked = (w for w in words if not w.angle and abs(w.box.centre[0] - label.box.centre[0]) < label.height / 2)
    for word in sorted(stacked, key=lambda word: box.distance_to(word.box.centre)) if not label.angle else ():
        is_next = word.box.grown(LINE_GAP * word.height).shared_area(lines[-1].box)
        lines += [word] if is_next and word not in lines and not box.contains(word.box.centre) else []
    return joined(sorted(lines, key=lambda word: word.box.top))


def _place(word: Word, box: Box, axis: int) -> float:
    """A slanted label points at its column with the end that is nearer to the map."""
    if axis or not word.angle % 90:
        return word.box.centre[axis]
    is_by_end = (word.angle % 180 < 90) == (word.box.centre[1] > box.top)
    return word.box.right - word.height / 2 if is_by_end else word.box.left + word.height / 2


def _axis(box: Box, text: Text, count: int, axis: int) -> Axis:
    (start, length), ticks = (box.top, box.height) if axis else (box.left, box.width), []
    words = side_labels(box, text, axis)
    for i in range(count):
        own = [word for word in words if int((_place(word, box, axis) - start) / length * count) == i]
        name = " ".join(word.text for word in own)
        label = reduce(Box.union, (word.box for word in own)) if own else None
        ticks.append(Tick(start + (i + 0.5) * length / count, name, value_of(name) if name else None, label))
    return Axis(Scale.counting([tick.pixel for tick in ticks], length), tuple(ticks))


def _numbers(lattice: Lattice, words: Sequence[Word]) -> dict[tuple[int, int], float]:
    """The first in each cell."""
    numbers: dict[tuple[int, int], float] = {}
    for word in sorted((part for word in words for part in word.parts or (word,)), key=lambda word: word.box.top):
        at = lattice.index(word.box.centre)
        if (at in lattice.colours or at in lattice.pale) and (
            value := value_of(word.text.partition(" ")[0].rstrip("*"))
        ) is not None:
            numbers.setdefault(at, value)
    return numbers


def _odd_numbers(lattice: Lattice, numbers: dict[tuple[int, int], float]) -> Iterator[Doubt]:
    """With no colour bar, the cells check each other: those next in value are near in colour."""
    cells = sorted(numbers, key=lambda at: numbers[at])
    if lattice.is_exact or len(cells) < MIN_COLOURS:
        return
    colours = np.array([lattice.colours[at] for at in cells], float)
    steps, skips = (np.linalg.norm(colours[by:] - colours[:-by], axis=1) for by in (1, 2))
    detours = (steps[:-1] + steps[1:] - skips) / 2
    if detours.max() > ODD_COLOUR * np.linalg.norm(np.ptp(colours, axis=0)):
        yield Doubt("a cell's number does not go with its colour", lattice.cell(*cells[int(detours.argmax()) + 1]))


def _levels(lattice: Lattice, bar: ColourBar) -> tuple[dict[tuple[int, int], float], Scale]:
    """Where each cell's colour lies along the bar. Noise puts several steps equally near, so their mean is taken."""
    cells = lattice.colours | lattice.pale
    gaps = np.linalg.norm((np.array(list(cells.values()))[:, None] - np.array(bar.colours)) @ OPPONENT.T, axis=2)
    least = gaps.min(axis=1)
    weights = np.exp((least[:, None] ** 2 - gaps**2) / (2 * NOISE**2))
    middles = (weights @ np.arange(len(bar.colours)) / weights.sum(axis=1)).tolist()
    found = zip(cells, middles, least, strict=True)
    levels = {at: level for at, level, gap in found if gap < (ON_BAR if at in lattice.colours else 2 * NOISE)}
    steps = np.diff(bar.values)
    ends = bar.values[0], bar.values[-1]
    return levels, Scale("linear" if np.allclose(steps, steps[0]) else "log", (0.0, len(steps)), ends)
