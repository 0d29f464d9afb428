"""The page's blocks as Word's paragraphs and tables. Each takes a named style from styles/word.xml."""

import itertools
import re
from collections.abc import Iterator

from bs4 import Tag
from docx.parts.document import DocumentPart

from slr_report.formats import markup
from slr_report.formats.markup import blocks_in, children_of, classes_of
from slr_report.formats.mathematics import lines_of
from slr_report.formats.word import tables
from slr_report.formats.word.elements import (
    TWIPS,
    Element,
    element,
    field,
    field_mark,
    field_start,
    numbered,
    paragraph,
    run,
    tab,
)  # fmt: skip
from slr_report.formats.word.equations import equation
from slr_report.formats.word.pictures import Pictures
from slr_report.formats.word.runs import Runs, bookmark_name

# By class or by tag. A container passes its style to the paragraphs inside it.
STYLES = {
    "h1": "Title", "h2": "Heading1", "h3": "Heading2", "h4": "Heading3", "h5": "Heading3", "h6": "Heading3",
    "summary": "CodeLabel", "dt": "CodeLabel", "blockquote": "Note", "kicker": "Kicker", "subtitle": "Subtitle",
    "byline": "Byline", "lead": "Lead", "small": "SmallPrint", "caveat": "Caveat", "note": "Note", "alert": "Alert",
    "ask": "Question", "guide": "MarkingGuide", "name-line": "NameLine",
}  # fmt: skip
UNBROKEN = {"blank", "worked", "trust", "assumption"}  # Containers that stay on one page.
CROWDED_ROWS = 4  # With more in its table, a brief keeps to one page by way of a smaller figure.
UNBROKEN_LINES = 20  # Of a script.


