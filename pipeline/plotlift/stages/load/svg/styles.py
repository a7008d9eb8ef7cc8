"""The CSS cascade: the properties that an element has from attributes, style sheets and its parent."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2

from plotlift.stages.load.svg.values import FONT_SIZE, length, parts

Style = dict[str, str]  # an element's other attributes are in it too; `font-size` is in pixels
Declaration = tuple[str, str, bool]  # name, value, and whether it is !important

INHERITED = re.compile(
    r"--|fill|stroke|font|marker-|(color|visibility|clip-rule|text-(anchor|align|transform)|(letter|word)-spacing"
    r"|dominant-baseline|writing-mode|direction|white-space|line-height|xml:space)$"
)
ATTRIBUTES_ONLY = {"x1", "x2", "y1", "y2", "points", "dx", "dy", "offset", "href"}  # CSS cannot set these
UNSET = re.compile(r"(undefined|null|revert|revert-layer|unset)?$|.*\bNaN\b")  # scripts write these by accident
VARIABLE = re.compile(r"var\(\s*(--[^\s,()]+)\s*(?:,((?:[^()]|\((?:[^()]|\([^()]*\))*\))*))?\)")
MAX_SUBSTITUTIONS, MAX_VALUE = 16, 100_000  # rounds and characters; variables may name each other without end
FONT = re.compile(r"(.*?)(?<!\S)([\d.]+(?:[a-z]+|%))(?:\s*/\s*\S+)?\s+(.+)")
SIZES = {"xx-small": "9", "x-small": "10", "small": "13", "medium": "16", "large": "18", "x-large": "24"}
SIZES |= {"xx-large": "32", "smaller": "83%", "larger": "120%"}
HARMLESS_RULES = re.compile("font-|charset|namespace|page|(-.*-)?keyframes|counter-style")
SCREEN = {"all", "screen", "only", "and", "color", "hover", "hover:hover", "pointer:fine"}
SCREEN |= {"prefers-color-scheme:light", "prefers-reduced-motion:no-preference", "forced-colors:none"}
WINDOW = {"width": 1280, "height": 800}  # pixels of the browser that shows the file


class Cascade:
    def __init__(self, root: Element, undrawn: set[str]) -> None:
        self._undrawn, self._matcher, self._layers = undrawn, cssselect2.Matcher(), dict[str, int]()
        self._matched: dict[Element, list[Declaration]] = {}
        self._declared: dict[Element, Style] = {}
        self._has_rules = False
        for sheet in root.iter("style"):
            if _applies(sheet.get("media", "")):
                self._add(tinycss2.parse_stylesheet("".join(sheet.itertext()), skip_comments=True), "", "")
        for each in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree() if self._has_rules else ():
            found = [payload for _, _, pseudo, payload in self._matcher.match(each) if not pseudo]
            found.sort(key=lambda payload: self._layers.get(payload[0], len(self._layers)))
            self._matched[each.etree_element] = [declaration for _, own in found for declaration in own]

    def style(self, element: Element, parent: Style) -> Style:
        style = {name: value for name, value in parent.items() if _is_inherited(name)}
        own = self._declared.get(element) or self._declared.setdefault(element, self._declare(element))
        style.update((name, value) for name, value in own.items() if name.startswith("--"))
        for name, value in own.items():
            if "var(" in value:
                value = _substituted(value, style)
            if value == "inherit":
                value = parent.get(name, "")
            if value == "initial":
                style.pop(name, None)
            elif name == "font":
                style.update(_font(value))
            elif not UNSET.match(value[:200]) and not (name == "color" and value.lower() == "currentcolor"):
                style[name] = value
        outer = float(parent.get("font-size", FONT_SIZE))
        size = style.get("font-size", "100%")
        style["font-size"] = str(length(SIZES.get(size, size), outer, outer))
        return style

    def _declare(self, element: Element) -> Style:
        own = {name: value.strip() for name, value in element.attrib.items() if name not in ("font", "rotate")}
        declarations = [*self._matched.get(element, ()), *_inline(own.pop("style", ""))]
        for name, value, _ in sorted(declarations, key=lambda each: each[2]):
            is_position = element.tag in ("text", "tspan") and name in ("x", "y")
            needs_units = name == "transform" and re.search(
                r"(translate|rotate)\w*\(\s*-?[\d.]*[1-9][\d.]*[\s,)]", value
            )
            if name not in ATTRIBUTES_ONLY and not is_position and not needs_units:
                for each in ("marker-start", "marker-mid", "marker-end") if name == "marker" else (name,):
                    own.pop(each, None)  # the order counts where a shorthand follows
                    own[each] = value
        return own

    def _add(self, rules: list[Any], layer: str, outer: str) -> None:
        """`outer` is the selector of the rule that these are nested in."""
        if outer and (declarations := list(_declarations(rules))):
            try:
                for selector in cssselect2.compile_selector_list(outer):
                    self._matcher.add_selector(selector, (layer, declarations))
                    self._has_rules = True
            except cssselect2.SelectorError:
                if ":-" not in outer:  # a browser drops another's private selectors too
                    self._undrawn.add(f"the selector {outer[:40]}")
        for rule in rules:
            if rule.type not in ("qualified-rule", "at-rule"):
                continue
            prelude = tinycss2.serialize(rule.prelude).strip()
            inner = tinycss2.parse_blocks_contents(rule.content or [], skip_comments=True)
            if rule.type == "qualified-rule":
                nested = prelude if "&" in prelude else ",".join(f"& {each}" for each in prelude.split(","))
                self._add(inner, layer, nested.replace("&", f":is({outer})") if outer else prelude)
            elif rule.lower_at_keyword == "layer":
                names = [f"{layer}.{name}" for name in parts(prelude) or [str(len(self._layers))]]
                for name in names:
                    self._layers.setdefault(name, len(self._layers))
                self._add(inner, names[0], outer)
            elif rule.lower_at_keyword in ("media", "supports"):
                if _applies(prelude) if rule.lower_at_keyword == "media" else not prelude.startswith("not"):
                    self._add(inner, layer, outer)
            elif not HARMLESS_RULES.match(rule.lower_at_keyword) and "font" not in prelude:
                self._undrawn.add(f"@{rule.lower_at_keyword}")


@lru_cache(1024)
def _is_inherited(name: str) -> bool:
    return bool(INHERITED.match(name))


@lru_cache(1024)
def _inline(text: str) -> list[Declaration]:
    return list(_declarations(tinycss2.parse_blocks_contents(text, skip_comments=True)))


def _declarations(items: list[Any]) -> Iterator[Declaration]:
    for each in items:
        if each.type == "declaration":
            value = tinycss2.serialize(each.value).strip()
            value = value.lower() if value.isalpha() and value != "NaN" else value
            yield each.name if each.name.startswith("--") else each.lower_name, value, each.important


def _substituted(value: str, style: Style) -> str:
    """Empty where a variable has no value."""
    for _ in range(MAX_SUBSTITUTIONS):
        if len(value) * value.count("var(") < MAX_VALUE:
            value = VARIABLE.sub(lambda match: style.get(match[1]) or match[2] or "\0", value)
    return "" if "\0" in value or "var(" in value else value.strip()


def _font(value: str) -> Style:
    if not (match := FONT.fullmatch(value)):
        return {}
    weight = re.search(r"bold|\d00", match[1])
    slant = "italic" if re.search("italic|oblique", match[1]) else "normal"
    return {
        "font-weight": weight[0] if weight else "normal",
        "font-style": slant,
        "font-size": match[2],
        "font-family": match[3],
    }


def _applies(media: str) -> bool:
    """To a desktop browser with light colours."""
    queries = [re.findall(r"\([^()]*\)|[\w-]+", query) for query in media.lower().split(",")]
    return any(all(_holds(term) for term in terms if term != "not") != ("not" in terms) for terms in queries)


def _holds(term: str) -> bool:
    term = re.sub(r"[\s()]", "", term)
    if match := re.fullmatch(r"(min-|max-)?(width|height)(:|[<>]=?)([\d.]+(?:px|r?em)?)", term):
        return (WINDOW[match[2]] >= length(match[4])) == (match[1] == "min-" or ">" in match[3])
    return term in SCREEN
