"""Draw charts with pgfplots."""

from collections.abc import Iterator
from pathlib import Path

import pypdfium2 as pdfium

from training.generator import lettering, wording
from training.generator.programs import pages
from training.generator.spec import Axis, Chart, Look, Mark, Panel, Style

PREAMBLE = r"""\documentclass{article}
\usepackage[T1]{fontenc}\usepackage{lmodern,pgfplots}\usetikzlibrary{patterns}\pgfplotsset{compat=1.16}
\pdfpagewidth=1500bp \pdfpageheight=1200bp \pdfhorigin=50bp \pdfvorigin=50bp
\begin{document}"""
GREEK = {"α": "alpha", "β": "beta", "ε": "varepsilon", "η": "eta", "λ": "lambda", "μ": "mu", "σ": "sigma", "Δ": "Delta"}
ESCAPES = str.maketrans(
    {"%": r"\%", "#": r"\#", "−": "$-$", "°": r"\textdegree{}"}
    | {letter: f"$\\{name}$" for letter, name in GREEK.items()}
)
SYMBOLS = {"o": "*", "s": "square*", "^": "triangle*", "D": "diamond*", "p": "pentagon*", "x": "x", "+": "+",
           "*": "asterisk", "|": "|"}  # fmt: skip
PATTERNS = {"/": "north east lines", "\\": "north west lines", "x": "crosshatch", ".": "dots", "o": "crosshatch dots",
            "-": "horizontal lines", "|": "vertical lines", "+": "grid"}  # fmt: skip


def _text(text: str | None) -> str:
    forms = {"": "{}", "_": r"\textsubscript{{{}}}", "^": r"\textsuperscript{{{}}}"}
    return "{" + "".join(forms[shift].format(run.translate(ESCAPES)) for shift, run in wording.runs(text or "")) + "}"


def _font(look: Look, size: float, bold: bool = False) -> str:
    family = r"\rmfamily" if "Serif" in look.font else r"\sffamily"
    return rf"font={family}\fontsize{{{size:.1f}}}{{{1.2 * size:.1f}}}\selectfont" + r"\bfseries" * (bold or look.bold)


def _colour(colour: str) -> str:
    return "c" + colour[1:]


def _pen(style: Style) -> str:
    options = [f"draw={_colour(style.colour) if style.width else 'none'}", f"line width={style.width:.2f}bp"]
    steps = (f"{('on', 'off')[k % 2]} {length * style.width:.2f}bp" for k, length in enumerate(style.dash))
    options.append(f"dash pattern={' '.join(steps)}" if style.dash else "solid")
    options += [f"fill={_colour(style.fill)}"] if style.fill else []
    options += [f"opacity={style.opacity:.2f}"] * (style.opacity < 1)
    if style.hatch:
        options.append(f"postaction={{pattern={PATTERNS[style.hatch[0]]}}}")
    return ",".join(options)


def _symbol(style: Style) -> str:
    name = (
        SYMBOLS[style.marker]
        if style.fill
        else {"*": "o"}.get(SYMBOLS[style.marker], SYMBOLS[style.marker].rstrip("*"))
    )
    return f"mark={name},mark size={style.size / 2:.2f}bp,mark options={{{_pen(style)}}}"


def _mark(mark: Mark, size: tuple[float, float]) -> str:
    """In lengths from the corner: an \\addplot takes ten times as long over each point."""
    parts = [[f"({x:.2f}bp,{y:.2f}bp)" for x, y in part * size] for part in mark.parts]
    if mark.shape == "markers":
        return rf"\path plot[only marks,{_symbol(mark.style)}] coordinates {{{' '.join(parts[0])}}};"
    end = "--cycle" if mark.shape == "polygons" else ""
    return rf"\path[{_pen(mark.style)},line join=round] " + "\n".join("--\n".join(part) + end for part in parts) + ";"


def _axis(name: str, axis: Axis, look: Look) -> Iterator[str]:
    if not axis.shown:
        yield rf"{name}tick=\empty"
        return
    yield f"{name}tick={{{','.join(f'{at:.5f}' for at in axis.places)}}},{name}label={_text(axis.label)}"
    yield f"{name}ticklabels={{{','.join(map(_text, axis.texts))},}}"
    yield f"minor {name}tick={{{','.join(f'{at:.5f}' for at in axis.minor)}}}"
    if axis.angle:
        yield f"{name}ticklabel style={{rotate={axis.angle},anchor={'east' if axis.angle > 45 else 'north east'}}}"


