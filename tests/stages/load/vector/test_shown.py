from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pypdfium2.raw as raw
import pytest

from pdfs import at, axes, line, only_picture, pdf, stream, strokes_of, text
from plotlift.stages.load.vector.rendering import PDFIUM

GREEN = (0, 255, 0)
LINE = "q 0 1 0 RG " + line(at(1, 5), at(5, 6), at(9, 5)) + "Q\n"
LETTER = (130, 125), (136, 125), (136, 126), (131, 126), (131, 133), (130, 133)  # an L
FORM = "/Subtype /Form /BBox [0 0 300 200]"
LAYER = "<< /Type /OCG /Name (draft) >>"
LAYER_OFF = "/OCProperties << /OCGs [3 0 R] /D << /OFF [3 0 R] >> >>"


def page(content, *extra, **options):
    resources = "/Properties << /L 3 0 R >> /XObject << /X 4 0 R >> /ExtGState << /G 5 0 R >>"
    return only_picture(
        pdf(axes() + content, resources=resources, extra=[LAYER, *extra], catalogue=LAYER_OFF, **options)
    )


def annotated(keys):
    annotation = f"<< /Subtype /Stamp /Rect [0 0 300 200] /AP << /N 4 0 R >> {keys} >>"
    return page("", stream(LINE, FORM), page=f"/Annots [{annotation}]")


def x_values(picture, piece):
    frame = picture.paths[0].box
    return (10 * (piece[:, 0] - frame.left) / frame.width).tolist()


MASK = stream("1 g 0 0 20 20 re f", f"{FORM} /Group << /S /Transparency /CS /DeviceGray >>")
HIDDEN = {
    "layer": [f"/OC /L BDC {LINE} EMC"],
    "layer on a form": ["/X Do", stream(LINE, f"{FORM} /OC 3 0 R")],
    "hole in a clip": [f"0 0 300 200 re 50 90 180 40 re W* n {LINE}"],
    "clear group": ["/G gs /X Do", stream(LINE, f"{FORM} /Group << /S /Transparency >>"), "<< /ca 0 /CA 0 >>"],
    "mask": [f"/G gs {LINE}", MASK, "<< /SMask << /S /Luminosity /G 4 0 R >> >>"],
    "blend mode": [f"/G gs {LINE}", "null", "<< /BM /Lighten >>"],
    "sheet": [f"{LINE} 1 g 0 0 300 200 re f {axes()}"],
    "blank patch": [f"{LINE} 1 g 50 90 180 40 re f"],
    "patch of another shape": [f"{LINE} 1 g {line((45, 90), (140, 70), (235, 90), (235, 130), (45, 130), paint='f')}"],
    "white picture": [f"{LINE} 180 0 0 40 50 90 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID ff> EI"],
    "white line over it": [LINE + LINE.replace("0 1 0 RG", "1 G 3 w")],
}
COVERED = {
    "another line": [LINE + LINE.replace("0 1 0 RG", "1 0 0 RG 4 w")],
    "a legend": [f"{LINE} 1 g 120 100 60 40 re f 0 g {text(130, 125, 'name')}"],
    "a legend in outlines": [f"{LINE} 1 g 120 100 60 40 re f 0 g {line(*LETTER, paint='h f')}"],
    "an inset": [f"{LINE} 1 g 120 100 60 40 re f {line((130, 110), (170, 130))} {line((120, 100), (120, 140))}"],
    "a bar": [f"{LINE} 0 0 1 rg 120 30 40 120 re f"],
    "a sheet that lets it through": [f"{LINE} /G gs 1 g 0 0 300 200 re f", "null", "<< /BM /Multiply >>"],
    "the gaps of its dash": [f"[1 8] 0 d {LINE}"],
}


@pytest.mark.parametrize("case", HIDDEN)
def test_a_line_that_no_viewer_shows_is_left_out(case):
    assert not strokes_of(page(*HIDDEN[case]), GREEN)


