"""The maps that the layout network is taught are those that the legend stage can read."""

import pytest

from plotlift.model.geometry import Box
from plotlift.stages.layout.channels import CELL, MAPS
from plotlift.stages.layout.maps import LayoutMaps
from plotlift.stages.legend.detections import detect_entries
from training.layout.targets import Targets

UNIT, SIZE = 8, (200, 120)


@pytest.mark.parametrize(("sample", "way"), [(Box(10, 36, 34, 44), 1), (Box(128, 36, 152, 44), -1)])
@pytest.mark.parametrize("middles", [[40], [33, 47]])
def test_an_entry_comes_back_from_its_maps(sample, way, middles):
    targets = Targets()
    targets.add_entry(sample, [Box(42, y - 4, 120, y + 4) for y in middles], UNIT)
    maps, _ = targets.maps(Box(0, 0, *SIZE), SIZE)
    (found,) = detect_entries(LayoutMaps(dict(zip(MAPS, maps, strict=True)), (0, 0), (CELL, CELL)), UNIT)
    assert found.way == way
    assert found.sample.centre == pytest.approx(sample.centre, abs=1)
    assert [(line.left, line.centre[1], line.right) for line in found.lines] == [
        pytest.approx((42, y, 120), abs=1.5) for y in middles
    ]


def test_only_what_is_painted_is_known_in_an_unknown_part():
    targets = Targets(unknown=[(("sample",), Box(0, 0, 100, 120))])
    targets.add_entry(Box(10, 36, 34, 44), [Box(42, 36, 90, 44)], UNIT)
    known = targets.maps(Box(0, 0, *SIZE), SIZE)[1][MAPS.index("sample")]
    assert [known[y // CELL, x // CELL] for x, y in ((20, 40), (20, 90), (150, 90))] == [1, 0, 1]
