"""From the network's maps to entries: each sample with the lines of text that it is linked to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from plotlift.arrays.ranks import percentile
from plotlift.arrays.runs import runs
from plotlift.model.geometry import Box
from plotlift.stages.layout.maps import Floats, LayoutMaps

FAINTEST = 0.12  # the least chance of a sample that is worth a look
INKED = 0.4  # chance from which a place is text
MAX_SAMPLES = 400

# In text heights.
STEP = 0.1  # between the places at which maps are read
NARROWEST_GAP, WIDEST_GAP = 0.15, 4.5  # from a sample to its name
WIDEST_SPACE = 1.6  # that the network leaves unmarked within a name
LONGEST_NAME = 90.0
ROW = 30.0  # between two samples of one row
TALLEST_NAME = 7.0
TALLEST_SAMPLE = 3.2
FIRST_LETTERS = np.linspace(0.1, 1.4, 14)  # places from the start of a name; a lone 1 covers three


@dataclass(frozen=True, slots=True)
class Detection:
    sample: Box
    lines: tuple[Box, ...]  # from the top; each is one text height high
    way: int  # 1 where the name follows its sample, -1 where it comes first
    chance: float

    @property
    def text_box(self) -> Box:
        return reduce(Box.union, self.lines)

    @property
    def box(self) -> Box:
        return self.text_box.union(self.sample)


def detect_entries(maps: LayoutMaps, unit: float) -> list[Detection]:
    means = {core: maps.mean("sample", core) for core in maps.blots("sample", FAINTEST)}
    cores = sorted(means, key=lambda core: -means[core])[:MAX_SAMPLES]
    sure = [core for core in cores if means[core] > INKED]
    found: list[Detection] = []
    links = {core: {way: _link(maps, core, way, unit) for way in (1, -1)} for core in cores}
    leading = [core for core in sure if links[core][1] > max(links[core][-1], INKED)]
    for core in cores:
        # In a tight row a sample has text on both sides. Names come first only if none of the row's follows.
        is_led = any(_is_in_row(core, other, unit) for other in leading)
        way = 1 if is_led or links[core][1] >= links[core][-1] else -1
        link = max(links[core].values())
        lines = _lines(maps, core, way, sure, unit)
        if not lines:
            continue
        chance = (_peak(maps, core) * link) ** 0.5
        new = Detection(_extent(maps, core, cores, unit), lines, way, chance)
        rival = next((i for i, other in enumerate(found) if _share_name(other, new, unit)), None)
        if rival is None:
            found.append(new)
        elif found[rival].way == way and chance > found[rival].chance / 2:  # another dash of the same sample
            old = found[rival]
            found[rival] = Detection(old.sample.union(new.sample), old.lines, way, max(chance, old.chance))
    return [cut_short(each, [other.sample for other in found if other.chance > INKED]) for each in found]


def cut_short(found: Detection, samples: Sequence[Box]) -> Detection:
    """In a tight row, a faint sample shows itself only by the name that it is linked to."""
    lines = []
    for line in found.lines:
        within = [box.left for box in samples if found.way > 0 and line.contains(box.centre) and box.left > line.left]
        lines.append(replace(line, right=min(within, default=line.right)))
    return replace(found, lines=tuple(lines))


def _is_in_row(one: Box, other: Box, unit: float) -> bool:
    return abs(one.centre[1] - other.centre[1]) < unit / 3 and abs(one.centre[0] - other.centre[0]) < ROW * unit


def _share_name(a: Detection, b: Detection, unit: float) -> bool:
    starts = [each.lines[0].left if each.way > 0 else each.lines[0].right for each in (a, b)]
    return abs(a.sample.centre[1] - b.sample.centre[1]) < unit / 2 and abs(starts[0] - starts[1]) < 2 * unit


def _peak(maps: LayoutMaps, core: Box) -> float:
    return float(percentile(maps.over("sample", core, 9, 5).max(axis=0), 70))


def _along(maps: LayoutMaps, name: str, xs: Floats, middle: float, unit: float) -> Floats:
    return np.asarray(maps.at(name, xs, middle + unit * np.array([-0.15, 0, 0.15])).max(axis=0))


def _outward(core: Box, way: int, length: float, unit: float) -> Floats:
    return (core.right if way > 0 else core.left) + way * unit * np.arange(0, length, STEP, dtype=np.float32)


def _link(maps: LayoutMaps, core: Box, way: int, unit: float) -> float:
    return float(_along(maps, "link", _outward(core, way, 1.2, unit), core.centre[1], unit).max())


def _lines(maps: LayoutMaps, core: Box, way: int, others: Sequence[Box], unit: float) -> tuple[Box, ...]:
    """The line that the sample's link ends in, and those that are bridged to it."""
    middle, xs = core.centre[1], _outward(core, way, WIDEST_GAP, unit)
    named = np.maximum(_along(maps, "name", xs, middle, unit), _along(maps, "wrap", xs, middle, unit)) > INKED
    if not named.any():
        return ()
    start = float(xs[named.argmax()])
    first_letters = start + way * unit * FIRST_LETTERS
    ys = middle + unit * np.arange(-TALLEST_NAME, TALLEST_NAME, STEP)
    text = np.sort(maps.at("name", first_letters, ys), axis=1)[:, -3]
    wrap = maps.at("wrap", first_letters, ys).mean(axis=1)
    own = len(ys) // 2
    spans = [span for span in runs(np.maximum(text, wrap) > INKED) if span[0] - 3 <= own < span[1] + 3]
    if not spans:
        return ()
    first, last = min(spans, key=lambda span: max(span[0] - own, own - span[1]))
    middles = [
        float(ys[a:b] @ text[a:b] / text[a:b].sum(dtype=float))
        for a, b in runs(text[first:last] > INKED, first)
        if b - a > 2
    ]
    middles = _own_rows(middles, core, others, unit)
    lines = (_line_from(maps, start, y, way, [other for other in others if other != core], unit) for y in middles)
    clear = (core.right + NARROWEST_GAP * unit, np.inf) if way > 0 else (-np.inf, core.left - NARROWEST_GAP * unit)
    boxes = (replace(line, left=max(line.left, clear[0]), right=min(line.right, clear[1])) for line in lines if line)
    return tuple(box for box in boxes if box.width > 0)


