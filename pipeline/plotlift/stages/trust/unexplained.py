"""From the picture to the reading: ink that belongs to no series."""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce

import numpy as np

from plotlift.model.geometry import Box
from plotlift.stages.trust.drawing import Drawing, Drawn
from plotlift.stages.trust.findings import CERTAIN, Finding, called, colour_name, place
from plotlift.stages.trust.ink import hue_distance, size_of, tint_distance
from plotlift.stages.trust.leftovers import Piece, find_leftovers

SAME_INK = 0.2  # tint distance
RAW = 0.6  # of a line's strength: paler ink of its hue is the raw trace that it smooths, or its band
MARKER_INK, MARKER_SIDE = 0.4, 0.7  # of a marker's square and of its side; a dash has less
LEAST_STEPS, EVEN = 4, 0.1  # between the markers of an even row; and the share by which they differ
LEAST_SPOT = 0.12  # square text heights


def unexplained_ink(drawing: Drawing) -> Iterator[Finding]:
    if any(drawn.is_exact and drawn.series.kind == "boxes" for drawn in drawing.series):
        return  # the reading lacks the outlines of violins, and the reader of paths has said what it left over
    groups: dict[tuple[str, Drawn | str], list[Piece]] = defaultdict(list)
    for piece in find_leftovers(drawing):
        if not _is_raw_trace(piece, drawing):
            groups[piece.shape, _owner(piece, drawing) or colour_name(drawing.ink.colour(piece.tint))].append(piece)
    for (shape, owner), pieces in groups.items():
        if isinstance(owner, Drawn) and owner.series.kind == "points":
            yield from _skipped_markers(pieces, owner, drawing)
        if shape == "patch":
            yield _patches(pieces, drawing)
        elif shape == "stroke":
            yield _curves(pieces, owner if isinstance(owner, Drawn) else None, drawing)
        elif isinstance(owner, Drawn) and owner.series.kind == "points":
            yield _lost_markers(pieces, owner, drawing)
        else:
            yield _spots(pieces, drawing)


def _is_raw_trace(piece: Piece, drawing: Drawing) -> bool:
    return any(
        hue_distance(piece.tint, drawn.tint) < SAME_INK
        and size_of(piece.tint) < RAW * size_of(drawn.tint)
        and drawn.box.grown(2 * drawing.scene.text_height).shared_area(piece.box)
        for drawn in drawing.series
        if not drawn.bars
    )


def _owner(piece: Piece, drawing: Drawing) -> Drawn | None:
    nearest = min(drawing.series, key=lambda drawn: float(tint_distance(piece.tint, drawn.tint)), default=None)
    return nearest if nearest and tint_distance(piece.tint, nearest.tint) < SAME_INK else None


def _describe(pieces: list[Piece], drawing: Drawing) -> tuple[str, str, Box]:
    """Their colour, their place, and their box."""
    box = reduce(Box.union, (piece.box for piece in pieces))
    return colour_name(drawing.ink.colour(pieces[-1].tint)), place(box, drawing.area), box


def _patches(pieces: list[Piece], drawing: Drawing) -> Finding:
    colour, where, box = _describe(pieces, drawing)
    share = sum(piece.area for piece in pieces) / drawing.area.area
    return Finding("stray fill", share, f"a filled {colour} shape {where} belongs to no series", box)


def _curves(pieces: list[Piece], owner: Drawn | None, drawing: Drawing) -> Finding:
    colour, where, box = _describe(pieces, drawing)
    whole = np.hypot(drawing.area.width, drawing.area.height)
    if owner and owner.is_line:  # these may be stretches of it
        whole = min(whole, owner.length)
    share = sum(piece.span for piece in pieces) / whole
    text = f"{'an' if colour == 'orange' else 'a'} {colour} curve {where} belongs to no series"
    return Finding("stray curve", share, text, box)


def _lost_markers(pieces: list[Piece], owner: Drawn, drawing: Drawing) -> Finding:
    size = owner.series.style.size
    count = sum(
        piece.area > MARKER_INK * size**2 and min(piece.box.width, piece.box.height) > MARKER_SIDE * size
        for piece in pieces
    )
    _, where, box = _describe(pieces, drawing)
    text = f"markers {where} look like those of {called(owner.series)} but were not read"
    return Finding("lost markers", count / (len(owner.points) + count), text, box, owner.series)


def _skipped_markers(pieces: list[Piece], owner: Drawn, drawing: Drawing) -> Iterator[Finding]:
    """Ink of a series' colour in a gap of its evenly spaced markers. One such in many would weigh too little."""
    places = np.sort(owner.points[:, 0])
    steps, size = np.diff(places), owner.series.style.size
    if len(steps) < LEAST_STEPS or (step := np.median(steps)) < size:
        return
    is_gap = np.abs(steps / step - 2) < EVEN
    if (is_gap | (np.abs(steps / step - 1) < EVEN)).all():
        for x in places[:-1][is_gap] + step:
            for box in (piece.box for piece in pieces):
                if abs(box.centre[0] - x) < size / 2 and MARKER_SIDE * size < box.width < step:
                    text = f"{called(owner.series)} lacks a marker {place(box, drawing.area)}"
                    yield Finding(CERTAIN, 1, text, box, owner.series)


def _spots(pieces: list[Piece], drawing: Drawing) -> Finding:
    count = sum(piece.area > LEAST_SPOT * drawing.scene.text_height**2 for piece in pieces)
    colour, where, box = _describe(pieces, drawing)
    # Each bar or box may carry a star.
    stars = sum(len(drawn.points) for drawn in drawing.series if drawn.series.kind in ("bars", "boxes"))
    return Finding("stray spots", count - stars, f"small {colour} marks {where} belong to no series", box)
