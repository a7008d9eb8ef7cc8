"""The other kinds of chart, as matplotlib draws them, read through every stage."""

import numpy as np
import pytest

from plotlift.stages.values import start_of
from read_paths import GROUPS, SAMPLES, Read, near

JITTER = np.linspace(-0.2, 0.2, 12)


@pytest.mark.parametrize("summary", ["bars", "lines"])
def test_observations_and_their_means_are_two_series_whatever_their_colours(summary):
    means = np.mean(SAMPLES, axis=1)

    def draw(axes):
        for i, sample in enumerate(SAMPLES):
            if summary == "bars":
                axes.bar(i, means[i], color=f"C{i}", alpha=0.4)
            else:
                axes.hlines(means[i], i - 0.3, i + 0.3, "k")
            axes.errorbar(i, means[i], 0.5, color="k", capsize=5)
            axes.plot(i + JITTER, sample, "o", color=f"C{i}", ms=3)
        axes.set_xticks(range(3), GROUPS)

    read = Read(draw)
    summed, observed = read.only(role="summary"), read.only(role="")
    assert read.column(summed, "y") + read.column(summed, "y_high") == near([*means, *(means + 0.5)])
    assert read.column(observed, "y") == near(np.concatenate(SAMPLES))
    assert read.column(observed, "x_text") == np.repeat(GROUPS, 12).tolist()
    assert not read.reasons


def test_a_legend_that_repeats_the_categories_parts_nothing_but_one_that_groups_them_does():
    def draw(labels):
        def bars(axes):
            for label in dict.fromkeys(labels):
                own = [i for i, each in enumerate(labels) if each == label]
                axes.bar(own, np.add(own, 2), label=label)
            axes.set_xticks(range(3), GROUPS)
            axes.legend(loc="upper left")

        return bars

    repeated = Read(draw(GROUPS))
    assert [repeated.column(each, "y") for each in repeated.series] == [near([2, 3, 4])]
    assert not repeated.reasons
    assert [each.name for each in Read(draw(["Control", "Treated", "Treated"])).series] == ["Control", "Treated"]


def test_a_histogram_has_the_width_of_each_bin():
    read = Read(lambda axes: axes.hist([0.5] * 3 + [1.5] * 7 + [3] * 5 + [6] * 2, [0, 1, 2, 4, 8]))
    (bins,) = read.series
    assert read.column(bins, "x") + read.column(bins, "width") == near([0.5, 1.5, 3, 6, 1, 1, 2, 4])


def test_a_number_on_a_bar_counts_only_where_it_says_what_the_bar_says():
    def draw(axes):
        axes.bar_label(axes.bar(GROUPS, [2.5, 4.25, 3.4]), ["2.5", "4.25", "3"])
        axes.set_ylim(0, 5)

    read = Read(draw)
    assert read.column(read.series[0], "evidence") == ["printed", "printed", "seen"]
    assert read.column(read.series[0], "y") == near([2.5, 4.25, 3.4])


@pytest.mark.parametrize("mark", ["+", "|"])
def test_survival_curves_keep_their_steps_and_gain_censor_marks_and_numbers_at_risk(mark):
    times = [0, 3, 7, 12, 16, 20]
    arms = {
        "Drug": ([1, 0.9, 0.8, 0.7, 0.6, 0.6], [50, 38, 21]),
        "Placebo": ([1, 0.7, 0.5, 0.4, 0.2, 0.2], [48, 22, 6]),
    }

    def draw(axes):
        for i, (name, (levels, counts)) in enumerate(arms.items()):
            axes.step(times, levels, where="post", color=f"C{i}", label=name)
            axes.plot([5, 9, 14], levels[1:4], mark, color=f"C{i}")
            for time, words in zip((-4, 0, 10, 20), (name, *counts), strict=True):
                axes.text(time, -0.4 + 0.1 * i, words, ha="center")  # the rows are not in the legend's order
        axes.set(xticks=range(0, 21, 5), ylim=(0, 1.05))
        axes.legend(loc="lower left")

    read = Read(draw)
    assert [(each.name, each.survival) for each in read.series] == [("Drug", True), ("Placebo", True)]
    for series, (levels, counts) in zip(read.series, arms.values(), strict=True):
        assert read.column(series, "y")[:10] == near(np.repeat(levels[:5], 2))
        notes = [(note.kind, start_of(read.plot, note)[0], note.text) for note in series.annotations]
        assert [time for kind, time, _ in notes if kind == "censored"] == near([5, 9, 14], 0.05)
        assert [note[1:] for note in notes if note[0] == "at-risk"] == list(
            zip((0, 10, 20), map(str, counts), strict=True)
        )
    assert not read.reasons


