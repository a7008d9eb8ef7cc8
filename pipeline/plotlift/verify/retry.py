"""One more attempt at the series, with the curves that nothing explained as hints."""

from collections.abc import Callable
from dataclasses import replace

from plotlift.model.hints import Hints
from plotlift.verify.findings import Verdict

WORTH_TRYING = 10.0  # misfit; a reading with more is wrong in ways that one more curve does not mend
MENDED = 0.35  # of the first misfit; a second reading that leaves more is as often worse as better


def best_of_two(attempt: Callable[[Hints], Verdict], hints: Hints) -> Verdict:
    first = attempt(hints)
    guesses = tuple(finding.hint for finding in first.findings if finding.hint and finding.weight >= 1)
    if not guesses or first.misfit > WORTH_TRYING:
        return first
    second = attempt(replace(hints, series=guesses + hints.series))  # a person's hints come last, and so prevail
    return second if second.misfit < MENDED * first.misfit else first
