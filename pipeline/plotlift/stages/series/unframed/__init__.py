"""Charts that have no pair of numbered axes, and so are found by their own shapes: heat maps, pies and radar charts.

Each kind's shapes come from paths (`*_paths.py`) or from pixels (`*_pixels.py`). One module then gives them their
names and values, whichever way they came. A forest plot with a table is found here too.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial

from plotlift.model.axes import Panel
from plotlift.model.hints import Hints
from plotlift.model.picture import Picture
from plotlift.model.series import Plot
from plotlift.model.text import Text
from plotlift.stages.legend.colour_bar import find_colour_bars
from plotlift.stages.legend.entries import find_legends
from plotlift.stages.series.unframed import cell_paths, cell_pixels, pie_paths, pie_pixels, radar_paths, radar_pixels
from plotlift.stages.series.unframed.cells import Lattice, read_cells, side_labels
from plotlift.stages.series.unframed.forests import find_forests
from plotlift.stages.series.unframed.pies import Pie, read_pie
from plotlift.stages.series.unframed.radars import Radar, read_radar
from plotlift.stages.series.unframed.regions import reduce_picture
from plotlift.stages.series.unframed.rereading import with_cell_words, with_ring_numbers
from plotlift.stages.series.unframed.samples import Sample, sample_of
from plotlift.stages.text import Engine

SAME_PLACE = 0.6  # share of a panel's plot area

Samples = Callable[[], list[Sample]]


def read_unframed(
    picture: Picture, text: Text, panels: Sequence[Panel], hints: Hints, engine: Engine | None
) -> dict[Panel, Plot]:
    """By the panel that each was taken for, or else by its own."""
    if hints.series and not picture.paths:  # a person has said what the series are
        return {}
    found: dict[Panel, Plot] = {}
    samples = cache(partial(_samples, picture, text, engine))
    plots = _from_paths(picture, text, samples) if picture.paths else _from_pixels(picture, text, samples, engine)
    for plot in (*plots, *find_forests(picture.pixels, text, panels)):
        own = plot.panel
        old = [panel for panel in panels if _is_part(panel, own, text.height)]
        if old:
            first = max(old, key=lambda panel: panel.box.shared_area(own.box))
            across, up = replace(own.across, label=first.across.label), replace(own.up, label=first.up.label)
            boxes = own.text_boxes + first.text_boxes
            plot = replace(plot, panel=replace(own, across=across, up=up, title=first.title, text_boxes=boxes))
        found |= dict.fromkeys(old or [own], plot)
    return found


def _samples(picture: Picture, text: Text, engine: Engine | None) -> list[Sample]:
    """The legend stage has looked only for the legends of plot areas."""
    legends = find_legends(picture, text.words, (), (), text.height, engine) if engine else []
    return [sample_of(each, each.sample, picture.pixels) for key in legends for each in key.entries if each.sample]


def _from_paths(picture: Picture, text: Text, samples: Samples) -> list[Plot]:
    pies, radars = list(pie_paths.find_pies(picture, text)), list(radar_paths.find_radars(picture, text))
    return _read(pies, radars, list(cell_paths.find_lattices(picture, text)), picture, text, samples)


def _from_pixels(picture: Picture, text: Text, samples: Samples, engine: Engine | None) -> list[Plot]:
    reduced = reduce_picture(picture.pixels, text)
    pies = pie_pixels.find_pies(picture.pixels, reduced, text)
    lattices = cell_pixels.find_lattices(picture.pixels, reduced)
    taken = [*(pie.box for pie in pies), *(lattice.box for lattice in lattices)]
    radars = list(radar_pixels.find_radars(picture.pixels, reduced, text, taken, samples))
    if engine:
        for lattice in lattices:
            text = with_cell_words(lattice, picture, text, engine)
        for radar in radars:
            text = with_ring_numbers(radar, picture, text, engine)
    return _read(pies, radars, lattices, picture, text, samples)


def _read(
    pies: list[Pie], radars: list[Radar], lattices: list[Lattice], picture: Picture, text: Text, samples: Samples
) -> list[Plot]:
    # A map's own row, with numbers for labels, looks like a colour bar.
    labels = [label.box for each in lattices for axis in (0, 1) for label in side_labels(each.box, text, axis)]
    words = [word for word in text.words if not any(each.covers(word.box.centre) for each in lattices)]
    words = [word for word in words if not any(map(word.box.shared_area, labels))]
    bars = find_colour_bars(picture.pixels, words, 2) if lattices else []
    plots = (
        *(read_pie(pie, picture.pixels, text, samples()) for pie in pies),
        *(read_radar(radar, picture.pixels, text, samples()) for radar in radars),
        *(read_cells(lattice, text, bars) for lattice in lattices),
    )
    return [plot for plot in plots if plot]


def _is_part(panel: Panel, whole: Panel, unit: float) -> bool:
    """Whether a plot area that the axes stage found is this chart, its colour bar, or the table around it."""
    boxes = (box.grown(unit) for box in (whole.box, *whole.text_boxes))
    is_forest = not (whole.centre or whole.up.ticks)
    is_around = is_forest and panel.box.shared_area(whole.box) > SAME_PLACE * whole.box.area
    if whole.centre and not (panel.across.scale and panel.up.scale):  # a spoke and its numbers pass for an axis
        is_around = panel.box.grown(unit).contains(whole.centre)
    return is_around or any(panel.box.shared_area(box) > SAME_PLACE * panel.box.area for box in boxes)


def with_unframed(plots: Sequence[Plot], unframed: dict[Panel, Plot]) -> list[Plot]:
    """All in reading order."""
    ordered = list(plots)
    for plot in dict.fromkeys(unframed.values()):
        (x, y), boxes = plot.panel.box.centre, [each.panel.box for each in ordered]
        later = (i for i, box in enumerate(boxes) if box.top > y or box.bottom > y and box.left > x)
        ordered.insert(next(later, len(ordered)), plot)
    return ordered
