"""An SVG's elements as a tree of what is drawn, with styles, transforms and links resolved."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from plotlift.errors import LimitError
from plotlift.limits import MAX_NESTING, MAX_PAGE_OBJECTS, MAX_PATH_SEGMENTS
from plotlift.model.geometry import Box
from plotlift.stages.load.matrix import Matrix
from plotlift.stages.load.svg import shapes, values
from plotlift.stages.load.svg.document import TOO_DEEP, TOO_MANY
from plotlift.stages.load.svg.shapes import SHAPES, Outline, frame
from plotlift.stages.load.svg.styles import Cascade, Style
from plotlift.stages.load.svg.text import BASELINES, Character, set_html, set_text
from plotlift.stages.load.svg.values import IDENTITY, fitted, view_box

DRAWN = {*SHAPES, "g", "a", "switch", "svg", "use", "text", "foreignObject", "image"}
ANIMATIONS = {"animate", "animateTransform", "animateMotion", "set"}
DRAWING_SCRIPT = re.compile(r"setAttribute|createElement|appendChild|innerHTML|\.style\b|\.attr\(|\.remove\(")
UNDRAWN_PROPERTIES = "animation", "animation-name", "offset-path", "perspective", "zoom", "all", "mask-image"
NEUTRAL = re.compile(r"(.* )?(none|normal|1|100%)( .*)?")
UNREADABLE = ValueError, ArithmeticError, IndexError  # what an odd value raises


@dataclass(slots=True)
class Node:
    tag: str
    style: Style
    port: Box  # the viewport that its percentages are of
    matrix: Matrix = IDENTITY  # to its parent's space
    outline: Outline = ()
    characters: tuple[Character, ...] = ()
    children: tuple["Node", ...] = ()
    window: Box | None = None  # that its children are cut to

    @property
    def box(self) -> Box:
        """In its own space."""
        boxes = [child.matrix.place(child.box) for child in self.children]
        boxes += [Box(c.left, c.base - c.size, c.left + c.width, c.base + c.size / 4) for c in self.characters]
        return reduce(Box.union, boxes) if boxes else shapes.bounds(self.outline)


class Scene:
    def __init__(self, root: Element) -> None:
        self.undrawn: set[str] = set()
        self._cascade = Cascade(root, self.undrawn)
        self._ids = {each.get("id"): each for each in reversed(list(root.iter()))}
        self._parents = {child: parent for parent in root.iter() for child in parent}
        self._styles: dict[Element, Style] = {}
        self._objects = self._segments = 0
        for each in root.iter():
            if each.tag in ANIMATIONS and not re.search(r"click|mouse|indefinite", each.get("begin", "")):
                self.undrawn.add("animation")
            elif each.tag == "link" or each.tag == "script" and DRAWING_SCRIPT.search(each.text or ""):
                self.undrawn.add("a script" if each.tag == "script" else "a style sheet in another file")

    def linked(self, link: str) -> Element | None:
        """What `#id` or `url(#id)` names."""
        match = re.match(r"""(?:url\(\s*["']?)?([^#]*)#([^"')]+)""", link)
        if match and match[1] and not link.startswith("url("):  # in url(), scripts often put the page's own address
            self.undrawn.add("a link to another file")
            return None
        return self._ids.get(unquote(match[2].strip())) if match else None

    def style_of(self, element: Element) -> Style:
        """Where it stands in the file."""
        if element not in self._styles:
            parent = self._parents.get(element)
            self._styles[element] = self._cascade.style(element, {} if parent is None else self.style_of(parent))
        return self._styles[element]

    def children(self, element: Element, style: Style, port: Box, depth: int = 0) -> tuple[Node, ...]:
        drawn = [child for child in element if child.tag in DRAWN]
        if element.tag == "switch":  # its plain text is there for viewers with no HTML
            known = [child for child in drawn if "en" in child.get("systemLanguage", "en")]
            drawn = sorted(known, key=lambda child: child.tag == "foreignObject")[:1]
        return tuple(node for child in drawn for node in self._nodes(child, style, port, depth + 1))

    def _nodes(
        self, element: Element, parent: Style, port: Box, depth: int, size: Style | None = None
    ) -> Iterator[Node]:
        """The element's node, unless it is not drawn."""
        self._objects += 1
        if depth > MAX_NESTING or self._objects > 2 * MAX_PAGE_OBJECTS:  # a marker may be a link and its shape
            raise LimitError(TOO_DEEP if depth > MAX_NESTING else TOO_MANY)
        try:
            style = self._cascade.style(element, parent) | (size or {})
            if style.get("display") != "none":
                node = self._content(element, Node(element.tag, style, port), depth)
                node.matrix = node.matrix.then(self.transform(node))
                yield node
        except UNREADABLE as error:
            self.undrawn.add(str(error)[:60] if type(error) is ValueError else f"a value of a {element.tag}")

    def _content(self, element: Element, node: Node, depth: int) -> Node:
        tag, style, port = node.tag, node.style, node.port
        if tag in SHAPES:
            node.outline = shapes.outline(tag, style, port)
            self._segments += len(node.outline)
            if self._segments > MAX_PATH_SEGMENTS:
                raise LimitError(f"the drawing has more than {MAX_PATH_SEGMENTS:,} path segments, the limit")
        elif tag == "text":
            node.characters = tuple(set_text(element, style, self._cascade, port))
            if node.characters and re.match("tb|vertical", style.get("writing-mode", "")):
                first = node.characters[0]
                turn = values.about(Matrix.rotation(90), first.x or 0, first.y or 0)
                node.matrix = Matrix.shift(0, BASELINES["central"] * first.size).then(turn)
        elif tag == "foreignObject":
            node.characters = tuple(set_html(element, style, self._cascade, frame(style, port), self.undrawn))
        elif tag == "image":
            node.outline = shapes.rectangle(frame(style, port))
        elif tag == "use":
            if (target := self.linked(style.get("href", ""))) is not None and target.tag in {*DRAWN, "symbol"}:
                names = ["width", "height"] if target.tag in ("svg", "symbol") else []
                size = {name: style[name] for name in names if name in style}
                node.children = tuple(self._nodes(target, style, port, depth + 1, size))
                node.matrix = Matrix.shift(shapes.measure(style, "x", port), shapes.measure(style, "y", port))
        elif tag in ("svg", "symbol"):
            node.children = (self.viewport(element, style, frame(style, port, "100%"), depth),)
            node.window = None if style.get("overflow") in ("visible", "auto") else frame(style, port, "100%")
        else:
            node.children = self.children(element, style, port, depth)
        return node

    def viewport(self, element: Element, style: Style, box: Box, depth: int = 0) -> Node:
        """The element's children, with its `viewBox` fitted to the box."""
        view = view_box(style.get("viewBox", ""))
        matrix = fitted(view, box, style.get("preserveAspectRatio", "")) if view else Matrix.shift(box.left, box.top)
        port = Box(0, 0, (view or box).width, (view or box).height)
        children = self.children(element, style, port, depth)
        return Node("g", {"font-size": style["font-size"]}, port, matrix, children=children)

    def transform(self, node: Node) -> Matrix:
        style, em = node.style, float(node.style["font-size"])
        self.undrawn.update(name for name in UNDRAWN_PROPERTIES if not NEUTRAL.fullmatch(style.get(name, "none")))
        single = [name for name in ("translate", "rotate", "scale") if style.get(name, "none") != "none"]
        text = "".join(f"{name}({style[name]})" for name in single) + style.get("transform", "")
        if not text:
            return IDENTITY
        box = node.port if style.get("transform-box", "view-box") == "view-box" else node.box
        centre = values.origin(style.get("transform-origin", "0 0"), box, em)
        return values.about(values.transform(text, box, em), *centre)
