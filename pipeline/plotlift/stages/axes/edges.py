"""One side of a plot area: where it lies, and what was read there."""

from dataclasses import dataclass, field

import numpy as np

from plotlift.model.axes import Axis
from plotlift.model.geometry import Box
from plotlift.model.hints import Direction, Hints
from plotlift.stages.axes.fit import Floats
from plotlift.stages.axes.numbers import parse
from plotlift.stages.axes.rules import Rule
from plotlift.stages.axes.sheet import (
    Span,
    along,
)
from plotlift.stages.axes.slots import Slots


@dataclass(frozen=True, slots=True, eq=False)
class Side:
    axis: Axis
    outward: int
    boxes: tuple[Box, ...] = ()  # of its tick labels and its multiplier
    doubt: str = ""  # what follows "the x axis"
    is_sure: bool = True  # False where the words beside it may be no tick labels
    is_marked: bool = False  # each of them meets a tick mark or a grid line
    note: Box | None = None  # of its multiplier
    marks: Floats = field(default_factory=lambda: np.zeros(0))  # its major tick marks, less those at its ends

    @property
    def is_measured(self) -> bool:
        return self.axis.scale is not None and not self.axis.is_category

    @property
    def is_labelled(self) -> bool:
        return self.axis.scale is not None and self.is_sure and len({tick.text for tick in self.axis.ticks}) > 1

    @property
    def rim(self) -> tuple[Box, ...]:
        """The boxes beyond which its label lies. A garbled number may have taken in a part of that."""
        ticks = () if self.axis.is_category else self.axis.ticks
        odd = {self.note, *(tick.box for tick in ticks if not (tick.agrees and parse(tick.text)))}
        return tuple(box for box in self.boxes if box not in odd) or self.boxes


@dataclass(frozen=True, slots=True, eq=False)
class Edge:
    """Where one axis of a plot area lies, and what is known about it beforehand."""

    box: Box
    direction: Direction
    line: Rule
    outward: int
    may_be_categories: bool
    hints: Hints
    slots: Slots

    @property
    def extent(self) -> Span:
        return along(self.box, self.direction)
