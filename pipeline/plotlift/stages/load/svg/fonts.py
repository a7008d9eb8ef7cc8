"""Any text in PDF's standard fonts, which PDFium has built in: no font need be installed.

A character that they lack is drawn as a stand-in, and still read as itself.
"""

import re
import unicodedata
from collections import defaultdict
from ctypes import c_float
from functools import cache
from itertools import count

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from plotlift.stages.load.svg.pdf_file import PdfFile
from plotlift.stages.load.svg.styles import Style
from plotlift.stages.load.vector.rendering import PDFIUM

FAMILIES = {
    "Courier": re.compile("mono|courier|consolas"),
    "Times": re.compile(r"(?<!sans-)(?<!sans )serif|times|georgia|cambria|garamond|stix|roman"),
}
WIDE_FONTS, WIDE = re.compile("dejavu sans|verdana|vera sans"), 1.13  # their widths, against Helvetica's
GREEK = "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", "αβχδεφγηιϕκλμνοπθρστυϖωξψζ"  # where the Symbol font has A to Z, and a to z
SYMBOLS = {char: first + i for first, chars in zip((65, 97), GREEK, strict=True) for i, char in enumerate(chars)}
SYMBOLS |= dict(zip("∼′≤∞←↑→↓≥∝∂≠≡≈∇√⋅∑∫∗∈", bytes.fromhex("7ea2a3a5acadaeafb3b5b6b9babbd1d6d7e5f22ace"), strict=True))
IN_SYMBOL = {start + code: char for char, code in SYMBOLS.items() for start in (0, 0xF000) if start or code < 128}
DINGBATS = dict(zip("●○■□▲△▼▽◆◇★☆", b"lmnossttuuHI", strict=True))
ADOBE_SIGNS = str.maketrans("ΔΩμ", "\N{INCREMENT}\N{OHM SIGN}\N{MICRO SIGN}")  # as the Symbol font knows them
LOOK_ALIKES = str.maketrans("−‐‑‒", "–--–")

Glyph = tuple[str, str]  # a standard font, and the character that is drawn in it


def font_of(style: Style) -> tuple[str, float]:
    """The nearest standard font, and how much to widen it."""
    families = style.get("font-family", "").lower()
    first, last = families.split(",")[0], families.split(",")[-1]
    family = next((name for name, like in FAMILIES.items() if like.search(first) or like.search(last)), "Helvetica")
    bold = "Bold" if re.match("bold|[6-9]00", style.get("font-weight", "")) else ""
    slant = ("Italic" if family == "Times" else "Oblique") if style.get("font-style", "normal") != "normal" else ""
    variant = bold + slant or ("Roman" if family == "Times" else "")
    return f"{family}-{variant}".rstrip("-"), WIDE if family == "Helvetica" and WIDE_FONTS.search(first) else 1.0


def as_shown(text: str, style: Style) -> str:
    """The Symbol font has Greek and signs at the codes of other characters, and again in the private use area."""
    return text.translate(IN_SYMBOL) if re.match(r"\W?symbol\b", style.get("font-family", "").lower()) else text


@cache
def glyph_of(char: str, font: str) -> Glyph:
    plain = unicodedata.normalize("NFKD", char)[0]
    for each in (char, plain):
        if each.translate(LOOK_ALIKES).encode("cp1252", "ignore"):
            return font, each.translate(LOOK_ALIKES)
        if each in SYMBOLS or each in DINGBATS:
            return "Symbol" if each in SYMBOLS else "ZapfDingbats", each
    return font, "‰" if unicodedata.east_asian_width(char) in "WF" else "¤"


@cache
def width_of(glyph: Glyph) -> float:
    """In font sizes."""
    width = c_float()
    with PDFIUM, pdfium.PdfDocument.new() as document:
        font = raw.FPDFText_LoadStandardFont(document, glyph[0].encode())
        raw.FPDFFont_GetGlyphWidth(font, ord(glyph[1].translate(ADOBE_SIGNS if glyph[0] == "Symbol" else {})), 1, width)
        raw.FPDFFont_Close(font)
    return width.value or width_of(("Helvetica", "O"))


class Fonts:
    """The fonts of one file, each with the characters that were set in it."""

    def __init__(self) -> None:
        self._fonts: dict[tuple[str, int], dict[int, tuple[str, str]]] = defaultdict(dict)
        self._codes: dict[tuple[str, Glyph], tuple[str, int]] = {}

    def code(self, char: str, glyph: Glyph) -> tuple[str, int]:
        """The name of a font resource, and the character's code in it."""
        if (char, glyph) not in self._codes:
            font, drawn = glyph
            fixed = {"Symbol": SYMBOLS, "ZapfDingbats": DINGBATS}.get(font, {}).get(drawn)
            choices = [fixed] if fixed else [ord(char)] if char.isascii() else range(128, 256)
            copy, code = next((n, c) for n in count() for c in choices if c not in self._fonts[font, n])
            self._fonts[font, copy][code] = char, drawn
            self._codes[char, glyph] = f"/{font}{copy}", code
        return self._codes[char, glyph]

    def write(self, file: PdfFile) -> None:
        for (font, copy), chars in self._fonts.items():
            pairs = " ".join(f"<{code:02x}> <{char.encode('utf-16-be').hex()}>" for code, (char, _) in chars.items())
            names = f"1 begincodespacerange <00> <ff> endcodespacerange {len(chars)} beginbfchar {pairs} endbfchar"
            keys = f"/Type /Font /Subtype /Type1 /BaseFont /{font} /ToUnicode {file.add('', names.encode())}"
            if font not in ("Symbol", "ZapfDingbats"):
                own = " ".join(f"{code} /uni{ord(drawn):04X}" for code, (_, drawn) in chars.items() if code > 127)
                keys += f" /Encoding << /BaseEncoding /WinAnsiEncoding /Differences [{own}] >>"
            file.name("Font", file.add(keys), f"/{font}{copy}")
