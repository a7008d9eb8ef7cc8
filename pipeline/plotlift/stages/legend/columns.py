"""Columns of entries: lines of text that start one below another, with samples that do the same."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import groupby, pairwise
from math import dist, inf
from statistics import median, median_high

from plotlift.model.geometry import Box
from plotlift.model.text import Word
from plotlift.stages.legend.from_paths import drawn_samples, has_drawn_samples
from plotlift.stages.legend.lines import WORD_GAP, on_one_row
from plotlift.stages.legend.page import Page, Patch
from plotlift.stages.legend.samples import (
    FRINGE,
    HALF_BAND,
    HALF_TALLEST,
    Sample,
    find_sample,
    reach_of,
    sample_within,
    surroundings,
)

# All in text heights.
ALIGNED = 0.55  # between the starts of two lines; first letters differ in their bearings
WIDEST_PITCH = 9.0  # Excel spreads a few entries over the plot's whole height
WRAP_PITCH = 2.5  # the lines of one entry are no further apart
CENTRED = 0.45  # between the middles of two samples
TALLEST_SWATCH = 2.8
LONGEST_TEXT = 60

LEGIBLE = 0.6  # the least confidence in an entry that the text stage missed
TIGHTER = 0.88  # the lines of one entry are closer by this share than those of two

Samples = dict[Word, Sample | None]


@dataclass(frozen=True)
class Row:
    lines: tuple[Word, ...]
    sample: Box
    free: bool  # nothing hangs on the sample, and it stands where the others of its column do

    @cached_property
    def text_box(self) -> Box:
        return reduce(Box.union, (line.box for line in self.lines))

    @cached_property
    def box(self) -> Box:
        return self.text_box.union(self.sample)


@dataclass(frozen=True)
class Column:
    rows: tuple[Row, ...]
    unit: float
    text_left: float

    @cached_property
    def box(self) -> Box:
        return reduce(Box.union, (row.box for row in self.rows))


@dataclass(frozen=True, slots=True)
class _Layout:
    """Where a column keeps its samples and starts its text."""

    left: float
    right: float
    text_left: float
    unit: float

    def agrees(self, sample: Box) -> bool:
        return abs(sample.centre[0] - (self.left + self.right) / 2) <= CENTRED * self.unit


def find_columns(page: Page, lines: Sequence[Word], others: Sequence[Box]) -> list[Column]:
    """`others` are texts that can be neither entry nor sample."""
    texts = [*(line.box for line in lines), *others]
    if drawn := has_drawn_samples(page.picture):
        samples = drawn_samples(page, lines, texts)
    else:
        samples = {line: _sample_before(surroundings(page, line.box, line.height), line.box, texts) for line in lines}
    seeds = {line: sample for line, sample in samples.items() if sample and not sample.long}
    columns: list[Column] = []
    done: set[Word] = set()
    for seed in sorted(seeds, key=lambda line: (not seeds[line].free, -_support(line, seeds))):
        if seed not in done and not any(column.box.contains(seed.box.centre) for column in columns):
            stack = _stack(seed, samples, by_sample=drawn)
            done.update(stack)
            columns += _as_drawn(seed, stack, samples) if drawn else _grow(page, seed, stack, samples, texts, others)
    return columns


def text_from(patch: Patch, start: float, middle: float, limit: float = inf) -> Box | None:
    """The run of letters that begins at the column `start`."""
    unit = patch.unit
    band = Box(start, middle - HALF_BAND * unit, min(start + LONGEST_TEXT * unit, limit), middle + HALF_BAND * unit)
    threshold = 1.5 * patch.threshold(Box(start, band.top, start + 2 * unit, band.bottom))
    letters = patch.column_runs(band, threshold)
    if not letters or letters[0][0] > start + 3 * ALIGNED * unit:
        return None
    right = next((a[1] for a, b in pairwise(letters) if b[0] - a[1] > WORD_GAP * unit), letters[-1][1])
    box = sample_within(patch, Box(letters[0][0], middle - unit, right, middle + 1.1 * unit), middle, threshold)
    return box if box and box.height > 0.6 * unit else None


def _support(line: Word, seeds: Iterable[Word]) -> int:
    return sum(abs(other.box.left - line.box.left) <= ALIGNED * line.height for other in seeds)


def _sample_before(patch: Patch, text: Box, texts: Sequence[Box]) -> Sample | None:
    limit = max((box.right + 1 for box in texts if box.right < text.left and on_one_row(box, text)), default=0.0)
    return find_sample(patch, text, limit)


def _grow(
    page: Page, seed: Word, stack: Sequence[Word], samples: Samples, texts: Sequence[Box], others: Sequence[Box]
) -> list[Column]:
    layout = _layout(seed, stack, samples)
    unit = layout.unit
    around = reduce(Box.union, (line.box for line in stack))
    room = Box(layout.left - 9 * unit, around.top - 12 * unit, around.right + 12 * unit, around.bottom + 12 * unit)
    patch = page.patch(room, seed.box, unit)
    rows = [row for row in _rows(patch, layout, stack, samples) if not _is_printed(row.sample, texts)]
    if not rows:
        return []
    if any(row.free for row in rows):
        rows = _with_missed_rows(page, patch, layout, rows, list(samples), others)
    else:
        rows = _freed_together(patch, layout, rows)
    return [Column(tuple(section), unit, layout.text_left) for section in _sections(rows, stack, samples, unit)]


def _as_drawn(seed: Word, stack: Sequence[Word], samples: Samples) -> list[Column]:
    """Paths leave no sample to be looked for in the pixels."""
    layout = _layout(seed, stack, samples)
    groups = groupby(stack, samples.__getitem__)
    rows = [Row(tuple(lines), own.box, True) for own, lines in groups if own and layout.agrees(own.box)]
    sections = _sections(rows, stack, samples, layout.unit) if rows else []
    return [Column(tuple(section), layout.unit, layout.text_left) for section in sections]


def _is_printed(box: Box, texts: Sequence[Box]) -> bool:
    return any(box.shared_area(text) > box.area / 2 for text in texts)


def _stack(seed: Word, samples: Samples, by_sample: bool) -> list[Word]:
    """The lines that start where `seed` does and follow it up and down without a break."""
    unit, own = seed.height, samples[seed]
    assert own is not None
    aligned = [line for line in samples if abs(line.box.left - seed.box.left) <= ALIGNED * unit]
    if by_sample and own.box.width > 2 * unit:  # centred names start in different places, but their samples do not
        ends = own.box.left, own.box.right
        twins = (line for line, each in samples.items() if each and dist((each.box.left, each.box.right), ends) < 1)
        aligned = list(dict.fromkeys([*aligned, *twins]))
    aligned.sort(key=lambda line: line.box.top)

    def linked(last: Word, line: Word) -> bool:
        sample = samples[line]
        alike = sample and sample.free and abs(sample.box.centre[0] - own.box.centre[0]) <= CENTRED * unit
        if sample and abs(sample.box.width - own.box.width) > unit:
            alike = False  # so far off, another kind of sample is another legend's
        pitch = abs(line.box.centre[1] - last.box.centre[1])
        return 0.5 < line.height / unit < 2 and pitch <= (WIDEST_PITCH if alike else 1.3 * WRAP_PITCH) * unit

    first = last = aligned.index(seed)
    while first > 0 and linked(aligned[first], aligned[first - 1]):
        first -= 1
    while last + 1 < len(aligned) and linked(aligned[last], aligned[last + 1]):
        last += 1
    return aligned[first : last + 1]


def _layout(seed: Word, stack: Sequence[Word], samples: Samples) -> _Layout:
    unit = median(line.height for line in stack)
    found = [sample for line in dict.fromkeys([seed, *stack]) if (sample := samples[line]) and not sample.long]
    free = [sample.box for sample in found if sample.free]
    boxes = free if len(free) > 1 or len(found) < 4 and free else [sample.box for sample in found]

    def centred_with(box: Box) -> list[Box]:
        return [other for other in boxes if abs(other.centre[0] - box.centre[0]) <= CENTRED * unit]

    strip = reduce(Box.union, centred_with(max(boxes, key=lambda box: len(centred_with(box)))))
    return _Layout(strip.left, strip.right, median_high(line.box.left for line in stack), unit)


def _rows(patch: Patch, layout: _Layout, stack: Sequence[Word], samples: Samples) -> list[Row]:
    """A row for each sample. One that stands between two lines belongs to both."""
    middles = [line.box.centre[1] for line in stack]
    reach = HALF_TALLEST * layout.unit
    rows: list[Row] = []
    for i, line in enumerate(stack):
        own = samples[line]
        if own and own.free and rows and rows[-1].free and own.box.shared_area(rows[-1].sample) > own.box.area / 2:
            rows[-1] = replace(rows[-1], lines=(*rows[-1].lines, line))
        elif own and own.free and layout.agrees(own.box):
            rows.append(Row((line,), own.box, True))
        else:
            top = (middles[i - 1] + middles[i]) / 2 if i else middles[i] - reach
            bottom = (middles[i + 1] + middles[i]) / 2 if i + 1 < len(stack) else middles[i] + reach
            box = _in_strip(patch, layout, middles[i], max(top, middles[i] - reach), min(bottom, middles[i] + reach))
            if box and not (rows and rows[-1].free and box.shared_area(rows[-1].sample)):
                rows.append(Row((line,), box, False))
    taken = {line for row in rows for line in row.lines}
    for upper, lower in pairwise(stack):
        both = upper.box.union(lower.box)
        if not {upper, lower} & taken and lower.box.centre[1] - upper.box.centre[1] <= WRAP_PITCH * layout.unit:
            box = _in_strip(patch, layout, both.centre[1], both.top, both.bottom)
            if box and layout.agrees(box):
                rows.append(Row((upper, lower), box, False))
                taken |= {upper, lower}
    return sorted(rows, key=lambda row: row.sample.top)


def _in_strip(patch: Patch, layout: _Layout, middle: float, top: float, bottom: float) -> Box | None:
    reach = HALF_BAND * layout.unit
    threshold = patch.threshold(Box(layout.left, middle - reach, layout.right, middle + reach))
    return sample_within(patch, Box(layout.left, round(top), layout.right, round(bottom)), middle, threshold)


def _freed_together(patch: Patch, layout: _Layout, rows: list[Row]) -> list[Row]:
    """Swatches that touch each other are free if nothing else hangs on them."""
    strip = reduce(Box.union, (row.sample for row in rows))
    reach = reach_of(patch, strip, patch.threshold(strip), layout.text_left - 1)
    free = len(rows) > 1 and strip.grown(FRINGE * layout.unit).shared_area(reach) >= reach.area
    return [
        replace(row, free=free and layout.agrees(row.sample) and row.sample.height < TALLEST_SWATCH * layout.unit)
        for row in rows
    ]


def _with_missed_rows(
    page: Page, patch: Patch, layout: _Layout, rows: list[Row], lines: Sequence[Word], others: Sequence[Box]
) -> list[Row]:
    """Add entries that were not found as text: each free sample in the strip with ink where its text would start."""
    unit = layout.unit
    strip = Box(layout.left, patch.box.top, layout.right, patch.box.bottom)
    pitches = [b.sample.centre[1] - a.sample.centre[1] for a, b in pairwise(rows)]
    reach = 1.25 * min(pitches) if pitches else 1.3 * WRAP_PITCH * unit
    blots = [(top + bottom) / 2 for top, bottom in patch.row_runs(strip, patch.threshold(rows[0].sample))]
    before = [box for box in (*(line.box for line in lines), *others) if box.right < layout.left]
    rows = list(rows)
    for middle in sorted(blots, key=lambda middle: min(abs(middle - row.sample.centre[1]) for row in rows)):
        distance = min(abs(middle - row.sample.centre[1]) for row in rows)
        if not unit < distance <= reach or any(row.box.top < middle < row.box.bottom for row in rows):
            continue
        text = text_from(patch, max(layout.text_left - 0.2 * unit, layout.right + 1), middle)
        sample = text and _sample_before(patch, text, before)
        if not (text and sample and sample.free and layout.agrees(sample.box)) or _is_printed(text, others):
            continue
        if any(sample.box.shared_area(row.sample) for row in rows):
            continue
        like = any(abs(sample.box.width - row.sample.width) < CENTRED * unit for row in rows) or len(rows) > 2
        line = page.read(text) if like else None
        if line and line.confidence >= LEGIBLE and is_all_the_text(line, sample.box, lines):
            rows.append(Row((line,), sample.box, True))
    return sorted(rows, key=lambda row: row.sample.top)


def is_all_the_text(line: Word, sample: Box, lines: Sequence[Word]) -> bool:
    """False where the sample is really the first letters of a line, such as a heading, that was cut in two."""
    letters = sum(map(str.isalnum, line.text))
    over = [sum(map(str.isalnum, other.text)) for other in lines if other.box.shared_area(sample) > sample.area / 2]
    return letters > 0 and not any(count > letters + 1 for count in over)


def _sections(rows: list[Row], stack: Sequence[Word], lines: Iterable[Word], unit: float) -> list[list[Row]]:
    """Give each line without a sample to the entry that it continues. Any other is a heading, and starts anew."""
    rows = list(rows)
    spare = [line for line in stack if not any(row.text_box.shared_area(line.box) > line.box.area / 2 for row in rows)]
    middles = sorted(line.box.centre[1] for line in stack)
    loosest = max((b - a for a, b in pairwise(middles)), default=0.0)
    headings = [
        i + 1
        for i, (a, b) in enumerate(pairwise(row.sample for row in rows))
        if any(a.bottom < line.box.centre[1] < b.top and line.box.left < a.right < line.box.right for line in lines)
    ]
    # A title set in the column of names shows that headings are set there too, as seaborn does.
    is_titled = bool(spare) and spare[0].box.bottom < rows[0].text_box.top and len(stack) > len(rows) + 1
    for line in spare:
        i = bisect([row.sample.centre[1] for row in rows], line.box.centre[1])
        above = line.box.centre[1] - rows[i - 1].lines[-1].box.centre[1] if i else inf
        below = rows[i].lines[0].box.centre[1] - line.box.centre[1] if i < len(rows) else inf
        goes_on = (
            not (line.text[:1].isupper() or is_titled and i < len(rows))
            or above < TIGHTER * loosest
            or (len(rows) == 1 == len(spare))
        )
        if above <= WRAP_PITCH * unit and goes_on and above * TIGHTER <= below:
            rows[i - 1] = replace(rows[i - 1], lines=(*rows[i - 1].lines, line))
        elif below <= min(WRAP_PITCH * unit, TIGHTER * loosest) and _is_mirrored(line, rows[i], spare, unit):
            rows[i] = replace(rows[i], lines=(line, *rows[i].lines))
        else:
            headings.append(i)
    return [rows[a:b] for a, b in pairwise([0, *sorted(headings), len(rows)]) if b > a]


def _is_mirrored(line: Word, row: Row, spare: Sequence[Word], unit: float) -> bool:
    """Whether a line lies as far below the sample as this one lies above: the sample is centred on its entry."""
    opposite = 2 * row.sample.centre[1] - line.box.centre[1]
    return any(abs(other.box.centre[1] - opposite) < CENTRED * unit for other in (*spare, *row.lines))
