"""Axis labels, titles and panel letters: the words that the role model gives to each plot area."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse.csgraph import connected_components

from plotlift.model.axes import Panel
from plotlift.model.geometry import Box
from plotlift.model.text import Role, Word
from plotlift.stages.axes.caption_ink import with_whole_labels
from plotlift.stages.axes.categories import joined_text
from plotlift.stages.axes.roles import CAPTIONS, ROLES, Chances, judge_words, likeliest_roles
from plotlift.stages.axes.roles.evidence import edges_of, gaps_between
from plotlift.stages.axes.roles.layout import Floats, Layout, frames_of, free_words, make_layout, own_ticks
from plotlift.stages.axes.sheet import Sheet
from plotlift.stages.text import Engine

# The chance from which the likeliest word is taken. Nearly every axis has a label, but a false title misleads.
LIKELY = {"across": 0.05, "up": 0.05, "second": 0.05, "title": 0.4, "letter": 0.25}
JOINS = 0.35  # the chance from which a word next to that one is a part of its caption
GAP = 3.0  # text heights between the words or lines of one caption
SPACE = 1.5  # text heights from a panel's letter to the title after it
CASELESS = "ciko"  # letters whose capitals look the same

Captions = dict[str, list[Word]]  # by role


def with_captions(sheet: Sheet, panels: Sequence[Panel], engine: Engine) -> list[Panel]:
    words = free_words(sheet.words, panels)
    if not sheet.picture.words:
        words = with_whole_labels(sheet, words, panels, engine)
    if not (words and panels):
        return list(panels)
    layout = make_layout(sheet.picture.pixels, words, frames_of(panels), sheet.height)
    chances = judge_words(layout)
    found = choose_captions(layout, chances)
    letters = [word.text.strip("(). ") for captions in found for word in captions["letter"]]
    roles, areas = likeliest_roles(layout, chances), {frame.box: i for i, frame in enumerate(layout.frames)}
    strips = _row_strips(panels, layout)
    further = Counter(panel.box for panel in panels if panel.second)

    def captioned(panel: Panel) -> Panel:
        own = found[areas[panel.box]]
        if panel.second and further[panel.box] > 1:
            own = own | {"second": _beyond_ticks(panel, layout)}
        strip = strips.get(panel.box, [])
        own = {role: [word for word in words if word not in strip] for role, words in own.items()} | {"strip": strip}
        return _captioned(panel, own, letters, roles[areas[panel.box]])

    return [captioned(panel) for panel in panels]


def choose_captions(layout: Layout, chances: Chances) -> list[Captions]:
    """For each plot area and role, the likeliest word with those that carry it on."""
    boxes = edges_of((word.box for word in layout.words), layout.height)
    is_near = gaps_between(boxes, boxes).max(axis=2) < GAP
    chances = _with_lettered_titles(_one_role_each(chances), boxes)

    def caption(area: int, role: int) -> list[Word]:
        own = chances[:, area, role]
        best = int(own.argmax())
        if own[best] < LIKELY[ROLES[role]]:
            return []
        if ROLES[role] == "letter":
            return [layout.words[best]]
        members = np.union1d(np.flatnonzero(own > JOINS), best)
        groups = connected_components(is_near[np.ix_(members, members)])[1]
        return [layout.words[i] for i in members[groups == groups[members == best]]]

    return [{name: caption(area, ROLES.index(name)) for name in ROLES[CAPTIONS]} for area in range(len(layout.frames))]


def _one_role_each(chances: Chances) -> Chances:
    """Only the chances of each word's likeliest kind of caption; none of a word that is likelier a legend's entry."""
    best = chances.max(axis=1)
    usual = np.where(best[:, ROLES.index("entry")] > 0.5, 0, CAPTIONS.start + best[:, CAPTIONS].argmax(axis=1))
    return np.asarray(chances * (usual[:, None, None] == np.arange(len(ROLES))))


def _with_lettered_titles(chances: Chances, boxes: Floats) -> Chances:
    """A title that follows a panel's letter belongs to the plot areas of that letter."""
    chances, gaps = chances.copy(), gaps_between(boxes, boxes)
    follows = (gaps[..., 0] < SPACE) & (gaps[..., 1] < -0.5) & (boxes[:, 0] > boxes[:, None, 0])
    letters, titles = chances[..., ROLES.index("letter")], chances[..., ROLES.index("title")]
    for area, letter in enumerate(letters.argmax(axis=0)):
        if letters[letter, area] >= LIKELY["letter"]:
            titles[follows[letter] & (titles.max(axis=1) > min(LIKELY.values())), area] = 1
    return chances


def _row_strips(panels: Sequence[Panel], layout: Layout) -> dict[Box, list[Word]]:
    """In a grid of facets, the turned words after the last panel of each row say what the row shows."""
    turned = [word for word in layout.words if abs(word.angle) == 90]
    # The label of an axis on the right stands there too.
    twins = {each.box for each in panels for tick in own_ticks(each, each.up) if tick.left > each.box.centre[0]}
    strips = {}
    for box in dict.fromkeys(panel.box for panel in panels):
        row = [
            each.box
            for each in panels
            if abs(each.box.top - box.top) + abs(each.box.bottom - box.bottom) < layout.height
        ]
        last = max(row, key=lambda each: each.right)
        reach = last.right + GAP * layout.height
        beside = (word for word in turned if last.right - layout.height < word.box.left < reach and last not in twins)
        if own := [word for word in beside if abs(word.box.centre[1] - last.centre[1]) < SPACE * layout.height]:
            strips[box] = own
    return strips if len({words[0] for words in strips.values()}) > 1 else {}


def _beyond_ticks(panel: Panel, layout: Layout) -> list[Word]:
    """The label of one of several further y axes, which the model does not tell apart: the turned word next to it."""
    ticks, middle = own_ticks(panel, panel.up), panel.box.centre
    if not ticks:
        return []
    place = ticks[0].centre[0], middle[1]
    beyond = [word for word in layout.words if word.angle and (word.box.left - place[0]) * (place[0] - middle[0]) > 0]
    near = [word for word in beyond if word.box.distance_to(place) < 2 * GAP * layout.height]
    return sorted(near, key=lambda word: word.box.distance_to(place))[:1]


def _captioned(panel: Panel, captions: Captions, letters: Sequence[str], roles: Sequence[Role]) -> Panel:
    texts = {role: joined_text(words) if words else "" for role, words in captions.items()}
    return replace(
        panel,
        across=replace(panel.across, label=texts["across"]),
        up=replace(panel.up, label=texts["second" if panel.second else "up"]),
        title=", ".join(filter(None, (texts["title"], texts["strip"]))),
        label=_in_usual_case(texts["letter"].strip("(). "), letters),
        text_boxes=(*panel.text_boxes, *(word.box for words in captions.values() for word in words)),
        roles=() if panel.second else tuple(roles),
    )


def _in_usual_case(letter: str, letters: Sequence[str]) -> str:
    """In the case of the figure's other letters, as "C" and "c" look alike."""
    capitals = [each.isupper() for each in letters if each.lower() not in CASELESS] or [letter.isupper()]
    return letter.upper() if 2 * sum(capitals) > len(capitals) else letter.lower()
