"""The config's keys, with their types and defaults. docs/config.md describes each one."""

import datetime as dt
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from slr_report.errors import ConfigError

Section = Literal[
    "summary", "changes", "data", "relationship", "model", "assumptions", "outliers", "inference",
    "interpretation", "prediction", "calibration", "apa", "reproduce",
]  # fmt: skip
Assumption = Literal["random_sample", "independence", "linearity", "normality", "equal_variance"]
Format = Literal["text", "excel", "parquet", "json", "stata", "spss", "sas", "xport", "r"]
WeightType = Literal["precision", "frequency", "sampling"]
Fault = Literal["curve", "funnel", "skew", "outlier", "influential", "none"]
Preset = Literal["homework", "exam", "run_it_yourself", "diagnostics"]
FurtherOutput = Literal["fitted_values", "residuals_by_x", "least_absolute", "r_summary"]
GATES_ON_CHANGE = ("no_sign_flip", "no_slope_change", "max_row_drop", "max_level_shift")


def _as_text(value: Any) -> Any:
    """Let `reference = 3` or `date = 2027-01-02` stand for the text that it spells."""
    if isinstance(value, bool):
        return str(value).upper()
    return str(value) if isinstance(value, int | float | dt.date) else value


def _not_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _entries(key: str) -> BeforeValidator:
    """Let `predict = [1000, 2000]` stand for tables that have only that key."""

    def as_tables(values: Any) -> Any:
        if isinstance(values, Mapping):
            return values
        listed = values if isinstance(values, Iterable) and not isinstance(values, str) else [values]
        listed = [str(one) if type(one).__name__ == "datetime64" else one for one in listed]  # From a NumPy array.
        return [one if isinstance(one, Mapping | BaseModel) else {key: one} for one in listed]

    return BeforeValidator(as_tables)


Text = Annotated[str, BeforeValidator(_as_text), Field(max_length=10_000)]
Name = Annotated[str, BeforeValidator(_as_text), Field(min_length=1, max_length=1000)]
EnvironmentVariable = Annotated[str, Field(pattern=r"^\w+$")]
Formula = Annotated[str, Field(min_length=1, max_length=4000)]
Number = Annotated[float, BeforeValidator(_not_boolean)]
Positive = Annotated[Number, Field(gt=0)]
Share = Annotated[Number, Field(ge=0, le=1)]
Value = bool | float | dt.datetime | dt.date | str


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class Study(Settings):
    observation: Name | None = None
    population: Text | None = None
    source: Text | None = None
    sampling: Literal["random", "census", "convenience"] | None = None
    design: Literal["observational", "experiment"] = "observational"


class VariableSettings(Settings):
    label: Name | None = None
    unit: Text | None = None
    description: Text | None = None
    min: Number | None = None
    max: Number | None = None
    type: Literal["number", "category", "date"] | None = None
    reference: Name | None = None
    transform: Literal["log"] | None = None

    @model_validator(mode="after")
    def _limits_in_order(self) -> Self:
        if self.min is not None and self.max is not None and self.min >= self.max:
            raise ValueError("needs min to be less than max")
        return self


class Predict(Settings):
    x: Value | None = None
    row: Name | None = None
    name: Name | None = None
    observed: Number | None = None
    weight: Positive | None = None
    out_of_scope: Text | None = None

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if (self.x is None) == (self.row is None):
            raise ValueError("needs either x (a value of the predictor) or row (a value of the row_label column)")
        return self


class Inverse(Settings):
    y: Number
    name: Name | None = None
    replicates: Annotated[int, Field(ge=1)] = 1
    weight: Positive | None = None


class Read(Settings):
    format: Format | None = None
    encoding: Name | None = None
    separator: Annotated[str, Field(pattern=r"^(spaces|[\t -!#-~])$")] | None = None
    header_row: Annotated[int, Field(ge=0)] | None = None
    skip_after_header: Annotated[int, Field(ge=0)] | None = None
    skip_footer: Annotated[int, Field(ge=0)] | None = None
    row_names: bool | None = None
    keep_totals: bool = False
    pool_tables: bool = False
    decimal: Literal[".", ","] | None = None
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    missing: list[Text] = []
    not_missing: list[Text] = []
    suffixes: list[Name] = []
    keep_case: bool = False
    timeout: Annotated[Positive, Field(le=1_000_000)] | None = None
    headers_env: dict[Annotated[str, Field(pattern=r"^[A-Za-z0-9_.-]+$")], EnvironmentVariable] = {}


class Sql(Settings):
    query: Annotated[str, Field(min_length=1)]
    url: Annotated[str | None, Field(repr=False, exclude=True)] = None
    url_env: EnvironmentVariable | None = None

    @model_validator(mode="after")
    def _one_address(self) -> Self:
        if (self.url is None) == (self.url_env is None):
            raise ValueError("needs either url or url_env (the name of an environment variable that holds it)")
        return self


class Gates(Settings):
    min_rows: Annotated[int, Field(ge=0)] | None = None
    max_missing: Share | None = None
    min_r_squared: Share | None = None
    slope_sign: Literal["positive", "negative"] | None = None
    min_slope: Number | None = None
    max_slope: Number | None = None
    significant: bool = False
    assumptions: list[Assumption] = []
    max_age_days: Annotated[Number, Field(ge=0)] | None = None
    date_column: Name | None = None
    no_sign_flip: bool = False
    no_slope_change: bool = False
    max_row_drop: Share | None = None
    new_data: bool = False
    max_level_shift: Positive | None = None

    @property
    def comparing(self) -> list[str]:
        """The gates in use that need an earlier run."""
        settings = {name: getattr(self, name) for name in (*GATES_ON_CHANGE, "new_data")}
        return [name for name, value in settings.items() if value is not None and value is not False]


