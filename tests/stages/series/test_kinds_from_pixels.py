"""Heat maps, pies, radar charts, forest and strip plots, survival curves and fits, from pictures."""

import numpy as np
import pytest

from plotlift.stages.values import rows_of
from read_pixels import GROUPS, Read, near

DAYS = ["Mon", "Tue", "Wed", "Thu"]
CELLS = np.array([[5, 40, 22, 71], [93, 12, 58, 30], [64, 85, 1, 47]])
TREES, SHARES = ["Alder", "Birch", "Cedar", "Maple"], [46, 31, 20, 3]
SPOKES = ["Speed", "Cost", "Size", "Range", "Noise"]
SCORES = {"Old": [2, 3, 1.2, 4, 2.5], "New": [4.5, 1.5, 3, 3.3, 1]}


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
