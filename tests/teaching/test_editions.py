import re

import numpy as np
import pypdf
import pytest
from prose.scenarios import in_order
from support import accepted_ranges, example, fit, line, markup, publication, refuse_dangling_references, visible, words

import slr_report
from slr_report.document.editions import EDITIONS, Edition
from slr_report.teaching.questions import PRESETS, QUESTIONS


def questions(page):
    return [visible(text) for text in re.findall(r'(?s)<p class="ask">(.*?)</p>', page)]


def test_the_worksheet_and_the_key_ask_the_same_numbered_questions():
    analysis = slr_report.analyze(example("penguins", "toml"))
    asked = questions(markup(analysis, "worksheet"))
    assert asked == questions(markup(analysis, "key"))
    assert [int(text.partition(".")[0]) for text in asked] == list(range(1, 30))
    assert list(accepted_ranges(analysis)) == [id for id, question in QUESTIONS.items() if question.is_usual]


@pytest.mark.parametrize("question", QUESTIONS)
def test_a_question_asked_alone_has_the_output_that_it_refers_to(question, monkeypatch):
    refuse_dangling_references(monkeypatch)
    assert len(questions(markup(fit(line(), teaching={"questions": [question]}), "key"))) == 1


@pytest.mark.parametrize("teaching", [{"questions": ["slop"]}, {"skip": ["slop"]}, {"points": {"slop": 1}}])
def test_an_unknown_question_is_refused(teaching):
    with pytest.raises(slr_report.ConfigError, match='Did you mean "slope"'):
        fit(line(), teaching=teaching)


def test_a_further_edition_needs_only_to_declare_what_it_shows(monkeypatch):
    monkeypatch.setitem(EDITIONS, "short", Edition("short", ("summary", "prediction"), True, shows_commentary=True))
    page = markup(fit(line()), "short")
    assert re.findall(r'<section id="(\w+)"', page) == ["summary", "prediction"]
    assert not re.search(
        "Contents|Name:|points", visible(page).partition("Summary")[0] + visible(page).partition("How far")[2]
    )


@pytest.mark.parametrize("grouped", [False, True])
def test_worksheets_from_opposite_conclusions_differ_only_in_their_numbers(grouped):
    rising, flat, flawed = line(3), line(0, seed=3), line(-3, seed=4)
    flawed["y"] += (flawed.x - 6) ** 2 + 90 * (flawed.x == flawed.x.max())
    pages = set()
    for frame in (rising, flat, flawed):
        frame = frame.assign(x=np.where(frame.x > 6, "b", "a")) if grouped else frame
        page = markup(
            fit(frame, subtitle="It rises", predict=[{"x": frame.x[0], "out_of_scope": "another era"}] * grouped),
            "worksheet",
        )
        assert not re.search(r"It rises|another era|badge|Accept", page)
        page = re.sub(r'(?s)(id="table-(?:unusual|first_rows)".*?<tbody>).*?</tbody>', r"\1", page)
        pages.add(re.sub(r"(&[lg]t;\s)?−?\d[\d,.]*|“[ab]”", "#", page))
    assert len(pages) == 1


def test_a_worksheets_figures_flag_nothing():
    charts = publication(slr_report.analyze(example("statecrime", "toml")), "worksheet").charts
    assert not {"flagged", "cutoff"} & {style for chart in charts.values() for style in chart.styles}


def test_the_key_speaks_in_the_reports_sentences():
    analysis = slr_report.analyze(example("statecrime", "toml"))
    key, worksheet = words(analysis, "key"), words(analysis, "worksheet")
    for name in ("intercept", "r_squared", "hypotheses", "f_test"):
        sentence = analysis.to_dict()["narrative"][name]
        assert sentence in key
        assert sentence not in worksheet


def test_the_teaching_table():
    teaching = {
        "course": "STAT 101",
        "instructions": "No calculators.",
        "notation": "b",
        "decimals": 4,
        "questions": ["slope_from_r", "slope", "roles"],
        "skip": ["roles"],
        "points": {"slope": 7},
        "extra": [{"ask": "Why?", "answer": "Because of the tides.", "points": 1.5}],
    }
    analysis = fit(line(), teaching=teaching)
    worksheet, key = words(analysis, "worksheet"), words(analysis, "key")
    assert [text[-12:].split("(")[1] for text in questions(markup(analysis, "key"))] == [
        "2 points)",
        "7 points)",
        "1.5 points)",
    ]
    assert all(
        part in worksheet
        for part in ("STAT 101", "No calculators.", "of 10.5 points", f"{analysis.findings.test.estimate:.4f}")
    )
    assert "b1 = r" in key
    assert "tides" in key
    assert "tides" not in worksheet + words(analysis) + analysis.to_json()


