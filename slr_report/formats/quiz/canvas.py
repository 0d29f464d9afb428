"""Canvas's QTI 1.2 packages, shaped as its own exporter writes them (lib/cc/qti in canvas-lms).

No Canvas question can hold several typed numbers, and a quiz draws each question apart from the others. So a student's
parts share one data set either as menus in one question that is drawn at random, or as a quiz to each variant.
"""

import html
import itertools
import math
import random
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from slr_report.document import numbers
from slr_report.formats.publication import Publication
from slr_report.formats.quiz import qti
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
from slr_report.outputs import zipped
from slr_report.teaching.working import Accepted

RANGES_IN_A_MENU = 8
PLACES = 4  # Canvas rounds a typed number to so many.


def write(publication: Publication) -> bytes:
    """The same for every edition."""
    return separate_quizzes([variant_of(publication)])


def drawn_quiz(variants: Sequence[Variant]) -> bytes:
    """One quiz, which draws a variant for each student. An essay is drawn apart, and so brings its own data."""
    package = _Package(variants, "drawn")
    section = package.quiz(package.title)
    if marked := variants[0].marked:
        group = qti.group(section, f"{package.id}_pool", package.words["pool"], sum(item.points for item in marked))
        for name, variant in package.named():
            _add_menus(group, package, name, variant)
    for place, (topic, points) in enumerate(essay_topics(variants).items()):
        title = package.words["essays"].format(topic=topic)
        group = qti.group(section, f"{package.id}_essays_{place}", title, points)
        for name, variant in package.named():
            for item in (item for item in variant.essays if item.id == topic):
                text = package.linked("".join([variant.scenario, *item.output, item.ask]), variant)
                qti.essay(group, package.next_id(), name, item.points, text, item.guide)
    return package.content()


def separate_quizzes(variants: Sequence[Variant]) -> bytes:
    """A quiz for each variant, with numbers to type, for the instructor to assign."""
    package = _Package(variants, "separate")
    for name, variant in package.named():
        section = package.quiz(f"{package.title}, {name}" if len(variants) > 1 else package.title)
        qti.text_only(section, package.next_id(), variant.title, package.linked(variant.scenario, variant))
        for item, output, ask in variant.in_turn(variant.items):
            _add_typed(section, package, item, package.linked(output, variant), ask)
    return package.content()


def _add_typed(section: Element, package: "_Package", item: Item, output: str, ask: str) -> None:
    if item.is_essay:
        qti.essay(section, package.next_id(), item.id, item.points, output + ask, item.guide)
        return
    points = item.points / item.parts
    for place, (label, answer) in enumerate(item.numbers):
        power = 3 * max(0, math.ceil((answer.decimals - PLACES) / 3))
        label = package.words["times"].format(label=label, factor=f"{10**power:,}") if power else label
        text = f"{'' if place else output}{ask}<p>{html.escape(label)}:</p>"
        low, high = (numbers.rounded(end, answer.decimals).scaleb(power) for end in (answer.low, answer.high))
        qti.numerical(section, package.next_id(), item.id, points, text, item.feedback, f"{low:f}", f"{high:f}")
    if item.choices:
        text = f"{'' if item.numbers else output}{ask}<p>{package.words['choose']}.</p>"
        qti.choice(section, package.next_id(), item.id, points, text, item.feedback, *item.shuffled(package.chance))


def _add_menus(group: Element, package: "_Package", name: str, variant: Variant) -> None:
    text, feedback, menus = [variant.scenario], [], list[tuple[list[str], int]]()
    for item, output, ask in variant.in_turn(variant.marked):
        parts = [(label, menu_of_ranges(answer, package.words, package.chance)) for label, answer in item.numbers]
        parts += [(package.words["choose"], item.shuffled(package.chance))] if item.choices else []
        text.append(output + ask)
        for label, menu in parts:
            text.append(f"<p>{html.escape(label)}: [{qti.blank(len(menus))}]</p>")
            menus.append(menu)
        feedback += [ask, item.feedback]
    points, whole = sum(item.points for item in variant.marked), package.linked("".join(text), variant)
    qti.dropdowns(group, package.next_id(), name, points, whole, "".join(feedback), menus)


def menu_of_ranges(answer: Accepted, words: dict[str, str], chance: random.Random) -> tuple[list[str], int]:
    """Ranges that follow on, and the place of the one that holds every accepted answer."""
    unit = 10.0**-answer.decimals
    low, high = round(answer.low / unit), round(answer.high / unit)
    sizes = (size * 10**power for power in range(20) for size in (1, 2, 5))
    step = next(size for size in sizes if size > 1.5 * (high - low))
    grain = max(1, 10 ** math.floor(math.log10(step)) // 10)
    starts = [start for start in range(low // grain * grain, high - step, -grain) if start + step > high]
    start = min(starts, key=lambda one: (one % step != 0, one % (5 * grain) != 0, abs(2 * one + step - low - high)))
    right = chance.randrange(RANGES_IN_A_MENU)
    edges = [
        numbers.fixed((start + step * (place - right)) * unit, answer.decimals) for place in range(1, RANGES_IN_A_MENU)
    ]
    inner = (words["between"].format(low=low, high=high) for low, high in itertools.pairwise(edges))
    return [words["below"].format(high=edges[0]), *inner, words["above"].format(low=edges[-1])], right


class _Package:
    def __init__(self, variants: Sequence[Variant], layout: str) -> None:
        self.title, mark = pool_name(variants)
        self.id, self.words, self._variants = f"slr_{mark}_{layout}", variants[0].words, variants
        self._files, self._quizzes, self._items = dict[str, bytes](), dict[str, Element](), 0
        self.chance = random.Random(mark)

    def named(self) -> Iterator[tuple[str, Variant]]:
        return ((self.words["variant"].format(number=n), variant) for n, variant in enumerate(self._variants, 1))

    def quiz(self, title: str) -> Element:
        id = f"{self.id}_quiz_{len(self._quizzes) + 1}"
        self._quizzes[f"{id}/{id}.xml"], section = qti.assessment(id, title)
        return section

    def next_id(self) -> str:
        """Canvas matches questions by id across a whole course."""
        self._items += 1
        return f"{self.id}_item_{self._items}"

    def linked(self, text: str, variant: Variant) -> str:
        """With its files put in the package."""
        folder = f"files/variant-{[one is variant for one in self._variants].index(True) + 1}"
        self._files |= {f"{folder}/{file_name(asset)}": content for asset, content in variant.files_in(text).items()}
        return with_files_in(folder, text)

    def content(self) -> bytes:
        manifest = Element("manifest", identifier=f"{self.id}_manifest", xmlns=qti.MANIFEST)
        add(manifest, "organizations")
        resources = add(manifest, "resources")
        for place, path in enumerate((*self._quizzes, *self._files)):
            kind = "imsqti_xmlv1p2" if path in self._quizzes else "webcontent"
            add(add(resources, "resource", identifier=f"{self.id}_{place}", type=kind, href=path), "file", href=path)
        texts = {"imsmanifest.xml": manifest, **self._quizzes}
        return zipped({path: xml_file(root) for path, root in texts.items()} | self._files)
