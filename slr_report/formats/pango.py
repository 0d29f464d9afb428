"""WeasyPrint needs the Pango library, which pip cannot install."""

import contextlib
import io
import sys
from pathlib import Path
from typing import Any

from slr_report.errors import OutputError

MAC_LIBRARIES = ("/opt/homebrew/lib", "/usr/local/lib", "/opt/local/lib")  # Homebrew's two, and MacPorts'.
INSTALL = {
    "darwin": "Install it with `brew install pango`.",
    "win32": "Install MSYS2 (msys2.org), and in its shell run `pacman -S mingw-w64-ucrt-x86_64-pango`.",
    "linux": "Install it with `sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0` on Debian or "
    "Ubuntu, or `sudo dnf install pango` on Fedora.",
}


class NoPango(OutputError):
    """So that a run which did not ask for a PDF by name can do without."""


def load_weasyprint() -> Any:
    """The module, or an error that says how to get the library that it needs."""
    try:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            import weasyprint
    except (OSError, ImportError):
        raise NoPango(f"A PDF needs the Pango library, which was not found. {_remedy(sys.platform)}") from None
    return weasyprint


def _remedy(platform: str) -> str:
    places = MAC_LIBRARIES if platform == "darwin" else ()
    if folder := next((place for place in places if any(Path(place).glob("libpango-1.0*"))), None):
        return (
            f"It is in {folder}, where this Python does not look. Run `export DYLD_FALLBACK_LIBRARY_PATH={folder}` "
            "first. If that does not help, one of the two is built for Intel and the other for Apple silicon."
        )
    return INSTALL.get(platform, "Install your system's pango package.")
