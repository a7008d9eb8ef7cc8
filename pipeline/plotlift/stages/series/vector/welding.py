"""Fills that a program cut into triangles, made whole again. MATLAB writes markers, bars and bands so."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from plotlift.model.outlines import Points, box_of
from plotlift.model.picture import Path

Vertex = tuple[float, float]
Edge = tuple[Vertex, Vertex]


def weld(paths: Iterable[tuple[int, Path]]) -> Iterator[tuple[int, Path]]:
    """Each run of plain triangles of one colour becomes the outlines of what they cover."""
    for paint, group in groupby(paths, lambda each: _triangle_paint(each[1])):
        run = list(group)
        if paint is None:
            yield from run
            continue
        for order, first, edges in _meshes(run):
            rings = tuple(_rings(edges))
            if rings:
                yield order, replace(first, pieces=rings, box=box_of(np.vstack(rings)))


def _triangle_paint(path: Path) -> object:
    if path.stroke or not path.fill or any(len(piece) > 4 for piece in path.pieces):
        return None
    triangles = all(len(p) == 3 or len(p) == 4 and (p[0] == p[3]).all() for p in path.pieces)
    return (path.fill, path.fill_opacity) if triangles else None


def _meshes(run: list[tuple[int, Path]]) -> list[tuple[int, Path, set[Edge]]]:
    """The outer edges of each group of triangles that follow each other and share a corner."""
    meshes: list[tuple[int, Path, set[Edge]]] = []
    corners: set[Vertex] = set()
    for order, path in run:
        for piece in path.pieces:
            a, b, c = (tuple(vertex) for vertex in piece[:3].round(3).tolist())
            turn = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
            if not turn:
                continue
            if corners.isdisjoint((a, b, c)) or meshes[-1][2] >= {(a, b), (b, c)} or meshes[-1][2] >= {(b, a), (c, b)}:
                meshes.append((order, path, set()))
                corners = set()
            corners.update((a, b, c))
            for start, end in pairwise((a, b, c, a) if turn > 0 else (a, c, b, a)):
                meshes[-1][2].symmetric_difference_update(
                    [(end, start) if (end, start) in meshes[-1][2] else (start, end)]
                )
    return meshes


def _rings(edges: set[Edge]) -> Iterator[Points]:
    onward: dict[Vertex, list[Vertex]] = {}
    for start, end in sorted(edges):
        onward.setdefault(start, []).append(end)
    for first, ends in onward.items():
        ring = [first]
        while ends:
            ring.append(ends.pop())
            ends = onward.get(ring[-1], [])
        if len(ring) > 3:
            yield np.array(ring)
