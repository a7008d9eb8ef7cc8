"""Error bars that are easily taken for something else."""

import numpy as np

from read_paths import GROUPS, Read, near


def test_error_bars_that_lie_on_the_frame_are_read():
    def draw(axes):
        axes.errorbar([0, 5, 10], [4, 6, 5], [1, 0.5, 1.5], fmt="o", color="black", clip_on=False)
        axes.set(xlim=(0, 10), ylim=(0, 10))

    read = Read(draw)
    assert read.column(read.only(), "y_high") == near([5, 6.5, 6.5])


def test_a_cap_without_a_stem_gives_a_short_error_bar():
    def draw(axes):
        axes.bar(GROUPS, [3, 5, 4], color="0.7")
        axes.hlines([3.08, 6, 4.8], np.arange(3) - 0.1, np.arange(3) + 0.1, color="black", lw=1)
        axes.vlines([1, 2], [5, 4], [6, 4.8], color="black", lw=1)

    read = Read(draw)
    assert read.column(read.only(), "y_high") == near([3.08, 6, 4.8])


def test_the_dots_of_error_bars_on_bars_are_no_series():
    def draw(axes):
        axes.bar(GROUPS, [3, 5, 4], color="0.7")
        axes.errorbar(range(3), [3, 5, 4], [0.5, 0.4, 0.6], fmt=".", color="black")

    read = Read(draw)
    assert read.column(read.only(), "y_low") == near([2.5, 4.6, 3.4])


def test_stems_to_both_sides_of_a_base_line_are_no_error_bars():
    read = Read(lambda axes: axes.stem([1, 2, 3, 4, 5, 6], [4, -2, 3, -1, 2, -3], basefmt=" "))
    assert read.only(kind="points").spread == ""
