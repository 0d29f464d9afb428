"""Text files as publishers and instruments lay them out."""

import zipfile

import numpy as np
import pytest
from support import advised, fit, pairs, words

from slr_report import ConfigError, DataError

ROWS = [(1, 3), (2, 4), (3, 8), (4, 9), (5, 9), (6, 14), (7, 15), (8, 15), (9, 20)]
BODY, OTHER = "".join(f"{x},{y}\n" for x, y in ROWS), "1,50\n2,40\n3,45\n4,20\n"
NAMED = "".join(f"n{x},{x},{y}\n" for x, y in ROWS)


def test_a_second_table_with_the_same_headings_is_a_choice(save):
    path = save("a.csv", f"Monthly\nx,y\n{BODY}\nAnnual\nx,y\n{OTHER}")
    assert pairs(advised(path)) == ROWS
    assert [y for _, y in pairs(advised(path, option=1))] == [50, 40, 45, 20]
    assert len(pairs(advised(path, option=2))) == 13


def test_a_different_table_below_is_left_out_and_named(save):
    analysis = fit(save("a.csv", f"x,y\n{BODY}\nCosts\nitem,price\n{OTHER}"))
    assert pairs(analysis) == ROWS
    assert "another table below the first was left out" in words(analysis)


def test_a_look_up_box_above_the_table_is_named(save):
    assert pairs(advised(save("a.csv", f"name,x,y\nn2,2,4\n\nAll places\nname,x,y\n{NAMED}"))) == ROWS


@pytest.mark.parametrize("text", ["x,1,2,3,4\ny,3,4,8,9\n", "what,a,b,c,d\nx,1,2,3,4\nz,0,1,0,1\ny,3,4,8,9\n"])
def test_variables_in_rows_are_named(save, text):
    with pytest.raises(DataError, match="transpose"):
        fit(save("a.csv", text))


@pytest.mark.parametrize(
    "text",
    [
        f"name,x,y\n,2021,2019\n{NAMED}",
        f"name,x,y\nYear,2021,2021\n{NAMED}",
        f"name,x,y\n,2021 est.,2019-20\n{NAMED}",
        f"name,x,y\n5s,14n,14n\n{NAMED}",
        f"name,x,y\nCDID,MGSX,D7G7\nPreUnit,,\nRelease,14-01-2025,14-01-2025\n{NAMED}",
        f"name,x,y\n{NAMED}Std Dev,2.74,5.61\nMax,9,20\n",
        f"x,y\n{BODY}\n2.73861,5.60753\n",
        "            x  y\n" + "".join(f"{['Mazda RX4', 'Fiat'][x % 2] + str(x):11} {x} {y:2}\n" for x, y in ROWS),
        f"# Made by a logger\n# x,y\n{BODY}",
        f"# Columns: x y\n{BODY.replace(',', ' ')}",
        f"% x y\n{BODY.replace(',', ' ')}",
        "name          x    y\n" + "".join(f"{['San Marino', 'Chad'][x % 2]:12} {x:2} {y:4}\n" for x, y in ROWS),
    ],
)
def test_headers_and_names_as_they_come(save, text):
    assert pairs(fit(save("a.txt", text))) == ROWS


def test_a_question_describes_and_only_a_unit_measures(save):
    text = f'x,y\nHow old are you?,kg\n"{{""ImportId"":""QID1""}}","{{""ImportId"":""QID2""}}"\n{BODY}'
    said = words(fit(save("a.csv", text)))
    assert said.count("How old are you?") == 1
    assert " kg" in said
    assert "ImportId" not in said


def test_a_tickers_three_header_rows(save):
    rows = "".join(f"2024-01-0{x},{y},{x * x}\n" for x, y in ROWS)
    analysis = fit(save("a.csv", f"Price,y,Volume\nTicker,V,V\nDate,,\n{rows}"), predictor="Date")
    assert np.diff(analysis.findings.sample.x).tolist() == [1] * 8
    assert analysis.findings.sample.response.unit is None


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("$700K|$4.2M|$1.1bn|$950", [7e5, 4.2e6, 1.1e9, 950]),
        ("700k|4.2M|3 million|-1.5M", [7e5, 4.2e6, 3e6, -1.5e6]),
        ("27:30|9:15|103:45|0:06", [27.5, 9.25, 103.75, 0.1]),
        ("1:02:30|59:15|2:00:00|0:00:06", [62.5, 59.25, 120, 0.1]),
        ("1:03.00|57.00|1:30.60|45.3", [1.05, 0.95, 1.51, 0.755]),
        ("351 p|42.5 be|7|19 e|: c|:", [351, 42.5, 7, 19]),
    ],
)
def test_numbers_as_they_are_written(save, cells, values):
    text = "x,y\n" + "".join(f"{row},{cell}\n" for row, cell in enumerate(cells.split("|")))
    assert fit(save("a.csv", text)).findings.sample.y.tolist() == pytest.approx(values)


