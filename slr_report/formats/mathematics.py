"""The tags of `document.notation`, read into their parts, for Word, TeX and plain text to spell."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from bs4 import Tag
from bs4.element import PageElement

Kind = Literal["symbol", "words", "operator", "gap", "sub", "power", "fraction", "root", "hat", "bar", "wide-hat"]
# An operator has space around it, so the hyphen in a label and the sign of a number are none.
OPERATOR = re.compile(r"(?:^|\s+)([=≈≠<>+−±×])(?:\s+|$)|([⁻⁰¹²³⁴-⁹]+)")
LETTERS_ACROSS = 74
INLINE_TAGS = ("m-hat", "m-bar", "m-wide-hat", "m-fraction", "m-root")  # Mathematics that may stand in a sentence.


@dataclass(frozen=True)
class Part:
    kind: Kind
    text: str = ""
    inner: tuple["Formula", ...] = ()  # A fraction's two halves, a base and its subscript, or what is under a sign.

    @property
    def exponent(self) -> str:
        """A power's, in ordinary digits."""
        return unicodedata.normalize("NFKC", self.text)


Formula = tuple[Part, ...]


def formula_of(*elements: PageElement) -> Formula:
    """The mathematics in some elements, in order."""
    parts: list[Part] = []
    for element in elements:
        _read(element, parts)
    return _tidied(parts)


def lines_of(equation: Tag) -> list[Formula]:
    """An equation that is too long for one line breaks before a term, as it would on the page."""
    lines: list[list[PageElement]] = [[]]
    stretches: list[list[PageElement]] = [[]]
    for child in equation.children:
        stretches += [[]] if isinstance(child, Tag) and child.name == "m-term" else []
        stretches[-1].append(child)
    for stretch in stretches:
        lines += [[]] if lines[-1] and _width(formula_of(*lines[-1], *stretch)) > LETTERS_ACROSS else []
        lines[-1] += stretch
    return [formula for line in lines if (formula := formula_of(*line))]


def in_plain_text(formula: Formula) -> str:
    """As one would type it."""
    return " ".join("".join(map(_typed, formula)).split())


def _typed(part: Part) -> str:
    first, second, *_ = *map(in_plain_text, part.inner), "", ""
    if part.kind == "fraction":
        return " " + " / ".join(f"({half})" if set(" /") & set(half) else half for half in (first, second))
    spellings = {
        "operator": f" {part.text} ", "gap": " ", "sub": first + second, "power": first + part.text,
        "root": f" √({first})", "hat": f"{first}\u0302", "bar": f"{first}\u0304", "wide-hat": f"predicted {first}",
    }  # fmt: skip
    return spellings.get(part.kind, part.text)


def _read(element: PageElement, parts: list[Part]) -> None:
    if not isinstance(element, Tag):
        for place, text in enumerate(OPERATOR.split(str(element))):
            if text and place % 3 == 2 and parts:
                parts.append(Part("power", text, ((parts.pop(),),)))
            elif text:
                parts.append(Part("operator" if place % 3 == 1 else "words", re.sub(r"\s+", " ", text)))
    elif element.name == "i":
        parts.append(Part("symbol", element.text))
    elif element.name == "sub" and parts:
        parts.append(Part("sub", inner=((parts.pop(),), formula_of(*element.children))))
    elif element.name == "m-fraction":
        halves = element.find_all(["m-over", "m-under"], recursive=False)
        parts.append(Part("fraction", inner=tuple(formula_of(*half.children) for half in halves)))
    elif element.name in ("m-hat", "m-bar"):
        parts.append(Part("hat" if element.name == "m-hat" else "bar", inner=((Part("symbol", element.text),),)))
    elif element.name in ("m-root", "m-wide-hat"):
        parts.append(Part("root" if element.name == "m-root" else "wide-hat", inner=(formula_of(*element.children),)))
    elif element.name == "m-link":
        parts += [Part("gap"), Part("words", element.text), Part("gap")]
    else:
        for child in element.children:
            _read(child, parts)


def _tidied(parts: list[Part]) -> Formula:
    """Words are joined, and lose their spaces at the ends and beside operators, which bring their own."""
    joined: list[Part] = []
    for part in parts:
        follows_words = part.kind == "words" and joined and joined[-1].kind == "words"
        joined.append(Part("words", re.sub(" +", " ", joined.pop().text + part.text)) if follows_words else part)
    kept, spaced = [], [True, *(part.kind in ("operator", "gap") for part in joined), True]
    for place, part in enumerate(joined):
        text = part.text.lstrip() if spaced[place] else part.text
        text = text.rstrip() if spaced[place + 2] else text
        kept += [part] if part.kind != "words" else [Part("words", text)] if text.strip() else []
    return tuple(kept)


def _width(formula: Formula) -> int:
    """In letters, roughly."""
    return sum(
        max(map(_width, part.inner)) + 1
        if part.kind == "fraction"
        else len(part.text) + sum(map(_width, part.inner)) + {"operator": 2, "gap": 2, "root": 2}.get(part.kind, 0)
        for part in formula
    )
