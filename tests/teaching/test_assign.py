import io
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import everything_in, exact_slope, example, visible

from slr_report.errors import ConfigError
from slr_report.teaching.roster import read_roster


@pytest.fixture
def assign(cli):
    def run(*arguments, config=None, folder="out", seed=7):
        result = cli(
            "assign",
            config or example("statecrime", "toml"),
            *arguments,
            "--seed",
            seed,
            "--out-dir",
            folder,
            "--format",
            "html",
        )
        assert result.exit_code == 0, result.output
        return {path.name: path.read_bytes() for path in Path(folder, "students").glob("*.csv")}

    return run


def test_each_key_answers_that_students_own_file(assign):
    samples = assign("--count", 3, config=example("penguins", "toml"))
    answers = pd.read_csv("out/instructor/answers.csv").query("topic == 'slope'")
    assert len(set(samples.values())) == len(answers) == 3
    for answer in answers.itertuples():
        rows = pd.read_csv(f"out/students/{answer.file}.csv")
        assert set(rows.species) == {"Gentoo"}
        assert answer.low < answer.answer < answer.high
        assert answer.answer == pytest.approx(np.polyfit(rows.flipper_length_mm, rows.body_mass_g, 1)[0])
    assert sorted(path.name for path in Path("out/students").glob("*01*")) == [
        "student-01-worksheet.html",
        "student-01.csv",
    ]
    assert Path("out/instructor/student-03-key.html").exists()
    assert Path("out/instructor/quiz.xml").read_text(encoding="utf-8").count('type="cloze"') == 3


def test_a_late_addition_changes_nobody_elses_sample(assign, save):
    before = assign("--roster", save("class.txt", "Bo\nCy\n"))
    after = assign("--roster", save("class.txt", "Al\nCy\nBo\n"), folder="again")
    assert before.items() < after.items()
    assert assign("--roster", "class.txt", folder="other", seed=8)["Bo.csv"] != before["Bo.csv"]


def test_samples_in_use_are_not_replaced_by_a_mistyped_seed(assign, cli):
    before = assign("--count", 1)
    assert cli("assign", example("statecrime", "toml"), "--count", 1, "--seed", 8, "--out-dir", "out").exit_code == 2
    assert assign("--count", 1) == before != assign("--count", 1, "--force", seed=8)


def test_awkward_names_give_safe_distinct_files_and_no_formulas(assign, save):
    names = ["José/../Núñez", "Ann", "Ann", "ANN", "李", "=1+1"]
    samples = assign("--roster", save("class.txt", "\n".join(names)))
    assert len({name.lower() for name in samples}) == len(set(samples.values())) == len(names)
    assert "'=1+1" in set(pd.read_csv("out/instructor/answers.csv").student)


def test_a_borderline_sample_is_drawn_again(assign, save):
    exact_slope(0.1, n=60).to_csv("data.csv", index=False)
    config = save("a.toml", 'data = "data.csv"\nresponse = "y"\npredictor = "x"\n[teaching]\nsample_size = 45')
    for name in assign("--count", 8, config=config):
        rows = pd.read_csv(f"out/students/{name}")
        assert len(rows) == 45
        assert not 0.034 < stats.linregress(rows.x, rows.y).pvalue < 0.074


@pytest.mark.parametrize("name", ["plants", "co2"])
def test_groups_and_dates_can_be_assigned(name, assign):
    assert len(assign("--count", 1, config=example(name, "toml"))) == 1


def test_a_seed_gives_the_rows_that_the_first_release_gave(assign):
    rows = pd.read_csv(io.BytesIO(assign("--count", 1, config=example("trees", "toml"), seed=8431)["student-01.csv"]))
    assert (len(rows), list(rows.Volume[:6])) == (22, [10.3, 18.8, 19.7, 15.6, 22.6, 24.2])


def trees(teaching, more=""):
    pair = f"data = '{example('trees')}'\nresponse = 'Volume'\npredictor = 'Girth'"
    return f"{pair}\n{more}\n[teaching]\nvariants = 0\n{teaching}"


@pytest.mark.parametrize("changed", [["slope"], ["roles", "slope"], ["slope", "roles", "residual"]])
def test_keys_in_use_are_not_renumbered(changed, assign, cli, save):
    assign("--count", 1, config=save("a.toml", trees("questions = ['slope', 'roles']")))
    assign("--count", 2, config=save("a.toml", trees("questions = ['slope', 'roles']\ncourse = 'STAT 1'")))
    before = everything_in("out")
    refusal = cli(
        "assign", save("a.toml", trees(f"questions = {changed}")), "--count", 2, "--seed", 7, "--out-dir", "out"
    )
    assert (refusal.exit_code, everything_in("out")) == (2, before)
    assert "other questions" in refusal.stderr
    assign("--count", 2, "--force", config="a.toml")


@pytest.mark.parametrize("change", ["outlier_cutoff=3", "teaching.wording.slope=So what?"])
def test_nor_are_their_questions_changed(change, assign, cli, save):
    assign("--count", 1, config=save("a.toml", trees("questions = ['slope', 'outliers']")))
    assert cli("assign", "a.toml", "--count", 1, "--seed", 7, "--out-dir", "out", "--set", change).exit_code == 2


