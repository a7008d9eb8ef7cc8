from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

import plotlift
from pdfs import only_picture, saved
from plotlift.batch.job import Job, read_records
from plotlift.batch.options import Options
from plotlift.model.reading import Reading
from plotlift.stages.scans.sideways import lying_turn
from plotlift.stages.text import open_engine, read_text

X, Y = [10, 20, 30, 40, 50], [2.0, 3.5, 2.5, 5.0, 4.0]


def points(axes):
    axes.plot(X, Y, "o")
    axes.set(xlabel="Dose", ylabel="Response")


UPRIGHT = only_picture(saved(points, "png")).pixels


def values(figure):
    return figure.table[["x", "y"]].to_numpy()


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_picture_is_turned_upright(quarters):
    (figure,) = plotlift.digitize(np.rot90(UPRIGHT, quarters))
    assert figure.status == "ok"
    assert values(figure) == pytest.approx(np.c_[X, Y], rel=0.01)
    assert (UPRIGHT[figure.table.pixel_y.astype(int), figure.table.pixel_x.astype(int)] == (31, 119, 180)).all()


def test_a_vector_chart_with_outlined_text_is_turned_upright():
    svg = saved(points, "svg").decode()
    body = svg[svg.index(">", svg.index("<svg")) + 1 : svg.rindex("</svg>")]
    turned = f'<svg width="231" height="317"><g transform="translate(231) rotate(90)">{body}</g></svg>'
    (figure,) = plotlift.digitize(turned.encode())
    assert values(figure) == pytest.approx(np.c_[X, Y], rel=0.001)


def test_a_crop_is_of_the_picture_as_it_came_and_hints_are_of_the_upright_one():
    sheet = np.rot90(np.pad(UPRIGHT, ((0, 0), (0, 200), (0, 0)), constant_values=90))
    first = plotlift.digitize(UPRIGHT).table.iloc[0]
    region = [first.pixel_x - 7, first.pixel_y - 7, first.pixel_x + 7, first.pixel_y + 7]
    (figure,) = plotlift.digitize(sheet, crop="0,200,100%,100%", hints={"ignore": [{"box": region}]})
    assert values(figure) == pytest.approx(np.c_[X, Y][1:], rel=0.01)


@pytest.mark.parametrize("turned", [0, 90])
def test_a_mended_figure_stays_the_way_up_that_it_was_mended(turned):
    Image.fromarray(np.rot90(UPRIGHT)).save(file := BytesIO(), "PNG")
    job = Job("chart", "chart.png", file.getvalue(), "", Options())
    mended = replace(job.record(Reading((1, 1), 1.0, sideways=90 - turned)), turned=turned)
    ((record, picture),) = read_records(replace(job, kept={"chart": mended}))
    assert record is mended
    assert np.array_equal(picture.pixels, UPRIGHT if turned else np.rot90(UPRIGHT))


@pytest.mark.parametrize("rotation", [90, 270])
@pytest.mark.parametrize("y_ticks", [[], [0, 20, 40]])
def test_labels_that_stand_on_end_do_not_turn_a_chart(rotation, y_ticks):
    def bars(axes):
        axes.bar([str(year) for year in range(2012, 2024)], range(30, 42))
        axes.tick_params("x", rotation=rotation)
        axes.set_yticks(y_ticks)

    picture, engine = only_picture(saved(bars, "png")), open_engine()
    assert lying_turn(picture, read_text(picture, engine), engine) == 0
