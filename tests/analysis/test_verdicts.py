import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import lfilter
from support import example, fit, line, verdicts

import slr_report

# Anscombe (1973), as R's datasets package has them.
X = [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5]
ANSCOMBE = [
    (X, [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68]),
    (X, [9.14, 8.14, 8.74, 8.77, 9.26, 8.1, 6.13, 3.1, 9.13, 7.26, 4.74]),
    (X, [7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15, 6.42, 5.73]),
    ([8] * 7 + [19] + [8] * 3, [6.58, 5.76, 7.71, 8.84, 8.47, 7.04, 5.25, 12.5, 5.56, 7.91, 6.89]),
]
FAULTS = {
    "curve": ("linearity", lambda u, e: e + 2 * u**2),
    "wave": ("linearity", lambda u, e: e + 2 * np.sin(8 * u)),
    "funnel": ("equal_variance", lambda u, e: e * (1.2 + u)),
    "bow tie": ("equal_variance", lambda u, e: e * (0.1 + abs(u))),
    "skew": ("normality", lambda u, e: e**2),
    "one wild row": ("normality", lambda u, e: e + 15 * (u == u.max())),
    "runs": ("independence", lambda u, e: lfilter([1], [1, -0.7], e)),
}


def simulated(errors, n=200, seed=2):
    rng = np.random.default_rng(seed)
    u = rng.uniform(-1, 1, n)
    return pd.DataFrame({"t": np.arange(n), "x": u, "y": 3 * u + errors(u, rng.normal(size=n))})


def failures(analysis):
    return {name for name, verdict in verdicts(analysis).items() if verdict == "not_met"}


@pytest.mark.parametrize("fault", FAULTS)
def test_one_fault_fails_one_assumption(fault):
    assumption, errors = FAULTS[fault]
    assert failures(fit(simulated(errors), order="t")) == {assumption}


def test_clean_data_seldom_raises_an_alarm():
    found = [fit(simulated(lambda u, e: e, 50, seed), order="t").findings.assumptions.values() for seed in range(200)]
    assert sum(any(check.verdict == "not_met" for check in checks) for checks in found) <= 12
    assert sum(any(check.verdict == "doubtful" for check in checks) for checks in found) <= 50


def test_a_significant_but_harmless_departure_is_met():
    results = fit(simulated(lambda u, e: e * (1 + 0.05 * u) + 0.2 * u**2, 60_000)).to_dict()
    assert results["tests"]["breusch_pagan"]["p_value"] < 1e-4
    assert results["tests"]["shapiro_wilk"] is None
    for name in ("linearity", "equal_variance"):
        assert (results["assumptions"][name]["verdict"], results["assumptions"][name]["reason"]) == ("met", "harmless")


def test_a_curve_in_time_is_not_also_serial_correlation():
    frame = simulated(FAULTS["curve"][1])
    assert failures(fit(frame, order="x")) == {"linearity"}


def test_anscombes_quartet_gets_four_different_summaries():
    first, second, third, fourth = (fit({"x": x, "y": y}).to_dict()["narrative"]["summary"] for x, y in ANSCOMBE)
    assert first.endswith("(95% confidence interval 0.233 to 0.767).")
    assert "rises to 9.2 at about 10.6 and then falls" in second
    assert "row 3: without it, the slope is 0.345" in third
    assert "rests entirely on row 8" in fourth


def test_a_ring_is_not_a_sound_line():
    angle = np.linspace(0, 2 * np.pi, 150, endpoint=False)
    assert fit({"x": np.cos(angle), "y": np.sin(angle)}).to_dict()["trust"]["line"]["level"] != "sound"


def test_file_order_is_no_evidence_about_independence():
    assert verdicts(fit(line().sort_values("y")))["independence"] == "unknown"


@pytest.mark.parametrize(
    ("study", "sample", "independence"),
    [
        ({}, "unknown", "unknown"),
        ({"sampling": "random"}, "met", "met"),
        ({"sampling": "convenience", "design": "experiment"}, "not_met", "met"),
    ],
)
def test_sampling_comes_from_the_study(study, sample, independence):
    found = verdicts(fit(line(), study=study))
    assert (found["random_sample"], found["independence"]) == (sample, independence)


def test_few_rows_cannot_tell():
    assert set(verdicts(fit(line(n=6))).values()) == {"unknown"}


def test_unequal_spread_puts_the_robust_interval_first():
    results = slr_report.analyze(example("engel", "toml")).to_dict()
    assert (
        "robust confidence interval 35.4 to 61.6 francs" in results["narrative"]["summary"]
    )  # 48.5 ± 1.970 × 6.64, from R.
    assert "spread" in results["ranges"]["follows"]
    textbook = slr_report.analyze(example("engel", "toml"), method="textbook").to_dict()
    assert textbook["trust"]["predictions"]["level"] == "unreliable"


def test_logs_are_suggested_but_never_applied():
    results = slr_report.analyze(example("trees", "toml")).to_dict()
    assert (results["suggested_logs"], results["model"]["logged"]) == (["response", "predictor"], [])
    assert (
        "Taking logs of timber volume and diameter would mend this" in results["narrative"]["assumptions"]["linearity"]
    )


def test_a_slope_that_rests_on_one_row_does_not_survive():
    frame = pd.concat([line(0, 20), pd.DataFrame({"x": [40], "y": [20]})])
    mended = fit(frame).to_dict()
    assert (mended["answer"]["standing"], mended["trust"]["line"]["concerns"][0]) == ("open", "influential")
    assert "row 21" in mended["narrative"]["summary"]
    results = fit(frame, method="textbook").to_dict()
    assert results["slope_test"]["rejected"]
    assert (results["robustness"]["outcome"], results["trust"]["test"]["level"]) == ("weakens", "unreliable")


def test_two_trending_series_are_warned_of():
    frame = line(n=50).assign(year=np.arange(1970, 2020))
    frame["x"] += frame.index
    frame["y"] += 2 * frame.index
    assert "spurious" in fit(frame).to_dict()["narrative"]["summary"]
    assert "spurious" not in fit(frame, predictor="year").to_dict()["narrative"]["summary"]


@given(
    st.sampled_from([*FAULTS, "none"]),
    st.integers(0, 1000),
    st.sampled_from([1e-15, 1e-3, -1, 7, 1e15]),
    st.sampled_from([0, -50, 1e6]),
    st.sampled_from([1e-9, 1, -3e8]),
    st.sampled_from([1, 3]),
)
def test_shifting_scaling_and_shuffling_change_nothing(fault, seed, x_scale, shift, y_scale, rows_per_period):
    frame = simulated(FAULTS[fault][1] if fault in FAULTS else lambda u, e: e, 90, seed)
    frame["t"] //= rows_per_period
    moved = frame.assign(x=(frame.x + shift) * x_scale, y=(frame.y + shift) * y_scale).sample(frac=1, random_state=seed)
    before, after = fit(frame, order="t").findings, fit(moved, order="t").findings
    assert after.test.statistic * np.sign(x_scale * y_scale) == pytest.approx(before.test.statistic, rel=1e-6)
    assert (after.test.p_value, after.fit.r_squared) == pytest.approx(
        (before.test.p_value, before.fit.r_squared), rel=1e-5
    )
    assert after.tests.durbin_watson.statistic == pytest.approx(before.tests.durbin_watson.statistic, rel=1e-6)
    assert [check.verdict for check in after.assumptions.values()] == [
        check.verdict for check in before.assumptions.values()
    ]
