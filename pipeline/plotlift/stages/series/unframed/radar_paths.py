"""Radar charts in paths: closed lines whose corners lie on evenly spread spokes."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import dist

import numpy as np

from plotlift.model.geometry import Point
from plotlift.model.outlines import Points, is_rectangle
from plotlift.model.picture import Path, Picture
from plotlift.model.series import Mark, Series, Style
from plotlift.model.text import Text
from plotlift.stages.series.unframed.radars import FIRST_SPOKES, MIN_SIZE, SPOKES, Radar
from plotlift.stages.series.vector.parts import TOUCH, Paint, Pen
from plotlift.stages.series.vector.strokes import dash_name
from plotlift.stages.series.vector.traces import SIGMA

OFF_SPOKE = 1.0  # pixels
OUT_OF_ROUND = 0.01  # of its radius, that a ring may be


def find_radars(picture: Picture, text: Text) -> Iterator[Radar]:
    shapes = [(path, fit) for path in picture.paths if (fit := _fit(path, text.height))]
    while shapes:
        centre, angles = shapes[0][1]
        own = [path for path, fit in shapes if dist(fit[0], centre) < text.height and len(fit[1]) == len(angles)]
        shapes = [each for each in shapes if each[0] not in own]
        if len(rings := _rings(picture, centre, angles, text.height)):
            yield Radar(centre, tuple(sorted(angles)), tuple(rings.tolist()), _series(own))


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


def _series(paths: Sequence[Path]) -> tuple[Series, ...]:
    series: dict[bytes, Series] = {}
    for path in sorted(paths, key=lambda path: path.stroke is not None):  # an outline prevails over its fill
        marks = tuple(Mark(x, y, SIGMA) for x, y in path.pieces[0][:-1].tolist())
        pen = Pen(Paint(path.stroke or path.fill or (0, 0, 0)), path.width, path.dash)
        style = Style(pen.paint.on_white, dash=dash_name(pen), width=path.width)
        series[path.pieces[0].round().tobytes()] = Series("line", marks, style)
    return tuple(series.values())


def _rings(picture: Picture, centre: Point, angles: Sequence[float], unit: float) -> Points:
    """The radii of the circles, polygons and sides of polygons around this centre."""
    normals, found = np.array([np.cos(np.radians(angles)), np.sin(np.radians(angles))]), []
    for piece in (piece - centre for path in picture.paths if path.stroke for piece in path.pieces):
        radii = np.hypot(*piece.T)
        slack = 2 * TOUCH + OUT_OF_ROUND * radii.min()
        is_round = radii.min() > unit / 2 and np.ptp(radii) < slack
        if is_round and (len(piece) > len(angles) or np.abs(piece @ normals).min(axis=1).max() < slack):
            found.append(radii.mean())
    return np.sort(found)
