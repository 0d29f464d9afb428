"""Every question, and the ready-made choices of them. Its wording stands in its section's template, under its id."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from slr_report.config.settings import Preset, Teaching
from slr_report.errors import ConfigError, quoted, suggestion
from slr_report.teaching import accepted, own_numbers
from slr_report.teaching.working import Accepted, Working


@dataclass(frozen=True)
class Question:
    id: str
    points: float = 2
    lines: int = 3  # To write on.
    needs: str = ""  # The output that a worksheet must show for it, by the names in `p.output`.
    numbers: Callable[[Working], list[Accepted]] | None = None
    is_usual: bool = True  # On a paper that chooses no questions.


FOR_AN_INTERVAL = "summary coefficients anova formulas"
QUESTIONS = {
    question.id: question
    for question in (
        Question("variable_types", needs="first_rows"),
        Question("data_format", 1, 2, "first_rows"),
        Question("roles", 1, 2),
        Question("expected_sign", needs="coefficients", is_usual=False),
        Question("scatter", 3, 4, "correlations"),
        Question("sign_of_r", needs="correlations"),
        Question("loess", is_usual=False),
        Question("assumed_model", 3, 4),
        Question("estimated_model", 2, 2, "coefficients", accepted.coefficients),
        Question("slope_from_r", 2, 4, "summary correlations", accepted.slope_from_r),
        Question("sums_of_squares", 3, 4, "anova", accepted.sums_of_squares),
        Question("r_squared", needs="anova", numbers=accepted.r_squared),
        Question("adjusted_r_squared", needs="anova", numbers=accepted.adjusted_r_squared, is_usual=False),
        Question("conditions", lines=5, is_usual=False),
        Question("random_sample"),
        Question("independence", needs="order"),
        Question("linearity", needs="residuals"),
        Question("normality", needs="normal tests"),
        Question("equal_variance", needs="residuals tests"),
        Question("outliers", needs="unusual_rows"),
        Question("influential", needs="influence unusual_rows"),
        Question("leverage", 3, 4, "summary", accepted.leverage, is_usual=False),
        Question("hypotheses"),
        Question("decision", 3, 3, "coefficients", accepted.test_statistic),
        Question("conclusion", needs="coefficients"),
        Question("slope_interval", 3, 3, "coefficients", accepted.slope_interval),
        Question("intercept_only", needs="anova", numbers=accepted.f_statistic),
        Question("slope", needs="coefficients", numbers=accepted.effect),
        Question("intercept", needs="summary coefficients", numbers=accepted.intercept),
        Question("extrapolation", needs="summary coefficients", numbers=accepted.extrapolation),
        Question("residual", 3, 4, "coefficients anova", accepted.residual),
        Question("out_of_scope", needs="coefficients", numbers=accepted.out_of_scope),
        Question("prediction_interval", 4, 6, FOR_AN_INTERVAL, accepted.prediction_interval),
        Question("mean_interval", 3, 5, FOR_AN_INTERVAL, accepted.mean_interval),
    )
}
PRESETS: dict[Preset, str] = {
    "homework": "scatter estimated_model slope intercept r_squared linearity equal_variance "
    "decision conclusion residual",
    "exam": "estimated_model slope r_squared conditions linearity normality hypotheses decision conclusion "
    "slope_interval extrapolation prediction_interval",
    "run_it_yourself": "scatter estimated_model slope r_squared linearity normality equal_variance influential "
    "decision conclusion slope_interval prediction_interval",
    "diagnostics": "scatter linearity equal_variance normality outliers influential",
}


def own_questions(teaching: Teaching) -> list[Question]:
    """The config's, in its order."""
    return [
        Question(
            own.id or f"extra_{place}",
            own.points,
            4,
            own_numbers.output_behind(own.number),
            partial(own_numbers.accepted_number, own.number) if own.number else None,
        )
        for place, own in enumerate(teaching.extra, 1)
    ]


def chosen_order(teaching: Teaching) -> list[str] | None:
    """None for the whole lecture, in its own order."""
    preset = teaching.preset or ("diagnostics" if teaching.plant else None)
    return teaching.questions if teaching.questions is not None else PRESETS[preset].split() if preset else None


def check_questions(teaching: Teaching) -> None:
    """Refuse a config that names a question which does not exist, or a number that there is not."""
    known = [*QUESTIONS, *(question.id for question in own_questions(teaching))]
    if twice := next((id for id in known if known.count(id) > 1), None):
        raise ConfigError(f"teaching.extra: there is already a question {quoted(twice)}. Give this one another id.")
    for key in ("questions", "skip", "points", "wording", "essays"):
        for id in getattr(teaching, key) or ():
            if id not in known:
                advice = suggestion(id, known, "questions")
                raise ConfigError(f"teaching.{key}: there is no question {quoted(id)}. {advice}")
    own_numbers.check(teaching)
