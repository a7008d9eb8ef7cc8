"""Follows the line from marker to marker, which finds the markers that others cover and drops the strays.

Series are mostly measured at the same x, or at even steps. At each such station the line may pass
through a marker of its own, under another marker, or through ink that was not seen as a marker.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from plotlift.arrays.planes import held
from plotlift.arrays.ranks import median, percentile
from plotlift.stages.series.pixels import channels
from plotlift.stages.series.pixels.ink import Floats, Indices, Ink, marked_cells, widened
from plotlift.stages.series.pixels.links import PROBES, SAME_X, chord_points, columns_of
from plotlift.stages.series.pixels.markers import LIKELY, LINED, Group
from plotlift.stages.series.pixels.paths import Trail, joined, plain_trail
from plotlift.stages.series.pixels.plot_ink import PlotInk
from plotlift.stages.series.pixels.ridge import Ridge
from plotlift.stages.series.pixels.spots import Spots
from plotlift.stages.series.pixels.steps import is_common, stations_of
from plotlift.stages.series.pixels.traits import colour_cost, marker_colour_cost, marker_size

INKED = 0.72  # share of a chord on line ink that neither gains nor costs
COVERED_GAIN, OFF_GRID_COST = 0.22, 0.7  # for a marker; a well-drawn step between two gains about 0.5
SKIP_COST = 0.15  # for a station that the line passes without a marker
BENEATH = 0.4  # marker sizes from another marker within which one is hidden
ROW_REACH = 0.6  # marker sizes from a row of loose markers
BARE_STEP = -0.35  # a chord inked less than INKED plus this joins only two seen markers
GLIMPSE = 0.05  # probability that shows part of a marker
MOSTLY_COVERED = 0.14  # strength
CROWDED = 0.12  # of the usual step in x: two peaks nearer than this are one marker
LOOK_BACK = 4  # stations that the line may skip
OFFSETS = np.linspace(-0.5, 0.5, 11)  # marker sizes within which a covered marker is placed


@dataclass(frozen=True, eq=False)
class _Options:
    """Where the line may pass one station."""

    points: Floats
    gains: Floats
    is_own: NDArray[np.bool_]
    is_station: bool = True


def along_line(plot: PlotInk, ridge: Ridge, group: Group, groups: list[Group], candidates: Spots) -> Trail:
    own, line = group.spots, group.line if group.line is not None else group.look.line
    is_function = len(np.unique(columns_of(own.points[:, 0]))) >= 0.75 * len(own)
    others = np.vstack([own.points[:0], *(other.spots.points for other in groups if other is not group)])
    if not is_function or not len(stations := stations_of(plot, group, groups)):
        return _as_found(own)
    common = is_common(stations, group, groups)
    if line is None or (group.joined < LINED and len(own) > 3):
        return _with_beneath(own, stations[common], others, marker_size(group.traits))
    evidence = _evidence(plot, ridge, line[channels.LINE_COLOUR])
    near_evidence, options = widened(evidence), _all_options(plot, group, stations, common, candidates)
    points, is_own = _best_chain(plot.ink, options, near_evidence)
    left = own.points[0, 0] - SAME_X if _runs_beside(points, is_own) else -np.inf
    right = own.points[-1, 0] + SAME_X if _runs_beside(points[::-1], is_own[::-1]) else np.inf
    if np.isfinite([left, right]).any():
        points, is_own = _best_chain(
            plot.ink, [o for o in options if left <= o.points[0, 0] <= right], widened(evidence)
        )
    if is_own.sum() <= 0.5 * min(len(own), (own.strength > 0.4).sum()):
        return _as_found(own)  # the chain has followed another series' line
    cells = plot.ink.cells(points)
    could_be = is_own | plot.on_marker[cells] | (plot.near_marker[cells] > GLIMPSE / 2)
    could_be |= (plot.depth_inside(points) < 3) | is_common(points[:, 0], group, groups)
    points, is_own = points[could_be], is_own[could_be]
    is_own &= own.strength[KDTree(own.points).query(points)[1]] > LIKELY  # the lines place a sliver better
    for index in np.flatnonzero(~is_own).tolist():
        points[index] = _settled(plot, evidence, points, index, marker_size(group.traits))
    is_beneath = KDTree(others).query(points)[0] < BENEATH * marker_size(group.traits)
    shows = plot.near_marker[plot.ink.cells(points)] > GLIMPSE
    return Trail(points, ~is_own & (is_beneath | ~shows), np.ones(len(points), np.intp))


def _as_found(own: Spots) -> Trail:
    return Trail(own.points, own.strength < MOSTLY_COVERED, np.ones(len(own), np.intp))


def _with_beneath(own: Spots, stations: Floats, others: Floats, size: float) -> Trail:
    """Loose markers that form a smooth row have one wherever the row passes beneath another series' marker."""
    found, (x, y) = _as_found(own), own.points.T
    missing = stations[np.abs(stations[:, None] - x).min(axis=1) > 0.5 * size]
    if len(own) < 4 or not len(missing) or median(np.abs(y[1:-1] - np.interp(x[1:-1], x[::2], y[::2]))[::2]) > size / 2:
        return found
    is_apart = np.diff(x, prepend=-np.inf) > SAME_X
    from scipy.interpolate import Akima1DInterpolator  # seldom needed, and slow to import

    row = Akima1DInterpolator(x[is_apart], y[is_apart], extrapolate=True)
    distances, hosts = KDTree(others).query(np.column_stack([missing, row(missing)]))
    beneath = others[hosts[distances < ROW_REACH * size]]
    whole = joined([found, plain_trail(beneath, hidden=True)])
    return whole.only(np.argsort(whole.points[:, 0], kind="stable"))


