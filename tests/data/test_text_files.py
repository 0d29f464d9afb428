"""A file as people save it gives the same rows as a clean one, or a message that names the cause."""

import gzip

import numpy as np
import pandas as pd
import pytest
from support import fit, words

from slr_report import ConfigError, DataError
from slr_report.data import limits

ROWS = [
    ("Åsa", 1.5, 1210.5),
    ("Bo", 2.25, 1980),
    ("Cy", 3, 3305.25),
    ("Di", 4.5, 3900),
    ("Ed", 6, 6150.75),
    ("Flo", 7.5, 7020),
]


def table(separator=",", number=str, header=("name", "x", "y"), end="\n", tail=""):
    rows = [header, *((name, number(x), number(y)) for name, x, y in ROWS)]
    return "".join(separator.join(row) + tail + end for row in rows)


def european(value):
    return f"{value:,}".translate(str.maketrans(",.", ".,"))


CLEAN = table()
HEADER, *BODY = CLEAN.splitlines(keepends=True)
FORMS = {
    "semicolons": table(";"),
    "tabs": table("\t"),
    "pipes": table(" | "),
    "single spaces": table(" "),
    "aligned": "".join(f"{a:<8}{b:>8}{c:>12}\n" for a, b, c in [("name", "x", "y"), *ROWS]),
    "aligned with a gap": "".join(
        f"{a:<8}{b:>8}{c:>12}\n" for a, b, c in [("name", "x", "y"), ("", *ROWS[0][1:]), *ROWS[1:]]
    ),
    "aligned names with spaces": "".join(f"{a + ' Jr':<12}{b:>8}{c:>12}\n" for a, b, c in [("name", "x", "y"), *ROWS]),
    "sep line": "sep=;\n" + table(";"),
    "windows": table(end="\r\n"),
    "old mac": table(end="\r"),
    "no last newline": CLEAN.rstrip(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": table("\t").encode("utf-16"),
    "utf-8 that could be windows-1252": table(number=lambda value: f"€{value}"),
    "windows-1252": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
    "trailing separators": table(tail=",,"),
    "trailing separators below the header only": HEADER + "".join(row.replace("\n", ",\n") for row in BODY),
    "blank rows": "\n\n" + table(end="\n,,\n\n"),
    "empty columns": table(",,"),
    "short rows": "name,x,y,note\n" + BODY[0].replace("\n", ",ok\n") + "".join(BODY[1:]),
    "index column": "," + HEADER + "".join(f"{place},{row}" for place, row in enumerate(BODY)),
    "row names": '"x" "y"\n' + "".join(f'"{name}" {x} {y}\n' for name, x, y in ROWS),
    "titles": 'Sales, by x and y\n# 6" of notes\nExported:,2024-01-05\n\n' + CLEAN,
    "commented header": "# " + table(" "),
    "units": HEADER + ",(kg),EUR\n" + "".join(BODY),
    "footnotes": CLEAN + "\nSource: the ledger, pages 1, 2, 3 and 4\n* provisional\n",
    "totals": CLEAN + "Total,24.75,23566.5\n",
    "totals of rates": CLEAN + "TOTAL,4.4,4000\n",
    "totals first": HEADER + "All,24.75,23566.5\n" + "".join(BODY),
    "totals with no label": CLEAN + ",24.75,23566.5\n",
    "totals under another name": CLEAN + "Sweden,24.75,23566.5\n",
    "statistics": CLEAN + "Sum,24.75,23566.5\nAverage,4.13,3927.75\nMax,7.5,7020\nNote: rounded\n",
    "subtotals": HEADER
    + "".join(BODY[:3])
    + "North total,6.75,6495.75\n"
    + "".join(BODY[3:])
    + "South total,18,17070.75\nGrand total,24.75,23566.5\n",
    "statistics by other names": CLEAN + "\nMean,4.125,3927.75\nSt. Dev.,2.1,2100\nN,6,6\n",
    "a mean in another language": CLEAN + "Media,4.125,3927.75\n",
    "a pivot table": HEADER
    + "North,6.75,6495.75\n"
    + "".join(BODY[:3])
    + "South,18,17070.75\n"
    + "".join(BODY[3:])
    + "Grand Total,24.75,23566.5\n",
    "subtotals alone": HEADER + "".join(BODY[:3]) + "Subtotal,6.75,6495.75\n" + "".join(BODY[3:]),
    "group averages": HEADER + "".join(BODY[:3]) + "North average,2.25,2165.25\n" + "".join(BODY[3:]),
    "numbered columns": HEADER + "(1),(2),(3)\n" + "".join(BODY),
    "years below the header": HEADER + ",2023,2023\n" + "".join(BODY),
    "units with digits": HEADER + ",$'000,PM2.5\n" + "".join(BODY),
    "a note at the side": "name,x,y,,\n"
    + "".join(
        row.replace("\n", f",,{note}\n")
        for row, note in zip(BODY, ["Average", 3927.75, "Grand total", "", "", ""], strict=True)
    ),
    "repeated header": HEADER + "".join(BODY[:3]) + HEADER + "".join(BODY[3:]),
    "untidy names": table(header=("Name", " X ", "Y\u00a0")),
    "quoted after a space": table(", ", lambda value: f'"{value:,}"'),
    "line break in a cell": CLEAN.replace("Bo", '"Bo\nBell"'),
    "decimal commas": table(";", european),
    "quoted decimal commas": table(",", lambda value: f'"{european(value)}"'),
    "spaces for thousands": table(";", lambda value: european(value).replace(".", "\u202f")),
    "dollars": table(",", lambda value: f'"${value:,.2f} "'),
    "euros": table(";", lambda value: f"{european(value)} €"),
    "percent": table(",", lambda value: f"{value}%"),
    "trouble elsewhere": "name,x,y,z,z\n"
    + "".join(
        row.replace("\n", f",{cell},1\n")
        for row, cell in zip(BODY, ["1", "2", "about 3", '"4,5"', "5.5", "$6M"], strict=True)
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_rows(form, save):
    sample = fit(save("data.csv", FORMS[form])).findings.sample
    assert list(zip(sample.x, sample.y, strict=True)) == [row[1:] for row in ROWS]
    assert (list(sample.rows), sample.counts.read) == ([1, 2, 3, 4, 5, 6], 6)


@pytest.mark.parametrize(
    "last", ["Max,9,8000", "Average,9,8000", "Total Recall,9,8000", "#7,9,8000", "Created,9,8000", "Min-3,9,8000"]
)
def test_an_observation_that_only_resembles_a_total_is_kept(last, save):
    assert fit(save("data.csv", CLEAN + last)).findings.sample.counts.used == 7


@pytest.mark.parametrize("mark", ["", "NA", "n/a", ".", "-", "?", "***", "#DIV/0!", "NaN", "null", "—"])
@pytest.mark.parametrize("place", [0, 3, 6])
def test_missing_marks_are_counted(mark, place, save):
    rows = [*BODY[:place], f"Gus,{mark},5\n", *BODY[place:]]
    assert fit(save("data.csv", HEADER + "".join(rows))).to_dict()["rows"] == {
        "read": 7,
        "filtered_out": 0,
        "missing": 1,
        "used": 6,
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("3305.25", "about 12"), 'Column "y" has cells that are not numbers: row 3 has "about 12"'),
        (CLEAN.replace("1.5", "<0.5"), 'row 1 has "<0.5"'),
        (CLEAN.replace("7020", "5M"), 'row 6 has "5M"'),
        (table(";").replace("4.5", "4,5"), 'written like the rest: row 4 has "4,5"'),
        (table(number=lambda value: f"{value} kg"), 'row 1 has "1210.5 kg".*type = "category"'),
        (table(number=lambda value: f"${value}").replace("$3900", "€3900"), "€3900"),
        ("x\ty\n1\t1,250\n2\t2,500\n3\t3,125\n", 'decimals or thousands.*decimal = ","'),
        ("x,y\n01/02/2024,1\n02/02/2024,3\n03/02/2024,2\n", 'two ways.*date_order = "dmy"'),
        ("x,y\n13/02/2024,1\n14/02/2024,3\n02/15/2024,2\n", 'row 3 has "02/15/2024"'),
        (table(header=("x", "x", "y")), "repeated, in columns 1 and 2"),
        (CLEAN.replace("3305.25", "3,305.25"), "fields of row 3 do not match"),
        ("x,y\n1,2,5\n2,3,5\n3,7,5\n4,8,5\n", "fields of row 1 do not match"),
        ("x z y\n10 1 1\n2 2\n300 3 4\n4 4 3\n", "fields of row 2 do not match"),
        (CLEAN.replace("Cy", '"Cy'), "quotation mark on line 4"),
        (CLEAN.replace("Bo", '"').replace("Cy", '"'), "quotation mark on line 3"),
        (CLEAN + "Total (all regions),26,25000\n", 'look like totals.*row 7 has "Total.*keep_totals'),
        (CLEAN + "Sweden,24.75,4000\n", 'row 7 has "Sweden"'),
        (CLEAN + "Total,24.75,23566.5\nTarget,30,25000\n", 'row 7 has "Target"'),
        (CLEAN.replace("Cy", "#bad"), 'row 3 has "#bad"'),
        ("x,y\nJan-01,1\nJan-04,3\nJan-07,2\n", "two ways"),
        ("x,y\n24/01/01,1\n24/01/14,3\n24/01/27,2\n", "two ways"),
        ("", "is empty"),
        (HEADER, "no rows of data"),
        ("<!DOCTYPE html><p>Sign in", "web page"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], "cannot be unpacked"),
        (bytes(range(256)) * 4, "not .*text"),
    ],
)
def test_what_cannot_be_read_surely_is_refused(content, message, save):
    with pytest.raises(DataError, match=message):
        fit(save("data.csv", content))


