import http.server
import os
import sqlite3
import threading
import time
from pathlib import Path

import pytest
import sqlalchemy
from support import fit, line

from slr_report import DataError

FRAME, SECRET = line(n=20), "s3cr3t-t0ken"


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        body = FRAME.to_csv().encode()
        if "slow" in self.path:
            time.sleep(1)
        allowed = "private" not in self.path or self.headers["Authorization"]
        self.send_response(206 if "part" in self.path else 200 if allowed and "absent" not in self.path else 404)
        self.send_header("Content-Length", {"/cut.csv": len(body) + 9, "/huge.csv": 10**11}.get(self.path, len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def host():
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def everything_written(result):
    return result.output + "".join(
        path.read_text(errors="replace") for path in Path("out").rglob("*") if path.is_file()
    )


def test_a_url_is_read_and_its_secrets_are_not_printed(host, cli):
    url = f"http://me:{SECRET}@{host}/private/{SECRET}/data.csv?token={SECRET}"
    result = cli("batch", url, "-y", "y", "-x", "x", "--out-dir", "out", "--format", "html", "--format", "json")
    assert result.exit_code == 0
    assert Path("out/data.html").exists()
    assert SECRET not in everything_written(result)


@pytest.mark.parametrize(
    ("path", "message"),
    [
        (f"absent.csv?key={SECRET}", "404"),
        ("part.csv", "206"),
        ("slow.csv", "timed out"),
        ("cut.csv", "broke off|Incomplete"),
        ("huge.csv", "4 GB"),
    ],
)
def test_a_failed_download_is_explained(host, path, message):
    with pytest.raises(DataError, match=message) as caught:
        fit(f"http://{host}/{path}", read={"timeout": 0.3})
    assert SECRET not in str(caught.value)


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


def test_postgresql(needs, save, cli, monkeypatch):
    address = needs(os.environ.get("SLR_REPORT_TEST_POSTGRES"), "a PostgreSQL server's URL in SLR_REPORT_TEST_POSTGRES")
    url = sqlalchemy.make_url(address)
    query = "select date '2024-01-01' + n as x, (2 * n + n % 3)::numeric(9, 2) as y from generate_series(0, 29) as n"
    save("a.toml", f'response = "y"\npredictor = "x"\n[sql]\nurl_env = "DATABASE"\nquery = "{query}"')
    monkeypatch.setenv("DATABASE", address)
    expected = fit({"x": range(30), "y": [2 * n + n % 3 for n in range(30)]})
    assert fit("a.toml").to_dict()["fit"] == expected.to_dict()["fit"]
    assert url.password not in everything_written(cli("build", "a.toml", "-o", "out/a.html", "-o", "out/a.json"))
    monkeypatch.setenv("DATABASE", url.set(password=SECRET).render_as_string(hide_password=False))
    result = cli("batch", "a.toml", "--out-dir", "out/batch")
    assert (result.exit_code, "authentication failed" in result.output) == (3, True)
    assert SECRET not in everything_written(result)
