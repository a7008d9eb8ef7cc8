"""Titles, axis labels and panel letters, from words that are placed around plot areas."""

import numpy as np
import pytest

from plotlift.model.axes import Axis, Panel, Tick
from plotlift.model.geometry import Box
from plotlift.model.picture import Picture
from plotlift.model.text import Text, Word
from plotlift.stages.axes.captions import with_captions
from plotlift.stages.axes.roles.layout import MAX_WORDS
from plotlift.stages.axes.sheet import make_sheet
from plots import ENGINE

GRID = [Box(left, top, left + 220, top + 170) for top in (80, 350) for left in (90, 400)]


def word(text, x, y, size=10, angle=0):
    """Centred on a place."""
    across, down = (0.38 * size * len(text), 0.55 * size)[:: -1 if angle else 1]
    return Word(text, Box(x - across, y - down, x + across, y + down), size, angle)


def sheet_of(words):
    return make_sheet(Picture(np.full((640, 700, 3), 255, np.uint8), tuple(words)), Text(tuple(words), 10))


def captioned(words, areas=GRID):
    panels = []
    for area in areas:
        xs = [Tick(x, "10", 10, word("10", x, area.bottom + 12).box) for x in (area.left + 20, area.right - 20)]
        ys = [Tick(y, "10", 10, word("10", area.left - 14, y).box) for y in (area.top + 10, area.bottom - 10)]
        boxes = tuple(tick.box for tick in xs + ys)
        panels.append(Panel(area, Axis(ticks=tuple(xs)), Axis(ticks=tuple(ys)), text_boxes=boxes))
    return with_captions(sheet_of(words), panels, ENGINE)


def labels(areas=GRID):
    below = [word("Time (h)", area.centre[0], area.bottom + 32) for area in areas]
    return below + [word("Dose (mg)", area.left - 38, area.centre[1], angle=90) for area in areas]


ORGANS = ["Liver", "Lung", "Kidney", "Heart"]


def test_text_between_two_rows_is_a_label_of_the_upper_or_a_title_of_the_lower():
    panels = captioned(labels() + [word(t, a.centre[0], a.top - 14, 11) for t, a in zip(ORGANS, GRID, strict=True)])
    assert [(p.title, p.across.label, p.up.label) for p in panels] == [(t, "Time (h)", "Dose (mg)") for t in ORGANS]


def test_a_heading_over_the_figure_is_no_part_of_a_panel_title():
    titles = [word(t, a.centre[0], a.top - 14, 11) for t, a in zip(ORGANS, GRID, strict=True)]
    panels = captioned([*labels(), *titles, word("Uptake of the drug by organ", 355, 42, 14)])
    assert [panel.title for panel in panels] == ORGANS


def test_titles_in_the_corners_of_the_plot_areas():
    panels = captioned(labels() + [word(t, a.right - 32, a.top + 14) for t, a in zip(ORGANS, GRID, strict=True)])
    assert [panel.title for panel in panels] == ORGANS


def test_one_label_serves_the_whole_figure():
    panels = captioned([word("Time (h)", 355, 556, 12), word("Dose (mg)", 45, 300, 12, 90)])
    assert {(panel.across.label, panel.up.label) for panel in panels} == {("Time (h)", "Dose (mg)")}


def test_a_label_of_two_lines_is_read_in_order():
    (panel,) = captioned([word("Tumour volume", 36, 165, angle=90), word("(mm^3)", 52, 165, angle=90)], GRID[:1])
    assert panel.up.label == "Tumour volume (mm^3)"


def test_a_letter_and_a_title_below_the_label():
    lines = [word(f"({c}) {t}", a.centre[0], a.bottom + 56, 11) for c, t, a in zip("abcd", ORGANS, GRID, strict=True)]
    panels = captioned(labels() + lines)
    assert [(p.label, p.title, p.across.label) for p in panels] == [
        (letter, title, "Time (h)") for letter, title in zip("abcd", ORGANS, strict=True)
    ]


@pytest.mark.parametrize(
    ("letters", "expected"),
    [
        ([word(c, a.left - 42, a.top - 20, 15) for c, a in zip("ABcD", GRID, strict=True)], "ABCD"),
        ([word(c, a.left - 42, a.top - 20, 15) for c, a in zip("ab", GRID[::2], strict=True)], "aabb"),
        ([word("a", 160, 150), word("b", 230, 130)], "----"),  # marks of significance
    ],
)
def test_panels_take_their_letters(letters, expected):
    assert "".join(panel.label or "-" for panel in captioned(labels() + letters)) == expected


def test_each_word_has_its_role_on_the_panel():
    words = [*labels(GRID[:1]), word("p = 0.03", 250, 200)]
    (panel,) = captioned(words, GRID[:1])
    assert [(role.box, role.name) for role in panel.roles] == [
        (each.box, name) for each, name in zip(words, ("across", "up", "none"), strict=True)
    ]


def test_labels_are_found_among_more_printed_values_than_are_judged():
    values = [word("0.5", 100 + i % 25 * 8, 90 + i // 25 * 7, 3) for i in range(MAX_WORDS + 100)]
    (panel,) = captioned(values + labels(GRID[:1]), GRID[:1])
    assert (panel.across.label, panel.up.label, len(panel.roles)) == ("Time (h)", "Dose (mg)", MAX_WORDS)


def test_each_of_two_further_y_axes_has_its_own_label():
    area = GRID[0]
    axes = [Axis(ticks=(Tick(100, "10", 10, word("10", x, 100).box),)) for x in (76, 324, 384)]
    boxes = tuple(axis.ticks[0].box for axis in axes)
    panels = [Panel(area, Axis(), axis, second=i > 0, text_boxes=boxes) for i, axis in enumerate(axes)]
    names = ["Rain (mm)", "Wind (m/s)", "Heat (K)"]
    words = [word(name, x, area.centre[1], angle=90) for name, x in zip(names, (52, 348, 408), strict=True)]
    assert [panel.up.label for panel in with_captions(sheet_of(words), panels, ENGINE)] == names


def test_the_strip_after_a_row_of_facets_joins_the_title_of_each():
    tops = [word(text, area.centre[0], area.top - 14) for text, area in zip(("Male", "Female"), GRID, strict=False)]
    strips = [
        word(text, area.right + 12, area.centre[1], angle=-90) for text, area in (("Young", GRID[1]), ("Old", GRID[3]))
    ]
    titles = [panel.title for panel in captioned(labels() + tops + strips)]
    assert titles[:2] == ["Male, Young", "Female, Young"]
    assert all(title.endswith("Old") for title in titles[2:])
