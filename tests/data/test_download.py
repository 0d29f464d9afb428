import contextlib
import http.server
import os
import shutil
import ssl
import subprocess
import threading
import time
from collections import Counter
from pathlib import Path

import pytest
from support import everything_in, fit, line, run, words

import slr_report
from slr_report import ConfigError, DataError

FRAME, SECRET = line(n=20), "s3cr3t-t0ken"
PAIR = ("-y", "y", "-x", "x")


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked[self.path] += 1
        self.server.headers[self.path] = self.headers
        with contextlib.suppress(OSError):
            self.answer(self.path, self.server.asked[self.path])

    def answer(self, path, tries):
        body, status = FRAME.to_csv().encode(), 200
        if "slow" in path:
            time.sleep(1)
        if "drip" in path:  # For ever, each piece well inside any limit on one read.
            self.wfile.write(b"HTTP/1.0 200 OK\r\n" + (b"X-Slow: " if "headers" in path else b"\r\n"))
            while self.wfile.write(b"a"):
                time.sleep(0.05)
        if "error-page" in path:
            body = f"Traceback for admin at db7.internal,{SECRET}\nline 1,line 2\n".encode()
        if "polish" in path:
            body = FRAME.assign(town="Łódź").to_csv().encode("cp1250")
        if "absent" in path or ("private" in path and not self.headers["Authorization"]):
            status = 404
        status = 206 if "part" in path else 302 if "?to=" in path else 503 if "busy" in path and tries < 3 else status
        self.send_response(status, "Sorry from db7.internal")
        self.send_header("Content-Type", f"text/csv; charset={'windows-1250' if 'polish' in path else 'utf-8'}")
        self.send_header("Retry-After", 900 if "long" in path else 0)
        self.send_header("Location", path.partition("?to=")[2])
        cut = path == "/cut.csv" or (path == "/cut-once.csv" and tries == 1)
        self.send_header("Content-Length", 10**11 if path == "/huge.csv" else len(body) + 9 * cut)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@contextlib.contextmanager
def serving(tls=None):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True) if tls else server.socket
        server.asked, server.headers, server.block_on_close = Counter(), {}, False
        server.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr("slr_report.data.sources.download.PAUSES", (0, 0, 0))
    with serving() as server:
        yield server


def test_a_url_is_read_and_its_secrets_are_not_printed(server, cli):
    url = server.url.replace("//", f"//me:{SECRET}@") + f"/private/{SECRET}/data.csv?token={SECRET}"
    result = cli("batch", url, *PAIR, "--out-dir", "out", "--format", "html", "--format", "json")
    assert result.exit_code == 0
    assert Path("out/data.html").exists()
    assert SECRET not in result.output + everything_in("out")


@pytest.mark.parametrize(
    ("path", "message", "tries"),
    [
        (f"absent.csv?key={SECRET}", "404", 1),
        ("part.csv", "206", 1),
        ("busy-for-long.csv", "503", 1),
        ("slow.csv", "timed out", 1),
        ("cut.csv", "in 4 tries: Incomplete", 4),
        ("huge.csv", "4 GB", 1),
    ],
)
def test_a_failed_download_is_explained(server, path, message, tries):
    with pytest.raises(DataError, match=message) as caught:
        fit(f"{server.url}/{path}", read={"timeout": 0.5 if "slow" in path else 60})
    assert SECRET not in str(caught.value)
    assert server.asked.total() == tries


def test_a_new_token_does_not_make_another_job_but_another_query_does(server, cli):
    queries = ("area=eu&token=a", "area=eu&token=b", "area=us&token=b")
    calls = (
        ("batch", f"{server.url}/a.csv?{query}", *PAIR, "--out-dir", "out", "--format", "json") for query in queries
    )
    assert [cli(*call).exit_code for call in calls] == [0, 0, 2]


@pytest.mark.parametrize("path", ["busy.csv", "cut-once.csv"])
def test_a_failure_that_passes_is_tried_again(server, path):
    assert fit(f"{server.url}/{path}").to_dict()["rows"]["used"] == 20


