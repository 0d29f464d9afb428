"""Column names and units as English words."""

import re
from dataclasses import dataclass

from slr_report.render.numbers import MINUS, NO_BREAK

IRREGULAR = {
    "person": "people", "child": "children", "man": "men", "woman": "women", "mouse": "mice", "goose": "geese",
    "foot": "feet", "tooth": "teeth", "leaf": "leaves", "calf": "calves", "wolf": "wolves", "potato": "potatoes",
    "tomato": "tomatoes", "quiz": "quizzes", "fish": "fish", "sheep": "sheep", "deer": "deer", "species": "species",
    "series": "series", "aircraft": "aircraft", "salmon": "salmon", "trout": "trout", "larva": "larvae",
    "calorie": "calories", "movie": "movies", "cookie": "cookies", "bus": "buses", "analysis": "analyses",
}  # fmt: skip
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
    before, word, after = _head_noun(phrase)
    if word.lower() in IRREGULAR:
        word = word[0] + IRREGULAR[word.lower()][1:]
    elif word[-1:].isascii() and word[-1:].isalpha():
        word = re.sub(r"(?<=[^aeiou])y$", "ie", word)
        word += "es" if re.search(r"(s|x|z|ch|sh)$", word) else "s"
    return before + word + after


def singular(phrase: str) -> str:
    """Symbols such as ms and lbs are left alone."""
    before, word, after = _head_noun(phrase)
    regular = re.sub(
        r"ies$", "y", re.sub(r"(?<=ch|sh|ss)es$|(?<=x)es$|(?<=[a-z]{2}[^siue])s$|(?<=[a-z]{2}[^i]e)s$", "", word)
    )
    return before + {many: one for one, many in IRREGULAR.items()}.get(word, regular) + after


def is_plural(phrase: str) -> bool:
    word = _head_noun(re.split(r" ?[(,]", phrase)[0])[1]
    return word.islower() and singular(word) != word and word not in ("news", "bias", "gas", "diabetes")


def mid_sentence(name: str) -> str:
    """A case's name loses the capital of a leading article: "for a typical player"."""
    return re.sub(r"^(A|An|The)(?= [a-z])", lambda article: article[0].lower(), name)


def sentence_case(text: str) -> str:
    """Capitalises an ordinary word, but not x or pH."""
    first = re.match(r"[^\W\d_]+", text)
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


@dataclass(frozen=True)
class Unit:
    """How a unit attaches to a number: $1.87 million, 42%, 1 minute."""

    prefix: str = ""
    many: str = ""
    one: str = ""

    @classmethod
    def parse(cls, text: str | None) -> "Unit":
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
        size = number.removeprefix(MINUS)
        return MINUS * (size != number) + self.prefix + size + (self.one if size == "1" else self.many)

    def attach_to_range(self, low: str, high: str) -> str:
        repeated = self.prefix or self.many.startswith("%")
        return f"{self.split[0].attach(low) if repeated else low} to {self.attach(high)}"
