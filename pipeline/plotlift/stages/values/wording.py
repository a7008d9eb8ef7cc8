"""What a figure's words say of its rows: units, group sizes and panel letters."""

import re
from collections.abc import Sequence
from functools import lru_cache
from string import ascii_lowercase

from plotlift.model.axes import Axis, Panel

MAX_TEXT = 300  # characters; no label is longer
PREFIXED = (
    "m|g|s|l|L|M|mol|Mol|Hz|V|A|W|Wh|Ah|J|N|Pa|Ω|ohm|S|F|T|C|K|eV|B|b|bit|bp|Da|U|IU|Gy|Sv|Bq|Ci|cal|Eq|Osm|bar|t|rad|"
    "sec|FLOP|FLOPs|FLOPS|bps|px|lm|lx"
)
WORDS = (
    "%|‰|°|°C|°F|℃|Å|\\$|€|£|¥|USD|EUR|h|hr|d|wk|mo|y|yr|min|ms|msec|second|minute|hour|day|week|month|year|degree|deg|"
    "percent|pp|ppm|ppb|ppt|mmHg|cmH_?2O|Torr|atm|psi|dB|dBm|rpm|bpm|cpm|fps|mph|ha|in|ft|lb|byte|pixel|cell|count|"
    "copies|CFU|cfu|PFU|pfu|RFU|RLU|MFI|OD|fold|token|a\\.u\\.?|AU|au|arb\\. units?|(?:wt|vol|mol|at)\\.? ?%"
)
# A unit starts with a known symbol, alone or as a divisor: "mg/kg per day", "beats/min", "% of control".
SYMBOL = rf"(?:[fpnµμumcdhkMGTP]?(?:{PREFIXED})|(?i:{WORDS})s?)(?![^\W\d_²³])"
UNIT = re.compile(rf"(?![A-Z] [a-z]{{4}}|in )(?:[×x]? ?10\^[-−+\d]+ ?/? ?|[\w^-]+ ?/ ?|/|per )?{SYMBOL}")
MAGNITUDES = ("B", "b", "bn", "k", "K", "m", "M", "G", "T")  # after a tick's number these may multiply it
BRACKETED = re.compile(r"(?<![^\W\d_])[(\[]((?:[^()\[\]]|\([^()]*\))+)[)\]]|[(\[]([^()\[\]]{2,}|%)[)\]]$")
TRAILING = re.compile(r"(?:, | / | in )(\S+)$")
TICK = re.compile(r"[-+−]?([$€£¥]?)[-+−]?\d[\d.,]*(?:[eE][-+−]?\d+)?\s*(\D.*)?")
SIZE = re.compile(
    r"(?<![\w^])[nN]\s*=\s*(\d{1,3}(?:,\d{3})+|\d{1,9})(?!\w|[.,]\d|,? (?:and |or |to )?\d|\s*[-–−/^×]\s*\d)"
)
EACH_GROUP = re.compile(r"[nN]\s*=\s*\d+[^.;()]{0,30}?(?:\b(?:per|each)\b|/\s?[a-z])")
SURE_LETTER = re.compile(r"\s*(?:[(\[]([A-Za-z])[)\]](?!-)[.:]?\s*|([A-Za-z])\)\s*|([A-Za-z])\s*$)")
LIKELY_LETTER = re.compile(r"\s*([A-Za-z])(?:\s*[.:,|]\s+|\s+)")


def unit_of(axis: Axis) -> str:
    if axis.unit or (axis.is_category and any(tick.value is None for tick in axis.ticks)):
        return axis.unit
    return _unit_in(axis.label[:MAX_TEXT].strip()) or _unit_of_ticks(axis)


def _unit_in(label: str) -> str:
    """Brackets also hold remarks, as in "Loss (validation)", so only what looks like a unit counts."""
    candidates = [inside or glued for inside, glued in BRACKETED.findall(label)][::-1] + TRAILING.findall(label)
    parts = (part.strip() for candidate in candidates for part in re.split(r"[,;] ", candidate))
    unit = next((part for part in parts if UNIT.match(part) and "=" not in part and part != "B"), "")
    return unit or ("%" if re.search(r"(?<![\d ]) ?%|^%|^Percent(age)?\b", label) else "")


def _unit_of_ticks(axis: Axis) -> str:
    """Zero often goes without its unit."""
    found = [TICK.fullmatch(tick.text[:MAX_TEXT]) for tick in axis.ticks if tick.agrees and tick.value]
    units = {(tick[1] or tick[2] or "") if tick else "" for tick in found}
    unit = units.pop() if len(units) == 1 else ""
    return unit if unit not in MAGNITUDES and UNIT.fullmatch(unit.split("/")[0].split("^")[0]) else ""


@lru_cache(maxsize=256)  # each row of a series repeats its words
def group_size(text: str) -> int | None:
    """From "n = 12". A range, a list or two different sizes say nothing of one group."""
    sizes = {int(size.replace(",", "")) for size in SIZE.findall(text)}
    return sizes.pop() or None if len(sizes) == 1 else None


def letters_and_titles(panels: Sequence[Panel]) -> list[tuple[str, str]]:
    """A bare letter counts only where the titles run A, B, C: "T cells" and "E. coli" keep theirs."""
    likely = [LIKELY_LETTER.match(panel.title) for panel in panels]
    letters = sorted(
        found[1].lower() for found, panel in zip(likely, panels, strict=True) if found and not panel.second
    )
    in_order = len(letters) > 1 and "".join(letters) == ascii_lowercase[: len(letters)]
    named: list[tuple[str, str]] = []
    for panel, bare in zip(panels, likely, strict=True):
        found = None if panel.label else SURE_LETTER.match(panel.title) or (bare if in_order else None)
        letter = "".join(found.groups("")) if found else panel.label
        inherited = named[-1][0] if panel.second and named else ""
        named.append((letter or inherited, panel.title[found.end() :] if found else panel.title))
    return named
