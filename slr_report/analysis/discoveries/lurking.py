"""Other columns that change the slope: by reversing it, by shrinking it, or by splitting the rows into groups."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np
import pandas as pd
from scipy import special, stats

from slr_report.analysis.allowance import Allowance
from slr_report.analysis.discoveries.discovery import Discovery, Kind
from slr_report.analysis.discoveries.identities import find_identity, unexplained
from slr_report.analysis.discoveries.scene import Scene, are_bands_of
from slr_report.analysis.inference import Test, slope_test, summarise_fit, t_p_value
from slr_report.analysis.model import fit_model
from slr_report.analysis.timeline import Codes
from slr_report.analysis.unequal_groups import less_means
from slr_report.data.sample import label_text
from slr_report.data.variable import Floats

LEVEL = 0.05  # Shared among the columns. Chance seldom turns a clear slope right round.
LEAST_REVERSAL, LEAST_PARTIAL, LEAST_CORRELATION = 0.25, 0.1, 0.1
PLAINLY_HIDDEN, UNMASKED = 0.4, 3  # Where the overall slope is not clear: the correlation and the ratio within groups.
SHRUNK, SPLITS = 0.6, 0.35  # What is left of the slope; the share of the residuals' variance that groups explain.
SAME_THING, NOTHING_LEFT, LEAST_X_LEFT = 0.97, 0.03, 0.005
FEWEST_ROWS, LEAST_PRESENT, FEW_GROUPS, MOST_CHECKED = 12, 0.8, 8, 5


@dataclass(frozen=True, kw_only=True, eq=False)
class Adjusted(Discovery):
    """The slope allowing for another column. It is a discovery only if it is reversed."""

    kind: ClassVar[Kind] = "lurking"
    within: Test
    groups: int | None  # None for a column of measurements.
    levels: tuple[str, ...] = ()  # Only where they are few, and the column's values may be shown.
    codes: Codes = field(repr=False)  # For the figure: each row's group, or its third of the measurement, or −1.


@dataclass(frozen=True)
class Trial:
    name: str
    grouped: bool
    ratio: float  # Of the slope allowing for the column, to the slope without it.
    partial: float
    p_value: float
    explains: float  # Of the line's residual variance.
    explains_p_value: float
    groups: int


@dataclass(frozen=True)
class Adjustments:
    reverses: Adjusted | None = None
    shrinks: Adjusted | None = None
    splits: Adjusted | None = None


def adjust(scene: Scene, allowance: Allowance, is_clear: bool, is_lumpy: bool) -> Adjustments:
    """The best column of each sort. Only a clear slope can be shrunk, and only a lumpy plot split."""
    if len(scene.model.parameters) > 2 or scene.model.n < FEWEST_ROWS:
        return Adjustments()
    trials = sorted(_trials(scene), key=lambda trial: -trial.explains)
    level = LEVEL / max(len(trials), 1)
    trials = [trial for trial in trials if trial.explains_p_value < level]
    # Groups far apart leave the overall correlation faint, however sure its sign.
    is_split = any(trial.explains >= SPLITS and 0 < trial.groups <= FEW_GROUPS for trial in trials)
    is_clear = is_clear and (is_split or summarise_fit(scene.model).r_squared >= LEAST_CORRELATION**2)

    def confirmed(chosen: list[Trial]) -> Iterator[Adjusted]:
        honest = (trial for trial in chosen[:MOST_CHECKED] if trial.grouped or not _is_related(scene, trial.name))
        return filter(None, (_measure(scene, trial, allowance) for trial in honest))

    turned = [t for t in trials if t.ratio <= -LEAST_REVERSAL and abs(t.partial) >= LEAST_PARTIAL and t.p_value < level]
    turned.sort(key=lambda trial: not 0 < trial.groups <= FEW_GROUPS)  # A few groups are the plainest account.
    hidden = [
        t
        for t in trials
        if 0 < t.groups <= FEW_GROUPS and abs(t.partial) >= PLAINLY_HIDDEN and not 0 < t.ratio < UNMASKED
    ]
    for found in confirmed(turned if is_clear else hidden):
        if found.within.p_value < level and (found.within.estimate or 0) * scene.model.coefficients[1] * is_clear <= 0:
            return Adjustments(reverses=found)
    shrinking = [trial for trial in trials if trial.ratio <= SHRUNK and trial.groups <= FEW_GROUPS]
    splitting = [trial for trial in trials if trial.explains >= SPLITS and 0 < trial.groups <= FEW_GROUPS]
    return Adjustments(None, next(confirmed(shrinking * is_clear), None), next(confirmed(splitting * is_lumpy), None))


def _trials(scene: Scene) -> Iterator[Trial]:
    x, y = scene.model.design.at(scene.model.x[scene.rows])[:, 1], scene.model.y[scene.rows]
    recipe, pair = scene.sample.dataset.recipe, (scene.sample.predictor.name, scene.sample.response.name)
    ingredients = {source for name in pair for source in recipe.sources(name)}
    for column in scene.others:
        if recipe.sources(column.name) & ingredients or column.kind == "date":
            continue
        values: np.ndarray | None = scene.measurements.get(column.name)
        if values is None or len(np.unique(values[~np.isnan(values)])) == 2:
            values = pd.factorize(column.values.iloc[scene.rows])[0]
        kept = _present(values)
        if kept.mean() >= LEAST_PRESENT and (trial := _trial(column.name, x[kept], y[kept], values[kept])):
            yield trial


def _present(column: np.ndarray) -> np.ndarray:
    return column >= 0 if column.dtype.kind == "i" else ~np.isnan(column)


def _without(values: Floats, column: np.ndarray) -> Floats:
    """What is left after a regression on groups' codes, or on a measurement."""
    if column.dtype.kind == "i":
        return less_means(values, column)
    centred = column - column.mean()
    return values - values.mean() - centred * (centred @ values) / (centred @ centred)


