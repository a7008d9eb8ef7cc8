"""Draws the five described figures from values.csv. `python figures/draw.py` renews the pictures beside it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import matplotlib.style
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

HERE = Path(__file__).parent
VALUES = pd.read_csv(HERE / "values.csv").fillna(
    dict.fromkeys(["panel_title", "x_label", "y_label", "series_name", "annotation"], "")
)
LAW_COLOURS = "#8b0000", "#d62728", "#ff8080", "#ff9500"
SIZE_COLOURS = matplotlib.colormaps["OrRd"](np.linspace(0.3, 1, 6))


@dataclass(frozen=True)
class Style:
    font: str = "DejaVu Sans"
    theme: str = "default"  # one of matplotlib's style sheets
    dpi: int = 130
    format: Literal["png", "jpg", "pdf", "svg"] = "png"
    tokens: Literal["linear", "log", "even"] = "log"  # the x scale of figure 1
    markers: bool = True  # in figure 5


STYLES = {  # those that the tests read back
    "shipped": Style(),
    "serif": Style("DejaVu Serif", "ggplot", dpi=150, tokens="linear", markers=False),
    "small": Style("STIXGeneral", "seaborn-v0_8-whitegrid", dpi=110, tokens="even"),
    "dark": Style("DejaVu Sans Mono", "dark_background", dpi=200, tokens="even", markers=False),
    "jpeg": Style(dpi=150, format="jpg", tokens="linear"),
    "pdf": Style(format="pdf", markers=False),
    "svg": Style("DejaVu Serif", format="svg", tokens="even"),
}


def draw(name: str, style: Style, folder: Path) -> tuple[Path, list[Axes]]:
    """Saves one figure, and returns its file and its panels in reading order."""
    settings = {"font.family": style.font, "font.size": 10, "mathtext.default": "regular", "svg.hashsalt": name}
    path = folder / f"{name}.{style.format}"
    with matplotlib.style.context([style.theme, settings], after_reset=True):
        figure = FIGURES[name](VALUES[VALUES.figure == name], style)
        figure.savefig(path, dpi=style.dpi, **({"pil_kwargs": {"quality": 85}} if style.format == "jpg" else {}))
    return path, figure.axes


def panels_of(values: pd.DataFrame) -> list[pd.DataFrame]:
    return [rows for _, rows in values.groupby(["y_label", "panel_title"], sort=False)]


def series_of(panel: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    return iter(panel[panel.annotation == ""].groupby("series_name", sort=False))


def law_of(name: str) -> tuple[float, float]:
    """The a and b of "L = a·C^b"."""
    factor, exponent = re.findall(r"-?[\d.]+", name)
    return float(factor), float(exponent)


def initialisation(values: pd.DataFrame, style: Style) -> Figure:
    figure = Figure((9, 3.2), layout="constrained")
    for axes, panel in zip(figure.subplots(1, 3), panels_of(values), strict=True):
        at = [0, 1, 2] if style.tokens == "even" else panel.x.unique()
        for (name, rows), colour in zip(series_of(panel), ("tab:blue", "tab:red"), strict=True):
            axes.plot(at, rows.y, "o-", color=colour, label=name)
        _set_axes(axes, panel, dict(zip(at, ("100B", "400B", "1T"), strict=True)), log=style.tokens == "log")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


def context_lengths(values: pd.DataFrame, style: Style) -> Figure:
    figure, axes = _one_panel()
    for name, rows in series_of(values):
        marker = {"marker": "s", "markerfacecolor": "none"} if name.endswith("1k") else {"marker": "o"}
        colour = "tab:blue" if name.startswith("Late") else "tab:orange"
        axes.plot(rows.x, rows.y, color=colour, markersize=7, markeredgewidth=1.2, label=name, **marker)
    _set_axes(axes, values, {1e11: "0.1T", 2e11: "0.2T", 3e11: "0.3T"})
    axes.set_yticks([2.6, 2.65, 2.7, 2.75, 2.8], ["2.6", "2.65", "2.7", "2.75", "2.8"])
    axes.set_ylim(2.59, 2.81)
    axes.legend(loc="upper right")
    return figure


def memory_warm_up(values: pd.DataFrame, style: Style) -> Figure:
    figure, axes = _one_panel()
    done = 1 - np.linspace(1, 0, 60) ** 2.5  # falls fast at first, and flattens after 15M
    for (name, rows), colour in zip(series_of(values), ("tab:blue", "tab:green"), strict=True):
        x = np.geomspace(*rows.x, len(done))
        y, low, high = (np.interp(done, (0, 1), rows[column]) for column in ("y", "y_low", "y_high"))
        axes.fill_between(x, low, high, color=colour, alpha=0.2, linewidth=0)
        axes.plot(x, y, color=colour, label=name)
    _set_axes(axes, values, {millions * 1e6: f"{millions}M" for millions in range(5, 30, 5)}, log=True)
    axes.set_yticks([2.6, 2.7, 2.8, 2.9, 3.0])
    axes.set_ylim(2.55, 3.08)
    axes.grid(True, axis="y")
    axes.legend(loc="upper center")
    return figure


def scaling_laws(values: pd.DataFrame, style: Style) -> Figure:
    # Panels this tall keep the renderer's snapping to whole pixels below half a percent of an axis.
    figure = Figure((13.5, 11), layout="constrained")
    for index, (axes, panel) in enumerate(zip(figure.subplots(3, 4).flat, panels_of(values), strict=True)):
        (law, ends), *sizes = series_of(panel)
        factor, exponent = law_of(law)
        x = np.geomspace(*ends.x, 100)
        line = axes.plot(x, factor * x**exponent, color=LAW_COLOURS[index % 4])
        points = [
            axes.errorbar(rows.x, rows.y, rows.y_high - rows.y, fmt="o", color=colour, markersize=5, capsize=3)
            for (_, rows), colour in zip(sizes, SIZE_COLOURS, strict=True)
        ]
        _set_axes(axes, panel, {10.0**power: f"$10^{{{power}}}$" for power in range(19, 23)}, log=True)
        axes.set_ylim(ends.y.min() - 0.35, ends.y.max() + 0.08)
        axes.legend(line, [re.sub(r"\^(.*)", r"$^{\1}$", law)], loc="lower left")
    figure.legend(points, [name for name, _ in sizes], loc="outside lower center", ncols=len(sizes))
    return figure


def pondering(values: pd.DataFrame, style: Style) -> Figure:
    figure, axes = _one_panel()
    note = values[values.annotation != ""]
    axes.plot(note.x, note.y, color="tab:purple")
    axes.text(1.25e11, 2.053, note.annotation.iloc[0], color="tab:purple", va="bottom")
    for (name, rows), colour in zip(series_of(values), ("tab:blue", "tab:green"), strict=True):
        axes.plot(rows.x, rows.y, "o-" if style.markers else "-", color=colour, label=name)
    _set_axes(axes, values, {billions * 1e9: f"{billions}B" for billions in (60, 100, 200, 280)}, log=True)
    axes.set_ylim(1.95, 2.25)
    axes.legend(loc="upper right")
    return figure


def _one_panel() -> tuple[Figure, Axes]:
    figure = Figure((5.6, 4), layout="constrained")
    return figure, figure.subplots()


def _set_axes(axes: Axes, panel: pd.DataFrame, ticks: dict[float, str], log: bool = False) -> None:
    first = panel.iloc[0]
    axes.set(title=first.panel_title, xlabel=first.x_label, ylabel=first.y_label, xscale="log" if log else "linear")
    axes.set_xticks(list(ticks), ticks.values())
    axes.minorticks_off()


FIGURES: dict[str, Callable[[pd.DataFrame, Style], Figure]] = {
    "1-initialisation": initialisation,
    "2-context-lengths": context_lengths,
    "3-memory-warm-up": memory_warm_up,
    "4-scaling-laws": scaling_laws,
    "5-pondering": pondering,
}

if __name__ == "__main__":
    for each in FIGURES:
        draw(each, Style(), HERE)
