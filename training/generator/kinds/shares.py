"""Area charts, heat maps, pies and radar charts."""

from dataclasses import replace

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_hex

from training.generator import curves, lettering, looks, marks, remarks, scales, wording
from training.generator.kinds.setting import Setting
from training.generator.spec import BLACK, TICK_SIZE, WHITE, Axis, Floats, Label, Mark, Panel, Series, Style

BAR_STEPS = 48  # shades in a colour bar


def area(s: Setting) -> Panel:
    plan, dice, count = s.plan, s.dice, s.count(7)
    x_axis, y_axis = s.numbers(False, dates=0.25), s.numbers(True, from_zero=True)
    names, styles, t = s.names(count), looks.fills(plan, s.look, count), np.linspace(0, 1, int(plan.size(6, 100)))
    whole, opacity = count > 1 and plan.chance(0.25), plan.pick([1, 1, 0.75])
    layers = (0.1 + curves.family(dice, t, count, dice.pick([0, 0.03]))).clip(0.03) * dice.uniform(0.4, 1, (count, 1))
    edges, x = np.vstack([0 * t, layers.cumsum(axis=0)]), curves.fitted(t, x_axis.span)
    edges *= y_axis.places[-1] / edges[-1] if whole else dice.uniform(0.8, 0.95) / edges.max()
    series = [
        Series(name, "area", x, top, [marks.band(x, base, top, replace(style, opacity=opacity), "area")], base)
        for name, style, base, top in zip(names, styles, edges, edges[1:], strict=False)
    ]
    return Panel(x_axis, y_axis, series, s.size, {"stacked"})


def densities(s: Setting) -> Panel:
    """See-through areas that all stand on the baseline."""
    plan, dice, count = s.plan, s.dice, s.count(4)
    x_axis, y_axis = s.numbers(False), s.numbers(True, from_zero=True)
    t, opacity, rim = np.linspace(0, 1, 120), plan.uniform(0.2, 0.6), plan.pick(["own", "own", "ink", "none"])
    middles, spreads = dice.uniform(0.2, 0.8, (count, 2, 1)), dice.uniform(0.05, 0.2, (count, 2, 1))
    tops = (np.exp(-(((t - middles) / spreads) ** 2)) / spreads * [[1], [dice.pick([0, 0.5])]]).sum(axis=1)
    x, tops, series = curves.fitted(t, x_axis.span), tops * dice.uniform(0.8, 0.96) / tops.max(), []
    for name, colour, top in zip(s.names(count), looks.colours(plan, s.look, count), tops, strict=True):
        drawn = [marks.band(x, 0, top, Style(width=0, fill=colour, opacity=opacity), "area")]
        pen = Style(colour if rim == "own" else s.look.ink, min(s.look.line_width, 1.5))
        series.append(Series(name, "area", x, top, drawn + [marks.line(x, top, pen, None)] * (rim != "none")))
    return Panel(x_axis, y_axis, series, s.size, {"overlapping"})


def _written_on(fill: str) -> str:
    return WHITE if looks.brightness(fill) < 0.5 else BLACK


def heat_map(s: Setting) -> Panel:
    plan, dice, look = s.plan, s.dice, replace(s.look, round_ends=True)
    cell = plan.uniform(2.2, 4) * TICK_SIZE * np.array([1, plan.pick([1, 0.65])])
    columns, count = plan.whole(3, 10), plan.whole(3, 9)
    size, names = (round(columns * cell[0]), round(count * cell[1])), s.names(count)
    x_axis = scales.categories(plan, look, s.names(columns), size[0])
    y_axis = s.labelled(scales.linear(plan, replace(look, plain=True), size[1], True), wording.QUANTITIES, 0.4)
    ramp = colormaps["Greys" if look.grey else plan.pick([*looks.RAMPS, "RdBu_r", "YlGnBu"])]
    printed, gap = plan.chance(0.5), plan.pick([0, 0, 1])
    shades = curves.fitted(dice.normal(size=(count, columns)) + dice.normal(size=(count, 1)), (0.02, 0.98))
    row_axis = scales.categories(plan, look, names[::-1], None)
    panel, half = Panel(x_axis, y_axis, [], size, rows=row_axis), (0.5 / columns, 0.5 / count)
    for i, (name, y) in enumerate(zip(names, row_axis.places[::-1], strict=True)):
        panel.series.append(series := Series(name, "cells", x_axis.places, shades[i], [], listed=False))
        for x, shade in zip(x_axis.places, shades[i], strict=True):
            fill = to_hex(ramp(shade))
            style = Style(WHITE if gap else fill, gap or 0.3, fill=fill)
            series.marks.append(marks.rectangles(x - half[0], y - half[1], x + half[0], y + half[1], style, "cells"))
            if printed:
                text = remarks.printed(y_axis, float(y_axis.value(shade)))
                type_size = min(9, 0.9 * cell[0] / lettering.width(look, [text], 1))
                panel.labels.append(
                    Label(text, (x, y), "value_label", size=type_size, colour=_written_on(fill), series=i)
                )
    left, right = 1 + 10 / size[0], 1 + plan.uniform(17, 24) / size[0]
    bar = [
        marks.rectangles(left, k / BAR_STEPS, right, 1, Style(width=0, fill=to_hex(ramp((k + 0.5) / BAR_STEPS))), None)
        for k in range(BAR_STEPS)
    ]
    bar.append(marks.rectangles(left, 0, right, 1, Style(look.ink, plan.pick([0, 0.6])), "boxes"))
    bar.append(marks.segments(right, y_axis.places, right + 3 / size[0], y_axis.places, Style(look.ink, 0.6)))
    panel.annotations.append(("colour_bar", bar))
    panel.labels += [Label(text, (right + 5 / size[0], at), "tick", (0, 0.5), axis="y") for at, text in y_axis.ticks]
    if y_axis.label:
        panel.labels.append(Label(y_axis.label, (left, 1 + 8 / size[1]), "axis_label", (0, 0), axis="y"))
    panel.tags |= {"printed-values"} if printed else set()
    return panel


