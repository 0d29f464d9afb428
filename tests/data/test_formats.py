import datetime as dt
import json
import sys
from pathlib import Path

import openpyxl
import pandas as pd
import pyreadstat
import pytest
import rdata
import xlwt
from support import fit, line, words

from slr_report import ConfigError, DataError

FRAME = line(n=12).round(3).assign(kind=["low", "high"] * 6)


def old_excel(path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for row, values in enumerate([FRAME.columns, *FRAME.to_numpy()]):
        for column, value in enumerate(values):
            sheet.write(row, column, value)
    book.save(path)


WRITERS = {
    "a.xlsx": lambda path: FRAME.to_excel(path, startrow=2, startcol=1),
    "a.ods": lambda path: FRAME.to_excel(path, index=False),
    "a.xls": old_excel,
    "text.xls": lambda path: FRAME.to_csv(path, sep="\t"),
    "a.parquet": FRAME.to_parquet,
    "a.json": lambda path: FRAME.to_json(path, orient="records"),
    "columns.json": FRAME.to_json,
    "split.json": lambda path: FRAME.to_json(path, orient="split"),
    "nested.json": lambda path: Path(path).write_text(
        json.dumps({"links": [{"to": 1}], "result": {"rows": FRAME.to_dict("records")}})
    ),
    "a.jsonl": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "a.csv.bz2": FRAME.to_csv,
    "a.dta": lambda path: pyreadstat.write_dta(FRAME, path),
    "a.sav": lambda path: pyreadstat.write_sav(FRAME, path),
    "a.xpt": lambda path: pyreadstat.write_xport(FRAME, path),
    "a.rds": lambda path: rdata.write_rds(path, FRAME.astype({"kind": "category"})),
    "a.rda": lambda path: rdata.write_rda(path, {"other": pd.DataFrame({"z": [1.0]}), "wanted": FRAME[["x", "y"]]}),
}


@pytest.mark.parametrize("name", WRITERS)
def test_each_format_gives_the_same_values(name):
    WRITERS[name](name)
    sample = fit(name).findings.sample
    assert [*sample.x, *sample.y] == pytest.approx([*FRAME.x, *FRAME.y], rel=1e-12)


def test_standard_input(cli):
    result = cli("build", "-", "-y", "y", "-x", "x", "--json", input=FRAME.to_csv(sep=";", decimal=","))
    assert json.loads(result.stdout)["fit"] == fit(FRAME).to_dict()["fit"]


def test_labels_fill_the_dictionary_and_name_the_levels():
    frame = FRAME.assign(x=[1.0, 2.0] * 6)
    pyreadstat.write_sav(
        frame, "a.sav", column_labels={"y": "Weekly spending"}, variable_value_labels={"x": {1: "Tenant", 2: "Owner"}}
    )
    analysis = fit("a.sav")
    assert analysis.tables["dictionary"].label["y"] == "Weekly spending"
    assert analysis.to_dict()["model"]["levels"] == ["Tenant", "Owner"]


def test_a_missing_extra_gives_the_install_line(monkeypatch):
    WRITERS["a.dta"]("a.dta")
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    with pytest.raises(DataError, match="pip install pyreadstat"):
        fit("a.dta")


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet", "a.json", "a.sav"])
def test_a_truncated_file_is_refused(name, save):
    WRITERS[name](name)
    with open(name, "rb") as file:
        save(name, file.read(200))
    with pytest.raises(DataError, match=name):
        fit(name)


def test_the_one_sheet_with_the_columns_is_used_and_several_are_asked_about():
    with pd.ExcelWriter("book.xlsx") as book:
        pd.DataFrame({"About": ["notes"]}).to_excel(book, sheet_name="Read me")
        FRAME.to_excel(book, sheet_name="2023")
        FRAME[:9].drop(columns="kind").to_excel(book, sheet_name="2024")
    assert fit("book.xlsx", predictor="kind").to_dict()["data"]["sheet"] == "2023"
    assert fit("book.xlsx", sheet="2024").to_dict()["rows"]["used"] == 9
    with pytest.raises(ConfigError, match=r'"2023", "2024".*--sheet'):
        fit("book.xlsx")
    with pytest.raises(ConfigError, match='Did you mean "Read me"'):
        fit("book.xlsx", sheet="Readme")


def test_a_messy_sheet():
    book = openpyxl.Workbook()
    days = [dt.datetime(2024, 1, day) for day in range(1, 6)]
    rows = [
        ["Weekly takings"],
        [],
        ["x", "y"],
        [None, "(EUR)"],
        *zip(days, [1.234, "2.5", "n/a", 4, 9], strict=True),
        ["Total", 16.734],
    ]
    for row in rows:
        book.active.append(row)
    book.save("book.xlsx")
    analysis = fit("book.xlsx")
    assert (list(analysis.findings.sample.x), list(analysis.findings.sample.y)) == ([0, 1, 3, 4], [1.234, 2.5, 4, 9])
    assert "€" in words(analysis)


def test_a_value_merged_over_rows_belongs_to_each():
    pd.DataFrame({"y": [1, 2, 4, 3]}, pd.MultiIndex.from_product([[10, 20], [1, 2]], names=["x", "run"])).to_excel(
        "a.xlsx"
    )
    assert list(fit("a.xlsx").findings.sample.x) == [10, 10, 20, 20]


def test_a_frames_margins_are_asked_about():
    with pytest.raises(DataError, match='row 13 has "Total"'):
        fit(pd.concat([FRAME[["x", "y"]], FRAME[["x", "y"]].sum().to_frame("Total").T]))


def test_daylight_saving_loses_no_hour():
    times = pd.date_range("2024-11-03 03:00", periods=12, freq="30min", tz="UTC").tz_convert("America/New_York")
    assert list(fit(FRAME.assign(x=times)).findings.sample.x * 48) == pytest.approx(range(12))


def test_parquet_that_is_damaged_inside_a_column_is_refused(save):
    content = FRAME.to_parquet()
    with pytest.raises(DataError, match="cannot be read as parquet"):
        fit(save("a.parquet", content[:4] + bytes(60) + content[64:]))


def test_a_column_with_no_name_is_named_by_its_place():
    assert "column 3" in words(fit(FRAME.rename(columns={"kind": ""}), columns=["column 3"]))
