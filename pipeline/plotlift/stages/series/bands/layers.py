"""Which see-through fills lie on each pixel.

Each line may have a fill. A pixel's tone is that of some stack of them, laid on the paper in the order of the
legend. So the case for a fill is how much better the stacks with it match the pixel than the stacks without.
"""

from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from plotlift.arrays.planes import total
from plotlift.stages.series.prompted.lines import Indices
from plotlift.stages.series.prompted.view import Floats

OPACITIES = (0.05, 0.07, 0.1, 0.15, 0.2, 0.27, 0.36, 0.5, 0.7)
MOST_STACKS = 300  # with more, the deepest are left out
NOISE, TONE_STRAY = 1.5, 0.09  # levels, and a share of the tone's depth
NO_BAND_COST = 0.8  # of a tone beside a line that lacks its fill
LAYER_COST = 0.05  # the simpler of two stacks that look alike wins
SURE = 2.5  # difference in cost from which a pixel counts in full
TONE_STEP = 2  # levels within which pixels are judged together


@dataclass(frozen=True, eq=False)
class Layers:
    fills: Floats  # the tone of each, were it opaque
    opacity: float

    def stacked(self, stacks: NDArray[np.bool_]) -> Floats:
        above = stacks[:, ::-1].cumsum(axis=1)[:, ::-1] - stacks
        return np.asarray((stacks * self.opacity * (1 - self.opacity) ** above) @ self.fills)

    def costs(self, tones: Floats) -> NDArray[np.float32]:
        """Of each stack, for each tone."""
        stacks = all_stacks(len(self.fills))
        costs = _cost(cdist(self.stacked(stacks), tones, "sqeuclidean"), tones)
        return np.asarray(costs + LAYER_COST * stacks.sum(axis=1, keepdims=True, dtype=np.float32), np.float32)

    def misfit(self, tones: Floats, stacks: NDArray[np.bool_]) -> float:
        return float(_cost(((self.stacked(stacks) - tones) ** 2).sum(axis=1), tones).sum())

    def cases(self, tones: Floats, believed: NDArray[np.bool_], trust: float) -> NDArray[np.float32]:
        """From -1 to 1, for each fill and tone. Each other fill that is not where it is `believed` costs `trust`."""
        stacks = all_stacks(len(self.fills))
        costs = self.costs(tones) + (trust * cdist(stacks, believed, "cityblock")).astype(np.float32)
        cases = np.array([costs[~has].min(axis=0) - costs[has].min(axis=0) for has in stacks.T])
        return np.clip((cases - trust * (2 * believed.T - 1)) / SURE, -1, 1).astype(np.float32)

    def with_tint(self, index: int, tint: Floats) -> "Layers":
        """With one fill as it was seen alone on the paper."""
        fills = self.fills.copy()
        fills[index] = tint / self.opacity
        return replace(self, fills=fills)


def _cost(squared: Floats, tones: Floats) -> Floats:
    """Of a squared difference from a tone. Far tones all cost about the same, since they are something else."""
    return np.log(1 + squared.astype(np.float32) / (NOISE**2 + TONE_STRAY**2 * total(tones**2)).astype(np.float32))


@cache
def all_stacks(count: int) -> NDArray[np.bool_]:
    """A row for each choice among `count` fills."""
    chosen: list[tuple[int, ...]] = []
    for depth in range(count + 1):
        deeper = list(combinations(range(count), depth))
        if depth > 2 and len(chosen) + len(deeper) > MOST_STACKS:
            break
        chosen += deeper
    return np.array([[index in stack for index in range(count)] for stack in chosen])


def fit_layers(choices: list[Floats], tones: Floats, owners: Indices) -> Layers:
    """The fills and the opacity that best explain some tones. `owners` has the line beside each, or else -1."""
    lacking = np.float32(NO_BAND_COST) * (~all_stacks(len(choices[0]))[:, owners] & (owners >= 0))

    def misfit(layers: Layers) -> float:
        return float((layers.costs(tones) + lacking).min(axis=0).sum())

    rough = min((Layers(fills, opacity) for fills in choices for opacity in OPACITIES), key=misfit)
    return min((replace(rough, opacity=rough.opacity * step) for step in (0.85, 0.92, 1, 1.08, 1.17)), key=misfit)


def tone_keys(tones: Floats) -> NDArray[np.int64]:
    """One number, below 2**24, for each tone and those close to it."""
    return np.asarray((np.round(tones / TONE_STEP).astype(np.int64) & 255) @ (1, 1 << 8, 1 << 16))
