"""An SVG is drawn as a PDF, the way a browser would draw it, and read as one. Nothing outside the file is opened."""

from collections.abc import Iterator
from dataclasses import replace

from plotlift.errors import InputError
from plotlift.model.doubt import Doubt
from plotlift.model.picture import Picture
from plotlift.stages.load.svg.document import parse_svg
from plotlift.stages.load.svg.painter import Painter
from plotlift.stages.load.vector.pdf import load_pdf

MAX_NAMED = 3  # features in a doubt


def load_svg(data: bytes, pixels: bool = False) -> Iterator[Picture | InputError]:
    pdf, doubts = svg_as_pdf(data)
    for item in load_pdf(pdf, pixels=pixels):
        if isinstance(item, InputError):
            raise type(item)(str(item))
        yield replace(item, page=None, doubts=item.doubts + doubts)


def svg_as_pdf(data: bytes) -> tuple[bytes, tuple[Doubt, ...]]:
    painter = Painter(parse_svg(data))
    pdf = painter.paint()
    undrawn = ", ".join(sorted(painter.undrawn)[:MAX_NAMED])
    doubt = Doubt(f"the SVG uses what plotlift cannot draw ({undrawn}): print it to PDF from a browser")
    return pdf, (doubt,) if undrawn else ()
