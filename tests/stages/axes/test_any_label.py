"""Whatever the recogniser makes of a label, its parsers give finite numbers or nothing."""

import math

from hypothesis import given, settings
from hypothesis import strategies as st

from plotlift.stages.axes.dates import date_readings
from plotlift.stages.axes.numbers import multiplier, readings, value_of

PIECES = [*"0123456789.,-−+^/×x%eEkMB$ ()'²٣:", "10", "999", "000", "2019", "Feb", "Q3", "31"]
LABELS = st.lists(st.sampled_from(PIECES), max_size=8).map("".join) | st.text(max_size=6)
SEEDED = settings(derandomize=True, max_examples=300, deadline=None)


@SEEDED
@given(LABELS)
def test_any_label_is_numbers_or_nothing(label):
    assert all(math.isfinite(reading.value) for reading in readings(label))
    assert all(map(math.isfinite, multiplier(label) or ()))


@SEEDED
@given(st.lists(LABELS, max_size=4))
def test_any_labels_are_dates_or_nothing(labels):
    assert all(math.isfinite(reading.value) for found in date_readings(labels) for reading in found)


@SEEDED
@given(st.integers(-(10**9), 10**9), st.integers(0, 6))
def test_a_plain_number_reads_back(digits, decimals):
    label = f"{digits / 10**decimals:.{decimals}f}"
    assert math.isclose(value_of(label), float(label))
