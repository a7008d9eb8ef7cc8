"""A legend's sample may prompt a poor drawing, so that its series is found only later, without a name."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial.distance import cdist

from plotlift.stages.series.choice.candidate import Candidate
from plotlift.stages.series.prompted.hues import APART, hue_of
from plotlift.stages.series.prompted.view import View

LEVELS = 500  # between two colours, that weigh as 1 between their hues; thin lines are paler than their samples
LEAD = 0.08  # of the likest sample over any other


def with_spare_names(view: View, kept: Sequence[Candidate]) -> list[Candidate]:
    """Each sample that names nothing goes to the longest nameless series that has its colour, and no other's."""
    named, taken = list(kept), {each.series.name for each in kept}
    nameless = [i for i, each in enumerate(kept) if not each.series.name and each.series.kind in ("line", "points")]
    if not nameless or all(sample.entry.name in taken for sample in view.samples):
        return named
    own = 255 - np.array([view.on_light(kept[i].series.style.colour) for i in nameless])
    shown = 255 - np.array([sample.colour for sample in view.samples])
    gaps = dict(zip(nameless, cdist(hue_of(own), hue_of(shown)) + cdist(own, shown) / LEVELS, strict=True))
    for i in sorted(nameless, key=lambda i: -len(kept[i].places)):
        best, rival = np.sort(np.append(gaps[i], np.inf))[:2]
        name = view.samples[int(gaps[i].argmin())].entry.name
        if best < min(APART, rival - LEAD) and name not in taken:
            named[i] = replace(kept[i], series=replace(kept[i].series, name=name))
            taken.add(name)
    return named
