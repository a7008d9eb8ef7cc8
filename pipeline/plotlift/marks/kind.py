"""What all kinds of mark share. A kind overrides only that in which it differs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from typing import ClassVar

import numpy as np

from plotlift.marks.shapes import Shape, band, error_bars
from plotlift.model.axes import Axis, Scale, Tick
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box, Point
from plotlift.model.series import Mark, Plot, Series, SeriesKind

SLACK = 1.5  # pixels by which two positions may be out of order; each is rounded by the renderer
CAP = 0.008  # shares of the plot area's longer side: half the cap of an error bar
PRINTED_SLACK = 0.01  # shares of the scale by which a mark may miss the number printed on it
DOUBT_MARGIN = 4.0  # pixels around the marks that a doubt points to


class Kind:
    """One series of one plot, as its kind understands it."""

    name: ClassVar[SeriesKind]
    sample: ClassVar[str] = "fill"  # in a legend: a filled patch, its "stroke", or nothing
    statistic: ClassVar[str] = ""  # what y is, where the kind itself says so: "median"
    has_groups: ClassVar[bool] = False  # a row can stand for a group of subjects, also with no error bar

    def __init__(self, plot: Plot, series: Series) -> None:
        self.plot, self.panel, self.series = plot, plot.panel, series

    @classmethod
    def claims(cls, plot: Plot, series: Series) -> bool:
        return series.kind == cls.name

    # Its rows

    @cached_property
    def sideways(self) -> bool:
        """Whether the table's x runs down the side."""
        return is_sideways(self.plot)

    @property
    def is_joined(self) -> bool:
        """Whether a line runs through its marks."""
        return False

    @property
    def is_curve(self) -> bool:
        """Whether it has a y at every x between its marks."""
        return self.is_joined

    @property
    def is_cartesian(self) -> bool:
        """Whether a mark's values are those of the two axes at its place."""
        return self.panel.centre is None

    def axes(self) -> tuple[Axis, Axis]:
        """The table's x and y axes."""
        return (self.panel.up, self.panel.across) if self.sideways else (self.panel.across, self.panel.up)

    def row_marks(self) -> tuple[Mark, ...]:
        """One mark for each row."""
        return self.series.marks

    def on_axes(self, marks: tuple[Mark, ...]) -> tuple[Mark, ...]:
        """The marks with their positions along `axes` as x and y."""
        return transposed(marks) if self.sideways else marks

    def x_places(self, marks: Sequence[Mark]) -> tuple[list[float], list[Tick]]:
        """Where the marks of `on_axes` count on a numeric x axis, and the ticks there if those name them."""
        return [mark.x for mark in marks], []

    def bin_widths(self, marks: Sequence[Mark]) -> list[float | None]:
        return [None] * len(marks)

    # How it is drawn

    def shapes(self) -> Iterator[Shape]:
        """From the back to the front."""
        raise NotImplementedError

    def labels(self) -> Iterable[tuple[str, Point]]:
        """Words that belong to single marks, and that no axis shows."""
        return [(mark.category, (mark.x, mark.y)) for mark in self.series.marks if mark.category]

    def spread_shapes(self, marks: Sequence[Mark]) -> Iterator[Shape]:
        if self.series.spread == "band":
            yield band(marks)
        elif self.series.spread == "bars":
            yield error_bars(marks, self.cap)

    @property
    def centre(self) -> Point:
        return self.panel.centre or self.panel.box.centre

    @property
    def cap(self) -> float:
        return CAP * max(self.panel.box.width, self.panel.box.height)

    def in_picture(self, paths: Iterable[list[Point]]) -> list[list[Point]]:
        """Paths that were laid out as if the table's x ran across."""
        return [[(y, x) for x, y in path] if self.sideways else path for path in paths]

    def base_of(self, mark: Mark) -> float:
        """Where a bar or a layer starts: at its own base, or else at zero or the frame."""
        return self._baseline if mark.base is None else mark.base

    @cached_property
    def _baseline(self) -> float:
        box, scale = self.panel.box, self.axes()[1].scale
        if scale is None or scale.kind != "linear":
            return box.left if self.sideways else box.bottom
        low, high = (box.left, box.right) if self.sideways else (box.top, box.bottom)
        return min(max(float(scale.to_pixel(0.0)), low), high)

    # How it is checked

    def doubts(self) -> Iterator[Doubt]:
        """What cannot be true of its values."""
        scale = self.axes()[1].scale
        wrong = [
            own
            for own, mark in zip(self.series.marks, self.on_axes(self.series.marks), strict=True)
            if mark.printed is not None and mark.evidence != "edited" and printed_value(mark, scale) is None
        ]
        yield from self.doubt("has a printed number that its mark does not agree with", wrong)

    def doubt(self, fault: str, marks: Sequence[Mark]) -> Iterator[Doubt]:
        """One doubt for all these marks; none if there are none."""
        if marks:
            called = f'the series "{self.series.name}"' if self.series.name else "a series"
            yield Doubt(f"{called} {fault}", Box.around((mark.x, mark.y) for mark in marks).grown(DOUBT_MARGIN))


def is_sideways(plot: Plot, is_curve: bool = False) -> bool:
    if any(series.sideways for series in plot.series):
        return True
    up, across = plot.panel.up, plot.panel.across
    if not up.is_category or (across.is_category and not _all_numbers(across)):
        return False
    return not _all_numbers(up) or not (is_curve or across.is_category)


def _all_numbers(axis: Axis) -> bool:
    return all(tick.value is not None for tick in axis.ticks)


def transposed(marks: Iterable[Mark]) -> tuple[Mark, ...]:
    return tuple(replace(m, x=m.y, y=m.x, top=m.left, bottom=m.right, left=m.top, right=m.bottom) for m in marks)


def printed_value(mark: Mark, scale: Scale | None) -> float | None:
    """The number printed on a mark of `on_axes`, unless the mark contradicts it or a person has moved the mark."""
    if mark.printed is None or mark.evidence == "edited":
        return None
    return mark.printed if agrees(mark.printed, mark.y, scale, mark.base) else None


def agrees(printed: float, place: float | None, scale: Scale | None, base: float | None = None) -> bool:
    """Whether a printed number may be the value at this place, rounded. What was not measured contradicts nothing."""
    if scale is None or place is None or np.isnan(place):
        return True
    reach = max(PRINTED_SLACK * (scale.pixels[-1] - scale.pixels[0]), SLACK)
    low, high = sorted(scale.to_value([place - reach, place + reach]) - (0 if base is None else scale.to_value(base)))
    rounding = 10.0 ** min(int(Decimal(f"{printed:.12g}").as_tuple().exponent), 0) / 2
    # "1.00" is stored as 1, so its digits alone would allow far too much on a short scale.
    rounding = min(rounding, 2 * (high - low))
    return bool(low - rounding <= printed <= high + rounding)


def rising(axis: Axis) -> int:
    """1 if values grow with the pixel, -1 if they fall, 0 if the axis was not read."""
    return int(np.sign(axis.scale.values[-1] - axis.scale.values[0])) if axis.scale else 0
