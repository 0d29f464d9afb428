"""Rebuild every example's documents, and the README's picture.

Usage: python scripts/build_examples.py   (the picture needs pdftoppm, from Poppler)
"""

import io
import subprocess
from pathlib import Path

from PIL import Image

import slr_report

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "example_reports"
USUAL = {"report": "html pdf"}
FURTHER = {
    "penguins": {"report": "html pdf docx xlsx md", "worksheet": "html pdf docx", "key": "html pdf docx"},
    "co2": {"brief": "pdf docx"},
    "beaks": {"report": "html pdf xlsx"},
}
PICTURED, TOP_OF_THE_PAGE = ("beaks", "co2"), 0.716


def first_page(name: str) -> Image.Image:
    pdf, only = EXAMPLES / name / f"{name}.pdf", ["-l", "1", "-singlefile"]
    image = subprocess.run(["pdftoppm", "-r", "105", "-png", *only, pdf], check=True, capture_output=True).stdout
    page = Image.open(io.BytesIO(image))
    return page.crop((60, 40, page.width - 60, round(TOP_OF_THE_PAGE * page.height)))


def picture(target: Path) -> None:
    pages = list(map(first_page, PICTURED))
    (width, height), gap = pages[0].size, 8
    sheet = Image.new("RGB", (len(pages) * (width + gap) + gap, height + 2 * gap), "#d5d9de")
    for place, page in enumerate(pages):
        sheet.paste(page, (gap + place * (width + gap), gap))
    sheet.quantize(128, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE).save(target, optimize=True)


def main() -> None:
    for config in sorted(EXAMPLES.glob("*/*.toml")):
        analysis = slr_report.analyze(config)
        for edition, formats in (USUAL | FURTHER.get(config.stem, {})).items():
            stem = config.stem if edition == "report" else f"{config.stem}-{edition}"
            analysis.save(*(config.with_name(f"{stem}.{format}") for format in formats.split()), edition=edition)
    picture(ROOT / "docs" / "report.png")


if __name__ == "__main__":
    main()
