"""Box, violin and strip plots."""

from dataclasses import dataclass, replace

import numpy as np

from training.generator import curves, looks, marks, remarks
from training.generator.kinds.bars import slots
from training.generator.kinds.setting import Setting
from training.generator.spec import WHITE, Axis, Floats, Mark, Panel, Series, Style

FENCE = 1.5  # interquartile ranges beyond which an observation is an outlier


def _observations(s: Setting, groups: int, size: float, axis: Axis, apart: float = 1.2) -> list[Floats]:
    dice, skew = s.dice, s.dice.pick([0.01, 0.01, 0.4, 0.8])
    found = [
        dice.normal(0, apart) + np.expm1(skew * dice.normal(size=max(int(size * dice.uniform(0.8, 1.2)), 4))) / skew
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


@dataclass(frozen=True)
class Manner:
    """How a program draws its boxes. Lengths across are shares of the box's width."""

    median: str  # "line", "dot", "dash", "joint" of two fills; in a violin with no box, three "rules" or one "rule"
    mean: str  # "", "dot" or "line"
    is_solid: bool  # a dark bar with a white median, as seaborn and vioplot draw it in a violin
    is_hollow: bool
    is_pierced: bool  # the whiskers run through the box, or a stem through the rules, as in matplotlib
    pen: Style
    median_pen: Style
    dash: tuple[float, ...]
    cap: float
    notch: float
    dot: Style


def _manner(s: Setting, violin: bool) -> Manner:
    plan, width = s.plan, s.plan.size(0.4, 2.0)
    is_solid = violin and plan.chance(0.4)
    medians = (
        {"line": 5, "dot": 0.6, "rules": 3.5, "rule": 2.5}
        if violin
        else {"line": 12, "dot": 1.2, "dash": 0.4, "joint": 0.8}
    )
    median = plan.pick(["line", "dot"] if is_solid else medians)
    pen = Style(plan.pick({s.look.ink: 6, "#0000ff": 0.5, "#808080": 1}), width)
    colour = WHITE if is_solid else plan.pick({"": 7, "#ff7f0e": 1, "#ff0000": 1, WHITE: 0.5})
    return Manner(
        median,
        "" if median != "line" or is_solid else plan.pick({"": 7, "dot": 2, "line": 0.5}),
        is_solid,
        not (s.look.grey or median == "joint") and plan.chance(0.12 if violin else 0.3),
        plan.chance(0.45 if median.startswith("rule") else 0.06 * (not violin)),
        pen,
        Style(colour, width * plan.pick([1, 1, plan.uniform(1.5, 3)])),
        () if violin else plan.pick({(): 5, (4, 3): 1, (3, 5): 0.5, (1, 2): 0.2}),
        plan.pick({0: 9 if violin else 1.2, 0.5: 2, 1: 1, plan.uniform(0.1, 0.8): 1.5}),
        0.5 * (median == "line" and not violin and plan.chance(0.1)),
        Style(
            s.look.ink, 0.6, fill=plan.pick([None, s.look.ink]), marker=plan.pick("ooosD+x"), size=plan.uniform(2.5, 6)
        ),
    )


def _violin(values: Floats, cut: float) -> tuple[Floats, Floats]:
    """Heights, and its width at each as a share of the greatest."""
    reach = 0.55 * values.std() + 1e-3
    y = np.linspace(max(values.min() - cut * reach, 0), min(values.max() + cut * reach, 1), 40)
    density = np.exp(-(((y[:, None] - values) / reach) ** 2)).sum(axis=1)
    return y, density / density.max()


def _outline(left: Floats, right: Floats, y: Floats) -> list[Floats]:
    return [np.vstack([marks.rows(left, y), marks.rows(right, y)[::-1]])]


def _glyph(
    x: float, half: float, levels: Floats, mean: float, style: Style, manner: Manner, points: float
) -> list[Mark]:
    """One box. `points` is the length of the axis that it stands on."""
    (low, first, median, third, high), pen = levels, replace(manner.pen, colour=style.colour)
    starts, cap = [median] * 2 if manner.is_pierced else [first, third], manner.cap * half
    stems = [marks.segments(x, starts, x, [low, high], replace(pen, dash=manner.dash), "error_bars")]
    stems += [marks.segments(x - cap, [low, high], x + cap, [low, high], pen)] * bool(cap)
    unseen = Style(width=0, fill=None)
    drawn = [marks.rectangles(x - half, first, x + half, third, unseen if manner.notch else style, "boxes")]
    if manner.notch:
        y = np.array([first, median, median, median, third]) + np.array([0, -1, 0, 1, 0]) * (third - first) / 4
        halves = half * (1 - manner.notch * np.eye(5)[2])
        drawn.append(Mark("polygons", None, _outline(x - halves, x + halves, y), style))
    if manner.median == "joint":
        paler = replace(style, fill=looks.blend(style.fill, WHITE, 0.55))
        drawn.append(marks.rectangles(x - half, median, x + half, third, paler, None))
    drawn = drawn + stems if manner.is_pierced else stems + drawn
    if manner.mean == "dot":
        drawn.append(marks.markers(x, mean, manner.dot, None))
    if manner.mean == "line":
        drawn.append(marks.segments(x - half, mean, x + half, mean, replace(pen, dash=(2, 2))))
    is_white = manner.median_pen.colour == WHITE and (manner.is_solid or looks.brightness(style.fill) < 0.7)
    colour = WHITE if is_white else manner.median_pen.colour.replace(WHITE, "") or pen.colour
    stroke = replace(manner.median_pen, colour=colour) if manner.median in ("line", "dash") else unseen
    arm = half * (0.3 if manner.median == "dash" else 1 - manner.notch)
    drawn.append(marks.segments(x - arm, median, x + arm, median, stroke, "medians"))
    if manner.median == "dot":
        dot = Style(WHITE, 0, fill=WHITE) if manner.is_solid else manner.dot
        drawn.append(marks.markers(x, median, replace(dot, size=min(1.7 * half * points, manner.dot.size)), None))
    return drawn


def _rules(left: Floats, right: Floats, levels: Floats, pen: Style, manner: Manner) -> list[Mark]:
    """Lines across a violin, whose sides are given at the five levels."""
    is_lone, middle = manner.median == "rule", (left[2] + right[2]) / 2
    drawn = [marks.segments(left[2], levels[2], right[2], levels[2], pen, "means" if is_lone else "medians")]
    if not is_lone:
        dashed = replace(pen, dash=() if manner.is_pierced or manner.cap else (1.5, 2))
        drawn.append(marks.segments(left[1::2], levels[1::2], right[1::2], levels[1::2], dashed))
        drawn.append(marks.rectangles(left[2], levels[1], right[2], levels[3], Style(width=0), "boxes"))
    if manner.is_pierced:
        drawn.append(marks.segments(middle, levels[2], middle, levels[::4], pen, "error_bars"))
        drawn.append(marks.segments(left[::4], levels[::4], right[::4], levels[::4], pen))
    return drawn


def _boxes(s: Setting, violin: bool) -> Panel:
    plan, dice, turned = s.plan, s.dice, s.plan.chance(0.08)
    count = plan.pick({1: 6, 2: 3, 3: 1.2, 4: 0.3})
    most = min(plan.pick([4, 9, 16]), int(s.size[turned] / ((22 if violin else 11) * count)))
    x_axis = s.categories(plan.whole(2, max(most, 2)), turned)
    y_axis, groups, length = s.numbers(not turned, log=0.08), len(x_axis.ticks), s.size[turned]
    (middles, half), own_colours = slots(s, x_axis, count), count == 1 and plan.chance(0.5)
    half *= 1 if violin else plan.pick([1, 1, plan.uniform(0.35, 1)])
    names, styles, manner = (
        s.names(count),
        looks.fills(plan, s.look, groups if own_colours else count),
        _manner(s, violin),
    )
    jittered, fenced, is_joined, cut = plan.chance(0.25), plan.chance(0.8), plan.chance(0.06), plan.pick([0, 1.5])
    ties = plan.pick({0: 5, 0.3: 1})  # the share of a group that may lie at its least value, as counts of zero do
    apart = plan.pick({1.2: 3, 5: 1})  # groups that lie far apart have flat boxes
    samples = _observations(s, middles.size, plan.size(6, 50) if jittered else plan.size(8, 160), y_axis, apart)
    samples = [np.maximum(values, np.quantile(values, ties * dice.uniform(0, 2))) for values in samples]
    if not violin and plan.chance(0.15):  # scores and counts, whose quartiles often coincide
        grain = np.ptp(np.concatenate(samples)) / dice.uniform(4, 12)
        samples = [(np.rint(values / grain) * grain).clip(0.01, 0.99) for values in samples]
    panel, points = Panel(x_axis, y_axis, [], s.size, {"violin" if violin else "box"}), []
    inner = min(0.3 * half, plan.uniform(*(1.5, 3.5) if manner.is_solid else (2.5, 9)) / length) if violin else half
    is_filled = plan.chance(0.3) and not manner.is_hollow
    is_bare = not (violin or manner.is_hollow) and plan.chance(0.08)
    dot = replace(manner.dot, marker=plan.pick("oooD+x"), size=plan.uniform(2, 6))
    is_ruled = manner.median.startswith("rule")
    is_stemmed, is_split = is_ruled and manner.is_pierced, violin and count == 2 and plan.chance(0.5)
    is_split &= not is_stemmed
    fenced, cut = fenced and not is_stemmed, cut * (not is_stemmed)
    is_tinted, jitter = jittered and plan.chance(0.4), plan.pick([0.6, 0.6, 0.25, 0])
    for i, x in enumerate(middles):
        own, drawn, loose = samples[i * groups : (i + 1) * groups], [], []
        table = np.array([_summary(values, fenced) for values in own])
        for k, (levels, values) in enumerate(zip(table, own, strict=True)):
            style = styles[k if own_colours else i]
            fill = looks.blend(style.fill, WHITE, 0.4 * (looks.brightness(style.fill) < 0.3))
            is_outlined = manner.is_hollow and looks.brightness(style.fill) < 0.8
            colour = style.fill if is_outlined else manner.pen.colour
            style = replace(
                style, colour=colour, width=manner.pen.width * (not is_bare), fill=WHITE if manner.is_hollow else fill
            )
            place = middles[:, k].mean() + (2 * i - 1) * 1.2 * inner if is_split else x[k]
            if violin:
                y, widths = _violin(values, cut)
                axis, reaches = (middles[:, k].mean(), 2 * np.eye(2)[i]) if is_split else (x[k], (1, 1))
                sides = axis - reaches[0] * half * widths, axis + reaches[1] * half * widths
                pen = replace(manner.pen, colour=fill if is_stemmed and not s.look.grey else colour)
                body = replace(style, width=0, fill=fill, opacity=0.3) if is_stemmed else style
                drawn.append(Mark("polygons", "violins", _outline(*sides, y), body))
                style = replace(style, fill=colour if manner.is_solid else fill if is_filled else WHITE, hatch="")
            if is_ruled:
                ends = (np.interp(levels, y, side) for side in sides)
                drawn += _rules(
                    *(np.full((5, 2), x[k]) + [-half / 2, half / 2]).T if is_stemmed else ends, levels, pen, manner
                )
            else:
                drawn += _glyph(place, inner, levels, values.mean(), style, manner, length)
            values = values if jittered else values[((values < levels[0]) | (values > levels[4])) & (not violin)]
            loose.append(marks.rows(x[k] + jittered * half * dice.uniform(-jitter, jitter, len(values)), values))
        drawn += [marks.line(x, table[:, 2], manner.pen, None)] * is_joined
        columns = dict(zip(("y_q1", "y_q3", "y_low", "y_high"), table.T[[1, 3, 0, 4]], strict=True))
        columns = dict(list(columns.items())[2 * (manner.median == "rule") : 2 if is_ruled and not is_stemmed else 4])
        kind = "points" if manner.median == "rule" else "boxes"
        panel.series.append(Series(None if own_colours else names[i], kind, x, table[:, 2], drawn, columns=columns))
        if len(dots := np.vstack(loose)):
            facts, tint = {} if jittered else {"role": "outliers"}, looks.blend(fill, s.look.ink, 0.4)
            look = replace(dot, colour=tint, fill=tint) if is_tinted else dot
            points.append(Series(None, "points", *dots.T, [marks.markers(*dots.T, look)], facts=facts))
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
    pen = Style(plan.pick({s.look.ink: 6, "#808080": 1, "#d62728": 0.7}), plan.uniform(0.6, 1.8))
    arm, cap = half * plan.uniform(0.5, 1.1), plan.pick({0.5: 5, 1: 0.6, 0: 0.6})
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
    is_dot = spread and plan.chance(0.25)
    drawn = [marks.segments(x - arm, means, x + arm, means, Style(width=0) if is_dot else pen, "means")]
    if is_dot:
        dot = Style(pen.colour, 0, fill=pen.colour, marker=plan.pick("oooDs"), size=symbol.size * plan.uniform(1.3, 2))
        drawn.append(marks.markers(x, means, dot, None))
        cap = plan.pick([0, 0, 0.3])
    drawn += marks.error_bars(x, means, ends, pen, (cap * arm, 0))
    panel.series.append(Series(None, "points", x, means, drawn, columns=ends, facts={"role": "summary"}))
    if dice.chance(0.5):
        remarks.significance(dice, s.look, panel, x, np.array([values.max() for values in samples]))
    return panel
