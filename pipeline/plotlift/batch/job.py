"""An input or some of its pages, from bytes to its figures' files. Running it uses no disk, so any machine can."""

import logging
from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from hashlib import sha256
from itertools import chain
from pathlib import Path

import cv2
import msgspec

from plotlift.assist.reply import Reply
from plotlift.batch.inputs import Input, as_text
from plotlift.batch.mending import read_mended
from plotlift.batch.names import figure_name, key_of
from plotlift.batch.options import Options
from plotlift.errors import InputError, UsageError
from plotlift.hints import HintsError, HintsFile, hints_beside, hints_for, read_hints
from plotlift.limits import MAX_PAGES
from plotlift.model.hints import Hints
from plotlift.model.picture import Picture
from plotlift.model.reading import Reading
from plotlift.output.debug import debug_files
from plotlift.output.files import FigureFiles, figure_files
from plotlift.output.record import Record, no_reading
from plotlift.stages.load import load
from plotlift.stages.load.upright import turned_clockwise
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
    longer_stems: frozenset[str] = frozenset()  # keys of the other stems that start with this one
    problem: str = ""  # why it cannot be read at all
    replies: dict[str, Reply] = field(default_factory=dict)  # of the second reader, by figure
    kept: dict[str, Record] = field(default_factory=dict)  # mended figures, which are not read again
    earlier: dict[str, Record] = field(default_factory=dict)  # mended figures that are read again
    by_page: bool = False  # of a file with several pages only their number is asked
    part: tuple[int, ...] = ()  # the pages that this job is for, if the file is read in parts

    def record(self, reading: Reading, label: str = "", page: int | None = None) -> Record:
        figure = figure_name(self.stem, label, self.longer_stems)
        return Record(figure=figure, source=self.source, sha256=self.sha256, page=page, label=label, reading=reading)

    def edits_of(self, figure: str) -> HintsFile:
        edits = self.edits.get(figure, HintsFile())
        if isinstance(edits, str):
            raise InputError(edits)
        return edits

    def key_of(self, figure: str) -> str:
        """A digest of what goes into this figure and no other."""
        return sha256(msgspec.json.encode((self.edits.get(figure), self.replies.get(figure)))).hexdigest()[:16]

    def parts(self, pages: Sequence[int], size: int) -> list["Job"]:
        return [replace(self, part=tuple(pages[start : start + size])) for start in range(0, len(pages), size)]

    @property
    def only_page(self) -> int | None:
        return self.part[0] if len(self.part) == 1 else None


@dataclass(frozen=True, slots=True)
class Outcome:
    figures: list[FigureFiles]
    lasting: bool = True  # False where another try could end otherwise
    pages: int = 0  # how many the file has, where it is to be read in parts


class _PageCounter:
    """Stands for a choice of no page, and so learns how many the loader has to offer."""

    count = 0

    def __contains__(self, page: object) -> bool:
        self.count = max(self.count, page) if isinstance(page, int) else self.count
        return False


def make_job(
    source: Input,
    stem: str,
    options: Options,
    hints: tuple[HintsFile, ...],
    edits: dict[str, HintsFile | str] | None = None,
    longer_stems: frozenset[str] = frozenset(),
) -> Job:
    data, digest, problem = b"", "", ""
    try:
        digest = sha256(data := source.read()).hexdigest()
        hints += tuple(read_hints(path) for path in hints_beside(Path(source.source)))
    except (InputError, HintsError) as error:
        problem = as_text(str(error))
    return Job(stem, source.shown, data, digest, options, hints, edits or {}, longer_stems, problem)


def read_picture(picture: Picture, hints: Hints, options: Options) -> Reading:
    from plotlift.stages.run import read_figure  # only workers need the stages

    return read_figure(picture, hints, _engine(options.ocr))


