from dataclasses import replace

import pytest

from plotlift.model.axes import Axis, Tick
from plotlift.model.series import Annotation, Mark
from plotlift.stages.values.spread import size_in_caption, spread_meaning
from plotlift.stages.values.wording import group_size, unit_of
from readings import UP, category_axis, plot_of, record_of, series_at, table_of

WHISKERED = series_at(Mark(100, 200, top=150), spread="bars")


def titled(plot, title, **fields):
    return replace(plot, panel=replace(plot.panel, title=title, **fields))


@pytest.mark.parametrize(
    "label, unit",
    [
        *(("Time (s)", "s"), ("IL-6 [pg/mL]", "pg/mL"), ("Temperature (°C)", "°C"), ("Dose, µg", "µg")),
        *(("D (m^2/s)", "m^2/s"), ("Time(ms)", "ms"), ("% of control", "%"), ("Age in years", "years")),
        *(("Heart rate (beats/min)", "beats/min"), ("Weight (kg) (n = 4)", "kg"), ("Cells (10^6/mL)", "10^6/mL")),
        *(("Mass (g, log scale)", "g"), ("Conc. (mmol L^-1)", "mmol L^-1"), ("Time (Months)", "Months")),
        *(("Loss (validation)", ""), ("f(x)", ""), ("P(t)", ""), ("Odds ratio (95% CI)", ""), ("Accuracy", "")),
        *(("Size (log scale)", ""), ("Error (in domain)", ""), ("Score (a higher one is better)", "")),
        *(("Tokens (B)", ""), ("Temperature (K)", "K"), ("log(C)", ""), ("Count (T cells)", "")),
    ],
)
def test_units_in_labels(label, unit):
    assert unit_of(Axis(label=label)) == unit


@pytest.mark.parametrize(
    "texts, unit",
    [
        ("0|5 mV|10 mV", "mV"),
        ("0%|5%|10%", "%"),
        ("$0|$5|$10", "$"),
        ("0|5B|10B", ""),
        ("0|5 ms|1 s", ""),
        ("0|5m|9m", ""),
    ],
)
def test_units_on_ticks(texts, unit):
    assert unit_of(Axis(ticks=tuple(Tick(i, text, 5 * i) for i, text in enumerate(texts.split("|"))))) == unit


@pytest.mark.parametrize(
    "text, n",
    [
        *(("WT (n = 12)", 12), ("N=1,204", 1204), ("n = 5–8", None), ("n = 5, 7", None), ("n = 0.5", None)),
        *(("N = 7B", None), ("mean = 3", None), ("n = 3 vs n = 4", None), ("n = 10^4", None)),
    ],
)
def test_group_sizes(text, n):
    assert group_size(text) == n


@pytest.mark.parametrize(
    "name, categories, title, sizes",
    [
        ("", ["a (n=4)", "b (n=6)"], "", [4, 6]),
        ("WT, n = 5", ["a", "b (n=6)"], "", [5, None]),
        ("", ["a", "b"], "Cohort (n = 120)", [None, None]),
        ("", ["a", "b"], "n = 8 per group", [8, 8]),
    ],
)
def test_a_row_has_the_size_of_its_own_group(name, categories, title, sizes):
    plot = plot_of(series_at((100, 99), (200, 99), kind="bars", name=name), across=category_axis(categories))
    assert [row["n"] for row in table_of(record_of(titled(plot, title)), "data")] == sizes


@pytest.mark.parametrize(
    "titles, named",
    [
        (["(a) Liver", "b) Lung", "C"], [("a", "Liver"), ("b", "Lung"), ("C", "")]),
        (["A Liver", "B. Lung"], [("A", "Liver"), ("B", "Lung")]),
        (["B cells", "T cells", "E. coli"], [("", "B cells"), ("", "T cells"), ("", "E. coli")]),
        (["A study of mice"], [("", "A study of mice")]),
        (["(S)-ketamine"], [("", "(S)-ketamine")]),
    ],
)
def test_a_letter_is_split_off_the_title(titles, named):
    rows = table_of(record_of(*(titled(plot_of(WHISKERED), title) for title in titles)), "data")
    assert [(row["panel_label"], row["panel_title"]) for row in rows] == named


