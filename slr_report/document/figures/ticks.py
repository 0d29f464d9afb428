"""Where an axis has its ticks, and what they say."""

import datetime as dt
import math
from functools import lru_cache

import numpy as np
from matplotlib.dates import AutoDateLocator, date2num, num2date
from matplotlib.ticker import MaxNLocator

from slr_report.document import numbers
from slr_report.document.figures.chart import Axis

Ticks = list[tuple[float, str]]
LETTER_WIDTH = 4.4  # In points, on average, at the size of a tick's label.


def shortened(text: str, most: int) -> str:
    """Printable text of at most so many letters."""
    text = "".join(letter if letter.isprintable() or letter == numbers.NO_BREAK else " " for letter in text)
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


@lru_cache(64)  # A report's figures share most of their axes.
def ticks_for(axis: Axis, length: float, horizontal: bool) -> Ticks:
    """As many as fit in `length` points."""
    if axis.scale == "names":
        every = math.ceil(len(axis.names) * 7.5 / length)
        return [(float(place), shortened(name, 22)) for place, name in enumerate(axis.names)][::every]
    low, high = sorted(axis.limits)
    for most in range(max(5, round(length / (52 if horizontal else 28)) + 1), 0, -1):
        found = {"log": _logarithmic, "date": _dates}.get(axis.scale, _linear)(axis, low, high, most)
        ticks = [(place, text) for place, text in found if low <= place <= high]
        if not horizontal or sum(len(text) + 3 for _, text in ticks) * LETTER_WIDTH < length:
            break
    return ticks


def _linear(axis: Axis, low: float, high: float, most: int) -> Ticks:
    locator = MaxNLocator(most, steps=[1, 2, 5, 10], integer=axis.scale in ("whole", "year"))
    # The locator gives up on spans below about 1e-13, so it works in units of the span.
    unit = 1.0 if axis.scale in ("whole", "year") else 10.0 ** math.floor(math.log10(high - low))
    shift = math.floor(low / unit / 100) * 100 if abs(low / unit) > 1e6 else 0
    places = (np.asarray(locator.tick_values(low / unit - shift, high / unit - shift)) + shift) * unit
    decimals = -math.floor(math.log10(places[1] - places[0]) + 1e-6)
    return [
        (place, numbers.fixed(place, decimals, axis.scale != "year") if place else "0") for place in places.tolist()
    ]


def _logarithmic(axis: Axis, low: float, high: float, most: int) -> Ticks:
    decades = (high - low) / math.log(10)
    if decades < 0.9:
        return [
            (math.log(value), text) for value, text in _linear(axis, math.exp(low), math.exp(high), most) if value > 0
        ]
    multiples = (1, 2, 5) if 3 * decades <= most + 1 else (1, 3) if 2 * decades <= most + 1 else (1,)
    powers = range(math.floor(low / math.log(10)), math.ceil(high / math.log(10)) + 1, math.ceil(decades / (most + 1)))
    values = (float(f"{multiple}e{power}") for power in powers for multiple in multiples)
    return [(math.log(value), numbers.plain(value)) for value in values]


def _dates(axis: Axis, low: float, high: float, most: int) -> Ticks:
    assert axis.origin
    origin = float(date2num(axis.origin))
    start, end = (num2date(np.clip(origin + days, -719_000, 2_932_000)) for days in (low, high))
    places = np.asarray(AutoDateLocator(minticks=2, maxticks=max(most + 1, 5)).tick_values(start, end)).tolist()
    moments: list[dt.datetime] = [num2date(place).replace(tzinfo=None) for place in places]
    return [(place - origin, _date_label(moment, moments)) for place, moment in zip(places, moments, strict=True)]


def _date_label(moment: dt.datetime, others: list[dt.datetime]) -> str:
    month = numbers.MONTHS[moment.month - 1][:3]
    if any(other.time() != dt.time() for other in others):
        return f"{moment:%H:%M:%S}" if any(other.second for other in others) else f"{moment.day} {month} {moment:%H:%M}"
    if any(other.day != 1 for other in others):
        return f"{moment.day} {month} {moment.year}"
    return f"{month} {moment.year}" if any(other.month != 1 for other in others) else str(moment.year)
