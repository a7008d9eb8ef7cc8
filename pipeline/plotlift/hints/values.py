"""A value typed in the table, as the place that gives it."""

from decimal import Decimal

from plotlift.hints.marks import with_end, with_mark
from plotlift.hints.targets import LostEdit
from plotlift.marks.kind import Kind, rising
from plotlift.marks.shapes import angle_of, on_circle
from plotlift.model.axes import Axis
from plotlift.model.edits import FARTHEST, End, SetValue
from plotlift.model.series import Series

DIGIT_SIGMAS = 5  # last digits; twice this is the error at 95%, and digits are kept down to half of that


def with_value(kind: Kind, series: Series, index: int, edit: SetValue) -> Series:
    """Nothing else of the row changes."""
    mark, number = series.marks[index], edit.number
    match edit.column:
        case "x_text":
            return with_mark(series, index, category=edit.text, evidence=mark.evidence)
        case "point_label":
            return with_mark(series, index, label=edit.text, evidence=mark.evidence)
        case "n":
            return with_mark(series, index, n=round(number or 0) or None, evidence=mark.evidence)
        case "x" | "y" if number is None:
            raise LostEdit(f"{edit.column} cannot be empty for the point", edit.at)
    axis = kind.axes()[edit.column.startswith("y")]
    series = with_mark(series, index, sigma=min(mark.sigma, _sigma_for(axis, number)))
    if kind.is_cartesian:
        return _on_axes(kind, series, index, edit)
    if edit.column != "y" or number is None:
        raise LostEdit(f"there is no {edit.column} to the mark", edit.at)
    if series.kind == "cells" and axis.scale is None:
        return with_mark(series, index, printed=number, evidence="printed")
    level = _pixel(axis, number, edit)
    if series.kind == "cells":
        return with_mark(series, index, level=level, printed=None, evidence="edited")
    if series.kind == "slices":
        return with_mark(series, index, sweep=level)
    x, y = on_circle(kind.centre, angle_of(kind.centre, mark), level)
    return with_mark(series, index, x=x, y=y)


def _on_axes(kind: Kind, series: Series, index: int, edit: SetValue) -> Series:
    mark, column, number = series.marks[index], edit.column, edit.number
    is_y = column.startswith("y")
    axis, is_upright = kind.axes()[is_y], is_y != kind.sideways
    if column == "width":
        middle = _value(axis, mark.y if is_upright else mark.x)
        sides = [_pixel(axis, middle + side * number / 2, edit) for side in (-1, 1)] if number else None
        return with_mark(series, index, width=sides and abs(sides[1] - sides[0]))
    start = _value(axis, mark.base) if is_y and mark.base is not None else 0.0
    level = None if number is None else _pixel(axis, start + number, edit)
    if column in ("x", "y"):
        return with_mark(series, index, **{"y" if is_upright else "x": level})
    pair: tuple[End, End] = ("top", "bottom") if is_upright else ("left", "right")
    if column in ("y_q1", "y_q3"):
        pair = ("q3", "q1") if mark.q1 is not None and mark.q3 is not None and mark.q1 > mark.q3 else ("q1", "q3")
    is_low = column.endswith(("low", "q1"))
    return with_end(series, index, pair[is_low != (rising(axis) > 0)], level)


def _sigma_for(axis: Axis, number: float | None) -> float:
    """In pixels: the largest at which the table, which drops false digits, still gives all that were typed."""
    if axis.scale is None or number is None or (axis.scale.kind == "log" and number <= 0):
        return FARTHEST
    last_digit = 10.0 ** int(Decimal(f"{number:.12g}").as_tuple().exponent)
    return float(abs(axis.scale.to_pixel(number + last_digit) - axis.scale.to_pixel(number))) * DIGIT_SIGMAS


def _value(axis: Axis, pixel: float) -> float:
    return float(axis.scale.to_value(pixel)) if axis.scale else 0.0


def _pixel(axis: Axis, number: float, edit: SetValue) -> float:
    scale = axis.scale
    if scale is None or axis.is_category:
        raise LostEdit("no axis of numbers is set for the point", edit.at)
    if (scale.kind == "log" and number <= 0) or abs(pixel := float(scale.to_pixel(number))) > FARTHEST:
        raise LostEdit(f"{number:g} lies nowhere on the {scale.kind} axis of the point", edit.at)
    return pixel
