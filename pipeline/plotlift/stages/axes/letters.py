"""The letters by which a caption refers to the panels of a figure."""

import re
from collections.abc import Sequence
from math import hypot, inf

from plotlift.model.geometry import Box
from plotlift.model.text import Word

LETTER = re.compile(r"\( ?(?P<bracketed>[A-Za-z]) ?\)(?: (?P<rest>.*))?|(?P<bare>[A-Za-z])(?P<mark>[.)]?)")
PLACES = "top left", "below", "above", "top right"  # the likeliest first
LARGE = 1.2  # text heights; a capital so large is a panel's letter even if it is the only one
MAX_MISSED = 2  # letters of the alphabet in a row that may be unread

# In text heights.
REACH = 12.0  # from a plot area to its letter, past tick labels, an axis label and a title
INSIDE = 3.0  # by which a letter may stand within the corner


def find_letters(words: Sequence[Word], areas: Sequence[Box], height: float) -> list[Word | None]:
    """For each plot area, the word that starts with its letter. The areas of one lettered part share it."""
    letters = _in_sequence([word for word in words if not word.angle and LETTER.fullmatch(word.text)], height)
    own = max((_paired(letters, areas, height, place) for place in PLACES), key=len)  # one place serves all panels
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


def _paired(letters: Sequence[Word], areas: Sequence[Box], height: float, place: str) -> dict[int, Word]:
    """The closest pairs first."""
    pairs = [(_distance(word, area, height, place), i, word) for i, area in enumerate(areas) for word in letters]
    own: dict[int, Word] = {}
    for distance, i, word in sorted(pairs, key=lambda pair: pair[:2]):
        if distance < REACH * height and i not in own and letter_of(word) not in map(letter_of, own.values()):
            own[i] = word
    return own


def _distance(word: Word, area: Box, height: float, place: str) -> float:
    """From a letter to a place by a plot area. Bare letters stand only at the top left: others mark significance."""
    box, slack = word.box, INSIDE * height
    down, off_centre = box.top - area.top, 2 * abs(box.centre[0] - area.centre[0])
    if place == "top left":
        is_remark = area.contains(box.centre) and ")" not in word.text and word.height < height
        return hypot(box.left - area.left, down) if max(box.left - area.left, down) < slack and not is_remark else inf
    if "(" not in word.text:
        return inf
    if place == "below":
        return hypot(off_centre, box.top - area.bottom) if box.top > area.bottom else inf
    if place == "above":
        return hypot(off_centre, down) if down < slack else inf
    return hypot(box.right - area.right, down) if box.left < area.right else inf


def _shared(area: Box, letters: Sequence[Word], taken: Sequence[Word], height: float) -> Word | None:
    """The last letter above and to the left, unless the next in the alphabet was not read: that may be this area's."""
    before = [word for word in letters if max(word.box.left - area.left, word.box.top - area.top) < INSIDE * height]
    last = max(before, key=letter_of, default=None)
    if last is None or last not in taken:
        return None
    return last if chr(ord(letter_of(last)) + 1) in map(letter_of, letters) else None
