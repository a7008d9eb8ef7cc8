"""What a person types as a tick or in the table: one meaning, or a message."""

import re
from datetime import datetime
from typing import Any

from plotlift.errors import InputError
from plotlift.model.axes import Axis
from plotlift.stages.axes.dates import parse_date
from plotlift.stages.axes.hinted import MEASURE, is_date, without_unit
from plotlift.stages.axes.numbers import SUFFIXES, parse
from plotlift.stages.values.ruler import EPOCH, SECONDS_A_DAY


def number_in(text: str) -> float:
    """A unit is dropped. A label's suffix is not: 10k is 10000."""
    measure = MEASURE.fullmatch(text)
    if measure and len(measure[2]) == 1 and measure[2] in SUFFIXES and text[-2].isspace():
        raise InputError(f"{measure[2]} may be a unit or a multiple; type the number in full, and alone")
    readings = parse(without_unit(text))
    if not readings:
        raise InputError(f'"{text}" is no number; for names or dates, switch the scale first')
    if "," in text and len({reading.value for reading in readings}) > 1:
        raise InputError(f"{text} may be {readings[0].value:g} or {readings[1].value:g}; type it without a comma")
    return readings[0].value


def days_in(text: str) -> float:
    """From 1970."""
    days = _days(text)
    if len(days) != 1:
        raise InputError(f'"{text}" is {"more than one" if days else "no"} date; type it as 2024-01-31')
    return days[0]


def _days(text: str) -> list[float]:
    if re.fullmatch(r"\d{4}(-\d\d-\d\d[T ]\d\d:\d\d(:\d\d)?)?", text):
        try:
            moment = datetime.fromisoformat(text if len(text) > 4 else f"{text}-01-01")
        except ValueError:
            return []
        return [(moment - EPOCH).total_seconds() / SECONDS_A_DAY]
    return [reading.value for reading in parse_date(text)]


def axis_fields(axis: Axis, label: str, asked: str | None) -> dict[str, Any]:
    """The `kind` and `values` of an edit to this axis. Its scale is never made log unasked."""
    kind = asked or _kind_for(axis, label)
    values = {}
    if kind == "date":
        if not (axis.scale and axis.scale.kind == "date"):
            values = {tick.text: days[0] for tick in axis.ticks if len(days := _days(tick.text)) == 1}
        values |= {label: days_in(label)} if label else {}
    elif kind != "category":
        unvalued = (tick.text for tick in axis.ticks if tick.value is None and tick.box is None)
        values = {text: found[0].value for text in unvalued if (found := parse(without_unit(text)))}
        values |= {label: number_in(label)} if label else {}
        if kind == "log" and label and values[label] <= 0:
            raise InputError(f"a log axis has no {label}; switch its scale first")
    return {"kind": kind, "values": [pair for pair in values.items() if pair[0] != f"{pair[1]:g}" or kind == "date"]}


def _kind_for(axis: Axis, label: str) -> str:
    def is_moment(text: str) -> bool:
        return is_date(text) or (not parse(text) and bool(_days(text)))

    has_date = any(tick.box is None and is_moment(tick.text) and tick.text != label for tick in axis.ticks)
    if axis.is_category:
        return "date" if has_date and is_moment(label) else "category"
    if is_moment(label) or (has_date and axis.scale is None):
        return "date"
    if axis.scale:
        return axis.scale.kind
    is_name = bool(label) and not re.search(r"\d|π", label) and all(tick.value is None for tick in axis.ticks)
    return "category" if is_name else "linear"