def forest(last, heading="", label=""):
    def draw(axes):
        studies = {"Adams 2001": (0.8, 0.5, 1.3), "Brown 2004": (1.4, 0.9, 2.1), "Chen 2010": (0.6, 0.3, 1.1)}
        for i, (effect, low, high) in enumerate(studies.values()):
            axes.plot([low, high], [-i, -i], "k", effect, -i, "ks", ms=4 + 2 * i)
            axes.text(2.6, -i, f"{effect:.2f} [{low:.2f}, {high:.2f}]", va="center")
        axes.fill([0.7, 0.9, 1.2, 0.9], [-3, -2.8, -3, -3.2], "C3")
        axes.text(2.6, -3, last, va="center")
        axes.set_yticks(range(0, -4, -1), [*studies, "Overall"])
        axes.text(2.6, 0.4, heading)
        axes.set(xlim=(0, 2.5), xlabel=label)

    return Read(draw)


@pytest.mark.parametrize(
    ("heading", "label", "measure"),
    [
        ("HR (95% CI)", "Favours surgery", "HR (95% CI)"),
        ("Odds ratio [CI]", "Odds Ratio", "Odds Ratio"),
        ("", "SMD", "SMD"),
    ],
)
def test_a_forest_plot_says_what_its_effects_are(heading, label, measure):
    assert forest("0.90 [0.70, 1.20]", heading, label).plot.panel.across.label == measure


def test_a_forest_plot_is_one_series_with_its_diamond_and_its_printed_numbers():
    read = forest("0.90 [0.70, 1.20]")
    (series,) = read.series
    assert read.column(series, "x_text") == ["Adams 2001", "Brown 2004", "Chen 2010", "Overall"]
    assert read.column(series, "y") + read.column(series, "y_high") == [0.8, 1.4, 0.6, 0.9, 1.3, 2.1, 1.1, 1.2]
    assert read.column(series, "role") == ["measured"] * 3 + ["summary"]
    assert set(read.column(series, "evidence")) == {"printed"}
    assert not read.reasons


def test_a_printed_effect_that_the_drawing_contradicts_is_doubted():
    read = forest("1.90 [0.70, 1.20]")
    assert read.column(read.series[0], "y")[-1] == pytest.approx(0.9, abs=0.01)
    assert any("printed number" in reason for reason in read.reasons)


def test_each_layer_of_a_stack_is_its_own_thickness_also_under_a_line():
    layers = np.array([[1, 2, 2, 3, 2], [2, 1, 3, 1, 2], [1, 1, 1, 2, 4]])

    def draw(axes):
        axes.stackplot(range(5), layers, labels=GROUPS)
        axes.plot(range(5), layers.cumsum(axis=0).T, "k", lw=0.5)
        axes.legend(loc="upper left")

    read = Read(draw)
    assert [(each.kind, each.name) for each in read.series] == [("area", name) for name in GROUPS]
    assert [read.column(each, "y") for each in read.series] == [near(layer) for layer in layers]


@pytest.mark.parametrize("as_picture", [False, True])
@pytest.mark.parametrize("is_printed", [False, True])
def test_a_heat_map_by_its_colour_bar_or_its_numbers(as_picture, is_printed):
    values = np.array([[5, 40, 22, 71], [93, 12, 58, 30], [64, 85, 0, 47]])

    def draw(axes):
        cells = axes.imshow(values) if as_picture else axes.pcolor(np.arange(5) - 0.5, np.arange(4) - 0.5, values)
        axes.set(xticks=range(4), xticklabels=["Mon", "Tue", "Wed", "Thu"], yticks=range(3), yticklabels=GROUPS)
        for (row, column), value in np.ndenumerate(values if is_printed else []):
            axes.text(column, row, value, ha="center", va="center", color="r")
        if not is_printed:
            axes.figure.colorbar(cells)

    read = Read(draw)
    for name, row in zip(GROUPS, values, strict=True):
        assert read.column(read.only(name=name), "y") == near(row, 0 if is_printed else 1)
    assert read.column(read.series[0], "x_text") == ["Mon", "Tue", "Wed", "Thu"]
    assert not read.reasons


@pytest.mark.parametrize("hole", [False, True])
def test_a_pie_gives_shares_by_name(hole):
    def draw(axes):
        wedges = axes.pie(
            [55, 43.5, 1.5], labels=None if hole else GROUPS, wedgeprops={"width": 0.4} if hole else None
        )[0]
        if hole:
            axes.legend(wedges, GROUPS, loc="center left", bbox_to_anchor=(1, 0.5))

    read = Read(draw)
    assert read.column(read.series[0], "x_text") == GROUPS
    assert read.column(read.series[0], "y") == near([55, 43.5, 1.5], 0.05)
    assert not read.reasons


def test_a_radar_chart_is_a_line_on_its_spokes():
    spokes, scores = ["Speed", "Cost", "Size", "Range", "Noise"], {"Old": [2, 3, 1, 4, 2.5], "New": [4, 1.5, 3, 3.5, 1]}

    def draw(axes):
        axes.remove()
        polar = figure[0].add_subplot(polar=True)
        angles = np.linspace(0, 2 * np.pi, 6)
        for name, values in scores.items():
            polar.plot(angles, [*values, values[0]], label=name)
        polar.set(xticks=angles[:-1], xticklabels=spokes, yticks=range(1, 5), ylim=(0, 5))
        polar.legend(loc="upper left", bbox_to_anchor=(1.1, 1))

    figure = []
    read = Read(lambda axes: (figure.append(axes.figure), draw(axes)))
    for name, values in scores.items():
        series = read.only(name=name)
        assert (read.column(series, "x_text"), read.column(series, "y")) == (spokes, near(values, 0.02))


