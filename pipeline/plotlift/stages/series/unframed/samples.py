"""The legend of a chart that has no axes: words with a coloured sample before them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from plotlift.arrays.planes import distance_from
from plotlift.arrays.ranks import median_colour
from plotlift.arrays.runs import runs
from plotlift.model.geometry import Box, Colour
from plotlift.model.picture import Pixels
from plotlift.model.text import Word

# In text heights.
WIDTHS = 0.45, 6.0
NAME_GAP = 2.0  # from a sample to its name
DASH_GAP = 0.6
ABOVE = 1.1  # from a name's middle; a thin stroke that goes on this far is the legend's frame

INKED = 25  # levels from the paper
BULLETS = "●■◆•○□▪"  # samples that OCR has read as text


@dataclass(frozen=True, slots=True)
class Sample:
    name: Word
    box: Box
    fill: Colour  # at its middle
    stroke: Colour  # of its strongest ink
    is_dashed: bool


def find_samples(pixels: Pixels, words: Sequence[Word], unit: float) -> list[Sample]:
    names = [name for word in words if not word.angle for name in _split_at_bullets(word)]
    return [sample for name in names if (sample := _sample_before(name, pixels, names, unit))]


def _split_at_bullets(word: Word) -> Iterator[Word]:
    starts = [i for i, part in enumerate(word.parts) if i and part.text[0] in BULLETS]
    for first, stop in zip([0, *starts], [*starts, None], strict=True):
        parts = word.parts[first:stop] if starts else (word,)
        text, box = " ".join(part.text for part in parts), parts[0].box.union(parts[-1].box)
        if text[:1] in BULLETS:
            text, box = text[1:].strip(), replace(box, left=min(box.left + word.height, box.right))
        if text:
            yield replace(word, text=text, box=box)


def _sample_before(name: Word, pixels: Pixels, words: Sequence[Word], unit: float) -> Sample | None:
    unit, (_, y), right = max(unit, name.height), name.box.centre, name.box.left - 1
    before = (word.box.right + 1 for word in words if word.box.top < y < word.box.bottom and word.box.right < right)
    left = max([right - (WIDTHS[1] + NAME_GAP) * unit, *before])
    rows, columns = Box(left, y - ABOVE * unit, right, y + ABOVE * unit).slices
    window = pixels[rows, columns]
    if min(window.shape[:2]) < 4:
        return None
    paper = median_colour(pixels[name.box.grown(unit / 3).slices][::2, ::2])
    strength = distance_from(window, paper)
    band = slice(len(window) // 4, len(window) - len(window) // 4)
    inked = strength > INKED
    is_frame = np.maximum(inked[band.start // 2 :].min(axis=0), inked[: -band.start // 2].min(axis=0))
    spans = [(a, b) for a, b in runs(inked[band].max(axis=0)) if b - a > unit / 3 or not is_frame[a:b].any()]
    pieces = spans[-1:]
    for start, stop in spans[-2::-1]:
        if pieces[0][0] - stop < DASH_GAP * unit and pieces[-1][1] - start < WIDTHS[1] * unit:
            pieces.insert(0, (start, stop))
    if not pieces:
        return None
    start, stop = pieces[0][0], pieces[-1][1]
    if not WIDTHS[0] < (stop - start) / unit < WIDTHS[1] or window.shape[1] - stop > NAME_GAP * unit:
        return None
    own, ink = window[band, start:stop], strength[band, start:stop]
    filled = np.flatnonzero((ink > INKED).any(axis=1))
    fill = own[(filled[0] + filled[-1]) // 2, (stop - start) // 3 : stop - start - (stop - start) // 3]
    stroke = own[ink >= np.percentile(ink.max(axis=0), 75)]
    box = Box(columns.start + start, y - unit / 2, columns.start + stop, y + unit / 2)
    return Sample(name, box, colour_of(fill), colour_of(stroke), len(pieces) > 1)


def colour_of(pixels: NDArray[np.generic]) -> Colour:
    red, green, blue = (round(level) for level in median_colour(pixels))
    return red, green, blue


def pair_up(gaps: NDArray[np.float64], reach: float) -> dict[int, int]:
    """A column for each row that has one within reach, no column twice, with the least sum of gaps."""
    rows, columns = linear_sum_assignment(np.minimum(gaps, reach))
    return {int(i): int(k) for i, k in zip(rows, columns, strict=True) if gaps[i, k] < reach}
