import re

import numpy as np
import pandas as pd
import pytest
from support import exact_slope, example, fit, line, words

LABELS = {"x": {"label": "study time", "unit": "hours"}, "y": {"label": "score", "unit": "points"}}
LOG = {"transform": "log"}


def said(data, key="slope", **settings):
    return fit(data, **settings).to_dict()["narrative"][key]


@pytest.mark.parametrize(
    ("slope", "noise", "change"),
    [
        (2.5, 1, "2.50{} higher"),
        (-2.5, 1, "2.50{} lower"),
        (0.00015, 1e-4, "0.000150{} higher"),
        (-4.2e6, 4e6, "4,200,000{} lower"),
        (3e-12, 3e-12, "3.00 × 10⁻¹²{} higher"),
    ],
)
def test_the_slope_with_and_without_labels(slope, noise, change):
    frame = exact_slope(slope, noise).assign(y=lambda rows: rows.y - 5)
    assert said(frame).startswith(
        f"For each one-unit increase in x, the predicted y is {change.format('')} (95% confidence interval "
    )
    labelled = said(frame, variables=LABELS)
    assert labelled.startswith(
        f"For each additional hour of study time, the predicted score is {change.format(' points')} (95%"
    )
    assert "−" not in labelled


@pytest.mark.parametrize("variables", [{}, LABELS])
def test_a_slope_that_is_not_significant_is_not_asserted_nor_denied(variables):
    analysis = fit(exact_slope(0.01), variables=variables)
    narrative = analysis.to_dict()["narrative"]
    assert re.search(
        r"not statistically significant.*from [\d.]+( points)? lower to [\d.]+( points)? higher", narrative["slope"]
    )
    assert "fail to reject" in narrative["test"]
    assert not re.search(r"no relationship|accept|tend to go with", words(analysis))


def test_causal_words_need_an_experiment_and_a_population_needs_sampling():
    study = {"population": "first-year students"}
    assert "each additional hour of study time raises score by 2.50 points" in said(
        exact_slope(2.5), variables=LABELS, study={"design": "experiment"}
    )
    assert not re.search(r"raises|lowers|causes|effect", words(fit(line(), study=study)))
    assert "among first-year" not in said(line(), "test", study=study)
    assert "among first-year students" in said(line(), "test", study=study | {"sampling": "random"})


def test_percentages_and_money():
    variables = {"x": {"unit": "%"}, "y": {"label": "sales", "unit": "millions of dollars"}}
    assert "each additional percentage point of x, the predicted sales are $1.87 million higher" in said(
        exact_slope(1.87), variables=variables
    )
    assert "each additional $100 of x, the predicted y is 187 percentage points higher" in said(
        exact_slope(1.87), step=100, variables={"x": {"unit": "$"}, "y": {"unit": "%"}}
    )


def test_logs_are_worded_as_exact_percentages():
    frame = exact_slope(0.5, 0.5)
    grown, stretched = frame.assign(y=np.exp(frame.y)), frame.assign(x=np.exp(frame.x))
    assert "predicted median y is 64.9% higher" in said(grown, variables={"y": LOG})  # exp(0.5) − 1
    assert "each 10% increase in x, the predicted y is 0.0477 higher" in said(
        stretched, variables={"x": LOG}
    )  # 0.5 log(1.1)
    assert "each 1% increase in x, the predicted median y is 0.499% higher" in said(
        np.exp(frame), variables={"x": LOG, "y": LOG}
    )


@pytest.mark.parametrize(("spacing", "period"), [("D", "day"), ("W", "month"), ("MS", "year")])
def test_a_dates_slope_is_per_a_period_that_suits_the_span(spacing, period):
    assert f"each passing {period}," in said(line().assign(x=pd.date_range("2020-01-01", periods=60, freq=spacing)))


def test_the_intercept_says_whether_it_means_anything():
    assert "only positions the line" in said(line().assign(x=lambda rows: rows.x + 50), "intercept")
    assert "meaningful" in said(line().assign(x=lambda rows: rows.x - 5), "intercept")
    assert f"(the mean), the predicted y is {line().y.mean():.1f}." in said(line(), "intercept", center="mean")


def test_a_one_sided_test_that_looks_the_wrong_way():
    narrative = fit(line(-2), alternative="greater").to_dict()["narrative"]
    assert "looked only in the other direction" in narrative["slope"]
    assert "not enough evidence of a positive" in narrative["test"]


def test_the_lectures_set_up():
    """Keep the veterans, rescale the salary, and predict by name, beyond the data, and for another era."""
    frame = line(2e6, noise=5e6).assign(player=[f"Player {n}" for n in range(60)], years=np.arange(60) % 12)
    cases = [
        {"row": "Player 7"},
        {"x": 50},
        {"x": 8, "name": "An old star", "observed": 15.9, "out_of_scope": "another era"},
        {"row": "Player 1"},
    ]
    variables = {"salary": {"unit": "millions of dollars"}}
    results = fit(
        frame,
        response="salary",
        derive={"salary": "y / 1e6"},
        filter="years >= 4",
        row_label="player",
        predict=cases,
        variables=variables,
    ).to_dict()
    named, beyond, old, rookie = (sentence.partition(". ")[0] for sentence in results["narrative"]["predictions"])
    assert results["rows"] == {"read": 60, "filtered_out": 20, "missing": 0, "used": 40}
    assert results["predictions"][0]["residual"] == pytest.approx(frame.y[7] / 1e6 - results["predictions"][0]["fit"])
    assert "but" not in named
    assert "extrapolation" in beyond
    assert "another era" in old
    assert "filter excludes" in rookie


