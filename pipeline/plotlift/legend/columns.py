"""Columns of entries: lines of text that start one below another, with samples that do the same."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise
from statistics import median

from plotlift.legend.lines import WORD_GAP, on_one_row
from plotlift.legend.page import Page, Patch
from plotlift.legend.samples import HALF_BAND, HALF_TALLEST, Sample, find_sample, sample_within, surroundings
from plotlift.model.geometry import Box, Colour
from plotlift.model.text import Word

# All in text heights.
ALIGNED = 0.55  # between the starts of two lines; first letters differ in their bearings
WIDEST_PITCH = 9.0  # Excel spreads a few entries over the plot's whole height
WRAP_PITCH = 2.3  # the lines of one entry are no further apart
CENTRED = 0.45  # between the middles of two samples
LONGEST_TEXT = 60


@dataclass(frozen=True, slots=True)
class Row:
    lines: tuple[Word, ...]
    sample: Box
    colour: Colour
    clear: bool  # the sample stands free, where the others of its column do

    @property
    def text_box(self) -> Box:
        return reduce(Box.union, (line.box for line in self.lines))

    @property
    def box(self) -> Box:
        return self.text_box.union(self.sample)


@dataclass(frozen=True, slots=True)
class Column:
    rows: tuple[Row, ...]
    unit: float

    @property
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
    samples = {line: _sample_before(page, line.box, line.height, texts) for line in lines}
    seeds = [line for line in lines if (sample := samples[line]) and not sample.long]
    columns: list[Column] = []
    for seed in sorted(seeds, key=lambda line: (not _is_clear(samples[line]), -_support(line, seeds))):
        if not any(row.box.contains(seed.box.centre) for column in columns for row in column.rows):
            column = _grow(page, seed, samples, texts)
            if column:
                columns.append(column)
    return columns


def _is_clear(sample: Sample | None) -> bool:
    return sample is not None and sample.clear


def _support(line: Word, seeds: Sequence[Word]) -> int:
    return sum(abs(other.box.left - line.box.left) <= ALIGNED * line.height for other in seeds)


def _sample_before(page: Page, text: Box, unit: float, texts: Sequence[Box]) -> Sample | None:
    limit = max((box.right + 1 for box in texts if box.right < text.left and on_one_row(box, text)), default=0.0)
    return find_sample(surroundings(page, text, unit), text, limit)


def _grow(page: Page, seed: Word, samples: dict[Word, Sample | None], texts: Sequence[Box]) -> Column | None:
    stack = _stack(seed, samples)
    layout = _layout(seed, stack, samples)
    unit = layout.unit
    around = reduce(Box.union, (line.box for line in stack))
    room = Box(layout.left - 9 * unit, around.top - 12 * unit, around.right + 12 * unit, around.bottom + 12 * unit)
    patch = page.patch(room, seed.box, unit)
    rows = _rows(patch, layout, stack, samples)
    if not rows:
        return None
    rows = _with_missed_rows(patch, layout, rows, [box for box in texts if box.right < layout.text_left])
    rows = _with_wrapped_lines(rows, stack, unit)
    return Column(tuple(rows), unit) if _ends_with_its_text(patch, layout, rows) else None


def _stack(seed: Word, samples: dict[Word, Sample | None]) -> list[Word]:
    """The lines that start where `seed` does and follow it up and down without a break."""
    unit, own = seed.height, samples[seed]
    assert own is not None
    aligned = [line for line in samples if abs(line.box.left - seed.box.left) <= ALIGNED * unit]
    aligned.sort(key=lambda line: line.box.top)

    def linked(last: Word, line: Word) -> bool:
        sample = samples[line]
        alike = sample and sample.clear and abs(sample.box.centre[0] - own.box.centre[0]) <= CENTRED * unit
        pitch = abs(line.box.centre[1] - last.box.centre[1])
        return 0.5 < line.height / unit < 2 and pitch <= (WIDEST_PITCH if alike else 1.4 * WRAP_PITCH) * unit

    first = last = aligned.index(seed)
    while first > 0 and linked(aligned[first], aligned[first - 1]):
        first -= 1
    while last + 1 < len(aligned) and linked(aligned[last], aligned[last + 1]):
        last += 1
    return aligned[first : last + 1]


def _layout(seed: Word, stack: Sequence[Word], samples: dict[Word, Sample | None]) -> _Layout:
    unit = median(line.height for line in stack)
    found = [sample for line in [seed, *stack] if (sample := samples[line]) and not sample.long]
    boxes = [sample.box for sample in found if sample.clear] or [sample.box for sample in found]

    def centred_with(box: Box) -> list[Box]:
        return [other for other in boxes if abs(other.centre[0] - box.centre[0]) <= CENTRED * unit]

    strip = reduce(Box.union, max(map(centred_with, boxes), key=len))
    return _Layout(strip.left, strip.right, min(line.box.left for line in stack), unit)


def _rows(patch: Patch, layout: _Layout, stack: Sequence[Word], samples: dict[Word, Sample | None]) -> list[Row]:
    """A row for each sample. One that stands between two lines belongs to both."""
    middles = [line.box.centre[1] for line in stack]
    reach = HALF_TALLEST * layout.unit
    rows: list[Row] = []
    for i, line in enumerate(stack):
        own = samples[line]
        if own and own.clear and rows and own.box.shared_area(rows[-1].sample) > 0.3 * own.box.area:
            rows[-1] = replace(rows[-1], lines=(*rows[-1].lines, line))
        elif own and own.clear and layout.agrees(own.box):
            rows.append(Row((line,), own.box, own.colour, True))
        else:
            top = (middles[i - 1] + middles[i]) / 2 if i else middles[i] - reach
            bottom = (middles[i + 1] + middles[i]) / 2 if i + 1 < len(stack) else middles[i] + reach
            row = _row_at(patch, layout, (line,), max(top, middles[i] - reach), min(bottom, middles[i] + reach))
            if row and not any(row.sample.grown(-1).shared_area(other.sample) for other in rows[-1:]):
                rows.append(replace(row, clear=row.clear and not (own and own.long)))
    taken = {line for row in rows for line in row.lines}
    for upper, lower in pairwise(stack):
        both = upper.box.union(lower.box)
        if not {upper, lower} & taken and lower.box.centre[1] - upper.box.centre[1] <= WRAP_PITCH * layout.unit:
            row = _row_at(patch, layout, (upper, lower), both.top, both.bottom)
            if row and row.clear:
                rows.append(row)
                taken |= {upper, lower}
    return sorted(rows, key=lambda row: row.sample.top)


def _row_at(patch: Patch, layout: _Layout, lines: tuple[Word, ...], top: float, bottom: float) -> Row | None:
    middle = (lines[0].box.top + lines[-1].box.bottom) / 2
    reach = HALF_BAND * layout.unit
    threshold = patch.threshold(Box(layout.left, middle - reach, layout.right, middle + reach))
    box = sample_within(patch, Box(layout.left, round(top), layout.right, round(bottom)), middle, threshold)
    return Row(lines, box, patch.ink_colour(box), layout.agrees(box)) if box else None


def _with_missed_rows(patch: Patch, layout: _Layout, rows: list[Row], texts: Sequence[Box]) -> list[Row]:
    """Add entries that were not found as text: each free sample in the strip with ink where its text would start."""
    unit = layout.unit
    strip = Box(layout.left, patch.box.top, layout.right, patch.box.bottom)
    pitches = [b.sample.centre[1] - a.sample.centre[1] for a, b in pairwise(rows)]
    reach = 1.25 * min(pitches) if pitches else 1.4 * WRAP_PITCH * unit
    blots = [(top + bottom) / 2 for top, bottom in patch.row_runs(strip, patch.threshold(strip) / 2)]
    rows = list(rows)
    for middle in sorted(blots, key=lambda middle: min(abs(middle - row.sample.centre[1]) for row in rows)):
        distance = min(abs(middle - row.sample.centre[1]) for row in rows)
        if unit < distance <= reach and not any(row.box.top < middle < row.box.bottom for row in rows):
            rows.extend(_missed_row(patch, layout, middle, texts))
    return sorted(rows, key=lambda row: row.sample.top)


def _missed_row(patch: Patch, layout: _Layout, middle: float, texts: Sequence[Box]) -> Iterator[Row]:
    unit = layout.unit
    text = _text_from(patch, layout, middle)
    if text is None:
        return
    limit = max((box.right + 1 for box in texts if box.right < layout.left and on_one_row(box, text)), default=0.0)
    sample = find_sample(patch, text, limit)
    if (
        sample
        and sample.clear
        and layout.agrees(sample.box)
        and sample.box.width < layout.right - layout.left + 3 * unit
    ):
        yield Row((Word("", text, unit, colour=patch.ink_colour(text)),), sample.box, sample.colour, True)


def _text_from(patch: Patch, layout: _Layout, middle: float) -> Box | None:
    """The run of ink that starts where the column's text does."""
    unit = layout.unit
    start = max(layout.text_left - 0.2 * unit, layout.right + 1)
    band = Box(start, middle - HALF_BAND * unit, start + LONGEST_TEXT * unit, middle + HALF_BAND * unit)
    threshold = 1.5 * patch.threshold(Box(start, band.top, start + 2 * unit, band.bottom))
    letters = patch.column_runs(band, threshold)
    if not letters or letters[0][0] > layout.text_left + 1.5 * ALIGNED * unit:
        return None
    right = next((a[1] for a, b in pairwise(letters) if b[0] - a[1] > 0.7 * WORD_GAP * unit), letters[-1][1])
    box = sample_within(patch, Box(letters[0][0], middle - unit, right, middle + unit), middle, threshold)
    return box if box and 0.6 * unit < box.height < 1.9 * unit else None


