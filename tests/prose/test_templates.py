"""Whatever the analysis can find has words, and the templates stay as the manual describes them."""

import re
from pathlib import Path
from typing import get_args
from xml.etree import ElementTree

import jinja2
import pytest
from prose.scenarios import EVERY_GATE, ON_CHANGE, SCENARIOS
from support import ROOT, example, fit, line, publication, words

import slr_report
from slr_report.analysis.assumptions.verdict import Check
from slr_report.analysis.discoveries.discovery import Discovery
from slr_report.analysis.gates import Gate, Unchecked
from slr_report.analysis.trust import Concern
from slr_report.config.settings import Assumption, Gates
from slr_report.data.source import Note, NoteKind
from slr_report.document.document import Document
from slr_report.document.notation import TAGS, typeset
from slr_report.formats.html import MATHEMATICS

TEMPLATES = sorted((ROOT / "templates").rglob("*.jinja"))


@pytest.fixture(scope="module")
def document():
    """With something for every concern to name."""
    found = slr_report.analyze(example("statecrime", "toml")).findings
    vars(found).update({"shared_trend": "urban", "discovered": {"lurking": Discovery(column="urban")}})
    return Document(found)


@pytest.mark.parametrize("subject", ["line", "test", "predictions"])
def test_every_concern_has_words_of_its_own(subject, document):
    said = document.words("words/trust.jinja", lambda say: [say.concern(subject, name) for name in get_args(Concern)])
    assert all(sentence.endswith(".") for sentence in said)
    assert len(set(said)) == len(said)


def test_every_note_has_words_of_its_own(document):
    notes = [Note(kind, 2, ("dmy",), "size") for kind in get_args(NoteKind)]
    said = document.words("words/data.jinja", lambda say: list(map(say.decision, notes)))
    assert all(said)
    assert len(set(said)) == len(said)


def test_every_gate_can_fail_in_words_of_its_own():
    assert {*EVERY_GATE, *ON_CHANGE} == set(Gates.model_fields)
    said = {}
    for name in ("failed-gates", "stale-night", "broken-night"):
        Path("last.json").unlink(missing_ok=True)
        results = SCENARIOS[name][0]().to_dict()
        failed = [check["name"] for check in results["gates"]["checks"] if not check["passed"]]
        said |= dict(zip(failed, results["narrative"]["failed_gates"], strict=True))
    assert set(said) == set(Gates.model_fields) - {"date_column"}
    assert len(set(filter(None, said.values()))) == len(said)


@pytest.mark.parametrize(
    ("template", "take"),
    [
        ("trust", lambda say: say.concern("line", "novel")),
        ("data", lambda say: say.decision(Note("novel"))),
        ("monitoring", lambda say: say.failure(Gate("novel", False))),
        ("monitoring", lambda say: say.not_checked("novel", [Unchecked("min_rows", "novel")])),
        *(
            ("assumptions", lambda say, name=name: say.evidence[name](Check("met", "novel")))
            for name in get_args(Assumption)
        ),
    ],
)
def test_a_kind_with_no_words_is_an_error(template, take, document):
    with pytest.raises(jinja2.TemplateRuntimeError, match="no words for novel"):
        document.words(f"words/{template}.jinja", take)


def test_templates_fit_the_screen_and_ask_an_edition_only_what_it_shows():
    lines = [(path.name, line) for path in TEMPLATES for line in path.read_text(encoding="utf-8").splitlines()]
    assert not [found for found in lines if len(found[1]) > 120 or re.search(r"doc\.is_|doc\.name ==", found[1])]


def test_the_names_that_the_manual_gives_to_template_authors_work(save):
    save(
        "own/sections/interpretation.html.jinja",
        """{% call p.section("interpretation", "Ours") %}
        {{ [found.fit, found.coefficients, found.test, found.effect, found.assumptions, found.trust, found.outliers,
            found.predictions, found.answer] | select | list | length }} results;
        {{ x.label }} {{ x.unit }} {{ x.levels | length }} {{ x.amount(2) }} {{ y.fitted(3) }};
        {{ config.alpha | plain }} {{ counts.used | count }} {{ source.name }};
        {{ doc.is_report }} {{ doc.is_key }} {{ doc.shows_answers }};
        {{ 0.12345 | estimate }} {{ 2 | statistic }} {{ 0.5 | correlation }} {{ 0.5 | percent }} {{ 0.03 | p_value }};
        {% call p.table("ours", "Ours.", ["A"], long=true) %}{% endcall %} {{ p.ref("table-ours") }}
        {% call p.question("ours", points=7, lines=1) %}
          {% call p.ask() %}Why?{% endcall %}{% call p.answer() %}{{ m.r2 }} {{ w.observations }}{% endcall %}
        {% endcall %} {{ say.slope() }} {{ trust.caveat("line") }}
        {% endcall %}""",
    )
    analysis = fit(line(), style={"templates": "own"}, variables={"x": {"unit": "kg"}})
    assert "9 results; x kg 0 2 kg 3.0; 0.05 60 a DataFrame; True False True; 0.123 2.00 0.500 50.0% 0.030;" in words(
        analysis
    )
    assert "Why? (7 points) r² observations" in words(analysis, "key")


def test_equations_hold_nothing_that_only_html_could_set():
    """So another format needs only its own spelling of each tag."""
    assert set(MATHEMATICS) == set(TAGS)
    seen = set()
    for name in ("two-groups-key", "logs-key", "many-groups-open", "null-slope-key"):
        page = publication(SCENARIOS[name][0](), "key").page.markup
        for equation in re.findall(r"(?s)<m-equation>.*?</m-equation>", page):
            tree = ElementTree.fromstring(equation.replace("&nbsp;", " ").replace("&thinsp;", " "))
            assert not any(element.attrib for element in tree.iter())
            assert all([part.tag for part in element] == ["m-over", "m-under"] for element in tree.iter("m-fraction"))
            seen |= {element.tag for element in tree.iter()}
        assert "<m-" not in typeset(page, MATHEMATICS)
    assert seen == {"i", "sub", *(f"m-{tag}" for tag in TAGS)}
