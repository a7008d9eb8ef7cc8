import pytest
from matplotlib.patches import Ellipse, PathPatch
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from pdfs import axes, only_picture, pdf, saved, text
from plotlift.stages.text import open_engine, read_text


def words_of(data):
    return [word.text for word in only_picture(data).words]


@pytest.mark.parametrize("settings", [{"pdf.fonttype": 3}, {"pdf.fonttype": 42}, {"mathtext.fontset": "cm"}])
def test_powers_keep_their_minus_sign(settings):
    def draw(axes):
        axes.set(yscale="log", ylim=(1e-2, 10), xlim=(-2, 2), xticks=[-2, 0, 2])

    assert {"10^-2", "10^-1", "10^0", "10^1", "-2", "0", "2"} == set(words_of(saved(draw, **settings)))


def test_a_minus_sign_that_is_drawn_as_a_form_is_restored():
    minus = "<< /Subtype /Form /BBox [0 0 900 900] /Length 20 >>\nstream\n106 272 626 83 re f\n\nendstream"
    content = axes() + "q 0.009 0 0 0.009 100 100 cm /M Do Q\n" + text(107.5, 100, "25")
    assert "-25" in words_of(pdf(content, resources="/XObject << /M 3 0 R >>", extra=[minus]))


def test_a_minus_sign_that_is_a_bare_path_is_restored_but_a_tick_is_not():
    minus, tick = "101 102.4 5.6 0.75 re f " + text(107.5, 100, "25"), "100 62.4 4 0.75 re f " + text(107.5, 60, "35")
    assert {"-25", "35"} <= set(words_of(pdf(axes() + minus + tick)))


def test_crowded_tick_labels_in_one_string_stay_apart():
    words = words_of(pdf("BT /F 9 Tf 20 50 Td [(0.05) -250 (0.10) -250 (0.15)] TJ ET " + text(20, 90, "model 1 of 2")))
    assert words == ["0.05", "0.10", "0.15", "model 1 of 2"]


def test_turned_text_has_its_angle_and_the_height_of_a_digit():
    picture = only_picture(pdf(axes() + "BT /F 9 Tf 0 1 -1 0 15 80 Tm (Loss 10) Tj ET"))
    (label,) = (word for word in picture.words if word.angle)
    assert (label.text, label.angle, [part.text for part in label.parts]) == ("Loss 10", 90, ["Loss", "10"])
    assert label.height == pytest.approx(picture.words[0].height, rel=0.05)


def test_text_that_does_not_show_is_left_out():
    hidden = (
        text(60, 60, "covered") + "1 g 55 55 60 20 re f " + text(60, 100, "white") + "0 g " + text(320, 60, "cropped")
    )
    data = pdf(axes() + hidden + "3 Tr " + text(60, 140, "invisible"), size=(400, 200), page="/CropBox [0 0 300 200]")
    assert set(words_of(data)) == {"0", "2", "4", "6", "8", "10"}


def test_a_font_with_false_codes_is_read_by_ocr():
    names = "<< /Differences [1 /L /o /s /one /five] >>"
    unicode = "1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfrange <01> <05> <e001> endbfrange"
    extra = [f"<< /Length {len(unicode)} >>\nstream\n{unicode}\nendstream"]
    font = f"/G << /Subtype /Type1 /BaseFont /Helvetica /Encoding {names} /ToUnicode 3 0 R >> /F <<"
    data = pdf(axes() + text(100, 100, "\1\2\3\3\4\5", font="G"), extra=extra).replace(b"/F <<", font.encode())
    picture = only_picture(data)
    assert len(picture.unread) == 1
    assert "Loss15" in [word.text for word in read_text(picture, open_engine()).words]


def test_outlined_text_is_no_path_and_is_read_though_a_line_crosses_it():
    def draw(axes):
        axes.plot([0, 1], [0.5, 0.51], "k")
        axes.text(0.5, 0.505, "crossed out", va="center")
        axes.scatter([0.1, 0.2, 0.3, 0.4], [0.1, 0.3, 0.2, 0.8], marker="o", linewidths=0)

    picture = only_picture(saved(draw, "svg"))
    assert not picture.words
    assert sum(path.fill == (31, 119, 180) for path in picture.paths) == 4
    assert not any(path.fill == (0, 0, 0) and path.curved for path in picture.paths)
    assert {"crossed out", "0.8"} <= {word.text for word in read_text(picture, open_engine()).words}


def test_a_slanted_string_that_is_one_outline_is_no_path():
    def draw(axes):
        axes.bar(0, 1, color="b")
        slant = Affine2D().rotate_deg(45).translate(100, 60)
        axes.add_artist(PathPatch(TextPath((0, 0), "Untreated controls", 10), transform=slant, fc="r", lw=0))

    fills = [path.fill for path in only_picture(saved(draw)).paths]
    assert (fills.count((0, 0, 255)), fills.count((255, 0, 0))) == (1, 0)


@pytest.mark.parametrize("angle", [30, 45, 60])
def test_slanted_strings_that_are_one_outline_each_are_read(angle):
    names = ["Untreated control animals", "Fasted for eleven hours"]

    def draw(axes):
        for left, name in zip((60, 160), names, strict=True):
            slant = Affine2D().rotate_deg(angle).translate(left, 60)
            axes.add_artist(PathPatch(TextPath((0, 0), name, 10), transform=slant, fc="k", lw=0))

    assert set(names) <= {word.text for word in read_text(only_picture(saved(draw)), open_engine()).words}


def test_a_slanted_dashed_line_in_outlines_is_no_string():
    def draw(axes):
        dashes = [Ellipse((left, 0), 14, 3) for left in range(0, 140, 20)]
        outline = Path.make_compound_path(
            *(dash.get_patch_transform().transform_path(dash.get_path()) for dash in dashes)
        )
        axes.add_artist(PathPatch(outline, transform=Affine2D().rotate_deg(35).translate(80, 60), fc="r", lw=0))

    assert [path.fill for path in only_picture(saved(draw)).paths].count((255, 0, 0)) == 1


def test_greek_is_read_from_the_fonts_that_matlab_splits_in_two():
    fonts = "".join(f"/{part} << /Subtype /Type1 /BaseFont /mw{part}_cmmi10 >> " for part in "ab")
    content = axes() + text(100, 100, "26", font="b") + text(100, 140, "x=y", font="a")
    assert {"ηλ", "x/y"} <= set(words_of(pdf(content).replace(b"/F <<", f"{fonts}/F <<".encode())))
