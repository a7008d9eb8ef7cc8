"""What the axes stage knows about a picture, arranged so that one code serves both axes."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.planes import transposed
from plotlift.arrays.ranks import median, percentile
from plotlift.model.geometry import Box
from plotlift.model.hints import Direction
from plotlift.model.picture import Picture
from plotlift.model.text import Text, Word
from plotlift.stages.axes.frames import find_frames
from plotlift.stages.axes.rules import Grey, Rule, find_rules
from plotlift.stages.layout.areas import area_chance, marked_areas
from plotlift.stages.layout.maps import LayoutMaps, maps_of

TICK = 0.35  # chance
INKED = 25  # grey levels from the paper
SURE_TEXT = 0.85  # confidence; a large word read less surely may be a heap of markers on a line
DARK_THEME = 100  # grey level of the paper

Span = tuple[float, float]
OTHER: dict[Direction, Direction] = {"x": "y", "y": "x"}
RISING: dict[Direction, int] = {"x": 1, "y": -1}  # the way that values usually grow, in pixels
OUTWARD: dict[Direction, int] = {"x": 1, "y": -1}  # the side of its axis on which a label usually lies


def along(box: Box, direction: Direction) -> Span:
    return (box.left, box.right) if direction == "x" else (box.top, box.bottom)


def across(box: Box, direction: Direction) -> Span:
    return (box.top, box.bottom) if direction == "x" else (box.left, box.right)


def middle(span: Span) -> float:
    return (span[0] + span[1]) / 2


def end(span: Span, side: int) -> float:
    return span[side > 0]


def overlap(a: Span, b: Span) -> float:
    """Negative by the gap between spans that do not meet."""
    return min(a[1], b[1]) - max(a[0], b[0])


def distance(place: float, span: Span) -> float:
    return max(span[0] - place, place - span[1], 0.0)


def box_of(direction: Direction, lengthwise: Span, crosswise: Span) -> Box:
    (left, right), (top, bottom) = (lengthwise, crosswise) if direction == "x" else (crosswise, lengthwise)
    return Box(left, top, right, bottom)


@dataclass(frozen=True, slots=True, eq=False)
class Sheet:
    picture: Picture
    words: tuple[Word, ...]
    height: float  # of the text
    grey: Grey  # dark on light
    lettered: NDArray[np.bool_]  # the boxes of level and plumb words
    drawn: NDArray[np.bool_]  # ink outside them
    rules: dict[Direction, list[Rule]]  # by the way that they run
    frames: list[Box]
    maps: LayoutMaps
    marked: dict[Box, float]  # the plot areas of the maps, each with its chance

    def are_ticks(self, words: Sequence[Word], direction: Direction) -> bool:
        """Whether the layout network takes words for the labels of an axis that runs this way."""
        return sum(self.maps.in_middle(direction, word.box) for word in words) > TICK * len(words)

    def lengthwise(self, image: NDArray, direction: Direction) -> NDArray:
        """A view of an image whose first index runs in the direction."""
        return image.T if direction == "x" else image


def make_sheet(picture: Picture, text: Text) -> Sheet:
    grey = np.asarray(cv2.cvtColor(picture.pixels, cv2.COLOR_RGB2GRAY), np.uint8)
    if median(grey[::4, ::4]) < DARK_THEME:
        grey = 255 - grey
    rim = np.concatenate([grey[[0, -1]].ravel(), grey[:, [0, -1]].ravel(), grey[::16, ::16].ravel()])
    paper = float(percentile(rim, 80).round())
    lettered = np.zeros(grey.shape, bool)
    for word in text.words:
        if word.angle % 90 == 0 and (word.confidence > SURE_TEXT or word.height < text.height * 1.3):
            lettered[word.box.grown(1).slices] = True
    rules: dict[Direction, list[Rule]] = {
        "x": find_rules(grey, lettered, paper, text.height),
        "y": find_rules(transposed(grey), transposed(lettered), paper, text.height),
    }
    frames = find_frames(rules["x"], rules["y"], grey, lettered, text.height)
    drawn, maps = (grey < max(int(paper) - INKED, 0)) & ~lettered, maps_of(picture, text.height)
    marked = {box: area_chance(maps, box) for box in marked_areas(maps)}
    return Sheet(picture, text.words, text.height, grey, lettered, drawn, rules, frames, maps, marked)
