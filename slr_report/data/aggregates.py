"""Rows such as "World" and "High income", which sum up some of the rows around them."""

import re
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray

WHOLE = r"world|global|worldwide|all countries|welt|monde|mundo"
GROUPINGS = (
    r"(?:very )?(?:high|medium|low|lower|upper|middle)[- ].*(?:income|development).*|e[ua] ?-?\d\d(?:_\d+)?|.*\b(?:"
    r"countries|economies|small states|(?-i:IDA)|ibrd|oecd|euro area|european union|demographic dividend|excl\w*|"
    r"arab (?:world|states)|sub-saharan|baltics|conflict affected)\b.*"
)
REGIONS = (
    r"(?:(?:north|south|east|west|central|latin)[a-z-]* )*(?:asia|america|europe|middle east)(?: (?:&|and) .*| \(.*)?|"
    r"(?:(?:northern|southern|eastern|western|middle|north) )?africa(?: .*)?|americas|oceania|not classified"
)
FEWEST_NAMES, MOST_NAMES, LONGEST_NAME = 8, 5000, 80
SMALLEST_SHARE, LARGEST_SHARE = 0.03, 0.6
MOST_SETS, LARGEST_TRIED, TOLERANCE = 6, 9, 1e-3


def named_as_aggregates(names: pd.Series) -> list[str]:
    """A few names of regions or groupings among many of places. A column that is all continents has none."""
    rows = names.iloc[:: max(1, len(names) // 50_000)].value_counts(sort=False)
    if not FEWEST_NAMES <= len(rows) <= MOST_NAMES:
        return []
    short = [name for name in rows.index if len(name) <= LONGEST_NAME]
    whole, groupings, regions, totals = (
        {name for name in short if re.fullmatch(pattern, name, re.IGNORECASE)}
        for pattern in (WHOLE, GROUPINGS, REGIONS, r".*\btotal\b.*")
    )
    found = whole | groupings | regions
    # Alone, "World" is a place where each has as many rows, and elsewhere perhaps a newspaper's section.
    is_among_places = len(found) > 1 or rows.max() <= 2 * rows.median()
    is_clear = whole or (len(found) >= SMALLEST_SHARE * len(rows) and (groupings or len(regions) > 1))
    is_few = len(found) <= min(LARGEST_SHARE * len(rows), len(rows) - FEWEST_NAMES + 1)
    return [name for name in short if name in found | totals] if is_among_places and is_clear and is_few else []


def summing_rows(pair: NDArray[np.float64]) -> list[int]:
    """In any language: the largest row, if the others add up to it some times over in both columns; and its parts.

    `pair` has a row for x and one for y.
    """
    pair = np.where(np.isfinite(pair), pair, 0)
    if pair.shape[1] < FEWEST_NAMES or pair.min() < 0 or np.array_equal(*pair):
        return []
    whole = int(pair[0].argmax())
    if pair[:, whole].min() < 100:  # Small whole numbers add up by accident.
        return []
    times = (pair / pair[:, [whole]]).sum(axis=1) - 1
    sets = round(times[0])
    if not 1 <= sets <= MOST_SETS or np.abs(times - sets).max() > TOLERANCE:
        return []
    found, others = [whole], [int(row) for row in np.argsort(-pair[0])[1 : 1 + LARGEST_TRIED]]
    for size in range(2, len(others) + 1):
        for rows in combinations(others, size) if sets > 1 else ():
            is_new = sets > 1 and not set(rows) & set(found)
            if is_new and np.allclose(pair[:, rows].sum(axis=1), pair[:, whole], rtol=TOLERANCE):
                found, sets = [*found, *rows], sets - 1
    return found if sets == 1 else []
