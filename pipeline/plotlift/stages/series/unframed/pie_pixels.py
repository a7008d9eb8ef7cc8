"""Pies and doughnuts in pixels: a circle within which the colour changes with the angle alone."""

from dataclasses import replace
from itertools import compress
from math import dist
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.planes import greatest
from plotlift.arrays.ranks import median, median_colour
from plotlift.arrays.runs import runs
from plotlift.model.doubt import Doubt
from plotlift.model.picture import Pixels
from plotlift.model.text import Text
from plotlift.stages.series.unframed.circles import Circle, fit_circle, unroll
from plotlift.stages.series.unframed.pies import EXPLODED, MIN_RADIUS, Pie, Slice
from plotlift.stages.series.unframed.regions import Reduced
from plotlift.stages.series.unframed.samples import colour_of

# In radii.
RADII = np.linspace(0, 1.1 + EXPLODED, 71)
RIM = (RADII > 0.85) & (RADII < 0.95)  # inside any outline, and outside any hole
INNERMOST = 0.4  # nearer the centre, thin slices run together
MIN_DEPTH = 0.14  # of a doughnut's ring
WIDEST_SEAM = 0.07  # an outline or a gap between two slices
ON_ARC = 0.045

MAX_OUTLINES = 30  # the longest are tried
MIN_ARC = 0.7  # radians of one outline that suggest a circle
FLAT = 16  # levels between two pixels of one slice
STEP = 5  # levels within two pixels along the arc, from which a slice ends
FRINGE = 8  # rows of the unrolled picture, which has two for each pixel of the rim
LOOK_BACK = 4  # spans
MAX_RADIUS = 400  # pixels; a larger pie is unrolled no more finely
EVEN = 0.8  # share of the pixels that have the colour of their angle
MOST = 0.75  # share of the angles
SIGMA = 0.4  # pixels

Unrolled = NDArray[np.float32]  # angles, radii, RGB


class _Span(NamedTuple):
    """Angles, as rows of the unrolled picture, that have one colour."""

    start: int
    stop: int
    colour: NDArray[np.float64]

    @property
    def width(self) -> int:
        return self.stop - self.start


def find_pies(pixels: Pixels, reduced: Reduced, text: Text) -> list[Pie]:
    found: list[Pie] = []
    for circle in _circles(reduced):
        is_new = all(dist(circle.centre, pie.centre) > pie.radius for pie in found)
        if is_new and _band(unroll(pixels, circle.centre, np.arange(0, 360, 6), RADII * circle.radius)):
            found += filter(None, [_measure(pixels, circle, text)])
    return found


def _circles(reduced: Reduced) -> list[Circle]:
    """Those that outlines follow, the longest arc first."""
    arcs, least = [], MIN_RADIUS * reduced.unit
    for outline in sorted(reduced.outlines, key=len)[-MAX_OUTLINES:]:
        _, _, width, height = cv2.boundingRect(outline)
        if max(width, height) < least or cv2.contourArea(outline) > 0.95 * (width - 1) * (height - 1):
            continue
        skip = len(outline) // 100 + 1
        if fit := fit_circle(outline[::skip].astype(float) + 0.5, 1.0, min(reduced.pixels.shape[:2]) / 2 + 2):
            ((x, y), radius), length = fit[0], skip * fit[1].sum()
            if radius > least and length > MIN_ARC * radius:
                arcs.append((length, Circle((x * reduced.step, y * reduced.step), radius * reduced.step)))
    return [circle for _, circle in sorted(arcs, reverse=True)]


