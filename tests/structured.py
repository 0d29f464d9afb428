"""Simulated files, each with one thing that a look at two columns would miss. The true slope is 1 unless said."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.signal import lfilter


def draws(seed):
    return np.random.default_rng(seed + 500)


def series(n, memory, seed=0):
    return lfilter([1], [1, -memory], draws(seed).normal(size=n))


def idle(n=100, seed=0):
    """Columns that invite a discovery, and bear on nothing."""
    rng = draws(seed)
    x = rng.uniform(0, 10, n)
    others = {
        "day": pd.date_range("2020-01-01", periods=n),
        "customer_id": rng.integers(100, 100 + n // 4, n),
        "region": rng.choice(["north", "south", "east", "west"], n),
        **{f"measure_{letter}": rng.normal(size=n) for letter in "abcdefghi"},
    }
    return pd.DataFrame({"x": x, "y": 20 + x + rng.normal(0, 2, n), **others})


def subjects(count=20, rows=8, seed=0):
    rng, who = draws(seed), np.repeat(np.arange(count), rows)
    x = rng.normal(size=count)[who] + 0.4 * rng.normal(size=len(who))
    y = x + rng.normal(size=count)[who] + rng.normal(size=len(who))
    return pd.DataFrame({"x": x, "y": y, "person": [f"P{number}" for number in who]}).round(3)


def treated(count=12, levels="ab", within=True, seed=0):
    """Each unit gets every level, or else one level three times."""
    rng, who = draws(seed), np.repeat(np.arange(count), len(levels) if within else 3)
    level = np.tile(np.arange(len(levels)), count) if within else who % len(levels)
    y = level + 3 * rng.normal(size=count)[who] + rng.normal(size=len(who))
    return pd.DataFrame({"x": np.array(list(levels))[level], "y": y.round(2), "id": who + 1})


def two_series(memory=0.6, n=80, seed=0, drift=0):
    time = np.arange(n)
    x = series(n, memory, seed) + drift * time
    months = pd.date_range("2010-01-01", periods=n, freq="MS")
    return pd.DataFrame({"x": x, "y": x + series(n, memory, seed + 1) + drift * time, "month": months}).round(
        {"x": 3, "y": 3}
    )


def yearly(memory=0.7, n=60, seed=0):
    return pd.DataFrame({"x": 1950 + np.arange(n), "y": (np.arange(n) + 8 * series(n, memory, seed)).round(2)})


def quarterly(n=48, seed=0, memory=0):
    """Time as decimal years."""
    y = 400 + np.arange(n) / 4 + np.tile([10, -30, -20, 40], n // 4) + 4 * series(n, memory, seed)
    return pd.DataFrame({"x": 2000 + np.arange(n) / 4, "y": y.round(1)})


def hourly(days=28, seed=0):
    when = pd.date_range("2024-01-01", periods=24 * days, freq="h")
    x = draws(seed + 1).normal(size=len(when))
    y = x + 3 * np.sin((when.hour - 8) / 24 * 2 * np.pi) - 2 * (when.day_of_week == 6) + series(len(when), 0, seed)
    return pd.DataFrame({"x": x, "y": y, "when": when}).round({"x": 3, "y": 3})


def ledger(years=5, seed=0):
    """The date is in two columns."""
    month = np.tile(np.arange(12), years)
    x = draws(seed + 1).normal(size=len(month))
    y = x + 4 * np.cos((month - 6) / 6 * np.pi) + series(len(month), 0, seed)
    names = pd.date_range("2000", periods=12, freq="MS").month_name()
    return pd.DataFrame({"x": x, "y": y, "Year": np.repeat(2015 + np.arange(years), 12), "Month": names[month]}).round(
        3
    )


def busy_days(days=120, rows=4, seed=0):
    """Several rows a day, which share the day's drift."""
    day = np.repeat(np.arange(days), rows)
    x = series(days, 0.9, seed)[day] + draws(seed + 1).normal(size=len(day))
    y = x + series(days, 0.9, seed + 2)[day] + 4 * draws(seed + 3).normal(size=len(day))
    dates = pd.Timestamp("2024-01-01") + pd.to_timedelta(day, "D")
    return pd.DataFrame({"x": x, "y": y, "date": dates}).round({"x": 3, "y": 3})


