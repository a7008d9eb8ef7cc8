"""Series hints, for bars: a colour or a place names a series, or picks one out of bars of many colours."""

from collections.abc import Sequence
from dataclasses import replace
from math import dist

import numpy as np

from plotlift.model.hints import SeriesHint
from plotlift.model.picture import Pixels
from plotlift.stages.series.bars.fills import colour_of
from plotlift.stages.series.bars.pieces import Piece
from plotlift.stages.series.bars.sorting import OTHER_FILL, Kind

HINT_COLOUR = 60  # levels between a typed colour and the bars'
HINT_REACH = 0.5  # text heights between a given place and its bar


def follow_hints(kinds: Sequence[Kind], hints: Sequence[SeriesHint], pixels: Pixels) -> list[Kind]:
    kinds = list(kinds)
    for hint in hints:
        if hint.kind not in (None, "bars"):
            continue
        costs = [(_cost(hint, piece, pixels), i, piece) for i, kind in enumerate(kinds) for piece in kind.pieces]
        cost, i, meant = min(costs, key=lambda found: found[0])
        if cost >= 1:
            continue
        kind = kinds[i]
        others = tuple(piece for piece in kind.pieces if np.linalg.norm(piece.fill - meant.fill) > OTHER_FILL)
        if len(others) < len(kind.pieces) / 2 or kind.entry is not None:
            others = ()
        own = tuple(piece for piece in kind.pieces if piece not in others)
        kinds[i] = replace(kind, pieces=own, unsure=False, name=hint.name)
        kinds += [Kind(others)] if others else []
    return kinds


def _cost(hint: SeriesHint, piece: Piece, pixels: Pixels) -> float:
    """Below 1 where the hint may mean this piece."""
    reach = HINT_REACH * piece.bar.canvas.unit
    costs = [min(piece.box.distance_to(point) for point in hint.through) / reach] if hint.through else []
    if hint.colour:
        costs.append(dist(hint.colour, colour_of(pixels, piece.box)) / HINT_COLOUR)
    return max(costs, default=1.0)
