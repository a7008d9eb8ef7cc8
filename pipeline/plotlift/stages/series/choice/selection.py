"""Candidates are taken in the order of their chance. A second model says what each adds to those already kept."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import dist

import numpy as np

from plotlift.model.series import Choice, Series
from plotlift.stages.series.prompted.view import Floats

LEAST_CHANCE, LEAST_GAIN = 0.3, 0.35  # shares of a series that a candidate is expected to have, and to add
LEAST_AWAITED = 0.12  # both of those, for the first series of a name: the legend says that it is there
RULES_LEAD, CONTESTING = 0.15, 0.6  # chances: by which the network must beat the rules, and that it needs for that
AGREED = 0.97  # of one candidate on others, from which it adds none
SAME_MARKS = 0.85  # of two candidates on each other, from which they are one reading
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
    standings = _standings(offers, chances)
    for index in np.argsort(-standings, kind="stable").tolist():
        name = offers.series[index].name
        is_awaited = name and not any(_has_name(offers.series[other], name) for other in kept)
        if chances[index] > (LEAST_AWAITED if is_awaited else LEAST_CHANCE):
            row = np.r_[offers.evidence[index], _beside(offers, chances, index, kept)].astype(np.float32)
            if gain(index, kept, row) > (LEAST_AWAITED if is_awaited else LEAST_GAIN):
                kept.append(index)
    return sorted(kept)


def _standings(offers: Offers, chances: Floats) -> Floats:
    """The rules measure more finely than the trees can tell, so they lead unless the network has more of a series."""
    standings, by_rules = chances.copy(), np.flatnonzero(np.logical_not(offers.by_network)).tolist()
    markers = [i for i in by_rules if offers.series[i].kind == "points"]
    for index in np.flatnonzero(offers.by_network).tolist():
        own, within = offers.series[index], offers.overlaps[index]
        namesakes = [i for i in by_rules if offers.series[i].name == own.name]
        is_weak = own.name and namesakes and chances[index] < CONTESTING
        held = [i for i in namesakes if _extends(offers, index, i)]
        is_covered = own.kind == "points" and within[markers].sum() >= AGREED
        standings[index] -= 1 if is_weak else 0 if held and not is_covered else RULES_LEAD
        # With no line to show the way, a marker beneath another series' is a guess.
        if held and is_covered and own.name and not offers.series[held[0]].style.dash:
            standings[held[0]] = max(standings[held[0]], chances[index])
    return standings


def _extends(offers: Offers, index: int, other: int) -> bool:
    """Whether a candidate has all of another, error bars too, and more."""
    own, lesser = offers.series[index], offers.series[other]
    is_alike = own.kind == lesser.kind and bool(own.spread or not lesser.spread)
    return is_alike and bool(offers.overlaps[other, index] > AGREED > offers.overlaps[index, other])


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
