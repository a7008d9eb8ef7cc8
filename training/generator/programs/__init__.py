"""The plotting programs. Each draws a batch of charts, at a given number of pixels a point."""

from collections.abc import Callable
from dataclasses import dataclass, field

from training.generator.programs import pyplot
from training.generator.spec import Chart, Drawing


@dataclass(frozen=True)
class Program:
    draw: Callable[[list[Chart], list[float], bool], list[Drawing]]
    odds: float
    looks: dict[str, float]
    sides: set[str] = field(default_factory=lambda: {"inside", "right", "top", "bottom"})  # for a legend
    grids: bool = False


PROGRAMS = {
    "matplotlib": Program(
        pyplot.draw, 10,
        {"matplotlib": 10, "seaborn": 2, "whitegrid": 2, "ggplot": 1, "ggplot-bw": 1.5, "matlab": 3.5, "excel": 2,
         "excel-2007": 2, "excel-2003": 0.7, "prism": 4, "origin": 3, "stata": 1, "spss": 0.8, "journal": 3, "r": 1,
         "pgfplots": 0.7},
        grids=True,
    ),
}  # fmt: skip
