"""TeX's fonts often give a glyph's place in the font where its Unicode should be: the glyphs at each place."""

import re
from functools import lru_cache

GREEK_CAPITALS = "ΓΔΘΛΞΠΣΥΦΨΩ"
LIGATURES = "ﬀﬁﬂﬃﬄ"
DELIMITERS = "()[]⌊⌋⌈⌉{}⟨⟩"
EXTENSION = re.compile("cmex|lmmathext|[tp]xex|stixsize", re.IGNORECASE)  # fonts of tall brackets and radicals
# For each family, runs of glyphs by the place of the first.
FAMILIES = {
    "cmmi|lmmathital": {0: GREEK_CAPITALS + "αβγδεζηθικλμνξπρστυφχψωεϑϖϱςφ", 58: ".,</>⋆∂", 96: "ℓ"},
    "cmb?sy|lmmathsym|[tp]xsy$": {
        0: "−·×*÷⋄±∓⊕⊖⊗⊘⊙◯∘•≍≡⊆⊇≤≥⪯⪰∼≈⊂⊃≪≫≺≻←→↑↓↔↗↘≃⇐⇒⇑⇓⇔↖↙∝′∞∈∋△▽/↦∀∃¬∅ℜℑ⊤⊥ℵ",
        91: "∪∩⊎∧∨⊢⊣⌊⌋⌈⌉{}⟨⟩|‖↕⇕\\≀√⨿∇∫⊔⊓⊑⊒§†‡¶",
    },
    "cmex|lmmathext|[tp]xex$": {
        0: f"{DELIMITERS}|‖/\\(){DELIMITERS}/\\{DELIMITERS}/\\",
        80: "∑∏∫",
        88: "∑∏∫",
        104: "[]⌊⌋⌈⌉{}√√√√√",
    },
    r"cm(r|b|bx|ss|ti)\d": {0: GREEK_CAPITALS + LIGATURES},
    r"sf[a-z]{2}\d{4}": {27: LIGATURES},
}
# The TrueType copies that matplotlib ships move the first 33 places, which are control codes, into Latin-1.
MOVED = dict(zip(map(chr, [*range(161, 171), *range(173, 196)]), range(33), strict=True)) | {"∙": 20}

# MATLAB has them in a font of their own, such as mwb_cmmi10 beside mwa_cmmi10, as the characters from "!" on.
MATLAB = re.compile("mw([ab])_")
SHIFTED = {chr(33 + place): place for place in range(33)}


@lru_cache(256)
def tex_glyphs(font: str) -> dict[str, str]:
    """What each character that the file gives stands for. Empty for other fonts."""
    if prefix := MATLAB.match(font):
        plain = tex_glyphs(font[prefix.end() :])
        shifted = {char: plain[chr(place)] for char, place in SHIFTED.items() if chr(place) in plain}
        return shifted if prefix[1] == "b" else plain
    runs = next((runs for name, runs in FAMILIES.items() if re.match(name, font, re.IGNORECASE)), {})
    glyphs = {chr(first + i): glyph for first, run in runs.items() for i, glyph in enumerate(run)}
    return glyphs | {char: glyphs[chr(place)] for char, place in MOVED.items() if chr(place) in glyphs}
