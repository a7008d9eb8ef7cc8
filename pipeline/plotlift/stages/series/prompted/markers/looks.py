"""How well each place looks like each series' marker: by the network's maps, and pixel by pixel."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from scipy.special import softmax

from plotlift.arrays.planes import greatest
from plotlift.stages.series.prompted import channels
from plotlift.stages.series.prompted.markers.places import Places
from plotlift.stages.series.prompted.view import Drawn, Floats, View, dilated, sampled

GRID = np.mgrid[-1:1:9j, -1:1:9j].reshape(2, -1).T
DISC = 0.62 * GRID[np.hypot(*GRID.T) < 1.2]  # marker sizes from its centre
IS_CORE = np.hypot(*DISC.T) < 0.25
MODELS = 12  # the strongest markers of a series, from which its template is made
NOISE = 25  # levels
FAR = 30.0  # pixels

Facts = dict[str, Floats]  # each by drawing and place, or broadcast to that


def looks_of(view: View, drawings: Sequence[Drawn], lines: Sequence[list[Floats]], places: Places) -> Facts:
    points, box = places.points, view.box
    own = [_of_drawing(view, *each, points) for each in zip(drawings, lines, places.own, places.peak, strict=True)]
    facts = {name: np.array([np.broadcast_to(each[name], len(points)) for each in own]) for name in own[0]}
    for name in ("point", "line", "likeness", "sample likeness", "core", "sample core"):
        facts[f"rival {name}"] = best_other(facts[name])
        facts[f"lead in {name}"] = facts[name] - facts[f"rival {name}"]
    x, y = points.astype(int).clip(0, np.subtract(view.is_worded.shape[::-1], 1)).T
    return facts | {
        **{f"any {name}": sampled(dilated(odds), points, 2) for name, odds in view.shared.items()},
        "on words": view.is_worded[y, x],
        "from frame": np.abs(points[:, [0, 1, 0, 1]] - (box.left, box.top, box.right, box.bottom)).min(1).clip(max=FAR),
        "tolerance": np.array(min(box.width, box.height)),
        "drawings": np.array(len(drawings)),
    }


def best_other(values: Floats) -> Floats:
    """For each drawing, the greatest among the others."""
    second, first = np.sort(np.pad(values, ((1, 0), (0, 0))), axis=0)[-2:]
    return np.where(values == first, second, first)


def size_of(drawn: Drawn) -> float:
    return float(np.exp(drawn.prompt.style[channels.SIZE]))


def _of_drawing(view: View, drawn: Drawn, lines: list[Floats], own: Floats, peak: Floats, points: Floats) -> Facts:
    style, size = drawn.prompt.style, size_of(drawn)
    usual = np.average(peak, weights=peak**2 + 1e-9)
    patches = _patches(view, own, size)
    strongest = np.argsort(-peak)[: np.clip(np.count_nonzero(peak > usual / 2), 1, MODELS)]
    template, weights = _template(patches[strongest])
    facts = {
        "point": sampled(drawn.near_point, points),
        "peak": peak,
        "share": peak / (usual + 0.05),
        "usual": usual,
        "peaks": np.count_nonzero(peak > usual / 2),
        "moved": np.hypot(*(own - points).T),
        "line": sampled(drawn.near_line, points),
        "stem": sampled(dilated(drawn.stem_up), points, 2),
        "from line": KDTree(np.vstack([own[:0], *lines])).query(own)[0].clip(max=FAR),
        "lines": len(lines),
        "size": size,
        "hollow": style[channels.HOLLOW],
        "told points": softmax(style[channels.KIND])[channels.KINDS.index("points")],
        "told loose": softmax(style[channels.DASH])[-1],
        "steadiness": weights.mean(),
    } | _compared(patches, template, weights)
    facts["duller core"] = facts["core"] - np.median(facts["core"][strongest])
    facts["less alike"] = facts["likeness"] - np.median(facts["likeness"][strongest])
    if drawn.prompt.sample is None:
        return facts | {f"sample {name}": np.array(0) for name in ("likeness", "core", "lacking", "template")}
    # A sample's line runs level, and hides nothing of the marker above and below it.
    sample = _patches(view, np.array([drawn.prompt.sample.centre]), size)[0]
    by_sample = _compared(np.r_[patches, template[None]], sample, np.where(DISC[:, 1] == 0, 0.3, 1))
    return (
        facts
        | {f"sample {name}": each[:-1] for name, each in by_sample.items()}
        | {"sample template": by_sample["likeness"][-1]}
    )


def _patches(view: View, centres: Floats, size: float) -> Floats:
    """The ink around each place, by place, pixel and channel."""
    return 255 - sampled(view.pixels, centres[:, None] + DISC * size)


def _template(patches: Floats) -> tuple[Floats, Floats]:
    """The usual one among those most like each other, and how steady each of its pixels is."""
    rows = patches.reshape(len(patches), -1)
    gaps = cdist(rows, rows, "cityblock")
    half = len(rows) // 2 + 1
    alike = patches[np.argsort(gaps[np.sort(gaps)[:, :half].sum(1).argmin()])[:half]]
    template = np.median(alike, axis=0)
    return template, NOISE / (NOISE + greatest(np.abs(alike - template)).mean(0))


def _compared(patches: Floats, template: Floats, weights: Floats) -> Facts:
    """A covered marker is unlike its template, but lacks no ink."""
    gaps, ink = greatest(np.abs(patches - template)), greatest(template)
    lacking = (np.minimum(ink, 3 * NOISE) - greatest(patches)).clip(0)
    whole = weights @ np.maximum(ink, NOISE)
    return {
        "likeness": np.exp(-(gaps @ weights) / whole),
        "core": NOISE / (NOISE + np.median(gaps[:, IS_CORE], axis=1)),
        "lacking": lacking @ weights / whole,
    }
