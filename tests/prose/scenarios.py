"""Small analyses that, with the examples, reach every sentence. Each names the parts of the page that it is for."""

from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import structured as made
from support import ROOT, exact_slope, fit, line

from slr_report.teaching.questions import QUESTIONS

LOG = {"transform": "log"}
SCENARIOS = {}


def scenario(name, parts, make, edition="report"):
    SCENARIOS[name] = make, edition, parts.split()


def noise(n=60, seed=0):
    return np.random.default_rng(seed + 100).normal(size=n)


def shaped(y, n=60, seed=0):
    """Evenly spaced x, and y from x and standard normal noise."""
    x = np.linspace(1, 11, n)
    return pd.DataFrame({"x": x, "y": y(x, noise(n, seed))}).round(3)


def groups(means, spreads=1, sizes=20, seed=0):
    names = np.repeat(list("abcdefghijklmnop")[: len(means)], sizes)
    spread = np.repeat(np.broadcast_to(spreads, len(means)), sizes)
    return pd.DataFrame({"x": names, "y": np.repeat(means, sizes) + spread * noise(len(names), seed)}).round(3)


def plus(frame, *points):
    return pd.concat([frame, pd.DataFrame(points, columns=["x", "y"])], ignore_index=True)


def wobble(rows):
    """x about its own person's mean."""
    return rows.x - rows.groupby("person").x.transform("mean")


def wandering(memory, n=60, seed=0):
    series = noise(n, seed)
    for row in range(1, n):
        series[row] += memory * series[row - 1]
    return series


def in_order(memory, n=60, seed=0):
    return line(noise=0, n=n).assign(y=lambda rows: rows.y + wandering(memory, n, seed), t=range(n))


def text_file(text, encoding="utf-8", **settings):
    Path("data.csv").write_bytes(text.encode(encoding))
    return fit("data.csv", **settings)


def nights(*frames, accept=False, **settings):
    for frame in frames:
        analysis = fit(frame, compare_to="last.json", accept=accept and frame is frames[-1], **settings)
        analysis.save("last.json")
    return analysis


def survey():
    frame = (
        line(n=20)
        .round()
        .assign(y=lambda rows: rows.y.mask(rows.index < 2, 99), age=lambda rows: rows.x.mask(rows.index == 3, 99))
    )
    pyreadstat.write_sav(
        frame,
        "survey.sav",
        variable_value_labels={name: {99: "Refused"} for name in ("y", "age")} | {"x": {2: "Low", 10: "High"}},
    )
    return fit("survey.sav", filter="age > 0", read={"not_missing": [99]})


def workbook():
    line(n=12).round(1).to_excel("book.xlsx", sheet_name="Sales", index=False)
    return fit("book.xlsx", filter="x > 0", study={"population": "shops", "sampling": "random"})


def hidden_workbook():
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Old")
    sheet.sheet_state = "hidden"
    for row in [("x", "y"), (0.03, 1), ("4%", 3), ("6%", 4), ("7%", 7)]:
        sheet.append(row)
    sheet["A2"].number_format, sheet.row_dimensions[3].hidden = "0%", True
    book.save("book.xlsx")
    return fit("book.xlsx")


FINDING, CHECKS = "summary relationship", "summary assumptions"
UNUSUAL, TESTED = "summary relationship outliers", "summary inference"
DAYS = pd.date_range("2024-01-01", periods=60)
FUNNEL = shaped(lambda x, e: 50 + 2 * x + x * e, 100)
DISPUTED = shaped(lambda x, e: 0.3 * x + x * x * e / 9, 60, 9)
NARROWLY_DISPUTED = shaped(lambda x, e: 0.15 * x + (1 + x / 4) * e, 30, 9)  # Its spread is only in doubt.
GROWTH = shaped(lambda x, e: np.exp(x / 3 + e / 9))
PARABOLA = shaped(lambda x, e: (x - 4) ** 2 + e)

