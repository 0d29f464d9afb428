"""How much of each thing a page has room for. Templates know these as `most`."""

from dataclasses import dataclass

from slr_report.analysis.curves import QQ_POINTS, SMOOTHER_ROWS
from slr_report.analysis.discoveries.lurking import FEW_GROUPS
from slr_report.analysis.subsample import SHAPE_ROWS


@dataclass(frozen=True)
class Limits:
    rows_named: int = 3  # In a sentence; more are counted.
    values_quoted: int = 4
    concerns_in_summary: int = 2
    concerns_in_caveat: int = 3
    terms_in_equation: int = 6
    groups_in_full: int = 3  # In the assumed model and the hypotheses; more are shortened with dots.
    correlations_across: int = 8
    flagged_rows: int = 8
    influential_among_flagged: int = 5
    predictions_worded: int = 5
    predictions_listed: int = 50
    predictions_in_brief: int = 8
    names_in_index: int = 20
    unbroken_name: int = 20  # In letters.
    unbroken_table: int = 14  # In rows. A longer one may run on to the next page.
    unbroken_scripts: int = 32  # In lines, both together.
    masked_rows_named: int = 6
    means_worded: int = 5
    stretches_worded: int = 5
    groups_in_colour: int = FEW_GROUPS
    rows_in_colour: int = 1500
    units_drawn: int = 60
    dots: int = 2000  # More are counted in a grid.
    rows_in_sums: int = 200
    smoother_rows: int = SMOOTHER_ROWS
    qq_points: int = QQ_POINTS
    shape_rows: int = SHAPE_ROWS


MOST = Limits()
