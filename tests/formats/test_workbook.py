"""The Excel workbook, read by openpyxl and recalculated by LibreOffice."""

import datetime as dt
import re
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from prose.scenarios import SCENARIOS, groups
from support import example, fit, line, publication

import slr_report
from slr_report.formats import markup
from slr_report.formats.excel import rows
from slr_report.formats.excel.cells import values_of

LOG = {"transform": "log"}
ANSWERS = ("fit", "pred_low", "pred_high", "conf_low", "conf_high")


def workbook(analysis, name="a.xlsx", **options):
    return openpyxl.load_workbook(analysis.save(name)[0], **options)


def beside(sheet, label):
    return next(row[1] for row in sheet.iter_rows() if str(row[0].value).startswith(label))


def test_tables_hold_unrounded_numbers_in_the_pages_formats():
    analysis = slr_report.analyze(example("penguins", "toml"))
    book, slope = workbook(analysis), analysis.to_dict()["coefficients"][1]
    assert book.sheetnames[:3] == ["Finding", "Calculator", "Dictionary"]
    assert any("54.6\u00a0g higher" in str(cell.value) for cell in book["Finding"]["A"])
    cells = book["Coefficients"][4][1:]
    figures = ("estimate", "std_error", "statistic", "p_value", "conf_low", "conf_high")
    assert [cell.value for cell in cells] == pytest.approx([slope[name] for name in figures], rel=1e-14, abs=0)
    bound = '[<0.0001]"<\u00a00.0001";0.0000'
    assert [cell.number_format for cell in cells] == ["0.00", "0.00", "0.00", bound, "0.0", "0.0"]
    fitted = pd.read_excel("a.xlsx", "Rows", engine="calamine")
    assert fitted.residual.tolist() == pytest.approx(analysis.tables["rows"].residual.tolist())
    assert (fitted.body_mass_g - fitted.fitted).tolist() == pytest.approx(fitted.residual.tolist())


@pytest.mark.parametrize("name", ["logged-y", "unknowns", "own-slopes", "broken-night", "many-groups-open", "daily"])
def test_every_figure_in_a_table_is_a_number_that_rounds_to_what_the_page_shows(name):
    page = markup.parse(publication(SCENARIOS[name][0]()).page.with_values)
    values = [value for cell in page.select("td.n") for value in values_of(cell) if re.search(r"\d", value.shown)]
    assert len(values) > 50
    assert not [value for value in values if isinstance(value.content, str)]
    for value in values:
        if plain := re.fullmatch(r"(−?[\d,]+\.?(\d*))(%?)(\s[a-z]+)?", value.shown):
            number = float(plain[1].replace("−", "-").replace(",", ""))
            places = len(plain[2]) or len(plain[1].rstrip("0,")) - len(plain[1])
            assert abs(value.content * (100 if plain[3] else 1) - number) <= 0.5001 * 10.0**-places


def test_the_calculator_recalculates_to_the_reports_predictions(libreoffice):
    days = line().assign(x=pd.date_range("2020-01-01", periods=60, freq="11D"))
    weighted = line().assign(w=np.arange(1, 61))
    cases = {
        "plain": (line(), {}, 14.5),
        "logs": (line(), {"variables": {"x": LOG, "y": LOG}}, 3.3),
        "dates": (days, {}, dt.datetime(2020, 7, 4)),
        "huge": (line().assign(x=lambda frame: frame.x + 1.7e12), {}, 1.7e12 + 4),
        "groups": (groups([5, 8, 9], sizes=[5, 9, 20]).replace({"a": "a*", "b": "ab", "c": "=1+1"}), {}, "a*"),
        "zero": (line(), {"intercept": False}, 2.0),
        "survey": (weighted, {"weights": "w", "weight_type": "sampling"}, 9.0),
        "counts": (weighted, {"weights": "w", "weight_type": "frequency"}, 9.0),
        "precise": (weighted, {"weights": "w", "weight_type": "precision"}, 9.0),
    }
    expected = {}
    for name, (frame, settings, x) in cases.items():
        analysis = fit(frame, **settings)
        stored = workbook(analysis, f"{name}.xlsx", data_only=True)["Calculator"]
        assert beside(stored, "Lower limit").value == pytest.approx(analysis.findings.worked_prediction.pred_low)
        book = openpyxl.load_workbook(f"{name}.xlsx")
        book["Calculator"]["B3"], book["Calculator"]["B4"] = x, 0.9
        if name == "precise":
            book["Calculator"]["B5"] = 7
        book.save(f"{name}.xlsx")  # Which drops the stored values.
        case = {"x": x} | ({"weight": 7} if name == "precise" else {})
        expected[name] = fit(frame, **settings, predict=[case], confidence=0.9).to_dict()["predictions"][0]
    book["Calculator"]["B3"] = "twelve"
    book.save("unusable.xlsx")
    libreoffice("xlsx", "unusable.xlsx", *(f"{name}.xlsx" for name in cases))

    def recalculated(name):
        sheet = openpyxl.load_workbook(f"converted/{name}.xlsx", data_only=True)["Calculator"]
        first = next(cell.row for cell in sheet["A"] if cell.value in ("Prediction", "Predicted median"))
        return sheet.cell(first - 2, 2).value, [sheet.cell(first + step, 2).value for step in range(5)]

    for name, prediction in expected.items():
        doubt, figures = recalculated(name)
        assert figures == pytest.approx([prediction[key] for key in ANSWERS], rel=1e-3 if name == "huge" else 1e-9), (
            name
        )
        assert (doubt == "Beyond the data") == prediction["extrapolation"]
    assert recalculated("unusable") == ("Not a usable value", [None] * 5)


