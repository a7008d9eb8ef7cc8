"""The kinds of chart. Each is a function from a setting to a panel."""

from collections.abc import Callable
from typing import NamedTuple

from training.generator.kinds import bars, lines
from training.generator.kinds.setting import Setting
from training.generator.spec import Panel


class Kind(NamedTuple):
    make: Callable[[Setting], Panel]
    odds: float
    repeats: bool = True  # may fill a grid of panels


KINDS = {
    "lines": Kind(lines.lines, 11),
    "noisy": Kind(lines.noisy, 9),
    "bands": Kind(lines.bands, 8),
    "steps": Kind(lines.steps, 2),
    "loops": Kind(lines.loops, 2),
    "markers": Kind(lines.markers, 14),
    "error-bars": Kind(lines.error_bars, 12),
    "scatter": Kind(lines.scatter, 9),
    "bars": Kind(bars.bars, 12),
    "horizontal": Kind(bars.horizontal, 3),
    "stacked": Kind(bars.stacked, 3.5),
    "histogram": Kind(bars.histogram, 4),
}
