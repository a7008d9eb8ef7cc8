"""Box, violin and strip plots."""

from dataclasses import replace

import numpy as np

from training.generator import curves, looks, marks, remarks
from training.generator.kinds.bars import slots
from training.generator.kinds.setting import Setting
from training.generator.spec import WHITE, Axis, Floats, Mark, Panel, Series, Style

FENCE = 1.5  # interquartile ranges beyond which an observation is an outlier


def _observations(s: Setting, groups: int, size: float, axis: Axis) -> list[Floats]:
    dice, skew = s.dice, s.dice.pick([0.01, 0.01, 0.4])
    found = [
        dice.normal(0, 1.2) + np.expm1(skew * dice.normal(size=max(int(size * dice.uniform(0.8, 1.2)), 4))) / skew
        for _ in range(groups)
    ]
    found = [values * dice.uniform(0.6, 1.3) for values in found]
    return np.split(curves.fitted(np.concatenate(found), s.filled(axis)), np.cumsum([len(v) for v in found])[:-1])


def _summary(values: Floats, fenced: bool) -> list[float]:
    """Low whisker, quartiles, high whisker."""
    first, median, third = np.percentile(values, (25, 50, 75))
    reach = FENCE * (third - first) if fenced else np.inf
    kept = values[(values >= first - reach) & (values <= third + reach)]
    return [min(kept.min(), first), first, median, third, max(kept.max(), third)]


def _violin(x: float, values: Floats, half: float, style: Style) -> Mark:
    y = np.linspace(values.min(), values.max(), 40)
    density = np.exp(-(((y[:, None] - values) / (0.55 * values.std())) ** 2)).sum(axis=1)
    side = half * density / density.max()
    return Mark("polygons", "violins", [np.vstack([marks.rows(x - side, y), marks.rows(x + side, y)[::-1]])], style)


def _boxes(s: Setting, violin: bool) -> Panel:
    plan, dice, turned = s.plan, s.dice, s.plan.chance(0.12)
    count = plan.pick({1: 6, 2: 3, 3: 1.2, 4: 0.3})
    x_axis = s.categories(plan.whole(2, min(9, int(s.size[turned] / (16 * count)))), turned)
    y_axis, groups = s.numbers(not turned, log=0.08), len(x_axis.ticks)
    (middles, half), own_colours = slots(s, x_axis, count), count == 1 and plan.chance(0.6)
    names, styles = s.names(count), looks.fills(plan, s.look, groups if own_colours else count)
    jittered, fenced, width = plan.chance(0.25), plan.chance(0.8), plan.size(0.5, 2.0)
    hollow, cap = not (violin or s.look.grey) and plan.chance(0.2), plan.pick([0, 0.5, 0.5, 1]) * half * (not violin)
    median_width, dash = width * plan.pick([1, 1, 2.2]), plan.pick({(): 4, (4, 3): 1, (3, 5): 0.5})
    median_colour, shows_means = plan.pick({None: 6, "#ff7f0e": 1, "#ff0000": 1, WHITE: 0.4}), plan.chance(0.2)
    ties = plan.pick({0: 5, 0.3: 1})  # the share of a group that may lie at its least value, as counts of zero do
    dot = Style(
        s.look.ink, 0.6, fill=plan.pick([None, s.look.ink]), marker=plan.pick("oooD+"), size=plan.uniform(2.5, 5)
    )
    samples = _observations(s, middles.size, plan.size(8, 25) if jittered else plan.size(15, 120), y_axis)
    samples = [np.maximum(values, np.quantile(values, ties * dice.uniform(0, 2))) for values in samples]
    panel, points = Panel(x_axis, y_axis, [], s.size, {"violin" if violin else "box"}), []
    inner = min(0.25 * half, 4 / s.size[turned]) if violin else half
    for i, x in enumerate(middles):
        own, drawn, loose = samples[i * groups : (i + 1) * groups], [], []
        table = np.array([_summary(values, fenced) for values in own])
        for k, (low, first, median, third, high) in enumerate(table):
            style = styles[k if own_colours else i]
            style = replace(style, fill=looks.blend(style.fill, WHITE, 0.4 * (looks.brightness(style.fill) < 0.3)))
            pen = Style(style.fill if hollow else s.look.ink, width)
            style = replace(style, colour=pen.colour, width=width, fill=WHITE if hollow else style.fill)
            if violin:
                drawn.append(_violin(x[k], own[k], half, style))
                style = replace(style, fill=WHITE, hatch="")
            drawn.append(marks.segments(x[k], [first, third], x[k], [low, high], replace(pen, dash=dash), "error_bars"))
            drawn += [marks.segments(x[k] - cap, [low, high], x[k] + cap, [low, high], pen)] * bool(cap)
            drawn.append(marks.rectangles(x[k] - inner, first, x[k] + inner, third, style, "boxes"))
            pen = replace(pen, width=median_width, colour=pen.colour if hollow else median_colour or pen.colour)
            drawn += [marks.markers(x[k], own[k].mean(), dot, None)] * shows_means
            drawn.append(marks.segments(x[k] - inner, median, x[k] + inner, median, pen, "medians"))
            values = own[k] if jittered else own[k][((own[k] < low) | (own[k] > high)) & (not violin)]
            loose.append(marks.rows(x[k] + jittered * half * dice.uniform(-0.6, 0.6, len(values)), values))
        columns = dict(zip(("y_low", "y_q1", "y_q3", "y_high"), table.T[[0, 1, 3, 4]], strict=True))
        panel.series.append(Series(None if own_colours else names[i], "boxes", x, table[:, 2], drawn, columns=columns))
        if len(dots := np.vstack(loose)):
            facts = {} if jittered else {"role": "outliers"}
            points.append(Series(None, "points", *dots.T, [marks.markers(*dots.T, dot)], facts=facts))
    panel.series += points
    if turned:
        panel.turn()
    elif dice.chance(0.3):
        remarks.significance(dice, s.look, panel, middles.ravel(), np.array([values.max() for values in samples]))
    return panel


