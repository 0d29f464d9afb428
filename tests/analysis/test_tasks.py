"""Weights, a line through zero, calibration, groups and forecasts, pinned to R by reference/tasks.R."""

import json

import jsonschema
import numpy as np
import pandas as pd
import pytest
import structured
from support import ROOT, example, fit, line, words

import slr_report
from slr_report import ConfigError, DataError

R = json.loads((ROOT / "tests/reference/tasks.json").read_text())
SCHEMA = json.loads((ROOT / "slr_report/results.schema.json").read_text())
DATA = {name: pd.DataFrame(columns) for name, columns in R["data"].items()}
STOPPING, STANDARDS = DATA["stopping"], DATA["standards"]
PRECISION = {"weights": "precision", "weight_type": "precision"}
FREQUENCY, SAMPLING = ({"weights": "count", "weight_type": kind} for kind in ("frequency", "sampling"))
ZERO = {"intercept": False}
FITS = {"precision": PRECISION, "frequency": FREQUENCY, "zero": ZERO, "precision_through_zero": PRECISION | ZERO}
RANGE = ("expected", "range_low", "range_high")


def results(data, **settings):
    found = fit(data, **settings).to_dict()
    jsonschema.validate(found, SCHEMA)
    return found


def picked(entries, *keys):
    return np.array([[entry[key] for key in keys] for entry in entries], dtype=float)


@pytest.mark.parametrize("name", FITS)
def test_a_special_fit(name):
    analysis = fit(STOPPING, predict=[20], **FITS[name])
    found, rows = analysis.to_dict(), analysis.tables["rows"]
    got = {key: [term[key] for term in found["coefficients"]] for key in ("estimate", "std_error", "robust_std_error")}
    got |= found["fit"] | {key: list(rows[key]) for key in ("std_residual", "cooks_distance")}
    got |= {key: found["tests"][key]["p_value"] for key in ("lack_of_fit", "shapiro_wilk")}
    got["prediction"] = picked(found["predictions"], "fit", "pred_low", "pred_high")[0]
    for key, want in R["fits"][name].items():
        assert got[key] == pytest.approx(want, rel=1e-4 if key == "shapiro_wilk" else 1e-9), key
    jsonschema.validate(found, SCHEMA)


def test_sampling_weights_give_the_designs_errors_at_any_scale():
    found, want = results(STOPPING.assign(count=STOPPING["count"] * 1234.5), **SAMPLING), R["sampling"]
    assert (
        pytest.approx(np.array([want["estimate"], want["std_error"]]))
        == picked(found["coefficients"], "estimate", "std_error").T
    )
    assert [found["answer"]["conf_low"], found["answer"]["conf_high"]] == pytest.approx(want["interval"])
    assert [found["data"]["response_mean"], found["data"]["response_sd"]] == pytest.approx([want["mean"], want["sd"]])
    assert found["fit"]["f_p_value"] == pytest.approx(found["answer"]["p_value"])


@pytest.mark.parametrize("grouped", [False, True])
def test_counts_read_as_the_rows_that_they_stand_for(grouped):
    frame = STOPPING.assign(x=pd.qcut(STOPPING.x, 3, list("abc"))) if grouped else STOPPING
    counted, whole = results(frame, **FREQUENCY), results(frame.loc[frame.index.repeat(frame["count"]), ["x", "y"]])
    assert counted["answer"] | {"allows_for": 0} == pytest.approx(whole["answer"] | {"allows_for": 0})
    assert counted["fit"] == pytest.approx(whole["fit"])
    for name in ("linearity", "normality", "equal_variance"):
        assert counted["assumptions"][name]["verdict"] == whole["assumptions"][name]["verdict"]


def test_counts_are_summarised_as_observations_however_many():
    found = fit(STOPPING, **FREQUENCY)
    summary = found.tables["summary"].loc["y"]
    assert list(summary["minimum":"maximum"]) == R["counted"]["quartiles"]
    assert [summary.sd, found.to_dict()["fit"]["spearman"]] == pytest.approx(
        [R["counted"][key] for key in ("sd", "spearman")]
    )
    assert "125,000,000,000" in words(fit(STOPPING.assign(count=STOPPING["count"] * 10**9), **FREQUENCY))


