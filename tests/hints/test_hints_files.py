import json

import msgspec
import pytest
import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st

from batches import put, run
from plotlift.hints import HintsError, HintsFile, check_hints, hints_beside, hints_for, parse_hints, read_hints, schema
from plotlift.hints.gather import STALE_HINTS, digest_of
from plotlift.hints.parse import MAX_BYTES
from plotlift.model.geometry import Box
from plotlift.model.hints import Hints, ScaleHint, SeriesHint, TickHint

CLEAN = """\
[[tick]]
axis = "y"
at = [50, 120.5]
value = "2.5"

[[scale]]
axis = "x"
kind = "log"

[[series]]
name = "Größe"
colour = "#ff0000"
through = [[200, 80]]

[[plot_area]]
box = [50, 50, 450, 350]

[[ignore]]
box = [0, 0, 30, 20]
"""
MEANT = Hints(
    (Box(50, 50, 450, 350),),
    (TickHint("y", (50, 120.5), "2.5"),),
    (ScaleHint("x", "log"),),
    (SeriesHint("Größe", (255, 0, 0), ((200, 80),)),),
    (Box(0, 0, 30, 20),),
)
TICK = '[[tick]]\naxis = "x"\nat = [1, 2]\nvalue = "3"\n'
seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)


def parse(text):
    return parse_hints(text.encode(), "my.toml")


def hints(*texts, names=("fig",), sha256="abc"):
    return hints_for(map(parse, texts), names, sha256)


@pytest.mark.parametrize(
    "old, new",
    [
        ("", ""),
        ("[[tick]]", "\ufeff[[tick]]"),
        ("\n", "\r\n"),
        ("[[tick]]", "[tick]"),
        ("[[tick]]", "[[Ticks]]"),
        ("[[plot_area]]", "[[plot-area]]"),
        ('"2.5"', "2.5"),
        ('"y"', '" Y "'),
        ("colour", "Color"),
        ('"#ff0000"', '"Red"'),
        ('"#ff0000"', "[255, 0, 0]"),
        ("[[200, 80]]", "[200, 80]"),
        ("[50, 120.5]", '["50", "120.5"]'),
    ],
)
def test_a_file_as_people_type_it_means_the_same(old, new):
    assert hints(CLEAN.replace(old, new)) == MEANT


def test_a_date_needs_no_quotes():
    assert hints(TICK.replace('"3"', "2024-01-31")).ticks[0].text == "2024-01-31"


