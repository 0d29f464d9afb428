"""Limits on input, set well above real use so that only a wrong file meets them."""

from slr_report.errors import DataError

MAX_BYTES = 4_000_000_000
MAX_COLUMNS = 10_000
# Real data packs by a factor of 3 to 30; far beyond that, a file is damaged or built to exhaust memory.
MAX_EXPANSION = 200
FREELY_UNPACKED_BYTES = 100_000_000


def check_size(size: int, name: str) -> None:
    """Refuse a source of too many bytes."""
    if size > MAX_BYTES:
        raise DataError(f"{name} is over the 4 GB limit. Export only the columns that you need, or use Parquet.")


def check_unpacked(unpacked: int, packed: int, name: str) -> None:
    """Refuse a file that unpacks to too much."""
    if unpacked > min(MAX_BYTES, max(FREELY_UNPACKED_BYTES, packed * MAX_EXPANSION)):
        raise DataError(
            f"{name} unpacks to more than the limit (4 GB, or {MAX_EXPANSION} times its own size). "
            "If the file is sound, export the columns that you need as plain CSV."
        )


def check_width(columns: int, name: str) -> None:
    """Refuse a table of too many columns."""
    if columns > MAX_COLUMNS:
        raise DataError(
            f"{name} has {columns:,} columns, over the limit of {MAX_COLUMNS:,}. "
            "Each observation should be a row; export only the columns that you need."
        )
