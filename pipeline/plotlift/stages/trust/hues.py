"""Ink of a hue that no series has. It tells of a series that lies close beside another, where no ink is left over."""

from collections.abc import Iterator

import cv2
import numpy as np

from plotlift.arrays.planes import greatest, least
from plotlift.model.geometry import Box
from plotlift.stages.trust.drawing import Drawing
from plotlift.stages.trust.findings import GREY, Finding, colour_name, place
from plotlift.stages.trust.ink import Floats

VIVID = 55  # levels of chroma; JPEG's ringing has less
OTHER_HUE = np.radians(30)
SECTORS = 12  # of the colour wheel


def stray_hues(drawing: Drawing) -> Iterator[Finding]:
    ink, series = drawing.ink, [drawn.series for drawn in drawing.series]
    if any(drawn.is_exact or drawn.series.kind not in ("line", "points") for drawn in drawing.series) or not series:
        return
    inside = ink.blank()
    inside[ink.slices(drawing.area)] = 1
    is_open = (inside & ~(drawing.lettered | drawing.noted | drawing.banded) > 0) & (drawing.layers < 2)  # else mixed
    found = cv2.findNonZero((is_open & (greatest(ink.pixels) - least(ink.pixels) > VIVID)).view(np.uint8))
    if found is None:
        return
    cells = found.reshape(-1, 2)
    colours = ink.pixels[cells[:, 1], cells[:, 0]].astype(float)
    own = np.vstack([ink.paper, *(each.style.colour for each in series), *(ink.colour(d.tint) for d in drawing.series)])
    known = _hues(own[np.ptp(own, axis=1) > GREY / 2])
    hues = _hues(colours)
    is_stray = (np.cos(hues[:, None] - known) < np.cos(OTHER_HUE)).all(axis=1)
    if is_stray.any():
        sectors = np.rint(hues * SECTORS / (2 * np.pi)).astype(int) % SECTORS
        is_stray &= sectors == np.bincount(sectors[is_stray]).argmax()
        box = Box.around(np.percentile(ink.points(cells[is_stray]), (5, 95), axis=0)).grown(
            drawing.scene.text_height / 2
        )
        colour = colour_name(ink.colour(ink.tint(np.median(colours[is_stray], axis=0))))
        text = f"{colour} ink {place(box, drawing.area)} belongs to no series"
        yield Finding("stray hue", is_stray.sum() / drawing.unit**2, text, box)


def _hues(colours: Floats) -> Floats:
    """As angles."""
    return np.asarray(np.angle(colours @ np.exp(2j * np.pi * np.arange(3) / 3)))
