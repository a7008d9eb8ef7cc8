"""Ways of drawing in which marks look like those of another kind, or keys name no series."""

import numpy as np
import pytest

from read_pixels import GROUPS, Read

MEANS, SPREADS = np.array([4.2, 6.5, 5.3]), np.array([1.1, 0.8, 1.4])
SAMPLES = np.random.default_rng(2).normal(MEANS, SPREADS, (60, 3))
CLOUD = np.random.default_rng(4).normal(5, 1, (24, 2))


def draw_floating(axes, lows, lines, highs):
    axes.bar(GROUPS, highs - lows, 0.5, lows, color="0.8", edgecolor="k")
    axes.hlines(lines, np.arange(3) - 0.25, np.arange(3) + 0.25, color="k", lw=2.5)
    axes.set_ylim(0, 9)


@pytest.mark.parametrize("form", ["pdf", "png"])
def test_crossbars_are_means_with_intervals(form):
    read = Read(lambda axes: draw_floating(axes, MEANS - SPREADS, MEANS, MEANS + SPREADS), form)
    (series,) = read.series
    assert read.column(series, "y") == pytest.approx(MEANS, abs=0.04)
    assert read.column(series, "y_high") == pytest.approx(MEANS + SPREADS, abs=0.04)
    assert read.column(series, "y_q3") == [None] * 3


def test_lopsided_boxes_without_whiskers_are_doubted():
    read = Read(lambda axes: draw_floating(axes, MEANS - 0.6, MEANS, MEANS + SPREADS), "pdf")
    assert read.column(read.series[0], "y") == pytest.approx(MEANS, abs=0.01)
    assert "may show a range" in read.reasons


def test_a_dot_on_each_median_is_no_mean():
    def draw(axes):
        axes.boxplot(SAMPLES, tick_labels=GROUPS, showfliers=False)
        axes.plot([1, 2, 3], np.median(SAMPLES, axis=0), "o")

    assert [series.kind for series in Read(draw, "pdf").series] == ["boxes"]


def test_a_mean_with_its_error_bar_in_a_violin_is_no_box():
    def draw(axes):
        for body in axes.violinplot(SAMPLES, showextrema=False, widths=0.85)["bodies"]:
            body.set(facecolor="skyblue", edgecolor="k", alpha=1)
        axes.errorbar([1, 2, 3], MEANS, SPREADS, fmt="ro", ms=7)
        axes.set_xticks([1, 2, 3], GROUPS)

    read = Read(draw, "pdf")
    assert [series.kind for series in read.series] == ["points"]
    assert read.column(read.series[0], "y_low") == pytest.approx(MEANS - SPREADS, abs=0.01)


@pytest.mark.parametrize("form", ["pdf", "png"])
def test_outliers_and_a_legend_of_the_categories_raise_no_doubt_of_names(form):
    def draw(axes):
        drawn = axes.boxplot(np.vstack([SAMPLES, MEANS + 5]), tick_labels=GROUPS, patch_artist=True)
        for box, colour in zip(drawn["boxes"], ("C0", "C2", "C3"), strict=True):
            box.set_facecolor(colour)
        axes.legend(drawn["boxes"], GROUPS, loc=(1.02, 0.6))

    read = Read(draw, form)
    assert [series.role for series in read.series] == ["", "outliers"]
    assert "no name" not in read.reasons and "legend entry" not in read.reasons


@pytest.mark.parametrize("fill", [False, True])
def test_the_ellipse_around_a_named_cloud_is_no_series(fill):
    def draw(axes):
        handles, turn = [], np.linspace(0, 2 * np.pi, 52)
        for shift, colour in ((0, "C0"), (6, "C1")):
            x, y = 5 + shift + 2.7 * np.cos(turn), 5 + 2.3 * np.sin(turn + 0.5)
            (ring,) = axes.fill(x, y, color=colour, alpha=0.3) if fill else axes.plot(x, y, color=colour)
            handles.append((ring, axes.scatter(*(CLOUD + (shift, 0)).T, color=colour)))
        axes.legend(handles, ["Wild", "Bred"], loc=(1.02, 0.6))

    assert [(s.name, s.kind) for s in Read(draw, "pdf").series] == [("Wild", "points"), ("Bred", "points")]


@pytest.mark.parametrize("are_classes", [False, True])
def test_a_scale_of_sizes_parts_no_series_but_classes_of_size_do(are_classes):
    def draw(axes):
        sizes = np.tile([20, 80, 180], 8) if are_classes else np.linspace(10, 200, 24)
        axes.scatter(*CLOUD.T, s=sizes, color="C0")
        handles = [axes.scatter([], [], s=size, color="C0") for size in (20, 80, 180)]
        axes.legend(handles, ["20", "80", "180"], loc=(1.02, 0.5), labelspacing=1.2)

    found = [(series.name, len(series.marks)) for series in Read(draw, "pdf").series]
    assert found == ([("20", 8), ("80", 8), ("180", 8)] if are_classes else [("", 24)])


