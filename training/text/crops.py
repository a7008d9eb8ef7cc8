"""A crop as the text stage would cut it from a figure, with what the quick reader should say of it."""

import json
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from plotlift.model.geometry import Box
from plotlift.stages.text import quick
from plotlift.stages.text.regions import Region
from plotlift.stages.text.strips import Strip, cut_strip
from training.styles import log_uniform
from training.text.setting import Letters, set_line
from training.text.wording import MARKERS, pick, wording

COLUMNS, MOST_LETTERS = 320, 40
LARGE = 40  # pixels: the size at which type is set to be shrunk
PLAIN = str.maketrans("−–’µ", "--'μ")
WHOLE = 0.2  # of the ink's height that a strip may lack at an end
SYMMETRIC = set("01689.,-–−% oOsSxXzZlIHNnudpbq×+=/()")  # upside down, these are text too

Example = tuple[NDArray[np.uint8], NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]


def _printed(rng: Generator, text: str) -> tuple[NDArray[np.float32], Letters, float]:
    """The share of ink in each pixel, the letters, and the size of the type."""
    size = log_uniform(rng, 9, 36)
    if rng.random() < 0.2:  # hinted for a screen
        size = round(min(max(size, 10), 20))
        ink, letters = set_line(rng, text, size, smooth=rng.random() < 0.75)
        zoom = pick(rng, (1, 1, rng.uniform(0.8, 1.6)))
        size *= zoom
    else:
        ink, letters = set_line(rng, text, LARGE, smooth=True)
        if rng.random() < 0.15:
            ink = pick(rng, (cv2.dilate, cv2.dilate, cv2.erode))(ink, np.ones((2, 2), np.uint8))
        zoom = size / LARGE
    across = zoom * pick(rng, (1, 1, 1, rng.uniform(0.75, 1.25)))
    ink = np.roll(ink, rng.integers(3), axis=0)
    share = cv2.resize(ink, None, fx=across, fy=zoom, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)
    share = (share / np.float32(255)) ** np.float32(log_uniform(rng, 0.7, 1.4))
    return share, [(letter, x * across) for letter, x in letters], size


def _photographed(rng: Generator, share: NDArray[np.float32], size: float) -> NDArray[np.uint8]:
    paper = np.full(3, 255.0) if rng.random() < 0.8 else rng.uniform(170, 255, 3)
    colour = np.full(3, pick(rng, (0, 0, rng.uniform(0, 130)))) if rng.random() < 0.85 else rng.uniform(0, 200, 3)
    pixels = np.full((*share.shape, 3), paper, np.uint8)
    rows, columns = share.shape
    for _ in range(pick(rng, (0,) * 12 + (1, 2))):  # a grid or a curve behind it
        x, y, heading = rng.uniform(0, columns), rng.uniform(0, rows), pick(rng, (0, np.pi / 2, rng.uniform(0, np.pi)))
        ends = (np.array([x, y]) + np.outer((-999, 999), (np.cos(heading), np.sin(heading)))).astype(int).tolist()
        shade = pick(rng, ([rng.uniform(150, 230)] * 3, rng.uniform(0, 255, 3).tolist()))
        cv2.line(pixels, *ends, shade, max(round(size * rng.uniform(0.03, 0.12)), 1), cv2.LINE_AA)
    pixels = cv2.blendLinear(np.full_like(pixels, colour), pixels, share, 1 - share)
    if rng.random() < 0.3:
        pixels = cv2.GaussianBlur(pixels, (0, 0), rng.uniform(0.3, 0.4 + size / 25))
    if rng.random() < 0.08:  # a scan
        grain = rng.normal(0, rng.uniform(3, 20), (rows, columns, 1))
        pixels = np.clip((pixels + grain - 150) * rng.uniform(1, 4) + 150, 0, 255).astype(np.uint8)
    if rng.random() < 0.5:
        packed = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(35, 95))])[1]
        pixels = cv2.imdecode(packed, cv2.IMREAD_COLOR)
    return pixels


def _text(rng: Generator) -> Example | None:
    text = wording(rng)
    share, letters, size = _printed(rng, text)
    left, top, width, height = cv2.boundingRect((share > 0.25).view(np.uint8))
    if not height or len(letters) > MOST_LETTERS or width > height * COLUMNS / quick.INK_ROWS:
        return None
    box = Box(left, top, left + width, top + height)
    region = Region.of(box.grown(rng.uniform(0, 0.1) * height))
    strip = cut_strip(_photographed(rng, share, size), region.loosened())
    if strip is None:
        return None
    cut = strip.region.box
    if max(cut.left - box.left, box.right - cut.right) > WHOLE * height + 1 or cut.height < 0.6 * height:
        return None
    if set(text) <= set(MARKERS):
        return _example(strip, [(quick.MARKS, 0.5)])
    if rng.random() < (0.12 if len(letters) < 4 else 0.04):
        turn = pick(rng, (90, -90) if len(letters) < 3 or set(text) <= SYMMETRIC else (90, 180, 180, 180))
        return _example(strip.turned(turn), [(quick.OTHER, 0.5)])
    return _example(strip, [(letter, (x - cut.left) / cut.width) for letter, x in letters])


def _marks(rng: Generator, chart: Path) -> Example | None:
    """Ink of a generated chart that the detector may take for text."""
    truth = json.loads(chart.with_suffix(".json").read_bytes())
    drawn = [series["drawn"] for panel in truth["panels"] for series in panel["series"]]
    part = pick(rng, ("markers", "markers", "error_bars", "line"))
    if not (shapes := [shape for each in drawn for shape in each.get(part, [])]):
        return None
    (x, y), thickness = pick(rng, np.reshape(pick(rng, shapes), (-1, 2))), log_uniform(rng, 9, 32)
    length = thickness * pick(rng, (1, 1, rng.uniform(1, 5)))
    region = Region((float(x), float(y)), length, thickness, pick(rng, (0, 0, 90)))
    if any(region.box.shared_area(Box(*word["box"])) for word in truth["words"]):
        return None
    strip = cut_strip(cv2.imread(str(chart), cv2.IMREAD_COLOR_RGB), region)
    return strip and _example(strip, [(quick.MARKS, 0.5)])


def _example(strip: Strip, letters: Letters) -> Example | None:
    """The sheet, its steps, its letters, and the step under each."""
    ink, width = quick.sheet_of(strip.ink)
    steps = ink.shape[1] // quick.STRIDE
    if ink.shape[1] > COLUMNS or 1.2 * len(letters) > steps:
        return None
    sheet = np.zeros((quick.ROWS, COLUMNS), np.uint8)
    sheet[:, : ink.shape[1]] = ink * 255 + 0.5
    codes, places = np.zeros((2, MOST_LETTERS), np.int64)
    for i, (letter, place) in enumerate(letters):
        codes[i] = max(quick.ALPHABET.find(letter.translate(PLAIN)), quick.ALPHABET.index(quick.OTHER))
        places[i] = min(max((place * width + quick.MARGIN) / quick.STRIDE, 0), steps - 1)
    return sheet, np.array(steps), codes, places


def draw_crop(rng: Generator, charts: list[Path]) -> Example:
    while not (example := _marks(rng, pick(rng, charts)) if rng.random() < 0.2 else _text(rng)):
        pass
    return example