def test_a_vertex_that_the_frame_makes_says_so():
    read = Read(lambda axes: (axes.plot(range(4), [1, 2, 9, 3]), axes.set_ylim(0, 5)))
    assert read.column(read.series[0], "evidence") == ["seen", "seen", "clipped", "clipped", "seen"]


def test_a_survival_curve_with_more_censor_marks_than_steps_stays_a_line():
    times, levels, lost = np.arange(0, 21, 4), np.array([1, 0.9, 0.7, 0.6, 0.4, 0.4]), np.arange(0.5, 20)

    def draw(axes):
        axes.step(times, levels, "C0", where="post")
        axes.plot(lost, levels[(lost // 4).astype(int)], "C0|")

    read = Read(draw)
    (curve,) = read.series
    assert (curve.kind, curve.survival) == ("line", True)
    assert [start_of(read.plot, note)[0] for note in curve.annotations] == near(lost, 0.05)


@pytest.mark.parametrize("caps", [0, 3])
def test_crossed_error_bars_with_no_marker_are_points(caps):
    x, y, across, up = [1.2, 3.1, 5.5, 8], [14, 25, 33, 50], [0.4, 0.9, 0.6, 0.8], [3, 4, 7, 5]
    read = Read(lambda axes: axes.errorbar(x, y, up, across, "none", capsize=caps))
    (series,) = read.series
    assert read.column(series, "x_high") == near(np.add(x, across))
    assert read.column(series, "y_low") == near(np.subtract(y, up))


def test_a_bar_that_is_painted_over_to_pick_it_out_is_given_once():
    def draw(axes):
        axes.bar(GROUPS, [3, 5, 4], color="0.6")
        axes.bar(["Low"], [5], color="C3")

    read = Read(draw)
    assert sorted(y for series in read.series for y in read.column(series, "y")) == near([3, 4, 5])


def test_a_survival_curve_is_not_named_after_the_entry_for_its_censor_marks():
    def draw(axes):
        for i, name in enumerate(GROUPS[:2]):
            axes.step(np.arange(8), 1 - np.arange(8) / (9 + 6 * i), f"C{i}", where="post", label=name)
        for i, name in enumerate(GROUPS[:2]):  # as SPSS draws it: a stroke with a tick
            axes.errorbar([], [], [], color=f"C{i}", label=f"{name}-censored")
        axes.legend(loc="lower left")
        axes.set_ylim(0, 1.05)

    assert [series.name for series in Read(draw).series] == GROUPS[:2]


def test_an_area_is_not_the_band_of_a_lower_one():
    x, rows = np.arange(6), np.array([[9, 8, 9.5, 9, 8.5, 9], [6, 7, 6.5, 6, 7, 6.5], [3, 4, 4.5, 3.5, 4, 3]])

    def draw(axes):
        for name, row in zip(GROUPS, rows, strict=True):
            axes.plot(x, row)
            axes.fill_between(x, row, alpha=0.5, label=name)
        axes.legend(loc="lower center")

    read = Read(draw)
    assert [(each.spread, read.column(each, "y")) for each in read.series] == [("", near(row)) for row in rows]


def test_a_stack_that_the_frame_cuts_off_keeps_its_lowest_layer():
    def draw(axes):
        axes.stackplot(
            range(5), [0.5, 0.96, 0.97, 0.975, 0.98], [0.49, 0.03, 0.02, 0.02, 0.01], labels=["pass", "fail"]
        )
        axes.set_ylim(0.95, 1)
        axes.legend()

    read = Read(draw)
    assert read.column(read.only(name="pass"), "y")[1:] == near([0.96, 0.97, 0.975, 0.98], 1e-4)


def test_bars_in_graded_colours_are_no_heat_map():
    def draw(axes):
        shades = [(0, 0.2 + k / 30, 0.3 + k / 30) for k in range(20)]
        axes.bar(range(1, 21), np.linspace(8, 18, 20), 0.95, color=shades)

    assert sum(len(series.marks) for series in Read(draw).series) == 20


def test_bars_go_on_past_the_break_of_an_axis():
    def draw(lower):
        lower.figure.set_layout_engine(None)
        lower.set_position([0.15, 0.12, 0.8, 0.52])
        upper = lower.figure.add_axes([0.15, 0.68, 0.8, 0.28], ylim=(80, 135), xticks=[])
        for axes in (lower, upper):
            axes.bar(range(3), [3, 95, 120], color="grey")
            axes.spines[["top", "right"]].set_visible(False)
        upper.spines["bottom"].set_visible(False)
        lower.set(ylim=(0, 10), xticks=range(3), xticklabels=GROUPS)

    read = Read(draw)
    assert read.column(read.only(), "y") == near([3, 95, 120], 0.05)
