"""Which hints speak for one figure."""

import hashlib
from collections.abc import Collection, Iterable, Sequence
from math import dist
from pathlib import Path
from typing import TypeVar

import msgspec
from PIL import ImageColor

from plotlift.hints import form
from plotlift.hints.form import HintsFile
from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Box, Colour
from plotlift.model.hints import Hints, ScaleHint, SeriesHint, TickHint

EDITS_FILE = "edits.toml"
STALE_EDITS = Doubt("the input file has changed since its edits were made, so they were not applied")
STALE_HINTS = Doubt("the input file has changed since its hints were written, so they were not applied")
SAME_TICK = 2.0  # pixels; a second hint this near corrects the first

_Entry = TypeVar("_Entry", bound=form.Entry | form.Panel)


def hints_beside(source: Path) -> list[Path]:
    """`loss.hints.toml` for `loss.png`, and `loss.png.hints.toml`, which tells it from `loss.pdf`. Or `.json`."""
    names = dict.fromkeys(f"{start}.hints.{end}" for start in (source.stem, source.name) for end in ("json", "toml"))
    return [path for name in names if _is_file(path := source.with_name(name))]


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # the source's name is so long that a longer one cannot exist
        return False


def is_stale(file: HintsFile, source_sha256: str) -> bool:
    return file.source_sha256 not in ("", source_sha256) and not _is_empty(file)


def figures_named(files: Iterable[HintsFile]) -> set[str]:
    tables = (table for f in files for table in (f.plot_area, f.tick, f.scale, f.series, f.ignore, f.panel))
    return {entry.figure for table in tables for entry in table if entry.figure}


def digest_of(file: HintsFile) -> str:
    """Of what the file says, however it is typed; empty if it says nothing."""
    return "" if _is_empty(file) else hashlib.sha256(msgspec.json.encode(file)).hexdigest()[:16]


def _is_empty(file: HintsFile) -> bool:
    return file == HintsFile(source_sha256=file.source_sha256)


def hints_for(files: Iterable[HintsFile], names: Collection[str], source_sha256: str) -> Hints:
    """Join the files' hints for the figure known by `names`. Where two disagree, the later one holds."""
    given = list(files)
    fresh = [file for file in given if not is_stale(file, source_sha256)]

    def mine(tables: Iterable[Sequence[_Entry]]) -> list[_Entry]:
        return [entry for table in tables for entry in table if not entry.figure or entry.figure in names]

    scales = {(scale.axis, scale.at): scale.kind for scale in mine(file.scale for file in fresh)}
    return Hints(
        plot_areas=tuple(dict.fromkeys(Box(*area.box) for area in mine(file.plot_area for file in fresh))),
        ticks=_last_word_on_each(mine(file.tick for file in fresh)),
        scales=tuple(ScaleHint(axis, kind, at) for (axis, at), kind in scales.items()),
        series=tuple(
            SeriesHint(series.name, _rgb(series.colour), series.through, series.kind)
            for series in mine(file.series for file in fresh)
        ),
        ignore=tuple(Box(*region.box) for region in mine(file.ignore for file in fresh)),
        panels=tuple(mine(file.panel for file in fresh)),
        edits=tuple(edit for file in fresh for edit in file.edit),
        doubts=(STALE_HINTS,) if len(fresh) < len(given) else (),
    )


def _last_word_on_each(ticks: list[form.Tick]) -> tuple[TickHint, ...]:
    cells: dict[tuple[str, int, int], TickHint] = {}
    for tick in ticks:
        column, row = (int(coordinate // SAME_TICK) for coordinate in tick.at)
        for cell in [(tick.axis, column + i, row + j) for i in (-1, 0, 1) for j in (-1, 0, 1)]:
            if cell in cells and dist(cells[cell].at, tick.at) <= SAME_TICK:
                del cells[cell]
        cells[tick.axis, column, row] = TickHint(tick.axis, tick.at, tick.value)
    return tuple(cells.values())


def _rgb(colour: str | None) -> Colour | None:
    if colour is None:
        return None
    red, green, blue, *_ = ImageColor.getrgb(colour)
    return red, green, blue
