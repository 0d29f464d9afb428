import datetime as dt
import errno
import json
import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from support import NO_FORKING, ROOT, example, fit, line, run, run_after

from slr_report.formats import pango as finding_pango

PAIR = ("-y", "y", "-x", "x")
CONFIG = 'data = "data.csv"\nresponse = "y"\npredictor = "x"\n'


@pytest.fixture(autouse=True)
def data(own_folder):
    line().round(3).to_csv("data.csv", index=False)


def files():
    return sorted(path.name for path in Path().iterdir())


def test_the_default_is_html_and_pdf_with_the_finding_on_standard_error(pango, cli):
    result = cli("build", "data.csv", *PAIR)
    assert (result.exit_code, result.stdout, files()) == (0, "", ["data.csv", "data.html", "data.pdf"])
    assert "the predicted y is" in result.stderr


def test_json_alone_writes_no_file_and_flags_override_the_config(cli, save):
    results = json.loads(cli("build", save("a.toml", CONFIG), "-y", "x", "-x", "y", "--predict", "-3", "--json").stdout)
    assert (results["model"]["response"], results["predictions"][0]["x"], files()) == ("x", -3, ["a.toml", "data.csv"])


@pytest.mark.parametrize(
    ("config", "code", "message"),
    [
        (CONFIG.replace("data.csv", "nope.csv"), 3, "Cannot read the data file"),
        (CONFIG.replace('"x"', '"xx"'), 2, 'no column "xx" (predictor). Did you mean "x"?'),
        (CONFIG.replace("response", "respons"), 2, 'Unknown key "respons". Did you mean "response"?'),
        (CONFIG.replace('predictor = "x"', ""), 2, "pass -x COLUMN"),
        (CONFIG + '[study]\ntitle = "A"', 2, "belongs at the top"),
        (CONFIG + '[variables.x]\nlable = "A"', 2, 'in [variables.x]. Did you mean "label"?'),
        (CONFIG + '[variables.z]\nlabel = "A"', 2, 'no column "z" (variables)'),
        (CONFIG + "confidence = 95", 2, "For 95%, write 0.95"),
        (CONFIG + "step = true", 2, "step should be a number"),
        (CONFIG + 'alternative = "up"', 2, "'two-sided', 'greater' or 'less', not \"up\""),
        (CONFIG + "[predict]\nx = 1", 2, "[[predict]]"),
        (CONFIG + "[[predict]]\nx = nan", 2, "predict (entry 1).x should be a finite"),
        (CONFIG + "title = Sales", 2, "not valid TOML"),
        (CONFIG + f'filter = "{"x + " * 1000}x > 0"', 2, "at most 4000 characters"),
        (CONFIG + "#" * 1_000_000, 2, "1 MB"),
        (CONFIG + "[gates]\nmin_rows = 99", 4, "Gate failed: Only 60 rows"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_mistake_gets_one_message_and_its_exit_code(config, code, message, cli, save):
    result = cli("build", save("a.toml", config), "-o", "a.json", "--quiet")
    assert (result.exit_code, len(result.stderr.splitlines())) == (code, 1)
    assert message in result.stderr
    assert Path("a.json").exists() == (code == 4)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("build data.csv -y y -x x -x y", "one predictor"),
        ("build data.csv -y x -y y -x x", "one response"),
        ("build data.csv -y y -x x,y", "one predictor"),
        ("init data.csv -y y -x y -x x", "one predictor"),
        ("build data.csv -y y -x x --data a.csv --data data.csv", "--data takes one value"),
        ("batch data.csv -y y -x x --by a --by b --out-dir out", "--by takes one value"),
    ],
)
def test_a_second_value_is_refused_and_not_dropped(arguments, message, cli):
    result = cli(*arguments.split())
    assert (result.exit_code, message in result.stderr, files()) == (2, True, ["data.csv"])


def test_a_tilde_that_names_no_user_is_part_of_the_name(cli, save):
    shutil.copy("data.csv", "~data.csv")
    config = save("~a.toml", CONFIG.replace("data.csv", "~data.csv"))
    assert cli("build", config, "-o", "~latest.json", "--compare-to", "~latest.json").exit_code == 0
    assert Path("~latest.json").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="caps the address space")
