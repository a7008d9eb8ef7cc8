"""One written form for text, whatever the recogniser makes of look-alikes and scripts."""

import pytest

from plotlift.stages.text.engine import Line
from plotlift.stages.text.scripts import with_carets
from plotlift.stages.text.words import _tidy


@pytest.mark.parametrize(
    ("read", "written"),
    [
        ("Collagen Ill", "Collagen III"),
        ("AcrllA4", "AcrIIA4"),
        ("lL-6 in HlV", "IL-6 in HIV"),
        ("95% Cl", "95% CI"),
        ("95%Cl", "95% CI"),
        ("ρ/μo (1/s)", "ρ/μ_0 (1/s)"),
        ("5 μmol", "5 μmol"),
        ("φ = 36^0", "φ = 36°"),
        ("25 °°C", "25 °C"),
        ("Rep^100k", "Rep100k"),
        *((text, text) for text in ("All cells", "KCl", "NaCl", "10^0", "2^0", "ml", "small", "Cell A", "lncRNA")),
    ],
)
def test_look_alikes_are_settled_by_their_place(read, written):
    assert _tidy(read) == written


@pytest.mark.parametrize(
    ("read", "lowered", "written"),
    [
        ("ηg", (1, 2), "η_g"),
        ("CO2", (2, 3), "CO_2"),
        ("Tmax", (1, 4), "T_max"),
        ("Legend", (1, 3), "Legend"),
        ("Energy", (4, 6), "Energy"),
        ("105", (2, 3), "105"),
    ],
)
def test_a_subscript_follows_an_underscore(read, lowered, written):
    line = Line(read, tuple((i + 0.5) / len(read) for i in range(len(read))), 1.0, ())
    assert with_carets(line, [(lowered[0] / len(read), lowered[1] / len(read), False)]).text == written