# The finding and its test.
scenario("open", "summary relationship inference interpretation", lambda: fit(exact_slope(0.08)))
scenario("flat", FINDING, lambda: fit({"x": [1, 2, 3, 4] * 4, "y": [1] * 4 + [2] * 4 + [3] * 4 + [5] * 4}))
scenario(
    "flat-key",
    "relationship inference",
    lambda: fit({"x": [1, 2, 3, 4] * 4, "y": [1] * 4 + [2] * 4 + [3] * 4 + [5] * 4}),
    "key",
)
scenario("falling", "summary relationship model inference", lambda: fit(line(-2), study={"sampling": "convenience"}))
scenario("explains-little", "summary", lambda: fit(line(0.05, 3000)))
scenario("opposed", "summary relationship inference", lambda: fit(line(2), alternative="less"))
scenario("one-sided", "inference", lambda: fit(exact_slope(0.09), alternative="greater"), "key")
scenario("null-slope", "summary outliers inference", lambda: fit(line(2), null_slope=1, study={"population": "shops"}))
scenario("null-slope-key", "inference", lambda: fit(line(2), null_slope=2.05, teaching={"skip": ["hypotheses"]}), "key")
scenario("other-level", "inference", lambda: fit(exact_slope(0.1), alpha=0.2))
scenario("experiment", FINDING + " assumptions", lambda: fit(line(-2), study={"design": "experiment"}, step=5))
scenario(
    "two-groups", "summary data relationship model inference interpretation prediction", lambda: fit(groups([5, 8]))
)
scenario(
    "two-groups-key",
    "relationship model inference interpretation",
    lambda: fit(groups([8, 5]), variables={"y": LOG}),
    "key",
)
scenario("two-groups-open", "summary inference", lambda: fit(groups([5, 5.1])))
scenario("two-groups-experiment", "summary", lambda: fit(groups([5, 8]), study={"design": "experiment"}))
scenario("many-groups-open", "summary model inference", lambda: fit(groups([5] * 8, sizes=5), variables={"y": LOG}))
scenario("lone-group", UNUSUAL, lambda: fit(groups([5, 8, 9], sizes=[10, 10, 1])))
scenario("lone-groups", CHECKS, lambda: fit(groups([5, 8, 9], sizes=[10, 1, 1])))
scenario(
    "small-steps",
    "summary interpretation",
    lambda: fit(line().assign(x=lambda rows: rows.x / 100), variables={"x": {"unit": "minutes"}}),
)
scenario(
    "logged-x",
    "summary data model interpretation",
    lambda: fit(
        shaped(lambda x, e: 9 * np.log(x + 3) + e).assign(x=lambda rows: rows.x + 3),
        variables={"x": LOG | {"unit": "kg"}},
    ),
)
scenario(
    "years",
    "summary assumptions interpretation prediction",
    lambda: fit(line().assign(year=range(1960, 2020), y=2 * np.arange(60) + noise()), predictor="year", step=10),
)
scenario(
    "shared-trend",
    FINDING,
    lambda: fit(pd.DataFrame({"day": DAYS, "x": np.arange(60) + 5 * noise(), "y": np.arange(60) + 5 * noise(seed=1)})),
)

scenario("disputed", "summary relationship outliers inference", lambda: fit(DISPUTED, method="textbook"))
scenario("settled-by-robust-errors", TESTED + " outliers", lambda: fit(DISPUTED))
scenario("narrowly-disputed", TESTED, lambda: fit(NARROWLY_DISPUTED, method="textbook"))
scenario(
    "disputed-gate",
    "top summary",
    lambda: fit(DISPUTED, null_slope=0.001, method="textbook", gates={"significant": True}),
)
scenario("disputed-groups", TESTED, lambda: fit(groups([5, 5.5, 7], [1, 1, 5], [30, 30, 8]), method="textbook"))
scenario("logged-y", "summary interpretation prediction", lambda: fit(GROWTH, variables={"y": LOG}))
scenario("logs-key", "interpretation prediction", lambda: fit(GROWTH, variables={"x": LOG, "y": LOG}), "key")
scenario(
    "three-rows", "inference reproduce", lambda: fit({"x": DAYS[:3], "y": [9, 5, 1.1]}, study={"sampling": "census"})
)

# Intercepts and predictions.
scenario("intercept-near", "interpretation", lambda: fit(line().assign(x=lambda rows: rows.x - 0.9)))
scenario("intercept-inside", "interpretation", lambda: fit(PARABOLA, center=5))
scenario("intercept-impossible-x", "interpretation", lambda: fit(line(), variables={"x": {"min": 1}}))
scenario("intercept-impossible-y", "interpretation", lambda: fit(line(), center=2, variables={"y": {"min": 10}}))
scenario(
    "doubtful-predictions",
    "prediction",
    lambda: fit(
        line().assign(who=[f"Shop {n}" for n in range(60)]), row_label="who", filter="who != 'Shop 3'",
        variables={"x": {"min": 0}, "y": {"max": 27}},
        predict=[{"x": -1}, {"x": 12}, {"x": 10.5, "observed": 20}, {"row": "Shop 3"}],
    ),
)  # fmt: skip
scenario("negative-predictions", "prediction", lambda: fit(GROWTH, predict=[{"x": 1}, {"x": 3.5}]))
scenario("many-predictions", "prediction", lambda: fit(line(), predict=[{"x": 5}] * 51))
scenario(
    "exact-prediction",
    "prediction",
    lambda: fit(line(), predict=[{"x": 5, "observed": fit(line(), predict=[{"x": 5}]).findings.predictions[0].fit}]),
)

