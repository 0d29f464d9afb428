"""A student who works honestly from the worksheet alone is marked right, and the key says nothing else."""

import math
import re
import subprocess
from shutil import which

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from prose.scenarios import FUNNEL, PARABOLA, groups, plus, shaped
from support import accepted_ranges, example, fit, line, markup, publication, visible, words

import slr_report
from slr_report.document.r_summary import r_summary
from slr_report.teaching.questions import QUESTIONS

NUMBER = r"−?\d[\d,]*\.?\d*"
SCALES = st.sampled_from([0.003, 0.04, 0.7, 1, 6, 85, 4000])


def number(text):
    return float(text.replace(",", "").replace("−", "-"))


@st.composite
def homeworks(draw):
    """Lines of any scale, slope and offset, each with a case to predict."""
    x_scale, y_scale, offset = draw(SCALES), draw(SCALES), draw(st.sampled_from([0, 10, 200]))
    rows = line(draw(st.floats(-3, 3)), draw(st.integers(12, 120)), 4, draw(st.integers(0, 9999)), intercept=40)
    frame = pd.DataFrame({"x": (rows.x.round(1) + offset) * x_scale, "y": rows.y.round(1) * y_scale}).round(6)
    teaching = {"decimals": draw(st.sampled_from([None, 2, 2, 3])), "questions": list(QUESTIONS)}
    at = round(float(frame.x.iloc[0]), 6)
    return fit(frame, predict=[{"x": at}], teaching=teaching), at


def printed(page, table):
    body = re.search(rf'(?s)id="table-{table}".*?<tbody>(.*?)</tbody>', page)[1]
    cells = (re.findall(r'class="n">(.*?)</td>', row) for row in body.split("</tr>")[:-1])
    return [[number(cell) if re.fullmatch(NUMBER, cell) else None for cell in row] for row in cells]


def worked_from(page, at):
    (n, x_mean, x_sd, *_), (_, y_mean, y_sd, *_) = printed(page, "summary")
    (b0, *_), (b1, error, *_) = printed(page, "coefficients")
    _, (df, sse, *_), (_, sst, *_) = printed(page, "anova")
    r, t_star = printed(page, "correlations")[0][1], float(re.search(r"t\* = ([\d.]+\d)", visible(page))[1])
    s, centre, leverage = math.sqrt(sse / df), b0 + b1 * at, 1 / n + (at - x_mean) ** 2 / ((n - 1) * x_sd**2)
    wide, narrow = t_star * s * math.sqrt(1 + leverage), t_star * s * math.sqrt(leverage)
    return {
        "estimated_model": [b0, b1],
        "slope_from_r": [r * y_sd / x_sd, y_mean - r * y_sd / x_sd * x_mean],
        "sums_of_squares": [sst - sse, s],
        "r_squared": [r * r],
        "adjusted_r_squared": [1 - sse / df / (sst / (n - 1))],
        "decision": [b1 / error],
        "slope_interval": [b1 - t_star * error, b1 + t_star * error],
        "intercept_only": [(sst - sse) / (sse / df)],
        "prediction_interval": [centre, centre - wide, centre + wide],
        "mean_interval": [centre - narrow, centre + narrow],
    }


def as_instructed(value, page):
    """Rounded as coarsely as the worksheet allows."""
    if digits := re.search(r"at least (\d+) significant", visible(page)):
        return float(f"{value:.{digits[1]}g}")
    places = {"two": 2, "three": 3}.get(said := re.search(r"at least (\w+) decimal", visible(page))[1]) or int(said)
    return min(round(value, places), float(f"{value:.2g}"), key=lambda rounded: abs(rounded - value))


@given(homeworks())
def test_whatever_follows_the_instructions_is_accepted(homework):
    analysis, at = homework
    page, answers = markup(analysis, "worksheet"), accepted_ranges(analysis)
    for question, values in worked_from(page, at).items():
        for answer, value in zip(answers[question], values, strict=True):
            for given_in in (value, answer.value, as_instructed(value, page), as_instructed(answer.value, page)):
                assert answer.low <= given_in <= answer.high, (question, answer, given_in)


@pytest.mark.parametrize("decimals", [None, 2])
@pytest.mark.parametrize("seed", range(4))
def test_the_usual_mistakes_are_not(seed, decimals):
    analysis = fit(line((-1) ** seed * 1.87, noise=4, seed=seed), predict=[{"x": 8}], teaching={"decimals": decimals})
    answers = accepted_ranges(analysis)
    mistakes = (
        (answers["prediction_interval"][2], answers["mean_interval"][1].value),
        (answers["r_squared"][0], abs(analysis.findings.fit.r)),
        (answers["residual"][1], -answers["residual"][1].value),
        (answers["sums_of_squares"][1], answers["sums_of_squares"][1].value ** 2),
    )
    assert not [mistake for answer, mistake in mistakes if answer.low <= mistake <= answer.high]


