"""How unlike two strokes or two markers are. A cost of about 1 is as far as one style usually strays."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from plotlift.arrays.ranks import median
from plotlift.stages.series.pixels import channels
from plotlift.stages.series.pixels.ink import Floats

COLOUR_STRAY = 0.11  # in RGB from 0 to 1
DEPTH_WEIGHT = 0.5  # a thin stroke's depth of colour is less sure than its hue
WIDTH_STRAY = 0.6  # in the logarithm
SIZE_STRAY = 0.35  # in the logarithm
DASH_COST, SHAPE_COST, HOLLOW_COST = 2.0, 2.5, 2.0  # of a sure mismatch
STAMP_COST, STAMP_NOISE = 5.0, 0.12  # for the root mean square difference of two stamps, beyond its usual
# Rows and columns as in channels.DASHES: broken lines are mistaken for each other more than for solid ones.
DASH_UNLIKENESS = np.array([[0, 1, 1, 1], [1, 0, 0.7, 0.5], [1, 0.7, 0, 0.6], [1, 0.5, 0.6, 0]], np.float32)
PROBABILITIES = np.r_[channels.LINE_DASH, channels.MARKER_HOLLOW, channels.MARKER_SHAPE]


def dot(first: Floats, second: Floats) -> Floats:
    return np.asarray(np.einsum("...i,...i", first, second))


def colour_cost(first: Floats, second: Floats) -> Floats:
    (r, g, b), (other_r, other_g, other_b) = _channels(first), _channels(second)
    red, green, blue = r - other_r, g - other_g, b - other_b
    red_depth, green_depth, blue_depth = 2.02 - r - other_r, 2.02 - g - other_g, 2.02 - b - other_b
    depth = red_depth**2 + green_depth**2 + blue_depth**2
    along = (red * red_depth + green * green_depth + blue * blue_depth) ** 2 / (depth + 1e-12)
    return np.asarray((red**2 + green**2 + blue**2 - (1 - DEPTH_WEIGHT**2) * along) ** 0.5 / COLOUR_STRAY)


def _channels(colours: Floats) -> Sequence[Any]:
    """Those of one colour are plain numbers, whose arithmetic is far quicker."""
    return colours.tolist() if colours.ndim == 1 else [colours[..., channel] for channel in range(3)]


def line_colour_cost(first: Floats, second: Floats) -> Floats:
    return colour_cost(first[..., channels.LINE_COLOUR], second[..., channels.LINE_COLOUR])


def pen_cost(first: Floats, second: Floats) -> Floats:
    """Of dash and width."""
    apart = first[..., channels.LINE_DASH] - second[..., channels.LINE_DASH]
    dash = -0.5 * dot(apart @ DASH_UNLIKENESS, apart)
    width = np.abs(first[..., channels.LINE_WIDTH] - second[..., channels.LINE_WIDTH]) / WIDTH_STRAY
    return DASH_COST * np.sqrt(np.maximum(dash, 0)) + np.minimum(width, 1)


def line_cost(first: Floats, second: Floats) -> Floats:
    return line_colour_cost(first, second) + pen_cost(first, second)


def marker_colour_cost(first: Floats, second: Floats) -> Floats:
    face, edge = (colour_cost(first[..., at], second[..., at]) for at in (channels.MARKER_FACE, channels.MARKER_EDGE))
    return 0.8 * face + 0.2 * edge


def form_cost(first: Floats, second: Floats) -> Floats:
    """Of a marker's shape and filling."""
    shared = np.sqrt(first[..., channels.MARKER_SHAPE] * second[..., channels.MARKER_SHAPE]).sum(-1)
    hollow = np.abs(first[..., channels.MARKER_HOLLOW] - second[..., channels.MARKER_HOLLOW])
    a, b = first[..., channels.MARKER_STAMP], second[..., channels.MARKER_STAMP]
    stamp = np.sqrt(np.maximum(dot(a, a) + dot(b, b) - 2 * dot(a, b), 0) / a.shape[-1])
    return (
        SHAPE_COST * np.sqrt(np.maximum(1 - shared, 0))
        + HOLLOW_COST * hollow
        + STAMP_COST * np.maximum(stamp - STAMP_NOISE, 0)
    )


def size_cost(first: Floats, second: Floats) -> Floats:
    return np.abs(first[..., channels.MARKER_SIZE] - second[..., channels.MARKER_SIZE]) / SIZE_STRAY


def marker_cost(first: Floats, second: Floats) -> Floats:
    return marker_colour_cost(first, second) + form_cost(first, second) + np.minimum(size_cost(first, second), 1.5)


def typical(traits: Floats) -> Floats:
    """One row of traits for many: medians, but means of the probabilities."""
    middle, odds = median(traits, axis=0), PROBABILITIES[traits.shape[1] > PROBABILITIES]
    middle[odds] = traits[:, odds].mean(axis=0)
    return np.asarray(middle)


def marker_size(traits: Floats) -> float:
    return float(np.exp(traits[channels.MARKER_SIZE]))


def line_width(traits: Floats) -> float:
    return float(np.exp(traits[channels.LINE_WIDTH]))


def marker_name(traits: Floats) -> str:
    shape = channels.SHAPES[int(traits[channels.MARKER_SHAPE].argmax())]
    return f"hollow {shape}" if traits[channels.MARKER_HOLLOW] > 0.5 else shape


def dash_name(traits: Floats) -> str:
    return channels.DASHES[int(traits[channels.LINE_DASH].argmax())]
