"""Running jobs for their results in memory."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from pathlib import Path

import msgspec
import numpy as np
from PIL import Image

from plotlift.batch.job import Job, Outcome, Reader, read_picture, read_records
from plotlift.batch.options import Bounds
from plotlift.errors import InputError
from plotlift.model.picture import Pixels
from plotlift.output.overlay import draw_overlay
from plotlift.output.record import RECORD_FILE, Record
from plotlift.output.tables import COLUMNS, Cell, Tables, tables_of

AHEAD = 4  # files a worker that may be read before their turn, so that one slow file stalls no other worker


@dataclass(frozen=True, eq=False)
class Result:
    record: Record
    picture: Pixels | bytes | Path | None = None  # a PNG is decoded only when it is wanted

    @cached_property
    def tables(self) -> Tables:
        return tables_of(self.record)

    def rows(self, table: str) -> list[dict[str, Cell]]:
        return [dict(zip(COLUMNS[table], row, strict=True)) for row in self.tables[table]]

    def pixels(self) -> Pixels | None:
        if not isinstance(self.picture, bytes | Path):
            return self.picture
        try:
            with Image.open(BytesIO(self.picture) if isinstance(self.picture, bytes) else self.picture) as image:
                return np.asarray(image.convert("RGB"))
        except OSError as error:
            raise InputError(f"the picture of {self.record.figure} cannot be read: {error}") from error

    def overlay(self) -> Pixels | None:
        return None if (pixels := self.pixels()) is None else draw_overlay(pixels, self.record.reading)


def read_job(job: Job, read: Reader = read_picture) -> Iterator[Result]:
    """In this process, a figure at a time."""
    return (Result(record, picture.pixels if picture else None) for record, picture in read_records(job, read))


def read_jobs(
    jobs: Iterable[Job], workers: int, read: Reader = read_picture
) -> Generator[Iterable[Result], None, None]:
    """Each job's results, in the jobs' order. With one worker, this process is that worker."""
    if workers <= 1:
        yield from (read_job(job, read) for job in jobs)
        return
    from plotlift.batch.workers import WorkerSettings, local_runner

    with local_runner(workers, WorkerSettings(Bounds(), read)) as runner:
        flying: deque[Future[Outcome]] = deque()
        for job in jobs:
            flying.append(runner.submit(job))
            if len(flying) > AHEAD * workers:
                yield _unpacked(flying.popleft().result())
        while flying:
            yield _unpacked(flying.popleft().result())


def _unpacked(outcome: Outcome) -> list[Result]:
    return [
        Result(
            msgspec.json.decode(figure.files[RECORD_FILE], type=Record, strict=False), figure.files.get("picture.png")
        )
        for figure in outcome.figures
    ]
