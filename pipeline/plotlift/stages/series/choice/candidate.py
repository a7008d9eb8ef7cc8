"""A series that a reader offers, and how far two of them lie on each other."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from plotlift.model.series import Series
from plotlift.stages.series.prompted.channels import LEVEL_SHARE
from plotlift.stages.series.prompted.lines import evenly
from plotlift.stages.series.prompted.view import Drawn, Floats, View

GRID, REACH = 200, 2  # cells across the plot area, and cells within which two places are one: 1% of each axis
MOST_PLACES, LEVEL_PLACES = 1500, 9
GRIDDED = 60  # markers; more stand everywhere
CURVES = "line", "area"


@dataclass(frozen=True, eq=False)
class Candidate:
    series: Series
    places: Floats  # its markers, or even steps along its line or its bars' ends, in working pixels
    source: Drawn | None  # None where the bar reader found it
    markers_worth: float = 0.0  # the F1 that is expected of its drawing's markers

    @staticmethod
    def of(view: View, series: Series, source: Drawn | None = None, markers_worth: float = 0.0) -> "Candidate":
        places = view.from_picture([(mark.x, mark.y) for mark in series.marks])
        if series.kind in CURVES:
            breaks = np.flatnonzero(np.diff([mark.segment for mark in series.marks])) + 1
            places = np.vstack([evenly(part, 2.0) for part in np.split(places, breaks)])
        elif series.kind != "points":
            half = LEVEL_SHARE / 2 * series.style.size * view.scale * np.eye(2)[int(series.sideways)]
            places = np.linspace(places - half, places + half, LEVEL_PLACES, axis=1).reshape(-1, 2)
        return Candidate(series, places[:: 1 + len(places) // MOST_PLACES], source, markers_worth)


class Coverage:
    """Where each candidate lies."""

    def __init__(self, view: View, candidates: Sequence[Candidate]) -> None:
        self._box = view.box
        disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * REACH + 1,) * 2)
        covered = np.zeros((len(candidates), GRID * GRID), np.uint8)
        for row, candidate in zip(covered, candidates, strict=True):
            row[self._cells(candidate.places)] = 1
            row[:] = cv2.dilate(row.reshape(GRID, GRID), disc).ravel()
        self._covered = covered.T.copy()
        # Row i, column j: the share of candidate i that lies on candidate j.
        self.overlaps = np.array([self.shares(candidate.places) for candidate in candidates])

    def joins(self, candidates: Sequence[Candidate]) -> Floats:
        """Row i, column j: the share of line j that runs straight from one marker of candidate i to the next."""
        shares = np.zeros((len(candidates),) * 2)
        lines = {j: self._cells(each.places) for j, each in enumerate(candidates) if each.series.kind == "line"}
        for row, markers in zip(shares, candidates, strict=True):
            if markers.series.kind == "points" and len(markers.places) < GRIDDED:
                chain, (ys, xs) = np.zeros((GRID, GRID), np.uint8), np.divmod(self._cells(markers.places), GRID)
                cv2.polylines(chain, [np.column_stack([xs, ys])], False, (1,), REACH + 1)
                row[list(lines)] = [chain.ravel()[cells].mean() for cells in lines.values()]
        return shares

    def shares(self, places: Floats, weights: Floats | None = None) -> Floats:
        """Of these places, that lie on each candidate."""
        weights = np.ones(len(places)) if weights is None else weights
        return np.asarray(weights @ self._covered[self._cells(places)] / max(weights.sum(), 1e-9))

    def apart(self, places: Floats, measures: Floats) -> Floats:
        """For each candidate: the share of these places that lie off it, and their mean of each measure."""
        is_off = 1 - self._covered[self._cells(places)].T.astype(np.float32)
        counts = is_off.sum(1, keepdims=True)
        return np.hstack([counts / len(places), np.where(counts > 0, is_off @ measures / counts.clip(1), -1)])

    def _cells(self, places: Floats) -> np.ndarray:
        box = self._box
        cells = ((places - (box.left, box.top)) / (box.width, box.height) * GRID).astype(int).clip(0, GRID - 1)
        return np.asarray(cells @ (1, GRID))
