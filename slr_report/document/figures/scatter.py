"""Charts of the response against the predictor."""

import numpy as np

from slr_report.analysis.curves import smooth
from slr_report.analysis.findings import Findings
from slr_report.analysis.model import Model
from slr_report.analysis.subsample import subsample
from slr_report.document.digits import Digits
from slr_report.document.figures.chart import LEADING, STRIP, WIDE, Axis, Chart, Floats, Marks
from slr_report.document.figures.layers import axis_of, cloud, flagged, jitter, labelled, limits, segments
from slr_report.document.limits import MOST

WIDE_RANGE = 30


class Scatter:
    def __init__(self, found: Findings, digits: Digits) -> None:
        self.found, self.digits, self.model, self.sample = found, digits, found.model, found.sample
        self.levels = len(found.sample.predictor.levels)
        self.x = jitter(self.model.x) if self.levels else self.model.x
        self.own_x = self.x if self.levels else self.sample.x
        x_axis = axis_of(digits.x, limits(self.x), digits.x.logged)
        self.axes = x_axis, axis_of(digits.y, limits(self.model.y, self.line("fit", self.model).y), digits.y.logged)
        self.rows = cloud(self.x, self.model.y, *self.axes, weights=self.model.weights)
        # With one log, the summary and the predictions keep to plain axes, unless that would pile up the rows.
        both = digits.x.logged and digits.y.logged
        self.log_x = both or (digits.x.logged and found.x.maximum > WIDE_RANGE * found.x.minimum)
        self.log_y = both or (digits.y.logged and found.y.maximum > WIDE_RANGE * found.y.minimum)
        self.fit_name = "Group mean" if self.levels else "Least-squares line"

    def finding(self) -> Chart:
        """With the rows that a reader of the summary should know of."""
        found = self.found
        x, y = self.across(self.own_x), self.up(self.sample.y)
        line = self.fit_in_own_units(found.x.minimum, found.x.maximum)
        axes = axis_of(self.digits.x, limits(x), self.log_x), axis_of(self.digits.y, limits(y, line.y), self.log_y)
        is_logged = self.digits.x.logged or self.digits.y.logged
        rows = cloud(x, y, *axes, weights=self.model.weights) if is_logged else self.rows
        return Chart(
            LEADING, *axes, (rows, line, *flagged(found.standing_apart, x, y)), labelled(found.standing_apart, x, y)
        )

    def relationship(self) -> Chart:
        """The rows with the fit, and a smoother or each group's quartiles."""
        wavy = self.found.assumptions["linearity"].reason == "wave"
        curve = None if self.levels else smooth(self.model.each(self.model.x), self.model.each(self.model.y), wavy)
        layers = (
            self.rows,
            self.line("fit", self.model, self.fit_name),
            *([Marks("smooth", *curve, "LOESS")] if curve else []),
        )
        if "least_absolute" in self.found.config.teaching.show and (line := self.found.least_absolute_line):
            ends = self.line("fit", self.model).x
            layers = (*layers, Marks("least_absolute", ends, line[0] + line[1] * ends, "Least absolute deviations"))
        if self.levels:
            centres, groups, to_model = np.arange(self.levels), self.found.groups, self.sample.response.to_model
            quartiles = to_model(np.array([[group.lower_quartile, group.upper_quartile] for group in groups]))
            boxes = Marks(
                "box",
                (centres[:, None] + [-0.3, 0.3, 0.3, -0.3, -0.3, np.nan]).ravel(),
                quartiles[:, [0, 0, 1, 1, 0, 0]].ravel(),
                "Middle half of the values",
            )
            layers = (*layers, boxes)
        return Chart(WIDE, *self.axes, layers)

    def sums(self) -> Chart:
        """The same rows three times, with the distances that each sum of squares adds up."""
        rows, (low, high) = subsample(self.model.n, MOST.rows_in_sums), self.axes[0].limits
        y, fitted, mean = self.model.y[rows], self.model.y[rows] - self.model.residuals[rows], self.model.y_mean
        line, layers = self.line("fit", self.model), list[Marks]()

        def across(x: Floats, panel: int) -> Floats:
            return panel + 0.9 * ((x - low) / (high - low) - 0.5)

        for panel, (start, end) in enumerate(
            ((np.full(len(y), mean), y), (np.full(len(y), mean), fitted), (fitted, y))
        ):
            x = across(self.x[rows], panel)
            layers.append(segments("distance", x, start, x, end))
            layers += [Marks("small_rows", x, y)] if panel != 1 else []
            layers += [segments("mean", panel - 0.45, mean, panel + 0.45, mean)] if panel != 2 else []
            layers += [Marks("fit", across(line.x, panel), line.y)] if panel else []
        names = ("Total (SST)", "Explained (SSR)", "Unexplained (SSE)")
        y_axis = axis_of(self.digits.y, limits(y, fitted, line.y, mean), self.digits.y.logged)
        return Chart(STRIP, Axis("", (-0.5, 2.5), "names", names), y_axis, tuple(layers))

    def refit(self) -> Chart:
        """The fit with and without the flagged rows."""
        refit = self.found.refit
        assert refit
        rows = refit.rows.rows
        name = {"group": "rows apart", "influential": "influential rows", "outliers": "outliers"}[refit.omitted]
        layers = (
            self.rows,
            self.line("fit", self.model, "All rows"),
            self.line("refit", refit.model, f"Without the {name}"),
            *flagged(rows, self.x, self.model.y, name.capitalize()),
        )
        return Chart(WIDE, *self.axes, layers, labelled(rows, self.x, self.model.y))

    def across(self, x: Floats) -> Floats:
        """Values of x as the axis holds them."""
        return np.log(x) if self.log_x else x

    def up(self, y: Floats) -> Floats:
        """Values of y as the axis holds them."""
        return np.log(y.clip(1e-100, 1e100)) if self.log_y else y

    def grid(self, low: float, high: float) -> Floats:
        """Values of x at which to draw a curve."""
        return np.geomspace(low, high, 40) if self.sample.predictor.logged else np.linspace(low, high, 40)

    def line(self, style: str, model: Model, legend: str | None = None) -> Marks:
        """A fit across the data, on the model's scale."""
        if self.levels:
            codes = np.arange(self.levels, dtype=float)
            return segments(style, codes - 0.36, model.predict(codes), codes + 0.36, model.predict(codes), legend)
        ends = self.sample.predictor.to_model(np.array([self.found.x.minimum, self.found.x.maximum]))
        return Marks(style, ends, model.predict(ends), legend)

    def fit_in_own_units(self, low: float, high: float) -> Marks:
        """The fit, with any logs undone."""
        line = self.line("fit", self.model)
        x = line.x if self.levels else self.grid(low, high)
        y = line.y if self.levels else self.model.predict(self.sample.predictor.to_model(x))
        return Marks("fit", self.across(x), self.up(self.sample.response.from_model(y).clip(-1e100, 1e100)))
