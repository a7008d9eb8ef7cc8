"""The line y = x, which ROC curves, calibration curves and predictions are held against."""

import numpy as np

from plotlift.marks.kind import SLACK
from plotlift.model.axes import Panel
from plotlift.model.outlines import Points

ON_IT = 0.9  # share of a line's places


def is_diagonal(places: Points, panel: Panel) -> bool:
    across, up = panel.across.scale, panel.up.scale
    if not (across and up) or not across.kind == up.kind in ("linear", "log"):
        return False
    return bool(np.mean(np.abs(up.to_pixel(across.to_value(places[:, 0])) - places[:, 1]) < SLACK) > ON_IT)