def test_an_impossible_prediction_is_flagged_in_the_same_sentence():
    assert (
        "impossible"
        in said(line(), "predictions", variables={"y": {"min": 0}}, predict=[{"x": -9}])[0].partition(". ")[0]
    )


@pytest.mark.parametrize("shift", [0, 2000, 1e6])
def test_the_printed_equation_gives_the_printed_prediction(shift):
    text = words(fit(line(0.37).assign(x=lambda rows: rows.x + shift))).replace(",", "").replace("−", "-")
    intercept, slope, x, printed = re.search(r"ŷ = (\S+) \+ (\S+) × (\S+) ≈ (\S+)", text).groups()
    assert float(intercept) + float(slope) * float(x) == pytest.approx(float(printed), abs=0.025)


def test_missing_rows_are_stated():
    text = words(fit(example("penguins"), response="body_mass_g", predictor="flipper_length_mm"))
    assert "Of 344 rows, 2 were left out for a missing value of flipper length or body mass, leaving 342." in text


@pytest.mark.parametrize(
    ("name", "unit", "is_time"),
    [("year_built", None, True), ("cost_per_year", None, False), ("rent last year", None, False), ("year", "$", False)],
)
def test_only_calendar_years_are_worded_as_time(name, unit, is_time):
    frame = line().assign(**{name: np.arange(1950, 2010)})
    assert ("passing year" in said(frame, predictor=name, variables={name: {"unit": unit}})) == is_time


def test_the_mean_of_times_within_a_day_keeps_its_time():
    frame = line(n=30).assign(x=pd.date_range("2024-01-01 08:00", periods=30, freq="10min"))
    assert "10:25" in said(frame, "intercept", center="mean")


def test_a_slope_that_a_row_moves_far_is_not_said_to_change_little():
    frame = pd.DataFrame({"x": [*range(1, 13), 30], "y": [3, 7, 2, 6, 9, 3, 8, 4, 10, 5, 6, 9, 2]})
    assert "changes little" not in words(fit(frame))
    assert "changes markedly without" in words(fit(frame))


def test_fifty_rows_are_not_too_few_to_check():
    frames = (line(n=50, seed=seed).pipe(lambda rows: rows.assign(y=rows.y * (1 + rows.x / 9))) for seed in range(30))
    spreads = pd.DataFrame({"x": np.arange(50.0), "y": np.r_[np.tile([-1, 1], 23), -9, 0, 9, 0]})
    for frame in (*frames, spreads):
        assert "too few rows" not in words(fit(frame))


def test_a_huge_residual_is_not_called_unremarkable():
    frame = line(n=400).assign(y=lambda rows: rows.x + (rows.y - 2 * rows.x - 5) * (1 + rows.x) ** 2)
    results = fit(frame).to_dict()
    assert abs(results["outliers"]["rows"][0]["std_residual"]) > 4
    assert "unremarkable" not in results["narrative"]["outliers"]


def test_groups_with_far_apart_spreads_are_not_called_similar():
    frame = pd.DataFrame({"x": list("ab") * 20, "y": line(0, 40).y + 60 * (np.arange(40) == 1)})
    assert "broadly similar" not in words(fit(frame))
    assert "standard deviations run from" in words(fit(frame))


def test_two_wild_rows_that_hardly_widen_the_limits_raise_no_alarm():
    frame = pd.concat([line(n=685), pd.DataFrame({"x": [6, 5], "y": [25, 7.5]})])
    results = fit(frame).to_dict()
    assert results["assumptions"]["normality"]["reason"] == "wild_rows"
    assert results["trust"]["predictions"]["level"] == "sound"


def test_a_short_name_that_ends_in_s_takes_no_guess_at_a_verb():
    assert "the predicted value of cons is" in words(fit(line().rename(columns={"y": "cons"}), response="cons"))
    assert "the predicted sales are" in words(fit(line().rename(columns={"y": "sales"}), response="sales"))


@pytest.mark.parametrize(
    ("times", "start"),
    [
        (1990 + np.arange(60), "1990"),
        (1990.25 + np.arange(60) / 4, "Q2 1990"),
        ((1990 + np.arange(60) / 12).round(3), "January 1990"),
        (pd.date_range("1990-04-01", periods=60, freq="QS"), "Q2 1990"),
        (pd.date_range("1990-01-31", periods=60, freq="ME"), "January 1990"),
    ],
)
def test_time_is_known_by_its_values_and_its_equation_is_in_years(times, start):
    page = words(fit(pd.DataFrame({"time": times, "y": np.arange(60) + line(0).y}), predictor="time"))
    assert f"years since {start}" in page
    assert not re.search("the year 0|influences", page)
