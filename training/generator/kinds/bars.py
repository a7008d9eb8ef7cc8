"""Bars and histograms."""

from dataclasses import replace

import numpy as np

from training.generator import curves, lettering, looks, marks, remarks, scales, wording
from training.generator.kinds.setting import Setting
from training.generator.spec import TICK_SIZE, WHITE, Axis, Floats, Label, Panel, Series, Style


def slots(s: Setting, axis: Axis, count: int) -> tuple[Floats, float]:
    """The middles of `count` marks side by side in each category, a row a series, and half a mark's width."""
    pitch = 1 / (axis.range[1] - axis.range[0])
    each = pitch * s.plan.uniform(0.4 if count == 1 else 0.62, 0.9) / count
    share = s.plan.pick({1.0: 2, s.plan.uniform(0.75, 0.92): 1})
    if s.look.plain:  # a spreadsheet sets the gap in whole percent of a bar
        each, share = pitch / (count + s.plan.pick([0.5, 1, 1, 1.5, 2.19])), 1.0
    middles = axis.places + each * (np.arange(count)[:, None] - (count - 1) / 2)
    return middles, each / 2 * share


def _print_values(s: Setting, panel: Panel, room: float, turned: bool, within: bool) -> None:
    """Write each bar's value on it, if that fits into `room` points."""
    size, length = s.plan.uniform(7, 10), s.size[not turned]
    for index, series in enumerate(panel.series):
        base = panel.y.value(series.base) if series.base is not None else 0
        texts = [remarks.printed(panel.y, value) for value in panel.y.value(series.y) - base]
        extent = lettering.width(s.look, texts, size), size
        if panel.y.multiplier or extent[turned] > 1.15 * room:
            return
        for k, text in enumerate(texts):
            label = Label(text, (series.x[k], 0), "value_label", size=size, series=index)
            if not within:
                top = series.columns.get("y_high", series.y)[k]
                panel.labels.append(replace(label, at=(series.x[k], top + 2 / length), anchor=(0.5, 0)))
            elif (series.y[k] - series.base[k]) * length > extent[not turned] + 2:
                colour = WHITE if looks.brightness(series.marks[0].style.fill) < 0.45 else "#000000"
                middle = (series.y[k] + series.base[k]) / 2
                panel.labels.append(replace(label, at=(series.x[k], middle), colour=colour))
    panel.tags.add("printed-values")


