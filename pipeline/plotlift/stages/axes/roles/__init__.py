"""The role model: what each word is for, and which plot areas it serves. `training/roles/` fits it."""

from typing import get_args

import numpy as np
from numpy.typing import NDArray

from plotlift.model.text import Role, RoleName
from plotlift.networks import open_network
from plotlift.stages.axes.roles.evidence import gather_evidence, nearest_areas
from plotlift.stages.axes.roles.layout import Layout

ROLES: tuple[RoleName, ...] = get_args(RoleName)
CAPTIONS = slice(ROLES.index("across"), ROLES.index("letter") + 1)  # these may serve several plot areas
NAMING = [ROLES.index("entry"), ROLES.index("name")]

Chances = NDArray[np.float32]  # by word, plot area and role


def judge_words(layout: Layout) -> Chances:
    evidence = gather_evidence(layout)
    chances = open_network("roles").run(evidence.reshape(-1, evidence.shape[2]))[-1]
    return chances.reshape(*evidence.shape[:2], len(ROLES))


def likeliest_roles(layout: Layout, chances: Chances) -> list[list[Role]]:
    """Of the words nearest to each plot area. A caption keeps its role though it serves another area."""
    roles: list[list[Role]] = [[] for _ in layout.frames]
    for word, area, by_area in zip(layout.words, nearest_areas(layout), chances, strict=True):
        own = by_area[area].copy()
        own[CAPTIONS] = by_area[:, CAPTIONS].max(axis=0)
        own[0] = 1 - own[1:].sum()
        chance, naming = (round(float(each), 3) for each in (own.max(), own[NAMING].sum()))
        roles[area].append(Role(word.box, ROLES[own.argmax()], chance, naming))
    return roles
