"""From pixels and scales to data values. Nothing here is stored: mend an axis and every value follows."""

from dataclasses import replace
from typing import NamedTuple

from plotlift.model.axes import Axis, Turn
from plotlift.model.geometry import Point
from plotlift.model.series import Evidence, Mark, Plot, Series
from plotlift.stages.values.categories import bar_positions, marks_at_ticks, nearest_ticks
from plotlift.stages.values.ruler import Ruler, Value

PIXEL_DECIMALS = 2


class Row(NamedTuple):
    """One point, under the column names of `data.csv`."""

    segment: int
    x: float | None
    y: float | None
    x_text: str
    point_label: str
    y_low: float | None
    y_high: float | None
    x_low: float | None
    x_high: float | None
    x_uncertainty: float | None
    y_uncertainty: float | None
    pixel_x: float
    pixel_y: float
    evidence: Evidence
    spread_evidence: str


def axes_of(plot: Plot, series: Series | None = None) -> tuple[Axis, Axis]:
    """The table's x and y axes, which are not always the horizontal and the vertical one."""
    panel = plot.panel
    return (panel.up, panel.across) if _is_sideways(plot, series) else (panel.across, panel.up)


def marks_of_rows(plot: Plot, series: Series) -> tuple[Mark, ...]:
    """One mark for each row: the series' own, or a line's height at each category."""
    sideways, x_axis = _is_sideways(plot, series), axes_of(plot, series)[0]
    if x_axis.is_category and series.kind == "line" and not series.style.marker:
        return _upright(marks_at_ticks(_upright(series.marks, sideways), x_axis), sideways)
    return series.marks


def rows_of(plot: Plot, series: Series, turn: Turn) -> list[Row]:
    sideways = _is_sideways(plot, series)
    x_axis, y_axis = axes_of(plot, series)
    marks = _upright(marks_of_rows(plot, series), sideways)
    if not marks:
        return []
    x_ruler, y_ruler = Ruler(x_axis), Ruler(y_axis)
    sigmas, bases = [mark.sigma for mark in marks], [mark.base for mark in marks]
    xs, texts = _x_values(plot, series, marks, x_ruler)
    ys = y_ruler.read([mark.y for mark in marks], sigmas, bases)
    y_ends = y_ruler.read_ends([m.top for m in marks], [m.bottom for m in marks], sigmas, bases)
    x_ends = x_ruler.read_ends([m.left for m in marks], [m.right for m in marks], sigmas)
    pixels = turn.to_picture([(m.y, m.x) if sideways else (m.x, m.y) for m in marks]).round(PIXEL_DECIMALS).tolist()
    columns = zip(marks, xs, ys, texts, y_ends, x_ends, pixels, strict=True)
    return [
        Row(
            m.segment,
            x.number,
            y.number,
            text,
            m.label,
            low,
            high,
            left,
            right,
            x.error,
            y.error,
            px,
            py,
            *_evidence(m),
        )
        for m, x, y, text, (low, high), (left, right), (px, py) in columns
    ]


def _evidence(mark: Mark) -> tuple[Evidence, str]:
    """Of the point, and of its error bar or band."""
    has_spread = (mark.top, mark.bottom, mark.left, mark.right) != (None,) * 4
    return mark.evidence, ("hidden" if mark.spread_hidden else "seen") if has_spread else ""


def place_of(plot: Plot, point: Point, sigma: float) -> tuple[float | str | None, float | None]:
    """A free position in data units; x is text on an axis of dates or of categories that are no numbers."""
    x_axis, y_axis = axes_of(plot)
    along, height = point[::-1] if _is_sideways(plot, None) else point
    y = Ruler(y_axis).read([height], [sigma])[0].number
    x = Ruler(x_axis).read([along], [sigma])
    if x_axis.is_category and x[0].number is None:
        tick = nearest_ticks([along], x_axis)[0]
        return tick.text if tick else None, y
    return Ruler(x_axis).dates(x)[0] or x[0].number, y


def _is_sideways(plot: Plot, series: Series | None) -> bool:
    if any(each.sideways for each in plot.series):
        return True
    up, across = plot.panel.up, plot.panel.across
    if not up.is_category or (across.is_category and not _all_numbers(across)):
        return False
    is_curve = series is not None and series.kind == "line"
    return not _all_numbers(up) or not (is_curve or across.is_category)


def _all_numbers(axis: Axis) -> bool:
    return all(tick.value is not None for tick in axis.ticks)


def _upright(marks: tuple[Mark, ...], sideways: bool) -> tuple[Mark, ...]:
    """The marks with the table's x in their `x`."""
    if not sideways:
        return marks
    return tuple(replace(m, x=m.y, y=m.x, top=m.left, bottom=m.right, left=m.top, right=m.bottom) for m in marks)


def _x_values(plot: Plot, series: Series, marks: tuple[Mark, ...], ruler: Ruler) -> tuple[list[Value], list[str]]:
    places, axis = [mark.x for mark in marks], ruler.axis
    if axis.is_category:
        ticks = nearest_ticks(places, axis, one_each=bool(series.style.dash) and series.kind != "bars")
        return [Value.exact(tick.value if tick else None) for tick in ticks], [t.text if t else "" for t in ticks]
    if series.kind == "bars" and axis.scale is not None:
        places, own_ticks = bar_positions(plot, series, axis)
        if own_ticks and axis.scale.kind != "date":
            return [Value.exact(tick.value) for tick in own_ticks], [tick.text for tick in own_ticks]
    values = ruler.read(places, [mark.sigma for mark in marks])
    texts = ruler.dates(values)
    return [Value(None, value.error) if text else value for value, text in zip(values, texts, strict=True)], texts
