"""What the role model is shown of a figure: its plot areas, and the words that are no tick labels."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.ranks import median
from plotlift.model.axes import Axis, Panel
from plotlift.model.geometry import Box
from plotlift.model.picture import Pixels
from plotlift.model.text import Word

Floats = NDArray[np.float64]

LETTER = re.compile(r"(?:\( ?(?=. ?\)))?([A-Za-z])(?: ?\)|\.)?")
LETTER_FIRST = re.compile(r"(\( ?[A-Za-z] ?\)|[A-Za-z]\)) ?(\S.*)")
INKED = 25  # grey levels from a word's ground
INK_MEASURES = 7
MAX_WORDS = 400  # every pair of words is compared, so a figure full of printed values is cut down to this
MAX_LABEL_WORDS = 12  # in area; the box of a slanted label is larger, and may hold another word


@dataclass(frozen=True, slots=True)
class Frame:
    """A plot area."""

    box: Box
    outer: Box  # with its tick labels
    labelled: tuple[bool, bool, bool]  # whether it has tick labels of its own: across, up, and on a second y axis


@dataclass(frozen=True, slots=True, eq=False)
class Layout:
    frames: Sequence[Frame]
    words: Sequence[Word]
    ink: Floats  # a row a word: what is drawn around it
    height: float  # of the text


def frames_of(panels: Sequence[Panel]) -> list[Frame]:
    """From panels whose `text_boxes` are still those of their ticks alone."""
    twins = {panel.box for panel in panels if panel.second}
    return [
        Frame(
            panel.box,
            reduce(Box.union, panel.text_boxes, panel.box),
            (bool(own_ticks(panel, panel.across)), bool(own_ticks(panel, panel.up)), panel.box in twins),
        )
        for panel in panels
        if not panel.second
    ]


def own_ticks(panel: Panel, axis: Axis) -> list[Box]:
    """The boxes of an axis's tick labels; none if it borrows them from another panel."""
    return [tick.box for tick in axis.ticks if tick.box in panel.text_boxes and tick.box]


def free_words(words: Sequence[Word], panels: Sequence[Panel]) -> list[Word]:
    """The words that are no tick labels."""
    taken = [box for panel in panels for box in panel.text_boxes]
    edges = np.array([(box.left, box.top, -box.right, -box.bottom) for box in taken]).reshape(-1, 4)
    free = []
    for word in words:
        touched = (edges < (word.box.right + 1, word.box.bottom + 1, 1 - word.box.left, 1 - word.box.top)).all(axis=1)
        if not any(_is_part_of(word, taken[i]) for i in np.flatnonzero(touched)):
            free.append(word)
    return free


def _is_part_of(word: Word, label: Box) -> bool:
    """Whether a word is a tick label, a line of one, or several that were read as one."""
    if word.angle % 90:
        return word.box == label
    shared = label.grown(1).shared_area(word.box)
    is_within = shared > 0.95 * word.box.area and label.area < MAX_LABEL_WORDS * word.box.area
    return (
        is_within or shared > 0.95 * label.area or (bool(word.parts) and shared > 0.7 * min(word.box.area, label.area))
    )


def make_layout(pixels: Pixels, words: Sequence[Word], frames: Sequence[Frame], height: float) -> Layout:
    def is_minor(word: Word) -> tuple[bool, bool]:
        return not any(map(str.isalpha, word.text)), any(frame.box.contains(word.box.centre) for frame in frames)

    words = sorted(words, key=is_minor)[:MAX_WORDS] if len(words) > MAX_WORDS else words
    words = [piece for word in words if word.text for piece in _letter_apart(word)]
    grey = np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), np.uint8)
    lettered = np.zeros(grey.shape, bool)
    for word in words:
        lettered[word.box.grown(1).slices] = True
    paper = median(grey[::8, ::8])
    ink = [_ink_around(word, pixels, grey, lettered, paper) for word in words]
    return Layout(frames, words, np.reshape(ink, (-1, INK_MEASURES)), height)


def _letter_apart(word: Word) -> Iterator[Word]:
    """A letter with a title after it, as in "(a) Liver", becomes two words."""
    found = None if word.angle else LETTER_FIRST.fullmatch(word.text)
    if not found:
        yield word
        return
    step = word.box.width / len(word.text)
    yield replace(word, text=found[1], box=replace(word.box, right=word.box.left + step * found.end(1)), parts=())
    yield replace(word, text=found[2], box=replace(word.box, left=word.box.left + step * found.start(2)), parts=())


def _ink_around(
    word: Word, pixels: Pixels, grey: NDArray[np.uint8], lettered: NDArray[np.bool_], paper: float
) -> list[float]:
    """The tint of the word's ground; then how much of each strip around it is drawn on, and the chroma just before it.

    A legend's sample lies in the two strips before its name.
    """
    box, size = word.box, word.height
    own = grey[box.grown(0.3 * size).slices]
    ground = median(own) if own.size else paper
    if word.angle:
        return [abs(ground - paper)] + [0.0] * (INK_MEASURES - 1)

    def covered(strip: Box) -> float:
        drawn = (np.abs(grey[strip.slices] - np.float32(ground)) > INKED) & ~lettered[strip.slices]
        return float(drawn.any(axis=0).mean()) if drawn.size else 0.0

    row = replace(box, top=box.centre[1] - 0.3 * size, bottom=box.centre[1] + 0.3 * size)
    before = replace(row, left=box.left - 1.8 * size, right=box.left - 0.25 * size)
    strips = (
        before,
        replace(row, left=box.left - 3.5 * size, right=before.left),
        replace(row, left=box.right + 0.25 * size, right=box.right + 1.8 * size),
        replace(box, top=box.top - size, bottom=box.top),
        replace(box, top=box.bottom, bottom=box.bottom + size),
    )
    return [abs(ground - paper), *map(covered, strips), float(np.ptp(pixels[before.slices], axis=2).max(initial=0))]
