"""Names in one legend follow one pattern, which settles letters that look alike."""

import re
from collections.abc import Sequence

from plotlift.model.text import Word

LOOK_ALIKES = ({"1", "l", "I", "|"}, {"0", "O", "o"}, {"8", "B"}, {"5", "S"})
SAME_IN_CAPITALS = tuple("cosuvwz")


def settle_names(words: Sequence[Word]) -> list[str]:
    names = [word.text.strip() for word in words]
    return [_settled(name, names[:i] + names[i + 1 :]) for i, name in enumerate(names)]


def _settled(name: str, siblings: Sequence[str]) -> str:
    """Swap a look-alike where that gives the name the pattern of most of its siblings, capitals included."""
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

    best = max([name, *_swaps(name)], key=support)
    return best if support(best) > max(support(name), len(siblings) / 2) and best not in siblings else name


def _swaps(name: str) -> list[str]:
    return [
        name[:i] + other + name[i + 1 :]
        for i, letter in enumerate(name)
        for group in LOOK_ALIKES
        if letter in group
        for other in sorted(group - {letter})
    ]


def _pattern(name: str) -> str:
    return re.sub(r"\d+(\.\d+)?", "#", name.replace(" ", ""))
