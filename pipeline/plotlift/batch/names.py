"""Figure ids. Each is a folder's name on any file system, and no two differ only in case."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Collection, Iterator
from itertools import count
from pathlib import PurePath

MAX_BYTES = 160  # most file systems allow 255, and a label and a counter may follow
DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", re.IGNORECASE)  # no file may be so named on Windows


def candidates(below: str) -> Iterator[str]:
    """Stems for the file at this path below its input folder, the plainest first."""
    path = PurePath(below)
    stem = _safe("-".join((*path.parent.parts, path.stem)))
    yield stem
    if path.suffix:
        stem = f"{stem}-{_safe(path.suffix[1:9].lower())}"
        yield stem
    yield from (f"{stem}-{number}" for number in count(2))


def key_of(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def starting_with(keys: list[str], start: str) -> list[str]:
    """From sorted keys."""
    return keys[bisect_left(keys, start) : bisect_left(keys, start + chr(0x10FFFF))]


def figure_name(stem: str, label: str, longer_stems: Collection[str]) -> str:
    """`paper-p4-fig3`, or `paper~p4-fig3` where another input could claim that: no stem holds a tilde."""
    if not label:
        return stem
    name = f"{stem}-{_safe(label, 255 - MAX_BYTES - 45)}"
    claimed = any(key_of(start) in longer_stems for start in starts_of(name, stem))
    return f"{stem}~{name[len(stem) + 1 :]}" if claimed else name


def starts_of(name: str, stem: str) -> list[str]:
    """The longer stems that could give this name too: `paper-p4` and `paper-p4-fig3` for one of `paper`."""
    return [name[:end] for end in range(len(stem) + 1, len(name) + 1) if name[end : end + 1] in ("-", "")]


def _safe(text: str, most: int = MAX_BYTES) -> str:
    """Starts with no sign that a shell or a spreadsheet would act on."""
    text = unicodedata.normalize("NFC", text)
    text = "".join(c if c in "-_.+" or unicodedata.category(c)[0] in "LNM" else "_" for c in text)
    text = text.lstrip("-+.").encode()[:most].decode(errors="ignore").rstrip(".")
    return DEVICE.sub(r"\1_", text, 1) if DEVICE.match(text) else text or "figure"
