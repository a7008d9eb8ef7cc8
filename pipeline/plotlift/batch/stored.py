"""Going back to figures that a run has stored."""

import hashlib
import re
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from PIL import Image

from plotlift.assist.reply import Reply, stored_replies
from plotlift.batch.inputs import Input, digest_of_file
from plotlift.batch.job import Reader, read_picture
from plotlift.batch.ledger import Entry, Written, read_entry, write_entry
from plotlift.batch.mending import read_mended
from plotlift.batch.options import Options
from plotlift.batch.urls import path_of
from plotlift.errors import InputError
from plotlift.hints import EDITS_FILE, HintsFile, hints_beside, read_hints, read_shared_hints
from plotlift.model.picture import Picture, Pixels
from plotlift.output.files import figure_files, table_files
from plotlift.output.folder import OutputFolder
from plotlift.output.record import RECORD_FILE, Record, load_record, with_source
from plotlift.output.report import REPORT_FILE, report_page
from plotlift.stages.load import load
from plotlift.stages.load.upright import turned_clockwise


@dataclass(frozen=True, slots=True, eq=False)
class Reopened:
    """All that it takes to read a stored figure again, but for its edits."""

    record: Record
    picture: Picture
    options: Options
    hints: tuple[HintsFile, ...]  # of `--hints`, then those beside the source
    reply: Reply | None = None  # of the second reader

    def read(self, edits: HintsFile, read: Reader = read_picture) -> Record:
        return read_mended(
            self.record,
            self.picture,
            lambda hints: read(self.picture, hints, self.options),
            self.hints,
            edits,
            self.reply,
        )


def reopen(out: Path, figure: str) -> Reopened:
    """Raises `InputError` if the source has changed, or has gone and held more than its pixels."""
    record, entry = load_record(out / figure), _entry_of(out, figure)
    options = entry.options if entry else Options()
    hints = typed_hints(out, record)
    reply = stored_replies(out, [figure], record.assisted_by).get(figure)
    source = path_of(entry.path) if entry else Path(record.source)
    if source_has_changed(out, record):
        raise InputError(f"{record.source} has changed since it was read; run digitize again")
    if (pixels := stored_pixels(out / figure)) is None:
        raise InputError(f"the picture of {figure} is missing; run digitize again")
    if record.from_pixels:
        return Reopened(record, Picture(pixels, page=record.page, label=record.label), options, hints, reply)
    if not source.is_file():
        raise InputError(f"{record.source} is no longer where it was read from; run digitize on it again")
    for item in load(Input(str(source), "").read(), {record.page} if record.page else None, options.pixels):
        if isinstance(item, Picture) and item.label == record.label:
            picture = turned_clockwise(item, record.turned)
            if picture.pixels.shape == pixels.shape:
                return Reopened(record, picture, options, hints, reply)
    raise InputError(f"{record.source} no longer gives this picture; run digitize --force")


def typed_hints(out: Path, record: Record) -> tuple[HintsFile, ...]:
    """Those of `--hints`, then those beside the source."""
    entry = _entry_of(out, record.figure)
    source = path_of(entry.path) if entry else Path(record.source)
    beside = entry.beside if entry and entry.beside is not None else map(read_hints, hints_beside(source))
    return (*read_shared_hints(path_of(entry.hints) if entry and entry.hints else None), *beside)


def stored_pixels(folder: Path) -> Pixels | None:
    try:
        with Image.open(folder / "picture.png") as picture:
            return np.array(picture.convert("RGB"))
    except OSError:
        return None


def source_has_changed(out: Path, record: Record) -> bool:
    """A source that has gone has not changed."""
    entry = _entry_of(out, record.figure)
    return entry is not None and digest_of_file(path_of(entry.path)) not in ("", record.sha256)


def store(folder: OutputFolder, record: Record, pixels: Pixels | None) -> None:
    """Replaces one figure outside a batch. The next batch keeps it if it is mended, and else reads it again."""
    files = figure_files(record, pixels)
    if entry := _entry_of(folder.path, record.figure):
        figures = (Written.of(files, "") if each.figure == record.figure else each for each in entry.figures)
        write_entry(folder, replace(entry, figures=tuple(figures)))
    folder.save(files)


def set_edits_aside(folder: OutputFolder, figure: str, unless: bytes = b"") -> None:
    """Copies `edits.toml` before it is replaced, unless it holds these bytes."""
    path = folder.path / figure / EDITS_FILE
    if path.exists() and (old := path.read_bytes()) != unless:
        folder.replace(f"{figure}/edits-{hashlib.sha256(old).hexdigest()[:8]}.toml", [old])


def write_top_files(folder: OutputFolder, figures: list[str]) -> None:
    folder.join_tables(figures)
    folder.write("", [(REPORT_FILE, report_page(folder.path))])


def rename_source(folder: OutputFolder, figure: str, source: str) -> None:
    record = replace(load_record(folder.path / figure), source=source)
    encoded = with_source((folder.path / figure / RECORD_FILE).read_bytes(), source)
    folder.write(figure, [("figures.csv", [table_files(record)["figures.csv"]]), (RECORD_FILE, [encoded])])


def _entry_of(out: Path, figure: str) -> Entry | None:
    entries = (read_entry(out, figure[: end.start()]) for end in re.finditer(r"[-~]|$", figure))
    return next((entry for entry in entries if entry and any(each.figure == figure for each in entry.figures)), None)
