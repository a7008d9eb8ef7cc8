"""A whole batch."""

from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field, replace
from pathlib import Path

from plotlift.assist.reply import stored_replies
from plotlift.batch.inputs import Input
from plotlift.batch.job import Job, Outcome, lost
from plotlift.batch.ledger import WHOLE, Written, read_entries, read_entry
from plotlift.batch.options import Assistant, Options
from plotlift.batch.plan import Plan, plan_batch
from plotlift.batch.results import Results
from plotlift.batch.second_reader import AssistCounts, ask_second_reader
from plotlift.batch.stored import write_top_files
from plotlift.batch.workers import Runner
from plotlift.errors import PlotliftError
from plotlift.hints import HintsFile, read_shared_hints
from plotlift.hints.gather import figures_named
from plotlift.model.reading import Status
from plotlift.model.status import reasons
from plotlift.output.folder import OutputFolder
from plotlift.output.record import load_record

SHOWN_FAILURES = 5
POLL_SECONDS = 1.0  # between looks at whether there are more workers
BYTES_A_PAGE = 4_000_000  # each job carries the whole file, so a larger file gets more pages a job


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
    setbacks: list[str] = field(default_factory=list)  # failures that left an earlier result in the tables
    notes: list[str] = field(default_factory=list)  # what was kept as a copy, and where
    unmet: list[str] = field(default_factory=list)  # what hints give as a `figure` that no figure is called
    unchanged: int = 0  # inputs that an earlier run had done
    mended: int = 0  # figures that were not read again, since a person has mended them
    left_out: int = 0  # inputs of earlier runs that this one was not given
    assist: AssistCounts | None = None


def run_batch(batch: Batch, runner: Runner, advance: Callable[[], object] = lambda: None) -> Summary:
    """`advance` is called once for each input."""
    hints = read_shared_hints(batch.hints)
    try:
        with OutputFolder(batch.out) as folder:
            plan = plan_batch(batch.inputs, folder)
            run = _Run(batch, folder, plan, hints, runner)
            run.read(set(plan.stems), batch.force, advance)
            if batch.assistant:
                run.read(run.ask(batch.assistant), False, lambda: None)
            return run.finish()
    except OSError as error:
        raise PlotliftError(f"cannot write to {batch.out}: {error.strerror or error}; run again to go on") from error


class _Run:
    def __init__(
        self, batch: Batch, folder: OutputFolder, plan: Plan, hints: tuple[HintsFile, ...], runner: Runner
    ) -> None:
        self._batch, self._folder, self._plan, self._hints, self._runner = batch, folder, plan, hints, runner
        self._waiting: deque[tuple[Results, Job]] = deque()
        self._running: dict[Future[Outcome], tuple[Results, Job]] = {}
        self._open: Counter[str] = Counter()  # jobs not yet back, by stem
        self._summary = Summary()
        self._hinted: set[str] = set()
        self._changed: set[str] = set()  # stems
        self._mended: set[str] = set()  # figures

    def read(self, stems: set[str], force: bool, advance: Callable[[], object]) -> None:
        self._advance = advance
        for source, stem in zip(self._batch.inputs, self._plan.stems, strict=True):
            if stem in stems:
                self._start(source, stem, force)
                self._submit_waiting()
        while self._running:
            self._collect()
            self._submit_waiting()

    def ask(self, assistant: Assistant) -> set[str]:
        """Asks the second reader about what was left in review. Gives the stems that have new replies."""
        entries = list(filter(None, (read_entry(self._folder.path, stem) for stem in self._plan.stems)))
        counts = ask_second_reader(assistant, self._folder, [each for entry in entries for each in entry.figures])
        self._summary.assist = counts
        return {entry.stem for entry in entries if any(written.figure in counts.renewed for written in entry.figures)}

    def finish(self) -> Summary:
        out, stems, summary, figures = self._folder.path, self._plan.stems, self._summary, []
        for entry in filter(None, (read_entry(out, stem) for stem in stems)):
            for written in entry.figures:
                figures.append(written.figure)
                self._count(written)
                self._hinted -= {written.figure, written.figure[len(entry.stem) + 1 :]}
        write_top_files(self._folder, figures)
        summary.unchanged, summary.mended = len(stems) - len(self._changed), len(self._mended)
        summary.unmet, summary.notes = sorted(self._hinted), self._folder.notes
        summary.setbacks = sorted(set(summary.setbacks))
        summary.left_out = sum(1 for entry in read_entries(out) if entry.path) - len(stems)
        return summary

    def _start(self, source: Input, stem: str, force: bool) -> None:
        job, entry = self._plan.job(source, stem, self._batch.options, self._hints, self._batch.hints)
        if (assistant := self._batch.assistant) and (before := read_entry(self._folder.path, stem)):
            figures = (written.figure for written in before.figures)
            job = replace(job, replies=stored_replies(self._folder.path, figures, assistant.model))
        results = Results(self._folder, job, entry, force)
        self._hinted |= figures_named(job.hints)
        self._mended |= set(results.job.kept if self._summary.assist is None else ())
        if job.problem or results.unread():
            self._changed.add(stem)
        if job.problem:
            results.commit((), lost(job, job.problem))
        elif results.unread():
            self._queue(results, [replace(results.job, by_page=True)])
        self._close_if_done(results)

    def _queue(self, results: Results, jobs: list[Job]) -> None:
        self._waiting += [(results, job) for job in jobs]
        self._open[results.job.stem] += len(jobs)

    def _submit_waiting(self) -> None:
        while self._waiting:
            while len(self._running) >= self._runner.capacity():
                self._collect()
            results, job = self._waiting.popleft()
            self._running[self._runner.submit(job)] = results, job

    def _collect(self) -> None:
        for future in wait(self._running, POLL_SECONDS, FIRST_COMPLETED).done:
            (results, job), outcome = self._running.pop(future), future.result()
            if outcome.pages:
                results.set_pages(outcome.pages)
                self._queue(results, results.job.parts(results.unread(), 1 + len(job.data) // BYTES_A_PAGE))
            elif len(job.part) > 1 and any(figure.page == WHOLE for figure in outcome.figures):
                self._queue(results, results.job.parts(job.part, 1))  # they failed as one; each page gets its own time
            else:
                results.commit(job.part, outcome)
            self._open[job.stem] -= 1
            self._close_if_done(results)

    def _close_if_done(self, results: Results) -> None:
        if not self._open[results.job.stem]:
            results.finish()
            self._summary.setbacks += results.setbacks
            self._advance()

    def _count(self, written: Written) -> None:
        self._summary.statuses[written.status] += 1
        if written.status == "failed" and len(self._summary.failures) < SHOWN_FAILURES:
            record = load_record(self._folder.path / written.figure)
            self._summary.failures.append(f"{record.figure}: {'; '.join(reasons(record.reading))}")
