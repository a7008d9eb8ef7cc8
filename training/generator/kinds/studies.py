"""Kaplan-Meier curves and forest plots."""

from dataclasses import replace

import numpy as np

from training.generator import lettering, looks, marks, scales, wording
from training.generator.kinds.setting import Setting
from training.generator.spec import TICK_SIZE, WHITE, Floats, Label, Mark, Panel, Series, Style

Z_95 = 1.96
OUTCOMES = ("Survival probability", "Overall survival", "Progression-free survival", "Percent survival", "Event-free")
TIMES = ("Time (months)", "Months", "Days", "Time since randomisation (years)", "Follow-up (weeks)", "Time")
CENSOR_MARKS = {"+": 5, "|": 3, "": 3, "o": 2, "x": 0.4, "own": 3}  # "own" is another shape for each arm
EFFECTS = ("Hazard ratio", "Odds ratio (95% CI)", "Risk ratio", "Mean difference", "SMD", "Effect size")


def kaplan_meier(times: Floats, died: np.ndarray) -> tuple[Floats, Floats, Floats]:
    """From sorted times: each step's start, its survival and Greenwood's standard error, up to the last follow-up."""
    at_risk = np.arange(len(times), 0, -1)[died]
    survival = np.r_[1, np.cumprod(1 - 1 / at_risk)]
    error = survival * np.sqrt(np.r_[0, np.cumsum(1 / (at_risk * np.maximum(at_risk - 1, 1)))])
    return np.r_[0, times[died], times[-1]], np.r_[survival, survival[-1]], np.r_[error, error[-1]]


def survival(s: Setting) -> Panel:
    plan, dice, look, count = s.plan, s.dice, s.look, s.plan.pick({1: 1, 2: 7, 3: 2, 4: 1})
    step, flush = plan.pick([1, 2, 5, 6, 10, 12, 20, 50, 100, 500]), plan.chance(0.4)
    ticks = plan.whole(3, min(8, int(s.size[0] / 32)))
    x_axis = replace(scales.stepped(plan, look, 0, ticks, step, flush, plain=True), label=plan.pick(TIMES))
    parts, whole = plan.pick([4, 5, 5]), plan.pick([1, 1, 100])
    y_axis = replace(scales.stepped(plan, look, 0, parts, whole / parts, flush, plain=True), label=plan.pick(OUTCOMES))
    names, pens = s.names(count), looks.pens(plan, look, count, False, True)
    banded, ticked, tabled = plan.chance(0.3), plan.chance(0.7), plan.chance(0.5)
    size, end, symbol = plan.size(6, 1200), step * ticks, plan.pick(CENSOR_MARKS)
    length, weight, is_black = plan.uniform(2, 7), plan.uniform(0.4, 1), plan.chance(0.2)
    is_outlined, is_rising = plan.chance(0.3), plan.chance(0.12)
    shapes, is_filled = plan.some("os^vD", count) if symbol == "own" else [symbol or "|"] * count, plan.chance(0.7)
    panel = Panel(x_axis, y_axis, [], s.size, {"censor-marks"} if ticked else set())
    row = 1.4 * TICK_SIZE / s.size[1]
    top = -lettering.depth(look, x_axis, False) / s.size[1] - row
    if tabled:
        panel.tags.add("risk-table")
        heading = plan.pick(["Number at risk", "No. at risk", "At risk"])
        panel.labels.append(Label(heading, (0, top), "table_cell", (plan.pick([0, 1]), 0.5), bold=plan.chance(0.5)))
    for i, (name, (pen, _)) in enumerate(zip(names, pens, strict=True)):
        n = int(size * dice.uniform(0.8, 1.2))
        deaths = end * dice.size(0.4, 2.2) * dice.weibull(dice.uniform(0.8, 1.8), n)
        leaves = np.minimum(end * dice.uniform(0.05, dice.size(1, 5), n), end * dice.uniform(0.85, 1))
        order = np.argsort(np.minimum(deaths, leaves))
        times, died = np.minimum(deaths, leaves)[order], (deaths < leaves)[order]
        starts, share, error = kaplan_meier(times, died)
        share = 1 - share if is_rising else share
        x, y = marks.steps(x_axis.place(starts), y_axis.place(whole * share))
        series = Series(name, "line", x, y, [marks.line(x, y, pen)])
        if banded:
            for column, sign in (("y_low", -1), ("y_high", 1)):
                edge = y_axis.place(whole * (share + sign * Z_95 * error).clip(0, 1))
                series.columns[column] = marks.steps(starts, edge)[1]
            series.marks.append(marks.band(x, *series.columns.values(), Style(width=0, fill=pen.colour, opacity=0.22)))
            outline = Style(looks.blend(pen.colour, WHITE, 0.6), 0.6)
            series.marks[:0] = [marks.line(x, edge, outline, None) for edge in series.columns.values()] * is_outlined
        if ticked and len(censored := np.unique(times[~died])):
            levels = y_axis.place(whole * share[np.searchsorted(starts, censored) - 1])
            colour, at = look.ink if is_black else pen.colour, x_axis.place(censored)
            style = Style(colour, max(weight * pen.width, 0.5), marker=shapes[i], size=length + pen.width)
            style = replace(style, fill=colour) if is_filled else style
            if not symbol:  # a tick that only stands on the curve
                series.marks.append(marks.segments(at, levels, at, levels + 0.7 * style.size / s.size[1], style))
            series.marks.append(
                marks.markers(at, levels, style if symbol else Style(colour, 0, fill=colour, size=0.01), "censored")
            )
            series.facts["censored"] = censored.round(5).tolist()
        if tabled:
            series.facts["at_risk"] = [[k * step, int((times >= k * step).sum())] for k in range(ticks + 1)]
            cell = Label(name, (x[0] - 16 / s.size[0], top - (i + 1) * row), "table_cell", (1, 0.5), series=i)
            panel.labels.append(cell if look.grey else replace(cell, colour=pen.colour))
            for at, (_, left) in zip(x_axis.places, series.facts["at_risk"], strict=True):
                panel.labels.append(replace(cell, text=str(left), at=(at, cell.at[1]), anchor=(0.5, 0.5)))
        panel.series.append(series)
    return panel


