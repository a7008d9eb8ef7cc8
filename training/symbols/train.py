"""Train the network that names a lone glyph: make train MODEL=symbols."""

from pathlib import Path
from unicodedata import name

import cv2
import numpy as np
import torch
from matplotlib import font_manager, get_data_path
from matplotlib.font_manager import FontProperties
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path as Outline
from matplotlib.textpath import TextPath
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from plotlift.stages.text.lone_glyphs import ALPHABET, SIDE, SYMBOLS, sheet_of
from training.fitting import main
from training.fonts import font_paths
from training.layers import layer
from training.recipe import Example, Recipe
from training.styles import log_uniform
from training.text.setting import FAMILIES

BATCH = 96
PEAK_RATES = 0.012, 0.004
AVERAGING = 0.02
DRAWN = 96  # pixels in an em
MATHS = "cm", "cm", "cm", "stix", "stixsans", "dejavuserif"  # TeX's font is the usual one
ODDS = {"?": 4, "Δ": 4, "Λ": 0.5}
VARIANTS = {"ε": "ϵ", "θ": "ϑ", "φ": "ϕ", "?": "*#&@$/{}†‡§¶√∫~^"}
TEX = {char: "\\" + name(char).split()[-1].lower() for char in SYMBOLS if char.isalpha() and char.islower()}
TEX |= {char: "\\" + name(char).split()[-1].title() for char in SYMBOLS if char.isupper()}
TEX |= {"λ": r"\lambda", "Λ": r"\Lambda", "ε": r"\epsilon \varepsilon", "φ": r"\phi \varphi", "∞": r"\infty"}
SYMBOL_FONT = dict(zip("αβγδεζηθκλμνξπρστφχψωΓΔΘΛΠΣΦΨΩ", "abgdezhqklmnxprstfcywGDQLPSFYW", strict=True))


def _filled(outline: Outline) -> np.ndarray:
    rings = [(ring * (1, -1) * 16).astype(np.int32) for ring in outline.to_polygons()]
    corner = np.vstack(rings).min(axis=0) - 64
    ink = np.zeros((np.vstack(rings).max(axis=0) + 64 - corner)[::-1] // 16, np.uint8)
    return cv2.fillPoly(ink, [ring - corner for ring in rings], 255, cv2.LINE_AA, 4)


def _forms(char: str, files: list[str]) -> list[np.ndarray]:
    """In every font that has it."""
    outlines = []
    for each in char + VARIANTS.get(char, ""):
        having = (file for file in files if ord(each) in font_manager.get_font(file).get_charmap())
        outlines += [TextPath((0, 0), each, DRAWN, FontProperties(fname=file)) for file in having]
    for formula in TEX.get(char, char * char.isalnum()).split():
        outlines += [TextPath((0, 0), f"${formula}$", DRAWN, FontProperties(math_fontfamily=m)) for m in MATHS] * 3
    if char in SYMBOL_FONT and (file := font_paths().get("StandardSymbolsPS")):
        outlines += [TextPath((0, 0), SYMBOL_FONT[char], DRAWN, FontProperties(fname=file))] * 8
    if char == "?":
        markers = (MarkerStyle(name) for name in MarkerStyle.filled_markers)
        outlines += [each.get_path().transformed(each.get_transform().scale(DRAWN / 2)) for each in markers] * 20
    return [_filled(outline) for outline in outlines if len(outline.vertices) > 2]


def _example(rng: Generator, ink: np.ndarray) -> np.ndarray:
    """Slanted, bolder or lighter, and as coarse as a figure's text is."""
    ink = cv2.copyMakeBorder(ink, 12, 12, 24, 24, cv2.BORDER_CONSTANT)
    slant = rng.choice([0, 0, 0, -0.2])
    ink = cv2.warpAffine(ink, np.array([[1, slant, -slant * len(ink) / 2], [0, 1, 0]]), ink.shape[::-1])
    ink = cv2.dilate(ink, np.ones((rng.integers(1, 4),) * 2, np.uint8))[rng.integers(6) :, rng.integers(6) :]
    zoom = log_uniform(rng, 13, 50) / DRAWN * np.exp(rng.normal(0, 0.06, 2))
    ink = cv2.resize(ink, None, fx=zoom[0], fy=zoom[1], interpolation=cv2.INTER_AREA)
    left, top, width, height = cv2.boundingRect((ink > rng.uniform(0, 0.2) * ink.max()).view(np.uint8))
    more = rng.random(4) < 0.2
    part = ink[max(top - more[0], 0) : top + height + more[1], max(left - more[2], 0) : left + width + more[3]]
    part = (part / 255).astype(np.float32) ** rng.uniform(0.7, 1.3)
    if rng.random() < 0.25:  # a neighbour leans in
        part[rng.integers(len(part)) :][:3, rng.choice([0, -1])] = rng.uniform(0.2, 0.8)
    return sheet_of(part.astype(np.float32))


def _export(network: nn.Module, path: Path) -> None:
    torch.onnx.export(
        nn.Sequential(network, nn.Softmax(1)).eval(), (torch.zeros(1, 1, SIDE, SIDE),), str(path),
        input_names=["ink"], opset_version=13, dynamo=False,
    )  # fmt: skip


def recipe() -> Recipe:
    network = nn.Sequential(
        layer(1, 16), layer(16, 32, stride=2), layer(32, 48, stride=2), layer(48, 48, stride=2),
        nn.Flatten(), nn.Dropout(0.2), nn.Linear(48 * (SIDE // 8) ** 2, len(ALPHABET)),
    )  # fmt: skip
    fonts = (font for family in FAMILIES for font in family.split())
    files = [font_paths()[font] for font in fonts if font in font_paths()]
    files += [str(file) for file in sorted(Path(get_data_path(), "fonts/ttf").glob("STIXGeneral*"))]
    forms = [_forms(char, files) for char in ALPHABET]
    odds = np.array([ODDS.get(char, 1.5 if char in SYMBOLS else 1) for char in ALPHABET])

    def draw(rng: Generator) -> Example:
        char = rng.choice(len(ALPHABET), p=odds / odds.sum())
        return _example(rng, forms[char][rng.integers(len(forms[char]))])[None], np.array(char)

    def losses(network: nn.Module, sheets: Tensor, chars: Tensor) -> dict[str, Tensor]:
        return {"glyph": functional.cross_entropy(network(sheets), chars)}

    return Recipe(network, lambda _: draw, BATCH, losses, _export, PEAK_RATES, AVERAGING)


if __name__ == "__main__":
    main(__doc__, recipe)
