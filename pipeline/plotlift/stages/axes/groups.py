"""Categories on two levels: labels that repeat, and a row of group names beyond them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from plotlift.model.hints import Direction
from plotlift.model.text import Word
from plotlift.stages.axes.labels import place
from plotlift.stages.axes.sheet import across, along, distance, end, middle

REACH = 3.5  # text heights from the labels to the names of their groups
ROW_DEPTH = 1.0  # text heights by which the middles of those names differ
OFF_CENTRE = 0.25  # of a group's length
MAX_REPEATED = 0.6  # share of the labels that differ


def with_groups(
    labels: Sequence[Word], words: Sequence[Word], direction: Direction, outward: int, height: float
) -> tuple[list[Word], list[Word]] | None:
    """Each label after its group's name, and those names. None unless every group has one."""
    if len({word.text for word in labels}) > MAX_REPEATED * len(labels):
        return None
    groups: list[list[Word]] = []
    for word in labels:
        if not groups or word.text in (other.text for other in groups[-1]):
            groups.append([])
        groups[-1].append(word)
    edge = max(end(across(word.box, direction), outward) * outward for word in labels)

    def depth(word: Word) -> float:
        return (end(across(word.box, direction), -outward) * outward - edge) / height

    beyond = [word for word in words if -0.3 < depth(word) < REACH * (1 if direction == "x" else 2)]
    names = []
    for group in groups:
        span = along(group[0].box, direction)[0], along(group[-1].box, direction)[1]
        slack = OFF_CENTRE * (span[1] - span[0])
        centred = [word for word in beyond if distance(place(word, direction), (middle(span),) * 2) < slack]
        if not centred:
            return None
        names.append(min(centred, key=depth))
    if direction == "x" and np.ptp([word.box.centre[1] for word in names]) > ROW_DEPTH * height:
        return None
    named = zip(names, groups, strict=True)
    return [replace(word, text=f"{name.text} {word.text}") for name, group in named for word in group], names
