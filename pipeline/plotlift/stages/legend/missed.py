"""Entries that the network missed: a word in line with a name next to it, after ink in line with that name's sample."""

from collections.abc import Sequence
from dataclasses import replace

from plotlift.model.geometry import Box
from plotlift.model.text import Word
from plotlift.stages.legend.detections import Detection
from plotlift.stages.legend.groups import LIKELY
from plotlift.stages.legend.samples import SampleFinder

# In text heights.
IN_LINE = 0.3
PITCH = 2.6


def with_missed(entries: Sequence[Detection], words: Sequence[Word], finder: SampleFinder) -> list[Detection]:
    entries, unit = list(entries), finder.unit
    level = [word for word in words if not word.angle]
    for found in [each for each in entries if each.chance >= LIKELY and each.way > 0]:
        name = found.lines[0]
        for box in (word.box for word in level if abs(word.box.left - name.left) < IN_LINE * unit):
            down = box.centre[1] - name.centre[1]
            line = Box(box.left, name.top + down, box.right, name.bottom + down)
            guess = Detection(found.sample.moved(0, down), (line,), found.way, 0.0)
            if abs(down) < PITCH * unit and not any(each.box.shared_area(box.grown(-1)) for each in entries):
                sample = finder.measure(guess)
                if sample and abs(sample.width - found.sample.width) < 2 * IN_LINE * unit:
                    entries.append(replace(guess, sample=sample))
    return entries