def _own_rows(middles: Sequence[float], core: Box, others: Sequence[Box], unit: float) -> list[float]:
    """A name goes no further up or down than the next sample. It starts at its own, or is centred on it."""
    x, y = core.centre
    stacked = [other.centre[1] for other in others if abs(other.centre[0] - x) < unit < 1.5 * abs(other.centre[1] - y)]
    top = max((row for row in stacked if row < y), default=-np.inf) + unit / 2
    bottom = min((row for row in stacked if row > y), default=np.inf) - unit / 2
    own = [row for row in middles if top < row < bottom]
    return [row for row in own if row > y - unit / 2 or any(abs(row + other - 2 * y) < 0.8 * unit for other in own)]


def _line_from(
    maps: LayoutMaps, start: float, middle: float, way: int, others: Sequence[Box], unit: float
) -> Box | None:
    """The run of text from about `start`, up to the next sample."""
    xs = start + way * unit * np.arange(-0.4, LONGEST_NAME, STEP, dtype=np.float32)
    inked = _along(maps, "name", xs, middle, unit) > INKED
    for other in others:
        if abs(other.centre[1] - middle) < 0.7 * unit and way * (other.centre[0] - start) > 0:
            inked &= xs < other.left if way > 0 else xs > other.right
    pieces = runs(inked)
    if not pieces or pieces[0][0] * STEP > 2:
        return None
    gaps = [after[0] - before[1] for before, after in zip(pieces, pieces[1:], strict=False)]
    count = next((i for i, gap in enumerate(gaps) if gap * STEP > WIDEST_SPACE), len(gaps))
    left, right = sorted((float(xs[pieces[0][0]]), float(xs[pieces[count][1] - 1])))
    return Box(left, middle - unit / 2, right, middle + unit / 2)


def _extent(maps: LayoutMaps, core: Box, cores: Sequence[Box], unit: float) -> Box:
    """The sample's whole box. Swatches that touch are parted midway."""
    x, y = core.centre
    ys = y + unit * np.arange(-TALLEST_SAMPLE / 2, TALLEST_SAMPLE / 2, STEP)
    inside = maps.at("extent", core.left + core.width * np.array([0.25, 0.5, 0.75]), ys).mean(axis=1)
    own = len(ys) // 2
    first, last = next(span for span in runs(inside >= inside[own] / 2) if span[0] <= own < span[1])
    stacked = [
        (other.centre[1] + y) / 2 for other in cores if other.left < x < other.right and abs(other.centre[1] - y) > unit
    ]
    top = max([float(ys[first]), *(edge for edge in stacked if edge < y)])
    bottom = min([float(ys[last - 1]), *(edge for edge in stacked if edge > y)])
    return Box(core.left, top, core.right, bottom)