def _bars(s: Setting, turned: bool, is_bulky: bool = False) -> Panel:
    plan, dice = s.plan, s.dice
    count = plan.pick({1: 6, 2: 6, 3: 4, 4: 2.5, 5: 1, 6: 0.6, 8: 0.2})
    groups = plan.whole(
        2, min(plan.pick([3, 4, 6] if is_bulky else [8, 12, 26]), int(s.size[turned] / (plan.pick([7, 7, 4]) * count)))
    )
    x_axis, y_axis = (
        s.categories(groups, turned),
        s.numbers(not turned, log=0.05, from_zero=s.look.plain or plan.chance(0.75)),
    )
    groups, (middles, half) = len(x_axis.ticks), slots(s, x_axis, count)
    own_colours = count == 1 and not s.look.plain and plan.chance(0.45)
    names, styles = s.names(count), looks.fills(plan, s.look, groups if own_colours else count)
    sides = plan.pick({(): 5, ("y_high",): 3, ("y_low", "y_high"): 2.5})
    stem = Style(plan.pick([s.look.ink, s.look.ink, "#424242"]), plan.uniform(0.6, 1.5))
    cap = plan.pick([0, half * 0.5, half * 0.5, min(3 / s.size[turned], half * 0.8)])
    printed = plan.chance(0.2)
    zero = float(np.clip(y_axis.place(0), 0, 1)) if y_axis.scale == "linear" else 0.0
    heights = dice.uniform(0.6 if is_bulky else 0.15, 1, groups) * dice.uniform(0.6, 1, (count, 1))
    heights = heights * np.exp(dice.normal(0, dice.pick([dice.size(0.04, 0.5)] * 3 + [1.3]), heights.shape))
    reach = heights * dice.size(0.03, 0.4) * dice.uniform(0.4, 1.5, heights.shape) * bool(sides)
    signs = np.where(dice.random(heights.shape) < (zero if zero > 0.15 else 0), -1, 1)
    room = np.where(signs > 0, dice.uniform(0.75, 0.95) * (1 - zero), 0.9 * zero) / (heights + reach).max()
    tops, reach = zero + signs * heights * room, reach * room
    panel = Panel(x_axis, y_axis, [], s.size, {"bars"})
    for i, (x, y) in enumerate(zip(middles, tops, strict=True)):
        parts = [(slice(k, k + 1), styles[k]) for k in range(groups)] if own_colours else [(slice(None), styles[i])]
        drawn = [marks.rectangles(x[k] - half, zero, x[k] + half, y[k], style, "bars") for k, style in parts]
        ends = {"y_low": (y - reach[i]).clip(0), "y_high": (y + reach[i]).clip(max=1)} if sides else {}
        if len(sides) == 1:  # away from the base line
            ends = {name: np.where((signs[i] > 0) == (name == "y_high"), end, np.nan) for name, end in ends.items()}
            ends = {name: end for name, end in ends.items() if not np.isnan(end).all()}
        drawn += marks.error_bars(x, y, ends, stem, (cap, 0))
        panel.series.append(Series(None if own_colours else names[i], "bars", x, y, drawn, columns=ends))
    if own_colours and plan.chance(0.15):
        series = panel.series[0]
        panel.keys = [replace(series, name=name, marks=[series.marks[k]]) for k, name in enumerate(x_axis.texts)]
    if printed and not s.look.plain and (signs > 0).all() and y_axis.scale == "linear":
        _print_values(s, panel, 2 * half * s.size[turned], turned, within=False)
    elif sides and not (turned or s.look.plain) and dice.chance(0.5):
        remarks.significance(dice, s.look, panel, middles.ravel(), np.maximum(tops + reach, zero))
    if zero > 0:
        panel.annotations.append(("reference", [marks.line([0, 1], zero, Style(s.look.ink, 0.7))]))
    if turned:
        panel.turn()
    return panel


def bars(s: Setting) -> Panel:
    return _bars(s, False)


def bulky(s: Setting) -> Panel:
    """With no line beneath them, a few tall groups look like as many plot areas."""
    return _bars(s, False, is_bulky=True)


def horizontal(s: Setting) -> Panel:
    return _bars(s, True)


def stacked(s: Setting) -> Panel:
    plan, dice, turned = s.plan, s.dice, s.plan.chance(0.25)
    count, whole = plan.whole(2, 6), plan.chance(0.4)
    x_axis, y_axis = s.categories(int(plan.size(2, 28)), turned), s.numbers(not turned, from_zero=True)
    if whole:
        y_axis = replace(scales.stepped(plan, s.look, 0, 5, plan.pick([20, 0.2]), True), label=y_axis.label)
    ((x,), half), names, styles = slots(s, x_axis, 1), s.names(count), looks.fills(plan, s.look, count)
    printed = not s.look.plain and plan.chance(0.25)
    shares = 0.02 + dice.gamma(dice.pick([3, 3, 1]), size=(count, len(x))) * dice.uniform(0.3, 1, (count, 1))
    edges = np.vstack([np.zeros(len(x)), shares.cumsum(axis=0)])
    edges *= y_axis.places[-1] / edges[-1] if whole else dice.uniform(0.75, 0.95) / edges.max()
    panel = Panel(x_axis, y_axis, [], s.size, {"bars", "stacked"})
    for name, style, base, top in zip(names, styles, edges, edges[1:], strict=False):
        drawn = marks.rectangles(x - half, base, x + half, top, style, "bars")
        panel.series.append(Series(name, "bars", x, top, [drawn], base))
    if printed:
        _print_values(s, panel, 2 * half * s.size[turned], turned, within=True)
    if turned:
        panel.turn()
    return panel


