"""What the choosing network is told of each two candidates. Training and reading both go by this."""

from collections.abc import Sequence
from typing import get_args

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from plotlift.model.series import SeriesKind
from plotlift.stages.series.choice.candidate import Candidate, Coverage
from plotlift.stages.series.prompted import channels
from plotlift.stages.series.prompted.view import Drawn, Floats


def pair_evidence(
    candidates: Sequence[Candidate], own: Sequence[Drawn], coverage: Coverage, apart: Floats
) -> NDArray[np.float32]:
    """By candidate, other candidate and measure. `apart` tells of the places of the one that the other lacks."""
    series, within, joins = [each.series for each in candidates], coverage.overlaps, coverage.joins(candidates)
    names, markers, dashes = np.array([(each.name, each.style.marker, each.style.dash) for each in series]).T
    kinds = np.array([get_args(SeriesKind).index(each.kind) for each in series])
    drawings, by_network = np.array(list(map(own.index, own))), np.array([bool(each.source) for each in candidates])
    counts, sizes = np.log([(len(each.marks), each.style.size + 1) for each in series]).T
    left, right = np.array([(each.places[:, 0].min(), each.places[:, 0].max()) for each in candidates]).T
    beside = (np.minimum.outer(right, right) - np.maximum.outer(left, left) + 1).clip(0) / (right - left + 1)
    colours, hues = np.array([each.style.colour for each in series]), np.array([drawn.prompt.hue for drawn in own])
    codes = np.array([drawn.prompt.code for drawn in own])
    looks = colours, hues, codes[:, : channels.STROKE], codes[:, channels.STROKE : channels.LOOK]
    facts = [
        *(way for each in (joins, within, beside) for way in (each, each.T)),
        *(np.minimum(within, within.T), np.maximum(within, within.T)),
        *(each[:, None] == each for each in (kinds, drawings, by_network, names, markers, dashes)),
        *(counts[:, None] - counts, np.abs(sizes[:, None] - sizes), *(cdist(each, each) for each in looks)),
    ]
    return np.concatenate([np.stack(facts, axis=2), apart, apart.swapaxes(0, 1)], axis=2, dtype=np.float32)
