"""Values and rows that would spoil the fit without a word. Each stops the run, and says how to settle it."""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from slr_report.config.settings import Read
from slr_report.config.writing import toml_list, toml_string
from slr_report.data.aggregates import named_as_aggregates, summing_rows
from slr_report.data.column import Column, Fault
from slr_report.data.missing_codes import missing_codes
from slr_report.data.table import spelt
from slr_report.data.text_type import TEXT
from slr_report.errors import quoted

KEEP_TOTALS = "If they are observations, set keep_totals = true under [read]."
NAME_COLUMNS_TRIED = 4


def code_faults(columns: list[Column], meanings: Mapping[str, Mapping[float, str]], settings: Read) -> Iterator[Fault]:
    """Among the file's columns that the model or its formulas use."""
    numbers = [column for column in columns if column.kind == "number"]
    real = set(settings.not_missing)
    codes = {
        column.name: [
            code
            for code in missing_codes(column.values.to_numpy(), meanings.get(column.name, {}))
            if spelt(code) not in real
        ]
        for column in numbers
    }
    for column in (column for column in numbers if codes[column.name]):
        own, labels = codes[column.name], meanings.get(column.name, {})
        written = {code: spelt(code) + (f" ({labels[code]})" if code in labels else "") for code in own}
        # Under [read] a code is missing in every column, so it must not be a real value in another.
        clashes = any(other.values.isin(set(own) - set(codes[other.name])).any() for other in numbers)
        drop = f"missing = {_with_codes(settings.missing, own)} under [read]"
        fix = (
            f"To leave those rows out, set {_filter(column, _with_codes([], own)) if clashes else drop}. "
            f"To fit them as they are, set not_missing = {_with_codes(settings.not_missing, own)} under [read]."
        )
        cells = column.values[column.values.isin(own)].map(written).astype(TEXT)
        yield Fault(f"Column {quoted(column.name)}", cells, 'has what look like codes for "no value"', fix)


def aggregate_faults(pair: list[Column], others: list[Column], kept: NDArray[np.bool_]) -> Iterator[Fault]:
    """`pair` is x and y, and `others` the columns that could name the rows."""
    summing = []
    if all(column.kind == "number" for column in pair):
        summing = np.flatnonzero(kept)[
            summing_rows(np.array([column.values.to_numpy()[kept] for column in pair]))
        ].tolist()
    for column in [column for column in others if column.kind == "text"][:NAME_COLUMNS_TRIED]:
        names = column.values if kept.all() else column.values[kept]
        sums = column.values.iloc[summing].dropna().tolist() if summing and names.dropna().is_unique else []
        if found := list(dict.fromkeys([*sums, *named_as_aggregates(names)])):
            fix = f"To leave them out, set {_filter(column, toml_list(found))}. {KEEP_TOTALS}"
            problem = "has rows that look like totals or averages of other rows"
            yield Fault(f"Column {quoted(column.name)}", names[names.isin(found)], problem, fix)
            return
    if summing:
        cells = pair[0].values.iloc[sorted(summing)].map(spelt)
        yield Fault("The data", cells, "have rows that are sums of other rows", f"Delete them. {KEEP_TOTALS}")


def _with_codes(listed: list[str], codes: list[float]) -> str:
    return f"[{', '.join([*map(toml_string, listed), *map(spelt, codes)])}]"


def _filter(column: Column, listing: str) -> str:
    name = column.name if column.name.isidentifier() else f"`{column.name}`"
    condition = f"{name} not in {listing}"
    condition = f"(missing({name}) or {condition})" if column.values.hasnans else condition
    return f"filter = {toml_string(condition)} (or add that to your filter, with and)"
