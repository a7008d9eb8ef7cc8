"""What a forest plot's effects are: a hazard ratio, a mean difference. Its axis often says only whom they favour."""

from collections.abc import Sequence

from plotlift.model.geometry import Box
from plotlift.model.text import Word
from plotlift.stages.axes.numbers import INTERVAL, value_of
from plotlift.stages.series.risk_table import lines_of

# In text heights.
HEADING_GAP = 8.0  # above the first row; the name of a subgroup may stand between
LABEL_GAP = 3.0  # below the tick labels
LINE_GAP = 1.0  # between the lines of a heading


def effect_measure(label: str, words: Sequence[Word], rows: Sequence[Sequence[Word]], area: Box, unit: float) -> str:
    """The axis label, unless it has no word of the printed intervals' heading. `rows` has each mark's words."""
    cells = [word.box for row in rows for word in row if INTERVAL.search(word.text)]
    last = max((word.box.bottom for row in rows for word in row), default=area.bottom)
    below = [word for word in words if word.box.top > last and area.left < word.box.centre[0] < area.right]
    label, heading = label or _under_ticks(below, unit), _heading(words, cells[0], unit) if cells else ""
    return label if not heading or set(label.casefold().split()) & set(heading.casefold().split()) else heading


def _under_ticks(words: Sequence[Word], unit: float) -> str:
    lines = lines_of(words, unit)
    for ticks, line in zip(lines, lines[1:], strict=False):
        if all(value_of(label) is not None for word in ticks for label in word.text.split()):
            is_label = len(line) == 1 and line[0].box.top - ticks[0].box.bottom < LABEL_GAP * unit
            return line[0].text if is_label else ""
    return ""


def _heading(words: Sequence[Word], cell: Box, unit: float) -> str:
    above = (word for word in words if word.box.bottom < cell.top and word.box.left < cell.centre[0] < word.box.right)
    lines: list[Word] = []
    for word in sorted(above, key=lambda word: -word.box.top):
        gap = lines[0].box.top - word.box.bottom if lines else cell.top - word.box.bottom
        if gap < (LINE_GAP if lines else HEADING_GAP) * unit and not INTERVAL.search(word.text):
            lines.insert(0, word)
    parts = (part for word in lines for part in word.parts or (word,))  # OCR may run the headings of a row together
    return " ".join(part.text for part in parts if part.box.right > cell.left - unit)
