"""The output folder. Files appear whole or not at all, one writer works at a time, and no one's change is lost."""

import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Self

import msgspec
from filelock import FileLock, Timeout

from plotlift.errors import PlotliftError, UsageError
from plotlift.model.reading import Status
from plotlift.output import migrate
from plotlift.output.files import FigureFiles, table_files
from plotlift.output.layout import (
    COPY_MARK,
    FORMAT_FILE,
    LISTING,
    STATE,
    TABLE_FILES,
    TOP_FILES,
    checksum,
    checksums_file,
    is_output_folder,
)
from plotlift.output.record import load_record, load_status
from plotlift.output.tables import COLUMNS, to_csv

CHUNK = 1 << 20  # bytes copied at a time


class OutputFolder:
    def __init__(self, path: Path, wait: float = 0.0) -> None:
        """`wait` is how many seconds to wait for another writer."""
        self.path = path
        self.notes: list[str] = []  # for the user: what was kept as a copy, and where
        self._staging = path / STATE / "staging"
        self._lock = FileLock(path / STATE / "lock", timeout=wait)

    def __enter__(self) -> Self:
        self._claim()
        try:
            self._lock.acquire()
        except Timeout:
            raise UsageError(f"another plotlift is writing to {self.path}; wait for it, or choose another") from None
        try:
            self._upgrade()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        shutil.rmtree(self._staging, ignore_errors=True)
        self._lock.release()

    def statuses(self) -> dict[str, Status]:
        """Of the figures in the tables, in their order. The tables are not asked, as people change them."""
        return self._load(LISTING) or {
            name: load_status(self.path / name) for name in migrate.listed_figures(self.path)
        }

    def names(self) -> list[str]:
        return list(self.statuses())

    def write(self, directory: str, files: Iterable[tuple[str, Iterable[bytes]]], remove_others: bool = False) -> int:
        """Writes all the files, each given as its name and its pieces, or none. Gives their number.

        A version that someone changed is first copied, and `notes` says so. `remove_others` removes the other files
        that this method once wrote to the directory.
        """
        staged, target, new = self._staging / "new", self.path / directory, {}
        shutil.rmtree(staged, ignore_errors=True)
        for name, chunks in files:
            _write(staged / name, chunks)
            new[name] = checksum(staged / name)
        ours = self._load(checksums_file(directory))
        moves: list[tuple[Path | None, Path]] = []
        for name in new | (ours if remove_others else {}):
            if (present := checksum(target / name)) != new.get(name):
                if present and present != ours.get(name):
                    self._keep_copy(target / name, present)
                moves.append((staged / name if name in new else None, target / name))
        if (now := new if remove_others else ours | new) != ours:
            _write(self._staging / "checksums", [msgspec.json.encode(now, order="sorted")])
            moves.append((self._staging / "checksums" if now else None, self.path / checksums_file(directory)))
        self._move_all(moves)
        return len(new)

    def replace(self, name: str, chunks: Iterable[bytes]) -> None:
        """One file, with no copy kept: for our own state, and for edits and replies."""
        _write(self._staging / "file", chunks)
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self._staging / "file").replace(self.path / name)

    def save(self, figure: FigureFiles) -> None:
        self.write(figure.figure, ((name, [content]) for name, content in figure.files.items()), remove_others=True)

    def remove(self, figure: str) -> None:
        """Removes our files; edits and anything else that a person put there stay."""
        self.write(figure, (), remove_others=True)
        if (target := self.path / figure).is_dir() and not any(target.iterdir()):
            target.rmdir()

    def is_whole(self, figure: str) -> bool:
        """Whether its files have the sizes that they were written with. Its tables do not count: joining mends them."""
        try:
            ours = {name: kept for name, kept in self._load(checksums_file(figure)).items() if name not in TABLE_FILES}
            sizes = ((self.path / figure / name).stat().st_size for name in ours)
            return bool(ours) and all(map(str.startswith, ours.values(), map("{}-".format, sizes)))
        except OSError:
            return False

    def join_tables(self, figures: list[str]) -> None:
        statuses = {figure: load_status(self.path / figure) for figure in figures}
        for figure in figures:
            if not self._has_current_tables(figure):
                tables = table_files(load_record(self.path / figure))
                self.write(figure, ((name, [content]) for name, content in tables.items()))
        self.write("", ((name, self._joined(name, figures)) for name in TABLE_FILES))
        self.replace(LISTING, [msgspec.json.encode(statuses)])

    def _has_current_tables(self, figure: str) -> bool:
        """Not if someone changed one, or an earlier release wrote other columns."""
        ours = self._load(checksums_file(figure))
        for name in TABLE_FILES:
            if checksum(path := self.path / figure / name) != (ours.get(name) or None):
                return False
            with path.open("rb") as rows:
                if rows.readline() != _header(name):
                    return False
        return True

    def _joined(self, name: str, figures: list[str]) -> Iterator[bytes]:
        yield _header(name)
        for figure in figures:
            with (self.path / figure / name).open("rb") as rows:
                rows.readline()
                while chunk := rows.read(CHUNK):
                    yield chunk

    def _keep_copy(self, path: Path, present: str) -> None:
        copy = path.with_stem(f"{path.stem}{COPY_MARK}{present[-6:]}")
        shutil.copyfile(path, copy)
        self.notes.append(f"{path} was not as plotlift wrote it; that version is kept as {copy}")

    def _move_all(self, moves: list[tuple[Path | None, Path]]) -> None:
        """Each from its source, or away if it has none. Windows refuses where a program holds the file open."""
        earlier = [self._staging / f"earlier-{n}" if target.exists() else None for n, (_, target) in enumerate(moves)]
        for spare, (_, target) in zip(earlier, moves, strict=True):
            if spare:
                spare.parent.mkdir(exist_ok=True)
                shutil.copyfile(target, spare)
        done = 0
        try:
            for source, target in moves:
                _move(source, target)
                done += 1
        except BaseException as error:
            for spare, (_, moved) in zip(earlier[:done], moves, strict=False):
                _move(spare, moved)
            if isinstance(error, PermissionError):
                raise PlotliftError(
                    f"cannot replace {target}; if a program has it open, close it and run again"
                ) from error
            raise

    def _load(self, name: str) -> dict[str, Any]:
        try:
            return msgspec.json.decode((self.path / name).read_bytes(), type=dict)
        except (FileNotFoundError, msgspec.DecodeError):
            return {}

    def _upgrade(self) -> None:
        found = self._load(FORMAT_FILE).get("format", 0)
        if found > migrate.FORMAT:
            raise UsageError(f"{self.path} was written by a newer plotlift; upgrade, or choose another folder")
        if found < migrate.FORMAT:
            for name, content in migrate.missing_state(self.path):
                self.replace(name, [msgspec.json.encode(content)])
            self.replace(FORMAT_FILE, [msgspec.json.encode({"format": migrate.FORMAT})])

    def _claim(self) -> None:
        foreign = [name for name in TOP_FILES if os.path.lexists(self.path / name)]
        if foreign and not is_output_folder(self.path):
            raise UsageError(f"{self.path / foreign[0]} was not written by plotlift; move it, or choose another folder")
        try:
            (self.path / STATE).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UsageError(f"cannot write to {self.path}: {error.strerror}") from error


def require_results(path: Path) -> None:
    if not (is_output_folder(path) and (path / "figures.csv").is_file()):
        raise UsageError(f"{path} holds no results; give the folder that `plotlift digitize` wrote to")


def _header(name: str) -> bytes:
    return to_csv([COLUMNS[name.removesuffix(".csv")]])


def _move(source: Path | None, target: Path) -> None:
    if source:
        target.parent.mkdir(parents=True, exist_ok=True)
        source.replace(target)
    else:
        target.unlink(missing_ok=True)


def _write(path: Path, chunks: Iterable[bytes]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.writelines(chunks)
