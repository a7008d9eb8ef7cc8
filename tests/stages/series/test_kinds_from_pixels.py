"""Heat maps, pies, radar charts, forest and strip plots, histograms, areas and survival curves, from pictures."""

import io

import numpy as np
import pytest
from matplotlib.figure import Figure

from plotlift.model.hints import Hints
from plotlift.model.status import reasons
from plotlift.stages.load import load
from plotlift.stages.run import read_figure
from plotlift.stages.text import open_engine
from plotlift.stages.values import rows_of

GROUPS = ["Sham", "Low", "High"]
DAYS = ["Mon", "Tue", "Wed", "Thu"]
CELLS = np.array([[5, 40, 22, 71], [93, 12, 58, 30], [64, 85, 1, 47]])
TREES, SHARES = ["Alder", "Birch", "Cedar", "Maple"], [46, 31, 20, 3]
SPOKES = ["Speed", "Cost", "Size", "Range", "Noise"]
SCORES = {"Old": [2, 3, 1.2, 4, 2.5], "New": [4.5, 1.5, 3, 3.3, 1]}


class Read:
    def __init__(self, draw, form="png", size=(5, 3.6), **axes):
        figure, saved = Figure(size, dpi=110, layout="constrained"), io.BytesIO()
        draw(figure.add_subplot(**axes))
        figure.savefig(saved, format=form)
        self.reading = read_figure(next(load(saved.getvalue())), Hints(), open_engine())
        self.series = [series for plot in self.reading.plots for series in plot.series]
        self.reasons = "; ".join(reasons(self.reading))

    def column(self, series, name):
        (plot,) = self.reading.plots
        return [getattr(row, name) for row in rows_of(plot, series, self.reading.turn)]

    def values(self):
        """By series, and then by category."""
        return {s.name: dict(zip(self.column(s, "x_text"), self.column(s, "y"), strict=True)) for s in self.series}


def near(names, values, tolerance):
    return pytest.approx(dict(zip(names, values, strict=True)), abs=tolerance)


def heat_map(axes, values=CELLS, **options):
    axes.set(xticks=range(4), xticklabels=DAYS, yticks=range(3), yticklabels=GROUPS)
    return axes.imshow(values, **options)


@pytest.mark.parametrize(("ramp", "form"), [("viridis", "jpg"), ("Blues", "png"), ("RdBu", "png")])
def test_a_heat_map_by_its_colour_bar(ramp, form):
    read = Read(lambda axes: axes.figure.colorbar(heat_map(axes, cmap=ramp, vmin=0, vmax=100)), form)
    assert read.values() == {name: near(DAYS, row, 1) for name, row in zip(GROUPS, CELLS, strict=True)}


def test_blank_cells_give_no_rows():
    values = np.where(np.tri(3, 4, 1, bool), CELLS, np.nan)
    read = Read(lambda axes: axes.figure.colorbar(heat_map(axes, values)))
    assert [list(row) for row in read.values().values()] == [DAYS[:2], DAYS[:3], DAYS]


def test_a_colour_bar_with_a_number_at_each_end_only():
    read = Read(lambda axes: axes.figure.colorbar(heat_map(axes, vmin=0, vmax=100), ticks=[0, 100]))
    assert read.values()["Low"] == near(DAYS, CELLS[1], 1)


def test_numbers_set_inside_a_colour_bars_ends_stand_for_those():
    def draw(axes):
        bar = axes.figure.colorbar(heat_map(axes, vmin=0, vmax=100), ticks=[]).ax
        bar.annotate("10", (1, 0), (3, 1), "axes fraction", "offset points", va="bottom")
        bar.annotate("110", (1, 1), (3, 0), "axes fraction", "offset points", va="top")

    assert Read(draw).values()["Low"] == near(DAYS, CELLS[1] + 10, 1)


def numbered(numbers):
    def draw(axes):
        heat_map(axes, cmap="Oranges", vmax=150)
        for (row, column), value in np.ndenumerate(numbers):
            axes.text(column, row, value, ha="center", va="center")

    return draw


