"""What to expect of a new case, and the range that the report advises: the textbook's, where that holds."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from slr_report.analysis.allowance import Allowance
from slr_report.analysis.answer import Answer
from slr_report.analysis.assumptions.verdict import Check
from slr_report.analysis.discoveries.curve import Curve
from slr_report.analysis.discoveries.discovery import Discovery
from slr_report.analysis.discoveries.logs import Logs
from slr_report.analysis.discoveries.pile_up import PileUp
from slr_report.analysis.discoveries.structure import Structure
from slr_report.analysis.forecast import Forecaster, History, best_forecaster
from slr_report.analysis.inference import critical_t
from slr_report.analysis.intervals import intervals
from slr_report.analysis.model import Model, fit_model
from slr_report.analysis.ranges import Coverage, Ranges, Shape, coverage_of, fit_ranges, folds, settled
from slr_report.analysis.structured_fit import SeasonEffects, total_effect
from slr_report.analysis.subsample import subsample
from slr_report.analysis.timeline import Cycle, Scale, continued, cycle_at
from slr_report.config.settings import Config
from slr_report.data.calendar import is_named_as_time
from slr_report.data.sample import Sample
from slr_report.data.variable import Floats

Followed = Literal["season", "curve", "spread", "skew"]
FEWEST_ROWS, MOST_ROWS, FEWEST_PERIODS = 10, 5000, 7
FARTHEST_FORECAST = 1 / 3  # Of the data's span.
USUAL_STEPS, ROWS_IN_A_TAIL = 4, 3


@dataclass(frozen=True, repr=False)
class Outlook:
    sample: Sample
    model: Model
    config: Config
    structure: Structure
    answer: Answer
    checks: Mapping[str, Check]
    discovered: Mapping[str, Discovery]

    def at(self, x: Floats, weights: Floats | None = None) -> Floats:
        """Three rows in the response's own units: what to expect, and the range's two limits."""
        at, base = self.sample.predictor.to_model(x), self._base
        fit, _, margin = intervals(base, at, self.config.confidence, weights)
        found = fit + np.outer([0, -1, 1], margin)
        if self._ranges and self._shape:
            # A curve says nothing beyond the data, so it stays at its end, in a range that takes in the line's too.
            inside = at.clip(base.x.min(), base.x.max()) if self._shape.pieces else at
            adapted, shape = self._ranges(inside), self._shape
            if shape.design.levels or not (shape.pieces or shape.log_x or shape.log_y):
                # The ranges were learned from some of the rows, but the line and the groups' means from all.
                adapted = np.array([fit, np.minimum(adapted[1], fit), np.maximum(adapted[2], fit)])
            spanning = [adapted[0], np.fmin(adapted[1], found[1]), np.fmax(adapted[2], found[2])]
            found = np.where(np.isnan(adapted), found, np.where(inside == at, adapted, spanning))
        if self._cycles:
            # The line was fitted to values with the season taken out, which used up some degrees of freedom.
            terms = sum(np.isfinite(one.steps).sum() - 1 + len(one.wave) for one in self._effects)
            df, confidence = max(base.df - terms, 1), self.config.confidence
            wider = critical_t(confidence, df) / critical_t(confidence, base.df) * (base.df / df) ** 0.5
            season = total_effect(self._effects, self._cycles_at(x))
            found = found[0] + (found - found[0]) * wider * (1 + terms / base.n) ** 0.5 + np.nan_to_num(season)
            found = np.exp(found.clip(max=700)) if self._on_logs else found
        if (ahead := x > self._last).any() and self.forecaster:
            found[:, ahead] = self.forecaster.at(x[ahead], self._cycles_at(x[ahead]))
        return self._possible(self.sample.response.from_model(found))

    @cached_property
    def follows(self) -> tuple[Followed, ...]:
        """What the ranges within the data allow for. With none, they are the textbook's."""
        shape = self._shape or Shape(self.model.design)
        curved = shape.pieces or shape.log_x or shape.log_y or self._on_logs
        kinds: dict[Followed, object] = {
            "season": self._cycles,
            "curve": curved and not shape.design.levels,
            "spread": shape.spread or shape.log_y or self._on_logs,
            "skew": shape.skew,
        }
        return tuple(kind for kind, applies in kinds.items() if applies)

    def replaces_the_line(self, x: float) -> bool:
        """Whether the advice for a case is more than the textbook's, kept within possible values."""
        return bool(self.follows or (x > self._last and self.forecaster))

    @cached_property
    def coverage(self) -> tuple[Coverage, Coverage] | None:
        """Of the adapted ranges and of the textbook's, each fitted afresh without the rows that it is to cover."""
        if self._shape is None:
            return None
        rows, (x, own, weights), confidence = self._rows, self._points, self.config.confidence
        units = self.answer.allowance.clusters[0][rows] if self.answer.allowance.are_units else None
        plain, inside = Shape(self.model.design), np.zeros((2, len(rows)), dtype=bool)
        rivals = ((self._shape, own), (plain, self.model.y[rows]))
        for out in folds(x, units):
            for place, (shape, y) in enumerate(rivals if np.ptp(x[~out]) else ()):
                _, low, high = fit_ranges(shape, x[~out], y[~out], weights[~out], confidence)(x[out])
                slack = 1e-9 * np.ptp(y)
                inside[place, out] = (low - slack <= y[out]) & (y[out] <= high + slack)
        ours, textbook = (coverage_of(held, x, weights, confidence, bool(plain.design.levels)) for held in inside)
        return ours, textbook

    # Time.

    @cached_property
    def is_series(self) -> bool:
        """Whether x is time, with a row or so for each period."""
        timeline, x = self.structure.timeline, self.sample.predictor
        if self.config.forecast:
            return True
        is_time = x.is_time or is_named_as_time(x.name) or self.sample.dataset.roles.get("order") == x.name
        if not (is_time and self._is_along_x and self.config.method == "auto" and self.model.is_ordinary):
            return False
        return timeline is not None and timeline.sequence.is_one_series and self.model.n >= FEWEST_PERIODS

    def is_forecast(self, x: float) -> bool:
        """Whether a time lies ahead, but near enough for the pattern to be carried on."""
        reach = max(FARTHEST_FORECAST * (self._last - self._first), 1.1 * self._period) if self.is_series else 0
        return bool(self._last < x <= self._last + reach)

    @cached_property
    def forecaster(self) -> Forecaster | None:
        """None where the line, or a range about it, is all that a forecast can use."""
        timeline, bends = self.structure.timeline, self.checks["linearity"].verdict == "not_met"
        if not (self.is_series and self._is_along_x and self.config.method == "auto" and timeline):
            return None
        remembers = self.structure.serial is not None or bends
        if timeline.sequence.has_ties or self.model.n < FEWEST_ROWS or not (remembers or self._cycles):
            return None
        rows, model = timeline.sequence.rows, self.model
        history = History(model.x[rows], model.y[rows], tuple(one.take(rows) for one in self._cycles), self._period)
        in_doubt = bends or "logs" in self.discovered or self.checks["equal_variance"].in_question
        may_log = bool(in_doubt and model.y.min() > 0 and not self.sample.response.logged)
        drifts = bends or self.checks["linearity"].reason == "serial" or "logs" in self.discovered
        steps = self.config.forecast or USUAL_STEPS
        return best_forecaster(history, remembers, drifts, may_log, self.config.confidence, steps)

    @property
    def _is_along_x(self) -> bool:
        timeline, x = self.structure.timeline, self.sample.predictor
        return timeline is not None and timeline.column == x.name and not (timeline.parts or x.logged)

    @cached_property
    def _first(self) -> float:
        return float(self.sample.x.min())

    @cached_property
    def _last(self) -> float:
        return float(self.sample.x.max())

    @cached_property
    def _period(self) -> float:
        return float(np.median(np.diff(np.unique(self.sample.x))))

    @property
    def _effects(self) -> tuple[SeasonEffects, ...]:
        return self._on_logs[1] if self._on_logs else self.answer.estimate.season_effects

    @cached_property
    def _on_logs(self) -> tuple[Model, tuple[SeasonEffects, ...]] | None:
        """The logs with the season taken out, and its effects, where the season is better taken as a proportion."""
        model, rows = self.model, self.answer.allowance.rows
        in_doubt = "logs" in self.discovered or self.checks["equal_variance"].verdict == "not_met"
        if not (self._cycles and in_doubt and model.y.min() > 0) or self.sample.response.logged or rows is None:
            return None
        logs = np.log(model.y)
        estimate = Allowance(rows, self._cycles).estimate(fit_model(model.x, logs), self.config)
        if estimate is None or estimate.sigma * np.exp(logs.mean()) >= self.answer.estimate.sigma:
            return None
        season = total_effect(estimate.season_effects, self._cycles)
        return fit_model(model.x, logs - np.nan_to_num(season)), estimate.season_effects

    @cached_property
    def _cycles(self) -> tuple[Cycle, ...]:
        """The seasons, if the answer allows for them and a value of x is enough to tell them."""
        answer = self.answer
        cycles = answer.allowance.seasons if answer.estimate.season_effects and self._is_along_x else ()
        x = self.sample.x
        known = (one.column is None or np.array_equal(continued(one, x, x).codes, one.codes) for one in cycles)
        return cycles if all(known) else ()

    def _cycles_at(self, x: Floats) -> tuple[Cycle, ...]:
        origin = self.sample.predictor.origin
        days = (np.datetime64(origin) - np.datetime64(0, "s")) / np.timedelta64(1, "D") if origin else 0
        scale: Scale = "date" if origin else "year"
        return tuple(
            continued(one, self.sample.x, x)
            if one.column
            else cycle_at(x + days, scale, one.name, one.phase is not None)
            for one in self._cycles
        )

    # The shape of the scatter.

    @property
    def _base(self) -> Model:
        return self._on_logs[0] if self._on_logs else self.structure.model if self._cycles else self.model

    @cached_property
    def _rows(self) -> np.ndarray:
        return subsample(self.model.n, MOST_ROWS)

    @cached_property
    def _points(self) -> tuple[Floats, Floats, Floats]:
        """A counted row is one point too, or its copies would vouch for each other when it is left out."""
        base, weights = self._base, self.model.row_weights[self._rows]
        return base.x[self._rows], base.y[self._rows], weights / weights.mean()

    @cached_property
    def _shape(self) -> Shape | None:
        """None where the textbook's interval stands, or nothing better can be learned."""
        checks, design, (x, y, _) = self.checks, self.model.design, self._points
        line, spread, errors = (checks[name] for name in ("linearity", "equal_variance", "normality"))
        curve, logs = self.discovered.get("curve"), self.discovered.get("logs")
        # One or two wild rows among few would be the limit themselves, and say nothing of how often such rows come.
        is_lone = errors.reason == "wild_rows" and len(x) * (1 - self.config.confidence) / 2 < ROWS_IN_A_TAIL
        fails = any(check.verdict == "not_met" for check in (line, spread, errors)[: 3 - is_lone])
        if not (fails or logs or "pile_up" in self.discovered) or errors.reason == "binary":
            return None
        if self.config.method != "auto" or self.model.weight_type == "precision" or len(x) < FEWEST_ROWS:
            return None
        if self.model.full_leverage.any() or not np.ptp(x) or (design.levels and len(np.unique(x)) < design.levels):
            return None
        pieces = (
            curve.pieces if isinstance(curve, Curve) and not self._on_logs else None if line.in_question or logs else 0
        )
        shape = Shape(design, 0 if design.levels or design.through_zero else pieces, spread.in_question)
        shape = replace(
            shape, skew=not is_lone and (errors.in_question or "pile_up" in self.discovered or not shape.spread)
        )
        if isinstance(logs, Logs) and y.min() > 0 and not self._on_logs:
            log_x = "predictor" in logs.logged and not self.sample.predictor.logged
            log_y = "response" in logs.logged and not self.sample.response.logged
            shape = replace(shape, log_x=log_x, log_y=log_y, pieces=0 if design.levels else None, skew=True)
        return settled(shape, *self._points)

    @cached_property
    def _ranges(self) -> Ranges | None:
        return fit_ranges(self._shape, *self._points, self.config.confidence) if self._shape else None

    def _possible(self, values: Floats) -> Floats:
        """Within the declared limits, or else a floor or a ceiling that the data show."""
        response, y, pile = self.sample.response, self.sample.y, self.discovered.get("pile_up")
        sides = {pile.side} if isinstance(pile, PileUp) else set()
        if self.checks["normality"].reason == "binary" or getattr(pile, "other_end", None):
            sides = {"floor", "ceiling"}
        floor = y.min() if "floor" in sides else 0 if y.min() >= 0 else -np.inf
        ceiling = y.max() if "ceiling" in sides else np.inf
        declared = (floor if response.minimum is None else response.minimum), response.maximum
        return values.clip(declared[0], ceiling if declared[1] is None else declared[1])
