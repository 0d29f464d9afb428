"""Values and rows that would spoil a fit, and where following each refusal's advice leads."""

import numpy as np
import pandas as pd
import pytest
from support import advised, fit, line, pairs

from slr_report import DataError

FRAME = line(n=40).round(2)
ROWS = list(zip(FRAME.x, FRAME.y, strict=True))


def coded(code, times=4, column="y", frame=FRAME):
    return frame.assign(**{column: frame[column].mask(frame.index < times, code)})


@pytest.mark.parametrize("column", ["x", "y"])
@pytest.mark.parametrize(
    ("code", "times"), [(-200, 4), (-999, 1), (9999, 1), (-99.9, 2), (255, 5), (-9, 12), (-32768, 2)]
)
def test_a_code_stops_the_run_and_either_line_settles_it(code, times, column):
    frame = coded(code, times, column)
    assert pairs(advised(frame)) == ROWS[times:]
    assert len(pairs(advised(frame, option=1))) == 40


@pytest.mark.parametrize(
    ("codes", "rest"),
    [
        ([-999] * 5 + [-888], FRAME.y),
        ([-9, -9, -8, 99, 99], [1, 2, 3, 4, 5, 6, 7] * 5),
        ([7, 9, 9, 9], [1, 2, 3, 4, 5] * 8),
        ([77, 88, 99], list(range(1, 31))),
        ([-32768], FRAME.y),
        ([9.96921e36], FRAME.y),
    ],
)
def test_no_code_hides_another(codes, rest):
    y = [*codes, *rest]
    assert [y for _, y in pairs(advised({"x": line(n=len(y)).x, "y": y}))] == list(rest)


def test_each_columns_code_is_added_to_those_already_listed():
    assert pairs(advised(coded(-200, 3, "x", coded(999, 6)))) == ROWS[6:]


def test_a_code_that_is_real_in_the_other_column_is_filtered_instead():
    frame = coded(99).assign(x=np.arange(80.0, 120))
    assert [x for x, _ in pairs(advised(frame))] == list(range(84, 120))


def test_a_code_is_found_in_a_formulas_input_but_not_in_an_idle_column():
    frame = coded(-200).rename(columns={"y": "raw"})
    assert len(pairs(advised(frame, derive={"y": "raw / 2"}))) == 36
    assert len(pairs(fit(frame.assign(y=FRAME.y)))) == 40


def test_a_code_in_rows_that_are_filtered_out_stops_nothing():
    assert pairs(fit(coded(-200), filter="y > 0")) == ROWS[4:]


@pytest.mark.parametrize(
    "y",
    [
        np.r_[np.zeros(20), FRAME.y[20:] + 100],  # Many spend nothing.
        np.r_[500, FRAME.y[1:]],  # One wild value is an outlier, which the report discusses.
        np.r_[[-9] * 4, FRAME.y[4:] - 15],
        np.r_[[99] * 4, np.linspace(40, 97, 36)],
        np.r_[[100] * 9, np.linspace(40, 97, 31)],
        np.tile([0, 1, 10, 100, 1000], 8),
    ],
)
def test_ordinary_values_are_not_codes(y):
    assert len(pairs(fit(FRAME.assign(y=y)))) == 40


def places(aggregates):
    """Twenty places, and rows made from some of them."""
    frame = pd.DataFrame({"place": [f"Place {letter}" for letter in "ABCDEFGHIJKLMNOPQRST"], **(100 * FRAME[:20])})
    made = [{"place": name, **frame[["x", "y"]][rows].agg(how)} for name, (rows, how) in aggregates.items()]
    return pd.concat([frame[:7], pd.DataFrame(made), frame[7:]], ignore_index=True)


@pytest.mark.parametrize(
    "aggregates",
    [
        {"World": (slice(20), "mean")},
        {"European Union - 27 countries (from 2020)": (slice(14), "sum"), "EA20": (slice(9), "sum")},
        {"Africa (WHO)": (slice(9), "mean"), "Europe": (slice(9, 20), "mean")},
        {"Świat": (slice(20), "sum"), "Północ": (slice(8), "sum"), "Południe": (slice(8, 20), "sum")},
        {"World": (slice(20), "median"), "Euro area": (slice(5), "mean"), "Low income": (slice(9, 20), "mean")},
    ],
)
def test_aggregates_among_the_rows_are_asked_about(aggregates):
    frame = places(aggregates)
    assert np.allclose(pairs(advised(frame)), 100 * np.array(ROWS[:20]))
    assert len(pairs(advised(frame, option=1))) == len(frame)


def test_leaving_aggregates_out_keeps_a_row_that_has_no_name():
    frame = places({"World": (slice(20), "mean")})
    frame.loc[0, "place"] = None
    assert len(pairs(advised(frame))) == 20


def test_a_section_called_world_is_no_aggregate():
    sections = ["World"] * 6 + ["Sport"] * 16 + ["Arts", "Books", "Food", "Health", "Style", "Travel"] * 3
    assert len(pairs(fit(FRAME.assign(section=sections)))) == 40


def test_a_refusal_quotes_no_aggregate_to_the_public():
    with pytest.raises(DataError, match="World") as refusal:
        fit(places({"World": (slice(20), "mean")}))
    assert "World" not in refusal.value.public
