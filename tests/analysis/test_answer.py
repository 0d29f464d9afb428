"""Every place that gives the answer gives the same one."""

import json
from pathlib import Path

import jsonschema
import pandas as pd
import pytest
from prose.scenarios import DISPUTED, NARROWLY_DISPUTED, groups
from scipy import stats
from support import ROOT, example, fit, line, visible

import slr_report

INTERVAL = ("estimate", "conf_low", "conf_high")


def test_where_the_assumptions_hold_it_is_the_textbooks():
    results = fit(line(0.1)).to_dict()
    expected = stats.linregress(line(0.1).x, line(0.1).y)
    assert (results["answer"]["estimate"], results["answer"]["p_value"]) == pytest.approx(
        (expected.slope, expected.pvalue)
    )
    assert [results["answer"][key] for key in INTERVAL] == [results["coefficients"][1][key] for key in INTERVAL]
    assert results["answer"]["method"] == "textbook"


def test_with_several_groups_it_is_the_test_alone():
    frame = groups([5, 5.5, 6])
    results = fit(frame).to_dict()
    assert [results["answer"][key] for key in INTERVAL] == [None] * 3
    assert results["answer"]["p_value"] == pytest.approx(stats.f_oneway(*frame.groupby("x").y.apply(list)).pvalue)
    jsonschema.validate(results, json.loads((ROOT / "slr_report/results.schema.json").read_text()))


def test_the_report_the_console_the_index_and_what_changed_agree(cli):
    """In R, the HC3 interval is 0.354 to 0.616 for Engel's data."""
    for _ in range(2):
        cli("batch", example("engel", "toml"), "--out-dir", "out", "--compare-to", "out", "--force")
    answer, (row,) = json.loads(Path("out/engel.json").read_text())["answer"], pd.read_csv("out/index.csv").itertuples()
    for low, high in ((answer["conf_low"], answer["conf_high"]), (row.conf_low, row.conf_high)):
        assert (low, high) == pytest.approx((0.354, 0.616), abs=5e-4)
    assert (answer["method"], row.method) == ("robust", "robust")
    assert "0.354 to 0.616" in visible(Path("out/index.html").read_text(encoding="utf-8"))
    page = visible(Path("out/engel.html").read_text(encoding="utf-8"))
    assert "Confidence interval 35.4 to 61.6 francs 35.4 to 61.6 francs" in page
    assert "35.4 to 61.6" in cli("build", example("engel", "toml"), "-o", "a.json").stderr


def test_results_with_no_answer_are_compared_by_the_interval_that_their_report_led_with():
    results = slr_report.analyze(example("engel", "toml")).to_dict()
    Path("last.json").write_text(json.dumps({key: value for key, value in results.items() if key != "answer"}))
    runs = slr_report.analyze(example("engel", "toml"), compare_to="last.json").to_dict()["history"]["runs"]
    assert [run["terms"][0]["conf_low"] for run in runs] == [results["answer"]["conf_low"]]


@pytest.mark.parametrize(
    "frame",
    [DISPUTED, NARROWLY_DISPUTED, groups([5, 5.5, 7], [1, 1, 5], [30, 30, 8])],
    ids=["slope", "doubtful", "groups"],
)
def test_unequal_spread_is_mended_or_else_disputes_the_textbook(frame, cli):
    mended = fit(frame, gates={"significant": True})
    assert (mended.findings.answer.standing, mended.passed) == ("open", False)
    assert mended.findings.trust.test.level != "unreliable"
    analysis = fit(frame, gates={"significant": True}, method="textbook")
    results = analysis.to_dict()
    assert (results["slope_test"]["rejected"], results["answer"]["standing"]) == (True, "disputed")
    assert "disputed" in results["trust"]["test"]["concerns"]
    assert not analysis.passed
    frame.to_csv("a.csv", index=False)
    cli("batch", "a.csv", "-y", "y", "-x", "x", "--out-dir", "out", "--format", "json")
    assert list(pd.read_csv("out/index.csv").significant) == [False]


def test_a_test_against_another_slope_can_be_disputed_while_the_slope_is_established():
    """0.4 lies outside the textbook's interval for Engel's data, 0.457 to 0.513, and inside the robust one."""
    answer = slr_report.analyze(example("engel", "toml"), null_slope=0.4, method="textbook").to_dict()["answer"]
    assert (answer["standing"], answer["disputed"], answer["significant"]) == ("established", True, False)
