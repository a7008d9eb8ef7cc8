"""One figure under review: its edits, its reading, and the way back."""

import hashlib
import logging
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from plotlift.batch.job import Reader
from plotlift.batch.mending import with_edits
from plotlift.batch.options import Options
from plotlift.batch.stored import reopen, set_edits_aside, source_has_changed, store, stored_pixels, typed_hints
from plotlift.errors import InputError, PlotliftError
from plotlift.hints import EDITS_FILE, HintsFile, hints_for, parse_hints
from plotlift.hints.apply import apply_edit
from plotlift.hints.gather import digest_of, is_stale
from plotlift.hints.targets import LostEdit
from plotlift.hints.text import with_entry, with_hash, without_last_entry
from plotlift.model.edits import ClearRegion
from plotlift.model.geometry import Box
from plotlift.model.picture import Picture, Pixels
from plotlift.output.folder import OutputFolder
from plotlift.output.layout import checksum
from plotlift.output.record import RECORD_FILE, Record, load_record
from plotlift.review.changes import Change, edit_for
from plotlift.review.reader import PanelReader

LOCK_WAIT = 10.0  # seconds; enough for the tables of a large folder to be joined, not for a batch to end
QUICK_UNDOS = 100  # states kept in memory; going back further makes the edits again

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class State:
    text: str  # of `edits.toml`
    record: Record


