"""The `.tar` that holds a WebPlotDigitizer project and its pictures. Nothing is unpacked to disk."""

import tarfile
from dataclasses import dataclass
from io import BytesIO
from math import ceil
from pathlib import PurePosixPath

import msgspec
import pypdfium2

from plotlift.errors import InputError, LimitError
from plotlift.limits import MAX_PAGES, MAX_PIXELS
from plotlift.model.picture import Pixels
from plotlift.stages.load.matrix import Matrix
from plotlift.stages.load.raster import TOO_MANY_PIXELS, load_raster
from plotlift.stages.load.vector.rendering import PDFIUM, render
from plotlift.stages.load.wpd.project import text_of

PDF_SCALE = 3  # WebPlotDigitizer draws a PDF at 216 dpi


class Info(msgspec.Struct, omit_defaults=True):
    version: list[int]
    json: str
    images: list[str] = []
    image: str = ""  # before version 4.3


@dataclass(frozen=True, slots=True)
class Archive:
    project: bytes
    images: tuple[bytes, ...] = ()

    def pixels(self, file: int, page: int) -> Pixels | None:
        if not 0 <= file < len(self.images):
            return None
        if self.images[file].startswith(b"%PDF"):
            return _pdf_page(self.images[file], page)
        picture = next(load_raster(self.images[file], None))
        if isinstance(picture, InputError):
            raise picture
        return picture.pixels


def is_tar(data: bytes) -> bool:
    return data[257:262] == b"ustar"


def open_archive(data: bytes) -> Archive:
    try:
        members = _members(data)
        info = msgspec.json.decode(text_of(members["info.json"]), type=Info)
        return Archive(members[info.json], tuple(members[name] for name in info.images or filter(None, [info.image])))
    except KeyError as error:
        raise InputError(f"the archive is no whole WebPlotDigitizer project: it has no {error.args[0]}") from None
    except (tarfile.TarError, msgspec.DecodeError) as error:
        raise InputError(f"the archive is damaged or cut off ({error})") from error


def _members(data: bytes) -> dict[str, bytes]:
    members = {}
    with tarfile.open(fileobj=BytesIO(data), mode="r:", encoding="latin-1") as archive:
        for count, member in enumerate(archive):
            if count > MAX_PAGES:
                raise LimitError(f"the archive holds more than {MAX_PAGES:,} files, the limit")
            if member.isfile() and not member.issparse() and (content := archive.extractfile(member)):
                name = member.pax_headers.get("path") or text_of(member.name.encode("latin-1"))
                members[PurePosixPath(name).name] = content.read()
    return members


def _pdf_page(data: bytes, page: int) -> Pixels:
    try:
        with PDFIUM, pypdfium2.PdfDocument(data) as document:
            sheet = document[page - 1]
            width, height = (ceil(side * PDF_SCALE) for side in sheet.get_size())
            if width * height > MAX_PIXELS:
                raise LimitError(TOO_MANY_PIXELS)
            return render(sheet, Matrix.scaling(PDF_SCALE, PDF_SCALE), width, height)
    except pypdfium2.PdfiumError as error:
        raise InputError(f"page {page} of the project's PDF cannot be drawn ({error})") from error
