"""`plotlift export`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from plotlift.cli.arguments import PATH
from plotlift.cli.messages import count, echo, printable

if TYPE_CHECKING:
    from plotlift.output.export import Form


@click.command()
@click.argument("out", type=PATH, default="outputs")
@click.option(
    "--to",
    "form",
    type=click.Choice(["xlsx", "csv", "wpd", "meta", "survival"], case_sensitive=False),
    required=True,
    help="A workbook with a sheet a table; a CSV a panel, with a column a series; WebPlotDigitizer projects; "
    "a row a group, for a meta-analysis; or survival curves with their reconstructed patients.",
)
@click.option("--resample", metavar="N", type=int, help="Put each panel's lines on one x grid of N places.")
@click.option(
    "--known", metavar="CSV", type=PATH, help="Group sizes, and what error bars stand for, where you know them."
)
def export(out: Path, form: "Form", resample: int | None, known: Path | None) -> None:
    """Write the results in OUT in another form, under OUT/export."""
    from plotlift.output.export import export as write_export

    done = write_export(out, form, resample, known)
    for note in done.notes:
        click.echo(printable(note), err=True)
    echo(f"Wrote {count(done.files, 'file')}: {click.format_filename(done.path)}")
