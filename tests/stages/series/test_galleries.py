"""Charts as the examples of plotting libraries draw them."""

from datetime import date

import numpy as np
import pytest
from matplotlib.dates import DateFormatter

from read_paths import SAMPLES, near
from read_pixels import GROUPS, Read

X = np.arange(0.1, 4, 0.5)


def test_a_bare_line_with_error_bars_both_ways_is_one_series():
    read = Read(lambda axes: axes.errorbar(X, np.exp(-X), xerr=0.2, yerr=0.4), "pdf")
    (series,) = read.series
    assert read.column(series, "x_high") == near(X + 0.2)
    assert read.column(series, "y_low") == near(np.exp(-X) - 0.4)


def test_the_baseline_of_a_stem_plot_is_no_series():
    read = Read(lambda axes: axes.stem(X, np.sin(2 * X)), "pdf")
    (series,) = read.series
    assert read.column(series, "y") == near(np.sin(2 * X))


def test_dates_with_two_digit_years_before_1969():
    days = [date(year, 4, 1) for year in range(1952, 2003, 2)]

    def draw(axes):
        axes.plot(days, np.sin(range(len(days))), "o")
        axes.set_xticks(days[::5])
        axes.xaxis.set_major_formatter(DateFormatter("%m/%d/%y"))

    read = Read(draw, "pdf", (7, 3.6))
    assert [text[:4] for text in read.column(read.series[0], "x_text")] == [str(day.year) for day in days]


def test_points_that_fill_the_room_between_categories_are_doubted():
    def draw(axes):
        axes.plot(np.linspace(0, 4, 133), np.random.default_rng(0).random(133), "o", ms=3)
        axes.set_xticks(range(5), ["dawn", "morning", "noon", "evening", "dusk"])

    assert "marks lie where no category was read" in Read(draw, "pdf").reasons


def test_the_coloured_labels_of_a_second_axis_are_no_legend():
    def draw(axes):
        time = np.arange(0, 10, 0.01)
        axes.plot(time, np.exp(time), color="tab:red")
        twin = axes.twinx()
        twin.plot(time, np.sin(2 * np.pi * time), color="tab:blue")
        axes.tick_params(axis="y", labelcolor="tab:red")
        twin.tick_params(axis="y", labelcolor="tab:blue")

    assert [series.name for series in Read(draw, "pdf", (6.4, 4.8)).series] == ["", ""]


def test_the_last_box_is_read_where_the_axis_line_ends_at_its_tick():
    def draw(axes):
        for shift, colour in ((-0.2, "plum"), (0.2, "palegreen")):
            style = {"widths": 0.36, "patch_artist": True, "boxprops": {"fc": colour}, "showfliers": False}
            axes.boxplot([each + shift for each in SAMPLES], positions=np.arange(3) + shift, **style)
        axes.set(xticks=range(3), xticklabels=GROUPS, xlim=(-0.5, 2.5))
        axes.spines[["top", "right"]].set_visible(False)
        axes.spines[["left", "bottom"]].set_position(("outward", 10))
        axes.spines.bottom.set_bounds(0, 2)

    read = Read(draw, "pdf")
    assert [read.column(series, "x_text") for series in read.series] == [GROUPS, GROUPS]


@pytest.mark.parametrize(("angle", "side"), [(-30, "right"), (45, "left")])
def test_slanted_labels_above_a_heat_map(angle, side):
    names = ["Farmer Jones", "Upland Brothers", "Smith Gardening", "Agrifun", "Organiculture"]

    def draw(axes):
        axes.figure.colorbar(axes.pcolormesh(np.random.default_rng(0).random((3, 5))))
        axes.set_xticks(np.arange(5) + 0.5, names, rotation=angle, ha=side, rotation_mode="anchor")
        axes.set_yticks(np.arange(3) + 0.5, GROUPS)
        axes.xaxis.tick_top()

    read = Read(draw, "pdf")
    assert read.column(read.series[0], "x_text") == names


def test_a_bar_that_outgrows_its_axis_line_is_not_cut_off():
    def draw(axes):
        axes.bar(GROUPS, [30, 55, 42], color="0.75", ec="k", clip_on=False)
        axes.set(ylim=(0, 55), yticks=range(0, 51, 10))
        axes.spines[["top", "right", "bottom"]].set_visible(False)
        axes.spines.left.set_bounds(0, 50)

    read = Read(draw, "pdf")
    assert read.column(read.series[0], "y") == near([30, 55, 42], 0.02)
    assert "cut off" not in read.reasons


