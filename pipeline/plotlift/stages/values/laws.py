"""Laws printed in a legend, held against the curves that they name."""

import re
import unicodedata
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from plotlift.model.axes import Scale
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box
from plotlift.model.series import Plot, Series

TOLERANCE = 0.01  # shares of the plot's height, beyond what the law's rounded digits allow
SAMPLES = 64  # along the curve, so that a crowd of vertices weighs no more than a straight stretch
TRIED_SLOPES = 41  # across the range that the printed digits leave open
MAX_NAME = 200  # characters

NUMBER = r"(?>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?)"
VARIABLE = r"(?P<variable>[^\W\d_]\w*?)"
FORMS = {
    "power": rf"(?P<a>-?{NUMBER})\*?{VARIABLE}\^\(?(?P<b>[-+]?{NUMBER})\)?",
    "ratio": rf"\({VARIABLE}/(?P<a>{NUMBER})\)\^\(?(?P<b>[-+]?{NUMBER})\)?",
    "slope first": rf"(?P<a>-?{NUMBER})\*?{VARIABLE}(?P<b>[-+]{NUMBER})?",
    "intercept first": rf"(?P<b>-?{NUMBER})(?P<a>[-+]{NUMBER})\*?{VARIABLE}",
}
SIGNS = str.maketrans(
    {"−": "-", "–": "-", "·": "*", "⋅": "*", "∙": "*", "•": "*", "×": "*", "≈": "=", "{": "(", "}": ")"}
)
SUFFIXES = ("k", "K", "M", "B", "G", "T")  # "7B+1" is a size, not a line


@dataclass(frozen=True, slots=True)
class Printed:
    value: float
    slack: float  # half of its last digit

    @staticmethod
    def parse(text: str | None) -> "Printed":
        return Printed(float(text), 10.0 ** int(Decimal(text).as_tuple().exponent) / 2) if text else Printed(0.0, 0.0)


@dataclass(frozen=True, slots=True)
class Law:
    form: Literal["power", "line"]  # a·x^b, or a·x + b
    a: Printed
    b: Printed


@dataclass(frozen=True, slots=True)
class Fit:
    law: Law
    a: float
    b: float
    agrees: bool


def doubt_laws(plot: Plot) -> Plot:
    """Adds a doubt to each series whose curve is not the law in its name."""
    return replace(plot, series=tuple(_doubted(series, fit_law(plot, series)) for series in plot.series))


def parse_law(name: str) -> Law | None:
    text = re.sub(r"([⁺⁻]?[⁰¹²³⁴-⁹]+)", r"^\1", name[:MAX_NAME])
    text = unicodedata.normalize("NFKC", text).translate(SIGNS)
    for clause in re.split(r",\s|[;:]|[\s,(]+[Rr]\s*\^?2\s*=|\s\((?=[^\W\d]+\))", text):
        left, equals, right = re.sub(r"\s", "", clause).rpartition("=")
        right = re.sub(r"(?<=\d)[*x]10\^\(?([-+]?\d+)\)?", r"e\1", right)
        if right.count(")") > right.count("("):
            right = right.removesuffix(")")
        for shape, pattern in FORMS.items():
            if (found := re.fullmatch(pattern, right)) and (law := _law(shape, found, left if equals else None)):
                return law
    return None


def fit_law(plot: Plot, series: Series) -> Fit | None:
    """None where the name holds no law, or there is no curve on two numeric axes to fit it to."""
    across, up = plot.panel.across.scale, plot.panel.up.scale
    if series.kind != "line" or across is None or up is None or {across.kind, up.kind} - {"linear", "log"}:
        return None
    if len({mark.x for mark in series.marks}) < 2 or (law := parse_law(series.name)) is None:
        return None
    columns, rows = np.array(sorted((mark.x, mark.y) for mark in series.marks)).T
    at = np.linspace(columns[0], columns[-1], SAMPLES)
    x, y = across.to_value(at), up.to_value(np.interp(at, columns, rows))
    if law.form == "power":
        usable = (x > 0) & (y * law.a.value > 0)
        if np.count_nonzero(usable) < 2:
            return None
        x, y = x[usable], y[usable]
        b, log_a = np.polyfit(np.log(x), np.log(np.abs(y)), 1)
        a = np.copysign(np.exp(min(log_a, 700)), law.a.value)
    else:
        a, b = np.polyfit(x, y, 1)
    return Fit(law, float(a), float(b), _least_gap(law, x, y, up) <= TOLERANCE * plot.panel.box.height)


def _law(shape: str, found: re.Match[str], left: str | None) -> Law | None:
    """Quantities with units look much like laws: "3 s^-1", "n = 5k", "speed = 2x"."""
    a, b, variable = Printed.parse(found["a"]), Printed.parse(found["b"]), found["variable"]
    if shape == "ratio":
        with np.errstate(all="ignore"):
            factor = float(np.power(a.value, -b.value))
            slack = factor * float(np.abs(np.log(a.value)) * b.slack + abs(b.value) * np.divide(a.slack, a.value))
        return Law("power", Printed(factor, slack), b) if np.isfinite(slack) and factor else None
    if shape == "power":
        return Law("power", a, b) if a.value and (variable == "x" or not b.value.is_integer()) else None
    is_line = variable not in SUFFIXES if found["b"] else variable == "x" and left is not None and left.endswith("y")
    return Law("line", a, b) if left is not None and is_line else None


def _least_gap(law: Law, x: NDArray[np.float64], y: NDArray[np.float64], up: Scale) -> float:
    """Pixels between the curve and the nearest of all the laws that would be printed with these digits."""
    slope, level = (law.b, law.a) if law.form == "power" else (law.a, law.b)
    slopes = np.linspace(slope.value - slope.slack, slope.value + slope.slack, TRIED_SLOPES)[:, None]
    bounds = level.value - level.slack, level.value + level.slack
    with np.errstate(all="ignore"):
        if law.form == "power":
            drawn = np.clip(np.median(y / x**slopes, axis=1, keepdims=True), *bounds) * x**slopes
        else:
            drawn = np.clip(np.median(y - slopes * x, axis=1, keepdims=True), *bounds) + slopes * x
        gaps = np.nan_to_num(np.abs(up.to_pixel(drawn) - up.to_pixel(y)), nan=np.inf)
    return float(gaps.max(axis=1).min())


def _doubted(series: Series, fit: Fit | None) -> Series:
    if fit is None or fit.agrees:
        return series
    curve = f"{fit.a:.4g}·x^{fit.b:.3g}" if fit.law.form == "power" else f"{fit.a:.4g}·x{fit.b:+.4g}"
    text = f'the curve named "{series.name}" does not follow that law: it fits {curve}'
    return replace(series, doubts=(*series.doubts, Doubt(text, Box.around((m.x, m.y) for m in series.marks))))
