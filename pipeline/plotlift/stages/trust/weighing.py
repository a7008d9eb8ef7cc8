"""The trust model: from the sizes of the findings to the chances that each series, and the figure, are right."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial

import msgspec
import numpy as np
from scipy.special import log_expit, logit

from plotlift.networks import open_network
from plotlift.stages.trust.evidence import Sizes
from plotlift.stages.trust.ink import Floats

ROUNDING = 1e-6  # of a chance in single precision

Knots = tuple[list[float], list[float]]  # sizes, and -log of the share of right readings that reach each
Trees = Callable[[Floats], Floats]  # from rows of features to log odds


@dataclass(frozen=True)
class Settings:
    """What `make calibrate` stores with the trees."""

    rarities: dict[str, Knots]  # by measure
    calibrations: dict[str, tuple[float, float]]  # for "series" and "figure": slope and offset of the log odds
    lines: dict[str, float]  # for "vector" and "picture": the least confidence of an `ok` figure
    fingerprint: str = ""  # of the other networks' weights, as they were at the fit


@dataclass(frozen=True)
class Model:
    settings: Settings
    series_trees: Trees
    figure_trees: Trees

    def odds(self, series: Floats, figure: Floats) -> tuple[Floats, float]:
        """Log odds, from the rarities of each series' findings and of the figure's."""
        each = self.series_trees(series_features(series)) if len(series) else np.empty(0)
        return each, self.figure_trees(figure_features(figure, each)[None]).item()


def rarities_of(knots: dict[str, Knots], rows: Sequence[Sizes]) -> Floats:
    """A column a measure. On this one scale, a measure that seldom finds anything can borrow from the others."""
    columns = [np.interp([row.get(name, 0) for row in rows], *own) for name, own in knots.items()]
    return np.column_stack(columns)


def series_features(rarities: Floats) -> Floats:
    """No feature falls as the evidence against a reading grows, and the trees are held to that."""
    worst = np.sort(rarities, axis=1)[:, ::-1]
    return np.column_stack([rarities, worst[:, 0], worst[:, :3].sum(axis=1), worst.sum(axis=1)])


def figure_features(rarities: Floats, odds: Floats) -> Floats:
    risks = -log_expit(odds) if len(odds) else np.array([-np.log(ROUNDING)])
    return np.r_[series_features(rarities[None])[0], risks.max(), risks.mean(), risks.sum()]


@cache
def open_model() -> Model:
    settings = msgspec.json.decode(open_network("trust-figure").metadata("settings"), type=Settings)
    return Model(settings, *(partial(_run, part, *settings.calibrations[part]) for part in ("series", "figure")))


def _run(part: str, slope: float, offset: float, rows: Floats) -> Floats:
    _, chances = open_network(f"trust-{part}").run(rows.astype(np.float32))
    return np.asarray(slope * logit(chances[:, 1].astype(float).clip(ROUNDING, 1 - ROUNDING)) + offset)