class OwnQuestion(Settings):
    ask: Text
    answer: Text = ""
    number: Formula | None = None
    id: Annotated[str, Field(pattern=r"^\w+$")] | None = None
    points: Annotated[Number, Field(ge=0)] = 2

    @model_validator(mode="after")
    def _has_an_answer(self) -> Self:
        if not (self.answer or self.number):
            raise ValueError("needs an answer in words, a formula for its number, or both")
        return self


class Teaching(Settings):
    course: Text | None = None
    instructions: Text | None = None
    decimals: Annotated[int, Field(ge=0, le=10)] | None = None
    notation: Literal["beta", "b"] = "beta"
    preset: Preset | None = None
    questions: list[str] | None = None
    wording: dict[str, Text] = {}
    show: Annotated[list[FurtherOutput], BeforeValidator(_listed)] = []
    skip: list[str] = []
    points: dict[str, Annotated[Number, Field(ge=0)]] = {}
    extra: list[OwnQuestion] = []
    sample_size: Annotated[int, Field(ge=5)] | None = None
    plant: Annotated[list[Fault], BeforeValidator(_listed)] = []
    essays: list[str] = []
    variants: Annotated[int, Field(ge=0, le=500)] | None = None

    @property
    def gives_t(self) -> bool:
        """Whether the worksheet prints the slope's t, or leaves it to be worked."""
        return self.preset != "exam"


class Style(Settings):
    accent: Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")] = "#14578c"
    logo: Path | None = None
    css: Path | None = None
    templates: Path | None = None
    paper: Literal["A4", "Letter"] = "A4"
    sections: Annotated[list[Section], Field(min_length=1)] | None = None
    apa: bool = False
    notes: dict[Section, Text] = {}


class Config(Settings):
    data: Annotated[str | None, Field(repr=False, exclude=True)] = None  # A URL may hold a token.
    data_env: EnvironmentVariable | None = None
    sheet: Name | None = None
    response: Name
    predictor: Name
    title: Text | None = None
    subtitle: Text | None = None
    author: Text | None = None
    date: Text | None = None
    row_label: Name | None = None
    order: Name | None = None
    file_order: bool = False
    subject: Name | None = None
    group: Name | None = None
    weights: Name | None = None
    weight_type: WeightType | None = None
    intercept: bool = True
    method: Literal["auto", "textbook"] = "auto"
    filter: Formula | None = None
    derive: dict[str, Formula] = {}
    columns: Annotated[list[Name], Field(max_length=60)] | None = None
    ignore: list[Name] = []
    step: Positive | None = None
    center: Value | None = None
    confidence: Annotated[Number, Field(ge=0.5, lt=1)] = 0.95
    alpha: Annotated[Number, Field(gt=0, le=0.5)] = 0.05
    alternative: Literal["two-sided", "greater", "less"] = "two-sided"
    null_slope: Number = 0
    outlier_cutoff: Positive = 2
    cooks_cutoff: Positive = 0.5
    study: Study = Field(default_factory=Study)
    variables: dict[str, VariableSettings] = {}
    predict: Annotated[list[Predict], Field(max_length=10_000), _entries("x")] = []
    forecast: Annotated[int, Field(ge=1, le=1000)] | None = None
    predict_file: Annotated[str | None, Field(repr=False, exclude=True)] = None
    inverse: Annotated[list[Inverse], Field(max_length=10_000), _entries("y")] = []
    calibration: bool = False
    read: Read = Field(default_factory=Read)
    sql: Sql | None = None
    gates: Gates = Field(default_factory=Gates)
    teaching: Teaching = Field(default_factory=Teaching)
    style: Style = Field(default_factory=Style)

    @property
    def shown_columns(self) -> list[str]:
        """The only columns whose values an output may hold."""
        roles = (self.predictor, self.response, self.row_label, self.order, self.group, self.weights)
        return list(filter(None, (*roles, *(self.columns or ()))))

    @property
    def is_ordinary(self) -> bool:
        """Whether the fit is ordinary least squares: with an intercept, and no weights."""
        return self.intercept and not self.weights

    @property
    def calibrates(self) -> bool:
        return self.calibration or bool(self.inverse)

    def for_a_class(self) -> Self:
        """Without the further jobs, which no worksheet asks about."""
        if not self.is_ordinary:
            raise ConfigError(
                "Worksheets and keys teach ordinary least squares. Remove weights and intercept, or build the report."
            )
        unasked: dict[str, Any] = {**dict.fromkeys(("group", "forecast", "predict_file")), "inverse": []}
        return self.model_copy(update={**unasked, "calibration": False})

    def against_zero(self) -> Self:
        """The settings for asking whether there is any slope at all."""
        return self.model_copy(update={"null_slope": 0, "alternative": "two-sided"})

    def without_source(self) -> Self:
        """The settings that a document may see: no address, query or name of an ignored column."""
        return self.model_copy(update={"data": None, "predict_file": None, "sql": None, "ignore": []})
