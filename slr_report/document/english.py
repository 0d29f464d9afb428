"""Column names and units as English words."""

import re
from dataclasses import dataclass

from pluralizer import Pluralizer

from slr_report.document.numbers import MINUS, NO_BREAK, Shown, between, fixed, reworded

NOUNS = Pluralizer()
# Words that a data set may well use, and that the library's rules get wrong. No man is in an abdomen or a caiman.
NOT_A_MAN = r"(?i)((?:(?<!wo)(?<!sea)(?<!camera)(?<=[aiou])|\b(?:cul|se|dol|hy|ger|nor|talis))m[ae]n)"
NOUNS.add_plural_rule(re.compile(rf"{NOT_A_MAN}$"), "$1s")
NOUNS.add_singular_rule(re.compile(rf"{NOT_A_MAN}s?$"), "$1")
NOUNS.add_plural_rule(re.compile(r"(?i)\b(g[ou]lf)$"), "$1s")
for _one, _many in {"virus": "viruses", "lens": "lenses", "larva": "larvae"}.items():
    NOUNS.add_irregular_rule(_one, _many)
NOUNS.add_singular_rule(re.compile(r"(?i)^(bias|gas|species|.*is)$"), "$1")
COUNTED_UNITS = (
    r"second|minute|hour|day|week|month|year|inch|foot|yard|mile|met(?:re|er)|gram|pound|ounce|point|lit(?:re|er)"
)
# Units that may be read off the end of a column's name. Ambiguous ones, such as "m", "in" and "pct", are not.
NAMED_UNITS = {
    **{unit.lower(): unit for unit in "mm cm km kg mg ml oz lb lbs ft mph bpm ppm kWh kcal mmHg".split()},  # noqa: SIM905
    "usd": "$", "eur": "€", "gbp": "£",
}  # fmt: skip
SYMBOLS = "|".join([*NAMED_UNITS, "[%$€£¥]", "°[CF]", "[mgslh]", "in", "min", "feet"])
BRACKETED_UNIT = rf"(?i)(?:in )?((?:{SYMBOLS}|(?:{COUNTED_UNITS})e?s)(?:[²³]|/\w{{1,5}})?)"
CURRENCIES = {
    r"(?:US )?dollars?|USD": "$",
    r"euros?|EUR": "€",
    r"pounds sterling|GBP": "£",
    r"[A-Z]{0,2}[$€£¥₹₩₽₺₪]": None,
}
SCALES = {"thousand": "thousands?|1,?000s?|k", "million": "millions?|m|mn", "billion": "billions?|bn?"}


def _head_noun(phrase: str) -> tuple[str, str, str]:
    """The word that takes the plural, and what stands before and after it."""
    noun, *after = re.split(
        r"( (?:of|per|in|at|with|from|for|on|a|an) .*| ?/.*| (?:Celsius|Fahrenheit).*)", phrase, maxsplit=1
    )
    before, space, word = noun.rpartition(" ")
    return before + space, word, "".join(after)


def plural(phrase: str) -> str:
    """Of a noun or a phrase, such as "degree of freedom". Words in other scripts are left alone."""
    before, word, after = _head_noun(phrase)
    if re.fullmatch(r"[A-Za-z]*[A-Z]", word):
        return f"{before}{word}s{after}"  # An abbreviation.
    return before + (NOUNS.plural(word) if re.search(r"[A-Za-z]$", word) else word) + after


def singular(phrase: str) -> str:
    """Symbols such as ms and lbs are left alone, as are data, media and other Latin plurals that pass for singular."""
    before, word, after = _head_noun(phrase)
    is_word = re.search(r"[a-z]{3}s$|[a-z]{2}[b-hj-rt-z]$", word)
    return before + (NOUNS.singular(word) if is_word else word) + after


def is_plural(phrase: str) -> bool:
    """Whether a label takes "are"."""
    word = _head_noun(re.split(r" ?[(,]", phrase)[0])[1]
    return word.islower() and singular(word) != word


