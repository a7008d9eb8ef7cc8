"""The colours of the samples in the legend of a chart that has no axes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from plotlift.arrays.planes import distance_from
from plotlift.arrays.ranks import median_colour
from plotlift.arrays.runs import runs
from plotlift.model.geometry import Box, Colour
from plotlift.model.legend import Entry
from plotlift.model.picture import Pixels

RIM = 0.2  # of a swatch's shorter side, which its outline may take


@dataclass(frozen=True, slots=True)
class Sample:
    name: str
    name_box: Box
    box: Box
    fill: Colour  # at its middle
    stroke: Colour  # of the strongest ink in most of its columns
    inked: float  # the share of its length, less than 1 for dashes


def sample_of(entry: Entry, box: Box, pixels: Pixels) -> Sample:
    own = pixels[box.slices]
    ink = distance_from(own, median_colour(pixels[entry.text_box.grown(2).slices]))
    strongest = ink.max(axis=0)
    is_inked = strongest >= strongest.max() / 3
    pieces = runs(is_inked)
    inked = sum(stop - start for start, stop in pieces) / (pieces[-1][1] - pieces[0][0])
    fill = pixels[box.grown(-RIM * min(box.width, box.height)).slices]
    stroke = own[ink.argmax(axis=0), np.arange(len(strongest))][is_inked]
    return Sample(entry.name, entry.text_box, box, colour_of(fill), colour_of(stroke), inked)


def colour_of(pixels: NDArray[np.generic]) -> Colour:
    red, green, blue = (round(level) for level in median_colour(pixels))
    return red, green, blue


def pair_up(gaps: NDArray[np.float64], reach: float) -> dict[int, int]:
    """A column for each row that has one within reach, no column twice, with the least sum of gaps."""
    rows, columns = linear_sum_assignment(np.minimum(gaps, reach))
    return {int(i): int(k) for i, k in zip(rows, columns, strict=True) if gaps[i, k] < reach}
