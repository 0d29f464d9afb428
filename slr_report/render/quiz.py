"""The numeric questions as Moodle XML: https://docs.moodle.org/en/Moodle_XML_format"""

import html
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from xml.etree import ElementTree

from slr_report.render.answers import Answer
from slr_report.render.document import Document, Page
from slr_report.render.environment import UNPRINTABLE


@dataclass(frozen=True)
class QuizItem:
    number: int
    question_id: str
    text: str
    points: float
    answer: Answer


def quiz_items(document: Document, key: Page) -> list[QuizItem]:
    """One item for each number that the key asks for, which share their question's points."""
    labels, items = document.answer_labels(), []
    for question in key.questions:
        answers = [found for found in document.answers.get(question.id, []) if math.isfinite(found.high - found.low)]
        for answer in answers:
            prompt = labels["prompt"].format(number=question.number, label=labels[answer.name])
            text = f"<p>{html.escape(question.text)}</p><p>{html.escape(prompt)}</p>"
            items.append(QuizItem(question.number, question.id, text, question.points / len(answers), answer))
    return items


def moodle_xml(categories: Mapping[str, Iterable[QuizItem]]) -> bytes:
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
