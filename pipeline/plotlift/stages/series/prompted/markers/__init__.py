"""Which markers each series has, covered ones included. Boosted trees judge every place for every drawing.

They do so in rounds, as a marker's chance depends on its neighbours'.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from plotlift.networks import open_network
from plotlift.stages.series.prompted.markers.company import Company
from plotlift.stages.series.prompted.markers.looks import best_other, looks_of
from plotlift.stages.series.prompted.markers.places import find_places
from plotlift.stages.series.prompted.view import FAINT, Drawn, Floats, View

ROUNDS = 3
LEAST_CHANCE = 0.17  # of a marker, however doubtful its series is
FEW_PLACES = 250  # among more, a place is judged only for the drawings that show something there
SHOWS, ALIKE = 0.4, -0.12  # a marker is seen if it has so much of its series' usual peak, or lacks no more likeness


@dataclass(frozen=True)
class Markers:
    points: Floats
    is_hidden: NDArray[np.bool_]
    worth: float = 1.0  # the F1 that they are expected to have

    def only(self, kept: NDArray[np.intp]) -> "Markers":
        return replace(self, points=self.points[kept], is_hidden=self.is_hidden[kept])


class Evidence:
    """What the trees are told. Training and reading both go by this."""

    def __init__(self, view: View, drawings: Sequence[Drawn], lines: Sequence[list[Floats]]) -> None:
        self.places = find_places(view, drawings, lines)
        self.is_judged = np.zeros(self.places.peak.shape, bool)
        self.first_chances: Floats = self.places.peak
        if self.is_judged.size:
            self._looks, self._company = (
                looks_of(view, drawings, lines, self.places),
                Company(view, drawings, self.places),
            )
            self.is_judged |= (self._looks["point"] + self._looks["line"] > 0.02) | (
                len(self.places.points) <= FEW_PLACES
            )
            self.first_chances = self._looks["share"].clip(max=1) * self.is_judged

    def are_hidden(self, is_kept: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Those that do not look their part, and are faint or lie where another series' marker does."""
        looks = self._looks
        is_alike = np.where(looks["usual"] > FAINT, looks["less alike"] > ALIKE, looks["lead in sample likeness"] > 0)
        is_shared = best_other(looks["likeness"] * is_kept) > looks["likeness"] * (looks["usual"] > FAINT)
        return np.asarray(~is_alike & (is_shared | (looks["share"] < SHOWS)))

    def rows(self, chances: Floats) -> NDArray[np.float32]:
        facts = (self._looks | self._company.facts(chances)).values()
        return np.stack([np.broadcast_to(each, chances.shape)[self.is_judged] for each in facts], 1, dtype=np.float32)


def likeliest(chances: Floats) -> NDArray[np.bool_]:
    """The markers that give each series the greatest expected F1: those with more than half of that."""
    ranked = -np.sort(-chances)
    expected = 2 * ranked.cumsum(-1) / (np.arange(ranked.shape[-1]) + 1 + ranked.sum(-1, keepdims=True))
    return np.asarray(chances > np.maximum(expected.max(-1, keepdims=True) / 2, LEAST_CHANCE))


def find_markers(view: View, drawings: Sequence[Drawn], lines: Sequence[list[Floats]]) -> list[Markers]:
    """For each drawing, from left to right."""
    evidence = Evidence(view, drawings, lines)
    if not evidence.is_judged.any():
        return [Markers(np.empty((0, 2)), np.empty(0, bool), 0.0)] * len(drawings)
    chances = evidence.first_chances.copy()
    for _ in range(ROUNDS):
        chances[evidence.is_judged] = open_network("markers").run(evidence.rows(chances))[-1][:, 1]
    is_kept = likeliest(chances)
    are_hidden = evidence.are_hidden(is_kept)
    worths = 2 * (chances * is_kept).sum(1) / (is_kept + chances).sum(1).clip(1)
    found = zip(evidence.places.own, are_hidden, is_kept, worths.tolist(), strict=True)
    return [Markers(own[kept], is_hidden[kept], worth) for own, is_hidden, kept, worth in found]
