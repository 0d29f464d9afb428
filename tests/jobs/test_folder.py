"""An output folder loses nobody's work, and never looks more current than it is."""

import errno
import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import COMMAND, ROOT, everything_in, line, visible

CONFIG = 'data = "data.csv"\nresponse = "y"\npredictor = "x"\n'
PAIR = "-y y -x x"


def sites(names="ab", path="data.csv", seed=0):
    Path(path).parent.mkdir(exist_ok=True)
    frame = line(n=20 * len(names), seed=seed).round(3)
    frame.assign(site=np.repeat(list(names), 20), z=frame.x**2).to_csv(path, index=False)


@pytest.fixture
def batch(cli, save):
    save("a.toml", CONFIG)
    sites()
    return lambda arguments="a.toml --by site": cli(
        "batch", *arguments.split(), "--out-dir", "out", "--format", "json", "-q"
    )


def contents():
    return {path.name: path.read_bytes() for path in Path("out").iterdir() if path.is_file()}


def index():
    return json.loads(Path("out/index.json").read_text())


def assert_visibly_unfinished():
    assert Path("out/index-UNFINISHED.txt").exists()
    assert (index()["finished"], {report["status"] for report in index()["reports"]}) == (False, {"failed"})
    assert set(pd.read_csv("out/index.csv").status) == {"failed"}
    assert "The last run has not finished" in visible(Path("out/index.html").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("a.toml --by site", "b.toml --by site"),
        (f"eu/report.csv {PAIR}", f"us/report.csv {PAIR}"),
        (f"eu/report.csv {PAIR} --by site", f"us/report.csv {PAIR} --by site"),
        ("a.toml --data eu/report.csv --by site", "a.toml --data us/report.csv --by site"),
        (f"data.csv {PAIR}", "data.csv -y z -x x"),
    ],
)
def test_a_second_job_does_not_replace_the_firsts_reports(first, second, batch, save):
    save("b.toml", CONFIG.replace('"y"', '"z"'))
    sites(path="eu/report.csv", seed=1)
    sites(path="us/report.csv", seed=2)
    assert batch(first).exit_code == 0
    before, refused = contents(), batch(second + " --force")
    assert (refused.exit_code, "another job" in refused.stderr, contents()) == (2, True, before)
    assert [batch(arguments).exit_code for arguments in (second + " --replace", second, first)] == [0, 0, 2]
    assert contents() != before


def test_a_clash_of_names_that_only_the_data_shows_fails_one_report(batch):
    batch("a.toml")
    before = contents()["a.json"]
    assert batch("a.toml --by site -y z").exit_code == 3
    assert (contents()["a.json"], [report["status"] for report in index()["reports"]]) == (before, ["failed", "ok"])


def test_a_batch_and_an_assignment_do_not_share_a_folder(batch, cli, save):
    assign = ("--count", 1, "--seed", 1, "--out-dir", "out", "--format", "html")
    batch()
    assert cli("assign", "a.toml", *assign).exit_code == 2
    shutil.rmtree("out")
    assert [cli("assign", config, *assign).exit_code for config in ("a.toml", save("b.toml", CONFIG))] == [0, 2]
    assert (batch().exit_code, Path("out/instructor/answers.csv").exists()) == (2, True)


def test_the_same_job_is_known_after_an_edit_a_move_a_new_days_file_or_a_failed_first_try(batch, save, monkeypatch):
    assert batch("a.toml --by site --data typo.csv").exit_code == 3
    for day in ("2027-01-01", "2027-01-02"):
        sites(path=f"sales-{day}.csv")
        assert batch(f"./a.toml --by site --data sales-{day}.csv").exit_code == 0
    save("a.toml", CONFIG.replace('"y"', '"z"'))
    monkeypatch.chdir(shutil.copytree(".", "moved"))
    assert batch("a.toml --by site --data sales-2027-01-02.csv").exit_code == 0


@pytest.mark.parametrize("name", ["a.json", "index.html"])
def test_a_file_that_the_user_changed_is_kept(name, batch):
    batch()
    for count, text in enumerate(["my own page", Path("out", name).read_text(encoding="utf-8") + " edited"], 1):
        Path("out", name).write_text(text, encoding="utf-8")
        result, kept = batch(), Path("out", name.replace(".", f".kept-{count}."))
        assert (result.exit_code, kept.name in result.stderr, kept.read_text(encoding="utf-8")) == (0, True, text)
    assert batch().stderr == ""


@pytest.mark.parametrize(
    "config", ["nope = 1", CONFIG + "[gates]\nnew_data = true", CONFIG + '[style]\ncss = "absent.css"']
)
def test_a_wrong_config_does_not_leave_the_index_looking_current(config, batch, save):
    batch()
    save("a.toml", config)
    assert batch().exit_code == 2
    assert_visibly_unfinished()
    save("a.toml", CONFIG)
    assert (batch().exit_code, index()["finished"], Path("out/index-UNFINISHED.txt").exists()) == (0, True, False)


@pytest.mark.skipif(os.name != "posix", reason="needs a named pipe")
@pytest.mark.parametrize("how", ["SIGTERM", "SIGKILL"])
def test_a_killed_run_does_not_leave_the_index_looking_current(how, batch):
    batch()
    Path("data.csv").unlink()
    os.mkfifo("data.csv")
    job = subprocess.Popen([*COMMAND, "batch", "a.toml", "--by", "site", "--out-dir", "out"])
    with open("data.csv", "w"):  # Returns once the job is waiting for its data.
        job.send_signal(getattr(signal, how))
        job.wait(60)
    assert_visibly_unfinished()


