"""The generator's truth agrees with itself, with the words that it prints and with its files."""

import io
import json
import re

import numpy as np
import pytest
from PIL import Image

from training.generator import charts, figures, looks, marks, pasting, scales, wording
from training.generator.__main__ import main
from training.generator.dice import Dice
from training.generator.kinds import KINDS
from training.generator.kinds.studies import kaplan_meier
from training.generator.programs import PROGRAMS, pages, pyplot
from training.generator.spec import Drawing
from training.generator.truth import truth

MATPLOTLIB = ["matplotlib"]


@pytest.fixture(scope="module", params=[kind for kind in KINDS if kind != "replotted"])
def figure(request):
    (found,) = figures.generate(list(KINDS).index(request.param), range(1), MATPLOTLIB, [request.param])
    return found


def _pixels(panel, axis, values):
    """Where values lie, by the referee's arithmetic."""
    scale, (left, top, right, bottom) = panel[axis]["scale"], panel["area"]
    warp = {"log": np.log, "date": lambda days: np.array(days, "datetime64[s]").astype(float)}.get(scale, np.array)
    low, high = warp(panel[axis]["range"])
    share = (warp(values) - low) / (high - low)
    return left + share * (right - left) if axis == "x" else bottom - share * (bottom - top)


def _upright_truths(kind):
    for seed in range(12):
        dice = Dice(seed)
        chart = charts.random_chart(dice, kind, looks.varied(dice, looks.LOOKS["matplotlib"]), is_part=True)
        (panel,) = chart.panels
        if "horizontal" not in panel.tags and not panel.keys:
            drawing = Drawing(np.zeros((300, 400)), 1, 7, [(40, 20, 380, 260)], [], {})
            yield truth([chart], drawing, (800, 450))


@pytest.mark.parametrize("kind", ["markers", "error-bars", "scatter", "strip", "bars", "histogram", "box", "survival"])
def test_values_and_geometry_agree(kind):
    compared = 0
    for found in _upright_truths(kind):
        (panel,) = found["panels"]
        assert panel["area"] == [80, 30, 760, 390]
        for series in panel["series"]:
            drawn, pairs = series["drawn"], []
            if series["kind"] == "points" and "markers" in drawn:
                pairs = [(axis, series[axis], np.array(drawn["markers"])[:, k]) for k, axis in enumerate("xy")]
            elif series["kind"] == "bars":
                boxes = np.array(drawn["bars"])
                if "histogram" in kind:  # each layer of a stack, as if it stood on the base
                    boxes[:, 1] += 390 - boxes[:, 3]
                below = np.array(series["y"]) < 0
                pairs = [("y", series["y"], np.where(below, boxes[:, 3], boxes[:, 1]))]
            elif series["kind"] == "boxes":
                places = {"y": np.array(drawn["medians"])[:, 1], "y_q3": np.array(drawn["boxes"])[:, 1]}
                places |= {"y_q1": np.array(drawn["boxes"])[:, 3], "y_low": np.array(drawn["error_bars"])[::2, 3]}
                pairs = [("y", series[column], pixels) for column, pixels in places.items()]
            elif "censored" in series:
                pairs = [("x", series["censored"], np.array(drawn["censored"])[:, 0])]
                assert series["y"] in (sorted(series["y"]), sorted(series["y"], reverse=True))
            for axis, values, pixels in pairs:
                if panel[axis]["scale"] != "category":
                    assert _pixels(panel, axis, values) == pytest.approx(pixels, abs=0.05)
                    compared += 1
    assert compared >= 6


def test_a_stacked_bar_has_its_own_length():
    for found in _upright_truths("stacked"):
        (panel,) = found["panels"]
        totals = np.sum([series["y"] for series in panel["series"]], axis=0)
        tops = np.array(panel["series"][-1]["drawn"]["bars"])[:, 1]
        assert _pixels(panel, "y", totals) == pytest.approx(tops, abs=0.05)


def _number(text):
    text = text.replace("−", "-").replace(",", "")
    if power := re.fullmatch(r"×?(\d+)\^\{(.*)\}", text):
        return float(power[1]) ** int(power[2])
    digits, suffix = re.fullmatch(r"(-?[\d.]+(?:[eE][-+]?\d+)?)(.*)", text).groups()
    return float(digits) * {"k": 1e3, "K": 1e3, "M": 1e6}.get(suffix, 1)


