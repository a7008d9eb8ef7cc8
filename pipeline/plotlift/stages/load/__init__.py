"""From a file's bytes to its pictures. The content decides how it is read; the name does not."""

import re
from collections.abc import Container, Iterator
from pathlib import Path

from plotlift.errors import InputError
from plotlift.model.picture import Picture
from plotlift.stages.load.raster import load_raster

SUFFIXES = ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".bmp", ".gif", ".pdf", ".svg"
HEAD = 4096  # bytes that tell a file's kind
RASTER = re.compile(rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|RIFF....WEBP|BM....\0{4}|GIF8[79]a", re.DOTALL)
PDF = re.compile(rb".{0,1024}?%PDF-\d", re.DOTALL)  # viewers allow this much before the header
XML = re.compile(rb"(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*<")
SVG = re.compile(rb"(\xef\xbb\xbf)?(\s|<[?!][^>]*>)*+<svg\b")


def load(data: bytes, pages: Container[int] | None = None, pixels: bool = False) -> Iterator[Picture | InputError]:
    """Each picture in turn, or the error of a page that is lost. An unreadable file raises `InputError`."""
    if not data:
        raise InputError("the file is empty")
    head = data[:HEAD]
    if not RASTER.match(head):  # the other formats' libraries are imported only now, to keep a picture's start quick
        from plotlift.stages.load import wpd
        from plotlift.stages.load.vector.pdf import load_pdf

        if wpd.is_tar(head) or wpd.is_project(head):
            return wpd.load_project(data)
        if PDF.match(head):
            return load_pdf(data, pages, pixels)
        if XML.match(head):
            from plotlift.stages.load.svg import load_svg

            return load_svg(data, pixels)
    return load_raster(data, pages)


def is_input(path: Path) -> bool:
    """Whether a file met in a folder is one of ours, by its name or else by its first bytes."""
    try:
        if path.exists() and not path.is_file():
            return False
        if path.suffix.lower() in SUFFIXES:
            return True
        with path.open("rb") as file:
            head = file.read(HEAD)
    except OSError:
        return path.suffix.lower() in SUFFIXES
    from plotlift.stages.load.wpd import is_project

    return bool(RASTER.match(head) or head.startswith(b"%PDF-") or SVG.match(head) or is_project(head))
