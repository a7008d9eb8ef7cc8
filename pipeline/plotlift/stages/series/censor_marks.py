"""Censor marks in pixels. A network draws their density along a curve, so marks that merge are counted too."""

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit

from plotlift.arrays.runs import runs
from plotlift.model.geometry import Box
from plotlift.model.outlines import Points
from plotlift.model.picture import Pixels
from plotlift.model.series import Annotation, Series
from plotlift.networks import open_network
from plotlift.stages.series.prompted.prompts import resized
from plotlift.stages.series.prompted.zoom import MARGIN, is_dark, working_zoom

CELL = 2  # pixels along each side of a cell of the density
FAINT = 0.03  # marks in a column of cells, from which it is part of a cluster
ONE = 0.45  # marks in a cluster that has any
FEW, MOST_FOR_ONE = 4, 1.9  # clusters that show what one mark sums to; and marks, from which they are crowds
SHIFT = 4  # bits of a pixel in OpenCV's coordinates


def planes_of(pixels: Pixels, curve: Points, colour: ArrayLike) -> NDArray[np.float32]:
    """What the network is shown: the ink, how it differs from the curve's colour, and the curve's course."""
    course = np.zeros(pixels.shape[:2], np.uint8)
    cv2.polylines(course, [np.rint((curve - 0.5) * 2**SHIFT).astype(np.int32)], False, (255,), 2, cv2.LINE_AA, SHIFT)
    planes = np.dstack([255 - pixels, np.abs(pixels - np.asarray(colour, np.float32)), course])
    return np.asarray(planes.transpose(2, 0, 1) / 255, np.float32)


def find_censor_marks(arm: Series, pixels: Pixels, area: Box, text_height: float) -> list[Annotation]:
    curve = np.array([(mark.x, mark.y) for mark in arm.marks])
    rows, columns = Box.around(curve.tolist()).grown(MARGIN * text_height).slices
    part, colour = pixels[rows, columns], np.array(arm.style.colour)
    if is_dark(pixels, area):
        part, colour = 255 - part, 255 - colour
    width, height = (np.ceil(np.multiply(part.shape[1::-1], working_zoom(area, text_height) / CELL)) * CELL).tolist()
    origin, zoom = np.array([columns.start, rows.start]), np.divide((width, height), part.shape[1::-1])
    planes = planes_of(resized(part, (int(width), int(height))), (curve - origin) * zoom, colour)
    density = expit(open_network("censor-marks").run(planes[None])[0][0, 0]).sum(0)
    clusters = runs(density > FAINT)
    density = density / _one_mark([density[first:last].sum() for first, last in clusters])
    places = [first + place for first, last in clusters for place in _places(density[first:last])]
    x = (np.array(places) * CELL / zoom[0] + origin[0]).clip(curve[:, 0].min(), curve[:, 0].max())
    return [
        Annotation("censored", "", place) for place in zip(x.tolist(), np.interp(x, *curve.T).tolist(), strict=True)
    ]


def _one_mark(sums: list[float]) -> float:
    """What a lone mark sums to. A large symbol counts for more than 1, as it might be several on each other."""
    sums = [each for each in sums if each > ONE]
    lone = float(np.percentile(sums, 20)) if len(sums) >= FEW else 1
    return lone if 1 < lone < MOST_FOR_ONE else 1


def _places(density: NDArray[np.float32]) -> list[float]:
    """As many as a cluster sums to, each in the middle of its share."""
    before = np.append(0, density.cumsum())
    count = int(before[-1] + 1 - ONE)
    return list(np.interp((np.arange(count) + 0.5) * before[-1] / max(count, 1), before, np.arange(len(before))))
