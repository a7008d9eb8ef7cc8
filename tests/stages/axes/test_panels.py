import io

import numpy as np
import pytest
from matplotlib import style
from PIL import Image

from plotlift.model.picture import Picture
from plotlift.stages.axes import straighten
from plotlift.stages.load.vector.pdf import load_pdf
from plots import TOLERANCE, assert_calibrated, chart, error, panels_in, panels_of, picture_of, pixel_of, texts


def curve(axes, **settings):
    axes.plot([1, 3, 5, 9], [12, 30, 22, 45], "o-")
    axes.set(**settings)
    return axes


def assert_framed(panel, axes, slack=2):
    frame, height = axes.bbox, axes.figure.bbox.height
    edges = panel.box.left, panel.box.top, panel.box.right, panel.box.bottom
    assert edges == pytest.approx((frame.x0, height - frame.y1, frame.x1, height - frame.y0), abs=slack)


@pytest.mark.parametrize("theme", ["default", "ggplot", "seaborn-v0_8-darkgrid", "fivethirtyeight", "dark_background"])
def test_themes(theme):
    with style.context(theme):
        figure, axes = chart()
        curve(axes, title="Warm-up", xlabel="Epoch", ylabel="Loss")
        (panel,) = panels_of(figure)
    assert_calibrated(panel, axes)
    assert_framed(panel, axes, slack=3)
    assert (panel.title, panel.across.label, panel.up.label, panel.doubts) == ("Warm-up", "Epoch", "Loss", ())
    assert 0 < panel.up.scale.sigma < 1


def test_a_spreadsheet_chart_has_only_level_grid_lines():
    figure, axes = chart()
    axes.bar(["North", "South", "East"], [12, 30, 22])
    axes.bar_label(axes.containers[0])
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    axes.grid(axis="y", color="0.85")
    (panel,) = panels_of(figure)
    assert_calibrated(panel, axes, "y")
    assert texts(panel.across) == ["North", "South", "East"]


def test_axes_that_cross_mid_plot():
    figure, axes = chart(size=(4.6, 3.4))
    axes.set(xlim=(-45, 45), ylim=(-7, 7), xticks=[-40, -20, 20, 40], yticks=[-6, -3, 3, 6])
    axes.spines[["left", "bottom"]].set_position("zero")
    axes.spines[["top", "right"]].set_visible(False)
    (panel,) = panels_of(figure)
    assert_calibrated(panel, axes)
    assert_framed(panel, axes, slack=3)


def test_twelve_panels_share_their_ticks_and_labels():
    figure, grid = chart(3, 4, size=(9, 5.5), sharex=True, sharey="row")
    for (row, column), axes in np.ndenumerate(grid):
        axes.semilogx([1e19, 1e22], [3.4 - row / 4, 2.2])
        axes.set(title=f"Mixture {column + 1}" if row == 0 else "", xlabel="FLOPs" if row == 2 else "")
        axes.set(ylabel=("Caption CE", "Interleave CE", "Text CE")[row] if column == 0 else "")
    panels = panels_of(figure)
    assert len(panels) == 12
    for panel, axes in zip(panels, grid.flat, strict=True):
        assert_calibrated(panel, axes)
    assert {panel.across.label for panel in panels} == {"FLOPs"}
    assert [panel.up.label for panel in panels] == ["Caption CE"] * 4 + ["Interleave CE"] * 4 + ["Text CE"] * 4
    assert [panel.title for panel in panels[:4]] == [f"Mixture {number}" for number in (1, 2, 3, 4)]


def test_values_that_carry_on_into_the_next_panel():
    figure, pair = chart(1, 2, size=(5.5, 2.4))
    for axes, ticks in zip(pair, (range(11, 15), range(15, 21)), strict=True):
        axes.plot(ticks, np.linspace(10, 60, len(ticks)))
        axes.set(xticks=ticks)
    for panel, axes in zip(panels_of(figure), pair, strict=True):
        assert_calibrated(panel, axes)


def test_a_log_axis_with_plain_even_values():
    figure, axes = chart()
    axes.semilogx([5e6, 25e6], [3.0, 2.6])
    axes.set_xticks(np.arange(1, 6) * 5e6, ["5M", "10M", "15M", "20M", "25M"])
    axes.minorticks_off()
    (panel,) = panels_of(figure)
    assert panel.across.scale.kind == "log"
    assert_calibrated(panel, axes)


