"""A stock of rendered texts, for labels that the network must not take for data."""

import string
from functools import cache

import numpy as np
from matplotlib import font_manager
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

FAMILIES = ("DejaVuS", "Liberation", "Carlito", "OpenSans-R", "cmunrm", "cmunss", "FreeSerif.", "STIXGeneral.")
STOCK = 250  # texts of each size


@cache
def _fonts() -> list[str]:
    return sorted(
        {f.fname for f in font_manager.FontManager().ttflist if any(name in f.fname for name in FAMILIES)}
        - {f.fname for f in font_manager.fontManager.ttflist if "Display" in f.fname}
    )


def _wording(rng: Generator) -> str:
    kind = rng.random()
    if kind < 0.35:
        return f"{rng.random() * 10.0 ** rng.integers(0, 3):.{rng.integers(0, 3)}f}" + str(rng.choice(["", "", "%"]))
    if kind < 0.42:
        return str(rng.choice(["*", "**", "***", "#", "a", "b", "ns", "A", "B", "(a)", "†", "p < 0.05", "R² = 0.9"]))
    letters = list(
        string.ascii_lowercase * 3 + "aeiot" * 4 + string.ascii_uppercase + string.digits + "       -=().,+_"
    )
    return "".join(rng.choice(letters, rng.integers(2, 16))).strip() or "x1"


@cache
def _rendered(size: int, index: int) -> NDArray[np.uint8]:
    rng = np.random.default_rng([size, index])
    font, text = ImageFont.truetype(str(rng.choice(_fonts())), size), _wording(rng)
    left, top, right, bottom = map(int, font.getbbox(text))
    image = Image.new("L", (right - left + 2, bottom - top + 2))
    ImageDraw.Draw(image).text((1 - left, 1 - top), text, 255, font)
    return np.asarray(image)


def lettering(rng: Generator, text_height: float) -> NDArray[np.uint8]:
    return _rendered(round(text_height * 1.4), int(rng.integers(STOCK)))
