"""What the reader sees, word for word. After a change, run pytest with --update-snapshots, and read the diff."""

import html
import json
import re
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from typing import get_args

import jinja2
import pandas as pd
import pytest
from jinja2 import nodes
from prose.scenarios import DISPUTED, FUNNEL, JUDGED, MANY_KINDS, QUIZZES, SCENARIOS, groups
from reading import read
from support import ROOT, example, line, markup, publication

import slr_report
from slr_report.analysis.trust import Concern
from slr_report.config.settings import Fault, Teaching
from slr_report.document.document import Document
from slr_report.document.editions import EDITIONS
from slr_report.formats.quiz.variant import variant_of
from slr_report.teaching.roster import numbered_students
from slr_report.teaching.samples import draw_for, make_pool

SNAPSHOTS = Path(__file__).parent / "snapshots"
PLAINLY = (
    "binary", "unmended-funnel", "unsettled-spread", "skewed", "short-series", "many-predictions", "through-zero",
    "many-groups-open",
    "one-sided", "disputed", "unequal-groups", "two-groups", "logged-y", "daily", "precision-weights", "capped",
    "funnel", "unmended-repeats",
)  # fmt: skip
JUDGED_SCENARIOS = (
    "skewed", "parabola", "three-rows", "hump", "slight-curve", "bow-tie", "tied-order", "repeated-labels", "wild-rows",
    "mild-runs", "subjects",
)  # fmt: skip
EXAMPLES = sorted(path.stem for path in ROOT.glob("example_reports/*/*.toml"))


@pytest.fixture
def snapshot(request):
    def compare(name, text):
        path = SNAPSHOTS / f"{name}.txt"
        if request.config.getoption("--update-snapshots"):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        assert text == path.read_text(encoding="utf-8")

    return compare


def page_text(analysis, edition, sections=None):
    return read(markup(analysis, edition), sections, publication(analysis, edition).charts)


@pytest.mark.parametrize(
    ("name", "edition"),
    [
        (name, edition)
        for name in EXAMPLES
        for edition in EDITIONS
        if name != "cadmium" or edition in ("report", "brief")
    ],
)
def test_examples(name, edition, snapshot):
    snapshot(f"examples/{name}-{edition}", page_text(slr_report.analyze(example(name, "toml")), edition))


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_console_and_the_results_sentences(name, snapshot):
    analysis = slr_report.analyze(example(name, "toml"))
    sentences = {"console": analysis.document.headline, **analysis.to_dict()["narrative"]}
    snapshot(f"examples/{name}-sentences", json.dumps(sentences, indent=1, ensure_ascii=False) + "\n")


@pytest.mark.parametrize("name", SCENARIOS)
def test_scenarios(name, snapshot):
    make, edition, sections = SCENARIOS[name]
    analysis = make()
    console = f"Console: {analysis.document.headline}\n\n" if "summary" in sections and "data" in sections else ""
    console += "".join(f"Advice: {advice}\n\n" for advice in analysis.document.advice)
    snapshot(f"scenarios/{name}", console + page_text(analysis, edition, sections))


def test_what_briefs_papers_and_workbooks_add(snapshot):
    pages = []
    for name in PLAINLY:
        analysis = SCENARIOS[name][0]()
        document, said = analysis.document, analysis.to_dict()["narrative"]
        labels = document.words("words/workbook.jinja", lambda say: say.labels, in_days=name == "daily")
        pages += [f"== {name}\n", page_text(analysis, "brief"), f"{said['apa']}\n{said['apa_table']['note']}\n"]
        pages.append(" | ".join(filter(None, labels.values())) + "\n\n")
    pages.append(page_text(slr_report.analyze(example("beaks", "toml"), style={"apa": True}), "report", ["apa"]))
    plain = document.words("words/trust.jinja", lambda say: say.in_plain_words)
    assert set(plain) <= set(get_args(Concern))
    pages += [f"{name}: {sentence}\n" for name, sentence in plain.items()]
    snapshot("scenarios/other-readers", "".join(pages))


def test_what_a_key_makes_of_each_fault(snapshot):
    pages = []
    for name in JUDGED_SCENARIOS:
        found = SCENARIOS[name][0]().findings
        found = replace(found, config=found.config.model_copy(update={"teaching": Teaching(**JUDGED)}))
        key = page_text(SimpleNamespace(document=Document(found)), "key", ["data", "questions"])
        pages += [f"== {name}\n", re.sub(r"(?m)^(\[|\||Figure|Table|Marks|Common|\d).*\n", "", key)]
    snapshot("scenarios/lessons", "".join(pages))


def test_practice_papers(snapshot):
    faults = get_args(Fault)
    found = slr_report.analyze(example("trees", "toml"), teaching={"plant": faults}).findings
    pool = make_pool(found.sample, found.config)
    papers = (draw_for(student, "1", "a.csv", pool)[1] for student in numbered_students(len(faults)))
    keys = (page_text(SimpleNamespace(document=paper), "key", ["top", "data"]) for paper in papers)
    snapshot("scenarios/practice", "".join(re.findall(r"(?m)^.*simulated.*\n", "".join(keys))))


