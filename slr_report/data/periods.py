"""Times as a predictor's own column would have them: the next ones, and one that a user types."""

import numpy as np
import pandas as pd

from slr_report.data.calendar import MONTH_ROUNDING, even_step, month_of
from slr_report.data.variable import DAY, Floats, Variable

MONTHS = {"year": 12, "quarter": 3, "month": 1}
FEWEST_WORKING_DAYS = 15


def next_periods(variable: Variable, x: Floats, count: int) -> Floats | None:
    """None if the values are not evenly spaced. Data with no weekends get none."""
    times, ahead = np.unique(x), np.arange(1, count + 1)
    if variable.origin and variable.grain:
        months = _months(variable, times)
        return _days_of(variable, months[-1] + ahead * round(float(np.median(np.diff(months)))))
    if variable.grain:
        months = month_of(times)
        into_month = times[-1] - months[-1] / 12
        into_month *= abs(12 * into_month) >= MONTH_ROUNDING  # Otherwise it is only the rounding of 1949.08.
        return (months[-1] + ahead * round(float(np.median(np.diff(months))))) / 12 + into_month
    if variable.origin and len(times) >= FEWEST_WORKING_DAYS and np.median(np.diff(times)) == 1:
        days = np.datetime64(variable.origin, "D") + times.astype("timedelta64[D]")
        if np.is_busday(days).all():
            return times[-1] + (np.busday_offset(days[-1], ahead) - days[-1]).astype(float)
    return times[-1] + ahead * float(np.median(np.diff(times))) if even_step(times) else None


def as_the_column_has_it(variable: Variable, moments: pd.Series, x: Floats) -> Floats:
    """Dates as values of x. The start of a month or quarter stands for it, however the column dates its periods."""
    months = moments.to_numpy().astype("datetime64[M]")
    is_start, months = (months == moments.to_numpy()), months.astype(np.int64)
    if variable.is_year:
        into_period = x[0] - month_of(x[:1])[0] // (size := MONTHS[variable.grain or "month"]) * size / 12
        years = moments.dt.year + (moments.dt.day_of_year - 1) / (365 + moments.dt.is_leap_year)
        return np.where(is_start, 1970 + months / 12 + into_period * (12 * into_period >= MONTH_ROUNDING), years)
    days = ((moments - variable.origin) / DAY).to_numpy(dtype=float)
    if not variable.grain:
        return days
    size = MONTHS[variable.grain]
    months = np.where(is_start, months, 0)
    own = _days_of(variable, months + _months(variable, np.zeros(1))[0] % size)
    return np.where(is_start & (months % size == 0), own, days)


def _months(variable: Variable, days: Floats) -> np.ndarray:
    dates = np.datetime64(variable.origin, "D") + days.astype("timedelta64[D]")
    return dates.astype("datetime64[M]").astype(np.int64)


def _days_of(variable: Variable, months: np.ndarray) -> Floats:
    """On the first of each month or on its last day, as the column's own dates are."""
    at_end = int(variable.moment(0).day != 1)
    dates = (months + at_end).astype("datetime64[M]").astype("datetime64[D]") - np.timedelta64(at_end, "D")
    return (dates - np.datetime64(variable.origin, "D")).astype(float)
