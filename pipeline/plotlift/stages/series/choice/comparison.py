"""Two readings of one series differ in a few places. A third model looks at those, and says which is worth more."""

import numpy as np
from numpy.typing import NDArray

from plotlift.stages.series.choice.selection import LEAST_AWAITED, Offers, pair_evidence
from plotlift.stages.series.prompted.view import Floats

MAY_BE_SAME = 0.3  # the chance of being one series, from which two candidates are compared

Pairs = tuple[NDArray[np.intp], ...]  # the first of each, and the second


def rival_pairs(chances: Floats, sameness: Floats) -> Pairs:
    """Each in both orders."""
    is_likely = chances > LEAST_AWAITED
    are_rivals = (sameness + sameness.T > 2 * MAY_BE_SAME) & is_likely & is_likely[:, None]
    return np.nonzero(are_rivals & ~np.eye(len(chances), dtype=bool))


def comparison_evidence(offers: Offers, chances: Floats, pairs: Pairs) -> NDArray[np.float32]:
    first, second = pairs
    own, other = offers.apart[first, second], offers.apart[second, first]
    facts = (
        *(pair_evidence(offers, chances)[pairs], chances[first] - chances[second]),
        *(offers.evidence[first] - offers.evidence[second], offers.evidence[first] + offers.evidence[second]),
        *(own, other, own[:, :2].prod(1) - other[:, :2].prod(1)),
    )
    return np.column_stack(facts).astype(np.float32)


def settled(chances: Floats, sameness: Floats, pairs: Pairs, leads: Floats) -> Floats:
    """Each chance as a mean of its own and of its rivals', with the lead that it has over each."""
    lead, weights = np.zeros((2, *sameness.shape))
    lead[pairs], weights[pairs] = leads, (sameness * chances)[pairs]
    by_rivals = (weights * (chances + (lead - lead.T) / 2)).sum(1)
    own = chances.clip(LEAST_AWAITED)
    return np.asarray((own * chances + by_rivals) / (own + weights.sum(1)))
