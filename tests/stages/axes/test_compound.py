"""Layouts that are common in journals' figures."""

from dataclasses import replace

import numpy as np

from plotlift.model.hints import Hints
from plotlift.stages.axes import find_panels
from plotlift.stages.legend import read_keys
from plotlift.stages.text import read_text
from plots import ENGINE, assert_calibrated, chart, error, panels_of, picture_of, texts


def test_a_letter_is_no_part_of_a_title():
    figure, pair = chart(1, 2, size=(5, 2.2))
    for axes, title in zip(pair, ("(a) Liver", "(b)"), strict=True):
        axes.plot([1, 5, 9], [12, 20, 45])
        axes.set_title(title, loc="left")
    assert [(panel.label, panel.title) for panel in panels_of(figure)] == [("a", "Liver"), ("b", "")]


def test_printed_values_scale_bars_that_have_no_axis():
    figure, axes = chart(size=(3.4, 2.2))
    axes.bar_label(axes.bar(["North", "South", "East", "West"], [77.8, 31.7, 52.4, 16.3]), padding=3)
    axes.set(yticks=[], ylim=(0, 90))
    (panel,) = panels_of(figure)
    assert texts(panel.across) == ["North", "South", "East", "West"]
    assert error(panel.up, axes, "y") < 0.01


def test_facets_that_touch_are_parted_where_their_categories_start_again():
    figure, pair = chart(1, 2, size=(4.4, 2.2), sharey=True)
    figure.set_layout_engine(None)
    figure.subplots_adjust(wspace=0, bottom=0.2)
    for axes in pair:
        axes.bar(["low", "mid", "top"], [12, 20, 45], width=0.5)
    panels = panels_of(figure)
    assert [texts(panel.across) for panel in panels] == [["low", "mid", "top"]] * 2
    assert error(panels[1].up, pair[1], "y") < 0.01


def test_a_multiplier_inside_the_panel_above_is_applied():
    figure, pair = chart(2, 1, size=(3.2, 3.2), sharex=True)
    figure.set_layout_engine(None)
    figure.subplots_adjust(hspace=0, left=0.2)
    pair[0].plot([0, 5, 9], [42, 25, 15])
    pair[1].plot([0, 5, 9], [0, 1e-9, 3.4e-9])
    assert_calibrated(panels_of(figure)[1], pair[1], "y")


def test_a_multiplier_read_with_the_last_digit_of_the_top_label_is_applied():
    figure, axes = chart(size=(3.2, 2.4))
    axes.plot([0, 5, 9], [12, 13, 18])
    axes.set(ylim=(12, 18), yticks=[12, 14, 16, 18])
    picture = picture_of(figure)
    text = read_text(picture, ENGINE)
    top = next(word for word in text.words if word.text == "18")
    glued = replace(top, text="8×10^4", angle=15, box=top.box.moved(top.box.width, -top.box.height / 3))
    (panel,) = find_panels(picture, replace(text, words=(*text.words, glued)), Hints(), ENGINE)
    assert np.isclose(panel.up.scale.to_value(panel.box.top), 18e4, rtol=0.01)


def test_a_multiplier_read_with_the_top_label_is_applied():
    figure, axes = chart(size=(3.2, 2.4))
    axes.plot([0, 5, 9], [0, 3, 8])
    axes.set_ylim(0, 8)
    picture = picture_of(figure)
    text = read_text(picture, ENGINE)
    top = min((word for word in text.words if word.text == "8"), key=lambda word: word.box.top)
    words = tuple(replace(top, text="8×10^4", angle=15) if word is top else word for word in text.words)
    (panel,) = find_panels(picture, replace(text, words=words), Hints(), ENGINE)
    assert np.isclose(panel.up.scale.to_value(panel.box.top), 8e4, rtol=0.01)


def test_a_panel_borrows_the_legend_whose_colours_it_shows():
    figure, grid = chart(2, 2, size=(5, 3.6))
    for axes, colours in zip(grid.flat, ("rb", "gm", "gm", "rb"), strict=True):
        for colour, level in zip(colours, (1, 2), strict=True):
            name = {"r": "Wheat", "b": "Barley", "g": "Sand", "m": "Clay"}[colour]
            axes.plot([1, 5, 9], [level, level + 1, level], colour, label=name)
        axes.set_ylim(0, 8)
    for axes in grid[0]:
        axes.legend()
    picture = picture_of(figure)
    text = read_text(picture, ENGINE)
    panels = find_panels(picture, text, Hints(), ENGINE)
    legends = read_keys(picture, text, panels, ENGINE).legends
    firsts = [[legend.entries[0].name for legend in legends if panel.box in legend.plot_areas] for panel in panels]
    assert firsts == [["Wheat"], ["Sand"], ["Sand"], ["Wheat"]]


def test_facets_are_parted_though_one_of_their_labels_differs():
    names = [["low", "mid", "top", "all"], ["low", "rnid", "top", "all"]]
    figure, pair = chart(1, 2, size=(4.4, 2.2), sharey=True)
    figure.set_layout_engine(None)
    figure.subplots_adjust(wspace=0, bottom=0.2)
    for axes, own in zip(pair, names, strict=True):
        axes.bar(own, [12, 20, 45, 30], width=0.5)
    assert [texts(panel.across) for panel in panels_of(figure)] == names


def test_facets_with_no_line_between_them_part_where_their_numbers_start_again():
    figure, pair = chart(1, 2, size=(5, 2.4), sharey=True)
    figure.set_layout_engine(None)
    figure.subplots_adjust(wspace=0, bottom=0.2)
    for axes, side in zip(pair, ("right", "left"), strict=True):
        axes.plot([0, 4, 8], [1, 3, 2])
        axes.set(xlim=(-1, 9), xticks=[0, 2, 4, 6, 8])
        axes.spines[side].set_visible(False)
    pair[1].tick_params(left=False)
    for panel, axes in zip(panels_of(figure), pair, strict=True):
        assert_calibrated(panel, axes, "x")


def test_an_inset_without_tick_marks_is_a_panel():
    figure, axes = chart(size=(5.5, 3.6))
    axes.plot(x := np.linspace(1, 100, 50), 3 / x)
    inset = axes.inset_axes([0.45, 0.45, 0.45, 0.45], xlim=(0, 30), xticks=[0, 10, 20, 30], yticks=[])
    inset.plot([0, 10, 30], [3, 1, 2])
    inset.tick_params(length=0)
    _, inner = panels_of(figure)
    assert texts(inner.across) == ["0", "10", "20", "30"]


def test_facets_that_repeat_their_labels_are_not_made_one_scale():
    figure, row = chart(1, 3, size=(5, 2), sharey=True)
    for axes in row:
        axes.semilogx([1, 2, 4], [0.2, 0.5, 0.3], "o-")
        axes.set(xlim=(0.66, 6.06), xticks=[1, 2, 4], xticklabels="124")
        axes.minorticks_off()
    figure.get_layout_engine().set(wspace=0, w_pad=0.01)
    assert [[tick.value for tick in panel.across.ticks] for panel in panels_of(figure)] == [[1, 2, 4]] * 3


def test_a_plot_area_without_a_base_line_reaches_its_last_bar():
    figure, axes = chart()
    axes.bar(range(1, 9), [50, 35, 8, 5, 6, 0, 0, 4], color="orange", ec="black")
    axes.set_xticks(range(1, 9), [*"1234567", "8+"])
    axes.spines[["top", "right", "bottom"]].set_visible(False)
    axes.tick_params(bottom=False)
    (panel,) = panels_of(figure)
    assert texts(panel.across)[-1] == "8+"
