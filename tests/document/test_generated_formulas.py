"""Random formulas mean the same to the evaluator, to R and to pandas."""

import random
import shutil
import subprocess
import warnings

import numpy as np
import pandas as pd
import pytest
from support import fit

from slr_report import ConfigError
from slr_report.config.loading import load_config
from slr_report.data.dataset import load_dataset
from slr_report.data.formulas.operations import OPERATIONS
from slr_report.document.scripts.both import write_scripts

DATA = """x,y,a,big,on,team,day,due
1,3,2.5,2000000000,TRUE,A,2024-01-31,2024-03-01
2,1,-0.25,-46341,FALSE,b,2023-12-31,
3,4,,7,,,2024-02-29,2024-02-29
4,1,0,0,TRUE,B c,,2020-06-15
5,5,1,3,FALSE,T,2024-01-01,2024-01-01
6,9,-3,65536,TRUE,A,2021-07-04,2025-12-25
7,2,0.15,1,,a-b,2024-01-15,2023-01-15
"""
LEAVES = {
    "number": ["x", "a", "a", "big", "on", "0", "1", "2", "0.5", "-3"],
    "boolean": ["on", "on", "true", "false"],
    "date": ["day", "due"],
    "text": ["team", "team", "'A'", "'b'", "'Z'"],
}
LISTS = {
    "number": ["[1, 0, -3]", "[x, 2]"],
    "boolean": ["[true]"],
    "date": ["['2024-01-01', '2024-02-29']"],
    "text": ["['A', 'T']"],
}
# Libraries round these differently, and an abrupt function or a comparison would magnify the last digit.
INEXACT = ("log", "log10", "log2", "exp", "^", "/", "sqrt")
ABRUPT = ("%", "round", "floor", "ceiling")


def formula(rng, kind, depth, exact=False):
    choices = [one for one in OPERATIONS if one.gives == kind and not (exact and one.name in INEXACT)]
    if not depth or not choices:
        return rng.choice(LEAVES[kind])
    if rng.random() < 0.12:
        other = rng.choice(list(LISTS))
        if kind == "boolean":
            return f"({formula(rng, other, depth - 1, True)} {rng.choice(['in', 'not in'])} {rng.choice(LISTS[other])})"
        return f"round({formula(rng, 'number', depth - 1, True)}, {rng.choice([-1, 1, 2])})"
    one = rng.choice(choices)
    exact = exact or one.name in ABRUPT or kind == "boolean"
    kinds = ["boolean" if taken == "number" and rng.random() < 0.1 else taken for taken in one.takes]
    parts = [formula(rng, taken, rng.randrange(depth), exact) for taken in kinds]
    if one.name == "%":
        parts[1] = rng.choice(["x", "2", "0.5", "-3", "0"])
    return f"({parts[0]} {one.name} {parts[1]})" if len(parts) == 2 else f"({one.name}({parts[0]}))"


def evaluated(text):
    """None for the few formulas that are refused, since a part such as 0 / 0 has no value."""
    try:
        dataset = load_dataset(load_config("data.csv", {"response": "y", "predictor": "x", "derive": {"z": text}}))
    except ConfigError as error:
        assert "no value in any row" in str(error)
        return None
    return dataset.columns["z"].values.astype(float).to_numpy()


@pytest.fixture
def generated(save, request):
    """The scripts, their formulas by name, and the values that these should have."""
    save("data.csv", DATA)
    rng = random.Random(request.param)
    texts = {f"z{place}": formula(rng, rng.choice(["number", "boolean"]), 4) for place in range(150)}
    expected = {name: values for name, text in texts.items() if (values := evaluated(text)) is not None}
    derive = {name: texts[name] for name in expected}
    return write_scripts(fit("data.csv", derive=derive, columns=["team"]).findings), derive, expected


def assert_same(got, expected, derive):
    wrong = [
        text
        for name, text in derive.items()
        if not np.allclose(got[name], expected[name], rtol=1e-9, atol=1e-12, equal_nan=True)
    ]
    assert not wrong, min(wrong, key=len)


@pytest.mark.parametrize("generated", range(2), indirect=True)
def test_pandas(generated):
    (scripts, derive, expected), scope = generated, {}
    with warnings.catch_warnings(action="ignore"):
        exec(scripts.python.partition("\nfit = ")[0], scope)
    assert_same(scope["data"][list(derive)].astype(float), expected, derive)


@pytest.mark.parametrize("generated", range(2), indirect=True)
def test_r(generated, save, needs):
    (scripts, derive, expected), rscript = generated, needs(shutil.which("Rscript"), "R")
    ending = (
        '\nwrite.csv(sapply(data[grep("^z", names(data))], function(z) sprintf("%.17g", as.numeric(z))), "out.csv")'
    )
    subprocess.run(
        [rscript, save("script.R", scripts.r.partition("\nfit <- ")[0] + ending)], check=True, capture_output=True
    )
    assert_same(pd.read_csv("out.csv"), expected, derive)


@pytest.mark.parametrize("seed", range(2))
def test_a_filter_keeps_the_same_rows_in_r_and_in_pandas(seed, save, needs):
    save("data.csv", DATA)
    rng, scripts, counts = random.Random(seed), [], []
    for text in (formula(rng, "boolean", 3) for _ in range(25)):
        if evaluated(text) is None:
            continue
        found = fit("data.csv", filter=f"{text} or x > 4", columns=["team"]).findings
        scripts.append(write_scripts(found))
        counts.append(found.sample.counts.used)
    for script, count in zip(scripts, counts, strict=True):
        scope = {}
        with warnings.catch_warnings(action="ignore"):
            exec(script.python.partition("\nfit = ")[0], scope)
        assert len(scope["data"]) == count, script.python
    code = "\n".join(script.r.partition("\nfit <- ")[0] + '\ncat("@", nrow(data), "\\n")' for script in scripts)
    result = subprocess.run(
        [needs(shutil.which("Rscript"), "R"), save("script.R", code)], capture_output=True, text=True
    )
    assert [int(line[1:]) for line in result.stdout.splitlines() if line.startswith("@")] == counts
