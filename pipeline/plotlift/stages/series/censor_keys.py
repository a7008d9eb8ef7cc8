"""Legend entries that stand for the censor marks of a survival plot, and for no arm."""

from collections.abc import Sequence
from dataclasses import replace

from plotlift.model.legend import Entry
from plotlift.model.scene import Scene

BARE = 1.5  # a sample's width over its height, up to which it is a marker with no line


def censor_entries(entries: Sequence[Entry]) -> list[Entry]:
    """If the plot is one, that is. SPSS adds one ending to each arm's name; SAS shows a bare marker."""
    names = {entry.name for entry in entries}
    stems = {name: stem for name in names for stem in names if name.startswith(stem) and name != stem}
    if 2 * len(stems) == len(names) and len({name.removeprefix(stem) for name, stem in stems.items()}) == 1:
        return [entry for entry in entries if entry.name in stems]
    bare = [entry for entry in entries if entry.sample and entry.sample.width < BARE * entry.sample.height]
    return bare if len(bare) == 1 < len(entries) else []


def without_entries(scene: Scene, entries: Sequence[Entry]) -> Scene:
    legends = (
        replace(legend, entries=tuple(entry for entry in legend.entries if entry not in entries))
        for legend in scene.legends
    )
    covered = (entry.text_box.union(entry.sample or entry.text_box).grown(scene.text_height / 4) for entry in entries)
    return replace(scene, legends=tuple(each for each in legends if each.entries), insets=(*scene.insets, *covered))
