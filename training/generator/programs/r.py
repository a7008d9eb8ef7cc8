"""Draw charts with R: by ggplot2, or by its base graphics. charts.R does the drawing."""

import json
from pathlib import Path

import numpy as np

from training.generator import lettering, wording
from training.generator.programs import pages
from training.generator.spec import Axis, Chart, Look, Mark, Series, Style

SYMBOLS = {"o": 21, "s": 22, "D": 23, "^": 24, "v": 25, "+": 3, "x": 4, "*": 8, "|": 3}


class _Code(str):
    """Goes into the script as it is."""


def _literal(value: object) -> str:
    if isinstance(value, _Code):
        return value
    if isinstance(value, dict):
        return f"list({','.join(f'{key}={_literal(item)}' for key, item in value.items())})"
    if isinstance(value, list):
        return "list(" + ",\n".join(map(_literal, value)) + ")"
    if isinstance(value, tuple | np.ndarray):
        return f"c({','.join(map(_literal, value))})"
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    return "NULL" if value is None else json.dumps(value) if isinstance(value, str) else f"{value:.6g}"


def _texts(*texts: str | None) -> object:
    """Strings, or plotmath where any has a script."""
    if not texts or texts[0] is None or all(text == wording.bare(text) for text in texts):
        return texts
    forms = {"": "*{}", "_": "[{}]", "^": "^{}"}
    parts = ("".join(forms[shift].format(json.dumps(run)) for shift, run in wording.runs(text)) for text in texts)
    return _Code(f"expression({','.join(part.lstrip('*') for part in parts)})")


def _style(style: Style) -> dict:
    alpha = f"{round(255 * style.opacity):02x}"
    return {
        "col": style.colour + alpha if style.width else "transparent", "lwd": (style.width or 0.1) / 0.75,
        "fill": style.fill + alpha if style.fill else "transparent", "pch": SYMBOLS[style.marker], "size": style.size,
        "lty": "".join(f"{round(length):X}" for length in style.dash) or "solid",
    }  # fmt: skip


def _mark(mark: Mark) -> dict:
    points = np.vstack(mark.parts)
    sizes = tuple(len(part) for part in mark.parts)
    return {"shape": mark.shape, "x": points[:, 0], "y": points[:, 1], "sizes": sizes, **_style(mark.style)}


def _axis(axis: Axis) -> dict | None:
    found = {"at": axis.places, "texts": _texts(*axis.texts), "label": _texts(axis.label), "minor": axis.minor}
    return found | {"angle": axis.angle, "category": axis.scale == "category"} if axis.shown else None


def _sample(series: Series, look: Look) -> dict:
    found: dict = {shape: _style(style) for shape, style in series.sample.items()}
    if stems := look.spread_in_samples and series.mark("error_bars"):
        found |= {"stem": _style(stems.style), "box": bool(series.mark("boxes"))}
    return found


def _chart(chart: Chart, file: str) -> dict:
    (panel,), look, (page, area) = chart.panels, chart.look, pages.layout(chart)
    legend = panel.legend and {
        **vars(panel.legend), "names": _texts(*(series.name for series in panel.entries)),
        "samples": [_sample(series, look) for series in panel.entries],
    }  # fmt: skip
    return {
        "file": file, "page": page, "area": area, "legend": legend, "title": _texts(panel.title),
        "look": vars(look) | {"grid_style": _style(look.grid_style), "ground": pages.marked_ground(look, panel),
                              "frame": panel.frame(look), "grid": panel.grid(look)},
        "across": _axis(panel.across), "up": _axis(panel.up), "second": panel.second and _axis(panel.second.y),
        "reach": lettering.overhang(look, panel), "marks": [_mark(mark) for mark in panel.marks()],
        "depths": tuple(lettering.depth(look, axis, k > 0) for k, axis in enumerate(panel.axes.values())),
        "labels": [vars(label) | {"text": _texts(label.text), "colour": label.colour or look.ink}
                   for label in panel.labels],
    }  # fmt: skip


def _write(function: str, charts: list[Chart], folder: Path) -> None:
    calls = [f"{function}({_literal(_chart(chart, f'{i}.pdf'))})" for i, chart in enumerate(charts)]
    (folder / "all.R").write_text("\n".join([Path(__file__).with_name("charts.R").read_text(), *calls]))
    pages.run(["env", "LC_ALL=C.UTF-8", "Rscript", "--vanilla", "all.R"], folder, len(charts))


def write_ggplot(charts: list[Chart], folder: Path) -> None:
    _write("draw_ggplot", charts, folder)


def write_base(charts: list[Chart], folder: Path) -> None:
    _write("draw_base", charts, folder)
