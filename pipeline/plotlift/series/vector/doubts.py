"""What a reading of paths leaves unexplained."""

from plotlift.model.doubt import Doubt
from plotlift.model.scene import Scene
from plotlift.series.vector.naming import Key
from plotlift.series.vector.parts import Parts, Patch
from plotlift.series.vector.traces import Trace


def doubts_about(
    scene: Scene, series: list[Trace], asides: list[Trace], keys: list[Key], parts: Parts, blobs: list[Patch]
) -> list[Doubt]:
    return []
