"""What a folder of figures holds, on two shelves. It is read while it is drawn from, and may still be filling."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar
from zlib import crc32

from numpy.random import Generator

from plotlift.output.record import RECORD_FILE

Item = TypeVar("Item")

FEWEST, MOST = 40, 2500  # items on a shelf: before any is drawn, and before a new one takes the place of an old
INTAKE = 0.3  # figures that are read for each item drawn
RELIST = 45  # seconds


class Share(NamedTuple):
    """Of several processes, each keeps only its own figures in memory."""

    number: int = 0
    count: int = 1

    def holds(self, figure: Path) -> bool:
        return crc32(bytes(figure)) % self.count == self.number


def figures_in(folder: Path) -> list[Path]:
    """A folder is one that the generator or `plotlift digitize` wrote."""
    return sorted(folder.glob("g*.json")) or sorted(folder.glob(f"*/{RECORD_FILE}"))


@dataclass
class Shelves(Generic[Item]):
    folder: Path
    load: Callable[[Path], Iterable[Item]]
    is_second: Callable[[Item], bool]
    share: Share = Share()
    _items: tuple[list[Item], list[Item]] = field(default_factory=lambda: ([], []))
    _seen: set[Path] = field(default_factory=set)
    _waiting: list[Path] = field(default_factory=list)
    _listed: float = -float("inf")

    def pick(self, rng: Generator, is_second: bool) -> Item:
        shelf, is_due = self._items[int(is_second)], rng.random() < INTAKE
        while (is_due or len(shelf) < FEWEST) and self._take_in(rng):
            is_due = False
        if not shelf:
            raise ValueError(f"{self.folder} lacks a kind of figure that is needed")
        return shelf[rng.integers(len(shelf))]

    def filled(self, rng: Generator) -> "Shelves[Item]":
        while self._take_in(rng):
            pass
        return self

    def _take_in(self, rng: Generator) -> bool:
        if not self._waiting and time.monotonic() > self._listed + RELIST:
            self._waiting = [
                each for each in figures_in(self.folder) if each not in self._seen and self.share.holds(each)
            ]
            self._seen.update(self._waiting)
            self._listed = time.monotonic()
            rng.shuffle(self._waiting)
        if not self._waiting:
            return False
        for item in self.load(self._waiting.pop()):
            shelf = self._items[int(self.is_second(item))]
            if len(shelf) == MOST:
                del shelf[rng.integers(MOST)]
            shelf.append(item)
        return True
