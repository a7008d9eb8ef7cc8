"""The edges of the shaded bands around a plot's lines, found together, since bands overlap."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from plotlift.stages.series.bands.edges import Belief, find_edges
from plotlift.stages.series.bands.layers import fit_layers
from plotlift.stages.series.bands.pale_fills import WAYS, PaleFill, Sections, Stroke, cut_sections, find_pale_fill
from plotlift.stages.series.prompted.lines import Indices
from plotlift.stages.series.prompted.view import Floats, View

MOST_BANDS = 14  # bounds the time
GREY, HUED = np.full(3, 140), 30  # some programs shade every band so; and levels between the channels of a hue
FILL_WORTH = 0.25  # mean cost that a grey fill must save, to be believed among coloured ones
BESIDE = 60  # tones taken from beside each line, to learn the fills
SHOWN = 1.2  # pixels of band that must show on each side of the line
BANDED = 0.04  # share of a line's length along which they must
SOME_BAND = 0.2  # probability
BAND_ODDS = 0.08  # mean probability by the network; without it, the tint is blur or ringing
THIN_COVER = 6  # pixels; an edge beneath so little is taken to lie in its middle
RIM = 1.5  # pixels by which the cover of a line is wider than its stroke
HIDDEN_WIDTH = 0.3  # stroke widths from the line's centre: the guess for an edge beneath it


@dataclass(frozen=True, eq=False)
class Band:
    x: Floats
    reach: Floats  # above and below the line, at each x
    covered: NDArray[np.bool_]  # whether both edges lie beneath the line


def find_bands(view: View, strokes: Sequence[Stroke]) -> dict[Stroke, Band]:
    lines = [each for each in strokes if each.width and each.span[1] - each.span[0] > 2 * view.unit][:MOST_BANDS]
    if sum(np.count_nonzero(line.band > SOME_BAND) for line in lines) < (view.unit / 2) ** 2:
        return {}
    pale_fill = find_pale_fill(view, strokes)
    sections = cut_sections(pale_fill, lines)
    tones, owners = _beside(pale_fill, sections)
    if not len(tones):
        return {}
    fills = np.array([pale_fill.tone_of(line.colour) for line in lines])
    coloured = [np.ptp(line.colour) > HUED for line in lines]
    if 1 < sum(coloured) < len(lines) and _suffice(fills[coloured], fills, tones):
        lines, fills = list(compress(lines, coloured)), fills[coloured]
        sections = cut_sections(pale_fill, lines)
        tones, owners = _beside(pale_fill, sections)
    layers = fit_layers([fills, np.tile(pale_fill.tone_of(GREY), (len(lines), 1))], tones, owners)
    belief = find_edges(pale_fill, sections, layers)
    banded = np.flatnonzero(_are_banded(sections, belief)).tolist()
    return {lines[index]: _band(view, sections, index, belief.reach[index], lines[index]) for index in banded}


def _suffice(some: Floats, fills: Floats, tones: Floats) -> bool:
    """Whether some of the fills explain the tones as well as all. Where two hues overlap they look like a grey fill."""
    nobody = np.full(len(tones), -1)
    fewer, every = (fit_layers([each], tones, nobody).costs(tones).min(axis=0).mean() for each in (some, fills))
    return bool(fewer < every + FILL_WORTH)


def _are_banded(sections: Sections, belief: Belief) -> NDArray[np.bool_]:
    """One band must be beyond doubt. Then a trace of another is enough, as the rest may lie beneath its line."""
    within, length = sections.before(belief.reach), sections.inside.sum(axis=1)
    showing = (belief.cases * within).sum(axis=-1)
    odds = (sections.told * within).sum(axis=(1, 2, 3))
    is_sure = (showing.min(axis=1) > SHOWN).sum(axis=1) > BANDED * length
    is_sure &= odds > BAND_ODDS * within.sum(axis=(1, 2, 3))
    return np.asarray(is_sure.any() & ((showing.max(axis=1) > SHOWN / 2).sum(axis=1) > BANDED * length))


def _beside(pale_fill: PaleFill, sections: Sections) -> tuple[Floats, Indices]:
    """A sample of the tones next to the lines, where both sides are tinted, and the line of each."""
    first = np.minimum((~sections.covered).argmax(axis=-1) + 1, len(sections.distances) - 1)
    cells = np.take_along_axis(sections.cells, first[..., None], axis=-1)[..., 0]
    tinted = pale_fill.tinted.ravel()[cells].all(axis=1) & sections.inside
    owners, columns = np.nonzero(tinted & (tinted.sum(axis=1) > BANDED * sections.inside.sum(axis=1))[:, None])
    step = 2 * len(owners) // (BESIDE * min(len(cells), 4)) + 1
    owners, columns = owners[::step], columns[::step]
    further = sections.cells[owners, :, columns]
    further = further[pale_fill.tinted.ravel()[further]]
    further = further[:: len(further) // (2 * len(owners) + 1) + 1]
    chosen = np.concatenate([cells[owners, :, columns].ravel(), further])
    return pale_fill.tones.reshape(-1, 3)[chosen], np.concatenate([np.repeat(owners, 2), np.full(len(further), -1)])


def _band(view: View, sections: Sections, index: int, reach: Indices, line: Stroke) -> Band:
    """An edge that something covers runs on between the places where it shows, as far as the cover allows."""
    width, (left, right) = line.width, line.span
    # A line's caps stick out past its band.
    inside = sections.inside[index] & (
        np.minimum(sections.x - left, right - sections.x) > min(width / 2 + 1, view.unit / 2)
    )
    x, y, covered, reach = (
        sections.x[inside],
        sections.y[index, inside],
        sections.covered[index][:, inside],
        reach[:, inside],
    )
    within = sections.distances <= reach[..., None]
    last_in = np.where(within & ~covered, sections.distances, -1).max(axis=-1)
    first_out = np.where(~within & ~covered, sections.distances, 1e4).min(axis=-1)
    shift = WAYS[:, None] * (np.floor(y) + 0.5 - y)
    least, most = np.maximum(last_in + 0.5 + shift, 0), first_out - 0.5 + shift
    is_beneath = (last_in < 0) & (most < width / 2 + RIM + 1)
    guess = np.where(is_beneath, np.maximum(HIDDEN_WIDTH * width, most - RIM), (least + most) / 2)
    for own, known, low, high in zip(
        guess, is_beneath | (most - least < np.where(last_in < 0, 0, THIN_COVER)), least, most, strict=True
    ):
        own[:] = np.clip(np.interp(x, x[known], own[known]) if known.any() else low, low, high)
    edges = y + WAYS[:, None] * guess
    is_cut = ((edges < view.box.top + 3) | (edges > view.box.bottom - 3)) & (last_in >= 0) & (first_out >= 1e4)
    is_cut |= (edges < view.box.top - width - RIM) | (edges > view.box.bottom + width + RIM)
    return Band(x, np.where(is_cut, np.nan, guess), (last_in < 0).all(axis=0))
