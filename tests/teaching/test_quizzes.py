"""The pools, read as a course's system and its students would meet them."""

import base64
import html
import io
import random
import re
import zipfile
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from support import example, fit, line, publication, visible

from slr_report.cli import main
from slr_report.formats.quiz import canvas
from slr_report.formats.quiz.variant import variant_of
from slr_report.teaching.working import Accepted

CONFIG = f"""
data = '{example("trees")}'
response = "Volume"
predictor = "Girth"
[teaching]
questions = ["estimated_model", "slope", "r_squared", "linearity", "conclusion"]
essays = ["conclusion"]
variants = 3
"""
FIELD = r"\{(\d+):(NUMERICAL|MULTICHOICE_VS):([^{}]*)\}"


@pytest.fixture(scope="module")
def pools(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pools")
    (folder / "a.toml").write_text(CONFIG, encoding="utf-8")
    arguments = ["assign", folder / "a.toml", "--count", 1, "--seed", 1, "--format", "html", "--out-dir", folder]
    assert CliRunner().invoke(main, list(map(str, arguments))).exit_code == 0
    return folder / "instructor"


def r_squared(data):
    return pd.read_csv(io.BytesIO(data)).corr().iloc[0, 1] ** 2


def clozes(path):
    for question in ElementTree.parse(path).iterfind("question[@type='cloze']"):
        files = {file.get("name"): base64.b64decode(file.text) for file in question.iterfind("questiontext/file")}
        yield question.findtext("questiontext/text"), files, question.findtext("generalfeedback/text")


def test_each_moodle_variant_is_whole_and_marks_its_own_data(pools):
    variants = list(clozes(pools / "quiz.xml"))
    assert len({files["data.csv"] for _, files, _ in variants}) == 3
    for text, files, feedback in variants:
        assert set(re.findall(r'@@PLUGINFILE@@/([^"]*)', text)) == set(files)
        assert all(content.startswith(b"\x89PNG") for name, content in files.items() if name != "data.csv")
        fields = re.findall(FIELD, text)
        (typed,) = (answers for _, kind, answers in fields if kind == "NUMERICAL")
        middle, reach = map(float, typed.rpartition("~=")[2].split(":"))
        assert abs(r_squared(files["data.csv"]) - middle) <= reach < 0.005
        assert [int(weight) for weight, *_ in fields] == [2, 2, 1, 1, 2]
        for options in (answers.split("~") for _, kind, answers in fields if kind != "NUMERICAL"):
            assert len(set(options)) == len(options) >= 3
            assert [option[0] for option in options].count("=") == 1
        assert "SSR / SST" in visible(feedback)
        assert not re.search("Common mistake|Accept|SSR / SST", text)


def test_the_right_option_has_no_usual_place(pools):
    fields = (field for text, _, _ in clozes(pools / "quiz.xml") for field in re.findall(FIELD, text))
    assert len({options.partition("~=")[0].count("~") for _, kind, options in fields if kind != "NUMERICAL"}) >= 3


def test_an_essay_brings_its_data_and_a_model_answer_for_the_marker(pools):
    essays = ElementTree.parse(pools / "quiz.xml").findall("question[@type='essay']")
    assert len(essays) == 3
    for essay in essays:
        assert essay.find("questiontext/file[@name='data.csv']") is not None
        assert "evidence of a positive" in essay.findtext("graderinfo/text")
        assert "evidence of a positive" not in essay.findtext("questiontext/text")


def test_no_variant_is_a_students_own_sample(pools):
    own = (pools.parent / "students/student-01.csv").read_bytes()
    assert own not in [files["data.csv"] for _, files, _ in clozes(pools / "quiz.xml")]


def test_two_homeworks_with_one_title_get_categories_of_their_own():
    def category(frame):
        return ElementTree.parse(fit(frame).save("quiz.xml")[0]).findtext("question/category/text")

    assert category(line()) == category(line()) != category(line(seed=1))


@pytest.mark.parametrize(("preset", "typed"), [("homework", 0), ("run_it_yourself", 2)])
def test_a_number_is_asked_for_only_if_it_cannot_be_copied(preset, typed):
    analysis = fit(line(), teaching={"preset": preset, "questions": ["estimated_model", "slope"]})
    ((text, _, _),) = clozes(analysis.save("quiz.xml")[0])
    assert text.count("NUMERICAL") == typed
    assert ("Least-squares estimates" in text) == (typed == 0)


def test_users_text_opens_no_question_and_closes_no_option():
    label = "a<b> {1:SHORTANSWER:=x} ~=#& \\"
    ((text, _, _),) = clozes(
        fit(line(), variables={"x": {"label": label}}, teaching={"questions": ["roles"]}).save("q.xml")[0]
    )
    ((_, _, options),) = re.findall(FIELD, text)
    assert text.count("{") == 1
    assert len(options.split("~")) == 3
    assert not re.search(r"(?<!&)#|\\", options)
    assert label in visible(html.unescape(options))


def opened(path):
    """The package's files, and each quiz's questions, with no namespace."""
    with zipfile.ZipFile(path) as package:
        files = {name: package.read(name) for name in package.namelist()}
    trees = {
        name: ElementTree.fromstring(re.sub(b' xmlns="[^"]*"', b"", text))
        for name, text in files.items()
        if name.endswith(".xml")
    }
    assert {file.get("href") for file in trees.pop("imsmanifest.xml").iter("file")} == set(files) - {"imsmanifest.xml"}
    return files, list(trees.values())


def holds(option, value):
    ends = [float(end.replace("−", "-").replace(",", "")) for end in re.findall(r"−?\d[\d,]*\.?\d*", option)]
    low, high = ends if len(ends) == 2 else (-np.inf, *ends) if re.match("(?i)below|less", option) else (*ends, np.inf)
    return low < value < high


def test_canvas_draws_one_question_that_holds_all_of_a_students_parts(pools):
    files, (quiz,) = opened(pools / "canvas.zip")
    marked, essays = quiz.findall("assessment/section/section")
    assert {group.findtext(".//selection_number") for group in (marked, essays)} == {"1"}
    assert marked.findtext(".//points_per_item") == "8"
    assert len(marked.findall("item")) == len(essays.findall("item")) == 3
    for item in marked.iterfind("item"):
        text = item.findtext("presentation/material/mattext")
        links = re.findall(r'(?:src|href)="([^"]*)"', text)
        assert set(links) <= set(files)
        assert len({link.rpartition("/")[0] for link in links}) == 1
        menus = item.findall("presentation/response_lid")
        assert re.findall(r"\[(slr_\w+)\]", text) == [menu.findtext("material/mattext") for menu in menus]
        right = {test.get("respident"): test.text for test in item.iter("varequal")}
        assert list(right) == [menu.get("ident") for menu in menus]
        options = {label.get("ident"): label.findtext(".//mattext") for label in menus[2].iter("response_label")}
        value = r_squared(files[next(link for link in links if link.endswith(".csv"))])
        assert [id for id, option in options.items() if holds(option, value)] == [right[menus[2].get("ident")]]


def test_canvas_can_also_have_a_quiz_for_each_variant_with_typed_numbers(pools):
    files, quizzes = opened(pools / "canvas-separate.zip")
    ids = [item.get("ident") for quiz in quizzes for item in quiz.iter("item")]
    assert len(quizzes) == 3
    assert len(set(ids)) == len(ids) == 21
    for quiz in quizzes:
        data = files[re.search(r'href="([^"]*csv)"', quiz.findtext(".//mattext"))[1]]
        assert float(quiz.findtext(".//vargte")) <= r_squared(data) <= float(quiz.findtext(".//varlte"))
        points = (field for field in quiz.iter("qtimetadatafield") if field[0].text == "points_possible")
        assert sum(float(field[1].text) for field in points) == 10


@pytest.fixture(scope="module")
def words():
    return variant_of(publication(fit(line(), teaching={"questions": ["roles"]}))).words


@settings(max_examples=300)
@given(st.integers(-(10**7), 10**7), st.integers(1, 5000), st.integers(-2, 7))
def test_one_range_of_a_menu_holds_every_accepted_answer(words, low, width, decimals):
    answer = Accepted("any", 0, low / 10**decimals, (low + width) / 10**decimals, decimals)
    options, right = canvas.menu_of_ranges(answer, words, random.Random(low))
    for value in (answer.low + 0.1 / 10**decimals, answer.high):
        assert [place for place, option in enumerate(options) if holds(option, value)] == [right]
