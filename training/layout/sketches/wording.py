"""Random lines of text, put together from a stock of rendered words."""

import string
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from training.fonts import font_paths

DIGIT = 16  # pixels: the height at which words are rendered
ROWS, BASELINE = 32, 24  # pixels; the digits' middle is the image's
# File name: how often.
FONTS = {
    "LiberationSans-Regular": 9, "LiberationSans-Bold": 4, "LiberationSans-Italic": 1, "DejaVuSans": 6,
    "DejaVuSans-Bold": 1, "LiberationSerif-Regular": 5, "LiberationSerif-Bold": 2, "LiberationSerif-Italic": 1.5,
    "Carlito-Regular": 3, "Carlito-Bold": 1, "cmunrm": 3, "cmunti": 1, "cmunss": 1, "DejaVuSerif": 1,
    "OpenSans-Regular": 1, "OpenSans-Light": 0.5, "LiberationSansNarrow-Regular": 1, "LiberationMono-Regular": 0.7,
}  # fmt: skip
WORDING = (
    "Control control Model model Baseline Ours Male Female Men Women Total Mean Data data fit Fit Train test Group "
    "group Treated Placebo Low High low high with without of and in on to vs no No Yes Day day week years min mg/kg "
    "μM mM nm °C K Hz WT KO wild type Observed Predicted Theory Exp. Sim. Linear Random Loss Accuracy Time rate "
    "Sample Case Type Level Pre Post Before After Urban Rural left right Oracle Adam layer size I II III IV O o x X + "
    "- − – = = = < > ≤ ± & / % (a) (b) (%) (n α β γ δ λ μ σ τ Δ A B C D E H L M N R S T a b c d k n p q r t y "
)
WORDS = WORDING.split()
STOCK = 260  # made-up words, and as many numbers

Ink = NDArray[np.uint8]


@cache
def _font(name: str) -> ImageFont.FreeTypeFont:
    path = font_paths()[name]
    _, top, _, bottom = ImageFont.truetype(path, 100).getbbox("1")
    return ImageFont.truetype(path, 100 * DIGIT / (bottom - top), layout_engine=ImageFont.Layout.BASIC)


@cache
def _rendered(font: str, word: str, shift: int = 0) -> Ink:
    """With a `shift`, as a superscript (-1) or subscript (1)."""
    image = Image.new("L", (int(_font(font).getlength(word)) + 2, ROWS))
    ImageDraw.Draw(image).text((1, BASELINE), word, 255, _font(font), anchor="ls")
    if shift:
        small = image.resize((max(round(image.width * 0.7), 1), 22), Image.Resampling.BOX)
        image = Image.new("L", (small.width, ROWS))
        image.paste(small, (0, 11 if shift > 0 else -1))
    return np.asarray(image)


@cache
def _number(index: int) -> str:
    rng = np.random.default_rng(index)
    value = rng.random() * 10.0 ** rng.integers(0, 4)
    return f"{value:.{rng.choice([0, 0, 0, 1, 1, 2, 3])}f}" + str(rng.choice([""] * 10 + list("%%kMB,)")))


@cache
def _made_up(index: int) -> str:
    rng = np.random.default_rng(index)
    if index % 3 == 0:
        return "".join(rng.choice(list(string.ascii_uppercase * 2 + string.digits + "--+/_"), rng.integers(2, 7)))
    word = "".join(rng.choice(list(string.ascii_lowercase + "aeiounrst" * 3), rng.integers(2, 10)))
    return str(rng.choice(["{}"] * 8 + ["({})", "{},", "{}:", "[{}]"])).format(word.title() if index % 2 else word)


@dataclass(frozen=True)
class Writer:
    rng: Generator
    font: str
    space: int  # pixels

    @staticmethod
    def at_random(rng: Generator) -> "Writer":
        odds = np.array(list(FONTS.values()))
        font = list(FONTS)[rng.choice(len(FONTS), p=odds / odds.sum())]
        return Writer(rng, font, 12 if "Mono" in font else int(rng.integers(3, 9)))

    def word(self, text: str) -> Ink:
        return _trimmed(_rendered(self.font, text))

    def number(self) -> Ink:
        sign = [_rendered(self.font, "−-"[self.rng.integers(2)])] * (self.rng.random() < 0.1)
        return _trimmed(np.hstack([*sign, _rendered(self.font, _number(int(self.rng.integers(STOCK))))]))

    def letter(self) -> Ink:
        return self.word("ABCDEFGHIKLMNPRSTVWXYZabcdknxy0112345678αβλ"[self.rng.integers(43)])

    def phrase(self, most: int = 3, maths: float = 0.06) -> Ink:
        rng, pieces = self.rng, []
        for _ in range(rng.integers(1, most + 1)):
            kind, index = rng.random(), int(rng.integers(STOCK))
            word = WORDS[rng.integers(len(WORDS))] if kind < 0.45 else (_made_up if kind < 0.8 else _number)(index)
            pieces.append(_rendered(self.font, word))
            if rng.random() < maths:
                script = ("2", "1", "i", "max", "−1", "0", "+", "−/−", "eff")[rng.integers(9)]
                pieces.append(_rendered(self.font, script, 1 if rng.random() < 0.6 else -1))
            joint, equals = rng.random(), (" = ", " = ", "=", " = −", " + ")[rng.integers(5)]
            sign = "-" if joint < 0.1 else equals if joint < 0.1 + 2 * maths else " – " if joint > 0.97 else ""
            pieces.append(_rendered(self.font, sign) if sign else np.zeros((ROWS, self.space), np.uint8))
        line = _trimmed(np.hstack(pieces[:-1]))
        return line if cv2.boundingRect(line)[3] > DIGIT / 1.6 and line.shape[1] > DIGIT else self.phrase(most, maths)


def _trimmed(ink: Ink) -> Ink:
    left, _, width, _ = cv2.boundingRect(ink)
    return np.ascontiguousarray(ink[:, left : left + max(width, 1)])


def width_of(ink: Ink, unit: float) -> float:
    return float(ink.shape[1] * unit / DIGIT)
