import os
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from batches import put, redone, run, table
from plotlift.batch.inputs import find_inputs
from plotlift.batch.names import candidates
from plotlift.batch.options import parse_pages
from plotlift.errors import UsageError
from plotlift.output.export import export


def shades(out):
    data = table(out, "data")
    return dict(zip(data.figure, data.pixel_y, strict=True))


def test_files_of_one_name_or_stem_keep_apart(tmp_path):
    names = "x/F.png", "x/f.jpg", "x/f.png", "x/sub-f.png", "x/sub/f.png", "y/f.png"
    for shade, name in enumerate(names):
        put(tmp_path / name, shade)
    run([tmp_path / "x", tmp_path / "y", tmp_path / "y/f.png"], tmp_path / "out")
    assert shades(tmp_path / "out") == {"F": 0, "f-jpg": 1, "f-png": 2, "sub-f": 3, "sub-f-png": 4, "f-png-2": 5}


def test_a_page_and_a_file_of_its_name_keep_apart(tmp_path):
    put(tmp_path / "in/t-p1.png", 9)
    Image.new("L", (8, 8), 1).save(tmp_path / "in/t.tif", save_all=True, append_images=[Image.new("L", (8, 8), 2)])
    run(tmp_path / "in", tmp_path / "out")
    assert shades(tmp_path / "out") == {"t-p1": 9, "t~p1": 1, "t-p2": 2}
    assert redone(tmp_path / "in", tmp_path / "out") == []


def test_a_later_file_takes_no_earlier_one_s_folder(tmp_path):
    run(put(tmp_path / "in/f.png", 1), out := tmp_path / "out")
    run(put(tmp_path / "in/f.jpg", 2), out)
    assert redone(tmp_path / "in", out) == []
    assert shades(out) == {"f": 1, "f-jpg": 2}


def test_any_name_is_read(tmp_path):
    names = ["=1+1.png", 'a,"b"\n.PNG', "图 1 é.png", "...png", "data.csv.png", "nul.png", "é" * 125 + ".png"]
    for shade, name in enumerate([*names, os.fsdecode(b"\xff.png"), "no extension"]):
        put(tmp_path / "in" / name, shade)
    run(tmp_path / "in", tmp_path / "out")
    assert sorted(shades(tmp_path / "out").values()) == list(range(9))
    assert all((tmp_path / "out" / name / "data.csv").is_file() for name in shades(tmp_path / "out"))
    assert redone(tmp_path / "in", tmp_path / "out") == []


@settings(derandomize=True, max_examples=200)
@given(st.text(min_size=1))
def test_a_stem_is_one_plain_name(below):
    for stem in islice(candidates(below), 3):
        assert stem[0] not in ".-+=@"
        assert not set(stem) & set('/\\:~*?"<>|\0\n')
        assert len(stem.encode()) <= 200


@pytest.mark.parametrize("out", ["in/out", "in"])
def test_results_are_not_read_back_in(tmp_path, out):
    put(tmp_path / "in/a.png")
    run(tmp_path / "in", tmp_path / "in/older")
    run(tmp_path / "in", tmp_path / out)
    assert redone(tmp_path / "in", tmp_path / out) == []
    assert list(table(tmp_path / out).figure) == ["a"]


@pytest.mark.parametrize("out", ["all", "papers/smith"])
def test_inputs_inside_an_output_folder_are_read(tmp_path, out):
    run(smith := put(tmp_path / "papers/smith/a.png").parent, smith)
    export(smith, "wpd")
    put(smith / "a/mine.png", 7)
    run(tmp_path / "papers", tmp_path / out)
    assert sorted(shades(tmp_path / out).values()) == [7, 100]


def test_other_files_are_counted_and_links_do_not_loop(tmp_path):
    put(tmp_path / "a.png")
    put(tmp_path / ".git/b.png")
    for name in ("notes.txt", "._a.png", "a.hints.toml"):
        (tmp_path / name).write_text("<html><svg>")
    os.mkfifo(tmp_path / "pipe.png")
    (tmp_path / "loop").symlink_to(tmp_path)
    found = find_inputs([tmp_path])
    assert ([each.below for each in found.inputs], found.passed_over) == (["a.png"], 3)


def test_other_people_s_files_are_left_alone(tmp_path):
    source, out = put(tmp_path / "a.png"), tmp_path / "out"
    (out / "a").mkdir(parents=True)
    (out / "a/data.csv").write_text("mine")
    (out / "data.csv").write_text("mine too")
    with pytest.raises(UsageError, match="not written by plotlift"):
        run(source, out)
    assert (out / "data.csv").rename(out / "my.csv").read_text() == "mine too"
    run(source, out)
    assert list(table(out).figure) == ["a-png"]
    assert (out / "a/data.csv").read_text() == "mine"


def test_pages_as_people_type_them():
    pages = parse_pages("-2, 5 – 6,9-")
    assert [page for page in range(12) if page in pages] == [1, 2, 5, 6, 9, 10, 11]


@settings(derandomize=True, max_examples=200)
@given(st.text("0123456789,- x²"))
def test_pages_parse_or_say_why(text):
    try:
        assert all(1 <= first <= last for first, last in parse_pages(text).spans)
    except UsageError as error:
        assert "pages" in str(error)
