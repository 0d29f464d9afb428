import os
import signal
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import pytest
import sqlalchemy
from support import COMMAND, everything_in, fit, line, run

from slr_report import ConfigError, DataError, ReportError

FRAME, SECRET = line(n=20), "s3cr3t-t0ken"
ENDLESS = "with recursive n(i) as (select 1 union all select i + 1 from n) select max(i) as x, 1 as y from n"


@pytest.fixture
def postgres(needs):
    return needs(os.environ.get("SLR_REPORT_TEST_POSTGRES"), "a PostgreSQL server's URL in SLR_REPORT_TEST_POSTGRES")


@pytest.fixture
def execute(postgres):
    url = sqlalchemy.make_url(postgres).set(drivername="postgresql+psycopg")
    with sqlalchemy.create_engine(url, isolation_level="AUTOCOMMIT", poolclass=sqlalchemy.NullPool).connect() as link:
        yield link.exec_driver_sql


def endless_config(save, timeout):
    sqlite3.connect("a.db").execute("create table t (a)")
    sql = f'[sql]\nurl = "sqlite:///a.db"\nquery = "{ENDLESS}"'
    return save("a.toml", f'response = "y"\npredictor = "x"\n{sql}\n[read]\ntimeout = {timeout}')


def test_sqlite_is_found_beside_the_config_and_never_changed(save, cli):
    save(
        "job/a.toml",
        'response = "y"\npredictor = "x"\n[sql]\nurl = "sqlite:///a.db"\n'
        "query = \"select * from t where 'a:b' like '%b'\"",
    )
    assert cli("build", "job/a.toml", "--json").exit_code == 3
    assert not Path("job/a.db").exists()
    with sqlite3.connect("job/a.db") as database:
        FRAME.to_sql("t", database)
    assert fit("job/a.toml").to_dict()["fit"] == fit(FRAME).to_dict()["fit"]
    with pytest.raises(DataError, match="readonly"):
        fit(None, sql={"url": "sqlite:///job/a.db", "query": "drop table t"})
    with pytest.raises(DataError, match="readonly"):
        fit(None, sql={"url": "sqlite:///job/a.db?timeout=5", "query": "drop table t"})


@pytest.mark.parametrize(
    "url",
    [
        f"postgresql//me:{SECRET}@127.0.0.1/db",
        f"postgresql://me:x@{SECRET}@127.0.0.1/db",
        f"nosuch://me:{SECRET}@127.0.0.1/db",
    ],
)
def test_a_bad_database_url_is_not_echoed(url, save, cli):
    result = cli(
        "build", save("a.toml", f'response = "y"\npredictor = "x"\n[sql]\nurl = "{url}"\nquery = "select 1"'), "--json"
    )
    assert result.exit_code == 2
    assert SECRET not in result.output


def test_postgresql(postgres, save, cli, monkeypatch):
    url = sqlalchemy.make_url(postgres)
    query = "select date '2024-01-01' + n as x, (2 * n + n % 3)::numeric(9, 2) as y from generate_series(0, 29) as n"
    save("a.toml", f'response = "y"\npredictor = "x"\n[sql]\nurl_env = "DATABASE"\nquery = "{query}"')
    monkeypatch.setenv("DATABASE", postgres)
    expected = fit({"x": range(30), "y": [2 * n + n % 3 for n in range(30)]})
    assert fit("a.toml").to_dict()["fit"] == expected.to_dict()["fit"]
    assert url.password not in cli("build", "a.toml", "-o", "out/a.html", "-o", "out/a.json").output + everything_in(
        "out"
    )
    monkeypatch.setenv("DATABASE", url.set(password=SECRET).render_as_string(hide_password=False))
    result = cli("batch", "a.toml", "--out-dir", "out/batch")
    assert (result.exit_code, "authentication failed" in result.output) == (3, True)
    assert SECRET not in result.output + everything_in("out")
    assert url.username in result.output
    assert not [part for part in (url.username, url.host) if part in everything_in("out/batch")]


