"""One more attempt at the series, with the curves that nothing explained as hints."""

from collections.abc import Callable
from dataclasses import replace

from plotlift.model.hints import Hints
from plotlift.values.status import reasons
from plotlift.verify.findings import Verdict

DOUBTS_A_CURVE = 2  # a lost curve leaves its ink and its legend entry; with more doubts, more is wrong than that
MENDED = 0.35  # of the first misfit; a second reading that leaves more is as often worse as better


def best_of_two(attempt: Callable[[Hints], Verdict], hints: Hints) -> Verdict:
    first = attempt(hints)
    guesses = tuple(finding.hint for finding in first.findings if finding.hint and finding.weight >= 1)
    if not guesses or len(reasons(first.reading)) > DOUBTS_A_CURVE * len(guesses):
        return first
    second = attempt(replace(hints, series=guesses + hints.series))  # a person's hints come last, and so prevail
    return second if second.misfit < MENDED * first.misfit else first
