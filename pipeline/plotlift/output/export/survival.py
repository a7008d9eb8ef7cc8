"""Each arm's curve and risk table as R's IPDfromKM takes them, and the patients that they imply."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from plotlift.marks import kind_of
from plotlift.marks.kind import SLACK
from plotlift.marks.survival import Survival, at_risk
from plotlift.output.export.known import Known
from plotlift.output.export.patients import Patients, reconstruct
from plotlift.output.record import Record
from plotlift.output.tables import Cell, Listed, series_of
from plotlift.stages.values import axes_of, rows_of, start_of
from plotlift.stages.values.wording import unit_of

ARM = ("figure", "panel", "panel_label", "series", "arm", "status")
ARM_COLUMNS = (*ARM, "outcome", "time_unit", "n", "events", "curve_file", "risk_file", "note", "reason")
NEAR_START = 0.02  # shares of the follow-up, and of full survival, within which a curve starts
SLANTED = 0.1  # share of its fall that a stepped line may make on slopes
MAX_MISFIT = 0.05  # survival by which the patients' own curve may leave the one that was read
MAX_PATIENTS = 1_000_000  # in one arm
TIME_DIGITS = 6

Curve = list[tuple[float, float]]
Risk = list[tuple[float, int]]


def survival_tables(
    records: Iterable[Record], known: Known, notes: list[str]
) -> Iterator[tuple[str, Sequence[Sequence[Cell]]]]:
    """By file name. IPDfromKM allows no third column, so a doubtful arm is marked in its files' names."""
    arms: list[Sequence[Cell]] = [ARM_COLUMNS]
    patients: list[Sequence[Cell]] = [(*ARM, "time", "event")]
    for listed in (listed for record in records for listed in series_of(record)):
        where = f"{listed.record.figure}, panel {listed.panel}, series {listed.number}"
        is_known = isinstance(kind_of(listed.plot, listed.series), Survival)
        curve = _curve(listed) if is_known or _is_stepped(listed) else []
        if not curve:
            notes += [f"{where} does not fall from 1 or 100% at time 0, and was left out"] * is_known
            continue
        risk = _risk(listed, known, curve[-1][0])
        found, note = _patients(listed, curve, risk)
        notes += [f"{where}: {note}"] * bool(note)
        reasons = listed.reasons + ([note] if found and note else [])
        stem = f"{listed.record.figure}-panel-{listed.panel}-series-{listed.number}" + "-review" * bool(reasons)
        files = f"{stem}-curve.csv", f"{stem}-risk.csv" if risk else ""
        yield files[0], [("time", "surv"), *curve]
        if risk:
            yield files[1], [("trisk", "nrisk"), *risk]
        status = "review" if reasons else "ok"
        arm = listed.record.figure, listed.panel, listed.panel_label, listed.number, listed.series.name, status
        time, outcome = axes_of(listed.plot, listed.series)
        counts = (risk[0][1], len(found.events)) if found else (None, None)
        arms.append(
            (*arm, outcome.label or listed.panel_title, unit_of(time), *counts, *files, note, "; ".join(reasons))
        )
        if found:
            ends = [(time, 1) for time in found.events.tolist()] + [(time, 0) for time in found.censored.tolist()]
            patients += [(*arm, float(f"{time:.{TIME_DIGITS}g}"), event) for time, event in sorted(ends)]
    if len(arms) == 1:
        notes.append("No figure has a survival curve")
    yield "arms.csv", arms
    yield "patients.csv", patients


def _is_stepped(listed: Listed) -> bool:
    """Whether a line falls in upright steps, and never rises."""
    if not kind_of(listed.plot, listed.series).is_curve or len(listed.series.marks) < 3:
        return False
    x, y = np.array([(mark.x, mark.y) for mark in listed.series.marks]).T
    across, down = np.diff(x), np.diff(y).clip(0)
    slanted = down[(across > 2 * SLACK) & (down > SLACK / 2)].sum()
    return bool((np.maximum.accumulate(y) - y).max() <= SLACK and slanted < SLANTED * down.sum())


def _curve(listed: Listed) -> Curve:
    """From (0, 1), with the reading's small wobbles taken out. Empty if it is no survival curve."""
    rows = rows_of(listed.plot, listed.series, listed.record.reading.turn)
    points = [(row.x, row.y) for row in rows if row.x is not None and row.y is not None]
    if len(points) < 2 or axes_of(listed.plot, listed.series)[0].is_category:
        return []
    times, levels = np.array(points).T
    levels /= 100 if levels[0] > 1 + NEAR_START else 1
    starts_whole = abs(levels[0] - 1) <= NEAR_START and abs(times[0]) <= NEAR_START * times[-1]
    if not starts_whole or levels[-1] > levels[0] + NEAR_START:
        return []
    times, levels = np.maximum.accumulate(times.clip(0)), np.minimum.accumulate(levels.clip(0, 1)).round(12)
    return list(dict.fromkeys([(0.0, 1.0), *zip(times.tolist(), levels.tolist(), strict=True)]))


def _risk(listed: Listed, known: Known, end: float) -> Risk:
    """The printed numbers, and before them the arm's size where they do not start at time 0."""
    timed = [(start_of(listed.plot, note)[0], count) for note, count in at_risk(listed.series)]
    risk = {time if time > NEAR_START * end else 0.0: count for time, count in timed if isinstance(time, int | float)}
    told = known.about(listed, listed.series.name)[1]
    if size := told or risk.get(0.0) or rows_of(listed.plot, listed.series, listed.record.reading.turn)[0].n:
        risk[0.0] = size
    return sorted(risk.items())


def _patients(listed: Listed, curve: Curve, risk: Risk) -> tuple[Patients | None, str]:
    """With why there are none, or why they are doubtful."""
    if not risk or risk[0][0] > 0 or not risk[0][1]:
        return None, "no patients, since the arm's size is not printed; give its n with --known"
    if risk[0][1] > MAX_PATIENTS:
        return None, f"no patients, since the arm has more than {MAX_PATIENTS:,}"
    if any(before < after for (_, before), (_, after) in pairwise(risk)):
        return None, "no patients, since the numbers at risk rise"
    times = (start_of(listed.plot, note)[0] for note in listed.series.annotations if note.kind == "censored")
    marks = [max(time, 0.0) for time in times if isinstance(time, int | float)]
    found = reconstruct(curve, risk, marks)
    if len(risk) == 1 and not marks:
        return found, "with no numbers at risk or censor marks, nobody is taken to be censored before the end"
    return found, "its numbers at risk do not fit its curve" if found.misfit > MAX_MISFIT else ""