def test_a_heat_map_by_its_printed_numbers():
    read = Read(numbered(CELLS))
    assert read.values() == {name: near(DAYS, row, 0) for name, row in zip(GROUPS, CELLS, strict=True)}
    assert "does not go with its colour" not in read.reasons


def test_a_number_that_does_not_go_with_its_colour_is_doubted():
    assert "does not go with its colour" in Read(numbered(np.where(CELLS == 85, 8, CELLS))).reasons


@pytest.mark.parametrize(
    ("options", "form"),
    [
        ({"labels": TREES}, "jpg"),
        ({"labels": TREES, "explode": [0, 0.15, 0, 0]}, "png"),
        ({"labels": TREES, "explode": [0.06] * 4, "startangle": 40}, "png"),
        ({"wedgeprops": {"width": 0.4, "edgecolor": "w", "linewidth": 2}}, "jpg"),
    ],
)
def test_a_pie_gives_shares_by_name(options, form):
    def draw(axes):
        wedges = axes.pie(SHARES, **options)[0]
        if "labels" not in options:
            axes.legend(wedges, TREES, loc="center left", bbox_to_anchor=(1, 0.5))

    assert Read(draw, form).values() == {"": near(TREES, SHARES, 0.5)}


def test_a_share_printed_on_its_slice_is_its_value():
    shares = [45.5, 31.2, 23.3]
    read = Read(lambda axes: axes.pie(shares, labels=GROUPS, autopct="%.1f%%"))
    assert read.values() == {"": near(GROUPS, shares, 0)}
    assert read.column(read.series[0], "evidence") == ["printed"] * 3


def test_a_leader_names_its_slice():
    def draw(axes):
        axes.pie([60, 25, 15])
        for name, angle, place in zip(GROUPS, (108, 261, 333), ((-2, 1.1), (-2, -1.1), (1.9, -1.1)), strict=True):
            arc = np.cos(np.radians(angle)), np.sin(np.radians(angle))
            axes.annotate(name, arc, place, arrowprops={"arrowstyle": "-"})
        axes.set(xlim=(-2.3, 2.3), ylim=(-1.5, 1.5))

    assert Read(draw).values() == {"": near(GROUPS, [60, 25, 15], 0.5)}


@pytest.mark.parametrize("is_filled", [False, True])
def test_a_radar_chart_is_a_line_on_its_spokes(is_filled):
    def draw(axes):
        angles = np.linspace(0, 2 * np.pi, 6)
        for name, values in SCORES.items():
            axes.plot(angles, [*values, values[0]], label=name)
            axes.fill(angles, [*values, values[0]], alpha=0.15 * is_filled)
        axes.set(xticks=angles[:-1], xticklabels=SPOKES, yticks=range(1, 5), ylim=(0, 5))
        axes.tick_params(pad=10)
        axes.legend(loc="upper left", bbox_to_anchor=(1.15, 1))

    assert Read(draw, polar=True).values() == {name: near(SPOKES, row, 0.05) for name, row in SCORES.items()}


STUDIES = {"Adams": (0.52, 0.21, 1.29), "Baker": (1.4, 0.7, 2.8), "Clark": (0.8, 0.5, 1.28), "Total": (0.85, 0.6, 1.2)}


def forest(axes):
    for row, (name, (effect, low, high)) in enumerate(STUDIES.items()):
        if name == "Total":
            axes.fill([low, effect, high, effect], row + np.array([0, 0.2, 0, -0.2]), "k")
        else:
            axes.plot([low, high], [row, row], "k", effect, row, "ks")
        axes.text(0.02, row, name, va="center")
        axes.text(5, row, f"{effect:.2f} [{low:.2f}, {high:.2f}]", va="center")
    axes.set(xscale="log", xlim=(0.02, 40), ylim=(4, -1))


def assert_has_the_studies(plot, turn):
    (series,) = plot.series
    rows = rows_of(plot, series, turn)
    assert {row.x_text: (row.y, row.y_low, row.y_high) for row in rows} == STUDIES
    assert [row.role for row in rows] == ["measured"] * 3 + ["summary"]


