"""A whole batch."""

from collections import Counter
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field, replace
from pathlib import Path

from plotlift.batch.inputs import Input
from plotlift.batch.job import Job, Outcome, lost
from plotlift.batch.ledger import Entry, Written, commit, is_whole, read_entries, read_entry, write_entry
from plotlift.batch.options import Options
from plotlift.batch.plan import Plan, change_key
from plotlift.batch.stored import read_shared_hints, rename_source, write_top_files
from plotlift.batch.urls import url_of
from plotlift.batch.workers import Crew
from plotlift.errors import PlotliftError
from plotlift.hints.gather import figures_named
from plotlift.model.reading import Status
from plotlift.values.status import reasons
from plotlift.write.folder import OutputFolder
from plotlift.write.record import load_record

SHOWN_FAILURES = 5
POLL_SECONDS = 1.0  # between looks at whether the crew has grown


@dataclass(frozen=True, slots=True)
class Batch:
    inputs: list[Input]
    out: Path
    options: Options = field(default_factory=Options)
    hints: Path | None = None
    force: bool = False


@dataclass(slots=True)
class Summary:
    statuses: Counter[Status] = field(default_factory=Counter)  # of the figures
    failures: list[str] = field(default_factory=list)  # the first few, with their reasons
    unmet: list[str] = field(default_factory=list)  # what hints give as a `figure` that no figure is called
    unchanged: int = 0  # inputs that an earlier run had done
    left_out: int = 0  # inputs of earlier runs that this one was not given


def run_batch(batch: Batch, crew: Crew, advance: Callable[[], object] = lambda: None) -> Summary:
    """`advance` is called once for each input."""
    hints = read_shared_hints(batch.hints)
    try:
        with OutputFolder(batch.out) as folder:
            run = _Run(batch, folder, crew, advance)
            plan = Plan(batch.inputs, batch.out)
            for source, stem in zip(batch.inputs, plan.stems, strict=True):
                run.start(source, plan.job(source, stem, batch.options, hints))
            return run.finish(plan.stems)
    except OSError as error:
        raise PlotliftError(f"cannot write to {batch.out}: {error.strerror or error}; run again to go on") from error


class _Run:
    def __init__(self, batch: Batch, folder: OutputFolder, crew: Crew, advance: Callable[[], object]) -> None:
        self._batch, self._folder, self._crew, self._advance = batch, folder, crew, advance
        self._flying: dict[Future[Outcome], Entry] = {}
        self._summary = Summary()
        self._hinted: set[str] = set()

    def start(self, source: Input, job: Job) -> None:
        hints = url_of(self._batch.hints) if self._batch.hints else None
        entry = Entry(job.stem, url_of(source.path), job.source, job.sha256, job.options, hints, change_key(job))
        self._hinted |= figures_named(job.hints)
        before = None if self._batch.force else read_entry(self._folder.path, job.stem)
        if before and before.key == entry.key and is_whole(self._folder.path, before):
            self._keep(before, replace(entry, figures=before.figures))
        elif job.problem:
            self._commit(entry, lost(job, job.problem, lasting=True))
        else:
            while len(self._flying) >= self._crew.capacity():
                self._collect()
            self._flying[self._crew.submit(job)] = entry

    def finish(self, stems: list[str]) -> Summary:
        while self._flying:
            self._collect()
        figures = []
        for entry in filter(None, (read_entry(self._folder.path, stem) for stem in stems)):
            for written in entry.figures:
                figures.append(written.figure)
                self._count(written)
                self._hinted -= {written.figure, written.figure[len(entry.stem) + 1 :]}
        self._summary.unmet = sorted(self._hinted)
        write_top_files(self._folder, figures)
        self._summary.left_out = sum(1 for _ in read_entries(self._folder.path)) - len(stems)
        return self._summary

    def _count(self, written: Written) -> None:
        self._summary.statuses[written.status] += 1
        if written.status == "failed" and len(self._summary.failures) < SHOWN_FAILURES:
            record = load_record(self._folder.path / written.figure)
            self._summary.failures.append(f"{record.figure}: {'; '.join(reasons(record.reading))}")

    def _keep(self, before: Entry, entry: Entry) -> None:
        """The input is as it was, though it may have moved."""
        if entry.source != before.source:
            entry = rename_source(self._folder, entry)
        if entry != before:
            write_entry(self._folder, entry)
        self._summary.unchanged += 1
        self._advance()

    def _collect(self) -> None:
        for future in wait(self._flying, POLL_SECONDS, FIRST_COMPLETED).done:
            self._commit(self._flying.pop(future), future.result())

    def _commit(self, entry: Entry, outcome: Outcome) -> None:
        commit(self._folder, entry if outcome.lasting else replace(entry, key=""), outcome.figures)
        self._advance()
