"""What changed since an earlier run, allowing for noise and for rows that both runs share."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from slr_report.analysis.findings import Findings
from slr_report.analysis.inference import Test, t_p_value
from slr_report.analysis.interpretation import Effect, effect_of
from slr_report.analysis.serial import as_numbers
from slr_report.data.sample import Sample
from slr_report.errors import ConfigError

SKETCH_SIZE = 256
# A job compares every night, so one false alarm in twenty would be crying wolf.
CHANGE_LEVEL = 0.005
# However much the runs share, a move of under about one standard error is not worth a word.
MOST_CORRELATION = 0.95


@dataclass(frozen=True)
class Snapshot:
    n: int
    r_squared: float
    response_mean: float
    estimates: tuple[float, ...]  # The slope, or each group's difference from the reference.
    std_errors: tuple[float, ...]  # Widened for unequal spread and for serial correlation.
    interval: Test
    verdicts: Mapping[str, str]


@dataclass(frozen=True)
class Change:
    status: Literal["first_run", "same_data", "within_noise", "changed"]
    then: Snapshot | None = None
    now: Snapshot | None = None
    effect_then: Effect | None = None
    shared_rows: int | None = None  # None where repeated values hide which rows are the same.
    shared_exactly: bool = False
    p_value: float | None = None
    sign_flipped: bool = False
    changed_verdicts: tuple[str, ...] = ()


def sketch(sample: Sample) -> list[str]:
    """The smallest hashes of the rows: enough to measure the overlap of two runs, too little to rebuild a row."""
    columns = (sample.role(key) for key in ("predictor", "response", "order", "row_label"))
    hashes = np.zeros(len(sample.y), dtype=np.uint64)
    for column in filter(None, columns):
        values = pd.Series(as_numbers(column)) if column.kind == "date" else column.values
        hashes = hashes * np.uint64(1_000_003) + pd.util.hash_pandas_object(values, index=False).to_numpy()
    smallest = np.partition(hashes, SKETCH_SIZE)[:SKETCH_SIZE] if len(hashes) > SKETCH_SIZE else hashes
    return [f"{value >> 16:012x}" for value in sorted(smallest.tolist())]


def compare(findings: Findings, current: Mapping[str, Any], earlier: Mapping[str, Any] | None, name: str) -> Change:
    """Both runs are read from their results, so that they are treated alike."""
    if earlier is None:
        return Change("first_run")
    for key, value in current["model"].items():
        if key != "origin" and earlier["model"][key] != value:
            raise ConfigError(
                f"{name} holds another model's results: its {key} is {earlier['model'][key]!r}, not {value!r}. "
                "Compare with this model's results, or delete that file to start afresh."
            )
    then, now = _snapshot(earlier), _snapshot(current)
    hashes = earlier["data"]["row_sketch"], current["data"]["row_sketch"]
    shared = _shared_rows(*hashes, then.n, now.n)
    overlap = 0 if shared is None else shared / math.sqrt(then.n * now.n)
    if findings.sample.predictor.kind == "date" or findings.sample.predictor.is_year or findings.sequence:
        overlap **= 3  # The rows that come and go lie at the ends of a trend, where they weigh most.
    p_values = []
    for before, after, error_before, error_after in zip(
        then.estimates, now.estimates, then.std_errors, now.std_errors, strict=True
    ):
        correlation = min(overlap, MOST_CORRELATION, error_before / error_after, error_after / error_before)
        variance = error_before**2 + error_after**2 - 2 * correlation * error_before * error_after
        p_values.append(
            t_p_value((after - before) / variance**0.5, max(1, min(then.n, now.n) - len(now.estimates) - 1))
        )
    p_value = min(1.0, min(p_values) * len(p_values))
    same = hashes[0] == hashes[1] and then.n == now.n and np.allclose(then.estimates, now.estimates, rtol=1e-12, atol=0)
    changed = p_value < CHANGE_LEVEL
    opposite = len(now.estimates) == 1 and then.estimates[0] * now.estimates[0] < 0
    return Change(
        "same_data" if same else "changed" if changed else "within_noise",
        then,
        now,
        effect_of(then.interval, findings.effect.step, findings.sample.response) if findings.effect else None,
        shared,
        max(then.n, now.n) <= SKETCH_SIZE,
        p_value,
        opposite and (changed or (then.interval.rejected and now.interval.rejected)),
        tuple(name for name, verdict in now.verdicts.items() if then.verdicts[name] != verdict),
    )


def _snapshot(results: Mapping[str, Any]) -> Snapshot:
    terms, order = results["coefficients"][1:], results["assumptions"]["independence"]
    memory = min(order["size"], 0.95) if order["reason"] == "runs" else 0
    widening = math.sqrt((1 + memory) / (1 - memory))
    slope = terms[0]
    return Snapshot(
        results["rows"]["used"],
        results["fit"]["r_squared"],
        results["data"]["response_mean"],
        tuple(term["estimate"] for term in terms),
        tuple(widening * max(term["std_error"], term["robust_std_error"] or 0) for term in terms),
        Test(
            slope["statistic"],
            slope["p_value"],
            slope["conf_low"] * slope["conf_high"] > 0,
            slope["estimate"],
            slope["conf_low"],
            slope["conf_high"],
        ),
        {name: check["verdict"] for name, check in results["assumptions"].items()},
    )


def _shared_rows(first: list[str], second: list[str], first_size: int, second_size: int) -> int | None:
    if any(len(set(hashes)) < 0.9 * len(hashes) for hashes in (first, second)):
        return None
    # Below the smaller of the two last hashes, both lists are complete.
    cut_off = [hashes[-1] for hashes, size in ((first, first_size), (second, second_size)) if size > len(hashes)]
    limit = min(cut_off, default=max([*first, *second]))
    before, after = (Counter(value for value in hashes if value <= limit) for hashes in (first, second))
    either = before.total() + after.total()
    return min(round((before & after).total() / either * (first_size + second_size)), first_size, second_size)
