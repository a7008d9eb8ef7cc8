"""Which bars make a series, and which legend entry names it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from plotlift.stages.series.bars.fills import SAME_FILL, Fill, distances
from plotlift.stages.series.bars.pieces import Piece, joined

GAP_CONTRAST = 0.3  # bar widths by which a gap between groups exceeds the gaps within them
PLACE_WEIGHT = 12.0  # levels of colour that one place in the group is worth
OTHER_FILL = 30.0  # levels; bars that differ by more are of two series
NO_MATCH = 75.0  # levels; a swatch is small and blurred, but no further than this from its bars
CLOSE_CALL = 3.0  # levels by which another naming must be worse
ORDER_WEIGHT = 4.0  # levels that one place in the legend's order is worth
LEGIBLE = 3.0  # pixels; a shorter piece shows no reliable fill


@dataclass(frozen=True, slots=True)
class Kind:
    """The pieces of one series."""

    pieces: tuple[Piece, ...]
    entry: int | None = None
    unsure: bool = False
    name: str | None = None  # given by a hint
    bin_width: float | None = None  # of a histogram

    @property
    def fill(self) -> Fill:
        return typical_fill(self.pieces)


def typical_fill(pieces: Sequence[Piece]) -> Fill:
    longest = max(piece.length for piece in pieces)
    legible = [piece.fill for piece in pieces if piece.length >= min(3 * LEGIBLE, longest / 2)]
    return np.asarray(np.median(legible, axis=0))


def find_groups(bars: Sequence[Piece], ticks: Sequence[float], expected: int) -> list[list[Piece]]:
    """Runs of bars that stand closer to each other than to the rest, or that share a tick: the more regular of the two.

    `expected` is the size of a full group by the legend.
    """
    width = median(bar.bar.shape.width for bar in bars)
    centres = np.array([bar.bar.centre for bar in bars])
    pitches = np.diff(centres)
    usual = (
        float(np.percentile(pitches[pitches > width / 2], 20, method="lower"))
        if pitches.max(initial=0) > width / 2
        else 0
    )
    apart = (pitches > min(usual + max(GAP_CONTRAST * width, 3), 1.9 * width + 2)) | (pitches < width / 2)
    if not apart.any() and len(bars) > expected and len(ticks) != 1:
        apart[:] = True
    splits = [apart]
    if len(ticks) > 1:
        splits.append(np.diff(np.abs(np.subtract.outer(centres, ticks)).argmin(axis=1)) > 0)
    ways = [[list(bars[a:b]) for a, b in pairwise([0, *(np.flatnonzero(split) + 1), len(bars)])] for split in splits]

    def regularity(groups: list[list[Piece]]) -> float:
        sizes = Counter(map(len, groups))
        return max(size * count * (1.5 if size == expected else 1) for size, count in sizes.items())

    return max(ways, key=regularity)


def sort_grouped(groups: Sequence[Sequence[Piece]], swatches: Sequence[Fill], ticks: Sequence[float]) -> list[Kind]:
    bars = [bar for group in groups for bar in group]
    sizes = [len(group) for group in groups]
    legible = [bar.fill for bar in bars if bar.length >= 2 * LEGIBLE] or [bars[0].fill]
    one_fill = np.percentile(distances(legible, [np.median(legible, axis=0)]), 85) < SAME_FILL / 2
    if len(swatches) < 2 and (max(sizes) == 1 or one_fill):
        return named([Kind(tuple(bars))], swatches)
    size = len(swatches) if len(swatches) in sizes else max(sizes)
    if size < len(swatches) or (size > len(swatches) > 1 and sizes.count(size) <= len(sizes) / 2):
        return _by_swatch(groups, swatches)
    full = [group for group in groups if len(group) == size]
    fills = [typical_fill(place) for place in zip(*full, strict=True)]
    offsets = np.median([[bar.bar.centre - group_middle(group) for bar in group] for group in full], axis=0)
    places: list[list[Piece]] = [[] for _ in fills]
    for group in groups:
        for start in range(0, len(group), size):
            part = group[start : start + size]
            for bar, place in zip(part, _places(part, fills, offsets, ticks), strict=True):
                places[place].append(bar)
    return named(_merged([Kind(tuple(place)) for place in places], swatches), swatches)


def group_middle(group: Sequence[Piece]) -> float:
    return (group[0].bar.centre + group[-1].bar.centre) / 2


def _places(group: Sequence[Piece], fills: Sequence[Fill], offsets: NDArray, ticks: Sequence[float]) -> list[int]:
    """Each bar's place in a full group, by its fill and by where it stands."""
    cost = _fill_costs(group, fills)
    centres = np.array([bar.bar.centre for bar in group])
    pitch = max(float(np.ptp(offsets)) / max(len(offsets) - 1, 1), 1.0)
    middles = (
        [group_middle(group)] if len(group) == len(offsets) else centres[0] - offsets[: len(offsets) - len(group) + 1]
    )
    best, least = [], np.inf
    for middle in middles:
        moved = np.minimum(np.abs(np.subtract.outer(centres - middle, offsets)) / pitch, 2)
        rows, places = linear_sum_assignment(cost + PLACE_WEIGHT * moved)
        off_tick = min(np.abs(np.subtract(ticks, middle)).min(initial=np.inf) / pitch, 2)
        total = (cost + PLACE_WEIGHT * moved)[rows, places].sum() + PLACE_WEIGHT * off_tick
        if total < least:
            best, least = places.tolist(), total
    return best


