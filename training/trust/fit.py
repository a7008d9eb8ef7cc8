"""Fit the trust model to the examples that `training.trust.read` stored, and set the line for `ok`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click
import msgspec
import numpy as np
import pandas as pd
from scipy.special import expit
from scipy.stats import binomtest

from plotlift.stages.trust.findings import STANDING
from plotlift.stages.trust.weighing import Settings
from training.trees import save_trees
from training.trust.examples import Example, Examples
from training.trust.fingerprint import NETWORKS
from training.trust.trees import REAL, Fitted, fit_rarities, fit_trees

PRECISION = {"vector": 0.985, "picture": 0.97}  # the share of `ok` figures that should be right
HIGHEST = {"vector": 0.95, "picture": 0.9}  # lines; a plain chart gets little more, since the labels have faults too
LOWEST = 0.7
SHOWN = 0.5, 0.8, 0.85, 0.9, 0.95  # lines


def figures_of(examples: Sequence[Example], confidence: np.ndarray) -> pd.DataFrame:
    rows = [(each.source, each.sound, not each.figure.keys() & STANDING) for each in examples]
    return pd.DataFrame(rows, columns=["source", "right", "may_pass"]).assign(confidence=confidence)


def line_for(figures: pd.DataFrame, source: str) -> float:
    """The lowest that keeps the precision. It goes by confidences, as mistakes are too few."""
    passing = figures[(figures.source == source) & figures.may_pass].confidence
    lines = np.arange(LOWEST, HIGHEST[source], 0.01).round(2).tolist()
    return next((line for line in lines if passing[passing >= line].mean() >= PRECISION[source]), HIGHEST[source])


def coverage_table(figures: pd.DataFrame, lines: Sequence[float]) -> pd.DataFrame:
    rows = []
    for source, own in figures[figures.source.isin([*REAL, "generated"])].groupby("source"):
        for line in lines:
            if len(passed := own[own.may_pass & (own.confidence >= line)].right):
                interval = binomtest(passed.sum(), len(passed)).proportion_ci()
                shares = passed.mean(), *interval, passed.sum() / own.right.sum()
                rows.append((source, line, len(own), len(passed), *shares))
    return pd.DataFrame(rows, columns=["source", "line", "figures", "ok", "ok right", "95% from", "to", "right ok"])


def fifths_table(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows[rows.source.isin(REAL)].dropna()
    fifth = pd.qcut(rows.confidence.rank(method="first"), 5, labels=range(1, 6)).rename("fifth")
    return rows.groupby(fifth)[["confidence", "right"]].mean().astype(float).reset_index()


def fit(examples: Sequence[Example]) -> tuple[Fitted, Fitted, Settings]:
    knots = fit_rarities(examples)
    series, figure = fit_trees(examples, knots)
    lines = {source: line_for(figures_of(examples, expit(figure.unseen)), source) for source in REAL}
    return series, figure, Settings(knots, {"series": series.calibration, "figure": figure.calibration}, lines)


def show(title: str, table: pd.DataFrame) -> None:
    print(f"\n{title}:\n{table.to_string(index=False, float_format='%.3f')}")


@click.command(help=__doc__)
@click.argument("stored", type=click.Path(exists=True, path_type=Path))
@click.option("--out", type=click.Path(exists=True, path_type=Path), default=NETWORKS)
@click.option("--line", type=click.FloatRange(0, 1), help="Set both lines for `ok` to this.")
def main(stored: Path, out: Path, line: float | None) -> None:
    read = msgspec.json.decode(stored.read_bytes(), type=Examples)
    series, figure, settings = fit(read.examples)
    lines = {source: line or own for source, own in settings.lines.items()}
    settings = replace(settings, lines=lines, fingerprint=read.fingerprint)
    save_trees(series.trees, out / "trust-series.onnx")
    save_trees(figure.trees, out / "trust-figure.onnx", settings=msgspec.json.encode(settings).decode())

    figures = figures_of(read.examples, expit(figure.unseen))
    labels = [(each.source, right) for each in read.examples for right in each.right]
    print(f"The lines for `ok` are {lines}. What follows is on papers left out of the fit.")
    show("Precision against coverage", coverage_table(figures, sorted({*SHOWN, *lines.values()})))
    show("Figures", fifths_table(figures))
    show(
        "Series",
        fifths_table(pd.DataFrame(labels, columns=["source", "right"]).assign(confidence=expit(series.unseen))),
    )


if __name__ == "__main__":
    main()
