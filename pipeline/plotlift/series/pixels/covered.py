"""Finds markers that others cover, from the line that runs to them."""

import numpy as np

from plotlift.series.pixels.ground import Ground
from plotlift.series.pixels.ink import Floats
from plotlift.series.pixels.links import SAME_X, chord_points, chord_support, columns_of
from plotlift.series.pixels.markers import Group
from plotlift.series.pixels.paths import Trail, joined, plain_trail
from plotlift.series.pixels.spots import Spots
from plotlift.series.pixels.traits import line_colour_cost, marker_size

LINED = 0.4  # share of a series' markers that are joined, from which it has a line
SUPPORTED = 0.72  # share of a chord to a covered marker that must lie on line ink
OFFSETS = np.linspace(-0.6, 0.6, 13)  # marker sizes from the marker on top


def with_covered(ground: Ground, group: Group, groups: list[Group], candidates: Spots) -> Trail:
    """The group's markers, and one more wherever its line meets a marker at an x that the other series share."""
    trail = plain_trail(group.spots.points)
    if group.joined < LINED and group.look.line is None:
        return trail
    size = marker_size(group.traits)
    open_places = [x for x in _stations(groups) if np.abs(trail.points[:, 0] - x).min() > max(2 * SAME_X, 0.4 * size)]
    open_places.sort(key=lambda x: np.abs(group.spots.points[:, 0] - x).min())
    for x in open_places:
        hosts = candidates.points[np.abs(candidates.points[:, 0] - x) < 2 * SAME_X]
        place = _best_place(ground, group, trail, x, (hosts[:, 1, None] + size * OFFSETS).ravel())
        if place is not None:
            trail = joined([trail, plain_trail(place[None], hidden=True)])
            trail = trail.only(np.argsort(trail.points[:, 0], kind="stable"))
    return trail


def _stations(groups: list[Group]) -> list[float]:
    """The x positions of other markers, if the series mostly share theirs."""
    x = np.sort(np.concatenate([group.spots.points[:, 0] for group in groups]))
    columns = columns_of(x)
    crowds = np.bincount(columns)
    if (crowds[columns] > 1).mean() < 0.4:
        return []
    return [float(place) for place in np.bincount(columns, x) / crowds]


def _best_place(ground: Ground, group: Group, trail: Trail, x: float, heights: Floats) -> Floats | None:
    after = int(np.searchsorted(trail.points[:, 0], x))
    neighbours = trail.points[max(after - 1, 0) : after + 1]
    if not len(heights):
        return None
    places = np.column_stack([np.full(len(heights), x), heights])
    support = chord_support(ground, places[:, None], neighbours)
    probes = chord_points(places[:, None], neighbours)
    on_ridge = ground.ink.maps["line"][ground.ink.cells(probes)]
    line = group.line if group.line is not None else group.look.line
    own = np.ones(on_ridge.shape)
    if line is not None:
        own = np.exp(-line_colour_cost(ground.ink.line_traits_at(probes.reshape(-1, 2)), line)).reshape(on_ridge.shape)
    score = support.mean(axis=1) + (on_ridge * (0.3 + own)).mean(axis=(1, 2))
    best = int(score.argmax())
    if support[best].min() < SUPPORTED:
        return None
    close = (np.abs(heights - heights[best]) < 2) * np.exp(20 * (score - score[best]))
    return np.array([x, float(close @ heights / close.sum())])
