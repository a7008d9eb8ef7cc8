"""The fonts, and the room that text takes."""

import logging
from functools import cache

import numpy as np
from matplotlib import font_manager
from PIL import ImageFont

from training.generator.spec import TICK_SIZE, Axis, Look, Panel
from training.generator.wording import bare

FALLBACK = "DejaVu Sans"  # comes with matplotlib
MEASURED_AT = 100  # pixels an em
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)  # it reports each weight that a font lacks


@cache
def installed(family: str) -> str:
    return family if family in font_manager.get_font_names() else FALLBACK


@cache
def font_path(family: str, bold: bool = False) -> str:
    wanted = font_manager.FontProperties(family=[installed(family)], weight="bold" if bold else "normal")
    return str(font_manager.findfont(wanted))


@cache
def _font(family: str, bold: bool) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font_path(family, bold), MEASURED_AT, layout_engine=ImageFont.Layout.BASIC)


def width(look: Look, texts: list[str], size: float = TICK_SIZE) -> float:
    """Of the widest, in points."""
    font = _font(look.font, look.bold)
    return (
        max((font.getlength(line) for text in texts for line in bare(text).split("\n")), default=0) * size / MEASURED_AT
    )


def _lines(texts: list[str]) -> int:
    return max((text.count("\n") + 1 for text in texts), default=0)


def digit_height(look: Look) -> float:
    _, top, _, bottom = _font(look.font, look.bold).getbbox("1")
    return (bottom - top) * TICK_SIZE / MEASURED_AT


def legend_size(look: Look, panel: Panel, columns: int) -> tuple[float, float]:
    names, em = [series.name or "" for series in panel.entries], look.legend_size
    column = width(look, names, em) + (look.sample_length + 1.8) * em
    return columns * column, (-(-len(names) // columns) * (0.4 + 1.1 * _lines(names)) + 0.8) * em


def depth(look: Look, axis: Axis, upright: bool) -> float:
    """How far an axis's ticks and text reach from the frame."""
    if not axis.shown:
        return 0.0
    turn = np.radians(90 if upright else axis.angle)
    ticks = (
        width(look, axis.texts) * np.sin(turn) + 1.15 * TICK_SIZE * _lines(axis.texts) * np.cos(turn) * axis.labelled
    )
    return (
        max(look.tick_length, 0) + 5 + ticks + (1.2 * look.label_size * _lines([axis.label]) + 4 if axis.label else 0)
    )


def overhang(look: Look, panel: Panel) -> np.ndarray:
    """How far a panel's text reaches beyond its left, top, right and bottom, without its legend."""
    right = (
        depth(look, panel.second.y, True)
        if panel.second
        else width(look, panel.across.texts[-1:]) / 2 * panel.across.shown
    )
    top = 1.9 * look.label_size if panel.title or panel.up.multiplier else TICK_SIZE / 2
    reach = np.array([depth(look, panel.up, True), top, right, depth(look, panel.across, False)])
    if look.strip:
        reach *= panel.up.ticked, 0, 0, panel.across.ticked
        reach[1:3] = panel.strip_depth("top"), panel.strip_depth("right")
    for label in panel.labels:
        extent = np.array([width(look, [label.text], label.size), 1.2 * label.size])
        low = np.multiply(label.at, panel.size) - extent * label.anchor
        beyond = low + extent - panel.size
        reach = np.maximum(reach, [-low[0], beyond[1], beyond[0], -low[1]])
    return reach


def margins(look: Look, panel: Panel) -> np.ndarray:
    """The same, with its legend."""
    reach = overhang(look, panel) + (look.facet_gap / 2 if look.strip else 4)
    if panel.legend and panel.legend.side != "inside":
        across, down = legend_size(look, panel, panel.legend.columns)
        side = ("top", "right", "bottom").index(panel.legend.side) + 1
        reach[side] += across if side == 2 else down
        reach[3] = max(reach[3], down - panel.size[1] + 15)
    return reach
