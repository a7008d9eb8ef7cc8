"""Small PDFs for tests: written operator by operator, as the many plotting programs write them, or by matplotlib."""

from io import BytesIO

import matplotlib
from matplotlib.figure import Figure

from plotlift.stages.load import load

FONTS = "<< /F << /Subtype /Type1 /BaseFont /Helvetica >> /Z << /Subtype /Type1 /BaseFont /ZapfDingbats >> >>"


def pdf(*contents, size=(300, 200), page="", resources="", extra=(), trailer="", catalogue=""):
    """A page for each content stream. The `extra` objects are numbered from 3."""
    objects = [f"<< /Type /Catalog /Pages 2 0 R {catalogue} >>", None, *extra]
    kids = []
    for content in contents:
        objects.append(stream(content))
        box = f"/MediaBox [0 0 {size[0]} {size[1]}] {page}"
        own = f"/Resources << /Font {FONTS} {resources} >> /Contents {len(objects)} 0 R"
        objects.append(f"<< /Type /Page /Parent 2 0 R {box} {own} >>")
        kids.append(f"{len(objects)} 0 R")
    objects[1] = f"<< /Type /Pages /Kids [{' '.join(kids)}] /Count {len(kids)} >>"
    body, offsets = "%PDF-1.4\n", []
    for number, each in enumerate(objects, 1):
        offsets.append(len(body))
        body += f"{number} 0 obj\n{each}\nendobj\n"
    table = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n" + "".join(f"{at:010} 00000 n \n" for at in offsets)
    end = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R {trailer} >>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + table + end).encode("latin-1")


def stream(content, keys=""):
    return f"<< {keys} /Length {len(content)} >>\nstream\n{content}\nendstream"


def text(x, y, string, size=9, font="F"):
    return f"BT /{font} {size} Tf {x} {y} Td ({string}) Tj ET\n"


def line(*points, paint="S"):
    return " ".join(f"{x:.3f} {y:.3f} {'l' if i else 'm'}" for i, (x, y) in enumerate(points)) + f" {paint}\n"


def axes(left=40, bottom=30):
    """A frame of 200 by 150 points, with ticks from 0 to 10 both ways."""
    content = f"q 0 G 0 g 0.6 w {left} {bottom} 200 150 re S\n"
    for value in range(0, 11, 2):
        x, y, width = left + 20 * value, bottom + 15 * value, 5 * len(str(value))
        content += line((x, bottom), (x, bottom - 4)) + text(x - width / 2, bottom - 14, value)
        content += line((left, y), (left - 4, y)) + text(left - 7 - width, y - 3.2, value)
    return content + "Q\n"


def at(x, y):
    """The place of a value on the default `axes()`."""
    return 40 + 20 * x, 30 + 15 * y


def saved(draw, format="pdf", **settings):
    """The file that matplotlib writes after `draw(axes)`."""
    with matplotlib.rc_context(settings):
        figure = Figure((4.4, 3.2), layout="constrained")
        draw(figure.subplots())
        figure.savefig(file := BytesIO(), format=format)
    return file.getvalue()


def only_picture(data, **options):
    (picture,) = load(data, **options)
    return picture


def strokes_of(picture, colour):
    """The pieces that are drawn in this colour."""
    return [piece for path in picture.paths if path.stroke == colour for piece in path.pieces]