@pytest.mark.parametrize("form", ["png", "pdf"])
def test_a_forest_plot_is_found_by_its_printed_intervals(form):
    reading = Read(lambda axes: (forest(axes), axes.set_axis_off()), form).reading
    assert_has_the_studies(*reading.plots, reading.turn)


def test_two_forest_tables_are_two_panels():
    def draw(unused):
        unused.set_visible(False)
        for axes in unused.figure.subplots(2):
            forest(axes)
            axes.set(yticks=[], xticks=[0.25, 0.5, 1, 2], xticklabels=["0.25", "0.5", "1", "2"])
            axes.minorticks_off()
            axes.spines[["left", "top", "right"]].set_visible(False)

    reading = Read(draw, size=(6, 5)).reading
    assert len(reading.plots) == 2
    for plot in reading.plots:
        assert_has_the_studies(plot, reading.turn)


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


def test_a_strip_plot_has_its_means_and_error_bars_as_a_series_of_their_own():
    means, offsets = np.array([4.0, 6.5, 5.0]), np.array([-2.2, -1.5, -0.6, 0.5, 1.6, 2.3])

    def draw(axes):
        for place, mean in enumerate(means):
            axes.plot(place + np.array([0.1, -0.2, 0.2, -0.2, 0.2, -0.1]), mean + offsets, "C0o", ms=5)
        axes.errorbar(range(3), means, 1.1, fmt="k_", ms=45, mew=1.5, capsize=10)
        axes.plot([0, 1], [9.4, 9.4], "k", lw=1)
        axes.text(0.5, 9.4, "*", ha="center", size=14)
        axes.set(xticks=range(3), xticklabels=GROUPS, xlim=(-0.6, 2.6), ylim=(0, 10))

    read = Read(draw)
    observations, summary = read.series
    assert sorted(read.column(observations, "y")) == pytest.approx(sorted((means[:, None] + offsets).flat), abs=0.05)
    assert read.column(summary, "y") == pytest.approx(means, abs=0.05)
    assert read.column(summary, "y_high") == pytest.approx(means + 1.1, abs=0.05)
    assert read.column(summary, "role") == ["summary"] * 3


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


@pytest.mark.parametrize("mark", ["C3|", "C3+", "k|"])
def test_a_survival_curve_never_rises_and_has_its_censor_marks(mark):
    times, alive = [0, 4, 9, 15, 22, 30, 38], [1, 0.9, 0.74, 0.6, 0.45, 0.3, 0.3]
    censored = [6.5, 12, 26, 34]

    def draw(axes):
        axes.step(times, alive, "C3", where="post")
        axes.plot(censored, [0.9, 0.74, 0.45, 0.3], mark, markersize=8)
        axes.set(xlim=(0, 40), ylim=(0, 1.05))

    read = Read(draw)
    (curve,) = read.series
    assert curve.survival and (np.diff(read.column(curve, "y")) <= 0).all()
    places = [note.start[0] for note in curve.annotations if note.kind == "censored"]
    assert read.reading.plots[0].panel.across.scale.to_value(places) == pytest.approx(censored, abs=0.2)


def test_arms_of_many_small_steps_start_at_time_0_and_take_their_numbers_at_risk():
    chance, counts = np.random.default_rng(3), [[161, 118, 71, 12], [150, 101, 41, 11]]

    def draw(axes):
        for row, (name, last) in enumerate([("Drug", 0.5), ("Placebo", 0.2)]):
            times = np.r_[0, np.sort(chance.uniform(3, 30, 45))]
            axes.step(times, np.linspace(1, last, 46), where="post", label=name)
            for at, cell in zip((-4.5, 0, 10, 20, 30), (name, *counts[row]), strict=True):
                axes.text(at, -0.25 - 0.1 * row, cell, ha="center")
        axes.set(xlim=(0, 31), ylim=(0, 1.05), xticks=[0, 10, 20, 30])
        axes.legend()

    read = Read(draw)
    assert [(each.name, each.survival) for each in read.series] == [("Drug", True), ("Placebo", True)]
    assert [[int(note.text) for note in each.annotations] for each in read.series] == counts
    assert [read.column(each, "x")[0] for each in read.series] == pytest.approx([0, 0], abs=0.3)


