"""Stretches of generated survival curves, each with a course as rough as a traced one, and the density of its marks."""

import json
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d

from plotlift.model.geometry import Box
from plotlift.model.picture import Pixels
from plotlift.stages.series.censor_marks import CELL, planes_of
from plotlift.stages.series.prompted.prompts import resized
from plotlift.stages.series.prompted.zoom import is_dark, working_zoom
from training.series.panels import Floats

SIZE = np.array([80, 48])  # pixels across and down
BLUR = 0.6  # cells, of a mark's density
AT_MARK = 0.3  # of the examples; the others lie anywhere along their curve


@dataclass(frozen=True, eq=False)
class Arm:
    pixels: Pixels
    zoom: float
    curve: Floats  # a place for each pixel of its length
    colour: Floats
    marks: Floats


def load_arms(figure: Path) -> list[Arm]:
    truth = json.loads(figure.read_bytes())
    picture = next(filter(Path.exists, map(figure.with_suffix, (".png", ".jpg"))))
    pixels, arms = cv2.imread(str(picture), cv2.IMREAD_COLOR_RGB), []
    for panel in truth["panels"]:
        area = Box(*panel["area"])
        shown, paper = (255 - pixels, 255) if is_dark(pixels, area) else (pixels, 0)
        for drawn in (series["drawn"] for series in panel["series"]):
            corners = np.vstack(drawn["line"])
            reach = np.append(0, np.abs(np.diff(corners, axis=0)).sum(1).cumsum())
            curve = np.column_stack([np.interp(np.arange(reach[-1] + 1), reach, side) for side in corners.T])
            colour = np.abs(paper - np.array(list(bytes.fromhex(drawn["style"]["colour"][1:7])), float))
            marks = np.reshape(drawn.get("censored", []), (-1, 2))
            arms.append(Arm(shown, working_zoom(area, truth["text_height"]), curve, colour, marks))
    return arms


def draw_example(rng: Generator, arm: Arm) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    places = arm.marks if len(arm.marks) and rng.random() < AT_MARK else arm.curve
    size = np.minimum(np.rint(SIZE / arm.zoom * np.exp(rng.normal(0, 0.15))), arm.pixels.shape[1::-1]).astype(int)
    corner = places[rng.integers(len(places))] - size * rng.uniform(0.25, 0.75, 2)
    left, top = corner = corner.clip(0, arm.pixels.shape[1::-1] - size).astype(int)
    pixels = resized(np.ascontiguousarray(arm.pixels[top : top + size[1], left : left + size[0]]), tuple(SIZE.tolist()))
    curve, marks = ((each - corner) * SIZE / size for each in (_traced(rng, arm.curve), arm.marks))
    order, paleness = rng.permutation(3), rng.choice([0, rng.uniform(0, 0.3)])
    colour = (arm.colour + paleness * (255 - arm.colour) + rng.normal(0, 6, 3)).clip(0, 255)
    across, down = (
        np.exp(-(((np.arange(side // CELL) + 0.5 - at[:, None] / CELL) / BLUR) ** 2) / 2) / BLUR / (2 * np.pi) ** 0.5
        for side, at in zip(SIZE, marks.T, strict=True)
    )
    return planes_of(pixels[..., order], curve, colour[order]), (down.T @ across).clip(max=1).astype(np.float32)


def _traced(rng: Generator, curve: Floats) -> Floats:
    """A trace cuts corners, wobbles, and may stop short."""
    wobble = gaussian_filter1d(rng.normal(0, rng.uniform(0, 2), curve.shape), 4, axis=0)
    rough = gaussian_filter1d(curve, rng.uniform(0.3, 3), axis=0, mode="nearest") + wobble
    return rough[: max(len(rough) - rng.integers(4), 2)]