def _polar(turn: Floats | float, radius: Floats | float) -> Floats:
    """Clockwise from the top, in whole turns; a radius of 1 touches the plot area's sides."""
    angle = 2 * np.pi * np.asarray(turn)
    return 0.5 + marks.rows(radius * np.sin(angle), radius * np.cos(angle)) / 2


def _rim_label(text: str, turn: float, role: str) -> Label:
    (at,) = _polar(turn, 1.08)
    anchor = 0.5 - np.sign(np.round((at - 0.5) * 4)) / 2
    return Label(text, tuple(at), role, tuple(anchor), axis="x")


def _round_panel(s: Setting, names: list[str], y_axis: Axis) -> Panel:
    side = round(np.clip(s.size[1], 120, 240))
    x_axis = replace(scales.categories(s.plan, s.look, names, None), shown=False)
    return Panel(x_axis, replace(y_axis, shown=False), [], (side, side))


def _pie(s: Setting, hole: float) -> Panel:
    plan, count = s.plan, s.plan.whole(2, 8)
    names, styles = s.names(count), looks.fills(plan, s.look, count)
    panel, shares = _round_panel(s, names, Axis(range=(0, 100))), s.dice.dirichlet([2] * count) + 0.05
    shares = (np.sort(shares)[::-1] if plan.chance(0.5) else shares) / shares.sum()
    turns = plan.pick([0, 0, 0.25]) + plan.pick([1, 1, -1]) * np.r_[0, shares.cumsum()]
    keyed, decimals = plan.chance(0.5), plan.pick([None, 0, 1, 1])
    series = Series(None, "slices", panel.x.places, shares, [])
    for name, style, share, start, end in zip(names, styles, shares, turns, turns[1:], strict=False):
        arc, middle = np.linspace(start, end, int(share * 150) + 3), (start + end) / 2
        outline = np.vstack([_polar(arc, 1), _polar(arc[::-1] if hole else 0, hole)])
        series.marks.append(mark := Mark("polygons", "slices", [outline], style))
        if keyed:
            panel.keys.append(replace(series, name=name, marks=[mark]))
        else:
            panel.labels.append(_rim_label(name, middle, "tick"))
        if decimals is not None:
            at, colour = tuple(_polar(middle, max((1 + hole) / 2, 0.7))[0]), _written_on(style.fill)
            panel.labels.append(Label(f"{share:.{decimals}%}", at, "value_label", size=8.5, colour=colour, series=0))
    panel.series.append(series)
    panel.tags.add("pie")
    return panel


def pie(s: Setting) -> Panel:
    return _pie(s, 0)


def doughnut(s: Setting) -> Panel:
    return _pie(s, s.plan.uniform(0.4, 0.65))


def radar(s: Setting) -> Panel:
    plan, look, count, spokes = s.plan, s.look, s.count(4), s.plan.whole(5, 9)
    y_axis = scales.stepped(
        plan, replace(look, round_ends=True), 0, plan.whole(4, 5), plan.pick([0.2, 1, 20, 25]), True
    )
    panel, turns = _round_panel(s, s.names(spokes), y_axis), np.arange(spokes + 1) / spokes
    marked, filled = plan.chance(0.5), plan.chance(0.5)
    ring = plan.pick([turns, np.linspace(0, 1, 90)])
    grid = [_polar(ring, at) for at in y_axis.places[1:]] + [_polar(turn, np.arange(2)) for turn in turns[1:]]
    panel.annotations.append(("grid", [Mark("lines", "grid", grid, Style("#c0c0c0", 0.6))]))
    panel.labels += [_rim_label(text, turn, "tick") for (_, text), turn in zip(panel.x.ticks, turns, strict=False)]
    panel.labels += [Label(text, (0.49, (1 + at) / 2), "tick", (1, 0.5), 8, axis="y") for at, text in y_axis.ticks[1:]]
    for name, (pen, symbol) in zip(s.names(count), looks.pens(plan, look, count, marked, True), strict=True):
        y = s.dice.uniform(0.25, 0.97, spokes)
        corners = _polar(turns, np.r_[y, y[0]])
        drawn = [Mark("polygons", None, [corners], Style(width=0, fill=pen.colour, opacity=0.2))] * filled
        drawn += [marks.line(*corners.T, pen), *[marks.markers(*corners[:-1].T, symbol)] * marked]
        panel.series.append(Series(name, "line", panel.x.places, y, drawn))
    return panel
