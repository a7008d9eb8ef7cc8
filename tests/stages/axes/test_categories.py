"""Labels that touch, that were missed, or that look like numbers or dates."""

import numpy as np
import pytest

from plotlift.model.axes import Turn
from plotlift.model.hints import Hints
from plotlift.stages.run import read_figure
from plotlift.stages.values import rows_of
from plots import (
    ENGINE,
    assert_calibrated,
    chart,
    panels_in,
    panels_of,
    panels_without,
    pdf_picture_of,
    pixel_of,
    texts,
)
from read_pixels import Read


def bar_chart(names, size=(3.4, 2.0)):
    figure, axes = chart(size=size)
    axes.bar(range(len(names)), 10 + 7 * (np.arange(len(names)) % 3), tick_label=names)
    return figure


@pytest.mark.parametrize(("names", "missed"), [("FGHJK", "J"), ("GHIKL", "I"), (["-", "WT", "KO"], "-")])
def test_a_short_category_that_the_text_stage_missed_is_read(names, missed):
    (panel,) = panels_without(bar_chart(list(names)), missed)
    assert texts(panel.across) == list(names)


def test_categories_that_came_as_one_word_are_cut_at_their_marks():
    names = ["(10,20]", "(20,30]", "(30,40]", "(40,50]"]
    (panel,) = panels_in(pdf_picture_of(bar_chart(names, size=(2.6, 2))))
    assert texts(panel.across) == names


def test_even_steps_of_uneven_numbers_are_categories():
    names = ["1", "7", "9", "10", "13", "17"]
    (panel,) = panels_in(pdf_picture_of(bar_chart(names)))
    assert panel.across.is_category and texts(panel.across) == names


def test_months_under_bars_keep_their_printed_names():
    names = ["Mar-07", "Apr-07", "May-07", "Jun-07"]
    (panel,) = panels_in(pdf_picture_of(bar_chart(names)))
    assert panel.across.is_category and texts(panel.across) == names


def test_a_table_under_the_labels_is_no_part_of_them():
    figure = bar_chart(["Liver", "Lung", "Heart"])
    axes = figure.axes[0]
    axes.plot([0, 1], [-0.155] * 2, "k", linewidth=0.6, transform=axes.transAxes, clip_on=False)
    for place, count in enumerate(("48", "12", "31")):
        axes.text(place, -0.18, count, ha="center", va="top", transform=axes.get_xaxis_transform())
    (panel,) = panels_in(pdf_picture_of(figure))
    assert texts(panel.across) == ["Liver", "Lung", "Heart"]


def test_an_axis_label_between_two_numbers_is_no_category():
    figure, axes = chart(size=(3, 2.2))
    axes.plot([0, 30, 60], [12, 20, 45])
    axes.set(xlim=(0, 60), xticks=[0, 60])
    axes.set_xlabel("Time", labelpad=-9)
    (panel,) = panels_of(figure)
    assert_calibrated(panel, axes)


def test_a_mark_over_the_zero_of_a_log_axis_is_zero():
    figure, axes = chart(size=(3.4, 2.2))
    axes.semilogx([0.25, 1, 10, 100], [98, 90, 65, 30], "o")
    axes.set_xticks([0.25, 1, 10, 100], ["0", "1", "10", "100"])
    (plot,) = read_figure(pdf_picture_of(figure), Hints(), ENGINE).plots
    xs = [row.x for row in rows_of(plot, plot.series[0], Turn())]
    assert xs[0] == 0 and xs[1:] == pytest.approx([1, 10, 100], rel=0.01)
    assert not plot.panel.doubts


def with_rows(figure, rows):
    """Rows of text under the bars, each after its heading."""
    axes = figure.axes[0]
    axes.set_xticks([])
    for i, (heading, *cells) in enumerate(rows):
        for place, cell, side in ((-0.6, heading, "right"), *((at, cell, "center") for at, cell in enumerate(cells))):
            axes.text(place, -0.1 - 0.14 * i, cell, ha=side, va="center", transform=axes.get_xaxis_transform())
    return pdf_picture_of(figure)


@pytest.mark.parametrize(
    ("rows", "names"),
    [
        (["LPS - + +", "Drug - - +"], ["LPS -, Drug -", "LPS +, Drug -", "LPS +, Drug +"]),
        (["N= 30 20 10", " Liver Lung Heart"], ["Liver", "Lung", "Heart"]),
        ([" Liver Lung Heart", "Mean 1.5 2.1 1.7"], ["Liver", "Lung", "Heart"]),
    ],
)
def test_rows_with_a_heading_name_the_bars_only_if_they_are_conditions(rows, names):
    (panel,) = panels_in(with_rows(bar_chart(list("abc")), [row.split(" ") for row in rows]))
    assert texts(panel.across) == names


