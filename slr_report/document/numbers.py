"""Numbers as text: real minus signs, halves away from zero, and never a misleading zero."""

import datetime as dt
import math
from collections.abc import Iterable, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal

MINUS = "−"
NO_BREAK = "\u00a0"
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_EXACT = Context(prec=700, rounding=ROUND_HALF_UP)


class Shown(str):
    """A number, a date or a range as text, which remembers its unrounded values for a workbook."""

    values: tuple[float | dt.datetime, ...] = ()

    @classmethod
    def of(cls, text: str, *values: float | dt.datetime) -> "Shown":
        """Text that stands for these values."""
        shown = cls(text)
        shown.values = values
        return shown


def reworded(text: str, *numbers: str) -> Shown:
    """Text that was made from some numbers, and stands for them still."""
    return Shown.of(text, *(value for number in numbers if isinstance(number, Shown) for value in number.values))


def between(limits: Iterable[str]) -> Shown:
    """Two numbers as a range."""
    low, high = limits
    return reworded(f"{low} to {high}", low, high)


def rounded(value: float, decimals: int) -> Decimal:
    """Rounds the number as it would be written, so 2.675 gives 2.68."""
    return Decimal(repr(float(value))).quantize(Decimal(1).scaleb(-decimals), context=_EXACT)


def decimals_for(value: float, digits: int) -> int:
    """The decimal places that show this many significant digits. Whole numbers keep one digit more."""
    if not value or not math.isfinite(value):
        return digits - 1
    places = digits - 1 - int(f"{abs(value):.{digits - 1}e}".partition("e")[2])
    return places + 1 if places < 0 else places


def visible_decimals(value: float, decimals: int) -> int:
    """More places, where so few would show a value as zero or as one lone digit."""
    if not value or not math.isfinite(value) or abs(value) < 10.0 ** -(decimals + 8):
        return decimals
    return min(
        max(decimals, min(decimals_for(value, 2), 0) if abs(value) >= 1 else decimals_for(value, 2)),
        decimals_for(value, 16),
    )


def fixed(value: float, decimals: int, grouped: bool = True) -> str:
    """A number to so many decimal places."""
    if not math.isfinite(value):
        return f"{MINUS * (value < 0)}∞"
    return Shown.of(_digits(value, decimals, grouped), float(value))


def _digits(value: float, decimals: int, grouped: bool) -> str:
    number = rounded(value, decimals)
    sign, size = MINUS * (number < 0), number.copy_abs()
    if not size and not 0 <= decimals <= 6:
        return "0"
    if size and not -6 <= size.adjusted() < 15 and len(size.as_tuple().digits) < 14:
        mantissa, _, exponent = f"{size:e}".partition("e")
        return f"{sign}{mantissa}{NO_BREAK}×{NO_BREAK}10{str(int(exponent)).translate(SUPERSCRIPTS)}"
    return sign + format(size, ",f" if grouped else "f")


def significant(value: float, digits: int = 3) -> str:
    """A number to so many significant digits."""
    return fixed(value, decimals_for(value, digits)) if value else "0"


def decimals_needed(value: float, digits: int) -> int:
    """The places that show a value in full, up to so many significant digits."""
    exponent = Decimal(f"{value:.{digits}g}").normalize().as_tuple().exponent
    return -exponent if isinstance(exponent, int) else 0


def plain(value: float, digits: int = 12, grouped: bool = True) -> str:
    """A value from the data or the config, with no trailing zeros."""
    whole = abs(value) < 1e17 and value == int(value) and decimals_needed(value, 17) > -15
    return fixed(value, 0 if whole else decimals_needed(value, digits), grouped)


def column(values: Sequence[float], digits: int, grouped: bool = True) -> list[str]:
    """Values from the data, all to the same place so that their digits line up."""
    finite = [value for value in values if math.isfinite(value)]
    needed = max((decimals_needed(value, digits) for value in finite), default=0)
    places = min(needed, decimals_for(max(map(abs, finite), default=1), digits))
    if all(abs(value) < 1e17 and value == int(value) for value in finite):
        places = 0
    return [
        fixed(value, places if abs(value) >= 10.0**-places else visible_decimals(value, places), grouped)
        for value in values
    ]


def count(value: float) -> str:
    """A whole number, with its thousands grouped."""
    return fixed(value, 0)


def beside(value: float, threshold: float, decimals: int) -> int:
    """Enough places for a rounded value to stay on its own side of a threshold."""
    limit = Decimal(repr(float(threshold)))
    while decimals < 17 and value != threshold and (rounded(value, decimals) - limit) * Decimal(value - threshold) <= 0:
        decimals += 1
    return decimals


def p_value(value: float, alpha: float = 0.05) -> str:
    """The number alone, or a bound."""
    bound = min(1e-4, float(f"1e{math.floor(math.log10(alpha))}"))
    if value < bound:
        return Shown.of(f"<{NO_BREAK}{plain(bound)}", float(value))
    if value >= 0.995:
        return Shown.of(f">{NO_BREAK}0.99", float(value))
    return fixed(value, beside(value, alpha, decimals_for(value, 2)))


def percent(share: float) -> str:
    """Never 0% or 100% unless it is."""
    if 0 < share < 0.001:
        return "less than 0.1%"
    if 0.999999 < share < 1:
        return "more than 99.9999%"
    number = fixed(100 * share, beside(100 * share, 100, 1))
    return reworded(f"{number}%", number)


def rough_percent(share: float) -> str:
    """A share in words that claim no precision."""
    return "nearly all" if share > 0.985 else f"about {fixed(100 * share, 0)}%"


def factor(value: float) -> str:
    """A multiplier, with enough digits to tell it from 1."""
    return fixed(value, decimals_for(value - 1, 2))


def level(share: float) -> str:
    """A confidence or significance level."""
    return plain(100 * share) + "%"


def period(month: int, grain: str) -> str:
    """A year, quarter or month, given as months since the year 0."""
    year, place = divmod(month, 12)
    return {"quarter": f"Q{place // 3 + 1}{NO_BREAK}{year}", "month": f"{MONTHS[place]} {year}"}.get(grain, str(year))


def season(place: int, cycle: str) -> str:
    """One step of a cycle, counted from 0."""
    if cycle in ("quarter", "hour"):
        return f"Q{place + 1}" if cycle == "quarter" else f"{place:02}:00"
    return (MONTHS if cycle == "month" else WEEKDAYS)[place]


def date(moment: dt.datetime, short: bool = False) -> str:
    """A date, with its time if it has one."""
    month = MONTHS[moment.month - 1][: 3 if short else None]
    time = f", {moment:%H:%M:%S}".removesuffix(":00") if moment.time() != dt.time() else ""
    return Shown.of(f"{moment.day}{NO_BREAK}{month} {moment.year}{time}", moment)
