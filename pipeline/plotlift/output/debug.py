"""A picture for each stage, for `--debug`."""

from plotlift.model.geometry import Box
from plotlift.model.legend import Keys
from plotlift.model.picture import Pixels
from plotlift.model.reading import Reading
from plotlift.model.status import doubts_of
from plotlift.model.text import Text
from plotlift.output.canvas import Canvas, to_png
from plotlift.output.overlay import DOUBT, FRAME, NOTE, TICK, draw_doubts, draw_marks, draw_panel

UNSURE = 0.8  # a word's confidence below which its box is red


def debug_files(pixels: Pixels, words: Text, reading: Reading) -> dict[str, bytes]:
    text, axes, legend, series, verdict = (Canvas(pixels, reading.text_height, reading.turn) for _ in range(5))
    _draw_words(text, words)
    for number, plot in enumerate(reading.plots, 1):
        draw_panel(axes, plot.panel, number)
        across, up = (axis.scale.kind if axis.scale else "unread" for axis in (plot.panel.across, plot.panel.up))
        lines = plot.panel.title, f"x: {across} {plot.panel.across.label}", f"y: {up} {plot.panel.up.label}"
        for row, line in enumerate(filter(None, lines)):
            axes.label(line, plot.panel.box.centre, FRAME, align=(0.5, 1.5 - row - 3 * plot.panel.second))
    _draw_keys(legend, reading.keys)
    draw_marks(series, reading.plots)
    _draw_verdict(verdict, reading)
    stages = {"text": text, "axes": axes, "legend": legend, "series": series, "verify": verdict}
    return {f"debug-{i}-{name}.png": to_png(canvas.pixels) for i, (name, canvas) in enumerate(stages.items(), 1)}


def _draw_words(canvas: Canvas, text: Text) -> None:
    for word in text.words:
        canvas.box(word.box, FRAME if word.confidence >= UNSURE else DOUBT)
    for word in text.words:
        canvas.label(word.text, (word.box.left, word.box.top), TICK, align=(0, 1), dodge=True)


def _draw_keys(canvas: Canvas, keys: Keys) -> None:
    for legend in keys.legends:
        canvas.box(legend.box, FRAME, weight=2)
        for entry in legend.entries:
            if entry.sample:
                canvas.box(entry.sample.grown(1), DOUBT)
            canvas.label(entry.name, _left_of(entry.text_box), TICK, align=(0, 0.5))
    for bar in keys.colour_bars:
        canvas.box(bar.box, FRAME, weight=2)
        canvas.label(f"{bar.label} {bar.values[0]:g} to {bar.values[-1]:g}", _left_of(bar.box), TICK, align=(1, 0.5))


def _draw_verdict(canvas: Canvas, reading: Reading) -> None:
    draw_doubts(canvas, reading)
    canvas.label(reading.status, (0, 0), {"ok": FRAME, "review": DOUBT}.get(reading.status, NOTE))
    for row, (_, doubt) in enumerate(doubts_of(reading), 1):
        canvas.label(doubt.text, _left_of(doubt.box) if doubt.box else (0, 1.3 * row * canvas.font), DOUBT, dodge=True)


def _left_of(box: Box) -> tuple[float, float]:
    return box.left, box.centre[1]
