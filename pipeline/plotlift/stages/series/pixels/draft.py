"""One series as the pixel reader holds it."""

from dataclasses import dataclass

from plotlift.stages.series.pixels import channels
from plotlift.stages.series.pixels.ink import Floats
from plotlift.stages.series.pixels.looks import Look
from plotlift.stages.series.pixels.paths import Trail


@dataclass(frozen=True, eq=False)
class Draft:
    """One series, in working pixels."""

    look: Look
    trail: Trail
    marker: Floats | None = None  # traits, as found
    line: Floats | None = None
    unsure: int = 0  # markers that suit another series about as well

    @property
    def colour(self) -> Floats:
        if self.marker is not None:
            return self.marker[channels.MARKER_FACE]
        return self.look.colour if self.line is None else self.line[channels.LINE_COLOUR]
