"""Names in one legend follow one pattern, which settles letters that look alike."""

import re
from collections.abc import Sequence

from plotlift.model.text import Word

LOOK_ALIKES = ({"1", "l", "I", "|"}, {"0", "O", "o"}, {"8", "B"}, {"5", "S"}, {",", "."}, {",", "2"}, {"×", "x"})
SAME_IN_CAPITALS = tuple("cosuvwz")
MENDS = (
    (r"(?<=\d) ?\^[0oO°] ?(?=[CF]\b)", "°"),  # a raised ring before a scale of temperature
    (r"(?<=\d)\.(?= ?[A-Za-z]\w? ?=)", ","),  # a full stop does not part two settings
    (r"\b[I1](?=r ?=)", "l"),  # the learning rate
)


def settle_names(words: Sequence[Word]) -> list[str]:
    names = [_mended(word.text.strip()) for word in words]
    return [
        _settled(name, word.alternatives, names[:i] + names[i + 1 :])
        for i, (name, word) in enumerate(zip(names, words, strict=True))
    ]


def _mended(name: str) -> str:
    for pattern, mended in MENDS:
        name = re.sub(pattern, mended, name)
    return name


def _settled(name: str, alternatives: Sequence[str], siblings: Sequence[str]) -> str:
    """Take a look-alike or another reading where that gives the name the pattern of most of its siblings."""
    if (
        name[:1] in SAME_IN_CAPITALS
        and name[1:3].islower()
        and len(siblings) > 1
        and all(s[:1].isupper() for s in siblings)
    ):
        name = name[:1].upper() + name[1:]
    patterns = [_pattern(sibling) for sibling in siblings]

    def support(text: str) -> int:
        return patterns.count(_pattern(text))

    best = max([name, *alternatives, *_swaps(name)], key=support)
    if support(best) > max(support(name), len(siblings) / 2) and best not in siblings:
        return best
    return _with_shared_words(name, siblings)


def _with_shared_words(name: str, siblings: Sequence[str]) -> str:
    """A word that no sibling has takes the spelling that several share, if only a look-alike parts the two."""
    words = [set(sibling.split()) for sibling in siblings]

    def support(word: str) -> int:
        return sum(word in each for each in words)

    def settled(word: str) -> str:
        best = max([word, *_swaps(word)], key=support)
        return best if not support(word) and support(best) > 1 and sum(map(str.isalpha, word)) > 2 else word

    changed = " ".join(settled(word) for word in name.split())
    return name if changed in siblings else changed


def _swaps(name: str) -> list[str]:
    return [
        name[:i] + other + name[i + 1 :]
        for i, letter in enumerate(name)
        for group in LOOK_ALIKES
        if letter in group
        for other in sorted(group - {letter})
    ]


def _pattern(name: str) -> str:
    return re.sub(r"\d+([.,]\d+)*", "#", name.replace(" ", ""))
