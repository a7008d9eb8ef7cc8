"""Words that the text stage missed or ran together, read again where a heat map or a radar chart says they must be."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from statistics import mode

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.components import components
from plotlift.arrays.planes import distance_from, greatest, least
from plotlift.arrays.ranks import median_colour
from plotlift.arrays.runs import runs
from plotlift.model.geometry import Box
from plotlift.model.outlines import within
from plotlift.model.picture import Picture
from plotlift.model.text import Text, Word
from plotlift.stages.axes.numbers import value_of
from plotlift.stages.series.unframed.cells import Lattice, side_labels
from plotlift.stages.series.unframed.radars import LABEL_SHIFT, Radar
from plotlift.stages.text import Engine, read_alone

MIN_CONTRAST = 50  # levels between text and its ground
MIN_HEIGHT = 0.4  # text heights
NUMBERED = 0.25  # share of the cells with text in them, from which all may have a number
MAX_READS = 400  # for one chart; bounds the time
GREY = 50  # levels of chroma; a series has more
SURE = 0.8


def with_cell_words(lattice: Lattice, picture: Picture, text: Text, engine: Engine) -> Text:
    slots = [*_label_slots(lattice, text, 0), *_label_slots(lattice, text, 1), *_number_slots(lattice, text)]
    read = [_read_slot(box, angle, picture, text.height, engine) for box, angle in slots[:MAX_READS]]
    return _with_words(text, [word for word in read if word])


def _label_slots(lattice: Lattice, text: Text, axis: int) -> Iterator[tuple[Box, float]]:
    """The place and angle of each label of a column (0) or a row (1) that has no word to itself."""
    labels = side_labels(lattice.box, text, axis)
    if not labels or (angle := mode(word.angle for word in labels)) % 90:
        return
    band = reduce(Box.union, (word.box for word in labels)).grown(1)
    for i in range(lattice.rows if axis else lattice.columns):
        cell = lattice.cell(i, i)
        slot = (
            replace(band, top=cell.top, bottom=cell.bottom) if axis else replace(band, left=cell.left, right=cell.right)
        )
        if not _has_own_word(slot, text):
            yield slot, angle


def _number_slots(lattice: Lattice, text: Text) -> Iterator[tuple[Box, float]]:
    words = [word for word in text.words if lattice.box.contains(word.box.centre)]
    inked = sum(word.box.width for word in words) / lattice.cell(0, 0).width
    if max(len(words), inked) < NUMBERED * len(lattice.colours):
        return
    whole = (word for word in words if within(word.box, lattice.cell(*lattice.index(word.box.centre)), 2))
    known = {lattice.index(word.box.centre) for word in whole if value_of(word.text.rstrip("*")) is not None}
    for at in sorted((lattice.colours.keys() | lattice.pale.keys()) - known):
        cell = lattice.cell(*at)
        yield Box(cell.left + 1.5, cell.top + cell.height / 10, cell.right - 1.5, cell.bottom - cell.height / 10), 0


def _has_own_word(slot: Box, text: Text) -> bool:
    return any(slot.shared_area(word.box) > 0.6 * word.box.area for word in text.words)


def _read_slot(box: Box, angle: float, picture: Picture, unit: float, engine: Engine) -> Word | None:
    """Its first line of text."""
    rows, columns = box.slices
    window = picture.pixels[rows, columns]
    if min(window.shape[:2]) < 3:
        return None
    grey = cv2.cvtColor(window, cv2.COLOR_RGB2GRAY).astype(int)
    contrast = np.abs(grey - np.median(np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]])))
    ink = contrast > max(0.4 * contrast.max(), MIN_CONTRAST)
    ink[:, ink.mean(axis=0) > 0.95] = False  # the gap between two cells
    lines = [(start, stop) for start, stop in runs(ink.any(axis=1)) if stop - start > MIN_HEIGHT * unit]
    if not lines:
        return None
    if not angle:
        ink[: lines[0][0]] = ink[lines[0][1] :] = False
    return _read_ink(ink, columns.start, rows.start, angle, picture, engine)


def _read_ink(ink: NDArray[np.bool_], x: int, y: int, angle: float, picture: Picture, engine: Engine) -> Word | None:
    left, top, width, height = cv2.boundingRect(ink.view(np.uint8))
    box = Box(left, top, left + width, top + height)
    word = read_alone(picture, box.moved(x, y), ink[box.slices], angle, engine)
    return word if word and word.confidence > SURE else None


def with_ring_numbers(radar: Radar, picture: Picture, text: Text, engine: Engine) -> Text:
    """A scale's numbers are darker than the grid that crosses them, and greyer than the series."""
    unit = text.height
    rows, columns = Box.around([radar.centre]).grown(radar.rings[-1] + LABEL_SHIFT * unit).slices
    window = picture.pixels[rows, columns]
    paper = median_colour(window[[0, -1]])
    grey = greatest(window) - least(window) < GREY
    contrast = distance_from(window, paper) * grey
    ink = contrast > max(0.5 * contrast.max(), MIN_CONTRAST)
    parts = components(cv2.dilate(ink.view(np.uint8), np.ones((1, round(unit / 2) | 1), np.uint8)))
    _, _, widths, heights, _ = parts.stats.T / unit
    inside = np.hypot(*(parts.centres + (columns.start, rows.start) - radar.centre).T) < radar.rings[-1] + unit
    labels = np.flatnonzero((heights > MIN_HEIGHT) & (heights < 1.5) & (widths < 6) & inside)[:MAX_READS]
    read = (_read_ink((parts.labels == label) & ink, columns.start, rows.start, 0, picture, engine) for label in labels)
    numbers = [word for word in read if word and value_of(word.text) is not None]
    # A letter of a spoke's name may look like a digit.
    wordy = [word.box for word in text.words if sum(map(str.isalpha, word.text)) > 2 and word.confidence > SURE]
    return replace(text, words=(*text.words, *(new for new in numbers if not any(map(new.box.shared_area, wordy)))))


def _with_words(text: Text, words: list[Word]) -> Text:
    """In place of those whose ink they share."""
    kept = (old for old in text.words if not any(old.box.shared_area(new.box) > new.box.area / 2 for new in words))
    return replace(text, words=(*kept, *words))