def _legend(look: Look, panel: Panel) -> str:
    legend, (x, y) = panel.legend, panel.legend.corner
    _, top, right, bottom = (lettering.overhang(look, panel) + 4) / (panel.size * 2)
    at, anchor = {
        "inside": ((0.02 + 0.96 * x, 0.02 + 0.96 * y), (x, y)),
        "right": ((1 + right, y), (0, y)),
        "top": ((0.5, 1 + top), (0.5, 0)),
        "bottom": ((0.5, -bottom), (0.5, 1)),
    }[legend.side]
    return (
        f"legend columns={legend.columns},legend cell align=left,legend style={{at={{({at[0]:.3f},{at[1]:.3f})}},"
        f"anchor={_anchor(anchor)},{_font(look, look.legend_size)}{'' if look.legend_frame else ',draw=none'}}}"
    )


def _anchor(anchor: tuple[float, float]) -> str:
    return (
        f"{('south', '', 'north')[int(2 * anchor[1])]} {('west', '', 'east')[int(2 * anchor[0])]}".strip() or "center"
    )


def _picture(chart: Chart) -> Iterator[str]:
    (panel,), look = chart.panels, chart.look
    ground, frame = pages.marked_ground(look, panel), panel.frame(look)
    styles = [look.grid_style, *(mark.style for mark in panel.marks())]
    colours = {ground, look.ink, *(label.colour for label in panel.labels)}
    for colour in sorted(filter(None, colours.union(*((style.colour, style.fill) for style in styles)))):
        yield rf"\definecolor{{{_colour(colour)}}}{{HTML}}{{{colour[1:].upper()}}}"
    options = [
        f"scale only axis,width={panel.size[0]}bp,height={panel.size[1]}bp,xmin=0,xmax=1,ymin=0,ymax=1,clip=false",
        f"axis background/.style={{fill={_colour(ground)}}},title={_text(panel.title)}",
        f"tick label style={{{_font(look, 10)}}},label style={{{_font(look, look.label_size)}}}",
        f"title style={{{_font(look, look.label_size)}}},tick align={'inside' if look.tick_length < 0 else 'outside'}",
        f"axis line style={{line width={look.frame_width}bp}},grid style={{{_pen(look.grid_style)}}}",
        *(f"{name}majorgrids" for name in panel.grid(look)),
        *_axis("x", panel.across, look),
        *_axis("y", panel.up, look),
    ]
    if "t" not in frame:
        options.append(f"axis x line*={'bottom' if 'b' in frame else 'none'}")
        options.append(f"axis y line*={'left' if 'l' in frame else 'none'}")
    options += [_legend(look, panel)] if panel.legend else []
    yield r"\shipout\hbox{\begin{tikzpicture}\begin{axis}[" + ",\n".join(options) + "]"
    yield r"\addplot[draw=none,forget plot] coordinates {(0,0) (1,1)};"
    yield r"\pgfplotsextra{\begin{scope}[shift={(rel axis cs:0,0)}]"
    yield from (_mark(mark, panel.size) for mark in panel.marks())
    for label in panel.labels:
        style = f"anchor={_anchor(label.anchor)},inner sep=0.5bp,text={_colour(label.colour or look.ink)}"
        at = f"({label.at[0] * panel.size[0]:.2f}bp,{label.at[1] * panel.size[1]:.2f}bp)"
        yield rf"\node[{style},{_font(look, label.size, label.bold)}] at {at} {_text(label.text)};"
    yield r"\end{scope}}"
    for series in panel.entries if panel.legend else []:
        sample = series.sample
        image = [f"area legend,{_pen(sample['polygons'])}"] if "polygons" in sample else []
        image = image or [_pen(sample["lines"]) if "lines" in sample else "only marks"]
        image += [_symbol(sample["markers"])] if "markers" in sample else []
        yield rf"\addlegendimage{{{','.join(image)}}}\addlegendentry{_text(series.name)}"
    yield r"\end{axis}\end{tikzpicture}}"


def write(charts: list[Chart], folder: Path) -> None:
    lines = [line for chart in charts for line in _picture(chart)]
    (folder / "all.tex").write_text("\n".join([PREAMBLE, *lines, r"\end{document}"]), "utf-8")
    pages.run(["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "all.tex"], folder, len(charts))
    whole = pdfium.PdfDocument((folder / "all.pdf").read_bytes())
    for number in range(len(charts)):
        single = pdfium.PdfDocument.new()
        single.import_pages(whole, [number])
        single.save(folder / f"{number}.pdf")
