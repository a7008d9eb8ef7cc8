"""One input's stored figures through a run: which stay, which pages are to be read, and what replaces what."""

from dataclasses import replace

from plotlift.batch.identity import set_aside
from plotlift.batch.job import Job, Outcome, no_figure
from plotlift.batch.ledger import WHOLE, Entry, Written, read_entry, write_entry
from plotlift.batch.mending import still_mended
from plotlift.batch.stored import rename_source, stored_pixels
from plotlift.errors import InputError
from plotlift.hints import HintsFile, apply_edits
from plotlift.model.doubt import Doubt
from plotlift.model.hints import Hints
from plotlift.output.files import FigureFiles, figure_files
from plotlift.output.folder import OutputFolder
from plotlift.output.record import Record, load_record

GONE = Doubt("read again, the file no longer gives this figure; this is the reading that was mended")


class Results:
    def __init__(self, folder: OutputFolder, job: Job, entry: Entry, force: bool) -> None:
        """`entry` describes the input as it is now, and has no figures."""
        self.job, self.setbacks = job, list[str]()  # failures that left an earlier result in place
        self._folder, self._entry = folder, entry
        self._replaced: Entry | None = None  # of another content at this place, until the first result comes
        if before := read_entry(folder.path, job.stem):
            if job.sha256 not in ("", before.sha256):
                self._replaced = before
            elif job.problem:
                self._entry = before
            else:
                self._take_over(before, force)

    def unread(self) -> list[int]:
        """The chosen pages that are not done, or `WHOLE`."""
        pages = range(1, self._entry.pages + 1) or [WHOLE]
        done = set(self._entry.done)
        return [page for page in pages if page not in done and self._is_chosen(page)]

    def set_pages(self, count: int) -> None:
        self._entry = replace(self._entry, pages=count, done=tuple(filter(None, self._entry.done)))

    def commit(self, part: tuple[int, ...], outcome: Outcome) -> None:
        """Stores what these pages gave, or the whole file if none are named."""
        entry, new = self._entry, {figure.figure: figure for figure in outcome.figures}
        old = [written for written in entry.figures if not part or written.page in (WHOLE, *part)]
        setbacks = len(self.setbacks)
        staying = self._spared_by_failures(old, new)
        staying |= self._mended(old, new, staying)
        if self._replaced:
            old, self._replaced = self._retire(self._replaced, outcome), None
        obsolete = [written for written in old if written.figure not in new and written.figure not in staying]
        going = {written.figure for written in obsolete} | set(new)
        figures = [written for written in entry.figures if written.figure not in going]
        figures += [Written.of(figure, self.job.key_of(name)) for name, figure in new.items()]
        order = {figure.figure: place for place, figure in enumerate(outcome.figures)}
        figures.sort(key=lambda written: (written.page, order.get(written.figure, 0)))
        pages, done = entry.pages, set(entry.done) - set(part)
        if len(self.setbacks) == setbacks:
            pages, done = (pages, done) if part else (0, set())
            done |= set(part or [WHOLE]) if outcome.lasting else set()
        # The folders are claimed first and the pages done last, so that the next run makes good a stop in between.
        undone = tuple(page for page in entry.done if part and page not in part)
        write_entry(self._folder, replace(entry, figures=(*figures, *obsolete), done=undone))
        for written in obsolete:
            self._folder.remove(written.figure)
        for figure in new.values():
            self._folder.save(figure)
        self._entry = replace(entry, figures=tuple(figures), pages=pages, done=tuple(sorted(done)))
        write_entry(self._folder, self._entry)

    def finish(self) -> None:
        """A file that was read page by page has a row even if no page holds a figure."""
        if not self._entry.figures:
            self.commit((WHOLE,), Outcome([figure_files(no_figure(self.job), None)], lasting=False))

    def _is_chosen(self, page: int) -> bool:
        return page == WHOLE or self.job.options.pages is None or page in self.job.options.pages

    def _take_over(self, before: Entry, force: bool) -> None:
        job, entry = self.job, self._entry
        done = set(before.done if before.key == entry.key else ())
        done -= {page for page in done if force and self._is_chosen(page)}
        figures, kept, earlier = [], {}, {}
        for written in before.figures:
            name, is_whole = written.figure, self._folder.is_whole(written.figure)
            try:
                if before.source != entry.source:
                    rename_source(self._folder, name, entry.source)
                stored, mended = (
                    self._load_mended(name) if self._may_be_mended(written) or not is_whole else (None, None)
                )
            except InputError:
                done -= {written.page, WHOLE}
                continue
            if mended and force and self._is_chosen(written.page):
                earlier[name] = mended
            elif mended:
                kept[name] = mended
                if mended is not stored or before.key != entry.key or not is_whole:
                    self._folder.save(files := figure_files(mended, stored_pixels(self._folder.path / name)))
                    written, is_whole = Written.of(files, ""), "picture.png" in files.files
                written = replace(written, key=job.key_of(name))
            if not is_whole or written.key != job.key_of(name):
                done -= {written.page, WHOLE}
            figures.append(written)
        self.job = replace(job, kept=kept, earlier=earlier)
        self._entry = replace(entry, figures=tuple(figures), pages=before.pages, done=tuple(sorted(done)))
        if self._entry != before:
            write_entry(self._folder, self._entry)

    def _may_be_mended(self, written: Written) -> bool:
        return written.figure in self.job.edits or any(file.edit for file in self.job.hints)

    def _load_mended(self, figure: str) -> tuple[Record, Record | None]:
        record, edits = load_record(self._folder.path / figure), self.job.edits.get(figure, HintsFile())
        return record, None if isinstance(edits, str) else still_mended(record, self.job.hints, edits, self.job.sha256)

    def _spared_by_failures(self, old: list[Written], new: dict[str, FigureFiles]) -> set[str]:
        """A failure takes the place of no finished figure: it leaves `new`, and is reported."""
        failures = [figure for figure in new.values() if figure.status == "failed"]
        unmatched = [each for each in old if each.figure not in new or new[each.figure].status == "failed"]
        spared = set()
        for failure in failures:
            covered = [written for written in unmatched if failure.page in (WHOLE, written.page)]
            if any(written.status != "failed" for written in covered):
                spared |= {written.figure for written in covered}
                self.setbacks.append(f"{new.pop(failure.figure).figure}: {failure.reason}")
        return spared

    def _mended(self, old: list[Written], new: dict[str, FigureFiles], spared: set[str]) -> set[str]:
        """The mended figures that stay. A later release may cut a page into other figures than theirs."""
        staying, known = set(), {written.figure for written in old}
        for written in (each for each in old if each.figure not in spared):
            name, path = written.figure, self._folder.path / written.figure
            if name in self.job.kept:
                staying.add(name)
                if name not in new:
                    for other in [key for key in new if key not in known and new[key].page == written.page]:
                        del new[other]
                        self._folder.notes.append(f"{other} is left out, as it may be the mended {name}; see --force")
                elif (path / "picture.png").exists():
                    del new[name]
            elif name in self.job.earlier and name not in new:
                record = self.job.earlier[name]
                doubts = () if GONE in record.reading.doubts else (GONE,)
                record = replace(record, reading=apply_edits(record.reading, Hints(doubts=doubts)))
                new[name] = figure_files(record, stored_pixels(path))
        return staying

    def _retire(self, replaced: Entry, outcome: Outcome) -> list[Written]:
        """The figures of the content that this one replaces. A broken download must not cost them."""
        is_finished = any(written.status in ("ok", "review") for written in replaced.figures)
        if is_finished and not replaced.is_mended and any(figure.status == "failed" for figure in outcome.figures):
            set_aside(self._folder, replaced)
        return list(replaced.figures)
