"""Sums and extremes over the three channels of a last axis, along which NumPy's own reductions are slow."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray


def greatest(colours: NDArray[Any]) -> Any:
    return np.maximum(np.maximum(colours[..., 0], colours[..., 1]), colours[..., 2])


def least(colours: NDArray[Any]) -> Any:
    return np.minimum(np.minimum(colours[..., 0], colours[..., 1]), colours[..., 2])


def total(colours: NDArray[Any]) -> Any:
    """In the type of `colours`, which must hold it."""
    return colours[..., 0] + colours[..., 1] + colours[..., 2]


def difference(pixels: NDArray[Any], others: NDArray[Any]) -> NDArray[np.uint8]:
    """Between two 8-bit pictures of one size, in each pixel's furthest channel."""
    first, second, third = cv2.split(cv2.absdiff(pixels, others))
    return np.asarray(cv2.max(first, cv2.max(second, third)), np.uint8)


def distance_from(pixels: NDArray[Any], colour: ArrayLike) -> NDArray[np.uint8]:
    """Of each pixel of an 8-bit picture from one colour, in its furthest channel."""
    return difference(pixels, np.append(np.asarray(colour, float), 0.0))


def counts(flags: NDArray[Any], axis: int) -> NDArray[np.int32]:
    """How many are set in each column (axis 0) or row (axis 1) of a plane of flags, which is not empty."""
    return np.asarray(cv2.reduce(flags.view(np.uint8), axis, cv2.REDUCE_SUM, dtype=cv2.CV_32S), np.int32).ravel()
