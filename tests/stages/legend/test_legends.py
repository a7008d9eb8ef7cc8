"""Legends drawn by matplotlib, found through the text and axes stages."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from matplotlib.patches import Patch

from pdfs import axes as frame
from pdfs import line as polyline
from pdfs import only_picture, pdf
from pdfs import text as written
from plotlift.model.geometry import Box
from plotlift.model.hints import Hints
from plotlift.model.text import Word
from plotlift.stages.axes import find_panels
from plotlift.stages.legend import read_keys
from plotlift.stages.legend.detections import Detection, cut_short
from plotlift.stages.legend.entries import before_cells, ends_word, is_panel_letter
from plotlift.stages.legend.scope import share_out
from plotlift.stages.legend.spelling import settle_names
from plotlift.stages.text import read_text
from plots import ENGINE, chart, pdf_picture_of, picture_of

NAMES = ["Baseline", "Ours", "Oracle", "Random"]
X = np.linspace(0, 10, 30)


def keys_of(figure, jpeg=False, alter=lambda words: words):
    picture = picture_of(figure, jpeg)
    text = read_text(picture, ENGINE)
    panels = find_panels(picture, text, Hints(), ENGINE)
    return read_keys(picture, replace(text, words=tuple(alter(text.words))), panels, ENGINE)


def names(keys):
    return [[entry.name for entry in legend.entries] for legend in keys.legends]


def curves(labels=NAMES, **options):
    figure, axes = chart(**options)
    for i, (label, style) in enumerate(zip(labels, ("-", "--", "o-", "s:"), strict=False)):
        axes.plot(X, np.exp(-X / (1 + i)), style, label=label, markevery=5)
    axes.set_ylim(0, 1.6)
    return figure, axes


@pytest.mark.parametrize(
    "options",
    [
        {"loc": "upper right"},
        {"loc": "upper right", "frameon": False},
        {"loc": "upper center", "ncols": 2},
        {"loc": "upper right", "markerfirst": False},
        {"loc": "center left", "bbox_to_anchor": (1, 0.5), "frameon": False},
        {"loc": "lower center", "bbox_to_anchor": (0.5, 1), "ncols": 4, "fontsize": 8, "frameon": False},
    ],
    ids=["framed", "over the grid", "two columns", "samples after text", "outside", "one row"],
)
def test_entries_in_order_with_whole_samples(options):
    figure, axes = curves()
    axes.grid(True)
    drawn = axes.legend(**options)
    (legend,) = keys_of(figure, jpeg=True).legends
    assert [entry.name for entry in legend.entries] == NAMES
    for entry, handle in zip(legend.entries, drawn.legend_handles, strict=True):
        line = handle.get_transform().transform(handle.get_xydata())
        assert entry.sample.contains((line[:, 0].mean(), figure.bbox.height - line[0, 1]))
        assert entry.sample.width == pytest.approx(np.ptp(line[:, 0]), abs=8)
        assert entry.sample.height < 14


def test_title_and_wrapped_entry():
    figure, axes = curves(["Trained from\nscratch", "Distilled"])
    axes.legend(title="Recipe", loc="upper right")
    (legend,) = keys_of(figure).legends
    assert (legend.title, [entry.name for entry in legend.entries]) == ("Recipe", ["Trained from scratch", "Distilled"])


@pytest.mark.parametrize("columns", [1, 4])
def test_entry_that_the_text_stage_missed(columns):
    figure, axes = curves(size=(5.5, 3))
    axes.legend(loc="upper right", ncols=columns, fontsize=9)
    assert names(keys_of(figure, alter=lambda words: [word for word in words if word.text != "Ours"])) == [NAMES]


def test_legend_none_of_whose_text_was_found():
    figure, axes = curves(NAMES[:3])
    axes.legend(loc="upper right")
    assert names(keys_of(figure, alter=lambda words: [word for word in words if word.text not in NAMES])) == [NAMES[:3]]


def test_row_of_small_swatches_set_close_to_their_names():
    figure, axes = chart(size=(5, 3))
    for i, name in enumerate(NAMES):
        axes.bar(np.arange(3) + i / 5, [3, 4 + i, 2], 0.2, color=str(i / 5), edgecolor="black", label=name)
    tight = {"handlelength": 0.55, "handleheight": 0.5, "handletextpad": 0.25, "columnspacing": 0.6}
    figure.legend(loc="outside lower center", ncols=4, frameon=False, **tight)
    assert names(keys_of(figure, jpeg=True)) == [NAMES]


def test_touching_swatches_are_parted():
    figure, axes = curves()
    bands = [Patch(facecolor=line.get_color(), alpha=0.4) for line in axes.lines]
    axes.legend(
        bands, NAMES, handlelength=1.4, handleheight=1.5, labelspacing=0, loc="center left", bbox_to_anchor=(1, 0.5)
    )
    (legend,) = keys_of(figure).legends
    assert [entry.name for entry in legend.entries] == NAMES
    assert max(entry.sample.height for entry in legend.entries) < 26


def test_sample_that_is_an_error_bar():
    figure, axes = curves(["Fitted"])
    axes.errorbar(X[::4], X[::4] / 12, 0.1, fmt="k.", label="Measured")
    axes.legend(loc="upper right")
    assert names(keys_of(figure)) == [["Fitted", "Measured"]]


def test_name_ends_at_the_frame_though_other_text_follows():
    figure, axes = curves(NAMES[:2])
    drawn = axes.legend(loc="upper left", edgecolor="black", labelspacing=0.3)
    figure.canvas.draw()
    first = drawn.get_texts()[0].get_window_extent()
    axes.text(*axes.transData.inverted().transform((first.x1 + 14, first.y0 + 3)), "twice as fast")
    assert names(keys_of(figure)) == [NAMES[:2]]


def test_entry_read_together_with_its_sample():
    figure, axes = curves(NAMES[:2])
    axes.legend(loc="upper right", handletextpad=0.2)

    def glue(words):
        return [
            replace(word, text="-Baseline", box=replace(word.box, left=word.box.left - 33))
            if "Baseline" in word.text
            else word
            for word in words
        ]

    assert names(keys_of(figure, alter=glue)) == [NAMES[:2]]


def test_numbers_are_entries_and_not_ticks():
    figure, axes = curves(["40", "80", "120", "160"])
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    assert names(keys_of(figure)) == [["40", "80", "120", "160"]]


def test_heading_starts_a_second_legend():
    figure, axes = curves(["Small", "Large"])
    handles = [*axes.lines, Patch(visible=False), Patch(color="grey"), Patch(color="black")]
    axes.legend(handles, ["Small", "Large", "Split", "Train", "Test"], loc="upper right")
    keys = keys_of(figure)
    assert names(keys) == [["Small", "Large"], ["Train", "Test"]]
    assert keys.legends[1].title == "Split"


def test_coloured_names_without_samples():
    figure, axes = curves(NAMES[:2])
    for height, line in zip((1.4, 1.27), axes.lines, strict=True):
        axes.text(6, height, line.get_label(), color=line.get_color())
    (legend,) = keys_of(figure).legends
    assert [(entry.name, entry.sample) for entry in legend.entries] == [("Baseline", None), ("Ours", None)]


def test_labels_of_bars_and_points_are_no_legend():
    figure, (left, right) = chart(1, 2, size=(6.5, 3))
    left.bar_label(left.barh(list("abcd"), [1.5, 1.52, 1.54, 9]), padding=3)
    for x, y, name in [(1, 1, "Oslo"), (3, 2.5, "Rome"), (1.8, 4, "Bern")]:
        right.plot(x, y, "ko")
        right.text(x + 0.15, y, name, va="center")
    right.set_xlim(0, 5)
    assert names(keys_of(figure)) == []


def test_colour_bar_gives_each_colour_its_value():
    figure, axes = chart()
    dots = axes.scatter(X, X, c=10 * X, cmap="viridis")
    figure.colorbar(dots)
    (bar,) = keys_of(figure).colour_bars
    gaps = np.linalg.norm(np.subtract(bar.colours, 255 * np.array(dots.to_rgba(30.0)[:3])), axis=1)
    assert bar.values[gaps.argmin()] == pytest.approx(30, abs=1.5)


AREAS = [Box(0, 0, 100, 100), Box(150, 0, 250, 100)]
IN_FIRST, IN_SECOND, BELOW = Box(60, 10, 90, 30), Box(210, 10, 240, 30), Box(80, 130, 170, 140)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ([(IN_FIRST, 3)], [(0, 1)]),
        ([(IN_FIRST, 3), (IN_SECOND, 2)], [(0,), (1,)]),
        ([(IN_FIRST, 1), (IN_SECOND, 1), (BELOW, 6)], [(0,), (1,), (0, 1)]),
    ],
)
def test_which_panels_a_legend_speaks_for(keys, expected):
    assert share_out(keys, AREAS, 8) == [tuple(AREAS[i] for i in own) for own in expected]


@pytest.mark.parametrize(
    ("read", "meant"),
    [
        (["0.5B", "1.48", "2.8B"], ["0.5B", "1.4B", "2.8B"]),
        (["Nl", "N2", "N3"], ["N1", "N2", "N3"]),
        (["SiO,-Au 50^0C", "SiO2-Au 60°C", "SiO2-Au 70°C"], ["SiO2-Au 50°C", "SiO2-Au 60°C", "SiO2-Au 70°C"]),
        (["N = 20. T = 0.6", "Ir = 0.1"], ["N = 20, T = 0.6", "lr = 0.1"]),
        (["Type I", "Type II", "Control"], ["Type I", "Type II", "Control"]),
    ],
)
def test_siblings_settle_look_alike_letters(read, meant):
    assert settle_names([Word(text, Box(0, 0, 1, 1), 1) for text in read]) == meant


def test_start_of_an_equation_that_the_text_stage_missed():
    figure, axes = curves(["L = 22.15 x"])
    axes.legend(loc="upper right")

    def behead(words):
        return [
            replace(word, text="22.15 x", box=replace(word.box, left=word.box.left + 30)) if "=" in word.text else word
            for word in words
        ]

    ((name,),) = names(keys_of(figure, alter=behead))
    assert name.replace(" ", "") == "L=22.15x"


def test_a_framed_entry_of_one_letter_in_an_enlarged_picture():
    figure, axes = chart()
    axes.plot([1, 3, 5, 7, 9], [5, 10, 20, 25, 35], "o-", color="0.4", label="A")
    axes.legend(loc="upper left")
    picture = picture_of(figure)
    picture = replace(picture, pixels=cv2.resize(picture.pixels, None, fx=4, fy=4, interpolation=cv2.INTER_CUBIC))
    text = read_text(picture, ENGINE)
    assert names(read_keys(picture, text, find_panels(picture, text, Hints(), ENGINE), ENGINE)) == [["A"]]


def drawn_keys(picture):
    text = read_text(picture, ENGINE)
    return read_keys(picture, text, find_panels(picture, text, Hints(), ENGINE), ENGINE)


def test_a_tight_row_whose_samples_lie_nearer_to_the_name_before():
    figure, axes = curves(size=(5, 3))
    figure.legend(loc="outside lower center", ncols=4, frameon=False, columnspacing=0.3, handletextpad=0.8)
    assert names(drawn_keys(pdf_picture_of(figure))) == [NAMES]


def test_a_tight_row_that_the_file_gives_as_one_word():
    swatches = "1 0 0 rg 76 186 3 5 re f 0 0 1 rg 106.5 186 3 5 re f 0 0.6 0 rg 137.5 186 3 5 re f 0 g "
    picture = only_picture(pdf(frame() + swatches + written(80, 186, "Wheat  Barley  Maize")))
    assert names(drawn_keys(picture)) == [["Wheat", "Barley", "Maize"]]


def test_headings_in_lower_case_among_the_names_as_seaborn_sets_them():
    figure, axes = curves(["north", "south"])
    blank = Patch(visible=False)
    handles = [blank, *axes.lines, blank, Patch(color="grey"), Patch(color="black")]
    axes.legend(handles, ["region", "north", "south", "season", "wet", "dry"], loc="upper right")
    assert names(drawn_keys(pdf_picture_of(figure))) == [["north", "south"], ["wet", "dry"]]


def test_swatches_that_are_tall_strips():
    figure, axes = curves(NAMES[:3])
    strips = [Patch(facecolor=line.get_color()) for line in axes.lines]
    drawn = axes.legend(strips, NAMES[:3], loc="center left", bbox_to_anchor=(1, 0.5), labelspacing=2.5, frameon=False)
    for strip in drawn.get_patches():
        strip.set_bounds(14, -12.5, 5.5, 32)
    assert names(drawn_keys(pdf_picture_of(figure))) == [NAMES[:3]]


@pytest.mark.parametrize("count", [5, 25])
def test_the_cap_of_an_error_bar_that_was_drawn_after_a_legend_is_not_its_sample(count):
    rows = (165, "1 0 0", "Baseline"), (152, "0 0 1", "Ours")
    entries = "".join(f"{colour} rg 186 {y} 10 6 re f 0 g " + written(199, y, name) for y, colour, name in rows)
    tops = np.linspace((50, 60), (175, 168), count)
    error_bars = "".join(f"{x} {y - 20} m {x} {y} l S {x - 3} {y} m {x + 3} {y} l S " for x, y in tops)
    (legend,) = drawn_keys(only_picture(pdf(frame() + entries + error_bars))).legends
    assert [entry.name for entry in legend.entries] == ["Baseline", "Ours"]
    assert legend.entries[0].sample.left == pytest.approx(legend.entries[1].sample.left)


def test_a_heading_before_a_row_does_not_take_the_first_sample():
    figure, axes = chart(size=(5, 3))
    handles = [Patch(visible=False), *axes.plot(X, X, X, X + 1, X, X + 2)]
    spacing = {"columnspacing": 0.8, "handletextpad": 1.2}
    figure.legend(
        handles, ["Group", "Wheat", "Barley", "Maize"], loc="outside lower center", ncols=4, frameon=False, **spacing
    )
    assert names(drawn_keys(pdf_picture_of(figure))) == [["Wheat", "Barley", "Maize"]]


def test_an_x_in_a_file_s_own_text_is_no_sample():
    content = frame()
    for y, colour, name in (165, "1 0 0", "low"), (152, "0 0 1", "high"):
        content += f"{colour} rg 176 {y} 10 6 re f 0 g " + written(189, y, "x") + written(200.5, y, name)
    assert names(drawn_keys(only_picture(pdf(content)))) == [["x low", "x high"]]


def test_a_name_goes_on_past_a_letter_that_is_drawn_as_an_outline():
    letter = np.array([(0, 0), (2, 0), (2, 4), (4, 5), (6, 4), (6, 0), (7, 0), (7, 5), (4, 7), (0, 5)])
    content = frame()
    for y, colour, name in (165, "1 0 0", "low"), (152, "0 0 1", "high"):
        content += f"{colour} rg 166 {y} 10 6 re f 0 g " + written(179, y, "Dose")
        content += polyline(*(letter + (201, y)), paint="f") + written(210, y, name)
    assert names(drawn_keys(only_picture(pdf(content)))) == [["Dose low", "Dose high"]]


@pytest.mark.parametrize("is_keyed", [False, True])
def test_labelled_points_that_stand_in_line_are_no_legend(is_keyed):
    figure, axes = chart()
    places = {"Lyon": (5, 8), "Porto": (5, 7.3), "Turin": (5, 6.6), "Oslo": (1, 3), "Graz": (3, 1), "Cork": (7, 3)}
    for name, place in places.items():
        axes.plot(*place, "o", color="C3")
        axes.annotate(name, place, (6, 0), textcoords="offset points", va="center")
    axes.set(xlim=(0, 10), ylim=(0, 10))
    if is_keyed:
        samples = [axes.plot([], [], style)[0] for style in ("C3o", "C0s")]
        axes.legend(samples, ["Large", "Small"], loc="upper left", frameon=False)
    for keys in (keys_of(figure), drawn_keys(pdf_picture_of(figure))):
        assert names(keys) == [["Large", "Small"]] * is_keyed


@pytest.mark.parametrize(("sign", "is_letter"), [("A", True), ("b", True), ("▲", False), ("●", False)])
def test_a_panel_letter_is_no_sample(sign, is_letter):
    figure, axes = curves(NAMES[:1])
    axes.set_title("All patients")
    figure.text(0.02, 0.94, sign, weight="bold")
    picture = picture_of(figure)
    rows, columns = np.nonzero(picture.pixels[:25, :28].min(axis=2) < 128)
    sample = Box(columns.min(), rows.min(), columns.max() + 1, rows.max() + 1)
    assert is_panel_letter(picture, [sample], [], ENGINE) == is_letter


def test_a_name_ends_at_the_next_sample_of_its_row():
    found = Detection(Box(0, 10, 10, 20), (Box(12, 10, 120, 20),), 1, 0.9)
    samples = [found.sample, Box(60, 10, 70, 20), Box(30, 30, 40, 40)]
    assert cut_short(found, samples).lines == (Box(12, 10, 60, 20),)


def test_the_first_cell_of_a_table_of_the_data_is_no_part_of_a_name():
    counts = [480, 128, 108, 181]
    words = [Word(str(count), Box(200 + 40 * x, 50, 225 + 40 * x, 60), 10) for x, count in enumerate(counts)]
    found = Detection(Box(60, 52, 90, 58), (Box(100, 50, 225, 60),), 1, 1.0)
    assert before_cells(found, words).lines[0].right < 200


@pytest.mark.parametrize("name, word, is_rest", [("istance", "Distance (m)", True), ("Control", "Control", False)])
def test_the_rest_of_a_word_is_no_name(name, word, is_rest):
    assert ends_word(Word(name, Box(10, 0, 60, 10), 10), Word(word, Box(0, 0, 60, 10), 10)) == is_rest