def _measure(pixels: Pixels, circle: Circle, text: Text) -> Pie | None:
    count = 2 * round(2 * np.pi * min(circle.radius, MAX_RADIUS))
    angles, radii = np.arange(count) * 360 / count, RADII * circle.radius
    view = unroll(pixels, circle.centre, angles, radii)
    if not (band := _band(view[::8])):
        return None
    written = np.zeros(pixels.shape[:2], np.uint8)
    for word in text.words:
        written[word.box.grown(1.5).slices] = 1
    words = unroll(written, circle.centre, angles, radii[band]) > 0
    ring = _median_outside(view[:, band], words)
    if (words | (greatest(np.abs(view[:, band] - ring[:, None])) < FLAT)).mean() < EVEN:
        return None
    first = int(greatest(np.abs(ring - np.roll(ring, 2, axis=0))).argmax())  # so that no slice wraps round
    view, ring = np.roll(view, -first, axis=0), np.roll(ring, -first, axis=0)
    spans = _without_seams(_flat_spans(view[:, band], ring), view)
    if len(spans) < 2 or sum(span.width for span in spans) < MOST * count or not _are_coloured(spans, view):
        return None
    reaches = np.array([_reach(view, span) for span in spans])
    edges = np.array([_edge(view, band, spans[i - 1], span) for i, span in enumerate(spans)])
    starts, sweeps = (edges + first) * 360 / count, (np.roll(edges, -1) - edges) % count * 360 / count
    if not _is_round(spans, reaches, count) or sweeps.sum() > 361:
        return None
    slices = tuple(
        Slice(float(start + sweep / 2) % 360, float(sweep), colour_of(span.colour), float(circle.radius * reach))
        for start, sweep, span, reach in zip(starts, sweeps, spans, np.fmax(reaches, 1), strict=True)
    )
    pie = Pie(circle.centre, circle.radius, slices, SIGMA)
    if not _has_inner_ring(view, band):
        return pie
    doubt = Doubt("the doughnut has another ring inside it, which is not read", pie.box)
    return replace(pie, doubts=(doubt,)) if _has_rim(view) else None


