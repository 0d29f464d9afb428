"""Settings that need, or rule out, one another."""

from slr_report.config.settings import Config
from slr_report.errors import ConfigError

WEIGHT_TYPES = (
    'weights needs weight_type: "precision" if a row\'s variance is in proportion to 1 / weight, "frequency" if a row '
    'stands for that many identical observations, or "sampling" for a survey\'s weights.'
)


def check_combinations(config: Config) -> None:
    """Raises an error, where going on would give a number from the wrong formula."""
    has_own_weights = any(one.weight for one in config.predict) or any(one.weight for one in config.inverse)
    special = "weights" if config.weights else "intercept = false"
    problems = {
        WEIGHT_TYPES: config.weights and not config.weight_type,
        'weight_type needs a column: set weights = "COLUMN".': config.weight_type and not config.weights,
        'A case can have a weight only with weight_type = "precision".': has_own_weights
        and config.weight_type != "precision",
        f"subject cannot be combined with {special}. Average each subject's rows first, or remove one of the two.": (
            config.subject and not config.is_ordinary
        ),
        f"forecast cannot be combined with {special}. Remove one of the two.": config.forecast
        and not config.is_ordinary,
        "order and file_order both say how the rows are ordered. Keep one.": config.order and config.file_order,
        "center has no meaning for a line through zero. Remove it.": config.center is not None and not config.intercept,
        "Calibration cannot use sampling weights. If they are precisions, change weight_type.": config.calibrates
        and config.weight_type == "sampling",
    }
    if problem := next((problem for problem, applies in problems.items() if applies), None):
        raise ConfigError(problem)
