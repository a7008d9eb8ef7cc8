"""What is drawn in a panel and is no series: reference lines, arrows, brackets and notes."""

import numpy as np

from training.generator import lettering, looks, marks, wording
from training.generator.dice import Dice
from training.generator.spec import TICK_SIZE, Axis, Floats, Label, Look, Mark, Panel, Style

PROBE_STEP = 4.0  # points between the places at which ink is counted


def printed(axis: Axis, value: float) -> str:
    """A value with enough digits to agree with the drawing."""
    decimals = max(int(np.ceil(2.2 - np.log10(abs(axis.range[1] - axis.range[0])))), 0)
    return f"{value:.{decimals}f}" + "%" * axis.ticks[0][1].endswith("%")


def ink(look: Look, panel: Panel) -> Floats:
    """Places, in points, that stand for everything drawn so far."""
    found = [np.empty((0, 2))]
    for mark in panel.marks():
        for part in mark.parts if mark.key != "shade" else []:
            points = (np.vstack([part, part[:1]]) if mark.shape == "polygons" else part) * panel.size
            if mark.shape != "markers":
                reach = np.r_[0, np.hypot(*np.diff(points, axis=0).T).cumsum()]
                along = np.arange(0, reach[-1] + 1e-9, PROBE_STEP)
                points = marks.rows(*(np.interp(along, reach, column) for column in points.T))
            found.append(points)
    for label in panel.labels:
        length = lettering.width(look, [label.text], label.size)
        x, y = np.multiply(label.at, panel.size) - np.multiply(label.anchor, (length, label.size))
        found.append(np.tile(marks.rows(x + np.arange(0, length + 1), y + label.size / 2), (3, 1)))
    return np.vstack(found)


def covered(points: Floats, middle: Floats, size: Floats) -> int:
    """How many of the points lie under a box."""
    return int((np.abs(points - middle) < np.divide(size, 2) + PROBE_STEP).all(axis=1).sum())


def significance(dice: Dice, look: Look, panel: Panel, x: Floats, tops: Floats) -> None:
    """Stars over some marks, or brackets between them."""
    order, rise = np.argsort(x), TICK_SIZE / panel.size[1]
    x, tops = x[order], tops.ravel()[order]
    signs = dice.pick([["*", "**", "***"], ["*", "**", "***", "ns", "#"], ["a", "b", "ab", "c"], ["p = 0.02", "n.s."]])
    if dice.chance(0.5) and len(signs) > 2:
        for k in np.flatnonzero((dice.random(len(x)) < 0.5) & (tops < 1 - rise)):
            panel.labels.append(Label(dice.pick(signs), (x[k], tops[k] + 0.2 * rise), anchor=(0.5, 0)))
        return
    drop, style = dice.pick([0, 0.35, 0.5]) * rise, Style(look.ink, dice.uniform(0.6, 1.3))
    for _ in range(dice.whole(1, 3)):
        first = dice.whole(0, len(x) - 2)
        last = min(first + dice.whole(1, 3), len(x) - 1)
        level = tops[first : last + 1].max() + 0.9 * rise
        if level < 1 - rise:
            bracket = marks.line(x[[first, first, last, last]], level - np.array([drop, 0, 0, drop]), style)
            panel.annotations.append(("bracket", [bracket]))
            panel.labels.append(
                Label(dice.pick(signs), ((x[first] + x[last]) / 2, level + 0.1 * rise), anchor=(0.5, 0))
            )
            tops[first : last + 1] = level + rise


def _arrow(start: Floats, tip: Floats, size: tuple[float, float], style: Style) -> list[Mark]:
    along = (tip - start) / np.hypot(*(tip - start)) * (4 + 2.5 * style.width)
    side = 0.35 * np.array([-along[1], along[0]])
    head = np.array([tip, tip - along + side, tip - along - side]) / size
    shaft = np.array([start, tip - along / 2]) / size
    return [Mark("lines", "line", [shaft], style), Mark("polygons", "head", [head], Style(width=0, fill=style.colour))]


def _point_out(dice: Dice, panel: Panel, colour: str) -> None:
    """Arrows or signs of significance, over or under some places of the series."""
    places = np.vstack([marks.rows(series.x, series.y) for series in panel.series])
    way, style, arrows = dice.pick([1, 1, -1]), Style(colour, dice.uniform(0.5, 1.6)), dice.chance(0.45)
    gap, length, size = dice.uniform(5, 14), dice.uniform(10, 26), dice.uniform(9, 17)
    signs, points = dice.pick([["*"], ["*", "**", "***"], ["*", "#", "†", "+"]]), places * panel.size
    for x, _ in dice.some(points, dice.whole(1, 4 if arrows else 7)):
        tip = np.array([x, way * ((way * points[np.abs(points[:, 0] - x) < 6, 1]).max() + gap)])
        start = tip + (0, way * (length if arrows else size))
        if not 0 < start[1] < panel.size[1]:
            continue
        points = np.vstack([points, start])
        if arrows:
            panel.annotations.append(("arrow", _arrow(start, tip, panel.size, style)))
        else:
            panel.labels.append(Label(dice.pick(signs), tuple((tip + start) / 2 / panel.size), size=size))


def annotate(dice: Dice, look: Look, panel: Panel) -> None:
    colour = dice.pick([look.ink, look.ink, "#808080", look.ink if look.grey else "#d62728"])
    if dice.chance(0.16):
        style = Style(colour, dice.uniform(0.6, 1.5), dice.pick([(), *looks.DASHES[:2], *looks.DASHES[:4]]))
        way = dice.pick({"level": 3, "upright": 2, "diagonal": 2 * ("scatter" in panel.tags)})
        for at in dice.uniform(0.1, 0.9, 1 if way == "diagonal" else dice.pick([1, 1, 1, 2, 3])):
            x, y = {"level": ([0, 1], at), "upright": (at, [0, 1]), "diagonal": ([0, 1], [0, 1])}[way]
            panel.annotations.append(("reference", [marks.line(x, y, style)]))
    is_plain = {series.kind for series in panel.series} <= {"points", "line"} and "horizontal" not in panel.tags
    if is_plain and dice.chance(0.2):
        _point_out(dice, panel, colour)
    if dice.chance(0.03):
        start, shade = dice.uniform(0, 0.7), Style(width=0, fill=colour, opacity=0.15)
        panel.annotations.append(
            ("shade", [marks.rectangles(start, 0, start + dice.uniform(0.05, 0.3), 1, shade, "shade")])
        )
    for _ in range(dice.pick({0: 8, 1: 1.3, 2: 0.4})):
        text, size = dice.pick([*wording.REMARKS, wording.made_up(dice)]), dice.uniform(8, 11)
        points, extent = ink(look, panel), np.array([lettering.width(look, [text], size), size])
        places = extent / 2 + 4 + dice.random((12, 2)) * (panel.size - extent - 8)
        middle = min(places, key=lambda place: covered(points, place, extent))
        if covered(points, middle, extent):
            continue
        panel.labels.append(Label(text, tuple(middle / panel.size), size=size))
        target = min(
            dice.some(points[((points >= 0) & (points <= panel.size)).all(axis=1)], 4),
            key=lambda point: np.hypot(*(point - middle)),
        )
        start = middle + (target - middle) / np.abs((target - middle) / (extent / 2 + 3)).max()
        if dice.chance(0.55) and np.hypot(*(target - start)) > 1.5 * TICK_SIZE:
            tip = target + (start - target) * 0.1
            panel.annotations.append(("arrow", _arrow(start, tip, panel.size, Style(colour, dice.uniform(0.6, 1.6)))))
