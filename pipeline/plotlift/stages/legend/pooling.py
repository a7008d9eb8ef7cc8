"""The network and the search from the text fail in different places, so their entries are pooled."""

import re
from collections.abc import Sequence
from dataclasses import replace

from plotlift.model.geometry import Box
from plotlift.stages.legend.blocks import is_drawn_out
from plotlift.stages.legend.columns import Row
from plotlift.stages.legend.detections import Sighting
from plotlift.stages.legend.groups import LIKELY
from plotlift.stages.legend.network import Sight
from plotlift.stages.legend.samples import LONGEST
from plotlift.stages.legend.search import STRONG, Candidate

# The chance that an entry of the search is one, before the network is heard.
IN_STRONG_BLOCK, IN_WEAK_BLOCK = 0.66, 0.42
TOUCHED = 0.6  # of that, where something hangs on its sample
CUTTING = 0.4  # the chance of an entry that ends the name before it
UNSEEN = 0.01  # the network's mean chance of a link below which it speaks against a block
GLUED = re.compile(r"[-.·•…_—+*]|[oO0xX][-—]")  # how a name starts that holds the end of its sample
SAME_ENDS = 0.6  # text heights between two boxes of one sample


def pooled(seen: Sequence[Sighting], blocks: Sequence[Candidate], sight: Sight, unit: float) -> list[Sighting]:
    found = list(seen)
    for block in blocks:
        searched = [_as_sighting(block, row, unit) for row in block.block.rows]
        links = [sight.mean("link", _gap(each, unit)) for each in searched]
        trust = 1.0 if block.worth >= STRONG or sum(links) / len(links) > UNSEEN else TOUCHED
        for each, link in zip(searched, links, strict=True):
            each = replace(each, chance=each.chance * trust)
            twin = next((i for i, other in enumerate(seen) if _are_one(each, other, unit)), None)
            if twin is not None:
                found[twin] = _merged(each, found[twin], unit)
            elif not any(other.chance > each.chance and _collide(each, other) for other in seen):
                found.append(replace(each, chance=_either(each.chance, link)))
    sure = [each for each in found if each.chance >= LIKELY]
    return [each for each in found if not _is_overruled(each, sure)]


def _as_sighting(block: Candidate, row: Row, unit: float) -> Sighting:
    page = block.page
    is_strong = block.worth >= STRONG or block.frame or is_drawn_out(block.block)
    chance = (IN_STRONG_BLOCK if is_strong else IN_WEAK_BLOCK) * (1 if row.free else TOUCHED)
    boxes = (page.flip(line.box) for line in row.lines)
    lines = tuple(replace(box, top=box.centre[1] - unit / 2, bottom=box.centre[1] + unit / 2) for box in boxes)
    return Sighting(
        page.flip(row.sample),
        lines,
        -1 if page.mirrored else 1,
        chance,
        row.free and not GLUED.match(row.lines[0].text),
        True,
    )


def _gap(found: Sighting, unit: float) -> Box:
    edge, middle = found.text_box.left if found.way > 0 else found.text_box.right, found.sample.centre[1]
    return Box(edge - 0.3 * unit, middle - 0.1 * unit, edge + 0.3 * unit, middle + 0.1 * unit)


def _either(a: float, b: float) -> float:
    return 1 - (1 - a) * (1 - b)


def _are_one(a: Sighting, b: Sighting, unit: float) -> bool:
    return (
        a.way == b.way
        and bool(a.sample.grown(0.1 * unit).shared_area(b.sample))
        and bool(a.text_box.shared_area(b.text_box))
    )


def _collide(a: Sighting, b: Sighting) -> bool:
    """Whether one's sample lies on the other's, or both claim the start of one name."""
    same_name = a.lines[0].contains(b.lines[0].centre) and b.lines[0].contains(a.lines[0].centre)
    return same_name or a.sample.contains(b.sample.centre) or b.sample.contains(a.sample.centre)


def _merged(searched: Sighting, seen: Sighting, unit: float) -> Sighting:
    """The search measures more exactly, but may take a dash of the sample for text, or only a dash for the sample."""
    best = searched if searched.fitted or seen.chance < searched.chance else seen
    if best is searched and seen.chance >= LIKELY and seen.way > 0 and seen.sample.width < LONGEST * unit:
        left = seen.sample.left
        if abs(left - best.sample.left) > SAME_ENDS * unit and left < best.sample.right - unit:
            best = replace(best, sample=replace(seen.sample, right=best.sample.right), fitted=False)
    lines = list(best.lines)
    for line in (*searched.lines, *seen.lines):
        same = next((i for i, own in enumerate(lines) if own.top < line.centre[1] < own.bottom), None)
        if same is None:
            lines.append(line)
        elif seen.way > 0:
            lines[same] = replace(lines[same], right=max(line.right, lines[same].right))
    lines.sort(key=lambda line: line.top)
    return replace(best, lines=tuple(lines), chance=_either(searched.chance, seen.chance), searched=True)


def _is_overruled(found: Sighting, sure: Sequence[Sighting]) -> bool:
    return any(other.chance > found.chance and _collide(found, other) for other in sure)


def cut_short(found: Sighting, entries: Sequence[Sighting], unit: float) -> Sighting:
    """A name ends before the next entry, in its row and below it."""
    others = [other for other in entries if other is not found and (other.chance >= CUTTING or other.searched)]
    lines = []
    for i, line in enumerate(found.lines):
        beside = [other.sample for other in others if line.top < other.sample.centre[1] < line.bottom]
        if i and any(abs(sample.centre[0] - found.sample.centre[0]) < unit for sample in beside):
            break
        ends = [sample.left - 0.3 * unit for sample in beside if sample.left > line.left + unit / 2 and found.way > 0]
        lines.append(replace(line, right=min([line.right, *ends])))
    return replace(found, lines=tuple(lines))