def _median_outside(view: Unrolled, words: NDArray[np.bool_]) -> NDArray[np.float32]:
    """The colour at each angle, from the radii that no word covers."""
    words = words & ~words.all(axis=1, keepdims=True)
    ordered = np.sort(np.where(words[..., None], np.inf, view), axis=1)
    return np.asarray(ordered[np.arange(len(view)), (~words).sum(axis=1) // 2], np.float32)


def _band(view: Unrolled) -> slice | None:
    """The radii at which most angles have the colour of their rim. None if they are too few, or it has one colour."""
    rim = median(view[:, RIM], axis=1)
    alike = (greatest(np.abs(view - rim[:, None])) < FLAT).mean(axis=0)
    at = int(np.flatnonzero(RIM)[2])
    for start, stop in runs((alike > 0.55) & (RADII > INNERMOST) & (RADII < 0.97)):
        is_pie = alike[start:stop].max() > MOST and alike[-1] < MOST
        if start <= at < stop and RADII[stop] - RADII[start] >= MIN_DEPTH and is_pie:
            return slice(start, stop)
    return None


def _flat_spans(view: Unrolled, ring: NDArray[np.float32]) -> list[_Span]:
    """The stretches of one colour. Two that meet at some radius, around a word or a speck, are one."""
    steps = greatest(np.abs(np.roll(ring, -2, axis=0) - np.roll(ring, 2, axis=0)))
    spans: list[_Span] = []
    for start, stop in runs(steps < STEP + 2 * median(steps)):
        if stop - start < 3:
            continue
        colour = median_colour(ring[start:stop])
        for i in range(max(len(spans) - LOOK_BACK, 0), len(spans)):
            is_joined = (greatest(np.abs(view[spans[i].stop : start] - colour)) < FLAT).all(axis=0).sum() > 1
            slack = FLAT if min(spans[i].width, stop - start) < FRINGE else FLAT / 2  # a narrow span's colour is noisy
            if is_joined and np.abs(spans[i].colour - colour).max() < slack:
                start, spans = spans[i].start, spans[:i]
                break
        spans.append(_Span(start, stop, median_colour(ring[start:stop])))
    return spans


def _without_seams(spans: list[_Span], view: Unrolled) -> list[_Span]:
    """Those that are slices: no outlines, no gaps, and no fringes that JPEG leaves between two colours."""
    colours, widths = np.reshape([span.colour for span in spans], (-1, 3)), np.array([span.width for span in spans])
    narrow = widths < WIDEST_SEAM * len(view) / (2 * np.pi)
    is_outline = narrow & (((greatest(np.abs(colours[:, None] - colours)) < FLAT) & narrow).sum(axis=1) > 1)
    outward = (np.abs(view[start:stop, RADII > 0.9] - colour).max(axis=(1, 2)) for start, stop, colour in spans)
    is_gap = np.array([(each < FLAT).mean() > 0.5 for each in outward], bool)
    sides = np.stack([np.roll(colours, 1, axis=0), np.roll(colours, -1, axis=0)])
    is_blend = greatest(np.abs(colours.clip(sides.min(axis=0), sides.max(axis=0)) - colours)) < FLAT
    return list(compress(spans, ~(is_outline | is_gap | is_blend & (widths < FRINGE))))


def _are_coloured(spans: list[_Span], view: Unrolled) -> bool:
    """Whether most slices differ from their neighbour, and from what lies around the pie."""
    colours, widths = np.array([span.colour for span in spans]), np.array([span.width for span in spans])
    differ = greatest(np.abs(colours - np.roll(colours, 1, axis=0))) > FLAT / 2
    around = [view[start:stop:4, RADII > 1 + EXPLODED / 2] - colour for start, stop, colour in spans]
    is_ground = np.array([(greatest(np.abs(each)) < FLAT / 2).mean() > 0.2 for each in around])
    return bool(differ.mean() > 0.6 and widths[is_ground].sum() < 0.6 * widths.sum())


def _reach(view: Unrolled, span: _Span) -> float:
    """The radius at which a slice ends; NaN where it ends on no arc."""
    outer = RADII[RIM][-1] < RADII
    gaps = greatest(np.abs(view[span.start + span.width // 5 : span.stop - span.width // 5, outer] - span.colour))
    ends = RADII[outer][(gaps > np.maximum(gaps.max(axis=1, keepdims=True) / 4, FLAT / 2)).argmax(axis=1)]
    middle = float(median(ends))
    return middle if ((np.abs(ends - middle) < ON_ARC) & (gaps.max(axis=1) > FLAT / 2)).mean() > MOST else np.nan


def _is_round(spans: list[_Span], reaches: NDArray[np.float64], count: int) -> bool:
    """Whether all the slices have one radius. One that stands out must have been pulled away from its neighbours."""
    widths = np.array([span.width for span in spans])
    gaps = np.array([(span.start - spans[i - 1].stop) % count for i, span in enumerate(spans)]) * 2 * np.pi / count
    pulls = np.abs(reaches - np.clip(median(np.repeat(np.nan_to_num(reaches), widths)), 1 - ON_ARC, 1 + ON_ARC))
    is_round = (pulls < ON_ARC) | (pulls < EXPLODED) & (gaps + np.roll(gaps, -1) > pulls / 4)
    return bool(widths[is_round].sum() > 0.95 * widths.sum())


def _edge(view: Unrolled, band: slice, before: _Span, after: _Span) -> float:
    """The angle between two slices. A wide gap may lie off the centre, so it is its direction that counts."""
    count = len(view)
    gap = (after.start - before.stop) % count
    if gap * 2 * np.pi / count < WIDEST_SEAM:
        return before.stop + (gap - 1) / 2
    angles = np.arange(before.stop - min(gap, before.width), before.stop + gap + min(gap, after.width))
    window = view[angles % count, band]
    seam = median_colour(view[(before.stop + gap // 2) % count, band])
    is_seam = greatest(np.abs(window - seam)) < min(np.abs(span.colour - seam).max() for span in (before, after)) / 2
    if not is_seam.any(axis=0).all():
        return before.stop + (gap - 1) / 2
    middles, nearness = angles @ is_seam / is_seam.sum(axis=0), 1 / RADII[band]
    half = len(middles) // 2
    slope = median((middles[-half:] - middles[:half]) / (nearness[-half:] - nearness[:half]))
    return float(median(middles - slope * nearness))


def _has_inner_ring(view: Unrolled, band: slice) -> bool:
    """Whether a doughnut's hole has wide parts of several colours."""
    if RADII[band.start] < INNERMOST + MIN_DEPTH:
        return False
    inner = median(view[::8, band.start - 7 : band.start - 2], axis=1)
    return bool((greatest(np.abs(inner - median_colour(inner))) < 2 * FLAT).mean() < MOST)


def _has_rim(view: Unrolled) -> bool:
    """Whether the colour changes at the circle all round. A circle through wide bars has arcs of one colour too."""
    inside, outside = (view[:, np.abs(RADII - radius).argmin()] for radius in (1 - ON_ARC, 1 + ON_ARC))
    return bool((greatest(np.abs(inside - outside)) > FLAT / 2).mean() > MOST)
