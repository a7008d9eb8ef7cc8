"""The legend stage: where a figure names its series. Series readers take each style from its sample's box."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from plotlift.model.axes import Panel
from plotlift.model.geometry import Box
from plotlift.model.legend import Keys
from plotlift.model.picture import Picture
from plotlift.model.text import Text, Word
from plotlift.stages.legend.colour_bar import find_colour_bars
from plotlift.stages.legend.coloured import coloured_legends, ends_curves
from plotlift.stages.legend.entries import find_legends
from plotlift.stages.legend.hues import hue_counts, share_shown
from plotlift.stages.legend.scope import share_out
from plotlift.stages.text import Engine

TICK_REACH = 3.0  # text heights
LONG_AXIS = 6  # labels
MAX_WORDS = 600  # with more text than this, only the words nearest a plot area are tried


def read_keys(picture: Picture, text: Text, panels: Sequence[Panel], engine: Engine) -> Keys:
    areas = list(dict.fromkeys(panel.box for panel in panels))
    if not areas:
        return Keys()
    words = _outside(text.words, _plain_ticks(panels, areas, text.height))
    words = sorted(words, key=lambda word: min(a.distance_to(word.box.centre) for a in areas))[:MAX_WORDS]
    bars = find_colour_bars(picture.pixels, words)
    taken = [*(bar.box for bar in bars), *_long_scales(panels)]
    legends = find_legends(picture, text.words, taken, areas, text.height, engine)
    legends = [legend for legend in legends if not ends_curves(legend, words, picture.pixels)]
    legends += coloured_legends(_outside(words, [*(key.box for key in legends), *(bar.box for bar in bars)]), areas)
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


def _outside(words: Sequence[Word], boxes: Sequence[Box]) -> list[Word]:
    centres = ((word, word.box.centre) for word in words)
    return [word for word, centre in centres if not any(box.contains(centre) for box in boxes)]


def _long_scales(panels: Sequence[Panel]) -> Iterator[Box]:
    """The labels of second y axes that fit their scale. A tick mark before a coloured number looks like a sample."""
    for axis in (panel.up for panel in panels if panel.second):
        boxes = [tick.box for tick in axis.ticks if tick.agrees and tick.box]
        yield from boxes if len(boxes) >= LONG_AXIS else ()


def _plain_ticks(panels: Sequence[Panel], areas: Sequence[Box], unit: float) -> list[Box]:
    """Tick labels of an axis that is close by or long. A colour bar's numbers may pass for a bare second axis."""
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
