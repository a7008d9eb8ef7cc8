"""One more attempt at the series, with the curves that nothing explained as hints."""

from collections.abc import Callable
from dataclasses import replace

from plotlift.model.hints import Hints
from plotlift.verify.findings import Verdict

CLEAR_GAIN = 0.5  # of misfit: a second reading that is only a little better may be so by chance


def best_of_two(attempt: Callable[[Hints], Verdict], hints: Hints) -> Verdict:
    first = attempt(hints)
    guesses = tuple(finding.hint for finding in first.findings if finding.hint and finding.weight >= 1)
    if not guesses:
        return first
    second = attempt(replace(hints, series=guesses + hints.series))  # a person's hints come last, and so prevail
    return second if second.misfit < first.misfit - CLEAR_GAIN else first
