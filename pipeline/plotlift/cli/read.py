"""`plotlift read`, which is also what `plotlift FILE` does."""

import atexit
import errno
import gc
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

from plotlift.cli.arguments import NEEDS_REVIEW, PATH, reading_options
from plotlift.cli.messages import encodable, tell
from plotlift.errors import PlotliftError, UsageError

if TYPE_CHECKING:
    from plotlift.api.results import Result
    from plotlift.api.sources import Source

PIPE_CLOSED = 141  # the shell's exit status for SIGPIPE
YOUNG_OBJECTS = 100_000  # between garbage collections; at the usual 700 they take a tenth of the imports' time
OVERLAY_SUFFIXES = ".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff"


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1, type=click.Path(readable=False, allow_dash=True))
@click.option("--clipboard", is_flag=True, help="Read the picture on the clipboard.")
@click.option(
    "--format",
    "-f",
    "form",
    type=click.Choice(["csv", "tsv", "json", "markdown"], case_sensitive=False),
    help="[default: a short table in a terminal, else csv]",
)
@click.option("--crop", metavar="LEFT,TOP,RIGHT,BOTTOM", help="Read only this part: in pixels, or as in 0,0,50%,100%.")
@click.option("--overlay", metavar="FILE", type=PATH, help="Save the reading, drawn over the picture.")
@reading_options
@click.option("--jobs", "-j", metavar="N", type=click.IntRange(1), default=1, help="Files to read at once.")
@click.option("--out", "-o", hidden=True)
def read(
    files: tuple[str, ...],
    clipboard: bool,
    form: str | None,
    strict: bool,
    crop: str | None,
    overlay: Path | None,
    pages: str | None,
    pixels: bool,
    hints: Path | None,
    ocr: str,
    jobs: int,
    out: str | None,
) -> None:
    """Print the table of a chart; `plotlift FILE` does the same.

    FILE is a picture, a PDF, an SVG or a folder, or - for standard input. Doubts go to standard error.
    """
    if out not in (None, "-"):
        raise UsageError("this prints the table: add `> FILE` to keep it, or use `plotlift digitize` for a folder")
    if not (files or clipboard):
        raise UsageError("nothing to read: give a FILE, - for standard input, or --clipboard")
    gc.set_threshold(YOUNG_OBJECTS)
    atexit.register(gc.freeze)  # collecting the libraries' objects would only delay the exit
    from plotlift.api.crop import Crop
    from plotlift.api.results import read_jobs
    from plotlift.api.settings import hints_of, options_of
    from plotlift.api.sources import jobs_of
    from plotlift.batch.job import read_picture
    from plotlift.cli.formats import FORMATS, as_csv, as_short_tables
    from plotlift.hints.gather import figures_named

    options, shared = options_of(ocr, pixels, pages), hints_of(hints)
    reader = read_picture if crop is None else Crop.parse(crop).read
    sources = _sources(files, clipboard)
    statuses: set[str] = set()
    unmet = figures_named(shared)
    with closing(read_jobs(jobs_of(sources, options, shared), min(jobs, len(sources)), reader)) as each_file:
        results = _with_doubts_told(chain.from_iterable(each_file), statuses, unmet)
        if overlay:
            results = _with_overlays_saved(results, overlay, sources)
        _print((FORMATS[form] if form else as_short_tables if sys.stdout.isatty() else as_csv)(results))
    for name in sorted(unmet):
        tell(f"hints: figure: no figure is called {name!r}, so its hints were not used")
    raise SystemExit(1 if "failed" in statuses else NEEDS_REVIEW if strict and "review" in statuses else 0)


def _sources(files: tuple[str, ...], clipboard: bool) -> list["Source"]:
    from plotlift.api.sources import find_sources

    given = [_standard_input() if name == "-" else name for name in dict.fromkeys(files)]
    if sources := find_sources([*given, *([_clipboard()] if clipboard else [])]):
        return sources
    raise UsageError("no picture, PDF or SVG was found")


def _standard_input() -> object:
    from plotlift.api.sources import InMemory, read_stream

    if sys.stdin is None or sys.stdin.isatty():
        raise UsageError("- reads a file from standard input, as in `cat chart.png | plotlift -`")
    return InMemory(read_stream(sys.stdin.buffer), "-", "stdin")


def _clipboard() -> object:
    """A picture, or on Windows the paths of files that were copied."""
    from PIL import Image, ImageGrab

    from plotlift.api.sources import InMemory

    try:
        content = ImageGrab.grabclipboard()
    except NotImplementedError as error:
        raise UsageError("--clipboard needs wl-paste (the package wl-clipboard) on Wayland, or xclip on X11") from error
    except Image.UnidentifiedImageError:
        content = None
    except (OSError, Image.DecompressionBombError) as error:
        raise PlotliftError(f"the clipboard cannot be read: {error}") from error
    if not content:
        raise PlotliftError("the clipboard holds no picture")
    return content if isinstance(content, list) else InMemory(content, "clipboard", "clipboard")


def _with_doubts_told(results: Iterable["Result"], statuses: set[str], unmet: set[str]) -> Iterator["Result"]:
    from plotlift.model.status import reasons

    for result in results:
        record, status = result.record, result.record.reading.status
        statuses.add(status)
        unmet -= {record.figure, record.label}
        for reason in reasons(record.reading):
            tell(f"{record.figure}: {status}: {reason}")
        yield result


def _with_overlays_saved(results: Iterator["Result"], path: Path, sources: list["Source"]) -> Iterator["Result"]:
    """All are saved before any is printed, since the output's reader may leave early."""
    from PIL import Image

    from plotlift.api.results import Result
    from plotlift.batch.inputs import Input

    if path.suffix.lower() not in OVERLAY_SUFFIXES or not path.parent.is_dir():
        raise UsageError(f"--overlay needs a name such as proof.png or proof.jpg in a folder that exists, not {path}")
    inputs = [each.source for each in sources if isinstance(each, Input)]
    first, kept = list(islice(results, 2)), []
    for result in chain(first, results):
        kept.append(Result(result.record))
        if (overlay := result.overlay()) is None:
            continue
        target = path.with_stem(f"{path.stem}-{result.record.figure}") if len(first) > 1 else path
        if target.exists() and any(Path(name).exists() and target.samefile(name) for name in inputs):
            raise UsageError(f"--overlay would overwrite {target}, which is being read")
        try:
            Image.fromarray(overlay).save(target)
        except (OSError, ValueError) as error:
            raise PlotliftError(f"cannot write {target}: {getattr(error, 'strerror', None) or error}") from error
        if target != path:
            tell(f"wrote {target}")
    return iter(kept)


def _print(chunks: Iterable[str]) -> None:
    """A pipe or a file gets UTF-8 with bare line feeds on every system; a terminal gets what it can show."""
    for chunk in chunks:
        try:
            click.echo(encodable(chunk) if sys.stdout.isatty() else chunk.encode(), nl=False)
        except OSError as error:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python flushes again as it exits
            if error.errno in (errno.EPIPE, errno.EINVAL):  # Windows gives the second for a closed pipe
                raise SystemExit(PIPE_CLOSED) from None
            raise PlotliftError(f"cannot write the table: {error.strerror}") from error