def _runs_beside(points: Floats, is_own: NDArray[np.bool_]) -> bool:
    """Whether the points before the first seen one are jagged. Two series never share such ups and downs."""
    head = points[: is_own.argmax() + 1]
    rises = np.diff(head[:, 1])
    turns = (rises[1:] * rises[:-1] < 0) & (np.minimum(np.abs(rises[1:]), np.abs(rises[:-1])) > SAME_X)
    return bool(turns.sum() >= 2)


def _evidence(plot: PlotInk, ridge: Ridge, colour: Floats) -> NDArray[np.float32]:
    """For each pixel: 1 on any line, and more on a line of this colour."""
    cells, traits = (ridge.rows, ridge.columns), ridge.traits
    evidence = np.where(plot.is_closed, INKED, 0).astype(np.float32)
    own = np.exp(-0.5 * colour_cost(traits[:, channels.LINE_COLOUR], colour) ** 2)
    evidence[cells] = np.minimum(plot.ink.maps["line"][cells] / 0.45, 1) * (0.9 + 0.35 * own)
    return evidence


def _all_options(
    plot: PlotInk, group: Group, stations: Floats, common: NDArray[np.bool_], candidates: Spots
) -> list[_Options]:
    own, size = group.spots, marker_size(group.traits)
    reach = min(max(1.5 * SAME_X, 0.4 * size), 0.45 * np.diff(stations).min(initial=np.inf) + 1)
    distances = np.abs(own.points[:, 0, None] - stations)
    home = np.where(distances.min(axis=1) < reach, distances.argmin(axis=1), -1)
    gains = 0.3 + 1.6 * own.strength / percentile(own.strength, 80).clip(0.3) - 0.6
    options = [
        _Options(own.points[[i]], gains[[i]] - OFF_GRID_COST, np.ones(1, bool), False) for i in np.flatnonzero(home < 0)
    ]
    host_stations, hosts = np.nonzero(np.abs(candidates.points[:, 0] - stations[:, None]) < reach)
    likeness = np.exp(-marker_colour_cost(candidates.traits[hosts], group.traits))
    crossed, crossings, worth = _crossings(plot, stations, common)
    mine = np.flatnonzero(home >= 0)
    numbers = np.concatenate([home[mine], host_stations, crossed])
    heights = np.concatenate([own.points[mine, 1], candidates.points[hosts, 1], crossings])
    points = np.column_stack([np.concatenate([own.points[mine, 0], stations[numbers[len(mine) :]]]), heights])
    gains = np.concatenate([gains[mine], COVERED_GAIN * (1 + likeness), COVERED_GAIN * worth])
    order = np.argsort(numbers, kind="stable")
    for members in np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1):
        if len(members):
            options.append(_Options(points[members], gains[members], members < len(mine)))
    return sorted(options, key=lambda option: option.points[0, 0])


