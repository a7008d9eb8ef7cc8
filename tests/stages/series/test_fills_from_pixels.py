"""Histograms, areas and bars, from pictures."""

import numpy as np
import pytest

from read_pixels import GROUPS, Read


def test_a_histogram_without_edges_gives_each_bin_with_its_width():
    counts = np.array([2, 5, 9, 9, 14, 14, 14, 11, 6, 6, 3, 1])
    read = Read(lambda axes: axes.hist(np.arange(0.5, 12).repeat(counts), np.arange(13)))
    (series,) = read.series
    assert read.column(series, "x") == pytest.approx(np.arange(0.5, 12), abs=0.06)
    assert read.column(series, "y") == pytest.approx(counts, abs=0.1)
    assert read.column(series, "width") == pytest.approx([1] * 12, abs=0.03)


@pytest.mark.parametrize("has_legend", [True, False])
def test_see_through_histograms_each_keep_the_bins_that_others_cover(has_legend):
    counts = np.array(
        [[3, 8, 14, 19, 12, 7, 4, 2, 1, 2], [1, 2, 5, 9, 15, 17, 10, 6, 8, 4], [6, 4, 2, 3, 6, 11, 13, 16, 12, 9]]
    )

    def draw(axes):
        for name, own in zip(GROUPS, counts, strict=True):
            axes.hist(np.arange(0.5, 10).repeat(own), np.arange(11), alpha=0.45, label=name)
        if has_legend:
            axes.figure.legend(loc="outside right")

    read = Read(draw)
    assert [each.name for each in read.series] == (GROUPS if has_legend else [""] * 3)
    found = sorted(read.column(each, "y") for each in read.series)
    assert np.array(found) == pytest.approx(np.array(sorted(counts.tolist())), abs=0.15)


def test_a_histogram_under_a_density_curve_of_its_colour_is_no_band():
    counts, x = np.array([2, 7, 9, 18, 21, 17, 19, 11, 8, 3, 4, 2]), np.linspace(0, 12, 100)

    def draw(axes):
        axes.hist(np.arange(0.5, 12).repeat(counts), np.arange(13), color="#4c9a70")
        axes.plot(x, 19 * np.exp(-(((x - 5.2) / 3.2) ** 2)), color="#2c7a50")

    read = Read(draw)
    (bins,) = (each for each in read.series if each.kind == "bars")
    assert read.column(bins, "y") == pytest.approx(counts, abs=0.2)


def test_stacked_areas_give_each_layers_thickness():
    x = np.linspace(0, 10, 40)
    layers = [2 + np.sin(x), 1 + x / 5, 3 - x / 6]
    read = Read(lambda axes: (axes.stackplot(x, layers, labels=GROUPS), axes.figure.legend(loc="outside right")), "jpg")
    assert [(each.kind, each.name) for each in read.series] == [("area", name) for name in GROUPS]
    for series, layer in zip(read.series, layers, strict=True):
        assert read.column(series, "y") == pytest.approx(np.interp(read.column(series, "x"), x, layer), abs=0.07)


def test_the_outlines_of_gently_sloping_layers_are_no_layers():
    x, layers = [0, 10], [[3, 3.3], [2, 2.2], [4, 3.9]]

    def draw(axes):
        axes.stackplot(x, layers, labels=GROUPS, edgecolor="k", linewidth=1.5)
        axes.figure.legend(loc="outside right")

    read = Read(draw)
    assert [(each.kind, each.name) for each in read.series] == [("area", name) for name in GROUPS]
    for series, layer in zip(read.series, layers, strict=True):
        assert read.column(series, "y") == pytest.approx(np.interp(read.column(series, "x"), x, layer), abs=0.1)


def test_a_stacked_histogram_is_no_area_chart():
    samples = np.random.default_rng(0).normal(size=(400, 2))
    assert "area" not in [each.kind for each in Read(lambda axes: axes.hist(samples, 15, stacked=True)).series]


def test_grid_lines_that_show_through_a_histogram_do_not_part_its_bins():
    counts = np.array([4, 9, 15, 11, 6])

    def draw(axes):
        axes.hist(np.arange(1, 10, 2).repeat(counts), np.arange(0, 11, 2), alpha=0.6)
        axes.set(xticks=np.arange(11), axisbelow=False)
        axes.grid(color="white")

    read = Read(draw)
    (series,) = read.series
    assert read.column(series, "y") == pytest.approx(counts, abs=0.1)
    assert read.column(series, "width") == pytest.approx([2] * 5, abs=0.05)


