"""The command line. Each command imports what it needs when it runs, so that `--help` is quick."""

import os
import shlex
import signal
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

from plotlift import __version__
from plotlift.batch.options import Assistant, Bounds, Options, parse_pages
from plotlift.errors import PlotliftError, UsageError

if TYPE_CHECKING:
    from plotlift.assist.consult import Tally
    from plotlift.batch.run import Summary
    from plotlift.batch.workers import Crew
    from plotlift.export import Form

INTERRUPTED = 130  # the shell's exit status for Ctrl-C
REQUESTS_AT_ONCE = 4  # more soon meet a hosted model's rate limit
PATH = click.Path(path_type=Path, readable=False)


class Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        previous = signal.signal(signal.SIGTERM, signal.default_int_handler)  # stop as cleanly as on Ctrl-C
        try:
            return super().invoke(context)
        except PlotliftError as error:
            click.echo(f"plotlift: {error}", err=True)
            context.exit(error.exit_status)
        except KeyboardInterrupt:
            click.echo("plotlift: stopped; what was finished is kept", err=True)
            context.exit(INTERRUPTED)
        finally:
            signal.signal(signal.SIGTERM, previous)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(__version__, prog_name="plotlift")
def main() -> None:
    """Turn pictures of charts back into the numbers they were drawn from."""


@main.command()
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=PATH)
@click.option("--out", "-o", metavar="DIR", type=PATH, default="outputs", help="Where the tables go.")
@click.option("--jobs", "-j", metavar="N", type=click.IntRange(1), help="Worker processes.  [default: one a core]")
@click.option("--ocr", type=click.Choice(["ppocr", "tesseract"]), default="ppocr", help="What reads the text.")
@click.option("--pixels", is_flag=True, help="Read PDF and SVG figures from their rendering, not their paths.")
@click.option("--pages", metavar="LIST", help="Only these pages of each PDF or TIFF, as in 2,5-7,10-")
@click.option("--hints", metavar="FILE", type=PATH, help="A hints file for every figure.")
@click.option("--debug", is_flag=True, help="Also write a picture for each stage, and print tracebacks.")
@click.option("--force", is_flag=True, help="Read every input again, changed or not. Edits stay.")
@click.option(
    "--timeout",
    metavar="SECONDS",
    type=click.FloatRange(0, min_open=True),
    default=Bounds().seconds,
    help="Time for one file, and for one reply under --assist.",
)
@click.option(
    "--memory",
    metavar="MB",
    type=click.IntRange(1, 10**9),
    default=Bounds().megabytes,
    help="Memory for one worker (Linux).",
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster there.")
@click.option("--assist", metavar="MODEL", help="Send doubtful figures to this vision model, at OPENAI_BASE_URL.")
@click.option("--assist-limit", metavar="N", type=click.IntRange(0), help="Send at most so many figures.")
def digitize(
    inputs: tuple[Path, ...],
    out: Path,
    jobs: int | None,
    ocr: str,
    pixels: bool,
    pages: str | None,
    hints: Path | None,
    debug: bool,
    force: bool,
    timeout: float,
    memory: int,
    scheduler: str | None,
    assist: str | None,
    assist_limit: int | None,
) -> None:
    """Read figures and papers into tidy tables.

    INPUT is a file, or a folder to search. Run again, it does only what is missing or changed.
    """
    options = Options(ocr, pixels, None if pages is None else parse_pages(pages), debug)
    assistant = _assistant(assist, assist_limit, timeout, jobs)
    from tqdm import tqdm

    from plotlift.batch.inputs import find_inputs
    from plotlift.batch.run import Batch, run_batch
    from plotlift.text import open_engine

    found = find_inputs(inputs, out)
    if not found.inputs:
        raise UsageError(f"no picture, PDF or SVG was found ({_count(found.passed_over, 'other file')} passed over)")
    if ocr == "tesseract" and not scheduler:
        open_engine(ocr)  # says how to install it before anything is written
    with (
        _crew(scheduler, jobs, Bounds(timeout, memory)) as crew,
        tqdm(total=len(found.inputs), unit="file", leave=False, disable=None) as bar,
    ):
        summary = run_batch(Batch(found.inputs, out, options, hints, force, assistant), crew, bar.update)
    _print_summary(summary, len(found.inputs), found.passed_over, out)
    raise SystemExit(1 if summary.statuses["failed"] else 0)


@main.command()
@click.argument("out", type=PATH)
@click.argument("expected", metavar="EXPECTED.csv", type=PATH)
@click.option("--tolerance", metavar="SHARE", type=click.FloatRange(0), default=0.01, help="A share of the axis span.")
def check(out: Path, expected: Path, tolerance: float) -> None:
    """Compare the reading in OUT with known values.

    EXPECTED.csv has the columns x and y, and any of figure, panel, panel_title, x_label, y_label, series_name,
    annotation, y_low and y_high. The exit status is 1 if a value is missing or past the tolerance.
    """
    from plotlift.check import differences, read_expected

    rows = read_expected(expected)
    faults = list(differences(out, rows, tolerance))
    for fault in faults:
        click.echo(fault)
    click.echo(
        f"{len(rows) - len(faults)} of {len(rows)} known values agree within {100 * tolerance:g}% of the axis span"
    )
    raise SystemExit(1 if faults else 0)


@main.command()
@click.argument("out", type=PATH, default="outputs")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="On 127.0.0.1; 0 is any free one.")
@click.option("--browser/--no-browser", default=True, help="Open the page.")
def review(out: Path, port: int, browser: bool) -> None:
    """Look at the figures in OUT and mend them, in a browser."""
    import threading
    import webbrowser

    from plotlift.review import serve

    def announce(address: str) -> None:
        click.echo(f"Reviewing {click.format_filename(out)} at {address} (Ctrl-C stops; each change is saved at once)")
        if browser:  # some browsers' commands return only when they are closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    serve(out, port, announce)


