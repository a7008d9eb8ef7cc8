"""A figure's data drawn afresh as SVG, with nothing of the picture behind it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import groupby
from math import ceil

from plotlift.model.axes import Axis, Tick
from plotlift.model.geometry import Box, Point
from plotlift.model.reading import Reading
from plotlift.model.series import Mark, Plot, Series
from plotlift.output.overlay import ink_of, short_number
from plotlift.stages.values import marks_of_rows

WIDTH, HEIGHT = 300, 200  # of one plot area, in the drawing's units, as are the lengths below
LEFT, RIGHT, ABOVE, BELOW = 58, 18, 26, 42
LETTER, ROW = 6.3, 17  # a letter's usual width; a line of the legend
MAX_COLUMNS, MAX_NAME = 4, 44
STYLE = (
    "text{font:11px system-ui,sans-serif;fill:#475467;text-anchor:middle}"
    ".title{font-weight:600;fill:#1d2939}.start{text-anchor:start}.end{text-anchor:end}"
    "path{stroke-width:1.5;stroke-linejoin:round}.grid{stroke:#eaecf0;stroke-width:1}.thin{stroke-width:1}"
)
DASHES = {"dashed": "6 3", "dotted": "1.5 2.5", "dash-dot": "6 2 1.5 2"}
GLYPHS = {
    "square": "m-2.7-2.7h5.4v5.4h-5.4z",
    "diamond": "m0-3.6l3.6 3.6-3.6 3.6-3.6-3.6z",
    "triangle": "m0-3.6l3.3 5.6h-6.6z",
    "plus": "m-3.5 0h7m-3.5-3.5v7",
    "cross": "m-3-3l6 6m0-6l-6 6",
    "circle": "m-2.8 0a2.8 2.8 0 1 0 5.6 0a2.8 2.8 0 1 0-5.6 0",
}
NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class _Cell:
    """Maps a panel's pixels into its place in the drawing."""

    source: Box
    area: Box

    def x(self, pixel: float) -> float:
        return round(self.area.left + (pixel - self.source.left) / (self.source.width or 1) * WIDTH, 1)

    def y(self, pixel: float) -> float:
        return round(self.area.top + (pixel - self.source.top) / (self.source.height or 1) * HEIGHT, 1)


def redraw(reading: Reading) -> bytes:
    boxes = list(dict.fromkeys(plot.panel.box for plot in reading.plots))
    first = boxes[0]
    columns = min(sum(box.top <= first.centre[1] <= box.bottom for box in boxes), MAX_COLUMNS)
    across = LEFT + WIDTH + (LEFT if any(plot.panel.second for plot in reading.plots) else RIGHT)
    down = ABOVE + HEIGHT + BELOW
    parts: list[str] = []
    for plot in sorted(reading.plots, key=lambda plot: plot.panel.second):
        row, column = divmod(boxes.index(plot.panel.box), columns)
        left, top = column * across + LEFT, row * down + ABOVE
        parts += _plot(plot, _Cell(plot.panel.box, Box(left, top, left + WIDTH, top + HEIGHT)))
    width = columns * across
    legend, height = _legend(reading.plots, ceil(len(boxes) / columns) * down + ROW / 2, width)
    head = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height:g}" fill="none">'
    return "\n".join([head, f"<style>{STYLE}</style>", *parts, *legend, "</svg>\n"]).encode()


def _plot(plot: Plot, cell: _Cell) -> Iterator[str]:
    panel, area = plot.panel, cell.area
    middle, level = area.centre
    if not panel.second:
        yield _text(panel.title, middle, area.top - 9, "title")
        yield _text(_label(panel.across), middle, area.bottom + 32)
        for tick, text in _labels(panel.across, WIDTH, None):
            yield f'<path class="grid" d="M{cell.x(tick.pixel)} {area.top}v{HEIGHT}"/>'
            yield _text(text, cell.x(tick.pixel), area.bottom + 15)
        yield f'<path class="thin" stroke="#98a2b3" d="M{area.left} {area.top}v{HEIGHT}h{WIDTH}"/>'
    for tick, text in _labels(panel.up, HEIGHT, ROW):
        if panel.second:
            yield _text(text, area.right + 5, cell.y(tick.pixel) + 4, "start")
        else:
            yield f'<path class="grid" d="M{area.left} {cell.y(tick.pixel)}h{WIDTH}"/>'
            yield _text(_cut(text, 9), area.left - 5, cell.y(tick.pixel) + 4, "end")
    side = area.right + LEFT - 6 if panel.second else area.left - LEFT + 13
    yield f'<g transform="rotate(-90 {side} {level})">{_text(_cut(_label(panel.up), 38), side, level)}</g>'
    for series in plot.series:
        yield from _series(plot, series, cell)


def _label(axis: Axis) -> str:
    return axis.label if axis.scale else f"{axis.label} (scale not read)"


def _labels(axis: Axis, length: float, room: float | None) -> list[tuple[Tick, str]]:
    """As many ticks as have room, each with the value that the table would give there."""
    if axis.scale is None or not axis.ticks:
        return []
    texts = [_tick_text(axis, tick) for tick in axis.ticks]
    room = room or (max(map(len, texts)) + 2) * LETTER
    return list(zip(axis.ticks, texts, strict=True))[:: ceil(len(texts) * room / (length + room))]


def _tick_text(axis: Axis, tick: Tick) -> str:
    if axis.scale is None or axis.scale.kind in ("category", "date"):
        return _cut(tick.text, 12)
    return short_number(
        tick.value if tick.agrees and tick.value is not None else float(axis.scale.to_value(tick.pixel))
    )


