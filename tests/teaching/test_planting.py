"""Each planted fault, judged from the student's file by other tests than the product's own."""

import io
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.diagnostic import het_breuschpagan
from support import example, markup, visible

import slr_report
from slr_report.teaching.roster import numbered_students
from slr_report.teaching.samples import draw_for, make_pool

FAULTS = ["curve", "funnel", "skew", "outlier", "influential", "none"]


def practice(name, plant, count=2):
    found = slr_report.analyze(example(name, "toml"), teaching={"plant": plant}).findings
    pool = make_pool(found.sample, found.config)
    for student in numbered_students(count):
        content, document = draw_for(student, "5", "data.csv", pool)
        yield pd.read_csv(io.BytesIO(content)), document, found


def faults_in(x, y):
    fitted = sm.OLS(y, sm.add_constant(x)).fit()
    influence, centred = fitted.get_influence(), x - x.mean()
    signs = {
        "curve": sm.OLS(y, sm.add_constant(np.c_[centred, centred**2])).fit().pvalues[2] < 0.001,
        "funnel": het_breuschpagan(fitted.resid, fitted.model.exog)[1] < 0.05,
        "skew": stats.skew(fitted.resid) > 0.8 and stats.shapiro(fitted.resid).pvalue < 0.05,
        "outlier": np.abs(influence.resid_studentized_internal).max() > 3.5,
        "influential": influence.cooks_distance[0].max() > 1,
    }
    return {fault for fault, shows in signs.items() if shows}


@pytest.mark.parametrize("name", ["penguins", "trees", "statecrime"])
@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_plain_and_the_data_keep_their_scale(name, fault):
    for rows, _, real in practice(name, fault):
        x, y = rows.to_numpy(float).T
        shown = faults_in(x, y)
        assert not shown if fault == "none" else fault in shown
        assert fault == "influential" or not shown & {"curve", "funnel", "influential"} - {fault}
        assert y.min() > 0
        assert abs(y.mean() - real.y.mean) < real.y.sd
        assert fault == "influential" or set(x) <= set(real.sample.x)


def test_only_the_key_tells_which_fault_a_student_has():
    planted = []
    for _, document, _ in practice("trees", FAULTS, 6):
        analysis = SimpleNamespace(document=document)
        assert "simulated with" not in visible(markup(analysis, "worksheet"))
        assert "simulated with" in visible(markup(analysis, "key"))
        planted.append(document.extras["planted"])
    assert sorted(planted) == sorted(FAULTS)


def test_groups_cannot_curve():
    with pytest.raises(slr_report.ConfigError, match="plain number"):
        list(practice("plants", "curve"))
