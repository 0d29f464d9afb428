"""What a user can fix. Each message names the cause, the place and the remedy."""

import contextlib
import difflib
from collections.abc import Iterable, Iterator, Sequence

GATE_FAILED = 4
ONE_PREDICTOR = (
    "Simple regression has one predictor and one response. Build a report for each pair, "
    "or split the rows by the other column with: slr-report batch ... --by COLUMN"
)


class ReportError(Exception):
    """Any failure that is explained to the user instead of traced.

    `public` stands for the message in a file that others may read, where the message is for the console alone.
    """

    exit_code = 1

    def __init__(self, message: str, public: str | None = None) -> None:
        super().__init__(message)
        self.public = public


class OutputError(ReportError):
    """An output could not be made or written."""


class ConfigError(ReportError):
    """The call or the config is wrong."""

    exit_code = 2


class DataError(ReportError):
    """The data cannot be read or analysed."""

    exit_code = 3


@contextlib.contextmanager
def withheld(public: str) -> Iterator[None]:
    """For steps whose errors may quote a server, or cells and headings that the user never named."""
    try:
        yield
    except ReportError as error:
        error.public = error.public or public
        raise


def quoted(value: object) -> str:
    """A user's value, short enough for a message and with no control characters to upset a terminal."""
    text = "".join(letter if letter.isprintable() else " " for letter in str(value)[:200])
    return f'"{text}"' if len(text) <= 70 else f'"{text[:67]}..."'


def listed(items: Sequence[object], most: int = 5, total: int | None = None) -> str:
    """The first few items, and how many more there are."""
    shown = [str(item) for item in items[:most]]
    more = (total or len(items)) - len(shown)
    return ", ".join(shown) + (f" and {more:,} more" if more else "")


def one_of(items: Sequence[str]) -> str:
    """The items as "a, b or c"."""
    return " or ".join(filter(None, (", ".join(items[:-1]), items[-1])))


def rows_named(rows: Sequence[int]) -> str:
    """The first few of some rows, by number."""
    return f"row {rows[0]}" if len(rows) == 1 else f"rows {listed(rows)}"


def suggestion(name: str, choices: Iterable[str], plural: str) -> str:
    """The nearest of the choices to a misspelt name, or else what the choices are."""
    folded = {choice.casefold(): choice for choice in choices}
    if nearest := difflib.get_close_matches(name.casefold()[:100], folded, n=1):
        return f"Did you mean {quoted(folded[nearest[0]])}?"
    return f"The {plural} are {listed([quoted(choice) for choice in folded.values()], most=15)}."


def missing_extra(what: str, package: str, extra: str) -> DataError:
    """The error for an optional library that is not installed."""
    return DataError(f'{what} needs the "{extra}" extra, which is not installed. Run: pip install {package}')
