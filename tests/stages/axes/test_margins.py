"""Labels that only their place beside a plot area makes readable."""

import pytest
from matplotlib import style

from plots import assert_calibrated, chart, panels_of, texts


def small_chart(**settings):
    figure, axes = chart(size=(3.2, 2.2))
    axes.plot([1, 3, 5, 9], [1, 3, 2, 5], "o-")
    axes.set(**settings)
    return figure, axes


@pytest.mark.parametrize(
    ("drawn", "read"), [("$k$", "k"), (r"$\beta$", "β"), ("$T$ / K", "T/K"), (r"Rate (s$^{-1}$)", "Rate(s^-1)")]
)
def test_short_and_broken_axis_labels(drawn, read):
    figure, axes = small_chart(xlabel=drawn, ylabel=drawn)
    (panel,) = panels_of(figure)
    assert [axis.label.replace(" ", "") for axis in (panel.across, panel.up)] == [read, read]


def test_an_axis_label_close_to_the_tick_labels():
    figure, axes = small_chart()
    axes.set_ylabel("Runtime in seconds", labelpad=0, size=12)
    (panel,) = panels_of(figure)
    assert_calibrated(panel, axes)
    assert panel.up.label == "Runtime in seconds"


def test_only_zero_and_one():
    figure, axes = small_chart(xticks=[0, 1], yticks=[0, 1], xlim=(0, 1), ylim=(0, 1))
    (panel,) = panels_of(figure)
    assert_calibrated(panel, axes)


def test_a_tick_mark_on_the_right_is_no_minus_sign():
    with style.context("ggplot"):
        figure, axes = small_chart()
        second = axes.twinx()
        second.plot([1, 9], [0.03, 0.005])
        second.grid(False)
        panels = panels_of(figure)
    assert_calibrated(panels[1], second)


@pytest.mark.parametrize(
    ("names", "angle"), [(["1k", "4k", "16k", "64k"], 45), (["GPT\n(0-shot)", "Falcon", "PaLM\n(5-shot)", "Llama"], 45)]
)
def test_short_and_wrapped_labels_at_a_slant(names, angle):
    figure, axes = chart(size=(4, 2.6))
    axes.bar(names, [5, 9, 8, 6])
    axes.tick_params(axis="x", rotation=angle)
    (panel,) = panels_of(figure)
    assert texts(panel.across) == [name.replace("\n", " ") for name in names]


def test_categories_that_touch():
    sizes = ["125M", "350M", "760M", "1.3B", "2.7B", "175B"]
    figure, axes = chart(size=(2.7, 2.2))
    axes.plot(sizes, [5, 9, 8, 6, 7, 6])
    (panel,) = panels_of(figure)
    assert texts(panel.across) == sizes


def test_a_heading_above_a_subtitle():
    figure, axes = chart()
    axes.plot([1, 3, 5, 9], [1, 3, 2, 5])
    axes.set_title("Share of each year's spending on schools", loc="left", size=9)
    axes.text(0, 1.12, "Education budget", transform=axes.transAxes, size=14)
    (panel,) = panels_of(figure)
    assert panel.title == "Education budget"