def test_a_line_forced_through_a_zero_that_the_data_miss_is_unreliable():
    assert results(line(intercept=30), **ZERO)["trust"]["line"] == {"level": "unreliable", "concerns": ["misses_zero"]}
    assert results(line(intercept=0), **ZERO)["trust"]["line"]["level"] == "sound"


@pytest.mark.parametrize("settings", [ZERO, PRECISION])
def test_a_special_fit_compares_only_with_itself(settings):
    fit(STOPPING, compare_to="last.json", **settings).save("last.json")
    assert results(STOPPING, compare_to="last.json", **settings)["change"]["status"] == "same_data"
    with pytest.raises(ConfigError, match="another model"):
        fit(STOPPING, compare_to="last.json")


def test_the_interval_for_r_and_spearmans_correlation():
    found = results(STOPPING[["x", "y"]])["fit"]
    assert [found[key] for key in ("r_conf_low", "r_conf_high", "spearman")] == pytest.approx(R["association"])
    assert results(structured.two_series())["fit"]["r_conf_low"] is None


@pytest.mark.parametrize(("name", "settings"), [("plain", {}), ("zero", ZERO), ("precision", PRECISION)])
def test_x_from_a_reading(name, settings):
    reading = {"y": 0.5, "replicates": 3} | ({"weight": 2} if name == "precision" else {})
    found = results(STANDARDS, inverse=[reading], **settings)["inverse"]
    assert picked(found, "x", "conf_low", "conf_high")[0] == pytest.approx(R["inverse"][name])


def test_a_standard_curve_and_the_rows_that_lack_x():
    unknowns = pd.DataFrame({"y": [0.49, 0.5, 0.51, 0.01], "well": ["A", "A", "A", "B"]})
    frame = pd.concat([STANDARDS, unknowns], ignore_index=True)
    assert "calibration = true" in results(frame)["advice"][0]
    found = results(frame, calibration=True, row_label="well")
    first, second = found["inverse"]
    assert picked([first], "x", "conf_low", "conf_high")[0] == pytest.approx(R["inverse"]["plain"])
    assert (first["rows"], first["below"], second["below"]) == ([7, 8, 9], None, "detection")
    assert found["calibration"]["limits"]["detection"] == pytest.approx(R["detection"])
    assert [one["recovery"] for one in found["calibration"]["standards"]] == pytest.approx(R["recovery"])


def test_a_weak_slope_puts_no_limits_on_x():
    found = results(line(slope=0.01), inverse=[5])
    assert found["inverse"][0]["conf_low"] is None
    assert "too weak" in found["narrative"]["summary"]


def test_slopes_by_group_in_a_report_and_in_an_index(cli):
    found = results(DATA["flowers"], group="kind")["by_group"]
    assert [one["conf_high"] for one in found["slopes"]] == pytest.approx(R["slopes"])
    DATA["flowers"].to_csv("a.csv", index=False)
    cli("batch", "a.csv", "-y", "y", "-x", "x", "--by", "kind", "--out-dir", "out", "--format", "json", "--jobs", 1)
    with open("out/index.json") as index:
        for test in (found["equal_slopes"], json.load(index)["equal_slopes"]):
            assert [test["statistic"], test["p_value"]] == pytest.approx(R["equal_slopes"])


def test_a_cause_is_not_referred_to_a_figure_of_other_groups():
    penguins = pd.read_csv(example("beaks", "csv")).assign(pen=lambda rows: rows.index % 2)
    pair = {"response": "bill_depth_mm", "predictor": "bill_length_mm"}
    assert "the cause is the groups in the data (Figure 1)," in words(fit(penguins, **pair))
    assert "the cause is the groups in the data, and" in words(fit(penguins, **pair, group="pen"))


def test_equal_slopes_are_not_called_different_because_their_spreads_are():
    def p_value(seed):
        frame = pd.concat(
            [line(n=80, noise=0.5, seed=seed).assign(g="a"), line(n=15, noise=5, seed=seed + 999).assign(g="b")]
        )
        return fit(frame, group="g").findings.by_group.equal_slopes.test.p_value

    assert np.mean([p_value(seed) < 0.05 for seed in range(100)]) <= 0.1  # The pooled test errs on about 40%.


