"""Sorts markers into series, by their own style and by the lines that join them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from scipy.spatial import KDTree
from scipy.spatial.distance import squareform

from plotlift.arrays.ranks import median
from plotlift.stages.series.pixels import channels
from plotlift.stages.series.pixels.chains import chains_of
from plotlift.stages.series.pixels.crowds import CLEAR, with_crowded
from plotlift.stages.series.pixels.ink import Floats, Indices
from plotlift.stages.series.pixels.links import Links, columns_of, find_links
from plotlift.stages.series.pixels.looks import Look, is_grey, marker_look
from plotlift.stages.series.pixels.plot_ink import PlotInk
from plotlift.stages.series.pixels.spots import Spots
from plotlift.stages.series.pixels.stencils import crowding
from plotlift.stages.series.pixels.traits import (
    form_cost,
    line_cost,
    marker_colour_cost,
    marker_cost,
    marker_name,
    size_cost,
    typical,
)

SURE, LIKELY = 0.42, 0.22  # strengths: of a marker that may found a series, and of one that may join it
STRANGER = 5.0  # cost beyond which a marker is not of a look
SAME_STYLE = 2.6  # mean cost between markers of one series
NEW_COLOUR, FAR_COLOUR = 1.3, 3.0  # colour costs: of markers that stand clear, and of any
NEW_FORM_SHARE = 0.06  # of the markers that stand clear of others
MOST_FOUNDERS = 400  # markers that are clustered; the rest join the nearest cluster
LINK_BONUS = 1.0  # cost saved by a line to a marker of the same series
LINK_STYLE = 0.5  # weight of that line's style
LINED = 0.4  # share of a series' markers that are joined, from which it has a line
ROUNDS = 3
NONE = -1


@dataclass(frozen=True, eq=False)
class Group:
    look: Look
    spots: Spots
    joined: float  # share of neighbouring markers with a line between them
    line: Floats | None  # traits of that line
    unsure: int  # markers that suit another series about as well

    @cached_property
    def traits(self) -> Floats:
        return typical(self.spots.traits)


def group_markers(plot: PlotInk, candidates: Spots, promised: list[Look]) -> list[Group]:
    spots = candidates.only(candidates.strength > LIKELY)
    if not len(spots):
        return []
    links = find_links(plot, spots)
    looks = promised + _new_looks(plot, spots, promised)
    if not looks:
        return []
    labels = _style_costs(spots, looks).argmin(axis=1)
    for _ in range(ROUNDS):
        adapted = [_adapted(look, spots, links, labels == index) for index, look in enumerate(looks)]
        costs = _style_costs(spots, adapted) + _link_costs(links, adapted, labels)
        is_lined = [look.line is not None for look in adapted[: len(promised)]] + [False] * (len(looks) - len(promised))
        labels = _assign(spots, costs, np.array(is_lined))
    margins = np.diff(np.sort(costs, axis=1)[:, :2], axis=1)[:, 0] if len(looks) > 1 else np.full(len(spots), np.inf)
    unsure = np.bincount(labels[(labels != NONE) & (margins < 0.3)], minlength=len(looks))
    more, more_labels = with_crowded(plot, spots, labels, adapted)
    if not len(more):
        return []
    if not np.array_equal(more.points, spots.points):
        spots, labels, links = more, more_labels, find_links(plot, more)
    groups = []
    for index, look in enumerate(looks):
        own = np.flatnonzero(labels == index)
        for members in [own] if look.entries else chains_of(spots, links, own):
            if len(members):
                groups.append(_group(look, spots, links, members, int(unsure[index])))
    return groups


def _style_costs(spots: Spots, looks: list[Look]) -> Floats:
    return np.column_stack([marker_cost(spots.traits, look.marker) for look in looks if look.marker is not None])


def _new_looks(plot: PlotInk, spots: Spots, promised: list[Look]) -> list[Look]:
    """Styles of marker that no legend shows."""
    is_new = spots.strength > SURE
    for look in promised:
        assert look.marker is not None
        is_new &= marker_colour_cost(spots.traits, look.marker) + 0.3 * form_cost(spots.traits, look.marker) > 2.8
    founders = np.flatnonzero(is_new)[:: is_new.sum() // MOST_FOUNDERS + 1]
    traits = spots.traits[founders]
    apart = KDTree(spots.points).query(spots.points[founders], k=2)[0][:, 1]
    places, sizes = spots.points[founders], np.exp(traits[:, channels.MARKER_SIZE])
    is_clear = (apart > sizes) & (plot.depth_inside(places) > 3) & (crowding(plot, places, sizes) < 2 * CLEAR)
    if len(traits) < 2:
        return [marker_look(row) for row in traits]
    distances = squareform(
        marker_cost(traits[:, None], traits) + 0.6 * marker_colour_cost(traits[:, None], traits), checks=False
    )
    from scipy.cluster.hierarchy import fcluster, linkage  # seldom needed, and slow to import

    clusters = fcluster(linkage(distances, "average"), SAME_STYLE, "distance")
    sizes = np.bincount(clusters)
    looks: list[Look] = []
    for cluster in np.argsort(-sizes)[: np.count_nonzero(sizes)]:
        style = typical(traits[clusters == cluster])
        # Overlaps distort a marker, so a new form takes several that stand clear, and a new colour one.
        clear = is_clear[clusters == cluster]
        strength = spots.strength[founders]
        if len(clear) < 0.15 * sizes.max() and strength[clusters == cluster].mean() < 0.8 * median(strength):
            continue  # a few markers that something crosses
        apart = min(
            (float(marker_colour_cost(style, k.marker)) for k in promised + looks if k.marker is not None),
            default=np.inf,
        )
        if any(_is_paler_twin(style, k.marker) for k in looks if k.marker is not None):
            continue
        is_known = apart < NEW_COLOUR and any(_is_twin(style, k.marker) for k in looks if k.marker is not None)
        is_common = (
            not is_known
            and not _has_colour_of(style, promised)
            and clear.sum() >= max(2.5, NEW_FORM_SHARE * is_clear.sum())
        )
        is_new_colour = apart > NEW_COLOUR and clear.sum() > max(len(promised) > 0, 0.03 * is_clear.sum() - 1)
        if (
            (is_common and clear.mean() > 0.3)
            or (is_new_colour and clear.mean() > 0.3)
            or apart > FAR_COLOUR + 9 / len(clear)
        ):
            looks.append(marker_look(style))
    return looks


def _has_colour_of(style: Floats, promised: list[Look]) -> bool:
    return any(marker_colour_cost(style, look.marker) < NEW_COLOUR for look in promised if look.marker is not None)


def _is_paler_twin(first: Floats, second: Floats) -> bool:
    """A thin black outline turns grey wherever it falls between pixels."""
    is_thin = first[channels.MARKER_HOLLOW] > 0.5 and all(
        is_grey(each[channels.MARKER_FACE]) for each in (first, second)
    )
    is_alike = marker_name(first) == marker_name(second) and size_cost(first, second) < 0.5
    return bool(is_thin and is_alike and marker_colour_cost(first, second) < FAR_COLOUR)


def _is_twin(first: Floats, second: Floats) -> bool:
    return bool(
        marker_name(first) == marker_name(second) and size_cost(first, second) + marker_colour_cost(first, second) < 2
    )


def _adapted(look: Look, spots: Spots, links: Links, own: NDArray[np.bool_]) -> Look:
    """A legend's sample may differ from the markers in the plot, in size above all."""
    assert look.marker is not None
    sure = own & (spots.strength > SURE)
    if sure.sum() < 2:
        return look
    found = typical(spots.traits[sure & (spots.strength >= median(spots.strength[sure]))])
    marker = (found + look.marker) / 2
    marker[channels.MARKER_SIZE] = found[channels.MARKER_SIZE]
    inner = own[links.left] & own[links.right]
    line = typical(links.traits[inner]) if look.line is None and inner.sum() > 0.6 * own.sum() else look.line
    return replace(look, marker=marker, line=line)