def _series(plot: Plot, series: Series, cell: _Cell) -> Iterator[str]:
    marks, ink = marks_of_rows(plot, series), _ink(series)
    if series.kind == "bars":
        bars = "".join(_bar(plot, series, mark, cell) for mark in marks)
        yield f'<path class="thin" fill="{ink}" fill-opacity=".75" stroke="{ink}" d="{bars}"/>'
    runs = [list(run) for _, run in groupby(marks, lambda mark: mark.segment)]
    if series.spread == "band":
        yield f'<path fill="{ink}" fill-opacity=".18" d="{"".join(_band(run, cell) for run in runs)}"/>'
    elif series.spread == "bars":
        whiskers = "".join(dict.fromkeys(_whiskers(mark, cell) for mark in marks))
        yield f'<path class="thin" stroke="{"#344054" if series.kind == "bars" else ink}" d="{whiskers}"/>'
    if series.kind != "bars":
        yield from _strokes(series, [[(cell.x(mark.x), cell.y(mark.y)) for mark in run] for run in runs])


def _strokes(series: Series, runs: list[list[Point]], markers: list[Point] | None = None) -> Iterator[str]:
    ink, style = _ink(series), series.style
    if series.kind == "line" or style.dash:
        dash = f' stroke-dasharray="{DASHES[style.dash]}"' if style.dash in DASHES else ""
        yield f'<path stroke="{ink}"{dash} d="{"".join(map(_polyline, runs))}"/>'
    if series.kind == "points" or style.marker:
        glyph = next((GLYPHS[word] for word in style.marker.split() if word in GLYPHS), GLYPHS["circle"])
        places = markers or dict.fromkeys((round(x * 2) / 2, round(y * 2) / 2) for run in runs for x, y in run)
        drawn = "".join(f"M{x:g} {y:g}{glyph}" for x, y in places)
        yield f'<path class="thin" stroke="{ink}" fill="{"#fff" if "hollow" in style.marker else ink}" d="{drawn}"/>'


def _polyline(points: Iterable[Point]) -> str:
    steps = " ".join(f"{x:g} {y:g}" for (x, y), _ in groupby(points))
    return steps and f"M{steps}"


def _band(run: list[Mark], cell: _Cell) -> str:
    upper = [(cell.x(mark.x), cell.y(mark.y if mark.top is None else mark.top)) for mark in run]
    lower = [(cell.x(mark.x), cell.y(mark.y if mark.bottom is None else mark.bottom)) for mark in run]
    return _polyline(upper + lower[::-1]) + "z"


def _whiskers(mark: Mark, cell: _Cell) -> str:
    start = f"M{cell.x(mark.x):g} {cell.y(mark.y):g}"
    upright = (f"{start}V{cell.y(end):g}m-2.5 0h5" for end in (mark.top, mark.bottom) if end is not None)
    level = (f"{start}H{cell.x(end):g}m0-2.5v5" for end in (mark.left, mark.right) if end is not None)
    return "".join([*upright, *level])


def _bar(plot: Plot, series: Series, mark: Mark, cell: _Cell) -> str:
    box = plot.panel.box
    half = (series.style.size or (box.height if series.sideways else box.width) / (4 * len(series.marks))) / 2
    base = _baseline(plot, series.sideways) if mark.base is None else mark.base
    if series.sideways:
        left, right, top, bottom = base, mark.x, mark.y - half, mark.y + half
    else:
        left, right, top, bottom = mark.x - half, mark.x + half, mark.y, base
    return f"M{cell.x(left):g} {cell.y(top):g}H{cell.x(right):g}V{cell.y(bottom):g}H{cell.x(left):g}z"


def _baseline(plot: Plot, sideways: bool) -> float:
    box = plot.panel.box
    scale = (plot.panel.across if sideways else plot.panel.up).scale
    if scale is None or scale.kind != "linear":
        return box.left if sideways else box.bottom
    low, high = (box.left, box.right) if sideways else (box.top, box.bottom)
    return min(max(float(scale.to_pixel(0.0)), low), high)


def _legend(plots: Sequence[Plot], top: float, width: float) -> tuple[list[str], float]:
    """The entries, flowed into lines, and the height of the whole drawing."""
    named = {series.name: series for plot in plots for series in plot.series if series.name}
    parts: list[str] = []
    x, y = float(LEFT), top
    for series in named.values():
        name = _cut(series.name, MAX_NAME)
        length = 38 + len(name) * LETTER
        if x > LEFT and x + length > width:
            x, y = LEFT, y + ROW
        if series.kind == "bars":
            parts.append(f'<path fill="{_ink(series)}" fill-opacity=".75" d="M{x + 4:g} {y - 5:g}h14v10h-14z"/>')
        else:
            parts += _strokes(series, [[(x, y), (x + 22, y)]], [(x + 11, y)])
        parts.append(_text(name, x + 27, y + 4, "start"))
        x += length
    return parts, y + (ROW if named else 0)


def _ink(series: Series) -> str:
    return "#" + bytes(ink_of(series)).hex()


def _cut(text: str, letters: int) -> str:
    return text if len(text) <= letters else text[: letters - 1] + "…"


def _text(text: str, x: float, y: float, style: str = "") -> str:
    return text and f'<text class="{style}" x="{x:g}" y="{y:g}">{escape(NOT_XML.sub(" ", _cut(text, 52)))}</text>'
