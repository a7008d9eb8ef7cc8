"""What a person knows from a paper's text, and its figures do not say: group sizes, and what error bars stand for."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from plotlift.errors import UsageError
from plotlift.output.tables import Listed, read_csv
from plotlift.stages.values.spread import Meaning

KEYS = ("figure", "panel", "panel_label", "series", "series_name", "group")
STATISTICS = {"sd": "SD", "se": "SE", "sem": "SE", "iqr": "IQR", "range": "range", "ci": "CI"}


@dataclass(slots=True)
class _Fact:
    line: int
    keys: dict[str, str]  # those that are filled in
    meaning: Meaning | None
    n: int | None
    is_used: bool = False


class Known:
    """A row holds for every group that its filled `KEYS` match. A later row overrules an earlier one."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._by_figure: dict[str, list[_Fact]] = defaultdict(list)
        try:
            rows = list(read_csv(path)) if path else []
        except OSError as error:
            raise UsageError(f"cannot read {path}: {error.strerror}") from error
        for line, row in enumerate(rows, 2):
            cells = {column.lower(): text.strip() for column, text in row.items()}
            if "figure" not in cells or not {"spread_is", "n"} & set(cells):
                raise UsageError(f"{path} needs the column figure, and spread_is or n")
            keys = {key: cells[key].casefold() for key in KEYS if cells.get(key)}
            where = f"{path}, row {line}"
            fact = _Fact(line, keys, _meaning(cells.get("spread_is", ""), where), _size(cells.get("n", ""), where))
            if fact.meaning or fact.n:
                self._by_figure[keys.get("figure", "")].append(fact)

    def about(self, listed: Listed, group: str) -> tuple[Meaning | None, int | None]:
        names = listed.record.figure, listed.panel, listed.panel_label, listed.number, listed.series.name, group
        own = {key: str(name).strip().casefold() for key, name in zip(KEYS, names, strict=True)}
        meaning, n = None, None
        for fact in sorted(self._by_figure[own["figure"]] + self._by_figure[""], key=lambda fact: fact.line):
            if fact.keys.items() <= own.items():
                meaning, n, fact.is_used = fact.meaning or meaning, fact.n or n, True
        return meaning, n

    def unused(self) -> list[str]:
        lines = sorted(fact.line for facts in self._by_figure.values() for fact in facts if not fact.is_used)
        return [f"{self._path}, row {line} matches no group" for line in lines]


def _meaning(text: str, where: str) -> Meaning | None:
    plain = re.sub(r"[\s%]|\.(?!\d)", "", text.lower())
    if interval := re.fullmatch(r"([1-9]\d(?:\.\d+)?)ci|ci([1-9]\d(?:\.\d+)?)", plain):
        return Meaning("CI", float(interval[1] or interval[2]))
    if plain and plain not in STATISTICS:
        raise UsageError(f'{where}: spread_is is "{text}"; write SD, SE, 95% CI, IQR or range')
    return Meaning(STATISTICS[plain]) if plain else None


def _size(text: str, where: str) -> int | None:
    if text and not re.fullmatch(r"[1-9]\d{0,8}(\.0)?", text):
        raise UsageError(f'{where}: n is "{text}"; write a whole number above 0')
    return int(float(text)) if text else None
