"""How often the gates on change fail a steady job, and how soon they catch a drifting one.

Usage: python benchmarks/gates.py
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import slr_report

JOBS, ROWS = 40, 100
NOISE = 2  # Gives the slope a standard error of about 0.2.
GATES = {"no_slope_change": True, "no_sign_flip": True}


def tables(slopes: np.ndarray, window: str, seed: int) -> Iterator[pd.DataFrame]:
    """Each night's rows are all new, or a tenth of the first night's number replace the oldest or are added."""
    rng, rows = np.random.default_rng(seed), pd.DataFrame()
    for night, slope in enumerate(slopes):
        x = rng.normal(size=ROWS if window == "fresh" or not night else ROWS // 10)
        rows = pd.concat([rows, pd.DataFrame({"x": x, "y": slope * x + NOISE * rng.normal(size=len(x))})])
        yield rows if window == "growing" else rows[-ROWS:]


def failures(slopes: np.ndarray, window: str, seed: int) -> list[bool]:
    with tempfile.TemporaryDirectory() as folder:
        latest, failed = Path(folder, "latest.json"), []
        for table in tables(slopes, window, seed):
            analysis = slr_report.analyze(table, response="y", predictor="x", gates=GATES, compare_to=latest)
            analysis.save(latest)
            failed.append(not analysis.passed)
    return failed


def main() -> None:
    print("| Each night's rows | Steady: nights that fail | Drifting: median first failure | Night 30 fails |")
    print("|---|--:|--:|--:|")
    for window in ("fresh", "rolling", "growing"):
        steady = np.array([failures(np.ones(60), window, seed) for seed in range(JOBS)])
        drifting = np.array([failures(np.linspace(1.1, -0.8, 30), window, seed) for seed in range(JOBS)])
        first = np.median([night.argmax() + 1 if night.any() else np.inf for night in drifting])
        caught = f"Night {first:.0f}" if np.isfinite(first) else "Mostly none"
        print(f"| {window.title()} | {steady.mean():.1%} | {caught} | {drifting[:, -1].mean():.0%} |")


if __name__ == "__main__":
    main()
