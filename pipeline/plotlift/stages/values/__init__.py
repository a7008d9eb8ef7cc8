"""From pixels and scales to data values. Nothing here is stored: mend an axis and every value follows."""

from collections.abc import Sequence
from typing import NamedTuple

from plotlift.marks import kind_of
from plotlift.marks.kind import Kind, agrees, is_sideways, printed_value, rising
from plotlift.marks.ticks import tick_step
from plotlift.model.axes import Axis, Turn
from plotlift.model.geometry import Point
from plotlift.model.series import Annotation, Evidence, Mark, Plot, Role, Series
from plotlift.stages.values.categories import nearest_ticks
from plotlift.stages.values.laws import fit_law
from plotlift.stages.values.ruler import Ruler, Value, rounded
from plotlift.stages.values.wording import EACH_GROUP, group_size

PIXEL_DECIMALS = 2
ANNOTATION_SIGMA = 0.25  # pixels; sets only how many digits an annotation's position gets
UNDER_TICK = 0.15  # tick steps within which a number at risk or a marker counts at a tick
AT_ZERO = 2.0  # pixels; the same for the vertex of a line

Ends = tuple[float | None, float | None]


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
    n: int | None
    role: Role
    y_q1: float | None
    y_q3: float | None
    width: float | None


def axes_of(plot: Plot, series: Series | None = None) -> tuple[Axis, Axis]:
    """The table's x and y axes, which are not always the horizontal and the vertical one."""
    if series is not None:
        return kind_of(plot, series).axes()
    return (plot.panel.up, plot.panel.across) if is_sideways(plot) else (plot.panel.across, plot.panel.up)


def marks_of_rows(plot: Plot, series: Series) -> tuple[Mark, ...]:
    """One mark for each row: the series' own, or a line's height at each category."""
    return kind_of(plot, series).row_marks()


def role_of(plot: Plot, series: Series) -> Role:
    return series.role or ("fit" if series.kind == "line" and fit_law(plot, series) else "measured")


def rows_of(plot: Plot, series: Series, turn: Turn) -> list[Row]:
    kind = kind_of(plot, series)
    drawn = kind.row_marks()
    if not drawn:
        return []
    marks = kind.on_axes(drawn)
    x_ruler, y_ruler = map(Ruler, kind.axes())
    sigmas, bases = [mark.sigma for mark in marks], [mark.base for mark in marks]
    xs, texts = _x_values(kind, marks, x_ruler)
    ys = y_ruler.read([mark.y for mark in marks], sigmas, bases)
    y_ends = y_ruler.read_ends([m.top for m in marks], [m.bottom for m in marks], sigmas, bases)
    x_ends = x_ruler.read_ends([m.left for m in marks], [m.right for m in marks], sigmas)
    quartiles = y_ruler.read_ends([m.q1 for m in marks], [m.q3 for m in marks], sigmas)
    widths = _widths(kind, marks, x_ruler)
    pixels = turn.to_picture([(mark.x, mark.y) for mark in drawn]).round(PIXEL_DECIMALS).tolist()
    role, own_n = role_of(plot, series), series.n or group_size(series.name)
    is_one_group = len(plot.series) == 1 and (len(set(texts)) == 1 or kind.is_joined)  # else a title gives the total
    panel_n = group_size(plot.panel.title) if is_one_group or EACH_GROUP.search(plot.panel.title) else None
    rows = []
    for i, mark in enumerate(marks):
        text = mark.category or texts[i]
        y, evidence = _printed_or_drawn(mark, ys[i], y_ruler.axis)
        (low, high), spread_evidence = _printed_or_drawn_ends(mark, y_ends[i], y_ruler.axis)
        q1, q3 = quartiles[i] if None in quartiles[i] else sorted(quartiles[i], key=lambda end: end or 0)
        n = mark.n or group_size(mark.label) or _one_of(own_n, group_size(text), panel_n)
        place = mark.segment, xs[i].number, y.number, text, mark.label, low, high, *x_ends[i], xs[i].error, y.error
        px, py = pixels[i]
        rows.append(Row(*place, px, py, evidence, spread_evidence, n, mark.role or role, q1, q3, widths[i]))
    return rows


def _one_of(of_series: int | None, of_category: int | None, of_panel: int | None) -> int | None:
    """Where a series and a category both have a size, neither need be that of the group that they share."""
    if of_series and of_category and of_series != of_category:
        return None
    return of_series or of_category or of_panel


