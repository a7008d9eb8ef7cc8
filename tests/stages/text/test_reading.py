import shutil
from io import BytesIO

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

from plotlift.errors import UsageError
from plotlift.model.geometry import Box
from plotlift.model.picture import Picture
from plotlift.model.text import Word
from plotlift.stages.text import open_engine, read_box, read_text
from plotlift.stages.text.agreement import agreed
from plotlift.stages.text.engine import Line
from plotlift.stages.text.lines import is_text
from plotlift.stages.text.regions import Region
from plotlift.stages.text.scripts import find_scripts
from plotlift.stages.text.strips import Strip
from plotlift.stages.text.words import _tidy
from plots import ENGINE, chart, picture_of

NEEDS_TESSERACT = pytest.mark.skipif(not shutil.which("tesseract"), reason="the tesseract program is not installed")


def page(*lines, paper="white", **style):
    figure, axes = chart(size=(3.0, 0.45 * len(lines) + 0.5))
    axes.remove()
    figure.set_facecolor(paper)
    for i, line in enumerate(lines):
        figure.text(0.2, 1 - (i + 1) / (len(lines) + 1), line, va="center", size=11, **style)
    return figure


def read(figure, engine=ENGINE):
    return [word.text for word in read_text(picture_of(figure), engine).words]


@pytest.mark.parametrize("name", ["ppocr", pytest.param("tesseract", marks=NEEDS_TESSERACT)])
def test_each_engine_reads_labels(name):
    lines = ["Validation loss", "2.65", "-40", "100B", "75%"]
    assert read(page(*lines), open_engine(name)) == lines


