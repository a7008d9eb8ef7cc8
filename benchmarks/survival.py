"""How near the hazard ratio of reconstructed patients comes to that of the true ones, on generated trials.

python -m benchmarks.survival              the export alone: curves on whole pixels of a 500 x 350 plot
python -m benchmarks.survival --read png   drawn with matplotlib, and read by plotlift first
"""

import argparse
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from lifelines import CoxPHFitter, KaplanMeierFitter

from plotlift.model.axes import Axis, Panel, Scale, Tick
from plotlift.model.geometry import Box
from plotlift.model.reading import Reading
from plotlift.model.series import Annotation, Mark, Plot, Series
from plotlift.output.export import export
from plotlift.output.export.known import Known
from plotlift.output.export.survival import survival_tables
from plotlift.output.record import Record

MONTHS = np.arange(0.0, 61, 12)
TIME, SURVIVAL = Scale("linear", (50.0, 550.0), (0.0, 60.0)), Scale("linear", (20.0, 370.0), (1.0, 0.0))
ARMS = ("Control", "Treated")


@dataclass(frozen=True)
class Trial:
    name: str
    patients: pd.DataFrame  # arm, time, event
    has_marks: bool

    def arms(self):
        """Each arm's name, the corners of its steps, its censor marks and its numbers at risk."""
        for arm, own in self.patients.groupby("arm"):
            fit = KaplanMeierFitter().fit(own.time, own.event)
            times = np.r_[0, np.sort(own.time[own.event == 1].unique()), own.time.max()]
            corners = np.repeat(times, 2)[1:-1], np.repeat(fit.predict(times[:-1]).to_numpy(), 2)
            lost = own.time[(own.event == 0) & self.has_marks].to_numpy()
            marks = lost, fit.survival_function_at_times(lost).to_numpy()
            yield arm, corners, marks, [int((own.time >= month).sum()) for month in MONTHS]


def trial(seed):
    """Weibull times, with dropouts and staggered entry. Every other trial shows its censor marks."""
    rng = np.random.default_rng(seed)
    size, shape, scale, ratio = rng.integers(40, 400), rng.uniform(0.8, 1.5), rng.uniform(20, 70), rng.uniform(0.5, 1.1)
    death = scale * rng.weibull(shape, 2 * size) / np.repeat([1, ratio], size) ** (1 / shape)
    loss = np.minimum(rng.exponential(rng.uniform(80, 400), 2 * size), rng.uniform(rng.uniform(20, 50), 60, 2 * size))
    columns = {"arm": np.repeat(ARMS, size), "time": np.minimum(death, loss), "event": (death <= loss).astype(int)}
    return Trial(f"trial-{seed}", pd.DataFrame(columns), has_marks=seed % 2 == 0)


def hazard_ratio(patients):
    frame = patients[["time", "event"]].assign(treated=patients.arm.str.startswith(ARMS[1]).astype(int))
    return float(CoxPHFitter().fit(frame, "time", "event").hazard_ratios_["treated"])


def on_whole_pixels(one):
    def places(times, levels):
        return zip(TIME.to_pixel(times).round().tolist(), SURVIVAL.to_pixel(levels).round().tolist(), strict=True)

    ticks = tuple(Tick(float(TIME.to_pixel(month)), f"{month:g}", float(month)) for month in MONTHS)
    series = []
    for arm, corners, marks, counts in one.arms():
        notes = [Annotation("censored", "", at) for at in dict.fromkeys(places(*marks))]
        notes += [Annotation("at-risk", str(n), (tick.pixel, 400)) for tick, n in zip(ticks, counts, strict=True)]
        steps = tuple(Mark(x, y, 0.3) for x, y in dict.fromkeys(places(*corners)))
        series.append(Series("line", steps, name=arm, survival=True, annotations=tuple(notes)))
    plot = Plot(Panel(Box(50, 20, 550, 370), Axis(TIME, ticks), Axis(SURVIVAL)), tuple(series))
    return Record(figure=one.name, source="", reading=Reading((600, 440), 10.0, (plot,), status="ok"))


def exported(trials):
    header, *rows = dict(survival_tables(map(on_whole_pixels, trials), Known(None), []))["patients.csv"]
    return pd.DataFrame(rows, columns=header)


def read_and_exported(trials, suffix):
    from matplotlib.figure import Figure

    with tempfile.TemporaryDirectory() as scratch:
        out, paths = Path(scratch, "out"), [str(Path(scratch, f"{one.name}.{suffix}")) for one in trials]
        for one, path in zip(trials, paths, strict=True):
            figure = Figure((6.4, 5))
            axes = figure.add_axes((0.2, 0.3, 0.75, 0.65), xticks=MONTHS, xlim=(-2, 62), ylim=(0, 1.03))
            axes.set(xlabel="Time (months)", ylabel="Overall survival")
            axes.text(-15, -0.24, "No. at risk")
            for row, (arm, corners, marks, counts) in enumerate(one.arms()):
                axes.plot(*corners, color=f"C{row}", label=f"{arm} (n = {counts[0]})")
                axes.plot(*marks, "|", color=f"C{row}")
                for month, text in [(-11, arm), *zip(MONTHS, counts, strict=True)]:
                    axes.text(month, -0.31 - 0.07 * row, text, ha="center")
            axes.legend()
            figure.savefig(path, dpi=130)
        subprocess.run([sys.executable, "-m", "plotlift", "digitize", *paths, "--out", out, "--jobs", "1"], check=True)
        print(*export(out, "survival").notes, sep="\n")
        return pd.read_csv(out / "export/survival/patients.csv", keep_default_na=False)


def errors(trials, patients):
    """As shares of the true hazard ratio; infinite where an arm was lost."""
    for one in trials:
        own = patients[patients.figure == one.name]
        is_whole = own.arm.nunique() == 2 and own.arm.str.startswith(ARMS[1]).nunique() == 2
        yield abs(hazard_ratio(own) / hazard_ratio(one.patients) - 1) if is_whole else np.inf


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--trials", type=int, default=50)
    parser.add_argument("--read", choices=("png", "pdf"))
    options = parser.parse_args()
    trials = [trial(seed) for seed in range(options.trials)]
    found = np.array(
        list(errors(trials, read_and_exported(trials, options.read) if options.read else exported(trials)))
    )
    print(f"{len(found)} trials, {np.isinf(found).sum()} not reconstructed")
    print(f"hazard ratio off by {np.median(found):.2%} at the median, and by {found.max():.2%} at most")


if __name__ == "__main__":
    main()
