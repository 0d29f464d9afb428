"""Mathematics as Office Math, which Word's equation editor can change."""

from slr_report.formats.mathematics import Formula, Part
from slr_report.formats.word.elements import Element, element

ACCENTS = {"hat": "\u0302", "wide-hat": "\u0302", "bar": "\u0305"}


def equation(formula: Formula) -> Element:
    """It stands within a line, unless it is put in an `m:oMathPara`."""
    # LibreOffice marks an operator as an error if nothing stands before it.
    opening = (Part("words", " "),) if formula and formula[0].kind == "operator" else ()
    return _holding("oMath", opening + formula)


def _holding(name: str, formula: Formula) -> Element:
    return element(f"m:{name}", *map(_part, formula))


def _part(part: Part) -> Element:
    first, second, *_ = *part.inner, (), ()
    if part.kind == "fraction":
        return element("m:f", _holding("num", first), _holding("den", second))
    if part.kind == "root":
        no_degree = element("m:radPr", element("m:degHide", val=1))
        return element("m:rad", no_degree, element("m:deg"), _holding("e", first))
    if part.kind == "sub":
        return element("m:sSub", _holding("e", first), _holding("sub", second))
    if part.kind == "power":
        return element("m:sSup", _holding("e", first), _holding("sup", (Part("words", part.exponent),)))
    if part.kind in ACCENTS:
        return element("m:acc", element("m:accPr", element("m:chr", val=ACCENTS[part.kind])), _holding("e", first))
    if part.text == "ŷ":  # Word has no italic for it.
        return _part(Part("hat", inner=((Part("symbol", "y"),),)))
    # As normal text, a label is not set as a product of symbols, and no space follows the comma in 1,000.
    is_text = part.kind in ("words", "gap")
    return element(
        "m:r",
        element("m:rPr", element("m:nor")) if is_text else None,
        element("rPr", element("rFonts", ascii="Cambria Math", hAnsi="Cambria Math")),
        element("m:t", text="\u2003" if part.kind == "gap" else part.text),
    )
