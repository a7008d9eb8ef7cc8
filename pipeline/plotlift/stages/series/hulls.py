"""An ellipse or a hull around a cloud of points is no series, though it shares their legend entry."""

from dataclasses import replace

import cv2
import numpy as np

from plotlift.model.outlines import Points, is_ring
from plotlift.model.series import Plot, Series

MIN_CLOUD = 5  # points
HELD = 0.5  # share of them
TAPERED = 0.4  # of a filled one's height, at either end; the band of a fit is as high there


def without_hulls(plot: Plot) -> Plot:
    clouds = [s for s in plot.series if s.kind == "points" and len(s.marks) >= MIN_CLOUD]
    lines = [s for s in plot.series if s.kind == "line" and s.marks and not s.role] if clouds else []
    hulls = [line for line in lines if any(line.name == cloud.name and _holds(line, cloud) for cloud in clouds)]
    return replace(plot, series=tuple(s for s in plot.series if s not in hulls)) if hulls else plot


def _holds(line: Series, cloud: Series) -> bool:
    if not is_ring(outline := _outline(line)):
        return False
    depths = [cv2.pointPolygonTest(outline.astype(np.float32), (m.x, m.y), True) for m in cloud.marks]
    return bool(np.mean(np.greater(depths, cloud.style.size / 2)) > HELD)


def _outline(line: Series) -> Points:
    """A filled one has been read as a band about its middle."""
    x, y, top, bottom = np.array([(m.x, m.y, m.top, m.bottom) for m in line.marks], float).T
    if line.spread == "band" and (bottom - top)[[0, -1]].max() < TAPERED * (bottom - top).max():
        return np.column_stack([np.r_[x, x[::-1]], np.r_[top, bottom[::-1]]])
    return np.column_stack([x, y])
