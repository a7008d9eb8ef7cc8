"""Fit the model that tells boxes from other rectangles: make train MODEL=boxes."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import click
import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from plotlift.model.axes import Panel
from plotlift.model.scene import Scene
from plotlift.stages.series.boxes.glyphs import find_glyphs
from plotlift.stages.series.prompted.view import View
from training.corpus.show import axis_of
from training.pictures import find_in_pictures, fold_of
from training.trees import save_trees

NEAR, NEAR_SHARE = 2.0, 0.008  # pixels, and share of the plot area's side, within which a glyph is a true box
MOST_WRONG = 400  # glyphs of one plot area that are learned from
REAL = 3.0  # the weight of a real figure; a generated one has 1


@dataclass(frozen=True)
class Example:
    evidence: np.ndarray
    is_right: np.ndarray
    weight: float


def true_boxes(truth: dict, size: list[int]) -> Iterator[tuple[float, ...]]:
    """In pixels: whether it lies sideways, its middle across, its median, and its two ends."""
    for panel in truth["panels"]:
        for series in (series for series in panel["series"] if series["kind"] == "boxes"):
            if "drawn" in series:
                for box, median in zip(series["drawn"]["boxes"], series["drawn"]["medians"], strict=True):
                    along = int(abs(median[0] - median[2]) > abs(median[1] - median[3]))
                    yield 1 - along, np.mean(median[1 - along :: 2]), median[along], *sorted(box[along::2])
                continue
            sideways = panel.get("horizontal", False)
            at = series.get("at")
            middles = np.multiply(at, size[sideways]) if at else axis_of(panel, "x", size).pixel(series["x"])
            levels = (axis_of(panel, "y", size).pixel(series[key]) for key in ("y", "y_q1", "y_q3"))
            for middle, median, *ends in zip(middles, *levels, strict=True):
                yield sideways, middle, median, *sorted(ends)


def examples_of(truth: dict, scene: Scene, _twin: Panel | None) -> Iterator[Example]:
    glyphs, evidence = find_glyphs(View.of(scene))
    if not glyphs or "partial" in truth["tags"]:
        return
    true = np.reshape(list(true_boxes(truth, list(scene.picture.pixels.shape[1::-1]))), (-1, 5))
    found = np.array(
        [
            (
                g.area.sideways,
                g.area.side + g.box.middle,
                *np.add(g.area.first, (g.median.row, g.box.top, g.box.bottom)),
            )
            for g in glyphs
        ]
    )
    reach = max(NEAR, NEAR_SHARE * scene.panel.box.height)
    is_right = (np.abs(found[:, None] - true) < (0.5, 1.5 * reach, reach, reach, reach)).all(2).any(1)
    kept = is_right | (np.arange(len(glyphs)) % (1 + len(glyphs) // MOST_WRONG) == 0)
    yield Example(evidence[kept], is_right[kept], REAL if "source" in truth else 1.0)


def fit(examples: list[Example]) -> HistGradientBoostingClassifier:
    model = HistGradientBoostingClassifier(
        learning_rate=0.1, max_iter=150, max_leaf_nodes=24, max_features=0.25, l2_regularization=5, max_bins=63,
        early_stopping=False, random_state=0,
    )  # fmt: skip
    weights = np.repeat([each.weight for each in examples], [len(each.is_right) for each in examples])
    return model.fit(np.vstack([e.evidence for e in examples]), np.hstack([e.is_right for e in examples]) * 1, weights)


def save(figures: dict[str, list[Example]], out: Path) -> None:
    trial = fit([each for name, own in figures.items() if fold_of(name) for each in own])
    unseen = [each for name, own in figures.items() if not fold_of(name) for each in own if each.weight == REAL]
    is_best_right = [e.is_right[trial.decision_function(e.evidence).argmax()] for e in unseen if e.is_right.any()]
    print(f"the likeliest glyph is a true box in {sum(is_best_right)} of {len(is_best_right)} unseen box plots")
    save_trees(fit([each for own in figures.values() for each in own]), out / "boxes.onnx")


@click.command(help=__doc__)
@click.argument("benches", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--out", type=click.Path(exists=True, path_type=Path), default="pipeline/plotlift/networks")
def main(benches: tuple[Path, ...], out: Path) -> None:
    save(find_in_pictures(benches, examples_of), out)


if __name__ == "__main__":
    main()
