"""The few rows that lie so far out that they would distort every other check."""

import numpy as np
from numpy.typing import NDArray
from scipy import special

from slr_report.analysis.assumptions.verdict import FEWEST_ROWS, STRONG_EVIDENCE
from slr_report.analysis.model import Model, refit_without

MOST_WILD_ROWS = 5
ROWS_PER_WILD_ROW = 15


def find_wild_rows(model: Model) -> NDArray[np.bool_]:
    """Peel off the worst row, refit, and repeat; so that one wild row cannot hide another.

    As in Rosner's (1983) test, all rows down to the last that is significant count as wild.
    """
    wild, peeled = np.zeros(model.n, dtype=bool), np.zeros(model.n, dtype=bool)
    current: Model | None = model
    for _ in range(min(MOST_WILD_ROWS, 1 + model.n // ROWS_PER_WILD_ROW)):
        if current is None or current.n < FEWEST_ROWS or current.df < 3 or current.is_exact:
            break
        squares = np.nan_to_num(current.std_residuals**2)
        worst = int(np.argmax(squares))
        peeled[np.flatnonzero(~peeled)[worst]] = True
        # A squared standardized residual over its degrees of freedom follows a beta law.
        chance = current.n * special.betaincc(0.5, (current.df - 1) / 2, min(1, squares[worst] / current.df))
        if chance < STRONG_EVIDENCE:
            wild = peeled.copy()
        elif chance > 0.9:
            break
        current = refit_without(model, peeled)
    return wild
