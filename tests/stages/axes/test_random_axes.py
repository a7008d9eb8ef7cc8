"""Random ranges, scales and tick formats are drawn and read back."""

import numpy as np
import pytest
from matplotlib import rc_context, ticker

from plots import assert_calibrated, chart, panels_in, picture_of

FONTS = ("DejaVu Sans", "DejaVu Serif", "STIXGeneral")


def plain(axis, rng):
    span = rng.uniform(1, 10) * 10.0 ** rng.integers(-2, 4)
    low = span * rng.uniform(-1, 2)
    return low, low + span


def multiplied(axis, rng):
    axis.get_major_formatter().set_useMathText(bool(rng.integers(2)))
    return 0, rng.uniform(1, 9) * 10.0 ** rng.choice([-7, 7, 9])


def suffixed(axis, rng):
    axis.set_major_formatter(ticker.EngFormatter(sep=""))
    return 0, rng.uniform(2, 9) * 10.0 ** rng.integers(4, 9)


def percent(axis, rng):
    axis.set_major_formatter(ticker.PercentFormatter())
    return rng.uniform(-20, 20), rng.uniform(50, 100)


def money(axis, rng):
    axis.set_major_formatter("${x:,.0f}")
    axis.set_major_locator(ticker.MaxNLocator(4))
    return 0, rng.uniform(3e3, 9e4)


def decimal_comma(axis, rng):
    axis.set_major_formatter(lambda value, _: f"{value:.2f}".replace(".", ","))
    return 0, rng.uniform(0.5, 3)


def backward(axis, rng):
    return plain(axis, rng)[::-1]


def powers(axis, rng):
    base = rng.choice([10, 10, 2])
    axis.axes.set(**{f"{axis.axis_name}scale": "log"})
    if base == 2:
        getattr(axis.axes, f"set_{axis.axis_name}scale")("log", base=2)
    low = rng.uniform(-8, 18)
    return float(base) ** low, float(base) ** (low + rng.uniform(2.1, 6))


FORMS = (plain, multiplied, suffixed, percent, money, decimal_comma, backward, powers)


@pytest.mark.parametrize("seed", range(2 * len(FORMS)))
def test_random_axes_read_back(seed):
    rng = np.random.default_rng(seed)
    with rc_context({"font.family": str(rng.choice(FONTS)), "axes.grid": bool(rng.integers(2))}):
        figure, axes = chart(size=(rng.uniform(4.2, 5.5), rng.uniform(3, 4)))
        axes.set_xlim(FORMS[seed % len(FORMS)](axes.xaxis, rng))
        axes.set_ylim(FORMS[(3 * seed + seed // len(FORMS) + 1) % len(FORMS)](axes.yaxis, rng))
        axes.tick_params(which="both", direction=str(rng.choice(["in", "out"])))
        axes.plot(np.linspace(0.1, 0.9, 7), rng.uniform(0.1, 0.9, 7), "o-", transform=axes.transAxes)
        (panel,) = panels_in(picture_of(figure, jpeg=bool(rng.integers(2))))
    assert_calibrated(panel, axes)
    assert not panel.doubts
