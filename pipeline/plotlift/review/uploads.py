"""Files that are pasted or dropped on the page. They are kept in the output folder, and read as any input is."""

from pathlib import Path, PureWindowsPath
from typing import IO

from plotlift.batch.inputs import Input, digest_of_file
from plotlift.batch.ledger import read_entries
from plotlift.batch.names import candidates
from plotlift.batch.run import Batch, run_batch
from plotlift.batch.stored import write_top_files
from plotlift.batch.urls import url_of
from plotlift.batch.workers import Runner
from plotlift.output.folder import CHUNK, OutputFolder
from plotlift.stages.load import SUFFIXES

ADDED = "added files"  # no figure's name has a space


def add_file(out: Path, name: str, content: IO[bytes], runner: Runner, wait: float) -> list[str]:
    """Its figures, which join those in the tables. The same file again gives the same figures, with their edits."""
    with OutputFolder(out, wait) as folder:
        earlier = folder.names() if (out / "figures.csv").exists() else []
        folder.replace(f"{ADDED}/.incoming", iter(lambda: content.read(CHUNK), b""))
        incoming = out / ADDED / ".incoming"
        path = _free_path(incoming, PureWindowsPath(name))
        incoming.replace(path)
    source = Input(str(path), path.name)
    try:
        run_batch(Batch([source], out), runner)
    finally:
        entries = [entry for entry in read_entries(out) if entry.path == url_of(source.path)]
        added = [written.figure for entry in entries for written in entry.figures]
        with OutputFolder(out, wait) as folder:
            write_top_files(folder, list(dict.fromkeys(earlier + added)))
    return added


def _free_path(incoming: Path, given: PureWindowsPath) -> Path:
    suffix = given.suffix.lower() if given.suffix.lower() in (*SUFFIXES, ".tar", ".json") else ""
    digest = digest_of_file(incoming)
    paths = (incoming.with_name(stem + suffix) for stem in candidates(given.stem.replace(".", "_") or "figure"))
    return next(path for path in paths if not path.exists() or digest_of_file(path) == digest)
