"""Charts that show each subject: on the bars of their means, before and after, ranked, or by name."""

from dataclasses import replace

import numpy as np

from training.generator import curves, lettering, looks, marks, remarks, wording
from training.generator.kinds.bars import slots
from training.generator.kinds.setting import Setting
from training.generator.spec import WHITE, Label, Panel, Series, Style


def dotted_bars(s: Setting) -> Panel:
    """As Prism draws them: the dots may take each bar's colour, and have a shape for each."""
    plan, dice, count = s.plan, s.dice, s.plan.pick({1: 6, 2: 3, 3: 1})
    x_axis = s.categories(plan.whole(2, max(min(7, int(s.size[0] / (24 * count))), 2)))
    y_axis, groups = s.numbers(True, from_zero=True), len(x_axis.ticks)
    (middles, half), each, names = slots(s, x_axis, count), plan.whole(3, 12), s.names(count)
    shades = groups if count == 1 and plan.chance(0.7) else count
    fills, hues = looks.fills(plan, s.look, shades), looks.colours(plan, s.look, shades)
    if plan.chance(0.35):
        fills = [Style(hue, plan.uniform(1, 1.8), fill=looks.blend(hue, WHITE, plan.pick([1, 0.6]))) for hue in hues]
    shapes, size = plan.pick(["o", "o", "o", "os^vD"]), plan.uniform(2.5, 6.5)
    face, stem = plan.pick(["ink", "ink", "white", "hue", "none"]), Style(s.look.ink, plan.uniform(0.7, 1.5))
    means = dice.uniform(0.2, 1, (count, groups))
    reach = means * dice.size(0.05, 0.3) * dice.uniform(0.5, 1.4, means.shape)
    values = np.abs(means[..., None] + reach[..., None] * dice.normal(size=(count, groups, each)))
    zoom, jitter = dice.uniform(0.75, 0.95) / max(values.max(), (means + reach).max()), plan.pick([0, 0.4, 0.7, 0.7])
    reach *= zoom * plan.pick([1, each**-0.5])
    means, values = values.mean(axis=2) * zoom, values * zoom
    sides, cap = plan.pick([("y_high",), ("y_low", "y_high")]), half * plan.pick([0, 0.3, 0.5, 0.5])
    panel, dots = Panel(x_axis, y_axis, [], s.size, {"bars"}), []
    for i, (x, y) in enumerate(zip(middles, means, strict=True)):
        ends = {"y_low": (y - reach[i]).clip(0), "y_high": (y + reach[i]).clip(max=1)}
        ends, drawn = {side: ends[side] for side in sides}, []
        for k in range(groups):
            shade = i if shades == count else k
            drawn.append(marks.rectangles(x[k] - half, 0, x[k] + half, y[k], fills[shade], "bars"))
            fill = {"ink": s.look.ink, "white": WHITE, "hue": hues[shade], "none": None}[face]
            dot = Style(s.look.ink, 0.7, fill=fill, marker=shapes[shade % len(shapes)], size=size)
            dots.append(marks.markers(x[k] + jitter * half * dice.uniform(-1, 1, each), values[i, k], dot))
        drawn += marks.error_bars(x, y, ends, stem, (cap, 0))
        panel.series.append(Series(names[i] if count > 1 else None, "bars", x, y, drawn, columns=ends))
    panel.series.append(Series(None, "points", *np.vstack([each.parts[0] for each in dots]).T, dots))
    if dice.chance(0.6):
        remarks.significance(dice, s.look, panel, middles.ravel(), values.max(axis=2))
    return panel


def paired(s: Setting) -> Panel:
    plan, dice = s.plan, s.dice
    x_axis, y_axis, count = s.categories(plan.pick([2, 2, 2, 3])), s.numbers(True, log=0.1), plan.whole(5, 16)
    ((pen, symbol),), x = looks.pens(plan, s.look, 1, True, True), x_axis.places
    pen = replace(pen, colour=plan.pick([pen.colour, s.look.ink, "#909090"]), width=plan.uniform(0.5, 1.3), dash=())
    rows = dice.normal(0, 1, (count, 1)) + dice.normal(0, 1.2, len(x)) + dice.normal(0, 0.5, (count, len(x)))
    rows = curves.fitted(rows, s.filled(y_axis))
    drawn = [*(marks.line(x, y, pen) for y in rows), marks.markers(np.tile(x, count), rows.ravel(), symbol)]
    return Panel(x_axis, y_axis, [Series(None, "points", np.tile(x, count), rows.ravel(), drawn)], s.size)


def ranked_bars(s: Setting) -> Panel:
    """Sorted bars whose colour tells a class, as in a waterfall plot of tumour responses."""
    plan, dice = s.plan, s.dice
    x_axis, y_axis = s.categories(plan.whole(6, int(np.clip(s.size[0] / 9, 7, 36)))), s.numbers(True)
    ((x,), half), styles = slots(s, x_axis, 1), looks.fills(plan, s.look, plan.whole(2, 4))
    zero = float(np.clip(y_axis.place(0), 0, 1))
    y = curves.fitted(np.sort(dice.normal(size=len(x)))[:: plan.pick([1, -1])], (0.08, 0.92))
    classes = dice.integers(len(styles), size=len(x))
    classes = np.sort(classes) if plan.chance(0.6) else classes
    drawn = [marks.rectangles(x[k] - half, zero, x[k] + half, y[k], styles[classes[k]], "bars") for k in range(len(x))]
    return Panel(x_axis, y_axis, [Series(None, "bars", x, y, drawn)], s.size, {"bars"})


def named_points(s: Setting) -> Panel:
    """A name beside each marker looks much like a legend's entry."""
    plan, dice, count = s.plan, s.dice, s.count(3)
    panel = Panel(s.numbers(False, log=0.2), s.numbers(True), [], s.size, {"scatter"})
    size, is_coloured = plan.uniform(7, 10), plan.chance(0.3)
    anchors = plan.pick([[(0, 0.5)], [(0, 0.5)], [(0, 0.5), (1, 0.5)], [(0.5, 0), (0, 0.5), (1, 0.5)]])
    texts = iter([*s.names(12), *(wording.made_up(dice) for _ in range(36))])
    for name, (pen, symbol) in zip(s.names(count), looks.pens(plan, s.look, count, True, False), strict=True):
        places = dice.uniform(0.06, 0.94, (dice.whole(3, 3 + 12 // count), 2))
        if dice.chance(0.4):  # in a column, as entries are
            places[:3] = np.clip(places[0] + np.outer(range(3), (0, 1.4 * size / s.size[1])), 0.04, 0.96)
        panel.series.append(Series(name, "points", *places.T, [marks.markers(*places.T, symbol)]))
        for place, text in zip(places, texts, strict=False):
            anchor, extent = np.array(dice.pick(anchors)), np.array([lettering.width(s.look, [text], size), size])
            at = place * s.size + (1 - 2 * anchor) * (symbol.size / 2 + plan.uniform(1.5, 4))
            middle = at + (0.5 - anchor) * extent
            is_inside = (middle > extent / 2).all() and (middle < s.size - extent / 2).all()
            if is_inside and not remarks.covered(remarks.ink(s.look, panel), middle, extent - 2 * remarks.PROBE_STEP):
                colour = pen.colour if is_coloured else None
                panel.labels.append(Label(text, tuple(at / s.size), anchor=tuple(anchor), size=size, colour=colour))
    return panel
