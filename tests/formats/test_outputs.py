import base64
import copy
import logging
import re
import subprocess
import sys
from pathlib import Path
from typing import get_args
from xml.etree import ElementTree

import matplotlib
import pandas as pd
import pypdf
import pytest
from matplotlib.figure import Figure
from support import example, fit, line, markup, refuse_dangling_references, visible, words

import slr_report
from slr_report import ConfigError
from slr_report.config.settings import Section
from slr_report.formats.pdf import make_pdf

HOSTILE = '<img src="file:///etc/passwd"> & $a_b$ {{ 7*7 }} <ref data>'
LOGO = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle cx="4" cy="4" r="4"/></svg>'


def pdf_text(path):
    return " ".join(" ".join(page.extract_text() for page in pypdf.PdfReader(path).pages).split())


def test_the_pdf_is_tagged_bookmarked_and_made_without_a_complaint(pango, caplog):
    with caplog.at_level(logging.WARNING, "weasyprint"):
        slr_report.analyze(example("statecrime", "toml")).save("a.pdf")
    reader = pypdf.PdfReader("a.pdf")
    assert not caplog.records
    assert 6 <= len(reader.pages) <= 10
    assert "/StructTreeRoot" in reader.trailer["/Root"]
    assert "4 Assumptions" in [mark.title for mark in reader.outline[1] if not isinstance(mark, list)]
    assert re.search(r"Assumptions\s+\d", reader.pages[0].extract_text())
    assert "lm(murder ~ poverty" in pdf_text("a.pdf")


def test_users_text_stays_text(pango):
    frame = line().assign(who=[f"{HOSTILE}\x07{n}" for n in range(60)]).rename(columns={"y": HOSTILE})
    analysis = fit(
        frame,
        response=HOSTILE,
        row_label="who",
        title=HOSTILE,
        author=HOSTILE,
        study={"observation": HOSTILE},
        variables={"x": {"label": "$5 to $9", "unit": "<b>"}},
        style={"notes": {"data": HOSTILE}},
    )
    analysis.save("a.html", "a.pdf")
    page = Path("a.html").read_text(encoding="utf-8")
    assert not re.search(r'src="(?!data:)|<script|\x07', page)
    assert HOSTILE in visible(page)
    assert HOSTILE in pdf_text("a.pdf")
    assert "$5 to $9" in analysis.figures["scatter"].axes[0].get_xlabel()
    for image in re.findall(r'image/svg\+xml;base64,([^"]+)', page):
        ElementTree.fromstring(base64.b64decode(image))
    assert HOSTILE not in markup(analysis, "key") + markup(analysis, "worksheet")


def test_making_a_pdf_reads_no_file(pango, save, caplog):
    secret = Path(save("secret.txt", "do not attach")).resolve()
    content, _ = make_pdf(f'<title>a</title><link rel="attachment" href="{secret.as_uri()}"><p>a', "", {})
    assert not pypdf.PdfReader(save("a.pdf", content)).attachments
    assert "protocol" in caplog.text


def test_right_to_left_labels_are_isolated():
    assert "<bdi>الوزن</bdi></span> =" in markup(fit(line(), variables={"y": {"label": "الوزن"}}))


def test_greek_and_cyrillic_need_no_installed_font_and_a_missing_glyph_is_reported_once(pango):
    with pytest.warns(UserWarning) as caught:
        fit(line(), variables={"x": {"label": "βάρος вес \U00011900"}}).save("a.html", "a.pdf")
    assert [re.findall(r"U\+\w+|fonts-noto-core", str(warning.message)) for warning in caught] == [
        ["U+11900", "fonts-noto-core"]
    ]


def test_house_style(pango, save):
    style = {
        "accent": "#aa0066",
        "logo": save("logo.svg", LOGO),
        "css": save("own.css", "h1 { color: teal } /* </style> */"),
        "paper": "Letter",
    }
    fit(
        line(), style=style | {"sections": ["summary", "inference"], "notes": {"inference": "Checked by the lab."}}
    ).save("a.html", "a.pdf")
    page = Path("a.html").read_text(encoding="utf-8")
    assert re.findall(r'<section id="(\w+)"', page) == ["summary", "inference"]
    assert page.count("</style>") == 1
    assert all(part in page for part in ("--accent: #aa0066", "color: teal", 'class="logo"', "Checked by the lab."))
    assert pypdf.PdfReader("a.pdf").pages[0].mediabox.width == 612