def test_a_letter_that_was_read_stays_and_serves_the_second_axis():
    plots = titled(plot_of(WHISKERED), "(x) y", label="D"), titled(plot_of(WHISKERED), "", second=True)
    rows = table_of(record_of(*plots), "data")
    assert [(row["panel_label"], row["panel_title"]) for row in rows] == [("D", "(x) y"), ("D", "")]


def test_a_line_named_by_a_law_is_a_fit():
    lines = (series_at((100, 350), (400, 50), kind="line", name=name) for name in ("y = 10x + 0.0", "run 1"))
    assert [row["role"] for row in table_of(record_of(plot_of(*lines)), "data")[::2]] == ["fit", "measured"]


@pytest.mark.parametrize(
    "caption, letter, meaning",
    [
        ("Weight. Data are mean ± s.e.m. of 3 runs.", "", "SE"),
        ("Error bars show the standard deviation.", "", "SD"),
        ("Bars: standard error of the mean.", "", "SE"),
        ("Error bars indicate 95% confidence intervals.", "", "95% CI"),
        ("Median and interquartile range.", "", "IQR"),
        ("SEM images of the surface.", "", ""),
        ("Mean weight of SD rats.", "", ""),
        ("Mean ± 2 SD.", "", ""),
        ("Geometric mean ± SD.", "", ""),
        ("The mean difference was 2.3 (95% CI 1.1 to 3.5).", "", ""),
        ("Their mean age was 54 (SD 12).", "", ""),
        ("Mean ± SD or SEM.", "", ""),
        ("(A) Liver, mean ± SD. (B) Lung, mean ± SEM.", "B", "SE"),
        ("(A) Liver, mean ± SD. (B) Lung, mean ± SEM.", "", ""),
        ("(A) Liver, mean ± SD. (B) Lung.", "B", ""),
        ("(A) Liver, mean ± SD. (B) Lung.", "", ""),
        ("(A) Liver. (B) Lung, mean ± SD.", "A", ""),
        ("(A) Liver. (B) Lung. Data are mean ± SD.", "A", "SD"),
        ("(A–C) Organs. Mean ± SD. (D) Blood. Mean ± SEM.", "B", "SD"),
        ("Organs. a, Liver, mean ± s.d. b, Lung. c, Blood.", "a", "SD"),
        ("Organs. a, Liver, mean ± s.d. b, Lung. c, Blood.", "b", ""),
    ],
)
def test_what_the_caption_says_of_the_error_bars(caption, letter, meaning):
    assert spread_meaning(plot_of(WHISKERED), WHISKERED, letter, caption).name == meaning


def test_the_figures_own_words_come_before_the_caption():
    plots = (
        plot_of(replace(WHISKERED, spread_words="SD")),
        plot_of(WHISKERED, up=replace(UP, label="Ratio (90% CI)")),
        plot_of(WHISKERED, annotations=(Annotation("text", "mean ± SD", (0, 0)),)),
        plot_of(WHISKERED, series_at((100, 100))),
    )
    rows = table_of(replace(record_of(*plots), caption="Growth. Mean ± SEM."), "series")
    assert [(row["spread_is"], row["spread_quote"]) for row in rows] == [
        *(("SD", "SD"), ("90% CI", "Ratio (90% CI)"), ("SD", "mean ± SD"), ("SE", "Mean ± SEM."), ("", ""))
    ]


@pytest.mark.parametrize(
    "caption, n",
    [
        *(("Mean ± SEM (n = 6).", 6), ("Weight. n = 8 mice per group.", 8), ("The cohort (n = 120).", None)),
        *(("n = 5–8 per group.", None), ("(A) n = 4 per group. (B) n = 9 per group.", 4)),
        ("Mean ± SD of all patients (total n = 120).", None),
    ],
)
def test_a_size_in_the_caption_counts_only_for_each_group(caption, n):
    assert size_in_caption("A", caption)[0] == n
