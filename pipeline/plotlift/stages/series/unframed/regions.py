"""A reduced copy of a picture with its regions of flat colour, in which pies and heat maps are quickly found."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.planes import greatest
from plotlift.arrays.ranks import median_colour
from plotlift.model.geometry import Box
from plotlift.model.picture import Pixels
from plotlift.model.text import Text

TEXT_HEIGHT = 7.0  # pixels that the text is reduced to, or a little more
EDGE = 7  # levels within three pixels; less is JPEG noise


@dataclass(frozen=True, slots=True, eq=False)
class Reduced:
    pixels: Pixels
    step: int  # pixels of the picture to one of these
    unit: float  # the text height, in these pixels
    paper: NDArray[np.float64]
    outlines: tuple[NDArray[np.int32], ...]  # of each flat region and each hole in one, if larger than a letter


def reduce_picture(pixels: Pixels, text: Text) -> Reduced:
    rows, columns = pixels.shape[:2]
    step = int(np.clip(text.height / TEXT_HEIGHT, 1, min(rows, columns)))
    whole = pixels[: rows - rows % step, : columns - columns % step]
    small = np.asarray(cv2.resize(whole, (columns // step, rows // step), interpolation=cv2.INTER_AREA), np.uint8)
    bare = small.copy()
    for word in text.words:  # a cell's number would cut it in two, so the row above each word is drawn over it
        down, across = shrunk(word.box, step).grown(1).slices
        bare[down, across] = bare[max(down.start - 1, 0), across]
    edges = cv2.morphologyEx(cv2.medianBlur(bare, 3), cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    outlines, _ = cv2.findContours((greatest(edges) < EDGE).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    unit = text.height / step
    paper = median_colour(np.concatenate([small[0], small[-1], small[:, 0], small[:, -1]]))
    large = tuple(np.asarray(each[:, 0], np.int32) for each in outlines if len(each) > 2.5 * unit)
    return Reduced(small, step, unit, paper, large)


def shrunk(box: Box, step: int) -> Box:
    return Box(box.left / step, box.top / step, box.right / step, box.bottom / step)
