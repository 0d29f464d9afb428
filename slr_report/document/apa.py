"""Numbers and titles as the APA's Publication Manual (7th edition) has them."""

from collections.abc import Iterable

from slr_report.document import numbers
from slr_report.document.english import sentence_case
from slr_report.document.numbers import NO_BREAK, Shown

SMALLEST_P = 0.001
MINOR_WORDS = ("a", "an", "the", "and", "or", "as", "at", "by", "for", "in", "of", "on", "per", "to")


def estimate(value: float, std_error: float | None) -> str:
    """Two decimal places, or as many as show two digits of its standard error, and never as zero."""
    places = max(2, numbers.decimals_for(std_error or 1, 2))
    return numbers.fixed(value, numbers.decimals_for(value, 1) if 0 < abs(value) < 0.5 * 10.0**-places else places)


def statistic(value: float) -> str:
    """t or F."""
    return numbers.fixed(value, 2)


def proportion(value: float) -> str:
    """With no zero before the point, and never rounded to 1."""
    return _without_zero(numbers.fixed(value, min(numbers.beside(abs(value), 1, 2), 6)))


def p_value(value: float, alpha: float) -> str:
    """Three decimal places, or a bound."""
    if value < min(SMALLEST_P, alpha):
        return Shown.of(f"<{NO_BREAK}{_without_zero(numbers.plain(min(SMALLEST_P, alpha)))}", value)
    if value >= 0.9995:
        return Shown.of(f">{NO_BREAK}.999", value)
    return _without_zero(numbers.fixed(value, numbers.beside(value, alpha, 3)))


def degrees(value: float) -> str:
    """Degrees of freedom take no comma."""
    return numbers.fixed(value, 0 if value == round(value) else 2, grouped=False)


def bracketed(limits: Iterable[str]) -> str:
    """A confidence interval."""
    low, high = limits
    return numbers.reworded(f"[{low}, {high}]", low, high)


def title_case(label: str) -> str:
    """Each major word capitalised, unless its case has a meaning, as in pH."""
    words = label.split(" ")
    return sentence_case(" ".join(word if word in MINOR_WORDS else sentence_case(word) for word in words))


def _without_zero(number: str) -> str:
    return numbers.reworded(number.replace("0.", ".", number.lstrip(numbers.MINUS).startswith("0.")), number)
