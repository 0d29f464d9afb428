"""What may reach a file that is sent on: cells of named columns, and nothing of a source's address."""

import contextlib
import sqlite3
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from jinja2 import Undefined
from support import everything_in, fit, line, markup, words

from slr_report import ConfigError
from slr_report.document.environment import environment

PAIR = ("-y", "y", "-x", "x")
CONFIG = 'data = "staff.csv"\nresponse = "y"\npredictor = "x"\n'
PRIVATE = ("Person", "example.org", "71234", "71,234", "sthma", "STHMA")


def staff():
    rows = np.arange(60)
    return (
        line()
        .round(3)
        .assign(
            who=[f"Person {chr(65 + row % 26)}{chr(97 + row // 26)}" for row in rows],
            email=[f"p{row}@example.org" for row in rows],
            salary=71234 + 1000 * rows,
            diagnosis=["asthma", "ASTHMA", "flu", "FLU", "flu"] * 12,
        )
    )


def leaked(text):
    return [value for value in PRIVATE if value in text]


@pytest.mark.parametrize("edition", ["report", "worksheet", "key"])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"variables": {"salary": {"label": "pay"}}},
        {"filter": "diagnosis == 'flu' and salary > 0"},
        {"derive": {"ill": "diagnosis != 'flu'"}, "predictor": "ill"},
        {"filter": "diagnosis != who"},
    ],
)
def test_cells_of_columns_that_were_not_named_are_shown_nowhere(settings, edition):
    staff().to_csv("staff.csv", index=False)
    analysis = fit("staff.csv", **settings)
    assert not leaked(markup(analysis, edition) + analysis.to_json())
    assert "salary" in words(analysis)


@pytest.mark.parametrize(
    "settings", [{"row_label": "who"}, {"columns": ["who"]}, {"row_label": "who", "columns": ["who"]}]
)
def test_cells_of_named_columns_are_shown(settings):
    page = words(fit(staff(), **settings))
    assert "Person Aa" in page.partition("The first rows used.")[2]
    assert leaked(page) == ["Person"]


def test_a_totals_label_is_quoted_only_from_a_named_column(save):
    text = "who,x,y\na,1,2\nb,2,5\nc,4,6\nTotal for Person A,7,13\nd,5,9\ne,7,9\n"
    assert not leaked(markup(fit(save("a.csv", text))) + fit("a.csv").to_json())
    assert "1 row of totals (“Total for Person A”)" in words(fit("a.csv", row_label="who"))


def test_a_first_row_that_is_taken_for_units_is_not_quoted(save):
    text = "salary,x,y\nasthma leave,tbc,tbc\n" + "".join(f"{n},{n},{n * n}\n" for n in range(9))
    assert not leaked(markup(fit(save("a.csv", text))))


def test_students_get_only_the_named_columns(cli, save):
    staff().to_csv("staff.csv", index=False)
    config = save("a.toml", CONFIG + 'columns = ["salary"]\nfilter = "diagnosis != \'none\'"')
    for source, columns in ((("staff.csv", *PAIR), ["x", "y"]), ((config,), ["x", "y", "salary"])):
        folder = f"out{len(columns)}"
        assert cli("assign", *source, "--count", 1, "--seed", 1, "--out-dir", folder, "--format", "html").exit_code == 0
        assert list(pd.read_csv(f"{folder}/students/student-01.csv")) == columns
        assert "example.org" not in everything_in(folder)


def test_init_names_no_column_on_the_users_behalf(cli):
    staff().to_csv("staff.csv", index=False)
    cli("init", "staff.csv", *PAIR)
    assert "columns" not in tomllib.loads(Path("staff.toml").read_text())
    assert not leaked(markup(fit("staff.toml")))


def test_an_ignored_column_is_never_mentioned():
    frame = staff().assign(salary=lambda rows: rows.x + rows.y + line(0, noise=9, seed=1).y)
    assert "salary" in words(fit(frame))
    analysis = fit(frame, ignore=["Salary", "email"])
    assert markup(analysis) == markup(fit(frame.drop(columns=["salary", "email"])))
    assert "alary" not in analysis.to_json()
    with pytest.raises(ConfigError, match="The columns are") as caught:
        fit(frame, ignore=["salary"], response="zzz")
    assert "salary" not in str(caught.value)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"ignore": ["salery"]}, 'Did you mean "salary"'),
        ({"ignore": ["x"]}, "both ignore and predictor"),
        ({"ignore": ["salary"], "filter": "salary > 0"}, "both ignore and filter"),
        ({"ignore": ["salary"], "columns": ["salary"]}, "both ignore and columns"),
    ],
)
def test_ignoring_cannot_fail_quietly(settings, message):
    with pytest.raises(ConfigError, match=message):
        fit(staff(), **settings)


@pytest.mark.parametrize(
    "attempt",
    [
        "found.model.y | list",
        "found.model['residuals'] | join",
        "[found.model] | map(attribute='y') | map('list') | list",
        "'{0.y}'.format(found.model)",
        "found.sample.dataset",
        "found.sample.column('x')",
        "found.sample.predictor.to_model([1, 2]) | list",
        "charts.scatter.layers[0].x | list",
    ],
)
def test_a_template_can_read_no_array(attempt, save, tmp_path):
    save("own/sections/data.html.jinja", "{{ " + attempt + " }}")
    with pytest.raises(ConfigError, match=r"data\.html\.jinja, line 1"):
        markup(fit(line(), style={"templates": tmp_path / "own"}, variables={"x": {"transform": "log"}}))


def test_a_template_can_include_no_data_file(save, tmp_path):
    staff().to_csv("staff.csv", index=False)
    save("sections/data.html.jinja", '{% include "staff.csv" %}')
    with pytest.raises(ConfigError, match=r"only \.jinja files"):
        markup(fit("staff.csv", style={"templates": tmp_path}))


def test_nothing_that_a_template_can_reach_prints_an_array_or_the_source(save, tmp_path, monkeypatch):
    """Follows every attribute and item from a section's context, so that later additions are covered too."""
    with sqlite3.connect("hidden.db") as database:
        staff().assign(day=range(60)).to_sql("hidden", database)
    jinja, seen, texts = environment(tmp_path), {}, []

    def follow(value):
        if id(value) in seen or isinstance(value, Undefined) or callable(value):
            return ""
        seen[id(value)] = value
        assert not isinstance(value, np.ndarray | pd.Series | pd.Index | pd.DataFrame)
        texts.append(repr(value))
        items = list(value.values()) if isinstance(value, dict) else []
        with contextlib.suppress(TypeError):
            items += [] if isinstance(value, str) else list(value)
        if type(value).__module__.startswith("slr_report"):
            items += [
                jinja.getattr(value, name) for name in dir(value) if not name.startswith(("_", "model_c", "model_f"))
            ]
        return "".join(map(follow, items))

    monkeypatch.setitem(jinja.globals, "follow", follow)
    context = "found, config, doc, x, y, counts, source, change, gates, charts, scripts, paper, history"
    save("sections/data.html.jinja", "{{ follow([" + context + "]) }}")
    sql = {"url": "sqlite:///hidden.db", "query": "select * from hidden"}
    markup(fit(None, sql=sql, order="day", filter="diagnosis == 'flu'", style={"templates": tmp_path}))
    assert len(texts) > 500
    assert not [text[:200] for text in texts if leaked(text) or "hidden" in text or "array(" in text]
