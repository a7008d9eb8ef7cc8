"""Writes the PDF operators that draw a scene, each shape with its whole transform."""

import re
from dataclasses import dataclass, replace
from itertools import groupby
from math import degrees
from xml.etree.ElementTree import Element

from plotlift.errors import InputError, LimitError
from plotlift.limits import MAX_NESTING
from plotlift.model.geometry import Box
from plotlift.stages.load.matrix import Matrix
from plotlift.stages.load.svg import paints, shapes, values
from plotlift.stages.load.svg.document import TOO_DEEP
from plotlift.stages.load.svg.fonts import Fonts
from plotlift.stages.load.svg.pdf_file import PdfFile, written
from plotlift.stages.load.svg.scene import UNREADABLE, Node, Scene
from plotlift.stages.load.svg.shapes import Outline, frame, moved, operators, rectangle
from plotlift.stages.load.svg.styles import WINDOW, Style
from plotlift.stages.load.svg.text import Character, strings
from plotlift.stages.load.svg.values import IDENTITY, colour, length, onto, parts, view_box

CAPS, JOINS = {"round": 1, "square": 2}, {"round": 1, "bevel": 2}
OBJECT_UNITS, USER_UNITS = "objectBoundingBox", "userSpaceOnUse"


@dataclass(frozen=True, slots=True)
class Pen:
    matrix: Matrix  # to the page
    opacity: float = 1.0  # of the groups around
    depth: int = 0  # of markers, masks and patterns inside one another

    def inside(self, matrix: Matrix) -> "Pen":
        if self.depth > MAX_NESTING // 4:
            raise LimitError(TOO_DEEP)
        return Pen(matrix.then(self.matrix), self.opacity, self.depth + 1)


