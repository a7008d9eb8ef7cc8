"""An input is known by its content: which earlier input each one is, and what follows it from there."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

from msgspec import structs

from plotlift.assist.reply import REPLY_FILES
from plotlift.batch.inputs import Input, digest_of_file
from plotlift.batch.ledger import Entry, Written, read_entry, write_entry
from plotlift.batch.names import figure_name
from plotlift.batch.stored import set_edits_aside, stored_pixels
from plotlift.batch.urls import path_of, url_of
from plotlift.errors import InputError
from plotlift.hints import EDITS_FILE, HintsError, HintsFile, read_hints
from plotlift.hints.text import with_hash
from plotlift.output.files import figure_files
from plotlift.output.folder import OutputFolder
from plotlift.output.record import load_record

MOST_PARTS = 6  # of a path's end, by which files of equal content are told apart after a move


def match(inputs: Sequence[Input], digests: Sequence[str], entries: Sequence[Entry]) -> list[Entry | None]:
    """For each input: the entry of its content, at the likeliest place; failing that, the entry of its place."""
    urls, found = [url_of(each.path) for each in inputs], dict[int, Entry]()
    free = {entry.stem: entry for entry in entries if entry.path}

    def pair(key: Callable[[str, str], Hashable], only: Callable[[Entry], bool] = lambda _: True) -> None:
        by_key = defaultdict(list)
        for entry in reversed(free.values()):
            by_key[key(entry.path, entry.sha256)].append(entry)
        for index, known in enumerate(zip(urls, digests, strict=True)):
            options = [] if index in found else by_key.get(key(*known), [])
            while options and index not in found:
                if only(entry := options.pop()):
                    found[index] = free.pop(entry.stem)

    pair(lambda url, digest: (url, digest))
    for parts in range(MOST_PARTS, 0, -1):
        pair(lambda url, digest, parts=parts: (digest or url, *url.split("/")[-parts:]))  # type: ignore[misc]
    pair(lambda url, digest: digest or url, lambda entry: digest_of_file(path_of(entry.path)) != entry.sha256)
    pair(lambda url, _: url)
    return [found.get(index) for index in range(len(inputs))]


def bound(found: Sequence[HintsFile], earlier: Sequence[HintsFile], sha256: str) -> tuple[HintsFile, ...]:
    """Hints that name no content are for the one that they were first read with."""
    first = {structs.replace(file, source_sha256=""): file for file in earlier}
    return tuple(
        file if file.source_sha256 else first.get(file) or structs.replace(file, source_sha256=sha256) for file in found
    )


def set_aside(folder: OutputFolder, entry: Entry) -> None:
    """Keeps the results of a content that another has replaced. Its edits stay too, marked as made for it."""
    stem = f"{entry.stem}-{entry.sha256[:8]}"
    copy_results(folder, entry, replace(entry, stem=stem, path=""))
    folder.notes.append(f"{entry.source} has changed; its earlier results are kept under the id {stem}")
    for name in (f"{written.figure}/{EDITS_FILE}" for written in entry.figures):
        try:
            if not read_hints(folder.path / name).source_sha256:
                folder.replace(name, [with_hash((folder.path / name).read_text("utf-8-sig"), entry.sha256).encode()])
        except HintsError:
            continue


def copy_results(folder: OutputFolder, entry: Entry, to: Entry, longer_stems: frozenset[str] = frozenset()) -> None:
    """Gives the figures of `entry`, with their edits and replies, to another input of the same content."""
    before, figures = read_entry(folder.path, to.stem), []
    for origin in (folder.path / written.figure for written in entry.figures):
        try:
            record = load_record(origin)
        except InputError:
            continue
        name = figure_name(to.stem, record.label, longer_stems)
        for path in (*origin.glob(EDITS_FILE), *origin.glob(REPLY_FILES)):
            if path.name == EDITS_FILE:
                set_edits_aside(folder, name, unless=path.read_bytes())
            folder.replace(f"{name}/{path.name}", [path.read_bytes()])
        folder.save(files := figure_files(replace(record, figure=name, source=to.source), stored_pixels(origin)))
        figures.append(Written.of(files, ""))
    for name in {written.figure for written in (before.figures if before else ())} - {each.figure for each in figures}:
        folder.remove(name)
    write_entry(folder, replace(to, figures=tuple(figures), done=()))
