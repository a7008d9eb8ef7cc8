"""Legends with no samples: a stack of names, each in its series' colour."""

from collections.abc import Sequence
from itertools import combinations
from math import dist

from plotlift.model.text import Word
from plotlift.stages.legend.columns import ALIGNED, WRAP_PITCH

OTHER_COLOUR = 70  # levels between two series' names
COLOURED = 50  # levels of chroma; thin black text also varies in grey


def find_coloured_stacks(lines: Sequence[Word]) -> list[list[Word]]:
    stacks: list[list[Word]] = []
    for line in sorted(lines, key=lambda line: line.box.top):
        above = next((stack for stack in stacks if _follows(stack[-1], line)), None)
        if above:
            above.append(line)
        else:
            stacks.append([line])
    return [stack for stack in stacks if len(stack) > 1 and _colours_differ(stack)]


def _follows(above: Word, line: Word) -> bool:
    a, b, unit = above.box, line.box, above.height
    aligned = min(abs(a.left - b.left), abs(a.right - b.right)) <= ALIGNED * unit
    return aligned and unit < b.centre[1] - a.centre[1] <= 1.2 * WRAP_PITCH * unit


def _colours_differ(stack: Sequence[Word]) -> bool:
    coloured = any(max(line.colour) - min(line.colour) > COLOURED for line in stack)
    return coloured and all(dist(a.colour, b.colour) > OTHER_COLOUR for a, b in combinations(stack, 2))