def test_the_widest_file_allowed_fits_under_a_cap_on_memory(save):
    import resource

    rows = (",".join(str(row * column % 97) for column in range(2, 10_002)) for row in range(150))
    save("wide.csv", "\n".join([",".join(f"c{column}" for column in range(10_000)), *rows]))
    result = run(
        *("build", "wide.csv", "-y", "c7", "-x", "c9", "-o", "a.html"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (6 * 10**9, 6 * 10**9)),
    )
    assert result.returncode == 0, result.stderr


def test_a_failure_inside_weasyprint_costs_only_the_pdf(pango, cli, monkeypatch):
    monkeypatch.setattr("weasyprint.HTML.render", lambda *_, **__: 1 / 0)
    result = cli("build", "data.csv", *PAIR, "-o", "a.pdf", "-o", "a.html", "-o", "a.json")
    assert (result.exit_code, files()) == (1, ["a.html", "a.json", "data.csv"])
    assert "could not lay out the PDF" in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_config_as_windows_saves_it(encoding, cli, save):
    config = save("a.toml", f'{CONFIG}title = "Café"\n'.replace("\n", "\r\n"), encoding)
    assert json.loads(cli("build", config, "--json").stdout)["narrative"]["title"] == "Café"


@pytest.mark.parametrize("name", ["data.html", "data.pdf"])
def test_a_name_that_was_not_asked_for_replaces_only_our_own_file(name, pango, cli, save):
    assert [cli("build", "data.csv", *PAIR).exit_code for _ in range(2)] == [0, 0]
    save(name, "%PDF mine")
    assert (cli("build", "data.csv", *PAIR).exit_code, Path(name).read_text()) == (2, "%PDF mine")


def test_an_input_is_never_replaced(cli):
    line().to_json("data.json", orient="records")
    before = Path("data.json").read_bytes()
    os.link("data.json", "link.json")
    for output in ("data.json", "./link.json", "data.txt"):
        assert cli("build", "data.json", *PAIR, "-o", output).exit_code == 2
    assert Path("data.json").read_bytes() == before


def test_a_full_disk_leaves_the_earlier_files_whole(cli, save, monkeypatch):
    save("a.json", "earlier")
    save("b.json", "earlier")
    calls = []

    def fill_up(descriptor):
        calls.append(descriptor)
        if len(calls) == 2:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fill_up)
    result = cli("build", "data.csv", *PAIR, "-o", "a.json", "-o", "b.json")
    assert (result.exit_code, "No space left" in result.stderr) == (1, True)
    assert {path.name: path.read_text() for path in Path().iterdir() if path.name != "data.csv"} == {
        "a.json": "earlier",
        "b.json": "earlier",
    }


def test_without_pango_a_first_run_ends_well(save):
    save("broken/weasyprint.py", 'print("noise"); raise OSError("cannot load library")')
    result = run("build", "data.csv", *PAIR, env=os.environ | {"PYTHONPATH": "broken"})
    assert (result.returncode, result.stdout, files()) == (0, "", ["broken", "data.csv", "data.docx", "data.html"])
    assert len([line for line in result.stderr.splitlines() if "PDF" in line or "Pango" in line]) == 1
    result = run(
        "assign",
        "data.csv",
        *PAIR,
        "--count",
        1,
        "--seed",
        1,
        "--out-dir",
        "out",
        env=os.environ | {"PYTHONPATH": "broken"},
    )
    assert (result.returncode, Path("out/students/student-01-worksheet.docx").exists()) == (0, True)
    result = run("build", "data.csv", *PAIR, "-o", "a.pdf", "--json", env=os.environ | {"PYTHONPATH": "broken"})
    assert (result.returncode, json.loads(result.stdout)["model"]["response"]) == (1, "y")


@pytest.mark.parametrize(("installed", "advice"), [(False, "brew install"), (True, "DYLD_FALLBACK_LIBRARY_PATH=brew`")])
def test_a_mac_is_told_the_true_cause(installed, advice, save, monkeypatch):
    save("brew/libpango-1.0.dylib" if installed else "brew/other.dylib", "")
    monkeypatch.setattr(finding_pango, "MAC_LIBRARIES", ["brew"])
    monkeypatch.setitem(sys.modules, "weasyprint", None)
    with monkeypatch.context() as mac, pytest.raises(finding_pango.NoPango, match=advice):
        mac.setattr(sys, "platform", "darwin")
        finding_pango.load_weasyprint()


