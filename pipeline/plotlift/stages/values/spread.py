"""What error bars stand for, from the words of the figure and of its caption. Where they leave doubt, nothing."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from plotlift.marks import kind_of
from plotlift.model.series import Plot, Series
from plotlift.stages.values.wording import EACH_GROUP, group_size

TERMS = {
    "SD": r"(?i:standard deviations?|std\.? ?dev\.?|stdev|\bs\.\s?d\b\.?)|\b(?:SDs?|sd|std|STD)\b",
    "SE": r"(?i:standard errors?|std\.? ?err(?:or)?|stderr|\bs\.\s?e\b\.?(?:\s?m\b\.?)?)|\b(?:SEMs?|SEs?|sem|se)\b",
    "CI": r"(?:(?P<level>\d\d(?:\.\d)?)\s?%[ -]?)?(?:(?i:confidence (?:intervals?|limits|bands?))|\bCIs?\b|\bC\.I\.)",
    "IQR": r"(?i:inter-?quartile ranges?)|\bIQRs?\b",
    "range": r"(?i:\bmin(?:imum)?\.?(?: to | and |[-–/])max(?:imum)?\b|(?<=and )range\b|(?<=\()range(?=\)))",
    "other": r"(?i:credible intervals?|prediction intervals?|percentiles?|absolute deviations?)|\bCrI\b",
}
TERM = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in TERMS.items()))
# "SEM" is also a microscope, "SD" a rat, and "(SD 12)" a result: a term counts only after words that speak of a spread.
CUE = re.compile(r"(?i)±|\+/?[-−]|\b(?:means?|averages?|medians?|(?<!scale )bars?|whiskers?|bands?|shad\w+|ribbons?)\b")
BETWEEN = 60  # characters from the cue to the term, at most
NOT_A_SPREAD = re.compile(
    r"(?i)\s*(?:rats?|mice|images?|micrographs?)\b|[\s:=,\[(]*[-−]?\d[\d.]*(?:[)\]–-]|\.\d| to |, ?\d)"
)
MULTIPLE = re.compile(
    r"(?i)(?:\b(?:[2-9]|\d\.\d+|two|three|twice(?: the)?|half(?: an?| the)?))\s?(?:[×x*·]|times(?: the)?)?\s?$"
)
LETTERS = r"[A-Za-z](?:\s?(?:,|,? and|[-–])\s?[A-Za-z])*"
SENTENCE_END = re.compile(rf"(?<=[.;])\s+(?=[A-Z(]|n\s*=|{LETTERS}[,)]? [A-Z])")
PANELS = re.compile(rf"\(({LETTERS})\)|^({LETTERS})[,:)] |^((?=[a-z]){LETTERS}) (?=[A-Z])")  # "(B, C)", or "b, " first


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
        if found := [meaning for text in words for meaning in _meanings(text, _is_plain(text, series))]:
            return _agreed(found)
    sentences = _about_panel(caption, letter.lower(), _speaks_of_spread)
    return _agreed([meaning for sentence in sentences for meaning in _meanings(sentence)])


def _is_plain(text: str, series: Series) -> bool:
    """Whether its terms need no cue, as in the label "Odds ratio (95% CI)"."""
    return text == series.spread_words or any(term["level"] for term in TERM.finditer(text))


def size_in_caption(letter: str, caption: str) -> tuple[int | None, str]:
    """The size of each group, with its words. A bare "n = 120" may be the total, and does not count."""
    quote = " … ".join(sentences := _about_panel(caption, letter.lower(), _speaks_of_size))
    sizes = {group_size(sentence) for sentence in sentences}
    is_each = EACH_GROUP.search(quote) or (_speaks_of_spread(quote) and not re.search(r"(?i)\b(?:total|all)\b", quote))
    return sizes.pop() if len(sizes) == 1 and is_each else None, quote


def _speaks_of_spread(sentence: str) -> bool:
    return any(_meanings(sentence))


def _speaks_of_size(sentence: str) -> bool:
    return bool(re.search(r"\b[nN]\s*=\s*\d", sentence))


@lru_cache(maxsize=64)
def _about_panel(caption: str, letter: str, speaks: Callable[[str], bool]) -> list[str]:
    """A sentence is about the panels last named, as in "(B, C)". The opening and closing ones may be about all."""
    parts: list[tuple[set[str], list[str]]] = [(set(), [])]
    for sentence in SENTENCE_END.split(" ".join(caption.split())):
        if named := _letters(sentence):
            parts.append((named, []))
        if speaks(sentence):
            parts[-1][1].append(sentence)
    general, spoken = parts[0][1], [sentences for _, sentences in parts[1:]]
    if spoken and not any(spoken[:-1]):
        general = general + [sentence for sentence in spoken[-1] if not PANELS.search(sentence)]
    if not letter:  # it may be any of the panels, so all that is said must agree
        return [sentence for _, sentences in parts for sentence in sentences] if general or all(spoken) else []
    return [sentence for letters, sentences in parts if letter in letters for sentence in sentences] or general


def _letters(sentence: str) -> set[str]:
    letters: set[str] = set()
    for group in PANELS.findall(sentence):
        for first, last in re.findall(r"\b([a-z])\b(?:\s?[-–]\s?([a-z])\b)?", "".join(group).lower()):
            letters.update(map(chr, range(ord(first), ord(last or first) + 1)))
    return letters


def _meanings(text: str, is_plain: bool = False) -> Iterator[Meaning]:
    centres = {word.lower() for word in re.findall(r"(?i)(?<!of the )\b(mean|median)s?\b", text)}
    centre = centres.pop() if len(centres) == 1 else ""
    for term in TERM.finditer(text):
        before = text[max(term.start() - BETWEEN, 0) : term.start()]
        if not (is_plain or CUE.search(before)) or NOT_A_SPREAD.match(text, term.end()):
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
