"""The output folder. Each file in it appears whole or not at all, and one writer works at a time."""

import csv
import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from plotlift.errors import UsageError
from plotlift.output.files import FigureFiles
from plotlift.output.record import RECORD_FILE, load_record
from plotlift.output.tables import COLUMNS, tables_of, to_csv

STATE = ".plotlift"  # marks an output folder as ours, and holds its lock and its ledger
TABLE_FILES = tuple(f"{name}.csv" for name in COLUMNS)
TOP_FILES = (*TABLE_FILES, "report.html")
FIGURE_FILES = (RECORD_FILE, *TABLE_FILES, "picture.png", "overlay.png", "redrawn.svg", "debug-*.png")
EXPORTS = "export"
CHUNK = 1 << 20  # bytes copied at a time


class OutputFolder:
    def __init__(self, path: Path, wait: float = 0.0) -> None:
        """`wait` is how many seconds to wait for another writer."""
        self.path = path
        self._staging = path / STATE / "staging"
        self._lock = FileLock(path / STATE / "lock", timeout=wait)

    def __enter__(self) -> Self:
        self._claim()
        try:
            self._lock.acquire()
        except Timeout:
            raise UsageError(f"another plotlift is writing to {self.path}; wait for it, or choose another") from None
        shutil.rmtree(self._staging, ignore_errors=True)
        return self

    def __exit__(self, *_: object) -> None:
        shutil.rmtree(self._staging, ignore_errors=True)
        self._lock.release()

    def names(self) -> list[str]:
        """The figures that the tables list."""
        with (self.path / "figures.csv").open(encoding="utf-8", newline="") as table:
            return [row["figure"] for row in csv.DictReader(table)]

    def save(self, figure: FigureFiles) -> None:
        staged, target = self._staging / "figure", self.path / figure.figure
        for name, content in figure.files.items():
            _write(staged / name, [content])
        if not target.exists():
            staged.rename(target)
            return
        for path in _own_files(target):
            if path.name not in figure.files:
                path.unlink()
        for name in figure.files:
            (staged / name).replace(target / name)

    def remove(self, figure: str) -> None:
        """Removes our files; edits and anything else that a person put there stay."""
        target = self.path / figure
        for path in reversed(_own_files(target)):
            path.unlink()
        if target.is_dir() and not any(target.iterdir()):
            target.rmdir()

    def replace(self, name: str, chunks: Iterable[bytes]) -> None:
        _write(self._staging / "file", chunks)
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self._staging / "file").replace(self.path / name)

    def join_tables(self, figures: list[str]) -> None:
        """All are written before any is replaced, so that a full disk leaves a set that belongs together."""
        for name in COLUMNS:
            _write(self._staging / f"{name}.csv", self._joined(name, figures))
        for name in TABLE_FILES:
            (self._staging / name).replace(self.path / name)

    def _joined(self, table: str, figures: list[str]) -> Iterator[bytes]:
        yield (header := to_csv([COLUMNS[table]]))
        for figure in figures:
            with (self.path / figure / f"{table}.csv").open("rb") as rows:
                if rows.readline() != header:  # an earlier release wrote fewer columns
                    yield to_csv(tables_of(load_record(self.path / figure))[table])
                    continue
                while chunk := rows.read(CHUNK):
                    yield chunk

    def _claim(self) -> None:
        foreign = [name for name in TOP_FILES if os.path.lexists(self.path / name)]
        if foreign and not is_output_folder(self.path):
            raise UsageError(f"{self.path / foreign[0]} was not written by plotlift; move it, or choose another folder")
        try:
            (self.path / STATE).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UsageError(f"cannot write to {self.path}: {error.strerror}") from error


def is_output_folder(path: Path) -> bool:
    """A copy made without its hidden folder is still ours."""
    return os.path.lexists(path / STATE) or _starts_with(path / "figures.csv", b"figure,source,page,caption,status,")


def require_results(path: Path) -> None:
    if not (is_output_folder(path) and (path / "figures.csv").is_file()):
        raise UsageError(f"{path} holds no results; give the folder that `plotlift digitize` wrote to")


def is_figure_folder(path: Path) -> bool:
    return _starts_with(path / RECORD_FILE, b'{"format":')


def _starts_with(path: Path, start: bytes) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(len(start)) == start
    except OSError:
        return False


def _own_files(folder: Path) -> list[Path]:
    return [path for pattern in FIGURE_FILES for path in folder.glob(pattern)]


def _write(path: Path, chunks: Iterable[bytes]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.writelines(chunks)
