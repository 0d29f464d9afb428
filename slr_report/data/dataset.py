"""The columns that a report uses, parsed, derived and filtered, but not yet checked as a sample."""

from collections import Counter
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from slr_report.config.settings import Config, Gates, VariableSettings
from slr_report.data.checksum import checksum_of
from slr_report.data.column import Column, Fault, Kind
from slr_report.data.doubts import aggregate_faults, code_faults
from slr_report.data.formulas.evaluation import evaluate
from slr_report.data.formulas.parsing import parse_formula
from slr_report.data.formulas.tree import Term, TypedFormula
from slr_report.data.names import find_column, folded, is_named_as_identifier, is_named_as_unit, tidied
from slr_report.data.reading import Data, read_table
from slr_report.data.source import Note, Source
from slr_report.data.table import Request, Table, spelt
from slr_report.data.text_type import TEXT
from slr_report.errors import ConfigError, quoted, suggestion, withheld

DEFAULT_COLUMNS = 8
MOST_COLUMNS_SEARCHED, MOST_CELLS_SEARCHED = 500, 50_000_000
SUSPECT_ROWS = "has rows that look like totals or remarks, but cannot be shown to be"
SUSPECT_ROWS_FIX = (
    "If they are not observations, delete them, filter them out, or set skip_footer or skip_after_header "
    "under [read]. If they are, set keep_totals = true there."
)
BESIDE_THE_MODEL = ("row_label", "order", "subject", "group", "weights")
ROWS_FOR_THREADS, THREADS = 100_000, 4
KINDS: dict[str | None, Kind] = {"number": "number", "date": "date", "category": "text"}


@dataclass(frozen=True)
class Recipe:
    """The steps from the file to the model's columns, for scripts that repeat them."""

    inputs: tuple[Column, ...]  # Without their values.
    derived: tuple[tuple[str, TypedFormula], ...]
    filter: TypedFormula | None

    def sources(self, name: str) -> set[str]:
        """The file's columns that a column is made from, by their folded names."""
        needed = {folded(name)}
        for derived, formula in reversed(self.derived):
            if folded(derived) in needed:
                needed = needed - {folded(derived)} | set(map(folded, formula.names))
        return needed

    def terms(self) -> list[Term]:
        """Every part of every formula."""
        formulas = filter(None, [*(formula for _, formula in self.derived), self.filter])
        return [part for formula in formulas for part in formula.term.parts()]


@dataclass(frozen=True)
class Dataset:
    source: Source
    columns: dict[str, Column]
    roles: dict[str, str]  # The column behind each of the config's keys, such as "response".
    settings: dict[str, VariableSettings]
    described: tuple[str, ...]
    shown: tuple[str, ...]  # The columns that the user named, whose values alone may reach an output.
    width: int
    unsearched: int  # The columns that there was no budget to read.
    kept: NDArray[np.bool_]
    row_faults: tuple[Fault, ...]
    recipe: Recipe
    group: str | None = None

    def role(self, key: str) -> Column | None:
        """The column behind one of the config's keys, if it is set."""
        return self.columns[self.roles[key]] if key in self.roles else None

    def label_of(self, name: str) -> str | None:
        """The config's label for a column, or else the file's."""
        return self.settings.get(name, VariableSettings()).label or getattr(self.columns.get(name), "label", None)

    @property
    def faults(self) -> tuple[Fault, ...]:
        """The unreadable cells that stop the analysis: those that it needs, in the rows that it keeps."""
        needed = filter(None, map(self.role, ("response", "predictor", "order", "subject", "group", "weights")))
        rows = self.columns[self.roles["response"]].values.index
        faults = (*self.row_faults, *(fault for column in needed for fault in column.faults))
        return tuple(found for fault in faults if len((found := fault.within(rows[self.kept])).cells))

    def subset(self, positions: NDArray[np.intp], group: str) -> "Dataset":
        """One group's rows, with a checksum of their own, so that other groups' changes do not touch it."""
        columns = {name: column.take(positions) for name, column in self.columns.items()}
        kept = self.kept[positions]
        return replace(self, source=_summed(self.source, columns, kept), columns=columns, kept=kept, group=group)


