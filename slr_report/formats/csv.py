"""The scored file, or else the fitted rows, for a spreadsheet."""

import codecs
import io

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from slr_report.data.table import spelt
from slr_report.data.text_type import TEXT
from slr_report.file_names import FORMULA_START, PLAIN_NUMBER, defused
from slr_report.formats.frames import fitted_rows, unknowns_of
from slr_report.formats.publication import Publication


def write(publication: Publication) -> bytes:
    """The same for every edition."""
    document, found = publication.document, publication.document.findings
    if document.scored is not None and document.new_rows:
        return spreadsheet(document.scored, document.new_rows.has_decimal_commas)
    rows = fitted_rows(found).reset_index()
    return spreadsheet(pd.concat([rows, unknowns_of(document)], ignore_index=True) if found.calibration else rows)


def spreadsheet(frame: pd.DataFrame, decimal_commas: bool = False) -> bytes:
    """Text that a spreadsheet would run as a formula gets the apostrophe that keeps it text."""
    columns = [_cells(frame.iloc[:, place], decimal_commas) for place in range(frame.shape[1])]
    table, file = pa.Table.from_arrays(columns, [defused(str(name)) for name in frame.columns]), io.BytesIO()
    arrow_csv.write_csv(table, file, arrow_csv.WriteOptions(delimiter=";" if decimal_commas else ","))
    content = file.getvalue()
    return content if content.isascii() else codecs.BOM_UTF8 + content  # Excel needs it to see UTF-8.


def _cells(values: pd.Series, decimal_commas: bool) -> pa.Array:
    if pd.api.types.is_numeric_dtype(values):
        numbers = pa.array(values, from_pandas=True)
        return pc.replace_substring(numbers.cast(pa.string()), ".", ",") if decimal_commas else numbers
    text = pa.array(
        (values.map(spelt) if values.dtype == object else values).astype(TEXT), pa.large_string(), from_pandas=True
    )
    runs = pc.and_not(pc.match_substring_regex(text, FORMULA_START), pc.match_substring_regex(text, PLAIN_NUMBER))
    return pc.if_else(runs, pc.utf8_replace_slice(text, 0, 0, "'"), text) if pc.any(runs).as_py() else text
