"""Legends in pixels: what the network sees, pooled with what the search from the text finds."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from statistics import median

from plotlift.model.geometry import Box
from plotlift.model.legend import Legend
from plotlift.model.text import Word
from plotlift.stages.axes.labels import split_at_spaces
from plotlift.stages.legend.blocks import LINE_LENGTH, REPEATED, find_frame, look_alike, look_of
from plotlift.stages.legend.columns import LEGIBLE, TIGHTER
from plotlift.stages.legend.detections import Sighting, find_sightings
from plotlift.stages.legend.entries import make_legend
from plotlift.stages.legend.fitting import beyond_frame, fitted, is_on_axis, with_skipped
from plotlift.stages.legend.groups import LIKELY, Group, box_of, group_sightings
from plotlift.stages.legend.lines import SAMPLE_AS_TEXT
from plotlift.stages.legend.names import read_name
from plotlift.stages.legend.network import Sight, look_at
from plotlift.stages.legend.page import Page
from plotlift.stages.legend.point_labels import labels_points
from plotlift.stages.legend.pooling import cut_short, pooled
from plotlift.stages.legend.search import LONE_REACH, Candidate
from plotlift.stages.legend.swatches import with_twins

# A legend is worth the sum of its entries' chances.
ALONE = 0.65  # the least worth of a legend
CLEAR = 1.5  # the worth of a legend that leaves no doubt
RIVALLED = 0.2  # taken from every legend in a figure that has such a one; thrice from markers that the search missed
UNALIGNED = 0.4  # of its chance is left to a bare marker that is set in line with no other
NO_NAME = 0.35  # and to an entry whose name may be a marker or a printed value
UNCONFIRMED = 0.7  # and to a marker or a lone entry among the data that only the network saw

SURELY_READ = 0.9  # confidence
SPELT = re.compile(r"[A-NP-WYZ][a-z]|[1-9]\d+$")  # a word or a number; a ring or a cross may be read as O or X
EXACT = 0.06  # text heights
OTHER_SIZE = 1.22  # ratio of a legend's text to the figure's from which the network looks again


def find_seen_legends(
    page: Page,
    words: Sequence[Word],
    read: Sequence[Word],
    blocks: Sequence[Candidate],
    taken: Sequence[Box],
    areas: Sequence[Box],
    unit: float,
) -> list[Legend]:
    """`words` are the lines that were made of the words as `read`.

    `taken` are the boxes of tick labels and other text that can be no entry.
    """
    sight, seen = _look(page, taken, unit)
    own = _text_height(
        [*(found.box for found in seen if found.chance >= LIKELY), *(b.box for b in blocks)], words, unit
    )
    if not 1 / OTHER_SIZE < own / unit < OTHER_SIZE:
        again = _look(page, taken, own)
        if _worth_of(again[1]) >= _worth_of(seen) / 2:  # else markers that were read as text gave that size
            (sight, seen), unit = again, own
    measured = [each for found in pooled(seen, blocks, sight, unit) if (each := fitted(page, found, unit))]
    measured = [found for found in measured if found.searched or found.chance >= LIKELY or not _is_worded(found, words)]
    measured = [found for found in measured if not _is_spelt(found.sample, read, unit)]
    texts = [word.box for word in words]
    measured = with_skipped(page, with_twins(page, sight, measured, unit), texts, unit)
    measured = [cut_short(found, measured, unit) for found in measured]
    sightings = [_without_heading(found, measured, words) for found in measured if not is_on_axis(found, areas, unit)]
    groups = group_sightings(sightings, texts, areas, unit)
    named = [_named(page, group, words, unit) for group in groups if sum(found.chance for found in group) >= ALONE]
    worths = [_worth(page, group, words, areas, unit) if group else 0.0 for group in named]
    if max(worths, default=0) >= CLEAR:
        worths = [
            worth - RIVALLED * (1 if any(f.searched or f.sample.width > LINE_LENGTH * unit for f in group) else 3)
            for group, worth in zip(named, worths, strict=True)
        ]
    return [_to_legend(page, group, words, unit) for group, worth in zip(named, worths, strict=True) if worth >= ALONE]


def _look(page: Page, taken: Sequence[Box], unit: float) -> tuple[Sight, list[Sighting]]:
    sight = look_at(page.picture.pixels, unit)
    seen = find_sightings(sight, unit)
    return sight, [found for found in seen if not any(_lies_on(found, box) for box in taken)]


def _worth_of(seen: Sequence[Sighting]) -> float:
    return sum(found.chance for found in seen if found.chance >= LIKELY)


def _lies_on(found: Sighting, box: Box) -> bool:
    return found.lines[0].contains(box.centre) or box.contains(found.sample.centre)


def _is_worded(found: Sighting, words: Sequence[Word]) -> bool:
    return any(word.box.contains(found.sample.centre) and word.text[:3].isalpha() for word in words)


def _is_spelt(sample: Box, words: Sequence[Word], unit: float) -> bool:
    """Whether a sample is a letter of a word that was read surely, or the equals sign of a setting."""
    for word in words if sample.width < LINE_LENGTH * unit else ():
        if word.confidence > SURELY_READ and not word.angle and word.box.contains(sample.centre):
            parts = [piece for part in word.parts or (word,) for piece in split_at_spaces(part)]
            part = min(parts, key=lambda part: part.box.distance_to(sample.centre))
            is_within = word.box.left + unit / 2 < sample.left
            if (SPELT.match(part.text) and part.box.contains(sample.centre)) or (
                is_within and "=" in part.text and part.text[0] not in "-·•"
            ):
                return True
    return False


def _text_height(entries: Sequence[Box], words: Sequence[Word], usual: float) -> float:
    heights = [w.height for w in words if len(w.text) > 1 and any(box.contains(w.box.centre) for box in entries)]
    return median(heights) if len(heights) > 1 else usual


def _without_heading(found: Sighting, others: Sequence[Sighting], words: Sequence[Word]) -> Sighting:
    """A last line that starts with a capital and is set no closer than the entry after it is that one's heading."""
    if len(found.lines) < 2 or found.sample.centre[1] > found.lines[-2].bottom:
        return found
    before, last = found.lines[-2:]
    below = [other.lines[0].top - last.top for other in others if abs(other.lines[0].left - last.left) < last.height]
    step = min((gap for gap in below if gap > last.height), default=0.0)
    own = min(
        (word for word in words if last.top < word.box.centre[1] < last.bottom and word.box.shared_area(last)),
        key=lambda word: word.box.left,
        default=None,
    )
    capital = own and own.text[:1].isupper()
    return replace(found, lines=found.lines[:-1]) if capital and 0 < TIGHTER * step < last.top - before.top else found


