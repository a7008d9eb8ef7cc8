"""The two sets of boosted trees, and their calibration on papers that they have not seen."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from plotlift.stages.trust.weighing import Knots, figure_features, rarities_of, series_features
from training.folds import FOLDS, fold_of
from training.trust.examples import Example

WEIGHTS = {
    "vector": 1,
    "picture": 1,
    "taught": 1,
    "described": 20,
    "generated": 0.5,
    "damaged": 0.3,
}  # of an example, by its source
REAL = "vector", "picture"  # the sources that calibrate, and that are scored
SHARES = 2.0 ** -np.arange(0, 10, 0.5)  # of the right readings, at which a measure's rarity has a knot


@dataclass(frozen=True)
class Fitted:
    trees: HistGradientBoostingClassifier
    calibration: tuple[float, float]  # slope and offset of its log odds
    unseen: np.ndarray  # each row's calibrated log odds, by trees that were fitted without its paper

    def odds(self, rows: np.ndarray) -> np.ndarray:
        slope, offset = self.calibration
        return slope * self.trees.decision_function(rows) + offset


def fit_rarities(examples: Sequence[Example]) -> dict[str, Knots]:
    """How seldom a sound figure reaches each size of each measure."""
    sound = [example.figure for example in examples if example.sound and example.source != "damaged"]
    knots = {}
    for measure in sorted({measure for example in examples for measure in example.figure}):
        usual = np.array([figure.get(measure, 0) for figure in sound])
        largest = max(example.figure.get(measure, 0) for example in examples)
        sizes = np.unique([0, *np.quantile(usual, 1 - SHARES, method="higher"), usual.max(), largest])
        reached = (usual >= sizes[:, None]).sum(axis=1)
        knots[measure] = sizes.tolist(), np.log((len(usual) + 1) / (reached + 1)).tolist()
    return knots


def _fit(rows: np.ndarray, labels: np.ndarray, owners: Sequence[Example], weights: np.ndarray) -> Fitted:
    """A label of NaN is predicted, and not learned from."""
    folds, is_known = np.array([fold_of(owner.name) for owner in owners]), ~np.isnan(labels)

    def trees(chosen: np.ndarray) -> HistGradientBoostingClassifier:
        model = HistGradientBoostingClassifier(
            learning_rate=0.04, max_iter=150, max_depth=3, min_samples_leaf=10, l2_regularization=3, max_features=0.15,
            max_bins=32, monotonic_cst=[-1] * rows.shape[1], early_stopping=False, random_state=0,
        )  # fmt: skip
        return model.fit(rows[chosen], labels[chosen].astype(int), weights[chosen])

    odds = np.zeros(len(rows))
    for fold in range(FOLDS):
        odds[folds == fold] = trees(is_known & (folds != fold)).decision_function(rows[folds == fold])
    real = is_known & [owner.source in REAL for owner in owners]
    line = LogisticRegression().fit(odds[real, None], labels[real], weights[real])
    slope, offset = line.coef_.item(), line.intercept_.item()
    return Fitted(trees(is_known), (slope, offset), slope * odds + offset)


def fit_trees(examples: Sequence[Example], knots: dict[str, Knots]) -> tuple[Fitted, Fitted]:
    """For series, and for figures. The second learns from what the first says of papers that it has not seen."""
    weights = np.array([WEIGHTS[example.source] for example in examples])
    counts = np.array([len(example.series) for example in examples])
    owners = [example for example in examples for _ in example.series]
    series = _fit(
        series_features(rarities_of(knots, [sizes for example in examples for sizes in example.series])),
        np.array([right for example in examples for right in example.right], float),
        owners,
        weights.repeat(counts) / counts.repeat(counts) ** 0.5,  # the series of one figure tend to fail together
    )
    odds = np.split(series.unseen, counts.cumsum()[:-1])
    rarities = rarities_of(knots, [example.figure for example in examples])
    rows = np.array([figure_features(*each) for each in zip(rarities, odds, strict=True)])
    return series, _fit(rows, np.array([example.sound for example in examples], float), examples, weights)
