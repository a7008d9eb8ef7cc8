"""An SVG is cut off from all other files, converted to PDF, and read as one."""

import re
from collections.abc import Container, Iterator
from functools import cache
from io import BytesIO
from xml.etree import ElementTree

import svg2pdf_py

from plotlift.errors import InputError, LimitError
from plotlift.limits import MAX_NESTING, MAX_PAGE_OBJECTS
from plotlift.model.picture import Picture
from plotlift.stages.load.vector.pdf import load_pdf

SVG = "{http://www.w3.org/2000/svg}"
LOADING_TAGS = {"image", "feImage"}  # the converter opens their link as a file unless it is a whole data address
INLINE_PICTURE = re.compile(r"data:image/(png|jpe?g|gif|webp);base64,", re.IGNORECASE)


def load_svg(data: bytes, pages: Container[int] | None = None, pixels: bool = False) -> Iterator[Picture | InputError]:
    """An SVG has no pages, so `pages` is not looked at."""
    yield from load_pdf(svg_as_pdf(data), pixels=pixels, paged=False)


def svg_as_pdf(data: bytes) -> bytes:
    root = _sealed(data)
    fonts = _fonts()
    if "faces=0" in repr(fonts) and root.find(f".//{SVG}text") is not None:
        raise InputError("the SVG has text, and this computer has no font to draw it with")
    try:
        return bytes(svg2pdf_py.svg_to_pdf(ElementTree.tostring(root, encoding="unicode"), fonts))
    except ValueError as error:
        raise InputError(f"the SVG cannot be drawn: {error}") from error


@cache
def _fonts() -> svg2pdf_py.FontDatabase:
    return svg2pdf_py.FontDatabase.system()


def _sealed(data: bytes) -> ElementTree.Element:
    """The document with no link to anything outside it."""
    depth = count = 0
    try:
        for event, element in ElementTree.iterparse(BytesIO(data), events=("start", "end")):
            depth += 1 if event == "start" else -1
            count += event == "start"
            if depth > MAX_NESTING:
                raise LimitError(f"the drawing is nested more than {MAX_NESTING} deep, the limit")
            if count > MAX_PAGE_OBJECTS:
                raise LimitError(f"the drawing holds more than {MAX_PAGE_OBJECTS:,} objects, the limit")
            if event == "end":
                _seal(element)
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InputError(f"the SVG is damaged: {error}") from error
    return element


def _seal(element: ElementTree.Element) -> None:
    if not element.tag.startswith("{"):  # as cut from a web page
        element.tag = SVG + element.tag
    loads = element.tag.rpartition("}")[2] in LOADING_TAGS
    for name, link in list(element.attrib.items()):
        if name.rpartition("}")[2] == "href" and not (INLINE_PICTURE.match(link) if loads else link.startswith("#")):
            del element.attrib[name]