@pytest.mark.parametrize("name", QUIZZES)
def test_quizzes(name, snapshot):
    variant = variant_of(publication(QUIZZES[name]()))
    lines = [read(variant.scenario), " | ".join(variant.words.values()) + "\n" * 2] if name == "every-question" else []
    for item in variant.items:
        lines += [read(item.ask), *(f"  [{label}]\n" for label, _ in item.numbers)]
        lines += [*(f"  o {choice}\n" for choice in item.choices), read(item.guide), "\n"]
    snapshot(f"quizzes/{name}", "".join(lines))


def test_indexes(cli, save, snapshot):
    def index(*arguments):
        result = cli("batch", *arguments, "--out-dir", "out", "--format", "html")
        page = re.sub(r'src="data:[^"]*"', 'src=""', Path("out/index.html").read_text(encoding="utf-8"))
        return f"Console: {result.stderr}{read(page)}\n"

    pair = 'response = "y"\npredictor = "x"\n'
    sites = {
        "North": line(),
        "South": line(0, 20, seed=1),
        "East": FUNNEL,
        "Centre": DISPUTED,
        "West": line()[:2],
        "": line()[:9],
        "Old": line(),
    }
    frame = pd.concat(rows.assign(site=site) for site, rows in sites.items()).round(3)
    save("a.toml", f'data = "a.csv"\n{pair}[gates]\nmin_rows = 30\nmax_missing = 0.01\nassumptions = ["independence"]')
    frame.to_csv("a.csv", index=False)
    cli("batch", "a.toml", "--by", "site", "--out-dir", "out", "--format", "json")
    frame[frame.site != "Old"].to_csv("a.csv", index=False)
    groups([5, 8, 9]).to_csv("b.csv", index=False)
    line().assign(t=range(60)).to_csv("c.csv", index=False)
    save("c.toml", f'data = "c.csv"\n{pair}order = "t"\n[study]\nsampling = "random"')
    pages = [index("a.toml", "--by", "site"), index("b.csv", "c.toml", "-y", "y", "-x", "x")]
    for name, frame in MANY_KINDS.items():
        frame.to_csv(f"{name}.csv", index=False)
    pages.append(index(*(f"{name}.csv" for name in MANY_KINDS), "-y", "y", "-x", "x"))
    DISPUTED.to_csv("e.csv", index=False)
    pages.append(index(save("e.toml", f'data = "e.csv"\n{pair}method = "textbook"')))
    pd.concat(line(seed=seed).assign(site=seed) for seed in (1, 2)).to_csv("f.csv", index=False)
    pages.append(index("f.csv", "-y", "y", "-x", "x", "--by", "site", "--replace"))
    pages.append(index(save("d.toml", "nope = 1")))
    snapshot("scenarios/indexes", "".join(pages))


def test_a_groups_report_from_standard_input(cli, snapshot):
    def batch(count):
        frame = pd.concat(groups([5, 8, 9], sizes=2).assign(site=f"s{number}") for number in range(count))
        formats = ("--format", "html" if count == 1 else "json")
        cli(
            "batch",
            "-",
            "-y",
            "y",
            "-x",
            "x",
            "--by",
            "site",
            "--out-dir",
            "out",
            *formats,
            input=frame.to_csv(index=False),
        )

    batch(23)
    batch(1)
    pages = (
        re.sub(r'src="data:[^"]*"', 'src=""', Path(f"out/{name}.html").read_text(encoding="utf-8"))
        for name in ("index", "s0")
    )
    snapshot("scenarios/group", read(next(pages)) + read(next(pages), ["top", "data", "reproduce"]))


def test_screenings(snapshot):
    def page(frame):
        text = slr_report.screen(frame, y="y").save("a.html")[0].read_text(encoding="utf-8")
        return read(re.sub(r'src="data:[^"]*"', 'src=""', text))

    idle = pd.DataFrame({f"idle {seed}": line(seed=seed).x for seed in range(1, 33)}).assign(y=line(0, seed=50).y)
    growing = line().assign(y=lambda rows: 1.3**rows.y, twice=lambda rows: 2 * rows.y)
    tied = line().assign(other=line(seed=1).x, y=lambda rows: rows.x + rows.other)
    snapshot("scenarios/screenings", page(idle) + page(growing) + page(tied))


def phrases_in(template):
    """Each run of words that a template can print."""
    tree = jinja2.Environment().parse(template.read_text(encoding="utf-8"))
    for node in tree.find_all((nodes.TemplateData, nodes.Const)):
        text = node.data if isinstance(node, nodes.TemplateData) else node.value
        if isinstance(text, str):
            for part in re.split(r"<[^<>]*>|<[^<>]*$|^[^<>]*\">|%d|{\w+}", text):
                if re.search(
                    r"[A-Za-z]{2} |\b [a-z]{2}", part := " ".join(html.unescape(part).split())
                ) and not re.search(r'="|_|\b(figure|table)-', part):
                    yield node.lineno, part.strip(">")


def test_the_snapshots_reach_every_sentence():
    seen = " ".join(" ".join(path.read_text(encoding="utf-8") for path in SNAPSHOTS.rglob("*.txt")).split()).lower()
    templates = [path for path in (ROOT / "templates").rglob("*.jinja") if path.name != "config.toml.jinja"]
    unseen = [
        f"{path.name}:{line}: {phrase}"
        for path in templates
        for line, phrase in phrases_in(path)
        if phrase.lower() not in seen
    ]
    assert not unseen, "\n".join(["No scenario reaches:", *unseen])