def test_a_pdf_leaves_no_temporary_files(pango):
    Path("temporary").mkdir()
    assert run("build", "data.csv", *PAIR, env=os.environ | {"TMPDIR": os.path.abspath("temporary")}).returncode == 0
    assert [path.name for path in Path("temporary").iterdir() if "jinja2-cache" not in path.name] == []


def test_a_bare_environment_is_silent_and_gives_the_same_bytes_as_the_library(pango, save):
    config = save("a.toml", f'{CONFIG}title = "Größe"')
    bare = {
        "PATH": os.environ["PATH"],
        "HOME": os.devnull,
        "LC_ALL": "C",
        "PYTHONUTF8": "0",
        "PYTHONCOERCECLOCALE": "0",
        "TZ": "Asia/Tokyo",
        # These choose the processor's kernels, and so are part of what kind of machine this is.
        **{name: value for name, value in os.environ.items() if name.startswith(("OPENBLAS_", "NPY_"))},
    }
    result = run(
        "build",
        config,
        "-o",
        "a.html",
        "-o",
        "a.pdf",
        "-o",
        "a.json",
        "--quiet",
        env=os.environ | bare if os.name == "nt" else bare,
    )
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    for path in fit(config).save("b.html", "b.pdf", "b.json"):
        assert path.read_bytes() == path.with_stem("a").read_bytes(), path


def test_spawned_helpers_give_the_same_bytes():
    assert run_after(NO_FORKING, "build", "data.csv", *PAIR, "-o", "a.html").returncode == 0
    assert Path("a.html").read_bytes() == fit("data.csv").save("b.html")[0].read_bytes()


def test_a_nightly_job_keeps_a_history_and_compares_with_the_file_that_it_replaces(cli):
    statuses = []
    for _ in range(2):
        cli(
            "build",
            "data.csv",
            *PAIR,
            "--compare-to",
            "last.json",
            "-o",
            "last.json",
            "-o",
            "past/{date}.json",
            "--stamp",
        )
        statuses.append(json.loads(Path("last.json").read_text())["change"]["status"])
    assert statuses == ["first_run", "same_data"]
    assert "generated_at" in json.loads(Path(f"past/{dt.date.today()}.json").read_text())


def test_init_writes_a_config_that_builds_and_never_overwrites(cli):
    line().set_axis(['Cost "net" (€)', "y"], axis=1).to_csv("my data.csv", index=False)
    arguments = ("init", "my data.csv", "-y", "Y", "-x", 'cost "net" (€)', "-o", "configs/a.toml")
    assert cli(*arguments).exit_code == 0
    assert (
        tomllib.loads(Path("configs/a.toml").read_text(encoding="utf-8"))["variables"]['Cost "net" (€)']["unit"] == "€"
    )
    assert cli("build", "configs/a.toml", "--json").exit_code == 0
    assert cli(*arguments).exit_code == 2


def test_example_does_not_overwrite(cli, save):
    save("trees.csv", "mine")
    assert (cli("example", "trees").exit_code, Path("trees.csv").read_text()) == (2, "mine")
    assert 'Did you mean "trees"' in cli("example", "tree").stderr


def test_help_loads_no_heavy_library():
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "slr_report", "build", "--help"], capture_output=True, text=True
    )
    assert "--compare-to" in result.stdout
    assert not any(name in result.stderr for name in ("numpy", "pydantic", "jinja2"))


def test_a_wheel_holds_everything_that_a_report_needs(pango):
    shutil.copytree(ROOT, "source", ignore=shutil.ignore_patterns(".*", "build", "*.egg-info"))
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", "dist", "source"],
        check=True,
        capture_output=True,
    )
    with zipfile.ZipFile(next(Path("dist").iterdir())) as wheel:
        wheel.extractall("site")
        packed = wheel.namelist()
    for folder, package in (
        ("slr_report", "slr_report"),
        ("templates", "slr_report_templates"),
        ("styles", "slr_report_styles"),
    ):
        sources = (path for path in (ROOT / folder).rglob("*.*") if path.suffix != ".pyc")
        assert {f"{package}/{path.relative_to(ROOT / folder).as_posix()}" for path in sources} <= set(packed)
    assert not any(name.endswith((".pdf", ".html")) for name in packed)
    assert run("example", env=os.environ | {"PYTHONPATH": "site"}).returncode == 0
    assert Path("penguins.csv").read_bytes() == example("penguins").read_bytes()
    assert Path("penguins.pdf").read_bytes().startswith(b"%PDF")
