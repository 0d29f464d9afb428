"""What each style of mark looks like, in matplotlib's terms."""

from typing import Any

# Okabe and Ito's colours, and never colour alone: lines also differ in dash, and dots in shape.
INK, SOFT_INK, GREY, VERMILION = "#1c2126", "#47505b", "#6b7480", "#c75000"
ACCENT = "accent"
GROUPS = (
    ("#0072b2", "o"), (VERMILION, "^"), ("#008060", "s"), ("#b0508a", "v"), ("#b98000", "D"), ("#3f9bd0", "P"),
    (GREY, "X"), ("#5a3d99", "<"),
)  # fmt: skip
DOTS = {"rows": 3.9, "small_rows": 2.6}
LINES: dict[str, dict[str, Any]] = {
    "fit": {"color": ACCENT, "linewidth": 1.7},
    "refit": {"color": VERMILION, "linewidth": 1.4, "dashes": (4, 2)},
    "smooth": {"color": VERMILION, "linewidth": 1.4, "dashes": (4, 2)},
    "least_absolute": {"color": "#008060", "linewidth": 1.3, "dashes": (6, 1.5, 1, 1.5)},
    "overall": {"color": INK, "linewidth": 1.3, "dashes": (4, 2)},
    "within": {"color": VERMILION, "linewidth": 1.3},
    "seasonal": {"color": VERMILION, "linewidth": 0.9},
    **{f"within{place}": {"color": colour, "linewidth": 1.7} for place, (colour, _) in enumerate(GROUPS)},
    "mean": {"color": INK, "linewidth": 0.7},
    "box": {"color": INK, "linewidth": 0.6},
    "cutoff": {"color": VERMILION, "linewidth": 0.9, "dashes": (1.5, 2)},
    "distance": {"color": "#e69f00", "linewidth": 0.6},
    "trace": {"color": "#a9b1ba", "linewidth": 0.6},
    "series": {"color": INK, "linewidth": 0.8},
    "range": {"color": ACCENT, "linewidth": 5, "alpha": 0.3, "solid_capstyle": "butt"},
    "textbook": {"color": INK, "linewidth": 0.7, "dashes": (4, 2)},
    "stems": {"color": GREY, "linewidth": 0.9},
    **{
        f"group{place}": {
            "linestyle": "", "marker": shape, "markersize": 3.6, "color": colour, "markeredgewidth": 0, "alpha": 0.6,
        }
        for place, (colour, shape) in enumerate(GROUPS)
    },
    "flagged": {"linestyle": "", "marker": "D", "markersize": 4, "color": VERMILION, "markeredgewidth": 0},
    "estimates": {"linestyle": "", "marker": "o", "markersize": 4.5, "color": ACCENT, "markeredgewidth": 0},
    "cases": {
        "linestyle": "",
        "marker": "s",
        "markersize": 5,
        "color": VERMILION,
        "markeredgecolor": "white",
        "markeredgewidth": 0.7,
    },
}  # fmt: skip
FILLS: dict[str, dict[str, Any]] = {
    "prediction_band": {"facecolor": ACCENT, "alpha": 0.12, "linewidth": 0},
    "mean_band": {"facecolor": ACCENT, "alpha": 0.3, "linewidth": 0},
    "bars": {"facecolor": "#aab4bf", "edgecolor": "white", "linewidth": 0.6},
}
