"""The series of a radar chart in pixels: for each colour, the polygon on the spokes that follows most of its ink."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.planes import greatest, least
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box, Colour
from plotlift.model.outlines import Points
from plotlift.model.picture import Pixels
from plotlift.model.series import Mark, Series, Style
from plotlift.model.text import Text
from plotlift.stages.series.unframed.radars import Radar, legend_of
from plotlift.stages.series.unframed.samples import Sample, colour_of

MAX_RADIUS = 200  # pixels that a larger chart is reduced to
MAX_SERIES = 10
COARSE = 64  # radii tried on each spoke, before the best is refined
PROBES = 14  # along a side
SIDE = 0.5  # share of a side that shows its colour or lies under another series; with less it is in doubt
MIN_SEEN = 0.2  # the same, of a whole polygon and its own colour alone; with less it is no series
OFF_COLOUR = 14, 0.16  # levels, and shares of its contrast, by which a line's pixel may miss its blend with the ground
INKED = 0.2  # coverage
UNBROKEN = 0.85  # share of a solid side that is inked
HIDDEN = 0.25  # the worth of another series' ink, under which a side may lie
SAME_COLOUR = 40  # levels
SIGMA = 0.5  # pixels

Plane = NDArray[Any]  # of 32-bit floats, as OpenCV gives them


def trace_series(radar: Radar, pixels: Pixels, text: Text, samples: Sequence[Sample]) -> tuple[Series, ...]:
    rows, columns = Box.around([radar.centre]).grown(radar.rings[-1] + text.height).slices
    zoom = min(MAX_RADIUS / radar.rings[-1], 1)
    window = np.asarray(
        cv2.resize(pixels[rows, columns], None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA), np.uint8
    )
    origin = np.array([columns.start, rows.start])
    centre, radius, unit = (radar.centre - origin) * zoom, radar.rings[-1] * zoom, text.height * zoom
    ground = cv2.medianBlur(window, max(round(1.6 * unit) | 1, 11)).astype(np.float32)
    ink = window - ground
    for word in text.words:
        if any(map(str.isalnum, word.text)) and word.confidence > 0.9:
            own = Box.around(
                (np.array([(word.box.left, word.box.top), (word.box.right, word.box.bottom)]) - origin) * zoom
            )
            ink[own.slices] *= np.ptp(window[own.slices], axis=2, keepdims=True) > 30  # grey text, not coloured lines
    turn = np.radians(radar.spokes)
    web = _Web(centre, np.column_stack([np.sin(turn), -np.cos(turn)]), radius)
    y, x = np.indices(window.shape[:2])
    free = (np.hypot(x - centre[0], y - centre[1]) < 1.05 * radius).astype(np.uint8)  # of every series found so far
    colours = [sample.stroke for sample in legend_of(radar, samples, text.height)[:MAX_SERIES]]
    covers = [_coverage(ink, ground, colour) for colour in colours]
    any_series = np.max([np.zeros(free.shape, np.float32), *covers], axis=0)
    found: list[tuple[Colour, Points, Plane]] = []
    while len(found) < MAX_SERIES:
        # After the legend's colours comes the strongest ink that is left, for as long as it gives a polygon.
        is_keyed = bool(colours)
        colour = colours.pop(0) if is_keyed else _strongest(window, ink, free, radius, is_vivid=bool(found))
        if colour is None:
            break
        cover = covers.pop(0) if is_keyed else _coverage(ink, ground, colour) * free
        for other, corners, _ in found:  # a second line of one colour lies elsewhere
            if np.abs(np.subtract(other, colour)).max() < SAME_COLOUR:
                _erase(cover, corners, unit / 3)
        corners = web.fit(cover + HIDDEN * any_series)
        if (_on_sides(cover, corners) > INKED).mean() > (MIN_SEEN if is_keyed else SIDE):
            any_series = np.maximum(any_series, cover)
            found.append((colour, corners, cover))
            _erase(free, corners, unit)
        elif not is_keyed:
            break
    return tuple(
        _series(colour, corners / zoom + origin, _on_sides(any_series, corners)) for colour, corners, _ in found
    )


@dataclass(frozen=True, eq=False)
class _Web:
    centre: Points
    ways: Points  # a unit vector along each spoke
    radius: float

    def fit(self, evidence: Plane) -> Points:
        """The corners of the polygon with most evidence along its sides: roughly, and then finely."""
        radii = np.linspace(0, 1.03 * self.radius, COARSE)
        spacing = float(radii[1])
        blurred = cv2.GaussianBlur(evidence, (0, 0), max(spacing / 2, 0.8))
        # A short side may lie wholly within a marker, so at first it counts for less.
        best = _best_polygon(blurred, self.centre, self.ways, np.tile(radii, (len(self.ways), 1)), PROBES, 0.3)
        near = (best[:, None] + np.linspace(-2.5, 2.5, 41) * spacing).clip(0)
        peaked = cv2.GaussianBlur(evidence, (0, 0), 1) + cv2.GaussianBlur(evidence, (0, 0), 3)  # also on a thick line
        best = _best_polygon(peaked, self.centre, self.ways, near, 2 * PROBES, 0)
        return np.asarray(self.centre + best[:, None] * self.ways)


def _strongest(window: Pixels, ink: Plane, free: NDArray[np.uint8], radius: float, is_vivid: bool) -> Colour | None:
    """The colour of the strongest free ink, if there is enough of it for a line. Beside a series, grey is the grid."""
    strength = (greatest(ink) - least(ink) if is_vivid else greatest(np.abs(ink))) * free
    strong = strength > max(np.partition(strength, -round(radius), axis=None)[-round(radius)] - 1, SAME_COLOUR)
    if strong.sum() < radius / 2:
        return None
    colours = window[strong].astype(int)
    typical = colours[np.abs(colours - np.median(colours, axis=0)).sum(axis=1).argmin()]  # a median may be no one's
    return colour_of(colours[greatest(np.abs(colours - typical)) < SAME_COLOUR])


def _erase(plane: NDArray[Any], corners: Points, width: float) -> None:
    cv2.polylines(plane, [np.rint(corners - 0.5).astype(np.int32)], True, (0.0,), max(round(width), 3))


def _on_sides(plane: Plane, corners: Points) -> Plane:
    """A row for each side: the most that the plane has within a pixel of it."""
    ends = np.roll(corners, -1, axis=0)
    across = (ends - corners)[:, ::-1] * (1, -1) / np.hypot(*(ends - corners).T).clip(1)[:, None]
    return np.max(
        [_along(plane, corners + i * across, ends + i * across, 4 * PROBES) for i in (-1, -0.5, 0, 0.5, 1)], axis=0
    )


def _coverage(ink: Plane, ground: Plane, colour: Colour) -> Plane:
    """The share of each pixel that this colour covers, where the pixel is a blend of it and the ground."""
    full = np.array(colour, np.float32) - ground
    size = np.maximum(np.sqrt(np.einsum("ijk,ijk->ij", full, full)), 30)
    share = (np.einsum("ijk,ijk->ij", ink, full) / size**2).clip(0, 1.25)
    miss = ink - share[..., None] * full
    slack = OFF_COLOUR[0] + OFF_COLOUR[1] * share * size
    return np.asarray(
        np.minimum(share, 1) ** 1.5 * np.exp(-np.einsum("ijk,ijk->ij", miss, miss) / slack**2), np.float32
    )


def _along(plane: Plane, starts: Points, ends: Points, probes: int) -> Plane:
    """The plane at evenly spaced places on each of some lines."""
    at = ((np.arange(probes) + 0.5) / probes).astype(np.float32)
    first, last = (each.astype(np.float32)[..., None] - 0.5 for each in (starts, ends))
    x, y = (first[..., i, :] * (1 - at) + last[..., i, :] * at for i in (0, 1))
    return np.asarray(cv2.remap(plane, x.reshape(-1, probes), y.reshape(-1, probes), cv2.INTER_LINEAR)).reshape(x.shape)


def _best_polygon(evidence: Plane, centre: Points, ways: Points, radii: Points, probes: int, power: float) -> Points:
    """One of its radii for each spoke. A side counts by this power of its length.

    Viterbi's algorithm goes round three times and keeps the middle round, so that the polygon closes.
    """
    places, count = centre + radii[..., None] * ways[:, None], len(ways)
    sides = []
    for before, after in zip(np.roll(places, 1, axis=0), places, strict=True):
        length = np.linalg.norm(before[:, None] - after, axis=2)
        sides.append(_along(evidence, before[:, None], after[None], probes).mean(axis=2) * length**power)
    score, origins = np.zeros(radii.shape[1]), []
    for side in sides * 3:
        total = score[:, None] + side
        score = total.max(axis=0)
        origins.append(total.argmax(axis=0))
    route = [int(score.argmax())]
    for origin in origins[:count:-1]:
        route.append(int(origin[route[-1]]))
    return radii[np.arange(count), route[::-1][:count]]


def _series(colour: Colour, corners: Points, on_sides: Plane) -> Series:
    shown = (on_sides > INKED).mean(axis=1)
    is_dashed = np.median(shown) < UNBROKEN
    style = Style(colour, dash="dashed" if is_dashed else "solid")
    series = Series("line", tuple(Mark(x, y, SIGMA) for x, y in corners.tolist()), style)
    if shown.min() >= SIDE * np.median(shown):
        return series
    side = int(shown.argmin())
    place = Box.around(corners[[side, (side + 1) % len(corners)]])
    return replace(series, doubts=(Doubt("a side of a radar chart's series was not seen", place),))
