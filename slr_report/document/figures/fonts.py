"""The figures' font, and installed ones to fall back on for other scripts."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from matplotlib import font_manager, ft2font

FAMILY = "Report Sans"
BUNDLED = str(files("slr_report_styles") / "fonts" / "ReportSans-Regular.ttf")


@dataclass(frozen=True)
class Fonts:
    """Each is used for the characters that those before it lack."""

    families: tuple[str, ...] = (FAMILY,)
    files: tuple[str, ...] = (BUNDLED,)


@cache
def _bundled() -> ft2font.FT2Font:
    font_manager.fontManager.addfont(BUNDLED)
    return ft2font.FT2Font(BUNDLED)


def fonts_for(text: str) -> tuple[Fonts, set[str]]:
    """Those that together cover the text, and the characters that none has."""
    bundled = _bundled()
    lacking = {letter for letter in set(text) if letter.isprintable() and not bundled.get_char_index(ord(letter))}
    fonts = Fonts()
    for entry in _installed() if lacking else ():
        font = ft2font.FT2Font(entry.fname)
        if covered := {letter for letter in lacking if font.get_char_index(ord(letter))}:
            fonts = Fonts((*fonts.families, entry.name), (*fonts.files, entry.fname))
            lacking -= covered
        if not lacking:
            break
    return fonts, lacking


@cache
def _installed() -> list[font_manager.FontEntry]:
    """Upright text faces, sans serif first, in an order that does not depend on the file system's."""
    usable = (
        entry
        for entry in font_manager.fontManager.ttflist
        if entry.style == "normal" and entry.weight in (400, "normal", "regular") and "Last Resort" not in entry.name
    )
    return sorted(
        usable, key=lambda entry: (entry.name != "DejaVu Sans", "Sans" not in entry.name, entry.name, entry.fname)
    )