@main.command()
@click.argument("out", type=PATH, default="outputs")
@click.option(
    "--to",
    "form",
    type=click.Choice(["xlsx", "csv", "wpd"], case_sensitive=False),
    required=True,
    help="A workbook with a sheet a table; a CSV a panel, with a column a series; or WebPlotDigitizer projects.",
)
@click.option("--resample", metavar="N", type=int, help="Put each panel's lines on one x grid of N places.")
def export(out: Path, form: "Form", resample: int | None) -> None:
    """Write the results in OUT in another form, under OUT/export."""
    from plotlift.export import export as write_export

    done = write_export(out, form, resample)
    for note in done.notes:
        click.echo(note, err=True)
    click.echo(f"Wrote {_count(done.files, 'file')}: {click.format_filename(done.path)}")


@main.command()
def schema() -> None:
    """Print the JSON schema of a hints file."""
    import json

    from plotlift.hints import schema as hints_schema

    click.echo(json.dumps(hints_schema(), indent=2))


def _assistant(model: str | None, limit: int | None, seconds: float, jobs: int | None) -> Assistant | None:
    if model is None:
        if limit is not None:
            raise UsageError("--assist-limit needs --assist MODEL")
        return None
    if not (model.strip() and model.isprintable()):
        raise UsageError("--assist needs the name of a model")
    from plotlift.assist.consult import require_client

    require_client()
    return Assistant(model.strip(), limit, seconds, min(jobs or REQUESTS_AT_ONCE, REQUESTS_AT_ONCE))


def _crew(scheduler: str | None, jobs: int | None, bounds: Bounds) -> AbstractContextManager["Crew"]:
    from plotlift.batch.workers import WorkerSettings, local_crew

    if scheduler is None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return local_crew(jobs or cores or 1, WorkerSettings(bounds))
    try:
        from plotlift.batch.cluster import cluster_crew
    except ModuleNotFoundError as error:
        raise UsageError("--scheduler needs Dask: install plotlift with its extra [cluster]") from error
    return cluster_crew(scheduler, WorkerSettings(bounds))


def _print_summary(summary: "Summary", files: int, passed_over: int, out: Path) -> None:
    from plotlift.model.reading import Status

    statuses = ", ".join(f"{summary.statuses[status]} {status}" for status in get_args(Status))
    click.echo(f"{_count(summary.statuses.total(), 'figure')} from {_count(files, 'file')}: {statuses}")
    for failure in summary.failures:
        click.echo(f"  failed: {failure}")
    if more := summary.statuses["failed"] - len(summary.failures):
        click.echo(f"  and {more} more in figures.csv")
    for name in summary.unmet:
        click.echo(f"hints: figure: no figure is called {name!r}, so its hints were not used; see figures.csv")
    if summary.assist:
        _print_tally(summary.assist)
    if summary.unchanged:
        click.echo(f"{_count(summary.unchanged, 'file')} unchanged since the last run")
    if passed_over:
        click.echo(f"{_count(passed_over, 'other file')} passed over")
    if summary.left_out:
        click.echo(f"{_count(summary.left_out, 'file')} of earlier runs not given now: kept, but not in the tables")
    click.echo(f"Tables and report.html are in {click.format_filename(out)}")
    if summary.statuses["review"]:
        click.echo(f"To look at the doubtful ones: plotlift review {shlex.quote(click.format_filename(out))}")


def _print_tally(tally: "Tally") -> None:
    tokens = f"{tally.tokens_in + tally.tokens_out} tokens ({tally.tokens_in} in, {tally.tokens_out} out)"
    click.echo(f"assist: {_count(tally.sent, 'figure')} sent, {tokens}")
    if tally.kept:
        click.echo(f"  {_count(tally.kept, 'figure')} answered in earlier runs")
    if tally.unanswered:
        click.echo(f"  {_count(tally.unanswered, 'figure')} without an answer: {tally.problem}")
    if tally.past_limit:
        click.echo(f"  {_count(tally.past_limit, 'figure')} not sent, past --assist-limit")


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
