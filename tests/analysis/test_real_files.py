"""Faults that real data sets showed, each as a small simulation with the same structure."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
import structured as made
from support import fit, verdicts, words


def test_a_panel_is_told_when_each_unit_has_another_slope_than_the_pool():
    rng, state = np.random.default_rng(1), np.repeat(np.arange(30), 10)
    level = rng.normal(size=30)[state]
    x = 2 * level + rng.normal(size=300)
    frame = pd.DataFrame({"x": x, "y": 2 * x - 3 * level + rng.normal(size=30)[state] + rng.normal(size=300)})
    analysis = fit(frame.assign(state=[f"S{number}" for number in state]))
    within = smf.ols("y ~ x + C(state)", frame.assign(state=state)).fit().params["x"]
    assert analysis.findings.discovered["repeats"].own.estimate == pytest.approx(within)
    assert f"only with itself, the slope is {within:.2f}" in words(analysis)
    assert analysis.findings.trust.line.level == "caution"


def test_a_panel_whose_slopes_agree_gains_no_sentence():
    assert sum("only with itself" in words(fit(made.subjects(seed=seed))) for seed in range(8)) <= 1


def test_one_far_unit_does_not_pass_for_normal_errors():
    rng, state = np.random.default_rng(2), np.repeat(np.arange(50), 20)
    level = np.r_[9, rng.gamma(3, 0.5, 49)][state]
    frame = pd.DataFrame(
        {"x": np.array(["no", "yes"])[state % 2], "y": level + 0.3 * rng.normal(size=1000), "id": state}
    )
    assert verdicts(fit(frame))["normality"] in ("doubtful", "not_met")


def test_a_reversal_is_found_though_the_groups_swamp_the_correlation():
    rng, kind = np.random.default_rng(3), np.repeat([0, 1], 800)
    x = rng.normal(0.2 * kind, 1)
    y = np.where(kind, 0.01, 1) * np.r_[2, (85 + 4 * x + rng.normal(0, 9, 1600))[1:]]
    found = fit({"x": x, "y": y, "kind": np.array(["a", "b"])[kind]}).findings
    assert found.fit.r_squared < 0.01
    assert (found.discoveries[0].kind, found.discoveries[0].column) == ("lurking", "kind")


def test_a_season_named_in_a_column_is_forecast_along_a_counter():
    t = np.arange(1, 121)
    month, season = (t + 3) % 12 + 1, 100 * np.cos(np.arange(13) * np.pi / 6)
    frame = pd.DataFrame(
        {"t": t, "month": month, "y": 500 - t + season[month] + np.random.default_rng(4).normal(0, 5, 120)}
    )
    ahead = fit(frame, predictor="t", forecast=12).to_dict()["predictions"]
    truth = [500 - step + season[(step + 3) % 12 + 1] for step in range(121, 133)]
    assert [one["expected"] for one in ahead] == pytest.approx(truth, abs=6)


def test_large_groups_expect_their_own_means_within_both_piles():
    rng, group = np.random.default_rng(5), np.repeat(["a", "b"], 20_000)
    frame = pd.DataFrame({"x": group, "y": rng.normal(np.where(group == "a", 15, 5), 40).round().clip(0, 52)})
    analysis = fit(frame)
    advised = [(one["expected"], one["range_low"], one["range_high"]) for one in analysis.to_dict()["predictions"]]
    assert advised == [pytest.approx((mean, 0, 52)) for mean in frame.groupby("x").y.mean()]
    assert "negative binomial" not in words(analysis)


def test_a_seasons_swing_is_that_of_the_answers_own_model():
    frame = made.quarterly(80, memory=0.7)
    found = fit(frame).findings
    (effects,) = found.answer.estimate.season_effects
    assert found.answer.method == "serial"
    assert found.discovered["season"].swings[0].size == pytest.approx(np.ptp(effects.steps))
    assert np.ptp(effects.steps) == pytest.approx(70, abs=3)
