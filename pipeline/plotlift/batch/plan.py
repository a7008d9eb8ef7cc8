"""Which folders each input gets, and the job that fills them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from hashlib import sha256
from pathlib import Path

import msgspec

from plotlift import __version__
from plotlift.assist.reply import REPLY_FILES
from plotlift.batch.identity import bound, copy_results, match, set_aside
from plotlift.batch.inputs import Input, digest_of_file
from plotlift.batch.job import Job, make_job
from plotlift.batch.ledger import Entry, read_entries, read_entry
from plotlift.batch.names import candidates, key_of, starting_with, starts_of
from plotlift.batch.options import Options
from plotlift.batch.urls import url_of
from plotlift.hints import EDITS_FILE, HintsError, HintsFile, read_hints
from plotlift.output.folder import OutputFolder
from plotlift.output.layout import COPY_MARK, EXPORTS, TOP_FILES, is_figure_folder


class Plan:
    """An input keeps the stem that it had, since edits live under it; a new one takes the plainest that is free."""

    def __init__(self, inputs: list[Input], digests: list[str], entries: list[Entry], out: Path) -> None:
        self._out = out
        self._edited: dict[str, str] = {}  # folders that hold edits, by key
        self._owners: dict[str, str] = {}  # the stem of an earlier input, by its figure's key
        self._hints_at: dict[str, list[HintsFile]] = defaultdict(list)  # those once found beside a path
        for entry in entries:
            names = [entry.stem, *(name for written in entry.figures for name in starts_of(written.figure, entry.stem))]
            self._owners |= dict.fromkeys(map(key_of, names), entry.stem)
            if entry.beside:
                self._hints_at[entry.beside_path] += entry.beside
        self._taken = {key_of(name) for name in (*TOP_FILES, EXPORTS, *self._survey())}
        known = match(inputs, digests, [entry for entry in entries if key_of(entry.stem) not in self._taken])
        self._taken.update(key_of(entry.stem) for entry in entries)
        untried: dict[str, Iterator[str]] = {}  # kept for names that collide, so that no stem is tried twice
        self.stems = [
            entry.stem if entry else self._new_stem(each, untried) for each, entry in zip(inputs, known, strict=True)
        ]
        self._keys, self._edited_keys = sorted(self._taken), sorted(self._edited)

    def longer_stems(self, stem: str) -> frozenset[str]:
        return frozenset(starting_with(self._keys, key_of(stem) + "-"))

    def job(
        self, source: Input, stem: str, options: Options, shared: tuple[HintsFile, ...], shared_path: Path | None
    ) -> tuple[Job, Entry]:
        """The entry has no figures yet."""
        edited = [name for name in starting_with(self._edited_keys, key_of(stem)) if self._may_own(stem, name)]
        edits = {self._edited[name]: _read_edits(self._out / self._edited[name]) for name in edited}
        job, url = make_job(source, stem, options, (), edits, self.longer_stems(stem)), url_of(source.path)
        beside, beside_path = self._own_hints(job, url)
        job = replace(job, hints=shared + beside)
        parts = build_id(), job.sha256, replace(options, pages=None), job.hints
        key, hints = sha256(msgspec.json.encode(parts)).hexdigest(), url_of(shared_path) if shared_path else None
        return job, Entry(stem, url, job.source, job.sha256, options, hints, beside, beside_path, key)

    def _own_hints(self, job: Job, url: str) -> tuple[tuple[HintsFile, ...], str]:
        """They follow a file that has moved without them, and do not pass to another that takes its place."""
        before = read_entry(self._out, job.stem)
        is_left_behind = before and not job.hints and before.beside_path != url and before.sha256 == job.sha256
        if before and before.beside and (is_left_behind or job.problem):
            return before.beside, before.beside_path
        first_read = before.sha256 if before and before.beside is None else job.sha256
        return bound(job.hints, self._hints_at.get(url, ()), first_read), url

    def _may_own(self, stem: str, key: str) -> bool:
        if key in self._owners:
            return self._owners[key] == stem
        return key == key_of(stem) or (key[len(key_of(stem))] in "-~" and key not in self._taken)

    def _survey(self) -> Iterator[str]:
        """Notes where edits are, and yields the names in the output folder that are someone else's."""
        for path in self._out.iterdir():
            key = key_of(path.name)
            if path.is_dir() and not path.is_symlink():
                if (path / EDITS_FILE).is_file():
                    self._edited[key] = path.name
                if key in self._owners or is_figure_folder(path) or all(map(_outlasts_runs, path.iterdir())):
                    continue
            yield path.name

    def _new_stem(self, source: Input, untried: dict[str, Iterator[str]]) -> str:
        stems = untried.get(source.below) or candidates(source.below)
        while (key := key_of(stem := next(stems))) in self._taken or key in self._owners:
            untried[source.below] = stems
        self._taken.add(key)
        return stem


def plan_batch(inputs: list[Input], folder: OutputFolder) -> Plan:
    """Mended figures go with their content: aside where another has replaced it, and to each input that has it."""
    out, entries = folder.path, list(read_entries(folder.path))
    digests = [digest_of_file(Path(each.source)) if entries else "" for each in inputs]
    plan, by_stem = Plan(inputs, digests, entries, out), {entry.stem: entry for entry in entries}
    new = [
        (source, stem, digest)
        for source, stem, digest in zip(inputs, plan.stems, digests, strict=True)
        if digest and (stem not in by_stem or by_stem[stem].sha256 != digest)
    ]
    replaced = [by_stem[stem] for _, stem, _ in new if stem in by_stem and by_stem[stem].is_mended]
    for entry in replaced:
        set_aside(folder, entry)
    renewed = {stem for _, stem, _ in new}
    others = sorted((entry for entry in read_entries(out) if entry.is_mended), key=lambda entry: bool(entry.path))
    mended = {entry.sha256: entry for entry in others if entry.stem not in renewed}
    copies = [(source, stem, mended[digest]) for source, stem, digest in new if digest in mended]
    for source, stem, entry in copies:
        heir = replace(entry, stem=stem, path=url_of(source.path), source=source.shown)
        copy_results(folder, entry, heir, plan.longer_stems(stem))
    return Plan(inputs, digests, list(read_entries(out)), out) if replaced or copies else plan


@cache
def build_id() -> str:
    """The version, and a digest of the code itself, since a checkout changes between versions."""
    package, digest = Path(__file__).parents[1], sha256()
    for path in sorted(package.rglob("*")):
        if path.suffix in (".py", ".onnx"):
            digest.update(path.read_bytes())
    return f"{__version__}+{digest.hexdigest()[:12]}"


def _outlasts_runs(path: Path) -> bool:
    return any(map(path.match, ("edits*.toml", REPLY_FILES, f"*{COPY_MARK}*")))


def _read_edits(folder: Path) -> HintsFile | str:
    try:
        return read_hints(folder / EDITS_FILE)
    except HintsError as error:
        return str(error)
