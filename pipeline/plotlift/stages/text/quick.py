"""A small recogniser for plain print. It answers only where it is sure, which is for most of a chart's text."""

import re
import string

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.networks import open_network
from plotlift.stages.text.engine import Ink, Line

BLANK = "\0"  # between characters
OTHER = "\1"  # a character outside the alphabet, or text that is not upright
MARKS = "\2"  # markers, lines and error bars
ALPHABET = BLANK + OTHER + MARKS + string.printable[:95] + "°±×·≤≥αβγδεηθκλμνπρστφχψωΔΩ⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"
ROWS, INK_ROWS, MARGIN = 24, 20, 6  # pixels
STRIDE = 4  # input columns for each output step
MAX_LENGTH = 60  # of the ink's height; a longer crop is a rule, or a line of prose
SURE = 0.98  # chance that the whole text is right
# It is too sure of these: rare signs, and short texts that a marker or a scrap of other ink can resemble.
RARE_SIGNS = frozenset("·`'\"|\\_~^{};!?")
PLAIN = re.compile(r".{3,}|[23457]|(?!00|88)-?\d\d|-\d|\d[%kKMBT]")


def sheet_of(crop: Ink) -> tuple[Ink, int]:
    """What the network is shown, and how many columns of it the crop takes."""
    width = max(round(crop.shape[1] * INK_ROWS / crop.shape[0]), 1)
    sheet = np.zeros((ROWS, -(-(width + 2 * MARGIN) // STRIDE) * STRIDE), np.float32)
    top = (ROWS - INK_ROWS) // 2
    sheet[top : top + INK_ROWS, MARGIN : MARGIN + width] = cv2.resize(crop, (width, INK_ROWS))
    return sheet, width


def read_if_sure(crop: Ink) -> Line | None:
    if crop.shape[1] > MAX_LENGTH * crop.shape[0]:
        return None
    sheet, width = sheet_of(crop)
    chances = open_network("text").run(sheet[None, None])[0][0]
    best = chances.argmax(axis=1)
    steps = peaks(best, chances.max(axis=1))
    text = "".join(ALPHABET[index] for index in best[steps])
    if not text or OTHER in text or (chance := chance_of(best[steps], chances)) < SURE:
        return None
    if text == MARKS:
        return Line("", (), 0.0)
    if MARKS in text or RARE_SIGNS & set(text) or not PLAIN.fullmatch(text):
        return None
    places = tuple(((step + 0.5) * STRIDE - MARGIN) / width for step in steps)
    return Line(text, places, min(chance, 1.0) ** (1 / len(text)))


def peaks(path: NDArray[np.intp], strength: NDArray[np.float32]) -> list[int]:
    """The strongest step of each run of one character."""
    edges = [0, *(np.flatnonzero(np.diff(path)) + 1).tolist(), len(path)]
    return [a + int(strength[a:b].argmax()) for a, b in zip(edges, edges[1:], strict=False) if path[a]]


def chance_of(letters: NDArray[np.intp], chances: NDArray[np.float32]) -> float:
    """Summed over all ways to spread the letters over the steps: the forward pass of CTC."""
    states = np.zeros(2 * len(letters) + 1, np.intp)  # the letters, with blanks around them
    states[1::2] = letters
    may_skip = states != np.concatenate([(0, 0), states[:-2]])
    reached = np.zeros(len(states) + 2)
    reached[2] = 1
    for step in chances[:, states]:
        reached[2:] = step * (reached[2:] + reached[1:-1] + may_skip * reached[:-2])
    return float(reached[-2:].sum())
