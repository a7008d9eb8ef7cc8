"""The legend stage: where a figure names its series. Series readers take each style from its sample's box."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

from plotlift.legend.blocks import ENOUGH, Block, find_frame, is_drawn_out, join_columns, score
from plotlift.legend.colour_bar import find_colour_bars
from plotlift.legend.coloured import find_coloured_stacks
from plotlift.legend.columns import find_columns
from plotlift.legend.entries import SURE, to_legend
from plotlift.legend.lines import find_lines
from plotlift.legend.page import Page
from plotlift.legend.scope import share_out
from plotlift.legend.strips import complete_strip
from plotlift.model.axes import Panel
from plotlift.model.geometry import Box
from plotlift.model.legend import Entry, Keys, Legend
from plotlift.model.picture import Picture
from plotlift.model.text import Text, Word
from plotlift.text import Engine

MIRRORED = 0.92  # share of its score left to a legend whose samples follow their text, as few do
TICK_REACH = 3.0  # text heights
LONE_REACH = 9.0  # text heights from a plot area; a lone entry further off is a footer with an icon
STRONG = 1.8  # the score of a legend that stands even beside a better one
MIN_REPEATS = 3  # panels with one x label
MAX_LINES = 600  # with more text than this, only the lines nearest a plot area are tried


def read_keys(picture: Picture, text: Text, panels: Sequence[Panel], engine: Engine) -> Keys:
    areas = list(dict.fromkeys(panel.box for panel in panels))
    if not areas:
        return Keys()
    page = Page(picture, engine)
    ticks = _plain_ticks(panels, areas, text.height)
    words = _outside(text.words, ticks + _repeated_labels(panels, text))
    words = sorted(words, key=lambda word: min(a.distance_to(word.box.centre) for a in areas))
    bars = find_colour_bars(picture.pixels, words[:MAX_LINES])
    words = _outside(words[:MAX_LINES], [bar.box for bar in bars])
    lines = find_lines(page, words)
    turned = [
        word.box for word in words if abs(word.angle) == 90 and len(set(word.text)) > 3 and word.confidence > SURE
    ]
    legends = _with_samples(page, lines, ticks + turned, panels)
    legends += _without_samples(_outside(lines, [legend.box for legend in legends]), areas)
    legends.sort(key=lambda legend: (legend.box.top, legend.box.left))
    spoken = share_out([(legend.box, len(legend.entries)) for legend in legends], areas, text.height)
    spoken_by_bars = share_out([(bar.box, len(bar.values)) for bar in bars], areas, text.height)
    return Keys(
        tuple(replace(legend, plot_areas=own) for legend, own in zip(legends, spoken, strict=True)),
        tuple(replace(bar, plot_areas=own) for bar, own in zip(bars, spoken_by_bars, strict=True)),
    )


def _plain_ticks(panels: Sequence[Panel], areas: Sequence[Box], unit: float) -> list[Box]:
    """Tick labels close by a first axis. Any other may be a legend's entry: a column of numbers looks like an axis."""
    return [
        tick.box
        for panel in panels
        for axis in (panel.across, panel.up)
        for tick in axis.ticks
        if tick.box
        and not any(area.contains(tick.box.centre) for area in areas)
        and (tick.box.right < panel.box.left + unit or 0 < tick.box.top - panel.box.bottom + unit < TICK_REACH * unit)
    ]


def _repeated_labels(panels: Sequence[Panel], text: Text) -> list[Box]:
    """The x labels that stand under several panels. A lone one may be a legend's entry, taken for a label."""
    labels = {panel.across.label for panel in panels}
    claimed = {box for panel in panels for box in panel.text_boxes}
    words = [word for word in text.words if word.text in labels and word.box in claimed]
    counts = Counter(word.text for word in words)
    return [word.box for word in words if counts[word.text] >= MIN_REPEATS]


def _outside(words: Sequence[Word], boxes: Sequence[Box]) -> list[Word]:
    return [word for word in words if not any(box.contains(word.box.centre) for box in boxes)]


@dataclass(frozen=True, slots=True)
class _Candidate:
    worth: float
    page: Page
    block: Block
    frame: Box | None

    @property
    def box(self) -> Box:
        return self.page.flip(self.block.box)


def _with_samples(page: Page, lines: Sequence[Word], others: Sequence[Box], panels: Sequence[Panel]) -> list[Legend]:
    """The best-scoring blocks that do not overlap, with samples before or after their text."""
    areas = [panel.box for panel in panels]
    claimed = [box for panel in panels for box in panel.text_boxes]
    candidates = _candidates(page, lines, others, areas)
    candidates += _candidates(replace(page, mirrored=True), _outside(lines, claimed), [*others, *claimed], areas)
    chosen: list[_Candidate] = []
    for found in sorted(candidates, key=lambda found: -found.worth):
        weak = found.worth < STRONG and not found.frame
        stray = any(box.contains(found.box.centre) for box in claimed) or all(
            not area.grown(LONE_REACH * found.block.unit).shared_area(found.box) for area in areas
        )
        if weak and ((chosen and not is_drawn_out(found.block)) or (stray and len(found.block.rows) == 1)):
            continue
        if not any(found.box.shared_area(other.box) for other in chosen):
            chosen.append(found)
    legends: list[Legend] = []
    for found in chosen:
        if not any(legend.box.contains(found.box.centre) for legend in legends):
            view, block = found.page, found.block
            bounds = [*map(view.flip, areas), *([found.frame] if found.frame else [])]
            block = complete_strip(view, block, view.flip_all(lines), bounds)
            legends.append(to_legend(view, block, found.frame, lines))
    return legends


def _candidates(page: Page, lines: Sequence[Word], others: Sequence[Box], areas: Sequence[Box]) -> list[_Candidate]:
    lines = page.flip_all(lines)
    areas = [page.flip(area) for area in areas]
    found = []
    for block in join_columns(find_columns(page, lines, [page.flip(box) for box in others]), areas):
        frame = find_frame(page, block.box, block.unit)
        worth = score(page, block, frame is not None, areas, [line.box for line in lines])
        found.append(_Candidate(worth * (MIRRORED if page.mirrored else 1), page, block, frame))
    return [each for each in found if each.worth >= ENOUGH]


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
