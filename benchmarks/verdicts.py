"""Measure how often each verdict is given, on simulated data whose faults are known.

Usage: python benchmarks/verdicts.py [--runs 400] [--seed 0]   (prints the tables of docs/methods.md)
"""

import argparse
from collections import Counter
from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.signal import lfilter

import slr_report

JUDGED = ("linearity", "equal_variance", "normality", "independence")
Errors = Callable[[np.ndarray, np.random.Generator], np.ndarray]
PREDICTORS = {
    "even": lambda n, rng: rng.uniform(0, 1, n),
    "skewed": lambda n, rng: rng.lognormal(0, 0.7, n),
    "time": lambda n, rng: np.arange(n, dtype=float),
}


def noise(z: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return rng.normal(size=len(z))


def place(z: np.ndarray) -> np.ndarray:
    """Each row's rank in x, from −1 to 1."""
    return 2 * z.argsort().argsort() / (len(z) - 1) - 1


def autoregressive(correlation: float) -> Errors:
    return lambda z, rng: lfilter([1], [1, -correlation], noise(z, rng))


HARMLESS: dict[str, Errors] = {
    "Curve of 0.05 SD": lambda z, rng: noise(z, rng) + 0.05 * z**2 / np.std(z**2),
    "Spread varying by ±5%": lambda z, rng: noise(z, rng) * (1 + 0.05 * place(z)),
    "t errors, 20 df": lambda z, rng: rng.standard_t(20, len(z)),
    "Autocorrelation 0.05": autoregressive(0.05),
}
FAULTS: dict[str, tuple[str, Errors]] = {
    "Parabola of 0.6 SD": ("linearity", lambda z, rng: noise(z, rng) + 0.6 * z**2 / np.std(z**2)),
    "Wave of 0.8 SD": ("linearity", lambda z, rng: noise(z, rng) + 1.13 * np.sin(7 * place(z))),
    "Step of 3 SD": ("linearity", lambda z, rng: noise(z, rng) + 3 * (place(z) > 0)),
    "Funnel, 1 to 6": ("equal_variance", lambda z, rng: noise(z, rng) * (3.5 + 2.5 * place(z))),
    "Bow tie, 1 to 7": ("equal_variance", lambda z, rng: noise(z, rng) * (1 + 6 * abs(place(z)))),
    "Exponential errors": ("normality", lambda z, rng: rng.exponential(size=len(z))),
    "t errors, 2 df": ("normality", lambda z, rng: rng.standard_t(2, len(z))),
    "One row 8 SD out": ("normality", lambda z, rng: noise(z, rng) + 8 * (np.arange(len(z)) == rng.integers(len(z)))),
    "Autocorrelation 0.6": ("independence", autoregressive(0.6)),
}


def simulate(errors: Errors, predictor: str, n: int, runs: int, seed: int) -> list[dict[str, str]]:
    rng = np.random.default_rng(seed)
    verdicts = []
    for _ in range(runs):
        x = PREDICTORS[predictor](n, rng)
        z = (x - x.mean()) / x.std()
        frame = pd.DataFrame({"t": np.arange(n), "x": x, "y": z + errors(z, rng)})
        checks = slr_report.analyze(frame, response="y", predictor="x", order="t").findings.assumptions
        verdicts.append({name: checks[name].verdict for name in JUDGED})
    return verdicts


def rates(verdicts: list[dict[str, str]], target: str | None) -> str:
    counts: Counter[str] = Counter()
    for found in verdicts:
        counts["target"] += found.get(target or "") == "not_met"
        counts["others"] += any(verdict == "not_met" for name, verdict in found.items() if name != target)
        counts["doubts"] += "doubtful" in found.values()
    return " / ".join(
        f"{counts[key] / len(verdicts):.0%}" for key in (("target", "others") if target else ("others", "doubts"))
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=400)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    tables = {
        "No harmful fault: any `not_met` / any `doubtful`": [
            *((f"Clean, n = {n:,}", noise, None, n, options.runs) for n in (10, 15, 30, 100, 1000)),
            *((f"{name}, n = 50,000", errors, None, 50_000, options.runs // 20) for name, errors in HARMLESS.items()),
        ],
        "One fault, n = 100: found / another assumption `not_met`": [
            (name, errors, target, 100, options.runs) for name, (target, errors) in FAULTS.items()
        ],
    }
    for heading, rows in tables.items():
        print(f"\n| {heading} | Even x | Skewed x | x is time |\n|---|---|---|---|")
        for name, errors, target, n, runs in rows:
            cells = (rates(simulate(errors, predictor, n, runs, options.seed), target) for predictor in PREDICTORS)
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
