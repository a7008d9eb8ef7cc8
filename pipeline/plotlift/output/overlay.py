"""The reading, drawn over its picture."""

from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from plotlift.model.axes import Axis, Panel, Tick
from plotlift.model.geometry import Colour, Point
from plotlift.model.picture import Pixels
from plotlift.model.reading import Reading
from plotlift.model.series import Annotation, Mark, Plot, Series
from plotlift.model.status import doubts_of
from plotlift.output.canvas import Canvas

FRAME, TICK, NOTE, DOUBT = (0, 150, 136), (205, 240, 235), (120, 120, 120), (230, 0, 60)
OVERRULED = (255, 205, 120)
MAX_BRIGHTNESS = 190  # grey level; a paler series would not show on the paled picture
COURSE, RIVALS = 30, 15  # places tried for a name, and series on each side that it keeps clear of
SUFFIXES = ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k"))


def draw_overlay(pixels: Pixels, reading: Reading) -> Pixels:
    canvas = Canvas(pixels, reading.text_height, reading.turn)
    plots = reading.plots if reading.status != "not-a-chart" else ()
    for number, plot in enumerate(plots, 1):
        draw_panel(canvas, plot.panel, number)
    draw_marks(canvas, plots)
    draw_doubts(canvas, reading)
    return canvas.pixels


def draw_marks(canvas: Canvas, plots: tuple[Plot, ...]) -> None:
    for plot in plots:
        for series in plot.series:
            _draw_series(canvas, series)
    for plot in plots:
        for annotation in plot.annotations:
            _draw_annotation(canvas, annotation)
        _name_series(canvas, plot)
        for series in plot.series:
            _draw_points(canvas, series)


def draw_doubts(canvas: Canvas, reading: Reading) -> None:
    for _, doubt in doubts_of(reading):
        if doubt.box:
            box = doubt.box.grown(2 * canvas.stroke)
            canvas.box(box, DOUBT, weight=2)
            canvas.label("?", (box.left, box.top), DOUBT, align=(0, 1))


def draw_panel(canvas: Canvas, panel: Panel, number: int) -> None:
    box, length = panel.box, canvas.font / 3
    canvas.box(box, FRAME)
    side, inward = (box.right, -1) if panel.second else (box.left, 1)
    for tick in panel.up.ticks:
        canvas.line([(side - length, tick.pixel), (side + length, tick.pixel)], FRAME)
        _label_tick(canvas, panel.up, tick, (side + inward * length, tick.pixel), (panel.second, 0.5))
    for tick in panel.across.ticks:
        canvas.line([(tick.pixel, box.bottom - length), (tick.pixel, box.bottom + length)], FRAME)
        _label_tick(canvas, panel.across, tick, (tick.pixel, box.bottom - length), (0.5, 1), dodge=True)
    canvas.label(str(number), (side, box.top), FRAME, align=(panel.second, 1))


def _label_tick(canvas: Canvas, axis: Axis, tick: Tick, at: Point, align: Point, dodge: bool = False) -> None:
    """Shows the value that the table rests on, inside the frame, so that the printed label stays in sight."""
    text = tick.text
    if axis.scale is not None and axis.scale.kind in ("linear", "log"):
        value = tick.value if tick.agrees and tick.value is not None else float(axis.scale.to_value(tick.pixel))
        text = short_number(value)
    canvas.label(text, at, TICK if tick.agrees and axis.scale else OVERRULED, align, dodge)


def short_number(value: float) -> str:
    for size, suffix in SUFFIXES:
        if max(size, 1e4) <= abs(value) < 1e15:
            return f"{value / size:.4g}{suffix}"
    return f"{value:.5g}".replace("e+", "e")


def ink_of(series: Series) -> Colour:
    red, green, blue = series.style.colour
    share = min(MAX_BRIGHTNESS / max(0.3 * red + 0.59 * green + 0.11 * blue, 1), 1)
    return round(red * share), round(green * share), round(blue * share)


