"""Charts of the residuals. Neutral ones, for worksheets, flag nothing and draw no cut-off."""

import numpy as np

from slr_report.analysis.curves import quantile_plot, smooth
from slr_report.analysis.findings import Findings
from slr_report.analysis.influence import Row
from slr_report.document.digits import Digits
from slr_report.document.figures.chart import HALF, STRIP, Axis, Chart, Floats, Marks
from slr_report.document.figures.layers import (
    MOST_DOTS,
    axis_of,
    band,
    cloud,
    flagged,
    jitter,
    labelled,
    level_line,
    limits,
    segments,
    time_axis,
    titled,
)  # fmt: skip

MOST_STEMS = 400


class Diagnostics:
    def __init__(self, found: Findings, digits: Digits, neutral: bool) -> None:
        self.found, self.digits, self.model, self.neutral = found, digits, found.model, neutral
        y = digits.y
        unit = " (log scale)" if y.logged else f" ({y.unit})" if y.unit else ""
        self.counts = None if self.model.weight_type == "precision" else self.model.weights
        self.residual_axis = Axis(
            "Residual × √weight" if self.model.weight_type == "precision" else f"Residual{unit}",
            limits(self.model.even_residuals),
        )
        self.outliers = () if neutral else found.outliers.rows
        self.influential = () if neutral else found.influential.rows
        self.most_influential = found.influential.worst if neutral else self.influential or found.influential.worst[:1]
        self.x, self.x_axis, self.top = self._horizontal()

    def _horizontal(self) -> tuple[Floats, Axis, Axis | None]:
        """Fitted values, with x along the top. Groups, and a line too flat to spread its fitted values, use x."""
        model, x, y = self.model, self.digits.x, self.digits.y
        if x.levels or self.found.fit.r_squared < 1e-8:
            return jitter(model.x) if x.levels else model.x, axis_of(x, limits(model.x), x.logged), None
        span = limits(model.x)
        ends = model.predict(np.array(span))
        label = f"Fitted log({y.label})" if y.logged else titled(y, "fitted ")
        top = axis_of(x, span if ends[0] < ends[1] else (span[1], span[0]), x.logged)
        return model.fitted, Axis(label, (ends.min(), ends.max())), top

    def _against_fit(
        self, y: Floats, y_axis: Axis, named: tuple[Row, ...], *guides: Marks, top: Axis | None = None
    ) -> Chart:
        wavy = self.found.assumptions["linearity"].reason == "wave"
        curve = (
            None if self.digits.x.levels else smooth(self.model.each(self.x), self.model.each(y), wavy and bool(guides))
        )
        layers = (
            cloud(self.x, y, self.x_axis, y_axis, narrow=True, weights=self.counts),
            *guides,
            *([Marks("smooth", *curve)] if curve else []),
            *flagged(self.outliers, self.x, y),
        )
        return Chart(HALF, self.x_axis, y_axis, layers, labelled(named, self.x, y), top)

    def residuals(self) -> Chart:
        """Residuals against fitted values."""
        named = self.found.outliers.worst if self.neutral else self.outliers[:3]
        zero = level_line("mean", self.x_axis, 0)
        return self._against_fit(self.model.even_residuals, self.residual_axis, named, zero, top=self.top)

    def against_x(self) -> Chart:
        """Residuals against the predictor."""
        x, y = jitter(self.model.x) if self.digits.x.levels else self.model.x, self.model.even_residuals
        axis = axis_of(self.digits.x, limits(x), self.digits.x.logged)
        return Chart(
            STRIP, axis, self.residual_axis, (cloud(x, y, axis, self.residual_axis), level_line("mean", axis, 0))
        )

    def scale_location(self) -> Chart:
        """The size of the residuals against fitted values."""
        roots = np.sqrt(np.abs(self.model.std_residuals))
        return self._against_fit(roots, Axis("√|standardized residual|", (0, limits(roots, 0)[1])), ())

    def quantiles(self) -> Chart:
        """The normal Q-Q plot, with its envelope."""
        scores, ordered, low, high = quantile_plot(self.model.each(self.model.std_residuals))
        layers = (
            band("prediction_band", scores, low, high),
            Marks("mean", scores[[0, -1]], scores[[0, -1]]),
            Marks("rows", scores, ordered),
        )
        return Chart(
            HALF,
            Axis("Normal quantile", limits(scores)),
            Axis("Standardized residual", limits(ordered, low, high)),
            layers,
        )

    def histogram(self) -> Chart:
        """The residuals beside a normal curve."""
        residuals, sigma = self.model.each(self.model.even_residuals), self.model.sigma
        counts, edges = np.histogram(residuals, int(np.clip(2 * len(residuals) ** (1 / 3) + 2, 5, 50)))
        counts = counts * self.model.size / len(residuals)
        x = np.linspace(*limits(edges, [-2.5 * sigma, 2.5 * sigma], margin=0.02), 80)
        normal = (
            np.exp(-0.5 * (x / sigma) ** 2) / (sigma * np.sqrt(2 * np.pi)) * self.model.size * (edges[1] - edges[0])
        )
        corners = np.column_stack([edges[:-1], edges[:-1], edges[1:], edges[1:], np.full(len(counts), np.nan)]).ravel()
        layers = (Marks("bars", corners, np.outer(counts, [0, 1, 1, 0, 0]).ravel()), Marks("smooth", x, normal))
        y_axis = Axis(
            "Count" if self.model.size > self.model.n else "Number of rows", (0, limits(counts, normal, 0)[1]), "whole"
        )
        return Chart(HALF, Axis(self.residual_axis.label, (x[0], x[-1])), y_axis, layers)

    def leverage(self) -> Chart:
        """Residuals against leverage, with contours of Cook's distance."""
        x, y, config = self.model.leverage, self.model.std_residuals, self.found.config
        axes = Axis("Leverage", (0, limits(x, 0)[1])), Axis("Standardized residual", limits(y))
        layers = [cloud(x, y, *axes, narrow=True), level_line("mean", axes[0], 0)]
        if not self.neutral:
            grid = np.linspace(axes[0].limits[1] / 100, min(axes[0].limits[1], 0.999), 40)
            contour = np.sqrt(config.cooks_cutoff * self.model.rank * (1 - grid) / grid)
            if contour.min() < max(map(abs, axes[1].limits)):
                layers.append(Marks("cutoff", np.r_[grid, np.nan, grid], np.r_[contour, np.nan, -contour]))
        return Chart(HALF, *axes, (*layers, *flagged(self.influential, x, y)), labelled(self.most_influential, x, y))

    def cooks(self) -> Chart:
        """Cook's distance for each row."""
        rows, distances = self.found.sample.rows.to_numpy(dtype=float), self.model.cooks_distance
        # With many rows, each stem stands for the tallest in a run of them.
        starts = np.arange(0, len(rows), -(-len(rows) // MOST_STEMS))
        x_axis = Axis("Row", limits(rows[[0, -1]], margin=0.03), "whole")
        y_axis = Axis("Cook’s distance", (0, limits(distances, 0, margin=0.12)[1]))
        layers = [segments("stems", rows[starts], 0, rows[starts], np.fmax.reduceat(distances, starts))]
        if not self.neutral and self.found.config.cooks_cutoff < y_axis.limits[1]:
            layers.append(level_line("cutoff", x_axis, self.found.config.cooks_cutoff))
        layers += flagged(self.influential, rows, distances)
        return Chart(HALF, x_axis, y_axis, tuple(layers), labelled(self.most_influential, rows, distances))

    def in_order(self) -> Chart:
        """Residuals in time."""
        timeline, x_axis = self.found.timeline, time_axis(self.found)
        assert timeline
        sequence = timeline.sequence
        x, y = timeline.values[sequence.rows], self.model.even_residuals[sequence.rows]
        trace = [Marks("trace", x, y)] if len(x) <= MOST_DOTS and not sequence.has_ties else []
        layers = (level_line("mean", x_axis, 0), *trace, cloud(x, y, x_axis, self.residual_axis))
        return Chart(STRIP, x_axis, self.residual_axis, layers)