def box(s: Setting) -> Panel:
    return _boxes(s, False)


def violin(s: Setting) -> Panel:
    return _boxes(s, True)


def _swarm(values: Floats, step: Floats) -> Floats:
    """Sideways shifts that set observations of like height side by side."""
    levels, shifts = np.floor(values / step[1]), np.zeros(len(values))
    for level in np.unique(levels):
        count = (levels == level).sum()
        shifts[levels == level] = (np.arange(count) - (count - 1) / 2) * step[0]
    return shifts


def strip(s: Setting) -> Panel:
    plan, dice = s.plan, s.dice
    x_axis, y_axis = s.categories(plan.whole(2, min(7, int(s.size[0] / 35)))), s.numbers(True, log=0.1)
    ((x,), half), size = slots(s, x_axis, 1), plan.size(5, 40)
    pens = (
        looks.pens(plan, s.look, len(x), True, False) if plan.chance(0.7) else looks.pens(plan, s.look, 1, True, False)
    )
    swarmed, spread = plan.chance(0.5), plan.pick({"sd": 2, "se": 2, None: 1})
    pen = Style(s.look.ink, plan.uniform(0.8, 1.6))
    samples, drawn = _observations(s, len(x), size, y_axis), []
    for k, values in enumerate(samples):
        symbol = pens[k % len(pens)][1]
        symbol = replace(symbol, size=min(symbol.size, 22 / size**0.45))
        shifts = (
            _swarm(values, symbol.size / np.array(s.size)) if swarmed else dice.uniform(-0.7, 0.7, len(values)) * half
        )
        drawn.append(marks.markers(x[k] + shifts * min(1, half / (np.abs(shifts).max() or 1)), values, symbol))
    panel = Panel(x_axis, y_axis, [Series(None, "points", *np.vstack([m.parts[0] for m in drawn]).T, drawn)], s.size)
    means = np.array([values.mean() for values in samples])
    reach = np.array([values.std() / (len(values) ** 0.5 if spread == "se" else 1) for values in samples])
    ends = {"y_low": (means - reach).clip(0), "y_high": (means + reach).clip(max=1)} if spread else {}
    drawn = [marks.segments(x - half, means, x + half, means, pen, "means")]
    drawn += marks.error_bars(x, means, ends, pen, (half / 2, 0))
    panel.series.append(Series(None, "points", x, means, drawn, columns=ends, facts={"role": "summary"}))
    if dice.chance(0.5):
        remarks.significance(dice, s.look, panel, x, np.array([values.max() for values in samples]))
    return panel
