from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from slr_report import ConfigError
from slr_report.config.loading import load_config
from slr_report.data.dataset import load_dataset

FRAME = pd.DataFrame(
    {
        "x": [1, 2, 3, None],
        "y": [4e9, 1, 2, 3],
        "Ad spend": [10, 20, 30, 40],
        "team": ["A", "b & c", None, "A"],
        "class": [True, False, True, False],
        "day": pd.to_datetime(["2023-12-31", "2024-01-01", "2024-02-01", None]),
    }
)


def dataset(**settings):
    return load_dataset(load_config(None, {"response": "y", "predictor": "x", **settings}), FRAME)


@pytest.mark.parametrize(
    ("formula", "kept"),
    [
        ("x != 2", [1, 3]),
        ("not x == 2", [1, 3]),
        ("x > 2 or y == 3", [3, 4]),
        ("1 < x <= 3", [2, 3]),
        ("x > 1 & `ad SPEND` < 30 | y > 1e6", [1, 2]),
        ("team not in ['A']", [2]),
        ('team in ("a", "b & c")', [1, 2, 4]),
        ("class and not missing(team)", [1]),
        ("class == TRUE", [1, 3]),
        ("day >= '2024-01-01' and month(day) == 1", [2]),
    ],
)
def test_filters_treat_missing_values_as_r_does(formula, kept):
    assert list(np.flatnonzero(dataset(filter=formula).kept) + 1) == kept


@pytest.mark.parametrize(
    ("formula", "first"),
    [
        ("2 * (x + 2)^2", 18),
        ("-x ** 2", -1),
        ("y * y * y", 6.4e28),
        ("sqrt(abs(-16)) + log(exp(x))", 5),
        ("round(x / 3, 2)", 0.33),
        ("'2024-01-10' - day", 10),
        ("class * 5 + (x > 0)", 6),
    ],
)
def test_arithmetic(formula, first):
    assert dataset(derive={"z": formula}).columns["z"].values[1] == pytest.approx(first)


def test_columns_are_derived_in_order_and_then_filtered():
    found = dataset(derive={"x": "x * 10", "z": "x + 1"}, filter="z > 15")
    assert list(found.columns["z"].values[found.kept]) == [21, 31]


@pytest.mark.parametrize(
    "formula",
    [
        "__import__('os').system('touch ran')",
        "open('ran', 'w')",
        "x.to_csv('ran')",
        "x.__class__",
        "(lambda: 1)()",
        "[x for x in y]",
        "x[0]",
        "f'{x}'",
        "x if y else 1",
        "(z := 1)",
        "x = 1",
        "team * 9999999999",
        "x > 'a'",
        "x +",
        "-" * 500 + "x",
        "x + " * 300 + "x",
        "x; y",
        "x # y",
        "nope > 1",
        "x + 1",
        "log(x, 2) > 1",
        "[1, 2]",
        "day > ''",
        "x > 0 / 0",
        "round(x, y) > 0",
        "x in y",
        "log(x=1) > 0",
    ],
)
def test_anything_else_is_refused_and_never_run(formula):
    with pytest.raises(ConfigError, match="filter"):
        dataset(filter=formula)
    assert not Path("ran").exists()


@pytest.mark.parametrize("condition", ["TEAM in ['A', 'B']", "15 < `ad spend` < 100 and TEAM in ['B', 'A']"])
def test_a_name_that_is_read_twice_may_still_differ_in_case(condition):
    config = load_config(None, {"response": "y", "predictor": "x", "filter": condition})
    assert load_dataset(config, FRAME).kept[1:].tolist() == [False, False, True]
