"""What the search finds, what it leaves alone, and what it takes for the root cause."""

import json
from pathlib import Path

import jsonschema
import numpy as np
import pandas as pd
import pytest
import structured as made
from support import ROOT, example, fit, line, markup, words

import slr_report
from slr_report import ConfigError
from slr_report.data import dataset

SCHEMA = json.loads((ROOT / "slr_report/results.schema.json").read_text())
RNG = np.random.default_rng(3)
FOUND = {
    "lurking by group": (made.reversed_by_group(), "lurking", "breed"),
    "lurking by a measure": (made.reversed_by_measure(), "lurking", "age"),
    "subjects": (made.subjects(), "repeats", "person"),
    "units under any name": (made.subjects().rename(columns={"person": "Versuchsperson"}), "repeats", "Versuchsperson"),
    "numbered units": (
        made.subjects().assign(person=np.repeat(RNG.permutation(20), 8)).rename(columns={"person": "k"}),
        "repeats",
        "k",
    ),
    "serial": (made.two_series(), "serial", "month"),
    "years by their values": (made.yearly(0.6, seed=1), "serial", "x"),
    "a count of weeks": (made.two_series().assign(month=range(80)).rename(columns={"month": "week"}), "serial", "week"),
    "decimal years": (made.quarterly(), "season", "x"),
    "year and month": (made.ledger(), "season", "Year"),
    "a peak in December": (
        made.ledger().assign(y=lambda rows: rows.x + 30 * (rows.Month == "December") + made.series(60, 0)),
        "season",
        "Year",
    ),
    "a season in x and y": (made.REMEDIES["shared season"][0], "season", "date"),
    "stores and weeks": (made.chain(), "repeats", "store"),
    "masked rows": (made.masked(), "outlier_group", None),
    "clouds": (made.clouds(), "clusters", None),
    "hump": (made.HUMP, "curve", None),
    "power law": (made.power_law(), "logs", None),
    "ceiling": (made.capped(), "pile_up", "y"),
    "missing": (line(n=100).assign(y=lambda rows: rows.y.mask(rows.x > 7)), "missing", "y"),
    "sum": (made.parts(), "arithmetic", "y"),
    "rounded ratio": (
        made.parts().assign(other=lambda rows: rows.other + 30, y=lambda rows: (100 * rows.x / rows.other).round(2)),
        "arithmetic",
        "y",
    ),
    "x is the total": (made.parts().rename(columns={"x": "y", "y": "x"}), "arithmetic", "x"),
    "zigzag": (made.coded(), "codes", "x"),
}


def kinds(frame, **settings):
    return [one["kind"] for one in fit(frame, **settings).to_dict()["discoveries"]]


@pytest.mark.parametrize("name", FOUND)
def test_each_kind_is_found_alone(name):
    frame, kind, column = FOUND[name]
    analysis = fit(frame)
    results = analysis.to_dict()
    assert [(one["kind"], one["column"]) for one in results["discoveries"]] == [(kind, column)]
    assert results["narrative"]["discoveries"][0] in results["narrative"]["summary"]
    assert any(rating["level"] != "sound" for rating in results["trust"].values()) or results["answer"]["allows_for"]
    jsonschema.validate(results, SCHEMA)
    assert analysis.figures["finding"].axes


def test_idle_columns_seldom_change_a_word():
    frames = [made.idle(seed=seed) for seed in range(40)]
    same = [fit(frame).document.headline == fit(frame[["x", "y"]]).document.headline for frame in frames]
    assert sum(same) >= 37


def test_intervals_hold_the_true_slope():
    for make in (made.subjects, made.two_series, made.yearly, lambda seed: made.two_series(1, seed=seed, drift=0.5)):
        tests = [fit(make(seed=10 * seed)).findings.answer.test for seed in range(40)]
        assert sum(test.conf_low < 1 < test.conf_high for test in tests) >= 34