@pytest.mark.parametrize("size", [60, 5000])
def test_the_chart_is_excels_own_with_the_rows_and_the_line(size):
    analysis = fit(line(n=size))
    book = workbook(analysis)
    chart = zipfile.ZipFile("a.xlsx").read("xl/charts/chart1.xml").decode()
    assert "<c:scatterChart>" in chart and chart.count("<c:ser>") == 2
    points = pd.read_excel("a.xlsx", "Chart points", header=1, engine="calamine").to_numpy()
    assert np.isin(points[:, 0].round(9), line(n=size).x.round(9)).sum() == min(size, 2000)
    assert points[:40, 3] == pytest.approx(np.polyval(np.polyfit(*line(n=size).to_numpy().T, 1), points[:40, 2]))
    assert any("A random 2,000 rows" in str(cell.value) for cell in book["Finding"]["A"]) == (size > 2000)


def test_users_text_is_never_a_formula_and_scored_cases_keep_their_cells(cli, save):
    texts = ["=1+1", "{=SUM(1)}", "+A1", "@x", "http://example.org", "<r><t>a</r>", "Rows!A1"]
    line().assign(who=(texts * 9)[:60]).rename(columns={"y": "=Rows!A1"}).to_csv("a.csv", index=False)
    save("new.csv", "who,x,zip\n=2+2,3.5,007\nb,n/a,12\n")
    options = ("--set", "row_label=who", "--set", "title='=A1'", "--predict-file", "new.csv", "-o", "a.xlsx")
    assert cli("build", "a.csv", "-y", "=Rows!A1", "-x", "x", *options).exit_code == 0
    book = openpyxl.load_workbook("a.xlsx")
    live = {sheet.title for sheet in book for row in sheet for cell in row if cell.data_type == "f" or cell.hyperlink}
    assert live == {"Calculator"}
    assert [cell.value.strip() for cell in book["Rows"]["B"][1:8]] == texts
    assert "<c:f>Rows!" not in zipfile.ZipFile("a.xlsx").read("xl/charts/chart1.xml").decode()
    first, second = ([cell.value for cell in row] for row in book["Scored cases"][2:3])
    assert first[:4] == ["=2+2", 3.5, "007", pytest.approx(fit(line(), predict=[3.5]).findings.predictions[0].fit)]
    assert second[:4] == ["b", "n/a", "12", None]


def test_dates_before_excels_first_stay_readable():
    book = workbook(fit(line().assign(x=pd.date_range("1850-01-01", periods=60, freq="40D"))))
    assert book["Rows"]["B2"].value.startswith("1850-01-01")
    assert book["Calculator"]["A3"].value == "Days since 1 January 1850"
    assert book["Chart points"]["A3"].value == pytest.approx(1850, abs=0.01)


def test_a_brief_forwards_no_rows_and_a_worksheet_no_answers():
    fit(line(), predict=[3]).save("a.xlsx", edition="brief")
    assert openpyxl.load_workbook("a.xlsx").sheetnames == ["Finding", "Predictions", "Chart points"]
    with pytest.raises(slr_report.ConfigError, match=r"worksheet cannot be a \.xlsx"):
        fit(line()).save("b.xlsx", edition="worksheet")


def test_more_rows_than_a_sheet_holds_are_refused(monkeypatch):
    monkeypatch.setattr(rows, "MOST_ROWS", 59)
    with pytest.raises(slr_report.OutputError, match=r"needs 60 rows.*\.csv"):
        fit(line()).save("a.xlsx")


def test_our_columns_give_way_to_the_users_own():
    fit(line().rename(columns={"x": "leverage"}), predictor="leverage").save("a.xlsx")
    rows = pd.read_excel("a.xlsx", "Rows", engine="openpyxl")
    assert list(rows.leverage) == pytest.approx(list(line().x))
    assert rows.leverage_new.sum() == pytest.approx(2)
