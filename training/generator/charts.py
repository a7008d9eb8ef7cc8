"""A whole random chart: its panels, their titles, and how their series are named."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from training.generator import facets, lettering, remarks, wording
from training.generator.dice import Dice
from training.generator.kinds import KINDS
from training.generator.kinds.setting import Setting
from training.generator.spec import Chart, Label, Legend, Look, Panel

CORNERS = {(1, 1): 5, (0, 1): 4, (1, 0): 3, (0, 0): 2, (0.5, 1): 1, (1, 0.5): 1, (0, 0.5): 0.5, (0.5, 0): 0.5}
GRIDS = {(1, 1): 40, (1, 2): 3, (1, 3): 1.2, (2, 1): 1, (2, 2): 1.2, (2, 3): 0.3}  # rows and columns: odds
LONG_NAME = 12  # letters
LEGEND_INSET = 5.0  # points


def _legend(dice: Dice, look: Look, panel: Panel, sides: tuple[str, ...]) -> Legend:
    """Inside only where it hides little."""
    odds = {"inside": 4, "right": 1, "top": 0.7, "bottom": 0.7}
    odds[look.legend_side] += 5
    odds["top"] += 3 * look.name.startswith("gg")  # as ggpubr and survminer have it
    side, count = dice.pick({side: odd for side, odd in odds.items() if side in sides}), len(panel.entries)
    heading = dice.pick(wording.HEADINGS) if dice.chance(0.7 if look.name.startswith(("gg", "vega")) else 0.1) else None
    heading = heading if look.headings else None
    if side == "inside":
        points = remarks.ink(look, panel)
        for columns in dice.pick({(1, 2): 6, (2, 1): 1, (count, 1): 0.5}):
            size = np.add(lettering.legend_size(look, panel, columns), (0, 1.5 * look.legend_size * bool(heading)))
            free = panel.size - size - 2 * LEGEND_INSET
            hidden = {c: remarks.covered(points, LEGEND_INSET + size / 2 + free * c, size) for c in CORNERS}
            corner = min(CORNERS, key=lambda c: hidden[c] + dice.random() / CORNERS[c])
            if free.min() > 0 and hidden[corner] <= len(points) * dice.pick([0.005, 0.02, 0.06]):
                return Legend("inside", corner, min(columns, count), heading)
        side = dice.pick([side for side in sides if side != "inside"])
    if side == "right":
        return Legend("right", (1, dice.pick([0.5, 1])), 1, heading)
    columns = int(np.clip(1.15 * panel.size[0] // lettering.legend_size(look, panel, 1)[0], 1, count))
    heading = heading if look.name.startswith("gg") else None  # which ggplot2 sets before the row
    return Legend(side, columns=-(-count // -(-count // columns)), heading=heading)


def _name_curves(dice: Dice, look: Look, panel: Panel) -> bool:
    """Write the names beside the curves, if each finds a clear place."""
    if not all(series.mark("line") and len(series.mark("line").parts) == 1 for series in panel.entries):
        return False
    points, size, coloured = remarks.ink(look, panel), look.legend_size, dice.chance(0.6)
    at_ends, labels, taken = dice.chance(0.5), [], np.empty((0, 2))
    for index, series in enumerate(panel.series):
        if not series.name:
            continue
        line, extent = series.mark("line"), np.array([lettering.width(look, [series.name], size), size])
        own, clearance = line.parts[0] * panel.size, extent / 2 + remarks.PROBE_STEP + 1
        end = own[-1, 0] if "r" not in look.frame or own[-1, 0] + 2 * clearance[0] < panel.size[0] else panel.size[0]
        places = [np.array([end + clearance[0] + 1, own[-1, 1]])] * at_ends or [
            place
            for point in dice.some(own, 30)
            for place in [point + clearance * (dice.pick([-1, 0, 1]), dice.pick([-1, 1]))]
            if (place > clearance).all() and (place < panel.size - clearance).all()
        ]
        middle = next((p for p in places if not remarks.covered(np.vstack([points, taken]), p, extent)), None)
        if middle is None:
            return False
        taken = np.vstack([taken, middle + np.outer(np.linspace(-0.5, 0.5, 12), (extent[0], 0))])
        colour = line.style.colour if coloured else None
        labels.append(
            Label(series.name, tuple(middle / panel.size), "curve_name", size=size, colour=colour, series=index)
        )
    panel.labels += labels
    panel.tags.add("direct-labels")
    return True


def _name_series(dice: Dice, look: Look, panels: list[Panel], columns: int) -> None:
    """By a legend, or beside the curves. A series whose name is printed nowhere has none."""
    first, sides = panels[0], look.legend_sides
    if not first.entries:
        return
    if not (first.x.shown and first.y.shown):
        sides = tuple(side for side in sides if side != "inside")
    elif not (look.plain or first.second or panels[1:]) and dice.chance(0.15) and _name_curves(dice, look, first):
        return
    if look.wraps and not any(label.series is not None for label in first.labels) and dice.chance(0.25):
        for series in (series for panel in panels for series in panel.entries if len(series.name) > LONG_NAME):
            series.name = wording.wrapped(series.name)
    if not first.keys and dice.chance(0.7 if len(first.entries) == 1 else 0.08):
        for panel in panels:
            for series in panel.entries:
                series.name = series.name if any(label.text == series.name for label in panel.labels) else None
    elif look.strip:
        panels[columns - 1].legend = _legend(dice, look, panels[columns - 1], ("right", "top"))
        panels[columns - 1].tags.add("shared-legend")
    elif len(panels) > 1 and dice.chance(0.65):
        panel = panels[columns - 1]
        panel.legend = _legend(dice, look, panel, sides if len(panels) == columns else ("inside", "right", "top"))
        panel.tags.add("shared-legend")
    else:
        for panel in panels:
            panel.legend = _legend(dice, look, panel, sides)


def random_chart(dice: Dice, kind: str, look: Look, is_part: bool = False, readings: Sequence[Path] = ()) -> Chart:
    rows, columns = dice.pick(GRIDS) if look.grids and KINDS[kind].repeats and not is_part else (1, 1)
    width = dice.size(115, 220) if is_part or rows * columns > 1 else dice.size(170, 440)
    size = round(width), round(max(width * dice.pick({dice.uniform(0.58, 0.85): 6, dice.size(0.35, 1.2): 2}), 85))
    seed, titled, shared = dice.whole(0, 2**62), dice.chance(0.3 if rows * columns == 1 else 0.8), dice.chance(0.5)
    if look.strip:
        rows, columns = dice.pick(facets.GRIDS)
        size, titled, shared = facets.panel_size(dice, rows, columns), False, False
    panels = []
    for index in range(rows * columns):
        panel = KINDS[kind].make(Setting(Dice(seed), dice, look, size, readings))
        panel.tags.add(kind)
        if titled and not any(label.at[1] > 1 for label in panel.labels):
            title = wording.title(dice)
            panel.title = panel.title or (title if lettering.width(look, [title], 14) < 1.1 * panel.size[0] else None)
        if not look.plain and panel.x.shown and panel.y.shown and not panel.rows:
            remarks.annotate(dice, look, panel)
        if shared and rows * columns > 1 and "horizontal" not in panel.tags:
            panel.tags.add("shared-axes")
            if index % columns:
                panel.y = replace(panel.y, label=None, multiplier=None, labelled=False)
            if index < (rows - 1) * columns:
                panel.x = replace(panel.x, label=None, multiplier=None, labelled=False)
        panels.append(panel)
    if look.strip:
        facets.arrange(dice, look, panels, columns)
    _name_series(dice, look, panels, columns)
    return Chart(look, panels, columns)


def lettered(dice: Dice, kinds: list[str], look: Look, readings: Sequence[Path]) -> list[Chart]:
    """The parts of a compound figure."""
    letters, form = dice.pick(["ABCDEF", "ABCDEF", "abcdef"]), dice.pick({"{}": 6, "({})": 2, "{})": 0.7, "{}.": 0.3})
    size, bold = dice.uniform(12, 18), dice.chance(0.8)
    parts = [random_chart(dice, kind, look, True, readings) for kind in kinds]
    for letter, part in zip(letters, parts, strict=False):
        (panel,) = part.panels
        left, top, _, _ = lettering.margins(look, panel)
        at = -left / panel.size[0], 1 + max(top - size / 2, 8) / panel.size[1]
        panel.labels.append(Label(form.format(letter), at, "panel_letter", (0, 0), size, bold=bold))
        panel.letter = letter
    return parts
