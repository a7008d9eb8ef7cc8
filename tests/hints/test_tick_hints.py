import numpy as np
import pytest

from plotlift.model.hints import Hints, ScaleHint, TickHint
from plotlift.stages.axes.hinted import read_hinted_scale
from plotlift.stages.axes.marks import Match
from plotlift.stages.axes.ticks import Ticks

BARE = Ticks("x", [], Match(np.zeros(0), np.zeros(0, bool)), 10.0, (0.0, 400.0))


def hinted(*texts, scales=()):
    ticks = tuple(TickHint("x", (100.0 + 200 * i, 0.0), text) for i, text in enumerate(texts))
    return read_hinted_scale(BARE, True, Hints(ticks=ticks, scales=scales))


def test_one_tick_on_a_bare_axis_waits_for_a_second():
    axis, doubt = hinted("40 mV")
    assert (axis.scale, axis.ticks[0].value, doubt) == (None, 40, "has one hinted tick, and needs a second")


@pytest.mark.parametrize(
    "texts, kind, middle", [(("20 mV", "40 mV"), "linear", 30), (("1970-01-01", "1970-01-21"), "date", 10)]
)
def test_units_and_dates_make_no_categories(texts, kind, middle):
    axis, doubt = hinted(*texts)
    assert (axis.scale.kind, axis.scale.to_value(200), doubt) == (kind, pytest.approx(middle), "")


def test_two_ticks_are_not_taken_as_log_in_silence():
    assert "was taken as log" in hinted("1", "10")[1]
    assert hinted("10^0", "10^1")[1] == hinted("1", "10", scales=(ScaleHint("x", "log"),))[1] == ""
