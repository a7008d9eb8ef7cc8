"""A figure's data drawn afresh as SVG, with nothing of the picture behind it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from html import escape
from itertools import groupby
from math import ceil

from plotlift.marks import kind_of
from plotlift.marks.kind import Kind
from plotlift.marks.shapes import Shape, polar_ticks, rectangle
from plotlift.model.axes import Axis, Panel, Tick
from plotlift.model.geometry import Box, Point
from plotlift.model.reading import Reading
from plotlift.model.series import Plot
from plotlift.output.overlay import ink_of, short_number

WIDTH, HEIGHT = 300, 200  # of one plot area, in the drawing's units, as are the lengths below
LEFT, RIGHT, ABOVE, BELOW = 58, 18, 26, 42
LETTER, ROW = 6.3, 17  # a letter's usual width; a line of the legend
MAX_COLUMNS, MAX_NAME = 4, 44
STYLE = (
    "text{font:11px system-ui,sans-serif;fill:#475467;text-anchor:middle}"
    ".title{font-weight:600;fill:#1d2939}.start{text-anchor:start}.end{text-anchor:end}"
    "path{stroke-width:1.5;stroke-linejoin:round}.grid{stroke:#eaecf0;stroke-width:1}.thin{stroke-width:1}"
)
DARK = "#344054"  # whiskers, where the series' own colour would vanish in its fill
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
        return round(self.area.left + (pixel - self.source.left) / (self.source.width or 1) * self.area.width, 1)

    def y(self, pixel: float) -> float:
        return round(self.area.top + (pixel - self.source.top) / (self.source.height or 1) * self.area.height, 1)

    def at(self, point: Point) -> Point:
        return self.x(point[0]), self.y(point[1])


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
    if not panel.second:
        yield _text(f"{panel.label} {panel.title}".strip(), area.centre[0], area.top - 9, "title")
    if panel.centre:
        margin = (WIDTH - HEIGHT * panel.box.width / (panel.box.height or 1)) / 2  # a circle stays round
        cell = _Cell(panel.box, Box(area.left + margin, area.top, area.right - margin, area.bottom))
    yield from _polar_axes(panel, panel.centre, cell) if panel.centre else _axes(panel, cell)
    for series in plot.series:
        yield from filter(None, _series(kind_of(plot, series), cell))


def _axes(panel: Panel, cell: _Cell) -> Iterator[str]:
    area = cell.area
    middle, level = area.centre
    if not panel.second:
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


def _polar_axes(panel: Panel, centre: Point, cell: _Cell) -> Iterator[str]:
    spokes, rings = polar_ticks(panel, centre)
    yield f'<path class="grid" d="{"".join(_polyline(map(cell.at, (centre, end))) for _, end in spokes)}"/>'
    for axis, ticks in ((panel.across, spokes), (panel.up, rings)):
        yield from (_text(_tick_text(axis, tick), *cell.at(at)) for tick, at in ticks)


def _series(kind: Kind, cell: _Cell) -> Iterator[str]:
    """From its rows, so that the drawing shows what the table holds."""
    kind = type(kind)(kind.plot, replace(kind.series, marks=kind.row_marks()))
    for shape in kind.shapes():
        yield _painted(replace(shape, paths=[list(map(cell.at, path)) for path in shape.paths]), kind)
    yield from (_text(_cut(text, MAX_NAME), *cell.at(at)) for text, at in kind.labels() if cell.source.contains(at))


def _painted(shape: Shape, kind: Kind) -> str:
    style = kind.series.style
    ink = "#" + bytes(map(int, shape.colour or ink_of(kind.series))).hex()
    if shape.form in ("dots", "rings"):
        glyph = next((GLYPHS[word] for word in style.marker.split() if word in GLYPHS), GLYPHS["circle"])
        places = dict.fromkeys((round(x * 2) / 2, round(y * 2) / 2) for path in shape.paths for x, y in path)
        drawn = "".join(f"M{x:g} {y:g}{glyph}" for x, y in places)
    else:
        drawn = ("z" if shape.form in ("fill", "band") else "").join([*dict.fromkeys(map(_polyline, shape.paths)), ""])
    dash = f' stroke-dasharray="{DASHES[style.dash]}"' if style.dash in DASHES else ""
    marker = f'class="thin" stroke="{ink}" fill="{"#fff" if "hollow" in style.marker else ink}"'
    paint = {
        "line": f'stroke="{ink}"{dash}',
        "edge": f'stroke="{ink}"',
        "rule": f'class="thin" stroke="{DARK if kind.sample == "fill" else ink}"',
        "fill": f'class="thin" fill="{ink}" fill-opacity=".75" stroke="{ink}"',
        "band": f'fill="{ink}" fill-opacity=".18"',
    }
    return drawn and f'<path {paint.get(shape.form, marker)} d="{drawn}"/>'


def _polyline(points: Iterable[Point]) -> str:
    steps = " ".join(f"{x:g} {y:g}" for (x, y), _ in groupby(points))
    return steps and f"M{steps}"


def _sample(kind: Kind, x: float, y: float) -> Iterator[Shape]:
    if kind.sample == "fill":
        yield Shape("fill", [rectangle(x + 4, y - 5, x + 18, y + 5)])
        return
    if kind.is_joined:
        yield Shape("line", [[(x, y), (x + 22, y)]])
    if kind.series.style.marker or not kind.is_joined:
        yield Shape("dots", [[(x + 11, y)]])


def _legend(plots: Sequence[Plot], top: float, width: float) -> tuple[list[str], float]:
    """The entries, flowed into lines, and the height of the whole drawing."""
    kinds = (kind_of(plot, series) for plot in plots for series in plot.series if series.name)
    named = {kind.series.name: kind for kind in kinds if kind.sample}
    parts: list[str] = []
    x, y = float(LEFT), top
    for kind in named.values():
        name = _cut(kind.series.name, MAX_NAME)
        length = 38 + len(name) * LETTER
        if x > LEFT and x + length > width:
            x, y = LEFT, y + ROW
        parts += (_painted(shape, kind) for shape in _sample(kind, x, y))
        parts.append(_text(name, x + 27, y + 4, "start"))
        x += length
    return parts, y + (ROW if named else 0)


def _cut(text: str, letters: int) -> str:
    return text if len(text) <= letters else text[: letters - 1] + "…"


def _text(text: str, x: float, y: float, style: str = "") -> str:
    return text and f'<text class="{style}" x="{x:g}" y="{y:g}">{escape(NOT_XML.sub(" ", _cut(text, 52)))}</text>'
