"""Charts that have no pair of numbered axes, and so are found by their own shapes: heat maps, pies and radar charts."""

from collections.abc import Sequence
from dataclasses import replace

from plotlift.model.axes import Panel
from plotlift.model.legend import Keys
from plotlift.model.picture import Picture
from plotlift.model.series import Plot
from plotlift.model.text import Text
from plotlift.stages.legend.colour_bar import find_colour_bars
from plotlift.stages.series.cells import read_cells
from plotlift.stages.series.vector.lattices import find_lattices
from plotlift.stages.series.vector.pies import find_pies
from plotlift.stages.series.vector.radars import find_radars

SAME_PLACE = 0.6  # share of a panel's plot area


def read_unframed(picture: Picture, text: Text, panels: Sequence[Panel], keys: Keys) -> dict[Panel, Plot]:
    """By the panel that each was taken for, or else by its own."""
    plots = [*find_pies(picture, text), *find_radars(picture, text)]
    if lattices := list(find_lattices(picture, text)):
        bars = keys.colour_bars or find_colour_bars(picture.pixels, text.words)
        plots += filter(None, (read_cells(lattice, text, bars) for lattice in lattices))
    found = {}
    for plot in plots:
        box = plot.panel.box
        old = [panel for panel in panels if panel.box.shared_area(box) > SAME_PLACE * panel.box.area]
        if old:
            own, first = plot.panel, old[0]
            across, up = replace(own.across, label=first.across.label), replace(own.up, label=first.up.label)
            boxes = own.text_boxes + first.text_boxes
            plot = replace(plot, panel=replace(own, across=across, up=up, title=first.title, text_boxes=boxes))
        found |= dict.fromkeys(old or [plot.panel], plot)
    return found


def with_unframed(plots: Sequence[Plot], unframed: dict[Panel, Plot]) -> list[Plot]:
    """All in reading order."""
    ordered = list(plots)
    for plot in dict.fromkeys(unframed.values()):
        (x, y), boxes = plot.panel.box.centre, [each.panel.box for each in ordered]
        later = (i for i, box in enumerate(boxes) if box.top > y or box.bottom > y and box.left > x)
        ordered.insert(next(later, len(ordered)), plot)
    return ordered
