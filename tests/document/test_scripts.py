"""The R and Python in the document are run, and must give the results JSON's numbers."""

import contextlib
import gzip
import html
import io
import re
import shutil
import subprocess
import warnings
from decimal import Decimal

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from structured import REMEDIES, reversed_by_group, reversed_by_measure
from support import example, fit, line, markup

LOG = {"transform": "log"}
BASE = line(n=24).round(2)
NASTY = 'Cost "€" `a` \\ b'


def text_file(content, **settings):
    return lambda save: fit(save("my data.csv", content), **settings)


def bundled(name, **settings):
    return lambda save: fit(shutil.copy(example(name), "."), **settings)


def workbook(save):
    BASE.assign(y=[*BASE.y[:-1], "n/a"]).to_excel("book.xlsx", sheet_name="Q 1", startrow=2)
    return fit("book.xlsx")


def money(value):
    return f'"${value:,.2f}"' if value > 0 else f'"(${-value:,.2f})"'


def parquet(x, y=BASE.y, **settings):
    def analysis(save):
        pd.DataFrame({"x": x, "y": y}).to_parquet("data.parquet")
        return fit("data.parquet", **settings)

    return analysis


def spss(frame, settings=None, **declarations):
    def analysis(save):
        pyreadstat.write_sav(frame, "data.sav", **declarations)
        return fit("data.sav", **settings or {})

    return analysis


