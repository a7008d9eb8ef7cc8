"""Lays out pictures of the corpus's unlabelled `train` as a benchmark. Their truth is our reading of their paths.

READINGS is an output folder of plotlift for `train`. Only the figures that it is confident of are taken.
OUT/again gets a second picture of each, and of each labelled chart, at another size and mostly as JPEG.
"""

import json
from pathlib import Path

import click
import pandas as pd

from benchmarks.corpus import add_picture, render
from training.corpus import store
from training.corpus.figure import drafted
from training.corpus.panel import Panel
from training.corpus.truth import problem_of, truth_of

JPEG_SHARE = 0.6
CONFIDENT = 0.85  # above it, 96% of the labelled vector figures are right


def _is_fit_to_teach(panel: Panel) -> bool:
    """A draft holds only marks on two axes, and does not make categories of the numbers under grouped marks."""
    kinds = [series.kind for series in panel.series.values()]
    if problem_of(panel) or not kinds or {"cells", "slices"} & set(kinds):
        return False
    return panel.x.scale == "category" or "boxes" not in kinds and kinds.count("bars") < 2


def _make_references_optional(panel: Panel) -> None:
    for series in panel.series.values():
        series.optional = series.kind == "line" and len(series.rows) == 2 and not series.name and len(panel.series) > 1


@click.command(help=__doc__)
@click.argument("readings", type=click.Path(exists=True, path_type=Path))
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
def main(readings: Path, out: Path) -> None:
    (out / "truth").mkdir(parents=True, exist_ok=True)
    figures = pd.read_csv(readings / "figures.csv")
    confident = set(figures.figure[figures.confidence >= CONFIDENT]) & set(store.sources(store.corpus()))
    for name in sorted(confident - set(store.drawn("train"))):
        figure = drafted(name, readings)
        if (panels := figure.panels.values()) and all(map(_is_fit_to_teach, panels)):
            for panel in panels:
                _make_references_optional(panel)
            (out / "truth" / f"{name}.json").write_text(json.dumps(truth_of(figure)), "utf-8")
            add_picture(store.corpus() / "train" / f"{name}.pdf", out)
    (out / "again").mkdir(exist_ok=True)
    labelled = [name for name, truth in store.read_packed("train").items() if "aside" not in truth]
    for name in (*labelled, *(path.stem for path in (out / "truth").iterdir())):
        render(store.corpus() / "train" / f"{name}.pdf", out / "again", "again", JPEG_SHARE)


if __name__ == "__main__":
    main()
