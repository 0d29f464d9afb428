"""Scoring a file, screening columns, and the short ways to say things."""

import json
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import polars
import pyarrow as pa
import pypdf
import pytest
from support import fit, line, visible

import slr_report
from slr_report import ConfigError, DataError

FRAME, PAIR = line().round(3), ("-y", "y", "-x", "x")
FIGURES = ["fit", "conf_low", "conf_high", "pred_low", "pred_high", "expected", "range_low", "range_high"]


@pytest.fixture(autouse=True)
def data_file(own_folder):
    FRAME.to_csv("data.csv", index=False)


def test_a_file_comes_back_whole_with_its_predictions(cli, save):
    save("new.csv", "id,x,fit,about\n007,2.50,-3,=1+1\n008,,,Łódź\n009,TBD,,@a\n010,40,,\n")
    result = cli("build", "data.csv", *PAIR, "--predict-file", "new.csv", "-o", "scored.csv")
    assert "2 rows of the other file, 1 of them beyond the data; 2 had no usable x" in result.stderr
    scored = pd.read_csv("scored.csv", dtype=str, keep_default_na=False)
    assert scored.iloc[:, :4].to_numpy().tolist() == [
        ["007", "2.50", "-3", "'=1+1"], ["008", "", "", "Łódź"], ["009", "TBD", "", "'@a"], ["010", "40", "", ""],
    ]  # fmt: skip
    assert list(scored.extrapolation) == ["false", "", "", "true"]
    assert list(scored.note) == ["", "no value of x", "x is not usable", ""]
    want = fit(FRAME, predict=[2.5, 40]).tables["predictions"][FIGURES]
    assert scored.loc[[0, 3], ["fit_new", *FIGURES[1:]]].astype(float).to_numpy() == pytest.approx(want.to_numpy())


def test_a_file_of_decimal_commas_comes_back_with_them(cli, save):
    cli("build", "data.csv", *PAIR, "--predict-file", save("new.csv", "id;x\na;2,5\n"), "-o", "scored.csv")
    scored = pd.read_csv("scored.csv", sep=";", decimal=",")
    assert scored.fit[0] == pytest.approx(fit(FRAME, predict=[2.5]).findings.predictions[0].fit)


def test_scoring_derives_x_and_its_weight_and_ignores_the_filter(save):
    settings = {"derive": {"half": "x / 2", "w": "1 / x", "twice": "2 * y"}, "filter": "y > 9", "predictor": "half"}
    settings |= {"weights": "w", "weight_type": "precision"}
    scored = fit(FRAME, predict_file=save("new.csv", "x\n4\n40\n"), **settings).tables["scored"]
    want = fit(FRAME, predict=[{"x": 2, "weight": 1 / 4}, {"x": 20, "weight": 1 / 40}], **settings).tables
    assert scored[FIGURES].to_numpy() == pytest.approx(want["predictions"][FIGURES].to_numpy())


def test_a_group_that_was_never_fitted_gets_no_number():
    frame = FRAME.assign(x=list("ab") * 30, secret=1)
    scored = fit(frame, predict_file={"x": ["B", "z"], "secret": [1, 2]}, ignore=["secret"]).tables["scored"]
    assert scored.fit[0] == pytest.approx(frame.y[1::2].mean())
    assert np.isnan(scored.fit[1])
    assert "secret" not in scored


def test_scoring_needs_an_output_and_never_replaces_its_input(cli, save):
    save("new.csv", "x\n1\n")
    for outputs in ([], ["-o", "new.csv"]):
        assert cli("build", "data.csv", *PAIR, "--predict-file", "new.csv", *outputs).exit_code == 2
    assert Path("new.csv").read_text() == "x\n1\n"
    with pytest.raises(DataError, match="two ways"):
        dated = FRAME.assign(x=pd.date_range("2024", periods=60))
        fit(dated, predict_file=save("new.csv", "x,n\n01/02/2024,1\n03/04/2024,2\n"))


def test_without_a_file_the_fitted_rows_are_written(cli):
    FRAME.assign(name="=A1", other="private").to_csv("data.csv", index=False)
    cli("build", "data.csv", *PAIR, "--set", "row_label=name", "-o", "rows.csv")
    rows = pd.read_csv("rows.csv")
    assert list(rows)[:4] == ["row", "label", "x", "y"]
    assert set(rows.label) == {"'=A1"}
    assert list(rows.residual) == pytest.approx(FRAME.y - np.polyval(np.polyfit(FRAME.x, FRAME.y, 1), FRAME.x))
    assert "private" not in Path("rows.csv").read_text()


