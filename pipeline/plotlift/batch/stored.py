"""Going back to figures that a run has stored."""

import hashlib
import re
from dataclasses import dataclass, replace
from pathlib import Path

from plotlift.assist.replay import read_assisted
from plotlift.assist.reply import Reply, stored_replies
from plotlift.batch.inputs import Input
from plotlift.batch.job import Reader, read_picture
from plotlift.batch.ledger import Entry, read_entry, write_entry
from plotlift.batch.options import Options
from plotlift.batch.plan import make_job
from plotlift.batch.urls import path_of
from plotlift.errors import InputError, UsageError
from plotlift.hints import HintsError, HintsFile, hints_for, read_hints
from plotlift.hints.gather import digest_of
from plotlift.model.picture import Picture, Pixels
from plotlift.output.files import figure_files
from plotlift.output.folder import OutputFolder
from plotlift.output.record import RECORD_FILE, Record, load_record, with_source
from plotlift.output.report import REPORT_FILE, report_page
from plotlift.stages.load import load


@dataclass(frozen=True, slots=True, eq=False)
class Reopened:
    """All that it takes to read a stored figure again, but for its edits."""

    record: Record
    picture: Picture
    options: Options
    hints: tuple[HintsFile, ...]  # of `--hints`, then those beside the source
    reply: Reply | None = None  # of the second reader

    def read(self, edits: HintsFile, read: Reader = read_picture) -> Record:
        hints = hints_for([*self.hints, edits], {self.picture.label, self.record.figure}, self.record.sha256)
        reading, model, outcome = read_assisted(
            lambda hints: read(self.picture, hints, self.options), self.picture, hints, self.reply
        )
        return replace(self.record, reading=reading, edits=digest_of(edits), assisted_by=model, assist=outcome)


def reopen(out: Path, figure: str) -> Reopened:
    """Raises `InputError` if the source has changed, or has gone and held more than its pixels."""
    record, entry = load_record(out / figure), _entry_of(out, figure)
    options = entry.options if entry else Options()
    hints = read_shared_hints(path_of(entry.hints) if entry and entry.hints else None)
    reply = stored_replies(out, [figure], record.assisted_by).get(figure)
    source = path_of(entry.path) if entry else Path(record.source)
    if source.is_file():
        job = make_job(Input(str(source), source.name), figure, options, hints)
        if job.problem or job.sha256 != record.sha256:
            raise InputError(job.problem or f"{record.source} has changed since it was read; run digitize again")
        data, hints = job.data, job.hints
    elif not record.from_pixels:
        raise InputError(f"{record.source} is no longer where it was read from; run digitize on it again")
    if record.from_pixels:
        (stored,) = load(Input(str(out / figure / "picture.png"), "").read())
        assert isinstance(stored, Picture)
        return Reopened(record, replace(stored, page=record.page, label=record.label), options, hints, reply)
    for item in load(data, {record.page} if record.page else None, options.pixels):
        if isinstance(item, Picture) and item.label == record.label:
            return Reopened(record, item, options, hints, reply)
    raise InputError(f"{record.source} no longer gives this figure; run digitize again")


def source_has_changed(out: Path, record: Record) -> bool:
    """A source that has gone has not changed."""
    entry = _entry_of(out, record.figure)
    if entry is None or not path_of(entry.path).is_file():
        return False
    with path_of(entry.path).open("rb") as source:
        return hashlib.file_digest(source, "sha256").hexdigest() != record.sha256


def store(folder: OutputFolder, record: Record, pixels: Pixels | None) -> None:
    """Replaces one figure outside a batch. The next batch reads its input again, with the edits as they are then."""
    if entry := _entry_of(folder.path, record.figure):
        write_entry(folder, replace(entry, key=""))
    folder.save(figure_files(record, pixels))


def write_top_files(folder: OutputFolder, figures: list[str]) -> None:
    folder.join_tables(figures)
    folder.replace(REPORT_FILE, report_page(folder.path))


def rename_source(folder: OutputFolder, entry: Entry) -> Entry:
    """Puts the entry's source into its figures, without reading them again."""
    figures = []
    for written in entry.figures:
        stored = folder.path / written.figure
        changed = {
            "figures.csv": figure_files(replace(load_record(stored), source=entry.source), None).files["figures.csv"],
            RECORD_FILE: with_source((stored / RECORD_FILE).read_bytes(), entry.source),
        }
        for name, content in changed.items():
            folder.replace(f"{written.figure}/{name}", [content])
        figures.append(replace(written, sizes=written.sizes | {name: len(data) for name, data in changed.items()}))
    return replace(entry, figures=tuple(figures))


def read_shared_hints(path: Path | None) -> tuple[HintsFile, ...]:
    """A mistake in the hints for every figure is a wrong call, not a failed input."""
    try:
        return (read_hints(path),) if path else ()
    except HintsError as error:
        raise UsageError(str(error)) from error


def _entry_of(out: Path, figure: str) -> Entry | None:
    entries = (read_entry(out, figure[: end.start()]) for end in re.finditer(r"[-~]|$", figure))
    return next((entry for entry in entries if entry and any(each.figure == figure for each in entry.figures)), None)
