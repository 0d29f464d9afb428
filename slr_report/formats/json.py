"""The results, as strict JSON."""

import json

from slr_report.document.document import Document
from slr_report.formats.publication import Publication


def write(publication: Publication) -> bytes:
    """The same for every edition."""
    return results_text(publication.document).encode()


def results_text(document: Document) -> str:
    """What --json prints."""
    return json.dumps(document.results, indent=2, allow_nan=False) + "\n"
