"""What error bars stand for, from the words of the figure and of its caption. Where they leave doubt, nothing."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from plotlift.marks import kind_of
from plotlift.model.series import Plot, Series

TERMS = {
    "SD": r"(?i:standard deviations?|std\.? ?dev\.?|stdev|\bs\.\s?d\b\.?)|\b(?:SDs?|sd|std|STD)\b",
    "SE": r"(?i:standard errors?|std\.? ?err(?:or)?|stderr|\bs\.\s?e\b\.?(?:\s?m\b\.?)?)|\b(?:SEMs?|SEs?|sem|se)\b",
    "CI": r"(?:(?P<level>\d\d(?:\.\d)?)\s?%[ -]?)?(?:(?i:confidence (?:intervals?|limits|bands?))|\bCIs?\b|\bC\.I\.)",
    "IQR": r"(?i:inter-?quartile ranges?)|\bIQRs?\b",
    "range": r"(?i:\bmin(?:imum)?\.?(?: to | and |[-–/])max(?:imum)?\b|(?<=and )range\b|(?<=\()range(?=\)))",
    "other": r"(?i:credible intervals?|prediction intervals?|percentiles?|absolute deviations?)|\bCrI\b",
}
TERM = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in TERMS.items()))
# "SEM" is also a microscope, and "SD" a rat: a term counts only after words that speak of a spread.
CUE = re.compile(r"(?i)±|\+/?[-−]|\b(?:means?|averages?|medians?|bars?|whiskers?|bands?|shad\w+|ribbons?)\b")
BETWEEN = 60  # characters from the cue to the term, at most
NOT_A_SPREAD = re.compile(r"(?i)\s*(?:rats?|mice|images?|micrographs?)\b")
MULTIPLE = re.compile(
    r"(?i)(?:\b(?:[2-9]|\d\.\d+|two|three|twice(?: the)?|half(?: an?| the)?))\s?(?:[×x*·]|times(?: the)?)?\s?$"
)
SENTENCE_END = re.compile(r"(?<=[.;])\s+(?=[A-Z(])")
PANELS = re.compile(r"\(([A-Za-z](?:\s?(?:,|,? and|[-–])\s?[A-Za-z])*)\)")


class Meaning(NamedTuple):
    statistic: str = ""  # "SD", "SE", "CI", "IQR" or "range"
    level: float | None = None  # of a confidence interval, in percent
    centre: str = ""  # "mean" or "median", if the same words say so
    quote: str = ""  # kept also where the words settle nothing

    @property
    def name(self) -> str:
        return f"{self.level:g}% CI" if self.level else self.statistic


def spread_meaning(plot: Plot, series: Series, letter: str, caption: str) -> Meaning:
    """The nearest words that speak of it decide: the series' own, its panel's, then the caption's."""
    kind = kind_of(plot, series)
    if not series.spread or kind.statistic:
        return Meaning()
    remarks = (note.text for note in plot.annotations if note.kind == "text")
    sources = [series.spread_words], [series.name], [kind.axes()[1].label, plot.panel.title, *remarks]
    for words in sources:
        if found := [meaning for text in words for meaning in _meanings(text, needs_cue=words is not sources[0])]:
            return _agreed(found)
    return _in_caption(caption, letter.lower())


@lru_cache(maxsize=64)
def _in_caption(caption: str, letter: str) -> Meaning:
    """A sentence speaks for the panels last named, as in "(B, C)". Those after the last such part may speak for all."""
    parts: list[tuple[set[str], list[Meaning]]] = [(set(), [])]
    for sentence in SENTENCE_END.split(" ".join(caption.split())):
        meanings, named = list(_meanings(sentence)), _letters(sentence)
        if named:
            parts.append((named, meanings))
        else:
            parts[-1][1].extend(meanings)
    everything = [meaning for _, meanings in parts for meaning in meanings]
    own = [meaning for letters, meanings in parts if letter in letters for meaning in meanings]
    if own or not letter or len(parts) == 1:
        return _agreed(own or everything)
    closing = [meaning for meaning in parts[-1][1] if not PANELS.search(meaning.quote)]
    general = parts[0][1] + (closing if not any(meanings for _, meanings in parts[1:-1]) else [])
    return _agreed(general)


def _letters(sentence: str) -> set[str]:
    letters: set[str] = set()
    for group in PANELS.findall(sentence):
        for first, last in re.findall(r"\b([a-z])\b(?:\s?[-–]\s?([a-z])\b)?", group.lower()):
            letters.update(map(chr, range(ord(first), ord(last or first) + 1)))
    return letters


def _meanings(text: str, needs_cue: bool = True) -> Iterator[Meaning]:
    centres = {word.lower() for word in re.findall(r"(?i)(?<!of the )\b(mean|median)s?\b", text)}
    centre = centres.pop() if len(centres) == 1 else ""
    for term in TERM.finditer(text):
        before = text[max(term.start() - BETWEEN, 0) : term.start()]
        if (needs_cue and not term["level"] and not CUE.search(before)) or NOT_A_SPREAD.match(text, term.end()):
            continue
        name = next(name for name in TERMS if term[name])
        statistic = "" if name == "other" or MULTIPLE.search(before) else name
        yield Meaning(statistic, float(term["level"]) if term["level"] else None, centre, text)
    if re.search(r"(?i)geometric means?\b", text):
        yield Meaning(quote=text)


def _agreed(meanings: list[Meaning]) -> Meaning:
    quote = " … ".join(dict.fromkeys(meaning.quote for meaning in meanings))
    statistics = {meaning.statistic for meaning in meanings}
    levels = {meaning.level for meaning in meanings if meaning.level}
    centres = {meaning.centre for meaning in meanings if meaning.centre}
    if len(statistics) != 1 or len(levels) > 1:
        return Meaning(quote=quote)
    return Meaning(statistics.pop(), max(levels, default=None), centres.pop() if len(centres) == 1 else "", quote)
