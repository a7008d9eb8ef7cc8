"""What the output folder remembers of each input, so that a rerun does only what is missing or changed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from plotlift.batch.options import Options
from plotlift.model.reading import Status
from plotlift.output.files import FigureFiles
from plotlift.output.folder import STATE, OutputFolder

FORMAT = 1
LEDGER = f"{STATE}/inputs"


@dataclass(frozen=True, slots=True)
class Written:
    figure: str
    status: Status
    sizes: dict[str, int]  # of its files, by name

    @staticmethod
    def of(figure: FigureFiles) -> "Written":
        return Written(figure.figure, figure.status, {name: len(content) for name, content in figure.files.items()})


@dataclass(frozen=True, slots=True)
class Entry:
    stem: str
    path: str  # of the input, as a file URL, which can hold any name
    source: str  # as the tables show it
    sha256: str
    options: Options
    hints: str | None  # of `--hints`, as a file URL
    key: str = ""  # a digest of all that went into the figures; empty where they must be made again
    figures: tuple[Written, ...] = ()
    format: int = FORMAT


def read_entry(out: Path, stem: str) -> Entry | None:
    """A damaged entry is none: its figures are made again."""
    try:
        entry = msgspec.json.decode((out / LEDGER / f"{stem}.json").read_bytes(), type=Entry)
    except (OSError, msgspec.DecodeError):
        return None
    return entry if entry.format == FORMAT else None


def read_entries(out: Path) -> Iterator[Entry]:
    return filter(None, (read_entry(out, path.stem) for path in (out / LEDGER).glob("*.json")))


def write_entry(folder: OutputFolder, entry: Entry) -> None:
    folder.replace(f"{LEDGER}/{entry.stem}.json", [msgspec.json.encode(entry)])


def is_whole(out: Path, entry: Entry) -> bool:
    try:
        return all(
            (out / written.figure / name).stat().st_size == size
            for written in entry.figures
            for name, size in written.sizes.items()
        )
    except OSError:
        return False


def commit(folder: OutputFolder, entry: Entry, figures: list[FigureFiles]) -> Entry:
    """Claims the folders first and sets the key last, so that a run stopped in between is made good by the next."""
    before = read_entry(folder.path, entry.stem)
    names = {figure.figure for figure in figures}
    obsolete = tuple(written for written in (before.figures if before else ()) if written.figure not in names)
    entry = replace(entry, figures=tuple(Written.of(figure) for figure in figures))
    write_entry(folder, replace(entry, key="", figures=entry.figures + obsolete))
    for written in obsolete:
        folder.remove(written.figure)
    for figure in figures:
        folder.save(figure)
    write_entry(folder, entry)
    return entry
