"""What a kind of chart is given to make a panel from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from training.generator import lettering, scales, wording
from training.generator.dice import Dice
from training.generator.spec import TICK_SIZE, Axis, Look


@dataclass(frozen=True)
class Setting:
    plan: Dice  # falls the same for each panel of a chart: for names, styles and axes
    dice: Dice  # the panel's own: for its data
    look: Look
    size: tuple[float, float]
    readings: Sequence[Path] = ()  # of published figures, as `plotlift digitize` wrote them

    def count(self, most: int = 12) -> int:
        odds = {1: 4, 2: 6, 3: 6, 4: 5, 5: 3.5, 6: 2.5, 7: 1.2, 8: 1, 9: 0.5, 10: 0.5, 11: 0.2, 12: 0.3}
        return self.plan.pick({count: odd for count, odd in odds.items() if count <= max(most, 1)})

    def names(self, count: int) -> list[str]:
        return wording.names(self.plan, count)

    def numbers(self, upright: bool, log: float = 0.0, dates: float = 0.0, from_zero: bool = False) -> Axis:
        """`log` and `dates` are the chances of such a scale."""
        plan, length = self.plan, self.size[upright]
        if plan.chance(dates) and not self.look.plain:
            return scales.dates(plan, self.look, length)
        if plan.chance(log) and not self.look.plain:
            axis = scales.logarithmic(plan, self.look, length, upright)
        else:
            axis = scales.linear(plan, self.look, length, upright, from_zero)
        axis = self.labelled(axis, wording.QUANTITIES if upright or from_zero else wording.CAUSES, 0.88)
        if axis.label and self.look.wraps and lettering.width(self.look, [axis.label], self.look.label_size) > length:
            return replace(axis, label=wording.wrapped(axis.label))
        return axis

    def categories(self, count: int, upright: bool = False) -> Axis:
        count = min(count, max(int(self.size[upright] / (1.5 * TICK_SIZE)), 2))
        axis = scales.categories(self.plan, self.look, self.names(count), None if upright else self.size[0])
        return self.labelled(axis, wording.HEADINGS, 0.3)

    def labelled(self, axis: Axis, stock: list[str], share: float) -> Axis:
        label = wording.axis_label(self.plan, stock) if axis.scale != "category" else self.plan.pick(stock)
        return replace(axis, label=label if self.plan.chance(share) else None)

    def filled(self, axis: Axis) -> tuple[float, float]:
        """The part of an axis that the data fill."""
        low, high = axis.span
        if low == 0 or self.dice.chance(0.25):
            return low + self.dice.pick([0.01, self.dice.uniform(0.02, 0.2)]), high - self.dice.uniform(0.02, 0.25)
        return low, high