def test_minor_ticks_show_that_two_labels_are_on_a_log_axis():
    figure, axes = chart()
    axes.semilogy([1, 2, 3], [8, 40, 300])
    axes.yaxis.set_major_formatter("{x:g}")
    (panel,) = panels_of(figure)
    assert_calibrated(panel, axes)


def test_dates():
    figure, axes = chart(size=(7.5, 2.6))
    axes.plot(np.array(["2019-01-15", "2020-11-01"], "datetime64[D]"), [1, 5])
    (panel,) = panels_of(figure)
    assert panel.across.scale.kind == "date"
    assert_calibrated(panel, axes)


def test_a_second_y_axis_is_a_panel_with_its_colour():
    figure, axes = chart(size=(4.8, 3))
    twin = curve(axes, ylabel="Accuracy").twinx()
    twin.plot([1, 9], [900, 100], color="red")
    twin.set_ylabel("Tokens", color="red")
    twin.tick_params(colors="red")
    first, second = panels_of(figure)
    assert_calibrated(first, axes)
    assert_calibrated(second, twin)
    assert (second.second, second.box, second.up.label) == (True, first.box, "Tokens")
    assert second.up.colour[0] > 200 > second.up.colour[1]


def test_an_inset_is_a_panel():
    figure, axes = chart(size=(5.5, 4))
    inset = curve(axes, ylim=(0, 120)).inset_axes((0.15, 0.58, 0.4, 0.35))
    inset.plot([100, 400], [0.1, 0.7])
    small, large = sorted(panels_of(figure), key=lambda panel: panel.box.area)
    assert_calibrated(large, axes)
    assert_calibrated(small, inset, "x")


def test_a_legend_of_numbers_and_a_colour_bar_are_no_axes():
    figure, axes = chart(size=(6, 3))
    for size in (10, 32, 100, 316, 1000):
        axes.plot([1, 9], [np.log(size), 1], label=str(size))
    figure.colorbar(axes.scatter([2, 5], [3, 4], c=[0, 8]))
    figure.legend(loc="outside right center", frameon=False)
    (panel,) = panels_of(figure)
    assert_calibrated(panel, axes)


def test_a_legend_under_the_axis_is_not_its_label():
    figure, axes = chart()
    axes.plot([0, 1], [0, 1], label="Baseline")
    figure.legend(loc="outside lower center", frameon=False)
    (panel,) = panels_of(figure)
    assert panel.across.label == ""


@pytest.mark.parametrize("turn", [{"rotation": 90}, {"rotation": 45, "ha": "right"}, {"rotation": 30}])
def test_turned_categories(turn):
    names = ["Control", "Low dose", "High dose", "Sham", "Recovery"]
    figure, axes = chart()
    axes.bar(range(5), [3, 5, 2, 6, 4])
    axes.set_xticks(range(5), names, **turn)
    (panel,) = panels_of(figure)
    assert texts(panel.across) == names
    assert panel.across.scale.pixels == pytest.approx([pixel_of(axes, i, 0)[0] for i in range(5)], abs=1.5)


@pytest.mark.parametrize("draw", ["bar", "barh"])
def test_wrapped_categories(draw):
    names = ["Code\nfixing", "Tests", "Long\ncontext", "Average", "Day 30"]
    figure, axes = chart()
    getattr(axes, draw)(names, [3, 5, 2, 6, 4])
    axes.set(xlabel="Task", ylabel="Score")
    (panel,) = panels_of(figure)
    found = texts(panel.across) if draw == "bar" else texts(panel.up)[::-1]
    assert found == [name.replace("\n", " ") for name in names]
    assert (panel.across.label, panel.up.label) == ("Task", "Score")


def test_labels_that_touch_are_read_at_their_marks():
    figure, axes = chart(size=(3.6, 1.75))
    curve(axes, ylim=(10, 55), yticks=range(10, 60, 5))
    axes.tick_params(axis="y", labelsize=13)
    (panel,) = panels_of(figure)
    assert_calibrated(panel, axes)


def test_an_axis_without_labels_is_left_unread_and_doubted():
    figure, axes = chart()
    curve(axes, xticks=[])
    (panel,) = panels_of(figure)
    assert_calibrated(panel, axes, "y")
    assert panel.across.scale is None
    assert [doubt.text for doubt in panel.doubts] == ["the x axis has no labels"]


def test_pictures_that_are_no_chart_have_no_panels():
    figure, (pie, table) = chart(1, 2, size=(5.5, 2.4))
    pie.pie([10, 20, 30, 40], autopct="%d%%")
    table.axis("off")
    table.table([[10 * row + column for column in range(3)] for row in range(5)], loc="center")
    noise = np.random.default_rng(0).integers(0, 256, (120, 160, 3), np.uint8)
    assert panels_of(figure) == panels_in(Picture(noise)) == panels_in(Picture(noise[:2, :2])) == ()


