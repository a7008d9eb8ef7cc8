"""Whether stated text is printed in the picture."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from unicodedata import normalize

from plotlift.model.text import Word

ALIKE = 0.6  # share of the letters; OCR garbles Greek and subscripts, where a vision model does not


def likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, _plain(one), _plain(other)).ratio()


def pieces_of(words: Iterable[Word]) -> Iterator[Word]:
    """Each run of text, and the parts between its spaces."""
    for word in words:
        yield from (word, *word.parts)


def is_printed(text: str, words: Iterable[Word]) -> bool:
    return any(likeness(text, each) >= ALIKE for word in words for each in (word.text, *word.alternatives))


def has_other_digits(text: str, word: Word) -> bool:
    """Whether the two differ in a digit alone, and the recogniser never thought of the stated one."""
    stated, readings = _plain(text), [_plain(each) for each in (word.text, *word.alternatives)]
    return stated not in readings and re.sub(r"\d", "0", stated) == re.sub(r"\d", "0", readings[0])


def _plain(text: str) -> str:
    return re.sub(r"[\s^_{}$]", "", normalize("NFKC", text).lower()).replace("−", "-")
