"""Make the fonts in styles/fonts from Adobe's Source Serif 4 and Source Sans 3.

Usage: python scripts/subset_fonts.py FOLDER   (a folder holding the original .ttf files, at any depth)

Each report embeds its fonts, so they are cut down to Latin, Greek, Cyrillic and mathematics. The
Open Font License reserves the name "Source" for unmodified copies, so the subsets are renamed.
"""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

FACES = {
    "SourceSerif4-Regular": ("Report Serif", "Regular"),
    "SourceSerif4-It": ("Report Serif", "Italic"),
    "SourceSans3-Regular": ("Report Sans", "Regular"),
    "SourceSans3-Semibold": ("Report Sans", "Bold"),
}
CHARACTERS = "20-7e,a0-17f,218-21b,233,2c6,300-304,384-3ce,400-45f,490-491,2009-2044,2070-209c,20a0-20bf,2122,2190-22ff"
NAMING_RECORDS = (1, 2, 3, 4, 6, 16, 17, 21, 22, 25)


def main(folder: Path) -> None:
    for original, (family, style) in FACES.items():
        font = TTFont(next(folder.rglob(f"{original}.ttf")), recalcTimestamp=False)
        options = subset.Options(layout_features=["kern", "mark", "ccmp", "tnum"], hinting=False, name_IDs=["*"])
        subsetter = subset.Subsetter(options)
        subsetter.populate(unicodes=subset.parse_unicodes(CHARACTERS))
        subsetter.subset(font)
        name = f"{family.replace(' ', '')}-{style}"
        for record in NAMING_RECORDS:
            font["name"].removeNames(nameID=record)
        for record, text in {1: family, 2: style, 3: name, 4: f"{family} {style}", 6: name}.items():
            font["name"].setName(text, record, 3, 1, 0x409)
        target = Path(__file__).parents[1] / "styles" / "fonts" / name
        font.save(target.with_suffix(".ttf"))
        font.flavor = "woff2"
        font.save(target.with_suffix(".woff2"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