# Assumptions.
scenario("parabola", FINDING + " assumptions", lambda: fit(PARABOLA))
scenario(
    "exact-parabola",
    "assumptions",
    lambda: fit(shaped(lambda x, e: 30 - (x - 8) ** 2, 21).assign(t=range(21)), order="t"),
)
scenario("slight-curve", CHECKS, lambda: fit(shaped(lambda x, e: 2 * x + 0.04 * (x - 6) ** 2 + e, 300)))
scenario("wave", FINDING + " assumptions", lambda: fit(shaped(lambda x, e: 2 * x + 2 * np.sin(2 * x) + e, 100)))
scenario("funnel", "summary assumptions outliers inference interpretation", lambda: fit(FUNNEL))
scenario("funnel-alone", "inference", lambda: fit(FUNNEL, style={"sections": ["inference"]}))
scenario("bow-tie", "assumptions", lambda: fit(shaped(lambda x, e: -2 * x + (0.3 + abs(x - 6)) * e, 100)))
scenario("skewed", CHECKS, lambda: fit(shaped(lambda x, e: 2 * x - np.exp(e), 25, 3)))
scenario("heavy-tails", CHECKS, lambda: fit(shaped(lambda x, e: 2 * x + e * abs(e), 300)))
scenario("bands", FINDING + " assumptions", lambda: fit(shaped(lambda x, e: x + 4 * np.sign(e) + e / 2, 100)))
scenario("binary", CHECKS, lambda: fit(shaped(lambda x, e: (x + 3 * e > 6) * 1)))
scenario("two-values", FINDING + " assumptions", lambda: fit({"x": [0, 1] * 15, "y": [0, 2] * 15 + noise(30)}))
scenario("too-few-rows", FINDING + " assumptions", lambda: fit(line(n=5).assign(t=range(5)), order="t"))
scenario("unequal-groups", FINDING + " assumptions", lambda: fit(groups([5, 9, 20], [1, 1, 4])))
scenario("runs", CHECKS, lambda: fit(in_order(0.7), order="t"))
scenario("alternates", CHECKS, lambda: fit(in_order(-0.7), order="t"))
scenario("tied-order", "assumptions", lambda: fit(in_order(0).assign(t=lambda rows: rows.t // 2), order="t"))
scenario(
    "repeated-labels",
    CHECKS,
    lambda: fit(line().assign(who=list("abcdef") * 10), row_label="who", study={"sampling": "random"}),
)
scenario(
    "harmless-at-size",
    "relationship model assumptions outliers",
    lambda: fit(
        shaped(
            lambda x, e: 2 * x + 0.008 * (x - 6) ** 2 + (1 + x / 80) * (e + 0.02 * e**2 + 0.05 * np.roll(e, 1)), 30_000
        ),
        order="x",
    ),
)
scenario("mild-curve", FINDING, lambda: fit(shaped(lambda x, e: 2 * x + 0.06 * (x - 6) ** 2 + e, 100, 1)))
scenario(
    "curve-first",
    "assumptions",
    lambda: fit(shaped(lambda x, e: 0.3 * x + x * x * e / 9, 60, 24), study={"sampling": "convenience"}),
)
scenario(
    "wandering", FINDING + " assumptions", lambda: fit(shaped(lambda x, e: x + wandering(0.85, 100), 100), order="x")
)
scenario(
    "wandering-curve", "assumptions", lambda: fit(shaped(lambda x, e: (x - 4) ** 2 + wandering(0.7, 60, 5)), order="x")
)
scenario("still-stretch", "assumptions", lambda: fit(shaped(lambda x, e: 2 * x + e * (abs(x - 4.5) > 0.8), 100, 18)))
scenario("lumpy", "assumptions", lambda: fit(shaped(lambda x, e: 2 * x + e * (abs(x - 4.5) > 0.8), 100, 8)))
scenario(
    "wide-stretch",
    "relationship assumptions outliers",
    lambda: fit(shaped(lambda x, e: 2 * x + e * np.where(abs(x - 4.5) < 0.8, 4, 1), 100, 1)),
)
scenario("maybe-unequal-groups", FINDING, lambda: fit(groups([5, 5.5, 7], [1, 1, 5], [30, 30, 8], 1)))
scenario("no-robust-errors", "summary outliers", lambda: fit(plus(groups([5, 8], [1, 5], seed=2), ("c", 9))))

# Unusual rows.
scenario("found-by-another-method", "summary outliers", lambda: fit(plus(exact_slope(0.1), (9, 10))))
scenario("slightly-wild", "assumptions", lambda: fit(plus(exact_slope(0.1), (9, 11))))
scenario("pulled", "summary", lambda: fit(plus(exact_slope(0.1), (9, 12))))
scenario("harmless-influence", FINDING, lambda: fit(plus(exact_slope(0.1), (9, 15))))
scenario("no-outlier", "outliers", lambda: fit(plus(line(n=12, seed=5), (16, 40))))
scenario("less-precise", "outliers", lambda: fit(shaped(lambda x, e: 0.15 * x + e, 40, 6)))
scenario("one-row", UNUSUAL + " assumptions", lambda: fit(plus(pd.DataFrame({"x": 8, "y": 7 + noise(10)}), (19, 12.5))))
scenario("fragile", UNUSUAL, lambda: fit(plus(exact_slope(0, n=20), (25, 12))))
scenario("reversed", UNUSUAL, lambda: fit(plus(exact_slope(-0.5, n=20), (40, 40))))
scenario("hidden", UNUSUAL, lambda: fit(plus(exact_slope(0.4, n=20), (25, 2))))
scenario("wild-row", UNUSUAL + " assumptions", lambda: fit(plus(line(n=25), (6, 30))))
scenario("wild-rows", UNUSUAL + " assumptions", lambda: fit(plus(line(n=100), (6, 40), (5, 38))))
scenario("wild-beside-exact", "assumptions", lambda: fit(plus(shaped(lambda x, e: 2 * x, 11), (6.5, 30))))
scenario("wilds-beside-exact", "assumptions", lambda: fit(plus(shaped(lambda x, e: 2 * x, 30), (6.5, 30), (5.5, 31))))
scenario("influential-group-row", "summary outliers", lambda: fit(plus(groups([5, 8, 11], sizes=4), ("a", 12))))


# Discoveries, and answers that allow for them.
def found(name, parts, frame, **settings):
    scenario(name, parts, lambda: fit(frame, **settings))


def bent(frame):
    return frame.assign(y=frame.y + 4 * (frame.x - 2006) ** 2)


WHOLE = "summary relationship model assumptions outliers inference interpretation prediction"
WALKS, DRIFTING_WALKS, POWERS = made.two_series(1), made.two_series(1, drift=0.3), made.power_law()
SEVEN = pd.DataFrame(noise(560).reshape(80, 7), columns=list("xabcdef"))
found("paired", WHOLE, made.treated())
found("subjects", CHECKS + " outliers", made.subjects())
found("influential-subject-row", "outliers", plus(made.subjects(), (6, 1)))
found("many-subjects", "summary", made.subjects(80, 3))
found("broken-pairs", "summary", made.REMEDIES["broken pairs"][0])
found("chain", CHECKS, made.chain())
found("side-by-side", CHECKS, made.side_by_side())
found("own-levels", "summary", made.own_levels())
found("blank-units", "summary", made.REMEDIES["uneven subjects"][0])
found("weekly", "summary", made.hourly(280)[::24].assign(y=lambda rows: rows.y + 3 * (rows.when.dt.day_of_week == 4)))
found("daily", "summary", made.hourly(5))
found("perhaps-a-sum", "summary", made.parts()[["y", "x", "other"]])
found("blocks", TESTED, made.treated(8, "abc"))
found("seasons", WHOLE, made.quarterly())
found("two-cycles", CHECKS + " prediction", made.hourly())
found("curve-in-a-season", FINDING, bent(made.quarterly()))
found("short-series", "summary", made.yearly())
found("two-series", "summary outliers", made.two_series())
found("common-drift", FINDING, DRIFTING_WALKS)
found("unrelated-walks", FINDING, WALKS.assign(y=made.series(80, 1, 9)))
found("opposed-walks", FINDING, WALKS.assign(y=-WALKS.y))
found("turned-by-time", FINDING, DRIFTING_WALKS.assign(y=np.arange(80) - DRIFTING_WALKS.y))
found("busy-days", CHECKS, made.busy_days())
found("idle-columns", CHECKS, made.idle())
found("reversed-by-group", WHOLE, made.reversed_by_group())
found("reversed-by-measure", FINDING, made.reversed_by_measure())
found("hidden-by-groups", "summary", made.reversed_by_group(fall=4.3))
found(
    "reversed-within-units",
    "summary",
    made.reversed_by_group(700, groups=70).assign(
        x=lambda rows: rows.x / 20 + noise(700), y=lambda rows: rows.y / 50 + noise(700)
    ),
)
found("reversed-in-a-crowd", "summary", made.reversed_by_group(2100))
found("shrunk", "relationship", made.reversed_by_measure(fall=-2.5))
found("mixture", FINDING + " assumptions", made.clouds().assign(site=["upper", "lower"] * 60))
found("masked", UNUSUAL + " assumptions", made.masked())
found("spell", "assumptions", made.yearly(0, 30).assign(y=lambda rows: rows.y / 8 + 90 * rows.x.between(1972, 1977)))
found("clouds", FINDING + " assumptions", made.clouds())
found("clouds-of-many-values", "summary", made.clouds().assign(size=np.arange(120) % 20 + 0.5))
found("power-law", FINDING + " assumptions", POWERS.assign(y=POWERS.y.mask(POWERS.x == POWERS.x.max(), 2)))
found("groups-on-logs", "summary", groups([1, 2, 4]).assign(y=lambda rows: np.exp(rows.y)))
found("two-groups-on-logs", "summary", groups([1, 3]).assign(y=lambda rows: np.exp(rows.y)))
found(
    "unclear-on-logs",
    "summary",
    made.yearly(0.95, 40, 8).pipe(lambda rows: rows.assign(y=np.exp((rows.y - rows.index) / 20))),
)
found("hump", "summary", made.curved(lambda x: 4 * np.exp(-((x - 5) ** 2)), 200))
found("steepening", "summary", made.curved(lambda x: (x + 2) ** 2 / 9 - 5))
found("slowing", "summary", made.curved(lambda x: -((x - 12) ** 2) / 9))
found("uneven", "summary", made.curved(lambda x: (x - 5) ** 3 / 30 + x / 2))
found("swinging", "summary", made.curved(lambda x: np.sin(2.2 * x), 400))
found("capped", FINDING + " assumptions", made.capped())
found("zero-counts", "summary", shaped(lambda x, e: np.maximum(x / 2 + 3 * e - 4, 0).round(), 100))
found("many-missing", "summary", line(n=100).assign(y=lambda rows: rows.y.mask(rows.x > 7)))
found("missing-at-random", "summary", line().mask(noise(120).reshape(60, 2) > 1))
found("missing-whole", "summary", plus(line(), *[(None, None)] * 20))
found("sum", "summary", made.parts())
found("long-sum", "summary", SEVEN.assign(y=SEVEN.sum(axis=1)))
found("codes", CHECKS, made.coded())
found("many-codes", "summary", made.coded((5, 9, 4, 8, 3, 7)))
found("four-at-once", FINDING, plus(bent(made.quarterly(80, memory=0.7)), *[(2001, None)] * 30))
found("flat-errors", FINDING + " assumptions", shaped(lambda x, e: x + 4 * np.sin(3 * e), 200))
found("harmless-wild-rows", CHECKS, HARMLESS := plus(line(n=685), (6, 25), (5, 7.5)))
scenario("harmless-to-the-textbook", "summary", lambda: fit(HARMLESS, method="textbook"))
found("unsettled-spread", CHECKS, shaped(lambda x, e: 2 * x + e * (1 + x / 3), 18, 1))
found("false-alarm", "outliers", shaped(lambda x, e: x * x * e / 9, 60, 87))
found("spike", "outliers", made.two_series(0.8).assign(x=lambda rows: rows.x.mask(rows.index == 40, 9)))
found("mild-runs", "assumptions", in_order(0.22, 100), order="t")
found("settled-groups", TESTED, groups([5, 5.5, 7], [1, 1, 5], [30, 30, 8]))
found("somewhat-unequal-groups", "relationship", groups([5, 9], [1, 1.7], 100))
found("perhaps-unequal-groups", "relationship", groups([5, 9], [1, 1.35], 150))
found("much-the-same", "summary", shaped(lambda x, e: 9 * x + e * (0.5 + x / 4), 3000), teaching={"decimals": 1})
found(
    "many-outliers", "relationship", shaped(lambda x, e: 2 * x + np.where(abs(e) > 1.6, 2.5 * np.sign(e), e / 2), 200)
)
MANY_KINDS = {
    "sum": made.parts(), "codes": made.coded(), "reversed": made.reversed_by_group(), "masked": made.masked(),
    "clouds": made.clouds(), "capped": made.capped(), "seasons": made.quarterly(80, memory=0.7),
    "pairs": made.treated(), "gaps": plus(made.power_law(), *[(1, None)] * 30), "spread": groups([5, 9, 20], [1, 1, 4]),
}  # fmt: skip
scenario("identifier", "summary", lambda: fit(line().assign(id=range(100, 220, 2)), predictor="id"))
scenario("declared-subject", CHECKS, lambda: fit(line().assign(id=np.arange(60) // 3), subject="id"))
scenario("unmended-repeats", CHECKS, lambda: fit(made.subjects(), method="textbook"))
scenario("unmended-season", "summary", lambda: fit(made.quarterly(), method="textbook"))
scenario("unmended-runs", CHECKS, lambda: fit(in_order(0.7), order="t", method="textbook"))
scenario("unmended-alternation", CHECKS, lambda: fit(in_order(-0.7), order="t", method="textbook"))
scenario("unmended-funnel", CHECKS, lambda: fit(FUNNEL, method="textbook"))
scenario("paired-key", "top", lambda: fit(made.treated()), "key")
scenario(
    "too-wide",
    "relationship",
    lambda: fit(pd.DataFrame(noise(20 * 503).reshape(20, 503)).rename(columns={0: "x", 1: "y"})),
)
scenario("new-method", "changes", lambda: nights(made.two_series()[["x", "y"]], made.two_series()))
scenario("plain-again", "changes", lambda: nights(FUNNEL, line()))

# The analyst's further jobs.
WEIGHED = line().assign(w=1 + np.arange(60) % 4, spare=noise(60))
WHOLE = "summary data relationship model assumptions outliers inference interpretation prediction reproduce"
for kind in ("precision", "frequency", "sampling"):
    scenario(f"{kind}-weights", WHOLE, partial(fit, WEIGHED, weights="w", weight_type=kind))
scenario(
    "unweighed-rows",
    "summary data outliers",
    lambda: fit(plus(line(n=12), (5, 22)).assign(w=[0] + [3] * 11 + [1]), weights="w", weight_type="frequency"),
)
scenario("through-zero", WHOLE, lambda: fit(line(intercept=0), intercept=False))
scenario("misses-zero", CHECKS, lambda: fit(line(intercept=9), intercept=False))
scenario("own-slopes", FINDING, lambda: fit(line(n=1600).assign(g=["a", "b"] * 799 + ["c", None]), group="g"))
scenario(
    "unlike-slopes",
    FINDING,
    lambda: fit(pd.concat([line(1, noise=0.3).assign(g="a"), line(3, noise=4, seed=1).assign(g="b")]), group="g"),
)
STANDARDS = line(n=18, noise=0.1).assign(x=[0, 1, 2, 5, 10, 20] * 3, y=lambda rows: 3 * rows.x + 0.2 * noise(18))
CURVE = "summary calibration"
scenario(
    "unknowns", CURVE, lambda: fit(plus(STANDARDS, *[(None, 0.5 + n * n / 30) for n in range(52)]), calibration=True)
)
scenario("unknowns-unasked", "summary", lambda: fit(plus(STANDARDS, (None, 9))))
scenario("bent-standards", CURVE, lambda: fit(STANDARDS.assign(y=STANDARDS.y + STANDARDS.x**2 / 20), inverse=[99]))
scenario("uneven-standards", CURVE, lambda: fit(FUNNEL.assign(x=FUNNEL.x.round(-1) / 2 + FUNNEL.x // 2), inverse=[70]))
scenario("weak-standards", CURVE, lambda: fit(line(slope=0.01), inverse=[5]))
OPPOSED = pd.concat(line(-1, seed=n).add([20 * n, 30 * n]).assign(g=n) for n in range(2))
AHEAD = "summary prediction"
scenario("forecast", AHEAD, lambda: fit(made.quarterly(80, memory=0.7), forecast=4))
scenario(
    "forecast-counted",
    AHEAD,
    lambda: fit(line(n=20).assign(x=range(20), y=lambda rows: rows.x + noise(20)), forecast=9),
)
YEARS = np.arange(1950, 2020)
scenario("forecast-on-logs", AHEAD, lambda: fit({"x": YEARS, "y": np.exp((YEARS - 1950) / 20 + noise(70) / 50)}))
scenario("forecast-after-a-turn", AHEAD, lambda: fit({"x": YEARS, "y": 3 * abs(YEARS - 1975) + noise(70) - 50}))
scenario("forecast-after-a-break", AHEAD, lambda: fit({"x": YEARS, "y": 50 * (YEARS > 2010) + noise(70) / 9}))
scenario("forecast-untried", AHEAD, lambda: fit(made.quarterly(12), forecast=1))
scenario("forecast-by-the-textbook", "summary", lambda: fit(made.quarterly(), forecast=1, method="textbook"))
scenario("opposed-slopes", "summary", lambda: fit(OPPOSED, group="g"))
scenario("in-season", AHEAD, lambda: fit(made.quarterly(), predict=[2008.75]))
scenario("range-observed", AHEAD, lambda: fit(FUNNEL, predict=[{"x": 5, "observed": 61}, {"x": 2, "observed": 90}]))
scenario("scored", "summary data", lambda: fit(line(), predict_file={"x": [2, None, 50]}))

# Reading.
scenario("hidden-workbook", "summary data", hidden_workbook)
scenario(
    "laps", "data", lambda: text_file("x,y\n1:30,$700K\n2:15,$1.2M\n3:05,$1.9M\n4:40,$3M\n\nkind,cost\n1,2\n3,4\n")
)
scenario("flags", "summary data", lambda: text_file("x,y\n1:02:10,5 p\n0:59:00,3\n1:20:30,9 e\n1:31:00,11\n"))
scenario(
    "untidy-file",
    "summary data reproduce",
    lambda: text_file(
        "Bericht\n\nsite;x;y\n;kg;€\nNord;1,5;2\nnord;2,5;5\nsite;x;y\nSüd;4;n/a\nNA;5;9\nSüd;7;10\nNord;8;12\nSüd;9;13\n"
        "Total;37;51\nQuelle: Amt\n",
        "cp1252", row_label="site", derive={"z": "log(y)"}, filter="site != 'West' and (missing(z) or z > 0)",
    ),
)  # fmt: skip
scenario(
    "unnamed-columns",
    "data",
    lambda: text_file(
        "born\tkind\tpay\tx\ty\n"
        + "".join(
            f"{13 + n}/01/{90 + n}\t{['Ab', 'ab', 'cd'][n % 3]}\t{'?' if n == 2 else f'1,{n}00.5'}\t{n}\t{n * n}\n"
            for n in range(9)
        ),
        filter="year(born) > 0 and kind != 'ef' and pay > 0",
    ),
)
scenario(
    "short-years",
    "data",
    lambda: text_file('"x" "y"\n' + "".join(f'"r{n}" {13 + n}/01/{90 + n} {n * n}\n' for n in range(9))),
)
scenario(
    "merged-levels",
    "data",
    lambda: text_file("x,y\n" + "".join(f"{['Ab', 'ab', 'cd'][n % 3]},{n * n}\n" for n in range(9))),
)
scenario("undefined-formula", "data", lambda: fit(line(-2, 9, intercept=15), derive={"y": "sqrt(y)"}))
scenario(
    "lined-up",
    "data",
    lambda: text_file(
        "x pos  y pos\n" + "".join(f"{n:5}  {n * n:5}\n" for n in range(9)), predictor="x pos", response="y pos"
    ),
)
scenario("survey", "data reproduce", survey)
scenario("workbook", "data assumptions inference", workbook)
scenario(
    "wide",
    "data relationship",
    lambda: fit(
        line(n=8).assign(**{f"measurement_number_{n:02}": noise(8, n) for n in range(9)}),
        columns=[f"measurement_number_{n:02}" for n in range(9)],
    ),
)

# The worksheet's settings, and the house style.
TEACHING = {
    "decimals": 2, "notation": "b", "questions": ["slope_from_r", "r_squared", "conclusion", "intercept"],
    "extra": [{"ask": "Why might that be?", "answer": "Any sensible reason.", "points": 1}],
}  # fmt: skip
scenario("short-worksheet", "", lambda: fit(line(), center=5, teaching=TEACHING), "worksheet")
scenario("short-key", "", lambda: fit(line(), center=5, teaching=TEACHING), "key")
EVERY_QUESTION = {"questions": list(QUESTIONS)}
JUDGED = {"questions": ["loess", "independence", "linearity", "normality", "equal_variance", "outliers", "influential"]}
QUIZZES = {
    "every-question": lambda: fit(
        line(), teaching=EVERY_QUESTION, predict=[{"x": 3, "out_of_scope": "it is from another era"}]
    ),
    "groups": lambda: fit(groups([5, 8, 9], spreads=[1, 1, 3]), teaching=EVERY_QUESTION),
    "two-groups": lambda: fit(groups([5, 5.2]), teaching=EVERY_QUESTION | {"preset": "run_it_yourself"}),
    "drifting": lambda: fit(in_order(0.8), file_order=True, teaching=JUDGED),
    "few": lambda: fit(line(n=5), teaching=JUDGED),
    "one-point": lambda: fit(plus(line(n=40), (20, 30)), teaching=JUDGED),
    "weak": lambda: fit(line(0.1), teaching={"questions": ["scatter"]}),
    "near-zero": lambda: fit(line().assign(x=lambda rows: rows.x - 0.9), teaching={"questions": ["intercept"]}),
}
OWN = [{"ask": "Predict y at {{ round(x_mean) }}.", "number": "intercept + slope * round(x_mean)"}]
scenario("own-number", "extra", lambda: fit(line(), teaching={"extra": OWN}), "key")
scenario("declared-subjects", "data", lambda: fit(made.subjects(), subject="person"), "worksheet")
scenario("pooled-sets", "summary", lambda: fit(made.subjects().assign(y=lambda rows: rows.y + 2 * wobble(rows))))
scenario(
    "two-piles", "summary", lambda: fit(groups([15, 5], 40, 100).assign(y=lambda rows: rows.y.round().clip(0, 52)))
)
scenario("ranks-agree", "summary relationship", lambda: fit(plus(line(1, 30), (60, 90), (70, 15))))
scenario("far-row-key", "relationship", lambda: fit(plus(line(n=400), (6, 21.8))), "key")
scenario("own-marks", "", lambda: fit(line(), teaching=TEACHING), "marking")
scenario("by-yourself", "top", lambda: fit(groups([5, 8]), teaching={"preset": "run_it_yourself"}), "worksheet")
scenario("file-order", "data assumptions", lambda: fit(in_order(0.8), file_order=True), "worksheet")
scenario("fitted-values", "model", lambda: fit(line(n=8), teaching={"show": "fitted_values"}))
scenario("runs-through-zero", "assumptions", lambda: fit(in_order(0.8), order="t", intercept=False))
scenario("logged-season", "summary", lambda: fit(made.quarterly(), variables={"y": LOG}))
scenario(
    "further-output",
    "",
    lambda: fit(
        line(n=12),
        teaching={"questions": ["slope"], "show": ["fitted_values", "residuals_by_x", "least_absolute", "r_summary"]},
    ),
    "worksheet",
)
scenario(
    "byline",
    "top data",
    lambda: fit(
        line(n=9),
        author="The lab",
        date="May 2027",
        style={"sections": ["data"], "notes": {"data": "Checked.\n\nTwice."}},
    ),
)

# Gates, and what changed.
EVERY_GATE = {
    "min_rows": 99, "max_missing": 0.01, "min_r_squared": 0.9, "slope_sign": "negative", "min_slope": 1, "max_slope": 0,
    "significant": True, "assumptions": ["random_sample", "independence"], "max_age_days": 3, "date_column": "day",
}  # fmt: skip
ON_CHANGE = {"no_sign_flip": True, "no_slope_change": True, "max_row_drop": 0.2, "max_level_shift": 1, "new_data": True}
WATCHED = "top changes"
scenario(
    "failed-gates",
    "top",
    lambda: fit(
        plus(exact_slope(0.03), (None, 1)).assign(day=DAYS[:41]), gates=EVERY_GATE, study={"sampling": "convenience"}
    ),
)
scenario(
    "future-dates",
    "top",
    lambda: fit(line().assign(day=DAYS + pd.DateOffset(years=100)), order="day", gates={"max_age_days": 1}),
)
scenario("first-night", WATCHED, lambda: nights(line(), gates=ON_CHANGE))
scenario("never-passed", WATCHED, lambda: nights(line(), line(seed=1), gates={"min_rows": 99, "new_data": True}))
scenario("broken-night", WATCHED, lambda: nights(line(), line(-2, 30, seed=1), gates=ON_CHANGE))
scenario(
    "repaired-night",
    WATCHED,
    lambda: nights(line(), line(-2, seed=1), pd.concat([line(), line(n=6, seed=2)]), gates=ON_CHANGE),
)
scenario("stale-night", WATCHED, lambda: nights(line(), line(), gates=ON_CHANGE))
scenario("accepted-night", WATCHED, lambda: nights(line(), PARABOLA, accept=True, gates=ON_CHANGE))
scenario(
    "drift",
    WATCHED,
    lambda: nights(
        *(exact_slope(slope).assign(x=line(n=40).x + slope) for slope in (0.3, 0.17, 0.04, -0.09)),
        gates={"no_sign_flip": True, "no_slope_change": True},
    ),
)
scenario(
    "flip-within-noise",
    "changes",
    lambda: nights(exact_slope(0.115, n=41)[:-1], exact_slope(-0.12).assign(x=lambda rows: rows.x + 1)),
)
scenario(
    "groups-drift",
    WATCHED,
    lambda: nights(
        *(groups([5, 8, 9 + step]) + pd.Series({"x": "", "y": step / 99}) for step in (0, 0.6, 1.2, 1.8)),
        gates={"no_slope_change": True},
    ),
)
scenario("large-nights", "changes", lambda: nights(line(n=600)[:500], line(n=600)))
scenario("large-fresh-nights", "changes", lambda: nights(line(n=600), line(n=600, seed=1)))
scenario("repeated-values", "changes", lambda: nights(line().round(), line(seed=1).round()))
scenario("robust-nights", "changes", lambda: nights(FUNNEL[::2], FUNNEL))
scenario(
    "after-release-0-1",
    WATCHED,
    lambda: fit(line(seed=2), compare_to=ROOT / "tests/reference/results-1-failed.json", gates=ON_CHANGE),
)
