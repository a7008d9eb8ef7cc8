"""The choices that change what is written. This module imports nothing slow."""

import re
from dataclasses import dataclass

from plotlift.errors import UsageError

PAGE_RANGE = re.compile(r"(\d{1,9})?\s*(?:([-–])\s*(\d{1,9})?)?", re.ASCII)
LAST_PAGE = 10**9


@dataclass(frozen=True, slots=True)
class Pages:
    spans: tuple[tuple[int, int], ...]  # first and last, from 1

    def __contains__(self, page: object) -> bool:
        return isinstance(page, int) and any(first <= page <= last for first, last in self.spans)


@dataclass(frozen=True, slots=True)
class Options:
    ocr: str = "ppocr"
    pixels: bool = False
    pages: Pages | None = None
    debug: bool = False


@dataclass(frozen=True, slots=True)
class Bounds:
    """What one picture, or one page of a paper, may use."""

    seconds: float = 600.0
    megabytes: int = 4000


@dataclass(frozen=True, slots=True)
class Assistant:
    """The vision model that doubtful figures go to."""

    model: str
    limit: int | None = None  # figures
    seconds: float = Bounds().seconds  # for one figure, with all its tries
    at_once: int = 1  # requests


def parse_pages(text: str) -> Pages:
    """From "2,5-7,10-"."""
    spans = set()
    for part in text.split(","):
        found = PAGE_RANGE.fullmatch(part.strip())
        if not found or not (found[1] or found[3]):
            raise UsageError(f"pages: {part.strip()!r} is no page or range; write them as in 2,5-7,10-")
        first = int(found[1] or 1)
        last = int(found[3] or LAST_PAGE) if found[2] else first
        if not 1 <= first <= last:
            raise UsageError(f"pages: {part.strip()!r} holds no page; pages count upward from 1")
        spans.add((first, last))
    return Pages(tuple(sorted(spans)))
