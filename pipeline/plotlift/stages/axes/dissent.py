"""Labels that disagree with a scale: which were misread, and which cast doubt on it."""

import numpy as np

from plotlift.stages.axes.fit import Fit
from plotlift.stages.axes.numbers import ALTERNATIVE, plain, readings, value_of
from plotlift.stages.axes.sheet import RISING
from plotlift.stages.axes.ticks import Ticks

MIN_LITERAL = 3  # labels that agree as they were read; any two fit a line
SURE = 0.93  # confidence of a label that is believed against the scale
LEGIBLE = 0.8  # and of one that is believed with nothing to check it
ROUND = 0.1  # of a step: how near the scale's value at a label lies to one that would be printed
CONFUSED = ("0689", "17", "38", "56", "27")  # digits that small print mixes up


def weakness(ticks: Ticks, fit: Fit) -> str:
    """Whether so many labels were overruled or mended that the scale may be wrong."""
    literal, numbers = count_literal(ticks, fit), sum(bool(readings(word.text)) for word in ticks.labels)
    if literal < numbers and (literal < MIN_LITERAL or literal <= numbers / 2):
        return "rests on few labels, and others disagree with them"
    if literal < fit.count and fit.slope * RISING[ticks.direction] < 0:  # as it seems to where minus signs were lost
        return "runs backward, and not all its labels agree as they were read"
    if len(against := np.flatnonzero(believed(ticks, fit) & ~fit.agrees & ~zero_dose(ticks, fit))):
        return f'disagrees with its label "{ticks.labels[against[0]].text}"'
    if fit.count == 2:
        pair = [word for word, agrees in zip(ticks.labels, fit.agrees, strict=True) if agrees and word.box.area]
        if pair and fit.slope * RISING[ticks.direction] < 0:
            return "rests on two labels that run backward"
        if any(word.confidence < LEGIBLE and len(word.text) > 1 for word in pair):
            return "rests on two labels that are hard to read"
    return ""


def zero_dose(ticks: Ticks, fit: Fit) -> np.ndarray:
    """Flags a 0 at the start of a log x axis. It is off the scale by design, and the marks over it count as 0."""
    is_zero = fit.log and fit.count > 2 and ticks.direction == "x" and value_of(ticks.labels[0].text) == 0
    return np.arange(len(ticks.labels)) < is_zero


def count_literal(ticks: Ticks, fit: Fit) -> int:
    """How many labels agree with a fit just as they were read."""
    return sum(
        any(
            reading.cost < ALTERNATIVE and abs(reading.value - value) <= 0.51 * reading.unit + 1e-9 * abs(value)
            for reading in readings(word.text)
        )
        for word, value in zip(ticks.labels, fit.values, strict=True)
    )


def believed(ticks: Ticks, fit: Fit) -> np.ndarray:
    """Which labels are sure, and say something that is not the scale's value misread."""
    expected = fit.value(ticks.match.places)
    found = []
    for word, value, agreed in zip(ticks.labels, expected, fit.values, strict=True):
        said = value_of(word.text)
        overruled = said is not None and (
            np.isnan(agreed) or (fit.count < 4 and abs(said - agreed) > 1e-8 + 0.1 * abs(agreed))
        )
        is_zero = fit.log and word.text == "0"  # a ring is never read surely
        is_sure = overruled and word.confidence >= SURE and not (fit.count >= 3 and _looks_like(word.text, value, fit))
        found.append(is_sure or (overruled and is_zero))
    return np.array(found, bool)


def _looks_like(text: str, value: float, fit: Fit) -> bool:
    """Whether a label differs from a value by a lost mark, a lost digit, or one digit that is easily confused."""
    if fit.log and text == "10":  # its exponent was lost
        return bool(abs(np.log10(value) - round(np.log10(value))) < ROUND / 2)
    digits = "".join(filter(str.isdigit, plain(text)))
    decimals = len(plain(text).partition(".")[2])
    step = 10 ** np.floor(np.log10(value) + 0.01) if fit.log else np.abs(np.diff(fit.values[fit.agrees])).min()
    origin = 0.0 if fit.log else np.nanmin(fit.values)
    nearest = origin + round((value - origin) / step) * step if step else value
    if abs(nearest - value) > ROUND * (value if fit.log else step):
        return False
    wanted = f"{abs(nearest):.{decimals}f}".replace(".", "")
    if len(digits) != len(wanted):
        return 0 < len(wanted) - len(digits) <= 2 and digits in wanted and len(digits) > 1
    differing = [(a, b) for a, b in zip(digits, wanted, strict=True) if a != b]
    return not differing or (
        len(differing) == 1 and len(digits) > 1 and any(set(differing[0]) <= set(group) for group in CONFUSED)
    )