def test_file_order_and_row_numbers_are_not_time():
    frame = made.two_series(0.9).drop(columns="month")
    assert "serial" not in kinds(frame.assign(rownames=range(1, 81), n=range(80)))


def test_a_short_list_of_kinds_and_a_measurement_are_not_units():
    frame = made.subjects(count=6, rows=30)
    assert not {"repeats"} & set(
        kinds(
            frame.assign(person=np.repeat(["ash", "elm", "fir", "oak", "yew", "box"], 30)).rename(
                columns={"person": "wood"}
            )
        )
    )
    age = RNG.normal(40, 8, 600).round()
    x = age / 4 + RNG.normal(size=600)
    assert not kinds(pd.DataFrame({"x": x, "y": x + age / 4 + RNG.normal(size=600), "age": age}))


def test_classes_give_way_to_the_schools_that_hold_them():
    frame = made.subjects(count=15, rows=24).rename(columns={"person": "school"})
    frame["class_id"] = frame.index // 8
    frame["y"] += 0.5 * RNG.normal(size=45)[frame.class_id]
    assert fit(frame).to_dict()["discoveries"][0]["column"] == "school"


def test_declaring_beats_finding_and_ignoring_beats_both():
    frame = made.subjects().assign(team=np.arange(160) % 16)
    assert fit(frame, subject="team").to_dict()["discoveries"][0]["column"] == "team"
    assert not kinds(frame, ignore=["person"])
    with pytest.raises(ConfigError, match="subject"):
        fit(frame, subject="x")


def test_units_that_each_hold_a_whole_group_cannot_be_allowed_for():
    results = fit(made.treated(2, within=False), subject="id").to_dict()
    assert (results["answer"]["allows_for"], results["trust"]["test"]["level"]) == ([], "unreliable")


@pytest.mark.parametrize(
    "third",
    [
        lambda rows: rows.y / rows.x**2,
        lambda rows: (rows.y / rows.x).round(2),
        lambda rows: rows.y - rows.x,
        lambda rows: np.where(RNG.random(80) < 0.5, 100, 120) - rows.y,
        lambda rows: np.log(rows.y),
        lambda rows: pd.qcut(rows.y, 4).astype(str),
        lambda rows: pd.qcut(rows.x, 4).astype(str),
    ],
    ids=["ratio", "rounded ratio", "difference", "what is left of a fee", "log", "bands of y", "bands of x"],
)
def test_a_column_made_from_x_or_y_is_no_cause_and_no_reason_to_call_y_computed(third):
    frame = line(0.5, 80, noise=2, intercept=30).round(1).assign(change=third)
    analysis = fit(frame)
    assert not analysis.findings.discoveries
    assert "Allowing for" not in words(analysis)


def test_a_ratio_under_any_name_is_taken_for_the_computed_column():
    frame = line(2, 150, noise=9, intercept=90)
    assert not kinds(frame.assign(roas=(frame.y / frame.x).round(2)))


def test_rows_with_no_unit_are_not_counted_as_units():
    frame = made.subjects(12, 15)
    results = fit(frame.assign(person=frame.person.mask(frame.index % 15 == 0))).to_dict()
    assert "12 sets by person (12 rows in none)" in results["narrative"]["summary"]
    assert results["answer"]["df"] <= 13


def test_a_column_that_only_shrinks_the_slope_is_left_to_section_2():
    analysis = fit(made.reversed_by_measure(fall=-2.5))
    assert "age" not in analysis.document.headline.split()
    assert "Allowing for age, the slope is" in words(analysis)


def test_groups_are_not_a_wave_and_a_season_is_not_a_shape():
    results = slr_report.analyze(example("beaks", "toml")).to_dict()
    assert (results["assumptions"]["linearity"]["reason"], results["trust"]["line"]["concerns"]) == (
        "explained",
        ["lurking"],
    )
    checks = fit(made.quarterly(120, seed=1)).to_dict()["assumptions"]
    assert (checks["independence"]["reason"], checks["normality"]["verdict"]) == ("season", "met")


