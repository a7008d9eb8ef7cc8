"""Smooth lines and labels on a paled copy of a picture."""

import unicodedata
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import ArrayLike

from plotlift.model.axes import Turn
from plotlift.model.geometry import Box, Colour, Point
from plotlift.model.picture import Pixels

PALE = 0.35  # share of the picture's contrast that is left
SHIFT = 4  # fractional bits of the coordinates given to OpenCV
MIN_FONT, MAX_FONT_SHARE = 10, 0.03  # pixels; shares of the picture's longer side
MAX_LABEL = 48  # characters
RECENT_LABELS = 40  # that a new one dodges; older ones belong to other panels
WHITE = (255, 255, 255)
FONT, FONT_WEIGHT = cv2.FontFace("sans"), 450


class Canvas:
    """Takes positions in the straightened picture, and draws on the picture as it lies."""

    def __init__(self, pixels: Pixels, text_height: float, turn: Turn) -> None:
        self.pixels: Pixels = np.asarray(cv2.convertScaleAbs(pixels, alpha=PALE, beta=255 * (1 - PALE)), np.uint8)
        self.font = round(max(min(0.9 * text_height, MAX_FONT_SHARE * max(pixels.shape)), MIN_FONT))
        self.stroke = max(round(self.font / 12), 1)
        self._turn = turn
        self._labels: list[Box] = []

    def line(self, points: ArrayLike, colour: Colour, weight: int = 1) -> None:
        cv2.polylines(
            self.pixels, [self._fixed(points)], False, _ints(colour), weight * self.stroke, cv2.LINE_AA, SHIFT
        )

    def box(self, box: Box, colour: Colour, weight: int = 1) -> None:
        corners = [(box.left, box.top), (box.right, box.top), (box.right, box.bottom), (box.left, box.bottom)]
        self.line([*corners, corners[0]], colour, weight)

    def dots(self, points: Sequence[Point], colour: Colour, hollow: bool = False) -> None:
        radius = max(self.font / 5, 2) * (2 if hollow else 1) * (1 << SHIFT)
        thickness = self.stroke if hollow else cv2.FILLED
        for centre in self._fixed(points).tolist():
            cv2.circle(self.pixels, centre, round(radius), _ints(colour), thickness, cv2.LINE_AA, SHIFT)

    def label(self, text: str, at: Point, colour: Colour, align: Point = (0, 0), dodge: bool = False) -> None:
        """`align` is the share of the label's width and height that lies before `at`."""
        text = _drawable(text)
        width, height = (
            cv2.getTextSize((0, 0), text, (0, 0), FONT, self.font, FONT_WEIGHT)[2] + 4,
            round(1.25 * self.font),
        )
        x, y = self._turn.to_picture(at).tolist()
        rows, columns = self.pixels.shape[:2]
        left = round(max(min(x - align[0] * width, columns - width), 0))
        steps = (0, -1, -2, 1, 2, -3, 3) if dodge else (0,)
        tops = [round(max(min(y + (step - align[1]) * height, rows - height), 0)) for step in steps]
        boxes = [Box(left, top, left + width, top + height) for top in tops]
        box = next((box for box in boxes if not dodge or not self._covers(box)), None) or min(boxes, key=self._covers)
        self._labels.append(box)
        cv2.rectangle(self.pixels, (left, int(box.top), width, height), _ints(colour), cv2.FILLED)
        ink = (0, 0, 0) if 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2] > 150 else WHITE
        cv2.putText(self.pixels, text, (left + 2, round(box.top + 0.92 * self.font)), ink, FONT, self.font, FONT_WEIGHT)

    def _covers(self, box: Box) -> float:
        return sum(box.shared_area(other) for other in self._labels[-RECENT_LABELS:])

    def _fixed(self, points: ArrayLike) -> np.ndarray:
        places = self._turn.to_picture(np.reshape(points, (-1, 2))) - 0.5
        far = 2 * max(self.pixels.shape)
        return np.rint(np.where(np.isnan(places), 0, places).clip(-far, far) * (1 << SHIFT)).astype(np.int32)


def to_png(pixels: Pixels) -> bytes:
    unfiltered = cv2.IMWRITE_PNG_FILTER, cv2.IMWRITE_PNG_FILTER_NONE  # quicker and smaller, for flat colours
    lightly = cv2.IMWRITE_PNG_COMPRESSION, 1  # as quick as OpenCV's own choice of run lengths, at half the size
    return cv2.imencode(".png", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), (*unfiltered, *lightly))[1].tobytes()


def _ints(colour: Colour) -> list[int]:
    return [int(level) for level in colour]


def _drawable(text: str) -> str:
    """OpenCV's font has no Greek, so those letters are spelled out."""
    text = " ".join(unicodedata.normalize("NFKC", text).split())
    text = text if len(text) <= MAX_LABEL else text[: MAX_LABEL - 3] + "..."
    names = ((letter, unicodedata.name(letter, "")) for letter in text if letter.isprintable())
    return "".join(name.split()[-1].lower() if name.startswith("GREEK") else letter for letter, name in names)
