"""A number with its unit."""

import re
from dataclasses import dataclass

from slr_report.document.english import COUNTED_UNITS, head_noun, plural, singular
from slr_report.document.numbers import MINUS, NO_BREAK, Shown, between, fixed, reworded

CURRENCIES = {
    r"(?:US )?dollars?|USD": "$",
    r"euros?|EUR": "€",
    r"pounds sterling|GBP": "£",
    r"[A-Z]{0,2}[$€£¥₹₩₽₺₪]": None,
}
SCALES = {"thousand": "thousands?|1,?000s?|k", "million": "millions?|m|mn", "billion": "billions?|bn?"}
SMALLER_SCALES = {"thousand": "", "million": f"{NO_BREAK}thousand", "billion": f"{NO_BREAK}million"}
PLAIN_NUMBER = re.compile(rf"{MINUS}?[\d,]+(\.\d+)?")
SCALE = re.compile(rf"{NO_BREAK}(thousand|million|billion)(?![\w-])")


@dataclass(frozen=True)
class Unit:
    """How a unit attaches to a number: $1.87 million, 42%, 1 minute."""

    prefix: str = ""
    many: str = ""
    one: str = ""

    @classmethod
    def parse(cls, text: str | None) -> "Unit":
        """A unit as the user or the file writes it."""
        if not text:
            return cls()
        base, *rate = re.split(r"( per .*| an? .*|/.*| of (?!dollars|US|euros|EUR|GBP|pounds).*)", text, maxsplit=1)
        if re.fullmatch(r"(?i)%|per ?cent|percentage", base):
            return cls("", "%" + "".join(rate), "%" + "".join(rate))
        for pattern, symbol in CURRENCIES.items():
            for scale, words in {"": "", **SCALES}.items():
                if found := re.fullmatch(rf"(?i)({pattern}) ?(?:{words})|(?:{words}) ?(?:of )?({pattern})", base):
                    suffix = (NO_BREAK + scale if scale else "") + "".join(rate)
                    return cls(symbol or found[1] or found[2], suffix, suffix)
        many = plural(text) if re.fullmatch(COUNTED_UNITS, head_noun(text)[1]) else text
        many = re.sub(r"^(thousand|million|billion)s(?: of)?\b", r"\1", many)
        gap = "" if text == "°" else NO_BREAK
        return cls("", gap + many, gap + (many if re.match(r"(thousand|million|billion)\b", many) else singular(many)))

    @property
    def for_changes(self) -> "Unit":
        """A change in a percentage is in percentage points."""
        if not self.many.startswith("%"):
            return self
        rate = "" if self.many.startswith("% of ") else self.many[1:]
        return Unit("", f"{NO_BREAK}percentage points{rate}", f"{NO_BREAK}percentage point{rate}")

    @property
    def split(self) -> tuple["Unit", str]:
        """The part short enough to stand beside a large number, and the words that go below it."""
        if len(self.many) <= 9:
            return self, ""
        short = re.match(
            rf"%|{NO_BREAK}(thousand|million|billion)\b|" if self.prefix or self.many[0] == "%" else "", self.many
        )
        kept = short[0] if short else ""
        return Unit(self.prefix, kept, kept), self.many.removeprefix(kept).strip()

    def attach(self, number: str) -> str:
        """A number with its unit."""
        size = number.removeprefix(MINUS)
        if self._wants_smaller_scale(number):
            return self._smaller.attach(_thousandfold(number))
        if self.prefix and not self._scale and re.fullmatch(r"[\d,]+\.\d", size):
            return reworded(MINUS * (size != number) + f"{self.prefix}{size}0{self.many}", number)
        unit = self.one if size == "1" else self.many
        return reworded(MINUS * (size != number) + self.prefix + size + unit, number)

    def attach_to_range(self, low: str, high: str) -> str:
        """Two numbers, with the unit once or on each as is usual."""
        if any(map(self._wants_smaller_scale, (low, high))) and all(map(PLAIN_NUMBER.fullmatch, (low, high))):
            return self._smaller.attach_to_range(_thousandfold(low), _thousandfold(high))
        repeated = self.prefix or self.many.startswith("%")
        return between((self.split[0].attach(low) if repeated else low, self.attach(high)))

    def _wants_smaller_scale(self, number: str) -> bool:
        """Nobody writes $5.003 thousand for $5,003, 0.8 thousand cars for 800, or 0.02 million for 20 thousand."""
        if not (self._scale and PLAIN_NUMBER.fullmatch(number)):
            return False
        size = abs(_read(number))
        return bool(self.prefix or not 1 <= size < 1000) if self._scale == "thousand" else 0 < size < 0.1

    @property
    def _scale(self) -> str:
        return found[1] if (found := SCALE.match(self.many)) else ""

    @property
    def _smaller(self) -> "Unit":
        rest = SMALLER_SCALES[self._scale] + self.many.removeprefix(NO_BREAK + self._scale)
        return Unit(self.prefix, rest, rest)


def _thousandfold(number: str) -> str:
    value = number.values[0] if isinstance(number, Shown) and number.values else _read(number)
    assert isinstance(value, float)
    return Shown.of(fixed(1000 * _read(number), max(len(number.partition(".")[2]) - 3, 0)), 1000 * value)


def _read(number: str) -> float:
    return float(number.replace(MINUS, "-").replace(",", ""))