class Painter:
    def __init__(self, root: Element) -> None:
        self._root, self._scene, self._file, self._fonts = root, Scene(root), PdfFile(), Fonts()
        self._page = Box(0, 0, WINDOW["width"], WINDOW["height"])
        self.undrawn = self._scene.undrawn

    def paint(self) -> bytes:
        try:
            style = self._scene.style_of(self._root)
            page = self._page = self._page_of(style)
            node = Node("svg", style, page, children=(self._scene.viewport(self._root, style, page),))
            node.matrix = self._scene.transform(replace(node, style={"transform-origin": "center"} | style))
        except UNREADABLE as error:
            raise InputError(f"the SVG cannot be drawn: {error}") from error
        content = self._background(style) + self._node(node, Pen(Matrix(1, 0, 0, -1, 0, page.height)))
        self._fonts.write(self._file)
        return self._file.finish(content, page.width, page.height)

    def _page_of(self, style: Style) -> Box:
        """Where the size is left to the window, all that is drawn is taken in."""
        view = view_box(style.get("viewBox", ""))
        fixed = {
            name: style[name] for name in ("width", "height") if re.fullmatch(r"[\d.]+[^%v]*", style.get(name, ""))
        }
        size = frame(fixed | {"font-size": style["font-size"]}, self._page)
        if size.area:
            return size
        if view:
            scale = max(size.width / view.width, size.height / view.height) or WINDOW["height"] / view.height
            return Box(0, 0, scale * view.width, scale * view.height)
        drawn = self._scene.viewport(self._root, style, self._page).box
        return Box(
            0, 0, size.width or max(drawn.right, WINDOW["width"]), size.height or max(drawn.bottom, WINDOW["height"])
        )

    def _background(self, style: Style) -> str:
        for part in parts(style.get("background-color") or style.get("background", "")):
            if re.match(r"url|.*gradient", part):
                self.undrawn.add("a background picture")
            elif (shade := paints.as_colour(part, style)) and shade[3]:
                return f"q {self._alpha(shade[3], 1)} {written(shade[:3])} rg {operators(rectangle(self._page))} f Q\n"
        return ""

    def _node(self, node: Node, pen: Pen) -> str:
        style = node.style
        try:
            pen = Pen(node.matrix.then(pen.matrix), pen.opacity * paints.opacity(style, "opacity"), pen.depth)
            if not pen.opacity or not pen.matrix.scale:
                return ""
            content = "".join(self._node(child, pen) for child in node.children)
            content += "".join(self._string(string, node, pen) for string in strings(list(node.characters)))
            if node.outline and style.get("visibility", "visible") == "visible":
                if node.tag == "image":
                    return self._effects(node, pen, self._image(node, pen))
                content += self._shape(node, pen) + self._markers(node, pen)
            return content and self._effects(node, pen, content)
        except UNREADABLE as error:
            self.undrawn.add(str(error)[:60] if type(error) is ValueError else f"a value of a {node.tag}")
            return ""

    def _effects(self, node: Node, pen: Pen, content: str) -> str:
        style = node.style
        effects = _clipped(moved(rectangle(node.window), pen.matrix)) if node.window else ""
        effects += self._clip(style.get("clip-path", "none"), node, pen)
        if (mask := self._scene.linked(style.get("mask", ""))) is not None:
            effects += self._mask(mask, node, pen)
        elif not style.get("mask", "none").startswith(("none", "url")):
            self.undrawn.add("a CSS mask")
        if (blend := style.get("mix-blend-mode", "normal")) != "normal":
            effects += self._state(f"/BM /{re.sub('[^A-Za-z]', '', blend.title())}")
        if not paints.only_adds_shadow(style.get("filter", "none"), self._scene):
            self.undrawn.add("a filter")
        return f"q {effects}\n{content}Q\n" if effects else content

    def _clip(self, value: str, node: Node, pen: Pen) -> str:
        if not value.startswith(("none", "url")):
            self.undrawn.add("a CSS shape as a clip")
        if (element := self._scene.linked(value)) is None:
            return ""
        style = self._scene.style_of(element)
        units = onto(node.box) if style.get("clipPathUnits") == OBJECT_UNITS else IDENTITY
        inner = pen.inside(units.then(self._scene.transform(Node(element.tag, style, node.port))))
        outline: Outline = ()
        rule = ""
        for child in self._scene.children(element, style, node.port):
            for each in child.children or (child,):
                matrix = each.matrix if each is child else each.matrix.then(child.matrix)
                outline += moved(each.outline, matrix.then(inner.matrix))
                rule = each.style.get("clip-rule", "")
                if each.characters or each.style.get("clip-path", "none") != "none":
                    self.undrawn.add("a clip of text or of clipped shapes")
        return self._clip(style.get("clip-path", "none"), node, pen.inside(IDENTITY)) + _clipped(outline, rule)

    def _mask(self, element: Element, node: Node, pen: Pen) -> str:
        style = self._scene.style_of(element)
        inner = replace(
            pen.inside(onto(node.box) if style.get("maskContentUnits") == OBJECT_UNITS else IDENTITY), opacity=1
        )
        region = _region({"x": "-10%", "y": "-10%", "width": "120%", "height": "120%"} | style, "maskUnits", node)
        content = "".join(self._node(child, inner) for child in self._scene.children(element, style, node.port))
        keys = f"/Subtype /Form /BBox [0 0 {written((self._page.width, self._page.height))}]"
        keys += " /Group << /S /Transparency /CS /DeviceRGB >>"
        form = self._file.drawing(keys, _clipped(moved(rectangle(region), pen.matrix)) + content)
        return self._state(
            f"/SMask << /S /{'Alpha' if style.get('mask-type') == 'alpha' else 'Luminosity'} /G {form} >>"
        )

    def _shape(self, node: Node, pen: Pen) -> str:
        style, outline, matrix = node.style, node.outline, pen.matrix
        fill, fill_opacity = self._paint("fill", style, node, pen) if shapes.has_area(outline) else ("", 0)
        width = length(style.get("stroke-width", "1"), node.port.width, float(style["font-size"]))
        stroke, stroke_opacity = self._paint("stroke", style, node, pen) if width > 0 else ("", 0)
        if not (fill_opacity or stroke_opacity):
            return ""
        if style.get("vector-effect") == "non-scaling-stroke":
            outline, matrix = moved(outline, matrix), IDENTITY
        if stroke_opacity:
            stroke += f" {written([width])} w {CAPS.get(style.get('stroke-linecap', ''), 0)} J"
            stroke += f" {JOINS.get(style.get('stroke-linejoin', ''), 0)} j 4 M {self._dash(style, node)}"
        verb = ("B" if stroke_opacity else "f") + "*" * (style.get("fill-rule") == "evenodd") if fill_opacity else "S"
        paint = f"{self._alpha(fill_opacity or 1, stroke_opacity or 1)} {fill} {stroke}"
        return f"q {paint} {written(matrix)} cm {operators(outline)}{verb} Q\n"

    def _dash(self, style: Style, node: Node) -> str:
        if (given := style.get("stroke-dasharray", "none")) == "none":
            return ""
        unit = shapes.outline_length(node.outline) / length(style["pathLength"]) if "pathLength" in style else 1
        *dash, offset = (
            unit * length(each, node.port.width) for each in (*parts(given), style.get("stroke-dashoffset", "0"))
        )
        if not any(dash) or min(dash) < 0:
            return ""
        dash *= 1 + len(dash) % 2
        return f"[{written(dash)}] {written([offset % sum(dash)])} d"

    def _paint(self, part: str, style: Style, node: Node, pen: Pen) -> tuple[str, float]:
        """The operators that set the fill or the stroke, and its opacity."""
        value = style.get(part, "black" if part == "fill" else "none")
        opacity = pen.opacity * paints.opacity(style, f"{part}-opacity")
        setter = str.lower if part == "fill" else str.upper
        if value.startswith("url("):
            if (server := self._scene.linked(value)) is None:
                return self._paint(part, style | {part: value.partition(")")[2].strip() or "none"}, node, pen)
            own, content = paints.with_templates(server, self._scene)
            if server.tag == "pattern":
                pattern = self._tiling(own, content, node, pen)
            else:
                stops = paints.stops_of(content, self._scene)
                shade = paints.mean_colour(stops)
                opacity *= shade[3]
                if part == "stroke" or [kind for kind, _ in node.outline].count("l") not in (3, 4) or len(stops) < 2:
                    return f"{written(shade[:3])} {setter('rg')}", opacity  # a colour bar alone needs its shades
                pattern = self._file.add(paints.shading(server.tag, own, stops, node, pen.matrix))
            return f"/Pattern {setter('cs')} {self._file.name('Pattern', pattern)} {setter('scn')}", opacity
        if value == "none":
            return "", 0.0
        shade = colour(value, style.get("color", "black"))
        return f"{written(shade[:3])} {setter('rg')}", opacity * shade[3]

    def _tiling(self, style: Style, content: Element, node: Node, pen: Pen) -> str:
        tile = _region(style, "patternUnits", node)
        view = self._scene.viewport(content, style, Box(0, 0, tile.width, tile.height))
        if style.get("patternContentUnits") == OBJECT_UNITS and "viewBox" not in style:
            view.matrix = Matrix.scaling(node.box.width, node.box.height)
        own = values.transform(style.get("patternTransform", ""), tile, values.FONT_SIZE)
        keys = f"/PatternType 1 /PaintType 1 /TilingType 1 /BBox [0 0 {written((tile.width, tile.height))}]"
        keys += f" /XStep {written([tile.width])} /YStep {written([tile.height])}"
        keys += f" /Matrix [{written(Matrix.shift(tile.left, tile.top).then(own).then(pen.matrix))}]"
        return self._file.drawing(keys, self._node(view, Pen(IDENTITY, depth=pen.inside(IDENTITY).depth)))

    def _markers(self, node: Node, pen: Pen) -> str:
        links = [self._scene.linked(node.style.get(f"marker-{which}", "")) for which in ("start", "mid", "end")]
        if links == [None] * 3 or node.tag in ("rect", "circle", "ellipse"):
            return ""
        if links[1] is not None and re.search(r"[\d\s][aA]", node.style.get("d", "")):
            self.undrawn.add("markers between arcs")
        places, content = shapes.vertices(node.outline), []
        for i, (place, heading) in enumerate(places):
            if (marker := links[2 if i == len(places) - 1 else bool(i)]) is None:
                continue
            style = self._scene.style_of(marker)
            size = Box(0, 0, length(style.get("markerWidth", "3")), length(style.get("markerHeight", "3")))
            view = self._scene.viewport(marker, style, size)
            _take_context(view, node.style)
            x, y = view.matrix.point(length(style.get("refX", "0")), length(style.get("refY", "0")))
            scale = 1 if style.get("markerUnits") == USER_UNITS else length(node.style.get("stroke-width", "1"))
            orient = style.get("orient", "0")
            angle = degrees(heading) + 180 * ("reverse" in orient and not i) if "auto" in orient else length(orient)
            matrix = Matrix.shift(-x, -y).then(Matrix.scaling(scale, scale)).then(Matrix.rotation(angle))
            content.append(self._node(view, pen.inside(matrix.then(Matrix.shift(place.real, place.imag)))))
        return "".join(content)

    def _string(self, string: list[Character], node: Node, pen: Pen) -> str:
        """An outline around filled text is a halo, and is left out."""
        first, style = string[0], string[0].style
        fill, opacity = self._paint("fill", style, node, pen)
        if not opacity and style.get("stroke", "none") != "none":
            fill, opacity = self._paint("fill", style | {"fill": style["stroke"], "fill-opacity": "1"}, node, pen)
        opacity *= paints.opacity(style, "opacity") if style is not node.style else 1
        if not opacity or style.get("visibility", "visible") != "visible":
            return ""
        content = f"q {self._alpha(opacity, 1)} {fill} {written(pen.matrix)} cm BT "
        for font, run in groupby(string, lambda each: self._fonts.code(each.char, each.glyph)[0]):
            characters = list(run)
            x, shown = characters[0].left, ""
            content += f"{font} {written([first.size])} Tf {written((first.stretch, 0, 0, -1, x, first.base))} Tm "
            for each in characters:
                back = 1000 * (x - each.left) / (each.size * each.stretch)
                shown += f"{back:.2f} <{self._fonts.code(each.char, each.glyph)[1]:02x}> "
                x = each.left + each.width
            content += f"[{shown}] TJ "
        return content + "ET Q\n"

    def _image(self, node: Node, pen: Pen) -> str:
        reference, width, height = paints.embed_image(node.style.get("href", ""), self._file)
        own = Box(0, 0, width, height)
        box = frame({"width": str(width), "height": str(height)} | node.style, node.port)
        placed = values.fitted(own, box, node.style.get("preserveAspectRatio", ""))
        matrix = Matrix(width, 0, 0, -height, 0, height).then(placed).then(pen.matrix)
        start = f"{self._alpha(pen.opacity, 1)} {_clipped(moved(rectangle(box), pen.matrix))}"
        return f"q {start} {written(matrix)} cm {self._file.name('XObject', reference)} Do Q\n"

    def _alpha(self, fill: float, stroke: float) -> str:
        return "" if fill == stroke == 1 else self._state(f"/ca {fill:.3f} /CA {stroke:.3f}")

    def _state(self, keys: str) -> str:
        return f"{self._file.name('ExtGState', f'<< {keys} >>')} gs "


def _clipped(outline: Outline, rule: str = "") -> str:
    return f"{operators(outline) or '0 0 0 0 re '}W{'*' * (rule == 'evenodd')} n "


def _region(style: Style, units: str, node: Node) -> Box:
    if style.get(units) == USER_UNITS:
        return frame(style, node.port)
    return onto(node.box).place(frame(style, Box(0, 0, 1, 1)))


def _take_context(marker: Node, line: Style) -> None:
    """A marker may ask for the colours of the line that it is on."""
    for part in ("fill", "stroke"):
        if (value := marker.style.get(part, "")).startswith("context-"):
            marker.style[part] = line.get(value.removeprefix("context-"), "none")
    for child in marker.children:
        _take_context(child, line)
