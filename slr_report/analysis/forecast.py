"""Forecasts from a trend, its season, and errors that each follow the one before."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from slr_report.analysis.autoregression import estimate_memory, whitened
from slr_report.analysis.inference import critical_t
from slr_report.analysis.model import quadratic_forms
from slr_report.analysis.ranges import Coverage
from slr_report.analysis.timeline import Cycle
from slr_report.data.variable import Floats

MOST_ORIGINS, FEWEST_ORIGINS, MOST_STEPS_TRIED = 40, 6, 12
FEWEST_ROWS, ROWS_FOR_A_TERM = 16, 4
CLEAR_GAIN = 0.85  # Another fit's error in trial forecasts, over the plainer one's.
TOO_NARROW, MOST_WIDENING = 1.15, 3.0


@dataclass(frozen=True, repr=False)
class History:
    """One series, earliest first, on the model's scale."""

    x: Floats
    y: Floats
    cycles: tuple[Cycle, ...]
    period: float  # In the units of x.

    def columns(self, x: Floats, cycles: tuple[Cycle, ...]) -> Any:
        """The constant, time, and each season that the series has seen. One that it has not counts as the first."""
        parts = [np.ones(len(x)), (x - self.x[-1]) / np.ptp(self.x), *(wave for one in cycles for wave in one.wave())]
        seasons = (
            sparse.eye_array(max(own.codes.max(), one.codes.max()) + 1, format="csr")[one.codes][:, seen[1:]]
            for own, one in zip(self.cycles, cycles, strict=True)
            for seen in [np.flatnonzero(np.bincount(own.codes))]
        )
        return sparse.hstack([sparse.csr_array(np.array(parts).T), *seasons], format="csr")

    def last(self, rows: int) -> "History":
        """Its latest rows."""
        latest = np.arange(len(self.x) - rows, len(self.x))
        return History(self.x[latest], self.y[latest], tuple(one.take(latest) for one in self.cycles), self.period)


class Forecaster:
    """Generalized least squares, tried out on the series' own last values."""

    def __init__(self, history: History, on_logs: bool, remembers: bool, confidence: float, steps: int) -> None:
        self.history, self.on_logs, self.confidence, self.rows = history, on_logs, confidence, len(history.x)
        y = np.log(history.y) if on_logs else history.y
        self.level, self.unit = y.mean(), y.std()
        scaled = sparse.csr_array((y[:, None] - self.level) / self.unit)
        self.data = sparse.hstack([history.columns(history.x, history.cycles), scaled], format="csr")
        gaps = np.maximum(np.round(np.diff(history.x) / history.period), 1).astype(np.intp)
        self.memory = estimate_memory(self.data, gaps)[0] if remembers else 0.0
        self.white = whitened(self.data, gaps, self.memory)
        self.squares = (self.white.T @ self.white).toarray()
        self.error, self.widening, self.coverage = self._try_out(min(steps, MOST_STEPS_TRIED))

    def at(self, x: Floats, cycles: tuple[Cycle, ...]) -> Floats:
        """For times after the last: the forecast and its two limits."""
        rows = self.history.columns(x, cycles).toarray()
        centre, margin = self._from(self.squares, self.rows, rows, x)
        return self._unscaled(centre + np.outer([0, -1, 1], self.widening * margin))

    def _from(self, squares: Floats, known: int, rows: Floats, x: Floats) -> tuple[Floats, Floats]:
        """With the first so many rows known, the last one's error fades with each period, and new ones build up."""
        inverse, df = np.linalg.pinv(squares[:-1, :-1], hermitian=True), known - rows.shape[1]
        estimates = inverse @ squares[:-1, -1]
        variance = max(squares[-1, -1] - estimates @ squares[:-1, -1], 0) / df
        periods = np.maximum(np.round((x - self.history.x[known - 1]) / self.history.period), 1)
        kept, last = self.memory**periods, self.data[known - 1 : known].toarray()[0]
        fresh = rows - np.outer(kept, last[:-1])
        share = (1 - kept**2) / (1 - self.memory**2) + quadratic_forms(fresh, inverse)
        return fresh @ estimates + kept * last[-1], critical_t(self.confidence, df) * np.sqrt(variance * share)

    def _unscaled(self, values: Floats) -> Floats:
        values = self.level + self.unit * values
        return np.exp(values.clip(max=700)) if self.on_logs else values

    def _try_out(self, steps: int) -> tuple[Floats, float, Coverage | None]:
        """From each recent point, latest first: how far forecasts missed. Then how much their ranges must widen."""
        origins = min(MOST_ORIGINS, self.rows // 2, self.rows - 2 * self.data.shape[1])
        if origins < FEWEST_ORIGINS:
            return np.zeros(0), 1.0, None
        late, white = self.data[-origins:].toarray(), self.white[-origins:].toarray()
        squares, errors, sizes = self.squares, [], []
        for first in reversed(range(origins)):
            squares, ahead = squares - np.outer(white[first], white[first]), slice(first, first + steps)
            known = self.rows - origins + first
            centre, margin = self._from(squares, known, late[ahead, :-1], self.history.x[-origins:][ahead])
            errors.append(np.abs(self._unscaled(late[ahead, -1]) - self._unscaled(centre)).mean())
            sizes += (np.abs(late[ahead, -1] - centre) / np.maximum(margin, 1e-12)).tolist()
        share = float(np.mean(np.array(sizes) <= 1))
        needed = float(np.sqrt(np.mean(np.square(sizes)))) * critical_t(self.confidence, self.rows)
        widening = min(needed, MOST_WIDENING) if needed > TOO_NARROW and share < self.confidence else 1.0
        return np.array(errors), widening, Coverage(origins, share, share, holds=widening < MOST_WIDENING)


def best_forecaster(
    history: History, remembers: bool, bends: bool, may_log: bool, confidence: float, steps: int
) -> Forecaster:
    """The plain fit, unless logs or a shorter memory of the trend clearly did better in the same trials."""
    rows = len(history.x)
    plain = Forecaster(history, False, remembers, confidence, steps)
    fewest = max(FEWEST_ROWS, ROWS_FOR_A_TERM * plain.data.shape[1])
    lengths = [rows, *(rows // part for part in (2, 4) if bends and rows // part >= fewest)]
    rivals = [
        Forecaster(history.last(length), on_logs, remembers, confidence, steps)
        for length in lengths
        for on_logs in (False, True)[: 1 + may_log]
        if (length < rows or on_logs) and np.ptp(history.y[-length:])
    ]
    shared = min(len(one.error) for one in (plain, *rivals))
    best = plain
    for rival in rivals if shared else ():
        best = rival if rival.error[:shared].sum() < CLEAR_GAIN * best.error[:shared].sum() else best
    return best
