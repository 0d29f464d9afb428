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


@pytest.mark.parametrize(
    ("days", "passes"),
    [([*range(-900, -841), 60_000], False), (range(400, 460), False), (range(-30, 30), False), (range(-58, 2), True)],
    ids=["one mistyped", "all ahead", "running past today", "another time zone"],
)
def test_dates_in_the_future_do_not_pass_for_fresh(days, passes):
    frame = line().assign(day=[pd.Timestamp(dt.date.today() + dt.timedelta(day)) for day in days])
    analysis = fit(frame, order="day", gates={"max_age_days": 3})
    assert (analysis.passed, "is in the future" in words(analysis)) == (passes, not passes)


def test_significance_gate():
    assert [fit(line(slope), gates={"significant": True}).passed for slope in (2, 0)] == [True, False]


def test_a_gate_with_nothing_to_go_on_has_neither_passed_nor_failed():
    gates = {"no_sign_flip": True, "max_row_drop": 0, "assumptions": ["independence"]}
    analysis = fit(line(), compare_to="absent.json", gates=gates)
    results = analysis.to_dict()
    assert (results["change"]["status"], analysis.passed, results["gates"]["checks"]) == ("first_run", True, [])
    assert results["narrative"]["unchecked_gates"] == [
        "The gate assumptions could not check independence: the verdict is “Cannot tell”.",
        "The gates no_sign_flip and max_row_drop checked nothing: there are no earlier results.",
    ]
    assert " ".join(results["narrative"]["unchecked_gates"]) in words(analysis).partition("Summary")[0]


def test_data_that_did_not_change_fails_its_gate():
    assert [compared(line(), now, gates={"new_data": True}).passed for now in (line()[::-1], line(n=61))] == [
        False,
        True,
    ]


@pytest.mark.parametrize(
    ("change", "failed"),
    [({}, []), ({"y": lambda rows: rows.y + 12}, ["response"]), ({"x": lambda rows: rows.x / 100}, ["predictor"])],
)
def test_a_jump_in_level_fails_its_gate(change, failed):
    before, after = line(), line(seed=1).assign(**change)
    checks = compared(before, after, gates={"max_level_shift": 1}).to_dict()["gates"]["checks"]
    assert [check["detail"] for check in checks if not check["passed"]] == failed
    shifts = (after.mean() - before.mean()).abs() / np.minimum(after.std(), before.std())
    assert [check["value"] for check in checks] == pytest.approx([shifts.y, shifts.x])


def test_time_moving_on_is_not_a_jump_in_level():
    before, after = (line(0, seed=seed).assign(x=pd.date_range(f"202{seed}", periods=60)) for seed in (0, 5))
    assert compared(before, after, gates={"max_level_shift": 1}).passed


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
        compared(frame[:100], frame[window]).document.monitoring.change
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
    assert len(fit(line(), compare_to="last.json", accept=True, **other).to_dict()["history"]["runs"]) == 1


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


@pytest.mark.parametrize(("slope", "passes"), [(2, True), (-2, False)])
def test_a_failed_run_of_release_0_1_is_not_the_baseline(slope, passes):
    """In that file, a slope of −2 failed its gate after one of 2."""
    gates = {"no_sign_flip": True, "no_slope_change": True, "new_data": True, "max_level_shift": 1}
    earlier = ROOT / "tests/reference/results-1-failed.json"
    for _ in range(2):
        analysis = fit(
            line(slope, seed=2), compare_to=earlier, gates=gates if earlier != "last.json" else {"no_sign_flip": True}
        )
        assert analysis.passed == passes
        assert "What changed" in words(analysis)
        earlier = str(analysis.save("last.json")[0])


@pytest.mark.parametrize("damage", [{"runs": 3}, {"runs": [{"number": 1}]}, {"baseline": {"n": "many"}}])
def test_a_damaged_history_is_refused(damage):
    results = fit(line(), compare_to="absent.json").to_dict()
    Path("last.json").write_text(json.dumps(results | {"history": results["history"] | damage}))
    with pytest.raises(ConfigError, match="not a whole results file"):
        fit(line(), compare_to="last.json")
