"""The values that a tick label may stand for."""

import re
from functools import lru_cache
from math import e, pi
from typing import NamedTuple

SUFFIXES = {"k": 1e3, "K": 1e3, "M": 1e6, "m": 1e6, "mn": 1e6, "B": 1e9, "b": 1e9, "bn": 1e9, "G": 1e9, "T": 1e12}
SUFFIXES |= {"thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
UNITS = (
    r"%|°[CFNE]?|[x×]|[$€£]|s|sec|h|hrs?|min|d|days?|wks?|weeks?|yrs?|years?|pp[mb]?|dB|Hz|[kM]?(?:Pa|Da|eV)"
    r"|[µμncmk]m|[µμnmk](?:g|V|A|W)|[µμnm][ML]|[VWt]|mmHg|(?<=llion|usand)[a-z]+"
)
# A unit that may change along one axis, and the factors it may stand for, the likeliest first.
CHANGING_UNITS: dict[str, tuple[float, ...]] = {"ms": (1, 1e-3), "ns": (1, 1e-9), "B": (1e9, 1)}
CHANGING_UNITS |= {f"{micro}s": (1, 1e-6) for micro in "uµμ"}
CHANGING_UNITS |= {f"{prefix}iB": (1024**power,) for power, prefix in enumerate("KMGT", 1)}
CHANGING_UNITS |= {f"{prefix}B": (1000**power, 1024**power) for power, prefix in [(1, "k"), *enumerate("KMGT", 1)]}
LOOKALIKES = str.maketrans("OoQDlI|iS", "000011115")
STRAY_MARKS = "_-.,:;'\"·~=}{][)(!"  # what a tick mark or a speck reads as
LETTERS_FOR_DIGIT = re.compile("[OoIl] ?[kKMBT]")
MAX_EXPONENT = 300  # beyond it a float overflows

# What it costs a fit to read a label otherwise than it was recognised; a label that agrees earns 1.
ALTERNATIVE = 0.25
RARE_FORM = 0.05
LOST_MARK = 0.45
MAX_READINGS = 6

_NUMBER = re.compile(
    rf"(?P<sign>[-+]?)[$€£¥]?(?P<late_sign>-?)(?P<digits>[.,]?\d[\d.,']*)"
    rf"(?:[x×]?[eE]\^?(?P<exponent>[-+]?\d+)|[x×X·*]10\^(?P<power>[-+]?\d+))?"
    rf"(?P<suffix>{'|'.join(sorted(SUFFIXES, key=len, reverse=True))})??(?:{UNITS})?"  # "mV" is no million
)
# As a forest plot prints it: "1.2 [0.8, 1.9]".
_DECIMAL = r"([-−–]?\d+(?:[.·]\d+)?)"
INTERVAL = re.compile(rf"{_DECIMAL}%?,?\s*[(\[]\s*{_DECIMAL}%?\s*(?:[,;–−-]|to)\s*{_DECIMAL}%?\s*[)\]]")
_POWER = re.compile(r"(?P<sign>-?)(?P<base>10|2|e)\^(?P<exponent>[-+]?\d+(?:\.\d+)?)")
_FRACTION = re.compile(r"(-?1)/([1-9]\d*)")
_OF_PI = re.compile(r"(?P<sign>-?)(?P<times>\d+(?:\.\d+)?)?π(?:/(?P<part>[1-9]\d?))?")


class Reading(NamedTuple):
    value: float
    cost: float = 0.0
    unit: float = 0.0  # of the last printed digit


def plain(text: str) -> str:
    """Without spaces, and with one minus sign. A raised dot between digits is a decimal point, as in "0·5"."""
    return re.sub(r"(?<=\d)[·•∙⋅](?=\d)(?!10\^)", ".", re.sub(r"\s", "", re.sub("[−–—‐]", "-", text)))


@lru_cache(maxsize=4096)
def parse(text: str) -> tuple[Reading, ...]:
    """What a label says if it was read right: two values where a comma or a unit may mean either, none if no number."""
    text = plain(text)
    if power := _POWER.fullmatch(text):
        base = e if power["base"] == "e" else float(power["base"])
        exponent = float(power["exponent"])
        return (Reading(base**exponent * (-1 if power["sign"] else 1)),) if abs(exponent) < MAX_EXPONENT else ()
    if re.fullmatch(r"10-[1-9]", text):  # no range runs downward: the exponent was not seen to be raised
        return (Reading(10.0 ** int(text[2:]), RARE_FORM),)
    if fraction := _FRACTION.fullmatch(text):
        return (Reading(int(fraction[1]) / int(fraction[2]), RARE_FORM),)
    if angle := _OF_PI.fullmatch(text):
        return (Reading(float(angle["sign"] + (angle["times"] or "1")) * pi / int(angle["part"] or 1)),)
    if (measure := re.fullmatch(r"([\d.,]+)(\D+)", text)) and measure[2] in CHANGING_UNITS:
        return tuple(
            Reading(bare.value * factor, bare.cost + RARE_FORM * rank, bare.unit * factor)
            for rank, factor in enumerate(CHANGING_UNITS[measure[2]])
            for bare in parse(measure[1])[:1]
        )
    number = _NUMBER.fullmatch(text) if len(text) < 30 else None
    if not number or abs(exponent := int(number["exponent"] or number["power"] or 0)) > MAX_EXPONENT - 40:
        return ()
    factor = SUFFIXES.get(number["suffix"], 1.0) * (-1 if "-" in number["sign"] + number["late_sign"] else 1)
    return tuple(
        Reading(float(f"{digits}e{exponent}") * factor, cost, abs(factor) * 10.0 ** (exponent - _decimals(digits)))
        for digits, cost in _digit_forms(number["digits"].replace("'", ""))
    )


def _decimals(digits: str) -> int:
    return len(digits.partition(".")[2])


def _digit_forms(digits: str) -> list[tuple[str, float]]:
    forms = []
    if re.fullmatch(r"\d*\.?\d+|\d+\.", digits):
        forms.append((digits, 0.0))
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d+)?", digits):
        forms.append((digits.replace(",", ""), 0.0))
    if re.fullmatch(r"\d*,\d+", digits):
        forms.append((digits.replace(",", "."), RARE_FORM * len(forms)))
    if re.fullmatch(r"[1-9]\d{0,2}([.,]\d{3})+", digits) and "." in digits:
        forms.append((re.sub("[.,]", "", digits), 2 * RARE_FORM))
    return forms


