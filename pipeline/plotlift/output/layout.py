"""What lies where in an output folder, and how to tell our files from other people's."""

import hashlib
import os
from pathlib import Path

from plotlift.output.record import RECORD_FILE
from plotlift.output.tables import COLUMNS

STATE = ".plotlift"  # marks an output folder as ours
LEDGER = f"{STATE}/inputs"  # a file an input
LISTING = f"{STATE}/figures.json"  # the figures in the tables, each with its status
FORMAT_FILE = f"{STATE}/format"
EXPORTS = "export"
TABLE_FILES = tuple(f"{name}.csv" for name in COLUMNS)
TOP_FILES = (*TABLE_FILES, "report.html")
FIGURE_FILES = (RECORD_FILE, *TABLE_FILES, "picture.png", "overlay.png", "redrawn.svg", "debug-*.png")
COPY_MARK = ".changed-"  # in the name of a copy of a file that someone changed


def checksums_file(directory: str) -> str:
    """Holds the checksum of each file that we wrote to this directory. No figure's name has an equals sign."""
    return f"{STATE}/written/{directory.replace('/', '=') or '='}.json"


def checksum(path: Path) -> str:
    """The size and a digest; empty for a file that is missing or empty."""
    try:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()[:24]
            return f"{size}-{digest}" if (size := os.fstat(file.fileno()).st_size) else ""
    except FileNotFoundError:
        return ""


def is_output_folder(path: Path) -> bool:
    """A copy made without its hidden folder is still ours."""
    return os.path.lexists(path / STATE) or _starts_with(path / "figures.csv", b"figure,source,page,caption,status,")


def is_figure_folder(path: Path) -> bool:
    return _starts_with(path / RECORD_FILE, b'{"format":')


def _starts_with(path: Path, start: bytes) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(len(start) + 3).removeprefix(b"\xef\xbb\xbf").startswith(start)
    except OSError:
        return False
