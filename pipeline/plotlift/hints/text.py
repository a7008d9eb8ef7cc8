"""The text of `edits.toml`. Each change is a table added at its end, so a person's own lines stay as typed."""

import re

import tomlkit
from msgspec import Struct, to_builtins

from plotlift.hints.form import FORMAT_VERSION

HEADER = "# Changes made with `plotlift review`, oldest first. No run removes them.\n"
TABLE_START = re.compile(r"^[ \t]*\[\[?\s*[A-Za-z_]", re.MULTILINE)
HASH_LINE = re.compile(r"^[ \t]*source_sha256\s*=.*$", re.MULTILINE)


def with_entry(text: str, edit: Struct, sha256: str) -> str:
    fields = {key: value for key, value in to_builtins(edit).items() if value is not None}
    start = text if text.strip() else f"{HEADER}version = {FORMAT_VERSION}\n"
    return f"{with_hash(start, sha256).rstrip()}\n\n[[edit]]\n{tomlkit.dumps(fields)}"


def with_hash(text: str, sha256: str) -> str:
    line = f'source_sha256 = "{sha256}"'
    if HASH_LINE.search(text):
        return HASH_LINE.sub(line, text, 1)
    first = TABLE_START.search(text)
    end = first.start() if first else len(text)
    return f"{text[:end].rstrip()}\n{line}\n\n{text[end:]}"


def without_last_entry(text: str) -> str | None:
    starts = [table.start() for table in TABLE_START.finditer(text)]
    return text[: starts[-1]].rstrip() + "\n" if starts else None
