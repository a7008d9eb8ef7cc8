"""The outlines of SVG's shapes, as the steps of a PDF path."""

import re
from cmath import phase, rect
from collections.abc import Iterator
from functools import lru_cache
from math import ceil, hypot, pi, radians, sqrt, tan

from plotlift.model.geometry import Box
from plotlift.stages.load.matrix import Matrix
from plotlift.stages.load.svg.styles import Style
from plotlift.stages.load.svg.values import NUMBER, length

Step = tuple[str, tuple[complex, ...]]  # m, l, c or h, with its points as x + iy
Outline = tuple[Step, ...]

SHAPES = {"path", "line", "polyline", "polygon", "rect", "circle", "ellipse"}
COUNTS = {"m": 2, "l": 2, "h": 1, "v": 1, "c": 6, "s": 4, "q": 4, "t": 2, "a": 7}
ARC = re.compile(r"[\s,]*".join([f"({NUMBER})"] * 3 + ["([01])"] * 2 + [f"({NUMBER})"] * 2))  # flags need no spaces


def measure(style: Style, name: str, port: Box, default: str = "0") -> float:
    """One of an element's lengths; a percentage is of the viewport, in the length's direction."""
    is_across, is_down = "x" in name or name == "width", "y" in name or name == "height"
    whole = port.width if is_across else port.height if is_down else hypot(port.width, port.height) / sqrt(2)
    value = style.get(name, "auto")
    return length(default if value == "auto" else value, whole, float(style["font-size"]))


def frame(style: Style, port: Box, size: str = "0") -> Box:
    x, y = measure(style, "x", port), measure(style, "y", port)
    return Box(x, y, x + measure(style, "width", port, size), y + measure(style, "height", port, size))


def outline(tag: str, style: Style, port: Box) -> Outline:
    def of(*names: str) -> list[float]:
        return [measure(style, name, port) for name in names]

    if tag == "path":
        return parse_path(re.sub(r"^path\(|^none$", "", style.get("d", "")))
    if tag in ("polyline", "polygon"):
        return parse_path(f"M{style.get('points', '')}{'z' * (tag == 'polygon')}")
    if tag == "line":
        return ("m", (complex(*of("x1", "y1")),)), ("l", (complex(*of("x2", "y2")),))
    rx, ry = of("r", "r") if tag == "circle" else of("rx" if "rx" in style else "ry", "ry" if "ry" in style else "rx")
    if tag != "rect":
        x, y = of("cx", "cy")
        circle = parse_path("M1 0A1 1 0 0 1 -1 0A1 1 0 0 1 1 0z")
        return moved(circle, Matrix(rx, 0, 0, ry, x, y)) if rx > 0 and ry > 0 else ()
    x, y, width, height = of("x", "y", "width", "height")
    if not (width > 0 and height > 0):
        return ()
    if not (rx > 0 and ry > 0):
        return rectangle(Box(x, y, x + width, y + height))
    rx, ry = min(rx, width / 2), min(ry, height / 2)
    arc, across, down = f"a{rx} {ry} 0 0 1 ", width - 2 * rx, height - 2 * ry
    right = f"h{across}{arc}{rx} {ry}v{down}{arc}{-rx} {ry}"
    return parse_path(f"M{x + rx} {y}{right}h{-across}{arc}{-rx} {-ry}v{-down}{arc}{rx} {-ry}z")


def rectangle(box: Box) -> Outline:
    corners = (box.left, box.top), (box.right, box.top), (box.right, box.bottom), (box.left, box.bottom)
    return *((kind, (complex(*corner),)) for kind, corner in zip("mlll", corners, strict=True)), ("h", ())


def moved(steps: Outline, matrix: Matrix) -> Outline:
    return tuple((kind, tuple(complex(*matrix.point(p.real, p.imag)) for p in points)) for kind, points in steps)


def bounds(steps: Outline) -> Box:
    return Box.around([(p.real, p.imag) for _, points in steps for p in points] or [(0, 0)])


def has_area(steps: Outline) -> bool:
    """False for straight strokes, which are black inside by default."""
    kinds = "".join(kind for kind, _ in steps)
    return ("c" in kinds or "ll" in kinds) and bounds(steps).area > 0


def outline_length(steps: Outline) -> float:
    """From vertex to vertex."""
    places = [points[-1] for _, points in steps if points]
    return sum(abs(b - a) for a, b in zip(places, places[1:], strict=False))