def histogram(s: Setting) -> Panel:
    plan, dice, count = s.plan, s.dice, s.plan.pick({1: 5, 2: 3, 3: 1.2, 4: 0.3})
    x_axis = s.labelled(s.numbers(False), wording.QUANTITIES, 0.9)
    y_axis = replace(s.numbers(True, from_zero=True), label=plan.pick(["Count", "Frequency", "Density", None]))
    names, hues = s.names(count), looks.colours(plan, s.look, count)
    edges = np.linspace(*x_axis.span, int(plan.size(8, min(60, s.size[0] / (0.4 * TICK_SIZE)))) + 1)
    opacity = plan.uniform(0.35, 0.7) if count > 1 else plan.pick([1, 1, 0.75])
    edge, width = plan.pick([s.look.ink, s.look.ground]), plan.pick([0, plan.uniform(0.4, 1)])
    half, smoothed = (edges[1] - edges[0]) / 2, plan.chance(0.2)
    gap = plan.pick({1.0: 6, 0.85: 1})
    x, fine, peak = edges[:-1] + half, np.linspace(edges[0], edges[-1], 120), dice.uniform(0.8, 0.95)
    panel = Panel(x_axis, y_axis, [], s.size, {"bars", "histogram"} | ({"overlapping"} if count > 1 else set()))
    has_own_bins, is_outlined = count > 1 and plan.chance(0.35), plan.chance(0.15)
    is_stacked, base = count > 1 and not (has_own_bins or smoothed) and plan.chance(0.3), np.zeros(len(x))
    for i, (name, hue) in enumerate(zip(names, hues, strict=True)):
        if i and has_own_bins:  # as where each sample's range is cut into as many
            edges = np.linspace(
                *curves.fitted(np.r_[0, dice.uniform((0, 0.7), (0.3, 1)), 1], x_axis.span)[1:3], len(edges)
            )
            x, half = (edges[1:] + edges[:-1]) / 2, (edges[1] - edges[0]) / 2
        middle, spread, skew = dice.uniform(0.1, 0.75), dice.uniform(0.08, 0.25), dice.pick([1, 1, 2.5])
        shape = np.exp(-(((fine - middle) / spread / np.where(fine > middle, skew, 1)) ** 2))
        shape = shape + dice.pick([0, 0, 0.5]) * np.exp(-(((fine - dice.random()) / 0.1) ** 2))
        size = dice.size(10, 400)
        shape = np.exp(-fine / spread) if dice.chance(0.12) else shape
        counts = dice.poisson(np.interp(x, fine, shape) * size) + (np.arange(len(x)) == np.abs(x - middle).argmin())
        scale = peak * (dice.uniform(0.4, 1) if i else 1) / counts.max()
        at, y, foot = x[counts > 0], counts[counts > 0] * scale / (count if is_stacked else 1), base[counts > 0]
        fill = looks.blend(hue, WHITE, 0.5) if s.look.grey and width else hue
        style = Style(edge, width, fill=fill, opacity=1 if is_stacked else opacity)
        if is_outlined and not s.look.grey:
            style = Style(hue, max(width, 0.8), fill=None if count > 1 else WHITE)
        drawn = marks.rectangles(at - half * gap, foot, at + half * gap, foot + y, style, "bars")
        facts = {"width": [float(np.diff(x_axis.value(edges[:2]))[0])] * len(at)}
        panel.series.append(Series(name, "bars", at, foot + y, [drawn], foot if is_stacked else None, facts=facts))
        base[counts > 0] += y * is_stacked
        if smoothed:
            curve = curves.fitted(shape, (0.002, y.max() * 0.9))
            drawn = marks.line(fine, curve, Style(looks.blend(hue, s.look.ink, 0.25), s.look.line_width))
            panel.series.append(Series(None, "line", fine, curve, [drawn], facts={"optional": True, "role": "fit"}))
    return panel
