"""Which folders each input gets, and the job that fills them."""

from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from pathlib import Path

import msgspec

from plotlift import __version__
from plotlift.assist.reply import REPLY_FILES
from plotlift.batch.inputs import Input, as_text
from plotlift.batch.job import Job
from plotlift.batch.ledger import read_entries
from plotlift.batch.names import candidates, key_of, starting_with, starts_of
from plotlift.batch.options import Options
from plotlift.batch.urls import path_of, url_of
from plotlift.errors import InputError
from plotlift.hints import EDITS_FILE, HintsError, HintsFile, hints_beside, read_hints
from plotlift.output.folder import EXPORTS, TOP_FILES, is_figure_folder


class Plan:
    """An input keeps the stem that it had, since edits live under it; a new one takes the plainest that is free."""

    def __init__(self, inputs: list[Input], out: Path) -> None:
        self._out = out
        self._edited: dict[str, str] = {}  # folders that hold edits, by key
        self._owners: dict[str, tuple[str, str, str]] = {}  # stem, URL and hash of an earlier input, by figure's key
        for entry in read_entries(out):
            names = [entry.stem, *(name for written in entry.figures for name in starts_of(written.figure, entry.stem))]
            self._owners |= dict.fromkeys(map(key_of, names), (entry.stem, entry.path, entry.sha256))
        self._taken = {key_of(name) for name in (*TOP_FILES, EXPORTS, *self._survey())}
        self.stems = self._assign(inputs)
        self._keys = sorted(self._taken | {key_of(stem) for stem, _, _ in self._owners.values()})
        self._edited_keys = sorted(self._edited)

    def job(self, source: Input, stem: str, options: Options, hints: tuple[HintsFile, ...]) -> Job:
        key = key_of(stem)
        edited = [name for name in starting_with(self._edited_keys, key) if self._may_own(stem, name)]
        edits = {self._edited[name]: _read_edits(self._out / self._edited[name]) for name in edited}
        rivals = frozenset(starting_with(self._keys, key + "-"))
        return make_job(source, stem, options, hints, edits, rivals)

    def _may_own(self, stem: str, key: str) -> bool:
        if key in self._owners:
            return self._owners[key][0] == stem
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

    def _assign(self, inputs: list[Input]) -> list[str]:
        known = {url: stem for stem, url, _ in self._owners.values() if key_of(stem) not in self._taken}
        stems = [known.get(url_of(each.path)) for each in inputs]
        self._taken.update(key_of(stem) for stem in stems if stem)
        untried: dict[str, Iterator[str]] = {}  # kept for names that collide, so that no stem is tried twice
        return [stem or self._new_stem(each, untried) for each, stem in zip(inputs, stems, strict=True)]

    def _new_stem(self, source: Input, untried: dict[str, Iterator[str]]) -> str:
        stems = untried.get(source.below) or candidates(source.below)
        while not self._is_free(stem := next(stems), source):
            untried[source.below] = stems
        self._taken.add(key_of(stem))
        return self._owners[key_of(stem)][0] if key_of(stem) in self._owners else stem

    def _is_free(self, stem: str, source: Input) -> bool:
        """An earlier input gives its stem up only if it has gone, or this one is a copy of it."""
        key = key_of(stem)
        if key in self._taken or key not in self._owners:
            return key not in self._taken
        owner, url, digest = self._owners[key]
        try:
            return key_of(owner) == key and (not path_of(url).exists() or sha256(source.read()).hexdigest() == digest)
        except (InputError, OSError):
            return False


def make_job(
    source: Input,
    stem: str,
    options: Options,
    hints: tuple[HintsFile, ...],
    edits: dict[str, HintsFile | str] | None = None,
    rivals: frozenset[str] = frozenset(),
) -> Job:
    data, problem = b"", ""
    try:
        data = source.read()
        hints += tuple(read_hints(path) for path in hints_beside(Path(source.source)))
    except (InputError, HintsError) as error:
        problem = as_text(str(error))
    return Job(stem, source.shown, data, sha256(data).hexdigest(), options, hints, edits or {}, rivals, problem)


def change_key(job: Job) -> str:
    parts = build_id(), job.sha256, job.options, job.hints, job.edits, job.problem, job.replies
    return sha256(msgspec.json.encode(parts, order="sorted")).hexdigest()


@cache
def build_id() -> str:
    """The version, and a digest of the code itself, since a checkout changes between versions."""
    package, digest = Path(__file__).parents[1], sha256()
    for path in sorted(package.rglob("*")):
        if path.suffix in (".py", ".onnx"):
            digest.update(path.read_bytes())
    return f"{__version__}+{digest.hexdigest()[:12]}"


def _outlasts_runs(path: Path) -> bool:
    return path.name == EDITS_FILE or path.match(REPLY_FILES)


def _read_edits(folder: Path) -> HintsFile | str:
    try:
        return read_hints(folder / EDITS_FILE)
    except HintsError as error:
        return str(error)