class OpenFigure:
    def __init__(self, out: Path, figure: str, read: Reader, on_save: Callable[[], None]) -> None:
        self._out, self._figure, self._read, self._on_save = out, figure, read, on_save
        self._past: deque[State] = deque(maxlen=QUICK_UNDOS)
        self._undone: list[State] = []
        self._stamp = self._stamp_on_disk()
        self._last_reader: tuple[tuple[Box, ...], PanelReader] | None = None
        self.last_token = ""  # of the last change that was made
        self.state = State("", load_record(out / figure))
        self.problem = ""  # why nothing can be changed here
        try:
            self._catch_up()
        except InputError as error:
            self.problem = str(error)

    @property
    def revision(self) -> str:
        """By content, so that a change which failed can be sent again, also to a server that was started anew."""
        stored = checksum(self._out / self._figure / RECORD_FILE)
        return hashlib.sha256(f"{stored}{self.state.text}".encode()).hexdigest()[:16]

    @property
    def ignored(self) -> tuple[Box, ...]:
        record = self.state.record
        own = () if self.problem else (_parse(self.state.text),)
        hints = hints_for([*self._typed_hints, *own], {record.label, record.figure}, record.sha256)
        return (*hints.ignore, *(Box(*edit.box) for edit in hints.edits if isinstance(edit, ClearRegion)))

    @property
    def is_current(self) -> bool:
        """False once a run, an editor or another server has touched its files."""
        return self._stamp == self._stamp_on_disk()

    @property
    def is_stale(self) -> bool:
        return not self.problem and is_stale(_parse(self.state.text), self.state.record.sha256)

    @property
    def can_undo(self) -> bool:
        return without_last_entry(self.state.text) is not None

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def change(self, change: Change) -> None:
        self._require_editable()
        record = self.state.record
        try:
            edit = edit_for(change, record.reading, self._reader)
            apply_edit(record.reading, edit)
        except LostEdit as lost:
            raise InputError(str(lost)) from None
        self._advance(self._state_for(with_entry(self.state.text, edit, record.sha256)))

    def undo(self) -> None:
        self._require_editable()
        present, text = self.state, without_last_entry(self.state.text)
        if text is None:
            raise InputError("there is nothing to undo")
        self._save(self._past[-1] if self._past else self._state_for(text))
        if self._past:
            self._past.pop()
        self._undone.append(present)

    def redo(self) -> None:
        if not self._undone:
            raise InputError("there is nothing to redo")
        present = self.state
        self._save(self._undone[-1])
        self._undone.pop()
        self._past.append(present)

    def keep_stale_edits(self) -> None:
        self._require_stale()
        self._save(self._state_for(with_hash(self.state.text, self.state.record.sha256)))

    def set_stale_edits_aside(self) -> None:
        self._require_stale()
        fresh = self._state_for("")
        with OutputFolder(self._out, LOCK_WAIT) as folder:
            set_edits_aside(folder, self._figure)
        self._save(fresh)

    def _catch_up(self) -> None:
        """Edits typed by hand, or saved just before a crash, are not yet in the reading."""
        path, record = self._out / self._figure / EDITS_FILE, self.state.record
        data = path.read_bytes() if path.exists() else b""
        edits = parse_hints(data, EDITS_FILE)
        self.state = State(data.decode("utf-8-sig").replace("\r\n", "\n"), record)
        if record.reading.status == "failed":
            raise InputError("the file could not be read, so there is nothing to mend here")
        if source_has_changed(self._out, record):
            raise InputError(f"{record.source} has changed since it was read; run digitize again")
        if digest_of(edits) != record.edits:
            self._save(self._state_for(self.state.text))

    def _require_editable(self) -> None:
        if self.problem:
            raise InputError(self.problem)
        if self.is_stale:
            raise InputError("first choose what becomes of the edits made before the file changed")

    def _require_stale(self) -> None:
        if not self.is_stale:
            raise InputError("the edits belong to the file as it is")

    def _state_for(self, text: str) -> State:
        """The picture is read again only for a hint; edits change the stored reading."""
        edits = _parse(text)
        record = with_edits(self.state.record, edits) or reopen(self._out, self._figure).read(edits, self._read)
        return State(text, record)

    def _advance(self, state: State) -> None:
        present = self.state
        self._save(state)
        self._past.append(present)
        self._undone.clear()

    def _save(self, state: State) -> None:
        """The edits go first: all else follows from them. If the rest cannot be written, they are taken back."""
        with OutputFolder(self._out, LOCK_WAIT) as folder:
            if not self.is_current:
                raise InputError("the figure's files have changed meanwhile; load the page again")
            try:
                self._write_edits(folder, state.text, self.state.text)
                store(folder, state.record, self._pixels)
                self.state = state
            except (OSError, PlotliftError):
                self._write_edits(folder, self.state.text, state.text)
                raise
            finally:
                self._stamp = self._stamp_on_disk()
        for note in folder.notes:
            log.warning(note)
        self._on_save()

    def _write_edits(self, folder: OutputFolder, text: str, unless: str) -> None:
        if text != unless:
            folder.replace(f"{self._figure}/{EDITS_FILE}", [text.encode()])

    def _reader(self) -> PanelReader:
        ignored = self.ignored
        if self._last_reader is None or self._last_reader[0] != ignored:
            try:
                source = reopen(self._out, self._figure)
                picture, options = source.picture, source.options
            except PlotliftError:  # a paper that has gone still has its picture here
                if self._pixels is None:
                    raise
                picture, options = Picture(self._pixels), Options()
            self._last_reader = ignored, PanelReader(picture, ignored, self.state.record.reading.turn, options.ocr)
        return self._last_reader[1]

    @cached_property
    def _typed_hints(self) -> tuple[HintsFile, ...]:
        try:
            return typed_hints(self._out, self.state.record)
        except PlotliftError:  # the stored reading can be mended without them
            return ()

    @cached_property
    def _pixels(self) -> Pixels | None:
        return stored_pixels(self._out / self._figure)

    def _stamp_on_disk(self) -> list[tuple[int, int, int]]:
        paths = (self._out / self._figure / name for name in (RECORD_FILE, EDITS_FILE))
        return [(s.st_ino, s.st_mtime_ns, s.st_size) for s in (path.stat() for path in paths if path.exists())]


@lru_cache(maxsize=2)
def _parse(text: str) -> HintsFile:
    return parse_hints(text.encode(), EDITS_FILE)
