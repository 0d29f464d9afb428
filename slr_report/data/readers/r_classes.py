"""What each of R's classes of column means. One that is not here is refused, since its storage may mean anything."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

Attributes = Mapping[str, Any]
# Wrappers that leave the values as they are. zoo's months and quarters are decimal years.
AS_STORED = {
    "AsIs", "labelled", "numeric", "integer", "double", "character", "logical", "matrix", "array", "table", "ts",
    "units", "yearmon", "yearqtr", "glue", "noquote", "pseries", "avector", "impute", "pillar_num",
}  # fmt: skip
PERIOD_MINUTES = {"year": 365.25 * 1440, "month": 365.25 * 120, "day": 1440, "hour": 60, "minute": 1}
UNITS = {"secs": "seconds", "mins": "minutes"}


@dataclass(frozen=True)
class Vector:
    """A column with more to say than its values."""

    values: Any
    unit: str | None = None
    meanings: dict[float, str] = field(default_factory=dict)
    unknown_type: str | None = None
    is_retyped: bool = False  # A script's reader would give something else.


def floats(values: Any) -> np.ndarray:
    """With NaN for NA."""
    return np.ma.filled(np.ma.asarray(getattr(values, "values", values)).astype(float), np.nan)


def _factor(codes: Any, about: Attributes) -> pd.Categorical:
    levels = list(about["levels"])
    names = [None if np.isnan(code) else levels[int(code) - 1] for code in floats(codes)]
    return pd.Categorical(names, [level for level in levels if level is not None])


def _moments(seconds: Any, about: Attributes) -> Any:
    moments, zone = pd.to_datetime(floats(seconds), unit="s"), str(next(iter(about.get("tzone", ())), ""))
    if zone in ("", "UTC", "GMT"):
        return moments
    return Vector(moments.tz_localize("UTC").tz_convert(zone), is_retyped=True)


def _labelled(codes: Any, about: Attributes) -> Any:
    if np.asarray(codes).dtype.kind in "UO":
        return codes
    values, (low, high) = floats(codes), about.get("na_range", (np.inf, np.inf))
    declared = np.isin(values, about.get("na_values", [])) | ((low <= values) & (values <= high))
    labels = about.get("labels", ())
    words = labels.coords[labels.dims[0]].values if hasattr(labels, "coords") else ()
    meanings = dict(zip(floats(labels).tolist(), map(str, words), strict=False))
    return Vector(np.where(declared, np.nan, values), meanings=meanings, is_retyped=bool(declared.any()))


def _long_integers(bits: Any, about: Attributes) -> Vector:
    whole = np.ascontiguousarray(bits, dtype=np.float64).view(np.int64)
    return Vector(np.where(whole == np.iinfo(np.int64).min, np.nan, whole), is_retyped=True)


def _period(seconds: Any, about: Attributes) -> Vector:
    minutes = floats(seconds) / 60 + sum(floats(about[name]) * size for name, size in PERIOD_MINUTES.items())
    return Vector(minutes, "minutes", is_retyped=True)


def _difference(values: Any, about: Attributes) -> Vector:
    unit = str(about["units"][0])
    return Vector(floats(values), UNITS.get(unit, unit))


CLASSES: dict[str, Callable[[Any, Attributes], Any]] = {
    "factor": _factor,
    "Date": lambda days, _: pd.to_datetime(floats(days), unit="D"),
    "POSIXct": _moments,
    "difftime": _difference,
    "Duration": lambda seconds, _: Vector(floats(seconds), "seconds"),
    "Period": _period,
    "integer64": _long_integers,
    "haven_labelled": _labelled,
    "haven_labelled_spss": _labelled,
}


class Constructors(dict[str, Callable[[Any, Attributes], Any]]):
    """For rdata, which asks for each of an object's classes in turn."""

    def get(self, name: str, default: Any = None) -> Callable[[Any, Attributes], Any]:
        """One for every class, so that none falls back to its storage unseen."""
        return super().get(name, self._other)

    def _other(self, values: Any, about: Attributes) -> Any:
        classes = [str(name) for name in about["class"]]
        if any(name in self for name in classes):
            return NotImplemented
        return values if set(classes) <= AS_STORED else Vector(values, unknown_type=classes[0])