def run_job(job: Job, read: Reader = read_picture) -> Outcome:
    items, figures, lasting = _load(job, job.part or job.options.pages), [], True
    if job.by_page:
        unpaged = _load(job, counter := _PageCounter())
        if (first := next(unpaged, None)) is not None:
            items = chain([first], unpaged)
        elif counter.count > 1 or job.options.pages:
            chosen = sum(job.options.pages is None or page in job.options.pages for page in range(1, counter.count + 1))
            if counter.count and chosen <= MAX_PAGES:
                return Outcome([], pages=counter.count)
            lasting = False  # the loader refuses so many, but `--pages` may choose fewer
    for record, picture in _records(job, items, read):
        try:
            figures.append(_files(job, record, picture))
        except Exception as error:
            record = replace(record, reading=no_reading("failed", explain(error)))
            figures.append(figure_files(record, None))
        lasting &= all(doubt.text != OUT_OF_MEMORY for doubt in record.reading.doubts)
    return Outcome(figures, lasting)


def lost(job: Job, reason: str) -> Outcome:
    page = job.only_page
    return Outcome(
        [figure_files(job.record(no_reading("failed", reason), f"p{page}" if page else "", page), None)], False
    )


def no_figure(job: Job) -> Record:
    where = "the pages chosen hold" if job.options.pages else "the file holds"
    return job.record(no_reading("not-a-chart", f"{where} no figure"))


def read_records(job: Job, read: Reader = read_picture) -> Iterator[tuple[Record, Picture | None]]:
    """At least one record. What goes wrong with one picture or page costs only its own."""
    return _records(job, _load(job, job.options.pages), read)


def _records(job: Job, items: Iterator[Picture | InputError], read: Reader) -> Iterator[tuple[Record, Picture | None]]:
    labels: Counter[str] = Counter()

    def unique(label: str) -> str:
        labels[key_of(label)] += 1
        return label if labels[key_of(label)] == 1 else f"{label}_{labels[key_of(label)]}"

    for item in items:
        if isinstance(item, InputError):
            label = unique(f"p{item.page}" if item.page else "")
            yield job.record(no_reading("failed", str(item)), label, item.page), None
        else:
            yield _read_upright(job, item, unique(item.label), read)
    if not (labels or job.part):
        yield no_figure(job), None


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

        hints = hints_for([*job.hints, job.edits_of(record.figure)], {record.label, record.figure}, job.sha256)
        working = run_stages(picture, hints, _engine(job.options.ocr))
        figure.files.update(debug_files(picture.pixels, working.text, working.reading))
    return figure


def _load(job: Job, pages: Container[int] | None) -> Iterator[Picture | InputError]:
    try:
        if job.problem:
            raise InputError(job.problem)
        from plotlift.stages.scans import split_scans  # only workers need the stages

        yield from split_scans(load(job.data, pages, job.options.pixels), _engine(job.options.ocr))
    except Exception as error:
        yield InputError(explain(error), job.only_page)


def _read_upright(job: Job, picture: Picture, label: str, read: Reader) -> tuple[Record, Picture]:
    """A chart that lies on its side is turned and read again. A mended one stays the way up that it was mended."""
    name = figure_name(job.stem, label, job.longer_stems)
    if mended := job.kept.get(name) or job.earlier.get(name):
        picture = turned_clockwise(picture, mended.turned)
    record = _read(job, picture, label, read)
    if record.reading.sideways and not mended:
        upright = turned_clockwise(picture, record.reading.sideways)
        again = _read(job, upright, label, read)
        if again.reading.plots and not again.reading.sideways:
            return again, upright
    return record, picture


def _read(job: Job, picture: Picture, label: str, read: Reader) -> Record:
    blank = job.record(no_reading("failed", ""), label, picture.page)
    from_pixels = not (picture.paths or picture.words or picture.reading)
    blank = replace(blank, caption=picture.caption, from_pixels=from_pixels, turned=picture.turned)
    name = blank.figure
    try:
        return job.kept.get(name) or read_mended(
            blank,
            picture,
            lambda hints: read(picture, hints, job.options),
            job.hints,
            job.edits_of(name),
            job.replies.get(name),
            job.earlier.get(name),
        )
    except UsageError:
        raise
    except Exception as error:
        return replace(blank, reading=no_reading("failed", explain(error)))
