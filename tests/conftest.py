import os
import shutil
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from slr_report import OutputError
from slr_report.cli import main
from slr_report.formats.pango import load_weasyprint
from slr_report.processes.worker import Worker

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--update-snapshots", action="store_true", help="Rewrite the snapshots of the documents' text.")


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def no_workers(monkeypatch):
    """This process has threads, so each would be a slow fresh start. Tests of workers run the command itself."""

    def refuse(_):
        raise OSError("no processes")

    monkeypatch.setattr(Worker, "__init__", refuse)


@pytest.fixture
def cli():
    return lambda *arguments, **options: CliRunner().invoke(
        main, list(map(str, arguments)), catch_exceptions=False, **options
    )


@pytest.fixture
def save():
    def write(name, content, encoding="utf-8"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return name

    return write


@pytest.fixture
def needs():
    """Skips a test whose outside program is absent, except in CI, which installs them all."""

    def require(found, what):
        if not found:
            (pytest.fail if os.environ.get("SLR_REPORT_TEST_ALL") else pytest.skip)(f"this test needs {what}")
        return found

    return require


@pytest.fixture
def pango(needs):
    try:
        load_weasyprint()
    except OutputError:
        needs(False, "Pango, for PDFs (the README says how to install it)")


@pytest.fixture
def libreoffice(needs, tmp_path):
    """Converts files, into the folder `converted`."""
    program = needs(shutil.which("soffice"), "LibreOffice")
    own = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    return lambda format, *files: subprocess.run(
        [program, own, "--headless", "--convert-to", format, "--outdir", "converted", *files],
        check=True,
        capture_output=True,
        timeout=180,
    )
