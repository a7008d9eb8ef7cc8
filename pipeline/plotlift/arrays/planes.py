"""Quick forms of small operations on pictures, where NumPy's own are slow, as along a last axis of three channels."""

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


def held(places: NDArray[np.number], count: int) -> NDArray[np.intp]:
    """As indices into `count` items; those beyond an end stay at it."""
    return np.minimum(np.maximum(places.astype(np.intp, copy=False), 0), count - 1)


def transposed(plane: NDArray[Any]) -> NDArray[Any]:
    """A copy, with rows for columns."""
    return np.asarray(cv2.transpose(plane.view(np.uint8) if plane.dtype == bool else plane)).view(plane.dtype)


def counts(flags: NDArray[Any], axis: int) -> NDArray[np.int32]:
    """How many are set in each column (axis 0) or row (axis 1) of a plane of flags, which is not empty."""
    return np.asarray(cv2.reduce(flags.view(np.uint8), axis, cv2.REDUCE_SUM, dtype=cv2.CV_32S), np.int32).ravel()


def sample(picture: NDArray[Any], x: NDArray[Any], y: NDArray[Any]) -> NDArray[np.float32]:
    """The picture between its pixels, at two planes of positions."""
    across, down = ((each - 0.5).astype(np.float32) for each in (x, y))
    return np.asarray(cv2.remap(picture, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE), np.float32)