def test_a_tiny_slopes_range_excludes_zero_whatever_the_decimals():
    (answer,) = accepted_ranges(fit(line(-0.0004, noise=0.0001), teaching={"decimals": 2}))["slope"]
    assert -0.00045 < answer.low < answer.high < -0.00035


@settings(max_examples=25)
@given(homeworks())
def test_printed_working_adds_up(homework):
    text = words(homework[0], "key").replace("(", "").replace(")", "")
    lines = re.findall(rf"= ({NUMBER}) ([+−]) ({NUMBER}) × ({NUMBER}) [≈=] ({NUMBER})", text)
    assert len(lines) >= 3
    for start, sign, factor, at, result in lines:
        total = number(start) + number(f"{sign}1") * number(factor) * number(at)
        places = len(result.partition(".")[2])
        assert abs(total - number(result)) <= 0.501 * 10**-places, (start, sign, factor, at, result)


FAULTY = {
    "plain": line(), "funnel": FUNNEL, "curve": PARABOLA, "skew": shaped(lambda x, e: x + np.exp(e)),
    "groups": groups([5, 8, 9], spreads=[1, 1, 4]), "repeats": line().assign(name=[f"n{n // 2}" for n in range(60)]),
}  # fmt: skip


@pytest.mark.parametrize("name", FAULTY)
def test_verdicts_cite_only_numbers_that_the_worksheet_prints(name):
    asked = ["independence", "linearity", "normality", "equal_variance", "outliers", "influential"]
    analysis = fit(FAULTY[name], teaching={"questions": asked}, **{"row_label": "name"} if name == "repeats" else {})
    shown, key = words(analysis, "worksheet"), publication(analysis, "key")
    answers = " ".join(visible(one.html.partition('<p class="guide">')[0]) for one in key.asked)
    cited = set(re.findall(r"\d[\d,.]*\d|\d", answers))
    assert len(cited) > 6
    assert cited <= set(re.findall(r"\d[\d,.]*\d|\d", shown))
    assert not re.search("quantile|robust|bootstrap", answers, re.IGNORECASE)


def test_either_verdict_is_accepted_only_where_the_printed_test_leaves_it_open():
    open_cases = 0
    for seed in range(60):
        frame = shaped(lambda x, e, seed=seed: x + e * (1 + seed % 3 * x / 12) + seed % 2 * e**2 / 4, 40, seed)
        key = publication(fit(frame, teaching={"questions": ["normality", "equal_variance"]}), "key")
        for asked in key.asked:
            if "either verdict" in asked.html:
                open_cases += 1
                assert 0.01 <= number(re.search(rf"p = ({NUMBER})\.", visible(asked.html))[1]) <= 0.2
    assert open_cases > 5


def test_a_fault_that_one_point_makes_may_be_called_either():
    key = words(fit(plus(line(n=40), (20, 30)), teaching={"questions": ["equal_variance"]}), "key")
    assert "comes from row 41 alone" in key
    assert "“yes, apart from that point” and “no, because of it” both earn full marks" in key


def test_a_worksheet_on_logs_says_which_logs():
    assert "the natural log of y" in words(fit(line(), variables={"y": {"transform": "log"}}), "worksheet")


def test_small_amounts_of_thousands_are_given_in_dollars():
    key = words(fit(line(0.043, noise=0.02), variables={"y": {"unit": "thousands of dollars"}}), "key")
    assert "$42.90 higher" in key
    assert not re.search(r"\$0\.0\d+ thousand", key)


@pytest.mark.parametrize(("name", "formula"), [("trees", "Volume ~ Girth"), ("plants", "weight ~ group")])
def test_rs_summary_is_as_r_prints_it(name, formula, needs):
    script = f"options(width = 200); summary(lm({formula}, read.csv({example(name).as_posix()!r})))"
    real = subprocess.run([needs(which("Rscript"), "R"), "-e", script], capture_output=True, text=True, check=True)

    def after_the_call(text):
        return re.sub("['‘’]", "", text.partition("Residuals:")[2]).split()

    ours = r_summary(slr_report.analyze(example(name, "toml")).findings)
    assert after_the_call(ours) == after_the_call(real.stdout) != []
