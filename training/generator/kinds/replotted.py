"""The data of a published plot, drawn again. Real series crowd and cover each other as made-up ones seldom do."""

from dataclasses import replace

import numpy as np
from matplotlib.colors import to_hex, to_rgb

from plotlift.model import series as read
from plotlift.model.geometry import Box
from plotlift.output.record import load_record
from training.generator import looks, marks
from training.generator.kinds.lines import add_band, band_style
from training.generator.kinds.setting import Setting
from training.generator.spec import TICK_SIZE, Floats, Mark, Panel, Series, Style

MOST_SERIES, MOST_MARKERS = 14, 900
TRIES = 200
LIKELY = 0.4  # the least confidence of each series. The new drawing is exact anyway, so it need only be plausible
DIGIT_HEIGHT = 0.72 * TICK_SIZE  # points
SIDES = 95, 460  # points
FAINT = 0.15  # of full scale, from the plot area's colour
ENDS = {"y_low": "bottom", "y_high": "top", "x_low": "left", "x_high": "right"}


def _suits(plot: read.Plot) -> bool:
    markers = sum(len(series.marks) for series in plot.series if series.kind == "points")
    is_plain = all(each.kind in ("line", "points") and (each.confidence or 0) > LIKELY for each in plot.series)
    return is_plain and 0 < len(plot.series) <= MOST_SERIES and markers <= MOST_MARKERS


def _published(s: Setting) -> tuple[read.Plot, float]:
    """A plot, more often one of many series; and the points in one of its pixels."""
    for _ in range(TRIES):
        reading = load_record(s.dice.pick(s.readings).parent).reading
        if (plots := list(filter(_suits, reading.plots))) and reading.text_height:
            plot = s.dice.pick(plots)
            if s.dice.chance(len(plot.series) / 3):
                return plot, DIGIT_HEIGHT / reading.text_height * s.dice.size(0.8, 1.25)
    raise ValueError("hardly any of the readings has lines or markers to replot")


def _places(series: read.Series, box: Box, is_flipped: Floats) -> dict[str, Floats]:
    """In the unit square, by column; NaN where a mark lacks that end."""
    found = {}
    for name, part in {"x": "x", "y": "y", **ENDS}.items():
        pixels = np.array([getattr(mark, part) for mark in series.marks], float)
        places = (pixels - box.left) / box.width if name[0] == "x" else (box.bottom - pixels) / box.height
        if not np.isnan(places).all():
            found[name] = np.abs(is_flipped["xy".index(name[0])] - places.clip(0, 1))
    return found


def _pens(s: Setting, styles: list[read.Style], scale: float) -> list[tuple[Style, Style]]:
    """New ones, which may keep the old sizes and the old colours."""
    pens = looks.pens(s.plan, s.look, len(styles), any(each.marker for each in styles), True)
    colours = np.array([each.colour for each in styles]) / 255
    is_clear = np.abs(colours - to_rgb(s.look.ground)).max(1).min() > FAINT
    keeps_sizes, keeps_colours = s.dice.chance(0.6), s.dice.chance(0.5) and is_clear
    for i, (old, colour) in enumerate(zip(styles, map(to_hex, colours), strict=True)):
        pen, symbol = pens[i]
        if keeps_sizes:
            pen = replace(pen, width=float(np.clip(old.width * scale, 0.5, 5)))
            symbol = replace(symbol, size=float(np.clip(old.size * scale, 1.5 * pen.width + 1, 14)))
        if keeps_colours:
            dash = dict(zip(("dashed", "dotted", "dash-dot"), looks.DASHES, strict=False)).get(old.dash, ())
            edge, fill = (colour if each == pen.colour else each for each in (symbol.colour, symbol.fill))
            pen, symbol = replace(pen, colour=colour, dash=dash), replace(symbol, colour=edge, fill=fill)
        pens[i] = pen, symbol
    return pens


def replotted(s: Setting) -> Panel:
    plot, scale = _published(s)
    box, dice = plot.panel.box, s.dice
    size = np.array([box.width, box.height]) * scale * np.exp(dice.normal(0, 0.15, 2))
    s = replace(s, size=tuple(size.clip(*SIDES).round().tolist()))
    styles = list(dict.fromkeys(series.style for series in plot.series))
    pens, names = dict(zip(styles, _pens(s, styles, scale), strict=True)), s.names(len(styles))
    unlisted = dict(zip(styles, names, strict=True))  # a legend names one series of each style
    is_flipped, band, cap = dice.random(2) < (0.15, 0.3), band_style(s), dice.pick([0, dice.uniform(1.5, 4)])
    panel = Panel(s.numbers(False, log=0.15), s.numbers(True, log=0.2), [], s.size)
    for old in plot.series[:: dice.pick([1, -1])]:
        (pen, symbol), ends = pens[old.style], _places(old, box, is_flipped)
        x, y = ends.pop("x"), ends.pop("y")
        series = Series(unlisted.pop(old.style, None), old.kind, x, y, [])
        if old.kind == "line" or old.style.dash:
            breaks = np.flatnonzero(np.diff([mark.segment for mark in old.marks])) + 1
            parts = [part for part in np.split(marks.rows(x, y), breaks) if np.ptp(part, axis=0).any()]
            series.marks += [Mark("lines", "line", parts, pen)] * bool(parts)
        if old.spread == "band" and {"y_low", "y_high"} <= set(ends):
            low, high = (np.where(np.isnan(ends[name]), y, ends[name]) for name in ("y_low", "y_high"))
            add_band(s, series, low, high, band, pen.colour)
        elif old.spread == "bars":
            series.columns = ends
            series.marks += marks.error_bars(x, y, ends, pen, np.divide(cap, s.size))
        if old.kind == "points":
            series.marks.append(marks.markers(x, y, symbol))
        panel.series += [series] * bool(series.sample)
    return panel if panel.series else replotted(s)