@pytest.mark.parametrize("has_dots", [False, True])
def test_the_outline_of_a_violin_is_no_curve(has_dots):
    def draw(axes):
        for body in axes.violinplot(SAMPLES, range(3), showextrema=False)["bodies"]:
            body.set(fc="w", ec="k", alpha=1)
        for place, values in enumerate(SAMPLES * has_dots):
            axes.plot(place + np.linspace(-0.1, 0.1, len(values)), values, "ko", ms=3)
        axes.set(xticks=range(3), xticklabels=["0.5", "1", "2"], xlim=(-0.6, 2.6))

    read = Read(draw, "pdf")
    assert [(series.kind, len(series.marks)) for series in read.series] == [("points", 36)] * has_dots
    assert ("give no values" in read.reasons) != has_dots


@pytest.mark.parametrize("form", ["pdf", "png"])
def test_a_forest_plot_with_two_line_cells_and_a_reference_group(form):
    rows = {"Age": (0.95, 0.8, 1.13), "Placebo": None, "Low dose": (0.82, 0.66, 1.02), "High dose": (0.62, 0.5, 0.77)}
    rows["Smoker"] = 1.34, 1.1, 1.63

    def draw(axes):
        axes.set(xscale="log", xlim=(0.45, 1.8), ylim=(4.6, -0.6), yticks=[], frame_on=False)
        axes.set_xticks([0.5, 0.7, 1, 1.4], ["0.5", "0.7", "1", "1.4"])
        axes.minorticks_off()
        axes.set_position((0.55, 0.12, 0.42, 0.84))
        for y, (name, numbers) in enumerate(rows.items()):
            cell = "{:.2f}\n({:.2f} - {:.2f})".format(*numbers) if numbers else "reference"
            for at, words in ((-0.9, name), (-0.25, cell)):
                axes.text(at, y, words, transform=axes.get_yaxis_transform(), ha="center", va="center")
            axes.plot((numbers or (1,))[0], y, "ks", ms=7)
            axes.plot(numbers[1:] if numbers else [], [y, y] if numbers else [], "k", lw=1)

    read = Read(draw, form, (7.5, 3.6))
    effects = {name: numbers[0] if numbers else 1 for name, numbers in rows.items()}
    assert read.values() == {"": pytest.approx(effects, abs=0.01)}


def test_the_label_of_an_axis_is_no_second_line_of_the_middle_category():
    names = ["2seater", "compact", "midsize", "minivan", "pickup", "subcompact", "suv"]

    def draw(axes):
        axes.bar(names, [5, 47, 41, 11, 33, 35, 62])
        axes.tick_params(labelsize=8.8)
        axes.set_xlabel("class", size=11, labelpad=1.5)

    read = Read(draw, "png", (6.5, 4))
    assert read.column(read.series[0], "x_text") == names


def test_a_tick_mark_with_no_axis_line_is_no_accent():
    names = ["No AGN", "AGN", "CON"]

    def draw(axes):
        axes.bar(names, [3, 5, 4])
        axes.spines[:].set_visible(False)
        axes.set_ylim(-0.5)
        axes.tick_params("x", labelsize=15, length=3.5, width=1.2, pad=1.2)

    read = Read(draw)
    assert read.column(read.series[0], "x_text") == names


def test_a_survival_arm_without_events_is_a_line_with_its_censor_mark():
    def draw(axes):
        axes.step(range(9), np.linspace(1, 0.2, 9), where="post", label="Relapsed")
        axes.plot([2.5, 5.5], [0.8, 0.5], "C0+")
        axes.plot([0, 6], [1, 1], "C1", label="Cured")
        axes.plot([6], [1], "C1+")
        axes.legend(loc="lower left")

    read = Read(draw, "pdf")
    _, cured = read.series
    assert (cured.name, cured.survival, [note.kind for note in cured.annotations]) == ("Cured", True, ["censored"])
    assert read.column(cured, "x") == near([0, 6])


def test_the_means_on_boxes_are_not_among_their_outliers():
    groups = [np.r_[np.linspace(2, 4, 21), 8] + shift for shift in range(3)]
    read = Read(lambda axes: axes.boxplot(groups, tick_labels=GROUPS, showmeans=True), "pdf")
    values = {series.role: read.column(series, "y") for series in read.series}
    assert values["summary"] == near(np.mean(groups, axis=1))
    assert values["outliers"] == near([8, 9, 10])


