"""Hints that act before the picture is read."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from plotlift.model.axes import Turn
from plotlift.model.geometry import Box, Point
from plotlift.model.hints import Hints
from plotlift.model.picture import Path, Picture, Pixels

RIM = 2.0  # pixels around an ignored region, whose commonest colour fills it


def straight_point(point: Point, turn: Turn) -> Point:
    x, y = turn.to_straight(point)
    return float(x), float(y)


def straight_box(box: Box, turn: Turn) -> Box:
    return Box.around(straight_point(corner, turn) for corner in ((box.left, box.top), (box.right, box.bottom)))


def straighten_hints(hints: Hints, turn: Turn) -> Hints:
    """The hints for the stages that see the straightened picture. Ignored regions and edits stay as they are."""
    if turn.is_identity:
        return hints
    return replace(
        hints,
        plot_areas=tuple(straight_box(box, turn) for box in hints.plot_areas),
        ticks=tuple(replace(tick, at=straight_point(tick.at, turn)) for tick in hints.ticks),
        scales=tuple(replace(scale, at=scale.at and straight_point(scale.at, turn)) for scale in hints.scales),
        series=tuple(
            replace(series, through=tuple(straight_point(point, turn) for point in series.through))
            for series in hints.series
        ),
    )


def blank_ignored(picture: Picture, regions: Sequence[Box]) -> Picture:
    """The picture, not yet straightened, without what lies in the regions."""
    if not regions:
        return picture
    pixels = picture.pixels.copy()
    for region in regions:
        _fill(pixels, region)
    words = tuple(word for word in picture.words if not any(box.contains(word.box.centre) for box in regions))
    paths = tuple(kept for path in picture.paths if (kept := _outside(path, regions)))
    unread = tuple(word for word in picture.unread if not any(box.contains(word.box.centre) for box in regions))
    lettering = tuple(path for path in picture.lettering if not any(box.contains(path.box.centre) for box in regions))
    images = tuple(image for image in picture.images if not any(box.contains(image.centre) for box in regions))
    return replace(picture, pixels=pixels, words=words, paths=paths, unread=unread, lettering=lettering, images=images)


def _fill(pixels: Pixels, region: Box) -> None:
    around = pixels[region.grown(RIM).slices]
    if around.size:
        rim = np.concatenate([around[0], around[-1], around[:, 0], around[:, -1]])
        colours, counts = np.unique(rim, axis=0, return_counts=True)
        pixels[region.slices] = colours[counts.argmax()]


def _outside(path: Path, regions: Sequence[Box]) -> Path | None:
    """An open line loses its vertices in a region; a closed shape goes only when it lies wholly inside."""
    touching = [box for box in regions if box.shared_area(path.box.grown(1.0))]
    if not touching:
        return path
    pieces = []
    for piece in path.pieces:
        inside = np.zeros(len(piece), bool)
        for box in touching:
            inside |= ((piece >= (box.left, box.top)) & (piece <= (box.right, box.bottom))).all(axis=1)
        if inside.all():
            continue
        if not inside.any() or path.fill is not None or np.array_equal(piece[0], piece[-1]):
            pieces.append(piece)
        else:
            cuts = np.flatnonzero(np.diff(inside)) + 1
            pieces += [run for run in np.split(piece, cuts)[int(inside[0]) :: 2] if len(run) > 1]
    if not pieces:
        return None
    vertices = np.concatenate(pieces)
    return replace(path, pieces=tuple(pieces), box=Box.around([vertices.min(axis=0), vertices.max(axis=0)]))
