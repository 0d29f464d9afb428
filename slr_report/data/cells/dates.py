"""Dates as people write them, with the order of day and month decided for the whole column."""

import contextlib
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from slr_report.data.cells.text import Mask, as_floats, blanked, mask, matches, replaced
from slr_report.data.text_type import TEXT

MONTHS = (
    "jan(?:uary|uar|vier)?", "feb(?:ruary|ruar)?|février", "mar(?:ch|s)?|märz", "apr(?:il)?|avril", "may|mai",
    "jun[ei]?|juin", "jul[yi]?|juillet", "aug(?:ust)?|août", "sep(?:t|tember|tembre)?", "o[ck]t(?:ober|obre)?",
    "nov(?:ember|embre)?", "d[eé][cz](?:ember|embre)?",
)  # fmt: skip
ANY_MONTH = f"(?:{'|'.join(MONTHS)})"
TIME = (
    r"(?:(?:t|,? +|,? at )(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))? ?(?P<half>[ap]m)?"
    r" ?(?:z|utc|[a-z]{1,3}t)?(?:(?P<zone_hours>[-+]\d\d?):?(?P<zone_minutes>\d\d)?)?)?"
)
# Each shape, and the orders in which its fields may be meant.
SHAPES = {
    r"(?P<a>\d{4})[-/.](?P<b>\d\d?)[-/.](?P<c>\d\d?)": ("ymd",),
    r"(?P<a>\d\d?)[-/](?P<b>\d\d?)[-/](?P<c>\d{4})": ("dmy", "mdy"),
    r"(?P<a>\d\d?)/(?P<b>\d\d?)/(?P<c>\d\d)": ("dmy", "mdy"),
    r"(?P<a>\d\d?)-(?P<b>\d\d?)-(?P<c>\d\d)": ("dmy", "mdy", "ymd"),
    r"(?P<a>\d\d?)\. ?(?P<b>\d\d?)\. ?(?P<c>\d{4}|\d\d)": ("dmy", "mdy"),
    rf"(?P<a>\d\d?)\.?[-/ ]?(?P<b>{ANY_MONTH})\.?,?[-/ ]?(?P<c>\d{{4}}|\d\d)": ("dmy",),
    rf"(?P<a>{ANY_MONTH})\.?[-/ ](?P<b>\d\d?)(?:, ?|[-/ ])(?P<c>\d{{4}}|\d\d)": ("mdy",),
    rf"(?P<a>\d{{4}})[-/ ](?P<b>{ANY_MONTH})[-/ ](?P<c>\d\d?)": ("ymd",),
    rf"(?P<a>[12]\d{{3}})(?:[-/]|m| )(?P<b>\d\d|{ANY_MONTH})": ("ym",),
    rf"(?P<a>\d\d?[-/]|{ANY_MONTH}\.?,?[-/ ]?)(?P<b>[12]\d{{3}})": ("my",),
    rf"(?P<a>{ANY_MONTH})[- ]'?(?P<b>\d\d)": ("my",),
    r"(?P<a>\d{4})[- ]?q(?P<b>[1-4])": ("yq",),
    r"(?P<a>[12]\d{3})[- ]?w(?P<b>\d\d?)": ("yw",),
    r"q(?P<a>[1-4])[-/ ]?(?P<b>\d{4})": ("qy",),
    r"(?P<a>[12]\d{3})": ("y",),
}
# Digits alone, by their number: 202401 to 20240131235959.
PACKED = {6: r"\1-\2", 8: r"\1-\2-\3", 10: r"\1-\2-\3 \4:00", 12: r"\1-\2-\3 \4:\5", 14: r"\1-\2-\3 \4:\5:\6"}
FEWEST_PACKED_MONTHS = 4
RUN_TOGETHER = {
    "%y%m%d": ("ymd", 6), "%d%m%y": ("dmy", 6), "%m%d%y": ("mdy", 6), "%Y%j": ("ymd", 7), "%d%m%Y": ("dmy", 8),
    "%m%d%Y": ("mdy", 8),
}  # fmt: skip
WEEKDAYS = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?"
LATEST_SHORT_YEAR = 2045
STRFTIME = (
    "%Y-%m-%d", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%d %H:%M", "%Y/%m/%d", "%Y%m%d",
    "%Y%m", "%Y%m%d%H", "%Y%m%d%H%M",
    *(f"{first}{gap}{second}{gap}{year}{time}"
      for first, second in (("%d", "%m"), ("%m", "%d"), ("%d", "%b"), ("%d", "%B")) for gap in "/.- "
      for year in ("%Y", "%y") for time in ("", " %H:%M", " %H:%M:%S")),
    "%b %d, %Y", "%B %d, %Y", "%Y-%m", "%m/%Y", "%b %Y", "%B %Y", "%b-%y", "%Y",
)  # fmt: skip


