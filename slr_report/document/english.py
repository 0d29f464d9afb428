"""Column names as English words, and their plurals."""

import re

from pluralizer import Pluralizer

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
BEFORE_A_UNIT = ("per", "sq", "square", "cu", "cubic", "g", "m", "l", "mol", "mmol", "ug", "mcg", "ng")  # Part of it.
SYMBOLS = "|".join([*NAMED_UNITS, "[%$€£¥]", "°[CF]", "[mgslh]", "in", "min", "feet"])
BRACKETED_UNIT = rf"(?i)(?:in )?((?:{SYMBOLS}|(?:{COUNTED_UNITS})e?s)(?:[²³]|/\w{{1,5}})?)"


def head_noun(phrase: str) -> tuple[str, str, str]:
    """The word that takes the plural, and what stands before and after it."""
    noun, *after = re.split(
        r"( (?:of|per|in|at|with|from|for|on|a|an) .*| ?/.*| (?:Celsius|Fahrenheit).*)", phrase, maxsplit=1
    )
    before, space, word = noun.rpartition(" ")
    return before + space, word, "".join(after)


def plural(phrase: str) -> str:
    """Of a noun or a phrase, such as "degree of freedom". Words in other scripts are left alone."""
    before, word, after = head_noun(phrase)
    if re.fullmatch(r"[A-Za-z]*[A-Z]", word):
        return f"{before}{word}s{after}"  # An abbreviation.
    return before + (NOUNS.plural(word) if re.search(r"[A-Za-z]$", word) else word) + after


def singular(phrase: str) -> str:
    """Symbols such as ms and lbs are left alone, as are data, media and other Latin plurals that pass for singular."""
    before, word, after = head_noun(phrase)
    is_word = re.search(r"[a-z]{3}s$|[a-z]{2}[b-hj-rt-z]$", word)
    return before + (NOUNS.singular(word) if is_word else word) + after


def is_plural(phrase: str) -> bool:
    """Whether a label takes "are"."""
    word = head_noun(re.split(r" ?[(,]", phrase)[0])[1]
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
    if len(words) > 1 and not unit and words[-2].lower() not in (*NAMED_UNITS, *BEFORE_A_UNIT):
        unit = NAMED_UNITS.get(words[-1].lower()) or (
            "g" if words[-1] == "g" and words[-2] in ("mass", "weight") else None
        )
        words = words[:-1] if unit else words
    return " ".join(
        word.lower() if word.isalpha() and word.istitle() and len(word) > 1 else word for word in words
    ), unit
