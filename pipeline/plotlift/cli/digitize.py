"""`plotlift digitize`."""

import os
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from plotlift.batch.options import Assistant, Bounds, Options, parse_pages
from plotlift.cli.arguments import NEEDS_REVIEW, PATH, reading_options
from plotlift.cli.summary import print_skipped, print_summary
from plotlift.errors import UsageError

if TYPE_CHECKING:
    from plotlift.batch.workers import Runner

REQUESTS_AT_ONCE = 4  # more soon meet a hosted model's rate limit


@click.command()
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=PATH)
@click.option("--out", "-o", metavar="DIR", type=PATH, default="outputs", help="Where the tables go.")
@click.option("--jobs", "-j", metavar="N", type=click.IntRange(1), help="Worker processes.  [default: one a core]")
@reading_options
@click.option("--debug", is_flag=True, help="Also write a picture for each stage, and print tracebacks.")
@click.option("--force", is_flag=True, help="Read everything again, mended figures too. Edits stay.")
@click.option(
    "--timeout",
    metavar="SECONDS",
    type=click.FloatRange(0, min_open=True),
    default=Bounds().seconds,
    help="Time for one picture or page, and for one reply under --assist.",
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
    strict: bool,
    timeout: float,
    memory: int,
    scheduler: str | None,
    assist: str | None,
    assist_limit: int | None,
) -> None:
    """Read figures and papers into tidy tables.

    INPUT is a file, or a folder to search. Run again, it does only what is missing or changed.
    """
    if str(out) == "-":
        raise UsageError("digitize writes a folder; to print the table, use `plotlift read FILE`")
    options = Options(ocr, pixels, None if pages is None else parse_pages(pages), debug)
    assistant = _assistant(assist, assist_limit, timeout, jobs)
    from tqdm import tqdm

    from plotlift.batch.inputs import find_inputs
    from plotlift.batch.run import Batch, run_batch
    from plotlift.stages.text import open_engine

    found = find_inputs(inputs, out)
    found.unused_hints = [
        name for name in found.unused_hints if not (hints and Path(name).resolve() == hints.resolve())
    ]
    if not found.inputs:
        print_skipped(found)
        raise UsageError("no picture, PDF or SVG was found")
    if ocr == "tesseract" and not scheduler:
        open_engine(ocr)  # says how to install it before anything is written
    with (
        _runner(scheduler, jobs, Bounds(timeout, memory)) as runner,
        tqdm(total=len(found.inputs), unit="file", leave=False, disable=None) as bar,
    ):
        summary = run_batch(Batch(found.inputs, out, options, hints, force, assistant), runner, bar.update)
    print_summary(summary, found, out)
    if summary.statuses["failed"] or summary.setbacks:
        raise SystemExit(1)
    raise SystemExit(NEEDS_REVIEW if strict and summary.statuses["review"] else 0)


def _assistant(model: str | None, limit: int | None, seconds: float, jobs: int | None) -> Assistant | None:
    if model is None:
        if limit is not None:
            raise UsageError("--assist-limit needs --assist MODEL")
        return None
    if not (model.strip() and model.isprintable()):
        raise UsageError("--assist needs the name of a model")
    from plotlift.batch.second_reader import require_client

    require_client()
    return Assistant(model.strip(), limit, seconds, min(jobs or REQUESTS_AT_ONCE, REQUESTS_AT_ONCE))


def _runner(scheduler: str | None, jobs: int | None, bounds: Bounds) -> AbstractContextManager["Runner"]:
    from plotlift.batch.workers import WorkerSettings, local_runner

    if scheduler is None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return local_runner(jobs or cores or 1, WorkerSettings(bounds))
    try:
        from plotlift.batch.cluster import cluster_runner
    except ModuleNotFoundError as error:
        raise UsageError("--scheduler needs Dask: install plotlift with its extra [cluster]") from error
    return cluster_runner(scheduler, WorkerSettings(bounds))
