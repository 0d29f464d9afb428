"""Telling time from other numbers, by a column's values as well as its name."""

import re
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from slr_report.data.column import Column
from slr_report.data.names import words_of

Grain = Literal["year", "quarter", "month"]
YEAR = r"(?i)(?<![a-z])(year|yr|season|jahr|année|año)(?![a-z])"
AMOUNT_IN_A_YEAR = (
    r"(?i)(/|(?<![a-z])(per|pro|par|por|a|each|last|this|next|prior|previous)[ _.-])(year|yr|season|jahr|a[nñ])"
)
TIME_WORDS = "t time times date period trend year quarter month week day hour minute second timestamp"
YEARS_APART = (1 / 365.25, 1 / 52, 1 / 12, 1 / 4, 1 / 2, 1, 2, 4, 5, 10)
FEWEST_UNNAMED_YEARS, FEWEST_NAMED_YEARS = 8, 4
MONTH_ROUNDING = 0.05  # Of a month, so that 1949.08 is February.


def is_named_as_time(name: str) -> bool:
    """Whether a name has only words such as "time" and "week", and so is not "sick days" or "cost per year"."""
    words = {word.removesuffix("s") for word in words_of(name)} - {"index", "no", "number", "decimal", "of"}
    return bool(words) and words <= set(TIME_WORDS.split())


def is_year(column: Column, unit: str | None = None) -> bool:
    """Calendar years: so named, or evenly spaced in the centuries for which people keep records."""
    if column.kind != "number" or (unit and not re.fullmatch(r"(?i)(year|yr)s?|CE|AD", unit)):
        return False
    values = column.values.to_numpy(dtype=float)
    if re.search(AMOUNT_IN_A_YEAR, column.name) or not 1000 <= np.fmin.reduce(values) <= np.fmax.reduce(values) <= 2300:
        return False
    years = np.unique(values[~np.isnan(values)])
    named = re.search(YEAR, column.name)
    if named and ((years % 1 == 0).all() or re.fullmatch(r"(?i)(decimal[ _.]?)?year", column.name)):
        return True
    hinted = named or is_named_as_time(column.name)
    if len(years) < (FEWEST_NAMED_YEARS if hinted else FEWEST_UNNAMED_YEARS) or years[-1] > 2100:
        return False
    step = even_step(years)
    plausible = hinted or (years[0] >= 1700 and years[-1] >= 1900 and years[-1] <= 2050)
    return bool(plausible and step and np.isclose(step, YEARS_APART, rtol=0.05).any())


def even_step(ordered: NDArray[np.float64]) -> float | None:
    """The usual gap between distinct values, if nearly all have it. Written decimals may be rounded."""
    gaps = np.diff(ordered)
    usual = np.abs(gaps / np.median(gaps) - 1) < 0.2
    return float(gaps[usual].mean()) if usual.mean() >= 0.8 else None


def month_of(years: NDArray[np.float64]) -> NDArray[np.intp]:
    """Decimal years as months since the year 0."""
    return np.floor(years * 12 + MONTH_ROUNDING).astype(np.intp)


def grain_of(column: Column) -> Grain | None:
    """For dates or years: the period that each value stands for, where it is a month or longer."""
    values = column.values.iloc[:100_000].dropna().unique()
    if column.kind == "date":
        moments = np.asarray(values)
        starts = (moments + np.timedelta64(days, "D") for days in (0, 1))  # A month's last day stands for it too.
        if not any((start == start.astype("datetime64[M]")).all() for start in starts):
            return None
        months = moments.astype("datetime64[M]").astype(np.intp)
    else:
        months = month_of(np.asarray(values))
        if len(np.unique(months)) < len(months) or np.ptp(values * 12 - months) > 0.25:
            return None
    every = np.gcd.reduce(months - months[0])
    return "year" if every % 12 == 0 else "quarter" if every % 3 == 0 and months[0] % 3 != 1 else "month"
