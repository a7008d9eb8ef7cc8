"""An SVG's elements, whether it was saved as a file or cut from a web page with its namespaces left behind."""

import codecs
import re
from html.entities import name2codepoint
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from plotlift.errors import InputError, LimitError
from plotlift.limits import MAX_NESTING, MAX_PAGE_OBJECTS

ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
NAMESPACES = "http://www.w3.org/2000/svg", "http://www.w3.org/1999/xhtml"
TOO_DEEP = f"the drawing is nested more than {MAX_NESTING} deep, the limit"
TOO_MANY = f"the drawing holds more than {MAX_PAGE_OBJECTS:,} objects, the limit"


def parse_svg(data: bytes) -> Element:
    """Tags have no namespace, and every link is `href`. A linked style sheet becomes a `link` element."""
    builder, parser = TreeBuilder(), expat.ParserCreate()
    prefixes: set[str] = set()
    instructions: list[str] = []
    depth = count = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth, count
        depth, count = depth + 1, count + 1
        if depth > MAX_NESTING or count > MAX_PAGE_OBJECTS:
            raise LimitError(TOO_DEEP if depth > MAX_NESTING else TOO_MANY)
        for name, value in list(attributes.items()):
            if name.endswith(":href"):
                attributes.setdefault("href", value)
            elif name.startswith("xmlns:") and value in NAMESPACES:
                prefixes.add(name.removeprefix("xmlns:"))
        prefix, _, local = tag.rpartition(":")
        builder.start(local if prefix in prefixes else tag, attributes)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag)

    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = start, end, builder.data
    parser.ProcessingInstructionHandler = lambda target, _: instructions.append(target)
    parser.ExternalEntityRefHandler = lambda *_: 0  # an error, where the text would come from another file
    try:
        parser.Parse(re.sub(r"&(\w+);", _html_entity, _text(data).lstrip()), True)
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise InputError(f"the SVG is damaged: {error}") from error
    root = builder.close()
    if root.tag != "svg":
        raise InputError("the file is XML or HTML, but no SVG")
    if "xml-stylesheet" in instructions:
        root.append(Element("link"))
    return root


def _text(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16")
    stated = ENCODING.match(data)
    name = stated[1].decode() if stated else "utf-8-sig"
    return data.decode("utf-8" if name.lower() == "utf-16" else name)  # .NET states that of any string


def _html_entity(match: re.Match[str]) -> str:
    is_html = match[1] in name2codepoint and match[1] not in ("lt", "gt", "amp", "quot")
    return f"&#{name2codepoint[match[1]]};" if is_html else match[0]