def test_stems_are_no_error_bars_though_one_has_no_length():
    y = np.r_[np.sin(2 * X), 0.0004]
    (series,) = Read(lambda axes: axes.stem(y, basefmt=" "), "pdf").series
    assert series.spread == ""


@pytest.mark.parametrize("form", ["png", "pdf"])
def test_a_mark_at_infinity_has_no_number(form):
    labels = ["0.1", "1", "10", "100", "∞"]
    read = Read(lambda axes: axes.plot(labels, [1, 2, 2.5, 2.8, 3.4], "o-"), form)
    (series,) = read.series
    assert (read.column(series, "x_text"), read.column(series, "x")[-1]) == (labels, None)


def test_markers_coloured_by_a_colour_bar_each_get_their_value():
    x, y, level = np.random.default_rng(1).random((3, 20))
    read = Read(lambda axes: axes.figure.colorbar(axes.scatter(x, y, c=level)), "pdf")
    (series,) = read.series
    found = {round(at, 3): float(mark.label) for at, mark in zip(read.column(series, "x"), series.marks, strict=True)}
    assert series.name == ""
    assert [found[at] for at in sorted(found)] == pytest.approx(level[x.argsort()], abs=0.02)


@pytest.mark.parametrize("form", ["png", "pdf"])
def test_black_observations_over_named_bars_go_with_their_bar(form):
    def draw(axes):
        for name, shift, level in (("Female", -0.2, 3), ("Male", 0.2, 6)):
            axes.bar(np.arange(3) + shift, level, 0.36, label=name)
            x = np.repeat(np.arange(3), 4) + shift + np.tile([-0.1, 0.1], 6)
            axes.plot(x, level + np.tile([-1, -0.5, 0.5, 1], 3), "ko", ms=4)
        axes.set(xticks=range(3), xticklabels=GROUPS, ylim=(0, 10))
        axes.legend(ncols=2)

    read = Read(draw, form)
    means = {s.name: np.mean(read.column(s, "y")) for s in read.series if s.kind == "points"}
    assert means == pytest.approx({"Female": 3, "Male": 6}, abs=0.2)


def test_wide_bars_side_by_side_hold_no_pie():
    def draw(axes):
        axes.bar(np.arange(3) - 0.225, [4.2, 4.95, 6.2], 0.45, color="#f8766d")
        axes.bar(np.arange(3) + 0.225, [5.05, 6, 6.9], 0.45, color="#00bfc4")
        axes.set(xlim=(-0.6, 2.6), ylim=(-0.37, 7.8), xticks=range(3), xticklabels=GROUPS)
        axes.spines[["top", "right"]].set_visible(False)

    assert {series.kind for series in Read(draw, size=(3.9, 3.6)).series} == {"bars"}


def test_the_values_printed_on_stacked_bars_are_no_markers():
    def draw(axes):
        low = axes.bar(GROUPS, [5, 6, 6.9], 0.9, color="#00bfc4", label="Male")
        high = axes.bar(GROUPS, [4.2, 5, 6.2], 0.9, low.datavalues, color="#f8766d", label="Female")
        for bars in (low, high):
            axes.bar_label(bars, label_type="center", size=13)
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
        axes.spines[:].set_visible(False)
        axes.set(facecolor="#ebebeb", xlim=(-0.6, 2.6), ylim=(-0.7, 13.8))

    assert {series.kind for series in Read(draw).series} == {"bars"}


def test_axes_that_cross_in_the_middle_part_no_facets():
    def draw(axes):
        x = np.linspace(1.2, 6, 50)
        axes.plot(x, 7 / x, "k", -x, -7 / x, "k")
        axes.set(xlim=(-6, 6), ylim=(-6, 6), xticks=range(-6, 7), yticks=range(-6, 7))
        axes.spines[["left", "bottom"]].set_position("zero")
        axes.spines[["top", "right"]].set_visible(False)
        axes.tick_params(labelsize=14)
        axes.grid(color="pink")

    (plot,) = Read(draw, size=(6, 5)).reading.plots
    assert plot.panel.across.scale.to_value(plot.panel.box.right) == pytest.approx(6, abs=0.2)
