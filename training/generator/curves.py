"""Families of random curves: a row a series, in arbitrary units, over t from 0 to 1."""

from collections.abc import Callable

import numpy as np
from scipy.ndimage import gaussian_filter1d

from training.generator.dice import Dice
from training.generator.spec import Floats

Vary = Callable[[float, float], Floats]  # a parameter between two limits, a row a series


def wander(dice: Dice, count: int, length: int, reach: float) -> Floats:
    """Noise of unit size that changes over `reach` samples."""
    noise = gaussian_filter1d(dice.normal(size=(count, length)), max(reach, 0.01), axis=1)
    return noise / np.sqrt((noise**2).mean())


def _peaks(dice: Dice, t: Floats, vary: Vary) -> Floats:
    total, shift = 0.1 * vary(0, 1) * t, vary(0, dice.pick([0, 0.05, 0.4]))
    for _ in range(dice.pick([1, 1, 2, 3, 6])):
        distance = (t - dice.uniform(0.1, 0.7) - shift) / (dice.size(0.015, 0.2) * vary(0.8, 1.3))
        total = total + dice.uniform(0.3, 1) * vary(0.3, 1) * np.exp(-(distance**2))
    return total


SHAPES: dict[Callable[[Dice, Floats, Vary], Floats], float] = {
    (lambda d, t, v: (floor := v(0, 0.4)) + (1 - floor) * np.exp(-t * d.size(2, 14) * v(0.5, 2))): 3,
    (lambda d, t, v: (t + d.size(0.005, 0.2)) ** -v(0.3, 0.6) * v(0.7, 1)): 1.5,
    (lambda d, t, v: v(0.5, 1) * (1 - np.exp(-t * d.size(2, 14) * v(0.5, 2)))): 3,
    (lambda d, t, v: v(0.6, 1) / (1 + np.exp(-(t - v(0.25, 0.7)) * d.size(7, 30))) * d.pick([1, 1, -1])): 2,
    (lambda d, t, v: v(0, d.pick([0, 1])) + v(0.2, 1) * t ** d.size(0.5, 3) * d.pick([1, 1, -1])): 3,
    (lambda d, t, v: v(0, 1) + v(-0.6, 0.6) * t): 1,
    (lambda d, t, v: v(0.5, 2) * (t - v(0.3, 0.7)) ** 2 * d.pick([1, -1]) + v(0, 0.2)): 1,
    (lambda d, t, v: v(0.4, 1) * np.sin(t * d.size(5, 35) + v(0, 3)) * np.exp(-t * d.pick([0, 3]))): 1,
    (lambda d, t, v: v(0.4, 1) * (np.exp(-t * v(1.5, 5)) - np.exp(-t * d.size(8, 30)))): 1,
    (lambda d, t, v: v(0, 4) + wander(d, len(v(0, 1)), len(t), len(t) * d.size(0.03, 0.2)) * d.size(0.2, 1)): 2.5,
    _peaks: 1.5,
}


def family(dice: Dice, t: Floats, count: int, noise: float = 0.0) -> Floats:
    """From 0 to 1, before the `noise` is added."""
    closeness, ordered = dice.pick({1.0: 6, 0.5: 2, 0.2: 1}), dice.chance(0.6)
    ranks = (dice.permutation(count) if dice.chance(0.6) else np.arange(count)) + dice.uniform(0.15, 0.85, count)

    def vary(low: float, high: float) -> Floats:
        shares = (ranks if ordered else dice.permutation(ranks)) / count
        return (low + (high - low) * (0.5 + (shares - 0.5) * closeness))[:, None]

    rows = fitted(dice.pick(SHAPES)(dice, t, vary), (0, 1))
    if count > 1 and dice.chance(0.15):  # one that goes its own way
        rows[dice.integers(count)] = family(dice, t, 1)[0] * dice.uniform(0, 0.7) + dice.uniform(0, 0.3)
    if noise:
        jitter = wander(dice, count, len(t), dice.pick([0, 0, 0.8, 2]) * (len(t) > 30))
        if len(t) > 50 and dice.chance(0.15):
            jitter += dice.exponential(6, rows.shape) * (dice.random(rows.shape) < 0.01)
        rows = rows + noise * jitter * dice.uniform(0.6, 1.4, (count, 1)) * dice.pick([1, 0.3 + rows, 0.2 + t])
    return rows


def loops(dice: Dice, count: int) -> tuple[Floats, Floats]:
    """Curves that turn back: x and y, each from 0 to 1."""
    form, size = dice.pick(["hysteresis", "spiral", "orbit", "profile"]), np.linspace(1, 0.4, count)[:, None]
    turn = np.linspace(0, 2 * np.pi, 240)
    if form == "hysteresis":
        x = np.cos(turn) * size ** dice.pick([0, 1])
        y = size * np.tanh(dice.size(1, 5) * (x + dice.uniform(0.15, 0.5) * size * np.sin(turn))) + 0.2 * x
    elif form == "spiral":
        angle = turn * dice.uniform(1.2, 4) + dice.uniform(0, 6, (count, 1))
        radius = np.exp(-turn * dice.uniform(0.15, 0.45))
        x, y = radius * np.cos(angle), radius * np.sin(angle)
    elif form == "orbit":
        x = size * np.cos(turn) + dice.normal(0, 0.2, (count, 1))
        y = size * np.sin(turn * dice.pick([1, 1, 2]) + dice.uniform(-0.8, 0.8, (count, 1)))
    else:
        x, y = family(dice, turn / turn[-1], count), np.tile(turn, (count, 1))
    return fitted(x, (0, 1)), fitted(y, (0, 1))


def fitted(values: Floats, span: tuple[float, float]) -> Floats:
    return span[0] + (values - values.min()) / (np.ptp(values) or 1) * (span[1] - span[0])