@dataclass(frozen=True)
class Dates:
    values: NDArray[np.datetime64]  # NaT where a cell is null or unreadable.
    order: str | None  # Of day and month, where it had to be decided.
    ambiguous: bool = False
    short_years: bool = False


def looks_like_dates(text: pa.Array) -> Mask:
    """Bare years are left out: they are numbers unless the config says otherwise."""
    return matches(_simplified(text), f"^(?:{'|'.join(list(SHAPES)[:-1])}){TIME}$")


def may_be_packed(values: NDArray[np.float64]) -> bool:
    """Whether numbers have the length and the century of dates such as 202401 or 2024013109."""
    low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    digits = next(
        (digits for digits in PACKED if 19 * 10 ** (digits - 2) < low <= high < 21 * 10 ** (digits - 2)), None
    )
    return digits is not None and (digits > 6 or len(np.unique(values[:2000])) >= FEWEST_PACKED_MONTHS)


def run_together(text: pa.Array) -> dict[str, NDArray[np.datetime64]]:
    """Each order in which digits such as 12302019 or 191230 are all dates. A spreadsheet drops a leading zero."""
    if not matches(text.drop_null(), r"^\d{5,8}$").all() or not (longest := pc.max(pc.utf8_length(text)).as_py()):
        return {}
    cells, found = pd.Series(text, dtype=TEXT), {}
    for format, (order, length) in RUN_TOGETHER.items():
        if longest == length or (longest, length) == (7, 8):
            dates = pd.to_datetime(cells.str.zfill(length), format=format, errors="coerce")
            if dates.dt.year.between(1800, 2100).sum() == cells.count():
                found[order] = dates.to_numpy("datetime64[us]")
    return found


def read_dates(text: pa.Array, order: str | None) -> Dates:
    """The cells as moments, by the one reading that suits them all."""
    dates = read_by_shape(text, order)
    readings = run_together(text) if np.isnat(dates.values).sum() > text.null_count else {}
    chosen = [name for name in readings if order in (None, name)]
    return Dates(readings[chosen[0]], chosen[0], len(chosen) > 1) if chosen else dates


def read_by_shape(text: pa.Array, order: str | None) -> Dates:
    """Only forms that are dates whatever the column is called."""
    with contextlib.suppress(pa.ArrowInvalid):  # Plain ISO 8601, which Arrow reads twenty times as fast.
        return Dates(text.cast(pa.timestamp("us")).to_numpy(zero_copy_only=False), None)
    simple = _without_second_years(_simplified(text))
    pending = mask(pc.is_valid(simple))
    readings = {name: np.full((3, len(text)), np.nan) for name in ([order] if order else ["dmy", "mdy", "ymd"])}
    seconds, zones, undecided = np.zeros(len(text)), np.zeros(len(text)), False
    for shape, orders in SHAPES.items():
        if not (here := pending & matches(simple, f"^{shape}{TIME}$")).any():
            continue
        pending = pending & ~here
        parts = pc.extract_regex(simple.filter(pa.array(here)), f"^{shape}{TIME}$")
        seconds[here], zones[here] = _clock(parts)
        flexible = len(orders) > 1
        undecided |= flexible
        for name, fields in readings.items():
            if not flexible or name in orders or order:
                fields[:, here] = _year_month_day(parts, name if flexible else orders[0])
    if len(np.unique(zones[~pending & mask(pc.is_valid(simple))])) > 1:
        seconds -= zones  # One offset throughout is local time, and is left as written.
    dates = {name: _assemble(fields, seconds) for name, fields in readings.items()}
    best = max(dates, key=lambda name: np.count_nonzero(~np.isnat(dates[name])))
    read = np.count_nonzero(~np.isnat(dates[best]))
    rivals = (other for other in dates.values() if np.count_nonzero(~np.isnat(other)) == read)
    dotted = matches(simple, r"^\d\d?\.").any()  # By convention these are day first.
    ambiguous = not dotted and any(not np.array_equal(other, dates[best], equal_nan=True) for other in rivals)
    ambiguous |= not order and _year_may_be_the_day(readings[best][:, ~np.isnat(dates[best])], undecided)
    return Dates(dates[best], best if undecided else None, ambiguous, bool((readings[best][0] < 100).any()))


def _year_may_be_the_day(fields: NDArray[np.float64], has_days: bool) -> bool:
    """As in Jan-04 or 24/01/04, when the supposed year is all that changes from one row to the next."""
    year, month, day = fields
    if len(year) < 3 or year.max() > 31 or (has_days and set(day) <= {1, 30, 31}):
        return False
    return bool(((np.diff(month) == 0) & (np.diff(day) == 0) & (np.diff(year) != 0)).mean() > 0.5)


