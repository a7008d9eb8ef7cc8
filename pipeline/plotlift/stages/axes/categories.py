"""Category labels: wrapped, turned or crowded text along an axis, grouped into one label a tick."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from plotlift.arrays.ranks import median, percentile
from plotlift.model.geometry import Box
from plotlift.model.hints import Direction
from plotlift.model.text import Word
from plotlift.stages.axes.fit import Floats
from plotlift.stages.axes.labels import place, split_at_spaces
from plotlift.stages.axes.rules import Rule
from plotlift.stages.axes.sheet import Sheet, Span, across, along, distance, end, middle, overlap
from plotlift.stages.axes.slots import OFF_CENTRE, Slots, find_slots, mismatch
from plotlift.stages.axes.tables import conditions, heading_of, without_sizes

FIRST_ROW = 4.0  # text heights from an axis to its labels, at most
OVERRUN = {"x": 0.3, "y": 0.8}  # text heights by which a label may cross its axis, as a long one does
SPACE = 0.7  # letter heights; a wider gap is likelier to part two labels
LINE_GAP = 1.2  # letter heights between the lines of one wrapped label
LINE_PITCH = 1.85  # letter heights from one of its lines to the next
FULL_PITCH = 0.85  # of the step between labels
LEVEL_ENDS = 0.4  # letter heights between the upper ends of two slanted labels
ROW_DEPTH = 0.9  # text heights by which the near edges of one row's labels differ
MAX_CATEGORIES = 60  # tried as even cells
APART = 0.6  # cost of joining two words that the text stage gave apart, side by side
BARS_MET = 0.3  # share of the bars and labels without a partner, from which bars are no evidence
WIDEST = 1.2  # of the step between labels; a wider one is likely several
LARGER = 1.15  # an axis label's type over that of its categories
MAX_CUTS = 12  # gap widths tried


def find_categories(
    sheet: Sheet, words: Sequence[Word], direction: Direction, line: Rule, outward: int, extent: Span
) -> list[Word]:
    """The labels beside a line, each as one word, in order."""
    slots = find_slots(sheet, direction, line, outward, extent)

    def depth(word: Word) -> float:
        return (end(across(word.box, direction), -outward) - line.position) * outward / sheet.height

    words = without_sizes(words) if direction == "x" else words
    beside = [
        word for word in words if depth(word) > -OVERRUN[direction] and _is_along(word, direction, extent, sheet.height)
    ]
    if direction == "y":
        beside = [word for word in beside if abs(word.angle) != 90] or beside
        first = _first_column(beside, depth, sheet.height)
    else:
        nearest = min(map(depth, beside), default=FIRST_ROW)
        first = [word for word in beside if nearest < FIRST_ROW and depth(word) < nearest + ROW_DEPTH]
    if not first:
        return []
    if direction == "y":
        return _group(first, slots)
    turned = [word for word in first if word.angle]
    if 2 * sum(len(word.text) for word in turned) > sum(len(word.text) for word in first):
        return _turned_labels(first, beside, turned, slots)
    if columns := conditions(first, words, extent):
        return columns
    floor = _next_rule(sheet, first, extent) if outward > 0 else np.inf
    if not heading_of(first[0], words, extent):  # else the labels of a facet to the left look like headings
        starts = extent, (min(word.box.left for word in first), extent[1])
        headed = (word for word in beside if word not in first and any(heading_of(word, words, at) for at in starts))
        floor = min([floor, *(word.box.top for word in headed)])
    first += _staggered(first, beside, slots)
    above = [word for word in beside if word.box.centre[1] < floor]
    rows = _with_wrapped_rows(sheet, [_in_parts(word, slots) for word in first], above, slots)
    return _group(_parts(rows), slots, rows)


def _staggered(first: list[Word], beside: list[Word], slots: Slots) -> list[Word]:
    """Where labels alternate between two rows, those of the second: one under each tick mark that has none."""
    reach, bottom = OFF_CENTRE * slots.text_height, max(word.box.bottom for word in first)
    is_free = np.abs(slots.marks[:, None] - [word.box.centre[0] for word in first]).min(axis=1) > reach
    if len(is_free) < 3 or (is_free[1:] == is_free[:-1]).any():
        return []
    below = [word for word in beside if 0 < word.box.centre[1] - bottom < LINE_PITCH * slots.text_height]
    found = [word for word in below if np.abs(slots.marks[is_free] - word.box.centre[0]).min() < reach]
    return found if len(found) == is_free.sum() > 1 else []


def _next_rule(sheet: Sheet, row: list[Word], extent: Span) -> float:
    """Where a line runs under most of a row of labels: what lies beyond it is a table, or the name of a group."""
    bottom = max(word.box.bottom for word in row)
    long = (rule for rule in sheet.rules["x"] if rule.width and rule.overlap(*extent) > (extent[1] - extent[0]) / 2)
    return min((rule.position for rule in long if rule.position > bottom), default=np.inf)


def _in_parts(word: Word, slots: Slots) -> Word:
    """A row of labels that was read as one word may not know where its spaces lie."""
    is_row = not word.parts and not word.angle and word.box.width > (slots.extent[1] - slots.extent[0]) / 2
    return replace(word, parts=tuple(split_at_spaces(word))) if is_row and " " in word.text else word


def _parts(words: Sequence[Word]) -> list[Word]:
    return [part for word in words for part in word.parts or (word,)]


def _is_along(word: Word, direction: Direction, extent: Span, height: float) -> bool:
    span = along(word.box, direction)
    if word.angle % 90 and direction == "x":
        return overlap(span, extent) > 0
    return distance(middle(span), extent) <= (0.6 if direction == "x" else 0.3) * height


def _first_column(words: list[Word], depth: Callable[[Word], float], height: float) -> list[Word]:
    """The words with nothing between them and the axis, that line up with the nearest by an edge or the middle."""
    if min(map(depth, words), default=FIRST_ROW) >= FIRST_ROW:
        return []
    clear: list[Word] = []
    for word in sorted(words, key=depth):
        if not any(overlap(along(word.box, "y"), along(other.box, "y")) > 0.5 * word.box.height for other in clear):
            clear.append(word)
    kept = [word for word in clear if depth(word) < max(depth(clear[0]), 0) + ROW_DEPTH]
    for word in clear[len(kept) :]:
        if any(_lines_up(word, other, height) for other in kept):
            kept.append(word)
    neighbours = [word for word in words if word not in kept and any(_continues(word, other) for other in kept)]
    return kept + neighbours


def _lines_up(a: Word, b: Word, height: float) -> bool:
    return min(abs(a.box.left - b.box.left), abs(a.box.centre[0] - b.box.centre[0])) < OFF_CENTRE * height


def _continues(a: Word, b: Word) -> bool:
    level = overlap(along(a.box, "y"), along(b.box, "y")) > 0.5 * a.box.height
    return level and overlap(along(a.box, "x"), along(b.box, "x")) > -1.5 * b.height


def _turned_labels(first: list[Word], beside: list[Word], turned: list[Word], slots: Slots) -> list[Word]:
    angle = float(median([word.angle for word in turned]))
    bottom = max(word.box.bottom for word in turned)
    lower = [word for word in beside if word not in first and word.box.top < bottom and abs(word.angle - angle) < 15]
    if angle % 90:
        labels = [replace(word, angle=angle) for word in first + lower]
        if any(len(places) == len(labels) for places in slots.layouts):
            return sorted(labels, key=lambda word: place(word, "x"))
        return _with_slanted_lines_joined(labels, angle)
    return _group(first + lower, slots)


def _with_slanted_lines_joined(lines: list[Word], angle: float) -> list[Word]:
    """Lines as close as those of a paragraph are one label, where other labels stand further apart."""
    normal = np.array([np.sin(np.radians(angle)), np.cos(np.radians(angle))]) * np.sign(angle)
    if len(lines := sorted(lines, key=lambda word: normal @ word.box.centre)) < 2:
        return lines
    steps = np.diff([normal @ word.box.centre for word in lines]) / median([word.height for word in lines])
    parted = steps > min(LINE_PITCH, 0.75 * percentile(steps, 75))
    tops = np.diff([word.box.top for word in lines]) / median([word.height for word in lines])
    parted |= np.abs(tops) < LEVEL_ENDS * abs(normal[1])  # a label's further lines end further from the axis
    pitch, run = median(steps[parted]) if parted.any() else np.inf, 0.0
    for i, step in enumerate(steps):  # labels of two lines may touch, but none is as thick as the pitch
        run = 0.0 if parted[i] else run + step
        if run > FULL_PITCH * pitch:
            parted[i], run = True, 0.0
    starts = [0, *(np.flatnonzero(parted) + 1), len(lines)]
    return [_as_one(lines[a:b], ()) for a, b in zip(starts, starts[1:], strict=False)]


def _with_wrapped_rows(sheet: Sheet, first: list[Word], beside: list[Word], slots: Slots) -> list[Word]:
    """Add the rows below that carry on the labels, and stop at the axis's own label or a legend."""
    taken, row = list(first), first
    height = float(median([word.height for word in first]))
    labels = _group(_parts(first), slots, first)
    centres = np.array([label.box.centre[0] for label in labels])
    lefts = np.array([label.box.left for label in labels])
    flush = 0.25 * height * (len(labels) > 2 and np.ptp(np.diff(lefts)) < np.ptp(np.diff(centres)))
    while row:
        baseline = float(median([word.box.bottom for word in row]))
        below = (word for word in beside if not word.angle and word.height < 1.3 * height)
        below = (word for word in below if all(word.box != other.box for other in taken))
        row = [word for word in below if -0.4 < (word.box.top - baseline) / height < LINE_GAP]
        row = [
            word for word in row if _is_centred(word, centres, height) or np.abs(lefts - word.box.left).min() < flush
        ]
        if (
            len(row) == 1
            and not _has_part_under_each(row[0], centres)
            and _is_axis_label(sheet, row[0], labels if len(taken) == len(first) else taken, len(labels), slots.extent)
        ):
            break
        taken += row
    return taken


