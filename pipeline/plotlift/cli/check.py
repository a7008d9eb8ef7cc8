"""`plotlift check`."""

from pathlib import Path

import click

from plotlift.cli.arguments import PATH
from plotlift.cli.messages import echo


@click.command()
@click.argument("out", type=PATH)
@click.argument("expected", metavar="EXPECTED.csv", type=PATH)
@click.option("--tolerance", metavar="SHARE", type=click.FloatRange(0), default=0.01, help="A share of the axis span.")
@click.option("--complete", is_flag=True, help="The known values are all there are: anything surplus is a fault.")
def check(out: Path, expected: Path, tolerance: float, complete: bool) -> None:
    """Compare the reading in OUT with known values.

    EXPECTED.csv has the columns x and y, and any of figure, panel, panel_title, x_label, y_label, series_name,
    annotation, y_low and y_high. The exit status is 1 if a value is missing or past the tolerance.
    """
    from plotlift.output.check import compare, read_expected

    rows = read_expected(expected)
    found = compare(out, rows, tolerance, complete)
    for line in (*found.faults, *(f"surplus: {each}" for each in found.surplus)):
        echo(line)
    agreeing = len(rows) - len(found.faults)
    echo(f"{agreeing} of {len(rows)} known values agree within {100 * tolerance:g}% of the axis span")
    raise SystemExit(1 if found.faults or (complete and found.surplus) else 0)
