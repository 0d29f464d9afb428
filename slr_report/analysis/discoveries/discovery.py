"""What every kind of discovery has."""

from dataclasses import dataclass, field
from typing import ClassVar, Literal

from slr_report.analysis.influence import Row
from slr_report.analysis.model import Model

# Gravest first.
Kind = Literal[
    "arithmetic", "codes", "lurking", "outlier_group", "clusters", "logs", "curve", "pile_up", "season", "repeats",
    "serial", "missing",
]  # fmt: skip
LEVEL = 0.01  # For each kind's search, shared among all that it tries.


@dataclass(frozen=True, kw_only=True, eq=False)
class Discovery:
    """The results publish each field that has a repr."""

    kind: ClassVar[Kind]
    column: str | None = None
    rows: tuple[Row, ...] = ()
    rest: Model | None = field(default=None, repr=False)  # The data once it is allowed for, to be judged afresh.

    @property
    def has_picture(self) -> bool:
        return True
