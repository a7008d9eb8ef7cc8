"""A figure as the trust model sees it, with the referee's verdict."""

from dataclasses import dataclass
from random import Random
from types import ModuleType

from plotlift.model.hints import Hints
from plotlift.model.reading import Reading
from plotlift.stages.run import Working
from plotlift.stages.trust import with_value_doubts
from plotlift.stages.trust.evidence import Sizes, drawings_of, gather_evidence
from plotlift.stages.trust.kinds import refusal
from training.trust.damage import damaged
from training.trust.labels import label

MOST_PAIRS = 3000  # of a true and a found series; the referee takes many seconds over more
MOST_DAMAGED = 12  # series; a larger figure is slow to check again, and teaches no more


@dataclass(frozen=True)
class Example:
    name: str
    source: str  # "vector", "picture", "taught", "generated", "described" or "damaged"
    figure: Sizes
    series: list[Sizes]
    sound: bool
    right: list[bool | None]  # None for a series that is neither right nor wrong


@dataclass(frozen=True)
class Examples:
    fingerprint: str  # of the weights that they were read with
    examples: list[Example]


def examples_of(referee: ModuleType, name: str, source: str, working: Working, truth: dict | None) -> list[Example]:
    """The reading as it is and, if it is sound, spoiled. With no truth it is taken to be right.

    `working` has not been through the trust stage.
    """

    def example(reading: Reading, source: str) -> list[Example]:
        reading = with_value_doubts(reading)
        drawings = drawings_of(working.picture, working.text, reading, Hints())
        if refusal(list(drawings.values())):
            return []
        evidence = gather_evidence(working.picture, working.text, reading, drawings)
        series = evidence.of_series()
        right, sound = label(referee, reading, truth) if truth else ([True] * len(series), True)
        return [Example(name, source, evidence.of_figure(), series, sound, right)]

    found = sum(len(plot.series) for plot in working.reading.plots)
    if truth and found * sum(len(panel["series"]) for panel in truth["panels"]) > MOST_PAIRS:
        return []
    examples = example(working.reading, source)
    if truth and examples and examples[0].sound and len(examples[0].series) <= MOST_DAMAGED:
        examples += example(damaged(working.reading, Random(name + source)), "damaged")
    return examples
