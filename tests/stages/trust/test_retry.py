"""When the series are read a second time, and which reading is kept."""

from dataclasses import replace

from plotlift.model.hints import Hints
from plotlift.stages.series import read_plots
from plotlift.stages.trust.retry import best_of_two
from verdicts import curves, plot_of, read, verdict


def test_a_second_attempt_finds_a_lost_curve_and_names_it():
    working = read(curves)
    plot, told = plot_of(curves), []

    def attempt(hints, _):
        told.append(hints.series)
        if not hints.series:
            return verdict(curves, plots=(replace(plot, series=plot.series[:2]),))
        return verdict(
            curves, plots=read_plots(working.picture, working.text, [plot.panel], working.reading.keys, hints)
        )

    assert best_of_two(attempt, Hints()).reading.status == "ok"
    assert [[hint.name for hint in hints] for hints in told] == [[], ["cedar"]]


def test_a_worse_second_attempt_is_dropped():
    plot = plot_of(curves)
    best = best_of_two(
        lambda hints, _: verdict(curves, plots=(replace(plot, series=plot.series[: 1 if hints.series else 2]),)),
        Hints(),
    )
    assert len(best.reading.plots[0].series) == 2


def test_a_reading_that_misses_its_ink_is_made_again_from_closer_by():
    plot = plot_of(curves)
    shifted = tuple(replace(s, marks=tuple(replace(m, y=m.y + 15) for m in s.marks)) for s in plot.series)

    def attempt(_, magnification):
        return verdict(curves, plots=(plot if magnification > 1 else replace(plot, series=shifted),))

    assert best_of_two(attempt, Hints()).reading.status == "ok"
    assert best_of_two(attempt, Hints(), from_pixels=False).reading.status == "review"


def test_a_large_plot_is_not_read_again_from_closer_by():
    plot, sizes = plot_of(curves), []
    first = verdict(curves, plots=(replace(plot, series=()),))
    first = replace(first, findings=tuple(replace(finding, hint=None) for finding in first.findings))
    large = replace(plot, panel=replace(plot.panel, box=plot.panel.box.grown(300)))
    for each in (plot, large):
        reading = replace(first.reading, plots=(each,))
        best_of_two(lambda _, size, reading=reading: sizes.append(size) or replace(first, reading=reading), Hints())
    assert sizes == [1, 1.25, 1]
