"""Awkward data gets a true document or a clear refusal."""

import json
import re

import jsonschema
import numpy as np
import pandas as pd
import pytest
from support import ROOT, exact_slope, fit, line, markup, verdicts, visible

from slr_report import ConfigError, DataError

SCHEMA = json.loads((ROOT / "slr_report/results.schema.json").read_text())
BLEMISHES = (
    r"\b(nan|None|inf|Undefined)\b|−0\.0+\b|[+−] −|by −|p = 0\.000\b|\d[eE][-+]\d"
    r"| [,.;:)]( |$)|\( |\.\.|\(\)|\{|\b([a-z]{2,}) \3\b"
)
RNG = np.random.default_rng(5)
NOISE = RNG.normal(size=60)
BASE = line()
LOG = {"transform": "log"}
ODD = {
    "three rows": ({"x": [1, 2, 4], "y": [2, 3, 7]}, {}),
    "four rows": ({"x": [1, 2, 3, 4], "y": [1, 2, 3, 9]}, {"order": "x"}),
    "leverage one": ({"x": [1] * 9 + [5], "y": NOISE[:10]}, {}),
    "two values": ({"x": [0, 1] * 30, "y": NOISE}, {}),
    "heavy ties": ({"x": RNG.choice([1, 2, 3], 60, p=[0.8, 0.1, 0.1]), "y": RNG.choice([1, 2, 3], 60)}, {}),
    "exact but for one row": ({"x": range(20), "y": [*range(19), 60]}, {}),
    "constant but for one row": ({"x": range(20), "y": [3] * 19 + [60]}, {}),
    "exact parabola": ({"x": range(-10, 11), "y": np.arange(-10, 11) ** 2}, {"order": "x"}),
    "huge x": (BASE.assign(x=1e15 + (BASE.x * 1000).round()), {}),
    "tiny x": (BASE.assign(x=BASE.x * 1e-15), {}),
    "huge y": (BASE.assign(y=BASE.y * 1e30), {}),
    "tiny y": (BASE.assign(y=BASE.y * 1e-30), {}),
    "nearly exact": (line(noise=1e-7), {}),
    "zero or one": (BASE.assign(y=BASE.y > 17), {}),
    "negative": (line(-3), {"center": "mean", "step": 2.5}),
    "not significant": (exact_slope(0.01), {"teaching": {"decimals": 2, "notation": "b"}}),
    "wrong way": (line(-3), {"alternative": "greater"}),
    "null of two": (BASE, {"null_slope": 2, "alpha": 0.001, "confidence": 0.8}),
    "log y": (BASE, {"variables": {"y": LOG}, "predict": [{"x": 1e5}]}),
    "log x": (BASE, {"variables": {"x": LOG | {"unit": "$"}}, "center": 3}),
    "log y, narrow x": (BASE.assign(x=BASE.x / 1e4), {"variables": {"y": LOG}}),
    "log y, years": (BASE.assign(year=range(1960, 2020)), {"variables": {"y": LOG}, "predictor": "year"}),
    "one-row level": ({"x": ["a"] * 10 + ["b"] * 10 + ["c"], "y": NOISE[:21]}, {}),
    "one-row reference": ({"x": ["a"] + ["b"] * 10, "y": NOISE[:11]}, {}),
    "level without spread": ({"x": ["a"] * 15 + ["b"] * 15, "y": [1] * 15 + list(NOISE[:15])}, {}),
    "equal means": ({"x": ["a", "b"] * 4, "y": [1, 1, 2, 2, 3, 3, 7, 7]}, {}),
    "logged groups": (BASE.assign(x=list("abc") * 20), {"variables": {"y": LOG}}),
    "true or false": (BASE.assign(x=BASE.x > 5), {"study": {"design": "experiment"}}),
    "fifty levels": (line(n=400).assign(x=[f"level {number % 50}" for number in range(400)]), {}),
    "hours": (BASE.assign(x=pd.date_range("2024-03-01", periods=60, freq="17min")), {"center": "mean"}),
    "repeated dates": (BASE.assign(x=pd.date_range("2024-03-01", periods=20).repeat(3)), {}),
    "gaps in the order": (BASE.assign(t=[np.nan, *range(59)]), {"order": "t"}),
    "many rows": (line(n=30_000), {}),
}


