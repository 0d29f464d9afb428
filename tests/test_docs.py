"""The manual is complete, and what it shows works."""

import inspect
import re
import shlex
import shutil
import tomllib

import pytest
from support import ROOT

import slr_report
from slr_report.cli import main
from slr_report.config.problems import tables
from slr_report.config.settings import Config
from slr_report.teaching.questions import QUESTIONS

PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    *sorted((ROOT / "docs").glob("*.md")),
    ROOT / "example_reports/README.md",
]
TEXT = {page: page.read_text(encoding="utf-8") for page in PAGES}


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", TEXT[page])


def test_the_config_reference_lists_every_key_and_no_other():
    sections = re.findall(r"(?ms)^## ([^\n]*)\n(.*?)(?=^## |\Z)", TEXT[ROOT / "docs/config.md"])
    documented = {
        heading.strip("`[]").removesuffix(".NAME").replace("Top level", ""): {
            key for cell in re.findall(r"(?m)^\| (`.*?) \|", body) for key in re.findall(r"`\[*(\w+)", cell)
        }
        for heading, body in sections
    }
    known = dict(tables())
    for name, model in known.items():
        assert documented[name] == {key for key in model.model_fields if f"{name}.{key}".lstrip(".") not in known}, name


def test_every_command_option_and_question_is_documented():
    for name, command in main.commands.items():
        assert f"slr-report {name}" in TEXT[ROOT / "docs/commands.md"]
        for option in command.params:
            assert not option.opts[-1].startswith("--") or option.opts[-1] in TEXT[ROOT / "docs/commands.md"], option
    assert all(f"`{question}`" in TEXT[ROOT / "docs/instructors.md"] for question in QUESTIONS)


def test_analyze_takes_and_documents_every_top_level_key():
    assert set(Config.model_fields) <= set(inspect.signature(slr_report.analyze).parameters)
    assert all(re.search(rf"\b{key}\b", slr_report.analyze.__doc__) for key in Config.model_fields)


def test_ci_runs_the_readmes_test_command():
    command = next(block for block in blocks(ROOT / "README.md", "sh") if "pytest" in block)
    assert command in (ROOT / ".ci/run").read_text()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_what_a_page_shows_works(page, cli, save, pango):
    for link in re.findall(r"\]\((?!http)([^)#]+)", TEXT[page]):
        assert (page.parent / link).exists(), link
    for block in blocks(page, "toml"):
        Config.model_validate({"response": "y", "predictor": "x"} | tomllib.loads(block))
    for path in [*ROOT.glob("example_reports/*/*.toml"), *ROOT.glob("example_reports/*/*.csv")]:
        shutil.copy(path, ".")
    save("class.csv", "name\nStudent A\n")
    for command in re.findall(r"(?m)^slr-report ((?:.*\\\n)*.*)", "".join(blocks(page, "sh"))):
        result = cli(*shlex.split(command.replace("\\\n", ""), comments=True))
        assert result.exit_code == 0, command + result.output
    scope = {}
    for block in blocks(page, "python"):
        code = compile(block, page.name, "exec")
        if "airflow" not in block:
            exec(code, scope)
