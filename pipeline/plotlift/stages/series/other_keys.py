"""Legend entries that stand for no series, but for censor marks or for a scale of sizes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from plotlift.model.legend import Entry, Legend
from plotlift.model.scene import Scene
from plotlift.stages.axes.numbers import parse

BARE = 1.5  # a sample's width over its height, up to which it is a marker with no line
GROWTH = 1.3  # the largest sample of a scale of sizes over the smallest; markers of several shapes differ less


def censor_entries(entries: Sequence[Entry]) -> list[Entry]:
    """Should it be a survival plot. SPSS adds one ending to each arm's name; SAS shows a bare marker."""
    names = {entry.name for entry in entries}
    stems = {name: stem for name in names for stem in names if name.startswith(stem) and name != stem}
    if 2 * len(stems) == len(names) and len({name.removeprefix(stem) for name, stem in stems.items()}) == 1:
        return [entry for entry in entries if entry.name in stems]
    bare = list(filter(_is_bare, entries))
    return bare if len(bare) == 1 < len(entries) else []


def size_entries(legend: Legend) -> list[Entry]:
    """Numbers beside bare markers that grow with them."""
    entries = legend.entries
    sides = [entry.sample.height for entry in entries if entry.sample and _is_bare(entry)]
    if not 1 < len(sides) == len(entries) or not all(parse(entry.name) for entry in entries):
        return []
    steps = np.diff(sides)
    return list(entries) if abs(np.sign(steps).sum()) == len(steps) and max(sides) > GROWTH * min(sides) else []


def _is_bare(entry: Entry) -> bool:
    return entry.sample is not None and entry.sample.width < BARE * entry.sample.height


def without_entries(scene: Scene, entries: Sequence[Entry]) -> Scene:
    legends = (
        replace(legend, entries=tuple(entry for entry in legend.entries if entry not in entries))
        for legend in scene.legends
    )
    covered = (entry.text_box.union(entry.sample or entry.text_box).grown(scene.text_height / 4) for entry in entries)
    return replace(scene, legends=tuple(each for each in legends if each.entries), insets=(*scene.insets, *covered))
