"""One figure as it was loaded."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box, Colour
from plotlift.model.reading import Reading
from plotlift.model.text import Word

Pixels = NDArray[np.uint8]  # rows, columns, RGB
UNNAMED = "\N{REPLACEMENT CHARACTER}"
RULINGS = 16  # a path's texture modulo this tells which ways the lines of its pattern run


@dataclass(frozen=True, slots=True, eq=False)
class Path:
    """One painted shape of a vector file, in picture pixels, with its curves flattened."""

    pieces: tuple[NDArray[np.float64], ...]  # (n, 2) vertices each; a closed piece ends on its first
    box: Box
    stroke: Colour | None = None
    fill: Colour | None = None
    stroke_opacity: float = 1.0
    fill_opacity: float = 1.0
    width: float = 0.0
    dash: tuple[float, ...] = ()
    clip: Box | None = None
    curved: bool = False  # some vertices come from flattening a curve
    round_ends: bool = False
    texture: int = 0  # tells one pattern or gradient from another; 0 for a plain fill. `fill` is its usual colour


@dataclass(frozen=True, slots=True, eq=False)
class Picture:
    pixels: Pixels
    words: tuple[Word, ...] = ()  # a vector file's own text
    paths: tuple[Path, ...] = ()  # in drawing order; empty where only pixels count
    page: int | None = None
    label: str = ""  # tells the pictures of one file apart: "p4-fig3"
    caption: str = ""
    unread: tuple[Word, ...] = ()  # text with glyphs that the file does not name: UNNAMED in `text`, and its `parts`
    lettering: tuple[Path, ...] = ()  # text drawn as outlines; these are not among `paths`
    images: tuple[Box, ...] = ()  # pictures embedded in a vector file
    doubts: tuple[Doubt, ...] = ()  # what the file holds that could not be drawn
    reading: Reading | None = None  # where the file brings its own, as a WebPlotDigitizer project does
    turned: int = 0  # degrees, clockwise, by which it was turned upright after a first reading
