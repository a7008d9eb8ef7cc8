"""What hints say about plot areas, ticks and scales."""

from dataclasses import replace

import numpy as np

from plotlift.axes.areas import Area
from plotlift.axes.marks import Match
from plotlift.axes.scales import Ticks
from plotlift.model.axes import ScaleKind
from plotlift.model.geometry import Box
from plotlift.model.hints import Direction, Hints
from plotlift.model.text import Word


def with_hinted_ticks(ticks, box, outward, hints):
    return ticks


def hinted_kind(hints, box, direction):
    return None
