import datetime as dt
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import ROOT, example, fit, line, words

from slr_report import ConfigError


def compared(before, after, **settings):
    fit(before, **{key: value for key, value in settings.items() if key != "gates"}).save("last.json")
    return fit(after, compare_to="last.json", **settings)


@pytest.mark.parametrize(
    ("passing", "failing", "reason"),
    [
        ({"min_rows": 54}, {"min_rows": 55}, "Only 54 rows"),
        ({"max_missing": 0.1}, {"max_missing": 0.09}, "missing in 10.0%"),
        ({"min_r_squared": 0.9}, {"min_r_squared": 0.999}, "at least 0.999"),
        ({"slope_sign": "positive"}, {"slope_sign": "negative"}, "must be negative"),
        ({"min_slope": 1, "max_slope": 3}, {"max_slope": 1}, "at most 1"),
        (
            {"assumptions": ["linearity", "independence"]},
            {"assumptions": ["random_sample"]},
            "random sample is not met",
        ),
        ({"max_age_days": 3, "date_column": "day"}, {"max_age_days": 2, "date_column": "day"}, "more than 2 days old"),
    ],
)
def test_gates(passing, failing, reason):
    frame = line().assign(day=pd.date_range(end=dt.date.today() - dt.timedelta(3), periods=60))
    frame.loc[:5, "y"] = np.nan
    good, bad = (fit(frame, gates=gates, study={"sampling": "convenience"}) for gates in (passing, failing))
    assert good.passed
    assert not bad.passed
    assert not bad.to_dict()["gates"]["passed"]
    assert reason in words(bad).partition("Summary")[0]


def test_a_date_far_in_the_future_does_not_make_old_data_fresh():
    frame = line().assign(day=[*pd.date_range("2020-01-01", periods=59), pd.Timestamp("2200-01-01")])
    assert not fit(frame, order="day", gates={"max_age_days": 3}).passed


def test_significance_gate():
    assert [fit(line(slope), gates={"significant": True}).passed for slope in (2, 0)] == [True, False]


def test_no_earlier_results_is_a_first_run():
    analysis = fit(line(), compare_to="absent.json", gates={"no_sign_flip": True})
    assert (analysis.to_dict()["change"]["status"], analysis.passed) == ("first_run", True)


def test_a_gate_on_change_needs_something_to_compare_with():
    with pytest.raises(ConfigError, match="--compare-to"):
        fit(line(), gates={"no_slope_change": True})


def test_the_same_rows_are_no_change():
    assert compared(line(), line()[::-1]).to_dict()["change"]["status"] == "same_data"


def test_a_flip_is_a_change_and_fails_its_gates():
    analysis = compared(
        line(2), line(-2, 30, seed=1), gates={"no_sign_flip": True, "no_slope_change": True, "max_row_drop": 0.2}
    )
    assert [check["passed"] for check in analysis.to_dict()["gates"]["checks"]] == [False] * 3
    assert "has changed sign" in words(analysis).partition("What changed")[2]


@pytest.mark.parametrize("window", [slice(0, 110), slice(10, 110), slice(100, 200)], ids=["grown", "rolled", "fresh"])
def test_noise_is_not_a_change(window):
    changes = [
        compared(frame[:100], frame[window]).document.change
        for frame in (line(0, 200, seed=seed) for seed in range(30))
    ]
    assert sum(change.status == "changed" or change.sign_flipped for change in changes) <= 1


def test_shared_rows_sharpen_the_comparison():
    frame = line(n=2000)
    frame.loc[1800:, "y"] += 0.2 * (frame.x - 6)  # Moves the slope by under two standard errors of either run's own.
    change = compared(frame[:1800], frame).to_dict()["change"]
    assert change["status"] == "changed"
    assert change["shared_rows"] == pytest.approx(1800, rel=0.05)


@pytest.mark.parametrize(
    "other",
    [{"response": "x", "predictor": "y"}, {"variables": {"y": {"transform": "log"}}}, {"derive": {"y": "y / 1000"}}],
)
def test_another_models_results_are_refused(other):
    fit(line()).save("last.json")
    with pytest.raises(ConfigError, match="another model"):
        fit(line(), compare_to="last.json", **other)


@pytest.mark.parametrize("content", ["", "[]", '{"schema_version": 1}', json.dumps({"schema_version": 99})])
def test_a_file_that_is_not_our_results_is_refused(content):
    Path("last.json").write_text(content)
    with pytest.raises(ConfigError, match=r"last\.json"):
        fit(line(), compare_to="last.json")


def test_stored_results_of_format_1_still_open():
    analysis = fit(
        example("trees"), response="Volume", predictor="Girth", compare_to=ROOT / "tests/reference/results-1.json"
    )
    assert analysis.to_dict()["change"]["status"] == "same_data"
