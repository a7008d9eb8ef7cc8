"""Random series styles, in the manner of common plotting programs."""

import colorsys
from dataclasses import dataclass

import numpy as np
from matplotlib import colormaps
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from numpy.random import Generator
from numpy.typing import NDArray

Floats = NDArray[np.float64]

BLACK, WHITE = np.zeros(3), np.ones(3)
PALETTES = ("tab10", "tab10", "Set1", "Set2", "Dark2", "tab20", "Paired")
RAMPS = ("viridis", "plasma", "Blues", "Reds", "Oranges", "Greens", "coolwarm", "jet", "magma")
PRIMARIES = np.array([[0, 0, 0], [1, 0, 0], [0, 0, 1], [0, 0.5, 0], [1, 0, 1], [0, 1, 0], [0, 1, 1], [0, 0, 0.5]])


def _outline(symbol: str) -> Path:
    marker = MarkerStyle(symbol)
    return marker.get_path().transformed(marker.get_transform())


def _scaled(path: Path, x: float, y: float | None = None) -> Path:
    return Path(path.vertices * (x, x if y is None else y), path.codes)


def _triangle(degrees: float) -> Path:
    """Centred on its centroid, as R, gnuplot and Origin draw it; matplotlib and Excel centre its box."""
    angles = np.radians(degrees + np.array([0, 120, 240, 0]))
    return Path(0.64 * np.column_stack([np.cos(angles), np.sin(angles)]), closed=True)


_PLUS, _CROSS = _outline("+"), _outline("x")
# Shape: (how often, outlines one unit across).
OUTLINES = {
    "circle": (30, [_outline("o")] * 9 + [_outline("h"), _outline("p")]),
    "square": (16, [_outline("s")]),
    "diamond": (10, [_scaled(_outline("D"), 0.8)] * 2 + [_scaled(_outline("d"), 0.9)]),
    "triangle": (12, [_outline("^"), _triangle(90)]),
    "triangle down": (7, [_outline("v"), _triangle(270)]),
    "triangle left": (2, [_outline("<"), _triangle(180)]),
    "triangle right": (2, [_outline(">"), _triangle(0)]),
    "plus": (4, [_PLUS, _PLUS, _outline("P")]),
    "cross": (6, [_CROSS, _CROSS, _outline("X")]),
    "star": (4, [_scaled(_outline("*"), 1.25)]),
    "asterisk": (3, [Path.make_compound_path(p, _scaled(_CROSS, s)) for p, s in ((_PLUS, 0.7), (_outline("|"), 1))]),
    "dash": (0.6, [_scaled(_outline("s"), 1.1, 0.3)]),
}
_SHAPE_ODDS = np.array([odds for odds, _ in OUTLINES.values()]) / sum(odds for odds, _ in OUTLINES.values())


@dataclass(frozen=True)
class Pen:
    colour: Floats
    width: float
    dash: str = "solid"
    pattern: tuple[float, ...] = ()
    opacity: float = 1.0


@dataclass(frozen=True)
class Marker:
    shape: str
    outline: Path
    size: float
    face: Floats | None
    edge: Floats
    edge_width: float
    hollow: bool
    opacity: float


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def colours(rng: Generator, count: int) -> Floats:
    kind = rng.random()
    if kind < 0.17:
        return np.tile(BLACK + rng.uniform(0, 0.18), (count, 1))
    if kind < 0.27:
        return rng.choice([0, 0.1, 0.3, 0.45, 0.6, 0.72], count)[:, None] * WHITE
    if kind < 0.4:
        chosen = PRIMARIES[rng.permutation(len(PRIMARIES))[np.arange(count) % len(PRIMARIES)]]
    elif kind < 0.62:
        palette = colormaps[str(rng.choice(PALETTES))]
        chosen = palette(rng.permutation(max(palette.N, count))[:count] % palette.N)[:, :3]
    elif kind < 0.74:
        chosen = colormaps[str(rng.choice(RAMPS))](rng.permutation(np.linspace(0.28, 0.98, count)))[:, :3]
    else:
        shades = [(rng.random(), rng.uniform(0.2, 0.8), rng.uniform(0.25, 1)) for _ in range(count)]
        chosen = np.array([colorsys.hls_to_rgb(*shade) for shade in shades])
    if rng.random() < 0.22:
        chosen = chosen[np.arange(count) // 2]
    return np.asarray(np.clip(chosen + rng.normal(0, 0.03, 3), 0, 1))


def pen(rng: Generator, colour: Floats, width: float, dashed: bool) -> Pen:
    opacity = 1.0 if rng.random() < 0.88 else rng.uniform(0.45, 0.9)
    if not dashed:
        return Pen(colour, width, opacity=opacity)
    unit = max(width, 1.0) * rng.uniform(0.9, 1.7)
    gap, dash, dot = unit * log_uniform(rng, 1.1, 5.5), unit * log_uniform(rng, 2.0, 8), unit * rng.uniform(0.6, 1.2)
    patterns = {"dashed": (dash, gap), "dotted": (dot, gap), "dash-dot": (dash * 1.2, gap * 0.8, dot, gap * 0.8)}
    if rng.random() < 0.3:  # matplotlib's
        unit = max(width, 1.0)
        patterns = {
            "dashed": (3.7 * unit, 1.6 * unit),
            "dotted": (unit, 1.65 * unit),
            "dash-dot": (6.4 * unit, 1.6 * unit, unit, 1.6 * unit),
        }
    name = str(rng.choice(list(patterns), p=[0.48, 0.32, 0.2]))
    return Pen(colour, width, name, patterns[name], opacity)


def marker(rng: Generator, colour: Floats, size: float, hollow_odds: float, round_only: bool, finish: Floats) -> Marker:
    """`finish` holds two numbers from 0 to 1 that choose the rim and the opacity, which a chart's series share."""
    shape = "circle" if round_only else str(rng.choice(list(OUTLINES), p=_SHAPE_ODDS))
    outlines = OUTLINES[shape][1]
    outline = outlines[rng.integers(len(outlines))]
    size *= rng.uniform(0.88, 1.12 if rng.random() < 0.85 else 1.6) * (1 if shape in ("circle", "square") else 1.12)
    width = float(np.clip(size * rng.uniform(0.06, 0.26), 0.6, 3.0))
    rim, opacity = finish[0], min(0.3 + 3.2 * finish[1], 1.0)
    if outline.codes is not None and Path.CLOSEPOLY not in outline.codes:
        return Marker(shape, outline, max(size, 5), None, colour, width * 1.2, False, 1.0)
    if rng.random() < hollow_odds and shape != "dash":
        return Marker(shape, outline, max(size, 4.5), WHITE if rng.random() < 0.4 else None, colour, width, True, 1.0)
    if rng.random() < 0.15:
        rim = rng.random()
    edge = colour if rim < 0.6 else BLACK if rim < 0.82 else WHITE if rim < 0.92 else colour * 0.6
    if rim > 0.98:
        edge = rng.random(3)
    return Marker(shape, outline, size, colour, edge, min(width, 2.0), False, opacity)
