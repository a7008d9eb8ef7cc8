"""Fit the models that choose among candidate series: make train MODEL=choice. Do so whenever a reader changes."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import click
import numpy as np
from sklearn.ensemble import GradientBoostingRegressor, HistGradientBoostingClassifier, HistGradientBoostingRegressor

from plotlift.model.axes import Panel
from plotlift.model.scene import Scene
from plotlift.model.series import Plot
from plotlift.stages.series.bars import read_bars
from plotlift.stages.series.boxes import read_boxes
from plotlift.stages.series.boxes.glyphs import BoxMaps
from plotlift.stages.series.choice import gather_offers
from plotlift.stages.series.choice.comparison import comparison_evidence, rival_pairs
from plotlift.stages.series.choice.selection import LEAST_AWAITED, pair_evidence
from plotlift.stages.series.prompted.view import View
from training.choice.examples import Example, judged, load_referee
from training.pictures import FOLDS, find_in_pictures, fold_of
from training.trees import save_trees

READABLE = 0.3  # a panel with no candidate this good has a wrong scale, which says nothing of its series
EVENNESS = 0.6  # 1 would weigh every figure alike, and 0 every candidate

BINNED = {"l2_regularization": 5, "max_bins": 63, "early_stopping": False, "random_state": 0}

Figures = dict[str, list[Example]]
Judged = list[tuple[Example, float, np.ndarray]]  # each with its weight, and the chances that it has when unseen


def examples_of(referee: Path, truth: dict, scene: Scene, twin: Panel | None) -> Iterator[Example]:
    view = View.of(scene)
    bars = None if read_boxes(view, partial(BoxMaps, scene)) else read_bars(scene)
    if (offers := gather_offers(view, bars or Plot(scene.panel))[0]).series:
        yield judged(load_referee(referee), truth, scene, twin, offers)


def _weighted(figures: Figures) -> Iterator[tuple[str, Example, float]]:
    for figure, examples in figures.items():
        weight = max(sum(len(example.worth) for example in examples), 1) ** -EVENNESS
        yield from ((figure, example, weight) for example in examples if (example.worth > READABLE).any())


def fit_chance(figures: Figures) -> GradientBoostingRegressor:
    rows = [(*row, w) for _, e, w in _weighted(figures) for row in zip(e.offers.evidence, e.worth, strict=True)]
    evidence, worth, weights = map(np.array, zip(*(row for row in rows if not np.isnan(row[1])), strict=True))
    model = GradientBoostingRegressor(
        n_estimators=250, learning_rate=0.04, max_depth=7, min_samples_leaf=20, max_features=0.15, subsample=0.7,
        random_state=0,
    )  # fmt: skip
    return model.fit(evidence, worth, weights)


def fit_sameness(judged: Judged) -> HistGradientBoostingClassifier:
    """On pairs of which both are some true series."""
    rows = []
    for example, weight, chances in judged:
        is_some = (example.worth > LEAST_AWAITED) & (chances > LEAST_AWAITED)
        pairs = is_some[:, None] & is_some & ~np.eye(len(chances), dtype=bool)
        weights = np.full(pairs.sum(), weight / max(pairs.sum(), 1) ** 0.5)
        are_parts = example.is_part[:, None] & example.is_part & (example.offers.overlaps == 0)
        is_same = np.equal.outer(example.owners, example.owners) & ~are_parts
        rows.append((pair_evidence(example.offers, chances)[pairs], is_same[pairs] * 1, weights))
    evidence, is_same, weights = map(np.concatenate, zip(*rows, strict=True))
    model = HistGradientBoostingClassifier(
        learning_rate=0.08, max_iter=100, max_leaf_nodes=16, max_features=0.3, **BINNED
    )
    return model.fit(evidence, is_same, weights / weights.mean())


def fit_lead(judged: Judged, sameness: HistGradientBoostingClassifier) -> HistGradientBoostingRegressor:
    """By how much the first of two rivals is worth more. The likely pairs weigh most, as they decide."""
    rows = []
    for example, weight, chances in judged:
        facts = pair_evidence(example.offers, chances)
        same = sameness.predict_proba(facts.reshape(-1, facts.shape[2]))[:, 1].reshape(facts.shape[:2])
        pairs = rival_pairs(chances, same)
        worth, odds = example.worth[np.array(pairs)], chances[np.array(pairs)]
        row = comparison_evidence(example.offers, chances, pairs), worth[0] - worth[1], weight * odds.min(0) ** 2
        rows.append([part[worth.max(0) > READABLE] for part in row])
    evidence, leads, weights = map(np.concatenate, zip(*rows, strict=True))
    model = HistGradientBoostingRegressor(
        learning_rate=0.05, max_iter=200, max_leaf_nodes=24, max_features=0.15, **BINNED
    )
    return model.fit(evidence, leads, weights / weights.mean())


def without_fold(figures: Figures, fold: int) -> Figures:
    return {figure: examples for figure, examples in figures.items() if fold_of(figure) != fold}


def save(figures: Figures, out: Path) -> None:
    unseen_by = [fit_chance(without_fold(figures, fold)) for fold in range(FOLDS)]
    judged = [(e, weight, unseen_by[fold_of(f)].predict(e.offers.evidence)) for f, e, weight in _weighted(figures)]
    errors = [np.nanmean(np.abs(chances - example.worth)) for example, _, chances in judged]
    print(f"{len(errors)} panels; the chance of an unseen candidate is off by {np.mean(errors):.3f} on average")
    sameness = fit_sameness(judged)
    for name, model in {
        "chance": fit_chance(figures),
        "sameness": sameness,
        "lead": fit_lead(judged, sameness),
    }.items():
        save_trees(model, out / f"choice-{name}.onnx")


@click.command(help=__doc__)
@click.argument("benches", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--out", type=click.Path(exists=True, path_type=Path), default="pipeline/plotlift/networks")
@click.option("--referee", type=click.Path(exists=True, path_type=Path), default="../shared/bench/score.py")
def main(benches: tuple[Path, ...], out: Path, referee: Path) -> None:
    save(find_in_pictures(benches, partial(examples_of, referee)), out)


if __name__ == "__main__":
    main()
