"""Legends that are none: markers in the plot, beside other markers read as letters or beside their own labels."""

from dataclasses import replace
from itertools import combinations

from plotlift.arrays.ranks import median
from plotlift.model.legend import Legend
from plotlift.model.scene import Scene
from plotlift.stages.series.pixels.ink import Ink
from plotlift.stages.series.pixels.looks import Look
from plotlift.stages.series.pixels.traits import marker_cost

TEXT_ODDS = 0.3  # mean probability of text over real words
SAME_MARKER = 1.6  # marker cost


def without_false_legends(scene: Scene, ink: Ink, looks: list[Look]) -> tuple[Scene, list[Look]]:
    legends = tuple(legend for legend in scene.legends if not _is_false_legend(scene, ink, legend, looks))
    scene = replace(scene, legends=legends)
    return scene, [look for look in looks if look.entries[0] in scene.entries]


def _is_false_legend(scene: Scene, ink: Ink, legend: Legend, looks: list[Look]) -> bool:
    if not legend.entries or not all(scene.panel.box.contains(entry.text_box.centre) for entry in legend.entries):
        return False
    odds = [ink.maps["text"][ink.box_from_picture(entry.text_box).slices].mean() for entry in legend.entries]
    if median(odds) < TEXT_ODDS and any(entry.sample for entry in legend.entries):
        return True
    loose = [k.marker for k in looks if k.entries[0] in legend.entries and k.marker is not None and k.line is None]
    return len(loose) == len(legend.entries) > 1 and all(
        marker_cost(*two) < SAME_MARKER for two in combinations(loose, 2)
    )
