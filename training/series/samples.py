"""Legend samples that show only a series' colour, as many authors draw them: a stroke, a swatch or a dot."""

import cv2
import numpy as np
from numpy.random import Generator

from plotlift.model.geometry import Box
from plotlift.model.picture import Pixels
from plotlift.stages.series.prompted.channels import SAMPLE_PATCH
from plotlift.stages.series.prompted.prompts import resized
from training.series.panels import Drawn

APART = 45  # levels in some channel, by which a colour alone tells a series from the others and from white
FINE = 4  # samples are drawn so many times as large, and shrunk


def main_colour(series: Drawn) -> list[int]:
    """Its fill; or, for markers with none and for lines, its edge or stroke."""
    painted = (
        colour for colour in np.reshape(series.colour, (-1, 3)).tolist()[::-1] if len(series.bars) or min(colour) < 255
    )
    return next(painted, [255] * 3)


def colours_tell(series: list[Drawn]) -> bool:
    colours = np.array([(255, 255, 255), *map(main_colour, series)])
    return bool((np.abs(colours[:, None] - colours).max(2) < APART).sum() == len(colours))


def plain_samples(rng: Generator, series: list[Drawn]) -> list[tuple[Pixels, Box]]:
    """As `cut_sample` gives them, all in one form."""
    form, is_outlined = rng.choice(["stroke", "swatch", "dot"], p=[0.45, 0.4, 0.15]), rng.random() < 0.4
    sizes = {"stroke": ((14, 1.5), (40, 4)), "swatch": ((8, 7), (26, 14)), "dot": ((6, 6), (13, 13))}
    size = rng.uniform(*sizes[form])
    half, middle = (size[[0, 0]] if form == "dot" else size) / 2, np.divide(SAMPLE_PATCH, 2)
    box = Box(*(middle - half), *(middle + half))
    centre, low, high = ((FINE * at).astype(int).tolist() for at in (middle, middle - half, middle + half))
    samples = []
    for each in series:
        patch = np.full((SAMPLE_PATCH[1] * FINE, SAMPLE_PATCH[0] * FINE, 3), 255, np.uint8)
        if form == "dot":
            cv2.circle(patch, centre, round(half[0] * FINE), main_colour(each), cv2.FILLED)
        else:
            cv2.rectangle(patch, low, high, main_colour(each), cv2.FILLED)
        if form == "swatch" and is_outlined:
            cv2.rectangle(patch, low, high, (0, 0, 0), FINE)
        samples.append((resized(patch, SAMPLE_PATCH), box.grown(1)))
    return samples