@pytest.mark.parametrize("path", ["drip-headers.csv", "drip-body.csv"])
def test_a_server_that_never_finishes_meets_the_deadline(server, path, save):
    config = f'data = "{server.url}/{path}"\nresponse = "y"\npredictor = "x"\n[read]\ntimeout = 0.5'
    result = run("build", save("a.toml", config), "--json")
    assert (result.returncode, "timed out after 0.5 s" in result.stderr) == (3, True)


def test_a_pipe_that_never_ends_meets_the_deadline(save):
    config = save("a.toml", 'data = "-"\nresponse = "y"\npredictor = "x"\n[read]\ntimeout = 0.5')
    reading, writing = os.pipe()
    with open(reading) as stalled, open(writing, "w"):
        result = run("build", config, "--json", stdin=stalled)
    assert (result.returncode, "timed out" in result.stderr) == (3, True)


@pytest.mark.parametrize("path", ["error-page.csv", "absent.csv"])
@pytest.mark.parametrize("grouping", [(), ("--by", "site")])
def test_a_servers_text_stays_out_of_the_index(server, path, grouping, cli):
    result = cli("batch", f"{server.url}/{path}", *PAIR, *grouping, "--out-dir", "out")
    assert result.exit_code in (2, 3)
    assert ("db7.internal" in result.output) == (path == "error-page.csv")
    assert '"status": "failed"' in everything_in("out")
    assert "db7.internal" not in everything_in("out")


def test_a_url_and_its_headers_come_from_the_environment_and_stay_with_their_host(server, cli, save, monkeypatch):
    text = 'data_env = "URL"\nresponse = "y"\npredictor = "x"\n[read.headers_env]\nX-Key = "KEY"\nAuthorization = "KEY"'
    monkeypatch.setenv("NETRC", str(Path(save("netrc", "default login me password other")).resolve()))
    monkeypatch.setenv("KEY", f"{SECRET}\n")
    with serving() as other:
        monkeypatch.setenv("URL", f"{server.url}/a?to=/b?to={other.url}/data.csv")
        result = cli("build", save("a.toml", text), "-o", "out/a.html", "-o", "out/a.json")
    assert result.exit_code == 0
    assert [(sent["X-Key"], sent["Authorization"]) for sent in server.headers.values()] == [(SECRET, SECRET)] * 2
    assert SECRET not in str(other.headers["/data.csv"]) + result.output + everything_in("out")


@pytest.mark.parametrize(
    "settings",
    [
        {"data_env": "UNSET_HERE"},
        {"data_env": "KEY"},
        {"data_env": f"http://127.0.0.1/{SECRET}"},
        {"data": "http://127.0.0.1/a.csv", "read": {"headers_env": {"X-Key": "KEY"}}},
        {"data": "http://127.0.0.1/a.csv", "read": {"headers_env": {"X-Key": f"Bearer {SECRET}"}}},
    ],
)
def test_a_mistake_with_a_secret_does_not_print_it(settings, monkeypatch):
    monkeypatch.setenv("KEY", f"{SECRET}\nmore")
    with pytest.raises(ConfigError, match="variable") as caught:
        slr_report.analyze(response="y", predictor="x", **settings)
    assert SECRET not in str(caught.value)


def test_only_a_certificate_that_the_system_trusts_is_accepted(needs, monkeypatch):
    openssl = needs(shutil.which("openssl"), "openssl")
    request = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test"
    subprocess.run(
        [openssl, *request.split(), "-addext", "subjectAltName=IP:127.0.0.1"], check=True, capture_output=True
    )
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain("cert.pem", "key.pem")
    with serving(tls) as server:
        with pytest.raises(DataError, match="certificate verify failed"):
            fit(f"{server.url}/a.csv")
        monkeypatch.setenv("SSL_CERT_FILE", "cert.pem")
        assert fit(f"{server.url}/a.csv").to_dict()["rows"]["used"] == 20


def test_a_servers_charset_is_honoured(server):
    assert "Łódź" in words(fit(f"{server.url}/polish.csv", row_label="town"))
