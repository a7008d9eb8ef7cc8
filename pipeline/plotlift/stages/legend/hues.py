"""Whether a plot area holds the colours of a legend. Hue is compared, as thin lines come out paler than samples."""

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.model.geometry import Box
from plotlift.model.legend import Legend
from plotlift.model.picture import Pixels

BINS = 36  # round the circle of hues
COLOURED = 40  # levels of chroma
LEAST_INK = 0.25  # square text heights of a hue; less is a fringe
GREY = 0.5  # what a black or grey sample counts for: every plot has such ink


def hue_counts(pixels: Pixels, box: Box) -> NDArray[np.intp]:
    """How many coloured pixels lie in each bin or beside it."""
    patch = pixels[box.slices]
    if not patch.size:
        return np.zeros(BINS, np.intp)
    hue, saturation, value = cv2.split(cv2.cvtColor(patch, cv2.COLOR_RGB2HSV_FULL))
    coloured = cv2.multiply(saturation, value, scale=1 / 255) > COLOURED
    counts = np.bincount(hue[coloured].astype(np.intp) * BINS // 256, minlength=BINS)
    return np.asarray(counts + np.roll(counts, 1) + np.roll(counts, -1))


def share_shown(pixels: Pixels, legend: Legend, counts: NDArray[np.intp], unit: float) -> float:
    """The share of a legend's samples whose hue is among a plot area's `counts`."""
    samples = [hue_counts(pixels, entry.sample or entry.text_box) for entry in legend.entries]
    shown = [float(counts[own.argmax()] > LEAST_INK * unit**2) if own.max() > unit / 2 else GREY for own in samples]
    return float(np.mean(shown))
