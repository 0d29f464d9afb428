"""The key's numbers, as a Moodle quiz."""

from slr_report.document.editions import KEY
from slr_report.formats.publication import Publication
from slr_report.teaching.moodle import moodle_xml, quiz_items


def write(publication: Publication) -> bytes:
    """The same for every edition."""
    key = Publication(publication.document, KEY)
    return moodle_xml({key.document.findings.config.title or "Worksheet": quiz_items(key.paper, key.page)})
