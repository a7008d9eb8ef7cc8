"""Lines, markers and clouds of points."""

from dataclasses import replace

import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.ndimage import gaussian_filter1d

from training.generator import curves, looks, marks
from training.generator.kinds.setting import Setting
from training.generator.spec import Floats, Panel, Series, Style

FIT = {"optional": True, "role": "fit"}


def band_style(s: Setting) -> Style:
    outline = s.plan.pick({0: 3, 0.8: 1})
    return Style(width=outline, opacity=s.plan.size(0.08, 0.45))


def add_band(s: Setting, series: Series, low: Floats, high: Floats, style: Style, colour: str) -> None:
    series.columns |= {"y_low": low, "y_high": high}
    rims = [marks.line(series.x, rim, Style(colour, *s.look.band_rim), None) for rim in (low, high) if s.look.band_rim]
    fill = marks.band(series.x, low, high, replace(style, colour=colour, fill=colour))
    series.marks[:0] = fill, *(rim for rim in rims if rim.parts)


def _with_spread(s: Setting, rows: Floats, span: tuple[float, float], size: float) -> tuple[Floats, Floats, Floats]:
    """The rows with their low and high ends, together filling the span."""
    count, length = rows.shape
    half = size * np.exp(0.3 * curves.wander(s.dice, count, length, length * s.dice.pick([0, 0.03, 0.2])))
    half = half * s.dice.uniform(0.6, 1.4, (count, 1)) * s.dice.pick([1, 0.3 + rows.clip(0)])
    lopsided = s.dice.pick({1.0: 4, s.dice.uniform(0.5, 1.6): 1})
    middle, low, high = curves.fitted(np.array([rows, rows - half * lopsided, rows + half]), span)
    return middle, low, high