def _named(page: Page, group: Group, words: Sequence[Word], unit: float) -> dict[Sighting, Word]:
    samples = [found.sample for found in group]
    start = max(found.text_box.left for found in group) + unit
    if len(group) > 1 and group[0].way > 0 and (beyond := beyond_frame(page, box_of(group), start, unit)):
        samples.append(beyond)
        group = [replace(found, lines=tuple(_ended(line, beyond.left) for line in found.lines)) for found in group]
    names = {found: read_name(page.picture, found, samples, words, page.engine) for found in group}
    return {
        found: name
        for found, name in names.items()
        if name and (found.searched or not _is_letter(found.sample, name, words, anywhere=len(group) == 1))
    }


def _ended(line: Box, limit: float) -> Box:
    return replace(line, right=min(line.right, limit))


def _is_letter(sample: Box, name: Word, words: Sequence[Word], anywhere: bool) -> bool:
    """Whether the sample is a letter of a longer text: its first, or one `anywhere` in it."""
    return any(
        word.box.contains(sample.centre)
        and sum(map(str.isalnum, word.text)) > sum(map(str.isalnum, name.text))
        and (anywhere or sample.left < word.box.left + word.height)
        and (word.text[:2].istitle() and word.text[:2].isalpha() or not SAMPLE_AS_TEXT.fullmatch(word.text[0]))
        and word.confidence > name.confidence - 0.02
        for word in words
    )


def _worth(page: Page, names: dict[Sighting, Word], words: Sequence[Word], areas: Sequence[Box], unit: float) -> float:
    """The entries' chances, less where they could as well be labels of points or a footer with an icon."""
    group = list(names)
    box = box_of(group)
    is_inside = any(area.contains(box.centre) for area in areas)
    is_framed = is_inside and bool(find_frame(page, box, unit))
    among_data = is_inside and not is_framed
    if among_data and labels_points(page, [found.sample for found in group], box, words, areas):
        return 0.0
    is_far = not any(area.grown(LONE_REACH * unit).shared_area(box) for area in areas)
    looks = [look_of(page, found.sample, unit) for found in group]
    total = 0.0
    for i, (found, name) in enumerate(names.items()):
        worth, is_bare = found.chance, found.sample.width < LINE_LENGTH * unit
        if any(look_alike(looks[i], other) for other in looks[:i]):
            worth *= REPEATED
        if is_bare and (among_data or is_far) and not _is_set_with_another(found, group, unit):
            worth *= UNALIGNED
        if not found.searched and _is_no_name(name, words_needed=len(group) == 1 and (is_bare or not is_framed)):
            worth *= NO_NAME
        total += worth * (UNCONFIRMED if among_data and not found.searched and (is_bare or len(group) == 1) else 1)
    return total


def _is_no_name(name: Word, words_needed: bool) -> bool:
    if words_needed and sum(map(str.isalpha, name.text)) < 3:
        return True
    return name.confidence < LEGIBLE or bool(SAMPLE_AS_TEXT.fullmatch(name.text))


def _is_set_with_another(found: Sighting, group: Group, unit: float) -> bool:
    """Typesetting aligns entries exactly; points are in line only roughly."""
    return any(
        min(abs(a - b) for a, b in zip(found.sample.centre, other.sample.centre, strict=True)) < EXACT * unit + 0.6
        for other in group
        if other is not found
    )


def _to_legend(page: Page, names: dict[Sighting, Word], words: Sequence[Word], unit: float) -> Legend:
    box = reduce(Box.union, (name.box for name in names.values()), box_of(list(names)))
    return make_legend(
        [(name, found.sample) for found, name in names.items()], find_frame(page, box, unit), words, unit
    )
