"""What the choosing network is told of each candidate. Training and reading both go by this."""

from collections.abc import Sequence
from math import dist

import numpy as np
from scipy.spatial import KDTree
from scipy.special import softmax

from plotlift.model.series import Series
from plotlift.stages.series.choice.candidate import CURVES, GRIDDED, Candidate, Coverage
from plotlift.stages.series.prompted import channels
from plotlift.stages.series.prompted.hues import ink_at, shows_hue
from plotlift.stages.series.prompted.lines import evenly
from plotlift.stages.series.prompted.view import Drawn, Floats, Map, View, dilated, sampled

SURE, UNLIKELY = 0.5, 0.1  # probabilities
SQUARE = 0.05  # the greatest slope of a step that is level, or upright
AROUND = np.array([(0, 0), (0, 1), (0, -1), (1, 0), (-1, 0), (0, 3), (0, -3), (3, 0), (-3, 0)])


def support(candidate: Candidate, drawn: Drawn) -> Map:
    """How surely a drawing has each place of a candidate."""
    return sampled(drawn.near_point if candidate.series.kind == "points" else drawn.near_line, candidate.places)


def drawing_of(candidate: Candidate, drawings: Sequence[Drawn]) -> Drawn:
    """Its source; or else the drawing of its legend entry, or the one that is most like it."""
    name = candidate.series.name
    named = [drawn for drawn in drawings if name and drawn.name == name]
    return candidate.source or max(named or drawings, key=lambda drawn: support(candidate, drawn).mean())


def evidence(
    view: View, drawings: Sequence[Drawn], candidates: Sequence[Candidate], own: Sequence[Drawn], coverage: Coverage
) -> tuple[list[dict[str, float]], list[Floats]]:
    """Of each candidate as a whole, and of the places that each other one lacks. `own` is the drawing of each."""
    shared = {name: dilated(odds) for name, odds in view.shared.items()}
    parts = _parts_of(drawings)
    about = {drawn: _of_drawing(view, drawn, coverage) for drawn in set(own)}
    gaps = (view.scene.panel.box.distance_to(entry.text_box.centre) for entry in view.scene.entries)
    away = min(gaps, default=-1) / view.scene.text_height
    samples = {entry.name: entry.sample for entry in view.scene.entries}
    rows: list[dict[str, float]] = []
    apart = []
    for index, (candidate, drawn) in enumerate(zip(candidates, own, strict=True)):
        odds, (facts, line_found, points_found, hue_found) = support(candidate, drawn), about[drawn]
        others = np.reshape([support(candidate, other) for other in drawings if other is not drawn], (-1, len(odds)))
        on = {f"on any {name}": sampled(each, candidate.places, 2) for name, each in shared.items()}
        on |= {f"on a {name}": sampled(each, candidate.places, 2) for name, each in parts.items()}
        on |= _of_places(view, candidate, drawn)
        by_place = odds, others.max(0, initial=0), sampled(drawn.near_line, candidate.places), *on.values()
        apart.append(coverage.apart(candidate.places, np.column_stack(by_place)))
        found = (points_found if candidate.series.kind == "points" else line_found)[index]
        rows.append(
            facts
            | _of_shape(view, candidate)
            | {name: each.mean() for name, each in on.items()}
            | {
                "support": odds.mean(),
                "sure": (odds > SURE).mean(),
                "unlikely": (odds < UNLIKELY).mean(),
                "other support": others.mean(1).max(initial=0),
                "usual off colour": np.median(on["off colour"]),
                "most off colour": np.percentile(on["off colour"], 85),
                "line found": line_found[index],
                "points found": points_found[index],
                "hue found": hue_found[index],
                "fill found": _share_filled(view, candidate.series, drawn),
                "nearest hue": min(
                    (dist(drawn.prompt.hue, o.prompt.hue) for o in drawings if o is not drawn), default=2
                ),
                "fit": 2 / (1 / (found + 1e-6) + 1 / ((odds > 2 * UNLIKELY).mean() + 1e-6)),
                "joins markers": _share_joining(candidate, candidates),
                "beside markers": _share_beside(view, candidate, candidates),
                "shared places": _shared_across(candidate, candidates, coverage.overlaps[index]),
                "markers worth": candidate.markers_worth,
                "measured bars": sum(other.source is None for other in candidates),
                "drawings": len(drawings),
                "entries": len(view.scene.entries),
                "swatch": sample.height / view.scene.text_height if (sample := samples.get(drawn.name)) else 0,
                "lent": all(len(legend.plot_areas) > 1 for legend in view.scene.legends),
                "away": away,
                "siblings": sum(other.source is drawn for other in candidates),
            }
        )
    return rows, apart


