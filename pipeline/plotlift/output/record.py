"""`figure.json`: one figure's whole model, and where it came from."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from plotlift.errors import InputError
from plotlift.model.doubt import Doubt
from plotlift.model.reading import Reading, Status

FORMAT = 1
RECORD_FILE = "figure.json"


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
    edits: str = ""  # a digest of the `edits.toml` that went into the reading
    assisted_by: str = ""  # the vision model that was asked
    assist: str = ""  # what became of its reply
    reading: Reading


class _Header(msgspec.Struct):
    format: int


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


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise NotImplementedError(type(value))