class Body:
    def __init__(self, part: DocumentPart, pictures: Pictures, width: int) -> None:
        self._part, self._pictures, self._width, self._bookmarks = part, pictures, width, itertools.count(1)
        self._runs = Runs(part, lambda image: pictures.run(image, part, width / TWIPS))

    def blocks(self, container: Tag, style: str = "BodyText", keep: bool = False) -> Iterator[Element]:
        """With `keep`, the last of them stays with what follows."""
        blocks, unbroken = list(blocks_in(container)), bool(UNBROKEN & set(classes_of(container)))
        for block in blocks:
            names, is_last = (*classes_of(block), block.name), block is blocks[-1]
            own = next((STYLES[name] for name in names if name in STYLES), style)
            yield from self._block(block, own, "opens" in names or (keep if is_last else unbroken))

    def _block(self, block: Tag, style: str, keep: bool) -> Iterator[Element]:
        classes = classes_of(block)
        if "pair" in classes:
            yield self._side_by_side(children_of(block))
        elif "lines" in classes:
            count = len(children_of(block))
            yield from (paragraph("AnswerLine", keep=line < count) for line in range(1, count + 1))
        elif block.name in markup.CONTAINERS:
            yield from self.blocks(block, style, keep)
        elif block.name == "figure":
            is_crowded = block.find_parent(class_="brief") and len(block.find_all_next("tr")) > CROWDED_ROWS
            yield from self._figure(block, self._width * 3 // 4 if is_crowded else self._width)
        elif block.name == "table":
            yield from self._table(block)
        elif block.name == "nav":
            gallery = element(
                "docPartObj", element("docPartGallery", val="Table of Contents"), element("docPartUnique")
            )
            yield element("sdt", element("sdtPr", gallery), element("sdtContent", *self._contents(block)))
        elif block.name == "m-equation":
            lines = [element("m:oMathPara", equation(line)) for line in lines_of(block)]
            yield from (paragraph("Equation", line, keep=keep or line is not lines[-1]) for line in lines)
        elif block.name == "pre":
            lines = block.text.strip("\n").split("\n")
            kept = min(len(lines), UNBROKEN_LINES)
            yield from (paragraph("SourceCode", run(line), keep=place < kept) for place, line in enumerate(lines, 1))
        elif block.name in ("ul", "ol"):
            yield from self._list(block)
        elif block.name == "h2":
            yield self._section_heading(block)
        else:
            if style == "Question" and block.b:  # Word numbers them, so that one can be added or cut.
                block.b.decompose()
            yield paragraph(style, *self._runs.of(block), keep=keep)

    def _list(self, items: Tag) -> Iterator[Element]:
        for number, item in enumerate(children_of(items), 1):
            inner = [nested.extract() for nested in item.find_all(["ul", "ol"], recursive=False)]
            label = [run(f"{number}."), tab()] if items.name == "ol" else []
            yield paragraph("ListParagraph" if label else "ListBullet", *label, *self._runs.of(item))
            yield from itertools.chain.from_iterable(map(self._list, inner))

    def _section_heading(self, heading: Tag) -> Element:
        if number := heading.find(class_="number"):
            number.extract()
        return paragraph(
            "Heading1", *self._marked(heading, *self._runs.of(heading)), settings=() if number else (numbered(0),)
        )

    def _contents(self, contents: Tag) -> Iterator[Element]:
        """With links and no page numbers, which only Word's own layout can know."""
        yield from (paragraph("TOCHeading", *self._runs.of(heading)) for heading in contents.find_all("h2"))
        links = contents.find_all("a")
        for link in links:
            number, _, title = (link.parent or link).text.strip().partition(" ")
            entry = element("hyperlink", run(number), tab(), run(title), anchor=bookmark_name(str(link["href"])[1:]))
            start = field_start(r'TOC \o "1-1" \n \h') if link is links[0] else []
            yield paragraph(
                "TOC1", *start, entry, *[field_mark("end")] * (link is links[-1]), keep=link is not links[-1]
            )

    def _figure(self, figure: Tag, width: int) -> Iterator[Element]:
        for image in figure.find_all("img"):
            yield paragraph("Figure", self._pictures.run(image, self._part, width / TWIPS))
        yield from (self._caption(caption, "Caption") for caption in figure.find_all("figcaption"))

    def _side_by_side(self, figures: list[Tag]) -> Element:
        width = self._width // max(len(figures), 1)
        cells = (tables.cell_of(width, *self._figure(figure, width - tables.PADDING)) for figure in figures)
        return tables.grid("FigurePair", [width] * len(figures), [tables.row_of(*cells)])

    def _table(self, table: Tag) -> Iterator[Element]:
        yield from (self._caption(caption, "TableCaption") for caption in table.find_all("caption"))
        yield tables.table_of(table, self._runs, self._width, whole=not table.find_parent(class_="long"))

    def _caption(self, caption: Tag, style: str) -> Element:
        """Its number is a field, as Insert Caption makes it."""
        name = caption.b and re.fullmatch(r"(Figure|Table)\s(\d+)(\.?)", caption.b.text)
        if not (caption.b and name):
            return paragraph(style, *self._runs.of(caption))
        caption.b.string = "\u00a0"  # It holds the place of the name, so that the space after it is kept.

        def strong(text: str) -> Element:
            return run(text, element("rStyle", val="Strong"))

        number = self._marked(caption, *field(rf"SEQ {name[1]} \* ARABIC", name[2], "Strong"))
        return paragraph(
            style, strong(f"{name[1]}\u00a0"), *number, *[strong(".")] * len(name[3]), *self._runs.of(caption)[1:]
        )

    def _marked(self, inside: Tag, *runs: Element) -> list[Element]:
        """Bookmarked with the id of the nearest element around `inside`, for references to point to."""
        if not (owner := inside.find_parent(id=True)):
            return list(runs)
        number = next(self._bookmarks)
        start = element("bookmarkStart", id=number, name=bookmark_name(str(owner.attrs.pop("id"))))
        return [start, *runs, element("bookmarkEnd", id=number)]
