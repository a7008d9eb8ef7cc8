"""The smooth edges that best explain the layers of colour around a plot's lines."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from plotlift.arrays.ranks import median
from plotlift.stages.series.bands.layers import Layers, tone_keys
from plotlift.stages.series.bands.pale_fills import PaleFill, Sections
from plotlift.stages.series.prompted.lines import Indices
from plotlift.stages.series.prompted.view import Floats

GRAINS = 2.0**16  # to one unit of worth. Sums of whole numbers are exact, and their running maxima are the quickest
TRUSTS = (0.25, 0.7, 1.5)  # in the other bands' edges, round by round
WOBBLE_COST = 0.5  # pixels' worth of evidence, for each pixel by which a band's width changes
WIDTH_COST = 0.02  # for each pixel of width: where nothing tells, the band is narrow
LOPSIDED_COST = 0.05  # for each pixel by which its halves differ
LEAST_ALONE = 40  # pixels that show a fill's own tint


@dataclass(frozen=True, eq=False)
class Belief:
    layers: Layers
    stacks: NDArray[np.int64]  # for each tinted pixel, a bit for each band on it
    cases: Floats  # for each pixel of the sections, that its line's band is on it
    reach: Indices  # by line, way and column


@dataclass(frozen=True, eq=False)
class Tints:
    sections: Sections
    tones: Floats  # of the tinted pixels
    places: NDArray[np.int32]  # of each pixel of the sections among those; then come bare paper, and what is covered
    bits: NDArray[np.int64]  # one for each line


def find_edges(pale_fill: PaleFill, sections: Sections, layers: Layers) -> Belief:
    """Each round learns from the one before. One deep fill may look like several pale ones, so both are tried first."""
    tints = _tints(pale_fill, sections)

    def misfit(belief: Belief) -> float:
        return belief.layers.misfit(tints.tones[::5], belief.stacks[::5, None] & tints.bits > 0)

    starts = (0, tints.bits.sum())[: len(tints.bits)]
    belief = min((_round(tints, layers, np.full(len(tints.tones), start), TRUSTS[0]) for start in starts), key=misfit)
    for trust in TRUSTS[1 : 1 + len(tints.bits)]:
        belief = _round(tints, belief.layers, belief.stacks, trust, belief.reach[:, ::-1])
    return belief


def _tints(pale_fill: PaleFill, sections: Sections) -> Tints:
    is_met = np.zeros(pale_fill.covered.size, bool)
    is_met[sections.cells] = True
    tinted = np.flatnonzero(is_met & pale_fill.tinted.ravel())
    places = np.full(is_met.size, len(tinted), np.int32)
    places[tinted] = np.arange(len(tinted))
    tones = pale_fill.tones.reshape(-1, 3)[tinted]
    return Tints(
        sections, tones, np.where(sections.covered, -1, places[sections.cells]), 1 << np.arange(len(sections.y))
    )


def _round(
    tints: Tints, layers: Layers, stacks: NDArray[np.int64], trust: float, mirrored: Indices | None = None
) -> Belief:
    """Chooses each band's edges anew, given where the others are believed to lie."""
    _, firsts, kinds = np.unique(tone_keys(tints.tones) | stacks << 24, return_index=True, return_inverse=True)
    table = layers.cases(tints.tones[firsts], stacks[firsts, None] & tints.bits > 0, trust)
    untinted = np.array([-1, 0], np.float32)
    cases = np.array([np.append(own[kinds], untinted)[at] for own, at in zip(table, tints.places, strict=True)])
    worth = (cases - WIDTH_COST).cumsum(axis=-1)
    if mirrored is not None:
        worth -= LOPSIDED_COST * np.abs(np.subtract(tints.sections.distances, mirrored[..., None], dtype=np.float32))
    reach = _smooth_choice(worth)
    stacks = np.zeros(len(tints.tones) + 1, np.int64)
    for bit, at, before in zip(tints.bits, tints.places, tints.sections.before(reach), strict=True):
        stacks[at[before]] |= bit
    for index, bit in enumerate(tints.bits):
        if (alone := stacks[:-1] == bit).sum() > LEAST_ALONE:
            layers = layers.with_tint(index, median(tints.tones[alone], axis=0))
    return Belief(layers, stacks[:-1], cases, reach)


def _smooth_choice(worth: Floats) -> Indices:
    """For each edge, a distance in each column: the highest total worth, less a cost for each change."""
    toll = round(WOBBLE_COST * GRAINS) * np.arange(worth.shape[-1])
    by_column = worth.reshape(-1, *worth.shape[-2:]).transpose(1, 0, 2)
    totals = (by_column * GRAINS).astype(np.int64, order="C")  # each comes to hold its distance's toll as well
    twice = np.tile(2 * toll, (totals.shape[1], 1))
    totals += twice
    totals[0] -= toll
    widening, narrowing = np.empty((2, *twice.shape), np.int64)
    for before, now in pairwise(totals):
        np.maximum.accumulate(before, axis=1, out=widening)
        widening -= twice
        np.maximum.accumulate(widening[:, ::-1], axis=1, out=narrowing[:, ::-1])
        now += narrowing
    tolls = np.abs(toll - toll[:, None]) + toll
    chosen = [(totals[-1] - toll).argmax(axis=1)]
    for total in totals[-2::-1]:
        chosen.append((total - tolls.take(chosen[-1], axis=0)).argmax(axis=1))
    return np.array(chosen[::-1]).T.reshape(worth.shape[:-1])