def mid_sentence(name: str) -> str:
    """A case's name loses the capital of a leading article: "for a typical player"."""
    return re.sub(r"^(A|An|The)(?= [a-z])", lambda article: article[0].lower(), name)


def sentence_case(text: str) -> str:
    """Capitalises an ordinary word, but not x or pH."""
    first = re.match(r"[^\W\d_²]+", text)
    ordinary = first and first[0].islower() and (len(first[0]) > 1 or text.startswith("a "))
    return text[:1].upper() + text[1:] if ordinary else text


def name_in_words(name: str) -> tuple[str, str | None]:
    """A label and perhaps a unit: "flipperLength_mm" gives "flipper length" and "mm"."""
    unit = None
    if (bracket := re.fullmatch(r"(.+?) ?[(\[](.+)[)\]]", name)) and (
        known := re.fullmatch(BRACKETED_UNIT, bracket[2])
    ):
        name, unit = bracket[1], NAMED_UNITS.get(known[1].lower(), known[1])
    if " " in name:
        return (name.lower() if name.replace(" ", "").isalpha() and name == name.capitalize() else name), unit
    words = (
        re.split(r"_+|(?<=[^\W\d])\.(?=[^\W\d])|(?<=[A-Za-z][a-z])(?=[A-Z][a-z]{2})", name.strip("_"))
        if name.strip("_")
        else [name]
    )
    if len(words) > 1 and not unit and words[-2] != "per":
        unit = NAMED_UNITS.get(words[-1].lower()) or (
            "g" if words[-1] == "g" and words[-2] in ("mass", "weight") else None
        )
        words = words[:-1] if unit else words
    return " ".join(
        word.lower() if word.isalpha() and word.istitle() and len(word) > 1 else word for word in words
    ), unit


SMALLER_SCALES = {"thousand": "", "million": f"{NO_BREAK}thousand", "billion": f"{NO_BREAK}million"}
PLAIN_NUMBER = re.compile(rf"{MINUS}?[\d,]+(\.\d+)?")
SCALE_WORDS = tuple(NO_BREAK + word for word in SMALLER_SCALES)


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
        many = plural(text) if re.fullmatch(COUNTED_UNITS, _head_noun(text)[1]) else text
        many = re.sub(r"^(thousand|million|billion)s(?: of)?\b", r"\1", many)
        gap = "" if text == "°" else NO_BREAK
        return cls("", gap + many, gap + (many if re.match(r"(thousand|million|billion)\b", many) else singular(many)))

    @property
    def for_changes(self) -> "Unit":
        """A change in a percentage is in percentage points."""
        if not self.many.startswith("%"):
            return self
        return Unit("", f"{NO_BREAK}percentage points", f"{NO_BREAK}percentage point")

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
        if self.prefix and not self.many.startswith(SCALE_WORDS) and re.fullmatch(r"[\d,]+\.\d", size):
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
        if not (self.many.startswith(SCALE_WORDS) and PLAIN_NUMBER.fullmatch(number)):
            return False
        size = abs(_read(number))
        return bool(self.prefix or not 1 <= size < 1000) if self.many.startswith(SCALE_WORDS[0]) else 0 < size < 0.1

    @property
    def _smaller(self) -> "Unit":
        scale = next(word for word in SCALE_WORDS if self.many.startswith(word))
        rest = SMALLER_SCALES[scale.strip()] + self.many.removeprefix(scale)
        return Unit(self.prefix, rest, rest)


def _thousandfold(number: str) -> str:
    value = number.values[0] if isinstance(number, Shown) and number.values else _read(number)
    assert isinstance(value, float)
    return Shown.of(fixed(1000 * _read(number), max(len(number.partition(".")[2]) - 3, 0)), 1000 * value)


def _read(number: str) -> float:
    return float(number.replace(MINUS, "-").replace(",", ""))
