"""What a folder of figures holds, on two shelves. The generator may still be filling the folder."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Generic, TypeVar

from training.series.panels import figures_in

Item = TypeVar("Item")


class Shelves(Generic[Item]):
    def __init__(self, folder: Path, load: Callable[[Path], Iterable[Item]], is_second: Callable[[Item], bool]) -> None:
        self.folder, self.load, self.is_second, self.seen = folder, load, is_second, set[Path]()
        self.items: tuple[list[Item], list[Item]] = [], []

    def refilled(self) -> tuple[list[Item], list[Item]]:
        for figure in sorted(set(figures_in(self.folder)) - self.seen):
            self.seen.add(figure)
            for item in self.load(figure):
                self.items[self.is_second(item)].append(item)
        return self.items
