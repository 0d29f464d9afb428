"""A job as it runs night after night, in each of the documented forms."""

import datetime as dt
import json
import os
import time
from pathlib import Path

import jsonschema
import numpy as np
import pandas as pd
import pytest
from support import ROOT, exact_slope, fit, line, words

CONFIG = 'data = "data.csv"\nresponse = "y"\npredictor = "x"\n[gates]\n'
FORMS = {
    "one file": "build a.toml -q --compare-to latest.json -o latest.json",
    "dated files": "build a.toml -q --compare-to past/{date}.json -o past/{date}.json",
    "one folder": "batch a.toml -q --by site --format json --compare-to out --out-dir out",
    "dated folders": "batch a.toml -q --by site --format json --compare-to past/{date} --out-dir past/{date}",
    "many sources": "batch a.toml -q --format json --compare-to out --out-dir out",
}
SCHEMA = json.loads((ROOT / "slr_report/results.schema.json").read_text())


@pytest.fixture(params=FORMS)
def night(request, cli, save):
    days = iter(range(1, 29))

    def run(frame, gates, *more):
        save("a.toml", CONFIG + gates)
        frame.assign(site="a").to_csv("data.csv", index=False)
        result, day = cli(*FORMS[request.param].split(), *more), f"2020-01-{next(days):02}"
        for path in Path("past").glob(f"{dt.date.today()}*"):
            path.rename(path.with_stem(day))
        return result

    return run


@pytest.mark.parametrize(
    ("gates", "broken"),
    [
        ("no_sign_flip = true", [line(-2, seed=1), line(-2, seed=2)]),
        ("no_slope_change = true", [line(5, seed=1)] * 2),
        ("max_row_drop = 0.2", [line(n=20, seed=1), line(n=20, seed=2)]),
        ("max_level_shift = 1", [line(intercept=90, seed=1), line(intercept=90, seed=2)]),
        ("new_data = true", [line()] * 2),
        ("min_rows = 50\nno_sign_flip = true", [line(-2, n=20, seed=1)] * 2),
    ],
    ids=lambda value: value.split()[0] if isinstance(value, str) else "",
)
def test_the_baseline_is_the_last_run_that_passed(night, gates, broken):
    results = [night(frame, gates) for frame in (line(), *broken, line(seed=3))]
    assert [result.exit_code for result in results] == [0, 4, 4, 0]
    assert "checked nothing" in results[0].stderr
    assert results[3].stderr == ""


def test_the_baseline_outlasts_a_night_with_no_results(night):
    frames = (line(), line()[:1], line(-2, seed=1), line(seed=2))
    assert [night(frame, "no_sign_flip = true").exit_code for frame in frames] == [0, 3, 4, 0]


def test_the_owner_can_accept_a_change_but_not_a_bad_run(night):
    gates = "no_slope_change = true\nmin_rows = 50"
    night(line(), gates)
    assert "--accept" in night(line(5, seed=1), gates).stderr
    assert night(line(9, n=20), gates, "--accept").exit_code == 4
    accepted = night(line(5, seed=1), gates, "--accept")
    assert (accepted.exit_code, "checked nothing" in accepted.stderr) == (0, True)
    assert [night(frame, gates).exit_code for frame in (line(5, seed=2), line(2, seed=3))] == [0, 4]


@pytest.mark.parametrize("form", [FORMS["dated files"], FORMS["dated folders"]])
def test_a_retry_on_the_same_day_keeps_what_was_accepted(form, cli, save):
    save("a.toml", CONFIG + "no_slope_change = true")
    line().assign(site="a").to_csv("data.csv", index=False)
    cli(*form.replace("{date}", "2020-01-01").split())
    line(5).assign(site="a").to_csv("data.csv", index=False)
    assert [cli(*form.split(), *more).exit_code for more in ([], ["--accept"], [], [])] == [4, 0, 0, 0]


@pytest.mark.parametrize(("gates", "more"), [("new_data = true", []), ("", ["--accept"])])
def test_a_baseline_that_is_not_kept_up_is_pointed_out(gates, more, cli, save):
    fit(line()).save("latest.json")
    line(seed=1).to_csv("data.csv", index=False)
    result = cli("build", save("a.toml", CONFIG + gates), "-q", "--compare-to", "latest.json", "-o", "typo.json", *more)
    assert "does not write to latest.json" in result.stderr


