from itertools import groupby, product

import numpy as np
import pytest
from matplotlib import font_manager
from PIL import Image, ImageDraw, ImageFont

from plotlift.stages.text import ppocr
from plotlift.stages.text.quick import chance_of, read_if_sure
from plots import ENGINE


def crop(text, font="DejaVu Sans"):
    image = Image.new("L", (40 * len(text) + 40, 80))
    ImageDraw.Draw(image).text((10, 10), text, 255, ImageFont.truetype(font_manager.findfont(font), 32))
    return np.asarray(image.crop(image.getbbox()), np.float32) / 255


@pytest.mark.parametrize("font", ["DejaVu Sans", "STIXGeneral"])
def test_most_plain_labels_are_read_and_none_wrongly(font):
    labels = ["0.25", "-300", "1.4B", "75%", "2019", "12", "8000", "Training steps", "Validation loss", "Time (s)"]
    read = {label: line.text for label in labels if (line := read_if_sure(crop(label, font)))}
    assert len(read) >= 7
    assert list(read.values()) == list(read)


def test_a_sure_label_does_not_need_the_large_network(monkeypatch):
    monkeypatch.delattr(ppocr, "recogniser")
    assert ENGINE.read([crop("2019")])[0].text == "2019"


@pytest.mark.parametrize("text", ["Température", "Größe", "Ξ = 3", "12 €"])
def test_other_letters_are_left_to_the_large_network(text):
    assert read_if_sure(crop(text)) is None


@pytest.mark.parametrize("text", ["45·54", "r", "2-", "8", "0"])
def test_rare_signs_and_scraps_are_left_to_the_large_network(text):
    assert read_if_sure(crop(text)) is None


def test_the_large_network_reads_what_is_left():
    assert ENGINE.read([crop("Température")])[0].text == "Température"


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_turned_text_is_not_read_as_upright(turns):
    assert read_if_sure(np.ascontiguousarray(np.rot90(crop("Rate 47"), turns))) is None


def test_each_letter_is_placed_on_its_ink():
    line = read_if_sure(crop("20485"))
    assert line.places == pytest.approx([0.1, 0.3, 0.5, 0.7, 0.9], abs=0.1)


@pytest.mark.parametrize("letters", [(1,), (1, 2), (1, 1), (2, 1, 1)])
def test_a_texts_chance_is_that_of_all_paths_that_spell_it(letters):
    chances = np.random.default_rng(0).dirichlet(np.ones(3), 5)
    paths = [path for path in product(range(3), repeat=5) if tuple(k for k, _ in groupby(path) if k) == letters]
    assert chance_of(np.array(letters), chances) == pytest.approx(sum(chances[range(5), path].prod() for path in paths))
