"""Fit the model that says which markers each series has: make train MODEL=markers."""

from collections.abc import Iterator
from multiprocessing import Pool
from pathlib import Path

import click
import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier as Trees

from plotlift.stages.series.prompted.markers import ROUNDS, likeliest
from training.markers.examples import Example, examples_of
from training.shelves import figures_in
from training.trees import save_trees

MOST_GENERATED = 2000  # figures
MOST_ROWS = 25  # of each drawing, on average; the doubtful ones are preferred
EVENNESS = 0.7  # 1 would weigh every series alike, and 0 every marker

Rows = tuple[np.ndarray, np.ndarray, np.ndarray]  # evidence, truth and weights


def _rounds(example: Example, model: Trees | None) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """For each round: which places it judges, what it is told of them, and the chances after it."""
    evidence = example.evidence
    chances = evidence.first_chances.copy()
    for _ in range(ROUNDS if model else 1):
        rows = evidence.rows(chances)
        if model:
            chances = np.zeros_like(chances)
            chances[evidence.is_judged] = model.predict_proba(rows)[:, 1]
        yield evidence.is_judged, rows, chances


def rows_of(examples: list[Example], model: Trees | None) -> Rows:
    rng, found = np.random.default_rng(0), []
    for example in examples:
        for is_judged, rows, chances in _rounds(example, model):
            truth = example.is_marker[is_judged]
            weights = ((example.counts[:, None] + 8.0) ** -EVENNESS * is_judged)[is_judged]
            doubt = 0.03 + np.abs(chances[is_judged] - truth) + 0.1 * truth
            odds = (MOST_ROWS * len(chances) * doubt / doubt.sum()).clip(max=1)
            kept = rng.random(len(rows)) < odds
            found.append((rows[kept], truth[kept] * 1, (weights / odds)[kept]))
    return tuple(map(np.concatenate, zip(*found, strict=True)))


def fit(rows: Rows, trees: int) -> Trees:
    model = Trees(
        learning_rate=16 / trees, max_iter=trees, max_leaf_nodes=40, max_features=0.2, l2_regularization=10,
        min_samples_leaf=40, max_bins=63, early_stopping=False, random_state=0,
    )  # fmt: skip
    return model.fit(*rows[:2], rows[2] / rows[2].mean())


def trained(examples: list[Example]) -> Trees:
    """The later rounds are learned from the chances of a first model, which has not seen those panels."""
    halves = examples[::2], examples[1::2]
    firsts = [fit(rows_of(half, None), 60) for half in halves]
    parts = [rows_of(half, first) for half, first in zip(halves, firsts[::-1], strict=True)]
    return fit(tuple(map(np.concatenate, zip(*parts, strict=True))), 220)


def f1_by_round(examples: list[Example], model: Trees) -> np.ndarray:
    """The mean over the drawings that stand for markers; first with no model."""
    scores = []
    for example in examples:
        states = [example.evidence.first_chances, *(chances for *_, chances in _rounds(example, model))]
        is_kept = likeliest(np.array(states))
        f1 = 2 * (is_kept & example.is_marker).sum(2) / (is_kept.sum(2) + example.counts).clip(1)
        scores += list(f1.T[example.counts > 0])
    return np.mean(scores, 0)


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--out", type=click.Path(exists=True, path_type=Path), default="pipeline/plotlift/networks")
def main(data: Path, out: Path) -> None:
    figures = figures_in(data / "train") + figures_in(data / "generated")[-MOST_GENERATED:], figures_in(data / "valid")
    with Pool() as pool:
        examples, valid = ([each for own in pool.map(examples_of, part, 4) for each in own] for part in figures)
    model = trained(examples)
    print(f"{len(examples)} panels; F1 on valid, by round:", f1_by_round(valid, model).round(3))
    save_trees(model, out / "markers.onnx")


if __name__ == "__main__":
    main()
