"""A caller's options, checked before anything is read."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from plotlift.batch.options import Options, parse_pages
from plotlift.errors import UsageError
from plotlift.hints import HintsError, HintsFile, check_hints, read_shared_hints
from plotlift.stages.text import open_engine


def options_of(ocr: str, pixels: bool, pages: object) -> Options:
    if ocr != "ppocr":
        open_engine(ocr)  # says what is unknown, or not installed
    if isinstance(pages, Iterable) and not isinstance(pages, str):
        pages = ",".join(map(str, pages))
    return Options(ocr, bool(pixels), None if pages is None else parse_pages(str(pages)))


def hints_of(given: object) -> tuple[HintsFile, ...]:
    """From the path of a hints file, or from its tables."""
    if given is None or isinstance(given, str | os.PathLike):
        return read_shared_hints(None if given is None else Path(given))
    if not isinstance(given, Mapping):
        raise UsageError(f"hints: expected the path of a hints file or a dict, not {type(given).__name__}")
    try:  # through JSON, so that tuples and NumPy's numbers count as they would in a file
        return (check_hints(msgspec.json.decode(msgspec.json.encode(dict(given), enc_hook=_plain))),)
    except (HintsError, TypeError, RecursionError) as error:
        raise UsageError(f"hints: {error}") from error


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} is no text, number, list or dict")