def _is_centred(word: Word, centres: Floats, height: float) -> bool:
    """Whether a word, or each stretch of it, lies under the middle of a label."""
    spans = np.array([along(part.box, "x") for part in word.parts or (word,)])
    cells = np.abs(spans.mean(axis=1)[:, None] - centres).argmin(axis=1)
    misses = [abs((spans[cells == cell].min() + spans[cells == cell].max()) / 2 - centres[cell]) for cell in set(cells)]
    return bool(
        min(median(misses), np.abs(centres - word.box.centre[0]).min() + height * (len(misses) > 1))
        < OFF_CENTRE * height
    )


def _has_part_under_each(word: Word, centres: Floats) -> bool:
    """Whether it is the second lines of all the labels, read as one."""
    spans = np.array([along(part.box, "x") for part in word.parts]).reshape(-1, 2)
    cells = np.abs(spans.mean(axis=1)[:, None] - centres).argmin(axis=1)
    middles = [(spans[cells == cell].min() + spans[cells == cell].max()) / 2 for cell in sorted(set(cells))]
    return len(middles) == len(centres) > 1 and bool(np.abs(middles - centres).max() < OFF_CENTRE / 2 * word.height)


def _is_axis_label(sheet: Sheet, word: Word, lines: list[Word], count: int, extent: Span) -> bool:
    """A lone word under the middle of the axis, unless the line above it is close, and was long enough to wrap."""
    middles = middle(extent), middle(along(reduce(Box.union, (line.box for line in lines)), "x"))
    if min(abs(word.box.centre[0] - at) for at in middles) > 0.06 * (extent[1] - extent[0]):
        return False
    above = min(lines, key=lambda line: line.box.distance_to(word.box.centre))
    if not sheet.are_ticks([word], "x") or word.height > LARGER * above.height:
        return True
    cell, longest = (extent[1] - extent[0]) / count, max(line.box.width for line in lines)
    wrapped = above.box.width + word.box.width > max(0.8 * cell, longest) and word.box.width < cell
    return not wrapped or above.box.width < 0.3 * cell or word.box.top - above.box.bottom > 0.65 * above.height


