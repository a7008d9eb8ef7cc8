import pytest

from verdicts import X, findings, read


@pytest.mark.parametrize(
    ("colour", "ticks", "is_doubted"),
    [("black", [0, 2, 4, 6, 8, 10], False), ("red", [0, 2, 4, 6, 8, 10], True), ("black", [1, 3, 5, 7, 9], True)],
    ids=["mirrored", "in another colour", "at other heights"],
)
def test_unlabelled_ticks_on_the_right_are_a_second_axis_unless_they_mirror_the_left(colour, ticks, is_doubted):
    def draw(figure):
        left = figure.subplots()
        left.plot(X, 1 + 0.5 * X, X, 9 - 0.3 * X)
        left.set_ylim(0, 10)
        right = left.twinx()
        right.set(ylim=(0, 10), yticks=ticks)
        right.tick_params(color=colour, labelright=False)

    assert any("second y axis" in finding.text for finding in findings(read(draw))) == is_doubted
