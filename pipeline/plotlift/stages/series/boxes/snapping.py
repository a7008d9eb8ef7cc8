"""Boxes that only the network found in a vector file. The file's own coordinates then make their levels exact."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from plotlift.model.picture import Path
from plotlift.model.series import Mark, Series
from plotlift.stages.series.prompted.view import Floats

REACH = 5.0  # standard errors of a level, within which a vertex is that level


def snapped(series: Series, paths: Sequence[Path]) -> Series:
    if series.kind != "boxes":
        return series
    vertices = np.vstack([np.empty((0, 2)), *(piece for path in paths if not path.curved for piece in path.pieces)])
    return replace(series, marks=tuple(_on_vertices(mark, series, vertices) for mark in series.marks))


def _on_vertices(mark: Mark, series: Series, vertices: Floats) -> Mark:
    middle, (across, along) = (mark.y, vertices.T[::-1]) if series.sideways else (mark.x, vertices.T)
    reach, moved = REACH * mark.sigma, {}
    levels = along[np.abs(across - middle) < series.style.size / 2 + reach]
    for name in ("q1", "q3", *(("x", "left", "right") if series.sideways else ("y", "top", "bottom"))):
        if (seen := getattr(mark, name)) is not None and np.abs(levels - seen).min(initial=np.inf) < reach:
            moved[name] = levels[np.abs(levels - seen).argmin()].item()
    return replace(mark, **moved)
