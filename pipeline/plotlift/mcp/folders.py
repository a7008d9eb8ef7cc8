"""The folders that the server may read. Every path from an agent passes through here."""

import os
from collections.abc import Sequence
from pathlib import Path

from plotlift.batch.inputs import Input, as_text
from plotlift.errors import UsageError
from plotlift.hints import hints_beside
from plotlift.stages.load import is_input


class Folders:
    def __init__(self, given: Sequence[Path]) -> None:
        self.roots = [_real(Path(os.path.expanduser(path))) for path in given or [Path.cwd()]]  # noqa: PTH111
        for root in self.roots:
            if not root.is_dir():
                raise UsageError(f"{root} is no folder")
        if not given and _real(Path.home()).is_relative_to(self.roots[0]):  # where desktop programs start a server
            raise UsageError(f"name the folders to serve, as in `plotlift mcp papers`; {self.roots[0]} holds too much")

    def locate(self, name: str) -> Path:
        """A relative name is looked for under each folder in turn. Of a path outside, nothing is told."""
        try:
            paths = [path for root in self.roots if self._holds(path := root / os.path.expanduser(name))]  # noqa: PTH111
            found = next((path for path in paths if path.is_file() or path.is_dir()), None)
        except (OSError, ValueError) as error:
            raise UsageError(f"{name[:200]!r} is no usable path") from error
        if not paths:
            raise UsageError(f"{name} lies outside the folders that this server may read: {self}")
        if found is None:
            raise UsageError(f"{name} is no file or folder under {self}")
        return found

    def input(self, name: str) -> Input:
        path = self.locate(name)
        for beside in hints_beside(path):
            if not self._holds(beside):
                raise UsageError(f"{beside.name} is a link that leads out of the folders that this server may read")
        return Input(str(path), path.name)

    def listing(self, folder: Path) -> list[str]:
        """Its files that can be read, and its folders, with a slash."""
        try:
            paths = [path for path in sorted(folder.iterdir()) if path.name[0] != "." and self._holds(path)]
            return [as_text(path.name) + "/" * path.is_dir() for path in paths if path.is_dir() or is_input(path)]
        except OSError as error:
            raise UsageError(f"{folder} cannot be listed: {error.strerror}") from error

    def __str__(self) -> str:
        return ", ".join(as_text(str(root)) for root in self.roots)

    def _holds(self, path: Path) -> bool:
        """At a loop of links `realpath` stops following them, so its answer counts only if it is its own answer."""
        real = _real(path)
        return real == _real(real) and any(real.is_relative_to(root) for root in self.roots)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