def test_a_bar_behind_a_narrower_one_is_given_once():
    wide, narrow = [3, 6, 8, 10, 7], [7, 8, 9.5, 12, 13]

    def draw(axes):
        axes.bar(range(5), wide, 0.5, color="m", edgecolor="k", label="Boiler")
        axes.bar(range(5), narrow, 0.22, color="orange", edgecolor="k", label="Engine")
        axes.legend(loc="upper left")

    read = Read(draw)
    assert {series.name: read.column(series, "y") for series in read.series} == {
        "Boiler": pytest.approx(wide, abs=0.1),
        "Engine": pytest.approx(narrow, abs=0.1),
    }


def test_bands_that_reach_the_axis_are_no_layers():
    def draw(axes):
        x = np.linspace(0, 50, 26)
        for name, slope, reach in (("Slow", 0.08, 1.0), ("Fast", 0.2, 0.6)):
            axes.plot(x, slope * x, label=name)
            axes.fill_between(x, slope * x * (1 - reach), slope * x * (1 + reach), alpha=0.2, linewidth=0)
        axes.set(xlim=(0, 50), ylim=(0, 17))
        axes.legend(loc="upper left")

    assert [(each.kind, each.name) for each in Read(draw).series] == [("line", "Slow"), ("line", "Fast")]


@pytest.mark.parametrize("edge", ["none", "k"])
def test_see_through_areas_that_overlap_are_each_read_from_the_baseline(edge):
    x = np.linspace(0, 10, 200)
    curves = {name: (3 + i) * np.exp(-((x - 3.5 - 1.5 * i) ** 2) / 3) for i, name in enumerate(GROUPS)}

    def draw(axes):
        for name, y in curves.items():
            axes.fill_between(x, y, alpha=0.35, label=name, edgecolor=edge)
        axes.legend(loc="upper left")
        axes.set_ylim(0, 6)

    read = Read(draw)
    assert sorted(series.name for series in read.series) == sorted(GROUPS)
    for series in read.series:
        found = np.interp(x[30:170], read.column(series, "x"), read.column(series, "y"))
        assert found == pytest.approx(curves[series.name][30:170], abs=0.12)


def test_overlapping_histograms_may_each_have_their_own_bins():
    bins = {
        "Sham": (np.linspace(1, 7, 9), [2, 5, 9, 14, 8, 6, 3, 1]),
        "High": (np.linspace(4.6, 12, 8), [1, 4, 7, 11, 9, 5, 2]),
    }

    def draw(axes):
        for name, (edges, counts) in bins.items():
            axes.hist(edges[:-1], edges, weights=counts, alpha=0.5, label=name)
        axes.legend()

    read = Read(draw)
    assert {s.name: read.column(s, "y") for s in read.series} == {
        n: pytest.approx(c, abs=0.15) for n, (_, c) in bins.items()
    }


def test_a_legend_may_lie_on_stacked_areas():
    x, rows = np.arange(6), np.array([[9, 8, 9.5, 9, 8.5, 9], [6, 7, 6.5, 6, 7, 6.5], [3, 4, 4.5, 3.5, 4, 3]])

    def draw(axes):
        axes.stackplot(x, rows, labels=GROUPS)
        axes.legend(loc="lower center")

    read = Read(draw)
    found = {s.name: np.interp(x, read.column(s, "x"), read.column(s, "y")) for s in read.series}
    assert found == {name: pytest.approx(row, abs=0.2) for name, row in zip(GROUPS, rows, strict=True)}


@pytest.mark.parametrize("form", ["png", "pdf"])
def test_groups_of_bars_with_no_line_beneath_them_are_one_panel(form):
    rows = np.array([[20.8, 24.2, 29], [21.7, 26.3, 30.6]])

    def draw(axes):
        for i, row in enumerate(rows):
            axes.bar(3 * np.arange(3) + i, row, 1, color=("0.3", "0.9")[i], edgecolor="k", clip_on=False)
        axes.spines[["top", "right", "bottom"]].set_visible(False)
        axes.set(xticks=3 * np.arange(3) + 0.5, xticklabels=GROUPS, ylim=(0, 30), xlim=(-0.8, 7.8))
        axes.tick_params("x", length=0, pad=14, labelsize=12)
        axes.tick_params("y", length=7, pad=7, labelsize=12, labelrotation=90)

    read = Read(draw, form, size=(4.3, 2.7))
    assert sorted(y for series in read.series for y in read.column(series, "y")) == pytest.approx(
        sorted(rows.flat), abs=0.2
    )