@pytest.mark.parametrize(("began", "code"), [(-60, 0), (60, 4)], ids=["before the report", "after it"])
def test_a_resumed_batch_does_not_take_its_own_work_for_stale_data(began, code, cli, save):
    save("a.toml", CONFIG + "new_data = true")
    for seed in (0, 1):
        line(seed=seed).assign(site="a").to_csv("data.csv", index=False)
        cli(*FORMS["one folder"].split())
    os.utime(save("out/index-UNFINISHED.txt", ""), (time.time() + began,) * 2)
    assert [cli(*FORMS["one folder"].split()).exit_code for _ in range(2)] == [code, 4]


def test_accepting_needs_somewhere_to_keep_the_baseline(cli, save):
    line().to_csv("data.csv", index=False)
    for more in (("-o", "a.json"), ("--compare-to", "a.json", "-o", "a.html")):
        assert cli("build", save("a.toml", CONFIG), "--accept", *more).exit_code == 2


@pytest.mark.parametrize("form", FORMS.values())
def test_a_mistyped_place_to_compare_with_is_pointed_out_even_with_no_gates(form, cli, save):
    save("a.toml", CONFIG)
    line().assign(site="a").to_csv("data.csv", index=False)
    assert cli(*form.split()).stderr == ""
    for _ in range(2):
        assert "no earlier results at typo-" in cli(*form.replace("--compare-to ", "--compare-to typo-").split()).stderr


def nights(slopes, gates, seed=0, **shape):
    analyses = []
    for day, slope in enumerate(slopes):
        analyses.append(fit(line(slope, seed=1000 * seed + day, **shape), compare_to=f"{seed}.json", gates=gates))
        analyses[-1].save(f"{seed}.json")
    return analyses


@pytest.mark.parametrize(("gate", "caught_by"), [("no_slope_change", 18), ("no_sign_flip", 24)])
def test_a_slow_drift_fails_and_keeps_failing(gate, caught_by):
    analyses = nights(np.linspace(1.09, -0.77, 30), {gate: True}, noise=3)
    assert not any(analysis.passed for analysis in analyses[caught_by:])
    first = next(found for found in analyses if found.document.monitoring.change.drift and not found.passed).to_dict()
    assert (first["change"]["status"], first["gates"]["checks"][0]["detail"]) == ("within_noise", "drift")
    assert "has drifted from" in first["narrative"]["change"]
    jsonschema.validate(first, SCHEMA)
    assert "in each of the last 30 runs" in words(analyses[-1])
    dots = [mark for mark in analyses[-1].figures["history"].axes[0].lines if mark.get_marker() in ("o", "D")]
    assert sorted(value for mark in dots for value in mark.get_ydata()) == sorted(
        analysis.findings.test.estimate for analysis in analyses
    )


def test_rows_that_stay_sharpen_the_search_for_drift():
    """The slope of a growing table moves by 3.3 standard errors if the runs shared nothing, and by 4.5 as they do."""
    frame = pd.concat(
        [exact_slope(1, noise=3, n=60), *(exact_slope(0.4, noise=3, n=12) for _ in range(15))], ignore_index=True
    )
    frame["id"] = frame.index
    for rows in range(60, 241, 12):
        analysis = fit(frame[:rows], row_label="id", compare_to="last.json")
        analysis.save("last.json")
    change = analysis.to_dict()["change"]
    assert (change["status"], change["drift"]["since"]) == ("within_noise", 1)


def test_noise_is_not_drift_and_the_history_stays_short():
    analyses = nights([1] * 60, {"no_slope_change": True, "no_sign_flip": True})
    assert sum(not analysis.passed for analysis in analyses) <= 1
    assert [run["number"] for run in analyses[-1].to_dict()["history"]["runs"]] == [1, *range(31, 61)]


def test_the_history_of_several_groups_is_drawn():
    for seed in range(3):
        frame = line(seed=seed).assign(x=lambda rows: np.where(rows.x < 4, "a", np.where(rows.x < 8, "b", "c")))
        analysis = fit(frame, compare_to="last.json")
        analysis.save("last.json", "last.html")
    assert "The difference, “c” minus “a”, in each of the last 3 runs" in words(analysis)