@pytest.mark.parametrize("case", COVERED)
def test_a_line_that_is_only_covered_is_whole(case):
    (piece,) = strokes_of(picture := page(*COVERED[case]), GREEN)
    assert x_values(picture, piece) == pytest.approx([1, 5, 9], abs=0.001)


@pytest.mark.parametrize("content", [f"0 0 300 200 re 120 90 40 40 re W* n {LINE}", f"{LINE} 1 g 120 90 40 40 re f"])
def test_a_line_is_cut_where_it_does_not_show(content):
    left, right = strokes_of(picture := page(content), GREEN)
    assert x_values(picture, left) + x_values(picture, right) == pytest.approx([1, 4, 6, 9], abs=0.06)


def test_labels_under_a_sheet_or_in_a_layer_that_is_off_are_left_out():
    old, draft = text(100, 100, "800"), f"/OC /L BDC {text(101, 100, '900')} EMC "
    picture = page(f"{old} 1 g 90 90 50 30 re f 0 g {draft} {text(100.5, 100.5, '300')}")
    assert [word.text for word in picture.words if len(word.text) > 2] == ["300"]
    assert not picture.unread


@pytest.mark.parametrize(("keys", "count"), [("", 1), ("/F 2", 0), ("/F 32", 0)])
def test_an_annotation_is_read_if_it_is_shown(keys, count):
    assert len(strokes_of(annotated(keys), GREEN)) == count


@pytest.mark.parametrize(("keys", "named"), [("/OC 3 0 R", ["an annotation is read"]), ("", [])])
def test_an_annotation_in_a_layer_is_doubted(keys, named):
    assert [doubt.text[:21] for doubt in annotated(keys).doubts] == named


def test_a_gradient_stroke_has_the_colour_that_shows():
    ramp = "<< /FunctionType 2 /Domain [0 1] /N 1 /C0 [1 0 0] /C1 [0.8 0 0] >>"
    shading = f"<< /ShadingType 2 /ColorSpace /DeviceRGB /Coords [0 0 300 0] /Function {ramp} >>"
    content = axes() + LINE.replace("0 1 0 RG", "/Pattern CS /P SCN")
    picture = only_picture(pdf(content, resources=f"/Pattern << /P << /PatternType 2 /Shading {shading} >> >>"))
    assert picture.paths[-1].stroke == pytest.approx((231, 0, 0), abs=5)


@pytest.mark.parametrize("matrix", ["0 1 -1 0 250 0", "0 -1 1 0 0 300", "-1 0 0 -1 300 250"])
@pytest.mark.parametrize("caption", ["", text(40, 2, "Figure 2: Turned.")])
def test_a_chart_on_its_side_is_turned_upright(matrix, caption):
    picture = only_picture(pdf(f"{matrix} cm {axes()}{LINE}{caption}", size=(300, 300)))
    (piece,) = strokes_of(picture, GREEN)
    assert x_values(picture, piece) == pytest.approx([1, 5, 9], abs=0.001)
    assert {word.angle for word in picture.words} == {0}
    assert picture.caption == ("Figure 2: Turned." if caption else "")


def test_an_upright_chart_with_all_its_numbers_on_end_is_not_turned():
    places = [(x, 10) for x in range(40, 240, 40)] + [(30, y) for y in range(30, 180, 30)]
    numbers = "".join(f"BT /F 9 Tf 0 1 -1 0 {x} {y} Tm ({x + y}) Tj ET\n" for x, y in places)
    assert {word.angle for word in only_picture(pdf(f"40 30 200 150 re S {numbers}")).words} == {90}


def test_threads_enter_pdfium_one_at_a_time(monkeypatch):
    data, draw, held = pdf(axes() + LINE), raw.FPDF_RenderPageBitmapWithMatrix, []
    monkeypatch.setattr(raw, "FPDF_RenderPageBitmapWithMatrix", lambda *a: (held.append(PDFIUM._is_owned()), draw(*a)))
    with ThreadPoolExecutor(4) as pool:
        first, *rest = pool.map(only_picture, [data] * 8)
    assert held and all(held)
    assert all(np.array_equal(first.pixels, each.pixels) for each in rest)
