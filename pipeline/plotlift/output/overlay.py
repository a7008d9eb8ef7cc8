"""The reading, drawn over its picture."""

import numpy as np
from numpy.typing import NDArray

from plotlift.marks import kind_of
from plotlift.marks.kind import Kind
from plotlift.marks.shapes import Shape, polar_ticks
from plotlift.model.axes import Axis, Panel, Tick
from plotlift.model.geometry import Box, Colour, Point
from plotlift.model.picture import Pixels
from plotlift.model.reading import Reading
from plotlift.model.series import Annotation, Plot, Series
from plotlift.model.status import doubts_of
from plotlift.output.canvas import Canvas

FRAME, TICK, NOTE, DOUBT = (0, 150, 136), (205, 240, 235), (120, 120, 120), (230, 0, 60)
OVERRULED = (255, 205, 120)
MAX_BRIGHTNESS = 190  # grey level; a paler series would not show on the paled picture
MOST_CROSSED = 4  # outlines of doubts that another may meet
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
    kinds = [[kind_of(plot, series) for series in plot.series] for plot in plots]
    shapes = [(shape, ink_of(kind.series)) for own in kinds for kind in own for shape in kind.shapes()]
    for shape, ink in shapes:
        _draw_lines(canvas, shape, ink)
    for plot, own in zip(plots, kinds, strict=True):
        for annotation in plot.annotations:
            _draw_annotation(canvas, annotation)
        for kind in own:
            for text, at in kind.labels():
                canvas.label(text, at, ink_of(kind.series), align=(0.5, -0.3), dodge=True)
        _name_series(canvas, own)
    for shape, ink in shapes:  # last, so that no name hides a point
        if shape.form in ("dots", "rings"):
            canvas.dots([point for path in shape.paths for point in path], ink, hollow=shape.form == "rings")


def draw_doubts(canvas: Canvas, reading: Reading) -> None:
    """A thin outline just outside each place, which leaves the place itself in sight. Many would hide it."""
    drawn: list[Box] = []
    for box in dict.fromkeys(doubt.box for _, doubt in doubts_of(reading) if doubt.box):
        outline = box.grown(2 * canvas.stroke)
        if sum(bool(outline.shared_area(other)) for other in drawn) < MOST_CROSSED:
            drawn.append(outline)
            canvas.box(outline, DOUBT)


def draw_panel(canvas: Canvas, panel: Panel, number: int) -> None:
    box, length = panel.box, canvas.font / 3
    canvas.box(box, FRAME)
    if panel.centre:
        spokes, rings = polar_ticks(panel, panel.centre)
        for axis, ticks in ((panel.across, spokes), (panel.up, rings)):
            for tick, at in ticks:
                _label_tick(canvas, axis, tick, at, (0.5, 0.5), dodge=True)
        canvas.label(str(number), (box.left, box.top), FRAME, align=(0, 1))
        return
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


def _draw_lines(canvas: Canvas, shape: Shape, ink: Colour) -> None:
    """What is filled is only outlined here: the picture must show through."""
    if shape.form not in ("dots", "rings"):
        for path in filter(None, shape.paths):
            closed = [*path, path[0]] if shape.form in ("fill", "band") else path
            canvas.line(closed, ink, weight=2 if shape.form == "edge" else 1)


def _name_series(canvas: Canvas, kinds: list[Kind]) -> None:
    """Each name stands where its series is farthest from the others."""
    courses = [_course(kind) for kind in kinds]
    for index, (kind, course) in enumerate(zip(kinds, courses, strict=True)):
        series = kind.series
        if not len(course):
            continue
        rivals = np.vstack([course[:0], *courses[max(index - RIVALS, 0) : index], *courses[index + 1 :][:RIVALS]])
        places = course[len(course) // 5 : len(course) - len(course) // 5]
        room = np.linalg.norm(places[:, None] - rivals, axis=2).min(axis=1, initial=np.inf)
        align = (0.5, 0.5) if kind.is_joined else (0.5, 1.3)
        canvas.label(series.name or f"series {index + 1}", places[room.argmax()], ink_of(series), align, dodge=True)


def _course(kind: Kind) -> NDArray[np.float64]:
    """Places spread over a series: along its line, or at its marks."""
    marks = np.array([(mark.x, mark.y) for mark in kind.series.marks]).reshape(-1, 2)
    if not kind.is_joined or len(marks) < 2:
        return marks[:: len(marks) // COURSE + 1]
    steps = np.linspace(0, len(marks) - 1, COURSE)
    return np.column_stack([np.interp(steps, range(len(marks)), column) for column in marks.T])


def _draw_annotation(canvas: Canvas, annotation: Annotation) -> None:
    """Only its own text is written: a word for each of a hundred arrows would hide the figure."""
    ends = [annotation.start, annotation.end or annotation.start]
    if annotation.kind == "region":
        canvas.box(Box.around(ends), NOTE)
    else:
        canvas.line(ends, NOTE)
        canvas.dots(ends, NOTE)
    if annotation.text:
        canvas.label(annotation.text, annotation.start, NOTE, align=(0, -0.3), dodge=True)
