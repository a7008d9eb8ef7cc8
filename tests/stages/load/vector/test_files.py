import base64
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from pdfs import axes, line, only_picture, pdf, stream
from plotlift.errors import InputError, LimitError
from plotlift.limits import MAX_NESTING
from plotlift.stages.load import load
from plotlift.stages.load.vector import paths as path_reader
from plotlift.stages.load.vector import pdf as pdf_reader

RED = "1 0 0 rg 100 60 40 20 re f\n"


def svg(body, head=""):
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    frame = '<rect x="1" y="1" width="98" height="58" fill="none" stroke="black"/>'
    return f'{head}<svg {spaces} width="100" height="60">{frame}{body}</svg>'.encode()


def red_pixels(picture):
    return (picture.pixels == (255, 0, 0)).all(axis=2)


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_paths_lie_on_their_pixels_in_a_cropped_and_turned_page(turn):
    picture = only_picture(pdf(axes() + RED, page=f"/CropBox [10.3 5.6 280.2 195.1] /Rotate {turn}"))
    (box,) = (path.box for path in picture.paths if path.fill == (255, 0, 0))
    rows, columns = np.nonzero(red_pixels(picture))
    seen = columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
    assert seen == pytest.approx((box.left, box.top, box.right, box.bottom), abs=1.01)


def test_a_small_figure_on_a_large_page_fills_its_picture():
    picture = only_picture(pdf(axes(), size=(595, 842)))
    assert picture.paths[0].box.width > 0.75 * picture.pixels.shape[1] >= 0.75 * 900


def test_pixels_only_gives_the_same_picture_without_evidence():
    full, bare = (only_picture(pdf(axes() + RED), pixels=flag) for flag in (False, True))
    assert np.array_equal(full.pixels, bare.pixels)
    assert full.paths and not bare.paths and not bare.words


def test_a_figure_that_is_an_embedded_picture_keeps_its_own_pixels():
    pixels = np.random.default_rng(0).integers(0, 256, (37, 53, 3), np.uint8)
    keys = "/Subtype /Image /Width 53 /Height 37 /ColorSpace /DeviceRGB /BitsPerComponent 8"
    image = stream(pixels.tobytes().decode("latin-1"), keys)
    picture = only_picture(
        pdf("211.7 0 0 140.2 20.4 30.1 cm /I Do", resources="/XObject << /I 3 0 R >>", extra=[image])
    )
    assert np.array_equal(picture.pixels, pixels)
    assert not picture.paths


def test_a_locked_file_and_a_damaged_one_name_their_cause():
    lock = f"<< /Filter /Standard /V 1 /R 2 /P -4 /O <{'11' * 32}> /U <{'22' * 32}> >>"
    with pytest.raises(InputError, match="password"):
        list(load(pdf(axes(), extra=[lock], trailer="/Encrypt 3 0 R /ID [<00> <00>]")))
    with pytest.raises(InputError, match="damaged"):
        list(load(pdf(axes())[:60]))


def test_a_page_past_a_limit_loses_no_other(monkeypatch):
    monkeypatch.setattr(path_reader, "MAX_PATH_SEGMENTS", 100)
    long = axes() + line(*((40 + i, 100 + i % 7) for i in range(200)))
    first, second, third = load(pdf(axes(), long, axes()))
    assert isinstance(second, LimitError)
    assert (first.label, second.page, third.label) == ("p1", 2, "p3")


def test_too_many_objects_are_refused(monkeypatch):
    for reader in ("vector.objects", "svg.document"):
        monkeypatch.setattr(f"plotlift.stages.load.{reader}.MAX_PAGE_OBJECTS", 50)
    (page,) = load(pdf(axes() + line((40, 100), (50, 110)) * 60))
    assert "more than 50 objects" in str(page)
    with pytest.raises(LimitError, match="objects, the limit"):
        list(load(b'<svg xmlns="http://www.w3.org/2000/svg">' + b'<path d="M0 0L9 9"/>' * 60 + b"</svg>"))


def test_a_damaged_page_loses_no_other():
    first, second = load(pdf(axes(), axes()).replace(b"/Kids [4 0 R", b"/Kids [9 0 R"))
    assert (str(first), first.page, second.page) == ("the page is damaged", 1, 2)


def test_pages_are_picked_and_counted(monkeypatch):
    monkeypatch.setattr(pdf_reader, "MAX_PAGES", 2)
    data = pdf(axes(), axes(), axes())
    assert [picture.page for picture in load(data, {1, 3})] == [1, 3]
    with pytest.raises(LimitError, match="3 pages"):
        list(load(data))


@pytest.mark.parametrize(
    "body",
    [
        '<image href="{path}" width="50" height="50"/>',
        '<image xlink:href="{name}" width="50" height="50"/>',
        '<filter id="f"><feImage href="{path}"/></filter><rect width="50" height="50" filter="url(#f)"/>',
        '<image href="data:image/svg+xml;base64,{inner}" width="50" height="50"/>',
    ],
)
def test_an_svg_opens_no_other_file(body, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.new("RGB", (8, 8), "red").save(path := tmp_path / "red.png")
    inner = base64.b64encode(svg(f'<image href="{path}" width="50" height="50"/>')).decode()
    assert not red_pixels(only_picture(svg(body.format(path=path, name=path.name, inner=inner)))).any()


def test_an_svg_keeps_a_picture_that_it_holds_itself():
    Image.new("RGB", (8, 8), "red").save(file := BytesIO(), "PNG")
    link = "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()
    picture = only_picture(svg(f'<image xlink:href="{link}" width="20" height="20"/>'))
    assert red_pixels(picture).any()
    assert picture.page is None


def test_an_svg_takes_no_text_from_another_file(tmp_path):
    (other := tmp_path / "other.txt").write_text("elsewhere")
    head = f'<!DOCTYPE svg [<!ENTITY other SYSTEM "{other}">]>'
    with pytest.raises(InputError, match="damaged"):
        list(load(svg('<text x="5" y="20">&other;</text>', head)))


def test_a_deeply_nested_svg_is_refused():
    with pytest.raises(LimitError, match="nested"):
        list(load(svg("<g>" * MAX_NESTING + "</g>" * MAX_NESTING)))