def test_a_spell_of_outliers_is_not_serial_correlation():
    frame = made.yearly(0, 30).assign(y=lambda rows: rows.y / 8 + 2 * rows.index + 90 * rows.x.between(1972, 1977))
    assert kinds(frame) == ["outlier_group"]


def test_the_last_of_many_columns_is_searched_and_the_budget_is_stated(monkeypatch):
    frame = made.reversed_by_group()
    frame = pd.concat([frame[["x", "y"]], pd.DataFrame(RNG.normal(size=(90, 60))).add_prefix("v"), frame.breed], axis=1)
    assert kinds(frame) == ["lurking"]
    monkeypatch.setattr(dataset, "MOST_COLUMNS_SEARCHED", 50)
    assert "its last 13 columns" in words(fit(frame))
    assert "13 columns were not searched" in fit(frame).to_dict()["advice"][-1]


def test_long_files_are_screened_on_some_rows_and_measured_on_all():
    frame = made.subjects(count=30_000, rows=4)
    (found,) = fit(frame).to_dict()["discoveries"]
    assert (found["kind"], found["units"]) == ("repeats", 30_000)


def test_a_groups_names_appear_only_if_its_column_was_named_and_a_units_never():
    def everything(analysis):
        return markup(analysis) + analysis.to_json() + str(analysis.document.charts()["finding"].legends)

    assert "kind a" not in everything(fit(made.reversed_by_group()))
    assert "kind a" in fit(made.reversed_by_group(), columns=["breed"]).document.charts()["finding"].legends
    assert "P1" not in everything(fit(made.subjects(), subject="person"))


def test_worksheets_and_keys_keep_to_the_textbook_and_the_key_says_what_else_there_is():
    analysis = fit(made.treated())
    worksheet, key = (words(analysis, edition) for edition in ("worksheet", "key"))
    assert "pair" not in worksheet
    note, _, answers = key.partition("The data 1")[0].partition("The data were read")
    assert "12 pairs" in note
    assert "pairs" not in answers
    assert "fail to reject" in answers


def test_advice_on_the_config_goes_to_the_console_and_not_to_the_page(cli):
    result = cli("build", example("trees", "toml"), "-o", "a.html")
    assert 'transform = "log" under [variables.Volume] and [variables.Girth]' in result.stderr
    assert "transform" not in Path("a.html").read_text(encoding="utf-8").partition("<main>")[2]


def test_a_change_of_method_is_said_and_is_not_taken_for_a_change_of_slope():
    frame = made.two_series(1).assign(y=lambda rows: rows.y + 4 * made.series(80, 1, 7))
    before = fit(frame, method="textbook", compare_to="last.json")
    before.save("last.json")
    after = fit(frame, compare_to="last.json", gates={"no_slope_change": True, "no_sign_flip": True})
    assert abs(after.findings.answer.test.estimate - before.findings.answer.test.estimate) > 0.5
    change = after.to_dict()["change"]
    assert (after.passed, change["status"], change["method_changed"]) == (True, "same_data", True)


def test_gates_and_the_index_follow_the_answer(cli):
    made.treated().to_csv("a.csv", index=False)
    assert fit("a.csv", gates={"significant": True}).passed
    assert not fit("a.csv", gates={"significant": True}, method="textbook").passed
    cli("batch", "a.csv", "-y", "y", "-x", "x", "--out-dir", "out", "--format", "json")
    (row,) = pd.read_csv("out/index.csv").itertuples()
    assert (row.significant, row.method, row.allows_for, row.discoveries) == (True, "within", "repeats", "repeats")


def test_least_absolute_deviations_is_left_out_where_responses_tie():
    frame = line(n=200).assign(y=lambda rows: (RNG.random(200) < rows.x / 30) * RNG.integers(1, 9, 200))
    fits = {one["method"]: one for one in fit(frame).to_dict()["robustness"]["fits"]}
    assert fits["least_absolute"]["estimate"] is None