def value_of(text: str) -> float | None:
    return next((reading.value for reading in _without_tick(text)), None)


def _without_tick(text: str) -> tuple[Reading, ...]:
    """A tick mark may have been read with its label."""
    return parse(text) or parse(text.rstrip("-_"))


@lru_cache(maxsize=4096)
def readings(text: str, alternatives: tuple[str, ...] = ()) -> tuple[Reading, ...]:
    """All that a recognised label may say, the likeliest first."""
    text = plain(text)
    found = list(_without_tick(text))
    cleaned = text.strip(STRAY_MARKS).translate(LOOKALIKES) if len(text) < 3 or re.search(r"\d", text) else ""
    cleaned = ("-" if text.startswith("-") else "") + cleaned
    if not found and _is_wordy(text):
        return ()
    if not found and (LETTERS_FOR_DIGIT.fullmatch(text) or ("^" in text and text.rstrip(STRAY_MARKS) == cleaned)):
        found += [reading._replace(cost=2 * RARE_FORM) for reading in parse(cleaned)]
    for other in (cleaned, *alternatives[:3]):
        found += [reading._replace(cost=reading.cost + ALTERNATIVE) for reading in parse(other)]
    for other in _with_lost_marks(text) if found else ():
        found += [reading._replace(cost=LOST_MARK) for reading in parse(other)[:1]]
    cheapest = {reading.value: reading for reading in sorted(found, key=lambda reading: -reading.cost)}
    return tuple(sorted(cheapest.values(), key=lambda reading: reading.cost))[:MAX_READINGS]


def is_numeral(text: str) -> bool:
    """Whether a label is a number, however garbled."""
    return bool(readings(text)) or bool(re.match(r"([\d.]+ ?[x×] ?)?10\^", text))


def _is_wordy(text: str) -> bool:
    """Whether a label that is no number is meant to be none, rather than misread."""
    if LETTERS_FOR_DIGIT.fullmatch(text):
        return False
    return sum(map(str.isalpha, text)) > max(1, len(text) // 2) or bool(
        re.search(r"[a-z]{2}|\d[-/:]\d|^[<>≤≥]|^[A-HJ-NP-Zac-fhkmnprt-z]\d|^\(.+,.+\)$", text.replace("oo", ""))
    )


def _with_lost_marks(text: str) -> list[str]:
    """The label with a small mark put back or taken away: a minus sign, a point, the raising of an exponent."""
    if "^" in text:
        return [text.replace("^-", "^") if "^-" in text else text.replace("^", "^-"), text.replace("^", "")]
    forms = [text[1:] if text.startswith("-") else "-" + text]
    if flat := re.fullmatch(r"(.*10)(-?\d\d?)", text):
        forms.insert(0, f"{flat[1]}^{flat[2]}")
    if re.fullmatch(r"-?\d{2,4}", text):
        forms.append(re.sub(r"(\d)", r"\1.", text, count=1))
    if re.fullmatch(r"\d\d?", text):
        forms.append("." + text)
    if re.fullmatch(r"[\d.]+8", text):
        forms.append(text[:-1] + "B")
    return forms


def multiplier(text: str) -> tuple[float, float] | None:
    """The factor and the offset in a note beside an axis: "1e6", "×10^-3", "1e-5+2.1", "+1.2e3".

    An offset is printed in scientific form, so "+833" is none.
    """
    note = re.fullmatch(
        r"(?:(?:[1l]e|[x×X·.*]?10\^|[x×X]10)(?P<power>[-+]?\d\d?))?(?P<offset>[-+]\d[\d.]*(?:e[-+]?\d\d?)?)?",
        plain(text).strip("()"),
    )
    if not note or not (note["power"] or (note["offset"] and re.search(r"^\+\d(\.|$)|e", note["offset"]))):
        return None
    offset = value_of(note["offset"] or "0")
    return None if offset is None else (10.0 ** int(note["power"] or 0), offset)
