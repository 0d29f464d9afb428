"""Errors that each follow the one before: their correlation by REML, and the rows with it taken out."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse

from slr_report.data.variable import Floats

MOST_MEMORY = 0.99999
FEWEST_DF = 2
Gaps = NDArray[np.intp]  # From each row to the next, in whole periods.


def whitened(data: Any, gaps: Gaps, memory: float) -> Any:
    """Prais and Winsten's transformation. Across a gap, an error has longer to fade."""
    kept = memory**gaps
    scale = np.sqrt((1 - memory**2) / (1 - np.r_[0, kept] ** 2))
    return sparse.diags_array([scale, -kept * scale[1:]], offsets=[0, -1], format="csr") @ data


def estimate_memory(data: Any, row_gaps: Gaps) -> tuple[float, int]:
    """The correlation, and Satterthwaite's degrees of freedom for the slope, which allow for its being estimated.

    `data` is sparse, with x in its second column and y in its last.
    """
    (n, width), (gaps, counts) = data.shape, np.unique(row_gaps, return_counts=True)
    first, sums, df = data[[0]].toarray(), [], n - width + 1
    for gap in gaps:
        places = np.flatnonzero(row_gaps == gap)
        before = data[places]
        both = sparse.hstack([data[places + 1] - before, before], format="csr")
        sums.append((both.T @ both).toarray())
    moments = np.reshape(sums, (len(gaps), 2, width, 2, width))

    def root(memory: float) -> Floats:
        """Cholesky's, of the whitened cross-products. Its diagonal holds all that the likelihood needs."""
        kept = memory**gaps
        weights = np.array([np.ones(len(gaps)), 1 - kept]) / np.sqrt(1 - kept**2)
        squares = (1 - memory**2) * (first.T @ first + np.einsum("ag,gaibj,bg->ij", weights, moments, weights))
        return np.linalg.cholesky(squares + 1e-13 * np.diag(np.diag(squares)))

    def deviance(angle: float) -> float:
        memory = np.tanh(angle)
        logs = 2 * np.log(np.diag(root(memory)))
        scales = counts @ np.log(1 - memory ** (2 * gaps)) - n * np.log(1 - memory**2)
        return float(df * logs[-1] + logs[:-1].sum() + scales)

    def log_variance(memory: float) -> float:
        lower = root(float(np.clip(memory, -MOST_MEMORY, MOST_MEMORY)))
        return float(np.log(np.sum(np.linalg.inv(lower[:-1, :-1])[:, 1] ** 2) * lower[-1, -1] ** 2))

    bound = np.arctanh(MOST_MEMORY)
    # With gaps there can be a second minimum, so a coarse look comes first.
    start = min(np.linspace(1 - bound, bound - 1, 11), key=deviance)
    best = optimize.minimize_scalar(deviance, bounds=(start - 1, start + 1), options={"xatol": 1e-8})
    memory = round(float(np.tanh(best.x)), 5)  # As the scripts print it.
    doubt = ((1 - memory**2) / n) ** 0.5
    swing = (log_variance(memory + doubt) - log_variance(memory - doubt)) / 2
    return memory, max(FEWEST_DF, round(2 / (swing**2 + 2 / df)))