def load_dataset(config: Config, data: Data = None, by: str | None = None) -> Dataset:
    """Read the source, and make the data set from it."""
    dataset = dataset_from(read_table(config, wanted_columns(config, by), data), config, by)
    pa.default_memory_pool().release_unused()  # The raw cells, which the fit would otherwise come on top of.
    return dataset


def wanted_columns(config: Config, by: str | None = None) -> tuple[str, ...]:
    """The names that the config expects to find in the file itself, those behind y and x first."""
    behind: dict[str, list[str]] = {}
    for name, text in config.derive.items():
        used = parse_formula(text, f"derive.{name}").names
        behind[folded(name)] = list(dict.fromkeys(source for one in used for source in behind.get(folded(one), [one])))
    named = [*_roles(config, by).values(), *(parse_formula(config.filter, "filter").names if config.filter else ())]
    return tuple(
        dict.fromkeys(source for name in (*named, *config.derive) for source in behind.get(folded(name), [name]))
    )


@withheld("The data's columns do not suit the config.")
def dataset_from(table: Table, config: Config, by: str | None = None, screening: bool = False) -> Dataset:
    """Parse, derive and filter the columns that the config needs, and others up to a budget.

    A screening needs them all, and has only the response to stand for its predictor.
    """
    builder = _Builder(table, config, by)
    derived = tuple(builder.derive(tidied(name), text) for name, text in config.derive.items())
    condition, kept, faults = (
        builder.filter(config.filter) if config.filter else (None, np.ones(table.length, bool), ())
    )
    if table.suspects and not config.read.keep_totals:
        faults += (Fault(table.source.name, pd.Series(table.suspects, dtype=TEXT), SUSPECT_ROWS, SUSPECT_ROWS_FIX),)
    roles = {key: builder.column(name, key).name for key, name in _roles(config, by).items()}
    if roles["response"] == roles["predictor"] and not screening:
        raise ConfigError(f"The response and the predictor are both {quoted(roles['response'])}. Choose two columns.")
    for key, wanted in (("subject", "people or units"), ("group", "groups")):
        if roles.get(key) in (roles["response"], roles["predictor"]):
            raise ConfigError(f"{key}: {quoted(roles[key])} is in the model. Name the column of {wanted}.")
    modelled = {roles[key] for key in ("response", "predictor", "order", "weights", "--by") if key in roles}
    needed = modelled.union(
        *(map(folded, formula.names) for _, formula in derived), map(folded, condition.names if condition else ())
    )
    inputs = tuple(column.take(slice(0)) for name, column in builder.read.items() if {name, folded(name)} & needed)
    others, most = builder.others(), min(MOST_COLUMNS_SEARCHED, MOST_CELLS_SEARCHED // max(table.length, 1))
    most = len(others) if screening else most
    described = builder.described(roles, others[:most])
    shown = tuple(dict.fromkeys(builder.column(name, "columns").name for name in config.shown_columns))
    names = dict.fromkeys((*roles.values(), *described, *others[:most]))
    columns = {name: builder.column(name, "columns") for name in names}
    faults += builder.doubts(roles, columns, kept)
    source = table.source if table.source.checksum else _summed(table.source, columns, kept)
    source = replace(source, notes=tuple(note.within(shown) for note in source.notes))
    recipe = Recipe(inputs, derived, condition)
    width = sum(name not in builder.ignored for name in builder.names)
    unsearched = len(set(others) - set(names))
    return Dataset(source, columns, roles, builder.settings, described, shown, width, unsearched, kept, faults, recipe)


def columns_from(table: Table, config: Config, names: Iterable[str], kinds: Mapping[str, Kind]) -> list[Column]:
    """Some columns of another table, read as these kinds and derived as the config says, with no rows left out."""
    builder = _Builder(table, config, None)
    builder.kinds |= {folded(name): kind for name, kind in kinds.items()}
    for name, text in config.derive.items():
        builder.derive(tidied(name), text)
    return [builder.column(name, "predict_file") for name in names]


def _summed(source: Source, columns: dict[str, Column], kept: NDArray[np.bool_]) -> Source:
    """The filter's verdicts count too, since the columns that it reads may not be among these."""
    return replace(source, checksum=checksum_of([*(column.values for column in columns.values()), pd.Series(kept)]))


def _roles(config: Config, by: str | None) -> dict[str, str]:
    named = {key: getattr(config, key) for key in ("response", "predictor", *BESIDE_THE_MODEL)}
    named["order"] = config.order or (config.predictor if config.forecast else None)
    named |= {"gates.date_column": config.gates.date_column, "--by": by}
    return {key: name for key, name in named.items() if name}


class _Builder:
    """Parses each column once, on first use. A derived column may take the name of one in the file."""

    def __init__(self, table: Table, config: Config, by: str | None) -> None:
        self.table, self.config = table, config
        self.context = table.context(Request(table.source.name, wanted_columns(config, by), config.read))
        self.rows = pd.RangeIndex(1, table.length + 1)
        self.names = list(table.names)
        self.read: dict[str, Column] = {}
        self.derived: dict[str, Column] = {}
        self.kinds: dict[str, Kind] = {}  # By folded name, where another file has shown them.
        everything = list(dict.fromkeys([*self.names, *map(tidied, config.derive)]))
        unwanted = set(map(folded, config.ignore))
        self.ignored = {name for name in everything if folded(name) in unwanted}
        if absent := unwanted - set(map(folded, self.ignored)):  # A misspelling would leave a column in view.
            name = next(name for name in config.ignore if folded(name) in absent)
            raise ConfigError(f"There is no column {quoted(name)} (ignore). {suggestion(name, everything, 'columns')}")
        self.settings = {self._find(name, everything, "variables"): found for name, found in config.variables.items()}
        self.wanted = set(map(folded, wanted_columns(config, by)))
        self.shown = set(map(folded, config.shown_columns))
        self.verbatim = {folded(name) for name in (config.row_label, config.subject, by) if name} - {
            folded(config.predictor)
        }

    def column(self, wanted: str, key: str) -> Column:
        name = self._find(wanted, self.names, key)
        if name not in self.derived and name not in self.read:
            declared = None if name in map(tidied, self.config.derive) else self._declared_kind(name)
            if name in self.table.codes and folded(name) == folded(self.config.response):
                declared = "number"
            verbatim = folded(name) in self.verbatim
            column = self.table.column(name, declared, self.context, keep_case=verbatim)
            names_units = is_named_as_identifier(name) or is_named_as_unit(name)
            in_model = folded(name) in self.wanted
            if (verbatim or (names_units and not in_model)) and column.faults and not declared:
                column = self.table.column(name, "text", self.context, keep_case=True)
            if folded(name) in self.shown:
                column = replace(column, faults=tuple(replace(fault, quotable=True) for fault in column.faults))
            elif self.table.source.layout:  # What was taken for a row of units may be a row of data.
                column = replace(column, unit=None if name in self.table.units else column.unit, description=None)
            self.read[name] = column
        return self.derived.get(name) or self.read[name]

    def derive(self, name: str, text: str) -> tuple[str, TypedFormula]:
        formula, values, inputs = self._evaluate(text, f"derive.{name}")
        kind = formula.term.kind
        notes = tuple(dict.fromkeys(note for column in inputs for note in column.notes))
        if undefined := int((values.isna() & np.all([column.values.notna() for column in inputs], axis=0)).sum()):
            notes += (Note("undefined", undefined, column=name),)
        if self._declared_kind(name) == "text" and kind == "number":
            kind, values = "text", values.map(spelt, na_action="ignore").astype(TEXT)
        faults = tuple(fault for column in inputs for fault in column.faults)
        self.derived[name] = Column(name, kind, values, formula=text, notes=notes, faults=faults)
        if name not in self.names:
            self.names.append(name)
        return name, formula

    def filter(self, text: str) -> tuple[TypedFormula, NDArray[np.bool_], tuple[Fault, ...]]:
        formula, values, inputs = self._evaluate(text, "filter")
        if formula.term.kind != "boolean":
            raise formula.error("a filter must be true or false for each row, as in age >= 25.")
        faults = tuple(fault for column in inputs for fault in column.faults)
        # A row that an unreadable cell leaves undecided stays, so that its fault is reported.
        undecided = self.rows.isin([row for fault in faults for row in fault.cells.index]) & values.isna().to_numpy()
        return formula, values.to_numpy(dtype=bool, na_value=False) | undecided, faults

    def described(self, roles: dict[str, str], searched: list[str]) -> tuple[str, ...]:
        in_formulas = [*self.derived, *self.read]
        if self.table.length >= ROWS_FOR_THREADS:
            with ThreadPoolExecutor(THREADS) as cores:  # Arrow parses without Python's lock.
                list(cores.map(lambda name: self.column(name, "columns"), searched))
        first = [roles[key] for key in ("predictor", "response", *BESIDE_THE_MODEL) if key in roles]
        if self.config.columns is not None:
            return tuple(
                dict.fromkeys([*first[:2], *(self.column(name, "columns").name for name in self.config.columns)])
            )
        chosen = dict.fromkeys([*first, *(name for name in self.settings if self.names.count(name) == 1)])
        others = (name for name in [*in_formulas, *self.names] if name not in self.ignored)
        for name in islice(others, len(in_formulas) + 3 * DEFAULT_COLUMNS):
            if len(chosen) < DEFAULT_COLUMNS and self.names.count(name) == 1 and not name.startswith("column "):
                chosen |= {name: None} if self.column(name, "columns").values.count() else {}
        return tuple(chosen)

    def doubts(self, roles: dict[str, str], columns: dict[str, Column], kept: NDArray[np.bool_]) -> tuple[Fault, ...]:
        """Codes in what the model is made from, and rows that sum up others."""
        modelled = self.config.model_copy(update={**dict.fromkeys(BESIDE_THE_MODEL), "gates": Gates()})
        used = set(map(folded, wanted_columns(modelled)))
        inputs = [column for name, column in self.read.items() if folded(name) in used]
        found = list(code_faults(inputs, self.table.meanings, self.config.read))
        if not self.config.read.keep_totals:
            pair, apart = (
                [columns[roles[key]] for key in ("predictor", "response")],
                (roles["predictor"], roles.get("--by")),
            )
            found += aggregate_faults(pair, [column for name, column in columns.items() if name not in apart], kept)
        return tuple(found)

    def others(self) -> list[str]:
        """Every column that may be looked at, and that a name can pick out."""
        uses = Counter(self.names)
        return [name for name in self.names if uses[name] == 1 and name not in self.ignored]

    def _find(self, wanted: str, names: list[str], key: str) -> str:
        try:
            name = find_column(wanted, names, key, self.ignored)
        except ConfigError as error:
            raise ConfigError(f"{error} {self.table.source.encoding_advice}".strip(), error.public) from None
        if name in self.ignored:
            raise ConfigError(f"{quoted(name)} is named by both ignore and {key}. Remove it from one of them.")
        return name

    def _declared_kind(self, name: str) -> Kind | None:
        settings = self.settings.get(name, VariableSettings())
        return KINDS.get(settings.type) or ("text" if settings.reference else self.kinds.get(folded(name)))

    def _evaluate(self, text: str, key: str) -> tuple[TypedFormula, pd.Series, list[Column]]:
        formula = parse_formula(text, key)
        inputs = {name: self.column(name, key) for name in formula.names}
        return *evaluate(formula, inputs, self.rows), list(inputs.values())
