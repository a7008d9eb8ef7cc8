"""`figure.json`: one figure's whole model, and where it came from."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from plotlift.errors import InputError
from plotlift.hints.gather import STALE_EDITS
from plotlift.model.doubt import Doubt
from plotlift.model.reading import Reading, Status

FORMAT = 1
RECORD_FILE = "figure.json"


@dataclass(frozen=True, slots=True)
class Unedited:
    """The reading that edits were made on, so that taking one back needs no new reading."""

    reading: Reading
    edits: str  # a digest of what it holds of `edits.toml`


@dataclass(frozen=True, slots=True, kw_only=True)
class Record:
    format: int = FORMAT
    figure: str  # its id, and the name of its folder
    source: str
    sha256: str = ""  # of the source's bytes
    page: int | None = None
    label: str = ""  # `Picture.label`
    caption: str = ""
    from_pixels: bool = True  # whether `picture.png` holds all that the source gave
    turned: int = 0  # `Picture.turned`
    edits: str = ""  # a digest of the `edits.toml` that went into the reading
    typed_edits: str | None = None  # the same of the hints files that hold edits; None where that is not known
    assisted_by: str = ""  # the vision model that was asked
    assist: str = ""  # what became of its reply
    reading: Reading
    unedited: Unedited | None = None

    @property
    def is_mended(self) -> bool:
        is_read = self.reading.status != "failed" and STALE_EDITS not in self.reading.doubts
        return is_read and bool(self.edits or self.typed_edits)


class _Header(msgspec.Struct):
    format: int


class _Status(msgspec.Struct):
    status: Status = "review"


class _Brief(msgspec.Struct):
    reading: _Status


def no_reading(status: Status, reason: str) -> Reading:
    return Reading((0, 0), 0.0, status=status, doubts=(Doubt(reason),))


def encode_record(record: Record) -> bytes:
    return msgspec.json.encode(record, enc_hook=_plain) + b"\n"


def with_source(encoded: bytes, source: str) -> bytes:
    """Every other field keeps its bytes."""
    return msgspec.json.encode(msgspec.json.decode(encoded, type=dict[str, msgspec.Raw]) | {"source": source}) + b"\n"


def load_record(folder: Path) -> Record:
    path = folder / RECORD_FILE
    try:
        data = path.read_bytes()
        if (found := msgspec.json.decode(data, type=_Header).format) > FORMAT:
            raise InputError(f"{path} has format {found}, from a newer plotlift; this one reads up to {FORMAT}")
        return msgspec.json.decode(data, type=Record, strict=False)
    except (OSError, msgspec.DecodeError) as error:
        raise InputError(f"{path} cannot be read: {error}") from error


def load_status(folder: Path) -> Status:
    """Much quicker than `load_record`."""
    try:
        return msgspec.json.decode((folder / RECORD_FILE).read_bytes(), type=_Brief).reading.status
    except (OSError, msgspec.DecodeError) as error:
        raise InputError(f"{folder / RECORD_FILE} cannot be read: {error}") from error


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise NotImplementedError(type(value))
