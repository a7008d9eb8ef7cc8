"""Series from pixels: the network and the bar reader each offer candidates, and a learned score chooses among them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from plotlift.model.scene import Scene
from plotlift.model.series import Annotation, Mark, Plot, Series
from plotlift.networks import open_network
from plotlift.stages.series.bands import with_bands
from plotlift.stages.series.choice.candidate import Candidate, Coverage
from plotlift.stages.series.choice.comparison import comparison_evidence, rival_pairs, settled
from plotlift.stages.series.choice.evidence import drawing_of, evidence
from plotlift.stages.series.choice.hinted import follow_hints
from plotlift.stages.series.choice.loops import join_loops
from plotlift.stages.series.choice.references import find_references, is_reference
from plotlift.stages.series.choice.ribbons import join_ribbons
from plotlift.stages.series.choice.selection import Offers, choice_of, pair_evidence, select
from plotlift.stages.series.choice.stretches import join_stretches
from plotlift.stages.series.prompted import series_in
from plotlift.stages.series.prompted.discovery import draw_all
from plotlift.stages.series.prompted.view import Drawn, Floats, View

ON_SERIES = 0.7  # of a series or an annotation that lies on the other, from which they are one
ON_FRAME = 0.25  # text heights from the edge of the plot area
RAW_DEPTH = 0.6  # of a smoothed line's depth of colour, at most, in its raw trace
RAW_BALANCE = 0.35  # by which the share of that trace above the line may differ from a half
AMONG_BARS = 0.6  # the chance that nameless markers or lines need there, since stars and hatching look like them
GREY = 30  # levels between the channels of a colour that is none


def gather_offers(view: View, bars: Plot) -> tuple[Offers, list[Candidate], list[Drawn]]:
    drawings = draw_all(view)
    candidates = [Candidate.of(view, series) for series in bars.series if series.marks]
    if candidates and not drawings:
        drawings = [view.draw(view.prompt_at(candidates[0].places), ())]
    candidates += [Candidate.of(view, *each) for each in series_in(view, drawings)]
    candidates = [each for each in candidates if not _runs_along_categories(each.series, view.scene)]
    coverage, own = Coverage(view, candidates), [drawing_of(candidate, drawings) for candidate in candidates]
    rows, apart = evidence(view, drawings, candidates, own, coverage)
    offers = Offers(
        [candidate.series for candidate in candidates],
        [candidate.source is not None for candidate in candidates],
        [drawings.index(drawn) for drawn in own],
        coverage.overlaps,
        np.array([list(row.values()) for row in rows], np.float32),
        np.array(apart, np.float32),
    )
    return offers, candidates, drawings


def choose_series(view: View, bars: Plot) -> Plot:
    scene = view.scene
    offers, candidates, drawings = gather_offers(view, bars)
    chances, sameness = _judged(offers) if candidates else (np.empty(0), np.empty((0, 0)))
    indices = select(offers, chances, sameness) if candidates else []
    has_bars = any(candidates[i].series.kind == "bars" for i in indices)
    kept = [
        replace(candidates[i], series=replace(candidates[i].series, choice=choice_of(offers, chances, i, indices)))
        for i in indices
        if not _is_frame(candidates[i].series, scene)
        and not (has_bars and chances[i] < AMONG_BARS and _is_stray(candidates[i].series))
    ]
    kept = [each for each in kept if not _floats(each.series, [other.series for other in kept])]
    kept = [each for each in kept if not any(_is_raw_trace(each, other, view) for other in kept)]
    references = [each for each in kept if is_reference(each, kept)]
    kept, doubts = follow_hints(view, drawings, [each for each in kept if each not in references])
    names = [entry.name for entry in scene.entries]
    kept.sort(key=lambda each: names.index(each.series.name) if each.series.name in names else len(names))
    if any(each.source is None and each.series.kind == "bars" for each in kept):  # the bar reader's doubts
        doubts += bars.doubts
    series = with_bands(view, [(each.series, drawing_of(each, drawings)) for each in kept])
    notes = _not_series(view, bars.annotations or tuple(find_references(view, references, kept)), kept)
    return Plot(scene.panel, join_stretches(join_loops(join_ribbons(series), scene)), notes, tuple(doubts))


def _judged(offers: Offers) -> tuple[Floats, Floats]:
    chances = open_network("choice-chance").run(offers.evidence)[0].ravel()
    facts = pair_evidence(offers, chances)
    sameness = open_network("choice-sameness").run(facts.reshape(-1, facts.shape[2]))[-1][:, 1].reshape(facts.shape[:2])
    pairs = rival_pairs(chances, sameness)
    leads = open_network("choice-lead").run(comparison_evidence(offers, chances, pairs))[0].ravel()
    return settled(chances, sameness, pairs, leads), sameness


def _runs_along_categories(series: Series, scene: Scene) -> bool:
    """A low, wide bar looks like one that lies sideways, but no bar is measured by categories."""
    values, groups = (scene.panel.across, scene.panel.up)[:: 1 if series.sideways else -1]
    return series.kind in ("bars", "boxes") and values.is_category and bool(groups.scale) and not groups.is_category


def _is_frame(series: Series, scene: Scene) -> bool:
    """A nameless grey line along the edges of the plot area: the network traces a frame that a scan has blurred."""
    inside = scene.panel.box.grown(-ON_FRAME * scene.text_height)
    is_plain = series.kind == "line" and not series.name and np.ptp(series.style.colour) < GREY
    return bool(is_plain) and not any(inside.contains((mark.x, mark.y)) for mark in series.marks)


def _is_stray(series: Series) -> bool:
    return series.kind != "bars" and not series.name


def _floats(series: Series, kept: Sequence[Series]) -> bool:
    """Segments of a stack with nothing beneath them, among markers: the bar reader takes square markers for those."""
    kinds = {other.kind for other in kept if other is not series}
    return series.kind == "bars" and kinds == {"points"} and all(mark.base is not None for mark in series.marks)


def _is_raw_trace(raw: Candidate, smooth: Candidate, view: View) -> bool:
    """A nameless line that is far paler than another of its hue, and winds about it."""
    if raw.series.name or not raw.series.kind == smooth.series.kind == "line" or len(raw.places) <= len(smooth.places):
        return False
    paper = 0 if view.negative else 255
    faint, full = (np.abs(paper - np.array(each.series.style.colour, float)) for each in (raw, smooth))
    depth = faint @ full / max(full @ full, 1)
    if depth > RAW_DEPTH or np.abs(faint - depth * full).max() > GREY:
        return False
    above = raw.places[:, 1] < np.interp(raw.places[:, 0], *smooth.places.T)
    return bool(abs(above.mean() - 0.5) < RAW_BALANCE)


def _not_series(view: View, notes: Sequence[Annotation], kept: Sequence[Candidate]) -> tuple[Annotation, ...]:
    coverage = Coverage(view, kept)
    return tuple(note for note in notes if coverage.shares(_course(view, note).places).max(initial=0) < ON_SERIES)


def _course(view: View, note: Annotation) -> Candidate:
    return Candidate.of(view, Series("line", (Mark(*note.start), Mark(*(note.end or note.start)))))
