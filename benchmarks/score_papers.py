"""Scores a run on whole papers against PAPERS.json, which lists each paper's charts and its other figures."""

import json
import re
from pathlib import Path

import click
import pandas as pd


def has_data(rows, figure):
    """Whether a row on the figure's page, with its caption, has points."""
    caption = re.compile(rf"\D*{re.escape(figure['figure'])}(?!\d)")
    own = rows[(rows.page == figure["page"]) & rows.caption.map(lambda text: bool(caption.match(text)))]
    return bool((own.points > 0).any())


@click.command(help=__doc__)
@click.argument("listing", metavar="PAPERS.json", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("run", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(listing, run):
    figures = pd.read_csv(run / "figures.csv").fillna({"caption": ""})
    charts = found = others = wrong = uncaptioned = 0
    for paper in json.loads(listing.read_text("utf-8")):
        rows = figures[figures.source.map(lambda source: Path(source).stem) == paper["name"]]
        missed = [each["figure"] for each in paper["charts"] if not has_data(rows, each)]
        invented = [each["figure"] for each in paper["other_figures"] if has_data(rows, each)]
        charts, found = charts + len(paper["charts"]), found + len(paper["charts"]) - len(missed)
        others, wrong = others + len(paper["other_figures"]), wrong + len(invented)
        uncaptioned += ((rows.caption == "") & (rows.points > 0)).sum()
        print(f"{paper['name']}: charts missed {missed}, other figures with data {invented}")
    print(f"{found} of {charts} charts have data, their page and their caption")
    print(f"{wrong} of {others} other figures have data, and {uncaptioned} regions with no caption")


if __name__ == "__main__":
    main()
