"""Hues, as unit vectors of ink. Antialiasing pales a thin line, but keeps its hue."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist

from plotlift.model.picture import Pixels

Floats = NDArray[np.floating]

ALIKE, APART = 0.07, 0.22  # between two hues: of one line, and of two series
INKED = 90  # levels from white; the hue of paler ink is mostly noise
SAMPLES = 300
CELL = np.array(list(np.ndindex(2, 2))) - 0.5


def ink_at(pixels: Pixels, places: Floats) -> Floats:
    """Of the darkest of the four pixels around each place."""
    x, y = (places[:, None] + CELL).astype(int).clip(0, np.subtract(pixels.shape[1::-1], 1)).transpose(2, 0, 1)
    ink = 255.0 - pixels[y, x]
    return np.asarray(ink[np.arange(len(ink)), ink.sum(axis=2).argmax(axis=1)])


def hue_of(ink: ArrayLike) -> Floats:
    tinted = np.add(ink, 1.0)
    return np.asarray(tinted / np.linalg.norm(tinted, axis=-1, keepdims=True))


def are_usual(hues: Floats) -> NDArray[np.bool_]:
    """Which have the commonest one."""
    is_alike = cdist(hues[:: 1 + len(hues) // SAMPLES], hues) < ALIKE
    return np.asarray(is_alike[is_alike.sum(axis=1).argmax()])


def usual_hue(hues: Floats) -> Floats:
    return np.asarray(hues[are_usual(hues)].mean(axis=0))


def shows_hue(ink: Floats, hue: Floats) -> NDArray[np.bool_]:
    is_near = np.linalg.norm(hue_of(ink) - hue, axis=1) < (ALIKE + APART) / 2
    return np.asarray(is_near & (np.linalg.norm(ink, axis=1) > INKED / 2))
