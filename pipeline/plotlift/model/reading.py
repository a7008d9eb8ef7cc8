"""The whole model of one figure, as `figure.json` stores it."""

from dataclasses import dataclass
from typing import Literal

from plotlift.model.axes import Turn
from plotlift.model.doubt import Doubt
from plotlift.model.legend import Keys
from plotlift.model.series import Plot

Status = Literal["ok", "review", "not-a-chart", "failed"]


@dataclass(frozen=True, slots=True)
class Reading:
    """Positions are those of the straightened picture; `turn` maps them to `picture.png`."""

    size: tuple[int, int]  # width, height
    text_height: float
    plots: tuple[Plot, ...] = ()  # in reading order
    keys: Keys = Keys()
    turn: Turn = Turn()
    status: Status = "review"
    doubts: tuple[Doubt, ...] = ()  # about the figure as a whole; panels, plots and series hold their own
    proposed: bool = False  # made from panels that hints stated whole
    sideways: int = 0  # degrees, anticlockwise, by which the chart seems to lie turned: 90, 180 or 270
    confidence: float | None = None  # the chance that all its series are there, and right, and none is surplus
