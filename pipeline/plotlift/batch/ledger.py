"""What the output folder remembers of each input, so that a rerun does only what is missing or changed."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from plotlift.batch.options import Options
from plotlift.hints import HintsFile
from plotlift.model.reading import Status
from plotlift.output.files import FigureFiles
from plotlift.output.folder import OutputFolder
from plotlift.output.layout import LEDGER

WHOLE = 0  # in place of a page's number: all of a file


@dataclass(frozen=True, slots=True)
class Written:
    figure: str
    status: Status
    page: int = WHOLE
    mended: bool = False
    key: str = ""  # a digest of its edits and its reply

    @staticmethod
    def of(figure: FigureFiles, key: str) -> "Written":
        return Written(figure.figure, figure.status, figure.page, figure.mended, key)


@dataclass(frozen=True, slots=True)
class Entry:
    stem: str
    path: str  # of the input, as a file URL, which can hold any name; empty once another content has replaced it
    source: str  # as the tables show it
    sha256: str
    options: Options = field(default_factory=Options)
    hints: str | None = None  # of `--hints`, as a file URL
    beside: tuple[HintsFile, ...] | None = None  # its own hints, each with the hash of the input first read with it
    beside_path: str = ""  # where the input lay when they were found
    key: str = ""  # a digest of all else that goes into its figures
    pages: int = 0  # how many it has, if it is read page by page
    done: tuple[int, ...] = ()  # the pages that were finished under this key
    figures: tuple[Written, ...] = ()

    @property
    def is_mended(self) -> bool:
        return any(written.mended for written in self.figures)


def read_entry(out: Path, stem: str) -> Entry | None:
    """A damaged entry is none: its figures are made again."""
    try:
        return msgspec.json.decode((out / LEDGER / f"{stem}.json").read_bytes(), type=Entry)
    except (OSError, msgspec.DecodeError):
        return None


def read_entries(out: Path) -> Iterator[Entry]:
    return filter(None, (read_entry(out, path.stem) for path in sorted((out / LEDGER).glob("*.json"))))


def write_entry(folder: OutputFolder, entry: Entry) -> None:
    folder.replace(f"{LEDGER}/{entry.stem}.json", [msgspec.json.encode(entry)])