def test_a_doubling_series_has_no_total(save):
    rows = "".join(f"{1000 / 2**step},{2.4 / 2**step + step % 2 / 1000},{'ok' * bool(step)}\n" for step in range(10))
    assert fit(save("data.csv", "x,y,note\n" + rows)).findings.sample.counts.used == 10


def test_small_whole_numbers_that_add_up_by_chance_are_kept():
    rng = np.random.default_rng(0)
    for _ in range(150):
        x = rng.integers(-5, 6, 8)
        pd.DataFrame({"x": [*x, x.sum()], "y": rng.normal(size=9).round()}).to_csv("data.csv", index=False)
        assert fit("data.csv").findings.sample.counts.used == 9


def test_a_filter_settles_a_suspect_row(save):
    assert (
        fit(
            save("data.csv", CLEAN + "All stores,26,25000\n"), filter="name != 'All stores'"
        ).findings.sample.counts.used
        == 6
    )


def test_a_far_date_in_another_column_stops_nothing(save):
    assert words(
        fit(
            save(
                "data.csv",
                "x,y,end\n"
                + "".join(f"{n},{n * n % 7},{'9999-12-31' if n % 2 else '2024-01-01'}\n" for n in range(12)),
            )
        )
    )


def test_a_bad_cell_in_a_row_that_the_filter_removes_stops_nothing(save):
    assert fit(save("data.csv", CLEAN + "Gus,8,lots\n"), filter="name != 'Gus'").findings.sample.counts.used == 6