def _group(pieces: list[Word], slots: Slots, wholes: Sequence[Word] = ()) -> list[Word]:
    """The likeliest grouping of words into labels: evenly spaced, by the tick marks, and parted at the wider gaps."""
    pieces = sorted(pieces, key=lambda word: middle(along(word.box, slots.direction)))
    spans = np.array([along(word.box, slots.direction) for word in pieces])
    gaps = np.minimum.accumulate(spans[::-1, 0])[::-1][1:] - np.maximum.accumulate(spans[:, 1])[:-1]
    gaps = gaps / median([word.height for word in pieces])
    options = {tuple(cuts.tolist()): None for cuts in _cuttings(spans, gaps, slots)}
    owners = np.array(
        [next((i for i, whole in enumerate(wholes) if word in (whole, *whole.parts)), 0) for word in pieces]
    )
    apart = APART * ((np.diff(owners) != 0) & (gaps > 0))
    cuts = min(options, key=lambda cuts: _untidiness(np.array(cuts, bool), spans, gaps, slots) - apart @ np.array(cuts))
    starts = [0, *(np.flatnonzero(cuts) + 1), len(pieces)]
    return [_as_one(pieces[a:b], wholes) for a, b in zip(starts, starts[1:], strict=False)]


def _cuttings(spans: np.ndarray, gaps: np.ndarray, slots: Slots) -> Iterator[np.ndarray]:
    extent = slots.extent
    for places in slots.layouts:
        yield np.diff(np.abs(spans.mean(axis=1)[:, None] - places).argmin(axis=1)) > 0
    widths = np.unique(gaps[gaps > -0.2].round(1))
    yield gaps > -0.2
    for width in widths[:MAX_CUTS]:
        yield gaps > width + 0.05
    for count in range(2, min(len(spans), MAX_CATEGORIES) + 1):
        yield np.diff(((spans.mean(axis=1) - extent[0]) / (extent[1] - extent[0]) * count).astype(int)) > 0


