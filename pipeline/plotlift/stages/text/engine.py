"""What a recogniser must do."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Ink = NDArray[np.float32]  # 0 is paper, 1 is full ink


@dataclass(frozen=True, slots=True)
class Line:
    """What was read in one crop."""

    text: str
    places: tuple[float, ...]  # each character's middle, as a share of the crop's width
    confidence: float
    alternatives: tuple[str, ...] = ()


class Engine(Protocol):
    def read(self, crops: Sequence[Ink]) -> list[Line]:
        """Read upright single lines of text, each cut close around its ink."""