def test_questions_come_in_the_order_given_each_after_its_own_output():
    page = markup(fit(line(), teaching={"questions": ["normality", "slope", "r_squared"]}), "worksheet")
    assert re.findall(r'id="((?:figure|table)-\w+)"|<p class="ask"><b>(\d)', page) == [
        (name, "") if "-" in name else ("", name)
        for name in (
            "table-dictionary", "figure-scatter", "figure-qq", "figure-histogram", "table-tests", "1",
            "table-coefficients", "2", "table-anova", "3",
        )
    ]  # fmt: skip
    assert re.findall(r"<b>((?:Figure|Table)\s\d)", visible_numbers := page.replace("\u00a0", " ")) == [
        "Table 1", "Figure 1", "Figure 2", "Figure 3", "Table 2", "Table 3", "Table 4",
    ]  # fmt: skip
    assert "normal" in questions(visible_numbers)[0]


@pytest.mark.parametrize("name", ["penguins", "plants", "co2", "engel"])
@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_has_the_output_that_it_refers_to(preset, name, monkeypatch):
    refuse_dangling_references(monkeypatch)
    analysis = slr_report.analyze(example(name, "toml"), teaching={"preset": preset})
    page = markup(analysis, "worksheet")
    assert questions(page) == questions(markup(analysis, "key")) or preset == "run_it_yourself"
    assert 5 <= len(questions(page)) <= 12
    assert ("<figure" in page) == ("table-coefficients" in page or preset == "diagnostics")
    assert ("<figure" in page) != (preset == "run_it_yourself")


def test_a_question_can_be_reworded_with_the_papers_own_numbers():
    analysis = fit(line(n=44), teaching={"questions": ["slope"], "wording": {"slope": "All {{ n }} <rows>: so?"}})
    assert questions(markup(analysis, "key")) == ["1. All 44 <rows>: so? (2 points)"]


def test_an_own_questions_number_follows_the_data_and_brings_its_output():
    own = {"ask": "Predict at {{ round(x_max) + 1 }}.", "number": "intercept + slope * (round(x_max) + 1)", "id": "far"}
    for frame in (line(), line(-3, seed=2)):
        analysis = fit(frame, teaching={"questions": ["far", "roles"], "extra": [own]})
        page, (answer,) = markup(analysis, "worksheet"), accepted_ranges(analysis)["far"]
        assert questions(page)[0].startswith("1. Predict at 12.")
        assert "table-coefficients" in page
        assert answer.value == pytest.approx(np.polyval(np.polyfit(frame.x, frame.y, 1), 12))
        assert answer.value - 0.2 < answer.low < answer.value < answer.high < answer.value + 0.2


@pytest.mark.parametrize(
    ("own", "message"),
    [
        ({"number": "2 * slop"}, 'Did you mean "slope"'),
        ({"answer": "{{ slope + }}"}, "teaching"),
        ({}, "needs an answer"),
        ({"answer": "So.", "id": "slope"}, "already a question"),
    ],
)
def test_an_own_question_that_cannot_be_marked_is_refused(own, message):
    with pytest.raises(slr_report.ConfigError, match=message):
        fit(line(), teaching={"extra": [{"ask": "Why?"} | own]})


def test_a_worksheet_does_not_print_the_formula_that_planted_its_curve():
    analysis = fit(line(), response="z", derive={"z": "y + 0.731 * x ^ 2"})
    assert "0.731" in words(analysis)
    assert "0.731" not in words(analysis, "worksheet")


def test_the_files_order_is_tested_once_it_is_declared():
    frame = in_order(0.8).drop(columns="t")
    declared, by_column = fit(frame, file_order=True), fit(frame.assign(t=range(60)), order="t")
    assert declared.to_dict()["assumptions"]["independence"]["verdict"] == "not_met"
    assert declared.findings.tests.durbin_watson == by_column.findings.tests.durbin_watson
    assert "Residuals in file order" in words(declared, "worksheet")


@pytest.mark.parametrize("preset", [None, "homework"])
def test_a_marking_sheet_is_one_page(preset, pango):
    (path,) = slr_report.analyze(example("penguins", "toml"), teaching={"preset": preset}).save(
        "a.pdf", edition="marking"
    )
    assert len(pypdf.PdfReader(path).pages) == 1
