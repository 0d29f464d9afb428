"""The elements of QTI 1.2 from which Canvas makes each kind of question. Their text is HTML."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from slr_report.formats.quiz.variant import add

NAMESPACE = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
MANIFEST = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
RESPONSE, FEEDBACK = "response1", "general_fb"


def assessment(id: str, title: str) -> tuple[Element, Element]:
    """A quiz's file, and the section that takes its questions."""
    root = Element("questestinterop", xmlns=NAMESPACE)
    return root, add(add(root, "assessment", ident=id, title=title[:250]), "section", ident="root_section")


def group(section: Element, id: str, title: str, points: float) -> Element:
    """From which each student gets one question."""
    inner = add(section, "section", ident=id, title=title)
    selection = add(add(inner, "selection_ordering"), "selection")
    add(selection, "selection_number", 1)
    add(add(selection, "selection_extension"), "points_per_item", f"{points:g}")
    return inner


def blank(place: int) -> str:
    """The name of a menu, which stands in square brackets in its question's text."""
    return f"slr_part_{place + 1}"


def text_only(section: Element, id: str, title: str, text: str) -> None:
    """Words between the questions."""
    _item(section, id, title, "text_only_question", 0, text)


def essay(section: Element, id: str, title: str, points: float, text: str, feedback: str) -> None:
    """The marker sees its feedback."""
    item, presentation = _item(section, id, title, "essay_question", points, text)
    _box(presentation)
    add(add(add(_marking(item, feedback), "respcondition", **{"continue": "No"}), "conditionvar"), "other")


def numerical(
    section: Element, id: str, title: str, points: float, text: str, feedback: str, low: str, high: str
) -> None:
    """Right if the number is within a range."""
    item, presentation = _item(section, id, title, "numerical_question", points, text)
    _box(presentation, fibtype="Decimal")
    _score(_marking(item, feedback), RESPONSE, "Set", 100, vargte=low, varlte=high)


def choice(
    section: Element, id: str, title: str, points: float, text: str, feedback: str, options: Sequence[str], right: int
) -> None:
    """One of several options."""
    item, presentation = _item(section, id, title, "multiple_choice_question", points, text)
    ids = _options(add(presentation, "response_lid", ident=RESPONSE, rcardinality="Single"), options, 0)
    _score(_marking(item, feedback), RESPONSE, "Set", 100, varequal=ids[right])


def dropdowns(
    section: Element, id: str, title: str, points: float, text: str, feedback: str,
    menus: Sequence[tuple[Sequence[str], int]],
) -> None:  # fmt: skip
    """Each menu has its options and the place of the right one. Canvas gives them equal shares of the points."""
    item, presentation = _item(section, id, title, "multiple_dropdowns_question", points, text)
    marking = _marking(item, feedback)
    for place, (options, right) in enumerate(menus):
        menu = add(presentation, "response_lid", ident=f"response_{blank(place)}")
        _material(menu, blank(place), "text/plain")
        ids = _options(menu, options, place)
        _score(marking, f"response_{blank(place)}", "Add", 100 / len(menus), varequal=ids[right])


def _item(section: Element, id: str, title: str, kind: str, points: float, text: str) -> tuple[Element, Element]:
    item = add(section, "item", ident=id, title=title[:250])
    fields = add(add(item, "itemmetadata"), "qtimetadata")
    for label, entry in (("question_type", kind), ("points_possible", f"{points:.4g}")):
        field = add(fields, "qtimetadatafield")
        add(field, "fieldlabel", label)
        add(field, "fieldentry", entry)
    presentation = add(item, "presentation")
    _material(presentation, f"<div>{text}</div>")
    return item, presentation


def _material(parent: Element, text: str, kind: str = "text/html") -> None:
    add(add(parent, "material"), "mattext", text, texttype=kind)


def _box(presentation: Element, **kind: str) -> None:
    response = add(presentation, "response_str", ident=RESPONSE, rcardinality="Single")
    add(add(response, "render_fib", **kind), "response_label", ident="answer1")


def _options(response: Element, options: Sequence[str], menu: int) -> list[str]:
    """Returns their ids, which differ from those of every other menu."""
    choices, ids = add(response, "render_choice"), [str(100 * (menu + 1) + place) for place in range(len(options))]
    for id, option in zip(ids, options, strict=True):
        _material(add(choices, "response_label", ident=id), option, "text/plain")
    return ids


def _marking(item: Element, feedback: str) -> Element:
    """Returns the element that takes the conditions for a score."""
    marking = add(item, "resprocessing")
    add(add(marking, "outcomes"), "decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    always = add(marking, "respcondition", **{"continue": "Yes"})
    add(add(always, "conditionvar"), "other")
    add(always, "displayfeedback", feedbacktype="Response", linkrefid=FEEDBACK)
    _material(add(add(item, "itemfeedback", ident=FEEDBACK), "flow_mat"), feedback)
    return marking


def _score(marking: Element, response: str, action: str, score: float, **tests: str) -> None:
    condition = add(marking, "respcondition", **({"continue": "No"} if action == "Set" else {}))
    holder = add(condition, "conditionvar")
    for test, value in tests.items():
        add(holder, test, value, respident=response)
    add(condition, "setvar", f"{round(score, 2):g}", action=action, varname="SCORE")
