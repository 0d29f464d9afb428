"""The config that `init` writes."""

from slr_report.config.settings import Config
from slr_report.data.dataset import dataset_from, wanted_columns
from slr_report.data.reading import read_table
from slr_report.document.english import name_in_words
from slr_report.document.environment import environment

MOST_COLUMNS = 60


def starter_config(config: Config, data: str) -> str:
    """The config's text. `data` is the path to write into it."""
    table = read_table(config, wanted_columns(config))
    usual = dataset_from(table, config)
    unique = [name for name in table.names[:MOST_COLUMNS] if table.names.count(name) == 1]
    everything = dataset_from(table, config.model_copy(update={"columns": unique}))
    variables = []
    for name in everything.described:
        column = everything.columns[name]
        label, unit = name_in_words(name)
        known = {
            "label": column.label or label,
            "unit": column.unit or unit,
            "missing": int(column.values.isna().sum()),
        }
        variables.append({"name": name, "kind": column.kind, **known})
    template = environment().get_template("config.toml.jinja")
    return (
        template.render(
            data=data,
            sheet=table.source.part if config.sheet else None,
            columns=usual.described,
            variables=variables,
            **usual.roles,
        )
        + "\n"
    )
