"""The figures that an agent has read, and its corrections to them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from plotlift.api.crop import Crop
from plotlift.api.results import Result
from plotlift.batch.job import Job, Reader, make_job, read_picture, read_records
from plotlift.batch.mending import read_mended
from plotlift.batch.names import candidates
from plotlift.batch.options import Options, Pages
from plotlift.errors import InputError, UsageError
from plotlift.hints import HintsFile
from plotlift.mcp.checks import refuse_unchecked, with_scales_checked
from plotlift.mcp.folders import Folders
from plotlift.model.picture import Picture
from plotlift.output.record import Record
from plotlift.stages.load.upright import turned_clockwise


@dataclass(slots=True)
class Opened:
    """No pixels are kept, so that a long session stays small: loading a picture again is quick."""

    path: str
    stem: str
    options: Options
    read: Reader
    first: Record  # without the agent's hints
    now: Record


class Session:
    def __init__(self, folders: Folders) -> None:
        self.folders = folders
        self._paths: dict[str, str] = {}  # by stem
        self._figures: dict[str, Opened] = {}

    def read(self, name: str, options: Options, crop: Crop | None) -> Iterator[Result]:
        source = self.folders.input(name)
        stem = next(s for s in candidates(source.below) if self._paths.setdefault(s, source.path) == source.path)
        read = crop.read if crop else read_picture
        for record, _ in read_records(make_job(source, stem, options, ()), read):
            while (known := self._figures.get(record.figure)) and known.stem != stem:
                record = replace(record, figure=record.figure + "~")  # paper-p2.png, and page 2 of paper.tif
            self._figures[record.figure] = Opened(source.source, stem, options, read, record, record)
            yield Result(record)

    def result(self, figure: str) -> Result:
        return Result(self._opened(figure).now)

    def with_picture(self, figure: str) -> Result:
        opened = self._opened(figure)
        return Result(opened.now, self._load(opened)[1].pixels)

    def correct(self, figure: str, hints: HintsFile) -> Result:
        """The hints take the place of those given before."""
        refuse_unchecked(hints)
        opened = self._opened(figure)
        job, picture = self._load(opened)
        record = read_mended(
            opened.first,
            picture,
            lambda own: opened.read(picture, own, opened.options),
            (*job.hints, hints),
            HintsFile(),
        )
        opened.now = replace(record, reading=with_scales_checked(record.reading, opened.first.reading, hints))
        return Result(opened.now)

    def _opened(self, figure: str) -> Opened:
        if figure not in self._figures:
            latest = ", ".join(list(self._figures)[-10:]) or "none"
            raise UsageError(f"no figure is called {figure!r}; read_file gives the names (the latest: {latest})")
        return self._figures[figure]

    def _load(self, opened: Opened) -> tuple[Job, Picture]:
        first = opened.first
        options = replace(opened.options, pages=Pages(((first.page, first.page),))) if first.page else opened.options
        job = make_job(self.folders.input(opened.path), opened.stem, options, ())
        if job.problem or job.sha256 != first.sha256:
            raise InputError(job.problem or f"{first.source} has changed since it was read; read it again")
        for record, picture in read_records(replace(job, hints=()), lambda *_: first.reading):
            if picture and record.label == first.label:
                return job, turned_clockwise(picture, first.turned)
        raise InputError(f"{first.figure} has no picture")
