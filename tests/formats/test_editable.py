"""Word and Markdown, read back by libraries other than those that wrote them."""

import base64
import io
import re
import shutil
import subprocess
import sys
import unicodedata
import zipfile
from collections import Counter
from pathlib import Path

import docx
import lxml.html
import pypdf
import pytest
from lxml import etree
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from PIL import Image
from prose.scenarios import SCENARIOS
from support import example, fit, line, run

import slr_report
from slr_report.outputs import is_signed

NAMES = {
    "w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "m": "http://schemas.openxmlformats.org/officeDocument/2006/math",
    "wp": "http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing",
}
TEX = {"beta": "β", "varepsilon": "ε", "sigma": "σ", "approx": "≈", "neq": "≠", "pm": "±", "times": "×", "cdots": "…"}
HOSTILE = r"<b>a</b> *b* _c_ [d](http://e.example) `f` $g$ 1|2 \h #i ~~j~~ &amp; {{< env K >}} @l 50%"
LOGO = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle cx="4" cy="4" r="4" fill="red"/></svg>'


def essence(text):
    """Words, numbers, signs and punctuation, without spaces, accents or the strokes of a blank."""
    return re.sub(r"[^\w.,;:()%$<>=≈±×+-]|_", "", unicodedata.normalize("NFKD", text.replace("−", "-")))


def from_html(path, numbered):
    """Each block's text. Word keeps the numbers of sections and questions in its lists."""
    page = lxml.html.parse(path, lxml.html.HTMLParser(encoding="utf-8")).getroot().body
    unread = "//nav | //svg | //*[@class='unseen']" + " | //*[@class='number'] | //*[@class='ask']/b" * (not numbered)
    for part in page.xpath(unread):
        part.drop_tree()
    figures = "//*[@class='key-figures']"
    blocks = page.xpath(
        f"//p | //h1 | //h2 | //h3 | //caption | //figcaption | //tr | //pre | //summary | {figures}//b"
    )
    blocks += page.xpath("//*[@class='watch']/li")
    return [essence(block.text_content()) for block in blocks], essence(page.text_content())


def word_part(path, name="word/document.xml"):
    return etree.fromstring(zipfile.ZipFile(path).read(name))


def from_word(path):
    texts = "//w:p[not(w:pPr/w:pStyle[starts-with(@w:val, 'TOC')])]//*[self::w:t or self::m:t]/text()"
    return "".join(word_part(path).xpath(texts, namespaces=NAMES))


def markdown_page(path):
    reader = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(dollarmath_plugin)
    return lxml.html.fromstring(reader.render(Path(path).read_text(encoding="utf-8")))


def from_markdown(path):
    page = markdown_page(path)
    for formula in page.find_class("math"):
        formula.text = re.sub(r"\\([a-z]+)", lambda command: TEX.get(command[1], ""), formula.text)
    return page.text_content()


def assert_all_alike(analysis, edition="report"):
    analysis.save("a.html", "a.docx", "a.md", edition=edition)
    for text, numbered in ((from_word("a.docx"), False), (from_markdown("a.md"), True)):
        blocks, whole = from_html("a.html", numbered)
        assert len(blocks) > 6
        assert not [block for block in blocks if block not in essence(text)]
        assert Counter(essence(text)) == Counter(whole)


@pytest.mark.parametrize(
    ("name", "edition"),
    [
        *((name, "report") for name in ("penguins", "co2", "cadmium", "plants")),
        *(("statecrime", edition) for edition in ("worksheet", "key", "brief")),
    ],
)
def test_word_markdown_and_html_carry_the_same_sentences_and_numbers(name, edition):
    assert_all_alike(slr_report.analyze(example(name, "toml"), style={"apa": True}), edition)


@pytest.mark.parametrize("name", ["failed-gates", "null-slope-key", "broken-night"])
def test_so_they_do_in_rarer_reports(name):
    make, edition, _ = SCENARIOS[name]
    assert_all_alike(make(), edition)


