"""Series of one colour, held against the dashes and the markers of their samples in the legend."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.planes import total
from plotlift.arrays.ranks import median, percentile
from plotlift.model.geometry import Box
from plotlift.stages.trust.drawing import Drawing, Drawn, along
from plotlift.stages.trust.findings import Finding, called
from plotlift.stages.trust.ink import Floats, tint_distance
from plotlift.stages.trust.names import sample_tints

Shades = NDArray[np.float32]

SAME_COLOUR = 0.25  # tint distance between two samples
MOST_MARKERS = 30
MOST_PLACES = 3000  # along a line
INKED = 0.55  # of a stroke's full strength
LONGEST_DASH = 2.2  # text heights; a longer one is a solid line between two crossings


def wrong_samples(drawing: Drawing) -> Iterator[Finding]:
    for legend in drawing.scene.legends:
        entries = {entry.name: entry for entry in legend.entries if entry.sample}
        tints = {name: sample_tints(entry, drawing)[0] for name, entry in entries.items()}
        for drawn in drawing.series:
            name = drawn.series.name
            if name not in entries or drawn.bars or drawn.is_exact:
                continue
            alike = {
                other: entry.sample
                for other, entry in entries.items()
                if entry.sample and tint_distance(tints[other], tints[name]) < SAME_COLOUR
            }
            if len(alike) > 1:
                misfit = _dash_misfits if drawn.is_line else _marker_misfits
                misfits = dict(zip(alike, misfit(drawn, list(alike.values()), drawing), strict=True))
                best, what = min(misfits, key=misfits.__getitem__), "dashes" if drawn.is_line else "markers"
                text = f'{called(drawn.series)} has {what} like the legend\'s sample for "{best}"'
                yield Finding(f"other {what}", misfits[name] - misfits[best], text, drawn.box, drawn.series)


def _shades(pixels: NDArray[np.uint8], drawing: Drawing) -> Shades:
    """By brightness, which JPEG keeps."""
    return np.abs(total(drawing.ink.tint(pixels)) / 3).astype(np.float32, order="C")


def _marker_misfits(drawn: Drawn, samples: list[Box], drawing: Drawing) -> list[float]:
    pixels, reach = drawing.scene.picture.pixels, round(drawn.series.style.size / 2) + 1
    picked = drawn.points[:: len(drawn.points) // MOST_MARKERS + 1]
    centres = np.clip(picked - 0.5, 0, np.array(pixels.shape[1::-1]) - 1)
    patches = [cv2.getRectSubPix(pixels, (2 * reach + 1,) * 2, centre) for centre in centres.tolist()]
    usual = median(_shades(np.array(patches), drawing), axis=0)
    misfits = []
    for sample in samples:
        x, y = sample.centre
        around = cv2.getRectSubPix(pixels, (int(sample.width) + 2 * reach + 1, 2 * reach + 5), (x - 0.5, y - 0.5))
        squares = cv2.matchTemplate(_shades(np.asarray(around, np.uint8), drawing), usual, cv2.TM_SQDIFF)
        misfits.append(float(squares.min()) / max(float((usual**2).sum()), 1))
    return misfits


def _dash_misfits(drawn: Drawn, samples: list[Box], drawing: Drawing) -> list[float]:
    pixels = drawing.scene.picture.pixels
    longest = min(LONGEST_DASH * drawing.scene.text_height, max(sample.width for sample in samples))
    count = min(int(drawn.length) + 2, MOST_PLACES)
    places = along(drawn.series, count)[0]
    x, y = drawing.ink.cells(places).T
    places = places[drawing.layers[y, x] < 2]
    if len(places) < 4 * longest:
        return [0.0] * len(samples)
    x, y = (places - 0.5).T.astype(np.float32)[:, None]
    own = _dash_length(_shades(np.asarray(cv2.remap(pixels, x, y, cv2.INTER_LINEAR)[0]), drawing))
    lengths = [_dash_length(_shades(pixels[sample.slices], drawing).max(axis=0)) for sample in samples]
    logs: Floats = np.log(np.minimum([own * drawn.length / count, *lengths], longest))
    return list(np.abs(logs[1:] - logs[0]))


def _dash_length(shades: Shades) -> float:
    """Of the dash that a usual inked place lies in."""
    edges = np.flatnonzero(np.diff(shades >= INKED * percentile(shades, 85), prepend=False, append=False))
    runs = edges[1::2] - edges[::2]
    return float(median(np.repeat(runs, runs)))
