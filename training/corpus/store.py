"""Which figures are drawn, where their labels lie, and the packed truth."""

import csv
import json
import lzma
import os
import random
from functools import cache
from pathlib import Path

COUNTS = {"test": 200, "valid": 401, "train": 420}
LIFE_SCIENCES = "oa-"
PACKED = Path(__file__).parent / "truth"


def corpus() -> Path:
    return Path(os.environ.get("PLOTLIFT_CORPUS", "../shared/corpus"))


def work(*parts: str) -> Path:
    """A file in the labellers' folder, with the folders above it made."""
    path = Path(os.environ.get("PLOTLIFT_LABELS", "outputs/labels")).joinpath(*parts)
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


@cache
def sources(folder: Path) -> dict[str, dict[str, str]]:
    with (folder / "sources.csv").open(encoding="utf-8") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


def source_of(name: str) -> dict[str, str]:
    return sources(corpus())[name]


def drawn(part: str) -> list[str]:
    """In a fixed random order, so that any first few are a random sample too.

    `train` is no sample: its figures from the life sciences come first, since they are few and the hardest.
    """
    names = sorted(name for name, row in sources(corpus()).items() if row["part"] == part)
    random.Random(0).shuffle(names)
    if part == "train":
        names.sort(key=lambda name: not name.startswith(LIFE_SCIENCES))
    return names[: COUNTS[part]]


def truth_path(name: str, aside: bool = False) -> Path:
    """The referee reads only `*.json`, so a figure that is set aside has another suffix."""
    return work("truth", source_of(name)["part"], name + (".aside" if aside else ".json"))


def finished(name: str) -> Path | None:
    return next((path for aside in (False, True) if (path := truth_path(name, aside)).exists()), None)


def save(name: str, truth: dict) -> None:
    aside = "aside" in truth
    truth_path(name, aside).write_text(json.dumps(truth, ensure_ascii=False, allow_nan=False), "utf-8")
    truth_path(name, not aside).unlink(missing_ok=True)


def read_packed(part: str, packed: Path = PACKED) -> dict[str, dict]:
    """Each figure's truth by its name. One that is set aside has the key `aside`, and no panels."""
    with lzma.open(packed / f"{part}.jsonl.xz", "rt", encoding="utf-8") as file:
        return {truth["name"]: truth for truth in map(json.loads, file)}


def pack(part: str, packed: Path = PACKED) -> Path:
    """Add the finished figures to those that are packed already."""
    target = packed / f"{part}.jsonl.xz"
    truths = read_packed(part, packed) if target.exists() else {}
    truths |= {name: json.loads(path.read_text("utf-8")) for name in drawn(part) if (path := finished(name))}
    lines = [json.dumps(truths[n], ensure_ascii=False, separators=(",", ":")) for n in drawn(part) if n in truths]
    packed.mkdir(exist_ok=True)
    target.write_bytes(lzma.compress("".join(line + "\n" for line in lines).encode()))
    return target


def unpack(part: str, folder: Path, packed: Path = PACKED) -> list[str]:
    """Write a truth file for each chart, as the referee wants them, and give their names."""
    charts = {name: truth for name, truth in read_packed(part, packed).items() if "aside" not in truth}
    folder.mkdir(parents=True, exist_ok=True)
    for name, truth in charts.items():
        (folder / f"{name}.json").write_text(json.dumps(truth, ensure_ascii=False), "utf-8")
    return list(charts)