@pytest.mark.parametrize(
    ("content", "read", "y"),
    [
        ("x\ty\n1\t1,250\n2\t2,500\n3\t3,125\n", {"decimal": ","}, [1.25, 2.5, 3.125]),
        ("x\ty\n1\t1,250\n2\t2,500\n3\t3,125\n", {"decimal": "."}, [1250, 2500, 3125]),
        ("x,y\n1,1\n2,-999.0\n3,n.r.\n4,2\n5,7\n", {"missing": [-999, "n.r."]}, [1, 2, 7]),
        ("x:y\n1:1\n2:5\n3:6\n9:9\n", {"separator": ":", "skip_footer": 1}, [1, 5, 6]),
        ("x,y\n0,0\nx,y\n9,9\n1,1\n2,5\n3,6\n", {"header_row": 3, "skip_after_header": 1}, [1, 5, 6]),
        ("n,x,y\na,1,1\nb,2,5\nc,3,6\nTotal,6,12\n", {"keep_totals": True}, [1, 5, 6, 12]),
        ("x,y,名\n1,1,あ\n2,5,い\n3,6,う\n".encode("shift_jis"), {"encoding": "shift_jis"}, [1, 5, 6]),
    ],
)
def test_the_read_table_overrides(content, read, y, save):
    assert list(fit(save("data.csv", content), read=read).findings.sample.y) == y


def test_a_file_with_no_header(save):
    save("data.csv", "1,1\n2,5\n3,6\n")
    with pytest.raises(ConfigError, match="header_row = 0"):
        fit("data.csv")
    assert (
        fit("data.csv", predictor="column 1", response="column 2", read={"header_row": 0}).findings.sample.counts.used
        == 3
    )


def test_the_report_says_what_was_decided(save):
    text = words(
        fit(save("data.csv", "Title\n" + FORMS["euros"].replace("Bo;2,25 €", "Bo;?") + "Total;22,5 €;23.566,5 €\n"))
    )
    for decision in (
        "split at semicolons",
        "1 line above the header",
        "totals (“Total”)",
        "“?” in x",
        "commas in y were read as decimal",
        "€",
    ):
        assert decision in text


def test_limits(save, monkeypatch):
    with pytest.raises(DataError, match="10,001 columns"):
        fit(save("wide.csv", "x,y" + ",c" * 9999 + "\n1,2\n"))
    monkeypatch.setattr(limits, "FREELY_UNPACKED_BYTES", 1000)
    with pytest.raises(DataError, match="unpacks to more than"):
        fit(save("bomb.csv.gz", gzip.compress(b"1,2\n" * 10**6)))
    monkeypatch.setattr(limits, "MAX_BYTES", 10)
    with pytest.raises(DataError, match="4 GB limit"):
        fit(save("data.csv", CLEAN))
