"""What the layout network marks, against the plot areas, tick labels and legend entries that the reading has."""

from collections.abc import Iterator, Sequence

from plotlift.model.geometry import Box
from plotlift.model.reading import Reading
from plotlift.model.series import Plot
from plotlift.model.text import Word
from plotlift.stages.layout.areas import area_chance, marked_areas
from plotlift.stages.layout.channels import TICK_MAPS
from plotlift.stages.layout.maps import LayoutMaps
from plotlift.stages.legend.detections import detect_entries
from plotlift.stages.series.printed import is_forest
from plotlift.stages.trust.findings import Finding, place

SURE = 0.8  # chance; a shortfall counts from here
FAINT = 0.3  # and a mark from here
COVERED = 0.5  # share of a marked area that a panel holds
TICK_REACH = 9.0  # text heights from a plot area


def unread_layout(maps: LayoutMaps, reading: Reading) -> Iterator[Finding]:
    whole, legends = Box(0, 0, *reading.size), reading.keys.legends

    def is_known(box: Box) -> bool:
        nearest = min(reading.plots, key=lambda plot: plot.panel.box.distance_to(box.centre), default=None)
        return not nearest or _was_taught(nearest)

    for box in filter(is_known, marked_areas(maps)):
        if not any(plot.panel.box.shared_area(box) > COVERED * box.area for plot in reading.plots):
            text = f"a panel {place(box, whole)} may have been missed"
            yield Finding("unread area", area_chance(maps, box) - FAINT, text, box)
    samples = [entry.sample for legend in legends for entry in legend.entries if entry.sample]
    for found in detect_entries(maps, reading.text_height):
        if is_known(found.box) and not any(found.sample.shared_area(sample) for sample in samples):
            text = f"a legend entry {place(found.box, whole)} may have been missed"
            yield Finding("unread entry", found.chance - FAINT, text, found.box)
    for entry in (entry for legend in legends for entry in legend.entries):
        if entry.sample:
            shortfall = SURE - float(maps.over("sample", entry.sample, 7, 7).max())
            yield Finding("unmarked entry", shortfall, f'"{entry.name}" may be no legend entry', entry.text_box)


def unmarked_axes(maps: LayoutMaps, plot: Plot, spare: Sequence[Word], unit: float) -> Iterator[Finding]:
    panel = plot.panel
    if not _was_taught(plot) or is_forest(plot, unit):  # a forest plot has no frame, and names its rows in a table
        return
    yield Finding("unmarked area", SURE - area_chance(maps, panel.box), "the plot area may be misplaced", panel.box)
    near = [word for word in spare if panel.box.distance_to(word.box.centre) < TICK_REACH * unit]
    for name, axis in zip(TICK_MAPS, (panel.across, panel.up), strict=True):
        for tick in (tick for tick in axis.ticks if axis.is_category):
            if tick.box:
                shortfall = SURE - maps.in_middle(name, tick.box)
                yield Finding("unmarked category", shortfall, f'"{tick.text}" may be no category', tick.box)
        for word in near if axis.is_category else ():
            chance = maps.in_middle(name, word.box) - FAINT
            yield Finding("unread category", chance, f'"{word.text}" may be part of a category', word.box)


def _was_taught(plot: Plot) -> bool:
    """The network has not seen heat maps, pies or radar charts."""
    return not (plot.panel.centre or any(series.kind in ("cells", "slices") for series in plot.series))
