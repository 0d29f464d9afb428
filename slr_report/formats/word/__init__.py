"""A Word document, made from the rendered page."""

import io
import zipfile
from string import Template

import docx
from bs4 import Tag
from docx.document import Document
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from docx.shared import Mm

from slr_report.config.settings import Style
from slr_report.formats import assets, markup
from slr_report.formats.publication import Publication
from slr_report.formats.word.body import Body
from slr_report.formats.word.elements import TWIPS, field, paragraph, run, tab
from slr_report.formats.word.pictures import Pictures
from slr_report.outputs import zipped

SIDE, NARROW_SIDE, TOP, FOOT, EDGE = 24, 12, 19, 21, 10  # The margins, in millimetres.
LOGO = (1.5, 0.45)  # At most, in inches.
LONGEST_FOOTER = 100
SURPLUS = ("thumbnail", "stylesWithEffects", "customXml", "extended-properties")  # In python-docx's blank document.


def write(publication: Publication) -> bytes:
    """The same page always gives the same bytes."""
    page, style = markup.parse(publication.page.markup), publication.style
    side = NARROW_SIDE if publication.edition.shows_only_marks else SIDE
    width = round((assets.PAPERS[style.paper][0] - 2 * side) / 25.4 * TWIPS)
    title = " ".join(page.h1.text.split()) if page.h1 else ""
    document = _blank(style, side, width)
    document.core_properties.title = title[:255]
    document.core_properties.author = " ".join((publication.document.findings.config.author or "").split())[:255]
    pictures = Pictures(publication.images("png"))
    _frame(document, title, page.find("img", class_="logo"), pictures)
    ending = document.element.body.sectPr
    for block in Body(document.part, pictures, width).blocks(page):
        # Word would join two tables that touch, and a document cannot end with one.
        if block.tag == qn("w:tbl") and getattr(ending.getprevious(), "tag", None) == block.tag:
            ending.addprevious(paragraph("TableGap"))
        ending.addprevious(block)
    if getattr(ending.getprevious(), "tag", None) == qn("w:tbl"):
        ending.addprevious(paragraph("TableGap"))
    return _saved(document)


def _blank(style: Style, side: int, width: int) -> Document:
    """With our styles and lists, on the house paper."""
    document = docx.Document()
    for owner in (document.part, document.part.package):
        for id, relationship in list(owner.rels.items()):
            if relationship.reltype.rpartition("/")[2] in SURPLUS:
                del owner.rels[id]
    document.part.package.part_related_by(RELATIONSHIP_TYPE.CORE_PROPERTIES).element.clear()
    values = {"accent": style.accent[1:], "accent_text": assets.dark_enough(style.accent)[1:], "width": width}
    text = Template((assets.STYLES / "word.xml").read_text(encoding="utf-8")).substitute(values)
    ours = parse_xml(text.encode())
    for part in (document.styles.element, document.part.numbering_part.element, document.settings.element):
        part[:] = ours.findall(f"{part.tag}/*")
    section = document.sections[0]
    section.page_width, section.page_height = map(Mm, assets.PAPERS[style.paper])
    section.left_margin = section.right_margin = Mm(side)
    section.top_margin, section.bottom_margin = Mm(TOP), Mm(FOOT)
    section.header_distance = section.footer_distance = Mm(EDGE)
    return document


def _frame(document: Document, title: str, logo: Tag | None, pictures: Pictures) -> None:
    """The title and the page's number at the foot of each page, and any logo at the head of the first."""
    section = document.sections[0]
    footers = [section.footer]
    if logo:
        section.different_first_page_header_footer = True
        header = section.first_page_header.part
        header.element[:] = [paragraph("Header", pictures.run(logo.extract(), header, *LOGO))]
        footers.append(section.first_page_footer)
    short = title if len(title) <= LONGEST_FOOTER else title[: LONGEST_FOOTER - 1] + "…"
    for footer in footers:
        numbers = (*field("PAGE", "1"), run(" of "), *field("NUMPAGES", "1"))
        footer.part.element[:] = [paragraph("Footer", run(short), tab(), *numbers)]


def _saved(document: Document) -> bytes:
    stamped = io.BytesIO()
    document.save(stamped)
    with zipfile.ZipFile(stamped) as parts:
        return zipped({name: parts.read(name) for name in parts.namelist()})
