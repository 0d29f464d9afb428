"""Sums and products that some columns obey, to within their rounding."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from slr_report.analysis.subsample import subsample
from slr_report.data.variable import Floats

ROWS_TRIED, ROWS_FOR_A_TERM, FEWEST_ROWS, MOST_TERMS = 1000, 4, 10, 12
NEARLY_EXACT, EXACT = 0.003, 1e-9  # Shares of the variance left unexplained.
ROWS_FOR_ANY_FORMULA = 30  # Fewer coarse values can fit within their rounding by chance.
LEAST_PRESENT = 0.8


@dataclass(frozen=True)
class Identity:
    weights: dict[str, float]  # The weighted sum of the columns, or of their logs, is constant.
    units: dict[str, float]  # To which each is rounded.
    could_be_result: frozenset[str]  # Those whose own rounding accounts for all that the formula misses.
    multiplies: bool
    is_simple: bool  # A plain sum, mean, product or ratio.


def find_identity(columns: Mapping[str, Floats]) -> Identity | None:
    """One that gives the first column from the second, and from any of the others."""
    rows = subsample(len(next(iter(columns.values()))), ROWS_TRIED)
    names, table = np.array(list(columns)), np.array([values[rows] for values in columns.values()])
    table = table[:, np.isfinite(table[:2]).all(axis=0)]
    for logged in (False, True) if table.shape[1] >= FEWEST_ROWS else ():
        with np.errstate(all="ignore"):
            values = np.log(table) if logged else table
        usable = np.isfinite(values).mean(axis=1) >= LEAST_PRESENT
        complete = np.isfinite(values[usable]).all(axis=0)
        if complete.mean() < 0.5:
            usable = np.isfinite(values).all(axis=1)
            complete = np.ones(values.shape[1], dtype=bool)
        usable &= np.ptp(np.nan_to_num(values[:, complete], posinf=0, neginf=0), axis=1) > 0
        if usable[:2].all() and complete.sum() >= FEWEST_ROWS:
            chosen = np.flatnonzero(usable)[_terms(values[usable][:, complete])]
            if len(chosen) and (found := _within_rounding(names[chosen], table[chosen][:, complete], logged)):
                return found
    return None


def unexplained(target: Floats, terms: Floats) -> float:
    """The share of a target's variance that a regression on some rows of terms leaves."""
    centred = terms - terms.mean(axis=1, keepdims=True)
    centred /= np.maximum(np.abs(centred).max(axis=1, keepdims=True), 1e-300)
    return float(np.var(target - np.linalg.lstsq(centred.T, target - target.mean())[0] @ centred) / target.var())


def _terms(values: Floats) -> list[int]:
    """Add the most helpful column until nothing is left, then drop those that it can do without."""
    matrix, chosen, term = np.atleast_2d(np.corrcoef(values)), [0], 1
    for _ in range(min(MOST_TERMS, values.shape[1] // ROWS_FOR_A_TERM)):
        chosen.append(term)
        matrix = matrix - np.outer(matrix[term], matrix[term]) / matrix[term, term]
        room = np.diag(matrix)
        gains = np.where(room > EXACT, matrix[0] ** 2 / np.maximum(room, EXACT), 0)[1:]
        if matrix[0, 0] < EXACT or not gains.any():
            break
        term = 1 + int(gains.argmax())
    if matrix[0, 0] > NEARLY_EXACT:
        return []
    allowed = 3 * max(matrix[0, 0], EXACT / 3)
    for term in [*chosen[:1:-1], 1]:
        others = [other for other in chosen[1:] if other != term]
        if others and unexplained(values[0], values[others]) < allowed:
            chosen.remove(term)
    return chosen if 1 in chosen else []


def _within_rounding(names: np.ndarray, table: Floats, multiplies: bool) -> Identity | None:
    values = np.log(table) if multiplies else table
    centred = values - values.mean(axis=1, keepdims=True)
    sizes = centred.std(axis=1)
    weights = np.r_[-1, np.linalg.lstsq((centred[1:].T / sizes[1:]), centred[0])[0] / sizes[1:]]
    relative = np.abs(weights) / np.abs(weights).max()
    if multiplies:
        is_simple = bool(np.isclose(6 * relative, np.round(6 * relative), rtol=0.02).all())
    else:
        is_simple = len(names) > 2 and bool(
            np.isclose(relative, np.median(relative), rtol=0.02).sum() >= len(names) - 1
        )
    units = np.array([_unit(column) for column in table])
    errors = np.abs(weights) * units * (np.mean(table**-2.0, axis=1) ** 0.5 if multiplies else 1)
    # Rounding's standard deviation is 0.29 of the unit. The inputs' counts only if the formula is a likely one.
    allowed = 0.4 * (np.linalg.norm(errors) if is_simple and len(names) > 2 else errors[0])
    allowed *= (is_simple and len(names) > 2) or table.shape[1] >= ROWS_FOR_ANY_FORMULA
    left = (weights @ centred).std()
    if left > max(allowed, EXACT**0.5 * sizes[0]) or left > NEARLY_EXACT**0.5 * sizes[0]:
        return None
    named = names.tolist()
    enough = np.maximum(0.6 * errors, EXACT**0.5 * sizes[0]) >= left
    return Identity(
        dict(zip(named, weights, strict=True)),
        dict(zip(named, units, strict=True)),
        frozenset(names[enough].tolist() or named),
        multiplies,
        is_simple,
    )


def _unit(values: Floats) -> float:
    """The power of ten to which values are rounded, or a millionth of their size."""
    units = 10.0 ** (np.floor(np.log10(np.abs(values).max())) - np.arange(7))
    steps = values / units[:, None]
    return float(units[np.r_[(np.abs(steps - steps.round()) < 0.01).all(axis=1)[:-1], True].argmax()])