@pytest.mark.parametrize(("left", "label"), [(0, -2), (-5, -5.2)])
def test_a_lone_curve_is_named_by_its_row_whose_last_digit_is_no_count(left, label):
    def draw(axes):
        axes.step([0, 4, 9, 15, 22, 30], [1, 0.9, 0.74, 0.6, 0.45, 0.3], where="post")
        axes.text(-6, -0.2, "Number at risk")
        axes.text(label, -0.3, "Stage 1", ha="right")
        for at, count in zip((0, 10, 20, 30), (61, 38, 21, 12), strict=True):
            axes.text(at, -0.3, count, ha="center")
        axes.set(xlim=(left, 31), ylim=(0, 1.05), xticks=[0, 10, 20, 30])

    (curve,) = Read(draw).series
    assert (curve.name, [note.text for note in curve.annotations]) == ("Stage 1", ["61", "38", "21", "12"])


def test_a_first_tread_beneath_the_frame_is_restored():
    def draw(axes):
        axes.step([0, 6, 9, 15, 22, 30], [1, 0.9, 0.74, 0.6, 0.45, 0.3], "C0", where="post", lw=1)
        axes.step([0, 3, 7, 12, 18, 26], [1, 0.7, 0.5, 0.35, 0.2, 0.1], "C3", where="post", lw=1)
        axes.set(xlim=(0, 31), ylim=(0, 1))
        axes.spines[:].set_linewidth(2)

    read = Read(draw)
    assert [read.column(each, "x")[0] for each in read.series] == pytest.approx([0, 0], abs=0.2)
    assert [read.column(each, "y")[0] for each in read.series] == pytest.approx([1, 1], abs=0.015)


def test_a_smooth_decay_from_1_is_no_survival_curve():
    x = np.linspace(0, 30, 200)
    (curve,) = Read(lambda axes: axes.plot(x, np.exp(-x / 12))).series
    assert not curve.survival and not curve.annotations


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


def test_a_fitted_curve_through_scattered_markers_is_a_series_of_its_own():
    x, smooth = np.arange(1, 13), np.linspace(1, 12, 100)
    y = 8 * x / (3 + x) + np.tile([0.5, -0.45, 0.3, -0.6], 3)

    def draw(axes):
        axes.plot(x, y, "o", color="C0")
        axes.plot(smooth, 8 * smooth / (3 + smooth), color="C0")

    read = Read(draw)
    line, points = sorted(read.series, key=lambda series: series.kind)
    assert read.column(points, "y") == pytest.approx(y, abs=0.04)
    along = np.array(read.column(line, "x"))
    assert read.column(line, "y") == pytest.approx(8 * along / (3 + along), abs=0.08)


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


@pytest.mark.parametrize("form", ["png", "pdf"])
def test_a_column_of_a_heat_map_may_have_a_name_of_two_lines(form):
    def draw(axes):
        axes.figure.colorbar(heat_map(axes))
        axes.set(xticklabels=[f"{day}\nnight" for day in DAYS], xlabel="Shift")

    assert list(Read(draw, form).values()["Low"]) == [f"{day} night" for day in DAYS]


def test_the_ticks_of_a_colour_bar_count_beyond_its_frame():
    def draw(axes):
        bar = axes.figure.colorbar(heat_map(axes, vmin=0, vmax=100), shrink=0.6, aspect=10, ticks=[0, 50, 100])
        bar.outline.set_linewidth(1.6)
        bar.set_ticks([0, 50, 100], labels=[0, 50, 100], va="center", size=12)

    assert Read(draw, "pdf").values()["Low"] == near(DAYS, CELLS[1], 0.7)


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
