"""Where each character of a `text` element stands, and of the plain HTML in a `foreignObject`."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from xml.etree.ElementTree import Element

from plotlift.model.geometry import Box
from plotlift.stages.load.svg.fonts import Glyph, as_shown, font_of, glyph_of, width_of
from plotlift.stages.load.svg.styles import Cascade, Style
from plotlift.stages.load.svg.values import length, numbers, parts

# Lengths are in font sizes, and go down the page.
BASELINES = {"middle": 0.26, "central": 0.35, "mathematical": 0.45, "hanging": 0.72, "ideographic": -0.21}
BASELINES |= {"text-before-edge": 0.9, "before-edge": 0.9, "text-after-edge": -0.21, "after-edge": -0.21}
SHIFTS = {"super": "0.4em", "sub": "-0.25em", "baseline": "0"}
LINE_HEIGHT = 1.15
MAX_STRETCH = 0.3  # that a sign gains to reach the next character, where the file's own font was wider
SHARES = {"middle": 0.5, "center": 0.5, "end": 1.0, "right": 1.0, "flex-end": 1.0}
CASES = {"uppercase": str.upper, "lowercase": str.lower, "capitalize": str.title}
HTML_STYLES = {"b": {"font-weight": "bold"}, "strong": {"font-weight": "bold"}, "i": {"font-style": "italic"}}
HTML_BLOCKS = {"body", "div", "p", "br"}
HTML_INLINE = {"span", "a", "b", "strong", "i", "em", "font", "small", "label", "sup", "sub", "style"}
HTML_LAYOUT = re.compile("(margin|padding).*|left|top|transform|rotate|translate|float")


@dataclass(slots=True)
class Character:
    char: str
    style: Style
    rise: float = 0.0
    x: float | None = None  # these four: as the file gives them
    y: float | None = None
    dx: float | None = None
    dy: float | None = None
    left: float = 0.0
    base: float = 0.0
    stretch: float = 1.0

    @property
    def size(self) -> float:
        return float(self.style["font-size"])

    @property
    def glyph(self) -> Glyph:
        return glyph_of(self.char, font_of(self.style)[0])

    @property
    def width(self) -> float:
        return width_of(self.glyph) * self.size * self.stretch


def set_text(element: Element, style: Style, cascade: Cascade, port: Box) -> list[Character]:
    characters: list[Character] = []
    _gather(element, style, 0.0, cascade, port, characters)
    if characters and characters[-1].char == " ":
        characters.pop()
    if "textLength" in style and (natural := sum(each.width for each in characters)):
        for each in characters:
            each.stretch *= length(style["textLength"], port.width) / natural
    _place(characters)
    return characters


def _gather(element: Element, style: Style, rise: float, cascade: Cascade, port: Box, found: list[Character]) -> None:
    first, em = len(found), float(style["font-size"])
    if element.tag == "textPath" or any(numbers(element.get("rotate", ""))):
        raise ValueError("text along a path")
    shift = style.get("baseline-shift", "0")
    rise += length(SHIFTS.get(shift, shift), em, em)
    if "alignment-baseline" in style and style["alignment-baseline"] in BASELINES:
        style["dominant-baseline"] = style["alignment-baseline"]
    _append(found, element.text, style, rise)
    for child in element:
        if child.tag in ("tspan", "a", "textPath") and (own := cascade.style(child, style)).get("display") != "none":
            _gather(child, own, rise, cascade, port, found)
        _append(found, child.tail, style, rise)
    for name in ("x", "y", "dx", "dy"):
        for each, value in zip(found[first:], parts(style.get(name, "")), strict=False):
            if getattr(each, name) is None:
                setattr(each, name, length(value, port.width if "x" in name else port.height, em))


def _append(found: list[Character], text: str | None, style: Style, rise: float) -> None:
    keeps_spaces = style.get("xml:space") == "preserve" or style.get("white-space") in ("pre", "pre-wrap")
    for char in as_shown(CASES.get(style.get("text-transform", ""), str)(text or ""), style):
        if unicodedata.category(char) == "Co":
            raise ValueError("a font with characters of its own")
        char = " " if char in "\t\n\r" else char
        if char != " " or keeps_spaces or (found and found[-1].char != " "):
            is_blank = unicodedata.category(char) in ("Cf", "Cc", "Mn")  # it takes a place in the lists, but no room
            found.append(Character(" " if is_blank else char, style, rise, stretch=font_of(style)[1] * (not is_blank)))


def _place(characters: list[Character]) -> None:
    x = y = 0.0
    chunks: list[list[Character]] = []
    for each in characters:
        if not chunks or each.x is not None:
            chunks.append([])
        x, y = (x if each.x is None else each.x) + (each.dx or 0), (y if each.y is None else each.y) + (each.dy or 0)
        drop = BASELINES.get(each.style.get("dominant-baseline", ""), 0) * each.size
        each.left, each.base = x, y + drop - each.rise
        x += each.width + length(each.style.get("letter-spacing", "0").replace("normal", "0"), em=each.size)
        chunks[-1].append(each)
    for chunk in chunks:
        share = SHARES.get(chunk[0].style.get("text-anchor", ""), 0)
        share = 1 - share if chunk[0].style.get("direction") == "rtl" else share
        back = share * (chunk[-1].left + chunk[-1].width - chunk[0].left)
        for each in chunk:
            each.left -= back
    for each, after in pairwise(characters):
        gap = after.left - each.left - each.width
        if after.x is not None and after.base == each.base and each.width and abs(gap) < MAX_STRETCH * each.size:
            each.stretch *= max(1 + gap / each.width, 1 / 2)


def set_html(element: Element, style: Style, cascade: Cascade, box: Box, undrawn: set[str]) -> list[Character]:
    """Lines of text in a box, aligned as a block or a flex box aligns them. Other layout is only noted."""
    lines: list[list[Character]] = [[]]
    across, down = None, 0.0

    def gather(node: Element, own: Style, rise: float) -> None:
        nonlocal across, down
        own |= {"fill": "currentcolor", "fill-opacity": "1", "stroke": "none", "text-anchor": "start"}
        if "flex" in own.get("display", "") or "grid" in own.get("display", ""):
            across = SHARES.get(own.get("justify-content", own.get("place-items", "")).removeprefix("unsafe "))
            down = SHARES.get(own.get("align-items", own.get("place-items", "")).removeprefix("unsafe "), 0)
        if any(HTML_LAYOUT.fullmatch(name) and re.search("[1-9]", own[name]) for name in own if node is not element):
            undrawn.add("HTML layout")
        _append(lines[-1], node.text, own, rise)
        for child in node:
            inner = HTML_STYLES.get(child.tag, {}) | cascade.style(child, own)
            if child.tag not in HTML_BLOCKS | HTML_INLINE:
                undrawn.add(f"HTML's {child.tag}")
            elif child.tag != "style" and inner.get("display") != "none":
                script = {"sup": 0.4, "sub": -0.25}.get(child.tag, 0) * float(own["font-size"])
                inner["font-size"] = str(float(inner["font-size"]) * (0.8 if script else 1))
                lines.extend([[]] if child.tag in HTML_BLOCKS else [])
                gather(child, inner, rise + script)
                lines.extend([[]] if child.tag in HTML_BLOCKS else [])
            _append(lines[-1], child.tail, own, rise)

    gather(element, dict(style), 0.0)
    lines = [line[: -1 if line[-1].char == " " else None] for line in lines if line]
    heights = [_line_height(line[0]) for line in lines if line]
    top = box.top + down * (box.height - sum(heights))
    for line, height in zip(filter(None, lines), heights, strict=True):
        share = SHARES.get(line[0].style.get("text-align", ""), 0) if across is None else across
        line[0].x = box.left + share * (box.width - sum(each.width for each in line))
        line[0].y = top + height / 2 + BASELINES["central"] * line[0].size
        _place(line)
        top += height
    return [each for line in lines for each in line]


def _line_height(first: Character) -> float:
    given = first.style.get("line-height", "normal").replace("normal", str(LINE_HEIGHT))
    return length(given, first.size, first.size) * (first.size if given[-1].isdigit() else 1)


def strings(characters: list[Character]) -> Iterator[list[Character]]:
    """Those that share a style and a baseline."""
    shown = (each for each in characters if each.width)
    return (list(run) for _, run in groupby(shown, lambda each: (id(each.style), each.base, each.stretch)))
