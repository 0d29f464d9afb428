import json
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import COMMAND, NO_FORKING, fit, line, run_after, visible

from slr_report.file_names import file_names
from slr_report.jobs import batch as batches

PAIR = ("data.csv", "-y", "y", "-x", "x", "--by", "site", "--out-dir", "out")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="injects a fault by forking, or reads /proc")


def sites(*names, rows=20):
    frame = line(n=rows * len(names)).round(3).assign(site=np.repeat(names, rows))
    frame.to_csv("data.csv", index=False)
    return frame


def index():
    return {report["title"]: report for report in json.loads(Path("out/index.json").read_text())["reports"]}


def shown():
    return sorted(path.name for path in Path("out").iterdir() if not path.name.startswith((".", "index")))


@pytest.fixture
def batch(cli):
    return lambda *arguments: cli("batch", *PAIR, "--format", "json", *arguments)


def test_a_report_for_each_group_and_an_index(cli):
    frame = sites("North", "South", "")
    assert cli("batch", *PAIR).exit_code == 0
    assert shown() == ["North.html", "South.html"]
    south = frame[frame.site == "South"]
    assert index()["South"]["slope"] == pytest.approx(np.polyfit(south.x, south.y, 1)[0])
    assert list(pd.read_csv("out/index.csv").n) == [20, 20]
    page = Path("out/index.html").read_text(encoding="utf-8")
    assert all(part in page for part in ('href="North.html"', "<img"))
    assert all(
        part in visible(page) for part in ("20 rows have no value of site", "2 of 2 groups", "expected to give 0.10")
    )
    assert "site == &#34;South&#34;" in Path("out/South.html").read_text(encoding="utf-8")


def test_only_what_changed_is_built_again(batch):
    frame = sites("a", "b", "c")
    assert "3 built, 0 unchanged" in batch().output
    first = Path("out/index.html").read_bytes()
    assert "0 built, 3 unchanged" in batch().output
    assert Path("out/index.html").read_bytes() == first
    frame.loc[60] = frame.loc[0]
    frame.to_csv("data.csv", index=False)
    Path("out/b.json").write_text("cut sho")
    assert "2 built, 1 unchanged" in batch().output
    assert "3 built" in batch("--force").output
    assert "3 built" in batch("--predict", "3").output


def test_a_failing_or_vanished_group_does_not_stay_looking_current(batch, save):
    frame = sites("a", "b", "c")
    batch()
    save("out/notes.json", "mine")
    frame.astype({"y": object}).assign(y=lambda rows: rows.y.mask(rows.index == 25, "lots"))[:40].to_csv(
        "data.csv", index=False
    )
    assert batch().exit_code == 3
    assert shown() == ["a.json", "notes.json"]
    assert (index()["b"]["status"], index()["b"]["file"]) == ("failed", None)
    assert 'row 26 has "lots"' in index()["b"]["reason"]
    Path("data.csv").unlink()
    assert batch().exit_code == 3
    assert shown() == ["notes.json"]


@pytest.mark.parametrize("name", ["a.json", "index.html"])
def test_a_file_that_we_did_not_write_is_never_replaced(name, batch, save):
    sites("a", "b")
    save(f"out/{name}", "mine")
    result = batch("--force")
    assert (result.exit_code, Path(f"out/{name}").read_text()) == (1, "mine")
    assert "not written by slr-report" in result.output


@linux_only
def test_a_worker_that_dies_takes_only_its_own_report():
    sites("a", "b", "c", "d")
    fault = """
        import os
        from slr_report.jobs import batch
        analyze = batch.analyze_dataset
        batch.analyze_dataset = lambda data, *more, **named: (
            os.kill(os.getpid(), 9) if data.group == "b" else analyze(data, *more, **named)
        )
    """
    assert run_after(fault, "batch", *PAIR, "--format", "json", "--jobs", 2).returncode == 3
    assert shown() == ["a.json", "c.json", "d.json"]
    assert "died" in index()["b"]["reason"]


@pytest.mark.parametrize("preparation", ["", NO_FORKING])
def test_workers_give_the_same_bytes_however_they_start(preparation, cli):
    sites("a", "b")
    cli("batch", *PAIR)
    alone = Path("out/a.html").read_bytes()
    assert run_after(preparation, "batch", *PAIR, "--force", "--jobs", 1).returncode == 0
    assert Path("out/a.html").read_bytes() == alone


@linux_only
@pytest.mark.parametrize("call", [("batch", *PAIR, "--jobs", 2), ("build", *PAIR[:5], "-o", "a.html")])
def test_workers_are_forked_while_there_is_one_thread(call):
    sites("a", "b")
    watch = """
        import os
        from slr_report.processes import worker
        worker.cores = lambda: 2
        os.register_at_fork(before=lambda: print(len(os.listdir("/proc/self/task")), flush=True))
    """
    assert run_after(watch, *call).stdout.split() == ["1", "1"]


def test_many_configs_read_their_data_once_and_keep_their_gates(cli, save, monkeypatch):
    sites("a")
    pair = 'data = "../data.csv"\nresponse = "y"\npredictor = "x"\n'
    configs = [save("one/a.toml", pair), save("two/a.toml", pair + "[gates]\nmin_rows = 99")]
    reads, read = [], batches.read_table
    monkeypatch.setattr(batches, "read_table", lambda *arguments: reads.append(1) or read(*arguments))
    assert [cli("batch", *configs, "--out-dir", "out", "--format", "json").exit_code for _ in range(2)] == [4, 4]
    assert (len(reads), len(shown())) == (2, 2)
    assert cli("batch", *configs, save("bad.toml", "nope = 1"), "--out-dir", "out", "--format", "json").exit_code == 3
    assert [report["status"] for report in index().values()] == ["ok", "gate_failed", "failed"]


