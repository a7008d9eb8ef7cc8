import pytest

from plotlift.model.geometry import Box
from plotlift.model.hints import Hints, ScaleHint, TickHint
from plots import assert_calibrated, chart, panels_of, picture_of, pixel_of, texts


def drawn(**settings):
    figure, axes = chart()
    axes.plot([1, 3, 5, 9], [12, 30, 22, 45], "o-")
    axes.set(**{"xlim": (0, 10), "ylim": (5, 50), **settings})
    picture_of(figure)
    return figure, axes


def hinted(axes, direction, *values):
    left, bottom = axes.get_xlim()[0], axes.get_ylim()[0]
    points = [(value, bottom) if direction == "x" else (left, value) for value in values]
    return tuple(TickHint(direction, pixel_of(axes, *at), str(value)) for at, value in zip(points, values, strict=True))


def test_two_ticks_an_axis_calibrate_a_chart_without_text():
    figure, axes = drawn(xticks=[], yticks=[])
    assert panels_of(figure) == ()
    (panel,) = panels_of(figure, Hints(ticks=hinted(axes, "x", 2, 6) + hinted(axes, "y", 10, 30)))
    assert_calibrated(panel, axes)
    assert panel.box.contains(pixel_of(axes, 9, 45)) and not panel.doubts


def test_two_ticks_overrule_the_labels_and_keep_a_log_scale():
    figure, axes = drawn(yscale="log", ylim=(1, 1000))
    ticks = tuple(TickHint("y", pixel_of(axes, 0, value), str(5 * value)) for value in (1, 100))
    (panel,) = panels_of(figure, Hints(ticks=ticks))
    assert panel.up.scale.to_value(pixel_of(axes, 0, 10)[1]) == pytest.approx(50)


def test_one_tick_corrects_the_nearest_label():
    figure, axes = chart()
    axes.bar(["Red", "Green", "Blue"], [1, 2, 3])
    picture_of(figure)
    (panel,) = panels_of(figure, Hints(ticks=(TickHint("x", pixel_of(axes, 1.1, 0), "Lime"),)))
    assert texts(panel.across) == ["Red", "Lime", "Blue"]


def test_one_tick_that_the_others_contradict_is_doubted():
    figure, axes = drawn()
    (panel,) = panels_of(figure, Hints(ticks=(TickHint("x", pixel_of(axes, 4, 5), "73"),)))
    assert "hint a second one" in panel.doubts[0].text


def test_a_scale_hint_decides_between_two_labels():
    figure, axes = drawn(yscale="log")
    axes.set_yticks([8, 40], ["8", "40"])
    axes.minorticks_off()
    picture_of(figure)
    (panel,) = panels_of(figure, Hints(scales=(ScaleHint("y", "log"),)))
    assert_calibrated(panel, axes)


def test_a_hinted_plot_area_replaces_the_found_one():
    figure, axes = drawn()
    box = Box.around([pixel_of(axes, 0, 5), pixel_of(axes, 8, 40)])
    (panel,) = panels_of(figure, Hints(plot_areas=(box,)))
    assert panel.box == box
    assert_calibrated(panel, axes)


def test_a_hinted_axis_beside_a_multiplier_is_doubted():
    figure, axes = drawn(ylim=(0, 5e7))
    (panel,) = panels_of(figure, Hints(ticks=(TickHint("y", pixel_of(axes, 0, 2e7), "2"),)))
    assert any("multiplier" in doubt.text for doubt in panel.doubts)
