"""What a fit is to allow for, and the method that follows from that."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from slr_report.analysis.autoregression import FEWEST_DF
from slr_report.analysis.inference import Test, main_test, slope_test
from slr_report.analysis.model import Model
from slr_report.analysis.structured_fit import Estimate, fit_structured
from slr_report.analysis.timeline import Codes, Cycle
from slr_report.analysis.unequal_groups import test_across_units, welch_test
from slr_report.config.settings import Config
from slr_report.data.variable import Floats

Method = Literal["textbook", "robust", "welch", "seasonal", "serial", "clustered", "within", "blocked"]
FEW_ROWS = 50  # Below this, HC3 intervals on the usual degrees of freedom are too narrow.


@dataclass(frozen=True, repr=False)
class Allowance:
    """With nothing set, the fit is the textbook's."""

    rows: NDArray[np.intp] | None = None  # Those that have a time, earliest first.
    seasons: tuple[Cycle, ...] = ()
    trend: Floats | None = None  # Each row's time, where x and y both follow it.
    steps: NDArray[np.intp] | None = None  # Each row's time in whole periods, if each error follows the one before.
    clusters: tuple[Codes, ...] = ()  # One kind, or two that cross.
    are_units: bool = False  # The first kind, as against stretches of time.
    within: bool = False  # Each unit has a level of its own.
    robust: bool = False

    @property
    def serial(self) -> bool:
        return self.steps is not None

    @property
    def is_plain(self) -> bool:
        return not (self.seasons or self.serial or self.clusters)

    def method(self, model: Model) -> Method:
        """The name of the fit that it gives."""
        many_groups = model.design.levels > 2
        if self.is_plain:
            return "textbook" if not self.robust else "welch" if many_groups else "robust"
        if self.serial:
            return "serial"
        if self.are_units:
            return "within" if self.within else "clustered"
        return "blocked" if self.clusters else "seasonal"

    def keeping(self, kept: NDArray[np.bool_]) -> "Allowance":
        """For a model of some of the rows."""
        return replace(
            self,
            rows=None if self.rows is None else (np.cumsum(kept) - 1)[self.rows[kept[self.rows]]],
            seasons=tuple(cycle.take(kept) for cycle in self.seasons),
            trend=None if self.trend is None else self.trend[kept],
            steps=None if self.steps is None else self.steps[kept],
            clusters=tuple(codes[kept] for codes in self.clusters),
        )

    def estimate(self, model: Model, config: Config) -> Estimate | None:
        """None where the data cannot support it, as when one cluster holds all the variation in x."""
        many_groups, test = model.design.levels > 2, None
        if many_groups and self.are_units:
            test = test_across_units(model, self.clusters[0], config)
        elif not self.is_plain:
            return fit_structured(self, model, config)
        elif not self.robust:
            test = main_test(model, config)
        elif many_groups:
            test = welch_test(model, config)
        elif model.robust_covariance is not None:
            error = float(model.std_errors(model.robust_covariance)[1])
            df = min(model.df, max(FEWEST_DF, round(rows_that_count(model)))) if model.size < FEW_ROWS else model.df
            test = slope_test(float(model.coefficients[1]), error, df, config)
        return Estimate(test, float(model.coefficients[0]), model.sigma) if test else None

    def test(self, model: Model, config: Config) -> Test | None:
        """The test alone."""
        estimate = self.estimate(model, config)
        return estimate.test if estimate else None


def rows_that_count(model: Model) -> float:
    """Satterthwaite's degrees of freedom for a robust slope, which are few if a few far values of x decide it."""
    weights = model.row_weights
    centre = 0 if model.design.through_zero else np.average(model.x, weights=weights)
    squares = weights * ((model.x - centre) / model.design.scale) ** 2
    return float(squares.sum() ** 2 / (squares @ (squares / model.row_counts)))
