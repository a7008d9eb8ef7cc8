from pdfs import axes, line, pdf, text
from plotlift.stages.load import load

SENTENCE = "Words of running text fill this line from side to side"
LETTER = (612, 792)


def prose(left, top, lines=10):
    return "".join(text(left, top - 11 * i, SENTENCE) for i in range(lines))


def chart(left, bottom, title):
    """200 by 150 points, known by its title."""
    return axes(left, bottom) + line((left, bottom), (left + 200, bottom + 90)) + text(left + 80, bottom + 156, title)


def figures(*pages):
    pictures = load(pdf(*pages, prose(50, 700), size=LETTER))
    return [(p.label, p.caption, [word.text for word in p.words if word.text[0].isalpha()]) for p in pictures]


def test_two_columns():
    left = prose(50, 740) + chart(70, 440, "Left") + text(50, 405, "Figure 1: The left one, whose caption is hyph-")
    left += text(50, 394, "enated.") + prose(50, 370)
    right = chart(340, 560, "Right") + text(320, 525, "Fig. 2. The right one.") + prose(320, 500, 30)
    assert figures(left + right) == [
        ("p1-fig1", "Figure 1: The left one, whose caption is hyphenated.", ["Left"]),
        ("p1-fig2", "Fig. 2. The right one.", ["Right"]),
    ]


def test_panels_beyond_a_short_caption_are_one_figure():
    page = chart(60, 560, "One") + chart(350, 560, "Two") + text(240, 520, "Figure S3: Both.") + prose(50, 490)
    assert figures(prose(50, 700), page) == [("p2-figs3", "Figure S3: Both.", ["One", "Two"])]


def test_captions_above_their_figures():
    page = (
        text(70, 750, "Figure 1: Upper") + chart(70, 570, "A") + text(70, 520, "Figure 2: Lower") + chart(70, 340, "B")
    )
    assert [(label, titles) for label, _, titles in figures(page + prose(50, 290))] == [
        ("p1-fig1", ["A"]),
        ("p1-fig2", ["B"]),
    ]


def test_a_mention_is_no_caption():
    mention = prose(50, 500, 3) + text(50, 467, "Figure 7. Another sentence then follows on this line")
    assert figures(chart(70, 560, "Bare") + mention + prose(50, 456)) == [("p1", "", ["Bare"])]


def test_tables_equations_and_listings_are_no_figures():
    table = "".join(line((50, y), (280, y)) + text(60, y - 10, "1.5      2.5      3.5") for y in range(500, 580, 14))
    fraction = text(100, 450, "a + b") + line((98, 447), (124, 447)) + text(108, 437, "c")
    listing = "0.9 g 45 200 240 130 re f 0 g " + prose(50, 318)
    assert figures(prose(50, 740) + text(50, 590, "Table 1: Numbers.") + table + fraction + listing) == []
