"""Draw a chart with matplotlib."""

import io
import logging
from dataclasses import replace

import cv2
import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.text import Text

from training.generator import lettering, wording
from training.generator.looks import brightness
from training.generator.programs.pyplot_marks import Sample, artist, line_properties
from training.generator.spec import STRIP_DEPTH, TICK_SIZE, WHITE, Axis, Box, Chart, Drawing, Look, Panel, Word

PAGE_MARGIN = 25.0  # points, beyond the room that the text is thought to take
DARK_STRIP = 0.72  # brightness below which its text is white
logging.getLogger("fontTools").setLevel(logging.ERROR)  # it reports the dates in old fonts


def _mathtext(text: str) -> str:
    return "".join(f"${shift}{{{run.replace('−', '-')}}}$" if shift else run for shift, run in wording.runs(text))


class _Recorder(RendererAgg):
    """Notes where each text's ink goes."""

    def __init__(self, width: int, height: int, dpi: float) -> None:
        super().__init__(width, height, dpi)
        self.gid: str | None = None
        self.texts: dict[str | None, list[tuple[Box, float]]] = {}  # a line at a time

    def open_group(self, s: str, gid: str | None = None) -> None:
        self.gid = gid

    def draw_text(self, gc, x, y, s, prop, angle, ismath=False, mtext=None) -> None:  # type: ignore[no-untyped-def]
        width, height, descent = self.get_text_width_height_descent(s, prop, ismath)
        along = np.exp(-1j * np.radians(angle))
        corners = x + 1j * y + along * np.add.outer([0, width], [1j * descent, 1j * (descent - height)])
        box = corners.real.min(), corners.imag.min(), corners.real.max(), corners.imag.max()
        self.texts.setdefault(self.gid, []).append((box, (angle + 180) % 360 - 180))
        super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)


