"""What workbooks and statistical packages declare about their cells."""

import datetime as dt
import re
import shutil
import subprocess
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
from support import advised, fit, pairs, words

from slr_report import DataError

Y = [3.0, 4, 8, 9, 9, 14]


def workbook(x, number_format="General", edit=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in [("x", "y"), *zip(x, Y, strict=True)]:
        book.active.append(row)
    for (cell,) in book.active["A2:A7"]:
        cell.number_format = number_format
    edit(book.active)
    book.save("a.xlsx")
    return "a.xlsx"


def storing_zeros(path):
    """As XlsxWriter saves a formula."""
    with zipfile.ZipFile(path) as old, zipfile.ZipFile("zeros.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(rb"<v ?/>|<v></v>", b"<v>0</v>", old.read(name)))
    return "zeros.xlsx"


def x_of(data, **settings):
    return fit(data, **settings).findings.sample.x.tolist()


@pytest.mark.parametrize("saved", [str, storing_zeros])
def test_a_formula_that_was_never_calculated_is_neither_zero_nor_missing(saved):
    with pytest.raises(DataError, match=r'never calculated: row 2 has "=1\+1"'):
        fit(saved(workbook([1, "=1+1", 3, 4, 5, 6])))
    assert x_of(saved(workbook([1, "=NA()", 3, 4, 5, 6]))) == [1, 3, 4, 5, 6]


@pytest.mark.parametrize("number_format", ["0%", "0.0%"])
def test_percent_cells_beside_percent_text_are_read_as_seen(number_format):
    assert x_of(workbook([0.03, "4%", 0.07, "9.5%", 1.2, "130%"], number_format)) == [3, 4, 7, 9.5, 120, 130]


def test_duration_cells_are_minutes():
    times = [dt.timedelta(minutes=minutes) for minutes in (1.5, 20, 61, 600, 1500, 3000)]
    assert x_of(workbook(times, "[h]:mm:ss")) == pytest.approx([1.5, 20, 61, 600, 1500, 3000])


def test_hidden_rows_are_said_on_the_console(cli):
    path = workbook(range(6), edit=lambda sheet: sheet.row_dimensions.group(3, 4, hidden=True))
    assert "2 rows hidden in the sheet" in cli("build", path, "-y", "y", "-x", "x", "-o", "a.json").output


def test_a_formula_that_sums_up_its_own_column_is_no_observation():
    path = workbook(range(6), edit=lambda sheet: sheet.append(["=SUBTOTAL(109,A2:A7)", "=STDEV.S(B2:B7)"]))
    assert x_of(path) == list(range(6))


def spss(x, labels, **more):
    pyreadstat.write_sav(pd.DataFrame({"x": x, "y": Y * 2}), "a.sav", variable_value_labels={"x": labels}, **more)
    return "a.sav"


def test_numbers_labelled_as_themselves_stay_numbers():
    years = [8.0, 9, 10, 12, 14, 16] * 2
    assert x_of(spss(years, {year: f"{year:.0f}" for year in years})) == years


def test_a_label_never_makes_a_value_missing_but_a_declaration_does():
    x, labels = [1.0, 2, 3, 4] * 3, {1: "Refused vaccine", 2: "Missing teeth"}
    assert x_of(spss(x, labels)) == x
    assert "“1: Refused vaccine” and “2: Missing teeth”" in words(fit("a.sav"))
    assert x_of(spss(x, labels, missing_ranges={"x": [1]})) == [2, 3, 4] * 3


@pytest.mark.parametrize("labels", [{8: "Nie wiem"}, {1: "Bad", 2: "Fair", 3: "Good", 8: "Did not know"}])
def test_a_labelled_value_off_the_scale_is_asked_about(labels):
    analysis = advised(spss([1.0, 2, 3, 8] * 3, labels), response="x", predictor="y")
    assert [y for _, y in pairs(analysis)] == [1, 2, 3] * 3


def test_a_code_listed_as_missing_is_no_group():
    path = spss([1.0, 2, 9, 1] * 3, {1: "Low", 2: "High", 9: "Refused"})
    assert fit(path, read={"missing": [9]}).to_dict()["model"]["levels"] == ["Low", "High"]


def test_an_index_that_parquet_stores_as_a_range_is_a_column():
    pd.DataFrame({"y": Y}, pd.RangeIndex(2000, 2012, 2, name="x")).to_parquet("a.parquet")
    assert x_of("a.parquet") == list(range(2000, 2012, 2))


# The first two dates are from each package's manual: its epoch, and what one step of the format is.
@pytest.mark.parametrize(
    ("write", "format", "step", "first", "second"),
    [
        (pyreadstat.write_dta, "%tdCCYY-NN-DD", 1, "1960-01-01", "1960-01-02"),
        (pyreadstat.write_dta, "%tw", 52, "1960-01-01", "1961-01-01"),
        (pyreadstat.write_dta, "%tm", 1, "1960-01-01", "1960-02-01"),
        (pyreadstat.write_dta, "%tq", 1, "1960-01-01", "1960-04-01"),
        (pyreadstat.write_dta, "%th", 1, "1960-01-01", "1960-07-01"),
        (pyreadstat.write_dta, "%tc", 3.6e6, "1960-01-01", "1960-01-01 01:00"),
        (pyreadstat.write_sav, "MOYR8", 86400 * 31, "1582-10-14", "1582-11-14"),
        (pyreadstat.write_xport, "MONYY7", 31, "1960-01-01", "1960-02-01"),
        (pyreadstat.write_xport, "DATETIME20", 60, "1960-01-01", "1960-01-01 00:01"),
    ],
)
def test_a_packages_date_formats(write, format, step, first, second):
    write(pd.DataFrame({"x": np.arange(6.0) * step, "y": Y}), "a.data", variable_format={"x": format})
    dates = fit("a.data").findings.sample.dataset.columns["x"].values
    assert list(dates[:2]) == [pd.Timestamp(first), pd.Timestamp(second)]


def test_a_calendar_that_the_file_does_not_hold_is_refused():
    pyreadstat.write_dta(pd.DataFrame({"x": np.arange(6.0), "y": Y}), "a.dta", variable_format={"x": "%tbstock"})
    with pytest.raises(DataError, match="%tbstock"):
        fit("a.dta")


def test_periods_are_dates_and_intervals_are_refused():
    frame = pd.DataFrame({"x": pd.period_range("2023-12", periods=6, freq="M"), "y": Y})
    frame.assign(bins=pd.interval_range(0, 6)).to_parquet("a.parquet")
    assert np.diff(x_of(frame)).tolist() == np.diff(x_of("a.parquet")).tolist() == [31, 31, 29, 31, 30]
    with pytest.raises(DataError, match=r"pandas\.interval"):
        fit("a.parquet", predictor="bins")


@pytest.fixture
def r_file(needs):
    def write(column):
        code = f"d <- data.frame(y = c(3, 4, 8, 9, 9, 14)); d$x <- {column}; saveRDS(d, 'a.rds')"
        subprocess.run([needs(shutil.which("Rscript"), "R"), "-e", code], check=True)
        return "a.rds"

    return write


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("structure(c(1, 2, 4, 5, 97, 99), na_range = c(90, Inf), class = 'haven_labelled_spss')", [1, 2, 4, 5]),
        ("structure(c(1, 2, 3, 5, 8, 9) * 2^-1074, class = 'integer64')", [1, 2, 3, 5, 8, 9]),
        ("as.difftime(1:6, units = 'weeks')", [1, 2, 3, 4, 5, 6]),
        ("structure(rep(30, 6), year = 0, month = 0, day = 0, hour = 1, minute = 0:5, class = 'Period')",
         [60.5, 61.5, 62.5, 63.5, 64.5, 65.5]),
    ],
)  # fmt: skip
def test_r_classes(r_file, column, values):
    assert x_of(r_file(column)) == values


def test_an_r_time_keeps_its_zones_clock(r_file):
    analysis = fit(r_file("as.POSIXct('2024-01-01 09:00', tz = 'Asia/Tokyo') + 3600 * 0:5"))
    assert analysis.findings.sample.dataset.columns["x"].values.iloc[0] == pd.Timestamp("2024-01-01 09:00")


def test_an_unknown_r_class_is_refused_by_name_only_when_used(r_file):
    path = r_file("structure(1:6 + 0, class = 'nanotime'); d$z <- 6:1")
    with pytest.raises(DataError, match="nanotime"):
        fit(path)
    assert x_of(path, predictor="z") == [6, 5, 4, 3, 2, 1]
