"""Time each command, edition and input format, and the Python interface, with peak memory.

Usage: python benchmarks/speed.py [--runs 3] [WORD...]   (only workloads whose names hold a WORD; Linux or macOS)
Needs the "test" extra, to write each format. Prints the table of docs/performance.md.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.signal import lfilter

import slr_report
from slr_report.config.loading import load_config
from slr_report.data.dataset import load_dataset

PAIR = "-y y -x x"
# A child's peak memory starts at its parent's, so each command is launched from a small process.
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def table(rows: int, groups: int = 4) -> pd.DataFrame:
    rng = np.random.default_rng()
    dose = rng.lognormal(3, 0.5, rows)
    return pd.DataFrame(
        {
            "id": np.arange(rows),
            "x": dose.round(2),
            "y": (40 - 0.7 * dose + rng.normal(0, 6, rows)).round(2),
            "ward": pd.Categorical.from_codes(rng.permutation(rows) % groups, [f"ward {n}" for n in range(groups)]),
            "age": rng.integers(18, 90, rows),
            "score": rng.normal(size=rows).round(3),
        }
    )


def csv(rows: int, groups: int = 4) -> Callable[[], object]:
    return lambda: table(rows, groups).to_csv("data.csv", index=False)


def searched(rows: int, columns: int) -> Callable[[], object]:
    def write() -> None:
        others = pd.DataFrame(np.random.default_rng().normal(size=(rows, columns - 6)).round(2)).add_prefix("c")
        pd.concat([table(rows), others], axis=1).to_csv("data.csv", index=False)

    return write


def subjects(count: int) -> Callable[[], object]:
    def write() -> None:
        rng, who = np.random.default_rng(), np.repeat(np.arange(count), 4)
        x = rng.normal(size=count)[who] + rng.normal(size=len(who))
        y = x + 2 * rng.normal(size=count)[who] + rng.normal(size=len(who))
        pd.DataFrame({"patient": who, "x": x, "y": y}).round(3).to_csv("data.csv", index=False)

    return write


def readings(rows: int) -> Callable[[], object]:
    """With a daily cycle and serial correlation."""

    def write() -> None:
        times = pd.date_range("2020-01-01", periods=rows, freq="5min")
        y = 3 * np.sin(np.arange(rows) * np.pi / 144) + lfilter(
            [1], [1, -0.8], np.random.default_rng().normal(size=rows)
        )
        pd.DataFrame({"x": times, "y": y.round(2)}).to_csv("data.csv", index=False)

    return write


def many_predictions() -> None:
    csv(150)()
    cases = "".join(f"[[predict]]\nx = {n / 20}\n" for n in range(1000))
    Path("a.toml").write_text(f'data = "data.csv"\nresponse = "y"\npredictor = "x"\n{cases}')


def formats(rows: int) -> dict[str, Callable[[], object]]:
    import pyreadstat
    import rdata

    return {
        "euro.csv": lambda: table(rows).to_csv("euro.csv", sep=";", decimal=",", index=False),
        "data.csv.gz": lambda: table(rows).to_csv("data.csv.gz", index=False),
        "data.xlsx": lambda: table(rows).to_excel("data.xlsx", index=False),
        "data.parquet": lambda: table(rows).to_parquet("data.parquet"),
        "data.json": lambda: table(rows).to_json("data.json", orient="records"),
        "data.dta": lambda: table(rows).to_stata("data.dta", write_index=False),
        "data.sav": lambda: pyreadstat.write_sav(table(rows).astype({"ward": str}), "data.sav"),
        "data.rds": lambda: rdata.write_rds("data.rds", table(rows)),
    }


def workloads() -> Iterator[tuple[str, Callable[[], object], str]]:
    build = f"build data.csv {PAIR}"
    yield "`--help`", list, "--help"
    yield "`init`, 150 rows", csv(150), f"init data.csv {PAIR} -o {{run}}.toml"
    yield "`example`", list, "example"
    for output in ("json", "html", "pdf", "docx", "xlsx", "md"):
        yield f"150 rows, `.{output}`", csv(150), f"{build} -o a.{output}"
    for edition in ("worksheet", "key"):
        yield f"150 rows, {edition}, HTML and PDF", csv(150), f"{build} --edition {edition}"
    for rows in (100_000, 1_000_000, 10_000_000):
        yield f"{rows:,} rows, HTML", csv(rows), f"{build} -o a.html"
    yield "1,000,000 rows, PDF", csv(1_000_000), f"{build} -o a.pdf"
    yield "1,000,000 rows, JSON", csv(1_000_000), f"{build} -o a.json"
    yield "1,000,000 rows, Word", csv(1_000_000), f"{build} -o a.docx"
    for rows in (100_000, 1_000_000):
        yield f"{rows:,} rows, Excel", csv(rows), f"{build} -o a.xlsx"
        yield f"{rows:,} rows of 50 columns, HTML", searched(rows, 50), f"{build} -o a.html"
        yield f"{rows:,} readings with a season and a drift, HTML", readings(rows), f"{build} -o a.html"
        yield f"{rows // 10:,} subjects of 4 rows, HTML", subjects(rows // 10), f"{build} -o a.html"
        yield f"Scoring {rows:,} rows", csv(rows), f"{build} --predict-file data.csv -o a.csv"
    yield "2,000 columns, HTML and PDF", searched(500, 2000), build
    yield "50 levels in 100,000 rows, HTML and PDF", csv(100_000, 50), "build data.csv -y y -x ward"
    yield "1,000 predictions, HTML and JSON", many_predictions, "build a.toml -o a.html -o a.json"
    yield "`screen`, 500 columns of 5,000 rows", searched(5000, 500), "screen data.csv -y y"
    yield "`screen`, 2,000 columns", searched(500, 2000), "screen data.csv -y y"
    for name, write in formats(100_000).items():
        yield f"100,000 rows from `{name}`, HTML", write, f"build {name} {PAIR} -o a.html"
    for groups in (40, 1000):
        batch = f"batch data.csv {PAIR} --by ward --out-dir out"
        yield f"`batch`, {groups:,} groups of 150 rows", csv(150 * groups, groups), f"{batch} --force"
    assign = f"assign data.csv {PAIR} --count 30 --seed 1 --out-dir out --force"
    yield "`assign`, 30 students, HTML", csv(150), f"{assign} --format html"
    yield "`assign`, 30 students, HTML and PDF", csv(150), assign
    yield "`assign`, 30 students, the homework preset", csv(150), f"{assign} --set teaching.preset=homework"
    pools = f"assign data.csv {PAIR} --count 1 --seed 1 --out-dir out --force --format html --set teaching.variants="
    for count in (20, 200):
        yield f"`assign`, quiz pools of {count} variants", csv(150), f"{pools}{count}"


def command(arguments: str, runs: int) -> tuple[float, float]:
    """Median seconds, and the most megabytes that any one of its processes held."""
    results = []
    for run in range(runs):
        call = [sys.executable, "-c", LAUNCHER, sys.executable, "-m", "slr_report", *arguments.format(run=run).split()]
        results.append([float(figure) for figure in subprocess.check_output(call, text=True).split()])
        if results[-1][0] > 10:
            break
    peak = max(memory for _, memory in results) / (1e6 if sys.platform == "darwin" else 1e3)
    return statistics.median(seconds for seconds, _ in results), peak


def python_calls() -> Iterator[tuple[str, Callable[[], object]]]:
    small, large = table(150), table(1_000_000)
    large.to_csv("data.csv", index=False)
    pair = {"response": "y", "predictor": "x"}
    yield "`analyze()`, 150 rows", lambda: slr_report.analyze(small, **pair)
    yield "`analyze().to_dict()`, 150 rows", lambda: slr_report.analyze(small, **pair).to_dict()
    yield "`analyze().save()` to HTML, 150 rows", lambda: slr_report.analyze(small, **pair).save("a.html")
    for output in ("pdf", "docx", "xlsx"):
        yield f"The same to `.{output}`", lambda output=output: slr_report.analyze(small, **pair).save(f"a.{output}")
    yield "`analyze()`, 1,000,000 rows", lambda: slr_report.analyze(large, **pair)
    yield "Loading a 1,000,000-row CSV", lambda: load_dataset(load_config("data.csv", pair))
    yield "The same with bare `pandas.read_csv`", lambda: pd.read_csv("data.csv")


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", default=[""])
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    print("| Command | Seconds | Peak MB |\n|---|--:|--:|")
    for name, prepare, arguments in workloads():
        if any(word in name for word in options.words):
            with tempfile.TemporaryDirectory() as folder:
                os.chdir(folder)
                prepare()
                print("| {} | {:.2f} | {:,.0f} |".format(name, *command(arguments, options.runs)), flush=True)
    if any(word in "Python" for word in options.words):
        print("\n| Python, warm | Milliseconds |\n|---|--:|")
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            for name, call in python_calls():
                times = [seconds(call) for _ in range(3 * options.runs + 1)][1:]
                print(f"| {name} | {1000 * statistics.median(times):,.0f} |", flush=True)


if __name__ == "__main__":
    main()