WHOLE = BASE.assign(a=60_000 + 500 * np.arange(24))
CODED = BASE.assign(y=BASE.y.mask(BASE.index == 5, -999))
DAYS = pd.date_range("2024-03-20", periods=24)
TYPED_CASES = {
    "decimals": parquet(BASE.x, [Decimal(str(value)) for value in BASE.y]),
    "local days": parquet(DAYS.tz_localize("Europe/Paris"), filter="x >= '2024-03-22'"),
    "times across a change of clocks": parquet(pd.date_range("2024-03-30", periods=24, freq="5h", tz="Europe/Paris")),
    "times with no zone": parquet(pd.date_range("2024-03-30", periods=24, freq="5h")),
    "a missing code in Parquet": parquet(BASE.x, CODED.y, read={"missing": [-999]}),
    "a missing code among numbered groups": parquet(
        [1.0, 2.0, 99.0] * 8, read={"missing": [99]}, variables={"x": {"type": "category"}}
    ),
    "a code that SPSS declares": spss(CODED, missing_ranges={"y": [-999]}),
    "a missing code in SPSS": spss(CODED, settings={"read": {"missing": [-999]}}),
    "a missing label in SPSS": spss(
        BASE.assign(x=[1, 2, 9] * 8),
        {"read": {"missing": ["Other"]}},
        variable_value_labels={"x": {1: "A", 2: "B", 9: "Other"}},
    ),
}
PENGUINS = {"response": "body_mass_g", "predictor": "flipper_length_mm"}
CASES = {
    "plain": text_file(BASE.to_csv(index=False), confidence=0.9, null_slope=1.5, alternative="greater"),
    "formulas": bundled(
        "penguins",
        response="z",
        predictor="bill_depth_mm",
        derive={"z": "-(body_mass_g / 1e3)^2 - (year - 2007) % 2 + (sex == 'male')"},
        filter="not island in ['Dream'] and (sex != 'male' or 3000 < body_mass_g <= 5000)",
    ),
    "missing in a filter": bundled("penguins", **PENGUINS, filter="sex not in ['male']"),
    "logs": bundled("trees", response="Volume", predictor="Girth", variables={"Volume": LOG, "Girth": LOG}),
    "groups": bundled(
        "penguins", response="body_mass_g", predictor="island", variables={"island": {"reference": "Dream"}}
    ),
    "groups with gaps": bundled("penguins", response="body_mass_g", predictor="sex"),
    "numbered groups": bundled(
        "penguins", response="body_mass_g", predictor="year", variables={"year": {"type": "category"}}
    ),
    "true or false": text_file(BASE.assign(x=BASE.x > 5).to_csv(index=False)),
    "untidy levels": text_file(BASE.assign(x=["North", "north ", "NA", "North", 'S "x"', ""] * 4).to_csv(index=False)),
    "dates": bundled("co2", response="co2", predictor="month", filter="month >= '1990-01-01' and year(month) < 2000"),
    "day first": text_file(
        BASE.assign(x=pd.date_range("2024-01-01", periods=24, freq="5D").strftime("%d/%m/%Y")).to_csv(index=False)
    ),
    "months": text_file(
        BASE.assign(x=pd.date_range("2024-01-01", periods=24, freq="MS").strftime("%b %Y")).to_csv(index=False)
    ),
    "awkward names": text_file(
        BASE.set_axis(["if", NASTY], axis=1).to_csv(index=False), predictor="if", response=NASTY, filter="`if` > 2"
    ),
    "european": text_file(
        ("Titel\n\n" + BASE.assign(ä=1).to_csv(sep=";", decimal=",") + "Summe;1;2;3\nQuelle: Amt\n").encode("cp1252")
    ),
    "accounts": text_file(
        "x,y\n" + "".join(f"{x}%,{money(y * 100 - 1500)}\n\n" for x, y in BASE.to_numpy()) + "3%,-\n"
    ),
    "subtotals": text_file("n,x,y\na,1,2\nb,2,5\nSubtotal,3,7\nc,4,6\nd,5,-999\ne,7,9\n", read={"missing": [-999]}),
    "spaces": text_file(BASE.to_string(index=False)),
    "byte-order mark": text_file(BASE.to_csv(index=False).encode("utf-8-sig")),
    "utf-16": text_file(BASE.to_csv(index=False, sep="\t").encode("utf-16")),
    "gzip": lambda save: fit(save("a.csv.gz", gzip.compress(BASE.to_csv().encode()))),
    "workbook": workbook,
    "a missing code in a workbook": lambda save: (
        CODED.to_excel("a.xlsx", index=False) or fit("a.xlsx", read={"missing": [-999]})
    ),
    "integer products": text_file(WHOLE.to_csv(index=False), derive={"y": "a * a + y"}),
    "integer powers": text_file(WHOLE.to_csv(index=False), derive={"y": "a ^ 4 / 1e18 + y", "x": "x + 2 ^ -1"}),
    "a huge predictor": text_file(WHOLE.to_csv(index=False), derive={"x": "a ^ 4"}, null_slope=1e-19),
    "a tiny predictor": text_file(BASE.to_csv(index=False), derive={"x": "x * 1e-17"}),
    "a predictor far from zero": text_file(BASE.to_csv(index=False), derive={"x": "1.7e12 + x * 1e8"}),
    "levels T and F": text_file(BASE.assign(x=list("TFF") * 8).to_csv(index=False)),
    "a filter on T": text_file(BASE.assign(k=list("TFT") * 8).to_csv(index=False), filter="k == 'T'"),
    "a missing code": text_file(CODED.to_csv(index=False), read={"missing": [-999]}),
    "a missing code and a gap": text_file(CODED.to_csv(index=False) + "3,\n", read={"missing": [-999]}),
    "a missing code and a mark": text_file(CODED.to_csv(index=False) + "3,n.r.\n", read={"missing": [-999, "n.r."]}),
    "a missing code in words": text_file(
        BASE.assign(x=["a", "b", "-9"] * 8).to_csv(index=False), read={"missing": [-9]}
    ),
    "a missing code among groups": text_file(
        BASE.assign(x=[1, 2, 99] * 8).to_csv(index=False), read={"missing": [99]}, variables={"x": {"type": "category"}}
    ),
    "minutes and seconds": text_file(BASE.assign(x=[f"{n + 3}:{2 * n:02}" for n in range(24)]).to_csv(index=False)),
    "packed months": text_file(BASE.assign(x=[202301 + n // 12 * 100 + n % 12 for n in range(24)]).to_csv(index=False)),
    "a missing code in dollars": text_file(
        "x,y\n" + "".join(f"{x},${y}\n" for x, y in BASE.to_numpy()) + "3,-999\n4,<0.5\n",
        read={"missing": [-999, "<0.5"]},
    ),
    "a missing code with a comma": text_file(
        CODED.to_csv(index=False, sep=";", decimal=","), read={"missing": ["-999,0"]}
    ),
    "a missing code among dates": text_file(
        BASE.assign(x=[*DAYS[:23].strftime("%Y-%m-%d"), "9999-12-31"]).to_csv(index=False),
        read={"missing": ["9999-12-31"]},
    ),
}


def script(analysis, language):
    return html.unescape(re.search(rf'(?s)<pre class="{language}"><code>(.*?)</code>', markup(analysis))[1])


def numbers(analysis):
    results = analysis.to_dict()
    fits = [case["pred_high"] for case in results["predictions"]]
    estimates = [term["estimate"] for term in results["coefficients"]]
    return [results["rows"]["used"], *estimates, *(np.log(fits) if "response" in results["model"]["logged"] else fits)]


@pytest.mark.parametrize("case", [*CASES.values(), *TYPED_CASES.values()], ids=[*CASES, *TYPED_CASES])
def test_python(case, save):
    analysis, scope = case(save), {}
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        exec(script(analysis, "python"), scope)
    model, alpha = scope["fit"], 1 - analysis.findings.config.confidence
    unit = re.search(r"slope is per (\S+)\.\n", script(analysis, "python"))
    estimates = model.params / [1, float(unit[1])] if unit else model.params
    got = [model.nobs, *estimates, *model.get_prediction(scope["new"]).summary_frame(alpha).obs_ci_upper]
    assert got == pytest.approx(numbers(analysis), rel=1e-8, abs=0)
    assert scope.get("p", analysis.findings.test.p_value) == pytest.approx(analysis.findings.test.p_value)


@pytest.mark.parametrize("case", CASES)
def test_r(case, save, needs):
    rscript, analysis = needs(shutil.which("Rscript"), "R"), CASES[case](save)
    level = analysis.findings.config.confidence
    code = (
        script(analysis, "r")
        + '\ncat("\\n@", sprintf("%.15g", c(nobs(fit), coef(fit), '
        + f'predict(fit, new, interval = "p", level = {level})[, 3])))'
    )
    result = subprocess.run([rscript, save("script.R", code)], capture_output=True, text=True)
    needs("no package called" not in result.stderr, "R's readxl and sandwich packages")
    assert result.returncode == 0, result.stderr + code
    assert list(map(float, result.stdout.rpartition("@")[2].split())) == pytest.approx(
        numbers(analysis), rel=1e-8, abs=0
    )


ANSWERS = {name: frame for name, (frame, _) in REMEDIES.items() if name != "iso weeks"}
ANSWERS |= {"by group": reversed_by_group(), "by measure": reversed_by_measure()}


def with_answer(name, save):
    """The analysis of a shuffled file; what its scripts call their last result; and that result."""
    frame = ANSWERS[name].sample(frac=1, random_state=0).rename(columns={"x": "the x"})
    analysis = fit(save("a.csv", frame.to_csv(index=False)), predictor="the x", confidence=0.9)
    results = analysis.to_dict()
    if name.startswith("by"):
        return analysis, "within", [results["discoveries"][0]["within"]["estimate"]]
    if results["answer"]["estimate"] is None:
        return analysis, "p_answer", [results["answer"]["p_value"]]
    return analysis, "interval", [results["answer"][key] for key in ("estimate", "conf_low", "conf_high")]


@pytest.mark.parametrize("name", ANSWERS)
def test_python_gives_the_answer(name, save):
    (analysis, result, want), scope = with_answer(name, save), {}
    with contextlib.redirect_stdout(io.StringIO()):
        exec(script(analysis, "python"), scope)
    assert np.ravel(scope[result]) == pytest.approx(want, rel=1e-7)


@pytest.mark.parametrize("name", ANSWERS)
def test_r_gives_the_answer(name, save, needs):
    rscript, (analysis, result, want) = needs(shutil.which("Rscript"), "R"), with_answer(name, save)
    code = script(analysis, "r") + f'\ncat("\\n@", sprintf("%.15g", {result}))'
    run = subprocess.run([rscript, save("script.R", code)], capture_output=True, text=True)
    needs("no package called" not in run.stderr, "R's sandwich package")
    assert run.returncode == 0, run.stderr + code
    assert list(map(float, run.stdout.rpartition("@")[2].split())) == pytest.approx(want, rel=1e-7)


FUNNEL = line(n=80).assign(y=lambda rows: 3 * rows.x + rows.x**2 * (line(0, 80, seed=1).y - 5), w=np.arange(80) % 4)
SPECIAL = {
    f"{kind}, {intercept}": {"intercept": intercept} | ({"weights": "w", "weight_type": kind} if kind else {})
    for kind in (None, "precision", "frequency", "sampling")
    for intercept in (True, False)
    if kind or not intercept
}


@pytest.mark.parametrize("name", SPECIAL)
def test_both_give_a_special_fit_and_its_answer(name, save, needs):
    FUNNEL.rename(columns={"x": "my x"}).to_csv("data.csv", index=False)
    analysis, scope = fit("data.csv", predictor="my x", **SPECIAL[name]), {}
    results = analysis.to_dict()
    want = [results["answer"][key] for key in ("estimate", "conf_low", "conf_high")]
    with contextlib.redirect_stdout(io.StringIO()) as printed, warnings.catch_warnings(action="ignore"):
        exec(script(analysis, "python"), scope)
    assert list(scope["interval"]) == pytest.approx(want)
    code = script(analysis, "r") + '\ncat("\\n@", sprintf("%.15g", interval))'
    result = subprocess.run([needs(shutil.which("Rscript"), "R"), save("a.R", code)], capture_output=True, text=True)
    assert list(map(float, result.stdout.rpartition("@")[2].split())) == pytest.approx(want), result.stderr
    limit = f"{results['predictions'][-1]['pred_high']:.5f}"[:-3]
    assert "sampling" in name or (limit in printed.getvalue() and limit in result.stdout)
