"""Random choices, in the forms that the generator needs."""

import math
from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np

T = TypeVar("T")


class Dice(np.random.Generator):
    def __init__(self, *seed: int) -> None:
        super().__init__(np.random.PCG64(seed))

    def chance(self, share: float) -> bool:
        return self.random() < share

    def whole(self, least: int, most: int) -> int:
        return int(self.integers(least, max(least, most) + 1))

    def size(self, least: float, most: float) -> float:
        """Even in the logarithm."""
        return math.exp(self.uniform(math.log(least), math.log(most)))

    def pick(self, options: Sequence[T] | Mapping[T, float]) -> T:
        """A mapping gives each option's odds."""
        if isinstance(options, Mapping):
            reach = np.cumsum(list(options.values()))
            return list(options)[int(np.searchsorted(reach, self.random() * reach[-1], "right"))]
        return options[self.integers(len(options))]

    def some(self, options: Sequence[T], count: int) -> list[T]:
        """All different, while the options last."""
        order = self.permutation(len(options))
        return [options[order[i % len(options)]] for i in range(count)]
