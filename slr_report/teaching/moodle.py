"""The numeric questions as Moodle XML: https://docs.moodle.org/en/Moodle_XML_format"""

import html
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from xml.etree import ElementTree

from slr_report.document.document import Page
from slr_report.document.environment import UNPRINTABLE, plain_text
from slr_report.teaching.paper import Paper
from slr_report.teaching.working import Accepted


@dataclass(frozen=True)
class QuizItem:
    number: int
    question_id: str
    text: str
    points: float
    answer: Accepted


def quiz_items(paper: Paper, page: Page) -> list[QuizItem]:
    """One item for each number that the key asks for, which share their question's points."""
    labels, items = paper.document.words("words/answers.jinja", lambda module: module.labels), []
    for asked in paper.asked:
        wording = html.escape(plain_text(page.outline.resolve(asked.text)))
        answers = [found for found in paper.accepted(asked.question) if math.isfinite(found.high - found.low)]
        for answer in answers:
            prompt = labels["prompt"].format(number=asked.number, label=labels[answer.name])
            text = f"<p>{wording}</p><p>{html.escape(prompt)}</p>"
            items.append(QuizItem(asked.number, asked.question.id, text, asked.points / len(answers), answer))
    return items


def moodle_xml(categories: Mapping[str, Iterable[QuizItem]]) -> bytes:
    """A file for Moodle to import, with a category for each set of items."""
    quiz = ElementTree.Element("quiz")
    for category, items in categories.items():
        heading = ElementTree.SubElement(quiz, "question", type="category")
        _add_text(heading, "category", "$course$/top/Regression/" + category.replace("/", "//"))
        for item in items:
            question = ElementTree.SubElement(quiz, "question", type="numerical")
            _add_text(question, "name", f"{category} Q{item.number:02} {item.answer.name}")
            _add_text(question, "questiontext", item.text, format="html")
            ElementTree.SubElement(question, "defaultgrade").text = f"{item.points:.7g}"
            # Moodle's tolerance is the same on both sides.
            value = item.answer.value
            answer = _add_text(question, "answer", f"{value:.15g}", fraction="100")
            ElementTree.SubElement(
                answer, "tolerance"
            ).text = f"{max(item.answer.high - value, value - item.answer.low):.15g}"
    ElementTree.indent(quiz)
    return ElementTree.tostring(quiz, "UTF-8", xml_declaration=True) + b"\n"


def _add_text(parent: ElementTree.Element, tag: str, text: str, **attributes: str) -> ElementTree.Element:
    element = ElementTree.SubElement(parent, tag, attributes)
    ElementTree.SubElement(element, "text").text = UNPRINTABLE.sub(" ", text)
    return element