def test_slanted_labels_as_close_as_lines_of_text_stay_apart_if_each_has_a_tick_mark():
    names = ["Liver", "Lung", "Heart", "Brain", "Skin", "Bone"]
    figure, axes = chart(size=(3.4, 2.2))
    axes.bar([0, 1, 3, 4, 6, 7], [3, 5, 2, 6, 4, 1])
    axes.set_xticks([0, 1, 3, 4, 6, 7], names, rotation=45, ha="right", rotation_mode="anchor")
    axes.set_xlim(-2, 10)
    (panel,) = panels_in(pdf_picture_of(figure))
    assert texts(panel.across) == names


def test_labels_that_alternate_between_two_rows_are_all_read():
    names = ["Liver", "Lung", "Heart", "Brain", "Skin", "Bone"]
    figure = bar_chart(["\n" * (i % 2) + name for i, name in enumerate(names)])
    (panel,) = panels_in(pdf_picture_of(figure))
    assert texts(panel.across) == names


def test_a_row_whose_heading_stands_within_the_axis_is_no_part_of_the_labels():
    figure = bar_chart(list("abc"))
    figure.axes[0].set_xlim(-2.5, 2.5)
    (panel,) = panels_in(with_rows(figure, [["", "Liver", "Lung", "Heart"], ["Mean", "1.5", "2.1", "1.7"]]))
    assert texts(panel.across) == ["Liver", "Lung", "Heart"]


def test_second_lines_that_came_as_one_word_are_no_axis_label():
    names = ["Low\ntreatment", "Mid\ntreatment", "Top\ntreatment"]
    (panel,) = panels_in(pdf_picture_of(bar_chart(names, size=(2.6, 2))))
    assert texts(panel.across) == [name.replace("\n", " ") for name in names]


def test_a_hidden_tick_mark_does_not_move_the_categories_between_the_others():
    figure, axes = chart(size=(2.4, 2.4))
    axes.plot([0, 0, 1, 1], [1, 2, 3, 4], "o")
    axes.set(xlim=(-0.6, 1.75), xticks=[0, 1], xticklabels=["Cure", "Failure"])
    axes.xaxis.get_major_ticks()[0].tick1line.set_visible(False)
    (panel,) = panels_of(figure)
    assert [tick.pixel for tick in panel.across.ticks] == pytest.approx(
        [pixel_of(axes, x, 0)[0] for x in (0, 1)], abs=2
    )


def test_rows_of_signs_in_a_picture_name_the_conditions():
    figure, axes = chart()
    axes.bar(range(4), [1, 4, 2, 1.5], color="grey")
    axes.set_xticks([])
    for row, (heading, signs) in enumerate((("LPS", "−+++"), ("Drug", "−−+−"))):
        for x, text in ((-0.95, heading), *enumerate(signs)):
            axes.text(x, -0.45 - 0.4 * row, text, ha="center")
    (panel,) = panels_of(figure)
    assert texts(panel.across) == ["LPS -, Drug -", "LPS +, Drug -", "LPS +, Drug +", "LPS +, Drug -"]


def test_categories_above_the_plot_are_read():
    figure, axes = chart()
    axes.bar(["Sham", "Low", "High"], [-3, -5, -2])
    axes.xaxis.tick_top()
    (panel,) = panels_of(figure)
    assert texts(panel.across) == ["Sham", "Low", "High"]


def test_close_slanted_labels_with_gaps_in_their_row_are_not_joined():
    names = ["IF9", "IF15", "IF16", "IF19", "IF21", "IF22"]
    figure, axes = chart()
    axes.plot([0, 1, 5, 6, 10, 14], [1, 4, 2, 5, 3, 4], "o")
    axes.set_xticks([0, 1, 5, 6, 10, 14], names, rotation=55, ha="right", rotation_mode="anchor")
    axes.tick_params(bottom=False)
    (panel,) = panels_in(pdf_picture_of(figure))
    assert texts(panel.across) == names


@pytest.mark.parametrize("form", ["pdf", "png"])
@pytest.mark.parametrize("is_log", [False, True])
def test_numbers_that_nearly_double_are_categories_only_at_even_steps(form, is_log):
    sizes = np.array([10, 20, 50, 100])

    def draw(axes):
        places = np.log10(sizes) if is_log else range(4)
        axes.plot(places, [1, 3, 4, 6], "o-")
        axes.set_xticks(places, sizes)
        axes.tick_params(labelsize=16)

    read = Read(draw, form, (3.4, 2.8))
    assert read.reading.plots[0].panel.across.scale.kind == ("log" if is_log else "category")
    assert read.column(read.series[0], "x") == pytest.approx(sizes, rel=0.02)
