"""One data set's questions, with all that a student needs to answer them and all that is needed to mark them."""

import hashlib
import math
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from xml.etree import ElementTree

from bs4 import Tag

from slr_report.document.document import Document
from slr_report.document.editions import FEEDBACK, QUIZ
from slr_report.document.english import sentence_case
from slr_report.document.environment import UNPRINTABLE, plain_text
from slr_report.formats import markup
from slr_report.formats.publication import Publication
from slr_report.teaching.paper import Asked
from slr_report.teaching.samples import whole_sample
from slr_report.teaching.working import Accepted

DATA_FILE, PIXELS_AN_INCH = "data.csv", 110
# A course's pages take no style sheet of ours.
STYLES = {
    "table": "border-collapse:collapse;margin:1em 0", "caption": "caption-side:top;text-align:left;min-width:20em",
    "img": "display:block;margin-top:1em;max-width:100%;height:auto",
}  # fmt: skip
KEPT_ATTRIBUTES = ("src", "alt", "href", "scope", "colspan")
KEPT_TAGS = re.compile("p|b|i|em|sub|code|pre|a|img|table|caption|thead|tbody|tr|th|td")


@dataclass(frozen=True)
class Item:
    """Its HTML names each file as `asset:NAME`."""

    id: str
    points: float
    output: list[str]  # The figures and tables that it needs, some of which other items need too.
    ask: str
    numbers: list[tuple[str, Accepted]]  # Each with its label. None can be copied from the output.
    choices: list[str]  # As plain text, the right one first.
    feedback: str
    guide: str  # For whoever marks an essay.
    is_essay: bool

    @property
    def parts(self) -> int:
        """How many things the system marks."""
        return len(self.numbers) + bool(self.choices)

    def shuffled(self, chance: random.Random) -> tuple[list[str], int]:
        """The choices, and the place of the right one. A course's own shuffling may be switched off."""
        options = chance.sample(self.choices, len(self.choices))
        return options, options.index(self.choices[0])


@dataclass(frozen=True)
class Variant:
    title: str
    scenario: str
    items: list[Item]
    files: dict[str, bytes]
    words: dict[str, str]

    @property
    def marked(self) -> list[Item]:
        """The items that the system can mark."""
        return [item for item in self.items if not item.is_essay]

    @property
    def essays(self) -> list[Item]:
        return [item for item in self.items if item.is_essay]

    def in_turn(self, items: list[Item]) -> Iterator[tuple[Item, str, str]]:
        """Each item with the output that it is the first of these to need, and its question with a number."""
        seen: set[str] = set()
        for number, item in enumerate(items, 1):
            output = "".join(part for part in item.output if part not in seen)
            seen.update(item.output)
            yield item, output, item.ask.replace("<p>", f"<p><b>{number}.</b> ", 1)

    def files_in(self, html: str) -> dict[str, bytes]:
        """Those that some of its HTML refers to."""
        return {name: content for name, content in self.files.items() if f'="asset:{name}"' in html}


def make_variant(document: Document, data: bytes) -> Variant:
    """The student's side comes from the worksheet alone, so that no answer can reach it."""
    quiz, key = Publication(document, QUIZ), Publication(document, FEEDBACK)
    page, paper = markup.parse(quiz.page.markup), quiz.paper
    words = paper.document.words("words/answers.jinja", lambda say: say.labels | say.quiz)

    def portable(html: str) -> str:
        return _portable(markup.parse(f"<div>{quiz.page.outline.resolve(html)}</div>"), quiz)

    items, outputs = list[Item](), {name: portable(html) for name, html in paper.outputs.items()}
    for asked, answered in zip(quiz.asked, key.asked, strict=True):
        numbers = [
            (sentence_case(words[one.name]), one)
            for one in paper.accepted(asked.question)
            if one.is_finite
            and not paper.student_sees(one.printed_in)
            and not any(math.isclose(one.value, earlier.value) for item in items for _, earlier in item.numbers)
        ]
        is_essay = asked.question.id in document.findings.config.teaching.essays or not (numbers or answered.choices)
        feedback, guide = map(portable, _answer_and_guide(answered, bool(numbers) and not is_essay))
        items.append(
            Item(
                asked.question.id,
                asked.points,
                [outputs[name] for name in paper.output_for(asked.question)],
                portable(f"<p>{asked.text}</p>"),
                numbers,
                list(dict.fromkeys(map(plain_text, answered.choices))),
                feedback,
                guide,
                is_essay,
            )
        )
    opening = "".join(str(part) for part in (page.find(id="instructions"), page.find(id="data")) if part)
    files = {name.replace(".png", ".svg"): content for name, content in quiz.images("small").items()}
    return Variant(
        markup.text_of(page.h1) if page.h1 else "", portable(opening), items, files | {DATA_FILE: data}, words
    )


