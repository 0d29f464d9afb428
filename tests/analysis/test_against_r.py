"""Results pinned to outside references: R, NIST, and a lecture's printed tables."""

import json

import numpy as np
import pandas as pd
import pytest
from support import ROOT, example, fit

import slr_report

EXPECTED = json.loads((ROOT / "tests/reference/expected.json").read_text())
LOG = {"transform": "log"}
CASES = {
    "gentoo": (
        "penguins",
        "body_mass_g",
        "flipper_length_mm",
        {"filter": "species == 'Gentoo'", "predict": [{"x": 220}, {"x": 260}]},
    ),
    "derived": (
        "penguins",
        "kilos",
        "shape",
        {
            "derive": {"kilos": "body_mass_g / 1e3", "shape": "bill_length_mm / bill_depth_mm"},
            "filter": "sex != 'male' and year >= 2008",
            "confidence": 0.9,
            "predict": [{"x": 3}],
        },
    ),
    "crime": ("statecrime", "murder", "poverty", {"row_label": "state", "predict": [{"row": "Ohio"}]}),
    "engel": ("engel", "foodexp", "income", {"step": 100, "center": "mean", "predict": [{"x": 1000}]}),
    "logs": ("trees", "Volume", "Girth", {"variables": {"Volume": LOG, "Girth": LOG}, "predict": [{"x": 12}]}),
    "two_groups": ("penguins", "body_mass_g", "sex", {"predict": [{"x": "male"}]}),
    "three_groups": (
        "plants",
        "weight",
        "group",
        {"variables": {"group": {"reference": "trt1"}}, "predict": [{"x": "ctrl"}]},
    ),
    "dates": ("co2", "co2", "month", {"predict": [{"x": "1995-07-01"}]}),
    "short_series": ("statecrime", "murder", "poverty", {"order": "urban", "predict": [{"x": 12}]}),
    "long_series": (
        "penguins",
        "body_mass_g",
        "sex",
        {"filter": "species == 'Adelie'", "order": "place", "predict": [{"x": "male"}]},
    ),
}


def assert_matches(got, want, path=""):
    if isinstance(want, dict):
        for key, value in want.items():
            assert_matches(got[key], value, f"{path}.{key}")
    elif isinstance(want, list):
        for pair in zip(got, want, strict=True):
            assert_matches(*pair, path)
    else:
        assert got == pytest.approx(want, rel=1e-5 if path.startswith(".tests") else 1e-9, abs=1e-300), path


@pytest.mark.parametrize("name", CASES)
def test_results_match_r(name):
    data, response, predictor, settings = CASES[name]
    source = (
        pd.read_csv(example(data)).assign(place=lambda rows: rows.index) if name == "long_series" else example(data)
    )
    results = slr_report.analyze(source, response=response, predictor=predictor, **settings).to_dict()
    assert_matches(results, EXPECTED[name]["results"])
    for kind in ("outliers", "influential"):
        assert sorted(row["row"] for row in results[kind]["rows"]) == sorted(EXPECTED[name][kind])
        assert [row["row"] for row in results[kind]["rows"]][:1] == EXPECTED[name][kind][:1]


@pytest.mark.parametrize("alternative", ["two-sided", "greater", "less"])
def test_a_slope_test_against_a_value_matches_r(alternative):
    results = fit(
        example("statecrime"), response="murder", predictor="urban", null_slope=0.02, alternative=alternative
    ).to_dict()
    want = EXPECTED["against_two_hundredths"]
    assert_matches(results["slope_test"], {"statistic": want["statistic"], "p_value": want[alternative]})


def test_least_absolute_deviations_matches_r():
    fits = slr_report.analyze(example("engel", "toml")).to_dict()["robustness"]["fits"]
    assert fits[-1]["estimate"] == pytest.approx(EXPECTED["engel_median_slope"], rel=1e-4)


