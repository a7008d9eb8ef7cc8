"""Category ticks that only the marks can set right."""

from calendar import month_abbr

import numpy as np
import pytest

from plotlift.model.axes import Turn
from plotlift.stages.values import rows_of
from plots import chart, pdf_picture_of, plots_in


def categories(figure):
    (plot,) = plots_in(pdf_picture_of(figure))
    return [[row.x_text for row in rows_of(plot, series, Turn())] for series in plot.series]


@pytest.mark.parametrize("names", ["Nov Dec Jan Feb Mar", "2011 2012 2013 2014 2015"])
def test_bars_between_two_labels_get_the_month_or_year_that_was_skipped(names):
    figure, axes = chart()
    axes.bar([0, 1, 2, 3, 4, 6], [3, 5, 2, 6, 4, 20])
    axes.set_xticks([0, 2, 4, 6], [*names.split()[::2], "Total"])
    assert categories(figure) == [[*names.split(), "Total"]]


def test_slanted_labels_that_point_between_groups_of_bars_name_them_in_order():
    names = ["Control", "Fasted", "Treated", "Washed"]
    figure, axes = chart()
    for shift in (-0.2, 0.2):
        axes.bar([i + shift for i in range(4)], [3, 5 + shift, 2, 6], 0.3)
    axes.set_xticks([i + 0.45 for i in range(4)], names, rotation=45, ha="right", rotation_mode="anchor")
    axes.tick_params(bottom=False)
    assert categories(figure) == [names] * 2


@pytest.mark.parametrize("first", [0, 1])
def test_twelve_bars_with_six_labels_are_twelve_months(first):
    months = list(month_abbr)[1:]
    figure, axes = chart()
    axes.bar(range(12), [3, 5, 2, 6] * 3)
    axes.set_xticks(range(first, 12, 2), months[first::2])
    assert categories(figure) == [months]


@pytest.mark.parametrize("is_daily", [True, False])
def test_dates_without_a_year_are_days_of_the_year_if_there_are_data_between_them(is_daily):
    figure, axes = chart()
    days = range(140, 161, 1 if is_daily else 5)
    axes.plot(days, [day % 7 for day in days], "o")
    axes.set_xticks(range(140, 161, 5), ["20 May", "25 May", "30 May", "4 June", "9 June"])
    (plot,) = plots_in(pdf_picture_of(figure))
    rows = rows_of(plot, plot.series[0], Turn())
    if is_daily:
        assert [row.x for row in rows] == pytest.approx(days, abs=0.01) and plot.panel.across.unit == "day of year"
    else:
        assert [row.x_text for row in rows] == ["20 May", "25 May", "30 May", "4 June", "9 June"]


@pytest.mark.parametrize("is_fitted", [True, False])
def test_doses_after_a_control_are_numbers_if_a_curve_runs_between_them(is_fitted):
    figure, axes = chart()
    doses = np.linspace(0, 4, 200 if is_fitted else 5)
    axes.plot(doses, 1 + np.sin(2.2 * doses), "-" if is_fitted else "o-")
    axes.set_xticks(range(5), ["Control", "0.1", "1", "10", "100"])
    (plot,) = plots_in(pdf_picture_of(figure))
    rows = rows_of(plot, plot.series[0], Turn())
    if is_fitted:
        assert [row.y for row in rows] == pytest.approx([1 + np.sin(2.2 * np.log10(100 * r.x)) for r in rows], abs=0.01)
        assert ['"Control"' in doubt.text for doubt in plot.panel.doubts] == [True]
    else:
        assert [row.x_text for row in rows] == ["Control", "0.1", "1", "10", "100"]


def test_months_under_hatched_bars_stay_categories():
    months = ["Mar-07", "Apr-07", "May-07", "Jun-07", "Jul-07"]
    figure, axes = chart(size=(5, 3))
    for shift, hatch in ((-0.2, "//"), (0.2, "..")):
        axes.bar(np.arange(5) + shift, [3, 5 + shift, 2, 6, 4], 0.4, hatch=hatch, fc="white", ec="black")
    axes.set_xticks(range(5), months)
    assert categories(figure) == [months, months]


@pytest.mark.parametrize("colours", ["0.8", ["red", "green", "gold"]])
def test_dots_on_bars_have_the_dose_of_their_bar(colours):
    figure, axes = chart()
    axes.bar(range(3), [3, 5, 4], color=colours)
    axes.scatter(np.repeat(range(3), 3) + np.tile([-0.2, 0, 0.2], 3), [2, 3.3, 4, 4, 5.4, 6, 3, 4.4, 5], c="black")
    axes.set_xticks(range(3), ["10%", "20%", "30%"])
    assert categories(figure)[1] == ["10%"] * 3 + ["20%"] * 3 + ["30%"] * 3


def test_the_label_of_an_axis_without_ticks_is_no_category():
    figure, axes = chart()
    axes.plot([3, 3, 1, 6, 3])
    axes.set(xticks=[], xlabel="Time")
    (plot,) = plots_in(pdf_picture_of(figure))
    assert plot.panel.across.label == "Time"
    assert [row.y for row in rows_of(plot, plot.series[0], Turn())] == pytest.approx([3, 3, 1, 6, 3], abs=0.01)


@pytest.mark.parametrize("labels", ["3/20 3/24 3/28 4/1", "20/3 24/3 28/3 1/4", "20.3. 24.3. 28.3. 1.4."])
def test_days_in_numbers_are_a_scale_where_data_lie_between_them(labels):
    figure, axes = chart()
    axes.plot(range(13), np.sin(np.arange(13)), "o")
    axes.set_xticks([0, 4, 8, 12], labels.split())
    (plot,) = plots_in(pdf_picture_of(figure))
    assert [row.x for row in rows_of(plot, plot.series[0], Turn())] == pytest.approx(range(79, 92), abs=0.01)


def test_a_curve_that_is_given_only_at_its_categories_is_doubted():
    figure, axes = chart()
    axes.plot(x := np.linspace(0, 2, 60), np.sin(9 * x))
    axes.set_xticks([0, 1, 2], ["dawn", "noon", "dusk"])
    (plot,) = plots_in(pdf_picture_of(figure))
    assert any("only at the labels" in doubt.text for doubt in plot.series[0].doubts)
