"""Data from one read-only query. Imported only when needed, since it rests on an extra."""

import re
from itertools import groupby
from urllib.parse import quote

import pandas as pd
import sqlalchemy
import sqlglot

from slr_report.config.loading import from_environment
from slr_report.config.settings import Sql
from slr_report.data.limits import check_size, check_width
from slr_report.data.sources.addresses import masked
from slr_report.data.sources.deadline import Deadline
from slr_report.errors import ConfigError, DataError, quoted

MOST_ROWS_PER_FETCH, BYTES_PER_FETCH = 50_000, 30_000_000
# sqlglot's names for SQLAlchemy's dialects, where they differ.
GRAMMARS = {"postgresql": "postgres", "cockroachdb": "postgres", "mariadb": "mysql", "mssql": "tsql"}
DRIVER_PACKAGES = {
    "mysqldb": "mysqlclient", "mysqlconnector": "mysql-connector-python", "mariadbconnector": "mariadb",
    "psycopg": '"psycopg[binary]"', "psycopg2": "psycopg2-binary", "mssqlpython": "mssql-python",
    "pysqlcipher": "sqlcipher3",
}  # fmt: skip
DIALECT_PACKAGES = {
    "duckdb": "duckdb-engine", "snowflake": "snowflake-sqlalchemy", "bigquery": "sqlalchemy-bigquery",
    "redshift": "sqlalchemy-redshift", "clickhouse": "clickhouse-sqlalchemy", "databricks": "databricks-sqlalchemy",
    "cockroachdb": "sqlalchemy-cockroachdb", "trino": "trino",
}  # fmt: skip


def query(sql: Sql, deadline: Deadline) -> pd.DataFrame:
    """The query's result. Nothing is ever committed."""
    address = sql.url or from_environment(sql.url_env or "", "sql.url_env")
    engine = _engine(address)
    statement = _only_statement(sql.query, engine.url.get_backend_name())

    def run() -> pd.DataFrame:
        try:
            with engine.connect() as connection:
                _restrain(connection, deadline)
                return _fetch(connection.execution_options(stream_results=True).exec_driver_sql(statement), deadline)
        except (sqlalchemy.exc.SQLAlchemyError, TypeError, ValueError) as error:  # Drivers check the URL's options.
            deadline.remaining()
            reason = masked(str(getattr(error, "orig", None) or error), address, [engine.url.password])
            raise DataError(
                f"The database query failed: {reason}. Check [sql], and that the database is up.",
                public="The database query failed.",
            ) from None

    return deadline.run(run)


def _engine(address: str) -> sqlalchemy.Engine:
    try:
        url = sqlalchemy.make_url(re.sub(r"^postgres(ql)?://", "postgresql+psycopg://", address))
        if "@" in (url.host or ""):
            raise ValueError
        if url.get_backend_name() == "sqlite" and url.database:
            # Read-only, which also keeps a mistyped path from becoming a new, empty database.
            file = url.database if "uri" in url.query else f"file:{quote(url.database)}"
            url = url.set(database=file).update_query_dict({"mode": "ro", "uri": "true"})
        is_duckdb_file = url.get_backend_name() == "duckdb" and url.database not in (None, "", ":memory:")
        options = {"read_only": True} if is_duckdb_file else {}
        return sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool, connect_args=options)
    except sqlalchemy.exc.NoSuchModuleError:
        package = DIALECT_PACKAGES.get(url.get_backend_name())
        fix = f"Run: pip install {package}" if package else "Check its spelling, or install the package that adds it."
        raise ConfigError(f"SQLAlchemy has no dialect {quoted(url.drivername)}. {fix}") from None
    except ImportError as error:
        driver = url.drivername.partition("+")[2] or _default_driver(url) or str(error.name)
        raise DataError(
            f"The database driver {driver} cannot be loaded ({masked(str(error), address)}). "
            f"Run: pip install {DRIVER_PACKAGES.get(driver, driver)}"
        ) from None
    except (sqlalchemy.exc.ArgumentError, ValueError):
        raise ConfigError(
            "The database URL is not valid. It should look like postgresql://user:password@host/database, "
            "with any special characters in the password percent-encoded."
        ) from None


def _default_driver(url: sqlalchemy.URL) -> str | None:
    try:
        return url.get_driver_name()
    except ImportError:  # The dialect's own package is what failed to load.
        return None


def _only_statement(text: str, backend: str) -> str:
    """A second statement could end the read-only transaction, and many drivers would run it."""
    grammar = sqlglot.Dialect.get(GRAMMARS.get(backend, backend)) or sqlglot.Dialect
    try:
        tokens = grammar().tokenize(text)
    except sqlglot.errors.TokenError:
        raise ConfigError("sql.query has a quote or a comment that is never closed.") from None
    parts = [
        (is_end, list(part)) for is_end, part in groupby(tokens, lambda t: t.token_type == sqlglot.TokenType.SEMICOLON)
    ]
    if (count := sum(not is_end for is_end, _ in parts)) != 1:
        raise ConfigError(f"sql.query holds {count} statements, and must be exactly one query. Nothing was sent.")
    start = parts[0][1][-1].end + 1 if parts[0][0] else 0
    return text[start : parts[-1][1][0].start if parts[-1][0] else None]


def _restrain(connection: sqlalchemy.Connection, deadline: Deadline) -> None:
    """Make the session read-only, and see that its query does not outlive this run."""
    driver, backend = connection.connection.driver_connection, connection.dialect.name
    deadline.cancel = getattr(driver, "interrupt", None) or getattr(driver, "cancel", None)
    connection.execution_options(no_parameters=True, postgresql_readonly=True)
    milliseconds = int(deadline.remaining() * 1000) + 500
    if backend == "postgresql":
        connection.exec_driver_sql(f"set local statement_timeout = {milliseconds}")
    elif backend in ("mysql", "mariadb"):  # These commit a change to a table's definition by themselves.
        connection.exec_driver_sql("set session transaction read only")


def _fetch(result: sqlalchemy.CursorResult[tuple[object, ...]], deadline: Deadline) -> pd.DataFrame:
    """In parts that grow only while the rows are small, so that the size limit is met before memory runs out."""
    names, parts, size, count = list(result.keys()), [], 0, 8
    check_width(len(names), "The query's result")
    while rows := result.fetchmany(count):
        parts.append(pd.DataFrame.from_records(rows, columns=names, coerce_float=True))
        part_size = int(parts[-1].memory_usage(deep=True).sum())
        check_size(size := size + part_size, "The query's result")
        deadline.remaining()
        count = min(8 * count, MOST_ROWS_PER_FETCH, 1 + BYTES_PER_FETCH * len(rows) // part_size)
    return pd.concat(parts, ignore_index=True).infer_objects() if parts else pd.DataFrame(columns=names)
