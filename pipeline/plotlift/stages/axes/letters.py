"""The letters by which a caption refers to the panels of a figure."""

import re
from collections.abc import Sequence
from math import hypot, inf

from plotlift.model.geometry import Box
from plotlift.model.text import Word

LETTER = re.compile(r"\( ?(?P<bracketed>[A-Za-z]) ?\)(?: (?P<rest>.*))?|(?P<bare>[A-Za-z])(?P<mark>[.)]?)")
LARGE = 1.2  # text heights; a capital so large is a panel's letter even if it is the only one
MAX_MISSED = 2  # letters of the alphabet in a row that may be unread

# In text heights.
REACH = 12.0  # from a plot area to its letter, past tick labels, an axis label and a title
INSIDE = 3.0  # by which a letter may stand within the corner
ELSEWHERE = 2.0  # added to the distance of a letter that is not at the top left


def find_letters(words: Sequence[Word], areas: Sequence[Box], height: float) -> list[Word | None]:
    """For each plot area, the word that starts with its letter. The areas of one lettered part share it."""
    letters = _in_sequence([word for word in words if not word.angle and LETTER.fullmatch(word.text)], height)
    pairs = sorted(
        (_remoteness(word, area, height), i, j) for i, area in enumerate(areas) for j, word in enumerate(letters)
    )
    own: dict[int, Word] = {}
    for remoteness, i, j in pairs:
        if remoteness < REACH and i not in own and letter_of(letters[j]) not in map(letter_of, own.values()):
            own[i] = letters[j]
    return [own.get(i) or _shared(area, letters, list(own.values()), height) for i, area in enumerate(areas)]


def letter_of(word: Word) -> str:
    found = LETTER.fullmatch(word.text)
    return (found["bracketed"] or found["bare"]).lower() if found else ""


def after_letter(word: Word) -> str:
    found = LETTER.fullmatch(word.text)
    return (found["rest"] or "") if found else word.text


def as_printed(word: Word, letters: Sequence[Word]) -> str:
    """In the case of the figure's other letters, as "C" and "c" look alike."""
    capitals = [each.text.strip("( ")[0].isupper() for each in (word, *letters) if letter_of(each) not in "ciko"]
    is_capital = 2 * sum(capitals) > len(capitals) if capitals else word.text.strip("( ")[0].isupper()
    return letter_of(word).upper() if is_capital else letter_of(word)


def _in_sequence(words: Sequence[Word], height: float) -> list[Word]:
    """A letter that is neither bracketed nor large needs another near it in the alphabet: "n" names an axis."""
    places = sorted({ord(letter_of(word)) - ord("a") for word in words})
    reached = -1
    for place in places:
        reached = place if place - reached <= MAX_MISSED + 1 else reached
    many = sum(place <= reached for place in places) > 1
    return [
        word
        for word in words
        if (many and ord(letter_of(word)) - ord("a") <= reached)
        or (letter_of(word) <= "f" and (")" in word.text or (word.text.isupper() and word.height > LARGE * height)))
    ]


def _remoteness(word: Word, area: Box, height: float) -> float:
    """In text heights. A bracketed letter may also stand centred above or below, or in the top right corner."""
    box = word.box
    right, down = (box.left - area.left) / height, (box.top - area.top) / height
    options = [hypot(right, down) if max(right, down) < INSIDE else inf]
    if "(" in word.text:
        off_centre = 2 * abs(box.centre[0] - area.centre[0])
        options += [
            ELSEWHERE + hypot(off_centre, area.top - box.top) / height,
            ELSEWHERE + hypot(off_centre, box.top - area.bottom) / height if box.top > area.bottom else inf,
            ELSEWHERE + hypot(box.right - area.right, box.top - area.top) / height
            if right < area.width / height
            else inf,
        ]
    return min(options) if not (area.contains(box.centre) and ")" not in word.text and word.height < height) else inf


def _shared(area: Box, letters: Sequence[Word], taken: Sequence[Word], height: float) -> Word | None:
    """The last letter above and to the left, unless the next in the alphabet was not read: that may be this area's."""
    before = [word for word in letters if max(word.box.left - area.left, word.box.top - area.top) < INSIDE * height]
    last = max(before, key=letter_of, default=None)
    if last is None or last not in taken:
        return None
    return last if chr(ord(letter_of(last)) + 1) in map(letter_of, letters) else None
