"""The end of each script: the summary's answer where it is not the textbook's, and a reversed slope."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from slr_report.analysis.discoveries.drift import FOR_EVER, LONGEST_GAP, NEARLY_HALF, Serial
from slr_report.analysis.discoveries.lurking import Adjusted
from slr_report.analysis.discoveries.repeats import Repeats
from slr_report.analysis.findings import Findings
from slr_report.analysis.timeline import PERIODS, Cycle, Timeline
from slr_report.data.calendar import MONTH_ROUNDING
from slr_report.document.scripts.literals import number, r_name, string

Language = Literal["r", "python"]
# Each step in R and in Python. `used` holds the rows used, `X` the design and `y` the response.
STEPS = {
    "start": ("X <- model.matrix(fit)\ny <- as.numeric(fit$model[[1]])", "X, y = fit.model.exog, fit.model.endog"),
    "time": ("time <- {}", "time = np.asarray({}, dtype=float)"),
    "season": (
        'season <- {0}\nX <- cbind(X, outer(season, sort(unique(season[!is.na(time)]))[-1], "=="))',
        "X = np.column_stack([X, pd.get_dummies({0}, drop_first=True)])",
    ),
    "trend": ("X <- cbind(X, scale(time))", "X = np.column_stack([X, (time - np.nanmean(time)) / np.nanstd(time)])"),
    "wave": (
        "X <- cbind(X, sin(2 * pi * time / {0}), cos(2 * pi * time / {0}))",
        "X = np.column_stack([X, np.sin(2 * np.pi * time / {0}), np.cos(2 * np.pi * time / {0})])",
    ),
    "units": (
        "ifelse(is.na({0}), -seq_along(y), match({0}, {0}))",
        "np.where({0}.isna(), -1 - np.arange(len(y)), pd.factorize({0})[0])",
    ),
    "stretches": (
        "((match(time, sort(unique(time))) - 1) * {0}) %/% {1}",
        "np.unique(time, return_inverse=True)[1] * {0} // {1}",
    ),
    "clusters": ("clusters <- cbind({})", "clusters = np.column_stack([{}])"),
    "sort": (
        "rows <- order({1}time, {0}, y, na.last = NA)\nX <- X[rows, ]\ny <- y[rows]",
        "rows = np.lexsort((y, {0}, time{1}))\nrows = rows[np.isfinite(time[rows])]\nX, y = X[rows], y[rows]",
    ),
    "take_clusters": ("clusters <- clusters[rows, , drop = FALSE]", "clusters = clusters[rows]"),
    "within": (
        "centre <- function(v) v - ave(v, clusters[, 1])\n"
        "rows <- ave(X[, 2], clusters[, 1], FUN = function(v) diff(range(v))) > 0\n"
        "X <- cbind(1, apply(X[, -1, drop = FALSE], 2, centre))[rows, ]\ny <- centre(y)[rows]",
        "by_unit = pd.DataFrame(np.column_stack([y, X[:, 1:]])).groupby(clusters[:, 0])\n"
        'rows = by_unit[1].transform("nunique").to_numpy() > 1\n'
        'centred = (np.column_stack([y, X[:, 1:]]) - by_unit.transform("mean").to_numpy())[rows]\n'
        "X, y = np.column_stack([X[rows, 0], centred[:, 1:]]), centred[:, 0]",
    ),
    "gaps": (
        "gap <- diff(time[rows])\ngap <- pmin(pmax(floor(gap / median(gap{2}) + {0}), 1), {1})",
        "gap = np.diff(time[rows])\ngap = np.floor(gap / np.median(gap{2}) + {0}).clip(1, {1})",
    ),
    "series": ("series <- {}", "series = {}"),
    "follows": ("follows <- diff(series[rows]) == 0", "follows = np.diff(series[rows]) == 0"),
    "break": ("gap[!follows] <- {}", "gap[~follows] = {}"),
    "whiten": (
        "kept <- c(0, ({})^gap)  # The correlation is REML's, as from nlme::gls.\n"
        "whiten <- function(v) (v - kept * c(0, head(v, -1))) / sqrt(1 - kept^2)\n"
        "X <- apply(X, 2, whiten)\ny <- whiten(y)",
        "kept = np.r_[0, ({}) ** gap]  # The correlation is REML's.\n"
        "X, y = (((v.T - kept * np.roll(v, 1, axis=0).T) / np.sqrt(1 - kept**2)).T for v in (X, y))",
    ),
    "fit": ("answer <- lm(y ~ 0 + X)\nb <- coef(answer)", "answer = OLS(y, X).fit()\nb = answer.params"),
    "usual": ("V <- vcov(answer)", "V = answer.cov_params()"),
    "robust": ('V <- sandwich::vcovHC(answer, type = "HC3")', "V = answer.cov_HC3"),
    "jackknife": (
        "V <- 0\nfor (by in asplit(clusters, 2)) {{\n"
        "  moves <- sapply(unique(by), function(g) coef(lm.fit(X[by != g, ], y[by != g])) - b)\n"
        "  V <- V + tcrossprod(moves) * (1 - 1 / ncol(moves))\n}}",
        "V = 0\nfor by in clusters.T:\n"
        "    moves = np.array([OLS(y[by != g], X[by != g]).fit().params - b for g in set(by)])\n"
        "    V += moves.T @ moves * (1 - 1 / len(moves))",
    ),
    "interval": (
        "(interval <- b[[2]] + c(0, -1, 1) * qt({0}, df = {1}) * sqrt(V[2, 2]))",
        "interval = (b[1] + np.array([0, -1, 1]) * stats.t.ppf({0}, df={1}) * V[1, 1] ** 0.5){2}\nprint(interval)",
    ),
    "special_robust": ('V <- sandwich::vcovHC(fit, type = "HC3")', "V = fit.cov_HC3"),
    "by_design": (
        'V <- sandwich::vcovHC(fit, type = "HC0") * nobs(fit) / (nobs(fit) - 1)  # As survey::svyglm.',
        "V = fit.cov_HC0 * fit.nobs / (fit.nobs - 1)",
    ),
    "last_interval": (
        "(interval <- tail(coef(fit), 1) + c(0, -1, 1) * qt({0}, df = {1}) * sqrt(tail(diag(V), 1)))",
        "margin = stats.t.ppf({0}, df={1}) * V[-1, -1] ** 0.5\n"
        "interval = (fit.params.iloc[-1] + np.array([0, -1, 1]) * margin){2}\nprint(interval)",
    ),
    "wald": (
        "k <- 1 + 1:{0}\n(p_answer <- pf(drop(b[k] %*% solve(V[k, k], b[k])) / {0}{1}, {0}, {2}, lower.tail = FALSE))",
        "k = slice(1, 1 + {0})\np_answer = stats.f.sf(b[k] @ np.linalg.solve(V[k, k], b[k]) / {0}{1}, {0}, {2})\n"
        "print(p_answer)",
    ),
    "welch": (
        "(p_answer <- oneway.test(y ~ {})$p.value)",
        'p_answer = anova_oneway(y, {}, use_var="unequal").pvalue\nprint(p_answer)',
    ),
    "across_units": (
        "cells <- aggregate(y, list(unit = factor(clusters[, 1]), group = {0}), mean)\n"
        '(p_answer <- anova(lm(x ~ {1}group, cells))["group", "Pr(>F)"])',
        "cells = pd.DataFrame(dict(y=y, unit=clusters[:, 0].astype(str), group={0}))\n"
        'cells = cells.groupby(["unit", "group"]).mean()\n'
        'p_answer = anova_lm(smf.ols("y ~ {1}C(group)", cells.reset_index()).fit()).loc["C(group)", "PR(>F)"]\n'
        "print(p_answer)",
    ),
    "adjusted": (
        "(within <- coef(lm(y ~ X[, 2] + {0}({1})))[[2]])",
        "both = pd.DataFrame(dict(y=y, x=X[:, 1], other={1}.to_numpy())).dropna()\n"
        'within = smf.ols("y ~ x + {0}(other)", both).fit().params["x"]{2}\nprint(within)',
    ),
}
# Each row's place in a cycle, from `time` in days or years, or from the column of dates.
CYCLES = {
    ("date", "quarter"): ("quarters({})", "{}.dt.quarter"),
    ("date", "month"): ('format({}, "%m")', "{}.dt.month"),
    ("date", "weekday"): ('format({}, "%u")', "{}.dt.day_of_week"),
    ("date", "hour"): ("floor(24 * time + 1e-7) %% 24", "np.floor(24 * time + 1e-7) % 24"),
    ("year", "quarter"): ("floor(12 * time + {1}) %% 12 %/% 3", "np.floor(12 * time + {1}) % 12 // 3"),
    ("year", "month"): ("floor(12 * time + {1}) %% 12", "np.floor(12 * time + {1}) % 12"),
}


def columns_needed(found: Findings) -> list[str]:
    """Beyond x and y."""
    allowance, timeline, repeats = found.answer.allowance, found.timeline, _repeats(found)
    names = [one.column for one in (found.discovered.get("lurking"), repeats) if one] + [repeats and repeats.also]
    if timeline and _uses_time(found):
        cycles = (*(part for part, _ in timeline.parts), *allowance.seasons)
        names += [timeline.column, _series_column(found), *(cycle.column.name for cycle in cycles if cycle.column)]
    return list(dict.fromkeys(name for name in names if isinstance(name, str)))


def _repeats(found: Findings) -> Repeats | None:
    repeats = found.discovered.get("repeats")
    return repeats if isinstance(repeats, Repeats) and found.answer.allowance.are_units else None


def _series_column(found: Findings) -> str | None:
    serial = found.discovered.get("serial")
    return serial.by if isinstance(serial, Serial) and found.answer.allowance.serial else None


def _uses_time(found: Findings) -> bool:
    repeats, timeline = _repeats(found), found.timeline
    if repeats and not found.answer.effect:
        return False
    return found.answer.allowance.rows is not None or bool(repeats and timeline and repeats.also == timeline.column)


@dataclass(frozen=True)
class Remedy:
    found: Findings
    language: Language
    per_unit: str = ""  # Undoes any scaling of x.

    def lines(self) -> Iterator[str]:
        """Nothing for a plain report."""
        answer, lurking = self.found.answer, self.found.discovered.get("lurking")
        if not self.found.model.is_ordinary:
            yield from self._of_a_special_fit()
        if not self.found.model.is_ordinary or (answer.is_textbook and not lurking):
            return
        yield "\n# The summary's answer.\n" + self._step("start")
        if isinstance(lurking, Adjusted):
            kind = self._either("factor", "C") if lurking.groups else "I"
            yield self._step("adjusted", kind, self._column(lurking.column), self.per_unit)
        if answer.method == "welch":
            yield self._step("welch", self._x)
        elif not answer.is_textbook:
            yield from self._design()
            yield from self._test()

    def _of_a_special_fit(self) -> Iterator[str]:
        """With weights or through zero, only the errors can differ from the textbook's."""
        model, test = self.found.model, self.found.answer.test
        by_design = model.weight_type == "sampling"
        if test.estimate is not None and (by_design or not self.found.answer.is_textbook):
            yield "\n# The summary's answer.\n" + self._step("by_design" if by_design else "special_robust")
            share = number((1 + self.found.config.confidence) / 2)
            yield self._step("last_interval", share, number(test.df or 0), self.per_unit)

    def _design(self) -> Iterator[str]:
        found, allowance, timeline = self.found, self.found.answer.allowance, self.found.timeline
        by = _series_column(found)
        if timeline and _uses_time(found):
            yield self._step("time", self._time(timeline))
            for cycle in allowance.seasons:
                yield self._step("season", self._season(cycle, timeline))
                if cycle.phase is not None:
                    yield self._step("wave", number(PERIODS[timeline.scale, cycle.name]))
        if allowance.trend is not None:
            yield self._step("trend")
        if allowance.clusters:
            yield self._step("clusters", ", ".join(self._clusters()))
        if allowance.rows is not None and _uses_time(found):
            yield from [self._step("series", self._step("units", self._column(by)))] * bool(by)
            yield self._step("sort", self._x, self._either("series, ", ", series") * bool(by))
            yield from [self._step("take_clusters")] * bool(allowance.clusters)
        if allowance.within:
            yield from map(self._step, ("within", "take_clusters"))
        if memory := found.answer.estimate.memory:
            yield from [self._step("follows")] * bool(by)
            yield self._step("gaps", NEARLY_HALF, LONGEST_GAP, "[follows]" * bool(by))
            yield from [self._step("break", FOR_EVER)] * bool(by)
            yield self._step("whiten", number(memory))

    def _clusters(self) -> Iterator[str]:
        repeats, timeline = _repeats(self.found), self.found.timeline
        if repeats:
            yield self._step("units", self._column(repeats.column))
        if timeline and (not repeats or repeats.also == timeline.column):
            count = self.found.answer.allowance.clusters[-1].max() + 1
            yield self._step("stretches", count, len(timeline.sequence.starts))
        elif repeats and repeats.also:
            yield self._step("units", self._column(repeats.also))

    def _test(self) -> Iterator[str]:
        found, allowance, df = self.found, self.found.answer.allowance, self.found.answer.test.df or 0
        if (repeats := _repeats(found)) and not found.answer.effect:
            yield self._step("across_units", self._x, "unit + " * repeats.spans_x)
            return
        yield self._step("fit")
        yield self._step("jackknife" if allowance.clusters else "robust" if allowance.robust else "usual")
        if found.answer.effect:
            yield self._step("interval", f"{(1 + found.config.confidence) / 2:.10g}", number(df), self.per_unit)
        else:
            terms = found.fit.df_model
            hotelling = f" * {number(df)} / {number(df + terms - 1)}" * (bool(allowance.clusters))
            yield self._step("wald", terms, hotelling, number(df))

    @property
    def _x(self) -> str:
        """Each row's x, or its group's number."""
        groups = self.found.model.design.levels
        return self._either(
            "fit$model[[2]]", f"fit.model.exog[:, 1:] @ np.arange(1, {groups})" if groups else "X[:, 1]"
        )

    def _time(self, timeline: Timeline) -> str:
        own = self._column(timeline.column)
        if timeline.scale == "date":
            own = self._either(f"as.numeric({own}) / 86400", f"({own} - pd.Timestamp(0)) / pd.Timedelta(days=1)")
        return " + ".join([own, *(f"{self._part(part)} / {number(count)}" for part, count in timeline.parts)])

    def _part(self, cycle: Cycle) -> str:
        """Counted from 0."""
        assert cycle.column
        own, words = self._column(cycle.column.name), ", ".join(map(string, cycle.column.words))
        if not words:
            return f"{own} * {cycle.column.times}" if cycle.name == "clock" else f"({own} - {cycle.column.first})"
        return self._either(
            f"(match(tolower(substr({own}, 1, 3)), c({words})) - 1)", f"{own}.str[:3].str.lower().map([{words}].index)"
        )

    def _season(self, cycle: Cycle, timeline: Timeline) -> str:
        if cycle.column:
            return self._part(cycle)
        rounding = MONTH_ROUNDING if cycle.phase is None else 1e-7
        return self._either(*CYCLES[timeline.scale, cycle.name]).format(self._column(timeline.column), rounding)

    def _column(self, name: str | None) -> str:
        return self._either(f"used${r_name(name or '')}", f"used[{string(name or '')}]")

    def _step(self, name: str, *values: object) -> str:
        return self._either(*STEPS[name]).format(*values)

    def _either(self, r: str, python: str) -> str:
        return r if self.language == "r" else python
