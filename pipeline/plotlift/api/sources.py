"""From paths, bytes, streams and pictures in memory to jobs."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from hashlib import sha256
from io import BytesIO, TextIOBase
from itertools import groupby
from pathlib import Path
from typing import IO, Any

import numpy as np
from PIL import Image

from plotlift.batch.inputs import Input, as_text, find_inputs
from plotlift.batch.job import Job, make_job
from plotlift.batch.names import candidates, key_of, starting_with
from plotlift.batch.options import Options
from plotlift.errors import InputError, LimitError, UsageError
from plotlift.hints import HintsFile
from plotlift.limits import MAX_FILE_BYTES
from plotlift.stages.load.raster import to_eight_bits, to_pixels


@dataclass(frozen=True, slots=True)
class InMemory:
    """An input that is no file on a disk, so no hints lie beside it."""

    content: bytes | Image.Image
    shown: str = ""  # as the `source` column gives it
    below: str = "figure"  # its figures are named after this

    def read(self) -> bytes:
        if isinstance(self.content, Image.Image):
            Image.fromarray(to_pixels(self.content)).save(file := BytesIO(), "BMP")
            return file.getvalue()
        if len(self.content) > MAX_FILE_BYTES:
            raise LimitError(f"the file is larger than {MAX_FILE_BYTES // 10**6} MB, the limit")
        return self.content


Source = Input | InMemory


def find_sources(given: object) -> list[Source]:
    """Raises `UsageError` before anything is read. A file given twice counts once."""
    sources: dict[str | int, Source] = {}
    try:
        for _, group in groupby(_flattened(given), type):
            run = list(group)
            found: list[Source] = [each for each in run if isinstance(each, InMemory)]
            found += find_inputs(each for each in run if isinstance(each, Path)).inputs
            for source in found:
                sources.setdefault(source.path if isinstance(source, Input) else len(sources), source)
    except OSError as error:
        raise UsageError(f"{error.filename!s:.200}: {error.strerror}") from error
    return list(sources.values())


def jobs_of(sources: list[Source], options: Options, hints: tuple[HintsFile, ...]) -> Iterator[Job]:
    """Each file is opened only when its job is asked for."""
    stems: dict[str, str] = {}
    untried: dict[str, Iterator[str]] = {}
    for source in sources:
        names = untried.setdefault(source.below, candidates(source.below))
        stem = next(name for name in names if key_of(name) not in stems)
        stems[key_of(stem)] = stem
    keys = sorted(stems)
    for source, (key, stem) in zip(sources, stems.items(), strict=True):
        longer = frozenset(starting_with(keys, key + "-"))
        if isinstance(source, Input):
            yield make_job(source, stem, options, hints, longer_stems=longer)
            continue
        try:
            data, problem = source.read(), ""
        except InputError as error:
            data, problem = b"", str(error)
        yield Job(
            stem, source.shown, data, sha256(data).hexdigest(), options, hints, longer_stems=longer, problem=problem
        )


def read_stream(stream: IO[bytes]) -> bytes:
    """Stops just past the limit, so that an endless pipe is refused. A raw stream gives its bytes in parts."""
    data = bytearray()
    while len(data) <= MAX_FILE_BYTES and (part := stream.read(1 << 20)):
        data += part
    return bytes(data)


def _flattened(given: Any) -> Iterator[Path | InMemory]:
    if isinstance(given, InMemory):
        yield given
    elif isinstance(given, str | os.PathLike):
        yield _at_path(os.fsdecode(given))
    elif isinstance(given, bytes | bytearray | memoryview):
        yield InMemory(bytes(given))
    elif isinstance(given, Image.Image):
        yield InMemory(given)
    elif hasattr(given, "read"):
        yield _from_file(given)
    elif hasattr(given, "__array__"):
        yield InMemory(_as_image(np.asarray(given)))
    elif isinstance(given, Iterable) and not isinstance(given, Mapping):
        for each in given:
            yield from _flattened(each)
    else:
        kinds = "a path, bytes, a binary file, a Pillow image, an array or a list of these"
        raise UsageError(f"expected {kinds}, not {type(given).__name__}")


def _at_path(name: str) -> Path | InMemory:
    """A named pipe, as from the shell's <(command), can be read only once."""
    if not name:
        raise UsageError("the path is empty")
    if not (path := Path(os.path.expanduser(name))).is_fifo():  # noqa: PTH111 (Path's raises on ~$draft.png)
        return path
    with path.open("rb") as pipe:
        return _from_file(pipe)


def _from_file(file: IO[bytes]) -> InMemory:
    if isinstance(file, TextIOBase):
        raise UsageError('the file is open as text; open it with the mode "rb"')
    try:
        if hasattr(file, "seekable") and file.seekable():
            file.seek(0)  # a buffer that was just written to stands at its end
        data = read_stream(file)
    except (OSError, TypeError, ValueError) as error:
        raise UsageError(f"the file object cannot be read: {error}") from error
    name = getattr(file, "name", None)
    return InMemory(data, as_text(name), Path(name).name) if name and isinstance(name, str) else InMemory(data)


def _as_image(array: np.ndarray) -> Image.Image:
    array = array[..., 0] if array.shape[2:] == (1,) else array
    if array.dtype.kind not in "buif" or array.ndim < 2 or array.shape[2:] not in ((), (3,), (4,)) or not array.size:
        raise UsageError(
            f"expected an array of numbers of shape (rows, columns[, 3 or 4]), not {array.dtype} {array.shape}"
        )
    return Image.fromarray(to_eight_bits(array))
