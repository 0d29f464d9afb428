import datetime as dt
import unicodedata

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slr_report.config.settings import Read
from slr_report.data.cells.columns import read_column
from slr_report.data.cells.text import Context, strings
from slr_report.data.table import as_text


def column(cells, separator=",", beside=(), **read):
    neighbours = [strings(beside)]
    return read_column(
        "c", as_text(cells), None, Context(Read(**read), separator, lambda: neighbours, lambda: neighbours), False
    )


@given(
    st.lists(st.integers(-(10**11), 10**11), min_size=1, max_size=8),
    st.sampled_from([(".", ""), (".", ","), (".", "'"), (".", " "), (",", ""), (",", "."), (",", "\u00a0")]),
    st.sampled_from(["{}", "${}", "{} €", "£ {}", "{}%", "CHF {}", " {} "]),
    st.sampled_from(["-{}", "−{}", "({})", "{}-"]),
    st.sampled_from([",", ";", "\t", None]),
    st.sampled_from([1, 2, 4]),
)
def test_numbers_round_trip(wholes, marks, dress, negative, separator, places):
    def written(value):
        text = dress.format(f"{abs(value):,.{places}f}".translate({ord("."): marks[0], ord(","): marks[1]}))
        return negative.format(text) if value < 0 else text

    values = [whole / 10**places for whole in wholes]
    found = column(list(map(written, values)), separator)
    assert (list(found.values), found.faults) == (values, ())


@pytest.mark.parametrize(
    ("cells", "context", "values"),
    [
        (["0,435", "1,250"], {}, [0.435, 1.25]),
        (["1,250", "980"], {}, [1250, 980]),
        (["1,250", "2,500"], {"separator": ";"}, [1.25, 2.5]),
        (["1,250", "2,500"], {"separator": ";", "beside": ["0.5"]}, [1250, 2500]),
        (["1.250", "980"], {"separator": ";", "beside": ["0,5"]}, [1250, 980]),
        (["1.250", "2.500"], {"separator": "\t"}, [1.25, 2.5]),
        (["1.250", "1.250.000"], {}, [1250, 1_250_000]),
        (["$1,250", "$ -"], {"separator": "\t"}, [1250, 0]),
        (["1.250", "980"], {"separator": "\t"}, [1250, 980]),
        (["３９．１"], {}, [39.1]),
        (["12,34,567", "5"], {}, [1_234_567, 5]),
        (["-.18", "+1.5E3", "2."], {}, [-0.18, 1500, 2]),
        ([1.234, "2,5"], {"separator": None}, [1.234, 2.5]),
    ],
)
def test_one_convention_for_the_column(cells, context, values):
    found = column(cells, **context)
    assert (list(found.values), found.faults) == (values, ())


@pytest.mark.parametrize(
    ("cells", "separator"),
    [
        (["1.251", "980"], "\t"),
        (["1,251", "980"], ";"),
        (["1.250", "2.500"], ";"),
        (["1,250", "1.250"], ","),
        (["42%", "0.43"], ","),
    ],
)
def test_true_ambiguity_is_a_fault(cells, separator):
    assert column(cells, separator).faults


def test_signs_become_units():
    assert [column([cell]).unit for cell in ("42%", "$3", "3 €", "3")] == ["%", "$", "€", None]


@given(
    st.lists(st.dates(dt.date(1965, 1, 1), dt.date(2011, 1, 1)), max_size=6),
    st.sampled_from(
        [
            "%Y-%m-%d",
            "%d/%m/%Y",
            "%m/%d/%Y",
            "%d.%m.%Y",
            "%m/%d/%y",
            "%d-%b-%y",
            "%d %B %Y",
            "%b %d, %Y",
            "%A, %B %d, %Y",
            "%Y%m%d",
            "%Y/%m/%d 00:00",
        ]
    ),
)
def test_dates_round_trip(dates, format):
    dates = [*dates, dt.date(1999, 3, 25)]
    found = column([date.strftime(format) for date in dates])
    assert (list(found.values.dt.date), found.faults) == (dates, ())


@pytest.mark.parametrize(
    ("cells", "read", "first"),
    [
        (["01/02/2024"], {"date_order": "dmy"}, "2024-02-01"),
        (["01/02/2024"], {"date_order": "mdy"}, "2024-01-02"),
        (["1/25/49", "1/25/75"], {}, "1949-01-25"),
        (["3/25/2024 1:05 PM"], {}, "2024-03-25 13:05"),
        (["2024-03-25T01:00:00+01:00", "2024-04-25T01:00:00+02:00"], {}, "2024-03-25 00:00"),
        (["2001-02", "2002-03", "2012-13"], {}, "2001-01-01"),
        (["01.28.2024"], {}, "2024-01-28"),
        (["01.02.2024"], {}, "2024-02-01"),
        (["Mar 2024"], {}, "2024-03-01"),
        (["2024-Q3"], {}, "2024-07-01"),
        (["3rd March 2024"], {}, "2024-03-03"),
    ],
)
def test_other_dates(cells, read, first):
    found = column(cells, **read)
    assert (found.values.iloc[0], found.faults) == (pd.Timestamp(first), ())


@pytest.mark.parametrize(
    ("cells", "beside", "levels"),
    [
        (["Café ", unicodedata.normalize("NFD", "Café"), "New  York", "New\u00a0York"], [], {"Café", "New York"}),
        (["North", "north", "North", "South"], [], {"North", "South"}),
        (["AA", "Aa", "aa"], [], {"AA", "Aa", "aa"}),
        (["NA", "EU", "APAC"], ["1", "NA"], {"NA", "EU", "APAC"}),
        (["NA", "male", "female"], ["1", "NA"], {"male", "female"}),
        (["None", "Some", "", "#N/A"], [], {"None", "Some"}),
        (["+", "-"], [], {"+", "-"}),
        (["1st", "2nd", "18-24"], [], {"1st", "2nd", "18-24"}),
    ],
)
def test_levels(cells, beside, levels):
    assert set(column(cells, beside=beside).values.dropna()) == levels