@pytest.mark.parametrize("make", [scales.linear, scales.logarithmic])
def test_tick_labels_state_the_values_at_their_places(make):
    for seed in range(600):
        axis = make(Dice(seed), looks.LOOKS[("matplotlib", "prism")[seed % 2]], 250, seed % 3 == 0)
        stated = np.array([_number(text) for text in axis.texts]) * _number(axis.multiplier or "1")
        assert axis.place(stated) == pytest.approx(axis.places, abs=1e-6), axis.texts


def test_each_name_is_printed_and_each_word_is_in_the_picture(figure):
    found = figure.truth
    assert list(Image.open(io.BytesIO(figure.picture)).size) == found["size"]
    printed = " ".join(word["text"] for word in found["words"])
    for panel in found["panels"]:
        assert panel["series"]
        for series in panel["series"]:
            assert len(series["x"]) == len(series["y"]) > 0
            assert (series["name"] or "") in printed
    for word in found["words"]:
        assert min(word["box"]) >= -2 and (np.reshape(word["box"], (2, 2)) <= np.add(found["size"], 2)).all()
        if word["role"] == "legend_entry":
            drawn = found["panels"][word["owner"]["panel"]]["series"][word["owner"]["series"]]["drawn"]
            assert drawn["sample"] or drawn["samples"]


def test_a_pasted_figure_and_its_vector_file_show_the_same():
    parts = charts.lettered(Dice(3), ["bars", "markers", "pie"], looks.LOOKS["matplotlib"], ())
    whole = pasting.pasted([pasting.cropped(pyplot.draw(part, 1.5, True), 9) for part in parts], 2)
    size = np.array(whole.pixels.shape[1::-1])
    assert np.abs(pages.render(whole.pdf, size).astype(int) - whole.pixels).mean() < 5
    found = truth(parts, whole, tuple(size))
    letters = [word for word in found["words"] if word["role"] == "panel_letter"]
    assert [word["owner"]["panel"] for word in letters] == [0, 1, 2]
    for word, panel in zip(letters, found["panels"], strict=True):
        left, top, right, bottom = np.round(word["box"]).astype(int)
        assert panel["letter"] in word["text"] and left < panel["area"][0] and bottom < panel["area"][1]
        assert whole.pixels[top:bottom, left:right].min() < 60


def test_a_line_is_cut_at_the_frame():
    parts = marks.inside(np.array([(0, 0.5), (0.2, 1.5), (0.4, 2), (0.6, 0), (1, 0.2)]))
    assert [part.round(6).tolist() for part in parts] == [[[0, 0.5], [0.1, 1]], [[0.5, 1], [0.6, 0], [1, 0.2]]]


def test_kaplan_meier_passes_over_the_censored():
    starts, survival, error = kaplan_meier(np.array([1.0, 2, 3, 4]), np.array([True, False, True, False]))
    assert starts.tolist() == [0, 1, 3, 4]
    assert survival == pytest.approx([1, 0.75, 0.375, 0.375])
    assert error[1] == pytest.approx((0.75 * 0.25 / 4) ** 0.5)


def test_the_forms_of_text():
    text = "η_{g} (m^{−2})"
    assert (wording.written(text), wording.typed(text)) == ("η_g (m^−2)", "η_g (m⁻²)")
    assert wording.runs("val_loss^{2}") == [("", "val_loss"), ("^", "2")]


def test_the_command_writes_the_same_figures_whatever_their_count(tmp_path):
    for count in ("1", "2"):
        main([str(tmp_path / count), "--count", count, "--seed", "7", "--programs", "matplotlib", "--pdf"])
    assert len(list((tmp_path / "2").iterdir())) == 6
    for path in (tmp_path / "1").iterdir():
        assert path.suffix == ".pdf" or path.read_bytes() == (tmp_path / "2" / path.name).read_bytes()
    first, second = (json.loads(path.read_text()) for path in (tmp_path / "2").glob("*.json"))
    assert first["panels"] != second["panels"]


def test_a_kind_that_no_chosen_program_draws_is_refused(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("shutil.which", lambda name: name)
    assert "pie" not in PROGRAMS["libreoffice"].kinds
    with pytest.raises(SystemExit):
        main([str(tmp_path), "--programs", "libreoffice", "--kinds", "pie"])
    assert "libreoffice cannot draw pie" in capsys.readouterr().err
