"""The kinds of chart. Each is a function from a setting to a panel."""

from collections.abc import Callable
from typing import NamedTuple

from training.generator.kinds import bars, composites, distributions, lines, replotted, shares, studies, subjects
from training.generator.kinds.setting import Setting
from training.generator.looks import FACETS
from training.generator.spec import Panel


class Kind(NamedTuple):
    make: Callable[[Setting], Panel]
    odds: float
    repeats: bool = True  # may fill a grid of panels
    looks: tuple[str, ...] = ()  # in place of the program's


def _facet(setting: Setting) -> Panel:
    kinds = {name: kind.odds for name, kind in KINDS.items() if kind.repeats and not kind.looks}
    panel = KINDS[name := setting.plan.pick(kinds)].make(setting)
    panel.tags.add(name)
    return panel


KINDS = {
    "lines": Kind(lines.lines, 11),
    "noisy": Kind(lines.noisy, 9),
    "bands": Kind(lines.bands, 8),
    "heavy-lines": Kind(lines.lines, 1.5, looks=("datasheet", "slide")),
    "steps": Kind(lines.steps, 2),
    "loops": Kind(lines.loops, 2),
    "markers": Kind(lines.markers, 14),
    "error-bars": Kind(lines.error_bars, 12),
    "scatter": Kind(lines.scatter, 9),
    "fitted": Kind(lines.fitted, 4),
    "trend": Kind(lines.trend, 3),
    "replotted": Kind(replotted.replotted, 40, repeats=False),
    "bars": Kind(bars.bars, 12),
    "bulky-bars": Kind(bars.bulky, 1.5, looks=("barplot",)),
    "dotted-bars": Kind(subjects.dotted_bars, 5),
    "ranked-bars": Kind(subjects.ranked_bars, 1.5),
    "paired": Kind(subjects.paired, 1.5),
    "named-points": Kind(subjects.named_points, 3, repeats=False),
    "horizontal": Kind(bars.horizontal, 3),
    "stacked": Kind(bars.stacked, 3.5),
    "histogram": Kind(bars.histogram, 4),
    "box": Kind(distributions.box, 6),
    "violin": Kind(distributions.violin, 2),
    "strip": Kind(distributions.strip, 3.5),
    "survival": Kind(studies.survival, 4, repeats=False),
    "forest": Kind(studies.forest, 3, repeats=False),
    "area": Kind(shares.area, 2),
    "densities": Kind(shares.densities, 2),
    "heat-map": Kind(shares.heat_map, 2, repeats=False),
    "pie": Kind(shares.pie, 1, repeats=False),
    "doughnut": Kind(shares.doughnut, 0.7, repeats=False),
    "radar": Kind(shares.radar, 1.2, repeats=False),
    "second-axis": Kind(composites.second_axis, 3, repeats=False),
    "facets": Kind(_facet, 9, looks=(*FACETS, "ggplot-facets", "ggplot-bw-facets", "ggplot-classic-facets")),
    "dashboard": Kind(composites.dashboard, 2, looks=("tensorboard", "tensorboard", "grafana")),
}