class _Page:
    def __init__(self, look: Look, figure: Figure) -> None:
        self.look, self.figure = look, figure
        self.words: list[Word] = []
        self.samples: dict[tuple[int, str], Sample] = {}

    def note(
        self, drawn: Text, text: str, role: str, panel: int, axis: str | None = None, series: int | None = None
    ) -> None:
        drawn.set_gid(str(len(self.words)))
        self.words.append(Word(text, (0, 0, 0, 0), 0, role, panel, axis, series))

    def axis(self, axes: Axes, axis: Axis, which: str, index: int, grid: str = "") -> None:
        look, across = self.look, which == "across"
        side = axes.xaxis if across else axes.yaxis
        if not axis.shown:
            side.set_visible(False)
            return
        side.set_ticks(axis.places, [_mathtext(text) for text in axis.texts])
        if across and look.frame == "l":  # as under R's bars
            side.set_tick_params(length=0, pad=3.5 + abs(look.tick_length))
        if not axis.ticked:
            side.set_tick_params(length=0)
        for tick, text in zip(side.get_major_ticks(), axis.texts, strict=True):
            label = tick.label2 if which == "second" else tick.label1
            self.note(label, text, "tick", index, which)
            if axis.angle:
                label.set(rotation=axis.angle, ha="right", va="center" if axis.angle == 90 else "top")
                label.set_rotation_mode("anchor")
        if axis.label:
            self.note(side.set_label_text(_mathtext(axis.label)), axis.label, "axis_label", index, which)
            side.label.set(**{"x" if across else "y": axis.label_at})
        if axis.multiplier:
            at, offset = ((1, 0), (0, -28)) if across else ((which == "second", 1), (0, 3))
            text = axes.annotate(_mathtext(axis.multiplier), at, offset, "axes fraction", "offset points")
            text.set(ha="right" if across else "left", va="bottom")
            self.note(text, axis.multiplier, "multiplier", index, which)
        # One artist for all minor ticks and one for the grid: matplotlib's own take a millisecond each.
        if axis.minor and axis.ticked and look.tick_length and not look.name.startswith("ggplot"):
            for edge in [1] if which == "second" else [0, 1] if look.mirrored else [0]:
                points = [axis.minor, [edge] * len(axis.minor)][:: 1 if across else -1]
                symbol = 2 * across + (((look.tick_length < 0) != edge) != across)
                ticks = Line2D(*points, ls="none", marker=int(symbol), ms=0.57 * abs(look.tick_length), clip_on=False)
                ticks.set(mec=look.frame_colour, mew=0.75 * look.frame_width)
                axes.add_artist(ticks)
        if ("x" if across else "y") in grid:
            for places, share in ((axis.places, 1), (axis.minor if look.minor else (), 0.5)):
                lines = np.array([[(at, 0), (at, 1)] for at in places]).reshape(-1, 2, 2)[..., :: 1 if across else -1]
                style = replace(look.grid_style, width=look.grid_style.width * share)
                axes.add_collection(LineCollection(lines, **line_properties(style), zorder=0.5), autolim=False)

    def legend(self, axes: Axes, panel: Panel, index: int) -> None:
        look, wanted, entries = self.look, panel.legend, panel.entries
        _, top, right, bottom = lettering.overhang(look, panel) / np.tile(panel.size, 2)
        x, y = wanted.corner
        place, anchor = {
            "inside": (f"{('lower', 'center', 'upper')[int(2 * y)]} {('left', 'center', 'right')[int(2 * x)]}", None),
            "right": ("upper left" if y == 1 else "center left", (1 + right, y)),
            "top": ("lower center", (0.5, 1 + top)),
            "bottom": ("upper center", (0.5, -bottom)),
        }[wanted.side]
        samples = [Sample(series, look) for series in entries]
        legend = axes.legend(
            samples, [_mathtext(series.name) for series in entries], loc=place,
            bbox_to_anchor=anchor, ncols=wanted.columns, title=wanted.heading, frameon=bool(look.legend_frame),
            edgecolor=look.legend_frame, fancybox=look.legend_frame == "#cccccc", columnspacing=1.0,
            handler_map={sample: sample for sample in samples}, markerfirst=not look.samples_last,
            framealpha=0.8 if look.legend_frame == "#cccccc" else 1, fontsize=look.legend_size,
            handlelength=look.sample_length if "polygons" not in entries[0].sample or not look.round_ends else 0.8,
            borderaxespad=0.5 if wanted.side == "inside" else 0.2,
        )  # fmt: skip
        legend.get_frame().set_linewidth(min(look.frame_width, 0.8))
        if wanted.heading:
            self.note(legend.get_title(), wanted.heading, "legend_heading", index)
        for series, text, sample in zip(entries, legend.get_texts(), samples, strict=True):
            self.note(text, series.name, "legend_entry", index, series=panel.number(series))
            self.samples[index, series.name] = sample

    def strips(self, axes: Axes, panel: Panel, index: int) -> None:
        style, starts = self.look.strip, {"top": 1.0, "right": 1.0}
        ink = WHITE if style.fill and brightness(style.fill) < DARK_STRIP else self.look.ink
        for strip in panel.strips:
            way = 1 if strip.side == "top" else -1
            depth = STRIP_DEPTH / panel.size[way > 0]
            corner, size = np.array([(0, starts[strip.side]), (1, depth)])[:, ::way]
            axes.add_artist(
                Rectangle(corner, *size, fc=style.fill or "none", ec=style.colour, lw=style.width, clip_on=False)
            )
            text = axes.text(*corner + size / 2, _mathtext(strip.text), color=ink, ha="center", va="center")
            text.set_rotation(0 if way > 0 else -90)
            self.note(text, strip.text, "title", index)
            starts[strip.side] += depth

    def panel(self, panel: Panel, index: int, box: tuple[float, ...]) -> None:
        look = self.look
        axes = top = self.figure.add_axes(box, xlim=(0, 1), ylim=(0, 1))
        framed = panel.across.shown and panel.up.shown
        for name, spine in axes.spines.items():
            spine.set_visible(name[0] in panel.frame(look))
        is_graph = all(each.kind in ("line", "points") for each in panel.series) and not panel.second
        if look.crossing and is_graph and "category" not in (panel.x.scale, panel.y.scale):
            for name, side, at in (("bottom", axes.xaxis, (0.5, -0.06)), ("left", axes.yaxis, (-0.06, 0.5))):
                axes.spines[name].set_position(("axes", look.crossing))
                side.set_label_coords(*at)
        axes.patch.set_visible(framed)
        self.axis(axes, panel.across, "across", index, panel.grid(look))
        self.axis(axes, panel.up, "up", index, panel.grid(look))
        if panel.second:
            axes.tick_params(right=False)
            top = axes.twinx()
            top.set(ylim=(0, 1), frame_on=False)
            self.axis(top, panel.second.y, "second", index)
        for mark in panel.marks():
            drawn = axes.add_artist(artist(mark, axes.transData))
            within = all(part.min() > -1e-9 and part.max() < 1 + 1e-9 for part in mark.parts)
            drawn.set(zorder=2, snap=False, clip_on=within and framed and not look.round_ends)
        for label in panel.labels:
            text = axes.text(
                *label.at, _mathtext(label.text), size=label.size, color=label.colour or look.ink,
                ha=("left", "center", "right")[int(2 * label.anchor[0])],
                va=("bottom", "center", "top")[int(2 * label.anchor[1])], **({"weight": "bold"} if label.bold else {}),
            )  # fmt: skip
            self.note(text, label.text, label.role, index, label.axis, label.series)
        if panel.title:
            side = "left" if look.title_anchor == 0 and not panel.up.multiplier else "center"
            pad = 16 if panel.up.multiplier else 6
            self.note(axes.set_title(_mathtext(panel.title), loc=side, y=1, pad=pad), panel.title, "title", index)
        if panel.strips:
            self.strips(axes, panel, index)
        if panel.legend:
            self.legend(top, panel, index)


