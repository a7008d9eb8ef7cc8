"""`plotlift digitize`."""

import os
import shlex
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, get_args

import click

from plotlift.batch.options import Assistant, Bounds, Options, parse_pages
from plotlift.cli.arguments import PATH
from plotlift.cli.messages import count
from plotlift.errors import UsageError

if TYPE_CHECKING:
    from plotlift.batch.consult import Tally
    from plotlift.batch.run import Summary
    from plotlift.batch.workers import Crew

REQUESTS_AT_ONCE = 4  # more soon meet a hosted model's rate limit


@click.command()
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
    from plotlift.stages.text import open_engine

    found = find_inputs(inputs, out)
    if not found.inputs:
        raise UsageError(f"no picture, PDF or SVG was found ({count(found.passed_over, 'other file')} passed over)")
    if ocr == "tesseract" and not scheduler:
        open_engine(ocr)  # says how to install it before anything is written
    with (
        _crew(scheduler, jobs, Bounds(timeout, memory)) as crew,
        tqdm(total=len(found.inputs), unit="file", leave=False, disable=None) as bar,
    ):
        summary = run_batch(Batch(found.inputs, out, options, hints, force, assistant), crew, bar.update)
    _print_summary(summary, len(found.inputs), found.passed_over, out)
    raise SystemExit(1 if summary.statuses["failed"] else 0)


def _assistant(model: str | None, limit: int | None, seconds: float, jobs: int | None) -> Assistant | None:
    if model is None:
        if limit is not None:
            raise UsageError("--assist-limit needs --assist MODEL")
        return None
    if not (model.strip() and model.isprintable()):
        raise UsageError("--assist needs the name of a model")
    from plotlift.batch.consult import require_client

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
    click.echo(f"{count(summary.statuses.total(), 'figure')} from {count(files, 'file')}: {statuses}")
    for failure in summary.failures:
        click.echo(f"  failed: {failure}")
    if more := summary.statuses["failed"] - len(summary.failures):
        click.echo(f"  and {more} more in figures.csv")
    for name in summary.unmet:
        click.echo(f"hints: figure: no figure is called {name!r}, so its hints were not used; see figures.csv")
    if summary.assist:
        _print_tally(summary.assist)
    if summary.unchanged:
        click.echo(f"{count(summary.unchanged, 'file')} unchanged since the last run")
    if passed_over:
        click.echo(f"{count(passed_over, 'other file')} passed over")
    if summary.left_out:
        click.echo(f"{count(summary.left_out, 'file')} of earlier runs not given now: kept, but not in the tables")
    click.echo(f"Tables and report.html are in {click.format_filename(out)}")
    if summary.statuses["review"]:
        click.echo(f"To look at the doubtful ones: plotlift review {shlex.quote(click.format_filename(out))}")


def _print_tally(tally: "Tally") -> None:
    tokens = f"{tally.tokens_in + tally.tokens_out} tokens ({tally.tokens_in} in, {tally.tokens_out} out)"
    click.echo(f"assist: {count(tally.sent, 'figure')} sent, {tokens}")
    if tally.kept:
        click.echo(f"  {count(tally.kept, 'figure')} answered in earlier runs")
    if tally.unanswered:
        click.echo(f"  {count(tally.unanswered, 'figure')} without an answer: {tally.problem}")
    if tally.past_limit:
        click.echo(f"  {count(tally.past_limit, 'figure')} not sent, past --assist-limit")
