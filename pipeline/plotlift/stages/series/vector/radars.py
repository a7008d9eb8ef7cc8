"""Radar charts: closed lines whose corners lie on evenly spread spokes."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import dist

import numpy as np
from scipy.optimize import linear_sum_assignment

from plotlift.marks.shapes import on_circle
from plotlift.model.axes import Axis, Panel, Scale, Tick
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box, Point
from plotlift.model.outlines import Points, is_rectangle
from plotlift.model.picture import Path, Picture
from plotlift.model.series import Mark, Plot, Series, Style
from plotlift.model.text import Text, Word
from plotlift.stages.axes.numbers import value_of
from plotlift.stages.series.labels.texts import to_labels
from plotlift.stages.series.vector.parts import TOUCH, Paint
from plotlift.stages.series.vector.pies import sample_name
from plotlift.stages.series.vector.traces import SIGMA

MIN_SIZE = 3.0  # text heights
SPOKES = range(3, 41)
NAME_REACH = 4.0  # text heights from a spoke's end
LABEL_SHIFT = 1.6  # text heights from a ring to the middle of its number
OFF_SPOKE = 1.0  # pixels
FIRST_SPOKES = 0, 90  # degrees clockwise from the top


def find_radars(picture: Picture, text: Text) -> Iterator[Plot]:
    shapes = [(path, fit) for path in picture.paths if (fit := _fit(path, text.height))]
    while shapes:
        centre, angles = shapes[0][1]
        own = [path for path, fit in shapes if dist(fit[0], centre) < text.height and len(fit[1]) == len(angles)]
        shapes = [each for each in shapes if each[0] not in own]
        if plot := _plot(own, centre, sorted(angles), picture, text):
            yield plot


def _fit(path: Path, unit: float) -> tuple[Point, list[float]] | None:
    """The centre, and the angle of each corner. A ring of the grid has one radius, and a star two."""
    corners = path.pieces[0][:-1]
    if len(corners) not in SPOKES or min(path.box.width, path.box.height) < MIN_SIZE * unit or path.curved:
        return None
    if dist(corners[0], path.pieces[0][-1]) > TOUCH or len(path.pieces) > 1:
        return None
    if is_rectangle(path.pieces[0], path.box):
        return None
    step = 360 / len(corners)
    across, down = corners[0] - corners.mean(axis=0)
    for first, way, off in product(FIRST_SPOKES, (1, -1), (0, -1, 1)):
        start = first + step * (round((np.degrees(np.arctan2(across, -down)) - first) / step) + off)
        angles = (start + way * step * np.arange(len(corners))) % 360
        sin, cos = np.sin(np.radians(angles)), np.cos(np.radians(angles))
        normals = np.column_stack([cos, sin])
        centre = np.linalg.lstsq(normals, (normals * corners).sum(axis=1))[0]
        radii = ((corners - centre) * np.column_stack([sin, -cos])).sum(axis=1)
        if (
            np.abs(((corners - centre) * normals).sum(axis=1)).max() < OFF_SPOKE
            and radii.min() > -TOUCH
            and len(set(radii.round().tolist())) > 2
        ):
            return (float(centre[0]), float(centre[1])), angles.tolist()
    return None


def _plot(paths: Sequence[Path], centre: Point, angles: list[float], picture: Picture, text: Text) -> Plot | None:
    unit = text.height
    rings = _rings(picture, centre, unit)
    if not len(rings):
        return None
    box = Box.around([centre]).grown(rings.max())
    numbers = [w for w in text.words if value_of(w.text) is not None and box.grown(2 * unit).contains(w.box.centre)]
    words = [word for word in text.words if word not in numbers]
    series: dict[bytes, Series] = {}
    used = list(numbers)
    for path in sorted(paths, key=lambda path: path.stroke is not None):  # an outline prevails over its fill
        colour = path.stroke or path.fill or (0, 0, 0)
        name = sample_name(colour, box, picture, words, unit)
        used += [name] if name else []
        marks = tuple(Mark(x, y, SIGMA) for x, y in path.pieces[0][:-1].tolist())
        style = Style(Paint(colour).on_white, dash="dashed" if path.dash else "solid", width=path.width)
        series[path.pieces[0].round().tobytes()] = Series("line", marks, style, name.text if name else "")
    spokes = _spokes([word for word in words if word not in used], centre, rings.max(), angles, unit)
    if 2 * sum(bool(tick.text) for tick in spokes) < len(spokes):
        return None
    across = Axis(Scale("category", (angles[0], angles[-1]), (0.0, len(angles) - 1.0)), spokes)
    boxes = (*(word.box for word in used), *(tick.box for tick in spokes if tick.box))
    doubts = [Doubt("a spoke has no name", box)] * (not all(tick.text for tick in spokes))
    if len({each.name for each in series.values()}) < len(series):
        doubts.append(Doubt("the series could not be told apart by a legend", box))
    panel = Panel(box, across, _radial_axis(numbers, centre, rings, unit), text_boxes=boxes, centre=centre)
    return Plot(panel, tuple(series.values()), doubts=tuple(doubts))


def _rings(picture: Picture, centre: Point, unit: float) -> Points:
    """The radii of the circles, polygons and sides of polygons around this centre."""
    pieces = (piece for path in picture.paths if path.stroke for piece in path.pieces)
    radii = (np.hypot(*(piece - centre).T) for piece in pieces)
    return np.sort([each.mean() for each in radii if np.ptp(each) < 2 * TOUCH and each.min() > unit / 2])


def _spokes(words: Sequence[Word], centre: Point, radius: float, angles: list[float], unit: float) -> tuple[Tick, ...]:
    labels = to_labels(words)
    ends = [on_circle(centre, angle, radius + unit) for angle in angles]
    gaps = np.reshape([[label.box.distance_to(end) for label in labels] for end in ends], (len(ends), -1)) / unit
    pairs = zip(*linear_sum_assignment(np.minimum(gaps, NAME_REACH)), strict=True)
    named = {i: labels[k] for i, k in pairs if gaps[i, k] < NAME_REACH}
    return tuple(
        Tick(angle, named[i].text, None, named[i].box) if i in named else Tick(angle, "", None)
        for i, angle in enumerate(angles)
    )


def _radial_axis(numbers: Sequence[Word], centre: Point, rings: Points, unit: float) -> Axis:
    """The numbers stand in a row, all equally far from their rings. Numbers that do not are no scale."""
    numbers = sorted(numbers, key=lambda word: value_of(word.text) or 0)
    values = np.array([value_of(word.text) for word in numbers], float)
    if len(set(values)) < 2:
        return Axis()
    places = np.array([word.box.centre for word in numbers]) - centre
    way = places[-1] - places[0]
    along = places @ way / max(np.hypot(*way), TOUCH)
    known = np.append(rings, 0)
    shifts = (known - along[-1])[np.abs(known - along[-1]) < LABEL_SHIFT * unit]
    for shift in sorted(shifts, key=abs):
        radii = known[np.abs((along + shift)[:, None] - known).argmin(axis=1)]
        slope, offset = np.polyfit(values, radii, 1)
        if (
            slope > 0
            and np.abs(offset + slope * values - radii).max() < 1
            and np.abs(along + shift - radii).max() < unit / 2
        ):
            ticks = (
                Tick(r, w.text, v, w.box) for r, w, v in zip(radii.tolist(), numbers, values.tolist(), strict=True)
            )
            return Axis(
                Scale("linear", (float(radii[0]), float(radii[-1])), (float(values[0]), float(values[-1]))),
                tuple(ticks),
            )
    return Axis()
