"""The reading, drawn over its picture."""

from itertools import groupby

from plotlift.model.axes import Axis, Panel, Tick
from plotlift.model.geometry import Colour
from plotlift.model.picture import Pixels
from plotlift.model.reading import Reading
from plotlift.model.series import Annotation, Mark, Plot, Series
from plotlift.values.status import doubts_of
from plotlift.write.canvas import Canvas

FRAME, TICK, NOTE, DOUBT = (0, 150, 136), (205, 240, 235), (120, 120, 120), (230, 0, 60)
OVERRULED = (255, 205, 120)
MAX_BRIGHTNESS = 190  # grey level; a paler series would not show on the paled picture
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
        for number, series in enumerate(plot.series, 1):
            _name_series(canvas, series, number, len(plot.series))


def draw_doubts(canvas: Canvas, reading: Reading) -> None:
    for _, doubt in doubts_of(reading):
        if doubt.box:
            box = doubt.box.grown(2 * canvas.stroke)
            canvas.box(box, DOUBT, weight=2)
            canvas.label("?", (box.left, box.top), DOUBT, align=(0, 1))


def draw_panel(canvas: Canvas, panel: Panel, number: int) -> None:
    box, length = panel.box, canvas.font / 3
    canvas.box(box, FRAME)
    for tick in panel.across.ticks:
        canvas.line([(tick.pixel, box.bottom - length), (tick.pixel, box.bottom + length)], FRAME)
        _label_tick(canvas, panel.across, tick, (tick.pixel, box.bottom - length), (0.5, 1))
    side, inward = (box.right, -1) if panel.second else (box.left, 1)
    for tick in panel.up.ticks:
        canvas.line([(side - length, tick.pixel), (side + length, tick.pixel)], FRAME)
        _label_tick(canvas, panel.up, tick, (side + inward * length, tick.pixel), (panel.second, 0.5))
    canvas.label(str(number), (side, box.top), FRAME, align=(panel.second, 1))


def _label_tick(canvas: Canvas, axis: Axis, tick: Tick, at: tuple[float, float], align: tuple[float, float]) -> None:
    """Shows the value that the table rests on, inside the frame, so that the printed label stays in sight."""
    text = tick.text
    if axis.scale is not None and axis.scale.kind in ("linear", "log"):
        value = tick.value if tick.agrees and tick.value is not None else float(axis.scale.to_value(tick.pixel))
        text = short_number(value)
    canvas.label(text, at, TICK if tick.agrees and axis.scale else OVERRULED, align)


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
        if series.kind == "line" or (series.kind == "points" and series.style.dash):
            canvas.line([(mark.x, mark.y) for mark in marks], ink)
        if series.spread == "band":
            canvas.line([(mark.x, mark.top) for mark in marks if mark.top is not None], ink)
            canvas.line([(mark.x, mark.bottom) for mark in marks if mark.bottom is not None], ink)
    for mark in series.marks:
        if series.spread == "bars":
            _draw_error_bars(canvas, mark, ink)
        if series.kind == "bars":
            _draw_bar_end(canvas, series, mark, ink)
    if series.kind != "line" or series.style.marker:
        canvas.dots([(mark.x, mark.y) for mark in series.marks if mark.evidence != "hidden"], ink)
        canvas.dots([(mark.x, mark.y) for mark in series.marks if mark.evidence == "hidden"], ink, hollow=True)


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


def _name_series(canvas: Canvas, series: Series, number: int, count: int) -> None:
    """Each series is named at another part of its course, so that the names keep apart."""
    if series.marks:
        mark = series.marks[int(len(series.marks) * number / (count + 1))]
        at = mark.x + canvas.font / 2, mark.y - canvas.font / 4
        canvas.label(series.name or f"series {number}", at, ink_of(series), align=(0, 1), dodge=True)


def _draw_annotation(canvas: Canvas, annotation: Annotation) -> None:
    ends = [annotation.start, annotation.end or annotation.start]
    canvas.line(ends, NOTE)
    canvas.dots(ends, NOTE)
    canvas.label(annotation.text or annotation.kind, annotation.start, NOTE, align=(0, -0.3), dodge=True)
