"""R's .rds and .rda files."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from slr_report.data.names import folded, tidied
from slr_report.data.readers.r_classes import CLASSES, Constructors, Vector
from slr_report.data.source import Source
from slr_report.data.table import Request, Table, table_from_frame
from slr_report.errors import ConfigError, DataError, listed, missing_extra, quoted


@dataclass(frozen=True)
class Frame:
    values: pd.DataFrame
    vectors: dict[str, Vector]

    def table(self, source: Source, request: Request) -> Table:
        """With what each column's class says of it."""
        vectors, wanted = self.vectors.items(), set(map(folded, request.wanted))
        is_file = not any(vector.is_retyped and folded(name) in wanted for name, vector in vectors)
        return replace(
            table_from_frame(self.values, replace(source, is_file=is_file)),
            units={name: vector.unit for name, vector in vectors if vector.unit},
            meanings={name: vector.meanings for name, vector in vectors},
            unknown_types={name: vector.unknown_type for name, vector in vectors if vector.unknown_type},
        )


def read_r(raw: bytes, request: Request, source: Source) -> Table:
    """The data frame in an .rds or .rda file."""
    try:
        import rdata
    except ImportError:
        raise missing_extra(f"Reading {request.name}", "rdata", "r") from None
    compact = dict(rdata.parser.DEFAULT_ALTREP_MAP)
    compact[b"compact_intseq"] = compact[b"compact_realseq"]  # rdata 1.1's own loses the last two values of 6:1.
    with warnings.catch_warnings(action="ignore"):  # About classes, such as tibble, that fall back to data.frame.
        parsed = rdata.parser.parse_data(raw, altrep_constructor_dict=compact)
        content = rdata.conversion.convert(parsed, Constructors(CLASSES | {"data.frame": _frame}))
    if isinstance(content, Frame):
        return content.table(source, request)
    objects = content if isinstance(content, dict) else {}
    frames = {str(name): found for name, found in objects.items() if isinstance(found, Frame)}
    if not frames:
        raise DataError(f"{request.name} holds no data frame. Save one with saveRDS(as.data.frame(...)).")
    wanted = set(map(folded, request.wanted))
    holding = [name for name, frame in frames.items() if wanted <= set(map(folded, frame.values))]
    chosen = [name for name in frames if name == request.sheet] if request.sheet else holding or list(frames)[:1]
    if len(chosen) != 1:
        raise ConfigError(f"Choose a data frame of {request.name} with --sheet: {listed(list(map(quoted, frames)))}.")
    return frames[chosen[0]].table(replace(source, part=chosen[0]), request)


def _frame(columns: Mapping[str, Any], about: Mapping[str, Any]) -> Frame:
    """A column that is itself a table or a list cannot be read, but stops nothing unless it is used."""
    vectors, series = {}, {}
    for name, column in columns.items():
        vector = column if isinstance(column, Vector) else Vector(column)
        values = vector.values
        if isinstance(values, np.ma.MaskedArray) and np.shape(values)[1:] in ((), (1,)):
            series[str(name)] = pd.Series(values.data.ravel(), dtype=object).mask(np.ma.getmaskarray(values).ravel())
        elif isinstance(values, list | dict | Frame) or np.shape(values)[1:] not in ((), (1,)) or vector.unknown_type:
            vector = replace(vector, unknown_type=vector.unknown_type or "list or matrix")
            series[str(name)] = pd.Series(dtype=float)
        else:
            series[str(name)] = pd.Series(np.ravel(values) if np.ndim(values) > 1 else values).reset_index(drop=True)
        vectors[tidied(str(name))] = vector
    names = np.asarray(about["row.names"])
    return Frame(pd.DataFrame(series | ({"row name": pd.Series(names)} if names.dtype.kind in "UO" else {})), vectors)
