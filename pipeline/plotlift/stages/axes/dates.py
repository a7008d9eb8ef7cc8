"""Tick labels that are times: dates as days from 1970, days of the year, times of day, and durations."""

import re
from collections.abc import Sequence
from datetime import date, datetime

import numpy as np

from plotlift.stages.axes.numbers import Reading, plain

EPOCH = date(1970, 1, 1)
FORMS = (
    *("%Y-%m-%d", "%Y/%m/%d", "%Y-%m", "%Y/%m", "%m/%Y", "%m-%Y", "%Y %b", "%b %Y", "%B %Y", "%b-%Y", "%b '%y"),
    *("%b-%y", "%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y"),
    *("%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%m/%d/%y", "%d/%m/%y", "%d.%m.%y", "%d-%m-%Y", "%m-%d-%Y", "%Y.%m.%d"),
)
CLOCK = re.compile(r"(?<![\d:])([01]?\d|2[0-4]):([0-5]\d)(?::([0-5]\d))?(?: ?([ap])\.?m\.?)?$", re.IGNORECASE)
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
YEARLESS = re.compile(r"(?:(\d\d?)[ .-]*)?([A-Za-z]{3})[a-z]{0,6}\.?(?: ?(\d\d?))?")
MONTH_AND_DAY = re.compile(r"(?=\d+/\d+$|\d+\.\d+\.$|\d\d-\d\d$)(\d\d?)[/.-](\d\d?)\.?")  # "1-2" is a range
SECONDS = {"s": 1, "min": 60, "h": 3600, "d": 86400, "wk": 604800}
UNIT_NAMES = {"s": "s|secs?", "min": "m|mins?|minutes?", "h": "h|hrs?|hours?", "d": "d|days?", "wk": "w|wks?|weeks?"}
DURATION = re.compile(
    "[<>≤≥]?" + "".join(rf"(?:(?P<{unit}>\d+(?:\.\d+)?)(?:{UNIT_NAMES[unit]}))?" for unit in reversed(SECONDS))
)
COMMON_YEAR = 2001
LATER_FORM = 0.01  # cost of each later form, so that 1/2/2020 is read one way throughout


def date_readings(texts: Sequence[str]) -> list[tuple[Reading, ...]]:
    """For each label of an axis, the days it may mean. Bare months take their year from the years among them."""
    if all(_is_season(text) for text in texts):
        return [() for _ in texts]
    found = [parse_date(text) for text in texts]
    months = [
        MONTHS.index(text[:3].lower()) + 1 if text[:3].lower() in MONTHS and text.isalpha() else 0 for text in texts
    ]
    years = {i: int(match[0]) for i, text in enumerate(texts) if (match := re.search(r"\b(19|20)\d\d\b", text))}
    if any(months) and years:
        for i, text in enumerate(texts):
            before = [year for j, year in years.items() if j <= i]
            year = before[-1] if before else min(years.values()) - 1
            if months[i] or text.isdigit():
                found[i] = (Reading((date(year, months[i] or 1, 1) - EPOCH).days),)
    return found


def days_of_year(texts: Sequence[str]) -> list[int]:
    """For days or months that name no year: from 1 on the first of January, and on past a year's end. Else empty."""
    named, numbered = ([form.fullmatch(text) for text in texts] for form in (YEARLESS, MONTH_AND_DAY))
    if all(match and match[2].lower() in MONTHS for match in named):
        options = [[(MONTHS.index(m[2].lower()) + 1, int(m[1] or m[3] or 1)) for m in named if m]]
    else:  # month first, or day first
        options = [[(int(m[i]), int(m[3 - i])) for m in numbered if m] for i in (1, 2)] * all(numbered)
    return min(filter(None, map(_counted_on, options)), key=lambda days: days[-1] - days[0], default=[])


def _counted_on(dates: Sequence[tuple[int, int]]) -> list[int]:
    try:
        counts = np.array([date(COMMON_YEAR, *each).timetuple().tm_yday for each in dates])
    except ValueError:
        return []
    return list((counts + 365 * np.r_[0, np.diff(counts) <= 0].cumsum()).tolist())


def duration_readings(texts: Sequence[str]) -> tuple[list[tuple[Reading, ...]], str]:
    """Where the unit changes along the axis, as in "30s, 1min, 1h30m": all in the smallest, and that unit."""
    found = [DURATION.fullmatch("" if text == "0" else plain(text)) for text in texts]
    parts = [{unit: float(count) for unit, count in each.groupdict().items() if count} for each in found if each]
    units = sorted({unit for own in parts for unit in own}, key=SECONDS.__getitem__)
    if len(parts) < len(texts) or len(units) < 2:
        return [() for _ in texts], ""
    seconds = (sum(count * SECONDS[unit] for unit, count in own.items()) for own in parts)
    return [(Reading(each / SECONDS[units[0]]),) for each in seconds], units[0]


def clock_readings(texts: Sequence[str]) -> list[tuple[Reading, ...]]:
    """Times of day as hours from the first midnight. Ratios such as "1:10" and "1:20" share their first number."""
    times = [CLOCK.fullmatch(text) for text in texts]
    if not all(times) or {time[1] for time in times if time} == {"1"}:
        return [() for _ in texts]
    hours = np.array([_hours(time) for time in times if time])
    return [(Reading(hour),) for hour in (hours + 24 * np.r_[0, np.diff(hours) <= 0].cumsum()).tolist()]


def _hours(time: re.Match[str]) -> float:
    hour = int(time[1]) % 12 + 12 * (time[4].lower() == "p") if time[4] else int(time[1])
    return hour + int(time[2]) / 60 + int(time[3] or 0) / 3600


def parse_date(text: str) -> tuple[Reading, ...]:
    if time := CLOCK.search(text):
        days_alone = parse_date(text[: time.start()].rstrip(" T,"))
        return tuple(day._replace(value=day.value + _hours(time) / 24) for day in days_alone)
    if not re.search(r"\d\d", text) or not 5 < len(text) < 20:
        return ()
    text = re.sub(r"(?<=[a-z])\.", "", text.replace("’", "'"))
    text = re.sub(r"(?<=[a-z])(?=['\d])|[,\s]+", " ", text).strip()
    days = []
    for form in FORMS:
        try:
            day = datetime.strptime(text, form).date()
        except ValueError:
            continue
        days.append((day - EPOCH).days)
        if "%y" in form and day.year > 2000:  # Python takes "52" for 2052
            days.append((day.replace(year=day.year - 100) - EPOCH).days)
    return tuple(Reading(day, LATER_FORM * i) for i, day in enumerate(dict.fromkeys(days)))


def _is_season(text: str) -> bool:
    """As "2003-04", which is no April."""
    match = re.fullmatch(r"(\d{4})[-/](\d\d?)", text)
    return match is not None and (int(match[1]) + 1) % 100 == int(match[2])