def test_a_lone_letter_is_not_taken_for_millions_or_called_missing(save):
    path = save("a.csv", "x,y\n1,5m\n2,7m\n3,n.r.\n4,12m\n5,13\n")
    assert pairs(advised(path)) == [(1, 5), (2, 7), (4, 12), (5, 13)]


def test_a_percent_sign_on_only_some_fractions_is_refused(save):
    with pytest.raises(DataError, match=r"0\.03"):
        fit(save("a.csv", "x,y\n1,0.03\n2,4%\n3,5%\n4,9%\n"))


@pytest.mark.parametrize(
    ("cells", "days"),
    [
        ("202311 202312 202401 202403", [30, 31, 60]),
        ("2024013122 2024013123 2024020100 2024020106", [1 / 24, 1 / 24, 1 / 4]),
        ("202312312330 202401010000 202401010600 202401020600", [1 / 48, 1 / 4, 1]),
        ("200150 200175 200220 200299", [25, 45, 79]),  # No such months, so they are numbers.
    ],
)
def test_dates_packed_into_digits(save, cells, days):
    text = "x,y\n" + "".join(f"{cell},{row**2}\n" for row, cell in enumerate(cells.split()))
    assert np.diff(fit(save("a.csv", text)).findings.sample.x) == pytest.approx(days)


@pytest.mark.parametrize(
    "cells",
    [
        "12302019 1012020 01032020",
        "991230 000101 000103",
        "2019364 2020001 2020003",
        "30Dec19:00:00 01Jan20:00:00 03Jan20:00:00",
    ],
)
def test_a_column_named_date_is_read_in_the_one_order_that_fits(save, cells):
    text = "Date,y\n" + "".join(f"{cell},{row**2}\n" for row, cell in enumerate(cells.split()))
    assert fit(save("a.csv", text), predictor="Date").findings.sample.x.tolist()[:3] == [0, 2, 4]


def test_minutes_that_a_spreadsheet_turned_into_hours_are_refused(save):
    with pytest.raises(DataError, match="25:10:00"):
        fit(save("a.csv", "x,y\n1,23:10\n2,25:10:00\n3,22:05\n4,23:40\n"))


def zipped(files):
    with zipfile.ZipFile("a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return "a.zip"


def test_a_zip_gives_the_table_that_holds_the_columns():
    files = {"README.txt": "x y", "__MACOSX/._d.csv": "?", "about.csv": "code,note\na,b\n", "d.csv": f"x,y\n{BODY}"}
    assert pairs(fit(zipped(files))) == ROWS
    with pytest.raises(ConfigError, match=r'--sheet: "d\.csv", "e\.csv"'):
        fit(zipped(files | {"e.csv": f"x,y\n{OTHER}"}))
    assert len(pairs(fit("a.zip", sheet="e.csv"))) == 4


def test_a_zip_that_unpacks_past_the_limit_is_refused():
    with pytest.raises(DataError, match="unpack"):
        fit(zipped({"d.csv": "x,y\n" + " " * 120_000_000}))


def test_an_assumed_encoding_is_said_with_the_way_to_change_it(save, cli):
    path = save("a.csv", f"name,x,y\n{NAMED}".replace("n1,", "Łódź,"), "cp1250")
    assert 'encoding = "cp1250"' in cli("build", path, "-y", "y", "-x", "x", "-o", "a.json").stderr
    analysis = fit(path, read={"encoding": "cp1250"}, row_label="name")
    assert "Łódź" in words(analysis)
    assert "Unicode" not in str(analysis.to_dict()["advice"])


def test_a_first_value_that_looks_like_a_year_is_kept(save):
    rows = "".join(f"{2000 + x},{y}\n" for x, y in ROWS)
    assert pairs(fit(save("a.csv", f"x,y\n2000,1950\n{rows}")))[0] == (2000, 1950)


def test_units_are_found_above_a_run_of_empty_readings(save):
    assert pairs(fit(save("a.csv", "name,x,y\n,kg,cm\n" + "early,,\n" * 9 + NAMED))) == ROWS
