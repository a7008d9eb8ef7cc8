"""An axis after a person has set, moved or deleted a tick, or chosen its scale. A typed tick has no label box."""

from collections.abc import Sequence
from dataclasses import replace
from math import hypot, isfinite

import numpy as np

from plotlift.hints.doubts import settled, unaccepted
from plotlift.hints.panels import with_second_axis
from plotlift.hints.prepare import straight_point
from plotlift.hints.targets import LostEdit, panel_at, twins_of, with_plot
from plotlift.model import edits
from plotlift.model.axes import Axis, Scale, ScaleKind, Tick
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Point
from plotlift.model.reading import Reading

SAME_TICK = 0.5  # text heights within which a place means a tick that is there
ON_SCALE = 0.3  # text heights between a tick and the place of its value
TYPED_SIGMA = 0.25  # pixels; how well a person places a tick


def edit_axis(reading: Reading, edit: edits.AxisEdit) -> Reading:
    is_x, second = edit.axis == "x", edit.second and edit.axis == "y"
    if second:
        reading = with_second_axis(reading, edit.panel)
    index = panel_at(reading, edit.panel, second)
    panel = reading.plots[index].panel
    if panel.centre:
        raise LostEdit("there is no straight axis to the panel", edit.panel)
    old = panel.across if is_x else panel.up
    ticks = _ticks_after(old, edit, reading)
    axis, fault = _calibrated(old, ticks, edit.kind, ON_SCALE * reading.text_height)
    name = "the second y axis" if second else f"the {edit.axis} axis"
    sharing = twins_of(reading, index) if is_x else [index]
    reading = settled(unaccepted(reading), lambda doubt: name in doubt.text, sharing)
    for plot, i in ((reading.plots[i], i) for i in sharing):
        doubts = (*plot.panel.doubts, *([Doubt(f"{name} {fault}", panel.box)] if fault else []))
        changed = replace(plot.panel, across=axis) if is_x else replace(plot.panel, up=axis)
        reading = with_plot(reading, i, replace(plot, panel=replace(changed, doubts=doubts)))
    return reading


def _ticks_after(axis: Axis, edit: edits.AxisEdit, reading: Reading) -> list[Tick]:
    ticks, known = list(axis.ticks), dict(edit.values)

    def pixel_of(place: Point) -> float:
        return straight_point(place, reading.turn)[edit.axis == "y"]

    def take(place: Point) -> Tick | None:
        gaps = [abs(tick.pixel - pixel_of(place)) for tick in ticks]
        is_near = min(gaps, default=np.inf) <= SAME_TICK * reading.text_height
        return ticks.pop(int(np.argmin(gaps))) if is_near else None

    if isinstance(edit, edits.DeleteTick) and not take(edit.at):
        raise LostEdit("there is no tick", edit.at)
    if isinstance(edit, edits.SetTick):
        moved = take(edit.was or edit.at)
        if not (edit.label or moved):
            raise LostEdit("there is no tick", edit.was or edit.at)
        ticks = [tick for tick in ticks if abs(tick.pixel - pixel_of(edit.at)) > 1]
        text, value = (moved.text, moved.value) if moved and not edit.label else (edit.label, _number(edit.label))
        ticks.append(Tick(pixel_of(edit.at), text, value))
    if (edit.kind == "date") != (axis.scale is not None and axis.scale.kind == "date"):  # days are no other numbers
        ticks = [replace(tick, value=None if edit.kind == "date" else _number(tick.text)) for tick in ticks]
    return sorted((replace(tick, value=known.get(tick.text, tick.value)) for tick in ticks), key=lambda t: t.pixel)


def _number(text: str) -> float | None:
    try:
        return number if isfinite(number := float(text)) else None
    except ValueError:
        return None


def _calibrated(old: Axis, ticks: list[Tick], kind: ScaleKind, tolerance: float) -> tuple[Axis, str]:
    """Two typed ticks set the scale, with the labels that agree. One alone must agree with those labels."""
    if kind == "category":
        pixels = [tick.pixel for tick in ticks]
        pixels += [pixels[0] + 1] if len(pixels) == 1 else []
        names = Scale(kind, tuple(pixels), tuple(map(float, range(len(pixels))))) if pixels else None
        axis = replace(old, scale=names, ticks=tuple(replace(tick, agrees=True) for tick in ticks))
        return axis, "" if ticks else "has no ticks"
    usable = [tick for tick in ticks if tick.value is not None and (kind != "log" or tick.value > 0)]
    typed = [tick for tick in usable if tick.box is None]
    read = [tick for tick in usable if tick.box is not None and (tick.agrees or old.scale is None)]
    basis = typed if len(typed) > 1 else read if len(read) > 1 and old.scale else [*typed, *read]
    scale = _through(basis, kind, tolerance, old.scale.sigma if basis is read and old.scale else TYPED_SIGMA)
    if scale is None:
        fault = "needs two ticks" if len(basis) < 2 else "has ticks that are out of order; move or delete one"
        return replace(old, scale=None, ticks=tuple(ticks)), fault
    agreeing = [tick for tick in usable if abs(scale.to_pixel(tick.value or 0.0) - tick.pixel) <= tolerance]
    if len(scale.pixels) > 2:
        fault = f"has ticks that fit no {kind} scale, and is read piece by piece; or switch it, or mend a tick"
    elif any(tick.box is None and tick not in agreeing for tick in ticks):
        fault = f"has a typed tick that does not fit its {kind} scale; type a second, or move or delete it"
    else:
        fault, finer = "", _through(agreeing, kind, tolerance, scale.sigma)
        scale = finer if finer and len(finer.pixels) == 2 else scale
    return replace(old, scale=scale, ticks=tuple(replace(tick, agrees=tick in agreeing) for tick in ticks)), fault


def _through(ticks: Sequence[Tick], kind: ScaleKind, tolerance: float, sigma: float) -> Scale | None:
    """One straight scale if the ticks allow, else one with a knot at each; none if they run both ways."""
    pairs = sorted((tick.pixel, tick.value or 0.0) for tick in ticks)
    pixels, values = np.reshape(pairs, (-1, 2)).T
    steps = np.diff(values)
    if not len(steps) or not ((steps > 0).all() or (steps < 0).all()):
        return None
    straight = np.log10(values) if kind == "log" else values
    shares = (straight - straight[0]) / (straight[-1] - straight[0])
    length, start = np.polyfit(shares, pixels, 1).tolist()
    misses = np.abs(start + length * shares - pixels)
    if misses.max() > tolerance:
        return Scale(kind, tuple(pixels.tolist()), tuple(values.tolist()), max(sigma, TYPED_SIGMA))
    ends = float(values[0]), float(values[-1])
    return Scale(kind, (start, start + length), ends, max(sigma, hypot(*misses) / len(misses)))
