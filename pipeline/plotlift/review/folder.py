"""An output folder under review."""

import logging
import threading
import time
from pathlib import Path

from plotlift.batch.job import Reader
from plotlift.batch.stored import write_top_files
from plotlift.errors import PlotliftError
from plotlift.output.folder import OutputFolder
from plotlift.output.report import figure_rows
from plotlift.review.figure import LOCK_WAIT, Sitting

OPEN_FIGURES = 8  # whose way back is kept in memory
PATIENCE = 5  # the joined tables wait this many times as long as joining took, so a large folder slows no edit

log = logging.getLogger(__name__)


class Desk:
    def __init__(self, out: Path, read: Reader) -> None:
        self.out = out.resolve()
        self.lock = threading.RLock()  # one thing at a time: PDFium allows no more
        self._read = read
        self._sittings: dict[str, Sitting] = {}
        self._joining: threading.Timer | None = None
        self._join_seconds = 0.0
        self._names: set[str] = set()

    def figures(self) -> list[dict[str, str]]:
        self.join_tables()
        rows = [{"figure": row["figure"], "status": row["status"]} for row in figure_rows(self.out)]
        self._names = {row["figure"] for row in rows}
        return rows

    def holds(self, figure: str) -> bool:
        """Whether it is one of the folder's figures, with no link that leads out of the folder."""
        if figure not in self._names:
            self.figures()
        folder = self.out / figure
        if figure not in self._names or folder.resolve().parent != self.out or not folder.is_dir():
            return False
        return all(path.resolve().is_relative_to(self.out) for path in folder.iterdir())

    def sitting(self, figure: str) -> Sitting:
        sitting = self._sittings.pop(figure, None)
        if sitting is None or not sitting.is_current or sitting.problem:
            sitting = Sitting(self.out, figure, self._read, self._join_tables_soon)
        self._sittings[figure] = sitting
        if len(self._sittings) > OPEN_FIGURES:
            del self._sittings[next(iter(self._sittings))]
        return sitting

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
                self._joining, self._join_seconds = None, time.monotonic() - start
            except (OSError, PlotliftError) as error:
                log.warning("the edits are saved, but not yet in %s: %s", self.out / "data.csv", error)

    def _join_tables_soon(self) -> None:
        if self._joining is not None:
            self._joining.cancel()
        self._joining = threading.Timer(PATIENCE * self._join_seconds, self.join_tables)
        self._joining.daemon = True
        self._joining.start()