def _printed_or_drawn(mark: Mark, drawn: Value, axis: Axis) -> tuple[Value, Evidence]:
    """A printed number was rounded, so it may be off by its distance from the mark, and by the mark's own error."""
    printed = printed_value(mark, axis.scale)
    if printed is None:
        return drawn, "seen" if mark.evidence == "printed" else mark.evidence
    if drawn.number is None or drawn.error is None:
        return Value(printed, None), "printed"
    return Value(printed, rounded(printed, abs(printed - drawn.number) + drawn.error).error), "printed"


def _printed_or_drawn_ends(mark: Mark, drawn: Ends, axis: Axis) -> tuple[Ends, str]:
    if mark.printed_ends and mark.evidence != "edited":
        places = (mark.top, mark.bottom)[:: rising(axis) or 1]
        if all(agrees(end, place, axis.scale) for end, place in zip(mark.printed_ends, places, strict=True)):
            return mark.printed_ends, "printed"
    has_spread = (mark.top, mark.bottom, mark.left, mark.right) != (None,) * 4
    return drawn, ("hidden" if mark.spread_hidden else "seen") if has_spread else ""


def _widths(kind: Kind, marks: Sequence[Mark], ruler: Ruler) -> list[float | None]:
    widths = kind.bin_widths(marks)
    if not any(widths):
        return widths
    sides = [(m.x - w / 2, m.x + w / 2) if w else (None, None) for m, w in zip(marks, widths, strict=True)]
    lengths = ruler.read([right for _, right in sides], [mark.sigma for mark in marks], [left for left, _ in sides])
    return [length.number and abs(length.number) for length in lengths]


def place_of(plot: Plot, point: Point, sigma: float = ANNOTATION_SIGMA) -> tuple[float | str | None, float | None]:
    """A free position in data units; x is text on an axis of dates or of categories that are no numbers."""
    if plot.panel.centre:
        return None, None
    x_axis, y_axis = axes_of(plot)
    along, height = point[::-1] if is_sideways(plot) else point
    y = Ruler(y_axis).read([height], [sigma])[0].number
    x = Ruler(x_axis).read([along], [sigma])
    if x_axis.is_category and x[0].number is None:
        tick = nearest_ticks([along], x_axis)[0]
        return tick.text if tick else None, y
    return Ruler(x_axis).dates(x)[0] or x[0].number, y


def start_of(plot: Plot, note: Annotation) -> tuple[float | str | None, float | None]:
    """A number at risk has only a time: that of the tick above it, since text is never quite centred."""
    if note.kind != "at-risk":
        return place_of(plot, note.start)
    axis, at = plot.panel.across, note.start[0]
    tick = nearest_ticks([at], axis)[0]
    if tick and tick.agrees and tick.value is not None and abs(tick.pixel - at) <= UNDER_TICK * tick_step(axis):
        return tick.value, None
    return place_of(plot, note.start)[0], None


def _x_values(kind: Kind, marks: tuple[Mark, ...], ruler: Ruler) -> tuple[list[Value], list[str]]:
    axis = ruler.axis
    if axis.is_category:
        one_each = kind.is_joined and bool(kind.series.style.dash)
        ticks = nearest_ticks([mark.x for mark in marks], axis, one_each)
        return [Value.exact(tick.value if tick else None) for tick in ticks], [t.text if t else "" for t in ticks]
    places, own_ticks = kind.x_places(marks)
    if own_ticks and axis.scale is not None and axis.scale.kind != "date":
        return [Value.exact(tick.value) for tick in own_ticks], [tick.text for tick in own_ticks]
    values = ruler.read(places, [mark.sigma for mark in marks])
    if (zero := _zero_of_log_axis(axis)) is not None:
        reach = AT_ZERO if kind.series.kind == "line" else max(UNDER_TICK * tick_step(axis), AT_ZERO)
        values = [Value.exact(0.0) if abs(at - zero) <= reach else v for at, v in zip(places, values, strict=True)]
    texts = ruler.dates(values)
    return [Value(None, value.error) if text else value for value, text in zip(values, texts, strict=True)], texts


def _zero_of_log_axis(axis: Axis) -> float | None:
    """The pixel of a tick printed 0, as for a control among doses: no log scale can give that value."""
    is_log = axis.scale is not None and axis.scale.kind == "log"
    return axis.ticks[0].pixel if is_log and axis.ticks and axis.ticks[0].value == 0 else None
