"""Sets a line of text, glyph by glyph, and tells where each one lies."""

import re
from functools import cache, lru_cache

import numpy as np
from matplotlib import font_manager
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from training.fonts import font_paths
from training.text.wording import pick

# Upright, bold and italic file names: how often.
FAMILIES = {
    "LiberationSans-Regular LiberationSans-Bold LiberationSans-Italic": 12,
    "NimbusSans-Regular NimbusSans-Bold NimbusSans-Italic": 8,
    "DejaVuSans DejaVuSans-Bold DejaVuSans-Oblique": 12,
    "LiberationSerif-Regular LiberationSerif-Bold LiberationSerif-Italic": 7,
    "NimbusRoman-Regular NimbusRoman-Bold NimbusRoman-Italic": 4,
    "Carlito-Regular Carlito-Bold Carlito-Italic": 5,
    "cmunrm cmunbx cmunti": 6,
    "cmunss cmunsx cmunsi": 2,
    "DejaVuSerif DejaVuSerif-Bold DejaVuSerif-Italic": 2,
    "OpenSans-Regular OpenSans-Bold OpenSans-Italic": 2,
    "OpenSans-Light OpenSans-Semibold OpenSans-LightItalic": 1,
    "Roboto-Regular Roboto-Bold Roboto-Italic": 1,
    "Inter-Regular Inter-Bold Inter-Italic": 1,
    "Lato-Regular Lato-Bold Lato-Italic": 1,
    "LiberationSansNarrow-Regular LiberationSansNarrow-Bold LiberationSansNarrow-Italic": 1,
    "LiberationMono-Regular LiberationMono-Bold LiberationMono-Italic": 1,
    "DejaVuSansMono DejaVuSansMono-Bold DejaVuSansMono-Oblique": 1,
    "NimbusMonoPS-Regular NimbusMonoPS-Bold NimbusMonoPS-Italic": 1,
    "P052-Roman P052-Bold P052-Italic": 1,
    "C059-Roman C059-Bold C059-Italic": 1,
    "Caladea-Regular Caladea-Bold Caladea-Italic": 1,
    "URWGothic-Book URWGothic-Demi URWGothic-BookOblique": 1,
    "ComicNeue-Regular ComicNeue-Bold ComicNeue-Italic": 1,
}
FALLBACKS = "DejaVuSans", "wqy-microhei"
RUNS = re.compile(r"([\^_*])\{(.*?)\}|(.)")
SCRIPT_SIZE = 0.7
RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")

Letters = list[tuple[str, float]]  # each with its middle's column


@cache
def _codes(font: str) -> frozenset[int]:
    return frozenset(font_manager.get_font(font_paths()[font]).get_charmap())


@cache
def _font(font: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font_paths()[font], size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(200_000)
def _glyph(font: str, size: int, letter: str, smooth: bool) -> tuple[NDArray[np.uint8], int, int, float]:
    """Its ink, that ink's left and top from the pen on the baseline, and the advance."""
    face = _font(next((each for each in (font, *FALLBACKS) if ord(letter) in _codes(each)), font), size)
    left, top, right, bottom = map(int, face.getbbox(letter, anchor="ls"))
    image = Image.new("L", (right - left + 2, bottom - top + 2))
    pen = ImageDraw.Draw(image)
    pen.fontmode = "L" if smooth else "1"
    pen.text((1 - left, 1 - top), letter, 255, face, anchor="ls")
    return np.asarray(image), left - 1, top - 1, face.getlength(letter)


def set_line(rng: Generator, text: str, size: int, smooth: bool) -> tuple[NDArray[np.uint8], Letters]:
    upright, bold, italic = pick(rng, [names for names, odds in FAMILIES.items() for _ in range(odds)]).split()
    usual = pick(rng, (upright,) * 11 + (bold,) * 4 + (italic,))
    tracking, space, unevenness = rng.normal(0, 0.015), rng.uniform(0.65, 1.4), pick(rng, (0, 0.01, 0.02))
    lifts = {"^": rng.uniform(0.3, 0.55), "_": -rng.uniform(0.12, 0.3)}
    ink, letters, x = np.zeros((4 * size, (2 * len(text) + 4) * size), np.uint8), [], float(size)
    for style, run, plain in RUNS.findall(text):
        for letter in run or plain:
            scaled = round(size * SCRIPT_SIZE) if style in lifts else size
            glyph, left, top, advance = _glyph(italic if style == "*" else usual, scaled, letter, smooth)
            row, column = round((2.5 - lifts.get(style, 0)) * size) + top, max(round(x) + left, 0)
            window = ink[row : row + glyph.shape[0], column : column + glyph.shape[1]]
            np.maximum(window, glyph[: len(window), : window.shape[1]], out=window)
            advance *= space if letter == " " else 1
            letters.append((letter.translate(RAISED) if style == "^" else letter, x + advance / 2))
            x += advance + size * (tracking + unevenness * rng.normal())
    return ink[:, : round(x) + size], letters