def chain(stores=10, weeks=40, seed=0):
    """Every store has the same x in a week, and the same luck."""
    rng, (store, week) = draws(seed), np.divmod(np.arange(stores * weeks), weeks)
    x = rng.normal(size=weeks)[week]
    y = x + 3 * rng.normal(size=stores)[store] + 2 * rng.normal(size=weeks)[week] + rng.normal(size=len(x))
    dates = pd.Timestamp("2024-01-01") + pd.to_timedelta(7 * week, "D")
    return pd.DataFrame({"x": x.round(3), "y": y.round(3), "store": store + 1, "week": dates})


def side_by_side(memory=0.7, years=40, seed=0):
    """Three countries, each with a series of its own."""
    frames = (two_series(memory, years, seed + 2 * place).drop(columns="month") for place in range(3))
    return pd.concat(frames, ignore_index=True).assign(
        year=np.tile(1980 + np.arange(years), 3), land=np.repeat(list("CAB"), years)
    )


def own_levels(stores=10, rows=20, seed=0):
    """Stores differ hugely, and x varies within each."""
    rng, store = draws(seed), np.repeat(np.arange(stores), rows)
    x = rng.normal(size=len(store))
    return pd.DataFrame(
        {"x": x, "y": x + 20 * rng.normal(size=stores)[store] + rng.normal(size=len(x)), "store": store}
    ).round(3)


def shared_season(times, seed=0):
    """One smooth yearly cycle drives both."""
    rng, wave = draws(seed), np.sin(2 * np.pi * times.day_of_year.to_numpy() / 365)
    x = 10 * wave + rng.normal(0, 4, len(times))
    return pd.DataFrame({"x": x.round(2), "y": (x + 80 * wave + rng.normal(0, 15, len(times))).round(2), "date": times})


def in_parts(frame, times, layout):
    """A series whose time is written over two columns, or as ISO weeks."""
    iso = times.isocalendar().reset_index()
    columns = {
        "year and week": {"year": iso.year.astype(int), "week": iso.week.astype(int)},
        "iso weeks": {"period": times.strftime("%G-W%V")},
        "date and hour": {"date": times.normalize(), "hour": times.hour},
        "date and clock": {"date": times.normalize(), "at": times.strftime("%H:%M")},
    }
    return frame[["x", "y"]].assign(**columns[layout])


def reversed_by_group(n=90, seed=0, fall=8, groups=3):
    rng, group = draws(seed), np.arange(n) % groups
    x = 3 * group + rng.normal(0, 1.5, n)
    return pd.DataFrame(
        {"x": x, "y": 50 + x - fall * group + rng.normal(size=n), "breed": [f"kind {chr(97 + g)}" for g in group]}
    ).round(3)


def reversed_by_measure(n=80, seed=0, fall=2.5):
    rng = draws(seed)
    age = rng.normal(size=n)
    x = age + 0.7 * rng.normal(size=n)
    return pd.DataFrame({"x": x, "y": x - fall * age + 0.8 * rng.normal(size=n), "age": age}).round(3)


def masked(seed=0):
    rng = draws(seed)
    x = np.r_[rng.uniform(8, 12, 40), rng.uniform(0, 0.3, 5)]
    return pd.DataFrame({"x": x, "y": np.where(x > 5, x, 14) + 0.6 * rng.normal(size=45)}).round(3)


def clouds(n=120, seed=0):
    """Level within each."""
    rng, side = draws(seed), np.arange(n) % 2
    return pd.DataFrame({"x": 7 * side + rng.normal(0, 1.3, n), "y": 8 * side + rng.normal(size=n)}).round(3)


def power_law(n=60, seed=0):
    x = np.exp(draws(seed).normal(0, 2, n))
    return pd.DataFrame({"x": x, "y": x**0.7 * np.exp(0.4 * draws(seed + 1).normal(size=n))})