def _fill_costs(pieces: Sequence[Piece], fills: Sequence[Fill]) -> NDArray[np.float64]:
    trust = np.array([np.clip(piece.length / (3 * LEGIBLE), 0.1, 1) ** 2 for piece in pieces])
    return np.asarray(distances([piece.fill for piece in pieces], fills) * trust[:, None])


def _merged(kinds: list[Kind], swatches: Sequence[Fill]) -> list[Kind]:
    """Where a group is a run of several categories, its places repeat their fills: join those."""
    if len(kinds) == len(swatches):
        return kinds
    merged: list[Kind] = []
    for kind in kinds:
        twin = next(
            (i for i, other in enumerate(merged) if np.linalg.norm(other.fill - kind.fill) < SAME_FILL / 3), None
        )
        if twin is None:
            merged.append(kind)
        else:
            merged[twin] = Kind(merged[twin].pieces + kind.pieces)
    return merged


def _by_swatch(groups: Sequence[Sequence[Piece]], swatches: Sequence[Fill]) -> list[Kind]:
    """For groups that each show only some of the series."""
    found: dict[int | None, list[Piece]] = {}
    for group in groups:
        cost = distances([bar.fill for bar in group], swatches)
        order = ORDER_WEIGHT * np.abs(np.subtract.outer(np.arange(len(group)), np.arange(len(swatches))))
        chosen = linear_sum_assignment(cost + order / 4)[1] if len(group) <= len(swatches) else cost.argmin(axis=1)
        for bar, own, entry in zip(group, cost, chosen.tolist(), strict=True):
            found.setdefault(entry if own[entry] < NO_MATCH or bar.length < LEGIBLE else None, []).append(bar)
    return [Kind(tuple(pieces), entry) for entry, pieces in found.items()]


def named(kinds: Sequence[Kind], swatches: Sequence[Fill]) -> list[Kind]:
    """Pair series with swatches. Legends list them in the order of the bars, or in its reverse."""
    if not swatches:
        return list(kinds)
    cost = distances([kind.fill for kind in kinds], swatches)
    shifts = np.abs(np.subtract.outer(np.arange(len(kinds)), np.arange(len(swatches))))
    whole = len(kinds) == len(swatches)
    costs = [cost + whole * ORDER_WEIGHT * np.minimum(order, 2) for order in (shifts, shifts[:, ::-1] + 0.2)]
    best = min(costs, key=lambda each: each[linear_sum_assignment(each)].sum())
    pairs = dict(zip(*(side.tolist() for side in linear_sum_assignment(best)), strict=True))
    result = []
    for i, kind in enumerate(kinds):
        j = pairs.get(i)
        if j is None or cost[i, j] > NO_MATCH * (2 if whole else 1):
            result.append(kind)
        else:
            swaps = [best[i, m] + best[k, j] - best[i, j] - best[k, m] for k, m in pairs.items() if k != i]
            result.append(Kind(kind.pieces, j, min(swaps, default=np.inf) < CLOSE_CALL or cost[i, j] > NO_MATCH))
    return result