def test_a_note_and_a_users_own_template_reach_every_format(save):
    dot = io.BytesIO()
    Image.new("RGB", (8, 8)).save(dot, "gif")
    save(
        "own/sections/interpretation.html.jinja",
        f"""{{% call p.section("interpretation", "So what") %}}
        Loose words, <strong>very <em>firmly</em></strong> put.
        <ul><li>First point<li>Second, see <a href="https://example.org/a">this</a></ul>
        <blockquote><p>Worth {{{{ found.fit.r_squared | percent }}}}.</blockquote><h4>Aside</h4>
        <img src="data:image/gif;base64,{base64.b64encode(dot.getvalue()).decode()}" alt="A dot">
        <table><tr><td>Bare<td>table</table><table><tr><td colspan="2">Another</table>
        {{% endcall %}}""",
    )
    analysis = fit(line(), style={"templates": "own", "notes": {"model": "Checked by the lab."}})
    analysis.save("a.docx", "a.md", "a.xlsx")
    workbook = word_part("a.xlsx", "xl/sharedStrings.xml").xpath("string()")
    share = f"Worth {analysis.findings.fit.r_squared:.1%}."
    for text in (from_word("a.docx"), from_markdown("a.md"), workbook):
        for said in ("Loose words, very firmly put.", "First point", "see this", share, "Checked by the lab.", "Bare"):
            assert said in text
    assert "A dot" in word_part("a.docx").xpath("//wp:docPr/@descr", namespaces=NAMES)


def test_users_text_stays_text():
    frame = line().assign(who=[f"{HOSTILE}\x07{n}" for n in range(60)])
    notes = {"data": "# Not a heading\n\n1. Not a list\n\n- Nor this\n\n    Nor code\n\n: Nor a caption"}
    analysis = fit(frame, row_label="who", title=HOSTILE, variables={"y": {"label": HOSTILE}}, style={"notes": notes})
    analysis.save("a.docx", "a.md")
    page = markdown_page("a.md")
    assert page.findtext(".//h1") == HOSTILE
    assert from_word("a.docx").count(HOSTILE) > 20
    assert f"predicted {HOSTILE} =" in page.text_content()
    assert not page.xpath("//a | //b | //s | //ol | //ul | //blockquote//pre | //blockquote//h1")
    assert all(len(row) == len(table.find(".//tr")) for table in page.iter("table") for row in table.iter("tr"))
    assert "{{<" not in Path("a.md").read_text(encoding="utf-8")


def test_markdown_has_tex_that_github_keeps_and_its_figures_beside_it(cli):
    assert cli("build", example("penguins", "toml"), "-o", "out/my report.md", "--edition", "key").exit_code == 0
    page = markdown_page("out/my report.md")
    formulas = [formula.text.strip() for formula in page.find_class("math")]
    assert r"\widehat{\text{body mass}} = -6{,}787 + 54.62 \times \text{flipper length}" in formulas
    assert not re.search(r"\\\W|\*|_\{", "".join(formulas))
    sources = {f"out/{image.get('src').replace('%20', ' ')}" for image in page.iter("img")}
    assert sources == {path.as_posix() for path in Path("out/my report_figures").iterdir()}


def test_word_is_made_of_words_own_parts(save):
    style = {"accent": "#7a1f3d", "paper": "Letter", "logo": save("logo.svg", LOGO)}
    slr_report.analyze(example("penguins", "toml"), style=style, author="The lab").save("a.docx")
    document, body = docx.Document("a.docx"), word_part("a.docx")

    def find(path):
        return body.xpath(path, namespaces=NAMES)

    assert set(find("//w:pStyle/@w:val | //w:rStyle/@w:val | //w:tblStyle/@w:val")) <= {
        style.style_id for style in document.styles
    }
    assert not find("//w:p[not(w:pPr/w:pStyle)]")
    headings = [paragraph.text for paragraph in document.paragraphs if paragraph.style.name == "Heading 1"]
    assert headings[:3] == ["Summary", "The data", "The relationship"]
    assert find("//m:acc[m:e//m:t = 'body mass']") and find("//m:rad//m:f") and find("//m:sSub")
    fields = [text.split() for text in find("//w:instrText/text()")]
    assert Counter(field[1] for field in fields if field[0] == "SEQ") == {"Figure": 11, "Table": 10}
    assert {field[1] for field in fields if field[0] == "REF"} | set(find("//w:hyperlink/@w:anchor")) <= set(
        find("//w:bookmarkStart/@w:name")
    )
    assert len(find("//w:tblHeader")) == 11
    assert len(set(find("//wp:docPr[string-length(@descr) > 30]/@id"))) == len(document.inline_shapes) == 11
    section = document.sections[0]
    assert section.page_width.inches == 8.5
    assert str(document.styles["Heading 1"].font.color.rgb) == "7A1F3D"
    assert "PAGE" in section.footer.part.element.xml
    (logo,) = section.first_page_header.part.related_parts.values()
    assert Image.open(io.BytesIO(logo.blob)).getpixel((400, 400)) == (255, 0, 0, 255)
    assert document.core_properties.author == "The lab"


