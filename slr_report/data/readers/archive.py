"""A zip of data files, as against a workbook, which is a zip too."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable
from functools import partial

from slr_report.data.limits import check_unpacked
from slr_report.errors import DataError, quoted

WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}
NOT_DATA = r"(?i)/$|(^|/)(__MACOSX/|\.|readme|licen[cs]e)|\.(pdf|docx?|html?|xml|md|png|jpe?g|zip)$"


def members_of(raw: bytes, name: str) -> dict[str, Callable[[], bytes]]:
    """How to read each file that could be a table. Empty for anything but such a zip."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(raw)) if raw.startswith(b"PK\x03\x04") else None
    except zipfile.BadZipFile:
        return {}
    if archive is None or WORKBOOK_PARTS & set(archive.namelist()):
        return {}
    members = [member for member in archive.infolist() if not re.search(NOT_DATA, member.filename)]
    check_unpacked(sum(member.file_size for member in members), len(raw), name)
    if not members:
        raise DataError(f"{name} is a zip archive with no data file in it. Unpack it, and name the table's own file.")
    return {member.filename: partial(_content, archive, member, name) for member in members}


def _content(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> bytes:
    try:
        content = archive.read(member)
    except (RuntimeError, EOFError, zipfile.BadZipFile, zlib.error) as error:  # A password raises the first.
        raise DataError(f"{name} cannot be unpacked ({error}). Unpack it yourself, or download it again.") from None
    if members_of(content, name):
        raise DataError(f"{quoted(member.filename)} in {name} is another zip archive. Unpack it yourself.")
    return content
