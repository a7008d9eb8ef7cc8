"""The legend stage: where a figure names its series. Series readers take each style from its sample's box."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from plotlift.legend.blocks import ENOUGH, Block, find_frame, join_columns, score
from plotlift.legend.colour_bar import find_colour_bars
from plotlift.legend.coloured import find_coloured_stacks
from plotlift.legend.columns import find_columns
from plotlift.legend.entries import to_legend
from plotlift.legend.lines import LEVEL_ANGLE, find_lines
from plotlift.legend.page import Page
from plotlift.legend.scope import share_out
from plotlift.model.axes import Panel
from plotlift.model.geometry import Box
from plotlift.model.legend import Entry, Keys, Legend
from plotlift.model.picture import Picture
from plotlift.model.text import Text, Word
from plotlift.text import Engine

MIRRORED_HANDICAP = 0.3  # of the score; samples seldom follow their text
MAX_LINES = 600  # with more text than this, only the lines nearest a plot area are tried


def read_keys(picture: Picture, text: Text, panels: Sequence[Panel], engine: Engine) -> Keys:
    areas = list(dict.fromkeys(panel.box for panel in panels))
    if not areas:
        return Keys()
    page = Page(picture, engine)
    ticks = [tick.box for panel in panels for axis in (panel.across, panel.up) for tick in axis.ticks if tick.box]
    words = sorted(_outside(text.words, ticks), key=lambda word: min(a.distance_to(word.box.centre) for a in areas))
    bars = find_colour_bars(picture.pixels, words[:MAX_LINES])
    words = _outside(words[:MAX_LINES], [bar.box for bar in bars])
    lines = find_lines(page, words)
    turned = [word.box for word in words if abs(word.angle) >= LEVEL_ANGLE and len(word.text) > 2]
    legends = _with_samples(page, lines, ticks + turned, areas)
    legends += _without_samples(_outside(lines, [legend.box for legend in legends]), areas)
    legends.sort(key=lambda legend: (legend.box.top, legend.box.left))
    spoken = share_out([(legend.box, len(legend.entries)) for legend in legends], areas, text.height)
    spoken_by_bars = share_out([(bar.box, len(bar.values)) for bar in bars], areas, text.height)
    return Keys(
        tuple(replace(legend, plot_areas=own) for legend, own in zip(legends, spoken, strict=True)),
        tuple(replace(bar, plot_areas=own) for bar, own in zip(bars, spoken_by_bars, strict=True)),
    )


def _outside(words: Sequence[Word], boxes: Sequence[Box]) -> list[Word]:
    return [word for word in words if not any(box.contains(word.box.centre) for box in boxes)]


def _with_samples(page: Page, lines: Sequence[Word], ticks: Sequence[Box], areas: Sequence[Box]) -> list[Legend]:
    """The best-scoring blocks that do not overlap, with samples before or after their text."""
    scored = [*_blocks(page, lines, ticks, areas), *_blocks(replace(page, mirrored=True), lines, ticks, areas)]
    legends: list[Legend] = []
    taken: list[Box] = []
    for _, view, block, frame in sorted(scored, key=lambda found: -found[0]):
        box = view.flip(block.box)
        if not any(box.shared_area(other) for other in taken):
            legend = to_legend(view, block, frame, lines)
            if legend:
                legends.append(legend)
                taken.append(box)
    return legends


def _blocks(
    page: Page, lines: Sequence[Word], ticks: Sequence[Box], areas: Sequence[Box]
) -> list[tuple[float, Page, Block, Box | None]]:
    lines = [replace(line, box=page.flip(line.box)) for line in lines]
    areas = [page.flip(area) for area in areas]
    found = []
    for block in join_columns(find_columns(page, lines, [page.flip(tick) for tick in ticks]), areas):
        frame = find_frame(page, block.box, block.unit)
        worth = score(page, block, frame is not None, areas) - MIRRORED_HANDICAP * page.mirrored
        if worth >= ENOUGH:
            found.append((worth, page, block, frame))
    return found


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