def test_each_group_is_compared_with_its_own_past(batch):
    frame = sites("a", "b")
    batch("--compare-to", "out")
    frame.assign(y=frame.y.mask(frame.site == "b", -frame.y)).to_csv("data.csv", index=False)
    for _ in range(2):  # A retry keeps what the first try found.
        batch("--compare-to", "out")
        assert [json.loads(Path(f"out/{name}.json").read_text())["change"]["status"] for name in "ab"] == [
            "first_run",
            "changed",
        ]


def test_a_dated_folder_is_compared_with_the_latest_that_has_results(cli):
    frame = sites("a")
    cli("batch", *PAIR[:-1], "past/2020-01-01", "--format", "json")
    Path("past/2020-01-02").mkdir()
    frame.assign(y=-frame.y).to_csv("data.csv", index=False)
    cli("batch", *PAIR, "--compare-to", "past/{date}")
    assert json.loads(Path("out/a.json").read_text())["change"]["sign_flipped"]


@pytest.mark.parametrize(("gate", "after"), [("min_rows = 5", ["a"]), ("max_missing = 0.3", ["a", "b", ""])])
def test_rows_in_no_report_can_fail_a_gate(gate, after, cli, save):
    config = save("a.toml", f'data = "data.csv"\nresponse = "y"\npredictor = "x"\n[gates]\n{gate}')
    codes = []
    for names in (["a", "b"], after, after):
        sites(*names)
        codes.append(cli("batch", config, *PAIR[-4:], "--format", "json").exit_code)
    assert codes == [0, 4, 4]


def test_a_vanished_group_is_missed_across_folders_and_file_names_until_forced(cli, save):
    text = 'data = "data.csv"\nresponse = "y"\npredictor = "x"\n[gates]\nmin_rows = 5'
    sites("a", "b")
    cli("batch", save("a.toml", text), *PAIR[-4:-1], "past/2020-01-01", "--format", "json")
    sites("a")
    again = ("batch", save("b.toml", text), *PAIR[-4:], "--format", "json")
    assert cli(*again, "--compare-to", "past/{date}").exit_code == 4
    assert [cli(*again, *more).exit_code for more in ([], ["--force"], [])] == [4, 0, 0]


def test_a_change_that_only_the_filter_sees_is_a_change(cli, save):
    config = save("a.toml", 'data = "data.csv"\nresponse = "y"\npredictor = "x"\ncolumns = []\nfilter = "ok == 1"')
    frame = sites("a")
    for rows in (20, 12):
        frame.assign(ok=(frame.index < rows).astype(int)).to_csv("data.csv", index=False)
        cli("batch", config, *PAIR[-4:], "--format", "json")
        assert index()["a"]["n"] == rows


def test_a_column_renamed_upstream_does_not_leave_the_index_looking_current(batch):
    frame = sites("a")
    batch()
    frame.rename(columns={"y": "sales"}).to_csv("data.csv", index=False)
    assert (batch().exit_code, shown(), index()["data.csv"]["status"]) == (3, [], "failed")


def test_a_group_keeps_its_name_when_a_rival_appears(batch):
    sites("N")
    batch()
    sites("n", "N")
    batch()
    assert index()["N"]["file"] == "N.json"
    assert index()["n"]["file"].startswith("n~")


def test_names_are_safe_distinct_and_never_formulas(batch):
    values = ["North", "north", "../up", "a/b", "a b", "CON", "index", "北", "=1+1", "x" * 300, "x" * 301]
    names = file_names(values, {})
    assert len({name.lower() for name in names} - {"con", "index"}) == len(values)
    assert all(re.fullmatch(r"\w[\w~-]{0,80}", name, re.ASCII) for name in names)
    sites("=1+1", "North", "north")
    batch()
    assert set(pd.read_csv("out/index.csv").title) == {"'=1+1", "North", "north"}


def test_too_many_groups_are_refused(batch):
    sites(*(f"s{n}" for n in range(5001)), rows=1)
    result = batch()
    assert (result.exit_code, "limit of 5,000" in result.output) == (2, True)


def test_two_runs_on_one_folder_take_turns():
    frame = sites(*"abcd")
    runs = [
        subprocess.Popen([*COMMAND, "batch", *PAIR, "--format", "json"], stderr=subprocess.PIPE, text=True)
        for _ in range(2)
    ]
    assert sorted(run.communicate(timeout=120)[1][:7] for run in runs) == ["0 built", "4 built"]
    assert index()["d"]["r_squared"] == fit(frame[frame.site == "d"]).findings.fit.r_squared


@linux_only
@pytest.mark.parametrize("how", ["SIGTERM", "SIGKILL"])
def test_a_killed_run_leaves_whole_files_and_no_workers_and_resumes(how, cli):
    sites(*"abcdefghijkl")
    run = subprocess.Popen([*COMMAND, "batch", *PAIR, "--jobs", "2"], stderr=subprocess.PIPE)
    while not list(Path().glob("out/?.html")):
        assert run.poll() is None
        time.sleep(0.01)
    run.send_signal(getattr(signal, how))
    # The workers hold the other end of this pipe, so it closes only when the last of them has gone.
    assert run.communicate(timeout=60)[1] == b""
    assert run.returncode in (143, -9)
    made = shown()
    assert all(Path("out", name).read_bytes().endswith(b"</html>") for name in made)
    assert f"{12 - len(made)} built, {len(made)} unchanged" in cli("batch", *PAIR).output
