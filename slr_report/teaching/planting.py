"""Practice data: the real values of x, and a response that is simulated on the real one's scale, with one fault."""

from dataclasses import dataclass

import numpy as np
from scipy import special, stats

from slr_report.analysis.findings import Findings
from slr_report.analysis.model import fit_model
from slr_report.config.settings import Fault
from slr_report.data.sample import Sample
from slr_report.data.variable import Floats, Variable
from slr_report.document import numbers
from slr_report.errors import ConfigError
from slr_report.teaching.readings import read_assumptions

FEWEST_ROWS, USUAL_ROWS = 25, 50  # With fewer, a fault cannot be relied on to show.
BREAKS: dict[Fault, str] = {"curve": "linearity", "funnel": "equal_variance", "skew": "normality"}
# What else a fault brings with it, so that it need not be met.
BRINGS: dict[Fault, tuple[str, ...]] = {
    "curve": ("normality",), "funnel": ("normality",), "outlier": ("normality",),
    "influential": ("linearity", "normality", "equal_variance"),
}  # fmt: skip
PLAIN_OUTLIER, IDLE_RESIDUAL = 3.5, 3


@dataclass(frozen=True)
class Simulator:
    x: Variable
    y: Variable
    coefficients: Floats  # On the model's scale, as is `sigma`.
    sigma: float
    limits: tuple[float, float]  # Of the response.
    x_limits: tuple[float, float]
    decimals: tuple[int, int]  # Of x and y.

    @classmethod
    def of(cls, sample: Sample, faults: list[Fault]) -> "Simulator":
        """From the line through the real data, and their scatter without its wild rows."""
        x, y = sample.predictor, sample.response
        unsuited = {"curve": bool(x.levels), "influential": x.kind != "number"}
        if fault := next((fault for fault in faults if unsuited.get(fault)), None):
            raise ConfigError(f'teaching.plant: "{fault}" needs a predictor that is a plain number. Choose another.')
        model = fit_model(x.to_model(sample.x), y.to_model(sample.y), len(x.levels))
        sigma = float(stats.median_abs_deviation(model.residuals, scale="normal")) or model.sigma
        in_units = sigma * (float(np.median(sample.y)) if y.logged else 1)
        decimals = (
            _decimals(sample.x),
            max(min(_decimals(sample.y), numbers.decimals_for(in_units, 3)), _fine(in_units)),
        )
        return cls(x, y, model.coefficients, sigma, y.likely_limits(sample.y), x.likely_limits(sample.x), decimals)

    def draw(self, real_x: Floats, fault: Fault, generator: np.random.Generator) -> tuple[Floats, Floats]:
        """x and y, in their own units."""
        own_x, n = real_x.copy(), len(real_x)
        # Evenly spaced normal scores have no skew or tail but the one that is planted.
        errors = generator.permutation(special.ndtri((np.arange(n) + 0.5) / n))
        place, side = stats.rankdata(own_x) / n, generator.choice([-1, 1])
        if fault == "influential":
            row = generator.integers(n)
            own_x[row], errors[row] = self._far_out(own_x), 5.5 * side
        x = self.x.to_model(own_x)
        line = self.coefficients[0] + (
            np.r_[0, self.coefficients[1:]][x.astype(int)] if self.x.levels else self.coefficients[1] * x
        )
        if fault == "curve":
            bend = fit_model(x, (x - x.mean()) ** 2).residuals
            errors = 0.65 * errors + side * bend / (bend.std() or 1)
        elif fault == "funnel":
            errors *= 0.25 + 1.6 * (place if line[np.argmax(place)] >= line[np.argmin(place)] else 1 - place) ** 1.5
        elif fault == "skew":
            errors = stats.zscore(np.exp(0.7 * errors))
        elif fault == "outlier":
            errors[generator.choice(np.argsort(np.abs(place - 0.5))[: n // 4])] = 5.5 * side
        return own_x, self._possible(line + self.sigma * errors)

    def _far_out(self, x: Floats) -> float:
        """Beyond whichever end of the data has more room."""
        low, high = self.x.to_model(np.array([x.min(), x.max()]))
        beyond = np.clip(self.x.from_model(np.array([1.6 * high - 0.6 * low, 1.6 * low - 0.6 * high])), *self.x_limits)
        return round(float(beyond[np.argmax(np.abs(self.x.to_model(beyond) - [high, low]))]), self.decimals[0])

    def _possible(self, y: Floats) -> Floats:
        """Drawn in toward its mean as far as the limits need, which keeps its pattern."""
        with np.errstate(divide="ignore"):
            (low, high), mean = self.y.to_model(np.array(self.limits)), y.mean()
        room = min(1, 0.95 * (mean - low) / (mean - y.min()), 0.95 * (high - mean) / (y.max() - mean))
        return self.y.from_model(mean + room * (y - mean)).round(self.decimals[1])


def shows_plainly(found: Findings, fault: Fault) -> bool:
    """Whether the key gives the intended verdicts beyond argument: that fault, and no other."""
    readings, worst = read_assumptions(found), abs(found.outliers.worst[0].std_residual or 0)
    cooks = (found.influential.worst[0].cooks_distance or 0) / found.config.cooks_cutoff
    for name in BREAKS.values():
        reading = readings[name]
        if name == BREAKS.get(fault):
            is_as_meant = reading.check.verdict == "not_met" and (reading.p_value is None or reading.rejects)
        else:
            is_as_meant = name in BRINGS.get(fault, ()) or (reading.verdict == "met" and not reading.tempts)
        if not is_as_meant:
            return False
    if fault == "influential":
        return found.influential.count == 1 and cooks > 2
    is_wild = worst > max(PLAIN_OUTLIER, found.config.outlier_cutoff)
    return cooks < 0.8 and (is_wild if fault == "outlier" else fault in ("funnel", "skew") or worst < IDLE_RESIDUAL)


def _decimals(values: Floats) -> int:
    return max(0, *(numbers.decimals_needed(value, 6) for value in values[:200].tolist()))


def _fine(sigma: float) -> int:
    """Places enough that rounding leaves no steps in a Q-Q plot."""
    return numbers.decimals_for(sigma / 2, 1)