@pytest.mark.parametrize("name", ODD)
def test_every_edition_is_well_formed(name):
    data, settings = ODD[name]
    analysis = fit(data, **settings)
    jsonschema.validate(json.loads(analysis.to_json()), SCHEMA)
    for edition in ("report", "worksheet", "key"):
        page = markup(analysis, edition)
        text = visible(re.sub(r"(?s)<t[dh][ >]|<span class=\"(badge|fraction)", r"¦\g<0>", page))
        assert not (found := re.search(BLEMISHES, text)), text[found.start() - 80 : found.end() + 80]
        if edition == "report":
            cited = set(re.findall(r'href="#((?:figure|table)-\w+)"', page))
            assert re.search(r"Figures 4 to (9|10) hold", text)
            diagnostics = {f"figure-{name}" for name in ("scale_location", "qq", "histogram", "leverage", "cooks")}
            assert set(re.findall(r'id="((?:figure|table)-\w+)"', page)) == cited | diagnostics
    assert analysis.save("report.html")[0].stat().st_size < 2_000_000


def test_leverage_one_is_influential_and_undefined():
    results = fit(ODD["leverage one"][0]).to_dict()
    assert results["influential"]["rows"] == [
        {"row": 10, "label": None, "std_residual": None, "leverage": 1, "cooks_distance": None}
    ]
    assert results["coefficients"][1]["robust_std_error"] is None


def test_timestamps_lose_no_digits():
    small = BASE.assign(x=(BASE.x * 1000).round())
    assert fit(ODD["huge x"][0]).findings.fit.r_squared == pytest.approx(
        np.corrcoef(small.x, small.y)[0, 1] ** 2, rel=1e-12
    )


def test_a_two_valued_response_is_sent_to_logistic_regression():
    analysis = fit(ODD["zero or one"][0])
    assert verdicts(analysis)["normality"] == "not_met"
    assert "logistic regression" in analysis.to_dict()["narrative"]["trust"]["predictions"]


def test_levels_sort_as_r_sorts_them():
    text = fit({"x": ["b", "B2", "É", "a", "z"] * 4, "y": NOISE[:20]})
    numbers = fit({"x": [10, 9, 2] * 4, "y": NOISE[:12]}, variables={"x": {"type": "category"}})
    assert text.to_dict()["model"]["levels"] == ["a", "b", "B2", "É", "z"]
    assert numbers.to_dict()["model"]["levels"] == ["2", "9", "10"]


@pytest.mark.parametrize(
    ("data", "settings", "error", "message"),
    [
        ({"x": [1, 2, None], "y": [1, 3, 2]}, {}, DataError, 'at least 3 usable rows.*1 with no "x"'),
        (BASE, {"filter": "x > 99"}, DataError, "60 removed by the filter"),
        (BASE.assign(x=4), {}, DataError, 'predictor "x" is constant'),
        (BASE.assign(y=0.1), {}, DataError, 'response "y" is constant'),
        (BASE.assign(y=32 + 1.8 * BASE.x), {}, DataError, "perfect fit, with intercept 32 and slope 1.8"),
        ({"x": [1, 2, np.inf, 4], "y": [1, 3, 2, 5]}, {}, DataError, "infinite in row 3"),
        ({"x": [1, 2, 3, 4], "y": [1, 0, 2, -5]}, {"variables": {"y": LOG}}, DataError, "no logarithm, in rows 2, 4"),
        (BASE.assign(x=[f"name {n}" for n in range(60)]), {}, DataError, "60 different values"),
        (BASE.assign(y="high"), {}, DataError, "must be numbers"),
        (BASE, {"predictor": "y"}, ConfigError, "both"),
        (BASE.assign(x=list("abc") * 20), {"alternative": "less"}, ConfigError, "need a single slope"),
        (BASE.assign(x=list("abc") * 20), {"predict": [{"x": "d"}]}, ConfigError, "not a level"),
        (BASE, {"predict": [{"x": "many"}]}, ConfigError, "should be a plain number"),
        (BASE, {"predict": [{"row": "Ann"}]}, ConfigError, "row_label"),
        (
            BASE.assign(who=["Ann", "Bo"] * 30),
            {"row_label": "who", "predict": [{"row": "Ann"}]},
            ConfigError,
            "rows 1, 3",
        ),
    ],
)
def test_refusals_name_the_cause(data, settings, error, message):
    with pytest.raises(error, match=message):
        fit(data, **settings)
