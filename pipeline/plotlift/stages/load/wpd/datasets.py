"""A WebPlotDigitizer project's datasets on one set of axes, as a plot."""

from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from plotlift.errors import InputError
from plotlift.model.axes import Axis, Panel, Scale, Tick
from plotlift.model.geometry import Box
from plotlift.model.series import Mark, Plot, Series, SeriesKind, Spread, Style
from plotlift.stages.load.wpd.calibration import Calibration, as_number
from plotlift.stages.load.wpd.project import OWN_KEY, Axes, DataPoint, Dataset

END_GROUPS = ("y_low", "y_high", "x_low", "x_high", "base")  # point groups that belong to the first group's point
BAR_STEP = 1e-3  # pixels between bars that share a place: too little to see
MILLISECONDS_A_DAY = 86_400_000


class SeriesNotes(msgspec.Struct):
    name: str | None = None  # a dataset's own name must be unique, and cannot be empty
    dataset: str | None = None  # that own name, to tell whether a person has changed it since
    kind: SeriesKind | None = None
    marker: str = ""
    dash: str = ""
    size: float = 0.0
    spread: Spread = ""


class PanelNotes(msgspec.Struct):
    title: str = ""
    across: str = ""
    up: str = ""


def plot_of(axes: Axes, calibration: Calibration, datasets: list[Dataset]) -> Plot:
    series = [each for dataset in datasets for each in _series_of(dataset, calibration)]
    if not (calibration.across and calibration.up):
        series = _apart(series, "y" if calibration.across else "x")
    across, up = calibration.across or _categories(series, 0), calibration.up or _categories(series, 1)
    if axes.type == "BarAxes":
        series = [replace(each, marks=tuple(replace(mark, label="") for mark in each.marks)) for each in series]
    marks = [mark for each in series for mark in each.marks]
    xs = [*(mark.x for mark in marks), *(tick.pixel for tick in across.ticks)]
    ys = [*(mark.y for mark in marks), *(tick.pixel for tick in up.ticks)]
    notes = _notes(axes.metadata, PanelNotes)
    across, up = replace(across, label=notes.across), replace(up, label=notes.up)
    return Plot(Panel(Box(min(xs), min(ys), max(xs), max(ys)), across, up, notes.title), tuple(series))


def _notes(metadata: dict[str, Any], kind: Any) -> Any:
    try:
        return msgspec.convert(metadata.get(OWN_KEY, {}), kind)
    except msgspec.ValidationError as error:
        raise InputError(f"the project's `{OWN_KEY}` metadata is damaged ({error})") from error


def _series_of(dataset: Dataset, calibration: Calibration) -> list[Series]:
    """One series; and one more for each point group that is not known to be an error bar's end."""
    groups = dataset.group_names or [""]
    marks: dict[int, list[Mark]] = {}
    ends: dict[int | None, dict[str, Mark]] = {}
    for point in dataset.data:
        if (group := _group(point, groups)) and groups[group] in END_GROUPS:
            ends.setdefault(point.tuple, {})[groups[group]] = _mark(point, dataset, calibration)
    for point in dataset.data:
        if not (group := _group(point, groups)) or groups[group] not in END_GROUPS:
            own_ends = {} if group else ends.get(point.tuple, {})
            marks.setdefault(group, []).append(_with_ends(_mark(point, dataset, calibration), own_ends, calibration))
    notes = _notes(dataset.metadata, SeriesNotes)
    name = notes.name if notes.dataset == dataset.name else dataset.name
    red, green, blue = np.clip([*dataset.colour, 0, 0, 0][:3], 0, 255).tolist()
    kind: SeriesKind = notes.kind or ("points" if calibration.across and calibration.up else "bars")
    return [
        Series(
            kind,
            tuple(own),
            Style((red, green, blue), notes.marker, notes.dash, size=notes.size),
            f"{name}, {groups[group]}" if len(marks) > 1 else name,
            (notes.spread or "bars") if not group and any(set(each) - {"base"} for each in ends.values()) else "",
            sideways=kind == "bars" and calibration.up is None,
        )
        for group, own in marks.items()
    ]


def _group(point: DataPoint, groups: list[str]) -> int:
    return point.group if point.group and 0 < point.group < len(groups) else 0


def _mark(point: DataPoint, dataset: Dataset, calibration: Calibration) -> Mark:
    given = point.metadata or {}
    pairs = given.items() if isinstance(given, dict) else zip(dataset.metadata_keys, given, strict=False)
    notes = {key.lower(): value for key, value in pairs if value is not None}
    x, y = calibration.turn.to_straight((point.x, point.y)).tolist()
    mark = Mark(x, y, segment=int(as_number(str(notes.get("segment"))) or 1), label=str(notes.get("label", "")))
    return _overridden(mark, notes["overrides"], calibration) if isinstance(notes.get("overrides"), dict) else mark


def _overridden(mark: Mark, typed: dict[str, Any], calibration: Calibration) -> Mark:
    """A value that the user typed moves its point to where that value lies."""
    x_key = "y" if calibration.up is None else "x"
    place = [mark.x, mark.y]
    for index, (key, axis) in enumerate(((x_key, calibration.across), ("y", calibration.up))):
        if axis and axis.scale and (value := as_number(str(typed.get(key)))) is not None:
            if axis.scale.kind == "log" and value * axis.scale.values[0] <= 0:
                raise InputError(f"the typed value {value:g} cannot lie on a log axis")
            place[index] = float(axis.scale.to_pixel(value / (MILLISECONDS_A_DAY if axis.scale.kind == "date" else 1)))
    return replace(mark, x=place[0], y=place[1], evidence="edited")


def _with_ends(mark: Mark, ends: dict[str, Mark], calibration: Calibration) -> Mark:
    sideways = calibration.up is None
    fields: dict[str, Any] = {}
    for group, end in ends.items():
        is_across = group.startswith("x") != sideways
        axis = calibration.across if is_across else calibration.up
        rises = axis is None or axis.scale is None or axis.scale.values[-1] > axis.scale.values[0]
        side = (("top", "bottom"), ("left", "right"))[is_across][group.endswith("high") == rises]
        fields["base" if group == "base" else side] = end.x if is_across else end.y
    return replace(mark, **fields)


def _apart(series: list[Series], along: str) -> list[Series]:
    """Bars of different labels that were clicked in one place each get a place of their own."""
    labels: dict[float, list[str]] = {}

    def moved(mark: Mark, index: int) -> Mark:
        label, place = mark.label or f"Bar{index}", getattr(mark, along)
        if label not in (here := labels.setdefault(place, [])):
            here.append(label)
        changes: dict[str, Any] = {"label": label, along: place + BAR_STEP * here.index(label)}
        return replace(mark, **changes)

    return [replace(each, marks=tuple(moved(mark, i) for i, mark in enumerate(each.marks))) for each in series]


def _categories(series: list[Series], coordinate: int) -> Axis:
    """Each bar has a tick of its own, with its label."""
    labels = {(mark.x, mark.y)[coordinate]: mark.label for each in series for mark in each.marks}
    ticks = tuple(Tick(pixel, text, as_number(text)) for pixel, text in sorted(labels.items()))
    return Axis(Scale.counting([tick.pixel for tick in ticks]), ticks)
