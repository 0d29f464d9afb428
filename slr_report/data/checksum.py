"""A checksum for data that is not a whole file."""

import hashlib
from collections.abc import Iterable

import pandas as pd


def checksum_of(columns: Iterable[pd.Series]) -> str:
    """Of the values and their row numbers."""
    digest = hashlib.sha256()
    for column in columns:
        digest.update(pd.util.hash_pandas_object(column).to_numpy())
    return digest.hexdigest()
