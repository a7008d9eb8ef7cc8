"""What a stage returns beside its result when it is unsure."""

from dataclasses import dataclass

from plotlift.model.geometry import Box


@dataclass(frozen=True, slots=True)
class Doubt:
    text: str  # a plain clause for a person: "the y axis could not be read"
    box: Box | None = None  # where to look