X = np.arange(1.0, 11)


def test_markers_that_miss_the_vertices_of_their_line_are_still_the_series():
    def draw(axes):
        (line,) = axes.plot(X, np.sqrt(X), "C0")
        axes.plot(X + 0.012, np.sqrt(X), "C0s", mfc="none", ms=8)
        axes.legend([(line, axes.lines[1])], ["Fourier"])

    assert [(s.name, s.kind, len(s.marks)) for s in Read(draw, "pdf").series] == [("Fourier", "points", 10)]


def test_rings_that_are_drawn_side_by_side_are_markers():
    def draw(axes):
        axes.set(xlim=(0, 11), ylim=(0, 7.5))
        corners = 0.13 * np.exp(2j * np.pi * np.arange(13) / 12)
        for ring in (X + 2j * np.sqrt(X))[:, None] + corners:
            for side in np.lib.stride_tricks.sliding_window_view(ring, 2):
                axes.plot(side.real, side.imag, "C0", lw=0.8)

    read = Read(draw, "pdf")
    (series,) = read.series
    assert read.column(series, "y") == pytest.approx(2 * np.sqrt(X), abs=0.0005)


def test_a_baseline_that_the_other_series_run_into_is_no_error_bar():
    def draw(axes):
        axes.plot([1, 10], [2, 2], "C4-.", label="Baseline")
        axes.plot(X, np.minimum(X / 2, 2), "C2s--", label="Tuned")
        axes.legend()

    assert [(s.name, s.spread) for s in Read(draw, "pdf").series] == [("Baseline", ""), ("Tuned", "")]


def test_a_level_line_among_nameless_ones_of_other_colours_is_a_series():
    def draw(axes):
        axes.plot(X, np.sqrt(X), X, 1.5 + np.log(X), X, np.full(10, 0.6))
        axes.set_ylim(0)

    assert len(Read(draw).series) == 3


def test_a_named_series_that_lies_on_the_x_axis():
    def draw(axes):
        axes.plot(X, np.sqrt(X), label="Solved")
        axes.plot(X[[0, -1]], [0, 0], lw=3, label="Failed")
        axes.set(xlim=(1, 10), ylim=(0, 4))
        axes.legend()

    read = Read(draw, "pdf")
    assert [series.name for series in read.series] == ["Solved", "Failed"]
    assert read.column(read.series[1], "y") == pytest.approx([0, 0], abs=0.001)


def test_a_legend_s_frame_that_is_drawn_side_by_side_is_no_series():
    def draw(axes):
        axes.plot(X, np.sqrt(X), "k", label="Exact")
        axes.plot(X, np.log(X), label="Bound")
        legend = axes.legend(loc="lower right", frameon=False)
        axes.figure.draw_without_rendering()
        (left, bottom), (right, top) = legend.get_window_extent().transformed(axes.transAxes.inverted()).get_points()
        for y in (bottom, top):
            axes.plot([left, right], [y, y], "k", lw=0.8, transform=axes.transAxes)
        for x in (left, right):
            axes.plot([x, x], [bottom, top], "k", lw=0.8, transform=axes.transAxes)

    (plot,) = Read(draw, "pdf").reading.plots
    assert ([series.name for series in plot.series], plot.annotations) == (["Exact", "Bound"], ())


@pytest.mark.parametrize("form", ["pdf", "png"])
def test_the_diagonal_of_a_roc_curve_is_an_annotation(form):
    def draw(axes):
        rates = np.linspace(0, 1, 60)
        axes.plot(rates, rates**0.3, label="Model")
        axes.plot([0, 1], [0, 1], "k--")
        axes.legend()

    read = Read(draw, form)
    assert [series.name for series in read.series] == ["Model"]
    assert [note.kind for note in read.reading.plots[0].annotations] == ["line"]


def test_the_grey_ground_of_a_remark_is_no_bar():
    def draw(axes):
        axes.boxplot(SAMPLES, tick_labels=GROUPS, showfliers=False)
        axes.bar(2, 1.5, 1, 10.5, color="0.87")
        axes.text(2, 11.25, "Twelve weeks later", ha="center", va="center")
        axes.set_ylim(0, 12)

    assert [series.kind for series in Read(draw, "pdf").series] == ["boxes"]