def _parts_of(drawings: Sequence[Drawn]) -> dict[str, Map]:
    """By cell, what belongs to some series and may pass for another."""
    band, bar, *stems = (
        np.max([getattr(drawn, name) for drawn in drawings], axis=0)
        for name in ("band", "bar", "stem_up", "stem_across")
    )
    edges = (dilated(fill) + dilated(-fill) for fill in (band, bar))
    return dict(zip(("band's edge", "bar's edge", "stem"), (*edges, dilated(np.maximum(*stems))), strict=True))


def _of_drawing(view: View, drawn: Drawn, coverage: Coverage) -> tuple[dict[str, float], Floats, Floats, Floats]:
    """Facts; and for each candidate, the share that it has of the drawing's line, its points, and lines of its hue."""
    of_hue = view.bare_lines[0][shows_hue(view.bare_lines[1], drawn.prompt.hue)]
    (points, strength), line = drawn.peaks, drawn.near_line[::2, ::2]
    rows, columns = np.nonzero(line > 2 * UNLIKELY)
    ink, style = line[rows, columns], drawn.prompt.style
    facts = dict(zip(channels.KINDS, softmax(style[channels.KIND]), strict=True)) | {
        "told width": style[channels.WIDTH],
        "told dots": softmax(style[channels.DASH])[channels.DASHES.index("dotted")],
        "told solid": softmax(style[channels.DASH])[channels.DASHES.index("solid")],
        "told shape": softmax(style[channels.SHAPE])[:-1].max(),
        "told hollow": style[channels.HOLLOW],
        "told size": style[channels.SIZE],
        "from sample": drawn.prompt.sample is not None,
        "line ink": ink.sum() / view.box.width,
        "line strength": (ink**2).sum() / (ink.sum() + 1),
        "hue ink": len(of_hue) / view.box.width,
        "point ink": strength.sum(),
        "point strength": (strength**2).sum() / (strength.sum() + UNLIKELY),
        "point haze": drawn.point.sum() / (strength.sum() + 1),
        "bar ink": drawn.bar.mean(),
        "band ink": drawn.band.mean(),
        "end ink": (drawn.end**2).sum() / (strength.sum() + 1),
    }
    on_line = coverage.shares(np.c_[columns, rows] * 2.0 + 0.5, ink)
    return facts, on_line, coverage.shares(points, strength), coverage.shares(of_hue)


def _of_places(view: View, candidate: Candidate, drawn: Drawn) -> dict[str, Floats]:
    places, box = candidate.places, view.box
    x, y = (places[:, None] + AROUND).astype(int).clip(0, np.subtract(view.pixels.shape[1::-1], 1)).transpose(2, 0, 1)
    return {
        "off colour": np.abs(view.pixels[y, x] - view.on_light(candidate.series.style.colour)).max(2).min(1),
        "lightness": view.pixels[y[:, 0], x[:, 0]].min(1),
        "on words": view.is_worded[y[:, 0], x[:, 0]],
        "on frame": np.abs(places[:, [0, 1, 0, 1]] - (box.left, box.top, box.right, box.bottom)).min(1) < 2,
        "own hue": shows_hue(ink_at(view.pixels, places), drawn.prompt.hue),
    }