def _draw_series(canvas: Canvas, series: Series) -> None:
    ink = ink_of(series)
    for _, run in groupby(series.marks, lambda mark: mark.segment):
        marks = list(run)
        if _is_joined(series):
            canvas.line([(mark.x, mark.y) for mark in marks], ink)
        if series.spread == "band":
            canvas.line([(mark.x, mark.top) for mark in marks if mark.top is not None], ink)
            canvas.line([(mark.x, mark.bottom) for mark in marks if mark.bottom is not None], ink)
    for mark in series.marks:
        if series.spread == "bars":
            _draw_error_bars(canvas, mark, ink)
        if series.kind == "bars":
            _draw_bar_end(canvas, series, mark, ink)


def _draw_points(canvas: Canvas, series: Series) -> None:
    """Drawn last, so that no name hides one."""
    if series.kind != "line" or series.style.marker:
        for hidden in (False, True):
            points = [(mark.x, mark.y) for mark in series.marks if (mark.evidence == "hidden") == hidden]
            canvas.dots(points, ink_of(series), hollow=hidden)


def _draw_error_bars(canvas: Canvas, mark: Mark, ink: Colour) -> None:
    x, y, cap = mark.x, mark.y, canvas.font / 4
    for end in (mark.top, mark.bottom):
        if end is not None:
            canvas.line([(x, y), (x, end), (x - cap, end), (x + cap, end)], ink)
    for end in (mark.left, mark.right):
        if end is not None:
            canvas.line([(x, y), (end, y), (end, y - cap), (end, y + cap)], ink)


def _draw_bar_end(canvas: Canvas, series: Series, mark: Mark, ink: Colour) -> None:
    half = series.style.size / 2
    across, down = (0.0, half) if series.sideways else (half, 0.0)
    canvas.line([(mark.x - across, mark.y - down), (mark.x + across, mark.y + down)], ink, weight=2)
    if mark.base is not None:
        canvas.line([(mark.x, mark.y), (mark.base, mark.y) if series.sideways else (mark.x, mark.base)], ink)


def _name_series(canvas: Canvas, plot: Plot) -> None:
    """Each name stands where its series is farthest from the others."""
    courses = [_course(series) for series in plot.series]
    for index, (series, course) in enumerate(zip(plot.series, courses, strict=True)):
        if not len(course):
            continue
        rivals = np.vstack([course[:0], *courses[max(index - RIVALS, 0) : index], *courses[index + 1 :][:RIVALS]])
        places = course[len(course) // 5 : len(course) - len(course) // 5]
        room = np.linalg.norm(places[:, None] - rivals, axis=2).min(axis=1, initial=np.inf)
        align = (0.5, 0.5) if _is_joined(series) else (0.5, 1.3)
        canvas.label(series.name or f"series {index + 1}", places[room.argmax()], ink_of(series), align, dodge=True)


def _course(series: Series) -> NDArray[np.float64]:
    """Places spread over a series: along its line, or at its marks."""
    marks = np.array([(mark.x, mark.y) for mark in series.marks]).reshape(-1, 2)
    if not _is_joined(series) or len(marks) < 2:
        return marks[:: len(marks) // COURSE + 1]
    steps = np.linspace(0, len(marks) - 1, COURSE)
    return np.column_stack([np.interp(steps, range(len(marks)), column) for column in marks.T])


def _is_joined(series: Series) -> bool:
    return series.kind == "line" or (series.kind == "points" and bool(series.style.dash))


def _draw_annotation(canvas: Canvas, annotation: Annotation) -> None:
    ends = [annotation.start, annotation.end or annotation.start]
    canvas.line(ends, NOTE)
    canvas.dots(ends, NOTE)
    canvas.label(annotation.text or annotation.kind, annotation.start, NOTE, align=(0, -0.3), dodge=True)