def _column(panel: Panel, at: float, heading: str, cells: list[str], anchor: float, role: str = "table_cell") -> None:
    """Text beside each row of a forest plot, `at` points from the plot area's left."""
    x, owner = at / panel.size[0], {"axis": "x"} if role == "tick" else {"series": 0}
    panel.labels.append(Label(heading, (x, 1 + 2 / panel.size[1]), "table_cell", (anchor, 0), bold=True))
    for cell, y in zip(cells, 1 - panel.x.places, strict=True):
        panel.labels.append(Label(cell, (x, y), role, (anchor, 0.5), **owner))


def forest(s: Setting) -> Panel:
    plan, dice, look, count = s.plan, s.dice, s.look, s.plan.whole(4, 16)
    pooled, ratio, tabled = plan.chance(0.75), plan.chance(0.65), plan.chance(0.7)
    size = min(s.size[0], 230), round((count + pooled) * plan.uniform(1.35, 2.0) * TICK_SIZE)
    form, years = plan.pick(["{} {}", "{} et al., {}", "{} ({})"]), plan.some(range(1985, 2025), count)
    names = [form.format(wording.made_up(plan).title(), year) for year in years]
    names += [plan.pick(["Overall", "Total (95% CI)", "RE Model", "Random effects model"])] * pooled
    if ratio:
        ticks = plan.pick([(0.1, 1, 10), (0.01, 0.1, 1, 10, 100), (0.2, 0.5, 1, 2, 5), (0.25, 0.5, 1, 2, 4)])
        y_axis = scales.listed("log", ticks)
    else:
        y_axis = scales.stepped(plan, look, -2, 4, plan.pick([0.5, 1, 2, 5, 10]), False, plain=True)
    y_axis = replace(y_axis, label=plan.pick(EFFECTS[:3] if ratio else EFFECTS[3:]))
    x_axis = replace(scales.categories(plan, look, names, None), shown=not tabled)
    reach = dice.uniform(0.04, 0.24, count)
    y = dice.normal(dice.normal(0.5, 0.07), 0.03 + reach / Z_95).clip(reach + 0.01, 0.99 - reach)
    weights, x = reach**-2.0 / (reach**-2.0).sum(), x_axis.places
    pen, colour = Style(look.ink, plan.uniform(0.7, 1.3)), plan.pick([look.ink, looks.colours(plan, look, 1)[0]])
    cap, shape, weighted = plan.pick([0, 0, 2.5 / size[1]]), plan.pick("sssoD"), plan.chance(0.7)
    drawn = marks.error_bars(x[:count], y, {"y_low": y - reach, "y_high": y + reach}, pen, (cap, 0))
    for k, side in enumerate(3 + 7 * np.sqrt(weights / weights.max()) if weighted else [5.5] * count):
        drawn.append(marks.markers(x[k], y[k], Style(colour, 0.5, fill=colour, marker=shape, size=side)))
    if pooled:
        y, reach = np.r_[y, weights @ y], np.r_[reach, 1.3 * (reach**-2.0).sum() ** -0.5]
        corners = marks.rows(x[-1] + np.array([0, 4.5, 0, -4.5]) / size[1], y[-1] + np.array([-1, 0, 1, 0]) * reach[-1])
        drawn.append(Mark("polygons", "diamond", [corners], replace(pen, fill=plan.pick([look.ink, colour, None]))))
    ends = {"y_low": y - reach, "y_high": y + reach}
    panel = Panel(x_axis, y_axis, [Series(None, "points", x, y, drawn, columns=ends)], size)
    null = marks.line([0, 1], float(y_axis.place(int(ratio))), replace(pen, width=0.7, dash=plan.pick([(), (3, 3)])))
    panel.annotations.append(("reference", [null]))
    panel.turn()
    if tabled:
        form = plan.pick(["{:.2f} [{:.2f}, {:.2f}]", "{:.2f} ({:.2f}, {:.2f})", "{:.2f} ({:.2f} to {:.2f})"])
        cells = [form.format(*row) for row in y_axis.value(marks.rows(y, *ends.values()))]
        right, left = size[0] + 12 + max(lettering.width(look, cells), 85), -12.0
        _column(panel, right, plan.pick(["Estimate", "ES", "Effect"]) + " (95% CI)", cells, 1)
        if plan.chance(0.6):
            _column(panel, right + 50, "Weight", [f"{w:.1%}" for w in np.r_[weights, [1] * pooled]], 1)
        if plan.chance(0.4):
            sizes = np.round(weights * dice.size(400, 5000)).astype(int) + 10
            _column(panel, left, "N", [str(n) for n in [*sizes, *[sizes.sum()] * pooled]], 1)
            left -= 40
        _column(panel, left - lettering.width(look, names), "Study", names, 0, "tick")
        panel.tags.add("printed-values")
    return panel
