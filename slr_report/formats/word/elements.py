"""WordprocessingML, as ECMA-376 defines it. The order of an element's children matters to Word."""

from typing import Any

from docx.oxml import OxmlElement
from docx.oxml.ns import qn

Element = Any
TWIPS = 1440  # To the inch.


def element(tag: str, /, *children: Element | None, text: str | None = None, **attributes: object) -> Element:
    """A tag with no prefix is a `w:` one, and attributes take their tag's. Children that are None are left out."""
    prefix = tag.partition(":")[0] if ":" in tag else "w"
    made = OxmlElement(
        tag if ":" in tag else f"w:{tag}", {qn(f"{prefix}:{name}"): str(value) for name, value in attributes.items()}
    )
    made.extend(child for child in children if child is not None)
    if text is not None:
        made.set(qn("xml:space"), "preserve")
        made.text = text
    return made


def paragraph(style: str, *runs: Element, keep: bool = False, settings: tuple[Element, ...] = ()) -> Element:
    """With `keep`, it stays on the page of what follows."""
    properties = element("pPr", element("pStyle", val=style), element("keepNext") if keep else None, *settings)
    return element("p", properties, *runs)


def run(text: str, *properties: Element) -> Element:
    """Text in one look."""
    return element("r", element("rPr", *properties) if properties else None, element("t", text=text))


def tab() -> Element:
    """A move to the next of the style's tab stops."""
    return element("r", element("tab"))


def field(instruction: str, shown: str, style: str | None = None) -> list[Element]:
    """Something that Word works out, with what it shows until Word does."""
    runs = [*field_start(instruction), run(shown), field_mark("end")]
    for one in runs if style else ():
        one.insert(0, element("rPr", element("rStyle", val=style)))
    return runs


def field_start(instruction: str) -> list[Element]:
    """For a field that ends in a later paragraph."""
    return [field_mark("begin"), element("r", element("instrText", text=f" {instruction} ")), field_mark("separate")]


def field_mark(kind: str) -> Element:
    """One of a field's three boundaries."""
    return element("r", element("fldChar", fldCharType=kind))


def numbered(list_id: int) -> Element:
    """A paragraph's list. 0 is none, whatever its style says."""
    return element("numPr", element("ilvl", val=0), element("numId", val=list_id))