def sort_stacked(stacks: Sequence[Sequence[Piece]], swatches: Sequence[Fill]) -> list[Kind] | None:
    """None where the bars' parts are no series: shading, stripes or printed labels."""
    fills = list(swatches) if len(swatches) > 1 else _recurring_fills(stacks)
    if len(fills) < 2:
        return None
    layers = _layers(stacks, fills)
    if len(swatches) > 1:
        # A small swatch is off in colour; the segments that it drew to itself are not.
        layers = _layers(stacks, [typical_fill(own) if own else fill for own, fill in zip(layers, fills, strict=True)])
    thick = [piece.bar for layer in layers for piece in layer if piece.length > 0.4 * piece.bar.canvas.unit]
    if len(thick) - len(set(thick)) < max(0.3 * len(stacks), 1):
        return None
    return [Kind(tuple(layer), i if len(swatches) > 1 else None) for i, layer in enumerate(layers) if layer]


def _recurring_fills(stacks: Sequence[Sequence[Piece]]) -> list[Fill]:
    clusters: list[list[Piece]] = []
    for piece in (piece for stack in stacks for piece in stack if piece.length > 0.8 * piece.bar.canvas.unit):
        near = next((each for each in clusters if np.linalg.norm(each[0].fill - piece.fill) < OTHER_FILL), None)
        if near:
            near.append(piece)
        else:
            clusters.append([piece])
    return [typical_fill(each) for each in clusters if len({piece.bar for piece in each}) >= max(len(stacks) / 3, 2)]


def _layers(stacks: Sequence[Sequence[Piece]], fills: Sequence[Fill]) -> list[list[Piece]]:
    """Give each segment a fill, keeping to the order in which the fills are stacked."""
    order = _stacking_order(stacks, fills)
    layers: list[list[Piece]] = [[] for _ in fills]
    for stack in stacks:
        ranks = _rising_path(_fill_costs(stack, fills)[:, order], [piece.length for piece in stack])
        for i, (piece, rank) in enumerate(zip(stack, ranks, strict=True)):
            layer = layers[order[rank]]
            layer.append(joined(layer.pop(), piece) if i and rank == ranks[i - 1] else piece)
    return layers


def _stacking_order(stacks: Sequence[Sequence[Piece]], fills: Sequence[Fill]) -> list[int]:
    """The fills as listed or reversed, unless the stacks clearly follow another order."""
    costs = [_fill_costs(stack, fills) for stack in stacks]
    below = np.zeros((len(fills), len(fills)))
    for stack, cost in zip(stacks, costs, strict=True):
        seen = [int(own.argmin()) for own, piece in zip(cost, stack, strict=True) if piece.length > LEGIBLE]
        for i, lower in enumerate(seen):
            below[lower, seen[i + 1 :]] += 1
    listed = list(range(len(fills)))
    observed = np.argsort(np.sign(below.T - below).sum(axis=1), kind="stable").tolist()

    def total(order: list[int]) -> float:
        paths = (
            _rising_path(cost[:, order], [piece.length for piece in stack])
            for cost, stack in zip(costs, stacks, strict=True)
        )
        return sum(cost[:, order][np.arange(len(path)), path].sum() for cost, path in zip(costs, paths, strict=True))

    return min([listed, listed[::-1], observed], key=lambda order: total(order) * (1.3 if order is observed else 1))


def _rising_path(cost: NDArray[np.float64], lengths: Sequence[float]) -> list[int]:
    """The cheapest column for each row, never going back."""
    totals = cost * np.sqrt(np.array(lengths))[:, None]
    for row in range(1, len(totals)):
        totals[row] += np.minimum.accumulate(totals[row - 1])
    path = [int(totals[-1].argmin())]
    for row in totals[-2::-1]:
        path.append(int(row[: path[-1] + 1].argmin()))
    return path[::-1]
