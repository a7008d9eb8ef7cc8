"""Which way up a chart lies, by its words; and turning a picture by quarters."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from plotlift.model.geometry import Box, Point
from plotlift.model.picture import Path, Picture
from plotlift.model.text import Word
from plotlift.stages.load.matrix import Matrix

ROW, COLUMN, ALONE = range(3)
# How unusual it is in an upright chart for words at each angle to stand in a row, in a column, or alone.
COSTS = {0: (0, 0, 0), 90: (1, 1.5, 0), 180: (6, 6, 4), 270: (2, 3, 2)}
FAR_SIDE = 1.5  # the further cost of rows in the upper half, and of columns in the right half
MARGIN = 2.5  # of cost that a turn must save; labels that merely stand on end cost less
MIN_LABELS = 3  # in a row or a column
MIN_LETTERS = 3  # of a word that counts alone
MAX_WORDS = 500  # bounds the time


def quarter_turn(words: Sequence[Word], centre: Point) -> int:
    """Degrees by which the chart is turned anticlockwise: 0, 90, 180 or 270."""
    square = [word for word in words if not round(word.angle) % 90]
    groups = list(_groups(square[:: 1 + len(square) // MAX_WORDS], centre))
    costs = {turn: sum(_cost(*group, turn) for group in groups) for turn in COSTS}
    best = min(costs, key=costs.__getitem__)
    return best if costs[0] - costs[best] >= MARGIN else 0


def _groups(words: list[Word], centre: Point) -> Iterator[tuple[int, int, Point]]:
    """The words that share an angle and an arrangement count once: as these two, and their offset from the centre."""
    angles = np.array([round(word.angle) % 360 for word in words])
    boxes = np.array([(word.box.left, word.box.top, word.box.right, word.box.bottom) for word in words])
    groups = defaultdict(list)
    for word, angle in zip(words, angles.tolist(), strict=True):
        alike = boxes[angles == angle]
        in_column, in_row = ((alike[:, :2] <= word.box.centre) & (word.box.centre <= alike[:, 2:])).sum(axis=0)
        if max(in_row, in_column) >= MIN_LABELS:
            groups[angle, ROW if in_row > in_column else COLUMN].append(word)
        elif len(word.text) >= MIN_LETTERS:
            groups[angle, ALONE].append(word)
    for (angle, arrangement), members in groups.items():
        numbers = [word for word in members if word.text.lstrip("-.$")[:1].isdigit()]  # a legend may stand anywhere
        x, y = np.mean([word.box.centre for word in numbers or members], axis=0) - centre
        yield angle, arrangement, (x, y)


def _cost(angle: int, arrangement: int, offset: Point, turn: int) -> float:
    """Of one group, in the picture turned clockwise by so much."""
    if turn % 180 and arrangement != ALONE:
        arrangement = ROW + COLUMN - arrangement
    x, y = Matrix.rotation(turn).point(*offset)
    return COSTS[(angle - turn) % 360][arrangement] + FAR_SIDE * (y < 0, x > 0, False)[arrangement]


def clockwise(degrees: int, frame: Box) -> Matrix:
    """The turn by a multiple of 90 degrees that leaves the frame's top left corner at the origin."""
    turn = Matrix(*map(round, Matrix.rotation(degrees)))
    placed = turn.place(frame)
    return turn.then(Matrix.shift(-placed.left, -placed.top))


def turned_clockwise(picture: Picture, degrees: int) -> Picture:
    if not degrees:
        return picture
    view = clockwise(degrees, Box(0, 0, *picture.pixels.shape[1::-1]))
    return replace(
        picture,
        pixels=np.ascontiguousarray(np.rot90(picture.pixels, -degrees // 90)),
        words=tuple(placed_word(word, view, degrees) for word in picture.words),
        unread=tuple(placed_word(word, view, degrees) for word in picture.unread),
        paths=tuple(_placed_path(path, view) for path in picture.paths),
        lettering=tuple(_placed_path(path, view) for path in picture.lettering),
        images=tuple(map(view.place, picture.images)),
        turned=degrees,
    )


def placed_word(word: Word, view: Matrix, degrees: int) -> Word:
    """`degrees` is the view's clockwise turn."""
    parts = tuple(placed_word(part, view, degrees) for part in word.parts)
    angle = 180 - (180 - word.angle + degrees) % 360
    return replace(word, box=view.place(word.box), height=word.height * view.scale, angle=angle, parts=parts)


def _placed_path(path: Path, view: Matrix) -> Path:
    linear, shift = np.reshape(view[:4], (2, 2)), view[4:]
    pieces = tuple(piece @ linear + shift for piece in path.pieces)
    return replace(path, pieces=pieces, box=view.place(path.box), clip=path.clip and view.place(path.clip))
