"""From the text of a hints file to its checked form, or to a message that names the key and the cause."""

import re
import tomllib
from datetime import date
from difflib import get_close_matches
from math import isfinite
from pathlib import Path
from typing import Any, get_args

import msgspec
from msgspec import inspect
from PIL import ImageColor

from plotlift.errors import InputError, UsageError
from plotlift.hints import form
from plotlift.hints.form import FORMAT_VERSION, HintsFile
from plotlift.hints.found import unpack_plots, unpack_series
from plotlift.model.edits import AddSeries, Edit

MAX_BYTES = 4_000_000  # some 40,000 edits

_TABLES: dict[str, Any] = {
    "plot_area": form.PlotArea,
    "tick": form.Tick,
    "scale": form.Scale,
    "series": form.Series,
    "ignore": form.Ignore,
    "panel": form.Panel,
}
_EDITS: dict[str, Any] = {kind.__struct_config__.tag: kind for kind in get_args(Edit)}
_SPELLINGS = {"color": "colour", "plot_areas": "plot_area", "ticks": "tick", "scales": "scale", "edits": "edit"}
_SHAPES = {2: "[x, y], two numbers of pixels", 4: "[left, top, right, bottom], four numbers of pixels"}


class HintsError(InputError):
    """A mistake in a hints file."""


def read_hints(path: Path) -> HintsFile:
    try:
        with path.open("rb") as file:
            return parse_hints(file.read(MAX_BYTES + 1), path.name)
    except OSError as error:
        raise HintsError(f"{path.name}: {error.strerror}") from error


def read_shared_hints(path: Path | None) -> tuple[HintsFile, ...]:
    """A mistake in the hints for every figure is a wrong call, not a failed input."""
    try:
        return (read_hints(path),) if path else ()
    except HintsError as error:
        raise UsageError(str(error)) from error


def parse_hints(data: bytes, name: str) -> HintsFile:
    try:
        return check_hints(_parse(data, name.lower().endswith(".json")))
    except HintsError as error:
        raise HintsError(f"{name}: {error}") from None


def check_hints(document: dict[str, Any]) -> HintsFile:
    """Check hints that are already tables and lists, from TOML or from JSON."""
    document = _with_plain_keys(document)
    if (version := document.get("version", FORMAT_VERSION)) not in (FORMAT_VERSION, str(FORMAT_VERSION)):
        raise HintsError(f"version: this plotlift reads hints of version {FORMAT_VERSION}, not {version!r}")
    _refuse_unknown(document, HintsFile.__struct_fields__)
    tables: dict[str, Any] = {key: _check_entries(key, document[key]) for key in (*_TABLES, "edit") if key in document}
    return HintsFile(source_sha256=str(document.get("source_sha256", "")).strip().lower(), **tables)


def _parse(data: bytes, is_json: bool) -> dict[str, Any]:
    if len(data) > MAX_BYTES:
        raise HintsError(f"larger than the limit of {MAX_BYTES // 10**6} MB")
    try:
        text = data.decode("utf-8-sig")
        return msgspec.json.decode(text, type=dict) if is_json else tomllib.loads(text)
    except UnicodeDecodeError:
        raise HintsError("not UTF-8 text; save it again as UTF-8") from None
    except RecursionError:
        raise HintsError("brackets are nested too deeply") from None
    except msgspec.DecodeError as error:
        raise HintsError(f"not a valid JSON object: {error}") from None
    except ValueError as error:
        raise HintsError(f"not valid TOML: {error}{_quote_line(text, str(error))}") from None


def _quote_line(text: str, message: str) -> str:
    number = re.search(r"at line (\d+)", message)
    line = text.split("\n")[int(number[1]) - 1 if number else -1].strip()[:80]
    advice = '; text goes in straight quotes, as in axis = "x"' if message.startswith("Invalid value") else ""
    if "\N{NO-BREAK SPACE}" in line:
        advice = "; it holds a no-break space, so type its spaces again"
    return f": {line!r}{advice}" if line else ""


def _with_plain_keys(table: dict[str, Any]) -> dict[str, Any]:
    plain: dict[str, Any] = {}
    for typed, value in table.items():
        key = re.sub(r"[\s-]+", "_", typed.strip().lower())
        key = _SPELLINGS.get(key, key)
        if key in plain:
            raise HintsError(f"{typed}: `{key}` is also given in another spelling; keep to one")
        plain[key] = value
    return plain


