"""CSS values: lengths, colours and transforms. One that cannot be read raises `ValueError`."""

import re
from functools import lru_cache, reduce
from math import degrees, prod, radians, tan
from typing import Any

import tinycss2
from coloraide import Color

from plotlift.model.geometry import Box
from plotlift.stages.load.matrix import Matrix

NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
IDENTITY = Matrix(1, 0, 0, 1, 0, 0)
FONT_SIZE = 16.0  # pixels, where nothing sets it
UNITS = {"px": 1, "pt": 96 / 72, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "rem": FONT_SIZE}
UNITS |= {"deg": 1, "rad": degrees(1), "grad": 0.9, "turn": 360}
FONT_UNITS = {"em": 1.0, "ex": 0.52, "ch": 0.556}  # font sizes, in Helvetica
SIDES = {"left": "0%", "top": "0%", "center": "50%", "right": "100%", "bottom": "100%"}

Rgba = tuple[float, float, float, float]


def numbers(text: str) -> list[float]:
    return [float(each) for each in re.findall(NUMBER, text)]


def parts(text: str) -> list[str]:
    """Split at the spaces and commas that are outside brackets."""
    if "(" not in text:
        return text.replace(",", " ").split()
    tokens = tinycss2.parse_component_value_list(text, skip_comments=True)
    return [token.serialize() for token in tokens if token.type != "whitespace" and token != ","]


def length(text: str, whole: float = 1.0, em: float = FONT_SIZE) -> float:
    """In pixels, or an angle in degrees. A percentage is of `whole`."""
    try:
        return float(text)
    except ValueError:
        return _sum(tinycss2.parse_component_value_list(text, skip_comments=True), whole, em)


def _sum(tokens: list[Any], whole: float, em: float) -> float:
    terms: list[list[float]] = [[]]
    power = 1
    for token in (token for token in tokens if token.type != "whitespace" and token != "*"):
        if token == "+" or token == "-":
            terms.append([1 if token == "+" else -1])
        elif token == "/":
            power = -1
        else:
            terms[-1].append(_quantity(token, whole, em) ** power)
            power = 1
    return sum(prod(term) for term in terms if term)


def _quantity(token: Any, whole: float, em: float) -> float:
    if token.type in ("number", "percentage"):
        return float(token.value * (whole / 100 if token.type == "percentage" else 1))
    if token.type == "dimension" and (unit := UNITS.get(token.lower_unit, FONT_UNITS.get(token.lower_unit, 0) * em)):
        return float(token.value * unit)
    if token.type == "() block":
        return _sum(token.content, whole, em)
    if token.type == "function" and token.lower_name in ("calc", "min", "max", "clamp"):
        given = sorted(length(each, whole, em) for each in _arguments(token))
        return given[{"max": -1, "clamp": 1}.get(token.lower_name, 0)]
    raise ValueError(f"the length {token.serialize()}")


def _arguments(function: Any) -> list[str]:
    return "".join("\0" if token == "," else token.serialize() for token in function.arguments).split("\0")


@lru_cache(4096)
def colour(text: str, current: str = "black") -> Rgba:
    """In sRGB, from 0 to 1."""
    shown = _colour(text.lower().replace("currentcolor", current.lower())).convert("srgb").clip()
    red, green, blue = shown.coords(nans=False)
    return red, green, blue, shown.alpha(nans=False)


def _colour(text: str) -> Color:
    token = tinycss2.parse_one_component_value(text, skip_comments=True)
    name = token.lower_name if token.type == "function" else ""
    if name == "light-dark":
        return _colour(_arguments(token)[0])
    if name == "color-mix":
        space, *mixed = (parts(each) for each in _arguments(token))
        first, second = (_colour(next(part for part in each if part[-1] != "%")) for each in mixed)
        one, other = (next((length(part) for part in each if part[-1] == "%"), None) for each in mixed)
        one = one if one is not None else 1 - other if other is not None else 0.5
        other = other if other is not None else 1 - one
        return first.mix(second, other / (one + other), space=space[1])
    try:
        return Color({"canvas": "white", "canvastext": "black"}.get(text, text.partition(" icc-color")[0]).strip())
    except ValueError:
        raise ValueError(f"the colour {text}") from None


def transform(text: str, box: Box, em: float) -> Matrix:
    """`box` is what percentages are of."""
    functions = re.findall(r"(\w+)\s*\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)", text)
    steps = (_step(name.lower(), parts(given), box, em) for name, given in reversed(functions))
    return reduce(Matrix.then, steps, IDENTITY)


def _step(name: str, given: list[str], box: Box, em: float) -> Matrix:
    wholes = {"translate": (box.width, box.height), "translatex": (box.width,), "translatey": (box.height,)}
    name = {"translate3d": "translate", "scale3d": "scale", "rotatez": "rotate"}.get(name, name)
    given = [
        each for part in given for each in (re.findall(NUMBER, part) if re.fullmatch(r"[-+.\d]+", part) else [part])
    ]
    v = [length(each, whole, em) for each, whole in zip(given, (*wholes.get(name, ()), *[1] * 16), strict=False)]
    match name, v:
        case "matrix", [a, b, c, d, e, f]:
            return Matrix(a, b, c, d, e, f)
        case (("translate" | "translatex"), [x, *rest]):
            return Matrix.shift(x, rest[0] if rest else 0)
        case "translatey", [y]:
            return Matrix.shift(0, y)
        case "translatez", _:
            return IDENTITY
        case (("scale" | "scalex" | "scaley"), [x, *rest]):
            return Matrix(1 if name == "scaley" else x, 0, 0, rest[0] if rest else 1 if name == "scalex" else x, 0, 0)
        case "rotate", [angle, *centre] if len(centre) in (0, 2):
            return about(Matrix.rotation(angle), *centre)
        case (("skew" | "skewx"), [x, *rest]):
            return Matrix(1, tan(radians(rest[0] if rest else 0)), tan(radians(x)), 1, 0, 0)
        case "skewy", [y]:
            return Matrix(1, tan(radians(y)), 0, 1, 0, 0)
    raise ValueError(f"the transform {name}")


def about(matrix: Matrix, x: float = 0, y: float = 0) -> Matrix:
    return Matrix.shift(-x, -y).then(matrix).then(Matrix.shift(x, y))


def onto(box: Box) -> Matrix:
    """From the unit square."""
    return Matrix(box.width, 0, 0, box.height, box.left, box.top)


def origin(text: str, box: Box, em: float) -> tuple[float, float]:
    x, y = [*parts(text), "center"][:2]
    if x in ("top", "bottom") or y in ("left", "right"):
        x, y = y, x
    return box.left + length(SIDES.get(x, x), box.width, em), box.top + length(SIDES.get(y, y), box.height, em)


def view_box(text: str) -> Box | None:
    match numbers(text):
        case [x, y, width, height] if width > 0 and height > 0:
            return Box(x, y, x + width, y + height)
    return None


def fitted(view: Box, port: Box, aspect: str) -> Matrix:
    """Shows `view` in `port`, as `preserveAspectRatio` asks."""
    across, down = port.width / view.width, port.height / view.height
    if "none" not in aspect:
        across = down = (max if "slice" in aspect else min)(across, down)
    x, y = (0 if f"{axis}Min" in aspect else 1 if f"{axis}Max" in aspect else 0.5 for axis in "xY")
    left = port.left + x * (port.width - across * view.width) - across * view.left
    return Matrix(across, 0, 0, down, left, port.top + y * (port.height - down * view.height) - down * view.top)
