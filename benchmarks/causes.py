"""Sorts what a run loses of `named` by cause: causes.py TRUTH SCORES.json, the second from the referee's --json."""

import json
import re
import sys
from pathlib import Path

import pandas as pd


def losses(case: dict, wanted: int) -> dict[str, float]:
    """A series that was read, but of which no value counts, is put down to its scale."""
    counts = [found for note in case["notes"] if (found := re.fullmatch(r"(\d+) series for \d+", note))]
    read, wanted = int(counts[0][1]) if counts else wanted, max(wanted, 1)
    missing = max(wanted - read, 0) / wanted
    surplus = case["data"] * max(read - wanted, 0) / wanted
    scale = max(sum(": F1 0.00, " in note for note in case["notes"]) / wanted - missing, 0)
    return {
        "scale": scale,
        "missing series": missing,
        "surplus series": surplus,
        "wrong values": 1 - case["data"] - scale - missing - surplus,
        "wrong name": case["data"] - case["named"],
    }


def main(truths: Path, scores: Path) -> None:
    rows = []
    for case in json.loads(scores.read_bytes())["cases"]:
        panels = json.loads((truths / f"{case['case']}.json").read_bytes())["panels"]
        rows.append(losses(case, sum(not series.get("optional") for panel in panels for series in panel["series"])))
    print("named lost to:", ", ".join(f"{cause} {loss:.3f}" for cause, loss in pd.DataFrame(rows).mean().items()))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