@pytest.mark.parametrize(
    "query",
    [
        "commit; delete from kept; commit; select * from kept",
        "select '\\'; commit; delete from kept; commit; select * from kept --'",
        "with gone as (delete from kept returning *) select * from gone",
        "delete from kept returning *",
        "select * from empty_kept()",
    ],
)
def test_no_query_changes_a_postgresql_table(query, postgres, execute):
    schema = f"test_{os.getpid()}"
    execute(f"drop schema if exists {schema} cascade; create schema {schema}; set search_path = {schema}")
    execute("create table kept as select n as x, n * n as y from generate_series(1, 9) as n")
    execute("create function empty_kept() returns setof kept as 'delete from kept returning *' language sql")
    with pytest.raises(ReportError, match=r"exactly one query|query failed"):
        fit(None, sql={"url": f"{postgres}?options=-csearch_path={schema}", "query": query})
    assert execute("select count(*) from kept").scalar() == 9
    execute(f"drop schema {schema} cascade")


@pytest.mark.parametrize("form", ["{};", "-- one; two\n{} where ';' = $$;$$; -- done;", "/* ; */ ;{};;\n"])
def test_a_semicolon_in_text_in_a_comment_or_at_the_end_is_not_a_second_statement(form, postgres):
    query = form.format("select n as x, n * n as y from generate_series(1, 9) as n")
    assert fit(None, sql={"url": postgres, "query": query}).to_dict()["rows"]["used"] == 9


def test_the_size_limit_stops_a_result_before_it_has_all_come(postgres, monkeypatch):
    monkeypatch.setattr("slr_report.data.limits.MAX_BYTES", 1_000_000)
    # Only a client that takes the whole result reaches the last row, which divides by zero.
    query = "select n as x, 1 / (5000 - n) as y, repeat('a', 20000) as z from generate_series(1, 5000) as n"
    with pytest.raises(DataError, match="result is over the"):
        fit(None, sql={"url": postgres, "query": query})


def test_columns_that_start_with_nulls_keep_their_types(postgres):
    late = "case when n > 100 then {} end"
    x, y = late.format("timestamp '2024-01-01' + n * interval '1 day'"), late.format("(n * n)::numeric")
    results = fit(None, sql={"url": postgres, "query": f"select {x} as x, {y} as y from generate_series(1, 200) as n"})
    assert (results.to_dict()["model"]["predictor_type"], results.to_dict()["rows"]["used"]) == ("date", 100)


def test_a_slow_postgresql_query_is_cancelled_at_the_deadline(postgres, execute):
    with pytest.raises(DataError, match=r"timed out after 0\.5 s"):
        fit(None, sql={"url": postgres, "query": "select pg_sleep(20) as x, 1 as y"}, read={"timeout": 0.5})
    assert not execute("select count(*) from pg_stat_activity where wait_event = 'PgSleep'").scalar()


def test_a_slow_sqlite_query_meets_the_deadline(save):
    result = run("build", endless_config(save, 0.5), "--json")
    assert (result.returncode, "timed out" in result.stderr) == (3, True)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_slow_sqlite_query_heeds_sigterm(save):
    job = subprocess.Popen([*COMMAND, "build", endless_config(save, 600), "--json"])
    try:
        while not any(os.path.realpath(link).endswith("a.db") for link in Path(f"/proc/{job.pid}/fd").iterdir()):
            assert job.poll() is None
            time.sleep(0.05)
        time.sleep(0.3)
        job.send_signal(signal.SIGTERM)
        assert job.wait(30) == 143
    finally:
        job.kill()


@pytest.mark.parametrize(
    ("scheme", "package"),
    [
        ("mysql", "mysqlclient"),
        ("postgresql+psycopg2", "psycopg2-binary"),
        ("mssql+pymssql", "pymssql"),
        ("duckdb", "duckdb-engine"),
    ],
)
def test_a_missing_driver_or_dialect_is_named_by_its_package(scheme, package, monkeypatch):
    for module in ("MySQLdb", "psycopg2", "pymssql"):
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises((ConfigError, DataError), match=f"pip install {package}$"):
        fit(None, sql={"url": f"{scheme}:///a", "query": "select 1"})
