"""Our legends under the stated names, so that verification can compare each series with its sample."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from plotlift.model.geometry import Box
from plotlift.model.legend import Entry, Keys, Legend
from plotlift.stages.proposal.panels import Frame
from plotlift.stages.proposal.wording import ALIKE, likeness

SAME_LEGEND = 0.7  # shared area over joint area


def keys_of(frames: Sequence[Frame], own: Keys, unit: float) -> Keys:
    boxes: dict[Box, list[Frame]] = {}
    for frame in frames:
        for box in frame.legends:
            boxes.setdefault(next((each for each in boxes if each.likeness(box) > SAME_LEGEND), box), []).append(frame)
    entries = [entry for legend in own.legends for entry in legend.entries]
    legends = []
    for box, served in boxes.items():
        inside = [entry for entry in entries if box.grown(unit).contains(entry.text_box.centre)]
        areas = tuple(dict.fromkeys(frame.panel.box for frame in served))
        legends.append(Legend(_renamed(inside, served), box, areas))
    return replace(own, legends=tuple(legends))


def _renamed(entries: list[Entry], frames: list[Frame]) -> tuple[Entry, ...]:
    """An entry like no stated name keeps its own, and so stands out as one without a series."""
    whole = [claim.stated.name.strip() for frame in frames for claim in frame.claims]
    names = list(filter(None, dict.fromkeys([*whole, *(part for name in whole for part in name.split(", "))])))
    alike = np.reshape([likeness(entry.name, name) for entry in entries for name in names], (len(entries), len(names)))
    pairs = zip(*linear_sum_assignment(alike, maximize=True), strict=True)
    stated = {int(row): names[column] for row, column in pairs if alike[row, column] >= ALIKE}
    return tuple(replace(entry, name=stated.get(row, entry.name)) for row, entry in enumerate(entries))
