"""Each remedy and each discovery's figures, pinned to R (nlme, sandwich, MASS) by reference/remedies.R."""

import json

import pytest
import structured
from structured import REMEDIES
from support import ROOT, fit

EXPECTED = json.loads((ROOT / "tests/reference/remedies.json").read_text())
INTERVAL = ("estimate", "conf_low", "conf_high")


def first_discovery(frame):
    return fit(frame).to_dict()["discoveries"][0]


@pytest.mark.parametrize("name", EXPECTED["answers"])
def test_the_answer(name):
    (frame, method), want = REMEDIES[name], EXPECTED["answers"][name]
    answer = fit(frame).to_dict()["answer"]
    assert answer["method"] == method
    # nlme stops its search for the correlation sooner than we do.
    assert {key: answer[key] for key in want} == pytest.approx(want, rel=1e-4 if method == "serial" else 1e-9)


@pytest.mark.parametrize("name", REMEDIES)
def test_file_order_makes_no_difference(name):
    frame = REMEDIES[name][0]
    before, after = (fit(rows).to_dict() for rows in (frame, frame.sample(frac=1, random_state=1)))
    figures = [[results["answer"][key] or 0 for key in (*INTERVAL, "p_value")] for results in (before, after)]
    assert figures[0] == pytest.approx(figures[1], rel=2e-4)
    assert [one["kind"] for one in after["discoveries"]] == [one["kind"] for one in before["discoveries"]]


@pytest.mark.parametrize("name", REMEDIES)
def test_the_textbook_method_mends_nothing_and_does_not_call_its_test_sound(name):
    results = fit(REMEDIES[name][0], method="textbook").to_dict()
    answer = results["answer"]
    assert (answer["method"], answer["allows_for"]) == ("textbook", [])
    assert answer["p_value"] == results["slope_test"]["p_value"]
    assert results["trust"]["test"]["level"] in ("caution", "unreliable")
    assert fit(REMEDIES[name][0]).to_dict()["trust"]["test"]["level"] != "unreliable"


def test_a_seasonal_prediction():
    (case,) = fit(structured.quarterly(), predict=[{"x": 2012.75}]).to_dict()["predictions"]
    expected, low, high = EXPECTED["seasonal_prediction"]
    assert [case["expected"], case["range_low"], case["range_high"]] == pytest.approx([expected, low, high], rel=1e-3)


def test_reversed_slopes():
    for frame, key in ((structured.reversed_by_group(), "by_group"), (structured.reversed_by_measure(), "by_measure")):
        assert [first_discovery(frame)["within"][figure] for figure in INTERVAL] == pytest.approx(EXPECTED[key])


def test_masked_rows():
    found = first_discovery(structured.masked())
    assert found["rows"] == EXPECTED["masked_rows"] == [41, 42, 43, 44, 45]
    assert found["without"]["estimate"] == pytest.approx(EXPECTED["without_masked"])


def test_the_fit_on_logs():
    assert first_discovery(structured.power_law())["test"]["estimate"] == pytest.approx(EXPECTED["on_logs"])


def test_the_curve():
    found = first_discovery(structured.HUMP)
    assert found["r_squared"] == pytest.approx(EXPECTED["spline_r_squared"][found["pieces"] - 2])
    peak = next(stretch for stretch in found["stretches"] if stretch["move"] == "rises")
    assert (peak["x"], peak["y"]) == pytest.approx((4, 4), abs=0.3)
