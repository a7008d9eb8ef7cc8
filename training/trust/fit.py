"""Fit the trust model to the examples that `training.trust.read` stored, and set the line for `ok`."""

from collections.abc import Sequence
from pathlib import Path

import click
import msgspec
import numpy as np
import pandas as pd
from scipy.special import expit
from scipy.stats import binomtest
from skl2onnx import to_onnx

from plotlift.stages.trust.findings import STANDING
from plotlift.stages.trust.weighing import Model, Settings, rarities_of
from training.trust.examples import Example, Examples
from training.trust.fingerprint import NETWORKS
from training.trust.trees import REAL, Fitted, fit_rarities, fit_trees

PRECISION = 0.95  # the share of `ok` figures that should be right
LINES = np.arange(0.5, 0.99, 0.01).round(2)
ROOM = 0.01  # between the line and a described figure, for another machine's rounding


def figures_of(examples: Sequence[Example], confidence: np.ndarray) -> pd.DataFrame:
    rows = [(each.source, each.sound, not each.figure.keys() & STANDING) for each in examples]
    return pd.DataFrame(rows, columns=["source", "right", "may_pass"]).assign(confidence=confidence)


def line_for(figures: pd.DataFrame) -> float:
    """The lowest that keeps the precision. It goes by the confidences, which are steadier than so few mistakes."""
    chances = figures[figures.source.isin(REAL) & figures.may_pass].confidence
    return float(next((line for line in LINES if chances[chances >= line].mean() >= PRECISION), LINES[-1]))


def least_described(examples: Sequence[Example], model: Model) -> float:
    def confidence(example: Example) -> float:
        series, (figure,) = (rarities_of(model.settings.rarities, rows) for rows in (example.series, [example.figure]))
        return float(expit(model.odds(series, figure)[1]))

    return min((confidence(each) for each in examples if each.source == "described"), default=1.0)


def coverage_table(figures: pd.DataFrame, lines: Sequence[float]) -> pd.DataFrame:
    rows = []
    for source, own in figures[figures.source.isin([*REAL, "generated"])].groupby("source"):
        for line in lines:
            if len(passed := own[own.may_pass & (own.confidence >= line)].right):
                low, high = binomtest(passed.sum(), len(passed)).proportion_ci()
                rows.append(
                    (source, line, len(own), len(passed), passed.mean(), low, high, passed.sum() / own.right.sum())
                )
    return pd.DataFrame(rows, columns=["source", "line", "figures", "ok", "ok right", "95% from", "to", "right ok"])


def fifths_table(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows[rows.source.isin(REAL)].dropna()
    fifth = pd.qcut(rows.confidence.rank(method="first"), 5, labels=range(1, 6)).rename("fifth")
    return rows.groupby(fifth)[["confidence", "right"]].mean().astype(float).reset_index()


def save(fitted: Fitted, path: Path, settings: Settings | None = None) -> None:
    rows = np.zeros((1, fitted.trees.n_features_in_), np.float32)
    graph = to_onnx(fitted.trees, rows, path.stem, options={"zipmap": False}, target_opset={"": 17, "ai.onnx.ml": 3})
    if settings:
        graph.metadata_props.add(key="settings", value=msgspec.json.encode(settings).decode())
    path.write_bytes(graph.SerializeToString())


@click.command(help=__doc__)
@click.argument("stored", type=click.Path(exists=True, path_type=Path))
@click.option("--out", type=click.Path(exists=True, path_type=Path), default=NETWORKS)
@click.option("--line", type=click.FloatRange(0, 1), help="Set the line for `ok` to this.")
def main(stored: Path, out: Path, line: float | None) -> None:
    read = msgspec.json.decode(stored.read_bytes(), type=Examples)
    examples, knots = read.examples, fit_rarities(read.examples)
    series, figure = fit_trees(examples, knots)
    calibrations = {"series": series.calibration, "figure": figure.calibration}
    figures = figures_of(examples, expit(figure.unseen))
    if line is None:
        wanted = line_for(figures)
        least = least_described(examples, Model(Settings(knots, calibrations), series.odds, figure.odds))
        line = min(wanted, round(least - ROOM, 2))
        print(f"A precision of {PRECISION} asks for a line of {wanted}; the described figures reach {least:.3f}.")
    save(series, out / "trust-series.onnx")
    save(figure, out / "trust-figure.onnx", Settings(knots, calibrations, line, read.fingerprint))

    labels = pd.DataFrame(
        [(each.source, right) for each in examples for right in each.right], columns=["source", "right"]
    )
    tables = {
        f"The line for `ok` is {line}. On papers left out of the fit": coverage_table(
            figures, sorted({0.5, 0.8, 0.9, 0.95, line})
        ),
        "Figures": fifths_table(figures),
        "Series": fifths_table(labels.assign(confidence=expit(series.unseen))),
    }
    for title, table in tables.items():
        print(f"\n{title}:\n{table.to_string(index=False, float_format='%.3f')}")


if __name__ == "__main__":
    main()
