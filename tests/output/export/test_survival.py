from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from benchmarks.survival import MONTHS, errors, exported, trial
from plotlift.model.doubt import Doubt
from plotlift.model.series import Annotation
from plotlift.output.export import export
from plotlift.output.export.patients import reconstruct
from readings import numeric_axis, plot_of, record_of, series_at, write_results

PERCENT = numeric_axis((100.0, 0.0), (50.0, 350.0), label="Survival (%)")
STEPS = (100, 50), (150, 50), (150, 110), (250, 110), (250, 230), (400, 230)  # to 80% at 0.5, and 40% at 1.5


def arm(*counts, steps=STEPS, **fields):
    notes = tuple(Annotation("at-risk", str(count), (102 + 100 * i, 380)) for i, count in enumerate(counts))
    return series_at(*steps, kind="line", annotations=notes, **fields)


def exported_files(out, *arms, status="ok", known=None):
    write_results(out, record_of(plot_of(*arms, up=PERCENT), status=status))
    done = export(out, "survival", known=known)
    return {path.name: pd.read_csv(path, keep_default_na=False) for path in done.path.iterdir()}, done.notes


def test_an_arm_as_ipdfromkm_takes_it_and_its_patients(tmp_path):
    files, notes = exported_files(tmp_path, arm(10, 8, 4, 2, name="Drug"))
    curve, risk = files["fig-panel-1-series-1-curve.csv"], files["fig-panel-1-series-1-risk.csv"]
    assert curve.to_dict("list") == {"time": [0, 0.5, 0.5, 1.5, 1.5, 3], "surv": [1, 1, 0.8, 0.8, 0.4, 0.4]}
    assert risk.to_dict("list") == {"trisk": [0, 1, 2, 3], "nrisk": [10, 8, 4, 2]}
    patients = files["patients.csv"]
    assert patients.time[patients.event == 1].tolist() == [0.5] * 2 + [1.5] * 4
    assert [(patients.time >= time).sum() for time in range(4)] == [10, 8, 4, 2]
    assert files["arms.csv"][["arm", "status", "n", "events"]].to_numpy().tolist() == [["Drug", "ok", 10, 6]]
    assert notes == []


def test_censorings_go_to_the_censor_marks():
    found = reconstruct([(0, 1), (5, 1), (5, 0.5), (9, 0.5)], [(0, 10), (8, 4)], marks=[1, 2, 9])
    assert (found.events.tolist(), found.censored.tolist()) == ([5] * 4, [1, 2, 9, 9, 9, 9])


def test_a_doubtful_arm_is_marked_everywhere(tmp_path):
    files, _ = exported_files(tmp_path, arm(10, 8, doubts=(Doubt("it is faint"),)), status="review")
    assert {"fig-panel-1-series-1-review-curve.csv", "fig-panel-1-series-1-review-risk.csv"} < set(files)
    assert set(files["patients.csv"].status) == set(files["arms.csv"].status) == {"review"}


def test_numbers_at_risk_that_contradict_the_curve_are_doubted(tmp_path):
    files, _ = exported_files(tmp_path, arm(100, 99, 98))
    assert files["arms.csv"].reason.tolist() == ["its numbers at risk do not fit its curve"]


def test_without_a_size_there_is_a_curve_but_no_patient(tmp_path):
    files, notes = exported_files(tmp_path / "out", arm(name="Drug"))
    assert len(files["arms.csv"]) == 1 and files["patients.csv"].empty and "--known" in notes[0]
    (known := tmp_path / "known.csv").write_text("figure,series_name,n\nfig,drug,20\n")
    files, notes = exported_files(tmp_path / "out", arm(name="Drug"), known=known)
    assert files["patients.csv"].event.tolist() == [1] * 12 + [0] * 8 and "nobody is taken to be censored" in notes[0]
    assert set(files["patients.csv"].status) == {"review"}


@pytest.mark.parametrize(
    "series, note",
    [
        (arm(steps=[(100, 50), (200, 150), (300, 200)]), "No figure has a survival curve"),
        (arm(10, 8, steps=[(100, 350), (200, 350), (200, 200)]), "does not fall from 1"),
        (replace(arm(10, 12), survival=True), "numbers at risk rise"),
        (arm(10**7), "more than 1,000,000"),
    ],
)
def test_what_gives_no_patients_says_why(tmp_path, series, note):
    files, notes = exported_files(tmp_path, series)
    assert files["patients.csv"].empty and note in notes[0]


def test_the_hazard_ratio_of_reconstructed_patients_is_the_true_one():
    trials = [trial(seed) for seed in range(8)]
    patients = exported(trials)
    assert np.median(list(errors(trials, patients))) < 0.01
    for one in trials:
        for name, _, _, counts in one.arms():
            times = patients.time[(patients.figure == one.name) & (patients.arm == name)]
            assert [(times >= month).sum() for month in MONTHS] == counts
