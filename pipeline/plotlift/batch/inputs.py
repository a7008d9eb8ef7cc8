"""Finding the files to read."""

import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from plotlift.errors import InputError, LimitError, UsageError
from plotlift.limits import MAX_FILE_BYTES
from plotlift.output.folder import EXPORTS, is_figure_folder, is_output_folder
from plotlift.stages.load import is_input


@dataclass(frozen=True, slots=True)
class Input:
    source: str  # the path as the user would type it
    below: str  # the part of it below the folder given, or the file's name

    @property
    def path(self) -> str:
        """Absolute, and the same by whichever link its folder was reached."""
        folder, name = os.path.split(self.source)
        return str(Path(folder).resolve() / name)

    @property
    def shown(self) -> str:
        return as_text(Path(self.source).as_posix())

    def read(self) -> bytes:
        try:
            with Path(self.source).open("rb") as file:
                if os.fstat(file.fileno()).st_size > MAX_FILE_BYTES:
                    raise LimitError(f"the file is larger than {MAX_FILE_BYTES // 10**6} MB, the limit")
                return file.read()
        except OSError as error:
            raise InputError(f"the file cannot be opened: {error.strerror}") from error


@dataclass(slots=True)
class Found:
    inputs: list[Input] = field(default_factory=list)
    passed_over: int = 0


def find_inputs(paths: Iterable[Path], out: Path | None = None) -> Found:
    """In an order that depends only on the names. A file given twice counts once."""
    found, seen = Found(), set()
    for root in paths:
        if not (root.is_dir() or root.is_file()):
            raise UsageError(f"{root} is neither a file nor a folder" if root.exists() else f"{root} does not exist")
        for each in _search(root, out, found) if root.is_dir() else [Input(str(root), root.name)]:
            if (path := each.path) not in seen:
                seen.add(path)
                found.inputs.append(each)
    return found


def as_text(name: str) -> str:
    """A file's name may hold bytes that are no text."""
    return os.fsencode(name).decode(sys.getfilesystemencoding(), "backslashreplace")


def _search(root: Path, out: Path | None, found: Found) -> Iterator[Input]:
    locked: list[OSError] = []
    walked = {root.resolve(), *([out.resolve(), out.resolve() / EXPORTS] if out else [])}
    for folder, folders, names in os.walk(root, onerror=locked.append, followlinks=True):
        folders[:] = [name for name in sorted(folders) if _enter(Path(folder, name), walked)]
        for path in (Path(folder, name) for name in sorted(names)):
            if not path.name.startswith("._") and is_input(path):  # macOS keeps a file's attributes in ._NAME
                yield Input(str(path), str(path.relative_to(root)))
            elif not path.name.endswith((".hints.toml", ".hints.json")):
                found.passed_over += 1
    yield from (Input(error.filename, os.path.relpath(error.filename, root)) for error in locked)


def _enter(folder: Path, walked: set[Path]) -> bool:
    real = folder.resolve()
    if real in walked or folder.name.startswith("."):
        return False
    walked.add(real)
    return not (is_output_folder(folder) or is_figure_folder(folder))
