"""A whole batch."""

from collections import Counter
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field, replace
from pathlib import Path

from plotlift.assist.reply import stored_replies
from plotlift.batch.consult import Tally, consult
from plotlift.batch.inputs import Input
from plotlift.batch.job import Job, Outcome, lost
from plotlift.batch.ledger import Entry, Written, commit, is_whole, read_entries, read_entry, write_entry
from plotlift.batch.options import Assistant, Options
from plotlift.batch.plan import Plan, change_key
from plotlift.batch.stored import read_shared_hints, rename_source, write_top_files
from plotlift.batch.urls import url_of
from plotlift.batch.workers import Crew
from plotlift.errors import PlotliftError
from plotlift.hints.gather import figures_named
from plotlift.model.reading import Status
from plotlift.model.status import reasons
from plotlift.output.folder import OutputFolder
from plotlift.output.record import load_record

SHOWN_FAILURES = 5
POLL_SECONDS = 1.0  # between looks at whether the crew has grown


@dataclass(frozen=True, slots=True)
class Batch:
    inputs: list[Input]
    out: Path
    options: Options = field(default_factory=Options)
    hints: Path | None = None
    force: bool = False
    assistant: Assistant | None = None


@dataclass(slots=True)
class Summary:
    statuses: Counter[Status] = field(default_factory=Counter)  # of the figures
    failures: list[str] = field(default_factory=list)  # the first few, with their reasons
    unmet: list[str] = field(default_factory=list)  # what hints give as a `figure` that no figure is called
    unchanged: int = 0  # inputs that an earlier run had done
    left_out: int = 0  # inputs of earlier runs that this one was not given
    assist: Tally | None = None


def run_batch(batch: Batch, crew: Crew, advance: Callable[[], object] = lambda: None) -> Summary:
    """`advance` is called once for each input."""
    hints = read_shared_hints(batch.hints)
    try:
        with OutputFolder(batch.out) as folder:
            run = _Run(batch, folder, crew, advance)
            plan = Plan(batch.inputs, batch.out)
            for source, stem in zip(batch.inputs, plan.stems, strict=True):
                run.start(source, plan.job(source, stem, batch.options, hints))
            doubtful = run.consult(batch.assistant, plan.stems) if batch.assistant else set()
            for source, stem in zip(batch.inputs, plan.stems, strict=True):
                if stem in doubtful:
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
        self._unchanged: set[str] = set()

    def start(self, source: Input, job: Job) -> None:
        before = read_entry(self._folder.path, job.stem)
        if before and (assistant := self._batch.assistant):
            figures = (written.figure for written in before.figures)
            job = replace(job, replies=stored_replies(self._folder.path, figures, assistant.model))
        hints = url_of(self._batch.hints) if self._batch.hints else None
        entry = Entry(job.stem, url_of(source.path), job.source, job.sha256, job.options, hints, change_key(job))
        self._hinted |= figures_named(job.hints)
        if before and not self._batch.force and before.key == entry.key and is_whole(self._folder.path, before):
            self._keep(before, replace(entry, figures=before.figures))
        elif job.problem:
            self._commit(entry, lost(job, job.problem, lasting=True))
        else:
            while len(self._flying) >= self._crew.capacity():
                self._collect()
            self._flying[self._crew.submit(job)] = entry

    def consult(self, assistant: Assistant, stems: list[str]) -> set[str]:
        """Asks the second reader about what was left in review. Gives the stems that have new replies."""
        self._drain()
        self._advance = lambda: None
        entries = list(filter(None, (read_entry(self._folder.path, stem) for stem in stems)))
        tally = consult(assistant, self._folder, [written for entry in entries for written in entry.figures])
        self._summary.assist = tally
        return {entry.stem for entry in entries if any(written.figure in tally.renewed for written in entry.figures)}

    def finish(self, stems: list[str]) -> Summary:
        self._drain()
        self._summary.unchanged = len(self._unchanged)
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
        if self._summary.assist is None:
            self._unchanged.add(entry.stem)
        self._advance()

    def _drain(self) -> None:
        while self._flying:
            self._collect()

    def _collect(self) -> None:
        for future in wait(self._flying, POLL_SECONDS, FIRST_COMPLETED).done:
            self._commit(self._flying.pop(future), future.result())

    def _commit(self, entry: Entry, outcome: Outcome) -> None:
        commit(self._folder, entry if outcome.lasting else replace(entry, key=""), outcome.figures)
        self._unchanged.discard(entry.stem)
        self._advance()