def _of_shape(view: View, candidate: Candidate) -> dict[str, float]:
    series, places, box = candidate.series, candidate.places, view.box
    unit = places / (box.width, box.height)
    steps = np.abs(np.diff(places, axis=0, prepend=places[:1]))
    centred = places - places.mean(0)
    return {
        "is line": series.kind in CURVES,
        "is filled": series.kind in ("boxes", "area"),
        "is bars": series.kind == "bars",
        "is bins": bool(series.marks[0].width),
        "cover": len(series.marks) * series.style.size * view.scale / box.width,
        "is joined": bool(series.style.dash),
        "is broken": series.style.dash not in ("", "solid"),
        "from network": candidate.source is not None,
        "named": bool(series.name),
        "doubts": len(series.doubts),
        "marks": len(series.marks),
        "segments": series.marks[-1].segment,
        "hidden": np.mean([mark.evidence == "hidden" for mark in series.marks]),
        "across": np.ptp(unit[:, 0]),
        "up": np.ptp(unit[:, 1]),
        "winding": np.hypot(*np.diff(unit, axis=0).T).sum() / (np.hypot(*np.ptp(unit, axis=0)) + 0.01),
        "bend": np.sqrt(max(np.linalg.eigvalsh(centred.T @ centred / len(places))[0], 0)),
        "spacing": min(np.median(KDTree(unit).query(unit, k=2)[0][:, 1]), 1),
        "level": (steps[:, 1] < SQUARE * steps[:, 0]).mean(),
        "upright": (steps[:, 0] < SQUARE * steps[:, 1]).mean(),
        "uneven": np.std(steps[1:, 0] if len(steps) > 1 else 0) / (steps[:, 0].mean() + 1),
        "gap": np.median(np.hypot(*steps.T)) / (series.style.size * view.scale + 1),
        "paleness": view.on_light(series.style.colour).min(),
        "size": series.style.size * view.scale,
        "width": series.style.width * view.scale,
        "tolerance": min(box.width, box.height),
        "zoom": view.scale,
    } | _of_categories(view, series)


def _of_categories(view: View, series: Series) -> dict[str, float]:
    """The share of the categories that it has a mark in, and the share of its marks that are alone in theirs."""
    panel = view.scene.panel
    axis = panel.up if panel.up.is_category else panel.across
    if not (axis.is_category and axis.ticks):
        return {"categories": -1, "alone in category": -1}
    places = np.array([(mark.x, mark.y)[axis is panel.up] for mark in series.marks])
    counts = np.bincount(np.abs(places[:, None] - [tick.pixel for tick in axis.ticks]).argmin(1))
    return {"categories": (counts > 0).sum() / len(axis.ticks), "alone in category": (counts == 1).sum() / len(places)}


def _share_joining(line: Candidate, candidates: Sequence[Candidate]) -> float:
    """The share of a line that runs straight from one marker of its drawing to the next, as a fit does not."""
    if line.series.kind != "line":
        return -1
    own = (each.places for each in candidates if each.source is line.source and each.series.kind == "points")
    chains = [evenly(places, 1.0) for places in own if 1 < len(places) < GRIDDED]
    if not chains:
        return -1
    return float((KDTree(np.vstack(chains)).query(line.places)[0] < 1).mean())


def _share_beside(view: View, bars: Candidate, candidates: Sequence[Candidate]) -> float:
    """The share of bars that end at a marker: the side of a square one looks like the end of a hollow bar."""
    markers = [each.places for each in candidates if each.series.kind == "points"]
    if bars.series.kind != "bars" or not markers:
        return -1
    ends = view.from_picture([(mark.x, mark.y) for mark in bars.series.marks])
    return float((KDTree(np.vstack(markers)).query(ends)[0] < 1.5 * view.unit).mean())


def _share_filled(view: View, bars: Series, drawn: Drawn) -> float:
    """The share of a drawing's fill that lies within the width of some bar."""
    along = int(bars.sideways)
    if bars.kind != "bars" or not (fill := (drawn.bar > SURE).sum(axis=along)).any():
        return -1
    middles = view.from_picture([(mark.x, mark.y) for mark in bars.marks])[:, [along]]
    gaps = KDTree(middles).query(2.0 * np.arange(len(fill))[:, None] + 1)[0]
    return float(np.average(gaps < bars.style.size * view.scale / 2 + 1, weights=fill))


def _shared_across(own: Candidate, candidates: Sequence[Candidate], within: Floats) -> float:
    """The share of its markers that stand above or below another series' markers, as data on one grid do."""
    apart = (each for each, share in zip(candidates, within, strict=True) if share < SURE)
    across = [each.places[:, 0] for each in apart if each.series.kind == "points" and len(each.places) < GRIDDED]
    if own.series.kind != "points" or not across:
        return -1
    return float((KDTree(np.concatenate(across)[:, None]).query(own.places[:, :1])[0] < 1).mean())
