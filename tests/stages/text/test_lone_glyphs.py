"""Greek letters and signs that a file draws as outlines among its text."""

import pytest
from matplotlib.textpath import TextPath

from pdfs import axes, line, only_picture, pdf, text
from plotlift.stages.text import read_text
from plots import ENGINE


def outline(x, y, formula):
    rings = TextPath((10 * x, 10 * y), f"${formula}$", 90).to_polygons()
    return "".join(line(*(ring / 10), paint="h") for ring in rings) + "f\n"


def words_of(content):
    return [word.text for word in read_text(only_picture(pdf(axes() + content)), ENGINE).words]


@pytest.mark.parametrize(("formula", "letter"), [(r"\lambda", "λ"), (r"\sigma", "σ"), (r"\beta", "β")])
def test_an_outlined_letter_joins_the_text_after_it(formula, letter):
    assert f"{letter}=0.5" in [
        w.replace(" ", "") for w in words_of(outline(100, 150, formula) + text(109, 150, "= 0.5"))
    ]


def test_a_small_word_set_low_after_it_is_its_subscript():
    assert "η_max" in words_of(outline(100, 150, r"\eta") + text(106, 147, "max", size=6))


def test_a_marker_beside_a_name_is_no_letter():
    assert "Control" in words_of(line((100, 150), (106, 150), (103, 156), paint="f") + text(110, 150, "Control"))
