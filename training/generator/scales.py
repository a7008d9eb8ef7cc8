"""Random axes."""

from dataclasses import replace
from datetime import date, timedelta

import numpy as np

from training.generator import lettering, wording
from training.generator.dice import Dice
from training.generator.spec import TICK_SIZE, Axis, Look

MARGIN = 0.045  # of an axis, left free at each end by programs that do not end on a tick
EPOCH = date(1970, 1, 1)


def _numbers(dice: Dice, look: Look, values: np.ndarray, step: float, plain: bool) -> tuple[list[str], str | None]:
    """The tick labels, and their multiplier."""
    if look.plain:
        return [np.format_float_positional(value, trim="-") for value in values], None
    top, multiplier = np.abs(values).max(), None
    form = "fixed" if plain else dice.pick({
        "fixed": 10, "short": 3, "percent": 1.5 * (0.05 < top <= 100), "commas": 4 * (top >= 2000), "unit": 0.3,
        "suffix": 7 * (step >= 500), "exponent": 2 * (top > 1e4 or top < 0.01),
        "multiplier": look.multipliers * (60 if top >= 1e6 or top < 1e-3 else 2 * (top > 1e4)),
    })  # fmt: skip
    if form == "multiplier":
        power = int(np.floor(np.log10(top)))
        values, step = values / 10.0**power, step / 10.0**power
        multiplier = dice.pick([f"1e{power}", f"×10^{{{power}}}"])
    decimals = len(f"{step:.8f}".rstrip("0").split(".")[1])
    if form == "suffix":
        size, suffix = (1e6, "M") if step >= 5e5 else (1e3, dice.pick("kkK"))
        texts = [f"{value / size:g}{suffix}" if value else "0" for value in values]
    elif form == "exponent":
        letter = dice.pick("eE")
        digits = next(n for n in range(1, 9) if np.allclose([float(f"{v:.{n}e}") for v in values], values, 1e-9, 0))
        texts = [f"{value:.{digits}{letter}}" for value in values]
    else:
        suffix = {"percent": "%", "unit": dice.pick([" mV", "s", " ms", "pp", "x", "°"])}.get(form, "")
        texts = [f"{value:{',' * (form == 'commas')}.{decimals}f}{suffix}" for value in values]
        if form == "short" and decimals:
            texts = [text.rstrip("0").rstrip(".") for text in texts]
    minus = dice.pick("−-")
    return [minus + text[1:] if text[0] == "-" else text for text in texts], multiplier


def stepped(dice: Dice, look: Look, first: int, count: int, step: float, flush: bool, plain: bool = False) -> Axis:
    """`count` steps on from the `first`. If `flush`, the axis starts on its first tick."""
    values = np.round(np.arange(first, first + count + 1) * step, 10)
    texts, multiplier = _numbers(dice, look, values, step, plain)
    low, high, span = values[0], values[-1], (0.0, 1.0)
    if not look.round_ends and dice.chance(0.8):
        high += step * dice.pick([0, dice.uniform(0, 0.7)])
        low -= step * dice.uniform(0, 0.7) * (first != 0 and not flush)
        pad = (high - low) * MARGIN / (1 - 2 * MARGIN)
        low, high, span = low - pad * (not flush), high + pad, (MARGIN * (not flush), 1 - MARGIN)
    axis = Axis("linear", (float(low), float(high)), multiplier=multiplier, span=span)
    parts = 2 if look.grid else dice.pick([2, 5])
    minor = axis.place((np.arange((first - 1) * parts, (first + count + 1) * parts)) * step / parts)
    minor = [at for i, at in enumerate(minor) if i % parts and 0 < at < 1 and look.minor]
    return replace(axis, ticks=tuple(zip(axis.place(values).tolist(), texts, strict=True)), minor=tuple(minor))


