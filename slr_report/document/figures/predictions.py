"""The figure of the predictions: the textbook's bands, the advised range, or a series and its forecast."""

import numpy as np

from slr_report.analysis.intervals import intervals
from slr_report.document import numbers
from slr_report.document.figures.chart import WIDE, Axis, Chart, Density, Floats, Label, Marks
from slr_report.document.figures.layers import axis_of, band, cloud, limits, segments
from slr_report.document.figures.scatter import Scatter

MOST_CASES_DRAWN, MOST_BARS = 12, 16
MOST_TIMES_DRAWN, LEAST_HISTORY, HISTORY_FOR_A_STEP = 400, 60, 5


class Predictions:
    def __init__(self, scatter: Scatter) -> None:
        self.scatter, self.found, self.sample = scatter, scatter.found, scatter.sample
        self.level = numbers.level(self.found.config.confidence)

    def chart(self) -> Chart:
        """Whichever suits the cases."""
        return self._forecast() if self.found.forecasts else self._bands()

    def _bands(self) -> Chart:
        found, scatter, response = self.found, self.scatter, self.sample.response
        cases = found.predictions[:MOST_CASES_DRAWN]
        at, fits = np.array([[one.case.x, one.expected if found.advises_ranges else one.fit] for one in cases]).T
        low, high = min(found.x.minimum, at.min()), max(found.x.maximum, at.max())
        own_x = self._grid(low, high)
        fit, mean_margin, margin = intervals(
            found.model, self.sample.predictor.to_model(own_x), found.config.confidence
        )
        edges = np.array([fit - margin, fit + margin, fit - mean_margin, fit + mean_margin])
        x, edges = scatter.across(own_x), scatter.up(response.from_model(edges))
        if found.advises_ranges:
            expected, *ends = scatter.up(found.outlook.at(own_x))
            under = [self._band("prediction_band", x, np.array(ends), "Range"), self._textbook(x, edges)]
            over, edges = self._line("fit", x, expected, "Expected"), np.array([*ends, *edges[:2]])
        else:
            centre = "median" if response.logged else "mean"
            under = [
                self._band("prediction_band", x, edges[:2], "Prediction interval"),
                self._band("mean_band", x, edges[2:], f"Interval for the {centre}"),
            ]
            over = scatter.fit_in_own_units(low, high)
        y, at, fits = scatter.up(self.sample.y), scatter.across(at), scatter.up(fits)
        axes = self._axes(x, y, edges)
        layers = (*under, cloud(scatter.across(scatter.own_x), y, *axes, weights=found.model.weights), over)
        if scatter.levels:
            return Chart(WIDE, *axes, layers)
        # Each name stands clear of the band along its whole width, and a thin line leads down to its prediction.
        named = [place for place, case in enumerate(cases[:4]) if case.case.name]
        tops = np.max([np.interp(at + side * np.ptp(x) / 5, x, edges[1]) for side in (-1, 0, 1)], axis=0)
        tops = np.fmin(tops + np.ptp(axes[1].limits) / 20, np.max(edges))
        names = tuple(Label(at[place], tops[place], cases[place].case.name or "") for place in named)
        leaders = (segments("box", at[named], fits[named], at[named], tops[named]),) if named else ()
        return Chart(WIDE, *axes, (*layers, *leaders, Marks("cases", at, fits, "Predictions")), names)

    def _forecast(self) -> Chart:
        """The latest stretch of the series, so that the forecast is large enough to read."""
        scatter, ahead = self.scatter, sorted(self.found.forecasts, key=lambda one: one.case.x)
        times = np.unique(self.sample.x)
        reach = int(np.sum(times >= times[-1] - HISTORY_FOR_A_STEP * (ahead[-1].case.x - times[-1])))
        times = times[-max(LEAST_HISTORY, reach) :]
        rows = np.flatnonzero(self.sample.x >= times[0])
        rows = rows[np.argsort(self.sample.x[rows])]
        x, y = scatter.across(self.sample.x[rows]), scatter.up(self.sample.y[rows])
        at = scatter.across(np.array([one.case.x for one in ahead]))
        expected, low, high = scatter.up(np.array([[one.expected, one.range_low, one.range_high] for one in ahead]).T)
        axes, name = self._axes(np.r_[x, at], y, np.r_[low, high]), f"Range ({self.level})"
        layers: list[Marks | Density] = [
            Marks("series", x, y, "Observed") if len(rows) == len(times) else cloud(x, y, *axes)
        ]
        if len(ahead) > MOST_BARS:
            layers += [band("mean_band", at, low, high, name), Marks("fit", at, expected, "Forecast")]
        else:
            steps = self.found.config.forecast or (0 if self.sample.cases else len(ahead))  # Those that follow on.
            layers += [Marks("trace", np.r_[x[-1], at[:steps]], np.r_[y[-1], expected[:steps]])]
            layers += [segments("range", at, low, at, high, name), Marks("estimates", at, expected, "Forecast")]
        return Chart(WIDE, *axes, tuple(layers))

    def _axes(self, x: Floats, y: Floats, edges: Floats) -> tuple[Axis, Axis]:
        digits = self.scatter.digits
        return (
            axis_of(digits.x, limits(x, margin=0.03), self.scatter.log_x),
            axis_of(digits.y, limits(y, edges), self.scatter.log_y),
        )

    def _grid(self, low: float, high: float) -> Floats:
        if self.scatter.levels:
            return np.arange(self.scatter.levels, dtype=float)
        if not self.found.advises_ranges:
            return self.scatter.grid(low, high)
        if "season" in self.found.outlook.follows:
            times = np.unique(self.sample.x)
            return times[:: -(-len(times) // MOST_TIMES_DRAWN)]
        return np.union1d(self.scatter.grid(low, high), np.quantile(self.sample.x, np.linspace(0, 1, 41)))

    def _line(self, style: str, x: Floats, y: Floats, name: str | None = None) -> Marks:
        return segments(style, x - 0.36, y, x + 0.36, y, name) if self.scatter.levels else Marks(style, x, y, name)

    def _textbook(self, x: Floats, edges: Floats) -> Marks:
        low, high = (self._line("textbook", x, edge) for edge in edges[:2])
        return Marks("textbook", np.r_[low.x, np.nan, high.x], np.r_[low.y, np.nan, high.y], "Textbook’s interval")

    def _band(self, style: str, x: Floats, edges: Floats, name: str) -> Marks:
        if not self.scatter.levels:
            return band(style, x, edges[0], edges[1], f"{name} ({self.level})")
        corners = np.add.outer(x, [-0.33, 0.33, 0.33, -0.33, np.nan]).ravel()
        return Marks(style, corners, edges.T[:, [0, 0, 1, 1, 1]].ravel(), f"{name} ({self.level})")
