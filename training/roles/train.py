"""Fit the role model: make train MODEL=roles. Do so whenever the evidence in stages/axes/roles/ changes."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import click
import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from plotlift.stages.axes.captions import choose_captions
from plotlift.stages.axes.roles import ROLES
from plotlift.stages.axes.roles.evidence import gather_evidence
from training.folds import fold_of
from training.roles.examples import Example, corpus_examples, generated_examples
from training.roles.variants import varied
from training.trees import save_trees

VARIANTS = 2  # of each corpus figure
MOST_PAIRS = np.array([24, 8, 8, 8, 8, 8, 3, 8, 3])  # of each role from one figure; they are weighted for the rest
EVENNESS = 0.5  # 1 would weigh every figure alike, and 0 every plot area


def fit(corpus: Sequence[Example], generated: Sequence[Example]) -> HistGradientBoostingClassifier:
    dice, chance = Random(0), np.random.default_rng(0)
    examples = [*corpus, *(varied(example, dice) for example in [*corpus] * VARIANTS + [*generated])]
    rows = []
    for example in examples:
        roles = example.roles.ravel()
        share = np.minimum(MOST_PAIRS[roles] / np.bincount(roles)[roles], 1)
        kept = chance.random(len(roles)) < share
        weights = len(example.layout.frames) ** -EVENNESS / np.sqrt(share)
        rows.append((gather_evidence(example.layout).reshape(len(roles), -1)[kept], roles[kept], weights[kept]))
    model = HistGradientBoostingClassifier(
        learning_rate=0.15, max_iter=60, max_leaf_nodes=24, max_features=0.25, l2_regularization=2, max_bins=63,
        early_stopping=False, random_state=0,
    )  # fmt: skip
    return model.fit(*map(np.concatenate, zip(*rows, strict=True)))


def share_right(model: HistGradientBoostingClassifier, example: Example) -> float:
    """Of the captions that a figure has or is given, those with exactly the right words."""
    evidence = gather_evidence(example.layout)
    chances = model.predict_proba(evidence.reshape(-1, evidence.shape[2])).reshape(*evidence.shape[:2], -1)
    pairs = [
        (words, [example.layout.words[i] for i in np.flatnonzero(roles == ROLES.index(role))])
        for roles, found in zip(example.roles.T, choose_captions(example.layout, chances), strict=True)
        for role, words in found.items()
    ]
    return float(np.mean([found == true for found, true in pairs if found or true] or [True]))


@click.command(help=__doc__)
@click.argument("figures", type=click.Path(exists=True, path_type=Path))
@click.argument("charts", type=click.Path(exists=True, path_type=Path))
@click.option("--out", type=click.Path(exists=True, path_type=Path), default="pipeline/plotlift/networks")
def main(figures: Path, charts: Path, out: Path) -> None:
    corpus = [example for example in corpus_examples(figures) if example.roles.size]
    generated = [example for example in generated_examples(charts) if example.roles.size]
    trial = fit([example for example in corpus if fold_of(example.name)], generated)
    scores = [share_right(trial, example) for example in corpus if not fold_of(example.name)]
    print(f"{np.mean(scores):.3f} of the captions are right in {len(scores)} figures of papers left out of the fit")
    save_trees(fit(corpus, generated), out / "roles.onnx")


if __name__ == "__main__":
    main()