def linear(dice: Dice, look: Look, length: float, upright: bool, from_zero: bool = False) -> Axis:
    power = dice.pick({-4: 0.3, -3: 0.7, -2: 2.5, -1: 5, 0: 5, 1: 6, 2: 3, 3: 1.5, 4: 0.8, 5: 0.5, 6: 0.2})
    step = dice.pick({1: 3, 2: 4, 2.5: 1, 5: 3}) * 10.0**power
    count = min(dice.whole(3, 9), max(int(length / (1.7 * TICK_SIZE)), 2))
    first = 0 if from_zero else dice.pick({0: 6, -dice.whole(1, count): 1.5, dice.whole(1, 14): 2.5})
    while True:
        axis = stepped(dice, look, first, count, step, from_zero)
        if upright or count <= 2 or (lettering.width(look, axis.texts) + 6) * (count + 1) < length:
            return axis
        count -= 1


def logarithmic(dice: Dice, look: Look, length: float, upright: bool) -> Axis:
    base, form = dice.pick({10: 8, 2: 1}), dice.pick({"power": 5, "plain": 2, "exponent": 0.7})
    count = min(dice.whole(2, 7), max(int(length / (TICK_SIZE * (1.8 if upright else 4.2))), 2))
    first = dice.whole(0, 5) if base == 2 else dice.whole(-3, 4 - count) if form == "plain" else dice.whole(-7, 3)
    slack = (0, 0) if look.round_ends else dice.uniform(0.1, 0.7, 2)
    ends = float(base) ** (first - slack[0]), float(base) ** (first + count + slack[1])
    axis = Axis("log", ends, span=(0, 1) if look.round_ends else (MARGIN, 1 - MARGIN))
    ticks = []
    for power in range(first, first + count + 1):
        value = float(base) ** power
        text = {"power": f"{base}^{{{power}}}".replace("-", "−"), "exponent": f"{value:.0e}" * (base == 10)}.get(form)
        ticks.append((float(axis.place(value)), text or f"{value:g}"))
    minor = axis.place(np.outer(10.0 ** np.arange(first - 1, first + count + 1), np.arange(2, 10)).ravel())
    shown = base == 10 and dice.chance(0.75)
    return replace(axis, ticks=tuple(ticks), minor=tuple(minor[(minor > 0) & (minor < 1) & shown]))


def listed(scale: str, values: tuple[float, ...]) -> Axis:
    axis = Axis(scale, (values[0], values[-1]))
    return replace(axis, ticks=tuple((float(axis.place(value)), f"{value:g}") for value in values))


def dates(dice: Dice, look: Look, length: float) -> Axis:
    months, form = dice.pick([(0, "%Y-%m-%d"), (0, "%d %b %Y"), (1, "%Y-%m"), (3, "%b %Y"), (6, "%Y-%m"), (2, "%m/%Y")])
    year, count = dice.whole(1995, 2025), dice.whole(3, 7)
    days = [
        date(year + i * months // 12, i * months % 12 + 1, 1) + timedelta(0 if months else 14 * i) for i in range(count)
    ]
    first, last = (days[0] - EPOCH).days, (days[-1] - EPOCH).days
    pad = round((last - first) * dice.uniform(0.03, 0.1))
    axis = Axis("date", (first - pad, last + pad), span=(MARGIN, 1 - MARGIN))
    ticks = tuple((float(axis.place((day - EPOCH).days)), day.strftime(form)) for day in days)
    return _slanted(dice, look, replace(axis, ticks=ticks), length)


def categories(dice: Dice, look: Look, names: list[str], length: float | None) -> Axis:
    """Without a `length`, the names run down the page and need no slant."""
    pad = 0.5 if look.round_ends else dice.uniform(0.5, 0.75)
    axis = Axis("category", (-pad, len(names) - 1 + pad))
    axis = replace(axis, ticks=tuple(zip(axis.place(np.arange(len(names))).tolist(), names, strict=True)))
    return _slanted(dice, look, axis, length) if length else axis


def _slanted(dice: Dice, look: Look, axis: Axis, length: float) -> Axis:
    room = length * (axis.places[1] - axis.places[0] if len(axis.ticks) > 1 else 1)
    if lettering.width(look, axis.texts) + 3 < room:
        return axis
    broken = replace(axis, ticks=tuple((at, wording.wrapped(text)) for at, text in axis.ticks))
    if look.wraps and lettering.width(look, broken.texts) + 3 < room and dice.chance(0.8):
        return broken
    return replace(axis, angle=dice.pick([30, 45, 45, 60, 90]) if room > 2.2 * TICK_SIZE else 90)
