"""Times the report on many copies of an output folder's figures: python benchmarks/report.py OUT [COUNT]"""

import csv
import shutil
import sys
import time
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from plotlift.output.report import REPORT_FILE, report_page


def multiply(out: Path, many: Path, count: int) -> None:
    with (out / "figures.csv").open(encoding="utf-8", newline="") as table:
        rows = list(csv.DictReader(table))
    with (many / "figures.csv").open("w", encoding="utf-8", newline="") as table:
        writer = csv.DictWriter(table, list(rows[0]))
        writer.writeheader()
        for number, row in zip(range(count), cycle(rows)):
            (many / f"copy-{number}").symlink_to((out / row["figure"]).resolve())
            writer.writerow(row | {"figure": f"copy-{number}"})


def measure(many: Path, count: int) -> None:
    start = time.process_time()
    size = (many / REPORT_FILE).write_bytes(b"".join(report_page(many)))
    print(f"write  {time.process_time() - start:.2f} CPU s, {size / 1e6:.1f} MB")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def spent() -> float:
            metrics = tools.send("Performance.getMetrics")["metrics"]
            return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

        page.goto((many / REPORT_FILE).as_uri())
        opened = spent()
        print(f"open   {opened:.2f} CPU s of the page's thread")
        page.get_by_label("Filter by text").fill(f"copy-{count - 1}")
        page.get_by_role("heading", name=f"copy-{count - 1}").wait_for()
        print(f"filter {spent() - opened:.2f} CPU s of the page's thread")


if __name__ == "__main__":
    count = int(sys.argv[2]) if len(sys.argv) > 2 else 5000
    with TemporaryDirectory() as scratch:
        multiply(Path(sys.argv[1]), Path(scratch), count)
        measure(Path(scratch), count)
