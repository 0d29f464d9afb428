"""Data and readers that the tests share."""

import html
import re
import subprocess
import sys
import textwrap
import tomllib
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import slr_report
from slr_report.document.editions import EDITIONS
from slr_report.document.outline import Outline
from slr_report.formats.html import styled
from slr_report.formats.publication import Publication

ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "slr_report"]
NO_FORKING = "from slr_report.processes import worker; worker.may_fork = lambda: False"


def example(name, suffix="csv"):
    return ROOT / "example_reports" / name / f"{name}.{suffix}"


def line(slope=2.0, n=60, noise=1.0, seed=0, intercept=5.0):
    rng = np.random.default_rng(seed)
    x = rng.uniform(1, 11, n)
    return pd.DataFrame({"x": x, "y": intercept + slope * x + noise * rng.normal(size=n)})


def exact_slope(slope, noise=1.0, n=40):
    """Noise with no slope of its own, so that the estimate is known."""
    frame = line(0, n, noise)
    frame["y"] += (slope - np.polyfit(frame.x, frame.y, 1)[0]) * frame.x
    return frame


def fit(data, **settings):
    if isinstance(data, dict):
        data = pd.DataFrame(data)
    return slr_report.analyze(data, **{"response": "y", "predictor": "x"} | settings)


def advised(data, option=0, **settings):
    """The analysis after doing as each refusal says: the first setting that it offers, or another."""
    with pytest.raises(slr_report.ReportError) as refusal:
        fit(data, **settings)
    for _ in range(3):
        offers = re.findall(r'\b(\w+ = (?:\[.*?\]|"(?:\\.|[^"])*"|\w+))', str(refusal.value))
        change = tomllib.loads(offers[option])
        settings |= change if "filter" in change else {"read": settings.get("read", {}) | change}
        try:
            return fit(data, **settings)
        except slr_report.ReportError as again:
            refusal = SimpleNamespace(value=again)
    raise refusal.value


def pairs(analysis):
    return list(zip(analysis.findings.sample.x.tolist(), analysis.findings.sample.y.tolist(), strict=True))


def verdicts(analysis):
    return {name: check["verdict"] for name, check in analysis.to_dict()["assumptions"].items()}


def publication(analysis, edition="report"):
    return Publication(analysis.document, EDITIONS[edition])


def accepted_ranges(analysis):
    key = publication(analysis, "key")
    return {asked.question.id: key.paper.accepted(asked.question) for asked in key.asked}


def markup(analysis, edition="report"):
    """The page without its images, which is quick."""
    return styled(publication(analysis, edition).page.markup, "")


def refuse_dangling_references(monkeypatch):
    """A reference that is part of its sentence, as against one in brackets, cannot just vanish."""
    resolve = Outline.resolve

    def strict(outline, page):
        assert all(resolve(outline, tag) for tag in re.findall(r"<ref [^>]*>", page))
        return resolve(outline, page)

    monkeypatch.setattr(Outline, "resolve", strict)


def visible(page):
    page = re.sub(r"(?s)<(style|pre|svg).*?</\1>", " ", page)
    page = re.sub(r"</?(i|em|b|a|sub|code|wbr|bdi)\b[^>]*>|</span>(?=[.,])", "", page)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())


def words(analysis, edition="report"):
    return visible(markup(analysis, edition))


def everything_in(folder):
    return "".join(path.read_text(errors="replace") for path in Path(folder).rglob("*") if path.is_file())


def run_after(preparation, *arguments):
    """The command as a real process, which first runs some code."""
    start = "from slr_report.cli import run, startup\nstartup.claim_process()"
    call = [sys.executable, "-c", f"{start}\n{textwrap.dedent(preparation)}\nrun()", *map(str, arguments)]
    return subprocess.run(call, capture_output=True, text=True, timeout=120)


def run(*arguments, **options):
    """The command as a real process."""
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=120, **options)
