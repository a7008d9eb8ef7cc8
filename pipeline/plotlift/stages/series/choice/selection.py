"""Candidates are taken in the order of their chance. A second model tells which are a series that is kept already."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from plotlift.model.series import Choice, Series, SeriesKind
from plotlift.stages.series.prompted.view import Floats

LEAST_GAIN = 0.3  # the share of a series that a candidate is expected to add
LEAST_AWAITED = 0.12  # the same for the first series of a name: the legend says that it is there
BARS_LEAD = 0.05  # the bar reader measures more finely than the trees can tell
SAME_MARKS = 0.85  # of two candidates on each other, from which they are one reading
MOSTLY = 0.5  # of one candidate on another, from which they read the same ink


@dataclass(frozen=True)
class Offers:
    series: list[Series]
    by_network: list[bool]
    looks: list[int]  # the drawing that is most like each
    overlaps: Floats  # row i, column j: the share of i that lies on j
    evidence: Floats  # a row each
    apart: Floats  # row i, column j: what speaks for the places of i that j lacks


def select(offers: Offers, chances: Floats, sameness: Floats) -> list[int]:
    """`sameness` is the chance, for each pair, that the two are readings of one series."""
    sameness = _known(offers, sameness)
    order = np.argsort(-chances - BARS_LEAD * ~np.array(offers.by_network), kind="stable").tolist()
    gains = _taken(offers, chances, sameness, order)
    # One candidate may hold two series of the legend. Without it, each may have its own.
    for index in list(gains) if _lacks_names(offers, gains) else ():
        rest = [other for other in order if other != index]
        others = _taken(offers, chances, sameness, rest)
        if _lacks_names(offers, others) < _lacks_names(offers, gains) and sum(others.values()) > sum(gains.values()):
            order, gains = rest, others
    return sorted(gains)


def _known(offers: Offers, sameness: Floats) -> Floats:
    """Two routes through one drawing are one only where they coincide. Pooled markers are one with their parts."""
    shared = np.maximum(offers.overlaps, offers.overlaps.T)
    is_line = np.array([each.kind == "line" for each in offers.series])
    is_loose = np.array([each.kind == "points" and not each.name for each in offers.series])
    are_routes = np.equal.outer(offers.looks, offers.looks) & np.outer(is_line, is_line)
    sameness = np.where(are_routes & (shared < SAME_MARKS), np.minimum(sameness, shared), sameness)
    return np.where(np.outer(is_loose, is_loose) & (shared > 0.999), 1, sameness)


def _taken(offers: Offers, chances: Floats, sameness: Floats, order: Sequence[int]) -> dict[int, float]:
    """Each with the share of a series that it is expected to add."""
    gains: dict[int, float] = {}
    for index in order:
        name = offers.series[index].name
        is_awaited = name and not any(_has_name(offers.series[other], name) for other in gains)
        gain = float(chances[index] * np.prod(1 - sameness[index, list(gains)]))
        if gain > (LEAST_AWAITED if is_awaited else LEAST_GAIN):
            gains[index] = gain
    return gains


def _lacks_names(offers: Offers, kept: Collection[int]) -> int:
    names = {series.name for series in offers.series} - {""}
    return sum(not any(_has_name(offers.series[index], name) for index in kept) for name in names)


def pair_evidence(offers: Offers, chances: Floats) -> NDArray[np.float32]:
    """By candidate, other candidate and measure."""
    series, within = offers.series, offers.overlaps
    names, markers, dashes = np.array([(each.name, each.style.marker, each.style.dash) for each in series]).T
    kinds = np.array([get_args(SeriesKind).index(each.kind) for each in series])
    colours = np.array([each.style.colour for each in series])
    counts, sizes = np.log([(len(each.marks), each.style.size + 1) for each in series]).T
    facts = [
        *(within, within.T, np.minimum(within, within.T), np.maximum(within, within.T)),
        *(np.equal.outer(each, each) for each in (kinds, offers.looks, offers.by_network)),
        *(each[:, None] == each for each in (names, markers, dashes)),
        *(way for each in (kinds, chances, counts, names != "", dashes != "") for way in (each[:, None], each)),
        *(counts[:, None] - counts, np.abs(sizes[:, None] - sizes), np.linalg.norm(colours[:, None] - colours, axis=2)),
    ]
    return np.stack(np.broadcast_arrays(*facts), axis=2, dtype=np.float32)


def choice_of(offers: Offers, chances: Floats, index: int, kept: Sequence[int]) -> Choice:
    """What the trust model is told of a candidate that was kept."""
    is_dropped = ~np.isin(np.arange(len(chances)), kept)
    within, holds = offers.overlaps[index], offers.overlaps[:, index]
    shared = np.minimum(within, holds)
    is_rival = is_dropped & (np.maximum(within, holds) > MOSTLY) & (shared < SAME_MARKS)
    is_joining = offers.overlaps[list(kept)].max(axis=0) > SAME_MARKS  # the line through a series' markers
    is_apart = is_dropped & ~is_joining & (offers.overlaps[:, kept].sum(axis=1) < MOSTLY)
    margin = chances[index] - chances[is_rival].max(initial=0)
    facts = chances[index], margin, shared[is_dropped].max(initial=0), chances[is_apart].max(initial=0)
    return Choice(*(round(float(fact), 3) for fact in facts))


def _has_name(series: Series, name: str) -> bool:
    """Its own may join the entries of two legends."""
    return f", {name}, " in f", {series.name}, "