def _untidiness(cuts: np.ndarray, spans: np.ndarray, gaps: np.ndarray, slots: Slots) -> float:
    height, starts = slots.text_height, np.r_[0, np.flatnonzero(cuts) + 1]
    centres = (np.minimum.reduceat(spans[:, 0], starts) + np.maximum.reduceat(spans[:, 1], starts)) / 2
    joined, parted = gaps[~cuts], gaps[cuts]
    cost = 2 * np.clip(joined - SPACE, 0, 2).sum() + 0.15 * (joined > 0).sum() + np.clip(-parted, 0, 2).sum()
    cost += 0.5 * min(abs(centres[0] + centres[-1] - sum(slots.extent)) / height, 2)
    if len(parted):
        cost += np.clip(SPACE - parted, 0, 1).mean() + 2 * max(joined.max(initial=0) - parted.min(), 0)
    if len(centres) > 2:
        steps = np.diff(centres)
        pitch = max(median(steps), 1.0)
        misses = np.abs(steps - pitch * np.maximum(np.round(steps / pitch), 1)) / height
        widths = np.maximum.reduceat(spans[:, 1], starts) - np.minimum.reduceat(spans[:, 0], starts)
        cost += 4 * np.clip(widths / pitch - WIDEST, 0, 1).sum()
        cost += np.clip(misses - 0.15, 0, 1.5).sum() + 0.6 * (steps > 1.5 * pitch).sum()
    if len(slots.marks):
        between = (centres[1:] + centres[:-1]) / 2
        cost += 2 * min(mismatch(slots.marks, places, OFF_CENTRE * height) for places in (centres, between))
    if len(slots.bars) > 1:
        cost += len(slots.bars) * min(mismatch(slots.bars, centres, OFF_CENTRE * height) / BARS_MET, 1)
    return float(cost)


def _as_one(pieces: list[Word], wholes: Sequence[Word]) -> Word:
    """One word from the lines of a label. A line that stayed whole keeps its own spacing."""
    for whole in wholes:
        if whole.parts and all(part in pieces for part in whole.parts):
            pieces = [whole, *(piece for piece in pieces if piece not in whole.parts)]
    if len(pieces) == 1:
        return pieces[0]
    box = reduce(Box.union, (piece.box for piece in pieces))
    return replace(pieces[0], text=joined_text(pieces), box=box, alternatives=(), parts=tuple(pieces))


def joined_text(words: Sequence[Word]) -> str:
    """The text of some lines, in reading order."""
    angle = np.radians(max(words, key=lambda word: len(word.text)).angle)
    ahead, below = np.array([np.cos(angle), -np.sin(angle)]), np.array([np.sin(angle), np.cos(angle)])
    lines: list[list[Word]] = []
    for word in sorted(words, key=lambda word: below @ word.box.centre):
        if lines and below @ np.subtract(word.box.centre, lines[-1][0].box.centre) < 0.7 * max(
            word.height, lines[-1][0].height
        ):
            lines[-1].append(word)
        else:
            lines.append([word])
    text = ""
    for line in lines:
        gap = "" if not text or (text.endswith("-") and text[-2:-1].isalnum()) else " "
        text += gap + " ".join(word.text for word in sorted(line, key=lambda word: ahead @ word.box.centre))
    return text