@pytest.mark.parametrize("degrees", [-3, 0.8])
def test_a_turned_scan(degrees):
    figure, axes = chart(size=(4.6, 3.4))
    figure.get_layout_engine().set(w_pad=0.2, h_pad=0.2)
    curve(axes)
    scan = Image.fromarray(picture_of(figure).pixels).rotate(degrees, Image.Resampling.BICUBIC, fillcolor="white")
    picture, turn = straighten(Picture(np.array(scan)))
    assert turn.degrees == pytest.approx(degrees, abs=0.08)
    assert_calibrated(*panels_in(picture), axes)


def test_an_upright_picture_is_not_turned():
    figure, axes = chart()
    axes.plot([0, 100], [0, 2], linewidth=4)
    axes.set(ylim=(-30, 30))
    picture = picture_of(figure)
    assert straighten(picture)[0] is picture


@pytest.mark.parametrize("tick_length", [3.5, 0])
def test_a_vector_file_is_calibrated_exactly(tick_length):
    figure, axes = chart()
    curve(axes).grid()
    axes.tick_params(length=tick_length)
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    figure.savefig(file := io.BytesIO(), format="pdf")
    (picture,) = load_pdf(file.getvalue())
    (panel,) = panels_in(picture)
    scale = panel.across.scale
    assert np.ptp(np.diff([tick.pixel for tick in panel.across.ticks])) < 0.001
    zoom = np.ptp(scale.pixels) / np.ptp([pixel_of(axes, value, 0)[0] for value in scale.values])
    assert max(error(panel.across, axes, "x", zoom), error(panel.up, axes, "y", zoom)) < TOLERANCE / 50


@pytest.mark.parametrize("upper", [[100, 110], [100]])
def test_a_broken_axis_line_is_one_doubted_axis(upper):
    figure, axes = chart()
    axes.bar(["Mild", "Severe"], [8, 24])
    axes.set_yticks([0, 5, 10, 15, 22, 27][: 4 + len(upper)], ["0", "5", "10", "15", *map(str, upper)])
    axes.set(ylim=(0, 28))
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines["left"].set_bounds(0, 18)
    axes.plot([0, 0], [19, 28], "k", linewidth=0.8, clip_on=False, transform=axes.get_yaxis_transform())
    (panel,) = panels_of(figure)
    assert panel.box.top == pytest.approx(pixel_of(axes, 0, 28)[1], abs=3)
    assert panel.up.scale.to_value([pixel_of(axes, 0, at)[1] for at in (8, 23)]) == pytest.approx([8, 101.5], abs=0.8)
    assert "broken" in panel.doubts[0].text


def test_stacked_panels_that_touch_stay_apart_though_their_values_carry_on():
    figure, pair = chart(2, 1, size=(4, 4.6), sharex=True)
    figure.set_layout_engine("none")
    pair[0].set_position((0.15, 0.52, 0.8, 0.44))
    pair[1].set_position((0.15, 0.08, 0.8, 0.44))
    curve(pair[0], ylim=(5, 55))
    pair[1].set(ylim=(-0.1, 0.9))
    pair[1].plot([1, 9], [0.1, 0.8])
    for panel, axes in zip(panels_of(figure), pair, strict=True):
        assert_calibrated(panel, axes)


@pytest.mark.parametrize(
    ("drawn", "meant"), [(["100B", "400B", "IT"], "1T"), (["HR", "Sales", "IT"], "IT"), (["10", "40", "IT"], "IT")]
)
def test_numbers_among_categories_settle_a_letter_that_looks_like_a_digit(drawn, meant):
    figure, axes = chart()
    axes.bar(drawn, [12, 30, 22])
    (panel,) = panels_of(figure)
    assert panel.across.ticks[-1].text == meant


@pytest.mark.parametrize(("colour", "count"), [("C0", 1), ("C3", 2)])
def test_the_same_scale_on_the_right_is_a_second_axis_only_in_another_colour(colour, count):
    figure, axes = chart()
    curve(axes, ylim=(0, 50)).tick_params(axis="y", colors="C0")
    twin = axes.twinx()
    twin.plot([1, 9], [40, 5], color="C3")
    twin.set_ylim(0, 50)
    twin.tick_params(axis="y", colors=colour)
    assert len(panels_of(figure)) == count
