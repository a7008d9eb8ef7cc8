"""Pies and doughnuts: fills whose arcs have one centre and go all the way round."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import dist

import numpy as np
from scipy.optimize import linear_sum_assignment

from plotlift.marks.shapes import on_circle
from plotlift.model.axes import Axis, Panel
from plotlift.model.geometry import Box, Colour, Point
from plotlift.model.outlines import Points
from plotlift.model.picture import Path, Picture
from plotlift.model.series import Mark, Plot, Series
from plotlift.model.text import Text, Word
from plotlift.stages.axes.numbers import value_of
from plotlift.stages.series.vector.parts import Paint
from plotlift.stages.series.vector.traces import SIGMA

MIN_RADIUS = 2.5  # text heights
ON_ARC = 0.015  # of the radius
EXPLODED = 0.3  # of the radius: how far a slice may be pulled out
WHOLE = 2.0  # degrees by which the slices may miss a circle
NAME_REACH = 0.6  # of the radius, from a slice's arc to its name
SAMPLE = 5.0, 2.0  # text heights: the widest sample of a legend, and the gap to its name


@dataclass(frozen=True, slots=True)
class _Slice:
    centre: Point
    radius: float
    middle: float  # degrees clockwise from the top
    sweep: float
    colour: Colour


def find_pies(picture: Picture, text: Text) -> Iterator[Plot]:
    unit = text.height
    fills = [path for path in picture.paths if path.fill and len(path.pieces) == 1]
    large = (path for path in fills if path.curved and max(path.box.width, path.box.height) > MIN_RADIUS * unit)
    circles = [circle for path in large if (circle := _circle(path.pieces[0])) and circle[1] > MIN_RADIUS * unit]
    while circles:
        centre, radius = circles[0]
        own = [
            each for each in circles if dist(each[0], centre) < EXPLODED * radius and abs(each[1] / radius - 1) < 0.05
        ]
        circles = [each for each in circles if each not in own]
        box = Box.around([centre]).grown(radius)
        near = (path for path in fills if box.grown(EXPLODED * radius).contains(path.box.centre))
        found = (next(filter(None, (_slice(path, *circle) for circle in own)), None) for path in near)
        slices = list({round(each.middle, 1): each for each in found if each}.values())
        if len(slices) > 1 and abs(sum(each.sweep for each in slices) - 360) < WHOLE:
            yield _plot(slices, box, picture, text)


def _circle(outline: Points) -> tuple[Point, float] | None:
    """The widest that three vertices, two apart, have in common with their neighbours."""
    if not 6 < len(outline) < 1000:
        return None
    gap = max(len(outline) // 8, 1)
    triples = np.stack([outline[: -2 * gap], outline[gap:-gap], outline[2 * gap :]], axis=1)[::gap]
    best = None
    for triple in triples:
        if abs(np.linalg.det(sides := triple[1:] - triple[0])) > 1e-6:
            centre = triple[0] + np.linalg.solve(2 * sides, (sides**2).sum(axis=1))
            radii, radius = np.hypot(*(outline - centre).T), dist(centre, triple[0])
            if _is_wedge(radii, radius) and (best is None or radius > best[1]):
                best = (float(centre[0]), float(centre[1])), radius
    return best


def _is_wedge(radii: Points, radius: float) -> bool:
    """All vertices are on the arc, or on one smaller circle, which may be the centre."""
    inner = radii[np.abs(radii - radius) > ON_ARC * radius]
    return 0 < len(inner) < len(radii) - 1 and inner.max() < radius and bool(np.ptp(inner) < 2 * ON_ARC * radius)


def _slice(path: Path, centre: Point, radius: float) -> _Slice | None:
    across, down = (path.pieces[0] - centre).T
    radii = np.hypot(across, down)
    if not path.fill or not _is_wedge(radii, radius):
        return None
    on = np.abs(radii - radius) <= ON_ARC * radius
    angles = np.degrees(np.arctan2(across, -down))
    arc = np.roll(np.arange(len(on)), -int(on.argmin()))
    turned = np.unwrap(angles[arc[on[arc]]], period=360)
    colour = Paint(path.fill, path.fill_opacity).on_white
    return _Slice(centre, radius, float(turned.min() + turned.max()) / 2 % 360, float(np.ptp(turned)), colour)


def _plot(slices: Sequence[_Slice], box: Box, picture: Picture, text: Text) -> Plot:
    words = [word for word in text.words if value_of(word.text) is None]
    names = [sample_name(each.colour, box, picture, words, text.height) for each in slices]
    if not all(names) and words:
        places = [on_circle(each.centre, each.middle, each.radius) for each in slices]
        gaps = np.array([[word.box.distance_to(place) for word in words] for place in places]) / slices[0].radius
        for i, k in zip(*linear_sum_assignment(np.minimum(gaps, NAME_REACH)), strict=True):
            names[i] = names[i] or (words[k] if gaps[i, k] < NAME_REACH else None)
    marks = []
    for each, name in zip(slices, names, strict=True):
        mark = Mark(*on_circle(box.centre, each.middle, each.radius), SIGMA, sweep=each.sweep, colour=each.colour)
        marks.append(replace(mark, category=name.text if name else ""))
    inside = [word for word in text.words if box.contains(word.box.centre)]
    boxes = tuple(word.box for word in (*filter(None, names), *inside))
    return Plot(Panel(box, Axis(), Axis(), text_boxes=boxes, centre=box.centre), (Series("slices", tuple(marks)),))


def sample_name(colour: Colour, area: Box, picture: Picture, words: Sequence[Word], unit: float) -> Word | None:
    """The word after the nearest small sample of this colour. No legend is looked for where no axes were found."""
    found = []
    for path in picture.paths:
        box = path.box
        paints = (Paint(c, o) for c, o in ((path.fill, path.fill_opacity), (path.stroke, path.stroke_opacity)) if c)
        is_sample = unit / 3 < box.width < SAMPLE[0] * unit and box.height < SAMPLE[1] * unit
        if is_sample and any(paint.distance(Paint(colour)) < 2 for paint in paints):
            level = (word for word in words if word.box.top < box.centre[1] < word.box.bottom)
            found += [word for word in level if 0 < word.box.left - box.right < SAMPLE[1] * unit]
    return min(found, key=lambda word: area.distance_to(word.box.centre), default=None)