def test_set_changes_one_key_and_leaves_its_table(cli, save):
    FRAME.rename(columns={"y": "Net.Price paid"}).to_csv("data.csv", index=False)
    save("a.toml", 'data = "data.csv"\nresponse = "Net.Price paid"\npredictor = "x"\n[variables.x]\nunit = "kg"\n')
    changes = ["variables.Net.Price paid.transform=log", "variables.x.label=mass", "filter=x >= 2", "alpha=0.01"]
    result = cli("build", "a.toml", "--json", *(word for change in changes for word in ("--set", change)))
    settings = json.loads(result.stdout)["settings"]
    assert (settings["filter"], settings["alpha"]) == ("x >= 2", 0.01)
    assert (settings["variables"]["x"]["unit"], settings["variables"]["x"]["label"]) == ("kg", "mass")
    assert settings["variables"]["Net.Price paid"]["transform"] == "log"
    for mistake, message in (("alpha", "KEY=VALUE"), ("alpah=0.1", "alpha")):
        assert message in cli("build", "a.toml", "--json", "--set", mistake).stderr


@pytest.mark.parametrize("convert", [lambda frame: frame.to_dict("list"), polars.from_pandas, pa.Table.from_pandas])
def test_python_takes_other_tables_and_short_names(convert):
    got = slr_report.analyze(convert(FRAME), y="y", x="x", predict=np.array([2, 3])).tables["predictions"]
    assert got.equals(fit(FRAME, predict=[{"x": 2}, {"x": 3}]).tables["predictions"])


def test_python_refuses_what_is_no_table():
    with pytest.raises(DataError, match="equal length"):
        slr_report.analyze({"x": [1, 2], "y": [1]}, y="y", x="x")
    with pytest.raises(ConfigError, match="once"):
        slr_report.analyze(FRAME, y="y", response="y", x="x")


def candidates(n=200, idle=5):
    rng = np.random.default_rng(0)
    bent, good = rng.uniform(-2, 2, n), rng.normal(size=n)
    y = 20 + 3 * bent**2 + 2 * good + rng.normal(size=n)
    frame = pd.DataFrame({"id": np.arange(n) + 500, "y": y, "good one": good, "bent": bent, "in_cents": 100 * y})
    frame = frame.assign(logged=np.log(y).round(4), band=pd.qcut(y, 4, list("abcd")), name=[f"n{i}" for i in range(n)])
    return frame.join(pd.DataFrame(rng.normal(size=(n, idle))).add_prefix("idle"))


def test_screening_ranks_flags_and_hands_over(cli):
    candidates().to_csv("data.csv", index=False)
    assert cli("screen", "data.csv", "-y", "y", "-o", "a.json", "-o", "a.html", "-o", "a.csv").exit_code == 0
    rows = {row["column"]: row for row in json.loads(Path("a.json").read_text())["columns"]}
    assert list(rows)[:2] == ["bent", "good one"]
    assert list(pd.read_csv("a.csv").column) == list(rows)
    assert not {"id", "name"} & set(rows)
    assert "curve" in rows["bent"]["flags"]
    assert all("arithmetic" in rows[name]["flags"] for name in ("logged", "band", "in_cents"))
    assert all(row["p_adjusted"] > 0.05 for name, row in rows.items() if name.startswith("idle"))
    assert "bent accounts for the most variation" in visible(Path("a.html").read_text(encoding="utf-8"))
    report = json.loads(cli(*shlex.split(rows["good one"]["command"])[1:], "--json").stdout)
    assert report["answer"]["conf_low"] == rows["good one"]["conf_low"]


def test_a_wide_screening_counts_every_column_in_the_search():
    table = slr_report.screen(candidates(idle=80), y="y").table
    assert len(table) == 85
    assert (table.filter(like="idle", axis=0).p_adjusted.dropna() > 0.05).all()
    assert list(slr_report.screen(candidates(), y="y", x=["Good One", "idle0"]).table.index) == ["good one", "idle0"]


def test_fifteen_columns_fit_one_page(pango):
    slr_report.screen(candidates(idle=10), y="y").save("a.pdf")
    assert len(pypdf.PdfReader("a.pdf").pages) == 1


def test_an_assignment_leaves_out_the_further_jobs_and_refuses_weights_at_once(cli):
    FRAME.assign(x=range(1960, 2020)).to_csv("data.csv", index=False)
    command = ("assign", "data.csv", *PAIR, "--count", 2, "--seed", 1, "--format", "html", "--jobs", 1, "--out-dir")
    assert cli(*command, "ahead", "--set", "forecast=4").exit_code == 0
    assert cli(*command, "zero", "--set", "intercept=false").exit_code == 2
    assert not Path("zero").exists()
