"""Moodle XML: a cloze question for each variant, in a category from which a quiz draws one at random.

The syntax is that which question/type/multianswer/questiontype.php and question/format/xml/format.php read.
"""

import base64
import html
import math
import random
import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from slr_report.formats.publication import Publication
from slr_report.formats.quiz.variant import (
    Item,
    Variant,
    add,
    essay_topics,
    file_name,
    pool_name,
    variant_of,
    with_files_in,
    xml_file,
)
from slr_report.teaching.working import Accepted

SHARES_OF_A_POINT = 120  # A part's weight must be a whole number, and this divides by most counts of parts.


def write(publication: Publication) -> bytes:
    """The same for every edition."""
    return moodle_xml([variant_of(publication)])


def moodle_xml(variants: Sequence[Variant]) -> bytes:
    """A cloze question cannot hold an essay, so each of those has a category of its own, and brings its own data."""
    quiz, (title, mark), words = Element("quiz"), pool_name(variants), variants[0].words
    names = [words["variant"].format(number=number) for number in range(1, len(variants) + 1)]

    def begin_category(name: str) -> None:
        path = "/".join(["$course$/top", *(part.replace("/", "//") for part in (f"{title[:200]} ({mark})", name))])
        add(add(add(quiz, "question", type="category"), "category"), "text", path)

    if variants[0].marked:
        begin_category(words["pool"])
        for name, variant in zip(names, variants, strict=True):
            _add_cloze(quiz, name, variant, random.Random(mark + name))
    for topic in essay_topics(variants):
        begin_category(words["essays"].format(topic=topic))
        for name, variant in zip(names, variants, strict=True):
            for item in (item for item in variant.essays if item.id == topic):
                _add_essay(quiz, name, variant, item)
    return xml_file(quiz)


def _add_cloze(quiz: Element, name: str, variant: Variant, chance: random.Random) -> None:
    weights = [round(SHARES_OF_A_POINT * item.points / item.parts) for item in variant.marked]
    text, feedback = [_inert(variant.scenario)], []
    for (item, output, ask), weight in zip(variant.in_turn(variant.marked), weights, strict=True):
        weight //= math.gcd(*weights) or 1
        text.append(_inert(output + ask))
        for label, answer in item.numbers:
            text.append(f"<p>{_inert(html.escape(label))}: {{{weight}:NUMERICAL:{_range(answer)}}}</p>")
        if item.choices:
            choices, right = item.shuffled(chance)
            options = "~".join(("=" if place == right else "%0%") + _option(one) for place, one in enumerate(choices))
            text.append(f"<p>{variant.words['choose']}:</p><div>{{{weight}:MULTICHOICE_VS:{options}}}</div>")
        feedback += [ask, item.feedback]
    _add_question(quiz, "cloze", name, "\n".join(text), "\n".join(feedback), variant)


def _add_essay(quiz: Element, name: str, variant: Variant, item: Item) -> None:
    text = "".join([variant.scenario, *item.output, item.ask])
    question = _add_question(quiz, "essay", name, text, item.feedback, variant)
    add(question, "defaultgrade", f"{item.points:g}")
    add(question, "responseformat", "editor")
    add(add(question, "graderinfo", format="html"), "text", item.guide)


def _add_question(quiz: Element, kind: str, name: str, text: str, feedback: str, variant: Variant) -> Element:
    question = add(quiz, "question", type=kind)
    add(add(question, "name"), "text", name)
    holder = add(question, "questiontext", format="html")
    add(holder, "text", with_files_in("@@PLUGINFILE@@", text))
    for asset, content in variant.files_in(text).items():
        add(holder, "file", base64.b64encode(content).decode(), name=file_name(asset), path="/", encoding="base64")
    add(add(question, "generalfeedback", format="html"), "text", feedback)
    return question


def _range(answer: Accepted) -> str:
    """Moodle's tolerance is the same on both sides, and it shows the first answer as the right one."""
    middle, reach = (answer.low + answer.high) / 2, (answer.high - answer.low) / 2
    return f"={round(answer.value, answer.decimals + 1):.15g}:0~={middle:.15g}:{reach * (1 + 1e-9):.12g}"


def _inert(text: str) -> str:
    """A brace in users' text must not open a question."""
    return text.replace("{", "&#123;").replace("}", "&#125;")


def _option(text: str) -> str:
    """Moodle decodes an option's entities once before it shows it as HTML."""
    encoded = html.escape(html.escape(text, quote=False), quote=False)
    return re.sub(r"[{}~#\\]", lambda mark: f"&#{ord(mark[0])};", encoded)
