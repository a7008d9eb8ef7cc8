"""The labels of an axis are printed in one form, which settles those that were read in another."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from plotlift.model.text import Word
from plotlift.stages.axes.numbers import parse, value_of

AS_DIGITS = str.maketrans("Il|Oo", "11100")
AS_LETTERS = str.maketrans("1l|0", "IIIO")
SETTLED = 0.5  # share of the doubt about a label that lay between its look-alike readings


def in_one_form(labels: Sequence[Word]) -> list[Word]:
    texts = [word.text for word in labels]
    for mend in (_as_digits, _as_letters, _as_powers, _with_points, _with_dollars):
        texts = mend(texts)
    if any(word.confidence < 1 for word in labels):  # a file's own text has lost nothing
        texts = _with_raised_points(texts)
    return [_settled(word, text) for word, text in zip(labels, texts, strict=True)]


def with_signs(labels: Sequence[Word], rising: int) -> list[Word]:
    """Labels that fall to zero and rise again, with the minus signs that a missing font lost. Else none."""
    values = [value_of(word.text) for word in labels[::rising]]
    if values.count(0) != 1 or any(value is None or value < 0 for value in values) or 0 in (values[0], values[-1]):
        return []
    zero = values.index(0)
    if values[zero - 1] != values[zero + 1]:
        return []
    return [replace(word, text="-" * (i < zero) + word.text) for i, word in enumerate(labels[::rising])][::rising]


def _settled(word: Word, text: str) -> Word:
    """A label is surer where the form picks a reading that the recogniser wavered over."""
    gain = SETTLED * (1 - word.confidence) if text != word.text and text in word.alternatives else 0.0
    return replace(word, text=text, confidence=word.confidence + gain)


def _as_digits(texts: list[str]) -> list[str]:
    """Among "100B" and "400B", "IT" is "1T"."""
    suffixed = [text[-1].isalpha() for text in texts if parse(text)]
    return [
        mended if not parse(text) and parse(mended) and suffixed.count(mended[-1].isalpha()) >= len(texts) / 2 else text
        for text in texts
        for mended in [text.translate(AS_DIGITS)]
    ]


def _as_letters(texts: list[str]) -> list[str]:
    """In a stretch of the alphabet, "1" is "I"; among Roman numerals, "11" is "II"."""
    mended = [text.translate(AS_LETTERS) if len(text) == 1 else text for text in texts]
    if all(re.fullmatch("[A-Z]", text) for text in mended) and sum(map(str.isupper, texts)) > max(len(texts) - 3, 2):
        codes = [ord(text) for text in mended]
        return mended if all(0 < after - before <= 2 for before, after in pairwise(codes)) else texts
    roman = [re.sub(r"(?<!\S)[Il1|VX]+$", lambda numeral: numeral[0].translate(AS_LETTERS), text) for text in texts]
    numerals = [re.search(r"(?<!\S)[IVX]+$", text) for text in roman]
    is_shown = any(re.search(r"(?<!\S)(?=\S*[IVXl])[Il1|VX]{2,}$", text) for text in texts)
    return roman if is_shown and sum(map(bool, numerals)) > max(len(texts) / 2, 1) else texts


def _as_powers(texts: list[str]) -> list[str]:
    """Among powers of ten, "1020" is one whose exponent was not seen to be raised; as is "22" among those of two."""
    for base in ("10", "2"):
        if sum(text.startswith(f"{base}^") for text in texts) >= max(len(texts) / 3, 2):
            return [re.sub(rf"^{base} ?(-?[1-9]\d?)$", rf"{base}^\1", text) for text in texts]
    return texts


def _with_raised_points(texts: list[str]) -> list[str]:
    """Beside "10^-05", "10^-10" is "10^-1.0". Beside "10^-04" the noughts are padding."""
    powers = [text for text in texts if text.startswith("10^")]
    if any(re.fullmatch(r"10\^-?0[05]", text) for text in powers) and all(text[-1] in "05" for text in powers):
        return [re.sub(r"^(10\^-?\d+)([05])$", r"\1.\2", text) for text in texts]
    return texts


def _with_points(texts: list[str]) -> list[str]:
    """Beside "0.05", "006" is "0.06". A faint point leaves a space, as in "4 0"; where two do, all have one."""
    spaced = [len(found[1]) for text in texts if (found := re.fullmatch(r"-?\d+ (\d\d?)", text))]
    is_counted = sum(len(text) == 1 for text in texts) > 2  # as from 1 to 9, before a crowded "1 0"
    if not is_counted and (spaced and any("." in text for text in texts) or len(spaced) > 1):
        gap = " ?" if len(spaced) > 1 else " "
        texts = [re.sub(rf"^(-?\d+){gap}(\d{{{spaced[0]}}})$", r"\1.\2", text) for text in texts]
    decimals = {len(found[1]) for text in texts if (found := re.fullmatch(r"-?\d\.(\d+)", text))}
    return [re.sub(rf"^(-?0)(\d{{{min(decimals)}}})$", r"\1.\2", text) for text in texts] if decimals else texts


def _with_dollars(texts: list[str]) -> list[str]:
    """Small print makes a 5 or an s of a dollar sign."""
    if any(text.endswith("$") for text in texts) and all(text.endswith(tuple("$5sS")) for text in texts):
        return [text[:-1] + "$" for text in texts]
    return texts
