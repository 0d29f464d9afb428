"""Every question on the worksheet. Its wording stands in its section's template, under the same id."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from slr_report.config.settings import Teaching
from slr_report.errors import ConfigError, quoted, suggestion
from slr_report.teaching import accepted
from slr_report.teaching.working import Accepted, Working

# Output that a worksheet shows only if a question needs it. The data and the coefficients are always there.
Output = Literal["scatter", "correlations", "anova", "diagnostics", "unusual_rows"]


@dataclass(frozen=True)
class Question:
    id: str
    points: float = 2
    lines: int = 3  # To write on.
    needs: tuple[Output, ...] = ()
    numbers: Callable[[Working], list[Accepted]] | None = None


QUESTIONS = {
    question.id: question
    for question in (
        Question("variable_types"),
        Question("data_format", points=1, lines=2),
        Question("roles", points=1, lines=2),
        Question("scatter", points=3, lines=4, needs=("scatter", "correlations")),
        Question("sign_of_r", needs=("scatter", "correlations")),
        Question("assumed_model", points=3, lines=4),
        Question("estimated_model", lines=2),
        Question("slope_from_r", lines=4, needs=("correlations",), numbers=accepted.slope_from_r),
        Question("sums_of_squares", points=3, lines=4, needs=("anova",), numbers=accepted.sums_of_squares),
        Question("r_squared", needs=("correlations", "anova"), numbers=accepted.r_squared),
        Question("random_sample"),
        Question("independence", needs=("diagnostics",)),
        Question("linearity", needs=("scatter", "diagnostics")),
        Question("normality", needs=("diagnostics",)),
        Question("equal_variance", needs=("diagnostics",)),
        Question("outliers", needs=("diagnostics", "unusual_rows")),
        Question("influential", needs=("diagnostics", "unusual_rows")),
        Question("hypotheses"),
        Question("decision", points=3, needs=("anova",), numbers=accepted.test_statistic),
        Question("conclusion", needs=("anova",)),
        Question("slope_interval", points=3, numbers=accepted.slope_interval),
        Question("intercept_only", needs=("anova",), numbers=accepted.f_statistic),
        Question("slope", numbers=accepted.effect),
        Question("intercept", numbers=accepted.intercept),
        Question("extrapolation", numbers=accepted.extrapolation),
        Question("residual", points=3, lines=4, needs=("anova",), numbers=accepted.residual),
        Question("out_of_scope", numbers=accepted.out_of_scope),
        Question("prediction_interval", 4, 6, ("anova",), accepted.prediction_interval),
        Question("mean_interval", 3, 5, ("anova",), accepted.mean_interval),
    )
}


def check_questions(teaching: Teaching) -> None:
    """Refuse a config that names a question which does not exist."""
    for key in ("questions", "skip", "points"):
        for id in getattr(teaching, key) or ():
            if id not in QUESTIONS:
                advice = suggestion(id, QUESTIONS, "questions")
                raise ConfigError(f"teaching.{key}: there is no question {quoted(id)}. {advice}")
