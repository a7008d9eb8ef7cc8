"""From what the page asks for to an entry of `edits.toml`."""

from typing import Any, Literal

import msgspec

from plotlift.errors import InputError
from plotlift.hints import check_hints
from plotlift.hints.apply import REACH, fingerprint
from plotlift.hints.locate import Address, anchor, count_marks
from plotlift.hints.prepare import straight_point
from plotlift.model.edits import AddPoint
from plotlift.model.geometry import Point
from plotlift.model.reading import Reading

DECIMALS = 2  # of a position, as in the tables


class Change(msgspec.Struct, forbid_unknown_fields=True):
    """The page knows series by their numbers, which hold only for the revision that it shows."""

    revision: str
    table: Literal["edit", "tick", "scale", "series", "plot_area", "ignore"]
    entry: dict[str, Any]
    series: Address | None = None
    into: Address | None = None


def entry_for(change: Change, reading: Reading) -> Any:
    """Checked as a typed hint would be, and naming series by places that they pass."""
    fields = dict(change.entry)
    if change.series:
        fields["series"] = _place_on(reading, change.series)
        fields["named"] = reading.plots[change.series.plot].series[change.series.series].name
    if change.into:
        fields["into"] = _place_on(reading, change.into)
    if fields.get("do") == "accept":
        fields["reading"] = fingerprint(reading)
    (entry,) = getattr(check_hints({change.table: fields}), change.table)
    if isinstance(entry, AddPoint) and change.series:  # the person sees these, and still wants one more
        series, at = (
            reading.plots[change.series.plot].series[change.series.series],
            straight_point(entry.at, reading.turn),
        )
        return msgspec.structs.replace(entry, others=count_marks(series, at, REACH * reading.text_height))
    return entry


def _place_on(reading: Reading, address: Address) -> Point:
    plots = reading.plots
    if not (0 <= address.plot < len(plots) and 0 <= address.series < len(plots[address.plot].series)):
        raise InputError("there is no such series")
    x, y = reading.turn.to_picture(anchor(plots, address)).round(DECIMALS).tolist()
    return x, y
