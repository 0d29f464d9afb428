"""The end of each script: the summary's answer where it is not the textbook's, and a reversed slope."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from slr_report.analysis.discoveries.drift import LONGEST_GAP, NEARLY_HALF
from slr_report.analysis.discoveries.lurking import Adjusted
from slr_report.analysis.discoveries.repeats import Repeats
from slr_report.analysis.discoveries.season import Season
from slr_report.analysis.findings import Findings
from slr_report.analysis.timeline import PER_YEAR, Cycle, Timeline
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
    "units": (
        "cluster <- ifelse(is.na({0}), -seq_along(y), match({0}, {0}))",
        "cluster = np.where({0}.isna(), -1 - np.arange(len(y)), pd.factorize({0})[0])",
    ),
    "stretches": (
        "cluster <- ((match(time, sort(unique(time))) - 1) * {0}) %/% {1}",
        "cluster = np.unique(time, return_inverse=True)[1] * {0} // {1}",
    ),
    "sort": (
        "rows <- order(time, {0}, y, na.last = NA)\nX <- X[rows, ]\ny <- y[rows]",
        "rows = np.lexsort((y, {0}, time))[: np.isfinite(time).sum()]\nX, y = X[rows], y[rows]",
    ),
    "sort_clusters": ("cluster <- cluster[rows]", "cluster = cluster[rows]"),
    "gaps": (
        "gap <- diff(time[rows])\ngap <- pmin(pmax(floor(gap / median(gap) + {0}), 1), {1})",
        "gap = np.diff(time[rows])\ngap = np.floor(gap / np.median(gap) + {0}).clip(1, {1})",
    ),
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
        "moves <- sapply(unique(cluster), function(g) coef(lm.fit(X[cluster != g, ], y[cluster != g])) - b)\n"
        "V <- tcrossprod(moves) * (1 - 1 / ncol(moves))",
        "moves = np.array([OLS(y[cluster != g], X[cluster != g]).fit().params - b for g in set(cluster)])\n"
        "V = moves.T @ moves * (1 - 1 / len(moves))",
    ),
    "interval": (
        "(interval <- b[[2]] + c(0, -1, 1) * qt({0}, df = {1}) * sqrt(V[2, 2]))",
        "interval = (b[1] + np.array([0, -1, 1]) * stats.t.ppf({0}, df={1}) * V[1, 1] ** 0.5){2}\nprint(interval)",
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
        "cells <- aggregate(y, list(unit = factor(cluster), group = {0}), mean)\n"
        '(p_answer <- anova(lm(x ~ {1}group, cells))["group", "Pr(>F)"])',
        'cells = pd.DataFrame(dict(y=y, unit=cluster.astype(str), group={0})).groupby(["unit", "group"]).mean()\n'
        'p_answer = anova_lm(smf.ols("y ~ {1}C(group)", cells.reset_index()).fit()).loc["C(group)", "PR(>F)"]\n'
        "print(p_answer)",
    ),
    "within": (
        "(within <- coef(lm(y ~ X[, 2] + {0}({1})))[[2]])",
        "both = pd.DataFrame(dict(y=y, x=X[:, 1], other={1}.to_numpy())).dropna()\n"
        'within = smf.ols("y ~ x + {0}(other)", both).fit().params["x"]{2}\nprint(within)',
    ),
}
FROM_DATES = {
    "quarter": ("quarters({})", "{}.dt.quarter"),
    "month": ('format({}, "%m")', "{}.dt.month"),
    "weekday": ('format({}, "%u")', "{}.dt.day_of_week"),
    "hour": ('format({}, "%H")', "{}.dt.hour"),
}


def columns_needed(found: Findings) -> list[str]:
    """Beyond x and y."""
    allowance, timeline, kinds = (
        found.answer.allowance,
        found.timeline,
        ["lurking", *["repeats"] * found.answer.allowance.are_units],
    )
    names = [found.discovered[kind].column for kind in kinds if kind in found.discovered]
    if timeline and allowance.rows is not None:
        names += [timeline.column, *(one.column.name for one in (*timeline.parts, *_cycles(found)) if one.column)]
    return list(dict.fromkeys(filter(None, names)))


def _cycles(found: Findings) -> tuple[Cycle, ...]:
    season = found.discovered.get("season")
    return season.cycles if isinstance(season, Season) and found.answer.allowance.seasons else ()


@dataclass(frozen=True)
class Remedy:
    found: Findings
    language: Language
    per_unit: str = ""  # Undoes any scaling of x.

    def lines(self) -> Iterator[str]:
        """Nothing for a plain report."""
        answer, lurking = self.found.answer, self.found.discovered.get("lurking")
        if answer.is_textbook and not lurking:
            return
        yield "\n# The summary's answer.\n" + self._step("start")
        if isinstance(lurking, Adjusted):
            kind = self._either("factor", "C") if lurking.groups else "I"
            yield self._step("within", kind, self._column(lurking.column), self.per_unit)
        if answer.method == "welch":
            yield self._step("welch", self._x)
        elif not answer.is_textbook:
            yield from self._design()
            yield from self._test()

    def _design(self) -> Iterator[str]:
        found, allowance, timeline = self.found, self.found.answer.allowance, self.found.timeline
        if allowance.are_units:
            yield self._step("units", self._column(found.discovered["repeats"].column))
        if timeline is None or allowance.rows is None or self._tests_across_units:
            return
        yield self._step("time", self._time(timeline))
        yield from (self._step("season", self._season(cycle, timeline)) for cycle in _cycles(found))
        if allowance.trend is not None:
            yield self._step("trend")
        if allowance.clusters is not None and not allowance.are_units:
            yield self._step("stretches", allowance.clusters.max() + 1, len(timeline.sequence.starts))
        yield self._step("sort", self._x)
        if allowance.clusters is not None:
            yield self._step("sort_clusters")
        if memory := found.answer.estimate.memory:
            yield self._step("gaps", NEARLY_HALF, LONGEST_GAP)
            yield self._step("whiten", number(memory))

    def _test(self) -> Iterator[str]:
        found, allowance, df = self.found, self.found.answer.allowance, self.found.answer.test.df or 0
        if self._tests_across_units:
            repeats = found.discovered["repeats"]
            yield self._step("across_units", self._x, "unit + " * (isinstance(repeats, Repeats) and repeats.spans_x))
            return
        yield self._step("fit")
        yield self._step("jackknife" if allowance.clusters is not None else "robust" if allowance.robust else "usual")
        if found.answer.effect:
            yield self._step("interval", f"{(1 + found.config.confidence) / 2:.10g}", number(df), self.per_unit)
        else:
            terms = found.fit.df_model
            hotelling = f" * {number(df)} / {number(df + terms - 1)}" * (allowance.clusters is not None)
            yield self._step("wald", terms, hotelling, number(df))

    @property
    def _tests_across_units(self) -> bool:
        return self.found.answer.allowance.are_units and not self.found.answer.effect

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
            return self._either(f"as.numeric({own})", f"({own} - {own}.min()) / pd.Timedelta(days=1)")
        return " + ".join([own, *(f"{self._part(part)} / {PER_YEAR[part.name]}" for part in timeline.parts)])

    def _part(self, cycle: Cycle) -> str:
        """Counted from 0."""
        assert cycle.column
        own, words = self._column(cycle.column.name), ", ".join(map(string, cycle.column.words))
        if not words:
            return f"({own} - {cycle.column.first})"
        return self._either(
            f"(match(tolower(substr({own}, 1, 3)), c({words})) - 1)", f"{own}.str[:3].str.lower().map([{words}].index)"
        )

    def _season(self, cycle: Cycle, timeline: Timeline) -> str:
        if cycle.column:
            return self._part(cycle)
        if timeline.scale == "date":
            return self._either(*FROM_DATES[cycle.name]).format(self._column(timeline.column))
        months = f"floor(12 * time + {MONTH_ROUNDING})"
        whole = self._either(f"{months} %% 12", f"np.{months} % 12")
        return whole + self._either(" %/% 3", " // 3") * (cycle.name == "quarter")

    def _column(self, name: str | None) -> str:
        return self._either(f"used${r_name(name or '')}", f"used[{string(name or '')}]")

    def _step(self, name: str, *values: object) -> str:
        return self._either(*STEPS[name]).format(*values)

    def _either(self, r: str, python: str) -> str:
        return r if self.language == "r" else python