def variant_of(publication: Publication) -> Variant:
    """For one data set that the whole class shares."""
    data, document = whole_sample(publication.document.findings, DATA_FILE)
    return make_variant(document, data)


def file_name(asset: str) -> str:
    """The page names every figure as an SVG, which some systems will not show."""
    return asset.replace(".svg", ".png")


def with_files_in(folder: str, html: str) -> str:
    """With each link pointing there."""
    return re.sub(r'="asset:([^"]*)"', lambda file: f'="{folder}/{file_name(file[1])}"', html)


def essay_topics(variants: Sequence[Variant]) -> dict[str, float]:
    """Those of any variant, with their points."""
    return {item.id: item.points for variant in variants for item in variant.essays}


def pool_name(variants: Sequence[Variant]) -> tuple[str, str]:
    """The title, and a mark that tells this pool from any other of the same title."""
    first = variants[0]
    made_from = ascii([(item.ask, item.points) for item in first.items]).encode() + first.files[DATA_FILE]
    return first.title, hashlib.sha256(made_from).hexdigest()[:6]


def add(parent: ElementTree.Element, tag: str, text: object = None, /, **attributes: str) -> ElementTree.Element:
    """A new last child."""
    child = ElementTree.SubElement(parent, tag, attributes)
    child.text = None if text is None else UNPRINTABLE.sub(" ", str(text))
    return child


def xml_file(root: ElementTree.Element) -> bytes:
    """In UTF-8."""
    ElementTree.indent(root)
    return ElementTree.tostring(root, "UTF-8", xml_declaration=True) + b"\n"


def _answer_and_guide(asked: Asked, asks_numbers: bool) -> tuple[str, str]:
    """A student's feedback has the answer and the common mistake. A marker also gets the marks for each step."""
    _, _, rest = str(asked.html).partition("</p>")
    for_the_marker = "Marks:|Look for" if asks_numbers else "Marks:|Look for|Accept"
    return re.sub(f'(?s)<p class="guide"><b>({for_the_marker}).*?</p>', "", rest), rest


def _portable(tree: Tag, publication: Publication) -> str:
    """With plain tags, and mathematics as one would type it."""
    for heading in tree.find_all("h2"):
        heading.decompose()
    for verdict in tree.find_all(class_="badge"):
        verdict.name, verdict.string = "b", f"{verdict.text}."
    while part := tree.find(re.compile("^m-")):
        part.name, part.string = "p" if part.name == "m-equation" else "span", markup.text_of(part)
    for tag in tree.find_all(True):
        is_number = "n" in markup.classes_of(tag)
        tag.name = "p" if tag.name == "figcaption" else tag.name
        if not KEPT_TAGS.fullmatch(tag.name) or (tag.name == "a" and str(tag.get("href")).startswith("#")):
            tag.unwrap()
            continue
        tag.attrs = {name: value for name, value in tag.attrs.items() if name in KEPT_ATTRIBUTES}
        if tag.name in STYLES:
            tag["style"] = STYLES[tag.name]
        if tag.name == "table":
            tag.attrs |= {"border": "1", "cellpadding": "4"}
        if is_number and tag.name == "td":
            tag["align"] = "right"
        if tag.name == "img" and (chart := publication.charts.get((markup.asset_of(tag) or "").removesuffix(".svg"))):
            tag["width"] = str(round(chart.size[0] * PIXELS_AN_INCH))
    return re.sub(r"(?<=<p>) +| +(?=</p>)| (?= )", "", tree.decode_contents())
