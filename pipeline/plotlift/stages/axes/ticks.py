"""The labels of one axis, with the places that they point at."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from plotlift.model.axes import Tick
from plotlift.model.hints import Direction
from plotlift.model.text import Word
from plotlift.stages.axes.fit import Floats
from plotlift.stages.axes.marks import Match
from plotlift.stages.axes.numbers import value_of


@dataclass(frozen=True, slots=True, eq=False)
class Ticks:
    """The evidence for one axis."""

    direction: Direction
    labels: Sequence[Word]
    match: Match
    text_height: float
    extent: tuple[float, float]
    under_bars: bool = False  # bars stand over the labels, and none between them


def as_ticks(ticks: Ticks, values: Floats) -> tuple[Tick, ...]:
    return tuple(
        Tick(
            float(place),
            word.text,
            value_of(word.text) if np.isnan(value) else float(value),
            word.box if word.box.area else None,
            not np.isnan(value),
        )
        for place, word, value in zip(ticks.match.places, ticks.labels, values, strict=True)
    )
