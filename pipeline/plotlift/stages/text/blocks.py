"""Which way a patch of ink reads, and where its lines part."""

import cv2
import numpy as np

from plotlift.arrays.ranks import median
from plotlift.arrays.runs import runs
from plotlift.model.picture import Pixels
from plotlift.stages.text.strips import Strip, cut_strip

ONE_LINE = 1.7  # text heights; thicker ink may be several lines
VALLEY = 0.15  # of the fullest rows on either side; the descenders between two lines fill less
MIN_LINE = 0.5  # text heights
ROW = 0.22  # text heights by which a row of numbers may be higher or lower
LABEL_GAP = 0.35  # of their heights, between stacked labels; the letters of a turned word lie closer


def split_block(pixels: Pixels, strip: Strip, text_height: float) -> list[Strip]:
    """The lines in a strip, each turned to read along itself."""
    if strip.region.angle == 0 and _reads_upward(strip, text_height):
        strip = strip.turned(90)
    if strip.region.thickness < ONE_LINE * text_height:
        return [strip]
    bands = _bands(strip, text_height)
    return _lines(pixels, strip, bands) if len(bands) > 1 else [strip]


def rows_of_column(pixels: Pixels, strip: Strip, text_height: float) -> list[Strip]:
    """A turned strip as level lines, if each is as high as a digit: so a tight column of a table looks."""
    level = strip.turned(-int(strip.region.angle))
    bands = _bands(level, text_height)
    inked = [level.mask[start:stop].any(axis=1).sum() * level.region.thickness / level.rows for start, stop in bands]
    are_rows = len(bands) > 1 and all(abs(size / text_height - 1) < ROW for size in inked)
    return _lines(pixels, level, bands) if are_rows else []


def _lines(pixels: Pixels, strip: Strip, bands: list[tuple[int, int]]) -> list[Strip]:
    across = strip.turned(-90)
    lines = [across.between(start, stop) for start, stop in bands]
    return [cut_strip(pixels, line.region.turned(90).loosened()) or line.turned(90) for line in lines]


def _reads_upward(strip: Strip, text_height: float) -> bool:
    length, thickness = strip.region.length, strip.region.thickness
    if length < 0.5 * text_height:
        return False
    if min(length, thickness) > ONE_LINE * text_height and max(length, thickness) > 3 * text_height:
        return _fills_between(strip, (1, 0), text_height) > _fills_between(strip, (0, 1), text_height)
    if thickness < 1.15 * length:
        return False
    spans = np.array(strip.turned(90).clusters(1))
    sizes, gaps = spans[:, 1] - spans[:, 0], spans[1:, 0] - spans[:-1, 1]
    if not len(gaps) or sizes.max() > 0.62 * strip.rows:
        return thickness > max(2 * length, 1.8 * text_height) or (len(gaps) > 0 and length > 0.8 * text_height)
    size = median(sizes) * thickness / strip.rows
    are_labels = sizes.max() < 1.25 * sizes.min() and (abs(size / text_height - 1) < 0.3 or size > 1.15 * length)
    return not (are_labels and gaps.min() > LABEL_GAP * sizes.min())


def _fills_between(strip: Strip, direction: tuple[int, int], text_height: float) -> int:
    """How many strokes join when smeared a little in a direction: letters do, lines do not."""
    reach = round(0.35 * text_height * strip.rows / strip.region.thickness)
    mask = (strip.mask & (strip.ink > 0.5)).astype(np.uint8)
    smeared = cv2.dilate(mask, np.ones([1 + reach * step for step in direction], np.uint8))
    return int(cv2.connectedComponents(mask)[0] - cv2.connectedComponents(smeared)[0])


def _bands(strip: Strip, text_height: float) -> list[tuple[int, int]]:
    """Spans of rows, parted where the ink thins out."""
    fill = strip.mask.sum(axis=1)
    least = max(round(MIN_LINE * text_height * strip.rows / strip.region.thickness), 1)
    above, below = np.maximum.accumulate(fill), np.maximum.accumulate(fill[::-1])[::-1]
    thin = fill <= VALLEY * np.minimum(above, below)
    cuts = [0]
    for start, stop in runs(thin):
        lowest = np.flatnonzero(fill[start:stop] == fill[start:stop].min())
        cut = int(start + lowest[len(lowest) // 2])
        if (fill[cuts[-1] : cut] > 0).sum() >= least and (fill[cut:] > 0).sum() >= least:
            cuts.append(cut)
    return list(zip(cuts, [*cuts[1:], strip.rows], strict=True))
