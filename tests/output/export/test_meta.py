import csv
import os
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from plotlift.cli import main
from plotlift.model.doubt import Doubt
from plotlift.model.series import Mark
from plotlift.output.export import export
from readings import UP, category_axis, plot_of, record_of, series_at, write_results

GUIDE = Path(__file__).parents[3] / "docs/meta-analysis.md"
ARMS = category_axis(["Control (n = 9)", "Treated (n = 9)"])


def paper(caption, *marks, figure="fig", kind="bars", across=ARMS, **fields):
    series = series_at(*(marks or [Mark(100, 250, top=230)]), kind=kind, spread="bars", **fields)
    plot = plot_of(series, across=across, up=replace(UP, label="IL-6 (µg/L)"))
    return replace(record_of(plot, figure=figure, status="review" if series.doubts else "ok"), caption=caption)


def groups(out, *records, known=None):
    write_results(out, *records)
    with export(out, "meta", known=known).path.open(encoding="utf-8-sig", newline="") as table:
        return list(csv.DictReader(table))


def cells(row, columns):
    return [row[column] for column in columns.split()]


def test_a_group_has_its_outcome_its_numbers_and_the_words_they_rest_on(tmp_path):
    (row,) = groups(tmp_path, paper("Cytokines. Data are mean ± SEM."))
    assert cells(row, "outcome unit group mean sd n") == ["IL-6 (µg/L)", "µg/L", "Control (n = 9)", "10", "6", "9"]
    assert cells(row, "spread_is spread_from spread_quote n_from") == [
        "SE",
        "caption",
        "Data are mean ± SEM.",
        "figure",
    ]


@pytest.mark.parametrize(
    "record, sd, note",
    [
        (paper("Mean ± SD."), "2", ""),
        (paper("Mean and 95% CI."), "2.602", ""),  # t is 2.306 for 8 degrees of freedom
        (paper("Mean ± SEM, n = 4 per group.", across=category_axis("ab")), "4", ""),
        (paper("Cytokines."), "", "nothing says"),
        (paper("Mean ± SD or SEM."), "", "unclear"),
        (paper("Mean ± SEM.", across=category_axis("ab")), "", "n is needed"),
        (paper("Mean and confidence interval."), "", "level"),
        (paper("Median ± SD."), "", "median"),
        (paper("Mean ± SD.", Mark(100, 250, top=230, bottom=260)), "", "not symmetric"),
        (paper("Mean ± SD.", Mark(100, 250, top=245, bottom=255, spread_hidden=True)), "", "hidden"),
        (paper("Whiskers are 95% CIs.", kind="points"), "", "that this is a mean"),
    ],
)
def test_an_sd_is_worked_out_or_left_empty(tmp_path, record, sd, note):
    (row,) = groups(tmp_path, record)
    assert row["sd"] == sd and note in row["note"] and bool(row["note"]) == bool(note)


def test_a_box_gives_its_median_and_single_points_give_no_group(tmp_path):
    box = paper("Mean ± SD.", Mark(100, 200, q1=250, q3=180, top=100, bottom=300), kind="boxes")
    (row,) = groups(tmp_path, box, paper("", Mark(100, 200), kind="points", figure="dots"))
    assert cells(row, "mean sd low q1 median q3 high spread_is") == ["", "", "5", "10", "15", "17", "25", ""]


def test_a_doubtful_group_is_marked(tmp_path):
    (row,) = groups(tmp_path, paper("", doubts=(Doubt("it is faint"),)))
    assert cells(row, "status reason") == ["review", "panel 1: it is faint"]


def test_a_person_supplies_what_the_figure_leaves_out(tmp_path):
    known = tmp_path / "known.csv"
    known.write_text("figure;group;spread_is;n\r\nfig;;s.e.m.;4\r\nfig;b;;16\r\ngone;;SD;\r\n;;;\r\n", "utf-8-sig")
    record = paper("", Mark(100, 250, top=230), Mark(200, 250, top=230), across=category_axis("ab"))
    rows = groups(tmp_path / "out", record, known=known)
    assert [cells(row, "sd spread_from n_from") for row in rows] == [["4", "user", "user"], ["8", "user", "user"]]
    result = CliRunner().invoke(main, ["export", str(tmp_path / "out"), "--to", "meta", "--known", str(known)])
    assert result.exit_code == 0 and "row 4 matches no group" in result.output


def test_an_unchanged_copy_of_the_export_changes_nothing(tmp_path):
    before = groups(tmp_path, paper("Mean and 95% CI."))
    copy = shutil.copy(tmp_path / "export/meta.csv", tmp_path / "mine.csv")
    assert groups(tmp_path, paper("Mean and 95% CI."), known=copy) == before


@pytest.mark.parametrize(
    "content, message",
    [
        (b"figure,spread_is\nfig,wide\n", 'row 2: spread_is is "wide"'),
        (b"figure,n\nfig,5-8\n", 'n is "5-8"'),
        (b"paper,size\nfig,5\n", "needs the column figure"),
        (b"figure,n\n\xb5,5\n", "CSV UTF-8"),
    ],
)
def test_a_wrong_table_is_refused_with_its_cause(tmp_path, content, message):
    write_results(tmp_path, paper(""))
    (tmp_path / "known.csv").write_bytes(content)
    result = CliRunner().invoke(main, ["export", str(tmp_path), "--to", "meta", "--known", str(tmp_path / "known.csv")])
    assert result.exit_code == 2 and message in result.output


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R with metafor")
def test_the_guides_script_pools_the_export_with_metafor(tmp_path):
    """Differences of 2, 4 and 6, each with an SD of 6 and so a variance of 8, pool to 4 with a variance of 8/3."""
    papers = (
        paper(caption, Mark(100, 250, top=250 - arm), Mark(200, 250 - rise, top=250 - rise - arm), figure=f"p{rise}")
        for caption, arm, rise in (("Mean ± SD.", 60, 20), ("Mean ± SEM.", 20, 40), ("Mean, 95% CI.", 46.12, 60))
    )
    groups(tmp_path / "out", *papers, paper("Says nothing.", Mark(100, 99, top=50), Mark(200, 300, top=250)))
    script = re.search(r"```r\n(library\(metafor\).*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL)[1]
    (tmp_path / "pool.R").write_text(script + 'cat("\\n", pooled$k, pooled$b, pooled$se)', encoding="utf-8")
    environment = {"LC_ALL": "C.UTF-8", "PATH": os.environ["PATH"]}
    run = subprocess.run(["Rscript", "pool.R"], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert [float(word) for word in run.stdout.split()[-3:]] == pytest.approx([3, 4, (8 / 3) ** 0.5], abs=0.002)
