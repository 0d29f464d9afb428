"""A sheet whose live formulas give the prediction and the textbook's intervals for a typed x."""

import datetime as dt
from collections.abc import Mapping

import numpy as np

from slr_report.analysis.inference import critical_t
from slr_report.data.variable import Variable
from slr_report.document.document import Document
from slr_report.formats.excel.book import Book, Sheet
from slr_report.formats.excel.cells import FIRST_DATE, Value, date_format, fixed_format

WIDTHS = (58, 20, 20)
# The rows of the working, which formulas name in braces. A name stands for its cell in column B.
ASKED = ("x", "confidence", "weight")
ANSWERS = ("prediction", "pred_low", "pred_high", "conf_low", "conf_high")
WORKING = ("at", "fit", "error", "t", "margin")
CONSTANTS = (
    "centre",
    "centre_fit",
    "slope",
    "centre_error",
    "slope_error",
    "sigma",
    "df",
    "lowest",
    "highest",
    "origin",
)
PROSE = {"title": "section", "about": "text", "caveat": "small"} | dict.fromkeys(
    ("answers", "working", "model"), "heading"
)
LAYOUT = ("title", "about", *ASKED, "doubt", "answers", *ANSWERS, "caveat", "working", *WORKING, "model", *CONSTANTS)
GROUP_COLUMNS = {"levels": "A", "fits": "B", "errors": "C"}  # Below all of those.


def has_dates(x: Variable) -> bool:
    """Whether x is a date that Excel can hold. An earlier one is typed as a number of days."""
    return bool(x.origin and x.origin >= FIRST_DATE)


class Calculator:
    def __init__(self, document: Document, words: Mapping[str, str]) -> None:
        found = self._found = document.findings
        self._words, self._x, self._y = words, found.sample.predictor, found.sample.response
        self._case, self._digits = found.worked_prediction, document.digits
        self._has_dates = has_dates(self._x)

    def write(self, book: Book) -> None:
        """Each formula is stored with its value, for programs that do not calculate."""
        sheet, words, values = book.sheet(self._words["calculator"], WIDTHS), self._words, self._values()
        sheet.cells.hide_gridlines(2)
        rows = [name for name in LAYOUT if name in values or (name in PROSE and words[name])]
        cells = {name: f"$B${place}" for place, name in enumerate(rows, 1)}
        first, last = len(rows) + 2, len(rows) + 1 + len(self._x.levels)
        cells |= {name: f"${column}${first}:${column}${last}" for name, column in GROUP_COLUMNS.items()}
        formulas = {name: formula.format(**cells) for name, formula in self._formulas().items() if name in values}
        for name in rows:
            if name in PROSE:
                sheet.paragraph(words[name], PROSE[name])
                continue
            look = "input" if name in ASKED else "warning" if name == "doubt" else "bold" if name in ANSWERS else "text"
            format, label = (
                book.format(look, self._format(name), "right", False),
                "" if name == "doubt" else words[name],
            )
            if name in formulas:
                sheet.cells.write_formula(sheet.row, 1, formulas[name], format, values[name])
            else:
                sheet.put(1, values[name], format)
            sheet.line([(Value.of(label), "text", "left", 1)])
        if self._x.levels:
            sheet.cells.data_validation(
                cells["x"].replace("$", ""), {"validate": "list", "source": f"={cells['levels']}"}
            )
            self._write_groups(sheet)

    def _write_groups(self, sheet: Sheet) -> None:
        codes, model = np.arange(len(self._x.levels), dtype=float), self._found.model
        headings = [self._words[name] for name in ("x", "fit", "error")]
        groups = zip(self._x.levels, model.predict(codes).tolist(), model.error_at(codes).tolist(), strict=True)
        for row in (headings, *groups):
            look = "heading" if row is headings else "text"
            sheet.line([(Value.of(one), look, "right" if place else "left", 1) for place, one in enumerate(row)])

    def _formulas(self) -> dict[str, str]:
        x, text = self._x, {name: self._words[name].replace('"', '""') for name in ("doubt", "unusable")}
        usable = (
            "SUMPRODUCT(--EXACT({levels},{x}))=1"
            if x.levels
            else "AND(ISNUMBER({x}),{x}>0)"
            if x.logged
            else "ISNUMBER({x})"
        )
        weighed = "/{weight}" if self._found.model.weight_type == "precision" else ""
        own = "EXP({})" if self._y.logged else "{}"
        formulas = {
            "at": "LN({x})" if x.logged else "{x}-{origin}" if self._has_dates else "{x}",
            "fit": "{centre_fit}+{slope}*({at}-{centre})",
            "error": "SQRT({centre_error}^2+({slope_error}*({at}-{centre}))^2)",
            "t": "TINV(1-{confidence},{df})",
            "margin": "{t}*SQRT({sigma}^2" + weighed + "+{error}^2)",
            "prediction": own.format("{fit}"),
            "pred_low": own.format("{fit}-{margin}"),
            "pred_high": own.format("{fit}+{margin}"),
            "conf_low": own.format("{fit}-{t}*{error}"),
            "conf_high": own.format("{fit}+{t}*{error}"),
        }
        beyond = f'IF(OR({{x}}<{{lowest}},{{x}}>{{highest}}),"{text["doubt"]}","")'
        if x.levels:  # MATCH would ignore letter case, and take * for any text.
            formulas |= {
                "fit": "SUMPRODUCT(--EXACT({levels},{x}),{fits})",
                "error": "SUMPRODUCT(--EXACT({levels},{x}),{errors})",
            }
            beyond = '""'
        guarded = {name: f'=IF({usable},{formula},"")' for name, formula in formulas.items()}
        return guarded | {"doubt": f'=IF({usable},{beyond},"{text["unusable"]}")'}

    def _values(self) -> dict[str, float | str | dt.datetime]:
        found, case, model = self._found, self._case, self._found.model
        working = case.working
        values: dict[str, float | str | dt.datetime] = {
            "x": self._typed(case.case.x), "confidence": found.config.confidence,
            "doubt": self._words["doubt"] * case.extrapolation, "prediction": case.fit,
            **{name: getattr(case, name) for name in ANSWERS[1:]}, "fit": working.fit, "error": working.error,
            "t": critical_t(found.config.confidence, model.df), "margin": working.margin, "sigma": model.sigma,
            "df": model.df, **({"weight": working.weight} if model.weight_type == "precision" else {}),
        }  # fmt: skip
        if self._x.levels:
            return values
        centre = np.array([model.surest_x])
        return values | {
            "at": working.x, "centre": model.surest_x, "centre_fit": float(model.predict(centre)[0]),
            "slope": found.coefficients[1].estimate, "centre_error": float(model.error_at(centre)[0]),
            "slope_error": found.coefficients[1].std_error,
            "lowest": self._typed(found.x.minimum), "highest": self._typed(found.x.maximum),
            **({"origin": self._typed(0)} if self._has_dates else {}),
        }  # fmt: skip

    def _typed(self, x: float) -> float | str | dt.datetime:
        return self._x.levels[int(x)] if self._x.levels else self._x.moment(x) if self._has_dates else x

    def _format(self, name: str) -> str:
        if name in ("x", "lowest", "highest", "origin") and self._has_dates:
            return date_format(bool((self._found.sample.x % 1).any()) or self._x.moment(0).time() != dt.time())
        if name in ANSWERS:
            return fixed_format(self._digits.y.decimals_at(self._case.fit))
        return "0.0%" if name == "confidence" else "@" if name == "x" and self._x.levels else "General"
