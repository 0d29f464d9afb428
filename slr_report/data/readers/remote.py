"""Data from a URL or a database. Addresses may hold secrets, so none is ever printed whole."""

import base64
import os
import re
import time
from collections.abc import Iterable
from urllib.parse import parse_qsl, quote, unquote, urlsplit

import pandas as pd

from slr_report.config.settings import Sql
from slr_report.data.limits import check_size
from slr_report.errors import ConfigError, DataError, missing_extra

ROWS_PER_FETCH = 50_000


def public_name(url: str) -> str:
    """The host and the file's name. Tokens also hide in paths, so the folders between are left out."""
    try:
        parts = urlsplit(url)
        folders, _, file = parts.path.rpartition("/")
        shown = file if re.fullmatch(r"[^;]+\.\w{1,8}", file) else "…"
        host = f"{parts.hostname}:{parts.port}" if parts.port else parts.hostname
        return f"{host}/{'…/' if folders and shown != '…' else ''}{shown}"
    except ValueError:
        raise ConfigError("data is not a valid URL. Percent-encode any special characters in it.") from None


def download(url: str, timeout: float) -> bytes:
    import urllib.request  # With ssl, this takes longer to import than most files take to read.
    from http.client import HTTPException

    parts, name = urlsplit(url), public_name(url)
    if parts.scheme.lower() not in ("http", "https"):
        raise ConfigError("data may be a file or an http(s) URL. A database goes under [sql].")
    address = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
    request = urllib.request.Request(quote(address, safe="%/:=&?~#+!$,;'@()*[]"), headers={"User-Agent": "slr-report"})
    if parts.username:
        login = f"{unquote(parts.username)}:{unquote(parts.password or '')}"
        request.add_unredirected_header("Authorization", f"Basic {base64.b64encode(login.encode()).decode()}")
    deadline, content = time.monotonic() + timeout, bytearray()
    try:
        with urllib.request.urlopen(request, timeout=timeout) as response:
            if response.status != 200:
                raise HTTPException(f"the server answered {response.status}, which is not the whole file")
            promised = int(response.headers.get("Content-Length") or 0)
            check_size(promised, name)
            while chunk := response.read1(1 << 20):
                content += chunk
                check_size(len(content), name)
                if time.monotonic() > deadline:
                    raise TimeoutError("timed out")
    except (OSError, HTTPException, ValueError) as error:
        reason = _without(_secrets(url), str(error))
        raise DataError(
            f"Cannot download {name}: {reason}. Check the address and the server; timeout under [read] sets the wait."
        ) from None
    if len(content) < promised:
        raise DataError(f"The download of {name} broke off after {len(content):,} of {promised:,} bytes. Try again.")
    return bytes(content)


def query(sql: Sql) -> pd.DataFrame:
    try:
        import sqlalchemy
    except ImportError:
        raise missing_extra("[sql]", "sqlalchemy", "sql") from None
    address = sql.url or os.environ.get(sql.url_env or "")
    if not address:
        raise ConfigError(
            f"The environment variable {sql.url_env} (sql.url_env) is not set. Set it to the database's URL."
        )
    try:
        url = sqlalchemy.make_url(re.sub(r"^postgres(ql)?://", "postgresql+psycopg://", address))
        if "@" in (url.host or ""):
            raise ValueError
        if url.get_backend_name() == "sqlite" and url.database:
            # Read-only, which also keeps a mistyped path from becoming a new, empty database.
            file = url.database if "uri" in url.query else f"file:{quote(url.database)}"
            url = url.set(database=file).update_query_dict({"mode": "ro", "uri": "true"})
        engine = sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool)
    except ImportError as error:
        raise DataError(f"The database driver {error.name} is not installed. Run: pip install {error.name}") from None
    except (sqlalchemy.exc.ArgumentError, ValueError):
        raise ConfigError(
            "The database URL is not valid. It should look like postgresql://user:password@host/database, "
            "with any special characters in the password percent-encoded."
        ) from None
    try:
        with engine.connect() as connection:  # Never committed, so the query changes nothing.
            options = {"no_parameters": True, "postgresql_readonly": True}
            result = connection.execution_options(**options).exec_driver_sql(sql.query)
            names, parts, size = list(result.keys()), [], 0
            for rows in result.partitions(ROWS_PER_FETCH):
                parts.append(pd.DataFrame.from_records(rows, columns=names, coerce_float=True))
                check_size(size := size + int(parts[-1].memory_usage(deep=True).sum()), "The query's result")
    except sqlalchemy.exc.SQLAlchemyError as error:
        reason = str(getattr(error, "orig", None) or error).strip().partition("\n")[0]
        reason = _without([url.password or "", *_secrets(address)], reason)
        raise DataError(f"The database query failed: {reason}. Check [sql], and that the database is up.") from None
    return pd.concat(parts, ignore_index=True).infer_objects() if parts else pd.DataFrame(columns=names)


def _secrets(url: str) -> list[str]:
    login = re.search(r"://([^/]*)@", url)
    values = [value for _, value in parse_qsl(url.partition("?")[2])]
    return [url, url.partition("?")[2], *(login[1].split(":", 1)[-1:] if login else []), *values]


def _without(secrets: Iterable[str], message: str) -> str:
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        # A short one is masked only as a whole word, or the gaps would spell it out.
        message = re.sub(re.escape(secret) if len(secret) > 4 else rf"(?<!\w){re.escape(secret)}(?!\w)", "***", message)
    return message
