"""Addresses may hold secrets, so none is ever printed whole."""

import re
from collections.abc import Iterable
from urllib.parse import parse_qsl, urlsplit

from slr_report.errors import ConfigError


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


def masked(message: str, url: str, secrets: Iterable[str | None] = ()) -> str:
    """A library's or a server's message on one line, without the URL's password and query or the other secrets."""
    login, query = re.search(r"://[^/:]*:([^/]*)@|://([^/]*)@", url), url.partition("?")[2]
    hidden = [url, query, *(login.groups() if login else ()), *(value for _, value in parse_qsl(query)), *secrets]
    for secret in sorted(filter(None, hidden), key=len, reverse=True):
        # A short one is masked only as a whole word, or the gaps would spell it out.
        message = re.sub(re.escape(secret) if len(secret) > 4 else rf"(?<!\w){re.escape(secret)}(?!\w)", "***", message)
    return "".join(filter(str.isprintable, message.strip().partition("\n")[0][:500]))
