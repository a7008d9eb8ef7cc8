"""Text that a figure repeats, from panel to panel, settles what is too small to read in one place."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from plotlift.model.text import Word

MIN_VOTES = 3  # words that agree; two may differ on purpose
MIN_LETTERS = 4  # in a shorter word the case may carry the meaning, as in "mS" and "ms"
SAME_IN_CAPITALS = str.maketrans("COPSUVWXZ", "copsuvwxz")
BEFORE_POWER = re.compile(r"(?<=\d)[ .-]?(?=[^\W\d]\^)")  # where a formula has its multiplication dot


def agreed(words: Sequence[Word]) -> list[Word]:
    spellings = Counter(word.text for word in words)
    usual = {text.translate(SAME_IN_CAPITALS): text for text, _ in reversed(spellings.most_common())}
    forms = Counter(_form(word.text) for word in words)
    settled = []
    for word in words:
        text = usual[word.text.translate(SAME_IN_CAPITALS)]
        if sum(map(str.isalpha, text)) < MIN_LETTERS or spellings[text] < MIN_VOTES * spellings[word.text]:
            text = word.text
        if "^" in text:
            best = max(text, *_other_marks(word), key=lambda other: forms[_form(other)])
            text = best if forms[_form(best)] >= MIN_VOTES else text
        settled.append(word if text == word.text else _respelled(word, text))
    return settled


def _respelled(word: Word, text: str) -> Word:
    """Only the readings with other digits remain in doubt."""
    rivals = tuple(other for other in word.alternatives if re.sub(r"\D", "", other) != re.sub(r"\D", "", text))
    return replace(word, text=text, alternatives=rivals, parts=())


def _form(text: str) -> str:
    return re.sub(r"\d+(\.\d+)?", "#", text.replace(" ", ""))


def _other_marks(word: Word) -> Iterator[str]:
    """A formula without a grid line that was read in it, or with a dot that was lost. No digit changes."""
    yield re.sub(r"(?<=[\d.])[ |]+(?=\d)", "", word.text)
    gap = BEFORE_POWER.search(word.text)
    if gap and (gap[0] != "-" or any("·" in other for other in word.alternatives)):
        yield BEFORE_POWER.sub("·", word.text, count=1)
