"""Legends found from the text: lines that stand in line, each with ink before it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from plotlift.model.axes import Panel
from plotlift.model.geometry import Box
from plotlift.model.text import Word
from plotlift.stages.legend.blocks import ENOUGH, Block, find_frame, is_drawn_out, join_columns, score
from plotlift.stages.legend.columns import find_columns
from plotlift.stages.legend.lines import outside
from plotlift.stages.legend.page import Page
from plotlift.stages.legend.point_labels import labels_points

MIRRORED = 0.7  # by which a legend must score better with its samples after their text, as few have them
LONE_REACH = 9.0  # text heights from a plot area; a lone entry further off is a footer with an icon
STRONG = 1.8  # the score of a legend that stands even beside a better one


@dataclass(frozen=True, slots=True)
class Candidate:
    worth: float
    page: Page
    block: Block
    frame: Box | None

    @property
    def box(self) -> Box:
        return self.page.flip(self.block.box)


def find_blocks(page: Page, lines: Sequence[Word], others: Sequence[Box], panels: Sequence[Panel]) -> list[Candidate]:
    """The best-scoring blocks that do not overlap, with samples before or after their text."""
    areas = [panel.box for panel in panels]
    claimed = [box for panel in panels for box in panel.text_boxes]
    candidates = _candidates(page, lines, others, areas)
    mirrored = _candidates(replace(page, mirrored=True), outside(lines, claimed), [*others, *claimed], areas)
    # In a row, each sample also follows the name or the heading before it.
    candidates += [
        found
        for found in mirrored
        if found.worth > MIRRORED + sum(other.worth for other in candidates if other.box.shared_area(found.box))
    ]
    chosen: list[Candidate] = []
    for found in sorted(candidates, key=lambda found: -found.worth):
        weak = found.worth < STRONG and not found.frame
        stray = any(box.contains(found.box.centre) for box in claimed) or all(
            not area.grown(LONE_REACH * found.block.unit).shared_area(found.box) for area in areas
        )
        if weak and ((chosen and not is_drawn_out(found.block)) or (stray and len(found.block.rows) == 1)):
            continue
        if not any(found.box.shared_area(other.box) for other in chosen):
            chosen.append(found)
    return chosen


def _candidates(page: Page, lines: Sequence[Word], others: Sequence[Box], areas: Sequence[Box]) -> list[Candidate]:
    lines = page.flip_all(lines)
    areas = [page.flip(area) for area in areas]
    found = []
    for block in join_columns(find_columns(page, lines, [page.flip(box) for box in others]), areas):
        frame = find_frame(page, block.box, block.unit)
        worth = score(page, block, frame is not None, areas, [line.box for line in lines])
        samples = [row.sample for row in block.rows]
        if worth >= ENOUGH and (frame or not labels_points(page, samples, block.box, lines, areas)):
            found.append(Candidate(worth, page, block, frame))
    return found
