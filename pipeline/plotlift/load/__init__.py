"""From a file's bytes to its pictures. The content decides how it is read; the name does not."""

from collections.abc import Container, Iterator

from plotlift.errors import InputError
from plotlift.load.raster import load_raster
from plotlift.model.picture import Picture


def load(data: bytes, pages: Container[int] | None = None, pixels: bool = False) -> Iterator[Picture | InputError]:
    """Each picture in turn, or the error of a page that is lost. An unreadable file raises `InputError`."""
    if not data:
        raise InputError("the file is empty")
    return load_raster(data, pages)
