"""The legend stage: where a figure names its series. Series readers take each style from its sample's box."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial, reduce

from plotlift.model.axes import Panel
from plotlift.model.geometry import Box
from plotlift.model.legend import Entry, Keys, Legend
from plotlift.model.picture import Picture
from plotlift.model.text import Text, Word
from plotlift.stages.axes.numbers import INTERVAL
from plotlift.stages.legend.colour_bar import find_colour_bars
from plotlift.stages.legend.coloured import ends_curves, find_coloured_stacks
from plotlift.stages.legend.entries import SURE, to_legend
from plotlift.stages.legend.from_paths import has_drawn_samples
from plotlift.stages.legend.from_pixels import find_seen_legends
from plotlift.stages.legend.hues import hue_counts, share_shown
from plotlift.stages.legend.lines import find_lines, outside
from plotlift.stages.legend.page import Page
from plotlift.stages.legend.scope import share_out
from plotlift.stages.legend.search import find_blocks
from plotlift.stages.text import Engine

TICK_REACH = 3.0  # text heights
LONG_AXIS = 6  # labels
RINGS = re.compile(r"[0Oo8°\s.]+")
MIN_REPEATS = 3  # panels with one x label
MAX_LINES = 600  # with more text than this, only the lines nearest a plot area are tried


def read_keys(picture: Picture, text: Text, panels: Sequence[Panel], engine: Engine) -> Keys:
    areas = list(dict.fromkeys(panel.box for panel in panels))
    if not areas:
        return Keys()
    page = Page(picture, engine)
    ticks = _plain_ticks(panels, areas, text.height)
    labels = _repeated_labels(panels, text)
    words = outside(text.words, ticks + labels)
    words = sorted(words, key=lambda word: min(a.distance_to(word.box.centre) for a in areas))
    bars = find_colour_bars(picture.pixels, words[:MAX_LINES])
    words = outside(words[:MAX_LINES], [bar.box for bar in bars])
    lines = find_lines(page, words)
    turned = [
        word.box for word in words if abs(word.angle) == 90 and len(set(word.text)) > 3 and word.confidence > SURE
    ]
    blocks = find_blocks(page, lines, ticks + turned, panels)
    if has_drawn_samples(picture):
        legends = [to_legend(found.page, found.block, found.frame, lines) for found in blocks]
    else:
        legends = find_seen_legends(
            page, lines, words, blocks, [*ticks, *labels, *turned, *(bar.box for bar in bars)], areas, text.height
        )
    legends = [legend for legend in legends if not ends_curves(legend, lines, picture.pixels)]
    legends += _without_samples(outside(lines, [legend.box for legend in legends]), areas)
    legends = [legend for legend in legends if not _is_misread_data(legend)]
    legends.sort(key=lambda legend: (legend.box.top, legend.box.left))
    hues = cache(partial(hue_counts, picture.pixels))
    spoken = share_out(
        [(legend.box, len(legend.entries)) for legend in legends],
        areas,
        text.height,
        lambda i, area: share_shown(picture.pixels, legends[i], hues(area), text.height),
    )
    spoken_by_bars = share_out([(bar.box, len(bar.values)) for bar in bars], areas, text.height)
    return Keys(
        tuple(replace(legend, plot_areas=own) for legend, own in zip(legends, spoken, strict=True)),
        tuple(replace(bar, plot_areas=own) for bar, own in zip(bars, spoken_by_bars, strict=True)),
    )


def _plain_ticks(panels: Sequence[Panel], areas: Sequence[Box], unit: float) -> list[Box]:
    """Tick labels of an axis that is close by or long. A legend's column of numbers may pass for a bare second axis."""
    return [
        tick.box
        for panel in panels
        for axis in (panel.across, panel.up)
        for tick in axis.ticks
        if tick.box
        if (tick.agrees and len(axis.ticks) >= LONG_AXIS and not (panel.second and not axis.label or axis.is_category))
        or (
            not any(area.contains(tick.box.centre) for area in areas)
            and (
                tick.box.right < panel.box.left + unit or 0 < tick.box.top - panel.box.bottom + unit < TICK_REACH * unit
            )
        )
    ]


def _is_misread_data(legend: Legend) -> bool:
    """Whether the names are a forest plot's printed intervals; or rings that OCR took for text, and no two numbers."""
    names = [entry.name for entry in legend.entries]
    if all(INTERVAL.match(name) for name in names):
        return True
    return all(RINGS.fullmatch(name) for name in names) and not (
        len(set(names)) == len(names) > 1 and "".join(names).isdigit()
    )


def _repeated_labels(panels: Sequence[Panel], text: Text) -> list[Box]:
    """The x labels that stand under several panels. A lone one may be a legend's entry, taken for a label."""
    labels = {panel.across.label for panel in panels}
    claimed = {box for panel in panels for box in panel.text_boxes}
    words = [word for word in text.words if word.text in labels and word.box in claimed]
    counts = Counter(word.text for word in words)
    return [word.box for word in words if counts[word.text] >= MIN_REPEATS]


def _without_samples(lines: Sequence[Word], areas: Sequence[Box]) -> list[Legend]:
    inside = [line for line in lines if any(area.contains(line.box.centre) for area in areas)]
    return [
        Legend(
            tuple(Entry(line.text, line.box, None, line.colour, line.confidence) for line in stack),
            reduce(Box.union, (line.box for line in stack)),
            (),
        )
        for stack in find_coloured_stacks(inside)
    ]
