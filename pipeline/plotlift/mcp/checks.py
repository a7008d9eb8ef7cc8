"""A person's hints are taken at their word. An agent's count only as far as the picture bears them out."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from plotlift.errors import UsageError
from plotlift.hints import HintsFile
from plotlift.model import edits
from plotlift.model.axes import Axis
from plotlift.model.doubt import Doubt
from plotlift.model.reading import Reading
from plotlift.stages.trust.scales import OFF_SCALE

# These name, join or remove what was measured. The other edits set a value or a status with no ink behind it.
HARMLESS = (
    *(edits.RenameSeries, edits.Label, edits.MergeSeries),
    *(edits.DeletePoint, edits.DeletePoints, edits.DeleteSeries, edits.DeletePanel, edits.Reject),
)


def refuse_unchecked(hints: HintsFile) -> None:
    for edit in hints.edit:
        if not isinstance(edit, HARMLESS):
            raise UsageError(
                f"the edit {edit.__struct_config__.tag} is for a person, since the pixels cannot check it; "
                "point at the marks with a `series` hint, or state the `panel`"
            )


def with_scales_checked(reading: Reading, first: Reading, hints: HintsFile) -> Reading:
    """Two hinted ticks set a scale alone, so nothing else would notice a slip in one of them."""
    if not (hints.tick or hints.scale) or reading.status not in ("ok", "review"):
        return reading
    plots = []
    for plot in reading.plots:
        panel, doubts = plot.panel, list[Doubt]()
        same = (
            p.panel for p in first.plots if p.panel.second == panel.second and panel.box.contains(p.panel.box.centre)
        )
        before = max(same, key=lambda other: other.box.area, default=None)
        for name, axis, old, side in (
            ("x", panel.across, before.across if before else Axis(), panel.box.width),
            ("y", panel.up, before.up if before else Axis(), panel.box.height),
        ):
            doubts += [Doubt(text, panel.box) for text in _unconfirmed(name, axis, old, hints, OFF_SCALE * side)]
        plots.append(replace(plot, doubts=(*plot.doubts, *doubts)))
    if not any(new.doubts != old.doubts for new, old in zip(plots, reading.plots, strict=True)):
        return reading
    return replace(reading, plots=tuple(plots), status="review")


def _unconfirmed(name: str, axis: Axis, old: Axis, hints: HintsFile, tolerance: float) -> Iterator[str]:
    if axis.scale is None or axis.is_category or axis == old:
        return
    printed = [tick for tick in old.ticks if tick.agrees and tick.value is not None and not old.is_category]
    with np.errstate(all="ignore"):
        off = [tick for tick in printed if not abs(axis.scale.to_pixel(tick.value or 0.0) - tick.pixel) <= tolerance]
    if off:
        yield f'the hinted {name} axis does not fit the label read as "{off[0].text}" at pixel {off[0].pixel:.0f}'
    elif len(printed) < 2 and len(axis.ticks) < 3 and any(tick.axis == name for tick in hints.tick):
        yield f"the {name} axis rests on two hinted ticks, which any scale would fit; hint a third"
