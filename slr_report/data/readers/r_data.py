"""R's .rds and .rda files."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from slr_report.data.names import folded
from slr_report.data.source import Source
from slr_report.data.table import Request, Table, table_from_frame
from slr_report.errors import ConfigError, DataError, listed, missing_extra, quoted


def read_r(raw: bytes, request: Request, source: Source) -> Table:
    """The data frame in an .rds or .rda file."""
    try:
        import rdata
    except ImportError:
        raise missing_extra(f"Reading {request.name}", "rdata", "r") from None
    classes = {
        **rdata.conversion.DEFAULT_CLASS_MAP,
        "data.frame": _data_frame,
        "factor": _factor,
        "ordered": _factor,
        "Date": lambda days, _: pd.to_datetime(_floats(days), unit="D"),
        "POSIXct": lambda seconds, _: pd.to_datetime(_floats(seconds), unit="s"),
        "haven_labelled_spss": lambda codes, about: np.where(
            np.isin(codes, about.get("na_values", [])), np.nan, _floats(codes)
        ),
    }
    with warnings.catch_warnings(action="ignore"):  # About classes, such as tibble, that fall back to data.frame.
        content = rdata.conversion.convert(rdata.parser.parse_data(raw), classes)
    if isinstance(content, pd.DataFrame):
        return table_from_frame(content, source)
    objects = content if isinstance(content, dict) else {}
    frames = {str(name): found for name, found in objects.items() if isinstance(found, pd.DataFrame)}
    if not frames:
        raise DataError(f"{request.name} holds no data frame. Save one with saveRDS(as.data.frame(...)).")
    wanted = set(map(folded, request.wanted))
    holding = [name for name, frame in frames.items() if wanted <= set(map(folded, frame))]
    chosen = [name for name in frames if name == request.sheet] if request.sheet else holding or list(frames)[:1]
    if len(chosen) != 1:
        raise ConfigError(f"Choose a data frame of {request.name} with --sheet: {listed(list(map(quoted, frames)))}.")
    return table_from_frame(frames[chosen[0]], replace(source, part=chosen[0]))


def _floats(values: Any) -> np.ndarray:
    return np.ma.filled(np.ma.asarray(values).astype(float), np.nan)


def _factor(codes: Any, about: Mapping[str, Any]) -> pd.Categorical:
    levels = list(about["levels"])
    names = [None if np.isnan(code) else levels[int(code) - 1] for code in _floats(codes)]
    return pd.Categorical(names, [level for level in levels if level is not None])


def _data_frame(columns: Mapping[str, Any], about: Mapping[str, Any]) -> pd.DataFrame:
    """A column that is itself a table is left out, so that it stops nothing."""
    vectors = {}
    for name, values in columns.items():
        if isinstance(values, np.ma.MaskedArray):
            vectors[str(name)] = pd.Series(values.data.ravel(), dtype=object).mask(np.ma.getmaskarray(values).ravel())
        elif not isinstance(values, list | dict | pd.DataFrame) and np.shape(values)[1:] in ((), (1,)):
            vectors[str(name)] = pd.Series(np.ravel(values) if np.ndim(values) > 1 else values).reset_index(drop=True)
    names = np.asarray(about["row.names"])
    return pd.DataFrame(vectors | ({"row name": pd.Series(names)} if names.dtype.kind in "UO" else {}))
