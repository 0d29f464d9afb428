"""Stata, SPSS and SAS: their value labels, and the formats that make a number a date."""

import io
import re
from dataclasses import replace

import numpy as np
import pandas as pd

from slr_report.data.names import folded, tidied
from slr_report.data.source import Source
from slr_report.data.table import Request, Table, spelt, table_from_frame
from slr_report.errors import missing_extra

READERS = {"stata": "read_dta", "spss": "read_sav", "sas": "read_sas7bdat", "xport": "read_xport"}
SAS_FORMATS = {
    r"(DATETIME|DATEAMPM|DT|[EB]8601D[TNZX]|IS8601D[TNZ]|NLDATM|MDYAMPM|EURDFDT).*": "seconds",
    r"(TIME|HHMM|MMSS|HOUR|TOD|[EB]8601T|IS8601T|NLTIM).*": "duration",
    r"(DATE|DAY|DDMM|DOWNAME|JUL|MMDD|MMYY|MON|QTR|WEEK|WORDDAT|YEAR|YY|[EB]8601DA|IS8601DA|NLDATE|EURDF).*": "days",
}
# What each package's formats say that a number counts, from its epoch.
FORMATS = {
    "stata": {
        r"%-?(td|d).*": "days", r"%-?t[cC].*": "milliseconds", r"%-?tw.*": "weeks", r"%-?tm.*": "months",
        r"%-?tq.*": "quarters", r"%-?th.*": "halves", r"%-?tb.*": "business days",
    },
    "spss": {r"([AEJS]?DATE|DATETIME|YMDHMS|MOYR|QYR|WKYR)[\d.]*": "seconds", r"[DM]?TIME[\d.]*": "duration"},
    "sas": SAS_FORMATS,
    "xport": SAS_FORMATS,
}  # fmt: skip
SECONDS = {"days": 86400, "seconds": 1, "milliseconds": 1e-3}
MONTHS = {"months": 1, "quarters": 3, "halves": 6}
READ_BY_SCRIPTS = r"%t[dc]|(A|E|S)?DATE[\d.]*|DATETIME[\d.]*"


def read_package(raw: bytes, request: Request, source: Source) -> Table:
    """Missing values are those that the file declares. A label never makes one."""
    try:
        import pyreadstat
    except ImportError:
        raise missing_extra(f"Reading {request.name}", "pyreadstat", "stats") from None
    frame, meta = getattr(pyreadstat, READERS[source.format])(io.BytesIO(raw), disable_datetime_conversion=True)
    epoch = np.datetime64("1582-10-14" if source.format == "spss" else "1960-01-01", "us")
    units, unknown, retyped = {}, {}, set()
    for name, format in meta.original_variable_types.items():
        counts = next((unit for form, unit in FORMATS[source.format].items() if re.fullmatch(form, format or "")), None)
        if counts is None or not pd.api.types.is_numeric_dtype(frame[name]):
            continue
        if counts == "duration":
            frame[name], units[tidied(name)] = frame[name] / 60, "minutes"
        elif (moments := _moments(frame[name].to_numpy(dtype=float), counts, epoch)) is None:
            unknown[tidied(name)] = format
        else:
            frame[name] = moments
        retyped |= set() if re.fullmatch(READ_BY_SCRIPTS, format) else {folded(name)}

    meanings, codes = {}, {}
    for name, labels in meta.variable_value_labels.items():
        if name not in frame:
            continue
        if (declared := frame[name].isin([code for code in labels if spelt(code) in request.settings.missing])).any():
            frame[name], retyped = frame[name].mask(declared), retyped | {folded(name)}
        words = {code: label for code, label in labels.items() if not _is_itself(code, label)}
        if frame[name].dropna().isin(list(words)).all():
            if pd.api.types.is_numeric_dtype(frame[name]):
                codes[tidied(name)] = frame[name]
            frame[name] = pd.Categorical(frame[name].map(words), list(dict.fromkeys(words.values())))
        meanings[tidied(name)] = words  # Labels on only some values, such as the ends of a scale, leave it numeric.
    return replace(
        table_from_frame(frame, replace(source, is_file=not retyped & set(map(folded, request.wanted)))),
        labels={tidied(name): label for name, label in meta.column_names_to_labels.items() if label},
        units=units,
        meanings=meanings,
        unknown_types=unknown,
        codes=codes,
    )


def _is_itself(code: object, label: str) -> bool:
    """As when 12 is labelled "12" or "12 years"."""
    found = re.fullmatch(r"(-?\d+(?:\.\d+)?)(?: ?(?:%|years?|yrs?|months?|weeks?|days?|hours?|times))?", label.strip())
    return found is not None and float(found[1]) == code


def _moments(numbers: np.ndarray, counts: str, epoch: np.datetime64) -> np.ndarray | None:
    """None for a calendar that the file does not hold."""
    known = np.abs(numbers) < (1e14 if counts in ("seconds", "milliseconds") else 3e6)
    numbers = np.where(known, numbers, 0)
    if counts in SECONDS:
        moments = epoch + np.round(numbers * SECONDS[counts] * 1e3).astype("timedelta64[ms]")
    elif counts in MONTHS:
        moments = epoch.astype("datetime64[M]") + (numbers * MONTHS[counts]).astype("timedelta64[M]")
    elif counts == "weeks":  # Stata's year has exactly 52.
        years = epoch.astype("datetime64[Y]") + (numbers // 52).astype("timedelta64[Y]")
        moments = years.astype("datetime64[D]") + (7 * (numbers % 52)).astype("timedelta64[D]")
    else:
        return None
    return np.where(known, moments.astype("datetime64[us]"), np.datetime64("NaT", "us"))