def operators(steps: Outline) -> str:
    return "".join("".join(f"{p.real:.6f} {p.imag:.6f} " for p in points) + f"{kind} " for kind, points in steps)


@lru_cache(256)
def parse_path(data: str) -> Outline:
    """As far as it is sound, which is what a browser draws."""
    steps: list[Step] = []
    at = start = control = 0j
    before = ""
    for letter, v in _commands(re.split("NaN|undefined|Infinity", data)[0]):
        kind, base = letter.lower(), at if letter.islower() else 0j
        points = [base + complex(x, y) for x, y in zip(v[::2], v[1::2], strict=False)]
        mirrored = 2 * at - control if before in {"s": "cs", "t": "qt"}.get(kind, "") else at
        if kind != "m" and not steps:
            break
        if kind not in "mz" and before == "z":
            steps.append(("m", (at,)))
        if kind in "hv":
            points = [complex(base.real + v[0], at.imag) if kind == "h" else complex(at.real, base.imag + v[0])]
        if kind == "z":
            steps.append(("h", ()))
            points = [start]
        elif kind == "a":
            points = [base + complex(*v[5:])]
            steps += _arc(at, points[0], abs(v[0]), abs(v[1]), radians(v[2]), bool(v[3]), bool(v[4]))
        elif kind in "cs":
            control = points[-2]
            steps.append(("c", (mirrored, *points)[-3:]))
        elif kind in "qt":
            control = points[0] if kind == "q" else mirrored
            steps.append(("c", ((at + 2 * control) / 3, (points[-1] + 2 * control) / 3, points[-1])))
        else:
            steps.append(("m" if kind == "m" else "l", (points[0],)))
        at, before = points[-1], kind
        start = at if kind == "m" else start
    return tuple(steps)


def _commands(data: str) -> Iterator[tuple[str, list[float]]]:
    for letter, rest in re.findall("([mlhvcsqtaz])([^mlhvcsqtaz]*)", data, re.IGNORECASE):
        if letter in "zZ":
            yield letter, []
            continue
        given = [each for arc in ARC.findall(rest) for each in arc] if letter in "aA" else re.findall(NUMBER, rest)
        count = COUNTS[letter.lower()]
        for i in range(0, len(given) - count + 1, count):
            yield {"m": "l", "M": "L"}.get(letter, letter) if i else letter, list(map(float, given[i : i + count]))
        if len(given) % count:
            return


def _arc(start: complex, end: complex, rx: float, ry: float, tilt: float, large: bool, sweep: bool) -> Iterator[Step]:
    """Found on the unit circle, and drawn as a cubic for each quarter."""
    if start == end:
        return
    if not (rx and ry):
        yield "l", (end,)
        return
    half = (start - end) / 2 * rect(1, -tilt)
    half = complex(half.real / rx, half.imag / ry)
    growth = max(abs(half), 1)  # radii that do not reach are enlarged
    half /= growth
    centre = half * (1j if large == sweep else -1j) * sqrt(max(1 / abs(half) ** 2 - 1, 0))
    first = phase(half - centre)
    turn = (phase(-half - centre) - first) % (2 * pi) - (0 if sweep else 2 * pi)
    count = max(ceil(abs(turn) / (pi / 2) - 1e-6), 1)
    handle = 4j / 3 * tan(turn / count / 4)
    for i in range(count):
        a, b = rect(1, first + turn * i / count), rect(1, first + turn * (i + 1) / count)
        unit = (centre + p for p in (a * (1 + handle), b * (1 - handle), b))
        yield "c", tuple(complex(p.real * rx, p.imag * ry) * rect(growth, tilt) + (start + end) / 2 for p in unit)


def vertices(steps: Outline) -> list[tuple[complex, float]]:
    """Each with the direction of the outline there, in radians."""
    found: list[list[complex]] = []  # the place, and the directions in and out
    start = 0j
    for kind, points in steps:
        if kind == "m":
            found.append([start := points[0], 0j, 0j])
            continue
        route = [found[-1][0], *(points or [start])]
        moves = [(b - a) / abs(b - a) for a, b in zip(route, route[1:], strict=False) if a != b] or [0j]
        found[-1][2] = moves[0]
        found.append([route[-1], moves[-1], 0j])
    return [(place, phase(into + out)) for place, into, out in found]
