"""Greek letters that stand alone, which a recogniser takes for the Latin ones or the digits that they resemble."""

import re
from dataclasses import replace

from plotlift.model.text import Word

GREEK = re.compile("[α-ωΔΩ]")
RARE_ALONE = "0123456789aYE€"  # less likely the name of a quantity than a Greek letter that is its runner-up
SMALL_CAPITALS = {"T": "τ", "K": "κ"}
X_HEIGHT = 0.85  # text heights; a capital is taller


def with_greek_name(word: Word) -> Word:
    """The symbol before an equals sign, or alone, as the Greek letter that it may be."""
    if not re.match(rf"[{RARE_ALONE}] ?(=|$)", word.text):
        return word
    greek = next((other for other in word.alternatives if GREEK.match(other) and other[1:] == word.text[1:]), None)
    if greek is None:
        return word
    parts = tuple(replace(part, text=greek[0] + part.text[1:]) for part in word.parts[:1]) + word.parts[1:]
    return replace(word, text=greek, parts=parts)


def as_symbol(word: Word, text_height: float) -> Word:
    """A word that is known to name a quantity, as an axis label does."""
    if word.text in SMALL_CAPITALS and word.height < X_HEIGHT * text_height:
        return replace(word, text=SMALL_CAPITALS[word.text])
    return with_greek_name(word)
