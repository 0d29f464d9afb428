"""Measure how often the answer's 95% interval holds the true slope, beside the textbook's.

Usage: python benchmarks/answers.py [--runs 400]   (prints the table of docs/methods.md)
"""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

import slr_report

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import structured as made


def growing_spread(n: int, seed: int) -> pd.DataFrame:
    x = made.draws(seed).lognormal(0, 0.7, n)
    return pd.DataFrame({"x": x, "y": x + x**0.75 * made.series(n, 0, seed + 1)})


MONTHS, DAYS = pd.date_range("2018", periods=72, freq="MS"), pd.date_range("2018", periods=730)
# The true slope is 1 in each.
FILES: dict[str, Callable[[int], pd.DataFrame]] = {
    "Clean, n = 15": lambda seed: made.idle(15, seed)[["x", "y"]],
    "Clean, n = 100": lambda seed: made.idle(100, seed)[["x", "y"]],
    "The same, with 12 idle columns": lambda seed: made.idle(100, seed),
    "Skewed x and growing spread, n = 30": lambda seed: growing_spread(30, seed),
    "The same, n = 200": lambda seed: growing_spread(200, seed),
    "20 subjects, 8 rows each": lambda seed: made.subjects(20, 8, seed),
    "6 subjects, 20 rows each": lambda seed: made.subjects(6, 20, seed),
    "12 pairs": lambda seed: made.treated(seed=seed),
    "10 stores that share 40 weeks": lambda seed: made.chain(seed=seed),
    "Two series, correlation 0.8, n = 80": lambda seed: made.two_series(0.8, seed=seed),
    "Two random walks with drift, n = 80": lambda seed: made.two_series(1, seed=seed, drift=0.3),
    "Three such pairs side by side, 40 years": lambda seed: made.side_by_side(1, seed=seed),
    "A trend, correlation 0.6, 60 years": lambda seed: made.yearly(0.6, 60, seed),
    "The same, 25 years": lambda seed: made.yearly(0.6, 25, seed),
    "The same, correlation 0.9, 60 years": lambda seed: made.yearly(0.9, 60, seed),
    "A trend with a season, 48 quarters": lambda seed: made.quarterly(48, seed),
    "A season in both x and y, 72 months": lambda seed: made.shared_season(MONTHS, seed),
    "The same, 730 days": lambda seed: made.shared_season(DAYS, seed),
    "Four rows a day that drift, 120 days": lambda seed: made.busy_days(seed=seed),
}


def row(name: str, runs: int) -> str:
    outcomes = []
    for run in range(runs):
        found = slr_report.analyze(FILES[name](10 * run), response="y", predictor="x").findings
        usual, answer = found.test, found.answer.test
        covers = [(test.conf_low or 0) <= 1 <= (test.conf_high or 0) for test in (usual, answer)]
        outcomes.append([*covers, answer.margin / usual.margin, not found.answer.is_textbook, bool(found.discoveries)])
    textbook, answer_covers, _, mended, discovered = np.mean(outcomes, axis=0)
    width = np.median(outcomes, axis=0)[2]
    return f"| {name} | {textbook:.0%} | {answer_covers:.0%} | {width:.2f} | {mended:.0%} | {discovered:.0%} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=400)
    runs = parser.parse_args().runs
    print("| Data | Textbook covers | Answer covers | Its relative width | Another method | Any discovery |")
    print("|---|--:|--:|--:|--:|--:|")
    for name in FILES:
        print(row(name, runs), flush=True)


if __name__ == "__main__":
    main()
