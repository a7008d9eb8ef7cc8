"""From the entries that the network marks to legends: with their names, their frame and their title."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from statistics import median

import numpy as np

from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box
from plotlift.model.legend import Entry, Legend
from plotlift.model.picture import Picture, Pixels
from plotlift.model.text import Word
from plotlift.stages.axes.numbers import parse
from plotlift.stages.layout.maps import maps_of
from plotlift.stages.legend.detections import Detection, detect_entries
from plotlift.stages.legend.groups import Group, group_entries
from plotlift.stages.legend.mark_labels import labels_marks
from plotlift.stages.legend.missed import with_missed
from plotlift.stages.legend.names import read_name
from plotlift.stages.legend.patch import FAINTEST_INK, Patch
from plotlift.stages.legend.samples import SampleFinder, parted
from plotlift.stages.legend.spelling import settle_names
from plotlift.stages.text import Engine, read_box

ENOUGH = 0.65  # the least sum of the chances of a legend's entries
OWN_SIZE = 0.78  # of the figure's text height; a legend in smaller or larger type is looked at again, at its own size
SURE = 0.8  # the recogniser's confidence below which a name is doubted
TABLE_CELLS = 3
FEW = 2  # entries, which may be words with a letter taken for a sample
PANEL_LETTER = re.compile(r"\(?[A-Ha-h]\)?")
CAPITALISED = re.compile(r"[B-HJ-NP-UWYZ][a-z]{2,}")
# In text heights.
TITLE_GAP = 1.8  # above the first entry
FRAME_REACH = 3.0


def find_legends(
    picture: Picture, words: Sequence[Word], taken: Sequence[Box], areas: Sequence[Box], unit: float, engine: Engine
) -> list[Legend]:
    """`taken` are the boxes of what can be no entry."""
    detected = _detected(picture, taken, words, unit)
    named = (word for word in words if any(word.box.contains(found.lines[0].centre) for found in detected))
    own = median([word.height for word in named if not word.angle] or [unit])
    if not OWN_SIZE < own / unit < 1 / OWN_SIZE:
        again = _detected(picture, taken, words, own)
        if sum(found.chance for found in again) > sum(found.chance for found in detected):
            detected, unit = again, own
    if not detected:
        return []
    finder = SampleFinder(picture, unit)
    measured = [replace(found, sample=box) for found in detected if (box := finder.measure(found))]
    measured = [before_cells(found, words) for found in measured]
    groups = group_entries(
        list(parted(with_missed(measured, words, finder))), [word.box for word in words], areas, unit
    )
    legends = (_legend(picture, group, words, areas, unit, engine) for group in groups)
    return [legend for legend in legends if legend]


def _detected(picture: Picture, taken: Sequence[Box], words: Sequence[Word], unit: float) -> list[Detection]:
    """The signs within a formula look like short samples."""
    formulas = [word.box for word in words if word.text.count("=") == 1 and word.confidence > SURE]
    formulas = [replace(box, left=box.left + unit) for box in formulas]
    return [
        found
        for found in detect_entries(maps_of(picture, unit), unit)
        if not any(box.contains(found.lines[0].centre) or box.contains(found.sample.centre) for box in taken)
        if found.sample.width > 1.2 * unit or not any(box.contains(found.sample.centre) for box in formulas)
    ]


def before_cells(found: Detection, words: Sequence[Word]) -> Detection:
    """A spreadsheet's table of the data has the entries as its rows' headings, with their numbers close after."""
    line = found.lines[0]
    row = sorted((w for w in words if line.top < w.box.centre[1] < line.bottom), key=lambda word: word.box.left)
    after = [word for word in row if word.box.right > line.right - line.height][:TABLE_CELLS]
    if len(after) == TABLE_CELLS and all(parse(word.text) for word in after):
        steps = np.diff([word.box.centre[0] for word in after])
        if line.left + line.height < after[0].box.left < line.right and np.ptp(steps) < line.height / 2:
            return replace(found, lines=(replace(line, right=after[0].box.left - line.height / 2), *found.lines[1:]))
    return found


def _legend(
    picture: Picture, group: Group, words: Sequence[Word], areas: Sequence[Box], unit: float, engine: Engine
) -> Legend | None:
    samples = [found.sample for found in group]
    read = {found: name for found in group if (name := read_name(picture, found, samples, words, engine))}
    if sum(found.chance for found in read) < ENOUGH or is_panel_letter(picture, samples, areas, engine):
        return None
    if len(group) <= FEW and any(ends_word(name, word) for name in read.values() for word in words):
        return None
    entries = [
        Entry(name, word.box, found.sample, word.colour, word.confidence)
        for name, (found, word) in zip(settle_names(list(read.values())), read.items(), strict=True)
    ]
    box = reduce(Box.union, (word.box.union(found.sample) for found, word in read.items()))
    frame, title = _frame(picture.pixels, box, unit), _title(box, entries[0].text_box, words, unit)
    box = box.union(title.box) if title else box
    doubts = tuple(
        Doubt(f'the legend entry "{entry.name}" is hard to read', entry.text_box)
        for entry in entries
        if entry.confidence < SURE
    )
    legend = Legend(tuple(entries), box.grown(1), (), title.text if title else "", doubts)
    if frame:
        return replace(legend, box=box.union(frame))
    return None if labels_marks(picture.pixels, legend, words, areas, unit) else legend


def is_panel_letter(picture: Picture, samples: Sequence[Box], areas: Sequence[Box], engine: Engine) -> bool:
    """A bold letter before a title looks like a lone marker before its name."""
    if len(samples) > 1 or any(area.contains(samples[0].centre) for area in areas):
        return False
    if picture.words and not picture.lettering:  # a file's letters are text, and its samples are not
        word = next((word for word in picture.words if samples[0].contains(word.box.centre)), None)
    else:
        word = read_box(picture, samples[0], engine)
    return bool(word and word.confidence > SURE and PANEL_LETTER.fullmatch(word.text))


def ends_word(name: Word, word: Word) -> bool:
    """Whether a name is cut out of a word, whose capital is none that a marker may be read as."""
    whole, start = CAPITALISED.match(word.text), name.text.partition(" ")[0]
    is_rest = whole is not None and len(start) > 1 and start in whole[0][1:]
    return is_rest and word.confidence > SURE and bool(word.box.shared_area(name.box))


def _title(box: Box, first: Box, words: Sequence[Word], unit: float) -> Word | None:
    """The line just above the entries that starts with them or is centred on them."""
    for word in (word for word in words if not word.angle):
        left, middle = word.box.left, word.box.centre[0]
        placed = min(abs(left - box.left), abs(left - first.left), abs(middle - box.centre[0])) < 1.2 * unit
        if placed and box.height > 2 * unit and -0.2 * unit < box.top - word.box.bottom < TITLE_GAP * unit:
            return word
    return None


def _frame(pixels: Pixels, box: Box, unit: float) -> Box | None:
    """The rectangle drawn around `box`. Grid lines make one too, but run on past its corners."""
    patch = Patch.of(pixels, box.grown(FRAME_REACH * unit), box, unit)
    rows, columns = patch.slices(box)
    ink = patch.strength > FAINTEST_INK
    level, upright = ink[:, columns].mean(axis=1) > 0.95, ink[rows].mean(axis=0) > 0.95
    gaps = [level[: rows.start][::-1], level[rows.stop :], upright[: columns.start][::-1], upright[columns.stop :]]
    if not all(gap.any() for gap in gaps):
        return None
    top, bottom, left, right = (int(gap.argmax()) + 1 for gap in gaps)
    past = max(round(0.4 * unit), 5)  # pixels, which clear the frame's own thickness
    beyond = [max(columns.start - left - past, 0), min(columns.stop + right + past - 1, ink.shape[1] - 1)]
    if ink[np.ix_([rows.start - top, rows.stop + bottom - 1], beyond)].all():
        return None
    return Box(box.left - left, box.top - top, box.right + right, box.bottom + bottom).grown(2)
