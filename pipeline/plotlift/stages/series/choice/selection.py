"""Candidates are taken in the order of their chance. A second model says what each adds to those already kept."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import dist

import numpy as np

from plotlift.model.series import Choice, Series
from plotlift.stages.series.prompted.view import Floats

LEAST_CHANCE, LEAST_GAIN = 0.4, 0.3  # shares of a series that a candidate is expected to have, and to add
LEAST_AWAITED = 0.15  # both of those, for the first series of a name: the legend says that it is there
LEAST_NAMESAKE = 0.6  # the chance of a further series of one name, or of one that contests the rules
RULES_LEAD = 0.1  # the chance by which the network must beat the rules; smaller gaps are the model's own noise
SAME_MARKS, AS_LIKELY = 0.85, 0.15  # shares of two candidates on each other, and the gap in chance, between equals
AGREED = 0.9  # the share of each reader's series that lies on the other's
MOSTLY = 0.5  # of one candidate on another, from which they read the same ink
NO_COLOUR = 500  # levels; farther than any two colours


@dataclass(frozen=True)
class Offers:
    series: list[Series]
    by_network: list[bool]
    looks: list[int]  # the drawing that is most like each
    overlaps: Floats  # row i, column j: the share of i that lies on j
    evidence: Floats  # a row each


Gain = Callable[[int, Sequence[int], Floats], float]  # of a candidate, given those kept and the evidence on it


def select(offers: Offers, chances: Floats, gain: Gain) -> list[int]:
    kept: list[int] = []
    standings = chances + RULES_LEAD * np.logical_not(offers.by_network)
    for index in np.argsort(-standings, kind="stable").tolist():
        if offers.by_network[index] and not _may_stand(offers, chances, index):
            continue
        name = offers.series[index].name
        is_awaited = name and not any(_has_name(offers.series[other], name) for other in kept)
        if standings[index] > (LEAST_AWAITED if is_awaited else LEAST_NAMESAKE if name else LEAST_CHANCE):
            row = np.r_[offers.evidence[index], _beside(offers, chances, index, kept)].astype(np.float32)
            if gain(index, kept, row) > (LEAST_AWAITED if is_awaited else LEAST_GAIN):
                kept.append(index)
    return sorted({_fullest(offers, chances, index) for index in kept})


def choice_of(offers: Offers, chances: Floats, index: int, kept: Sequence[int]) -> Choice:
    """What the trust model is told of a candidate that was kept."""
    is_dropped = ~np.isin(np.arange(len(chances)), kept)
    within, holds = offers.overlaps[index], offers.overlaps[:, index]
    shared = np.minimum(within, holds)
    is_rival = is_dropped & (np.maximum(within, holds) > MOSTLY) & (shared < SAME_MARKS)
    is_apart = is_dropped & (offers.overlaps[:, kept].sum(axis=1) < MOSTLY)
    margin = chances[index] - chances[is_rival].max(initial=0)
    facts = chances[index], margin, shared[is_dropped].max(initial=0), chances[is_apart].max(initial=0)
    return Choice(*(round(float(fact), 3) for fact in facts))


def _may_stand(offers: Offers, chances: Floats, index: int) -> bool:
    """Whether a candidate of the network is good enough to be weighed at all."""
    own, rules = offers.series[index], [s for s, net in zip(offers.series, offers.by_network, strict=True) if not net]
    is_contested = any(series.name == own.name for series in rules) if own.name else own.kind == "points"
    if is_contested and chances[index] < LEAST_NAMESAKE:
        return False
    if own.kind == "line":  # it would stray along error bars, and does not measure them
        barred = (rival for rival in _namesakes(offers, index) if offers.series[rival].spread == "bars")
        return not any(offers.overlaps[rival, index] > AGREED for rival in barred)
    # With no line to show the way, a marker beneath another series' is a guess.
    loose = (rival for rival in _namesakes(offers, index) if own.name and not offers.series[rival].style.dash)
    return own.kind != "points" or not any(_agree(offers, index, rival) for rival in loose)


def _namesakes(offers: Offers, index: int) -> list[int]:
    """The other reader's candidates of the same name and kind."""
    own = offers.series[index]
    return [
        other
        for other, series in enumerate(offers.series)
        if offers.by_network[other] != offers.by_network[index] and (series.name, series.kind) == (own.name, own.kind)
    ]


def _agree(offers: Offers, one: int, other: int) -> bool:
    """The network may add markers where the rules have another series', since it cannot see beneath those."""
    drawn, ruled = (one, other) if offers.by_network[one] else (other, one)
    is_markers = np.array([series.kind == "points" for series in offers.series]) & np.logical_not(offers.by_network)
    known = offers.overlaps[drawn, is_markers].sum() if is_markers[ruled] else offers.overlaps[drawn, ruled]
    return bool(min(known, offers.overlaps[ruled, drawn]) > AGREED)


def _has_name(series: Series, name: str) -> bool:
    """Its own may join the entries of two legends."""
    return f", {name}, " in f", {series.name}, "


def _beside(offers: Offers, chances: Floats, index: int, kept: list[int]) -> list[float]:
    """How a candidate stands to those kept, and to the one of them that it most lies on."""
    own, others = offers.series[index], [offers.series[other] for other in kept]
    within, holds = offers.overlaps[index, kept], offers.overlaps[kept, index]
    shared = np.maximum(within, holds)
    colours = np.array([dist(own.style.colour, other.style.colour) for other in others])
    same_name = np.array([bool(own.name) and _has_name(other, own.name) for other in others], bool)
    same_look = np.array([offers.looks[other] == offers.looks[index] for other in kept], bool)
    same_kind = np.array([other.kind == own.kind for other in others], bool)
    could_be = np.array([not (own.name and other.name) for other in others], bool) | same_name
    nearest = np.argsort(colours / NO_COLOUR - shared * could_be)[:1]
    return [
        chances[index],
        len(kept),
        sum(bool(other.name) for other in others),
        same_name.sum(),
        same_look.sum(),
        same_kind.sum() / max(len(kept), 1),
        within[could_be].sum(),
        colours.min(initial=NO_COLOUR),
        *(shared[each].max(initial=0) for each in (could_be, same_name, same_look, same_kind & could_be)),
        *(each[nearest].max(initial=-1) for each in (within, holds, colours, same_kind * 1, chances[kept])),
        (shared * could_be * (1 - colours / NO_COLOUR) ** 4).max(initial=0),
    ]


def _fullest(offers: Offers, chances: Floats, index: int) -> int:
    """Of candidates with the same marks, one with error bars or a band. The rules still measure those better,
    so the network's are borrowed only where the rules found none at all.
    """
    own, overlaps = offers.series[index], offers.overlaps
    has_rules_spread = any(each.spread for each, net in zip(offers.series, offers.by_network, strict=True) if not net)
    equals = [
        other
        for other, series in enumerate(offers.series)
        if (series.name, series.kind, offers.looks[other]) == (own.name, own.kind, offers.looks[index])
        and min(overlaps[index, other], overlaps[other, index]) > SAME_MARKS
        and chances[other] > chances[index] - AS_LIKELY
        and series.spread
        and not (offers.by_network[other] and has_rules_spread)
    ]
    return max(equals, key=lambda other: (not offers.by_network[other], chances[other]), default=index)
