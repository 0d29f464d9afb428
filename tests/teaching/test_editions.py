import math
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from support import example, fit, line, markup, publication, refuse_dangling_references, visible, words

import slr_report
from slr_report.document.editions import EDITIONS, Edition
from slr_report.teaching.questions import QUESTIONS


def questions(page):
    return [visible(text) for text in re.findall(r'(?s)<p class="ask">(.*?)</p>', page)]


def test_the_worksheet_and_the_key_ask_the_same_numbered_questions():
    analysis = slr_report.analyze(example("penguins", "toml"))
    asked = questions(markup(analysis, "worksheet"))
    assert asked == questions(markup(analysis, "key"))
    assert [int(text.partition(".")[0]) for text in asked] == list(range(1, len(QUESTIONS) + 1))
    assert list(accepted_ranges(analysis)) == list(QUESTIONS)


def accepted_ranges(analysis):
    key = publication(analysis, "key")
    assert key.page
    return {asked.question.id: key.paper.accepted(asked.question) for asked in key.paper.asked}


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
    for name in ("slope", "intercept", "r_squared", "hypotheses", "outliers", "f_test"):
        sentence = analysis.to_dict()["narrative"][name]
        assert sentence in key
        assert sentence not in worksheet


def printed(page, table):
    body = re.search(rf'(?s)id="table-{table}".*?<tbody>(.*?)</tbody>', page)[1]
    cells = (re.findall(r'<td class="n">(.*?)</td>', row) for row in body.split("</tr>")[:-1])
    return [
        [float(cell.replace(",", "").replace("−", "-")) if re.fullmatch(r"−?[\d,.]+", cell) else None for cell in row]
        for row in cells
    ]


@pytest.mark.parametrize("decimals", [None, 2])
@pytest.mark.parametrize("seed", range(8))
def test_honest_working_from_the_worksheet_is_accepted_and_mistakes_are_not(seed, decimals):
    frame = line((-1) ** seed * 1.87 * 3.0 ** (seed - 3), noise=4 * 3.0 ** (seed - 3), seed=seed).assign(
        x=lambda rows: rows.x + 10 * seed
    )
    at = 8 + 10 * seed
    analysis = fit(frame, predict=[{"x": at}], teaching={"decimals": decimals})
    page = markup(analysis, "worksheet")
    (n, x_mean, x_sd, *_), (_, y_mean, y_sd, *_) = printed(page, "summary")
    (b0, *_), (b1, error, *_) = printed(page, "coefficients")
    _, (df, sse, *_), (_, sst, *_) = printed(page, "anova")
    r, t_star = printed(page, "correlations")[0][1], float(re.search(r"t\* = ([\d.]+\d)", visible(page))[1])
    s, centre, leverage = math.sqrt(sse / df), b0 + b1 * at, 1 / n + (at - x_mean) ** 2 / ((n - 1) * x_sd**2)
    wide, narrow = t_star * s * math.sqrt(1 + leverage), t_star * s * math.sqrt(leverage)
    by_hand = {
        "slope_from_r": [r * y_sd / x_sd, y_mean - r * y_sd / x_sd * x_mean],
        "sums_of_squares": [sst - sse, s],
        "r_squared": [r * r],
        "decision": [b1 / error],
        "slope_interval": [b1 - t_star * error, b1 + t_star * error],
        "intercept_only": [(sst - sse) / (sse / df)],
        "prediction_interval": [centre, centre - wide, centre + wide],
        "mean_interval": [centre - narrow, centre + narrow],
    }
    answers = accepted_ranges(analysis)
    for question, values in by_hand.items():
        for answer, value in zip(answers[question], values, strict=True):
            assert answer.low <= min(value, answer.value) <= max(value, answer.value) <= answer.high, (question, answer)
    if decimals is None:
        assert centre + narrow < answers["prediction_interval"][2].low
        assert not answers["r_squared"][0].low <= abs(r) <= answers["r_squared"][0].high


def test_a_tiny_slopes_range_excludes_zero_whatever_the_decimals():
    (answer,) = accepted_ranges(fit(line(-0.0004, noise=0.0001), teaching={"decimals": 2}))["slope"]
    assert -0.00045 < answer.low < answer.high < -0.00035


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


def test_the_quiz_has_the_elements_that_moodle_documents():
    analysis = fit(line(), variables={"x": {"label": "a < b & c"}})
    analysis.save("quiz.xml")
    category, *items = ElementTree.parse("quiz.xml").getroot()
    assert category.get("type") == "category"
    assert category.findtext("category/text").startswith("$course$/")
    assert {
        (item.get("type"), item.find("questiontext").get("format"), item.find("answer").get("fraction"))
        for item in items
    } == {("numerical", "html", "100")}
    slope = next(item for item in items if item.findtext("name/text").endswith("effect"))
    assert float(slope.findtext("answer/text")) == pytest.approx(analysis.findings.test.estimate)
    assert 0 < float(slope.findtext("answer/tolerance")) < 0.02
    assert "a &lt; b &amp; c" in slope.findtext("questiontext/text")
