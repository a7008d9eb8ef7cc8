"""Bars, from pixels."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box
from plotlift.model.legend import Entry
from plotlift.model.scene import Scene
from plotlift.model.series import Mark, Plot, Series, Style
from plotlift.stages.series.bars.canvas import Area
from plotlift.stages.series.bars.fills import colour_of, swatch_fill
from plotlift.stages.series.bars.gaps import fill_bins, fill_gaps
from plotlift.stages.series.bars.hinted import follow_hints
from plotlift.stages.series.bars.layout import find_layout
from plotlift.stages.series.bars.pieces import Piece, segments, whole_bar
from plotlift.stages.series.bars.remains import find_brackets, unexplained
from plotlift.stages.series.bars.sorting import Kind, find_groups, sort_grouped, sort_stacked

FEW = 4  # so few stripes of full length, on a numeric axis, are no stacks of shares
END_SIGMA = 0.55  # pixels; renderers snap a bar's end to a whole one
STUB_SIGMA = 0.8  # pixels; the axis line hides this much of a bar


def read_bars(scene: Scene) -> Plot | None:
    """None where the plot area holds no bars."""
    pixels = scene.picture.pixels
    area = Area.of(scene)
    bars = [whole_bar(pixels, bar) for bar in find_layout(area, scene.panel)]
    if not bars:
        return None
    entries = [entry for entry in scene.entries if _is_swatch(entry.sample)]
    swatches = [swatch_fill(pixels, entry.sample) for entry in entries if entry.sample]
    axis = scene.panel.up if bars[0].bar.canvas.sideways else scene.panel.across
    ticks = [tick.pixel for tick in axis.ticks]
    if len(bars) <= FEW and all(bar.end > bar.bar.canvas.reach - 3 for bar in bars) and not axis.is_category:
        return None  # shaded regions
    groups = find_groups(bars, ticks, len(swatches))
    side_by_side = len(swatches) > 1 and median(map(len, groups)) == len(swatches) and len(groups) > 1
    kinds = None if side_by_side else sort_stacked([segments(pixels, bar) for bar in bars], swatches)
    if kinds is None:
        kinds = sort_grouped(groups, swatches, ticks)
    unread: list[float] = []
    if len({piece.bar for kind in kinds for piece in kind.pieces}) == sum(len(kind.pieces) for kind in kinds):
        kinds, unread = fill_gaps(kinds, groups, ticks if axis.is_category else ())
    if len(kinds) == 1 and not axis.is_category:
        kinds = [fill_bins(kinds[0])]
    kinds = follow_hints(kinds, scene.hints, pixels)
    kinds.sort(key=lambda kind: len(entries) if kind.entry is None else kind.entry)
    series = tuple(_series(scene, kind, entries) for kind in kinds)
    doubts = (*_doubts(scene, kinds, entries, unread), *unexplained(scene, area, bars))
    counts = {len(kind.pieces) for kind in kinds}
    if len(counts) > 1 and axis.is_category and max(counts) > len(ticks) > 1:
        doubts += (Doubt("a series has more bars than there are categories", scene.panel.box),)
    return Plot(scene.panel, series, tuple(find_brackets(bars)), doubts)


def _is_swatch(sample: Box | None) -> bool:
    return sample is not None and sample.height > max(0.13 * sample.width, 3)


def _series(scene: Scene, kind: Kind, entries: Sequence[Entry]) -> Series:
    pieces = sorted(kind.pieces, key=lambda piece: piece.bar.centre)
    longest = max(pieces, key=lambda piece: piece.length)
    style = Style(
        colour_of(scene.picture.pixels, longest.box), size=float(median(piece.bar.shape.width for piece in pieces))
    )
    name = kind.name or ("" if kind.entry is None else entries[kind.entry].name)
    doubts = []
    if kind.unsure:
        doubts.append(Doubt(f'the bars named "{name}" could belong to another legend entry', longest.box))
    elif entries and not name:
        doubts.append(Doubt("these bars match no legend entry", longest.box))
    marks = tuple(replace(_mark(piece), width=kind.bin_width) for piece in pieces)
    return Series("bars", marks, style, name, sideways=longest.bar.canvas.sideways, doubts=tuple(doubts))


def _mark(piece: Piece) -> Mark:
    canvas, shape = piece.bar.canvas, piece.bar.shape
    x, y = canvas.to_picture((shape.left + shape.right) / 2, piece.end)
    mark = Mark(x, y, END_SIGMA if shape.sided else STUB_SIGMA, "seen" if shape.height else "hidden")
    return replace(mark, base=canvas.along(piece.start)) if piece.start > 0 else mark


def _doubts(
    scene: Scene, kinds: Sequence[Kind], entries: Sequence[Entry], unread: Sequence[float]
) -> tuple[Doubt, ...]:
    matched = {kind.entry for kind in kinds}
    own = {entry for legend in scene.legends if len(legend.plot_areas) <= 1 for entry in legend.entries}
    doubts = [
        Doubt(f'no bars were found for the legend entry "{entry.name}"', entry.text_box)
        for i, entry in enumerate(entries)
        if i not in matched and entry in own
    ]
    canvas = kinds[0].pieces[0].bar.canvas
    for place in unread:
        foot = Box.around([canvas.to_picture(place - canvas.side, 0)])
        doubts.append(Doubt("a bar here could not be measured", foot.grown(canvas.unit)))
    return tuple(doubts)
