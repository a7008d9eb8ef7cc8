"""Dotted lines whose dots were written as shapes, and so look like markers."""

from math import dist

import numpy as np

from plotlift.stages.series.vector.parts import LEVEL, TOUCH, Marker, Parts, Pen, Stroke

MAX_DOT = 0.6  # text heights
MAX_PITCH = 4.5  # dot sizes from one dot to the next
MIN_PITCH = 1.15  # the same; dots do not touch
MIN_DOTS, MIN_IN_PATH = 8, 4  # the second where they are the pieces of one path
EVEN = 0.08  # share by which the steps from dot to dot differ; a bend shortens one
MOST = 0.8  # share of the steps


def dots_to_lines(parts: Parts, unit: float) -> None:
    runs: list[list[Marker]] = []
    for marker in parts.markers:
        if marker.size < MAX_DOT * unit and marker.edge is None:
            if runs and _is_next(runs[-1][-1], marker):
                runs[-1].append(marker)
            else:
                runs.append([marker])
    long = (run for run in runs if len(run) >= (MIN_IN_PATH if run[0].order == run[-1].order else MIN_DOTS))
    dotted = list(filter(_is_dotted, long))
    if dotted:
        parts.remove({dot for run in dotted for dot in run})
        parts.strokes = sorted([*parts.strokes, *map(_line, dotted)], key=lambda stroke: stroke.order)


def _is_next(before: Marker, dot: Marker) -> bool:
    reach = MAX_PITCH * dot.size * (3 if dot.order == before.order else 1)
    return dot.fill == before.fill and dist((before.x, before.y), (dot.x, dot.y)) < reach


def _is_dotted(run: list[Marker]) -> bool:
    """Dots are evenly spaced along their line, and markers along the x axis. On a straight line both are."""
    steps = np.diff([(dot.x, dot.y) for dot in run], axis=0)
    along, across = np.hypot(*steps.T), np.abs(steps[:, 0])
    if _even_share(along) < MOST or np.median(along) < MIN_PITCH * run[0].size:
        return False
    is_one_path = run[0].order == run[-1].order
    return _even_share(across) < _even_share(along) - (1 - MOST) or is_one_path and along.std() < across.std() + TOUCH


def _even_share(lengths: np.ndarray) -> float:
    usual = np.median(lengths)
    return float(np.mean(np.abs(lengths - usual) <= EVEN * usual))


def _line(run: list[Marker]) -> Stroke:
    first, points = run[0], np.array([(dot.x, dot.y) for dot in run])
    width = min(dot.size for dot in run[1:-1])
    gap = float(np.median(np.hypot(*np.diff(points, axis=0).T))) - width
    pen = Pen(first.paint, round(width, 1), (round(width), round(gap)))
    points = points[[0, -1]] if np.ptp(points, axis=0).min() < LEVEL else points
    return Stroke(points, pen, first.order, first.clip, gap=gap)
