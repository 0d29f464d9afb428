"""Style sheets, fonts and images: everything that a page shows besides its text."""

import base64
import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path

from slr_report.config.settings import Style
from slr_report.errors import ConfigError

STYLES = Path(str(files("slr_report_styles")))
MEDIA_TYPES = {
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".woff2": "font/woff2",
}
PAPERS = {"A4": (210, 297), "Letter": (215.9, 279.4)}  # In millimetres.
MAX_ASSET_BYTES = 5_000_000
# Matched only with the tag or rule around it, which users' escaped text cannot spell.
REFERENCE = re.compile(r'asset:(?:(?<=<img src="asset:)|(?<=<source srcset="asset:)|(?<=src: url\("asset:))([\w.-]+)')

FIGURE = re.compile(r'<img src="asset:([\w-]+)\.svg"[^>]*>')


@cache
def bundled_css(*names: str) -> str:
    """Our style sheets, without their comments."""
    text = "\n".join((STYLES / f"{name}.css").read_text(encoding="utf-8") for name in names)
    return re.sub(r"\s*/\*.*?\*/", "", text, flags=re.DOTALL)


@cache
def fonts(extension: str) -> dict[str, bytes]:
    """Our fonts of one file type, by name."""
    return {path.stem: path.read_bytes() for path in (STYLES / "fonts").glob(f"*{extension}")}


def stylesheet(style: Style, medium: str) -> str:
    """`medium` is "screen" or "print". The user's own rules come last, so that they win."""
    accent = f":root {{ --accent: {style.accent}; --accent-text: {dark_enough(style.accent)} }}"
    paper = f"@page {{ size: {style.paper} }} :root {{ --paper-height: {PAPERS[style.paper][1]}mm }}"
    own = _read(style.css, "css").decode("utf-8-sig", errors="replace") if style.css else ""
    sheets = (bundled_css("fonts", "document", medium), accent, paper, own)
    return "\n".join(sheets).replace("</", "<\\/")


def notebook_stylesheet(style: Style) -> str:
    """Nested, so that no rule reaches the notebook around the summary."""
    colours = f"--accent: {style.accent}; --accent-text: {dark_enough(style.accent)};"
    return f".slr-report {{ {colours} background: #fff; max-width: 46rem; padding: 1rem; {bundled_css('document')} }}"


def logo(style: Style) -> dict[str, bytes]:
    """The house logo by its name in the page, or nothing."""
    if not style.logo:
        return {}
    if style.logo.suffix.lower() not in (".svg", ".png", ".jpg", ".jpeg"):
        raise ConfigError(f"style.logo: {style.logo.name} should be a .png, .jpg or .svg file.")
    return {f"logo{style.logo.suffix.lower()}": _read(style.logo, "logo")}


def embed(html: str, assets: Mapping[str, bytes]) -> str:
    """One file that works offline."""
    everything = {**fonts(".woff2"), **assets}

    def data_url(reference: re.Match[str]) -> str:
        if (name := reference[1]) not in everything:
            return reference[0]
        return f"data:{MEDIA_TYPES[Path(name).suffix or '.woff2']};base64,{base64.b64encode(everything[name]).decode()}"

    def with_narrow_form(figure: re.Match[str]) -> str:
        narrow = f"{figure[1]}-narrow.svg"
        choice = f'<picture><source srcset="asset:{narrow}" media="(max-width: 30rem)">{figure[0]}</picture>'
        return choice if narrow in assets else figure[0]

    return REFERENCE.sub(data_url, FIGURE.sub(with_narrow_form, html))


def _read(path: Path, key: str) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_ASSET_BYTES + 1)
    except OSError as error:
        raise ConfigError(
            f"style.{key}: cannot read {path}: {error.strerror}. The path is relative to the config."
        ) from None
    if len(content) > MAX_ASSET_BYTES:
        raise ConfigError(f"style.{key}: {path} is over the 5 MB limit. Use a smaller file.")
    return content


def dark_enough(colour: str) -> str:
    """The accent, darkened if need be until text in it has the contrast that WCAG asks for."""
    channels = [value / 255 for value in bytes.fromhex(colour[1:])]
    while (
        sum(
            weight * ((value + 0.055) / 1.055) ** 2.4
            for weight, value in zip((0.2126, 0.7152, 0.0722), channels, strict=True)
        )
        > 0.15
    ):
        channels = [value * 0.95 for value in channels]
    return "#" + bytes(round(value * 255) for value in channels).hex()