def test_a_forecast_remembers_the_last_error():
    found = results(DATA["level"], forecast=3)
    expected, low, high = picked(found["predictions"], *RANGE).T
    assert expected == pytest.approx(R["drift"]["expected"], abs=2e-3)
    assert (high - low) / 2 / found["ranges"]["forecast"]["widening"] == pytest.approx(R["drift"]["margin"], rel=1e-3)
    assert all(case["forecast"] and case["extrapolation"] for case in found["predictions"])
    assert "should not be relied on" not in str(found["narrative"])
    assert "should not be relied on" in results(DATA["level"], predict=[2050])["narrative"]["predictions"][0]


def test_a_forecast_has_its_season():
    assert picked(results(DATA["heat"], forecast=2)["predictions"], *RANGE) == pytest.approx(np.array(R["season"]))


def test_forecasts_hold_what_follows():
    def holds(seed):
        y = 100 + 0.3 * np.arange(64) + np.tile([-6, -2, 0, 8], 16) + structured.series(64, 0.7, seed)
        frame = pd.DataFrame({"x": pd.date_range("2000", periods=64, freq="QS"), "y": y})
        ahead = fit(frame[:60], forecast=4).findings.predictions
        return [one.range_low <= value <= one.range_high for one, value in zip(ahead, y[60:], strict=True)]

    assert 0.9 <= np.mean([holds(seed) for seed in range(80)]) <= 0.99


@pytest.mark.parametrize(
    ("x", "typed", "following"),
    [
        (pd.date_range("2020-03-31", periods=24, freq="QE"), "2026 Q1", ["2026-03-31", "2026-06-30"]),
        (pd.date_range("2020-01-01", periods=24, freq="MS"), "Jan 2022", ["2022-01-01", "2022-02-01"]),
        (pd.bdate_range(end="2024-03-01", periods=24), "4 March 2024", ["2024-03-04", "2024-03-05"]),
        (pd.date_range("2024-01-01", periods=24, freq="h"), "2024-01-02", ["2024-01-02", "2024-01-02T01:00:00"]),
        (2004 + np.arange(24) / 4, "2010 Q1", [2010, 2010.25]),
        (np.arange(24) * 100, "2,400", [2400, 2500]),
    ],
)
def test_the_next_periods_and_a_typed_one_are_as_the_column_has_them(x, typed, following):
    found = results(line(n=24).assign(x=x), forecast=2, predict=[typed])
    assert [case["x"] for case in found["predictions"]] == [*following, following[0]]


def test_a_series_predicts_ahead_unasked():
    assert [case["x"] for case in results(DATA["level"])["predictions"]] == [1973, 1974, 1975]


def test_ranges_are_the_textbooks_where_it_holds():
    cases = results(line(intercept=50))["predictions"]
    assert picked(cases, *RANGE).tolist() == picked(cases, "fit", "pred_low", "pred_high").tolist()


def test_a_range_follows_the_skew():
    assert picked(results(DATA["skewed"], predict=[4])["predictions"], *RANGE)[0] == pytest.approx(R["skew"])


@pytest.mark.parametrize(
    "make",
    [
        lambda x, e: 5 * x + x * e,
        lambda x, e: 40 * np.sin(x / 2) + 3 * e,
        lambda x, e: np.exp(0.3 * x + 0.6 * e),
        lambda x, e: np.maximum(x - 5 + 2 * e, 0),
    ],
)
def test_ranges_hold_new_cases_all_along_x(make):
    def drawn(seed, n):
        rng = np.random.default_rng(seed)
        x = np.sort(rng.uniform(1, 11, n))
        return x, make(x, rng.normal(size=n))

    x, y = drawn(99, 3000)
    shares = []
    for seed in range(8):
        found = fit(dict(zip("xy", drawn(seed, 300), strict=True))).findings
        _, low, high = found.outlook.at(x)
        shares.append(((low <= y) & (y <= high)).reshape(3, -1).mean(axis=1))
        assert found.trust.predictions.level != "unreliable"
        assert low.min() >= 0 or found.y.minimum < 0
    assert np.mean(shares, axis=0).min() > 0.92
    assert np.mean(shares) < 0.98


