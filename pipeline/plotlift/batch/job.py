"""One input, from its bytes to its figures' files. Nothing here touches the disk, so it can run on any machine."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache

import cv2

from plotlift.assist.replay import read_assisted
from plotlift.assist.reply import Reply
from plotlift.batch.names import figure_name, key_of
from plotlift.batch.options import Options
from plotlift.errors import InputError, UsageError
from plotlift.hints import HintsFile, hints_for
from plotlift.hints.gather import digest_of
from plotlift.model.hints import Hints
from plotlift.model.picture import Picture
from plotlift.model.reading import Reading
from plotlift.output.debug import debug_files
from plotlift.output.files import FigureFiles, figure_files
from plotlift.output.record import Record, no_reading
from plotlift.stages.load import load
from plotlift.stages.text import open_engine

OUT_OF_MEMORY = "reading it ran out of memory; see --memory"

log = logging.getLogger(__name__)
_engine = cache(open_engine)
Reader = Callable[[Picture, Hints, Options], Reading]


@dataclass(frozen=True, slots=True)
class Job:
    stem: str
    source: str
    data: bytes = field(repr=False)
    sha256: str
    options: Options
    hints: tuple[HintsFile, ...] = ()
    edits: dict[str, HintsFile | str] = field(default_factory=dict)  # by figure; text says what is wrong with them
    rivals: frozenset[str] = frozenset()  # keys of the other stems that start with this one
    problem: str = ""  # why it cannot be read at all
    replies: dict[str, Reply] = field(default_factory=dict)  # of the second reader, by figure

    def record(self, reading: Reading, label: str = "", page: int | None = None) -> Record:
        figure = figure_name(self.stem, label, self.rivals)
        edits = self.edits.get(figure)
        record = Record(figure=figure, source=self.source, sha256=self.sha256, page=page, label=label, reading=reading)
        return replace(record, edits=digest_of(edits)) if isinstance(edits, HintsFile) else record

    def hints_of(self, label: str) -> Hints:
        figure = figure_name(self.stem, label, self.rivals)
        edits = self.edits.get(figure, HintsFile())
        if isinstance(edits, str):
            raise InputError(edits)
        return hints_for([*self.hints, edits], {label, figure}, self.sha256)


@dataclass(frozen=True, slots=True)
class Outcome:
    figures: list[FigureFiles]
    lasting: bool = True  # False where another try could end otherwise


def read_picture(picture: Picture, hints: Hints, options: Options) -> Reading:
    from plotlift.stages.run import read_figure  # only workers need the stages

    return read_figure(picture, hints, _engine(options.ocr))


def run_job(job: Job, read: Reader = read_picture) -> Outcome:
    figures, lasting = [], True
    for record, picture in read_records(job, read):
        try:
            figures.append(_files(job, record, picture))
        except Exception as error:
            record = replace(record, reading=no_reading("failed", explain(error)))
            figures.append(figure_files(record, None))
        lasting &= all(doubt.text != OUT_OF_MEMORY for doubt in record.reading.doubts)
    return Outcome(figures, lasting)


def lost(job: Job, reason: str, lasting: bool = False) -> Outcome:
    return Outcome([figure_files(job.record(no_reading("failed", reason)), None)], lasting)


def read_records(job: Job, read: Reader = read_picture) -> Iterator[tuple[Record, Picture | None]]:
    """At least one record. What goes wrong with one picture or page costs only its own."""
    labels: Counter[str] = Counter()

    def unique(label: str) -> str:
        labels[key_of(label)] += 1
        return label if labels[key_of(label)] == 1 else f"{label}_{labels[key_of(label)]}"

    for item in _load(job):
        if isinstance(item, InputError):
            label = unique(f"p{item.page}" if item.page else "")
            yield job.record(no_reading("failed", str(item)), label, item.page), None
        else:
            label = unique(item.label)
            record = _read(job, item, label, read)
            yield (
                replace(record, caption=item.caption, from_pixels=not (item.paths or item.words or item.reading)),
                item,
            )
    if not labels:
        where = "the pages chosen hold" if job.options.pages else "the file holds"
        yield job.record(no_reading("not-a-chart", f"{where} no figure")), None


def explain(error: Exception) -> str:
    if isinstance(error, MemoryError) or (isinstance(error, cv2.error) and error.code == cv2.Error.StsNoMem):
        return OUT_OF_MEMORY
    if isinstance(error, InputError):
        return str(error)
    log.debug("unexpected error", exc_info=error)
    return f"a fault in plotlift stopped the reading ({type(error).__name__}: {' '.join(str(error).split())[:200]})"


def _files(job: Job, record: Record, picture: Picture | None) -> FigureFiles:
    figure = figure_files(record, picture.pixels if picture else None)
    if job.options.debug and picture and record.reading.status != "failed":
        from plotlift.stages.run import run_stages

        working = run_stages(picture, job.hints_of(record.label), _engine(job.options.ocr))
        figure.files.update(debug_files(picture.pixels, working.text, working.reading))
    return figure


def _load(job: Job) -> Iterator[Picture | InputError]:
    try:
        if job.problem:
            raise InputError(job.problem)
        yield from load(job.data, job.options.pages, job.options.pixels)
    except Exception as error:
        yield InputError(explain(error))


def _read(job: Job, picture: Picture, label: str, read: Reader) -> Record:
    reply = job.replies.get(figure_name(job.stem, label, job.rivals))
    try:
        reading, model, outcome = read_assisted(
            lambda hints: read(picture, hints, job.options), picture, job.hints_of(label), reply
        )
        return replace(job.record(reading, label, picture.page), assisted_by=model, assist=outcome)
    except UsageError:
        raise
    except Exception as error:
        return job.record(no_reading("failed", explain(error)), label, picture.page)
