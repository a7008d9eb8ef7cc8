"""Charts with a second y axis, and the cards of dashboards."""

from dataclasses import replace

import numpy as np

from training.generator import curves, lettering, looks, marks
from training.generator.kinds import lines
from training.generator.kinds.setting import Setting
from training.generator.spec import Label, Panel, Series, Style

METRICS = ("train/loss", "eval/accuracy", "learning_rate", "grad_norm", "val_loss", "CPU usage", "Requests per second")
BUTTONS = ("Smoothing", "Last 6 hours", "Add panel", "Runs", "Download CSV", "Share", "Edit", "Filter tags", "Refresh")


def second_axis(s: Setting) -> Panel:
    plan, dice, barred = s.plan, s.dice, s.plan.chance(0.35)
    x_axis = s.categories(plan.whole(4, 10)) if barred else s.numbers(False, dates=0.15)
    sides = [0, 1, *plan.pick([[], [], [0], [0, 1]] if not barred else [[], [1]])]
    marked = barred or plan.chance(0.5)
    x = x_axis.places if barred else np.linspace(*x_axis.span, plan.whole(6, 14) if marked else 150)
    names, pens = s.names(len(sides)), looks.pens(plan, s.look, len(sides), marked, True)
    panels = [Panel(x_axis, s.numbers(True, from_zero=barred), [], s.size) for _ in range(2)]
    for side, name, (pen, symbol) in zip(sides, names, pens, strict=True):
        rows = curves.family(dice, np.linspace(0, 1, len(x)), 1, dice.pick([0.002, 0.03]))
        y = curves.fitted(rows[0], (dice.uniform(0.08, 0.3), dice.uniform(0.6, 0.95)))
        if barred and side == 0:
            half, style = 0.3 * (x[1] - x[0]), Style(width=0.6, fill=looks.blend(pen.colour, s.look.ground, 0.5))
            series = Series(name, "bars", x, y, [marks.rectangles(x - half, 0, x + half, y, style, "bars")])
        else:
            drawn = [marks.line(x, y, pen), *[marks.markers(x, y, symbol)] * marked]
            series = Series(name, "points" if marked else "line", x, y, drawn)
        panels[side].series.append(series)
    return replace(panels[0], second=panels[1])


def dashboard(s: Setting) -> Panel:
    panel, look, size = lines.noisy(s), s.look, np.array(s.size)
    panel.x, panel.y = replace(panel.x, label=None), replace(panel.y, label=None)
    panel.title = s.dice.pick(METRICS)
    below, x, pen = -lettering.depth(look, panel.x, False) - 14, 0.0, Style(looks.blend(look.ink, look.paper, 0.6), 0.7)
    for text in s.dice.some(BUTTONS, s.dice.whole(0, 3)):
        width = lettering.width(look, [text], 9) + 12
        if x + width < size[0]:
            corners = np.array([(x, below - 8), (x + width, below + 8)]) / size
            panel.annotations.append(("button", [marks.rectangles(*corners.ravel(), pen, "boxes")]))
            panel.labels.append(Label(text, tuple(corners.mean(axis=0)), size=9))
        x += width + 8
    return panel
