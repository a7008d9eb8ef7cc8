"""Candidates are taken in the order of their chance, unless they are a series that is kept already."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from plotlift.model.series import Choice, Series
from plotlift.stages.series.prompted.view import Floats

LEAST_GAIN = 0.28  # the share of a series that a candidate is expected to add
LEAST_AWAITED = 0.14  # the same for the first series of a name: the legend says that it is there
BARS_LEAD = 0.05  # the bar reader measures more finely than the network can tell
SAME_MARKS = 0.85  # of two candidates on each other, from which they are one reading
MOSTLY = 0.5  # of one candidate on another, from which they read the same ink


@dataclass(frozen=True)
class Offers:
    series: list[Series]
    sources: list[int]  # the drawing that each comes from, or -1 for the bar reader
    overlaps: Floats  # row i, column j: the share of i that lies on j
    evidence: Floats  # a row each
    pairs: Floats  # a row for each two


def select(offers: Offers, chances: Floats, sameness: Floats) -> list[int]:
    """`sameness` is the chance, for each pair, that the two are readings of one series."""
    # The halves of a loop are one series, but both are needed: routes through a drawing are rivals where they coincide.
    is_line, shared = [each.kind == "line" for each in offers.series], np.maximum(offers.overlaps, offers.overlaps.T)
    are_routes = np.equal.outer(offers.sources, offers.sources) & np.outer(is_line, is_line)
    sameness = np.where(are_routes & (shared < SAME_MARKS), np.minimum(sameness, shared), sameness)
    # Bars in other places are needed too, though they may be one series; and a bar is measured once.
    is_bars = [each.kind == "bars" for each in offers.series]
    sameness = np.where(np.outer(is_bars, is_bars) & (shared == 0), 0, sameness)
    sameness = np.where(np.outer(is_bars, is_bars) & (offers.overlaps > SAME_MARKS), 1, sameness)
    kept: list[int] = []
    are_drawn_bars = np.greater_equal(offers.sources, 0) & is_bars
    for index in np.argsort(BARS_LEAD * are_drawn_bars - chances, kind="stable").tolist():
        name = offers.series[index].name
        is_awaited = name and not any(_has_name(offers.series[other], name) for other in kept)
        if chances[index] * np.prod(1 - sameness[index, kept]) > (LEAST_AWAITED if is_awaited else LEAST_GAIN):
            kept.append(index)
    return sorted(kept)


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
