"""WebPlotDigitizer's calibration points, as a turn and two scales that give the same values."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from math import atan2, degrees, isfinite

import numpy as np
from numpy.typing import NDArray

from plotlift.errors import InputError
from plotlift.model.axes import Axis, Scale, ScaleKind, Tick, Turn
from plotlift.stages.load.wpd.project import Axes, CalibrationPoint

UNREAD_TYPES = {
    "PolarAxes": "polar",
    "TernaryAxes": "ternary",
    "MapAxes": "map",
    "ImageAxes": "image",
    "CircularChartRecorderAxes": "circular recorder",
}
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)
AMBIGUOUS = re.compile(r"\^|\d[,-]\d")  # "2,5" would be taken for 2, which nobody means
MIN_SPAN = 1e-3  # pixels between an axis' two points, measured square to the other axis
TURN_DECIMALS = 6  # so that panels which lie alike share one turn; a thousandth of a pixel on any picture


@dataclass(frozen=True, slots=True)
class Calibration:
    turn: Turn
    across: Axis | None  # None: the axis of a bar chart's categories
    up: Axis | None


def calibrate(axes: Axes) -> Calibration:
    wanted = {"XYAxes": 4, "BarAxes": 2}.get(axes.type)
    if wanted is None:
        kind = UNREAD_TYPES.get(axes.type, axes.type)
        raise InputError(f"WebPlotDigitizer's {kind} axes are not read; only XY and bar axes are")
    if len(axes.calibration_points) != wanted:
        raise InputError(f"the axes have {len(axes.calibration_points)} calibration points, not {wanted}")
    return _two_axes(axes) if axes.type == "XYAxes" else _bar_axis(axes)


def _two_axes(axes: Axes) -> Calibration:
    xs, ys = axes.calibration_points[:2], axes.calibration_points[2:]
    along, upward = _direction(xs), _direction(ys)
    if axes.no_rotation:
        upright = abs(along[0] * upward[1]) > abs(along[1] * upward[0])
        along, upward = np.eye(2) if upright else np.eye(2)[::-1]
    turn = _turn(along, upward)
    return Calibration(turn, _axis(xs, turn, 0, "dx", axes.is_log_x), _axis(ys, turn, 1, "dy", axes.is_log_y))


def _bar_axis(axes: Axes) -> Calibration:
    points = axes.calibration_points
    run, rise = _direction(points)
    sideways = abs(run) > abs(rise)
    turn = Turn()
    if axes.is_rotated:
        along, square = np.array([run, rise]), np.array([-rise, run])
        turn = _turn(along, square) if sideways else _turn(square, along)
    values = _axis(points, turn, 0 if sideways else 1, "dy", axes.is_log)
    return Calibration(turn, values, None) if sideways else Calibration(turn, None, values)


def _direction(pair: list[CalibrationPoint]) -> NDArray[np.float64]:
    return np.array([pair[1].px - pair[0].px, pair[1].py - pair[0].py])


def _turn(along: NDArray[np.float64], upward: NDArray[np.float64]) -> Turn:
    """The turn whose straight frame has its horizontal along one direction and its vertical along the other."""
    run, rise = along if along[0] >= 0 else -along
    angle = -degrees(atan2(rise, run))
    slant, height = Turn(angle).to_straight(upward).tolist()
    if abs(height) < MIN_SPAN:
        raise InputError("the calibration points do not span two directions")
    return Turn(round(angle, TURN_DECIMALS) + 0.0, shear=round(slant / height, TURN_DECIMALS + 2) + 0.0)


def _axis(pair: list[CalibrationPoint], turn: Turn, coordinate: int, field: str, is_log: bool) -> Axis:
    pixels = turn.to_straight([(point.px, point.py) for point in pair])[:, coordinate].tolist()
    texts = [str(getattr(point, field)).strip() for point in pair]
    is_date = any(re.search("[/:]", text) for text in texts)
    values = [_days(text) if is_date else _number(text) for text in texts]
    if abs(pixels[0] - pixels[1]) < MIN_SPAN or values[0] == values[1]:
        raise InputError("an axis' two calibration points have one place or one value")
    if is_log and min(values) <= 0 <= max(values):
        raise InputError(f"a log axis is calibrated from {min(values):g} to {max(values):g}, which takes in zero")
    first, last = sorted(map(Tick, pixels, texts, values), key=lambda tick: tick.pixel)
    kind: ScaleKind = "date" if is_date else "log" if is_log else "linear"
    ordered = tuple(values if pixels[0] < pixels[1] else values[::-1])
    return Axis(Scale(kind, (first.pixel, last.pixel), ordered), (first, last))


def as_number(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return number if isfinite(number) else None


def _number(text: str) -> float:
    """The number that the text starts with."""
    start = NUMBER.match(text)
    if not start or AMBIGUOUS.search(text) or (number := as_number(start[0])) is None:
        raise InputError(f"the calibration value {text!r} is no number")
    return number


def _days(text: str) -> float:
    """From 1970, which is also the day of a bare time. Fields may be left out from the end."""
    fields = re.split("[/ :]", text)
    try:
        numbers = [*([] if "/" in text else [1970, 1, 1]), *map(_number, fields)]
        year, month, day, hours, minutes, seconds = numbers + [1, 1, 1, 0, 0, 0][len(numbers) :]
        time = timedelta(days=int(day) - 1, hours=int(hours), minutes=int(minutes), seconds=seconds)
        if not 1 <= day <= 31:
            raise ValueError
        return (datetime(int(year), int(month), 1) + time - datetime(1970, 1, 1)) / timedelta(days=1)
    except (InputError, ValueError, OverflowError):
        raise InputError(f"the calibration value {text!r} is no date of the form yyyy/mm/dd hh:mm:ss") from None