def test_two_lines_of_one_look_each_take_the_markers_that_nearly_meet_them():
    def draw(axes):
        for lift in (0, 1):
            axes.plot(X, np.sqrt(X) + lift, "b")
            axes.plot(X + 0.012, np.sqrt(X) + lift, "bo", mfc="none", ms=9)

    assert [(series.kind, len(series.marks)) for series in Read(draw, "pdf").series] == [("points", 10)] * 2


def test_a_black_legend_of_dashes_names_the_lines_of_every_colour():
    def draw(axes):
        for lift, colour in enumerate("krb"):
            axes.plot(X, np.sqrt(X) + 2 * lift, colour, X, np.log(X) + 2 * lift, f"{colour}--")
        axes.legend(["True", "Inferred"], loc=(1.02, 0.7))

    assert [series.name for series in Read(draw, "pdf").series] == ["True"] * 3 + ["Inferred"] * 3


def test_each_panel_takes_the_nearer_of_two_legends_in_the_same_colours():
    def draw(upper):
        upper.set_position((0.1, 0.55, 0.7, 0.35))
        for axes, names in ((upper, ["16", "32"]), (upper.figure.add_axes((0.1, 0.1, 0.7, 0.35)), ["128", "256"])):
            axes.plot(X, np.sqrt(X), X, np.log(X))
            axes.legend(names, loc=(1.02, 0.3))

    assert [series.name for series in Read(draw, "pdf").series] == ["16", "32", "128", "256"]


def test_markers_far_larger_than_the_text_are_all_found():
    def draw(axes):
        for shift, (name, mark) in enumerate({"Oracle": "g^", "Plain": "bo", "Tuned": "r*"}.items()):
            axes.errorbar(np.arange(3) + 0.15 * shift, MEANS - 0.4 * shift, 0.5, fmt=mark, ms=22, capsize=5, label=name)
        axes.legend(ncols=3, loc="lower center")
        axes.set_ylim(1, 8)

    found = [(series.name, len(series.marks)) for series in Read(draw, size=(7, 5)).series]
    assert found == [("Oracle", 3), ("Plain", 3), ("Tuned", 3)]


def test_bands_that_a_baseline_crosses_are_no_violins():
    def draw(axes):
        for lift in (0, 0.5):
            axes.fill_between(X, np.sqrt(X) + lift - 0.6, np.sqrt(X) + lift + 0.6, alpha=0.2, lw=0)
            axes.plot(X, np.sqrt(X) + lift)
        axes.axhline(2.6, color="grey", ls="--")
        axes.set_xlim(1, 10)

    assert [(series.kind, series.spread) for series in Read(draw, "pdf").series] == [("line", "band")] * 2


def test_a_black_triangle_in_the_top_left_corner_is_no_arrow_head():
    def draw(axes):
        axes.plot(X, 11 - X, "k^-", clip_on=False)
        axes.set(xlim=(1, 11), ylim=(0, 10))

    assert [len(series.marks) for series in Read(draw, "pdf").series] == [10]


def test_a_line_with_a_marker_at_every_tenth_vertex_is_one_series():
    def draw(axes):
        x = np.linspace(1, 10, 100)
        (line,) = axes.plot(x, np.sin(x), "C0")
        (markers,) = axes.plot(x[::10] + 0.012, np.sin(x[::10]), "C0s", mfc="none", ms=9)
        axes.legend([(line, markers)], ["Shotgun"], loc=(1.02, 0.5))

    assert [(series.name, series.kind) for series in Read(draw, "pdf").series] == [("Shotgun", "points")]


def test_stacks_side_by_side_take_the_number_of_their_group():
    def draw(axes):
        for shift, lower in ((-0.15, "r"), (0.15, "b")):
            axes.bar(np.arange(4) + shift, [3, 2, 4, 1], 0.3, color=lower)
            axes.bar(np.arange(4) + shift, [1, 2, 1, 3], 0.3, [3, 2, 4, 1], color="g")
        axes.set(xticks=range(4), xticklabels=[5, 10, 20, 40], xlim=(-0.6, 3.6))

    read = Read(draw, "pdf")
    assert {x for series in read.series for x in read.column(series, "x")} == {5, 10, 20, 40}


def test_large_rings_are_markers_where_the_legend_shows_their_size():
    def draw(axes):
        places = np.stack(np.meshgrid(range(4), range(3)), -1).reshape(-1, 2) + CLOUD[:12] / 8
        for own, mark, name in ((places[::2], "C0o", "Control"), (places[1::2], "C3s", "Treated")):
            axes.plot(*own.T, mark, mfc="w", mew=0.7, ms=21, label=name)
        axes.legend(ncols=2, loc=(0.2, 1.03), frameon=False)
        axes.margins(0.1)

    found = [(series.name, series.kind, len(series.marks)) for series in Read(draw, size=(7, 5)).series]
    assert found == [("Control", "points", 6), ("Treated", "points", 6)]
