"""Each way to spoil a right reading makes a finding grow. The model is no part of these tests."""

from dataclasses import replace

import numpy as np
import pytest

from plotlift.model.legend import Keys
from plotlift.model.series import Mark
from verdicts import X, bars, changed, curves, lone_curve, markers, plot_of, read, spoiled, two_panels


def with_y_axis(**changes):
    panel = plot_of(curves).panel
    return replace(panel, up=replace(panel.up, **changes))


@pytest.mark.parametrize("form", ["png", "pdf"])
def test_a_dropped_series_leaves_a_curve_and_a_legend_entry(form):
    why = spoiled(curves, form, series=plot_of(curves, form).series[:2])
    assert "a green curve in the middle belongs to no series" in why
    assert 'no series was found for the legend entry "cedar"' in why


def test_dropped_bars_leave_filled_shapes():
    assert "a filled orange shape" in spoiled(bars, series=plot_of(bars).series[:1])


def test_dropped_markers_are_noticed():
    (series,) = plot_of(markers).series
    assert "were not read" in spoiled(markers, series=(replace(series, marks=series.marks[:6]),))


def test_a_curve_that_stops_short_is_noticed():
    (series,) = plot_of(lone_curve).series
    short = replace(series, marks=series.marks[: len(series.marks) * 2 // 3])
    assert "goes on where its reading ends" in spoiled(lone_curve, series=(short,))


@pytest.mark.parametrize("draw", [curves, bars])
def test_swapped_names(draw):
    first, second, *rest = plot_of(draw).series
    why = spoiled(draw, series=(replace(first, name="birch"), replace(second, name="alder"), *rest))
    assert 'the series "birch" is blue, like the legend\'s sample for "alder"' in why


def black_lines(figure, forms=("k-", "k--"), x=X):
    axes = figure.subplots()
    for name, form, lift in zip(("alder", "birch"), forms, (2, 14), strict=True):
        axes.plot(x, lift + x + np.sin(x), form, label=name)
    axes.legend(loc="upper left")


def black_markers(figure):
    black_lines(figure, ("ks", "k^"), X[::8])


@pytest.mark.parametrize(("draw", "what"), [(black_lines, "dashes"), (black_markers, "markers")])
def test_swapped_names_of_one_colour(draw, what):
    first, second = plot_of(draw).series
    why = spoiled(draw, series=(replace(first, name="birch"), replace(second, name="alder")))
    assert f'the series "birch" has {what} like the legend\'s sample for "alder"' in why


def test_a_series_off_its_ink():
    plot = plot_of(curves)
    first, *rest = plot.series
    ghost = replace(first, marks=(*first.marks, Mark(first.marks[-1].x - 150, plot.panel.box.bottom - 20, 0.2)))
    why = spoiled(curves, series=(ghost, *rest))
    assert 'the series "alder" has no ink of its colour at the bottom right' in why


def test_a_long_hidden_stretch():
    (series,) = plot_of(lone_curve).series
    hidden = replace(series, marks=tuple(replace(mark, evidence="hidden") for mark in series.marks))
    assert "is hidden" in spoiled(lone_curve, series=(hidden,))


def test_a_nameless_series_beside_a_legend():
    first, *rest = plot_of(curves).series
    assert "has no name, though others have" in spoiled(curves, series=(replace(first, name=""), *rest))


def test_a_shifted_scale():
    scale = plot_of(curves).panel.up.scale
    panel = with_y_axis(scale=replace(scale, values=tuple(value + 2 for value in scale.values)))
    assert "the scale of the y axis is shifted from its ticks" in spoiled(curves, panel=panel)


def test_a_misread_tick():
    ticks = plot_of(curves).panel.up.ticks
    panel = with_y_axis(ticks=tuple(replace(t, text="80", value=80.0) if t.text == "30" else t for t in ticks))
    assert 'the tick "80" does not fit the y axis' in spoiled(curves, panel=panel)


def test_doubtful_digits_in_a_name():
    (legend,) = read(curves).reading.keys.legends
    entries = (replace(legend.entries[0], name="1.3B", confidence=0.88), *legend.entries[1:])
    plot = plot_of(curves)
    plot = replace(plot, series=(replace(plot.series[0], name="1.3B"), *plot.series[1:]))
    keys = Keys((replace(legend, entries=entries),))
    assert 'the name "1.3B" may be misread' in changed(curves, plots=(plot,), keys=keys)


def test_an_unread_legend():
    plot = plot_of(curves)
    plot = replace(plot, series=tuple(replace(series, name="") for series in plot.series))
    assert "may be part of a legend" in changed(curves, plots=(plot,), keys=Keys())


def test_a_missed_panel():
    why = changed(two_panels, plots=read(two_panels).reading.plots[:1])
    assert "numbers at the bottom right look like an axis, but belong to no panel" in why
    assert "a drawing at the right is as large as a panel, and was not read" in why


def moved(series, down):
    return replace(series, marks=tuple(replace(mark, y=mark.y + down) for mark in series.marks))


@pytest.mark.parametrize(
    ("draw", "why"), [(curves, "has no ink"), (markers, "were not read"), (bars, "does not end as read")]
)
@pytest.mark.parametrize("share", [-0.03, 0.03])
def test_a_series_shifted_by_three_percent(draw, why, share):
    plot = plot_of(draw)
    first, *rest = plot.series
    assert why in spoiled(draw, series=(moved(first, share * plot.panel.box.height), *rest))


def test_error_bars_that_end_in_the_void():
    (series,) = plot_of(markers).series
    marks = tuple(replace(mark, top=mark.top - 14, bottom=mark.bottom + 14) for mark in series.marks)
    assert "an error bar of the purple series does not end" in spoiled(markers, series=(replace(series, marks=marks),))


@pytest.mark.parametrize("form", ["png", "pdf"])
def test_error_bars_that_were_missed(form):
    (series,) = plot_of(markers, form).series
    bare = replace(series, spread="", marks=tuple(replace(mark, top=None, bottom=None) for mark in series.marks))
    assert "the purple series may be missing its error bars" in spoiled(markers, form, series=(bare,))


def test_a_series_that_was_split_in_two():
    (series,) = plot_of(markers).series
    halves = replace(series, marks=series.marks[:5]), replace(series, marks=series.marks[5:])
    assert "looks like another, and the two may be one" in spoiled(markers, series=halves)


def spiky(figure):
    axes = figure.subplots()
    axes.plot(X, 5 + 0.1 * X + 0.5 * (np.arange(60) % 6 == 3), color="tab:red")
    axes.set_ylim(0, 10)


def test_peaks_that_were_cut_off():
    (series,) = plot_of(spiky).series
    straight = replace(series, marks=(series.marks[0], series.marks[-1]))
    assert "has the colour of the red series but was not read" in spoiled(spiky, series=(straight,))


def test_a_dashed_series_on_a_solid_line():
    (series,) = plot_of(lone_curve).series
    dashed = replace(series, style=replace(series.style, dash="dashed"))
    assert "has dashes, but follows an unbroken line" in spoiled(lone_curve, series=(dashed,))


def test_two_lines_of_one_colour_that_run_together():
    (series,) = plot_of(lone_curve).series
    assert "runs together with another line of its colour" in spoiled(lone_curve, series=(series, moved(series, 1)))


def test_a_label_that_contradicts_a_borrowed_scale():
    panel = plot_of(curves).panel
    ticks, scale = panel.up.ticks, panel.up.scale
    up = replace(panel.up, ticks=ticks[:1], scale=replace(scale, values=(scale.values[0], 25.0)))
    boxes = tuple(box for box in panel.text_boxes if box not in [tick.box for tick in ticks])
    assert "stands by the y axis but does not fit it" in spoiled(curves, panel=replace(panel, up=up, text_boxes=boxes))


@pytest.mark.parametrize(("name", "why"), [("SiO,-Au", "has a stray sign"), ("-2002", "may be a dash of its sample")])
def test_a_name_with_a_piece_of_something_else(name, why):
    (legend,), plot = read(curves).reading.keys.legends, plot_of(curves)
    keys = Keys((replace(legend, entries=(replace(legend.entries[0], name=name), *legend.entries[1:])),))
    plot = replace(plot, series=(replace(plot.series[0], name=name), *plot.series[1:]))
    assert why in changed(curves, plots=(plot,), keys=keys)


def test_an_empty_place_among_bars():
    first, second = plot_of(bars).series
    empty = replace(second, marks=(replace(second.marks[0], evidence="hidden"), *second.marks[1:]))
    assert "its value may be zero or missing" in spoiled(bars, series=(first, empty))


def dots_on_a_curve(figure):
    axes = figure.subplots()
    axes.plot(X, 5 + np.sin(X), color="tab:blue")
    axes.plot(X[10:30], 5.01 + np.sin(X[10:30]), ":", color="red", lw=2)


def test_a_series_that_lies_on_another_is_noticed_by_its_hue():
    blue = [series for series in plot_of(dots_on_a_curve).series if series.style.colour[2] > series.style.colour[0]]
    assert "red ink in the middle belongs to no series" in spoiled(dots_on_a_curve, series=tuple(blue[:1]))