@pytest.mark.parametrize("grouped", [False, True])
@pytest.mark.parametrize("section", [name for name in get_args(Section) if name not in ("changes", "calibration")])
def test_any_one_section_stands_alone_and_keeps_what_changed(section, grouped, monkeypatch):
    frame = line(n=90).assign(y=lambda rows: rows.y + rows.x**2 * (line(0, 90, seed=1).y - 5) + 900 * (rows.index == 0))
    frame = frame.assign(x=pd.qcut(frame.x, 3, list("abc"))) if grouped else frame
    refuse_dangling_references(monkeypatch)
    page = markup(fit(frame, compare_to="absent.json", style={"sections": [section]}))
    assert set(re.findall(r'<section id="(\w+)"', page)) == {section, "changes"}
    assert ("Contents" in page) == (section != "summary")
    assert "the summary gives" not in page


def test_a_folder_of_templates_overrides_a_section(save):
    save(
        "own/sections/interpretation.html.jinja",
        '{% call p.section("interpretation", "So what") %}<p>{{ found.fit.r_squared | percent }}!</p>{% endcall %}',
    )
    analysis = fit(line(), style={"templates": "own"})
    assert f"7 So what {analysis.findings.fit.r_squared:.1%}!" in words(analysis)


@pytest.mark.parametrize(
    "attempt",
    [
        "''.__class__.__mro__",
        "found.model.x.tofile('ran')",
        "found.sample.rows.to_series().to_csv('ran')",
        "config.style.templates.joinpath('../ran').touch()",
        "config.data",
        "'{0.__class__}'.format(found)",
        "nope",
        "1 +",
    ],
)
def test_templates_run_in_a_sandbox(attempt, save, tmp_path):
    save("own/sections/data.html.jinja", "\n{{ " + attempt + " }}")
    with pytest.raises(ConfigError, match=r"data\.html\.jinja, line 2"):
        markup(fit(line(), style={"templates": tmp_path / "own"}))
    assert not Path("ran").exists()


def test_the_notebook_summary_styles_only_itself():
    fragment = fit(line())._repr_html_()
    assert "How far to trust it" in fragment
    css = re.search(r"(?s)<style>\s*\.slr-report \{(.*)\}\s*</style>", fragment)[1]
    assert all(css[:place].count("{") >= css[:place].count("}") for place in range(0, len(css), 7))
    assert not re.search(r"<(html|body|h1)\b", fragment)


def test_tables_and_figures_and_an_untouched_frame():
    frame = line().assign(kind=[" a", "A ", "b"] * 20, count=range(60)).set_index("count")
    original = copy.deepcopy(frame)
    analysis = fit(frame, derive={"y": "y * 2"}, filter="kind == 'a'")
    assert all(isinstance(table, pd.DataFrame) for table in analysis.tables.values())
    assert analysis.tables["coefficients"].estimate["x"] == analysis.to_dict()["coefficients"][1]["estimate"]
    assert all(isinstance(figure, Figure) for figure in analysis.figures.values())
    assert any(
        len(dots.get_xdata()) == 40 and dots.get_marker() == "o" for dots in analysis.figures["scatter"].axes[0].lines
    )
    assert analysis.save_figures("slides", "png")[0].read_bytes().startswith(b"\x89PNG")
    pd.testing.assert_frame_equal(frame, original)


def test_bytes_depend_on_neither_the_users_matplotlib_settings_nor_earlier_reports():
    first = fit(line()).save("a.html")[0].read_bytes()
    fit(line(n=5000).assign(x=[f"a long name {n % 20}" for n in range(5000)])).save("other.html")
    with matplotlib.rc_context({"axes.grid": True, "font.size": 30}):
        assert fit(line()).save("b.html")[0].read_bytes() == first
        assert matplotlib.rcParams["font.size"] == 30


def test_analysing_loads_no_drawing_library():
    script = (
        f"import slr_report, sys; slr_report.analyze({str(example('trees', 'toml'))!r}).to_dict(); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "statsmodels" in loaded
    assert not {"matplotlib", "weasyprint"} & set(loaded)


def test_many_columns_and_predictions_stay_readable():
    frame = pd.concat([line(), pd.DataFrame({f"c{n}": line(seed=n).x for n in range(2000)})], axis=1)
    analysis = fit(frame, predict=[{"x": n / 100} for n in range(1000)])
    assert len(analysis.to_dict()["predictions"]) == 1000
    assert markup(analysis).count("<tr>") < 150


def test_a_weighted_reports_dots_do_not_stay_for_the_next_figure():
    def figures(**settings):
        return [path.read_bytes() for path in fit(line().assign(w=range(1, 61)), **settings).save_figures("figures")]

    before = figures()
    figures(weights="w", weight_type="frequency")
    assert figures() == before
