"""The summary's figure, where it has a discovery to show."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import singledispatchmethod

import numpy as np

from slr_report.analysis.discoveries.clusters import Clusters
from slr_report.analysis.discoveries.codes import Codes
from slr_report.analysis.discoveries.curve import Curve
from slr_report.analysis.discoveries.discovery import Discovery
from slr_report.analysis.discoveries.drift import Serial
from slr_report.analysis.discoveries.logs import Logs
from slr_report.analysis.discoveries.lurking import FEW_GROUPS, Adjusted
from slr_report.analysis.discoveries.outlier_group import OutlierGroup
from slr_report.analysis.discoveries.pile_up import PileUp
from slr_report.analysis.discoveries.repeats import Repeats
from slr_report.analysis.discoveries.season import Season
from slr_report.analysis.structured_fit import total_effect
from slr_report.analysis.subsample import subsample
from slr_report.document import numbers
from slr_report.document.figures.chart import LEADING, Axis, Chart, Density, Floats, Marks
from slr_report.document.figures.layers import axis_of, cloud, jitter, limits, segments, time_axis, titled
from slr_report.document.figures.scatter import Scatter
from slr_report.document.limits import MOST

THIRDS = ("Lowest third", "Middle third", "Highest third")
MOST_TRACED = 500


class Pictures:
    """All are on the model's scale."""

    def __init__(self, scatter: Scatter) -> None:
        self.scatter, self.found, self.model, self.digits = scatter, scatter.found, scatter.model, scatter.digits

    @singledispatchmethod
    def of(self, discovery: Discovery) -> Chart:
        """The chart for one kind."""
        raise NotImplementedError(discovery.kind)

    @of.register(Adjusted)
    @of.register(Clusters)
    def _by_group(self, one: Adjusted | Clusters) -> Chart:
        names = (one.levels if one.groups else THIRDS) if isinstance(one, Adjusted) else ()
        lines = {}
        for code in np.argsort(-np.bincount(one.codes + 1)[1:], kind="stable")[: MOST.units_drawn]:
            x, y, slope = self.model.x[one.codes == code], self.model.y[one.codes == code], one.within.estimate or 0
            lines[code] = (y.mean() - slope * x.mean(), slope)
        return self._coloured(one.codes, names, lines)

    def own_slopes(self) -> Chart:
        """The config's groups, each with its own line."""
        by_group = self.found.by_group
        assert by_group
        lines = {
            code: (group.intercept or 0, group.test.estimate or 0)
            for code, group in enumerate(by_group.groups)
            if group.test
        }
        return self._coloured(by_group.codes, [group.level for group in by_group.groups], lines)

    def _coloured(self, codes: np.ndarray, names: Sequence[str], lines: Mapping[int, tuple[float, float]]) -> Chart:
        """`lines` holds each group's intercept and slope."""
        drawn, few = subsample(self.model.n, MOST.rows_in_colour), codes.max() < FEW_GROUPS
        layers: list[Marks | Density] = [] if few else [self.scatter.rows]
        for code in range(codes.max() + 1) if few else ():
            own = drawn[codes[drawn] == code]
            layers.append(Marks(f"group{code}", self.scatter.x[own], self.model.y[own], names[code] if names else None))
        for code, (intercept, slope) in lines.items():
            ends = np.quantile(self.model.x[codes == code], [0, 1])
            layers.append(Marks(f"within{code}" if few else "within", ends, intercept + slope * ends))
        return self._chart(*layers, self.scatter.line("overall", self.model, "All rows"))

    @of.register
    def _apart(self, one: OutlierGroup) -> Chart:
        return self.scatter.refit()

    @of.register
    def _on_logs(self, one: Logs) -> Chart:
        model, x_is_logged = one.model, "predictor" in one.logged
        x = self.scatter.x if model.design.levels else model.x
        ends = np.array([x.min(), x.max()])
        line = self.scatter.line("fit", model) if model.design.levels else Marks("fit", ends, model.predict(ends))
        across = axis_of(self.digits.x, limits(x), x_is_logged)
        up = axis_of(self.digits.y, limits(model.y, line.y), "response" in one.logged)
        return Chart(LEADING, across, up, (cloud(x, model.y, across, up), line))

    @of.register
    def _curved(self, one: Curve) -> Chart:
        return self._chart(self.scatter.rows, self._textbook(), Marks("fit", one.grid, one.heights, "Curve"))

    @of.register
    def _coded(self, one: Codes) -> Chart:
        codes, means = np.array([(group.code, group.mean) for group in one.groups]).T
        across, x = (
            replace(self.scatter.axes[0], limits=(codes[0] - 0.5, codes[-1] + 0.5), scale="whole"),
            jitter(self.model.x),
        )
        bars = segments("fit", codes - 0.36, means, codes + 0.36, means, "Group mean")
        return Chart(
            LEADING,
            across,
            self.scatter.axes[1],
            (cloud(x, self.model.y, across, self.scatter.axes[1]), self._textbook(), bars),
        )

    @of.register
    def _piled(self, one: PileUp) -> Chart:
        assert one.rest
        rest = self.scatter.line("refit", one.rest, f"Without the rows at the {one.side}")
        return self._chart(self.scatter.rows, self.scatter.line("fit", self.model, "All rows"), rest)

    @of.register
    def _repeated(self, one: Repeats) -> Chart:
        rows = np.flatnonzero(np.isin(one.codes, subsample(one.units, MOST.units_drawn)))
        rows = rows[subsample(len(rows), MOST.rows_in_colour)]
        rows = rows[np.lexsort((self.model.y[rows], self.model.x[rows], one.codes[rows]))]
        breaks = np.flatnonzero(np.diff(one.codes[rows])) + 1
        x, y = (np.insert(values[rows], breaks, np.nan) for values in (self.scatter.x, self.model.y))
        return self._chart(Marks("trace", x, y), self.scatter.rows, *self._answer())

    @of.register
    def _drifting(self, one: Serial) -> Chart:
        sequence = self.found.sequence
        assert sequence
        if one.changes is None or one.series is None:
            in_time = one.column == self.digits.x.name and sequence.is_one_series and self.model.n <= MOST_TRACED
            trace = [Marks("trace", self.model.x[sequence.rows], self.model.y[sequence.rows])] if in_time else []
            return self._chart(*trace, self.scatter.rows, *self._answer())
        x, y = map(one.series.changes, (self.model.x, self.model.y))
        ends = np.array([x.min(), x.max()])
        line = Marks("fit", ends, y.mean() + (one.changes.estimate or 0) * (ends - x.mean()))
        across, up = (
            Axis(f"Change in {term.on_model_scale}" if term.logged else titled(term, "change in "), limits(values))
            for term, values in ((self.digits.x, x), (self.digits.y, y))
        )
        return Chart(LEADING, across, up, (cloud(x, y, across, up), line))

    @of.register
    def _seasonal(self, one: Season) -> Chart:
        """The series with its fit or, where the cycles are too many to see, one cycle."""
        timeline, model, estimate = self.found.timeline, self.model, self.found.answer.estimate
        assert timeline and one.rest
        rows, (cycle, *_) = timeline.sequence.rows, one.cycles
        if timeline.sequence.has_ties or len(rows) > MOST_TRACED:
            codes, left = cycle.codes[rows], model.residuals[rows]
            seen = np.unique(codes)
            means = np.bincount(codes, left)[seen] / np.bincount(codes)[seen]
            names = tuple(
                numbers.season(place, cycle.name)[: 2 if cycle.name == "hour" else 3] for place in range(seen[-1] + 1)
            )
            across = Axis(cycle.name.capitalize(), (-0.5, len(names) - 0.5), "names", names)
            up, x = Axis("Distance from the line", limits(left)), jitter(codes.astype(float))
            return Chart(LEADING, across, up, (cloud(x, left, across, up), Marks("fit", seen.astype(float), means)))
        time, y = timeline.values[rows], model.y[rows]
        if estimate.season_effects and not model.design.levels and not self.found.answer.has_trend:
            trend = estimate.intercept + (estimate.test.estimate or 0) * model.x[rows]
            fit = trend + total_effect(estimate.season_effects, (cycle.take(rows) for cycle in one.cycles))
        else:
            trend, fit = one.rest.fitted[rows], y - one.rest.residuals[rows]
        across, up = time_axis(self.found), replace(self.scatter.axes[1], limits=limits(y, fit))
        layers = [Marks("seasonal", time, fit, "Fit with the season"), cloud(time, y, across, up)]
        return Chart(
            LEADING, across, up, (*layers, *[Marks("fit", time, trend, "Trend")] * (one.column == self.digits.x.name))
        )

    def _textbook(self) -> Marks:
        return self.scatter.line("overall", self.model, "Least-squares line")

    def _answer(self) -> list[Marks]:
        """The answer's line, with the textbook's if that differs."""
        answer, line = self.found.answer, self.scatter.line("fit", self.model)
        if not answer.moves_the_slope or self.model.design.levels:
            return [line]
        heights: Floats = answer.estimate.intercept + (answer.test.estimate or 0) * line.x
        return [
            self._textbook(),
            Marks("fit", line.x, heights, "Within each" if answer.method == "within" else "Allowing for time"),
        ]

    def _chart(self, *layers: Marks | Density) -> Chart:
        across, up = self.scatter.axes
        heights = limits(
            self.model.y, *(layer.y for layer in layers if isinstance(layer, Marks) and layer.style == "fit")
        )
        is_dense = isinstance(self.scatter.rows, Density)  # Its cells fill the axes as they were.
        return Chart(
            LEADING, across, up if is_dense else replace(up, limits=limits(heights, up.limits, margin=0)), layers
        )