def test_a_full_disk_does_not_leave_the_index_looking_current(batch, monkeypatch):
    batch()
    sites(seed=1)

    def fill_up(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fill_up)
        result = batch()
    assert (result.exit_code, "No space left" in result.stderr) == (1, True)
    assert [name for name in contents() if name.startswith("index")] == ["index-UNFINISHED.txt"]
    assert batch().output == ""


@pytest.fixture
def lock(monkeypatch):
    """As Windows treats a file that is open in another program."""

    def guarded(action, name):
        def attempt(*paths, **options):
            if name in (Path(path).name for path in paths):
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
            return action(*paths, **options)

        return attempt

    return lambda name: [
        monkeypatch.setattr(os, call, guarded(getattr(os, call), name)) for call in ("replace", "unlink")
    ]


@pytest.mark.parametrize(("name", "statuses"), [("a.json", ["failed", "ok"]), ("index.csv", ["ok", "ok"])])
def test_a_locked_file_costs_only_itself(name, statuses, batch, lock):
    batch()
    before = contents()
    sites(seed=1)
    lock(name)
    result = batch()
    assert (result.exit_code, name in result.stderr) == (1, True)
    assert [report["status"] for report in index()["reports"]] == statuses
    assert [file for file, content in before.items() if contents()[file] == content] == [name]


def test_a_locked_file_does_not_cost_a_single_report_its_other_formats(cli, batch, lock):
    lock("a.html")
    assert (cli("build", "a.toml", "-o", "a.html", "-o", "a.json").exit_code, Path("a.json").exists()) == (1, True)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_batch_runs_where_there_is_no_shared_memory(jobs, batch, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))

    monkeypatch.setattr("multiprocessing.synchronize.SemLock.__init__", refuse)
    assert batch(f"a.toml --by site --jobs {jobs}").exit_code == 0
    assert [report["status"] for report in index()["reports"]] == ["ok", "ok"]


@pytest.mark.parametrize("name", ["a", "index"])
@pytest.mark.parametrize(
    "damage", ["", "[]", "{}", '{"files": 3}', '{"files": {"a.json": 3}}', '{"key": []}', "no facts"]
)
def test_a_damaged_record_costs_a_rebuild(damage, name, batch):
    batch()
    before, path = contents(), Path(f"out/.slr-report/{name}.record")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"facts": {}}) if damage == "no facts" else damage)
    assert batch().exit_code == 0
    assert before.items() <= contents().items()


def test_a_vanished_group_is_named_even_when_quiet_until_it_is_accepted(batch):
    batch()
    sites("a")
    assert ["No longer present: b" in batch().stderr for _ in range(2)] == [True, True]
    assert batch("a.toml --by site --accept").stderr == batch().stderr == ""


def test_groups_are_not_called_absent_when_the_data_could_not_be_read(batch):
    batch()
    Path("data.csv").unlink()
    assert (batch().exit_code, index()["gone"]) == (3, [])


def test_a_report_that_was_built_by_hand_is_kept_but_a_copy_without_records_carries_on(batch, cli):
    cli("build", "a.toml", "-y", "z", "-o", "out/a.json")
    assert "a.kept-1.json" in batch().stderr
    shutil.rmtree("out/.slr-report")
    sites(seed=1)
    assert batch().stderr == ""


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_the_same_job_is_known_through_a_link_to_a_new_release(batch, cli, tmp_path, monkeypatch):
    for release in ("one", "two"):
        shutil.copytree(tmp_path, tmp_path / release, ignore=shutil.ignore_patterns("one", "two", "out", "current"))
        (tmp_path / "current").unlink(missing_ok=True)
        (tmp_path / "current").symlink_to(release)
        monkeypatch.chdir(tmp_path / "current")
        monkeypatch.setenv("PWD", str(tmp_path / "current"))
        assert cli("batch", "a.toml", "--out-dir", tmp_path / "out", "--format", "json").exit_code == 0


def test_a_group_that_failed_and_then_vanished_is_missed(batch):
    batch()
    pd.read_csv("data.csv")[:21].to_csv("data.csv", index=False)
    assert batch().exit_code == 3
    sites("a")
    assert "No longer present: b" in batch().stderr


def test_cells_that_were_not_named_stay_out_of_the_index(batch, save):
    frame = pd.read_csv("data.csv", dtype=str)
    frame.assign(z=frame.z.mask(frame.index == 3, "asthma")).to_csv("data.csv", index=False)
    save("a.toml", CONFIG + 'filter = "z > 0"')
    result = batch()
    assert (result.exit_code, "asthma" in result.stderr, "asthma" in everything_in("out")) == (3, True, False)
    assert "row 4" in index()["reports"][0]["reason"]


def test_a_folder_of_release_0_1_carries_on(batch, save):
    shutil.copytree(ROOT / "tests/reference/batch-1", "out")
    save("a.toml", CONFIG + "[gates]\nno_sign_flip = true")
    pd.read_csv("data.csv")[:20].assign(y=lambda rows: -rows.y).to_csv("data.csv", index=False)
    assert batch("a.toml --by site --compare-to out").exit_code == 4
    assert (index()["gone"], sorted(contents())) == (["b"], ["a.json", "index.csv", "index.html", "index.json"])
