"""Series from pixels: the network and the bar reader each offer candidates, and a learned score chooses among them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from plotlift.model.scene import Scene
from plotlift.model.series import Annotation, Mark, Plot, Series
from plotlift.networks import open_network
from plotlift.stages.series.bands import with_bands
from plotlift.stages.series.choice.candidate import Candidate, Coverage
from plotlift.stages.series.choice.evidence import drawing_of, evidence
from plotlift.stages.series.choice.flanks import join_flanks
from plotlift.stages.series.choice.hinted import follow_hints
from plotlift.stages.series.choice.loops import join_loops
from plotlift.stages.series.choice.pairs import pair_evidence
from plotlift.stages.series.choice.references import find_references, is_reference, trend_lines
from plotlift.stages.series.choice.ribbons import join_ribbons
from plotlift.stages.series.choice.selection import Offers, choice_of, select
from plotlift.stages.series.choice.spare_names import with_spare_names
from plotlift.stages.series.choice.steps import with_steps
from plotlift.stages.series.choice.stretches import join_stretches
from plotlift.stages.series.prompted import series_in
from plotlift.stages.series.prompted.discovery import draw_all
from plotlift.stages.series.prompted.view import SURE_WORD, Drawn, View

ON_SERIES = 0.7  # of a series or an annotation that lies on the other, from which they are one
ON_FRAME = 0.25  # text heights from the edge of the plot area
RAW_DEPTH = 0.6  # of a smoothed line's depth of colour, at most, in its raw trace
RAW_BALANCE = 0.35  # by which the share of that trace above the line may differ from a half
GREY = 30  # levels between the channels of a colour that is none


def gather_candidates(view: View, bars: Plot) -> tuple[list[Candidate], list[Drawn]]:
    drawings = draw_all(view)
    candidates = [Candidate.of(view, series) for series in bars.series if series.marks]
    if candidates and not drawings:
        drawings = [view.draw(view.prompt_at(candidates[0].places), ())]
    candidates += [Candidate.of(view, *each) for each in series_in(view, drawings)]
    return [each for each in candidates if not _runs_along_categories(each.series, view.scene)], drawings


def offers_of(view: View, candidates: Sequence[Candidate], drawings: Sequence[Drawn]) -> Offers:
    coverage, own = Coverage(view, candidates), [drawing_of(candidate, drawings) for candidate in candidates]
    rows, apart = evidence(view, drawings, candidates, own, coverage)
    table = np.array([list(row.values()) for row in rows], np.float32)
    pairs = pair_evidence(candidates, own, coverage, np.array(apart))
    sources = [drawings.index(each.source) if each.source else -1 for each in candidates]
    return Offers([candidate.series for candidate in candidates], sources, coverage.overlaps, table, pairs)


def choose_series(view: View, bars: Plot) -> Plot:
    scene = view.scene
    candidates, drawings = gather_candidates(view, bars)
    kept = with_steps(view, _chosen(view, candidates, drawings), candidates)
    kept = [each for each in kept if not _is_frame(each.series, scene)]
    kept = [each for each in kept if not _is_lettering(each.series, scene)]
    kept = [each for each in kept if not _floats(each.series, [other.series for other in kept])]
    kept = [each for each in kept if not any(_is_raw_trace(each, other, view) for other in kept)]
    kept = with_spare_names(view, kept)
    references = [each for each in kept if is_reference(view, each, kept)]
    references += trend_lines(candidates, kept)
    kept, doubts = follow_hints(view, drawings, [each for each in kept if each not in references])
    names = [entry.name for entry in scene.entries]
    kept.sort(key=lambda each: names.index(each.series.name) if each.series.name in names else len(names))
    if any(each.source is None and each.series.kind == "bars" for each in kept):  # the bar reader's doubts
        doubts += bars.doubts
    series = with_bands(view, [(join_flanks(each.series), drawing_of(each, drawings)) for each in kept])
    notes = _not_series(view, bars.annotations or tuple(find_references(view, references, kept)), kept)
    return Plot(scene.panel, join_stretches(join_loops(join_ribbons(series), scene)), notes, tuple(doubts))


def _chosen(view: View, candidates: Sequence[Candidate], drawings: Sequence[Drawn]) -> list[Candidate]:
    if not candidates:
        return []
    offers = offers_of(view, candidates, drawings)
    chances, sameness = open_network("choice").run(offers.evidence, offers.pairs)
    indices = select(offers, chances, sameness)
    return [
        replace(candidates[i], series=replace(offers.series[i], choice=choice_of(offers, chances, i, indices)))
        for i in indices
    ]


def _runs_along_categories(series: Series, scene: Scene) -> bool:
    """A low, wide bar looks like one that lies sideways, but no bar is measured by categories."""
    values, groups = (scene.panel.across, scene.panel.up)[:: 1 if series.sideways else -1]
    return series.kind in ("bars", "boxes") and values.is_category and bool(groups.scale) and not groups.is_category


def _is_frame(series: Series, scene: Scene) -> bool:
    """A nameless grey line along the edges of the plot area: the network traces a frame that a scan has blurred."""
    inside = scene.panel.box.grown(-ON_FRAME * scene.text_height)
    is_plain = series.kind == "line" and not series.name and np.ptp(series.style.colour) < GREY
    return bool(is_plain) and not any(inside.contains((mark.x, mark.y)) for mark in series.marks)


def _is_lettering(series: Series, scene: Scene) -> bool:
    """Nameless markers that all lie in words. Real rings or crosses are misread as only one or two characters."""
    if series.kind != "points" or series.name or series.style.dash:
        return False
    words = [word for word in scene.words if word.confidence > SURE_WORD]
    texts = [next((w.text for w in words if w.box.contains((mark.x, mark.y))), "") for mark in series.marks]
    return all(texts) and len(set("".join(texts))) > 2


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
