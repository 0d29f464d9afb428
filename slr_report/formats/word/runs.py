"""What goes inside a paragraph: text in its looks, references, and symbols."""

import re
from collections.abc import Callable, Iterator

from bs4 import Tag
from bs4.element import NavigableString, PageElement
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn
from docx.parts.story import StoryPart

from slr_report.formats.markup import classes_of
from slr_report.formats.mathematics import INLINE_TAGS, formula_of
from slr_report.formats.word.elements import Element, element, field, run, tab
from slr_report.formats.word.equations import equation

LOOKS = {"b": "Strong", "strong": "Strong", "i": "Emphasis", "em": "Emphasis", "code": "Code", "small": "Unit"}
LOOKS |= {"points": "Points", "sub": "subscript", "sup": "superscript", "u": "underline", "bdi": "rtl"}
VERDICTS = {"met": "Good", "sound": "Good", "doubtful": "Doubtful", "caution": "Doubtful"}
VERDICTS |= {"not_met": "Bad", "unreliable": "Bad"}


def bookmark_name(id: str) -> str:
    """Word allows 40 letters and underscores, and hides a name that starts with one."""
    return "_Ref_" + re.sub(r"\W", "_", id, flags=re.ASCII)[:30]


class Runs:
    def __init__(self, part: StoryPart, picture: Callable[[Tag], Element | None]) -> None:
        self._part, self._picture = part, picture

    def of(self, tag: Tag) -> list[Element]:
        """With no space at either end, and never two together."""
        texts = list(tag.find_all(string=True))
        after_space = True
        for place, text in enumerate(texts):
            tidy = re.sub(" +", " ", text).lstrip(" " if after_space else "")
            after_space = tidy.endswith(" ") or (after_space and not tidy)
            if isinstance(following := text.next_element, Tag) and following.name == "br":
                after_space = True
            if tidy != text:
                texts[place] = NavigableString(tidy)
                text.replace_with(texts[place])
        if last := next(filter(None, reversed(texts)), None):
            last.replace_with(last.rstrip(" "))
        return [made for child in tag.children for made in self._from(child, ()) if made is not None]

    def _from(self, node: PageElement, looks: tuple[str, ...]) -> Iterator[Element | None]:
        if not isinstance(node, Tag):
            yield run(str(node), *_properties(looks)) if str(node) else None
            return
        classes, target = classes_of(node), str(node.get("href", ""))
        own = [LOOKS[name] for name in (node.name, *classes) if name in LOOKS]
        if "badge" in classes:
            own, node.string = [f"Verdict{VERDICTS.get(classes[-1], 'Unknown')}"], f"\u00a0{node.text}\u00a0"
        own += ["underline"] * ("rule" in classes) + ["Hyperlink"] * target.startswith(("http", "mailto:"))
        inner = (made for child in node.children for made in self._from(child, (*looks, *own)))
        if node.name in INLINE_TAGS:
            yield equation(formula_of(node))
        elif node.name in ("img", "br"):
            yield self._picture(node) if node.name == "img" else element("r", element("br"))
        elif "Hyperlink" in own:
            link = element("hyperlink", *inner)
            link.set(qn("r:id"), self._part.relate_to(target, RELATIONSHIP_TYPE.HYPERLINK, is_external=True))
            yield link
        elif target.startswith("#"):
            yield from _reference(target[1:], node.text, looks)
        else:
            yield from inner
        if "rule" in classes:
            yield from (tab(), run(" "))


def _reference(id: str, text: str, looks: tuple[str, ...]) -> list[Element]:
    """The number is a field, which follows its figure, table or section when those are renumbered."""
    label, number = re.fullmatch(r"(?s)(.*?)(\d*)", text).groups()  # type: ignore[union-attr]
    switches = r"\h \* CHARFORMAT" if id.startswith(("figure-", "table-")) else r"\r \h"
    cited = field(f"REF {bookmark_name(id)} {switches}", number) if number else []
    return [run(label, *_properties(looks))] * bool(label) + cited


def _properties(looks: tuple[str, ...]) -> list[Element]:
    """A run has one named style, so the innermost look takes it and any others are set directly."""
    *others, style = [look for look in looks if look[0].isupper()] or [""]
    settings = (
        element("rStyle", val=style) if style else None,
        element("b") if "Strong" in others and style != "Unit" else None,
        element("i") if "Emphasis" in others else None,
        element("u", val="single") if "underline" in looks else None,
        *[element("vertAlign", val=look) for look in looks if look.endswith("script")][-1:],
        element("rtl") if "rtl" in looks else None,
    )
    return [setting for setting in settings if setting is not None]