def test_norris_matches_nist_certified_values_to_ten_digits():
    x = "0.2 337.4 118.2 884.6 10.1 226.5 666.3 996.3 448.6 777 558.2 0.4 0.6 775.5 666.9 338 447.5 11.6 556 228.1 "
    x += "995.8 887.6 120.2 0.3 0.3 556.8 339.1 887.2 999 779 11.1 118.3 229.2 669.1 448.9 0.5"
    y = "0.1 338.8 118.1 888 9.2 228.1 668.5 998.5 449.1 778.9 559.2 0.3 0.1 778.1 668.8 339.3 448.9 10.8 557.7 228.3 "
    y += "998 888.8 119.6 0.3 0.6 557.6 339.3 888 998.5 778.9 10.2 117.6 228.9 668.4 449.2 0.2"
    results = fit({"x": x.split(), "y": y.split()}).to_dict()
    got = [term[key] for term in results["coefficients"] for key in ("estimate", "std_error")]
    got += [results["fit"][key] for key in ("sigma", "r_squared", "ss_regression", "ss_error")]
    certified = [-0.262323073774029, 0.232818234301152, 1.00211681802045, 0.429796848199937e-3]
    certified += [0.884796396144373, 0.999993745883712, 4255954.13232369, 26.6173985294224]
    assert got == pytest.approx(certified, rel=1e-10, abs=0)


# Tables 6 and 7 of Andrew DiLernia's lecture "Simple Linear Regression": x, y, standardized residual, Cook's distance.
COFFEE = """
    24 76 -1.86 2.35; 15.39 81.23 1.89 .27; 15 72 -.96 .06; 11.94 74.68 .41 .01; 11.33 72.93 -.02 0; 11.21 75.08
    .65 .01; 10.55 76.17 1.09 .03; 10.19 68.44 -1.18 .03; 10.14 73.55 .37 0; 9.7 75.09 .91 .02; 8.71 73.09 .48
    .01; 8.57 71.19 -.08 0; 8.25 67.28 -1.21 .04; 8.05 71.32 .05 0; 7.81 72.6 .48 .01; 7.79 73.1 .64 .01; 7.41
    75.12 1.32 .05; 6.59 64.87 -1.68 .11; 6.13 66.14 -1.21 .06; 5.47 71.91 .68 .02; 5.06 70.15 .21 0; 4.56 63.98
    -1.64 .17"""
VISITS = """
    49 14 3.29 .42; 98 12 .32 .02; 90 10 -.28 .01; 89 10 -.24 .01; 60 8 .13 0; 70 8 -.31 0; 80 8 -.76 .04; 50 6
    -.34 0; 51 6 -.38 .01; 18 4 .15 0; 20 4 .06 0; 40 4 -.81 .03; 10 2 -.45 .03; 11 2 -.49 .03"""


@pytest.mark.parametrize(
    ("table", "outliers", "influential"), [(COFFEE, 0, 1), (VISITS, 1, 0)], ids=["coffee", "visits"]
)
def test_the_lectures_tables(table, outliers, influential):
    x, y, residuals, distances = np.array([row.split() for row in table.split(";")], dtype=float).T
    analysis = fit({"x": x, "y": y})
    rows, results = analysis.tables["rows"], analysis.to_dict()
    assert list(rows.std_residual) == pytest.approx(residuals, abs=0.006)
    assert list(rows.cooks_distance) == pytest.approx(distances, abs=0.006)
    assert (results["outliers"]["count"], results["influential"]["count"]) == (outliers, influential)


def test_global_validation_has_its_fourth_part_only_with_an_order():
    settings = {"response": "murder", "predictor": "poverty"}
    unordered, ordered = (
        fit(example("statecrime"), **settings, **extra).to_dict()["tests"] for extra in ({}, {"order": "urban"})
    )
    assert unordered["durbin_watson"] is None
    assert (unordered["global_validation"]["df"], unordered["global_validation"]["heteroscedasticity"]) == (3, None)
    parts = [
        ordered["global_validation"][part]["statistic"]
        for part in ("skewness", "kurtosis", "link", "heteroscedasticity")
    ]
    assert ordered["global_validation"]["statistic"] == pytest.approx(sum(parts))