def _curves(s: Setting, noise: float, banded: bool, stepped: bool = False) -> Panel:
    count, dice = s.count(7 if banded else 3 if stepped else 12), s.dice
    x_axis, y_axis = s.numbers(False, log=0.1, dates=0.05), s.numbers(True, log=0.17)
    names, pens, band = s.names(count), looks.pens(s.plan, s.look, count, False, True), band_style(s)
    length = (
        int(s.plan.size(4, 40)) if stepped else int(s.plan.size(40, 500)) if noise else s.plan.pick([8, 15, 200, 200])
    )
    unnamed = count > 2 and not (banded or noise) and s.plan.chance(0.12)  # a family in one style
    faint = noise > 0 and not banded and not s.look.plain and s.plan.chance(0.15)  # raw traces behind smoothed ones
    sparse = length > 100 and not (unnamed or s.look.plain) and s.plan.chance(0.2)  # a marker now and then
    t = np.linspace(0, 1, length)
    rows, span = curves.family(dice, t, count, noise), s.filled(y_axis)
    for i in range(1, count, 2):  # a colour's dashed line often keeps close to its solid one
        if pens[i][0].colour == pens[i - 1][0].colour and s.plan.chance(0.6):
            rows[i] = rows[i - 1] + dice.size(0.02, 0.15) * (dice.normal(0, 0.3) + t)
    if not (banded or sparse or s.look.plain) and dice.chance(0.1):
        span = span[0], dice.uniform(1.05, 1.4)
    rows, low, high = _with_spread(s, rows, span, dice.size(0.02, 0.15) * banded)
    panel = Panel(x_axis, y_axis, [], s.size, {"noisy"} if noise else set())
    ragged, symbols = dice.chance(0.2), looks.pens(s.plan, s.look, count, True, True)
    stride, is_staggered = length // s.plan.whole(4, 22), s.plan.chance(0.3)
    for i, (pen, _) in enumerate(pens):
        end = dice.whole(max(length // 2, 3), length) if ragged and i else length
        x, y = curves.fitted(t, x_axis.span)[:end], rows[i, :end]
        pen = pens[0][0] if unnamed else replace(pen, width=pen.width * 0.75) if noise > 0.02 else pen
        if stepped:
            x, y = marks.steps(np.sort(np.r_[x[0], dice.uniform(x[0], x[-1], end - 2), x[-1]]), y)
        if faint:
            raw = marks.line(x, y, replace(pen, opacity=0.25, dash=()))
            panel.series.append(Series(None, "line", x, y, [raw], facts={"optional": True}))
            y = gaussian_filter1d(y, 4, mode="nearest")
        series = Series(None if unnamed else names[i], "line", x, y, [marks.line(x, y, pen)])
        if banded:
            add_band(s, series, low[i, :end], high[i, :end], band, pen.colour)
        if sparse:
            every = slice(dice.whole(0, stride - 1) * is_staggered, None, stride)
            symbol = replace(symbols[i][1], colour=pen.colour, fill=symbols[i][1].fill and pen.colour)
            series.kind, series.x, series.y = "points", x[every], y[every]
            series.columns = {name: column[every] for name, column in series.columns.items()}
            series.marks.append(marks.markers(series.x, series.y, symbol))
        panel.series.append(series)
    panel.series = [series for series in panel.series if all(mark.parts for mark in series.marks)]
    return panel


def lines(s: Setting) -> Panel:
    return _curves(s, 0, False)


def noisy(s: Setting) -> Panel:
    return _curves(s, s.plan.size(0.004, 0.07), False)


def bands(s: Setting) -> Panel:
    return _curves(s, s.plan.pick([0, s.plan.size(0.004, 0.03)]), True)


def steps(s: Setting) -> Panel:
    return _curves(s, 0, False, stepped=True)


def loops(s: Setting) -> Panel:
    count, x_axis, y_axis = s.count(4), s.numbers(False), s.numbers(True)
    names, pens = s.names(count), looks.pens(s.plan, s.look, count, False, True)
    xs, ys = curves.loops(s.dice, count)
    xs, ys = curves.fitted(xs, s.filled(x_axis)), curves.fitted(ys, s.filled(y_axis))
    series = [Series(names[i], "line", xs[i], ys[i], [marks.line(xs[i], ys[i], pens[i][0])]) for i in range(count)]
    return Panel(x_axis, y_axis, series, s.size, {"loops"})


def _marked(s: Setting, barred: bool) -> Panel:
    plan, dice, count = s.plan, s.dice, s.count(6 if barred else 10)
    y_axis = s.numbers(True, log=0.15)
    x_axis = s.categories(plan.whole(3, 9)) if plan.chance(0.18) else s.numbers(False, log=0.15, dates=0.03)
    spacing = plan.pick({"ticks": 3, "even": 4, "doubling": 1, "uneven": 1, "dense": 0.3 if barred else 2.5})
    if x_axis.scale == "category" or (spacing == "ticks" and len(x_axis.ticks) > 3):
        x = x_axis.places
    else:
        length = plan.whole(25, 70) if spacing == "dense" else plan.whole(4, 16)
        gaps = {"doubling": 1.7 ** np.arange(min(length, 7)), "uneven": plan.uniform(0.3, 2, length)}
        x = curves.fitted(np.cumsum(gaps.get(spacing, np.ones(length))), x_axis.span)
    numeric = x_axis.scale != "category" and not s.look.plain
    join = plan.pick({"straight": 8, "none": 1.5, "smooth": 0.8 * numeric, "fit": 1.2 * numeric})
    names, pens = s.names(count), looks.pens(plan, s.look, count, True, join != "none")
    symbols = not barred or join != "straight" or s.look.plain or plan.chance(0.8)
    if not symbols:
        pens = looks.pens(plan, s.look, count, False, True)
    if spacing == "dense" and plan.chance(0.5):  # dots that hardly stand out from their line
        pens = [(pen, replace(symbol, size=max(symbol.size / 2, 1.5 * pen.width + 1))) for pen, symbol in pens]
    banded, band = not (barred or s.look.plain) and join == "straight" and plan.chance(0.25), band_style(s)
    sides = plan.pick({("y_low", "y_high"): 7, ("y_high",): 1.5, "away": 0.8, "both ways": 0.8 * numeric})
    if is_crosses := barred and numeric and plan.chance(0.1):  # error bars both ways, with no marker between them
        join, sides, symbols = "none", "both ways", True
    cap, black = plan.pick([0, plan.uniform(1.5, 4), plan.uniform(2, 4)]), plan.chance(0.25)
    stem, on_top = plan.pick([s.look.line_width, plan.uniform(0.5, 1.2)]), plan.chance(0.25)
    dodge = plan.pick({0: 5, min(5 / s.size[0], 0.3 * np.diff(x).min() / count): 1}) * (barred and not s.look.plain)
    t = curves.fitted(x, (0, 1))
    fine = np.union1d(t, np.linspace(0, 1, 120)) if join == "fit" else t
    model = curves.family(dice, fine, count)
    rows = model[:, np.searchsorted(fine, t)] + dice.normal(0, dice.size(0.004, 0.06), (count, len(t)))
    if count > 1 and dice.chance(0.12):  # two agree, all along or where they meet
        gap = dice.pick([dice.normal(0, 0.004, len(t)), dice.normal(0, 0.6) * (t - dice.random()) ** 2])
        first, second = dice.permutation(count)[:2]
        rows[first] = rows[second] + gap
    if dice.chance(0.2):  # all begin at one baseline value
        rows[:, 0] = rows[:, 0].mean()
    if dice.chance(0.15):  # they reach a floor or a ceiling, where they cover each other
        rows = rows.clip(*np.quantile(rows, dice.pick([(0.3, 1), (0, 0.7), (0.15, 0.85)])))
    middle, low, high = _with_spread(s, rows, s.filled(y_axis), dice.size(0.025, 0.14) * (barred or banded))
    panel = Panel(x_axis, y_axis, [], s.size)
    for i, (pen, symbol) in enumerate(pens):
        at, y = (x + dodge * (i - (count - 1) / 2)).clip(0, 1), middle[i]
        series = Series(names[i], "points" if symbols else "line", at, y, [])
        if join == "fit":
            curve = np.polyval(np.polyfit(rows.ravel(), middle.ravel(), 1), model[i])
            along = curves.fitted(fine, (at[0], at[-1]))
            if (fit := marks.line(along, curve, pen)).parts:
                panel.series.append(Series(None, "line", along, curve, [fit], facts=FIT))
        elif join != "none":
            along = np.union1d(at, np.linspace(at[0], at[-1], 120)) if join == "smooth" else at
            series.marks.append(marks.line(along, PchipInterpolator(at, y)(along), pen))
        if is_crosses:
            symbol = Style(pen.colour, 0, fill=pen.colour, marker="o", size=stem)
        if symbols:
            series.marks.append(marks.markers(at, y, symbol))
        if banded:
            add_band(s, series, low[i], high[i], band, pen.colour)
        if barred:
            ends = {"y_low": low[i], "y_high": high[i]}
            if sides == "both ways":
                reach = dice.uniform(0.3, 1, len(at)) * dice.size(0.04, 0.12)
                ends |= {"x_low": (at - reach).clip(0), "x_high": (at + reach).clip(max=1)}
            else:
                away = ("y_high",) if y.mean() >= middle.mean() else ("y_low",)
                ends = {name: ends[name] for name in (away if sides == "away" else sides)}
            style = Style(s.look.ink if black and not is_crosses else pen.colour, stem)
            where = len(series.marks) if on_top else 0
            series.marks[where:where] = marks.error_bars(at, y, ends, style, np.divide(cap, s.size))
            series.columns = ends
        panel.series.append(series)
    return panel


def markers(s: Setting) -> Panel:
    return _marked(s, False)


def error_bars(s: Setting) -> Panel:
    return _marked(s, True)


def scatter(s: Setting) -> Panel:
    plan, dice, count = s.plan, s.dice, s.count(6)
    x_axis, y_axis = s.numbers(False, log=0.1), s.numbers(True, log=0.1)
    names, pens = s.names(count), looks.pens(plan, s.look, count, True, False)
    most, form = (
        plan.size(6, 350) / count**0.5,
        plan.pick({"trend": 3, "clusters": 2, "curve": 1.5, "even": 0.5, "lattice": 0.7}),
    )
    shrink = plan.uniform(0.45, 0.9) if most > 40 else 1
    opacity, fitted = (
        plan.pick({1: 2, plan.uniform(0.35, 0.8): 1}),
        form == "trend" and not s.look.plain and plan.chance(0.5),
    )
    banded, band = fitted and plan.chance(0.3), band_style(s)
    sizes = plan.pick({(1,): 7, (0.6, 0.8, 1, 1.3, 1.7): 1}) if not s.look.plain else (1,)  # a third quantity
    t, slope, noise = np.linspace(0, 1, 100), dice.pick([1, 1, -1]), dice.size(0.03, 0.3)
    model, clouds, levels = curves.family(dice, t, count), [], plan.whole(8, 60)
    for i in range(count):
        n = max(int(most * dice.uniform(0.6, 1.2)), 3)
        x = dice.beta(*dice.pick([(1, 1), (3, 3), (1, 4)]), n)
        if form == "clusters":
            clouds.append(dice.random(2) + dice.normal(size=(n, 2)) @ dice.normal(0, 0.08, (2, 2)))
        elif form == "lattice":  # scores or titres, of which several series have the same
            clouds.append(np.unique(dice.binomial(levels, dice.uniform(0.3, 0.7), (n, 2)), axis=0) / levels)
        else:
            trend = slope * dice.uniform(0.4, 1) * x + dice.uniform(0, 0.4)
            y = {"trend": trend, "curve": 2 * np.interp(x, t, model[i]), "even": dice.random(n)}[form]
            clouds.append(marks.rows(x, y + dice.normal(0, noise, n)))
    points, cuts = np.vstack(clouds), np.cumsum([len(cloud) for cloud in clouds])[:-1]
    xs, ys = (np.split(curves.fitted(points[:, k], s.filled(axis)), cuts) for k, axis in enumerate((x_axis, y_axis)))
    panel = Panel(x_axis, y_axis, [], s.size, {"scatter"})
    for name, (pen, symbol), x, y in zip(names, pens, xs, ys, strict=True):
        symbol = replace(symbol, size=max(symbol.size * shrink, 2.2), width=symbol.width * shrink, opacity=opacity)
        parts = zip(np.array_split(np.arange(len(x)), min(len(sizes), len(x))), dice.permutation(sizes), strict=False)
        dots = [marks.markers(x[own], y[own], replace(symbol, size=symbol.size * size)) for own, size in parts]
        panel.series.append(Series(name, "points", x, y, dots))
        along = np.linspace(x.min(), x.max(), 30)
        trend = np.polyval(np.polyfit(x, y, 1), along)
        if fitted and (line := marks.line(along, trend, pen if count > 1 else replace(pen, colour=s.look.ink))).parts:
            panel.series.append(fit := Series(None, "line", along, trend, [line], facts=FIT))
            if banded:
                half = 0.1 * np.hypot(0.25, along - x.mean())
                add_band(s, fit, (trend - half).clip(0, 1), (trend + half).clip(0, 1), band, pen.colour)
    return panel


def fitted(s: Setting) -> Panel:
    """Measurements with a smooth curve through each series, as of doses and responses, or of theory and trial."""
    plan, dice, count = s.plan, s.dice, s.count(5)
    x_axis, y_axis = s.numbers(False, log=0.4), s.numbers(True, log=0.15)
    names, pens = s.names(count), looks.pens(plan, s.look, count, True, True)
    t, at = np.linspace(0, 1, 100), np.linspace(*plan.pick([(0, 1), (0, 1), (0.12, 0.88)]), plan.whole(4, 13))
    model = curves.family(dice, t, count)
    measured = [np.interp(at, t, row) + dice.normal(0, plan.size(0.012, 0.1), len(at)) for row in model]
    middle, low, high = _with_spread(s, np.c_[measured, model], s.filled(y_axis), dice.size(0.03, 0.1))
    x, cap = curves.fitted(np.r_[at, t], x_axis.span), plan.pick([0, plan.uniform(2, 4)])
    shown, barred, banded = plan.pick(["markers", "line", "both", "both"]), plan.chance(0.45), plan.chance(0.15)
    panel, own, along, band = Panel(x_axis, y_axis, [], s.size), np.s_[: len(at)], np.s_[len(at) :], band_style(s)
    for name, (pen, symbol), y, lows, highs in zip(names, pens, middle, low, high, strict=True):
        line = marks.line(x[along], y[along], pen)
        curve = Series(name if shown == "line" else None, "line", x[along], y[along], [line], facts={"role": "fit"})
        points = Series(None if curve.name else name, "points", x[own], y[own], [marks.markers(x[own], y[own], symbol)])
        points.fit = line if shown == "both" else None
        if barred:
            points.columns = {"y_low": lows[own], "y_high": highs[own]}
            stem = replace(pen, dash=())
            points.marks[:0] = marks.error_bars(x[own], y[own], points.columns, stem, np.divide(cap, s.size))
        elif banded:
            add_band(s, curve, lows[along], highs[along], band, pen.colour)
        panel.series += [curve, points]
    return panel


def trend(s: Setting) -> Panel:
    """Series of one or two markers, as of methods or of model sizes, most often along a curve."""
    plan, dice, count = s.plan, s.dice, s.plan.whole(3, 10)
    x_axis, y_axis = s.numbers(False, log=0.4), s.numbers(True, log=0.2)
    *names, law = s.names(count + 1)
    pens, each = looks.pens(plan, s.look, count, True, False), plan.pick({1: 5, 2: 1, 3: 0.5})
    if plan.chance(0.5) and not s.look.grey:
        shades = looks.shades(plan, count)
        pens = [(replace(pens[0][0], colour=own), replace(pens[0][1], colour=own, fill=own)) for own in shades]
    t, order = np.linspace(0, 1, 100), np.arange(count * each) if dice.chance(0.6) else dice.permutation(count * each)
    at = (order + dice.uniform(0.2, 0.8, len(order))) / len(order)
    curve = curves.family(dice, t, 1)[0]
    rows = np.r_[np.interp(at, t, curve) + dice.normal(0, dice.size(0.005, 0.25), len(at)), curve]
    middle, low, high = (row[0] for row in _with_spread(s, rows[None], s.filled(y_axis), dice.size(0.03, 0.12)))
    x, barred, cap = curves.fitted(np.r_[at, t], x_axis.span), plan.chance(0.35), plan.pick([0, plan.uniform(2, 4)])
    panel = Panel(x_axis, y_axis, [], s.size, {"scatter"})
    if plan.chance(0.6):
        pen = replace(pens[0][0], colour=dice.pick([s.look.ink, dice.pick(pens)[0].colour, dice.pick(s.look.palette)]))
        along, heights, is_named = x[len(at) :], middle[len(at) :], plan.chance(0.6)
        drawn = [marks.line(along, heights, pen)]
        panel.series.append(
            Series(law if is_named else None, "line", along, heights, drawn, facts={} if is_named else FIT)
        )
    for name, (pen, symbol), own in zip(names, pens, np.arange(len(at)).reshape(count, -1), strict=True):
        series = Series(name, "points", x[own], middle[own], [marks.markers(x[own], middle[own], symbol)])
        if barred:
            series.columns = {"y_low": low[own], "y_high": high[own]}
            series.marks[:0] = marks.error_bars(x[own], middle[own], series.columns, pen, np.divide(cap, s.size))
        panel.series.append(series)
    return panel
