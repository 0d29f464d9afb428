"""Mathematics as TeX that both GitHub and Quarto set."""

import re

from slr_report.formats.mathematics import Formula, Part

COMMANDS = {
    "β": r"\beta ", "ε": r"\varepsilon ", "σ": r"\sigma ", "α": r"\alpha ", "ρ": r"\rho ", "ŷ": r"\hat{y}",
    "≈": r"\approx", "≠": r"\neq", "±": r"\pm", "×": r"\times", "−": "-", "…": r"\cdots ", "*": r"^{\ast}",
    "|": r"\vert ", ",": "{,}",
}  # fmt: skip
SPELLINGS = {
    "gap": r"\quad ", "fraction": r"\frac{{{}}}{{{}}}", "root": r"\sqrt{{{}}}",
    "hat": r"\hat{{{}}}", "bar": r"\bar{{{}}}", "wide-hat": r"\widehat{{{}}}",
}  # fmt: skip
# TeX needs a backslash before these, which GitHub takes away; or GitHub reads them as Markdown first.
UNSETTABLE = re.compile(r"[\\{}$%&#_^~<>`]|\]\(|\w\*|\*[^ ]")
NUMBER = re.compile(r"((?<![\w.])−?\d(?:[\d,]*\d)?(?:\.\d+)?(?![\w])|[*|…])")


def can_set(formula: Formula) -> bool:
    """Whether users' words in it have a spelling that is safe everywhere."""
    return all(
        not (part.kind == "words" and UNSETTABLE.search(part.text)) and all(map(can_set, part.inner))
        for part in formula
    )


def tex(formula: Formula) -> str:
    """With no backslash before punctuation, and no brace after an underscore where it can be spared."""
    return " ".join("".join(map(_spelt, formula)).split())


def _spelt(part: Part) -> str:
    inner = [tex(formula) for formula in part.inner]
    if part.kind == "words":
        return "".join(_run(text, place % 2) for place, text in enumerate(NUMBER.split(part.text)) if text)
    if part.kind == "sub":
        index = re.sub(r"^\\text\{(\w)\}$", r"\1", inner[1])
        return f"{inner[0]}_{index} " if len(index) == 1 else f"{inner[0]}_{{{index}}}"
    if part.kind == "power":
        exponent = _symbols(part.exponent)
        return f"{inner[0]}^{exponent} " if len(exponent) == 1 else f"{inner[0]}^{{{exponent}}}"
    if part.kind in SPELLINGS:
        return SPELLINGS[part.kind].format(*inner)
    return f" {_symbols(part.text)} " if part.kind == "operator" else _symbols(part.text)


def _run(text: str, is_number: int) -> str:
    return _symbols(text) if is_number else text if re.fullmatch(r"[()/.,]+", text) else rf"\text{{{text}}}"


def _symbols(text: str) -> str:
    return "".join(COMMANDS.get(letter, letter) for letter in text)