def _with_wrapped_lines(rows: list[Row], stack: Sequence[Word], unit: float) -> list[Row]:
    """Give each line without a sample to the entry that it continues."""
    rows = list(rows)
    spare = [line for line in stack if not any(row.text_box.contains(line.box.centre) for row in rows)]
    centred = bool(spare) and len(spare) > 1 and spare[0].box.top < rows[0].text_box.top

    def pitch(line: Word, row: Row) -> float:
        below = line.box.centre[1] - row.lines[-1].box.centre[1]
        above = row.lines[0].box.centre[1] - line.box.centre[1]
        return below if below > 0 else above if centred else float("inf")

    for line in spare:
        i = min(range(len(rows)), key=lambda i: pitch(line, rows[i]))
        if pitch(line, rows[i]) <= WRAP_PITCH * unit:
            rows[i] = replace(rows[i], lines=tuple(sorted((*rows[i].lines, line), key=lambda line: line.box.top)))
    return rows


def _ends_with_its_text(patch: Patch, layout: _Layout, rows: Sequence[Row]) -> bool:
    """False where the samples are only slices of something that runs on past the column, such as a bar."""
    reach = 2 * HALF_TALLEST * layout.unit
    strip = Box(layout.left, rows[0].sample.top - reach, layout.right, rows[-1].sample.bottom + reach)
    threshold = patch.threshold(reduce(Box.union, (row.sample for row in rows)))
    top, bottom = rows[0].box.top - layout.unit, rows[-1].box.bottom + layout.unit
    crossing = [run for run in patch.row_runs(strip, threshold) if run[0] < rows[0].sample.bottom]
    start, end = crossing[-1] if crossing else (top, top)
    return not (end >= rows[-1].sample.bottom and (start < top or end > bottom)) or len(rows) > 2
