"""What an SVG paints with, other than plain colours: gradients, pictures and filters."""

import re
from base64 import b64decode
from io import BytesIO
from itertools import pairwise
from urllib.parse import unquote
from xml.etree.ElementTree import Element

import numpy as np
from PIL import Image

from plotlift.errors import LimitError
from plotlift.limits import MAX_NESTING, MAX_PIXELS
from plotlift.model.geometry import Box
from plotlift.stages.load.matrix import Matrix
from plotlift.stages.load.raster import FORMATS, TOO_MANY_PIXELS
from plotlift.stages.load.svg.pdf_file import PdfFile, written
from plotlift.stages.load.svg.scene import Node, Scene
from plotlift.stages.load.svg.shapes import measure
from plotlift.stages.load.svg.styles import Style
from plotlift.stages.load.svg.values import FONT_SIZE, IDENTITY, Rgba, colour, length, onto, parts, transform

INLINE_PICTURE = re.compile(r"data:image/(?:png|jpe?g|gif|webp|bmp)[^,]*;base64,", re.IGNORECASE)
BLENDING_FILTERS = "feMerge", "feBlend", "feComposite"

Stop = tuple[float, Rgba]


def opacity(style: Style, name: str) -> float:
    return min(max(length(style[name]), 0), 1) if name in style else 1.0


def as_colour(value: str, style: Style) -> Rgba | None:
    try:
        return colour(value, style.get("color", "black"))
    except ValueError:
        return None


def with_templates(server: Element, scene: Scene) -> tuple[Style, Element]:
    """A gradient's or a pattern's attributes, with those that it takes from others; and whose children it has."""
    chain = [server]
    while len(chain) < MAX_NESTING and (template := scene.linked(chain[-1].get("href", ""))) is not None:
        chain.append(template)
    style = {name: value for each in reversed(chain) for name, value in scene.style_of(each).items()}
    return style, next((each for each in chain if len(each)), server)


def stops_of(gradient: Element, scene: Scene) -> list[Stop]:
    stops: list[Stop] = []
    for style in map(scene.style_of, gradient.iterfind("stop")):
        red, green, blue, alpha = colour(style.get("stop-color", "black"), style.get("color", "black"))
        offset = min(max(length(style.get("offset", "0")), stops[-1][0] if stops else 0), 1)
        stops.append((offset, (red, green, blue, alpha * opacity(style, "stop-opacity"))))
    return stops


def mean_colour(stops: list[Stop]) -> Rgba:
    red, green, blue, alpha = np.mean([shade for _, shade in stops] or [(0, 0, 0, 0)], axis=0).tolist()
    return red, green, blue, alpha


def shading(tag: str, style: Style, stops: list[Stop], node: Node, to_page: Matrix) -> str:
    """The keys of the PDF pattern for a gradient."""
    in_user_space = style.get("gradientUnits") == "userSpaceOnUse"
    port, units = (node.port, IDENTITY) if in_user_space else (Box(0, 0, 1, 1), onto(node.box))
    matrix = transform(style.get("gradientTransform", ""), port, FONT_SIZE).then(units).then(to_page)
    if tag == "linearGradient":
        kind, places = 2, [measure({"x2": "100%"} | style, name, port) for name in ("x1", "y1", "x2", "y2")]
    else:
        x, y, radius = (measure(style, name, port, "50%") for name in ("cx", "cy", "r"))
        kind, places = 3, [x, y, 0, x, y, radius]
    stops = [(0, stops[0][1]), *stops, (1, stops[-1][1])]
    spans = [(start, a, b) for (start, a), (end, b) in pairwise(stops) if end > start]
    ramps = (
        f"<< /FunctionType 2 /Domain [0 1] /N 1 /C0 [{written(a[:3])}] /C1 [{written(b[:3])}] >>" for _, a, b in spans
    )
    function = f"/FunctionType 3 /Domain [0 1] /Functions [{' '.join(ramps)}] /Encode [{'0 1 ' * len(spans)}]"
    function += f" /Bounds [{written(start for start, _, _ in spans[1:])}]"
    keys = f"/ShadingType {kind} /ColorSpace /DeviceRGB /Coords [{written(places)}] /Extend [true true]"
    return f"/PatternType 2 /Matrix [{written(matrix)}] /Shading << {keys} /Function << {function} >> >>"


def embed_image(link: str, file: PdfFile) -> tuple[str, int, int]:
    """A reference to the picture, its width and its height."""
    if not (start := INLINE_PICTURE.match(link)):
        raise ValueError("an SVG as a picture" if link.startswith("data:image/svg") else "a picture in another file")
    try:
        image = Image.open(BytesIO(b64decode(unquote(link[start.end() :]) + "==")), formats=FORMATS)
        if image.width * image.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        rgba = image.convert("RGBA")
    except Image.DecompressionBombError as error:
        raise LimitError(TOO_MANY_PIXELS) from error
    except (OSError, SyntaxError) as error:
        raise ValueError("a damaged picture") from error
    keys = f"/Subtype /Image /Width {image.width} /Height {image.height} /BitsPerComponent 8 /ColorSpace"
    alpha = file.add(f"{keys} /DeviceGray", rgba.getchannel("A").tobytes())
    return file.add(f"{keys} /DeviceRGB /SMask {alpha}", rgba.convert("RGB").tobytes()), image.width, image.height


def only_adds_shadow(value: str, scene: Scene) -> bool:
    """Whether a filter ends by drawing the shape itself where it was, so that it can be left out."""
    if not value.startswith("url"):
        return value == "none" or all(each.startswith("drop-shadow") for each in parts(value))
    if (element := scene.linked(value)) is None or not len(element):
        return element is None
    last = element[-1]
    has_source = any(each.get("in") == "SourceGraphic" for each in last.iter())
    is_over = last.tag in BLENDING_FILTERS and last.get("operator", "over") in ("over", "atop")
    return last.tag == "feDropShadow" or is_over and has_source
