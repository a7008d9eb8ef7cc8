"""`plotlift.digitize` and `plotlift.load`."""

import os
import sys
from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import IO, Any, Literal

from numpy.typing import NDArray
from PIL import Image
from tqdm import tqdm

from plotlift.api.assisted import assistant_for, with_replies
from plotlift.api.crop import Crop
from plotlift.api.figures import Figure, Figures
from plotlift.api.results import Result, read_jobs
from plotlift.api.settings import hints_of, options_of
from plotlift.api.sources import find_sources, jobs_of
from plotlift.batch.job import read_picture
from plotlift.batch.mending import with_edits
from plotlift.batch.stored import reopen
from plotlift.errors import InputError, UsageError
from plotlift.hints import EDITS_FILE, HintsFile, read_hints
from plotlift.model.doubt import Doubt
from plotlift.output.folder import OutputFolder, require_results
from plotlift.output.record import Record, load_record, no_reading

Readable = str | os.PathLike[str] | bytes | IO[bytes] | Image.Image | NDArray[Any]
QUIET_SECONDS = 2.0  # before a progress bar shows


def digitize(
    source: Readable | Iterable[Readable],
    *,
    ocr: Literal["ppocr", "tesseract"] = "ppocr",
    pixels: bool = False,
    pages: str | int | Iterable[int] | None = None,
    crop: str | tuple[float | str, ...] | None = None,
    hints: str | os.PathLike[str] | Mapping[str, Any] | None = None,
    jobs: int = 1,
    progress: bool | None = None,
    assist: str | None = None,
    assist_limit: int | None = None,
) -> Figures:
    """Reads every figure of a file, a folder, bytes, a binary file, a Pillow image, an array, or a list of these.

    The options are those of the command line, and `hints` may be a dict. With one job it works in this process.
    A file that cannot be read gives a figure with status "failed"; a wrong call raises `PlotliftError`.
    """
    options, shared = options_of(ocr, pixels, pages), hints_of(hints)
    read = read_picture if crop is None else Crop.parse(crop).read
    if not isinstance(jobs, Integral) or jobs < 1:
        raise UsageError(f"jobs: expected a whole number from 1, not {jobs!r:.60}")
    assistant = assistant_for(assist, assist_limit)
    sources = find_sources(source)
    files = read_jobs(jobs_of(sources, options, shared), min(jobs, len(sources)), read)
    is_watched = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
    hidden = not (is_watched and len(sources) > 1 if progress is None else progress)
    bar = tqdm(
        files, total=len(sources), unit="file", leave=False, disable=hidden, delay=QUIET_SECONDS * (not progress)
    )
    results = [list(each) for each in bar]
    if assistant:
        results = with_replies(assistant, jobs_of(sources, options, shared), results, read)
    return Figures(Figure(result) for each in results for result in each)


def load(folder: str | os.PathLike[str]) -> Figures:
    """The figures of a folder that `plotlift digitize` wrote to, with their edits. It changes nothing there."""
    if not isinstance(folder, str | os.PathLike):
        raise UsageError(f"expected the path of an output folder, not {type(folder).__name__}")
    out = Path(folder).expanduser().absolute()
    require_results(out)
    return Figures(Figure(_stored(out, name)) for name in OutputFolder(out).names())


def _stored(out: Path, figure: str) -> Result:
    try:
        record = load_record(out / figure)
    except InputError as error:
        return Result(Record(figure=figure, source="", reading=no_reading("failed", str(error))))
    picture = out / figure / "picture.png"
    return Result(_up_to_date(out, record), picture) if picture.is_file() else Result(record)


def _up_to_date(out: Path, record: Record) -> Record:
    """The review page stores a reading with its edits; those typed since are not in it yet."""
    path = out / record.figure / EDITS_FILE
    try:
        edits = read_hints(path) if path.is_file() else HintsFile()
        return with_edits(record, edits) or reopen(out, record.figure).read(edits)
    except (InputError, UsageError) as error:
        reading, doubt = record.reading, Doubt(f"its latest edits were not applied: {error}")
        status = "review" if reading.status == "ok" else reading.status
        return replace(record, reading=replace(reading, status=status, doubts=(*reading.doubts, doubt)))
