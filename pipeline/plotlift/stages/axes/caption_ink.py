"""Axis labels read whole from a margin's ink, where the text stage has them in pieces or not at all."""

from collections.abc import Sequence

import numpy as np

from plotlift.model.axes import Axis, Panel
from plotlift.model.geometry import Box
from plotlift.model.hints import Direction
from plotlift.model.text import Word
from plotlift.stages.axes.margins import Margin, Members, chained, find_margin
from plotlift.stages.axes.numbers import parse
from plotlift.stages.axes.roles.layout import own_ticks
from plotlift.stages.axes.sheet import OTHER, Sheet, across, along, distance, middle
from plotlift.stages.text import Engine, as_symbol

# Lengths are in text heights.
REACH = 4.0  # from the tick labels to a caption
WORD_GAP = 1.3
THICKNESS = 0.55, 2.6  # of one line, with its subscripts
MIN_LETTER = 0.4
OFF_CENTRE = 0.12  # of the axis's length
OTHER_HUE = 60  # levels of colour, grey taken out, between a legend's sample and its text
SOLID = 0.72  # of its box; a marker or a swatch is so full
SURE, SURE_LETTER = 0.8, 0.35  # confidence


def with_whole_labels(sheet: Sheet, words: list[Word], panels: Sequence[Panel], engine: Engine) -> list[Word]:
    """The words, with the axis label beyond each row of tick labels as one of them."""
    for panel in panels:
        others = [other.box for other in panels if other.box.shared_area(panel.box) < 0.5 * panel.box.area]
        for direction in OTHER:
            boxes = _tick_labels(panel, panel.across if direction == "x" else panel.up)
            if boxes and (direction == "y" or not panel.second):
                outward = 1 if middle(across(boxes[0], direction)) > middle(across(panel.box, direction)) else -1
                if margin := find_margin(sheet, panel.box, direction, outward, others):
                    words = _mend_caption(margin, max(margin.depth_of(box)[1] for box in boxes), words, engine)
    return words


def _tick_labels(panel: Panel, axis: Axis) -> list[Box]:
    """A garbled number may have taken in a part of the axis label, so it does not count."""
    boxes = own_ticks(panel, axis)
    if axis.is_category:  # with the names of their groups
        direction: Direction = "x" if axis is panel.across else "y"
        span = along(panel.box, direction)
        return boxes and boxes + [box for box in panel.text_boxes if not distance(middle(along(box, direction)), span)]
    return [
        tick.box for tick in axis.ticks if tick.box and tick.box in boxes and tick.agrees and parse(tick.text)
    ] or boxes


def _mend_caption(margin: Margin, beyond: float, words: list[Word], engine: Engine) -> list[Word]:
    """The words, with the first centred line beyond a depth as one of them."""
    line = _centred_line(margin, beyond)
    if line is None:
        return words
    holders = {word: cover for word in margin.words_in(words) if (cover := margin.covered_by(word)[line]).any()}
    loose = line[~np.any([np.zeros(len(line), bool), *holders.values()], axis=0)]
    if not _is_mendable(margin, line, loose, list(holders), beyond):
        return words
    word = _read_line(margin, line, engine)
    if word is None or word.confidence < (SURE if any(len(old.text) > 1 for old in holders) else SURE_LETTER):
        return words
    return [*(other for other in words if other not in holders), as_symbol(word, margin.sheet.height)]


def _centred_line(margin: Margin, beyond: float) -> Members | None:
    height, spans, depths = margin.sheet.height, margin.spans, margin.depths
    centre, slack = middle(margin.extent), OFF_CENTRE * np.ptp(margin.extent)
    outside = np.flatnonzero((depths.mean(axis=1) > beyond) & (depths[:, 0] > beyond - 0.5 * height))
    for band in chained(depths, outside, 0.0):
        if depths[band, 0].min() > beyond + REACH * height:
            break
        for line in chained(spans, band, WORD_GAP * height):
            low, high = spans[line].min(), spans[line].max()
            if abs((low + high) / 2 - centre) < slack and np.ptp(depths[line]) > THICKNESS[0] * height:
                is_whole = margin.extent[0] - height < low and high < margin.extent[1] + height
                return line if is_whole and np.ptp(depths[line]) < THICKNESS[1] * height else None
    return None


def _is_mendable(margin: Margin, line: Members, loose: Members, holders: list[Word], beyond: float) -> bool:
    """Whether a line was read in pieces, and is one line of letters alone."""
    height = margin.sheet.height
    is_level_text = any(not word.angle and len(word.text) > 2 for word in holders)
    if margin.direction == "y" and is_level_text:
        return False
    long = sorted(margin.depth_of(word.box) for word in holders if len(word.text) > 3)
    if long and long[-1][0] > long[0][1] - 0.5 * height:
        return False  # two lines that touch
    unread = loose[np.ptp(margin.edges[loose].reshape(-1, 2, 2), axis=1).max(axis=1) > MIN_LETTER * height]
    if any(_is_sample(margin, blot, holders) for blot in unread):
        return False
    strays = any(margin.depth_of(word.box)[0] < beyond - 0.5 * height for word in holders)
    is_lone = len(holders) == 1 and len(holders[0].text) < 3
    return len(unread) > 0 or len(holders) > 1 or strays or is_lone


def _is_sample(margin: Margin, blot: np.intp, holders: list[Word]) -> bool:
    """Whether a blot is a legend's marker, swatch or stretch of line."""
    members = np.array([blot])
    box, mask, height = margin.box(members), margin.mask(members), margin.sheet.height
    colour = margin.sheet.picture.pixels[box.slices][mask].mean(axis=0)
    is_odd = any(np.ptp(colour - word.colour) > OTHER_HUE for word in holders)
    is_solid = mask.mean() > SOLID and min(mask.shape) > MIN_LETTER * height
    return is_odd or is_solid or (margin.direction == "x" and box.width > max(1.5 * height, 3 * box.height))


def _read_line(margin: Margin, line: Members, engine: Engine) -> Word | None:
    if margin.direction == "x":
        return margin.read(line, 0, engine)
    upward = margin.read(line, 90, engine)
    if upward and upward.confidence > 0.9:
        return upward
    is_short = np.ptp(margin.spans[line]) < 1.5 * np.ptp(margin.depths[line])
    other = margin.read(line, 0 if is_short else -90, engine)
    return (
        other
        if other and not other.text.isdigit() and other.confidence > (upward.confidence + 0.15 if upward else 0)
        else upward
    )
