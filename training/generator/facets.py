"""Facets, as ggplot2, lattice and seaborn lay them out: panels close together, with their titles in strips."""

from dataclasses import replace

from training.generator import lettering, wording
from training.generator.dice import Dice
from training.generator.spec import Look, Panel, Strip

GRIDS = {(1, 2): 4, (1, 3): 3, (1, 4): 1.5, (1, 5): 0.4, (2, 1): 2, (3, 1): 1.5, (4, 1): 0.5, (2, 2): 4, (2, 3): 3,
         (3, 2): 1.5, (3, 3): 1, (2, 4): 1, (4, 2): 0.4}  # fmt: skip
SMALLEST = 80, 55  # points


def panel_size(dice: Dice, rows: int, columns: int) -> tuple[float, float]:
    width, height = dice.size(300, 540), dice.size(190, 400)
    return round(max(width / columns, SMALLEST[0])), round(max(height / rows, SMALLEST[1]))


def arrange(dice: Dice, look: Look, panels: list[Panel], columns: int) -> None:
    """Gives the panels their strips, and leaves the axes to those at the left and the bottom."""
    rows, (width, height) = len(panels) // columns, panels[0].size
    is_wrapped, is_nested = dice.chance(0.5 if columns > 1 else 0.3), dice.chance(0.12)
    may_be_free = is_wrapped and look.facet_gap > 0
    free_across, free_up = (may_be_free and dice.chance(odds) for odds in (0.15, 0.3))
    tops, rights = _names(dice, look, len(panels), width), _names(dice, look, len(panels), height)
    for index, panel in enumerate(panels):
        row, column = divmod(index, columns)
        if is_wrapped:
            panel.strips = [Strip(tops[index], "top"), *[Strip(rights[row], "top")] * is_nested]
        else:
            panel.strips = [Strip(tops[column], "top")] * (row == 0 and columns > 1)
            panel.strips += [Strip(rights[row], "right")] * (column == columns - 1 and rows > 1)
        across, up = ("y", "x") if "horizontal" in panel.tags else ("x", "y")
        is_first = index == len(panels) - columns
        for name, is_inner, middle in (
            (across, row < rows - 1 and not free_across, columns / 2),
            (up, column > 0 and not free_up, rows / 2),
        ):
            axis = getattr(panel, name)
            axis = replace(axis, label=axis.label if is_first else None, label_at=middle)
            setattr(panel, name, replace(axis, labelled=False, ticked=False) if is_inner else axis)
        panel.tags.add("shared-axes")


def _names(dice: Dice, look: Look, count: int, room: float) -> list[str]:
    names = wording.names(dice, count)
    if dice.chance(0.2):
        names = [f"{heading}: {name}" for heading in [dice.pick(wording.HEADINGS)] for name in names]
    return names if lettering.width(look, names) < room else [str(i + 1) for i in range(count)]
