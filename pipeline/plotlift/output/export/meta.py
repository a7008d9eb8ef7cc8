"""A row a group, as a meta-analysis takes it. An SD is given only where words say what the error bar is."""

from collections.abc import Iterable, Iterator
from math import sqrt

from scipy.special import stdtrit

from plotlift.marks import kind_of
from plotlift.marks.kind import Kind
from plotlift.output.export.known import Known
from plotlift.output.record import Record
from plotlift.output.tables import Cell, Listed, series_of
from plotlift.stages.values import Row, rows_of
from plotlift.stages.values.spread import Meaning, size_in_caption, spread_meaning
from plotlift.stages.values.wording import unit_of

COLUMNS = (
    *("figure", "panel", "panel_label", "panel_title", "outcome", "unit", "group", "status"),
    *("value", "mean", "sd", "n", "median", "q1", "q3", "low", "high"),
    *("spread_is", "spread_from", "spread_quote", "n_from", "n_quote", "note"),
    *("series", "series_name", "x", "x_text", "role", "uncertainty", "source", "page", "reason"),
)
UNEVEN = 2.5, 0.05  # uncertainties, and shares of their length, by which the two arms of an error bar may differ
SD_DIGITS = 4


def meta_table(records: Iterable[Record], known: Known, notes: list[str]) -> Iterator[list[Cell]]:
    yield list(COLUMNS)
    groups = without_sd = 0
    for record in records:
        for listed in series_of(record):
            for group in _groups(listed, known):
                groups, without_sd = groups + 1, without_sd + (group["sd"] is None)
                yield [group[column] for column in COLUMNS]
    if not groups:
        notes.append("No figure has bars, boxes or points with error bars")
    elif without_sd:
        notes.append(
            f"No SD for {without_sd} of {groups} groups; the column note says why, and --known can supply more"
        )


def _groups(listed: Listed, known: Known) -> Iterator[dict[str, Cell]]:
    record, panel, letter, title, number, plot, series, reasons = listed
    kind = kind_of(plot, series)
    outcome = kind.axes()[1]
    stated = spread_meaning(plot, series, letter, record.caption)
    caption_n, n_quote = size_in_caption(letter, record.caption)
    for row in rows_of(plot, series, record.reading.turn):
        if not _is_group(kind, row):
            continue
        group = ", ".join(filter(None, (series.name, row.x_text or ("" if row.x is None else f"{row.x:g}"))))
        told, told_n = known.about(listed, group)
        overruled = told is not None and told.name != stated.name
        meaning = told._replace(centre=stated.centre) if told and overruled else stated
        n = told_n or row.n or caption_n
        n_from = "user" if n != (row.n or caption_n) else "figure" if row.n else "caption" if n else ""
        in_caption = stated.quote.split(" … ")[0] in " ".join(record.caption.split())
        centre = kind.statistic or meaning.centre or _implied_centre(kind, meaning)
        sd, note = _sd(row, meaning, centre, n)
        yield {
            **{"figure": record.figure, "panel": panel, "panel_label": letter, "panel_title": title},
            **{"outcome": outcome.label or title, "unit": unit_of(outcome), "group": group, "status": listed.status},
            **{"value": row.y, "mean": row.y if centre == "mean" else None, "sd": sd, "n": n},
            **{"median": row.y if centre == "median" else None, "low": row.y_low, "high": row.y_high},
            "q1": row.y_low if meaning.statistic == "IQR" and not kind.statistic else row.y_q1,
            "q3": row.y_high if meaning.statistic == "IQR" and not kind.statistic else row.y_q3,
            "spread_from": meaning.name and ("user" if overruled else "caption" if in_caption else "figure"),
            **{"spread_is": meaning.name, "spread_quote": stated.quote, "n_from": n_from, "n_quote": n_quote},
            **{"note": note, "series": number, "series_name": series.name, "x": row.x, "x_text": row.x_text},
            **{"role": row.role, "uncertainty": row.y_uncertainty, "source": record.source, "page": record.page},
            "reason": "; ".join(reasons),
        }


def _is_group(kind: Kind, row: Row) -> bool:
    """Not single observations, a histogram's bins, or the hundreds of vertices that trace a band."""
    if row.role not in ("measured", "summary") or row.width is not None:
        return False
    is_vertex = kind.series.spread == "band" and not kind.series.style.marker and not kind.axes()[0].is_category
    has_spread = (row.y_low, row.y_high) != (None, None) and not is_vertex
    return kind.has_groups or has_spread or row.role == "summary"


def _implied_centre(kind: Kind, meaning: Meaning) -> str:
    """A point with a confidence interval may be any estimate, such as an odds ratio."""
    is_mean = meaning.statistic in ("SD", "SE") or (meaning.statistic == "CI" and kind.has_groups)
    return "mean" if is_mean else ""


def _sd(row: Row, meaning: Meaning, centre: str, n: int | None) -> tuple[float | None, str]:
    """The standard deviation, or why there is none."""
    if row.y is None:
        return None, "the axis was not read"
    arms = [abs(end - row.y) for end in (row.y_low, row.y_high) if end is not None]
    if centre == "median":
        return None, "a median has no SD"
    if not arms:
        return None, "no error bar was read"
    if not meaning.statistic:
        return (
            None,
            "the words on the error bars are unclear" if meaning.quote else "nothing says what the error bar is",
        )
    if meaning.statistic not in ("SD", "SE", "CI") or centre != "mean":
        return None, "nothing says that this is a mean with its SD, SE or CI"
    if row.spread_evidence == "hidden":
        return None, "an end of the error bar is hidden"
    arm = sum(arms) / len(arms)
    if max(arms) - min(arms) > UNEVEN[0] * (row.y_uncertainty or 0) + UNEVEN[1] * arm:
        return None, "the error bar is not symmetric"
    if meaning.statistic != "SD":
        if n is None or n < 2:
            return None, "n is needed"
        if meaning.statistic == "CI" and meaning.level is None:
            return None, "the level of the interval is not stated"
        arm *= sqrt(n) / (stdtrit(n - 1, 0.5 + meaning.level / 200) if meaning.level else 1)
    return float(f"{arm:.{SD_DIGITS}g}"), ""