@pytest.mark.parametrize(
    "text, message",
    [
        (TICK + TICK.replace("value", "vlaue"), "tick 2: unknown key `vlaue`; did you mean `value`?"),
        (TICK.replace('"x"', '"z"'), """tick 1: axis: expected "x" or "y", not 'z'"""),
        (TICK.replace("[1, 2]", "[1,5, 2]"), "tick 1: at: expected [x, y], two numbers of pixels, not [1, 5, 2]"),
        (TICK.replace("[1, 2]", "[nan, 2]"), "tick 1: at: expected [x, y]"),
        (TICK.replace("at = [1, 2]", ""), "tick 1: at is missing"),
        (TICK.replace('"3"', "inf"), "tick 1: value: expected text"),
        (TICK.replace('"x"', "“x”"), "straight quotes"),
        (TICK.replace("= ", "=\xa0"), "no-break space"),
        (TICK.replace('"3"', "2,5"), "line 4"),
        ("[[ignore]]\nbox = [10, 10, 5, 20]", "ignore 1: box: left must be less than right"),
        ('[[series]]\nname = "a"', "series 1: colour or through is needed"),
        ('[[series]]\ncolour = "bleu"', 'series 1: colour: expected "#rrggbb"'),
        ('[[series]]\ncolour = "red"\ncolor = "blue"', "another spelling"),
        ('[[edit]]\ndo = "fly"', "edit 1: do: expected one of move-point"),
        ("tick = 3", "tick 1: expected a table under a line [[tick]]"),
        ("version = 2", "reads hints of version 1, not 2"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("#" * (MAX_BYTES + 1), "larger than the limit"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named_with_its_file_key_and_cause(text, message):
    with pytest.raises(HintsError, match="^my.toml: ") as error:
        parse(text)
    assert message in str(error.value)


def test_other_encodings_and_missing_files_are_named(tmp_path):
    with pytest.raises(HintsError, match="save it again as UTF-8"):
        parse_hints(CLEAN.encode("utf-16"), "my.toml")
    with pytest.raises(HintsError, match="none.toml: No such file"):
        read_hints(tmp_path / "none.toml")


def test_an_entry_can_be_for_one_figure_of_a_file():
    text = TICK + 'figure = "p4-fig3"\n'
    assert hints(text, names={"p4-fig3", "paper-p4-fig3"}).ticks
    assert not hints(text, names={"p4-fig2", "paper-p4-fig2"}).ticks


def test_a_run_says_which_named_figures_it_did_not_meet(tmp_path):
    source = put(tmp_path / "a.png")
    (tmp_path / "a.hints.toml").write_text(f'{TICK}figure = "a"\n{TICK}figure = "p9-fig1"')
    assert run(source, tmp_path / "out").unmet == ["p9-fig1"]


def test_a_later_hint_corrects_an_earlier_one():
    later = TICK.replace("[1, 2]", "[2, 2]").replace('"3"', '"4"') + '[[scale]]\naxis = "x"\nkind = "linear"'
    joined = hints(TICK + '[[scale]]\naxis = "x"\nkind = "log"', later)
    assert (joined.ticks, joined.scales) == ((TickHint("x", (2, 2), "4"),), (ScaleHint("x", "linear"),))


def test_edits_to_another_version_of_the_file_are_a_doubt_and_not_applied():
    edits = 'source_sha256 = "old"\n' + TICK + '[[edit]]\ndo = "accept"'
    assert hints(edits, sha256="new") == Hints(doubts=(STALE_HINTS,))
    assert hints(edits, sha256="old").edits
    assert hints('source_sha256 = "old"', sha256="new") == Hints()


def test_the_digest_follows_the_meaning_not_the_typing():
    assert digest_of(parse(CLEAN)) == digest_of(parse("# a note\n" + CLEAN)) != digest_of(parse(TICK))


def test_hints_beside_a_figure_are_found_by_its_stem_or_its_name(tmp_path):
    for name in ("a.hints.toml", "a.png.hints.toml", "a.pdf.hints.toml", "a.toml"):
        (tmp_path / name).touch()
    assert [path.name for path in hints_beside(tmp_path / "a.png")] == ["a.hints.toml", "a.png.hints.toml"]
    assert hints_beside(tmp_path / ("n" * 250 + ".png")) == []


def test_the_schema_is_json_and_names_every_table():
    printed = json.loads(json.dumps(schema()))
    assert set(printed["$defs"]["HintsFile"]["properties"]) == set(HintsFile.__struct_fields__)
    assert printed["$defs"]["Tick"]["required"] == ["axis", "at", "value"]


places = st.lists(st.floats(-1e4, 1e4), min_size=2, max_size=2)
documents = st.fixed_dictionaries(
    {
        "tick": st.lists(st.fixed_dictionaries({"axis": st.just("x"), "at": places, "value": st.just("1")})),
        "series": st.lists(st.fixed_dictionaries({"name": st.text(), "through": st.lists(places, min_size=1)})),
        "edit": st.lists(st.fixed_dictionaries({"do": st.just("move-point"), "at": places, "to": places})),
    }
)
keys = st.sampled_from([*HintsFile.__struct_fields__, "axis", "at", "value", "colour", "through", "do", "box", "kind"])
scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | st.just("move-point")
anything = st.recursive(scalars, lambda inner: st.lists(inner, max_size=4) | st.dictionaries(keys, inner, max_size=4))


@seeded
@given(documents)
def test_what_is_written_reads_back(document):
    assert parse(tomlkit.dumps(document)) == msgspec.convert(document, HintsFile)


@seeded
@given(st.dictionaries(keys, anything, max_size=3))
def test_any_document_is_hints_or_a_message(document):
    try:
        assert isinstance(hints_for([check_hints(document)], (), ""), Hints)
    except HintsError as error:
        assert any(key in str(error) for key in document)


@seeded
@given(st.integers(0, len(CLEAN)), st.integers(0, 6), st.binary(max_size=3))
def test_any_slip_of_the_hand_is_hints_or_a_message(start, length, typed):
    data = CLEAN.encode()
    try:
        assert isinstance(parse_hints(data[:start] + typed + data[start + length :], "my.toml"), HintsFile)
    except HintsError as error:
        assert str(error).startswith("my.toml: ")