def _trial(name: str, x: Floats, y: Floats, column: np.ndarray) -> Trial | None:
    groups = int(np.count_nonzero(np.bincount(column))) if column.dtype.kind == "i" else 0
    terms, x, y = max(groups - 1, 1), x - x.mean(), y - y.mean()
    df = len(x) - 2 - terms
    if df < max(FEWEST_ROWS - 3, len(x) / 3) or not (np.ptp(column) and x @ y):
        return None
    if groups and (are_bands_of(column, x) or are_bands_of(column, y)):
        return None
    x_left, y_left = _without(x, column), _without(y, column)
    xx, xy, yy = float(x_left @ x_left), float(x_left @ y_left), float(y_left @ y_left)
    if xx < LEAST_X_LEFT * (x @ x) or (error := yy - xy**2 / xx) <= 1e-12 * (y @ y):
        return None
    before = y @ y - (x @ y) ** 2 / (x @ x)
    return Trial(
        name,
        bool(groups),
        ratio=xy / xx / (x @ y / (x @ x)),
        partial=xy / (xx * yy) ** 0.5,
        p_value=t_p_value(xy / (xx * error / df) ** 0.5, df),
        explains=1 - error / df / (before / (len(x) - 2)),
        explains_p_value=float(special.fdtrc(terms, df, max(before - error, 0) / terms / (error / df))),
        groups=groups,
    )


def _is_related(scene: Scene, name: str) -> bool:
    """Whether a measurement is x or y under another name, or shares a formula with either."""
    values, sample = scene.measurements[name], scene.sample
    kept = ~np.isnan(values)
    z, x, y = values[kept], sample.x[scene.rows][kept], sample.y[scene.rows][kept]
    table = np.array([z, x, y])
    if np.abs([np.corrcoef(form)[0, 1:] for form in (table, stats.rankdata(table, axis=1))]).max() > SAME_THING:
        return True
    for form in (table, *([np.log(table)] if table.min() > 0 else [])):
        if unexplained(form[0], form[1:]) < NOTHING_LEFT:
            return True
    # With y it makes a fixed total, or one of a few, as aid and the price paid make up a fee.
    totals = min(len(np.unique(np.round(total / y.std(), 6))) for total in (y + z, y - z))
    if totals <= min(len(np.unique(y)), len(np.unique(z))) / 4:
        return True
    others = {other: numbers for other, numbers in scene.measurements.items() if other != name}
    pair = {sample.response.name: sample.y[scene.rows], sample.predictor.name: sample.x[scene.rows]}
    return any(find_identity({name: values, own: pair[own]} | pair | others) for own in pair)


def _measure(scene: Scene, trial: Trial, allowance: Allowance) -> Adjusted | None:
    """On every row that has the column, with errors that allow for whatever the answer's do."""
    model, name = scene.model, trial.name
    column = scene.codes(name) if trial.grouped else scene.numbers(name)
    kept = _present(column)
    x, y, column = model.x[kept], model.y[kept], column[kept]
    groups = int(np.count_nonzero(np.bincount(column))) if trial.grouped else None
    within = fit_model(_without(x, column), _without(y, column))
    test = allowance.keeping(kept).test(within, scene.config)
    if test is None or test.estimate is None or test.std_error is None or test.df is None:
        return None
    slope, df = test.estimate, test.df if allowance.clusters else within.df - (groups or 2) + 1
    error = test.std_error * (test.df / df) ** 0.5  # The column's own terms have used some degrees of freedom.
    codes, shown = np.full(model.n, -1), name in scene.sample.dataset.shown and not scene.is_identifier(name)
    codes[kept] = column if trial.grouped else np.searchsorted(np.quantile(column, [1 / 3, 2 / 3]), column)
    named = shown and groups and groups <= FEW_GROUPS
    levels = pd.factorize(scene.sample.column(name).values, sort=True)[1] if named else ()
    return Adjusted(
        column=name,
        rest=fit_model(x, within.residuals + slope * x, model.design.levels) if groups else None,
        within=slope_test(slope, error, df, scene.config.against_zero()),
        groups=groups,
        levels=tuple(str(label_text(level)) for level in levels),
        codes=codes,
    )