def _without_second_years(text: pa.Array) -> pa.Array:
    """Seasons and financial years, such as 2001-02 and 2002-03, count from their first year."""
    parts = pc.extract_regex(text, r"^(?P<a>[12]\d{3})[-/–](?P<b>\d\d)$").drop_null()
    if len(parts) < 3 or ((_field(parts, "a") + 1) % 100 != _field(parts, "b")).any():
        return text
    return replaced(text, r"^(\d{4})[-/–]\d\d$", r"\1")


def strftime_format(text: pa.Array, values: NDArray[np.datetime64]) -> str | None:
    """A format that gives these very dates, if there is one."""
    known = ~np.isnat(values)
    cells, wanted = pd.Series(text.filter(pa.array(known)), dtype=TEXT), values[known]
    for candidate in STRFTIME:
        trials = (pd.to_datetime(cells.iloc[:size], format=candidate, errors="coerce") for size in (1, None))
        if all((trial.to_numpy() == wanted[: len(trial)]).all() for trial in trials):
            return candidate
    return None


def _simplified(text: pa.Array) -> pa.Array:
    text = replaced(replaced(pc.utf8_lower(text), r"[\s\p{Z}]+", " "), f"^{WEEKDAYS},? ", "")
    for digits, form in PACKED.items() if matches(text, r"^\d{6,}$").any() else ():
        text = replaced(text, r"^((?:19|20)\d\d)" + r"(\d\d)" * (digits // 2 - 2) + "$", form)
    text = replaced(text, r"^(\d\d[a-z]{3}\d+):", r"\1 ")  # As SAS writes a time.
    return replaced(text, r"(\d)(?:st|nd|rd|th)\b(?: of)?", r"\1")


def _field(parts: pa.Array, name: str) -> NDArray[np.float64]:
    text = pc.struct_field(parts, name)
    if matches(text, "[a-z]").any():
        for number, month in enumerate(MONTHS, 1):
            text = replaced(text, f"^(?:{month})[-/., ]*$", str(number))
    text = pc.utf8_rtrim(text, "-/")
    values = as_floats(blanked(text, mask(pc.equal(text, ""))))
    assert values is not None
    return np.nan_to_num(values)


def _year_month_day(parts: pa.Array, order: str) -> NDArray[np.float64]:
    fields = {letter: _field(parts, name) for letter, name in zip(order, "abc", strict=False)}
    first = np.ones(len(parts))
    if "w" in fields:  # The Monday of an ISO week.
        weeks = pd.Series(fields["y"].astype(int)).astype(str) + pd.Series(fields["w"].astype(int)).map(" {} 1".format)
        mondays = pd.to_datetime(weeks, format="%G %V %u", errors="coerce").dt
        return np.array([mondays.year, mondays.month, mondays.day], dtype=float)
    return np.array([fields["y"], fields.get("m", 3 * fields.get("q", first) - 2), fields.get("d", first)])


def _clock(parts: pa.Array) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Seconds into the day, and the zone's offset in seconds."""
    hour, minute, second = (_field(parts, name) for name in ("hour", "minute", "second"))
    half = pc.struct_field(parts, "half")
    hour = np.where(matches(half, "m"), hour % 12 + 12 * matches(half, "p"), hour)
    seconds = np.where((hour <= 24) & (minute < 60) & (second < 61), 3600 * hour + 60 * minute + second, np.nan)
    zone_hours = _field(parts, "zone_hours")
    return seconds, 3600 * zone_hours + np.copysign(60 * _field(parts, "zone_minutes"), zone_hours)


def _full_years(years: NDArray[np.float64]) -> NDArray[np.float64]:
    """Two-digit years take the centuries that keep the column closest together."""
    short = np.unique(years[years < 100])
    if not len(short):
        return years
    newest = short[np.argmax(np.diff(short, append=short[0] + 100))]
    last = LATEST_SHORT_YEAR - (LATEST_SHORT_YEAR - newest) % 100
    return np.where(years < 100, last - (last - years) % 100, years)


def _assemble(fields: NDArray[np.float64], seconds: NDArray[np.float64]) -> NDArray[np.datetime64]:
    year, month, day = np.nan_to_num([_full_years(fields[0]), fields[1], fields[2]]).astype(np.int64)
    start = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    date = start.astype("datetime64[D]") + (day - 1).astype("timedelta64[D]")
    valid = (month >= 1) & (month <= 12) & (date.astype("datetime64[M]") == start) & ~np.isnan(seconds)
    moment = date + np.round(np.nan_to_num(seconds) * 1e6).astype("timedelta64[us]")
    return np.where(valid, moment, np.datetime64("NaT", "us"))
