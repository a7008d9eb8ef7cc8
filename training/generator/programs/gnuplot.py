"""Draw charts with gnuplot."""

from collections.abc import Iterator
from pathlib import Path

from training.generator import lettering
from training.generator.programs import pages
from training.generator.spec import Axis, Chart, Look, Panel, Style

# Hollow, and one more for the filled form.
POINT_TYPES = {"s": 4, "o": 6, "^": 8, "v": 10, "D": 12, "p": 14, "+": 1, "x": 2, "*": 3, "|": 1}
POINT_SIZE = 6.0  # points across at pointsize 1


def _text(text: str | None) -> str:
    return '"' + (text or "") + '"'


def _colour(colour: str, opacity: float = 1.0) -> str:
    return f'rgb "#{round(255 * (1 - opacity)):02x}{colour[1:]}"'


def _line(style: Style) -> str:
    dash = f"dt ({','.join(f'{2 * length:g}' for length in style.dash[:8])})" if style.dash else "dt solid"
    return f"lc {_colour(style.colour, style.opacity)} lw {style.width:.2f} {dash}"


def _symbol(style: Style) -> tuple[str, str]:
    """Its type and size, and its one colour."""
    solid = style.fill not in (None, "#ffffff") or style.colour == "#ffffff"
    number = POINT_TYPES[style.marker]
    return (
        f"pt {number + (solid and number > 3)} ps {style.size / POINT_SIZE:.2f}",
        style.fill if solid else style.colour,
    )


def _with(shapes: dict[str, Style]) -> str:
    if style := shapes.get("polygons"):
        border = f"border lc {_colour(style.colour)}" if style.width else "noborder"
        fill = f"transparent solid {style.opacity:.2f}" if style.fill else "empty"
        return f"filledcurves closed fc {_colour(style.fill or style.colour)} fs {fill} {border} lw {style.width:.2f}"
    if "markers" not in shapes:
        return f"lines {_line(shapes['lines'])}"
    style = shapes["markers"]
    symbol, colour = _symbol(style)
    if "lines" in shapes:
        return f"linespoints {_line(shapes['lines'])} {symbol}"
    return f"points {symbol} lc {_colour(colour, style.opacity)} lw {style.width:.2f}"


def _axis(name: str, axis: Axis, look: Look, mirrored: bool) -> Iterator[str]:
    yield f"set {name}range [0:1]"
    if not axis.shown:
        yield f"unset {name}tics"
        return
    ticks = [f"{_text(text.replace('%', '%%'))} {at:.6f}" for at, text in axis.ticks]
    ticks += [f'"" {at:.6f} 1' for at in axis.minor]
    way = f"{'in' if look.tick_length < 0 else 'out'} {'' if mirrored else 'no'}mirror"
    yield f"set {name}tics {way} {f'rotate by {axis.angle} right' * bool(axis.angle)} ({', '.join(ticks)})"
    yield f'set {name}label {_text(axis.label)} font ",{look.label_size:.1f}"'


def _key(look: Look, panel: Panel) -> str:
    legend, (x, y) = panel.legend, panel.legend.corner
    _, top, right, bottom = (lettering.overhang(look, panel) + 4) / (panel.size * 2)
    sides = ("left", "center", "right")[int(2 * x)], ("bottom", "center", "top")[int(2 * y)]
    place = {
        "inside": f"inside {sides[0]} {sides[1]}",
        "right": f"at graph {1 + right:.3f}, {y} left {sides[1]}",
        "top": f"at graph 0.5, {1 + top:.3f} center bottom",
        "bottom": f"at graph 0.5, {-bottom:.3f} center top",
    }[legend.side]
    rows, box = -(-len(panel.entries) // legend.columns), "box" if look.legend_frame else "nobox"
    form = "Right noreverse" if look.samples_last else "Left reverse"
    return (
        f"set key {place} vertical maxrows {rows} {form} samplen {look.sample_length:.1f} {box} spacing 1.15 "
        f'font ",{look.legend_size:.1f}" title {_text(legend.heading)}'
    )


def _script(chart: Chart, file: str) -> Iterator[str]:
    (panel,), look, (page, area) = chart.panels, chart.look, pages.layout(chart)
    font = f"{look.font}{' Bold' * look.bold},10"
    yield f'reset\nset terminal pdfcairo enhanced size {page[0] / 72}, {page[1] / 72} font "{font}" fontscale 0.75 lw 2'
    yield f'set output "{file}"'
    for side, at in zip("lbrt", area / [*page, *page], strict=True):
        yield f"set {side}margin at screen {at:.6f}"
    ground = _colour(pages.marked_ground(look, panel))
    yield f"set object 1 rect from graph 0,0 to graph 1,1 behind fc {ground} fs solid noborder"
    sides = sum(2 ** "bltr".index(side) for side in panel.frame(look))
    yield f"set border {sides} lw {look.frame_width}\nunset key\nset clip two"
    for name, axis in zip(("x", "y", "y2"), panel.axes.values(), strict=False):
        yield from _axis(name, axis, look, look.mirrored and sides == 15 and (name == "x" or not panel.second))
    if grid := panel.grid(look):
        yield f"set grid {' '.join(f'{name}tics' for name in grid)} back {_line(look.grid_style)}"
    yield f'set title {_text(panel.title)} font ",{1.1 * look.label_size:.1f}"'
    for label in panel.labels:
        y = label.at[1] + (0.5 - label.anchor[1]) * 1.2 * label.size / panel.size[1]
        yield (
            f"set label {_text(label.text)} at graph {label.at[0]:.5f}, {y:.5f} front "
            f"{('left', 'center', 'right')[int(2 * label.anchor[0])]} tc {_colour(label.colour or look.ink)} "
            f'font "{look.font}{" Bold" * (look.bold or label.bold)},{label.size:.1f}"'
        )
    plots = []
    for number, mark in enumerate(panel.marks()):
        parts = [[*part, part[0]] if mark.shape == "polygons" else part for part in mark.parts]
        rows = "\n\n".join("\n".join(f"{x:.6f} {y:.6f}" for x, y in part) for part in parts)
        yield f"$mark{number} << END\n{rows}\nEND"
        plots.append(f"$mark{number} with {_with({mark.shape: mark.style})} notitle")
    if panel.legend:
        yield _key(look, panel)
        for series in panel.entries:
            style = _with(series.sample).replace("filledcurves closed", "boxes")
            plots.append(f"keyentry with {style} title {_text(series.name)}")
    yield f"plot {', '.join(plots)}\nunset output"


def write(charts: list[Chart], folder: Path) -> None:
    lines = [line for i, chart in enumerate(charts) for line in _script(chart, f"{i}.pdf")]
    (folder / "all.gp").write_text("\n".join(["set encoding utf8", *lines, ""]), "utf-8")
    pages.run(["gnuplot", "all.gp"], folder, len(charts))
