"""Data from an http(s) URL. Imported only when needed, since requests loads more slowly than most files."""

import codecs
import email.message
import http.client
import io
import math
import re
import ssl
import time
from collections.abc import Mapping
from typing import Any

import requests
from requests.adapters import HTTPAdapter

from slr_report.config.loading import from_environment
from slr_report.config.settings import Read
from slr_report.data.limits import check_size
from slr_report.data.sources.addresses import masked, public_name
from slr_report.data.sources.deadline import Deadline
from slr_report.errors import ConfigError, DataError

Download = tuple[bytes, str | None]
USUAL_SECONDS = 60
PAUSES = (0.5, 1, 2)  # Before each further try, in seconds.
PASSING_STATUSES = (408, 429, 500, 502, 503, 504)
PASSING_ERRORS = (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError)


class _SystemTrust(HTTPAdapter):
    """Also trusts the system's certificates, which is where a company puts its own."""

    def build_connection_pool_key_attributes(self, *arguments: Any, **options: Any) -> Any:
        host, tls = super().build_connection_pool_key_attributes(*arguments, **options)
        return host, {**tls, "ssl_context": ssl.create_default_context()}


class _Session(requests.Session):
    def __init__(self, secret_headers: Mapping[str, str]) -> None:
        super().__init__()
        self._secret_headers = secret_headers
        self.headers.update({"User-Agent": "slr-report", "Accept-Encoding": "identity", **secret_headers})
        self.mount("https://", _SystemTrust())
        if "Authorization" in self.headers:
            self.auth = lambda request: request  # Or a .netrc file would replace the header.

    def rebuild_auth(self, prepared_request: requests.PreparedRequest, response: requests.Response) -> None:
        """On a redirect to another host, requests drops only Authorization, but any header may hold a key."""
        if self.should_strip_auth(response.url, str(prepared_request.url)):
            for name in self._secret_headers:
                prepared_request.headers.pop(name, None)


def download(url: str, settings: Read) -> Download:
    """The whole file, and any charset. A failure that may pass is tried again, within the same deadline."""
    if not re.match(r"(?i)https?://", url):
        raise ConfigError("data may be a file or an http(s) URL. A database goes under [sql].")
    headers = {name: _header(variable) for name, variable in settings.headers_env.items()}
    deadline = Deadline(settings.timeout or USUAL_SECONDS, f"The download of {public_name(url)}")
    return deadline.run(lambda: _keep_trying(url, headers, deadline))


def _header(variable: str) -> str:
    value = from_environment(variable, "read.headers_env")
    if not (value.isascii() and value.isprintable()):
        raise ConfigError(f"The environment variable {variable} (read.headers_env) should be one line of ASCII.")
    return value


def _keep_trying(url: str, headers: Mapping[str, str], deadline: Deadline) -> Download:
    tries = 1
    with _Session(headers) as session:
        while True:
            try:
                return _get(session, url, deadline)
            except (OSError, ValueError) as error:  # requests' own errors are OSErrors.
                pause = max(PAUSES[tries - 1], _wait_asked_for(error)) if tries <= len(PAUSES) else math.inf
                if pause > deadline.remaining() or not _may_pass(error):
                    raise _explained(error, url, headers, tries) from None
                time.sleep(pause)
                tries += 1


def _get(session: requests.Session, url: str, deadline: Deadline) -> Download:
    name, content = public_name(url), io.BytesIO()
    with session.get(url, stream=True, timeout=deadline.remaining()) as response:
        if response.status_code != 200:
            raise requests.HTTPError(response=response)
        check_size(int(response.headers.get("Content-Length") or 0), name)
        for chunk in response.iter_content(1 << 16):
            content.write(chunk)
            check_size(content.tell(), name)
            deadline.remaining()
    return content.getvalue(), _charset(response.headers.get("Content-Type", ""))


def _charset(content_type: str) -> str | None:
    """Unicode needs no declaring. As in a browser, Latin-1 stands for Windows-1252."""
    header = email.message.Message()
    header["Content-Type"] = content_type
    try:
        name = codecs.lookup(header.get_content_charset() or "utf-8").name
    except LookupError:
        return None
    return None if name.startswith(("utf", "ascii")) else "cp1252" if name == "iso8859-1" else name


def _wait_asked_for(error: Exception) -> int:
    response = getattr(error, "response", None)
    seconds = "" if response is None else response.headers.get("Retry-After", "")
    return int(seconds) if seconds.isdecimal() else 0


def _may_pass(error: Exception) -> bool:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return error.response.status_code in PASSING_STATUSES
    return isinstance(error, PASSING_ERRORS) and not isinstance(error, requests.exceptions.SSLError)


def _explained(error: BaseException, url: str, headers: Mapping[str, str], tries: int) -> DataError:
    opening = f"Cannot download {public_name(url)}" + (f" in {tries} tries" if tries > 1 else "")
    advice = "Check the address, any key, and the server."
    if isinstance(error, requests.HTTPError) and error.response is not None:
        status = error.response.status_code  # With the standard's words for it, never the server's own.
        answer = f"{opening}: the server answered {status} ({http.client.responses.get(status, 'unknown')})."
        return DataError(f"{answer} {advice}", public=answer)
    while cause := error.__cause__ or error.__context__:  # The outer errors repeat the URL.
        error = cause
    return DataError(f"{opening}: {masked(str(error), url, headers.values())}. {advice}", public=f"{opening}.")
