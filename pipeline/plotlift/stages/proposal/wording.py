"""Whether stated text is printed in the picture."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from unicodedata import normalize

from plotlift.model.text import Word

ALIKE = 0.6  # share of the letters; OCR garbles Greek and subscripts, where a vision model does not
SURE = 0.95  # the recogniser's confidence


def likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, _plain(one), _plain(other)).ratio()


def pieces_of(words: Iterable[Word]) -> Iterator[Word]:
    """Each run of text, and the parts between its spaces."""
    for word in words:
        yield from (word, *word.parts)


def is_printed(text: str, words: Iterable[Word]) -> bool:
    return any(likeness(text, each) >= ALIKE for word in words for each in (word.text, *word.alternatives))


def is_name_printed(name: str, words: Iterable[Word]) -> bool:
    """It may join the entries of two legends. A word that surely has other digits does not count."""
    pieces = list(pieces_of(words))

    def is_there(text: str) -> bool:
        return is_printed(text, (w for w in pieces if w.confidence < SURE or not has_other_digits(text, w)))

    return not name or is_there(name) or all(map(is_there, name.split(", ")))


def caption(stated: str, ours: str, words: Sequence[Word]) -> str:
    """A stated title or label if most of it was recognised, perhaps on several lines; else ours."""
    plain = _plain(stated)
    lines = sum(len(line) for line in {_plain(word.text) for word in words} if len(line) > 2 and line in plain)
    is_there = likeness(stated, ours) >= ALIKE or lines > ALIKE * len(plain) or is_printed(stated, words)
    return stated.strip() if is_there else ours


def has_other_digits(text: str, word: Word) -> bool:
    """Whether the two differ in a digit alone, and the recogniser never thought of the stated one."""
    stated, readings = _plain(text), [_plain(each) for each in (word.text, *word.alternatives)]
    return stated not in readings and re.sub(r"\d", "0", stated) == re.sub(r"\d", "0", readings[0])


def _plain(text: str) -> str:
    return re.sub(r"[\s^_{}$]", "", normalize("NFKC", text).lower()).replace("−", "-")
