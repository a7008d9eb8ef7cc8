"""Patients' times from a Kaplan-Meier curve and its numbers at risk.

After Guyot, Ades, Ouwens and Welton, BMC Medical Research Methodology 12:9 (2012). Between two numbers at risk, those
who leave are split into events and censorings so that both the curve and the next number come out. The paper spreads
the censorings evenly; here they go to the censor marks, where the figure has any.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Times = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Patients:
    events: Times
    censored: Times
    misfit: float  # the most that their own curve leaves the given one, beyond one patient's step


@dataclass(frozen=True, slots=True)
class _Walk:
    """The state after an interval."""

    at_risk: int
    survival: float
    deaths: Sequence[int] = ()  # at each drop
    misfit: float = 0.0


def reconstruct(
    curve: Sequence[tuple[float, float]], risk: Sequence[tuple[float, int]], marks: Sequence[float]
) -> Patients:
    """`curve` is (time, survival from 1 to 0) and never rises. `risk` is (time, count), and starts at time 0."""
    times, levels = np.array(curve, float).T
    falls = np.diff(levels, prepend=1.0) < 0
    drops, marked = np.column_stack([times, levels])[falls], np.sort(np.array(marks, float))
    end = max(times[-1], *marks, *(time for time, count in risk if count))
    state = _Walk(risk[0][1], 1.0)
    events: list[Times] = []
    censored: list[Times] = []
    misfit = 0.0
    for index, (start, _) in enumerate(risk):
        stop, remaining = risk[index + 1] if index + 1 < len(risk) else (np.inf, None)
        own = drops[(start <= drops[:, 0]) & (drops[:, 0] < stop)]
        span = _Span(start, max(min(stop, end), start), own, marked[(start <= marked) & (marked < stop)])
        if remaining is None:  # as many as are marked, or else at the rate so far
            rate = sum(map(len, censored)) / start if start else 0.0
            count = min(len(span.marks) if len(marked) else round(rate * (span.stop - start)), state.at_risk)
        else:
            count = span.censorings_for(state, remaining)
        after = span.walk(state, count, remaining or 0)
        lost = state.at_risk - sum(after.deaths) - (remaining or 0)
        censored.append(np.append(span.censor_times(count), np.full(max(lost - count, 0), span.last(remaining)))[:lost])
        events.append(np.repeat(own[:, 0], np.array(after.deaths, int)))
        state, misfit = _Walk(remaining or 0, after.survival), max(misfit, after.misfit)
    return Patients(np.concatenate(events), np.concatenate(censored), misfit)


@dataclass(frozen=True, slots=True)
class _Span:
    """The time from one number at risk to the next."""

    start: float
    stop: float
    drops: NDArray[np.float64]  # time, survival
    marks: Times

    def last(self, remaining: int | None) -> float:
        """When those leave whom nothing else explains: before the next count, or at the end of follow-up."""
        return self.stop if remaining is None else self.stop - (self.stop - self.start) / 1000

    def censor_times(self, count: int) -> Times:
        if len(self.marks):
            return self.marks[((np.arange(count) + 0.5) * len(self.marks) / max(count, 1)).astype(int)]
        return np.linspace(self.start, self.stop, count + 2)[1:-1]

    def censorings_for(self, state: _Walk, remaining: int) -> int:
        """The fewest that leave no more at risk than the next number says."""
        most = state.at_risk - remaining
        return bisect_left(range(most), True, key=lambda count: self.walk(state, count, 0).at_risk <= remaining)

    def walk(self, state: _Walk, count: int, keep: int) -> _Walk:
        """Through the drops, with `count` censorings. `keep` patients are known to outlast the span."""
        gone = np.searchsorted(self.censor_times(count), self.drops[:, 0]).tolist()
        alive, survival, deaths, misfit = state.at_risk, state.survival, [], 0.0
        for level, before in zip(self.drops[:, 1].tolist(), gone, strict=True):
            at_risk = max(alive - before, 0)
            died = max(min(round(at_risk * (1 - level / survival)), at_risk - keep), 0) if survival else 0
            step = survival / at_risk if at_risk else 0.0
            alive, survival = alive - died, survival - died * step
            deaths.append(died)
            misfit = max(misfit, abs(survival - level) - step)
        return _Walk(alive - count, survival, deaths, misfit)
