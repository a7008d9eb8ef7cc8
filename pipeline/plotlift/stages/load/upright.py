"""Which way up a chart lies, by its words."""

from collections import Counter
from collections.abc import Sequence
from statistics import mean

from plotlift.model.doubt import Doubt
from plotlift.model.geometry import Point
from plotlift.model.text import Word

MIN_TICKS = 3  # numbers that must agree on a direction
SIDEWAYS = Doubt("the chart seems to lie on its side, so x and y may be swapped: turn the picture upright")


def quarter_turn(words: Sequence[Word], centre: Point) -> int:
    """Degrees by which the chart is turned anticlockwise: 0, 90, 180 or 270.

    An upright chart may set one axis' numbers on end, or even both; it then still has them at the left and below.
    """
    square = [word for word in words if not round(word.angle) % 90]
    numbers = [word for word in square if word.text.lstrip("-.$")[:1].isdigit()]
    angles, of_numbers = (Counter(round(word.angle) % 360 for word in each) for each in (square, numbers))
    if len(numbers) < MIN_TICKS:
        return 0
    is_left = mean(word.box.centre[0] for word in numbers) < centre[0]
    is_low = mean(word.box.centre[1] for word in numbers) > centre[1]
    if of_numbers[0] > 1:
        clockwise = of_numbers[270] >= MIN_TICKS and angles[270] > angles[0] and not angles[90]
        return 270 if clockwise and is_left and not is_low else 0
    if of_numbers[90] >= MIN_TICKS and (angles[180] or not is_left):
        return 90
    if of_numbers[180] >= MIN_TICKS:
        return 180
    return 270 if of_numbers[270] >= MIN_TICKS and not is_low else 0
