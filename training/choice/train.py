"""Fit the models that choose among candidate series: make train MODEL=choice. Do so whenever a reader changes."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from zlib import crc32

import click
import numpy as np
from skl2onnx import to_onnx
from sklearn.ensemble import GradientBoostingRegressor

from plotlift.model.hints import Hints
from plotlift.stages.axes import find_panels, straighten
from plotlift.stages.legend import read_keys
from plotlift.stages.load import load
from plotlift.stages.series import read_by_rules, scenes_of
from plotlift.stages.series.choice import gather_offers
from plotlift.stages.series.choice.selection import LEAST_GAIN, select
from plotlift.stages.series.prompted.view import View
from plotlift.stages.text import open_engine, read_text
from training.choice.examples import Example, judged, load_referee

FOLDS = 4
READABLE = 0.3  # a panel with no candidate this good has a wrong scale, which says nothing of its series
EVENNESS = 0.6  # 1 would weigh every figure alike, and 0 every candidate

Figures = dict[str, list[Example]]


def examples_of(referee: Path, image: Path, truth_file: Path) -> list[Example]:
    truth, judge, engine = (
        json.loads(truth_file.read_bytes()),
        load_referee(referee),
        open_engine(),
    )
    picture, _ = straighten(next(load(image.read_bytes())))
    text = read_text(picture, engine)
    panels = find_panels(picture, text, Hints(), engine)
    examples = []
    for scene, twin in scenes_of(picture, text, panels, read_keys(picture, text, panels, engine), Hints()):
        offers = gather_offers(View.of(scene), read_by_rules(scene, twin is not None))[0]
        examples += [judged(judge, truth, scene, twin, offers)] if offers.series else []
    return examples


def fold_of(figure: str) -> int:
    """The figures of one paper share a fold."""
    return crc32(figure.rpartition("-")[0].encode()) % FOLDS


def _weighted(figures: Figures) -> Iterator[tuple[str, Example, float]]:
    for figure, examples in figures.items():
        weight = max(sum(len(example.worth) for example in examples), 1) ** -EVENNESS
        yield from ((figure, example, weight) for example in examples if (example.worth > READABLE).any())


def _fit(rows: Sequence[tuple[np.ndarray, float, float]], trees: int) -> GradientBoostingRegressor:
    evidence, worth, weights = map(np.array, zip(*(row for row in rows if not np.isnan(row[1])), strict=True))
    model = GradientBoostingRegressor(
        n_estimators=trees, learning_rate=10 / trees, max_depth=6, min_samples_leaf=20, max_features=0.15,
        subsample=0.7, random_state=0,
    )  # fmt: skip
    return model.fit(evidence, worth, weights)


def fit_chance(figures: Figures) -> GradientBoostingRegressor:
    pairs = _weighted(figures)
    return _fit([(*row, w) for _, e, w in pairs for row in zip(e.offers.evidence, e.worth, strict=True)], 200)


def fit_gain(figures: Figures, unseen_by: Sequence[GradientBoostingRegressor]) -> GradientBoostingRegressor:
    """On the choices of one who knows the truth, in the order that chances for unseen figures give."""
    rows = []

    def gain(example: Example, weight: float, index: int, kept: Sequence[int], row: np.ndarray) -> float:
        is_taken = example.owners[index] in example.owners[list(kept)]
        rows.append((row, 0.0 if is_taken and example.owners[index] else example.worth[index], weight))
        return LEAST_GAIN + 0.01 if np.isnan(rows[-1][1]) else rows[-1][1]

    for figure, example, weight in _weighted(figures):
        chances = unseen_by[fold_of(figure)].predict(example.offers.evidence)
        select(example.offers, chances, partial(gain, example, weight))
    return _fit(rows, 150)


def without_fold(figures: Figures, fold: int) -> Figures:
    return {figure: examples for figure, examples in figures.items() if fold_of(figure) != fold}


def save(figures: Figures, out: Path) -> None:
    unseen_by = [fit_chance(without_fold(figures, fold)) for fold in range(FOLDS)]
    errors = [
        np.nanmean(np.abs(unseen_by[fold_of(f)].predict(e.offers.evidence) - e.worth)) for f, e, _ in _weighted(figures)
    ]
    print(f"{len(errors)} panels; the chance of an unseen candidate is off by {np.mean(errors):.3f} on average")
    for name, model in (("chance", fit_chance(figures)), ("gain", fit_gain(figures, unseen_by))):
        graph = to_onnx(model, np.zeros((1, model.n_features_in_), np.float32), target_opset={"": 17, "ai.onnx.ml": 3})
        (out / f"choice-{name}.onnx").write_bytes(graph.SerializeToString())


@click.command(help=__doc__)
@click.argument("benches", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--out", type=click.Path(exists=True, path_type=Path), default="pipeline/plotlift/networks")
@click.option("--referee", type=click.Path(exists=True, path_type=Path), default="../shared/bench/score.py")
def main(benches: tuple[Path, ...], out: Path, referee: Path) -> None:
    truths = {path.stem: path for bench in benches for path in bench.rglob("*.json")}
    images = sorted(path for bench in benches for kind in ("*.png", "*.jpg") for path in bench.rglob(kind))
    with Pool() as pool:
        found = pool.starmap(examples_of, [(referee, image, truths[image.stem]) for image in images], 1)
    save({image.stem: examples for image, examples in zip(images, found, strict=True)}, out)


if __name__ == "__main__":
    main()