def _crossings(plot: PlotInk, stations: Floats, common: NDArray[np.bool_]) -> tuple[Indices, Floats, Floats]:
    """Where any line passes a station: its number, the y, and how well a marker could hide there."""
    columns = held(stations, plot.is_open.shape[1])
    odds = plot.ink.maps["line"][:, columns]
    rows, numbers = marked_cells((odds > 0.3) & (odds >= np.roll(odds, 1, axis=0)) & (odds > np.roll(odds, -1, axis=0)))
    cells = rows, columns[numbers]
    is_cut = (stations <= plot.box.left + 2) | (stations >= plot.box.right - 2)
    unmarked = np.where((plot.ink.maps["marker"][cells] > GLIMPSE / 2) | (is_cut | common)[numbers], 0.3, -1)
    return numbers, rows + 0.5, np.where(plot.on_marker[cells], 0.9, unmarked)


def _best_chain(ink: Ink, options: list[_Options], evidence: NDArray[np.float32]) -> tuple[Floats, NDArray[np.bool_]]:
    points, gains, is_own = (
        np.concatenate([getattr(o, name) for o in options]) for name in ("points", "gains", "is_own")
    )
    bounds = np.cumsum([0, *(len(option.gains) for option in options)])
    step = max(float(np.ptp(points[:, 0])) / len(options), 1)
    passed = np.cumsum([option.is_station for option in options])
    passed_at = passed.repeat(np.diff(bounds))
    evenly = np.full(len(PROBES), 1 / len(PROBES), np.float32)
    totals, previous = gains.astype(float), np.full(len(gains), -1)
    for number in range(1, len(options)):
        here, first = slice(bounds[number], bounds[number + 1]), bounds[max(number - LOOK_BACK, 0)]
        earlier = np.concatenate([is_own[:first].nonzero()[0][-2:], np.arange(first, here.start)])
        inked = evidence.take(ink.flat_cells(*chord_points(points[here, None], points[earlier])))
        drawn = inked @ evenly - INKED
        steps = np.minimum((points[here, None, 0] - points[earlier, 0]) / step, LOOK_BACK)
        # Two markers of the series belong together even where the line between them is curved or broken.
        gap_cost = np.where(
            is_own[here, None] & is_own[earlier],
            np.maximum(drawn, BARE_STEP),
            np.where(drawn < BARE_STEP, -np.inf, 3 * drawn),
        )
        skipped = passed[number - 1] - passed_at[earlier]
        offers = totals[earlier] + np.where(drawn > 0, drawn * steps, gap_cost) - SKIP_COST * np.minimum(skipped, 2)
        offers[steps < CROWDED] = -np.inf
        best = offers.max(axis=1)
        totals[here] += np.maximum(best, 0)
        previous[here] = np.where(best > 0, earlier[offers.argmax(axis=1)], -1)
    chain = [int(totals.argmax())]
    while previous[chain[-1]] >= 0:
        chain.append(int(previous[chain[-1]]))
    return points[chain[::-1]], is_own[chain[::-1]]


def _settled(plot: PlotInk, evidence: NDArray[np.float32], points: Floats, index: int, size: float) -> Floats:
    """A covered marker lies where the lines from its neighbours meet."""
    neighbours = points[[i for i in (index - 1, index + 1) if 0 <= i < len(points)]]
    if not len(neighbours):
        return np.asarray(points[index])
    places = points[index] + np.outer(size * OFFSETS, (0, 1))
    cells = plot.ink.flat_cells(*chord_points(places[:, None], neighbours))
    score = (plot.ink.maps["line"].take(cells) * np.maximum(evidence.take(cells) - 0.75, 0)).mean(axis=(1, 2))
    weights = np.exp(60 * (score - score.max()) - 14 * OFFSETS**2)
    return np.asarray(weights @ places / weights.sum())
