"""Finding the files to read."""

import hashlib
import os
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from plotlift.errors import InputError, LimitError, UsageError
from plotlift.hints import hints_beside
from plotlift.limits import MAX_FILE_BYTES
from plotlift.output.layout import (
    COPY_MARK,
    EXPORTS,
    FIGURE_FILES,
    STATE,
    TOP_FILES,
    is_figure_folder,
    is_output_folder,
)
from plotlift.stages.load import is_input

HINTS_NAME = re.compile(r"\.hints?(\.|$)", re.IGNORECASE)  # also as people mistype it, or an editor saves it
EXAMPLES = 3
BESIDE_FIGURES = (*FIGURE_FILES, "edits*.toml", "reply-*.json", f"*{COPY_MARK}*")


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
    passed_over: int = 0  # files of other kinds
    examples: list[str] = field(default_factory=list)  # the first of those
    hidden: list[str] = field(default_factory=list)  # folders that were not entered
    unused_hints: list[str] = field(default_factory=list)  # files that look like hints, and are those of no input


def find_inputs(paths: Iterable[Path], out: Path | None = None) -> Found:
    """In an order that depends only on the names. A file given twice counts once."""
    found, seen = Found(), set()
    named: dict[Path, set[str]] = {}  # the starts of the names of the files given, by folder
    for root in paths:
        if not (root.is_dir() or root.is_file()):
            raise UsageError(f"{root} is neither a file nor a folder" if root.exists() else f"{root} does not exist")
        if root.is_file():
            named.setdefault(root.parent, set()).update((root.stem.casefold(), root.name.casefold()))
        for each in _search(root, out, found) if root.is_dir() else [Input(str(root), root.name)]:
            if (path := each.path) not in seen:
                seen.add(path)
                found.inputs.append(each)
    for folder, starts in named.items():
        parts = ((path, HINTS_NAME.split(path.name.casefold())) for path in sorted(folder.glob("*")))
        found.unused_hints += [str(path) for path, (start, *rest) in parts if rest and start in starts]
    if found.unused_hints:
        used = {os.path.realpath(path) for each in found.inputs for path in hints_beside(Path(each.source))}
        found.unused_hints = [name for name in dict.fromkeys(found.unused_hints) if not _is_among(name, used)]
    return found


def digest_of_file(path: Path) -> str:
    """Empty if it cannot be read."""
    try:
        with path.open("rb") as file:
            is_small = os.fstat(file.fileno()).st_size <= MAX_FILE_BYTES
            return hashlib.file_digest(file, "sha256").hexdigest() if is_small else ""
    except OSError:
        return ""


def as_text(name: str) -> str:
    """A file's name may hold bytes that are no text."""
    return os.fsencode(name).decode(sys.getfilesystemencoding(), "backslashreplace")


def _is_among(name: str, used: set[str]) -> bool:
    """Where the file system ignores case, another spelling names the same file."""
    real = os.path.realpath(name)
    return real in used or any(each.lower() == real.lower() and Path(each).samefile(real) for each in used)


def _search(root: Path, out: Path | None, found: Found) -> Iterator[Input]:
    """An output folder may hold inputs too, so only the files that plotlift wrote are left out."""
    locked: list[OSError] = []
    walked = {root.resolve(), *([out.resolve() / EXPORTS / "wpd"] if out else [])}
    for name, folders, names in os.walk(root, onerror=locked.append, followlinks=True):
        folder = Path(name)
        ours: tuple[str, ...] = BESIDE_FIGURES if is_figure_folder(folder) else ()
        if not ours and is_output_folder(folder):
            ours = (*TOP_FILES, f"*{COPY_MARK}*")
            walked.add(folder.resolve() / EXPORTS / "wpd")  # exported projects would be read as inputs
        found.hidden += [str(folder / each) for each in sorted(folders) if each.startswith(".") and each != STATE]
        folders[:] = [each for each in sorted(folders) if _enter(folder / each, walked)]
        for path in (folder / each for each in sorted(names)):
            if any(map(path.match, ours)):
                continue
            if not path.name.startswith("._") and is_input(path):  # macOS keeps a file's attributes in ._NAME
                yield Input(str(path), str(path.relative_to(root)))
            elif HINTS_NAME.search(path.name) and not path.name.startswith("._"):
                found.unused_hints.append(str(path))
            else:
                found.passed_over += 1
                found.examples += [str(path)] if len(found.examples) < EXAMPLES else []
    yield from (Input(error.filename, os.path.relpath(error.filename, root)) for error in locked)


def _enter(folder: Path, walked: set[Path]) -> bool:
    real = folder.resolve()
    if real in walked or folder.name.startswith("."):
        return False
    walked.add(real)
    return True
