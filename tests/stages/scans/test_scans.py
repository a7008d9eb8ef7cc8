from io import BytesIO

import numpy as np
import pypdfium2
import pytest

from benchmarks.scan_papers import scanned
from pdfs import axes, line, pdf, text
from plotlift.stages.load import load
from plotlift.stages.scans import split_scans
from plotlift.stages.text import open_engine


def prose(left, top, lines):
    words, random = (
        ["Words", "of", "running", "text", "fill", "this", "line", "from", "side", "to", "side"],
        np.random.default_rng(top),
    )
    return "".join(text(left, top - 11 * i, " ".join(random.permutation(words))) for i in range(lines))


def chart(left, bottom, colour):
    return axes(left, bottom) + f"q {colour} RG 2 w " + line((left, bottom), (left + 200, bottom + 90)) + "Q\n"


def figures(kind, *pages, turn=0):
    random, file = np.random.default_rng(1), BytesIO()
    with pypdfium2.PdfDocument(pdf(*pages, size=(612, 792))) as document:
        first, *rest = (scanned(page, 150, random).rotate(turn, expand=True) for page in document)
    first.save(file, kind, save_all=True, append_images=rest, resolution=150)
    return list(split_scans(load(file.getvalue()), open_engine()))


def holds(picture, channel):
    pixels = picture.pixels.astype(int)
    return bool((2 * pixels[..., channel] - pixels.sum(axis=2) > 80).any())


@pytest.mark.parametrize(("kind", "turn"), [("PDF", 0), ("TIFF", 90)])
def test_each_chart_of_a_scan_has_its_page_and_caption(kind, turn):
    left = prose(50, 740, 10) + chart(70, 440, "1 0 0") + text(50, 400, "Figure 1: Growth of the treated group")
    left += text(50, 389, "over ten weeks.") + prose(50, 360, 12)
    right = chart(340, 560, "0 0 1") + text(320, 520, "Fig. 2. Controls.") + prose(320, 490, 20)
    first = chart(70, 440, "0 0 0") if turn else prose(50, 740, 30)
    found = figures(kind, first, left + right, turn=turn)
    assert len(found) == 2 + bool(turn)
    one, two = sorted(found[-2:], key=lambda each: each.label)
    assert (one.page, one.label, two.label) == (2, "p2-fig1", "p2-fig2")
    assert (one.caption, two.caption) == ("Figure 1: Growth of the treated group over ten weeks.", "Fig. 2. Controls.")
    assert [holds(each, channel) for each in (one, two) for channel in (0, 2)] == [True, False, False, True]
    assert np.array(one.pixels.shape[:2]) * 72 / 150 == pytest.approx((178, 232), abs=8)


def test_a_page_that_is_one_chart_stays_as_it_is():
    (picture,) = figures("PDF", "2.2 0 0 3.5 0 0 cm " + chart(40, 30, "1 0 0"))
    assert (picture.label, picture.pixels.shape[1]) == ("", 1275)