def test_copies_of_a_row_do_not_vouch_for_it():
    frame = line(n=25, noise=4).assign(y=lambda rows: np.exp(rows.y / 5), count=40)
    found = results(frame, **FREQUENCY)
    assert found["ranges"]["coverage"]["rows"] == 25
    assert found["trust"]["predictions"]["level"] != "sound"


def test_a_curve_is_not_carried_beyond_the_data():
    frame = line(n=200).assign(y=lambda rows: rows.y + 60 - 2 * (rows.x - 6) ** 2)
    edge, far = results(frame, predict=[frame.x.max(), 40])["predictions"]
    assert far["expected"] == pytest.approx(edge["expected"])
    assert far["range_high"] == far["pred_high"]


def test_a_season_that_grows_with_the_series_is_followed_inside_the_data():
    truth = np.exp(4 + np.arange(100) / 30 + np.tile([0.5, 0, -0.6, 0.1], 25))
    frame = pd.DataFrame({"x": 1960 + np.arange(100) / 4, "y": truth * np.exp(structured.series(100, 0, 1) / 20)})
    assert list(fit(frame, predict_file=frame).tables["scored"].expected) == pytest.approx(truth, rel=0.08)


def test_a_bend_where_the_weight_is_fails_linearity():
    x = np.repeat(0.05 * 2.0 ** np.arange(8), 2)
    frame = pd.DataFrame({"x": x, "precision": x**-2})
    noise = 1 + structured.series(16, 0, 1) / 50
    bent, straight = (results(frame.assign(y=y * noise), **PRECISION) for y in (x / (1 + x / 3), x))
    assert bent["assumptions"]["linearity"]["reason"] == "bends_down"
    assert straight["assumptions"]["linearity"]["verdict"] == "met"


def test_one_wild_row_among_few_sets_no_limit():
    found = results(line(n=50).assign(y=lambda rows: rows.y + 20 * (rows.index == 7)))
    assert (found["ranges"]["follows"], found["trust"]["predictions"]["concerns"][0]) == ([], "wild_rows")


def test_a_range_keeps_within_declared_limits():
    (case,) = results(line(noise=5), variables={"y": {"max": 30}}, predict=[11])["predictions"]
    assert case["range_high"] == 30 < case["pred_high"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"weights": "count"}, "needs weight_type"),
        ({"weight_type": "precision"}, "needs a column"),
        (FREQUENCY | {"predict": [{"x": 5, "weight": 2}]}, "only with"),
        (FREQUENCY | {"subject": "kind"}, "cannot be combined"),
        (FREQUENCY | {"weights": "precision"}, "not a whole number"),
        (PRECISION | {"derive": {"precision": "1 / (x - 4)"}}, "undefined|infinite"),
        (PRECISION | {"derive": {"precision": "x - 9"}}, "negative"),
        (SAMPLING | {"inverse": [3]}, "sampling weights"),
        (ZERO | {"variables": {"y": {"transform": "log"}}}, "true zero"),
        (ZERO | {"predictor": "kind"}, "numeric predictor"),
        ({"inverse": [3], "predictor": "kind"}, "numeric predictor"),
        ({"group": "x"}, "in the model"),
        ({"forecast": 2, "order": "count"}, "time itself"),
        ({"forecast": 2, "derive": {"x": "x ^ 3"}}, "evenly spaced"),
    ],
)
def test_what_is_not_supported_is_refused(settings, message):
    with pytest.raises((ConfigError, DataError), match=message):
        fit(STOPPING.assign(kind=list("ab") * 25), **settings)


def test_a_worksheet_is_not_made_from_a_weighted_fit():
    with pytest.raises(ConfigError, match="ordinary least squares"):
        fit(STOPPING, **PRECISION).save("key.html", edition="key")


def test_a_screenings_p_values_are_holms():
    table = slr_report.screen(R["engines"], y="disp", method="textbook").table
    assert list(table.p_adjusted[["wt", "qsec", "drat"]]) == pytest.approx(R["holm"], rel=1e-8, abs=0)
