"""`plotlift check`."""

from pathlib import Path

import click

from plotlift.cli.arguments import PATH


@click.command()
@click.argument("out", type=PATH)
@click.argument("expected", metavar="EXPECTED.csv", type=PATH)
@click.option("--tolerance", metavar="SHARE", type=click.FloatRange(0), default=0.01, help="A share of the axis span.")
def check(out: Path, expected: Path, tolerance: float) -> None:
    """Compare the reading in OUT with known values.

    EXPECTED.csv has the columns x and y, and any of figure, panel, panel_title, x_label, y_label, series_name,
    annotation, y_low and y_high. The exit status is 1 if a value is missing or past the tolerance.
    """
    from plotlift.output.check import differences, read_expected

    rows = read_expected(expected)
    faults = list(differences(out, rows, tolerance))
    for fault in faults:
        click.echo(fault)
    click.echo(
        f"{len(rows) - len(faults)} of {len(rows)} known values agree within {100 * tolerance:g}% of the axis span"
    )
    raise SystemExit(1 if faults else 0)