def _link_costs(links: Links, looks: list[Look], labels: Indices) -> Floats:
    """What each marker gains as a member of each series, from its best line to the left and to the right."""
    gains = np.zeros((2, len(labels), len(looks)))
    lined = [(index, look.line) for index, look in enumerate(looks) if look.line is not None]
    if lined and len(links.left):
        unlike = np.column_stack([line_cost(links.traits, line) for _, line in lined])
        suits = np.exp(-(unlike - unlike.min(axis=1, keepdims=True)))
        for (index, _), suit in zip(lined, suits.T, strict=True):
            for side, (own, other) in enumerate(((links.left, links.right), (links.right, links.left))):
                gain = links.support * (LINK_STYLE * suit + LINK_BONUS * (0.5 + 0.5 * suit) * (labels[other] == index))
                np.maximum.at(gains[side, :, index], own, gain)
    return np.asarray(-gains.sum(axis=0))


def _assign(spots: Spots, costs: Floats, is_lined: NDArray[np.bool_]) -> Indices:
    """Each marker to its cheapest series; but a line has only one marker at each x."""
    limit = STRANGER * np.minimum(spots.strength / SURE, 1) ** 0.7
    labels = np.where(costs.min(axis=1) < limit, costs.argmin(axis=1), NONE)
    columns = columns_of(spots.points[:, 0])
    for members in np.split(np.arange(len(spots)), np.flatnonzero(np.diff(columns)) + 1):
        chosen = labels[members][labels[members] != NONE]
        if not (np.bincount(chosen, minlength=len(is_lined))[is_lined] > 1).any():
            continue
        own = costs[members]
        # A second marker of a line at one x is allowed only at a price: the line may be steep, or loop.
        seconds = own + np.where(is_lined, 2.0 + 6 * np.maximum(0.7 - spots.strength[members, None], 0), 0)
        fallback = np.minimum(seconds.min(axis=1), limit[members])
        table = np.hstack([own, np.where(np.eye(len(members)), fallback, 1e3)])
        picks = linear_sum_assignment(table)[1]
        spare = np.where(fallback < limit[members], seconds.argmin(axis=1), NONE)
        labels[members] = np.where(picks < len(is_lined), picks, spare)
    return labels


def _group(look: Look, spots: Spots, links: Links, members: Indices, unsure: int) -> Group:
    inner = np.isin(links.left, members) & np.isin(links.right, members)
    joined = len(np.unique(links.left[inner])) / max(len(members) - 1, 1)
    line = typical(links.traits[inner]) if inner.any() else None
    return Group(look, spots.only(members), joined, line, unsure)