def _refuse_unknown(table: dict[str, Any], known: tuple[str, ...]) -> None:
    for key in table:
        if key not in known:
            near = get_close_matches(key, known, 1)
            advice = f"did you mean `{near[0]}`?" if near else f"the keys here are {', '.join(known)}"
            raise HintsError(f"unknown key `{key}`; {advice}")


def _check_entries(key: str, given: Any) -> tuple[Any, ...]:
    entries = []
    for number, table in enumerate(given if isinstance(given, list) else [given], 1):
        try:
            if not isinstance(table, dict):
                raise HintsError(f"expected a table under a line [[{key}]], not {table!r:.60}")
            table = _with_plain_keys(table)
            entries.append(_check_entry(_TABLES.get(key) or _kind_of_edit(table.pop("do", None)), table))
        except HintsError as error:
            raise HintsError(f"{key} {number}: {error}") from None
    return tuple(entries)


def _kind_of_edit(verb: Any) -> Any:
    if kind := _EDITS.get(str(verb).strip().lower()):
        return kind
    raise HintsError(f"do: expected one of {', '.join(_EDITS)}" + (f", not {verb!r:.60}" if verb else ""))


def _check_entry(kind: Any, table: dict[str, Any]) -> Any:
    _refuse_unknown(table, kind.__struct_fields__)
    if kind is form.Panel:
        return _check_panel(table)
    values = {}
    for field in msgspec.structs.fields(kind):
        if field.name in table:
            values[field.name] = _check_value(field.name, table[field.name], field.type)
        elif field.required:
            raise HintsError(f"{field.name} is missing: expected {_describe(inspect.type_info(field.type))}")
    if kind is form.Series and not (values.get("colour") or values.get("through")):
        raise HintsError("colour or through is needed, to tell which series is meant")
    if values.get("found"):
        try:
            (unpack_series if kind is AddSeries else unpack_plots)(values["found"])
        except msgspec.DecodeError as error:
            raise HintsError(f"found: {error}") from None
    return kind(**values)


def _check_panel(table: dict[str, Any]) -> form.Panel:
    """Programs write these, so a path into the table serves better than advice."""
    try:
        return msgspec.convert(table, form.Panel)
    except msgspec.ValidationError as error:
        raise HintsError(str(error)) from None


def _check_value(key: str, typed: Any, annotation: Any) -> Any:
    try:
        value = msgspec.convert(_as_meant(key, typed), annotation, strict=False)
    except msgspec.ValidationError:
        raise HintsError(f"{key}: expected {_describe(inspect.type_info(annotation))}, not {typed!r:.60}") from None
    if key == "box" and not (value[0] < value[2] and value[1] < value[3]):
        raise HintsError(f"box: left must be less than right, and top less than bottom (y counts downward): {typed}")
    if key == "colour" and value is not None:
        try:
            ImageColor.getrgb(value)
        except ValueError:
            raise HintsError(f'colour: expected "#rrggbb" or a CSS colour name, not {typed!r:.60}') from None
    return value


def _as_meant(key: str, typed: Any) -> Any:
    """Other ways to type a value that can mean only one thing."""
    is_number = type(typed) is int or (type(typed) is float and isfinite(typed))
    match key, typed:
        case "axis" | "kind" | "end" | "part" | "column" | "colour", str():
            return typed.strip().lower()
        case "value" | "figure", str():
            return typed.strip()
        case "value" | "name" | "named" | "text" | "label" | "figure", _ if is_number or isinstance(typed, date):
            return str(typed)
        case "colour", [int(), int(), int()] if all(0 <= part <= 255 for part in typed):
            return "#{:02x}{:02x}{:02x}".format(*typed)
        case "through", [int() | float(), int() | float()]:
            return [typed]
    return typed


def _describe(wanted: inspect.Type) -> str:
    match wanted:
        case inspect.Metadata(type=inner) | inspect.UnionType(types=[inner, *_]):
            return _describe(inner)
        case inspect.LiteralType(values=values):
            return " or ".join(f'"{value}"' for value in values)
        case inspect.TupleType(item_types=parts):
            return _SHAPES[len(parts)]
        case inspect.VarTupleType(item_type=inspect.TupleType(item_types=[inspect.StrType(), _])):
            return 'a list of labels with their numbers, as in [["10k", 10000]]'
        case inspect.VarTupleType():
            return "a list of places, as in [[120, 85], [300, 40]]"
        case inspect.BoolType():
            return "true or false"
        case inspect.IntType():
            return "a count"
        case inspect.FloatType():
            return "a number"
    return "text"