def test_missing_tesseract_says_how_to_install_it(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(UsageError, match="apt install tesseract-ocr"):
        open_engine("tesseract")


def test_unknown_engine_names_the_known_ones():
    with pytest.raises(UsageError, match="ppocr or tesseract"):
        open_engine("easyocr")


def test_a_row_of_strokes_is_not_read_again_for_each():
    class LosesTheFirstStroke:
        crops = 0

        def read(self, crops):
            self.crops += len(crops)
            counts = [np.count_nonzero(np.diff(crop[len(crop) // 2] > 0.5, prepend=False)) // 2 for crop in crops]
            return [Line("|" + "l" * count, tuple(np.linspace(0, 1, count + 1)), 0.5) for count in counts]

    pixels, engine = np.full((60, 440, 3), 255, np.uint8), LosesTheFirstStroke()
    pixels[22:38, 20:420:10] = pixels[22:38, 21:420:10] = 0
    read_box(Picture(pixels), Box(20, 22, 412, 38), engine)
    assert 1 < engine.crops < 6


@pytest.mark.parametrize(
    ("text", "is_label"), [("000080", False), ("0888", False), ("88888", False), ("8000", True), ("0.008", True)]
)
def test_a_chain_of_rings_is_no_label(text, is_label):
    assert is_text(Word(text, Box(0, 0, 7 * len(text), 10), 10), 10) == is_label


def test_a_subscript_brings_no_spaces():
    assert read(page("Fe$_2$O$_3$", "CO$_2$ in air", "log$_{10}$ size")) == ["Fe_2O_3", "CO_2 in air", "log_10 size"]


def test_suffixes_and_leading_points_are_exact():
    lines = ["1.4B", "1.48", ".25", "\N{MINUS SIGN}0.5"]
    assert read(page(*lines)) == ["1.4B", "1.48", ".25", "-0.5"]


def test_scripts_and_greek():
    found = read(page("$10^{-3}$", "$10^{19}$", r"$3\times10^{2}$", "Area (μm$^2$)", "$N^{0.318}$", "OD$_{600}$ level"))
    assert [text.replace(" ", "") for text in found] == [
        "10^-3",
        "10^19",
        "3×10^2",
        "Area(μm^2)",
        "N^0.318",
        "OD_600level",
    ]


@pytest.mark.parametrize("angle", [90, -90, 45, 30])
def test_turned_text(angle):
    figure, axes = chart(size=(3.2, 1.6))
    axes.remove()
    names = ["Control", "Treated", "Placebo"]
    for i, name in enumerate(names):
        figure.text(0.2 + 0.3 * i, 0.5, name, rotation=angle, ha="center", va="center")
    words = sorted(read_text(picture_of(figure), ENGINE).words, key=lambda word: word.box.left)
    assert [word.text for word in words] == names
    assert all(abs(word.angle - angle) < 5 for word in words)


def test_an_equation_in_a_typewriter_font_is_one_word():
    (found,) = read(page("L = 47.97·C$^{-0.061}$", family="DejaVu Sans Mono"))
    assert found.replace(" ", "") == "L=47.97·C^-0.061"


def test_coloured_text_on_a_dark_background():
    assert read(page("Late fusion", "0.25", paper="#202030", color="#ffb040")) == ["Late fusion", "0.25"]


def test_samples_and_markers_are_no_text():
    figure, axes = chart()
    axes.plot([0, 1, 2], [0, 1, 0.5], "o-", mfc="none", label="Hollow")
    axes.plot([0, 1, 2], [1, 0.2, 0], "s--", color="black", label="Dashed")
    axes.plot([0.5, 1.5], [0.1, 0.9], "x", label="Crosses")
    axes.set(xticks=[], yticks=[], ylim=(0, 2))
    axes.legend(handletextpad=0.4)
    assert read(figure) == ["Hollow", "Dashed", "Crosses"]


@pytest.mark.parametrize("points", [8, 16])
def test_text_height_is_the_digits(points):
    figure, axes = chart()
    axes.set(xlim=(0, 50), ylim=(0, 1), title="A much larger title")
    axes.title.set_size(20)
    axes.tick_params(labelsize=points)
    digit = 0.74 * points * figure.dpi / 72
    assert read_text(picture_of(figure, jpeg=True), ENGINE).height == pytest.approx(digit, rel=0.12)


def test_a_box_is_read_again():
    picture = picture_of(page("Pythia-1B"))
    (word,) = read_text(picture, ENGINE).words
    assert read_box(picture, word.box, ENGINE).text == "Pythia-1B"
    assert read_box(Picture(np.full_like(picture.pixels, 255)), word.box, ENGINE) is None


@pytest.mark.parametrize("shape", [(1, 1, 3), (3, 900, 3), (200, 200, 3)])
def test_a_blank_picture_has_no_words(shape):
    text = read_text(Picture(np.full(shape, 255, np.uint8)), ENGINE)
    assert text.words == () and text.height > 0


def agreed_texts(*texts):
    return [word.text for word in agreed([Word(text, Box(0, 0, 1, 1), 1) for text in texts])]


def test_repeated_labels_settle_the_case_of_letters_that_look_alike():
    assert agreed_texts("Steps", "StepS", "Steps", "Steps") == ["Steps"] * 4


def test_repeated_formulas_settle_a_lost_dot_and_a_grid_line():
    clear = ["y = 2.5·x^0.3", "y = 1.5·x^0.2", "y = 4·x^0.25"]
    assert agreed_texts(*clear, "y = 7.1 x^0.4", "y = 3.1|2·x^0.5")[3:] == ["y = 7.1·x^0.4", "y = 3.12·x^0.5"]


@pytest.mark.parametrize(("usual", "odd"), [("5 ms", "5 mS"), ("Rate", "RATE"), ("y = 2·x^2", "y = 2-x^2")])
def test_a_real_difference_is_not_outvoted(usual, odd):
    assert agreed_texts(usual, usual, usual, odd)[-1] == odd


@pytest.mark.parametrize("skipped", [0, 1800], ids=["unseen by the detector", "clumps pass for letters"])
def test_lone_digits_beside_a_crowd_of_markers_are_found(skipped):
    figure = Figure((6, 4), dpi=100)
    rng = np.random.default_rng(0)
    rng.normal(size=skipped)
    figure.subplots().scatter(*rng.uniform(0, 8, (2, 900)))
    saved = BytesIO()
    figure.savefig(saved, format="png")
    words = read_text(Picture(np.asarray(Image.open(saved).convert("RGB"))), ENGINE).words
    assert {"2", "4", "6", "8"} <= {word.text for word in words}


@pytest.mark.parametrize(
    ("seen", "meant"),
    [("102^2", "10^22"), ("C^--0.04", "C^-0.04"), ("x^0·^353", "x^0.353"), ("10^2·10^3", "10^2·10^3")],
)
def test_stray_marks_in_an_exponent_are_mended(seen, meant):
    assert _tidy(seen) == meant


def test_a_short_tick_mark_after_a_decimal_is_no_second_point():
    assert [_tidy(seen) for seen in ("0.0055.", "-1.5 .", "12.")] == ["0.0055", "-1.5", "12."]


def test_a_slash_among_italics_and_a_zero_below_the_line():
    assert [text.replace(" ", "") for text in read(page(r"$\Delta F/F_0$"))] == ["ΔF/F_0"]


def test_a_tick_mark_close_to_its_label_is_not_read_with_it():
    figure, axes = chart()
    axes.plot([0, 1], [4, 26])
    axes.tick_params(axis="y", pad=0.2, length=3.5, width=1.2)
    axes.spines["left"].set_visible(False)
    words = [word.text for word in read_text(picture_of(figure), ENGINE).words]
    assert {"10", "15", "20", "25"} <= set(words)


def test_a_marker_above_a_speck_is_no_exponent():
    ink = np.zeros((29, 39), np.float32)
    ink[:12, 1:38] = ink[28, 0] = 1
    strip = Strip(Region((20, 15), 39, 29), ink, ink > 0, np.zeros((29, 39, 3), np.uint8))
    assert find_scripts(strip) is None


def test_the_tight_columns_of_a_table_are_no_turned_words():
    columns = ["38 41 27", "30 22 19", "9 8 6"]
    figure, axes = chart(size=(5, 3))
    axes.set_position((0.1, 0.4, 0.8, 0.5))
    for i, column in enumerate(columns):
        figure.text(0.15 + 0.22 * i, 0.08, column.replace(" ", "\n"), linespacing=0.9, size=10)
    assert set(read(figure)) >= set(" ".join(columns).split())