def test_a_renumbered_roster_does_not_give_one_students_paper_to_another(assign, cli, save):
    before = assign(
        "--roster", save("class.csv", "No.,Name\n1,Ann\n2,Cy\n"), config=save("a.toml", trees("preset = 'exam'"))
    )
    late = save("class.csv", "No.,Name\n1,Ann\n2,Bo\n3,Cy\n")
    assert 'made for "Cy"' in cli("assign", "a.toml", "--roster", late, "--seed", 7, "--out-dir", "out").stderr
    assert (
        before.items()
        < assign("--roster", save("class.csv", "No.,Name\n1,Anne\n2,Cy\n3,Bo\n"), config="a.toml").items()
    )


def test_some_rows_of_a_census_are_not_called_one(assign, save):
    assign("--count", 1, config=save("a.toml", trees("questions = ['random_sample']", "[study]\nsampling = 'census'")))
    key = visible(Path("out/instructor/student-01-key.html").read_text(encoding="utf-8"))
    assert "census" not in key
    assert "random sample" in key


def test_an_exam_has_lettered_versions_with_a_blank_for_the_name(assign, save):
    assert sorted(assign("--versions", 2, config=save("a.toml", trees("preset = 'exam'")))) == [
        "version-A.csv",
        "version-B.csv",
    ]
    paper = visible(Path("out/students/version-B-worksheet.html").read_text(encoding="utf-8"))
    assert "Version B" in paper
    assert "Name: Score:" in paper


def test_a_moodle_roster_gives_feedback_folders_and_a_mail_merge(assign, save):
    roster = (
        "Identifier,Full name,Email address\nParticipant 51,Jo_Doe,a@example.org\nParticipant 52,Jo_Doe,b@example.org\n"
    )
    samples = assign("--roster", save("class.csv", roster), config=save("a.toml", trees("preset = 'homework'")))
    merge = pd.read_csv("out/instructor/students.csv").set_index("email")
    with zipfile.ZipFile("out/instructor/moodle-feedback.zip") as package:
        assert len(package.namelist()) == 4
        for number, email in ((51, "a@example.org"), (52, "b@example.org")):
            own = Path(merge.data[email])
            assert (
                package.read(f"Jo Doe_{number}_assignsubmission_file_/{own.name}")
                == own.read_bytes()
                == samples[own.name]
            )
            assert Path(merge.worksheet_html[email]).is_file()


@pytest.mark.parametrize(
    ("content", "students"),
    [
        (
            'Student,ID,SIS User ID,Section,Quiz\n,,,,Manual Posting\n    Points Possible,,,,20\n"Doe, Jo",11,91,A,18\n'
            '"Student, Test",12,,A,\n',
            [("11", "Doe, Jo")],
        ),
        ("Doe, Jo\r\n\r\nRoe, Al\r\n", [("Doe, Jo", "Doe, Jo"), ("Roe, Al", "Roe, Al")]),
        ("First name;Last name;ID number\nJo;Doe;17\n", [("17", "Jo Doe")]),
        (
            "Jo Doe\nAl van Roe\nRoe, Cy\nTotal\n",
            [(name, name) for name in ("Jo Doe", "Al van Roe", "Roe, Cy", "Total")],
        ),
        ('Student\tID\n"Doe, Jo"\t007\nNA\t\n', [("007", "Doe, Jo"), ("NA", "NA")]),
        ("Roll Number,Name of Student\n7,Jo Doe\n", [("7", "Jo Doe")]),
        ("email\njo@example.org\n", [("jo@example.org", "jo@example.org")]),
    ],
)
def test_rosters(content, students, save):
    assert [
        (student.id, student.name) for student in read_roster(Path(save("class.csv", content, "utf-8-sig")))
    ] == students


def test_a_name_merged_over_two_rows_is_one_student():
    with pd.ExcelWriter("class.xlsx", engine="openpyxl") as book:
        pd.DataFrame({"Name": ["Al", None, "Cy"]}).to_excel(book, sheet_name="Class", index=False)
        book.sheets["Class"].merge_cells("A2:A3")
    assert [student.id for student in read_roster(Path("class.xlsx"))] == ["Al", "Cy"]


def test_a_roster_that_is_not_text_gets_advice_that_applies_to_it(save):
    with pytest.raises(ConfigError, match=r"Save it as UTF-8 CSV\.$"):
        read_roster(Path(save("class.txt", "Zoë Bréa\nÅsa\n".encode("mac_roman"))))


def test_a_roster_in_a_workbook_is_its_first_sheet():
    with pd.ExcelWriter("class.xlsx") as book:
        pd.DataFrame({"Name": ["Jo Doe"], "ID": [17]}).to_excel(book, sheet_name="Class", index=False)
        pd.DataFrame({"Name": ["Al", "Cy"]}).to_excel(book, sheet_name="Last year", index=False)
    assert [(student.id, student.name) for student in read_roster(Path("class.xlsx"))] == [("17", "Jo Doe")]
