"""Earlier results, read for what they remember of a job."""

import contextlib
import datetime as dt
import glob
import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Self

from pydantic import TypeAdapter

from slr_report.analysis.baseline import History, Run, Snapshot, Term, snapshot_of
from slr_report.errors import ConfigError
from slr_report.paths import PathLike, dated, user_path
from slr_report.version import SCHEMA_VERSION

MAX_RESULTS_BYTES = 100_000_000

# What results meant before they had these keys.
ORDINARY = {"weights": None, "weight_type": None, "through_zero": False}


@dataclass(frozen=True)
class Place:
    """Where a job keeps its results. The two paths differ only if its name holds `{date}`."""

    earlier: Path  # Which need not exist.
    today: Path

    @classmethod
    def named(cls, pattern: PathLike) -> Self:
        """The place that --compare-to names."""
        return cls(next(iter(earlier_paths(pattern)), dated(pattern, dt.date.min)), dated(pattern))


def earlier_paths(pattern: PathLike) -> list[Path]:
    """What exists at a path, latest first. `{date}` stands for each day before today."""
    name = str(user_path(pattern))
    found = map(Path, glob.glob(glob.escape(name).replace("{date}", "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]")))
    return sorted((path for path in found if "{date}" not in name or path < dated(pattern)), reverse=True)


def find_history(place: Place, current: Mapping[str, Any], accept: bool) -> History:
    """The earlier results' history, unless the owner has since accepted a run whose results are filed under today."""
    earlier, today = place.earlier, place.today
    if today != earlier and os.path.exists(today):
        with contextlib.suppress(ConfigError):  # They are about to be replaced.
            latest, before = read_history(today, current, accept), read_history(earlier, current, accept=True)
            if any(run.accepted and run not in before.runs for run in latest.runs):
                return latest
    return read_history(earlier, current, accept)


def read_history(path: Path, current: Mapping[str, Any], accept: bool) -> History:
    """Empty when the file does not exist yet, or holds another model and the owner accepts this one."""
    try:
        with path.open("rb") as file:
            earlier = json.loads(file.read(MAX_RESULTS_BYTES))
        if (version := int(earlier["schema_version"])) > SCHEMA_VERSION:
            raise ConfigError(f"{path} was written by a newer slr-report (results format {version}). Upgrade this one.")
        model = ORDINARY | earlier["model"]
        differing = [key for key, value in current["model"].items() if key != "origin" and model[key] != value]
        if differing and not accept:
            key = differing[0]
            raise ConfigError(
                f"{path} holds another model's results: its {key} is {model[key]!r}, not "
                f"{current['model'][key]!r}. Compare with this model's results, or pass --accept to start afresh."
            )
        now = snapshot_of(current)
        return History() if differing else _checked(_history_in(earlier, now), now)
    except FileNotFoundError:
        return History()
    except OSError as error:
        raise ConfigError(f"Cannot read the results to compare with, {path}: {error.strerror}.") from None
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError):
        raise ConfigError(
            f"{path} is not a whole results file. Compare with one written by -o results.json, or delete it."
        ) from None


def _history_in(results: Mapping[str, Any], now: Snapshot) -> History:
    own, passed = snapshot_of(results), results["gates"]["passed"]
    if results.get("history"):
        history = _adapter().validate_python(results["history"])
        return replace(history, baseline=own) if passed else history
    history = History()
    if not passed and (then := (results["change"] or {}).get("then")):
        # Release 0.1 kept only these figures of the run before, so this run's standard errors stand in for its own.
        terms = tuple(Term(value, term.std_error) for value, term in zip(then["estimates"], now.terms, strict=True))
        history = history.followed_by(Snapshot(then["n"], then["r_squared"], terms, {}, then["verdicts"], ()), True)
    return history.followed_by(own, passed)


def _checked(history: History, now: Snapshot) -> History:
    """Raises ValueError for a history that could not be compared with this run."""
    history = _adapter().validate_python(asdict(history))
    remembered: list[Run | Snapshot] = [*history.runs, *filter(None, [history.baseline])]
    for run in remembered:
        if run.n < 1 or len(run.terms) != len(now.terms) or not all(term.std_error > 0 for term in run.terms):
            raise ValueError
    if history.baseline and history.baseline.verdicts.keys() != now.verdicts.keys():
        raise ValueError
    return history


@cache
def _adapter() -> TypeAdapter[History]:
    return TypeAdapter(History)
