"""An output folder under review."""

import logging
import threading
import time
from pathlib import Path
from typing import IO

from plotlift.batch.job import Reader
from plotlift.batch.stored import write_top_files
from plotlift.batch.workers import Runner
from plotlift.errors import PlotliftError
from plotlift.output.folder import OutputFolder
from plotlift.output.report import ORDER, confidences
from plotlift.review.figure import LOCK_WAIT, OpenFigure
from plotlift.review.uploads import add_file

OPEN_FIGURES = 8  # whose way back is kept in memory
JOIN_DELAY = 5  # the joined tables wait this many times as long as joining took, so a large folder slows no edit

log = logging.getLogger(__name__)


class ReviewFolder:
    def __init__(self, out: Path, read: Reader, runner: Runner) -> None:
        """`runner` reads the files that are added, within the limits of a batch."""
        self.out = out.resolve()
        self.lock = threading.RLock()  # one thing at a time: PDFium allows no more
        self._read, self._runner = read, runner
        self._opened: dict[str, OpenFigure] = {}
        self._joining: threading.Timer | None = None
        self._join_seconds = 0.0
        self._names: set[str] = set()

    def figures(self) -> list[dict[str, str]]:
        self.join_tables()
        statuses = OutputFolder(self.out).statuses() if (self.out / "figures.csv").exists() else {}
        self._names = set(statuses)
        confidence = confidences(self.out)
        doubtful_first = sorted(statuses.items(), key=lambda each: (ORDER.index(each[1]), confidence.get(each[0], 0)))
        return [{"figure": figure, "status": status} for figure, status in doubtful_first]

    def add(self, name: str, content: IO[bytes]) -> list[str]:
        return add_file(self.out, name, content, self._runner, LOCK_WAIT)

    def holds(self, figure: str) -> bool:
        """Whether it is one of the folder's figures, with no link that leads out of the folder."""
        if figure not in self._names:
            self.figures()
        folder = self.out / figure
        if figure not in self._names or folder.resolve().parent != self.out or not folder.is_dir():
            return False
        return all(path.resolve().is_relative_to(self.out) for path in folder.iterdir())

    def open(self, figure: str) -> OpenFigure:
        opened = self._opened.pop(figure, None)
        if opened is None or not opened.is_current or opened.problem:
            opened = OpenFigure(self.out, figure, self._read, self._join_tables_soon)
        self._opened[figure] = opened
        if len(self._opened) > OPEN_FIGURES:
            del self._opened[next(iter(self._opened))]
        return opened

    def join_tables(self) -> None:
        """Bring the folder's own tables and report up to date, if a change is waiting."""
        with self.lock:
            if self._joining is None:
                return
            self._joining.cancel()
            start = time.monotonic()
            try:
                with OutputFolder(self.out, LOCK_WAIT) as folder:
                    write_top_files(folder, folder.names())
                for note in folder.notes:
                    log.warning(note)
                self._joining, self._join_seconds = None, time.monotonic() - start
            except (OSError, PlotliftError) as error:
                log.warning("the edits are saved, but not yet in %s: %s", self.out / "data.csv", error)

    def _join_tables_soon(self) -> None:
        if self._joining is not None:
            self._joining.cancel()
        self._joining = threading.Timer(JOIN_DELAY * self._join_seconds, self.join_tables)
        self._joining.daemon = True
        self._joining.start()
