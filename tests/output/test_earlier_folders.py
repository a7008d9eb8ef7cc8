import csv
import io
from pathlib import Path

from plotlift.output.files import figure_files
from plotlift.output.folder import OutputFolder
from plotlift.output.record import load_record
from plotlift.output.tables import to_csv

ADDED_COLUMNS = {"data.csv": 1, "figures.csv": 2}


def test_tables_stored_with_fewer_columns_join_under_todays_header(tmp_path):
    record = load_record(Path(__file__).parent / "format-1")
    today = figure_files(record, None)
    with OutputFolder(tmp_path) as folder:
        folder.save(today)
        for name, added in ADDED_COLUMNS.items():
            rows = csv.reader(io.StringIO(today.files[name].decode()))
            (tmp_path / record.figure / name).write_bytes(to_csv([row[:-added] for row in rows]))
        folder.join_tables([record.figure])
    for name in ADDED_COLUMNS:
        assert (tmp_path / name).read_bytes() == today.files[name]
