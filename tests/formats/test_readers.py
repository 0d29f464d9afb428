"""The brief, the results for a paper, figures for slides, and the PDF's pages."""

import io
import re
from pathlib import Path

import pypdf
import pytest
from PIL import Image
from prose.scenarios import SCENARIOS
from support import example, fit, line, markup, words

import slr_report
from slr_report.document import apa
from slr_report.formats import assets
from slr_report.formats.pdf import make_pdf


@pytest.mark.parametrize("name", ["four-at-once", "own-slopes", "two-series", "misses-zero", "many-groups-open"])
def test_a_brief_has_no_symbols_and_no_working(name):
    text = words(SCENARIOS[name][0](), "brief")
    assert "What to watch for" in text
    assert not re.search(r"\b[pFtr] [=<]|[²βŷ]|p-value|textbook|Contents", text)


def test_the_longest_brief_is_one_page(pango):
    settings = {"forecast": 24, "gates": {"min_rows": 999}, "style": {"paper": "Letter", "sections": ["data"]}}
    slr_report.analyze(example("co2", "toml"), **settings).save("a.pdf", edition="brief")
    (page,) = pypdf.PdfReader("a.pdf").pages
    assert "first 8 of 26 cases" in page.extract_text()


def test_the_apa_results_are_rs():
    """summary(lm(Volume ~ Girth, trees)), and the same on scale(trees) for the standardized slope."""
    analysis = slr_report.analyze(example("trees"), y="Volume", x="Girth", method="textbook")
    said = analysis.to_dict()["narrative"]
    assert "R² = .94, F(1, 29) = 419.36, p < .001" in said["apa"]
    assert "b = 5.07, SE = 0.25, 95% CI [4.56, 5.57], β = .97, t(29) = 20.48, p < .001" in said["apa"]
    assert said["apa_table"]["rows"][0] == ["Intercept", "−36.94", "3.37", "[−43.83, −30.06]", None, "−10.98", "< .001"]
    assert "APA" not in words(analysis)
    assert said["apa"] in words(
        slr_report.analyze(example("trees"), y="Volume", x="Girth", method="textbook", style={"apa": True})
    )


def test_groups_are_standardized_as_their_dummies_are():
    """coef(lm(scale(weight) ~ scale(model.matrix(~group, PlantGrowth)[, -1]), PlantGrowth))"""
    found = slr_report.analyze(example("plants", "toml")).findings
    slopes = [found.standardized(found.coefficients[term].estimate, term) for term in (1, 2)]
    assert slopes == pytest.approx([-0.2536836, 0.3377890], abs=1e-6)


def test_the_apa_paragraph_gives_the_answer_and_not_an_interval_that_the_report_rejects():
    results = slr_report.analyze(example("engel", "toml")).to_dict()
    assert f"CI [{results['answer']['conf_low']:.3f}, " in results["narrative"]["apa"]


@pytest.mark.parametrize(
    ("value", "text"), [(0.0009, "< .001"), (0.001, ".001"), (0.04996, ".04996"), (0.25, ".250"), (0.9999, "> .999")]
)
def test_apa_p_values(value, text):
    assert apa.p_value(value, 0.05).replace("\u00a0", " ") == text


def test_figures_for_slides_fill_one(cli):
    cli("build", example("trees", "toml"), "--json", "--figures", "a", "--figure-size", "slide")
    assert all('width="960pt" height="540pt"' in path.read_text() for path in Path("a").iterdir())
    picture = Image.open(fit(line()).save_figures("b", "png", size="slide")[0])
    assert picture.size == (2560, 1440)
    assert picture.size[1] / picture.info["dpi"][1] == pytest.approx(7.5, abs=0.01)


def test_a_caption_stays_with_its_table_wherever_the_page_ends(pango):
    rows = "".join(f"<tr><td>Row{n}</td></tr>" for n in range(20))
    head = "<caption>Caption</caption><thead><tr><th>A</th></tr></thead>"
    table = f'<div class="table long"><table>{head}{rows}</table></div>'
    gaps = "".join(f'<div style="break-before: page; height: {mm}mm">.</div>{table}' for mm in range(230, 257, 2))
    content, _ = make_pdf(f"<title>a</title>{gaps}", assets.bundled_css("document", "print"), {})
    pages = [page.extract_text() for page in pypdf.PdfReader(io.BytesIO(content)).pages]
    assert ["Row1" in page for page in pages if "Caption" in page] == [True] * 14


@pytest.mark.parametrize(("name", "paper"), [("penguins", "A4"), ("co2", "A4"), ("beaks", "Letter")])
def test_no_page_holds_only_the_contents_or_a_scrap(name, paper, pango):
    slr_report.analyze(example(name, "toml"), style={"paper": paper}).save("a.pdf")
    pages = [page.extract_text() for page in pypdf.PdfReader("a.pdf").pages]
    assert "Source:" in pages[1]
    assert len(pages[-1]) > 1500
    assert paper == "Letter" or "Reproduce" in pages[-1]


def test_a_link_holds_only_text_as_pdf_ua_requires():
    assert not re.search(r"<a [^>]*>[^<]*<(?!/a>)", markup(fit(line())))