def curved(shape, n=120, seed=0):
    x = np.linspace(0, 10, n)
    return pd.DataFrame({"x": x, "y": shape(x) + 0.3 * draws(seed).normal(size=n)}).round(3)


def capped(n=150, seed=0):
    x = draws(seed).uniform(0, 10, n)
    return pd.DataFrame({"x": x, "y": np.minimum(100, 85 + 2 * x + 8 * draws(seed + 1).normal(size=n))}).round(1)


def parts(n=50, seed=0):
    x, other = draws(seed).normal(50, 10, (2, n)).round()
    return pd.DataFrame({"x": x, "other": other, "y": x + other})


def coded(means=(5, 9, 4, 8), rows=15, seed=0):
    x = np.repeat(np.arange(1, len(means) + 1), rows)
    return pd.DataFrame({"x": x, "y": (np.array(means)[x - 1] + draws(seed).normal(size=len(x))).round(2)})


WEEKS, HOURS = pd.date_range("2022-01-03", periods=80, freq="7D"), pd.date_range("2024-01-01", periods=80, freq="h")
LAYOUTS = {"year and week": WEEKS, "iso weeks": WEEKS, "date and hour": HOURS, "date and clock": HOURS}
# Each remedy: its data, and the method that it should get.
REMEDIES = {
    "subjects": (subjects(), "clustered"),
    "uneven subjects": (
        subjects().iloc[np.r_[3:60, 67:150]].assign(person=lambda rows: rows.person.mask(rows.index % 40 == 0)),
        "clustered",
    ),
    "pairs": (treated(), "within"),
    "broken pairs": (treated(15).drop([1, 4, 9]), "within"),
    "side by side": (side_by_side(), "serial"),
    "numbered weeks": (chain().assign(week=np.arange(400) % 40 + 1), "within"),
    "own levels": (own_levels(), "within"),
    "chain": (chain(), "within"),
    "shared season": (shared_season(pd.date_range("2018-01-01", periods=72, freq="MS")), "seasonal"),
    "smooth season": (shared_season(pd.date_range("2018-01-01", periods=730)), "seasonal"),
    **{name: (in_parts(two_series(0.8), times, name), "serial") for name, times in LAYOUTS.items()},
    "blocks": (treated(8, "abc"), "clustered"),
    "nested": (treated(15, "abc", within=False), "clustered"),
    "two series": (two_series(), "serial"),
    "gaps": (two_series(0.8).drop([5, 20, 21, 22, 50]), "serial"),
    "common drift": (two_series(0.8, drift=0.3), "serial"),
    "yearly": (yearly(), "serial"),
    "quarterly": (quarterly(), "seasonal"),
    "quarterly and serial": (quarterly(80, memory=0.7), "serial"),
    "hourly": (hourly(), "seasonal"),
    "ledger": (ledger(), "seasonal"),
    "busy days": (busy_days(), "blocked"),
    "groups in time": (two_series(0.8).assign(y=lambda rows: rows.y - rows.x, x=list("abcd") * 20), "serial"),
    "unequal groups": (
        coded((5, 5, 7)).assign(y=lambda rows: rows.y * rows.x**2, x=lambda rows: rows.x.map(dict(enumerate("?abc")))),
        "welch",
    ),
    "few rows of unequal spread": (
        pd.DataFrame({"x": np.arange(30.0) ** 2, "y": np.arange(30.0) ** 2 * (1 + series(30, 0)) - 1}).round(2),
        "robust",
    ),
}
HUMP = curved(lambda x: 4 * np.exp(-((x - 4) ** 2) / 3))

if __name__ == "__main__":  # Writes the files that reference/remedies.R reads.
    frames = {make.__name__: make() for make in (reversed_by_group, reversed_by_measure, masked, power_law)}
    for name, frame in (frames | {"hump": HUMP} | {name: case[0] for name, case in REMEDIES.items()}).items():
        frame.to_csv(Path(sys.argv[1], f"{name}.csv"), index=False)
