"""Compares a reading with its picture, and gives it a confidence and a status."""

from dataclasses import replace

from plotlift.marks import doubt_marks
from plotlift.model.doubt import Doubt
from plotlift.model.hints import Hints
from plotlift.model.picture import Picture
from plotlift.model.reading import Reading
from plotlift.model.text import Text
from plotlift.stages.trust.evidence import drawings_of, gather_evidence
from plotlift.stages.trust.kinds import refusal
from plotlift.stages.trust.verdict import judged
from plotlift.stages.trust.weighing import open_model
from plotlift.stages.values.laws import doubt_laws


def verify(picture: Picture, text: Text, reading: Reading, hints: Hints | None = None) -> Reading:
    """`hints` are those that the series were read with."""
    reading = with_value_doubts(reading)
    drawings = drawings_of(picture, text, reading, hints or Hints())
    if why := refusal(list(drawings.values())):
        return replace(reading, plots=(), status="not-a-chart", doubts=(Doubt(why),), confidence=None)
    model = open_model()
    line = model.settings.lines["vector" if picture.paths else "picture"]
    return judged(reading, gather_evidence(picture, text, reading, drawings), model, line)


def with_value_doubts(reading: Reading) -> Reading:
    """Doubts each series whose values cannot be those of its kind, or of the law in its name."""
    return replace(reading, plots=tuple(doubt_marks(doubt_laws(plot)) for plot in reading.plots))
