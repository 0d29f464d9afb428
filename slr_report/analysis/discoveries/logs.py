"""Logarithms that describe the data better. The report gives their result, and never switches models."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import ClassVar, Literal

import numpy as np

from slr_report.analysis.answer import best_fit
from slr_report.analysis.assumptions.diagnosis import Diagnosis, diagnose
from slr_report.analysis.assumptions.verdict import Check
from slr_report.analysis.discoveries.curve import is_gross
from slr_report.analysis.discoveries.discovery import Discovery, Kind
from slr_report.analysis.discoveries.scene import Scene
from slr_report.analysis.discoveries.structure import find_structure
from slr_report.analysis.inference import Test, summarise_fit
from slr_report.analysis.interpretation import Effect, effect_of, step_on_logs
from slr_report.analysis.model import Model, fit_model
from slr_report.analysis.subsample import subsample
from slr_report.analysis.timeline import Cycle
from slr_report.analysis.unequal_groups import less_means
from slr_report.data.sample import Sample

JUDGED = ("linearity", "equal_variance", "normality")
# A second logarithm must cut the typical error by this much to be worth its harder interpretation.
COST_OF_A_LOG = 1.03
FAR_BETTER_THOUGH_BENT, FAR_BETTER, BETTER = 0.7, 0.8, 0.9  # The typical error on logs, over that without.
LEAST_EVIDENCE = 4  # The gain in log likelihood.
LARGE_GAIN, CLEAR_GAIN, FAIR_GAIN, SOME_GAIN, SMALL_LOSS = 0.25, 0.15, 0.1, 0.01, 0.05  # In r².
LEAST_EXPLAINED, CLOSE_ALREADY = 0.1, 0.98  # The r² on logs, and without.
FEWEST_VALUES, STRAIGHTER = 8, 0.6
Degree = Literal["far", "somewhat"]
Roles = tuple[str, ...]


@dataclass(frozen=True, kw_only=True, eq=False)
class Logs(Discovery):
    kind: ClassVar[Kind] = "logs"
    logged: Roles  # In all, with any that the config has already logged.
    r_squared: float
    is_marked: bool  # As against only somewhat better.
    test: Test
    effect: Effect | None = field(repr=False)
    model: Model = field(repr=False)


@dataclass(frozen=True)
class Advice:
    roles: Roles = ()  # "response", "predictor" or both.
    mends: bool = False  # Every fault, without making another.
    better: Degree | None = None


def weigh_logs(sample: Sample, model: Model, diagnosis: Diagnosis, cycles: Sequence[Cycle] = ()) -> Advice:
    """The logs that fit much better or, failing that, that mend each fault. `model` has the cycles taken out."""
    faults = _with_verdict(diagnosis, "not_met") | (_with_verdict(diagnosis, "doubtful") & {"linearity"})
    if model.n < FEWEST_VALUES or not (faults or cycles or (model.cooks_distance > 1).any()):
        return Advice()
    found, explained = [], summarise_fit(model).r_squared
    is_close = explained > CLOSE_ALREADY and "equal_variance" not in faults and model.leverage.max() < 0.5
    for roles, after, error in _candidates(sample, model, cycles):
        judged = None if after.is_exact else diagnose(after, sample.predictor.levels, None)
        doubts = _with_verdict(judged, "doubtful") if judged else set()
        mends = bool(faults) and not (judged and _with_verdict(judged, "not_met")) and not doubts & faults
        gain = summarise_fit(after).r_squared - explained if judged else 1 - explained
        degree = _degree(error, gain, mends, diagnosis.linearity, judged.linearity if judged else None)
        if is_close or explained + gain < LEAST_EXPLAINED or error > np.exp(-LEAST_EVIDENCE / after.n):
            degree = None
        if mends or degree:
            rank = (not degree, 0 if degree else len(doubts), error * COST_OF_A_LOG ** len(roles))
            found.append((rank, Advice(roles, mends, degree)))
    return min(found, key=lambda pair: pair[0])[1] if found else Advice()


def _degree(error: float, gain: float, mends: bool, before: Check, after: Check | None) -> Degree | None:
    """Logs that leave or make a marked curve must gain more."""
    if after and is_gross(after) and (after.size or 0) > (before.size or 0) * STRAIGHTER * is_gross(before):
        return "far" if gain > LARGE_GAIN or (gain > SOME_GAIN and error <= FAR_BETTER_THOUGH_BENT) else None
    if gain >= CLEAR_GAIN or (error <= FAR_BETTER and gain > -SMALL_LOSS):
        return "far"
    return "somewhat" if error <= BETTER and (gain >= FAIR_GAIN or (mends and is_gross(before))) else None


def find_logs(scene: Scene, advice: Advice) -> Logs | None:
    """The result on logs, by the method that it would have as the answer."""
    sample = scene.sample
    if not advice.better:
        return None
    x, y = (
        replace(one, logged=one.logged or role in advice.roles)
        for role, one in (("predictor", sample.predictor), ("response", sample.response))
    )
    model = fit_model(x.to_model(sample.x), y.to_model(sample.y), len(x.levels))
    if model.is_exact:
        return None
    config = scene.config.against_zero()
    structure = find_structure(Scene(replace(sample, predictor=x, response=y), model, config))
    test = best_fit(model, config, structure)[1].test
    return Logs(
        logged=tuple(role for role, one in (("response", y), ("predictor", x)) if one.logged),
        r_squared=summarise_fit(model).r_squared,
        is_marked=advice.better == "far",
        test=test,
        effect=None if test.estimate is None else effect_of(test, step_on_logs(sample, x, scene.config), y),
        model=model,
    )


def _candidates(sample: Sample, model: Model, cycles: Sequence[Cycle]) -> Iterator[tuple[Roles, Model, float]]:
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
            for cycle in cycles:
                after = fit_model(new_x, after.fitted + less_means(after.residuals, cycle.codes[rows]), len(x.levels))
            # A residual in logs is worth the geometric mean in y's own units.
            unit = np.exp(new_y.mean()) if "response" in roles else 1
            # Taming one mistyped value is no reason for logs, so they must also do well without the worst row.
            others = np.arange(len(rows)) != np.abs(model.residuals[rows]).argmax()
            floor = 1e-9 * model.sigma
            errors = (
                after.residuals[kept].std() / max(model.residuals[rows][kept].std(), floor)
                for kept in (slice(None), others)
            )
            yield roles, after, float(unit * max(errors))


def _with_verdict(diagnosis: Diagnosis, verdict: str) -> set[str]:
    return {name for name in JUDGED if getattr(diagnosis, name).verdict == verdict}
