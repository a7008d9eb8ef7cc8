"""What was read at a person's click, kept in the edit itself, so that no later reader changes it."""

from dataclasses import fields, is_dataclass
from typing import Any

import msgspec
import numpy as np

from plotlift.model.series import Plot, Series

DIGITS = 10


def pack(found: Series | tuple[Plot, ...]) -> str:
    return msgspec.json.encode(_lean(found)).decode()


def unpack_series(text: str) -> Series:
    return msgspec.json.decode(text, type=Series, strict=False)


def unpack_plots(text: str) -> tuple[Plot, ...]:
    return msgspec.json.decode(text, type=tuple[Plot, ...], strict=False)


def _lean(value: Any) -> Any:
    """Without the fields that hold their defaults, which are most of a mark's."""
    if is_dataclass(value):
        own = ((field, _lean(getattr(value, field.name))) for field in fields(value))
        return {field.name: part for field, part in own if part != _lean(field.default)}
    if isinstance(value, np.generic | np.ndarray):
        return _lean(value.tolist())
    if isinstance(value, tuple | list):
        return [_lean(part) for part in value]
    return float(f"{value:.{DIGITS}g}") if isinstance(value, float) else value
