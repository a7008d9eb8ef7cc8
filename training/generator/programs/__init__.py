"""The plotting programs, and what each can draw."""

import logging
import shutil
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from training.generator.kinds import KINDS
from training.generator.programs import calc, gnuplot, pages, pgfplots, pyplot, r, vega
from training.generator.spec import Chart, Drawing


@dataclass(frozen=True)
class Program:
    odds: float
    looks: dict[str, float]
    kinds: set[str]
    is_installed: Callable[[], bool]
    write: Callable[[list[Chart], Path], None] | None = None  # 0.pdf, 1.pdf... into a folder; None for matplotlib
    limits: dict = field(default_factory=dict)  # fields of the look that the program fixes

    def draw(self, charts: list[Chart], scales: list[float], with_pdf: bool) -> Iterator[Drawing | None]:
        """`scales` are pixels a point. None stands for a chart of which the program left out a word or a sample."""
        if self.write is None:
            yield from (pyplot.draw(chart, scale, with_pdf) for chart, scale in zip(charts, scales, strict=True))
            return
        with TemporaryDirectory() as folder:
            self.write(charts, Path(folder))
            for number, (chart, scale) in enumerate(zip(charts, scales, strict=True)):
                try:
                    yield pages.read(Path(folder, f"{number}.pdf").read_bytes(), chart, scale, with_pdf)
                except pages.NotDrawn as fault:
                    logging.getLogger(__name__).info("%s: %s", chart.look.name, fault)
                    yield None


def _runs(*command: str) -> Callable[[], bool]:
    return lambda: bool(shutil.which(command[0])) and not subprocess.run(command, capture_output=True).returncode


_ANY = set(KINDS) - {"dashboard", "facets"}
_FRAMED = _ANY - {"heat-map", "pie", "doughnut", "radar"}
_SINGLE = {"grids": False, "wraps": False, "multipliers": False, "hatches": False}
PROGRAMS = {
    "matplotlib": Program(
        55,
        {"matplotlib": 10, "seaborn": 2, "whitegrid": 2, "ggplot": 0.3, "ggplot-bw": 0.5, "matlab": 3.5, "excel": 2,
         "excel-2007": 2, "excel-2003": 0.7, "prism": 4.5, "origin": 3, "stata": 1, "spss": 0.8, "journal": 3},
        set(KINDS), lambda: True,
    ),
    "ggplot2": Program(
        11, {"ggplot": 3, "ggplot-bw": 4, "journal": 1}, _ANY - {"second-axis"},
        _runs("Rscript", "-e", "stopifnot(nzchar(system.file(package = 'ggplot2')))"), r.write_ggplot,
        _SINGLE | {"markers": "osD^v+x*"},
    ),
    "r": Program(9, {"r": 1}, _ANY, _runs("Rscript", "--version"), r.write_base, _SINGLE | {"markers": "osD^v+x*"}),
    "gnuplot": Program(
        9, {"gnuplot": 1}, _FRAMED - {"forest", "violin"}, _runs("gnuplot", "--version"), gnuplot.write,
        _SINGLE | {"markers": "osD^vp+x*"},
    ),
    "pgfplots": Program(
        6, {"pgfplots": 1}, _FRAMED - {"second-axis", "violin", "noisy", "replotted"},
        _runs("kpsewhich", "pgfplots.sty", "lmodern.sty"), pgfplots.write,
        _SINGLE | {"markers": "osD^p+x*", "hatches": True, "headings": False},
    ),
    "vega-lite": Program(
        5, {"vega": 1}, _ANY - {"second-axis", "heat-map", "radar", "forest", "violin", "box", "survival"},
        lambda: bool(find_spec("vl_convert")), vega.write,
        _SINGLE | {"markers": "osD^v<>+x", "legend_sides": ("right", "right", "top", "bottom")},
    ),
    "libreoffice": Program(
        5, {"calc": 2, "excel": 1, "excel-2007": 1},
        {"lines", "noisy", "loops", "markers", "error-bars", "scatter", "bars", "horizontal", "stacked"},
        lambda: bool(shutil.which("soffice")), calc.write,
        _SINGLE | {"markers": "osD^v<>*", "legend_sides": ("right", "bottom"), "headings": False, "plain": True},
    ),
}  # fmt: skip
