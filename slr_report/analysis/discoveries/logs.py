"""Logarithms that describe the data better. The report gives their result, and never switches models."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import ClassVar

import numpy as np

from slr_report.analysis.allowance import Allowance
from slr_report.analysis.answer import allowing_for_spread
from slr_report.analysis.assumptions.diagnosis import Diagnosis, diagnose
from slr_report.analysis.discoveries.curve import is_gross
from slr_report.analysis.discoveries.discovery import Discovery, Kind
from slr_report.analysis.discoveries.scene import Scene
from slr_report.analysis.inference import Test, summarise_fit
from slr_report.analysis.interpretation import Effect, effect_of, step_on_logs
from slr_report.analysis.model import Model, fit_model
from slr_report.analysis.subsample import subsample
from slr_report.data.sample import Sample
from slr_report.data.variable import Variable

JUDGED = ("linearity", "equal_variance", "normality")
# A second logarithm must cut the typical error by this much to be worth its harder interpretation.
COST_OF_A_LOG = 1.03
FAR_BETTER, LEAST_EVIDENCE = 0.8, 5  # The typical error on logs over that without; the gain in log likelihood.
LARGE_GAIN, SMALL_LOSS = 0.25, 0.05  # In r².
FEWEST_VALUES = 8
Roles = tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Logs(Discovery):
    kind: ClassVar[Kind] = "logs"
    logged: Roles  # In all, with any that the config has already logged.
    r_squared: float
    test: Test
    effect: Effect | None = field(repr=False)
    model: Model = field(repr=False)


@dataclass(frozen=True)
class Advice:
    roles: Roles = ()  # "response", "predictor" or both.
    mends: bool = False  # Every fault, without making another.
    far_better: bool = False


def weigh_logs(sample: Sample, model: Model, diagnosis: Diagnosis) -> Advice:
    """The logs that mend each fault or, failing that, that fit far better."""
    faults = _with_verdict(diagnosis, "not_met") | (_with_verdict(diagnosis, "doubtful") & {"linearity"})
    if not (faults or (model.cooks_distance > 1).any()):
        return Advice()
    found, explained = [], summarise_fit(model).r_squared
    for roles, after, error in _candidates(sample, model):
        judged = None if after.is_exact else diagnose(after, sample.predictor.levels, None)
        doubts = _with_verdict(judged, "doubtful") if judged else set()
        mends = bool(faults) and not (judged and _with_verdict(judged, "not_met")) and not doubts & faults
        bend, was = (judged.linearity if judged else None), diagnosis.linearity
        still_bent = bend and is_gross(bend) and (bend.size or 0) > (was.size or 0) * (0.6 if is_gross(was) else 0)
        gain = 1.0 if after.is_exact else summarise_fit(after).r_squared - explained
        fits_better = error <= FAR_BETTER and -after.n * np.log(max(error, 1e-9)) >= LEAST_EVIDENCE
        far_better = fits_better and gain > (LARGE_GAIN if still_bent else -SMALL_LOSS)
        if mends or far_better:
            found.append(
                (not far_better, len(doubts) * (not far_better), error * COST_OF_A_LOG ** len(roles), roles, mends)
            )
    if not found:
        return Advice()
    modest, *_, roles, mends = min(found)
    return Advice(roles, mends, not modest)


def find_logs(scene: Scene, advice: Advice, allowance: Allowance) -> Logs | None:
    """The result on logs, by the answer's own method."""
    sample = scene.sample
    if not advice.far_better:
        return None
    x, y = (replace(one, logged=one.logged or role in advice.roles) for role, one in _variables(sample).items())
    model = fit_model(x.to_model(sample.x), y.to_model(sample.y), len(x.levels))
    if model.is_exact:
        return None
    config = scene.config.against_zero()
    allowance = allowing_for_spread(allowance, model, diagnose(model, x.levels, None).equal_variance, config)
    if (test := allowance.test(model, config)) is None:
        return None
    return Logs(
        logged=tuple(role for role, one in (("response", y), ("predictor", x)) if one.logged),
        r_squared=summarise_fit(model).r_squared,
        test=test,
        effect=None if test.estimate is None else effect_of(test, step_on_logs(sample, x, scene.config), y),
        model=model,
    )


def _variables(sample: Sample) -> dict[str, Variable]:
    return {"predictor": sample.predictor, "response": sample.response}


def _candidates(sample: Sample, model: Model) -> Iterator[tuple[Roles, Model, float]]:
    """Each possible fit on logs, with its typical error over the line's (Box and Cox's likelihood)."""
    x, y, rows = sample.predictor, sample.response, subsample(model.n)
    if len(np.unique(sample.x[rows])) < max(2, len(x.levels)):
        return
    allowed = ["response"] * bool(
        not y.logged and sample.y.min() > 0 and len(np.unique(sample.y[rows])) >= FEWEST_VALUES
    )
    allowed += ["predictor"] * bool(not x.logged and x.kind == "number" and not x.is_year and sample.x.min() > 0)
    for roles in (*combinations(allowed, 1), *combinations(allowed, 2)):
        new_x = np.log(model.x[rows]) if "predictor" in roles else model.x[rows]
        new_y = np.log(sample.y[rows]) if "response" in roles else model.y[rows]
        if np.ptp(new_x) and np.ptp(new_y):
            after = fit_model(new_x, new_y, len(x.levels))
            # A residual in logs is worth the geometric mean in y's own units.
            error = after.residuals.std() * (np.exp(new_y.mean()) if "response" in roles else 1)
            yield roles, after, float(error / model.residuals[rows].std())


def _with_verdict(diagnosis: Diagnosis, verdict: str) -> set[str]:
    return {name for name in JUDGED if getattr(diagnosis, name).verdict == verdict}