def test_a_logo_that_is_no_image_costs_only_the_word_file(save):
    with pytest.raises(slr_report.OutputError, match=r"logo\.png cannot be read"):
        fit(line(), style={"logo": save("logo.png", "no image")}).save("a.docx", "a.json")
    assert Path("a.json").exists()


def test_bytes_repeat_and_an_edited_word_file_is_no_longer_ours():
    paths = fit(line()).save("a.docx", "a.xlsx")
    again = fit(line()).save("b.docx", "b.xlsx")
    assert [path.read_bytes() for path in paths] == [path.read_bytes() for path in again]
    assert {entry.date_time[0] for path in paths for entry in zipfile.ZipFile(path).infolist()} == {1980}
    docx.Document("b.docx").save("b.docx")
    assert is_signed(Path("a.docx"))
    assert not is_signed(Path("b.docx"))


def test_libreoffice_sets_a_worksheet_with_room_to_answer_and_a_brief_on_one_page(libreoffice):
    analysis = slr_report.analyze(example("co2", "toml"), forecast=12, style={"paper": "Letter"})
    analysis.save("worksheet.docx", edition="worksheet")
    analysis.save("brief.docx", edition="brief")
    libreoffice("pdf", "worksheet.docx", "brief.docx")
    assert len(pypdf.PdfReader("converted/brief.pdf").pages) == 1
    text = " ".join(page.extract_text() for page in pypdf.PdfReader("converted/worksheet.pdf").pages)
    assert re.search(r"\b2\.\s*Would you store", text)
    styles = [paragraph.style.name for paragraph in docx.Document("worksheet.docx").paragraphs]
    assert styles.count("Answer Line") >= 2 * styles.count("Question") > 40


def test_batches_and_assignments_write_word(cli):
    columns = ("-y", "body_mass_g", "-x", "bill_depth_mm", "--by", "island")
    formats = ("--format", "docx", "--format", "xlsx")
    assert cli("batch", example("penguins"), *columns, *formats, "--edition", "brief", "--out-dir", "b").exit_code == 0
    assert "What to watch for" in from_word("b/Dream.docx")
    assert "3 built" in cli("batch", example("penguins"), *columns, *formats, "--out-dir", "b").stderr
    cli("assign", example("trees", "toml"), "--count", 1, "--seed", 1, "--format", "docx", "--out-dir", "a")
    assert "Look for" in from_word("a/instructor/student-01-key.docx")
    assert "Look for" not in from_word("a/students/student-01-worksheet.docx")


def test_each_formats_libraries_load_only_when_it_is_asked_for():
    shutil.copy(example("trees"), ".")
    script = "import slr_report, sys; slr_report.analyze('trees.csv', y='Volume', x='Girth').save('a.html', 'a.json')"
    loaded = subprocess.check_output([sys.executable, "-c", f"{script}; print(*sys.modules)"], text=True).split()
    assert "matplotlib" in loaded
    assert not {"docx", "xlsxwriter", "markdownify", "bs4", "resvg_py", "weasyprint"} & set(loaded)


def test_a_damaged_logo_costs_only_the_word_file(save):
    picture = fit(line()).save_figures("figures", "png")[0].read_bytes()
    logo = f"style.logo={save('logo.png', picture[:900])}"
    result = run(
        "build", example("trees"), "-y", "Volume", "-x", "Girth", "--set", logo, "-o", "a.docx", "-o", "a.html"
    )
    assert (result.returncode, "cannot be read" in result.stderr, Path("a.html").exists()) == (1, True, True)
