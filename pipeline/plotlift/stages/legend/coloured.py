"""Legends with no samples: a stack of names, each in its series' colour."""

from collections.abc import Sequence
from functools import reduce
from itertools import combinations, pairwise
from math import dist

import numpy as np

from plotlift.model.geometry import Box
from plotlift.model.legend import Entry, Legend
from plotlift.model.picture import Pixels
from plotlift.model.text import Word

ALIGNED = 0.55  # text heights between the starts of two lines; first letters differ in their bearings
PITCH = 3.0  # text heights from one line to the next, at most
OTHER_COLOUR = 70  # levels between two series' names
UNEVEN = 1.5  # text heights by which the gaps in a legend differ, at most
COLOURED = 50  # levels of chroma; thin black text also varies in grey


def coloured_legends(words: Sequence[Word], areas: Sequence[Box]) -> list[Legend]:
    level = (word for word in words if not word.angle and any(map(str.isalnum, word.text)))
    lines = [word for word in level if any(area.contains(word.box.centre) for area in areas)]
    stacks: list[list[Word]] = []
    for line in sorted(lines, key=lambda line: line.box.top):
        above = next((stack for stack in stacks if _follows(stack[-1], line)), None)
        if above:
            above.append(line)
        else:
            stacks.append([line])
    return [
        Legend(
            tuple(Entry(line.text, line.box, None, line.colour, line.confidence) for line in stack),
            reduce(Box.union, (line.box for line in stack)),
            (),
        )
        for stack in stacks
        if len(stack) > 1 and _colours_differ(stack)
    ]


def ends_curves(legend: Legend, lines: Sequence[Word], pixels: Pixels) -> bool:
    """Whether it is the coloured names after some curves, whose ends or leaders passed for samples.

    Such names stand at uneven steps, some have nothing before them, and their leaders may be grey.
    """
    own = [line for line in lines if legend.box.contains(line.box.centre) and np.ptp(line.colour) > COLOURED]
    chromas = (np.ptp(pixels[entry.sample.slices], axis=2).max(initial=0) for entry in legend.entries if entry.sample)
    if len(own) >= len(legend.entries) and max(chromas, default=np.inf) < COLOURED / 2:
        return True
    others = [(a, b) for a, b in combinations(own, 2) if dist(a.colour, b.colour) > OTHER_COLOUR]
    boxes = [entry.text_box for entry in legend.entries]
    if not others or np.ptp([box.left for box in boxes]) > ALIGNED * own[0].height:
        return False
    gaps = [below.top - above.bottom for above, below in pairwise(boxes)]
    shares_entry = any(box.contains(a.box.centre) and box.contains(b.box.centre) for a, b in others for box in boxes)
    return shares_entry or bool(gaps and np.ptp(gaps) > UNEVEN * own[0].height)


def _follows(above: Word, line: Word) -> bool:
    a, b, unit = above.box, line.box, above.height
    aligned = min(abs(a.left - b.left), abs(a.right - b.right)) <= ALIGNED * unit
    return aligned and unit < b.centre[1] - a.centre[1] <= PITCH * unit


def _colours_differ(stack: Sequence[Word]) -> bool:
    coloured = any(max(line.colour) - min(line.colour) > COLOURED for line in stack)
    return coloured and all(dist(a.colour, b.colour) > OTHER_COLOUR for a, b in combinations(stack, 2))