def _settings(look: Look) -> dict:
    weight = "bold" if look.bold else "normal"
    settings = {
        "font.family": [lettering.installed(look.font), lettering.FALLBACK], "font.size": TICK_SIZE,
        "font.weight": weight, "axes.labelweight": weight, "axes.titleweight": weight, "text.color": look.ink,
        "axes.labelsize": look.label_size, "axes.titlesize": 1.1 * look.label_size, "axes.labelcolor": look.ink,
        "axes.facecolor": look.ground, "axes.edgecolor": look.frame_colour, "axes.linewidth": look.frame_width,
        "xtick.top": look.mirrored, "ytick.right": look.mirrored, "mathtext.default": "regular", "pdf.fonttype": 42,
        "hatch.linewidth": 0.7, "legend.title_fontsize": look.legend_size, "path.simplify_threshold": 0.05,
    }  # fmt: skip
    for tick in ("xtick", "ytick"):
        settings |= {
            f"{tick}.direction": "in" if look.tick_length < 0 else "out", f"{tick}.major.size": abs(look.tick_length),
            f"{tick}.major.width": look.frame_width, f"{tick}.color": look.frame_colour, f"{tick}.labelcolor": look.ink,
        }  # fmt: skip
    return settings


def _layout(chart: Chart) -> tuple[np.ndarray, np.ndarray]:
    """The top left corner of each plot area, and the size of the page, in points."""
    reaches = np.array([lettering.margins(chart.look, panel) for panel in chart.panels])
    grid, size = reaches.reshape(-1, chart.columns, 4), chart.panels[0].size
    starts, page = [], []
    for k, cells in enumerate((grid.max(axis=0), grid.max(axis=1))):
        ends = PAGE_MARGIN + np.cumsum(cells[:, k] + size[k] + cells[:, k + 2])
        starts.append(ends - size[k] - cells[:, k + 2])
        page.append(ends[-1] + PAGE_MARGIN)
    return np.array([(x, y) for y in starts[1] for x in starts[0]]), np.array(page)


def _draw(chart: Chart, scale: float, with_pdf: bool) -> Drawing:
    corners, page_size = _layout(chart)
    width, height = np.ceil(page_size * scale).astype(int)
    figure = Figure((width / scale / 72, height / scale / 72), 72 * scale, facecolor=chart.look.paper)
    page, areas = _Page(chart.look, figure), []
    for index, (panel, corner) in enumerate(zip(chart.panels, corners, strict=True)):
        # Agg moves a frame to whole pixels: to their middles if its width is odd.
        shift = round(chart.look.frame_width * scale) % 2 / 2
        left, top, right, bottom = np.round(np.r_[corner, corner + panel.size] * scale) + shift
        areas.append((left, top, right, bottom))
        page.panel(panel, index, (left / width, 1 - bottom / height, (right - left) / width, (bottom - top) / height))
    renderer = _Recorder(width, height, figure.dpi)
    figure.draw(renderer)
    pixels = cv2.cvtColor(np.asarray(renderer.buffer_rgba()), cv2.COLOR_RGBA2RGB)
    words = [
        replace(word, text=line, box=box, angle=angle)
        for i, word in enumerate(page.words)
        if word.text
        for line, (box, angle) in zip(word.text.split("\n"), renderer.texts[str(i)], strict=True)
    ]
    samples = {}
    for key, sample in page.samples.items():
        (left, bottom), (right, top) = sample.corners()
        samples[key] = left, height - top, right, height - bottom
    drawing = Drawing(pixels, scale, lettering.digit_height(chart.look) * scale, areas, words, samples)
    if with_pdf:
        figure.savefig(stream := io.BytesIO(), format="pdf", metadata={"CreationDate": None})
        drawing.pdf = stream.getvalue()
    return drawing


def draw(chart: Chart, scale: float, with_pdf: bool) -> Drawing:
    with mpl.rc_context(_settings(chart.look)):
        return _draw(chart, scale, with_pdf)
